//! Maps, and the questions that need no search.

use std::collections::HashMap;
use std::ffi::c_char;
use std::ptr::null;

use navcore::{BadInput, LiveMaps, Map, Portal, PortalId};

use crate::error::{Code, Outcome, guard};
use crate::filter::with_filter;
use crate::handles::{Kind, Table};
use crate::pointers::{Buffer, DEFINED, definition, list, output, text};
use crate::types::{FilterId, MapId, Vec3};

pub(crate) static MAPS: Table<OwnMap> = Table::new(Kind::Map);

/// A map is read in place until it is first changed.
pub(crate) struct OwnMap {
    baked: Option<Map<'static>>,
    live: Option<LiveMaps>,
    pub(crate) changes: HashMap<u64, navcore::ChangeId>,
}

impl OwnMap {
    #[inline]
    pub(crate) fn get(&self) -> &Map<'static> {
        self.baked.as_ref().or_else(|| Some(&self.live.as_ref()?[0])).expect("it is one or the other")
    }

    pub(crate) fn live(&self) -> Option<&LiveMaps> {
        self.live.as_ref()
    }

    pub(crate) fn live_mut(&mut self) -> Outcome<&mut LiveMaps> {
        let live = match self.live.take() {
            Some(live) => live,
            None => LiveMaps::new([self.get()])?,
        };
        self.baked = None;
        Ok(self.live.insert(live))
    }
}

/// Where a map comes from: a `.nav` file, or the overview of a world in chunks. Give a path or bytes.
#[repr(C)]
pub struct MapDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    /// A file, which is read at once.
    pub path: *const c_char,
    /// A file's content, which is copied.
    pub bytes: *const u8,
    pub byte_count: usize,
    /// How far sideways a point may be from the ground. Negative, the default, is about a quarter of the agent's height.
    pub snap: f32,
    /// How far above the ground a point may be. Negative, the default, is the agent's height.
    pub snap_depth: f32,
}

/// What a map was baked for, and how much it holds.
#[repr(C)]
pub struct MapInfo {
    /// A unit vector.
    pub up: Vec3,
    /// The corners of the box round its ground.
    pub min: Vec3,
    pub max: Vec3,
    pub agent_radius: f32,
    pub agent_height: f32,
    pub sector_count: u32,
    pub portal_count: u32,
}

/// Where a ray along the ground ends.
#[repr(C)]
pub struct RayHit {
    pub point: Vec3,
    /// If an edge stopped it, the level unit vector from that edge onto the ground. Otherwise zero.
    pub normal: Vec3,
    pub is_blocked: bool,
}

/// A jump, a drop or a custom portal: an off-mesh link.
#[repr(C)]
pub struct PortalInfo {
    pub from: Vec3,
    pub to: Vec3,
    pub cost: f32,
    /// The game's own number for a custom portal.
    pub data: u64,
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultMapDef() -> MapDef {
    MapDef { mark: DEFINED, path: null(), bytes: null(), byte_count: 0, snap: -1.0, snap_depth: -1.0 }
}

/// Opens a map, after checking all of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCreateMap(def: *const MapDef, map: *mut MapId) -> Code {
    guard(|| {
        let def = unsafe { definition(def) }?;
        let map = unsafe { output(map, "map") }?;
        let mut baked = match (def.path.is_null(), def.bytes.is_null()) {
            (false, true) => Map::open(unsafe { text(def.path, "path") }?)?,
            (true, false) => Map::from_bytes(unsafe { list(def.bytes, def.byte_count, "bytes") }?.to_vec())?,
            (true, true) => return Err(Code::NullPointer.because("`path` and `bytes` are both null")),
            (false, false) => return Err(Code::BadInput.because("give `path` or `bytes`, but not both")),
        };
        given(def.snap).map_or(Ok(()), |snap| baked.set_snap(snap))?;
        given(def.snap_depth).map_or(Ok(()), |depth| baked.set_snap_depth(depth))?;
        let is_streamed = baked.chunk_id().is_some() || baked.sectors().len() == 0;
        let mut own = OwnMap { baked: Some(baked), live: None, changes: HashMap::new() };
        // A streamed world has an identity of its own, which its filters must be made for.
        if is_streamed {
            own.live_mut()?;
        }
        map.write(MapId { bits: MAPS.add(own)? });
        Ok(())
    })
}

/// Frees a map, with its obstacles, areas and links. Its searches and crowds then fail, but must still be destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn navDestroyMap(map: MapId) -> Code {
    guard(|| MAPS.remove(map.bits))
}

