//! Changing a map: obstacles, areas, links, chunks and patches.

use std::ffi::c_char;
use std::ptr::null;
use std::sync::atomic::{AtomicU64, Ordering};

use navcore::{BadInput, ChangeError, ChunkId, LiveMaps, Map, OffMeshLink, Volume};

use crate::error::{Code, Outcome, guard};
use crate::handles::Kind;
use crate::map::{MAPS, given};
use crate::pointers::{Buffer, DEFINED, definition, list, output, text};
use crate::types::{ChangeId, MapId, Vec3};

/// Counts the changes of all maps, so that one map's id is never good in another.
static CHANGES_MADE: AtomicU64 = AtomicU64::new(0);

/// Which fields of a volume count, beside its height.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum VolumeKind {
    /// `base`, `along`, `length` and `width`.
    Box = 0,
    /// `base` and `radius`.
    Cylinder = 1,
    /// `corners`.
    Prism = 2,
}

/// An upright, convex solid. The default is a box of 1 by 1 by 1.
#[repr(C)]
pub struct VolumeDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    /// A `navVolumeKind`.
    pub kind: i32,
    /// The middle of the underside of a box or a cylinder.
    pub base: Vec3,
    pub height: f32,
    /// The direction of a box's length. The default is +X.
    pub along: Vec3,
    pub length: f32,
    pub width: f32,
    pub radius: f32,
    /// From 3 to 128 corners of the underside, in order round it.
    pub corners: *const Vec3,
    pub corner_count: usize,
}

/// A custom portal between two points, such as a ladder: an off-mesh link.
#[repr(C)]
pub struct LinkDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    /// What a filter closes it by.
    pub name: *const c_char,
    /// What crossing it is called, such as `ladder`.
    pub action: *const c_char,
    pub from: Vec3,
    pub to: Vec3,
    /// As a walking distance. Negative, the default, is the distance between its ends.
    pub cost: f32,
    pub is_two_way: bool,
    /// The game's own number.
    pub data: u64,
}

/// A square of a streamed world. Its file is `X_Z.nav`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Chunk {
    pub x: u16,
    pub z: u16,
}

impl From<ChunkId> for Chunk {
    fn from(chunk: ChunkId) -> Chunk {
        let [x, z] = chunk.square();
        Chunk { x, z }
    }
}

pub(crate) unsafe fn volume<'a>(def: *const VolumeDef) -> Outcome<Volume<'a>> {
    let def = unsafe { definition(def) }?;
    let kinds = [VolumeKind::Box, VolumeKind::Cylinder, VolumeKind::Prism];
    let kind = kinds.into_iter().find(|&kind| kind as i32 == def.kind).ok_or(BadInput::OutOfRange("kind of volume"))?;
    Ok(match kind {
        VolumeKind::Box if def.radius != 0.0 || !def.corners.is_null() => {
            return Err(Code::BadInput.because("a box has no radius or corners; set the volume's `kind`"));
        }
        VolumeKind::Box => Volume::cuboid(def.base.into(), def.along.into(), [def.length, def.width], def.height),
        VolumeKind::Cylinder => Volume::cylinder(def.base.into(), def.radius, def.height),
        VolumeKind::Prism => {
            Volume::prism(unsafe { list(def.corners.cast(), def.corner_count, "corners") }?, def.height)
        }
    })
}

unsafe fn add(
    map: MapId,
    change: *mut ChangeId,
    add: impl FnOnce(&mut LiveMaps) -> Result<navcore::ChangeId, ChangeError>,
) -> Outcome {
    let change = unsafe { output(change, "change") }?;
    let mut own = MAPS.write(map.bits)?;
    let added = add(own.live_mut()?)?;
    let bits = Kind::Change.id(CHANGES_MADE.fetch_add(1, Ordering::Relaxed));
    own.changes.insert(bits, added);
    change.write(ChangeId { bits });
    Ok(())
}

/// The definition to start from: a unit cube.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultVolumeDef() -> VolumeDef {
    VolumeDef {
        mark: DEFINED,
        kind: VolumeKind::Box as i32,
        base: Vec3::default(),
        height: 1.0,
        along: [1.0, 0.0, 0.0].into(),
        length: 1.0,
        width: 1.0,
        radius: 0.0,
        corners: null(),
        corner_count: 0,
    }
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultLinkDef() -> LinkDef {
    LinkDef {
        mark: DEFINED,
        name: null(),
        action: null(),
        from: Vec3::default(),
        to: Vec3::default(),
        cost: -1.0,
        is_two_way: false,
        data: 0,
    }
}

