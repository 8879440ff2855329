//! An estimate of the cost that is left, which holds with cheap areas and teleporters.
//!
//! It is the greater of the straight line and the landmarks' bound (Goldberg and Harrelson, 2005).

use crate::SectorId;
use crate::filter::Rules;
use crate::format::{LANDMARKS, LeapRow, NONE, Row, Table};
use crate::geometry::{Span, Vec2, fraction, greater, lesser, sqrt};
use crate::locate::SectorPoint;
use crate::map::{Link, Tables};
use crate::trusted::Items;

/// A far goal counts as this fraction further off. That breaks the many near ties of open ground in favour of going on.
const HASTE: f32 = 0.042;
/// The first so many agent heights of an estimate get no haste, so short ways are as good as they can be.
const NEAR: f32 = 12.0;

type Distances = [i16; LANDMARKS];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Estimate {
    pub goal: Vec2,
    /// The least that a unit of distance costs anywhere.
    pub rate: f32,
    /// No way to the goal that uses a short cut costs less than this.
    pub by_short_cut: f32,
    /// The square of the same, as a distance at the least rate.
    short_cut_squared: f32,
    /// The least and the most that the goal may be from each landmark, in the table's units.
    goal_from_landmarks: [Distances; 2],
    /// The length of one of those units, or 0 if there are no landmarks.
    landmark_unit: f32,
    /// [`NEAR`] in game units.
    near: f32,
}

impl Estimate {
    /// By the straight line alone. Unless `heeds_areas`, all open ground costs the same.
    #[inline]
    pub(super) fn new(rules: &Rules<'_>, goal: Vec2, heeds_areas: bool) -> Self {
        let mut estimate =
            Self { goal, rate: 1.0, by_short_cut: f32::INFINITY, short_cut_squared: f32::INFINITY, ..Self::default() };
        estimate.near = NEAR * rules.map.meta.height;
        if !rules.tables.bytes(Table::Names).is_empty() {
            estimate.heed_names(rules, heeds_areas);
        }
        estimate
    }

    #[inline(never)]
    fn heed_names(&mut self, rules: &Rules<'_>, heeds_areas: bool) {
        let tables = &rules.tables;
        let bargains = &tables.changes.bargains;
        let [least_area, least_portal] = rules.least_costs();
        if heeds_areas {
            self.rate = lesser(bargains.least_rate, least_area);
        }
        // Jumps never cost less than walking.
        for &row in bargains.listed.iter().take_while(|&&row| row != NONE) {
            let leap: LeapRow = tables.row(Table::Leaps, row);
            let rest = tables.point_at(leap.spans[1].start).distance(self.goal) * self.rate;
            self.by_short_cut = lesser(rules.leap_cost(&leap) + rest, self.by_short_cut);
        }
        let nearest_exit = self.goal.least(bargains.other_exits.to).greatest(bargains.other_exits.from);
        let by_other = lesser(bargains.other_cost, least_portal) + nearest_exit.distance(self.goal) * self.rate;
        self.by_short_cut = lesser(by_other, self.by_short_cut);
        let length = self.by_short_cut / self.rate;
        self.short_cut_squared = length * length;
    }

