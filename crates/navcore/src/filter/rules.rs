//! What a filter makes of each sector and leap of a map.

use super::{Change, CostFunction, Filter, LeapTiming, Stretch};
use crate::format::{LeapRow, NONE, NameRow, Table};
use crate::geometry::{Vec2, greater};
use crate::map::Tables;
use crate::{Map, Portal, PortalId, Sector, SectorId};

/// A map as one filter sees it. What is closed costs infinity.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(super) filter: &'a Filter,
    pub map: &'a Map<'a>,
    pub tables: Tables<'a>,
}

impl Rules<'_> {
    pub(crate) fn named_cost(&self, name: u32) -> f32 {
        let row: NameRow = self.tables.row(Table::Names, name);
        match self.filter.named().change(row.name.of(self.tables.bytes(Table::Text)).unwrap_or_default()) {
            Some(Change { closed: true, .. }) => f32::INFINITY,
            Some(Change { cost: Some(cost), .. }) => cost,
            _ => row.cost,
        }
    }

    /// What an area or a custom portal costs, or would if it were not closed.
    pub(crate) fn cost_if_open(&self, name: u32) -> f32 {
        let change = self.filter.named().change(self.tables.name(name).as_bytes());
        change.and_then(|change| change.cost).unwrap_or(self.tables.row::<NameRow>(Table::Names, name).cost)
    }

    fn forbids(&self, action: u16) -> bool {
        self.filter.named().forbidden().any(|known| known == self.tables.action(action.into()))
    }

    /// What a unit of distance costs in a sector. Where areas overlap, the dearest counts.
    #[inline]
    pub(crate) fn rate(&self, sector: SectorId) -> f32 {
        self.rate_in(self.tables.sector(sector).zone)
    }

    #[inline]
    pub(crate) fn rate_in(&self, zone: u16) -> f32 {
        if zone == 0 { 1.0 } else { self.rate_of_zone(zone) }
    }

    fn rate_of_zone(&self, zone: u16) -> f32 {
        self.tables.areas_of_zone(zone).fold(0.0, |dearest, area| self.named_cost(area).max(dearest))
    }

    #[inline]
    pub(crate) fn is_open(&self, sector: SectorId) -> bool {
        self.rate(sector) < f32::INFINITY
    }

    /// Whether every closed area that a sector is in also holds `start`.
    pub(crate) fn is_as_open_as(&self, sector: SectorId, start: SectorId) -> bool {
        let areas = |sector: SectorId| self.tables.areas_of_zone(self.tables.sector(sector).zone);
        areas(sector).all(|area| self.named_cost(area) < f32::INFINITY || areas(start).any(|own| own == area))
    }

    /// Whether it closes or forbids anything, apart from what a cost function may.
    pub(crate) fn closes_anything(&self) -> bool {
        self.filter.named().closes_anything()
    }

    /// The least cost that it gives to an area, and to a custom portal.
    pub(crate) fn least_costs(&self) -> [f32; 2] {
        self.filter.named().least_costs()
    }

    /// Whether any ground costs less than plain walking.
    pub(crate) fn has_cheap_areas(&self) -> bool {
        self.map.changes.shortcuts.least_rate < 1.0 || self.least_costs()[0] < 1.0
    }

    /// Whether any way may cost less than its length: over cheap ground, or through a teleporter.
    pub(crate) fn has_shortcuts(&self) -> bool {
        self.has_cheap_areas() || self.map.changes.shortcuts.listed[0] != NONE || self.least_costs()[1] < f32::INFINITY
    }

    /// Whether the map has no areas or custom portals, and the filter leaves its jumps as they are.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.tables.bytes(Table::Names).is_empty() && !self.closes_anything() && self.filter.leap_timing.is_none()
    }

    /// A number that changes whenever the costs that the filter gives to custom portals do.
    #[inline]
    pub(crate) fn portal_costs_digest(&self) -> u64 {
        if self.least_costs()[1] < f32::INFINITY { self.filter.digest() } else { 0 }
    }

    /// Whether anything but the map's islands could shut a goal in.
    pub(crate) fn may_enclose(&self) -> bool {
        self.closes_anything() || self.map.is_editable()
    }

    pub(crate) fn has_cost_function(&self) -> bool {
        self.filter.cost_function.is_some()
    }

    /// The cost of a leap before the cost function has its say.
    #[inline]
    pub(crate) fn leap_cost(&self, leap: &LeapRow) -> f32 {
        self.leap_cost_with(leap, self.filter.leap_timing.as_ref())
    }

    /// The same for one whose ground is not loaded, and so cannot be timed.
    pub(crate) fn far_leap_cost(&self, leap: &LeapRow) -> f32 {
        self.leap_cost_with(leap, None)
    }

    fn leap_cost_with(&self, leap: &LeapRow, timing: Option<&LeapTiming>) -> f32 {
        match leap.name {
            _ if self.forbids(leap.action) => f32::INFINITY,
            _ if leap.zone != 0 && self.rate_of_zone(leap.zone) == f32::INFINITY => f32::INFINITY,
            NONE => timing.map_or(leap.cost, |&LeapTiming { flying, speed }| {
                greater(speed * flying.seconds(self.map, &self.tables, leap, speed), leap.cost)
            }),
            name => self.named_cost(name),
        }
    }

    /// Gives the cost function its say on a walk across a sector, or on a leap.
    #[inline(always)]
    pub(crate) fn priced(&self, ends: [(SectorId, Vec2); 2], leap: Option<PortalId>, cost: f32) -> f32 {
        match &self.filter.cost_function {
            Some(function) => self.ask(&**function, ends, leap, cost),
            None => cost,
        }
    }

    #[cold]
    fn ask(&self, function: &CostFunction, ends: [(SectorId, Vec2); 2], leap: Option<PortalId>, cost: f32) -> f32 {
        let map = self.map;
        let sector = Sector { map, id: ends[0].0 };
        let portal = leap.map(|id| Portal { map, id });
        let price = function(&Stretch { sector, portal, ends, cost });
        if price.is_nan() { f32::INFINITY } else { price.max(cost) }
    }

    /// As [`Map::way_out`], for ground that is closed, such as a door that has shut on a unit.
    ///
    /// It leads to the nearest open ground, wherever the unit was going, and through no other area that is closed.
    pub(crate) fn way_out_of_closed(&self, point: [f32; 3]) -> Option<[f32; 3]> {
        let place = self.map.place_under(&self.tables, point, self.map.snap, &|_| true).ok();
        let place = place.filter(|place| !self.is_open(place.sector))?;
        let may_cross = |sector| self.is_as_open_as(sector, place.sector);
        self.map.waypoint(place.point(), self.tables.nearest_exit(place, &may_cross, &|sector| self.is_open(sector)))
    }
}