/// Describes a map as it now is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetInfo(map: MapId, info: *mut MapInfo) -> Code {
    guard(|| {
        let info = unsafe { output(info, "info") }?;
        let own = MAPS.read(map.bits)?;
        let map = own.get();
        let [min, max] = map.bounds().map(Vec3::from);
        info.write(MapInfo {
            up: map.up().from_y_up([0.0, 1.0, 0.0]).into(),
            min,
            max,
            agent_radius: map.agent_radius(),
            agent_height: map.agent_height(),
            sector_count: map.sectors().len() as u32,
            portal_count: map.portals().len() as u32,
        });
        Ok(())
    })
}

/// The ground that a point stands for, preferring the floor under it to a nearer one above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_Locate(map: MapId, point: Vec3, ground: *mut Vec3) -> Code {
    guard(|| {
        let ground = unsafe { output(ground, "ground") }?;
        ground.write(MAPS.read(map.bits)?.get().locate(point.into())?.position().into());
        Ok(())
    })
}

/// The nearest ground within `reach` in any direction: for a click, or a unit that is lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_LocateWithin(map: MapId, point: Vec3, reach: f32, ground: *mut Vec3) -> Code {
    guard(|| {
        let ground = unsafe { output(ground, "ground") }?;
        ground.write(MAPS.read(map.bits)?.get().locate_within(point.into(), reach)?.position().into());
        Ok(())
    })
}

/// Follows the ground in a straight line, until an edge or closed ground stops it. The filter is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_CastRay(map: MapId, filter: FilterId, from: Vec3, to: Vec3, hit: *mut RayHit) -> Code {
    guard(|| {
        let hit = unsafe { output(hit, "hit") }?;
        let own = MAPS.read(map.bits)?;
        let start = own.get().locate(from.into())?;
        let cast = with_filter(filter, |filter| Ok(own.get().cast_ray(&start, to.into(), filter)?))?;
        hit.write(RayHit {
            point: cast.end().position().into(),
            normal: cast.normal().unwrap_or_default().into(),
            is_blocked: cast.is_blocked(),
        });
        Ok(())
    })
}

/// Moves a short way along the ground, sliding along the edges that it meets. The filter is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_Slide(map: MapId, filter: FilterId, from: Vec3, to: Vec3, end: *mut Vec3) -> Code {
    guard(|| {
        let end = unsafe { output(end, "end") }?;
        let own = MAPS.read(map.bits)?;
        let start = own.get().locate(from.into())?;
        end.write(with_filter(filter, |filter| Ok(own.get().slide(&start, to.into(), filter)?))?.position().into());
        Ok(())
    })
}

/// Describes the portal that a pose or an event gives the number of. A number lasts until the map changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetPortal(map: MapId, portal: i32, info: *mut PortalInfo) -> Code {
    guard(|| {
        let info = unsafe { output(info, "info") }?;
        let own = MAPS.read(map.bits)?;
        let portal = numbered(own.get(), portal)?;
        let middle = |[a, b]: [[f32; 3]; 2]| [0, 1, 2].map(|axis| a[axis].midpoint(b[axis])).into();
        info.write(PortalInfo {
            from: middle(portal.ends()),
            to: middle(portal.far_ends()),
            cost: portal.cost(),
            data: portal.data(),
        });
        Ok(())
    })
}

/// A portal's name, which is empty unless it is a custom one. The count includes the final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetPortalName(
    map: MapId,
    portal: i32,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let name = unsafe { Buffer::new(name, capacity, count) }?;
        name.spell(numbered(MAPS.read(map.bits)?.get(), portal)?.name().unwrap_or_default())
    })
}

/// `jump`, `drop`, or a custom portal's action. The count includes the final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetPortalAction(
    map: MapId,
    portal: i32,
    action: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let action = unsafe { Buffer::new(action, capacity, count) }?;
        action.spell(numbered(MAPS.read(map.bits)?.get(), portal)?.action())
    })
}

/// A setting that is negative is left at its default. NaN is passed on, to be refused.
pub(crate) fn given(setting: f32) -> Option<f32> {
    if setting < 0.0 { None } else { Some(setting) }
}

pub(crate) fn number_of(portal: Option<PortalId>) -> i32 {
    portal.map_or(-1, |portal| portal.index() as i32)
}

fn numbered<'m>(map: &'m Map<'_>, number: i32) -> Result<Portal<'m>, BadInput> {
    let found = u32::try_from(number).ok().and_then(|index| map.portal(PortalId::from_index(index)));
    found.ok_or(BadInput::OutOfRange("portal's number"))
}
