//! Baking and rebaking. The functions are always there, so that one header serves every build.

#[cfg(feature = "bake")]
mod baker;

use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};

use crate::changes::LinkDef;
use crate::error::{Code, Outcome, guard};
use crate::handles::{Kind, Table};
use crate::pointers::{Buffer, DEFINED, definition, output};
use crate::types::{BytesId, MapId, Vec3};

static BYTES: Table<Bake> = Table::new(Kind::Bytes);

struct Bake {
    bytes: Vec<u8>,
    /// A line for each.
    warnings: String,
}

/// The map that a rebake is of, and the box that has changed.
type Rebaked = Option<(MapId, [Vec3; 2])>;

/// An upright cylinder, and what it can do. The default is a person, in metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Agent {
    pub radius: f32,
    pub height: f32,
    /// The highest edge that it walks up or down.
    pub step: f32,
    /// The steepest ground that it walks on, in degrees.
    pub slope: f32,
    /// Set these three to 0 for a body that only walks.
    pub jump_height: f32,
    pub jump_distance: f32,
    pub drop: f32,
}

/// A named box of the level, such as a door or a swamp.
#[repr(C)]
pub struct AreaDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    /// What a filter closes it by.
    pub name: *const c_char,
    pub min: Vec3,
    pub max: Vec3,
    /// How far the box is turned about the upright through its middle, in degrees.
    pub turn: f32,
    /// What it multiplies distance by. The default is 1.
    pub cost: f32,
    /// Leaves its ground out of the map.
    pub is_unwalkable: bool,
    /// The game's own number.
    pub data: u64,
}

/// Is told what a bake is doing, and the area of the ground that it has found. It must not throw.
pub type ProgressCallback = Option<unsafe extern "C" fn(stage: *const c_char, area: f64, context: *mut c_void)>;

/// Is asked often whether to give up a bake. It must not throw.
pub type CancelCallback = Option<unsafe extern "C" fn(context: *mut c_void) -> bool>;

/// A level as triangles in memory, and whom to bake it for.
#[repr(C)]
pub struct BakeDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    pub vertices: *const Vec3,
    pub vertex_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    pub triangle_count: usize,
    /// Points on the ground. All that can be reached from them is baked.
    pub seeds: *const Vec3,
    pub seed_count: usize,
    /// Also bakes all sizeable ground that no seed reaches.
    pub is_everywhere: bool,
    pub agent: Agent,
    /// The spacing of the grid. The default, 0, is half the agent's radius.
    pub cell: f32,
    /// +Y, which is the default, +Z or -Y.
    pub up: Vec3,
    /// The default, 0, is one for each core. The bytes are the same for any number.
    pub threads: u32,
    pub areas: *const AreaDef,
    pub area_count: usize,
    /// Custom portals. The ground that they lead to is baked too.
    pub portals: *const LinkDef,
    pub portal_count: usize,
    /// Bakes only the ground inside the box from `min` to `max`.
    pub has_bounds: bool,
    pub min: Vec3,
    pub max: Vec3,
    /// Both are optional. They are called on any of the bake's threads, perhaps at once, and never after it has returned.
    pub on_progress: ProgressCallback,
    pub is_cancelled: CancelCallback,
    pub context: *mut c_void,
}

unsafe fn bake(def: *const BakeDef, rebaked: Rebaked, baked: *mut BytesId) -> Outcome {
    let (def, baked) = unsafe { (definition(def)?, output(baked, "baked")?) };
    baked.write(BytesId { bits: BYTES.add(unsafe { baker::run(def, rebaked) }?)? });
    Ok(())
}

#[cfg(not(feature = "bake"))]
mod baker {
    use super::{Bake, BakeDef, Code, Outcome, Rebaked};

    pub(super) unsafe fn run(_: &BakeDef, _: Rebaked) -> Outcome<Bake> {
        Err(Code::Unsupported.because("this library cannot bake; build it with NAVCORE_BAKE, or the `bake` feature"))
    }
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultBakeDef() -> BakeDef {
    BakeDef {
        mark: DEFINED,
        vertices: null(),
        vertex_count: 0,
        indices: null(),
        triangle_count: 0,
        seeds: null(),
        seed_count: 0,
        is_everywhere: false,
        agent: Agent {
            radius: 0.3,
            height: 1.8,
            step: 0.4,
            slope: 45.0,
            jump_height: 1.0,
            jump_distance: 2.0,
            drop: 3.0,
        },
        cell: 0.0,
        up: [0.0, 1.0, 0.0].into(),
        threads: 0,
        areas: null(),
        area_count: 0,
        portals: null(),
        portal_count: 0,
        has_bounds: false,
        min: Vec3::default(),
        max: Vec3::default(),
        on_progress: None,
        is_cancelled: None,
        context: null_mut(),
    }
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultAreaDef() -> AreaDef {
    AreaDef {
        mark: DEFINED,
        name: null(),
        min: Vec3::default(),
        max: Vec3::default(),
        turn: 0.0,
        cost: 1.0,
        is_unwalkable: false,
        data: 0,
    }
}

/// Bakes the bytes of a `.nav` file. It can take seconds, and any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navBake(def: *const BakeDef, baked: *mut BytesId) -> Code {
    guard(|| unsafe { bake(def, None, baked) })
}

/// Bakes a patch for `navMap_ApplyPatch`, from the level as it now is. The box holds all that was added or removed.
/// The rest of the definition must be what the map was baked with. It works on a copy of the map, so only the
/// moment of copying keeps other threads from changing that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navRebake(def: *const BakeDef, map: MapId, min: Vec3, max: Vec3, baked: *mut BytesId) -> Code {
    guard(|| unsafe { bake(def, Some((map, [min, max])), baked) })
}

/// Frees what was baked.
#[unsafe(no_mangle)]
pub extern "C" fn navDestroyBytes(bytes: BytesId) -> Code {
    guard(|| BYTES.remove(bytes.bits))
}

/// Copies out what was baked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navBytes_Get(baked: BytesId, bytes: *mut u8, capacity: usize, count: *mut usize) -> Code {
    guard(|| {
        let bytes = unsafe { Buffer::new(bytes, capacity, count) }?;
        bytes.fill(BYTES.read(baked.bits)?.bytes.iter().copied())
    })
}

/// What looked wrong but did not stop the bake, a line each. The count includes the final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navBytes_GetWarnings(
    baked: BytesId,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let text = unsafe { Buffer::new(text, capacity, count) }?;
        text.spell(&BYTES.read(baked.bits)?.warnings)
    })
}
