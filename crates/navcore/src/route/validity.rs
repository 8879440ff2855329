//! Whether a route can still be followed, now that the filter or the map may have changed.

use super::{Passage, Route};
use crate::filter::Rules;
use crate::map::{Stamp, Tables};
use crate::replanner::Validity;
use crate::{BadInput, Filter, Map};

impl Route {
    /// Whether it uses nothing that `filter` closes or forbids, and nothing has been put in its way.
    ///
    /// This does not search, so a better way may have opened. An empty route, or one from another map, is not valid.
    /// It allocates only if the map has changed in a sector that the route crosses.
    pub fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool {
        self.validity(map, filter, 0, || self.relaid(map)) != Validity::Blocked
    }

    /// That of the passages from `first` on. If any has been replaced, `relay` lays that part on the map as it is.
    pub(crate) fn validity(
        &self,
        map: &Map<'_>,
        filter: &Filter,
        first: usize,
        relay: impl FnOnce() -> Option<Self>,
    ) -> Validity {
        let Ok(rules) = filter.on(map) else { return Validity::Blocked };
        if self.is_empty() || self.map != map.identity() {
            return Validity::Blocked;
        }
        match self.is_fresh(&rules.tables, first) {
            true if self.is_open(&rules, first) => Validity::Fresh,
            false if relay().is_some_and(|relaid| relaid.is_open(&rules, 0)) => Validity::Stale,
            _ => Validity::Blocked,
        }
    }

    /// Whether the map still has every passage from one on.
    pub(crate) fn is_fresh(&self, tables: &Tables<'_>, first: usize) -> bool {
        self.version == tables.changes.version || self.corridor[first..].iter().all(|passage| passage.is_fresh(tables))
    }

    /// Notes the map as it is, which its passages have just been taken from.
    pub(crate) fn stamp(&mut self, tables: &Tables<'_>) {
        self.version = tables.changes.version;
        if !tables.slots.is_empty() {
            self.corridor
                .iter_mut()
                .for_each(|passage| passage.stamp = passage.stamp_now(tables).unwrap_or(Stamp::GONE));
        }
    }

    /// The same line through the sectors that the map has now, unless something is in its way.
    pub(crate) fn relaid(&self, map: &Map<'_>) -> Option<Self> {
        (map.changes.recovery?.relay)(self, map)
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
        let is_open = |passage: &Passage| {
            let leap = passage.landing.and(passage.exit).map(|exit| rules.tables.leap(exit.link.portal()));
            rules.is_open(passage.sector) && leap.is_none_or(|leap| rules.leap_cost(&leap) < f32::INFINITY)
        };
        (!rules.closes_anything() || self.corridor[first..].iter().all(is_open))
            && (!rules.has_cost_function() || self.is_priced(rules, first))
    }

    /// Whether the cost function gives a price for every stretch from a passage on.
    fn is_priced(&self, rules: &Rules<'_>, first: usize) -> bool {
        let mut valid = true;
        self.walks(|index, walk, corner| {
            if index < first {
                return;
            }
            let Passage { sector, exit, landing, .. } = self.corridor[index];
            let landing = landing.filter(|_| corner.is_some_and(|corner| self.corners[corner].takes_off));
            let rate = rules.rate(sector);
            let mut cost =
                rate + rules.priced([(sector, walk.from), (sector, walk.to)], None, walk.from.distance(walk.to) * rate);
            if let (Some(exit), Some(landing)) = (exit, landing) {
                let leap = rules.tables.leap(exit.link.portal());
                let ends = [(sector, walk.to), (leap.enters(), landing)];
                cost += rules.priced(ends, Some(exit.link.portal()), rules.leap_cost(&leap));
            }
            valid &= cost < f32::INFINITY;
        });
        valid
    }
}

impl Passage {
    pub(crate) fn is_fresh(&self, tables: &Tables<'_>) -> bool {
        self.stamp_now(tables) == Some(self.stamp)
    }

    #[inline(never)]
    fn stamp_now(&self, tables: &Tables<'_>) -> Option<Stamp> {
        let sector = tables.stamped_sector(self.sector).stamp;
        let portal = self.exit.map_or(Stamp::default(), |exit| tables.stamped_portal(exit.link.portal()).stamp);
        (sector != Stamp::GONE && portal != Stamp::GONE).then_some(Stamp(sector.0 ^ portal.0))
    }
}
