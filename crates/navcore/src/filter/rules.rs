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
    #[inline(never)]
    pub(crate) fn named_cost(&self, name: u32) -> f32 {
        let added = || {
            let changes = &self.filter.added_changes;
            let index = changes.binary_search_by(|(known, _)| known.as_str().cmp(self.tables.name(name)));
            index.ok().map(|index| &changes[index].1)
        };
        match self.filter.changes.get(name as usize).or_else(added) {
            Some(Change { closed: true, .. }) => f32::INFINITY,
            Some(Change { cost: Some(cost), .. }) => *cost,
            _ => self.tables.row::<NameRow>(Table::Names, name).cost,
        }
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

    #[inline(never)]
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
        let Filter { changes, forbidden, added_changes, added_forbidden, .. } = self.filter;
        let has_added = !added_changes.is_empty() || !added_forbidden.is_empty();
        *forbidden != 0 || has_added || changes.iter().any(|change| change.closed)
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

    #[inline]
    fn leap_cost_with(&self, leap: &LeapRow, timing: Option<&LeapTiming>) -> f32 {
        match leap.name {
            _ if self.filter.forbidden >> leap.action & 1 != 0 => f32::INFINITY,
            _ if leap.zone != 0 && self.rate_of_zone(leap.zone) == f32::INFINITY => f32::INFINITY,
            NONE => timing.map_or(leap.cost, |&LeapTiming { flying, speed, seconds }| {
                greater(speed * seconds(&flying, self.map, &self.tables, leap, speed), leap.cost)
            }),
            _ if self.filter.added_forbidden.iter().any(|known| known == self.tables.action(leap.action.into())) => {
                f32::INFINITY
            }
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
}
