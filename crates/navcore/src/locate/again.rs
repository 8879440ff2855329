//! Finds a place or a leap again after the map has changed.
//!
//! Whatever holds an id also holds its [stamp](crate::map::Stamp). If the stamp no longer matches, the id is never read,
//! and what it stood for is found again by position. `route/relay.rs` does the same for a whole route.

use super::{IsOpen, Location, Neighbourhood, SectorPoint};
use crate::format::NONE;
use crate::geometry::{LocalPoint, Span};
use crate::map::{LEVEL, Link, Stamp, Stamped, Tables};
use crate::{BadInput, Map, PortalId, SectorId};

/// A point that was on a sector's side is within this many slacks of whatever has replaced that sector.
const NEAR_SLACKS: f32 = 2.0;
/// The most sectors that are looked at round one point.
pub(crate) const AROUND_POINT: usize = 24;

/// A leap that has been found by its ends.
pub(crate) struct FoundLeap {
    /// The visit to the sector that it leaves, in the neighbourhood that was searched.
    pub visit: usize,
    pub link: Link,
    /// How far along its width the ends are, from 0 to 1.
    pub t: f32,
}

impl Map<'_> {
    /// Where a location is now. Its sector may be one that an obstacle covers.
    #[inline]
    pub(crate) fn place_of(&self, tables: &Tables<'_>, location: &Location) -> Result<SectorPoint, BadInput> {
        self.check_owns("location", location.map)?;
        if tables.stamped_sector(location.local.sector).stamp == location.stamp {
            return Ok(location.local);
        }
        let point = location.local.point();
        let lost = || self.unloaded_at(point.at).map_or(BadInput::Stale("location"), BadInput::NotLoaded);
        self.find_again(tables, point).ok_or_else(lost)
    }

    /// The location of a point that was on the ground, such as a unit's feet in a saved game.
    ///
    /// Unlike [`locate`](Self::locate), it leaves the point where it is, even if an obstacle now covers it or its chunk is
    /// not loaded. Fails if it is not finite.
    pub fn locate_again(&self, point: [f32; 3]) -> Result<Location, BadInput> {
        BadInput::check_place("position", point)?;
        let local = self.frame.local(point);
        let nowhere = SectorPoint { sector: SectorId::NONE, at: local.at, height: local.height };
        let unresolved = Location { position: point, local: nowhere, map: self.identity(), stamp: Stamp::default() };
        Ok(self.find_again(&self.tables(), local).map_or(unresolved, |place| self.location(place)))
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

    /// The id that a leap has now, which took off at one point and landed at another. `None` if it has gone.
    pub(crate) fn find_leap_again(&self, leap: Stamped<PortalId>, ends: [LocalPoint; 2]) -> Option<PortalId> {
        let tables = self.tables();
        if leap.stamp != Stamp::GONE && tables.stamped_portal(leap.id) == leap && tables.leap_index(leap.id).is_some() {
            return Some(leap.id);
        }
        let start = self.find_again(&tables, ends[0])?;
        let mut around = Neighbourhood::new(start.sector, start.at);
        self.find_leap(&mut around, ends).map(|found| found.link.portal())
    }

    /// The same for a custom portal, which keeps its row while an obstacle closes it.
    pub(crate) fn custom_leap_again(&self, leap: Stamped<PortalId>, ends: [LocalPoint; 2]) -> Option<PortalId> {
        let tables = self.tables();
        let has_row = leap.id.0 < tables.portal_count() && tables.leap_index(leap.id).is_some() && {
            let row = tables.leap(leap.id);
            row.name != NONE && tables.span(row.spans[1]).from.distance(ends[1].at) <= self.meta.radius
        };
        if has_row { Some(leap.id) } else { self.find_leap_again(leap, ends) }
    }

    /// Looks for a leap by its ends, among the sectors round its take-off.
    pub(crate) fn find_leap(
        &self,
        around: &mut Neighbourhood<AROUND_POINT>,
        ends: [LocalPoint; 2],
    ) -> Option<FoundLeap> {
        let tables = &self.tables();
        let reach = 2.0 * self.nearness(tables, ends[0]);
        while let Some((visit, sector)) = around.next(tables, reach, &|_| true) {
            for link in tables.links(sector).filter(|&link| tables.border(link).is_none()) {
                let leap = tables.leap(link.portal());
                let spans = tables.spans_of(&leap);
                let longer = usize::from(spans[1].vector().length_squared() > spans[0].vector().length_squared());
                let t = spans[longer].nearest_t(ends[longer].at);
                let joins_them = (0..2).all(|end| spans[end].at(t).distance(ends[end].at) <= reach);
                let rise = tables.ground(leap.enters()).height(ends[1].at) - ends[1].height;
                if joins_them && rise.abs() <= self.same_floor() {
                    return Some(FoundLeap { visit, link, t });
                }
            }
        }
        None
    }

    /// Whether a straight walk from an old place is still on ground that `is_open` accepts.
    pub(crate) fn is_still_clear(&self, [from, to]: [LocalPoint; 2], is_open: &IsOpen<'_>) -> bool {
        let tables = self.tables();
        let Some(start) = self.find_again(&tables, from).filter(|start| !tables.is_covered(start.sector)) else {
            return false;
        };
        let reach = tables.reach(start.sector, Span::new(start.at, to.at), is_open);
        let short_by = (1.0 - reach.t) * start.at.distance(to.at);
        short_by <= self.nearness(&tables, to) && is_open(reach.sector)
    }

    /// How far a point may have moved in rounding: to ticks, and through the game's own coordinates.
    pub(crate) fn nearness(&self, tables: &Tables<'_>, point: LocalPoint) -> f32 {
        let game = self.up().horizontal(self.frame.game(point));
        NEAR_SLACKS * tables.slack(point.at) + f32::EPSILON * (game.x.abs() + game.z.abs())
    }

    /// Two heights at one place are those of one floor if they are this near. A border may be a step.
    pub(super) fn same_floor(&self) -> f32 {
        self.meta.step + LEVEL * self.meta.height
    }
}
