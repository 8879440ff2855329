//! The way out from under an obstacle.
//!
//! The ground under an obstacle keeps its sectors and their borders, so the way is found by walking, and respects walls.

use super::IsOpen;
use crate::geometry::{LocalPoint, Vec2};
use crate::locate::{DEEPEST, LEVEL, Neighbourhood, SectorPoint};
use crate::map::Tables;
use crate::{Map, SectorId};

/// The most sectors looked at for a way out. They are held on the stack.
const NEIGHBOURHOOD: usize = 256;

/// A place that an obstacle covers.
#[derive(Clone, Copy)]
pub(crate) struct Covered {
    /// The nearest free ground that it leads to.
    pub exit: Option<SectorPoint>,
    /// Where to head: the exit, or a corner on the way. With no exit, the place itself.
    pub waypoint: Vec2,
    pub waypoint_height: f32,
}

pub(super) fn covered(map: &Map<'_>, point: LocalPoint) -> Option<Covered> {
    let tables = map.tables();
    let mut floor: Option<SectorPoint> = None;
    tables.find_at(point.at, |sector| {
        let ground = tables.ground(sector);
        let height = ground.contains(point.at).then(|| ground.height(point.at))?;
        let is_under = (-DEEPEST..=LEVEL).contains(&((height - point.height) / map.meta.height));
        let is_first =
            |floor: SectorPoint| height > floor.height || height == floor.height && !tables.is_covered(sector);
        if is_under && floor.is_none_or(is_first) {
            floor = Some(SectorPoint { sector, at: point.at, height });
        }
        None::<()>
    });
    floor.filter(|floor| tables.is_covered(floor.sector)).map(|floor| covered_at(&tables, floor))
}

pub(super) fn covered_at(tables: &Tables<'_>, place: SectorPoint) -> Covered {
    // A body was clear of all obstacles that are older than the one on it, and they are walls to it.
    let own = tables.cover(place.sector);
    let is_open = |sector: SectorId| !tables.is_covered(sector) || tables.cover(sector).wrapping_sub(own) as i32 >= 0;
    nearest_exit(tables, place, &is_open, &|sector| !tables.is_covered(sector))
}

/// The way from a place, through sectors that are open to it, to the nearest that is free.
pub(super) fn nearest_exit(
    tables: &Tables<'_>,
    place: SectorPoint,
    is_open: &IsOpen<'_>,
    is_free: &IsOpen<'_>,
) -> Covered {
    let mut around = Neighbourhood::<NEIGHBOURHOOD>::new(place.sector, place.at);
    let mut visits = core::iter::from_fn(|| around.next(tables, f32::INFINITY, is_open));
    let Some((visit, sector)) = visits.find(|&(_, sector)| is_free(sector)) else {
        return Covered { exit: None, waypoint: place.at, waypoint_height: place.height };
    };
    let exit = SectorPoint::new(tables, sector, tables.ground(sector).nearest(around.entry(tables, visit)));
    let waypoint = around.waypoint(tables, visit, exit.at, is_open).unwrap_or(exit.at);
    let end = tables.reach(place.sector, crate::geometry::Span::new(place.at, waypoint), is_open).sector;
    Covered { exit: Some(exit), waypoint, waypoint_height: tables.ground(end).height(waypoint) }
}
