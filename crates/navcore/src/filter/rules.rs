//! What a filter makes of each sector and leap of a map.

use super::{Change, CostFunction, Filter, LeapTiming, Stretch};
use crate::format::{LeapRow, NONE, NameRow, Table};
use crate::geometry::{Vec2, greater};
use crate::map::Tables;
use crate::search::Encloses;
use crate::{Map, Portal, PortalId, Search, Sector, SectorId};

/// A map as one filter sees it. What is closed costs infinity.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(super) filter: &'a Filter,
    pub map: &'a Map<'a>,
    pub tables: Tables<'a>,
}

/// What a filter that has been changed does.
pub(super) struct Effects {
    named_cost: fn(&Rules<'_>, u32) -> Option<f32>,
    forbids: fn(&Rules<'_>, u16) -> bool,
    encloses: Encloses,
}

pub(super) static EFFECTS: Effects = Effects {
    named_cost: |Rules { filter, tables, .. }, name| {
        let added = || {
            let index = filter.added_changes.binary_search_by(|(known, _)| known.as_str().cmp(tables.name(name)));
            index.ok().map(|index| &filter.added_changes[index].1)
        };
        let &Change { closed, cost, .. } = filter.baked_changes().get(name as usize).or_else(added)?;
        if closed { Some(f32::INFINITY) } else { cost }
    },
    forbids: |Rules { filter, tables, .. }, action| {
        filter.forbidden >> action & 1 != 0
            || filter.added_forbidden.iter().any(|known| known == tables.action(action.into()))
    },
    encloses: Search::encloses,
};

impl Rules<'_> {
    #[inline(never)]
    pub(crate) fn named_cost(&self, name: u32) -> f32 {
        let changed = self.filter.effects.and_then(|effects| (effects.named_cost)(self, name));
        changed.unwrap_or_else(|| self.tables.row::<NameRow>(Table::Names, name).cost)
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
        self.filter.forbidden != 0 || !self.filter.added_forbidden.is_empty() || self.filter.summary.closed != 0
    }

    /// The least cost that it gives to an area, and to a custom portal.
    pub(crate) fn least_costs(&self) -> [f32; 2] {
        self.filter.summary.least.map(|cost| cost.unwrap_or(f32::INFINITY))
    }

    /// Whether nothing costs less than the file's own walking and portals do, and no way has been added.
    pub(crate) fn is_never_cheaper(&self) -> bool {
        let changes = &self.map.changes;
        let [least_area, least_portal] = self.least_costs();
        let has_added_ways = changes.is_patched || !self.tables.bytes(Table::Joins).is_empty();
        let has_bargains = changes.bargains.least_rate < 1.0 || least_area < 1.0 || least_portal < f32::INFINITY;
        !has_added_ways && !has_bargains && !self.has_cost_function() && self.filter.leap_timing.is_none()
    }

    /// How to look for a goal that is shut in, if anything but the islands could shut one in.
    pub(crate) fn encloses(&self) -> Option<Encloses> {
        self.filter.effects.map(|effects| effects.encloses).or_else(|| Some(self.map.changes.recovery?.encloses))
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

    #[inline(never)]
    fn leap_cost_with(&self, leap: &LeapRow, timing: Option<&LeapTiming>) -> f32 {
        match leap.name {
            _ if self.filter.effects.is_some_and(|effects| (effects.forbids)(self, leap.action)) => f32::INFINITY,
            _ if leap.zone != 0 && self.rate_of_zone(leap.zone) == f32::INFINITY => f32::INFINITY,
            NONE => timing.map_or(leap.cost, |&LeapTiming { flying, speed, seconds }| {
                greater(speed * seconds(&flying, self.map, &self.tables, leap, speed), leap.cost)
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
    #[inline(never)]
    fn ask(&self, function: &CostFunction, ends: [(SectorId, Vec2); 2], leap: Option<PortalId>, cost: f32) -> f32 {
        let map = self.map;
        let sector = Sector { map, id: ends[0].0 };
        let portal = leap.map(|id| Portal { map, id });
        let price = function(&Stretch { sector, portal, ends, cost });
        if price.is_nan() { f32::INFINITY } else { price.max(cost) }
    }
}
