//! What a map has that its tables do not know of, and that could make a way cheaper than they say.
//!
//! Obstacles, doors and dear ground only make ways dearer. But a link, a cheaper portal or new ground may be a short cut.

use alloc::vec::Vec;

use crate::filter::Rules;
use crate::format::{LeapRow, NONE};
use crate::geometry::Vec2;
use crate::locate::SectorPoint;
use crate::map::Version;
use crate::search_tables::{Contents, Place, Scratch};
use crate::{PortalId, SectorId};

/// A leap that saves less than the first share of a trip is not worth a search, unless all such save the second.
const SMALL_GAIN: f32 = 0.01;
const SMALL_GAINS: f32 = 0.05;
/// In agent heights. Landmarks measure between the middles of portals, so they cannot tell a lesser gain from none.
const LANDMARK_ERROR: f32 = 2.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Additions {
    /// The map's version, the tables' fingerprint and the filter's portal costs that the list was made for.
    listed_for: Option<(Version, u64, u64)>,
    list: Vec<Addition>,
    scratch: Scratch,
}

#[derive(Clone, Copy, Debug)]
struct Addition {
    /// Its least and greatest corner.
    bounds: [Vec2; 2],
    /// The most that a way can save by it.
    gain: f32,
}

impl Additions {
    /// The most that they could save on a trip for which the tables give a distance, or 0 if that is too little to matter.
    ///
    /// Only ways that cost less than `reach` count.
    #[inline]
    pub(super) fn gain(
        &mut self,
        rules: &Rules<'_>,
        [start, goal]: [SectorPoint; 2],
        distance: f32,
        reach: f32,
    ) -> f32 {
        let Some(known) = &rules.map.search_tables else { return f32::INFINITY };
        let key = Some((rules.map.changes.version, known.fingerprint(), rules.portal_costs_digest()));
        if self.listed_for != key {
            self.listed_for = key;
            self.renew(rules, &known.0);
        }
        if self.list.is_empty() {
            return 0.0;
        }
        // Unless something costs less than its length, a better way lies within an ellipse round the two ends.
        let reach = if rules.has_shortcuts() { f32::INFINITY } else { reach };
        let mut large = 0.0;
        let mut small = 0.0;
        for &Addition { bounds: [low, high], gain } in &self.list {
            let distance_to = |end: Vec2| end.distance(end.greatest(low).least(high));
            if distance_to(start.at) + distance_to(goal.at) < reach {
                *(if gain < SMALL_GAIN * distance { &mut small } else { &mut large }) += gain;
            }
        }
        if small < SMALL_GAINS * distance { large } else { large + small }
    }

    #[cold]
    fn renew(&mut self, rules: &Rules<'_>, known: &Contents) {
        let tables = &rules.tables;
        let source = &known.source;
        self.list.clear();
        // Since the bake, only a patch can have added ground or jumps. Since a later time, so can a removed obstacle.
        let may_have_ground = source.version != 0 || tables.changes.is_patched;
        if may_have_ground && source.version != tables.changes.version.0 {
            (0..tables.sectors.len() as u32).for_each(|sector| self.add_sector(rules, known, SectorId(sector)));
        }
        for (row, leap) in tables.custom_leaps().filter(|(_, leap)| tables.is_ground(leap.leaves())) {
            let is_it = |portal: &PortalId| tables.leap_index(*portal) == Some(row);
            let portal = tables.links(leap.leaves()).map(|link| link.portal()).find(is_it);
            let cost = rules.cost_if_open(leap.name);
            if portal.is_some_and(|portal| !tables.has_same_portal(source, portal) || cost < tables.own_cost(&leap)) {
                self.add_leap(rules, known, &leap, cost);
            }
        }
    }

    /// Lists a sector if it is new, or else its new jumps.
    fn add_sector(&mut self, rules: &Rules<'_>, known: &Contents, sector: SectorId) {
        let tables = &rules.tables;
        if !tables.is_ground(sector) {
            return;
        }
        if tables.known_as(&known.source, sector).is_none() {
            self.add_ground(tables.ground(sector).bounds());
        }
        for portal in tables.links(sector).map(|link| link.portal()) {
            let is_new = tables.leap_index(portal).is_some() && !tables.has_same_portal(&known.source, portal);
            if let Some(jump) = is_new.then(|| tables.leap(portal)).filter(|leap| leap.name == NONE) {
                self.add_leap(rules, known, &jump, jump.cost);
            }
        }
    }

    /// Boxes that touch are merged, so that a patch or a chunk is one.
    fn add_ground(&mut self, [mut low, mut high]: [Vec2; 2]) {
        self.list.retain(|&Addition { bounds: [other_low, other_high], gain }| {
            let meets =
                low.x <= other_high.x && other_low.x <= high.x && low.z <= other_high.z && other_low.z <= high.z;
            let is_merged = meets && gain == f32::INFINITY;
            if is_merged {
                low = low.least(other_low);
                high = high.greatest(other_high);
            }
            !is_merged
        });
        self.list.push(Addition { bounds: [low, high], gain: f32::INFINITY });
    }

    fn add_leap(&mut self, rules: &Rules<'_>, known: &Contents, leap: &LeapRow, cost: f32) {
        let tables = &rules.tables;
        let [entry, exit] = tables.spans_of(leap).map(|span| span.at(0.5));
        let place = |sector, at| Some(Place { sector: tables.known_as(&known.source, sector)?, at });
        let distance = match (&known.labels, place(leap.leaves(), entry), place(leap.enters(), exit)) {
            (Some(labels), Some(from), Some(to)) => Some(labels.distance([from, to], &mut self.scratch)),
            _ => landmark_distance(rules, known, [(leap.leaves(), entry), (leap.enters(), exit)]),
        };
        let gain = distance.unwrap_or(f32::INFINITY) - cost;
        if gain > 0.0 {
            self.list.push(Addition { bounds: [entry.least(exit), entry.greatest(exit)], gain });
        }
    }
}

/// How far apart the landmarks could take two places to be. A leap between them that costs no less cannot make the
/// landmarks overrate any trip.
fn landmark_distance(rules: &Rules<'_>, known: &Contents, places: [(SectorId, Vec2); 2]) -> Option<f32> {
    let tables = &rules.tables;
    let [from, to] = places.map(|(sector, at)| {
        let borders =
            tables.borders_of(sector).filter(|(link, ..)| tables.has_same_portal(&known.source, link.portal()));
        borders.map(|(link, span, _)| (link.portal().0, span.at(0.5).distance(at))).min_by(|a, b| a.1.total_cmp(&b.1))
    });
    let (from, from_slack) = from?;
    let (to, to_slack) = to?;
    let between_borders = known.landmarks.as_ref()?.bound([from, to])?;
    Some(between_borders + from_slack + to_slack - LANDMARK_ERROR * rules.map.meta.height)
}
