//! Whether a route can still be followed, now that the filter or the map may have changed.

use super::{Route, Stage};
use crate::filter::Rules;
use crate::map::{Stamp, Tables};
use crate::{BadInput, Filter, Map};

impl Route {
    /// Whether it uses nothing that `filter` closes or forbids, and nothing has been put in its way.
    ///
    /// This does not search, so a better way may have opened. An empty route, or one from another map, is not valid.
    /// It allocates only if the map has changed in a sector that the route crosses.
    pub fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool {
        self.is_valid_from(0, map, filter, || self.relaid(map))
    }

    /// The same for the stages from `first` on. If any has been replaced, `relay` lays that part on the map as it is.
    pub(crate) fn is_valid_from(
        &self,
        first: usize,
        map: &Map<'_>,
        filter: &Filter,
        relay: impl FnOnce() -> Option<Self>,
    ) -> bool {
        let rules = filter.on(map);
        if self.is_empty() || self.map != map.identity() {
            return false;
        }
        match self.is_fresh(&rules.tables, first) {
            true => self.is_open(&rules, first),
            false => relay().is_some_and(|relaid| relaid.is_open(&rules, 0)),
        }
    }

    /// Whether the map still has every stage from one on.
    pub(crate) fn is_fresh(&self, tables: &Tables<'_>, first: usize) -> bool {
        self.version == tables.changes.version || self.corridor[first..].iter().all(|stage| stage.is_fresh(tables))
    }

    /// Notes the map as it is, which its stages have just been taken from.
    pub(crate) fn stamp(&mut self, tables: &Tables<'_>) {
        self.version = tables.changes.version;
        if !tables.slots.is_empty() {
            self.corridor.iter_mut().for_each(|stage| stage.stamp = stage.stamp_now(tables).unwrap_or(Stamp::GONE));
        }
    }

    /// A copy that is laid on the map as it now is, if it needs one. Fails if the map is another, or the way is blocked.
    pub(crate) fn relaid_if_stale(&self, map: &Map<'_>) -> Result<Option<Self>, BadInput> {
        self.check_map(map)?;
        if self.is_fresh(&map.tables(), 0) {
            return Ok(None);
        }
        self.relaid(map).map(Some).ok_or(BadInput::Stale("route"))
    }

    fn is_open(&self, rules: &Rules<'_>, first: usize) -> bool {
        let is_open = |stage: &Stage| {
            let leap = stage.landing.and(stage.exit).map(|exit| rules.tables.leap(exit.link.portal()));
            rules.is_open(stage.sector) && leap.is_none_or(|leap| rules.leap_cost(&leap) < f32::INFINITY)
        };
        (!rules.closes_anything() || self.corridor[first..].iter().all(is_open))
            && (!rules.has_cost_function() || self.cost_from(rules, first) < f32::INFINITY)
    }

    /// What it costs with a filter, as a walking distance seen from above: its length, times the cost of each area that
    /// it crosses, plus the cost of its jumps and custom portals. This is what a search makes least.
    ///
    /// It is infinity if the route is not [valid](Self::is_valid).
    pub fn cost(&self, map: &Map<'_>, filter: &Filter) -> f32 {
        match self.relaid_if_stale(map) {
            Ok(relaid) if !self.is_empty() => relaid.as_ref().unwrap_or(self).cost_from(&filter.on(map), 0),
            _ => f32::INFINITY,
        }
    }

    /// What it costs from a stage on, as a walking distance. Infinity if any of that is closed.
    pub(crate) fn cost_from(&self, rules: &Rules<'_>, first: usize) -> f32 {
        let mut cost = 0.0;
        self.walks(|index, walk, corner| {
            if index < first {
                return;
            }
            let Stage { sector, exit, landing, .. } = self.corridor[index];
            let landing = landing.filter(|_| corner.is_some_and(|corner| self.corners[corner].takes_off));
            let rate = rules.rate(sector);
            let plain = if rate < f32::INFINITY { walk.from.distance(walk.to) * rate } else { rate };
            cost += rules.priced([(sector, walk.from), (sector, walk.to)], None, plain);
            if let (Some(exit), Some(landing)) = (exit, landing) {
                let leap = rules.tables.leap(exit.link.portal());
                let ends = [(sector, walk.to), (leap.enters(), landing)];
                cost += rules.priced(ends, Some(exit.link.portal()), rules.leap_cost(&leap));
            }
        });
        cost
    }
}

impl Stage {
    pub(crate) fn is_fresh(&self, tables: &Tables<'_>) -> bool {
        self.stamp_now(tables) == Some(self.stamp)
    }

    fn stamp_now(&self, tables: &Tables<'_>) -> Option<Stamp> {
        let sector = tables.stamped_sector(self.sector).stamp;
        let portal = self.exit.map_or(Stamp::default(), |exit| tables.stamped_portal(exit.link.portal()).stamp);
        (sector != Stamp::GONE && portal != Stamp::GONE).then_some(Stamp(sector.0 ^ portal.0))
    }
}
