//! Questions about the ground round a point: what is nearest, its edges, and its areas.

use std::ffi::c_char;

use navcore::{Area, BadInput, Map};

use crate::error::{Code, Outcome, guard};
use crate::filter::with_filter;
use crate::map::MAPS;
use crate::pointers::{Buffer, output};
use crate::types::{FilterId, MapId, Vec3};

/// A line where the feet must stop. A wall is one agent radius further.
#[repr(C)]
pub struct Edge {
    pub from: Vec3,
    pub to: Vec3,
    /// Its point that is nearest to the one asked about, and how far that is.
    pub nearest: Vec3,
    pub distance: f32,
    /// The level unit vector from it onto the ground.
    pub normal: Vec3,
}

/// A named area.
#[repr(C)]
pub struct AreaInfo {
    /// What it multiplies distance by.
    pub cost: f32,
    /// The game's own number.
    pub data: u64,
}

impl From<navcore::Edge> for Edge {
    fn from(edge: navcore::Edge) -> Edge {
        let [from, to] = edge.ends().map(Vec3::from);
        Edge { from, to, nearest: edge.point().into(), distance: edge.distance(), normal: edge.normal().into() }
    }
}

/// The nearest ground within `reach` that a filter leaves open: Detour's `findNearestPoly`. The filter is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_LocateOpen(
    map: MapId,
    filter: FilterId,
    point: Vec3,
    reach: f32,
    ground: *mut Vec3,
) -> Code {
    guard(|| {
        let ground = unsafe { output(ground, "ground") }?;
        let own = MAPS.read(map.bits)?;
        let found = with_filter(filter, |filter| Ok(own.get().locate_open(point.into(), reach, filter)?))?;
        ground.write(found.position().into());
        Ok(())
    })
}

/// The first ground that a camera's ray comes down on, or else `navCode_OffMap`. The ray passes through walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_Pick(map: MapId, origin: Vec3, direction: Vec3, ground: *mut Vec3) -> Code {
    guard(|| {
        let ground = unsafe { output(ground, "ground") }?;
        let picked = MAPS.read(map.bits)?.get().pick(origin.into(), direction.into())?;
        ground.write(picked.ok_or_else(|| Code::OffMap.because("the ray meets no ground"))?.position().into());
        Ok(())
    })
}

/// The edges within `reach` of a point on the ground, the nearest first. The filter is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetEdges(
    map: MapId,
    filter: FilterId,
    point: Vec3,
    reach: f32,
    edges: *mut Edge,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let edges = unsafe { Buffer::new(edges, capacity, count) }?;
        let own = MAPS.read(map.bits)?;
        let from = own.get().locate(point.into())?;
        let mut found = Vec::new();
        with_filter(filter, |filter| Ok(own.get().edges_within(&from, reach, filter, |edge| found.push(edge))?))?;
        found.sort_by(|a, b| a.distance().total_cmp(&b.distance()));
        edges.fill(found.into_iter().map(Edge::from))
    })
}

/// The named areas that the ground at a point is in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetAreas(
    map: MapId,
    point: Vec3,
    areas: *mut AreaInfo,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let areas = unsafe { Buffer::new(areas, capacity, count) }?;
        let own = MAPS.read(map.bits)?;
        areas.fill(areas_at(own.get(), point)?.map(|area| AreaInfo { cost: area.cost(), data: area.data() }))
    })
}

/// The name of one of those areas, by its place in the list. The count includes the final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navMap_GetAreaName(
    map: MapId,
    point: Vec3,
    index: usize,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let name = unsafe { Buffer::new(name, capacity, count) }?;
        let own = MAPS.read(map.bits)?;
        name.spell(areas_at(own.get(), point)?.nth(index).ok_or(BadInput::OutOfRange("area's index"))?.name())
    })
}

fn areas_at<'m>(map: &'m Map<'_>, point: Vec3) -> Outcome<impl Iterator<Item = Area<'m>>> {
    let sector = map.sector(map.locate(point.into())?.sector());
    Ok(sector.ok_or(BadInput::OutOfRange("point"))?.named_areas())
}
