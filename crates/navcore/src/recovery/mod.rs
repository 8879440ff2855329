//! What becomes of a location, a route or a path when the map changes under it.
//!
//! An id that has gone stale is never read. What it stood for is found again by position.

mod covered;
mod relay;

pub(crate) use covered::Covered;

use crate::filter::Rules;
use crate::geometry::{LocalPoint, Vec2};
use crate::locate::SectorPoint;
use crate::map::Tables;
use crate::search::Encloses;
use crate::{BadInput, ChunkId, Filter, Location, Map, PortalId, Route, Search, SectorId};

/// A point that was on a sector's side is within this many slacks of whatever has replaced that sector.
const NEAR_SLACKS: f32 = 2.0;

type IsOpen<'a> = dyn Fn(SectorId) -> bool + 'a;

/// The work that only a map which can change needs.
pub(crate) struct Recovery {
    pub covered: fn(&Map<'_>, LocalPoint) -> Option<Covered>,
    pub covered_at: fn(&Tables<'_>, SectorPoint) -> Covered,
    pub relay: fn(&Route, &Map<'_>) -> Option<Route>,
    pub is_clear: fn(&Map<'_>, [LocalPoint; 2], &IsOpen<'_>) -> bool,
    pub leap_between: fn(&Map<'_>, [LocalPoint; 2]) -> Option<PortalId>,
    pub unloaded_at: fn(&Map<'_>, Vec2) -> Option<ChunkId>,
    pub encloses: Encloses,
    pub look_beyond: fn(&mut Search, &Rules<'_>, [SectorPoint; 2]) -> Option<SectorPoint>,
}

pub(crate) static RECOVERY: Recovery = Recovery {
    covered: covered::covered,
    covered_at: covered::covered_at,
    relay: relay::relay,
    is_clear: relay::is_clear,
    leap_between: relay::leap_between,
    unloaded_at: |map, at| map.unloaded_at(at),
    encloses: Search::encloses,
    look_beyond: Search::look_beyond,
};

impl Map<'_> {
    /// If an obstacle covers the ground at `point`: where to walk, in a straight line, to get out by its nearest side.
    ///
    /// Ask again from there, since the way out may turn a corner. It never leads through a wall, or through an obstacle
    /// that was there first. `None` means that the point is not covered, or that there is no such way. Fails if the point
    /// is not finite.
    pub fn way_out(&self, point: [f32; 3]) -> Result<Option<[f32; 3]>, BadInput> {
        BadInput::check_point("point", point)?;
        let local = self.frame.local(point);
        Ok(self.covered(local).and_then(|covered| self.waypoint(local, covered)))
    }

    /// As [`way_out`](Self::way_out), for ground that `filter` closes, such as a door that has shut on a unit.
    ///
    /// It leads to the nearest open ground, wherever the unit was going, and through no other area that is closed. Also
    /// fails if the filter is from another map. `navcrowd` shares this.
    #[doc(hidden)]
    pub fn way_out_of_closed(&self, point: [f32; 3], filter: &Filter) -> Result<Option<[f32; 3]>, BadInput> {
        BadInput::check_point("point", point)?;
        let rules = filter.on(self)?;
        let place = self.place_under(&rules.tables, point, self.snap, &|_| true).ok();
        let Some(place) = place.filter(|place| !rules.is_open(place.sector)) else { return Ok(None) };
        let is_open = |sector| rules.is_as_open_as(sector, place.sector);
        let way = covered::nearest_exit(&rules.tables, place, &is_open, &|sector| rules.is_open(sector));
        Ok(self.waypoint(place.point(), way))
    }

    /// Where to head from a point, unless it has no way out or is as good as there.
    fn waypoint(&self, from: LocalPoint, way: Covered) -> Option<[f32; 3]> {
        let is_inside = way.exit?.at.distance(from.at) > self.nearness(&self.tables(), from);
        is_inside.then(|| self.frame.game(LocalPoint::new(way.waypoint, way.waypoint_height)))
    }

    /// Whether an obstacle covers the floor under a point.
    #[inline]
    pub(crate) fn covered(&self, point: LocalPoint) -> Option<Covered> {
        (self.changes.recovery?.covered)(self, point)
    }

    #[inline]
    pub(crate) fn covered_at(&self, tables: &Tables<'_>, place: SectorPoint) -> Option<Covered> {
        let recovery = self.changes.recovery.filter(|_| tables.is_covered(place.sector))?;
        Some((recovery.covered_at)(tables, place))
    }

    /// Where a location is now. Its sector may be one that an obstacle covers.
    #[inline]
    pub(crate) fn place_of(&self, tables: &Tables<'_>, location: &Location) -> Result<SectorPoint, BadInput> {
        self.check_owns("location", location.map)?;
        if tables.stamped_sector(location.local.sector).stamp == location.stamp {
            return Ok(location.local);
        }
        let point = location.local.point();
        let lost = || self.awaited_at(point.at).map_or(BadInput::Stale("location"), BadInput::NotLoaded);
        self.find_again(tables, point).ok_or_else(lost)
    }

    /// The chunk that must be loaded before anything can be said of a point.
    #[inline]
    pub(crate) fn awaited_at(&self, at: Vec2) -> Option<ChunkId> {
        (self.changes.recovery?.unloaded_at)(self, at)
    }

    /// Where a unit is now that was at a location. If a patch has taken its ground away, that is the nearest there is.
    ///
    /// `None` if its chunk is not loaded, or the map has no ground. `navcrowd` shares this.
    #[doc(hidden)]
    pub fn footing(&self, location: &Location) -> Result<Option<Location>, BadInput> {
        match self.place_of(&self.tables(), location) {
            Ok(_) => Ok(Some(*location)),
            Err(BadInput::NotLoaded(_)) => Ok(None),
            Err(BadInput::Stale(_)) => Ok(crate::behaviour::nearest_ground(self, location.position()).ok()),
            Err(cause) => Err(cause),
        }
    }

    /// The place of a point that was on the ground. It is under an obstacle only if it is not also beside it.
    #[cold]
    pub(crate) fn find_again(&self, tables: &Tables<'_>, point: LocalPoint) -> Option<SectorPoint> {
        let reach = self.nearness(tables, point);
        let mut best = None;
        let mut least = f32::INFINITY;
        tables.find_near(point.at, reach, |sector| {
            let place = SectorPoint::new(tables, sector, tables.ground(sector).nearest(point.at));
            let aside = place.at.distance(point.at);
            let rise = (place.height - point.height).abs();
            let score = aside + rise + if tables.is_covered(sector) { 2.0 * reach } else { 0.0 };
            if aside <= reach && rise <= self.same_floor() && score < least {
                best = Some(place);
                least = score;
            }
            None::<()>
        });
        best
    }

    /// How far a point may have moved in rounding: to ticks, and through the game's own coordinates.
    fn nearness(&self, tables: &Tables<'_>, point: LocalPoint) -> f32 {
        let game = self.up().horizontal(self.frame.game(point));
        NEAR_SLACKS * tables.slack(point.at) + f32::EPSILON * (game.x.abs() + game.z.abs())
    }

    /// Two heights at one place are those of one floor if they are this near. A border may be a step.
    fn same_floor(&self) -> f32 {
        self.meta.step + crate::locate::LEVEL * self.meta.height
    }
}