/// Cuts in a solid, at once. Paths and crowds keep the agent's radius from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_AddObstacle(map: MapId, def: *const VolumeDef, change: *mut ChangeId) -> Code {
    guard(|| {
        let volume = unsafe { volume(def) }?;
        unsafe { add(map, change, |maps| maps.add_obstacle(&volume)) }
    })
}

/// Adds a named area, which multiplies the cost of walking in it. A filter can close it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_AddArea(
    map: MapId,
    def: *const VolumeDef,
    name: *const c_char,
    cost: f32,
    change: *mut ChangeId,
) -> Code {
    guard(|| {
        let (volume, name) = unsafe { (volume(def)?, text(name, "name")?) };
        unsafe { add(map, change, |maps| maps.add_area(name, &volume, cost)) }
    })
}

/// Adds a custom portal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_AddLink(map: MapId, def: *const LinkDef, change: *mut ChangeId) -> Code {
    guard(|| {
        let def = unsafe { definition(def) }?;
        let (name, action) = unsafe { (text(def.name, "name")?, text(def.action, "action")?) };
        let link =
            OffMeshLink::new(name, action, def.from.into(), def.to.into()).two_way(def.is_two_way).data(def.data);
        let link = given(def.cost).map_or(link, |cost| link.cost(cost));
        unsafe { add(map, change, |maps| maps.add_link(&link)) }
    })
}

/// Gives an obstacle or an area another place or shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_Move(map: MapId, change: ChangeId, def: *const VolumeDef) -> Code {
    guard(|| {
        let volume = unsafe { volume(def) }?;
        let mut own = MAPS.write(map.bits)?;
        let change = *own.changes.get(&change.bits).ok_or(ChangeError::StaleId)?;
        Ok(own.live_mut()?.move_to(change, &volume)?)
    })
}

/// Takes out an obstacle, an area or a link.
#[unsafe(no_mangle)]
pub extern "C" fn navMap_Remove(map: MapId, change: ChangeId) -> Code {
    guard(|| {
        let mut own = MAPS.write(map.bits)?;
        let change = own.changes.remove(&change.bits).ok_or(ChangeError::StaleId)?;
        Ok(own.live_mut()?.remove(change)?)
    })
}

/// The chunks of a streamed world that have ground within `reach` of a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetChunksNear(
    map: MapId,
    point: Vec3,
    reach: f32,
    chunks: *mut Chunk,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let chunks = unsafe { Buffer::new(chunks, capacity, count) }?;
        chunks.fill(MAPS.read(map.bits)?.get().chunks_near(point.into(), reach)?.map(Chunk::from))
    })
}

/// The chunks that are loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetLoadedChunks(
    map: MapId,
    chunks: *mut Chunk,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let chunks = unsafe { Buffer::new(chunks, capacity, count) }?;
        chunks.fill(MAPS.read(map.bits)?.get().loaded_chunks().map(Chunk::from))
    })
}

/// Copies in a chunk's file, and joins it to those that are loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_LoadChunk(map: MapId, bytes: *const u8, byte_count: usize) -> Code {
    guard(|| {
        let chunk = Map::from_bytes(unsafe { list(bytes, byte_count, "bytes") }?)?;
        MAPS.write(map.bits)?.live_mut()?.load(0, &chunk)?;
        Ok(())
    })
}

/// Takes a chunk out. Its obstacles, areas, links and patches are kept for when it returns.
#[unsafe(no_mangle)]
pub extern "C" fn navMap_UnloadChunk(map: MapId, chunk: Chunk) -> Code {
    guard(|| {
        MAPS.write(map.bits)?.live_mut()?.unload(0, ChunkId::new([chunk.x, chunk.z]))?;
        Ok(())
    })
}

/// Replaces some baked ground with a patch, from `navRebake` here or on a server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_ApplyPatch(map: MapId, bytes: *const u8, byte_count: usize) -> Code {
    guard(|| {
        let patch = unsafe { list(bytes, byte_count, "bytes") }?;
        Ok(MAPS.write(map.bits)?.live_mut()?.apply(0, patch)?)
    })
}
