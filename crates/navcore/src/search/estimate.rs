//! An estimate of the cost that is left, which holds with cheap areas and teleporters.
//!
//! It is the greater of the straight line and the landmarks' bound (Goldberg and Harrelson, 2005).

use crate::filter::Rules;
use crate::format::{LANDMARKS, LandmarkRow, LeapRow, NONE, NameRow, Row, Table};
use crate::geometry::Plan;
use crate::locate::Spot;
use crate::map::{Link, Tables};

type Distances = [f32; LANDMARKS];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Estimate {
    pub goal: Plan,
    /// The least that a unit of distance costs anywhere.
    rate: f32,
    /// No way to the goal that uses a short cut costs less than this.
    pub by_short_cut: f32,
    /// The least and the most that the goal may be from each landmark, in the table's units.
    goal_from_landmarks: [Distances; 2],
    /// The least that one of those units costs.
    landmark_rate: f32,
}

impl Estimate {
    /// By the straight line alone. Unless `heeds_areas`, all open ground costs the same.
    #[inline]
    pub(super) fn new(rules: &Rules<'_>, goal: Plan, heeds_areas: bool) -> Self {
        let tables = &rules.tables;
        let mut estimate = Self { goal, rate: 1.0, by_short_cut: f32::INFINITY, ..Self::default() };
        if tables.bytes(Table::Names).is_empty() {
            return estimate;
        }
        for (name, row) in (0..).zip(tables.rows::<NameRow>(Table::Names)) {
            if heeds_areas && row.action == NONE {
                estimate.rate = estimate.rate.min(rules.named_cost(name));
            }
        }
        // Custom portals are stored before the jumps, which never cost less than walking.
        for leap in tables.rows::<LeapRow>(Table::Leaps).take_while(|leap| leap.name != NONE) {
            let ([entry, exit], cost) = (leap.spans.map(|span| tables.span(span).from), rules.leap_cost(&leap));
            if cost < entry.distance(exit) * estimate.rate {
                estimate.by_short_cut = estimate.by_short_cut.min(cost + exit.distance(goal) * estimate.rate);
            }
        }
        estimate
    }

    /// Places the goal among the landmarks, from the borders of its sector.
    #[inline]
    pub(super) fn sight_landmarks(&mut self, rules: &Rules<'_>, goal: Spot) {
        let (tables, unit) = (&rules.tables, rules.map.meta.landmark_unit);
        if tables.landmarks.is_empty() || goal.sector == NONE || unit == 0.0 {
            return;
        }
        let (mut least, mut most) = ([0.0; LANDMARKS], [f32::MAX; LANDMARKS]);
        for link in tables.links(goal.sector) {
            let Some((span, _)) = tables.border(link) else { break };
            for share in [0.0, span.nearest_share(goal.at), 1.0] {
                let (there, apart) = (distances(tables, link, share), span.at(share).distance(goal.at) / unit);
                for landmark in 0..LANDMARKS {
                    least[landmark] = greater(least[landmark], there[landmark] - apart);
                    most[landmark] = -greater(-most[landmark], -(there[landmark] + apart));
                }
            }
        }
        (self.goal_from_landmarks, self.landmark_rate) = ([least, most], unit * self.rate);
    }

    #[inline]
    pub(super) fn from(&self, at: Plan) -> f32 {
        -greater(-self.by_short_cut, -at.distance(self.goal) * self.rate)
    }

    /// From a point `share` of the way along the far side of a portal.
    #[inline]
    pub(super) fn beyond(&self, tables: &Tables<'_>, link: Link, share: f32, at: Plan) -> f32 {
        if self.landmark_rate == 0.0 {
            return self.from(at);
        }
        let (here, [least, most]) = (distances(tables, link, share), &self.goal_from_landmarks);
        let bounds: Distances = core::array::from_fn(|n| greater(least[n] - here[n], here[n] - most[n]));
        let halves: [f32; 4] = core::array::from_fn(|n| greater(bounds[n], bounds[n + 4]));
        let bound = greater(greater(halves[0], halves[2]), greater(halves[1], halves[3]));
        greater(bound * self.landmark_rate, self.from(at))
    }
}

/// Unlike `max`, this is one instruction, and works on several numbers at once.
#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn distances(tables: &Tables<'_>, link: Link, share: f32) -> Distances {
    let [from, to] = LandmarkRow::read(&tables.landmarks[link.portal() as usize]).ends;
    let share = if link.side() == 0 { share } else { 1.0 - share };
    core::array::from_fn(|n| f32::from(from[n]) + (f32::from(to[n]) - f32::from(from[n])) * share)
}
