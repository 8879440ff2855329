//! An estimate of the cost that is left, which holds with cheap areas and teleporters.

use crate::filter::Rules;
use crate::format::{LeapRow, NONE, Table};
use crate::geometry::{Vec2, greater, lesser};

/// A far goal counts as this fraction further off. That breaks the many near ties of open ground in favour of going on.
const HASTE: f32 = 0.042;
/// The first so many agent heights of an estimate get no haste, so short ways are as good as they can be.
const NEAR: f32 = 12.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Estimate {
    pub goal: Vec2,
    /// The least that a unit of distance costs anywhere.
    pub rate: f32,
    /// No way to the goal that uses a short cut costs less than this.
    pub by_short_cut: f32,
    /// Nor can short cuts save more than this on the straight line.
    most_saved: f32,
    /// [`NEAR`] in game units.
    near: f32,
    pub haste: f32,
}

impl Estimate {
    /// Unless `heeds_areas`, all open ground costs the same.
    #[inline]
    pub(super) fn new(rules: &Rules<'_>, goal: Vec2, heeds_areas: bool) -> Self {
        let mut estimate = Self { goal, rate: 1.0, by_short_cut: f32::INFINITY, haste: HASTE, ..Self::default() };
        estimate.near = NEAR * rules.map.meta.height;
        if !rules.tables.bytes(Table::Names).is_empty() {
            estimate.heed_names(rules, heeds_areas);
        }
        estimate
    }

    #[inline(never)]
    fn heed_names(&mut self, rules: &Rules<'_>, heeds_areas: bool) {
        let tables = &rules.tables;
        let shortcuts = &tables.changes.shortcuts;
        let [least_area, least_portal] = rules.least_costs();
        if heeds_areas {
            self.rate = lesser(shortcuts.least_rate, least_area);
        }
        self.most_saved = if least_portal < f32::INFINITY { f32::INFINITY } else { shortcuts.saving };
        // Jumps never cost less than walking.
        for &row in shortcuts.listed.iter().take_while(|&&row| row != NONE) {
            let leap: LeapRow = tables.row(Table::Leaps, row);
            let rest = tables.point_at(leap.spans[1].start).distance(self.goal) * self.rate;
            self.by_short_cut = lesser(rules.leap_cost(&leap) + rest, self.by_short_cut);
        }
        let nearest_exit = self.goal.least(shortcuts.other_exits.to).greatest(shortcuts.other_exits.from);
        let by_other = lesser(shortcuts.other_cost, least_portal) + nearest_exit.distance(self.goal) * self.rate;
        self.by_short_cut = lesser(by_other, self.by_short_cut);
    }

    /// Allows for a way to the goal at some cost, which may begin anywhere.
    pub(super) fn allow_short_cut(&mut self, cost: f32) {
        self.by_short_cut = lesser(cost, self.by_short_cut);
        self.most_saved = f32::INFINITY;
    }

    #[inline(always)]
    pub(super) fn with_haste(&self, estimate: f32) -> f32 {
        estimate + self.haste * greater(estimate - self.near, 0.0)
    }

    #[inline]
    pub(super) fn from(&self, at: Vec2) -> f32 {
        let straight = at.distance(self.goal) * self.rate;
        greater(lesser(straight, self.by_short_cut), straight - self.most_saved)
    }
}
