//! The way out from under an obstacle.
//!
//! The ground under an obstacle keeps its sectors and their borders, so the way is found by walking, and respects walls.

use super::{IsOpen, Neighbourhood, SectorPoint};
use crate::geometry::{LocalPoint, Span};
use crate::map::{LEVEL, Tables};
use crate::{BadInput, Map, SectorId};

/// The most sectors looked at for a way out. They are held on the stack.
const NEIGHBOURHOOD: usize = 256;

/// How to leave a place that an obstacle covers, or that is closed.
#[derive(Clone, Copy)]
pub(crate) struct WayOut {
    /// The nearest free ground that it leads to.
    pub exit: Option<SectorPoint>,
    /// Where to head: the exit, or a corner on the way. With no exit, the place itself.
    pub waypoint: LocalPoint,
}

impl Map<'_> {
    /// If an obstacle covers the ground at `point`: where to walk, in a straight line, to get out by its nearest side.
    ///
    /// Ask again from there, since the way out may turn a corner. It never leads through a wall, or through an obstacle
    /// that was there first. `None` means that the point is not covered, or that there is no such way. Fails if the point
    /// is not finite.
    pub fn way_out(&self, point: [f32; 3]) -> Result<Option<[f32; 3]>, BadInput> {
        BadInput::check_point("point", point)?;
        let local = self.frame.local(point);
        Ok(self.covered(local).and_then(|way| self.waypoint(local, way)))
    }

    /// Where to head from a point, unless it has no way out or is as good as there.
    pub(crate) fn waypoint(&self, from: LocalPoint, way: WayOut) -> Option<[f32; 3]> {
        let is_inside = way.exit?.at.distance(from.at) > self.nearness(&self.tables(), from);
        is_inside.then(|| self.frame.game(way.waypoint))
    }

    /// The way out, if an obstacle covers the floor under a point.
    pub(crate) fn covered(&self, point: LocalPoint) -> Option<WayOut> {
        if !self.is_editable() {
            return None;
        }
        let tables = self.tables();
        let mut floor: Option<SectorPoint> = None;
        tables.find_at(point.at, |sector| {
            let ground = tables.ground(sector);
            let height = ground.contains(point.at).then(|| ground.height(point.at))?;
            let is_under = (-self.snap_depth..=LEVEL * self.meta.height).contains(&(height - point.height));
            let is_first =
                |floor: SectorPoint| height > floor.height || height == floor.height && !tables.is_covered(sector);
            if is_under && floor.is_none_or(is_first) {
                floor = Some(SectorPoint { sector, at: point.at, height });
            }
            None::<()>
        });
        tables.covered_at(floor?)
    }
}

impl Tables<'_> {
    /// The way out, if an obstacle covers a place.
    #[inline]
    pub(crate) fn covered_at(&self, place: SectorPoint) -> Option<WayOut> {
        let own = self.cover(place.sector);
        // A body was clear of all obstacles that are older than the one on it, and they are walls to it.
        let is_open = |sector: SectorId| !self.is_covered(sector) || self.cover(sector).wrapping_sub(own) as i32 >= 0;
        (own != 0).then(|| self.nearest_exit(place, &is_open, &|sector| !self.is_covered(sector)))
    }

    /// The way from a place, through sectors that are open to it, to the nearest that is free.
    pub(crate) fn nearest_exit(&self, place: SectorPoint, is_open: &IsOpen<'_>, is_free: &IsOpen<'_>) -> WayOut {
        let mut around = Neighbourhood::<NEIGHBOURHOOD>::new(place.sector, place.at);
        let mut visits = core::iter::from_fn(|| around.next(self, f32::INFINITY, is_open));
        let Some((visit, sector)) = visits.find(|&(_, sector)| is_free(sector)) else {
            return WayOut { exit: None, waypoint: place.point() };
        };
        let exit = SectorPoint::new(self, sector, self.ground(sector).nearest(around.entry(self, visit)));
        let waypoint = around.waypoint(self, visit, exit.at, is_open).unwrap_or(exit.at);
        let end = self.reach(place.sector, Span::new(place.at, waypoint), is_open).sector;
        WayOut { exit: Some(exit), waypoint: self.lift(end, waypoint) }
    }
}