    /// Places the goal among the landmarks, from the borders of its sector.
    #[inline]
    pub(super) fn sight_landmarks(&mut self, rules: &Rules<'_>, goal: SectorPoint) {
        let tables = &rules.tables;
        let unit = rules.map.meta.landmark_unit;
        if tables.landmarks.is_empty() || goal.sector == SectorId::NONE || unit == 0.0 {
            return;
        }
        let mut least = [0; LANDMARKS];
        let mut most = [i16::MAX; LANDMARKS];
        let per_unit = 1.0 / unit;
        for (link, span, _) in tables.borders_of(goal.sector) {
            let start = distances(tables, link, 0);
            let end = distances(tables, link, 1);
            let apart = |t: f32| (span.at(t).distance(goal.at) * per_unit) as i16;
            // The ends give true bounds. The nearest point gives closer ones, if distance is even along the border.
            let t = span.nearest_t(goal.at);
            let to_start = apart(0.0);
            let to_end = apart(1.0);
            let to_nearest = apart(t);
            let weight = (t * 32767.0) as i16;
            for n in 0..LANDMARKS {
                let nearest = start[n].wrapping_add(
                    (((i32::from(end[n].wrapping_sub(start[n])) * i32::from(weight)) >> 16) as i16).wrapping_shl(1),
                );
                least[n] = least[n]
                    .max(start[n].saturating_sub(to_start))
                    .max(end[n].saturating_sub(to_end))
                    .max(nearest.saturating_sub(to_nearest));
                most[n] = most[n]
                    .min(start[n].saturating_add(to_start))
                    .min(end[n].saturating_add(to_end))
                    .min(nearest.saturating_add(to_nearest));
            }
        }
        let short_cuts = &tables.changes.short_cuts;
        for n in 0..LANDMARKS {
            least[n] = least[n].min(most[n]).saturating_sub(short_cuts[n]).max(0);
            most[n] = most[n].saturating_add(short_cuts[n]);
        }
        self.goal_from_landmarks = [least, most];
        self.landmark_unit = unit;
    }

    #[inline(always)]
    pub(super) fn with_haste(&self, estimate: f32) -> f32 {
        estimate + HASTE * greater(estimate - self.near, 0.0)
    }

    /// By the straight line alone.
    #[inline]
    pub(super) fn from(&self, at: Vec2) -> f32 {
        lesser(at.distance(self.goal) * self.rate, self.by_short_cut)
    }

    /// From a point `t` of the way along the far side of a leap.
    #[inline(never)]
    pub(super) fn beyond(&self, tables: &Tables<'_>, link: Link, t: f32, at: Vec2) -> f32 {
        let [start, end] = self.by_landmarks(tables, link);
        greater((start + (end - start) * t) * self.rate, self.from(at))
    }

    /// The best fraction at which to cross a border from a point, and the estimate from there.
    #[inline(always)]
    pub(super) fn across(&self, tables: &Tables<'_>, link: Link, span: Span, from: Vec2) -> (f32, f32) {
        let along = span.vector();
        let own = from - span.from;
        let [start, end] = self.by_landmarks(tables, link);
        let width = along.length_squared();
        let start = self.squared(start, span.from);
        let end = self.squared(end, span.to);
        // The estimates from the two ends place an image of the goal, to which the way would be straight. Lengths along
        // and across the border are all multiplied by its width.
        let image = (start - end + width) * 0.5;
        let aside = sqrt(greater(start * width - image * image, f32::MIN_POSITIVE));
        let own_aside = along.cross(own).abs();
        let t = fraction(along.dot(own) * aside + image * own_aside, (aside + own_aside) * width);
        (t, sqrt(greater(start + t * (t * width - 2.0 * image), 0.0)) * self.rate)
    }

    /// The square of the estimate, as a distance, from one end of a border.
    #[inline(always)]
    fn squared(&self, bound: f32, at: Vec2) -> f32 {
        greater(bound * bound, lesser((self.goal - at).length_squared(), self.short_cut_squared))
    }

    /// The landmarks' bound at each end of a portal.
    #[inline(always)]
    fn by_landmarks(&self, tables: &Tables<'_>, link: Link) -> [f32; 2] {
        let Some(row) = tables.landmarks.get(link.portal().index()) else { return [0.0; 2] };
        let bound = |end: usize| {
            let here: Distances = Row::read(&row.as_chunks::<{ 2 * LANDMARKS }>().0[end ^ link.side()]);
            let [least, most] = &self.goal_from_landmarks;
            let mut bound = i16::MIN;
            for n in 0..LANDMARKS {
                bound = bound.max(least[n].wrapping_sub(here[n]).max(here[n].wrapping_sub(most[n])));
            }
            greater(f32::from(bound), 0.0) * self.landmark_unit
        };
        [bound(0), bound(1)]
    }
}

/// From each landmark to one end of a portal, going the way that `link` does.
#[inline(always)]
fn distances(tables: &Tables<'_>, link: Link, end: usize) -> Distances {
    Row::read(&tables.landmarks.item(link.portal().index()).as_chunks::<{ 2 * LANDMARKS }>().0[end ^ link.side()])
}
