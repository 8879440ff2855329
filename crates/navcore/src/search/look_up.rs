//! Answers a query with no search: by the straight line, or by the way that the map's tables give.

use alloc::vec::Vec;

use super::Search;
use super::estimate::Estimate;
use crate::SectorId;
use crate::filter::Rules;
use crate::locate::SectorPoint;
use crate::map::Link;
use crate::route::{Exit, Route};
use crate::search_tables::{Leaps, Place, Source};

/// The tables measure between points on portals, and that error would show on a trip of fewer spacings of them than this.
/// It is searched, which is quick at that length.
pub(super) const SHORT_SPACINGS: f32 = 2.0;
/// A filter may make the leaps of a way dearer by this share of its length, and the way still stands.
const DEARER_LEAPS: f32 = 0.01;

impl Search {
    /// Fills the route, unless it takes a search.
    #[inline]
    pub(super) fn look_up(&mut self, rules: &Rules<'_>, ends: [SectorPoint; 2], route: &mut Route) {
        if !rules.has_cost_function() && self.read_way(rules, ends).is_some() {
            route.build(rules, ends[0], ends[1], &self.chain);
        }
    }

    /// Puts the way in `chain`.
    #[inline]
    fn read_way(&mut self, rules: &Rules<'_>, ends: [SectorPoint; 2]) -> Option<()> {
        let [start, goal] = ends;
        let least_cost = Estimate::new(rules, goal.at, true).from(start.at);
        if straight_way(rules, ends, least_cost, &mut self.chain).is_some() {
            return Some(());
        }
        let known = &*rules.map.search_tables.as_ref()?.0;
        let labels = known.labels.as_ref()?;
        let source = &known.source;
        let is_unchanged = source.version == rules.map.changes.version.0;
        let is_known = |end: SectorPoint| is_unchanged || rules.tables.has_same_sector(source, end.sector);
        if start.sector == goal.sector || !is_known(start) || !is_known(goal) {
            return None;
        }
        let places = ends.map(|end| Place { sector: end.sector.0, at: end.at });
        let hub = labels.best_hub(places, &mut self.scratch)?;
        if hub.distance < SHORT_SPACINGS * labels.spacing || rules.has_cheap_areas() {
            return None;
        }
        labels.follow(places, hub, &mut self.scratch, &mut self.links);
        let is_as_measured = is_unchanged && rules.is_plain() && labels.leaps != Leaps::TwoWay
            || extra_cost(rules, source, ends, &self.links)? <= DEARER_LEAPS * hub.distance;
        if !is_as_measured || self.additions.gain(rules, ends, hub.distance, hub.distance) > 0.0 {
            return None;
        }
        self.chain.clear();
        self.chain.extend(self.links.iter().map(|&link| Exit { link: Link(link), t: 0.5 }));
        Some(())
    }
}

/// How much more the leaps of a way cost than the tables counted. `None` if any of its ground is cut, closed or dearer.
fn extra_cost(rules: &Rules<'_>, source: &Source, [start, goal]: [SectorPoint; 2], links: &[u32]) -> Option<f32> {
    let tables = &rules.tables;
    let is_plain = |sector: SectorId| tables.has_same_sector(source, sector) && rules.rate(sector) == 1.0;
    let mut sector = start.sector;
    let mut extra = 0.0;
    for link in links.iter().map(|&link| Link(link)) {
        if !is_plain(sector) || !tables.has_same_portal(source, link.portal()) {
            return None;
        }
        let [leaves, enters] = match tables.border_sectors(link) {
            Some(sectors) => sectors,
            None => {
                let leap = tables.leap(link.portal());
                extra += rules.leap_cost(&leap) - tables.own_cost(&leap).min(source.dearest_leap);
                [leap.leaves(), leap.enters()]
            }
        };
        // This refuses a leap that is taken backward. And stamps are hashes, on which a path through a wall must not hang.
        sector = (leaves == sector).then_some(enters)?;
    }
    (sector == goal.sector && is_plain(sector)).then_some(extra)
}

/// Lists the borders that the straight line crosses, if it is clear and at no rate on its way would cost more than a limit.
pub(super) fn straight_way(
    rules: &Rules<'_>,
    [start, goal]: [SectorPoint; 2],
    most_cost: f32,
    chain: &mut Vec<Exit>,
) -> Option<()> {
    let tables = &rules.tables;
    let line = goal.at - start.at;
    let length = line.length();
    let mut sector = start.sector;
    chain.clear();
    while length * rules.rate(sector) <= most_cost && chain.len() < tables.sectors.len() {
        if sector == goal.sector {
            return Some(());
        }
        let crossed = |slack: f32| {
            tables.borders_of(sector).find(|(_, span, _)| {
                let right = line.cross(span.from - start.at);
                let left = line.cross(span.to - start.at);
                right <= slack && left > -slack && span.vector().cross(goal.at - span.from) <= 0.0
            })
        };
        // A line that misses a border only by rounding is as good as clear, and a ray says that it is.
        let (link, _, beyond) = crossed(0.0).or_else(|| crossed(2.0 * tables.slack(start.at) * length))?;
        chain.push(Exit { link, t: 0.5 });
        sector = beyond;
    }
    None
}
