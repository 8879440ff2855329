//! A lower bound on the cost that is left, which holds with cheap areas and teleporters.

use crate::filter::Rules;
use crate::format::{LeapRow, NONE, NameRow, Table};
use crate::geometry::Plan;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Estimate {
    goal: Plan,
    /// The least that a unit of distance costs anywhere.
    rate: f32,
    /// No way to the goal that uses a short cut costs less than this.
    by_short_cut: f32,
}

impl Estimate {
    pub(super) fn new(rules: &Rules<'_>, goal: Plan) -> Self {
        let tables = &rules.tables;
        let mut estimate = Self { goal, rate: 1.0, by_short_cut: f32::INFINITY };
        if tables.bytes(Table::Names).is_empty() {
            return estimate;
        }
        for (name, row) in (0..).zip(tables.rows::<NameRow>(Table::Names)) {
            if row.action == NONE {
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

    #[inline]
    pub(super) fn from(&self, at: Plan) -> f32 {
        (at.distance(self.goal) * self.rate).min(self.by_short_cut)
    }
}
