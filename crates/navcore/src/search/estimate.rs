//! An estimate of the cost that is left, which holds with cheap areas and teleporters.
//!
//! It is the greater of the straight line and the landmarks' bound (Goldberg and Harrelson, 2005).

use crate::filter::Rules;
use crate::format::{LANDMARKS, LandmarkRow, LeapRow, NONE, NameRow, Row, Table};
use crate::geometry::{Plan, Span, share as share_of, sqrt};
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
    /// The same, as a distance at the least rate.
    short_cut_length: f32,
    /// The least and the most that the goal may be from each landmark, in the table's units.
    goal_from_landmarks: [[u16; LANDMARKS]; 2],
    /// The least that one of those units costs.
    landmark_rate: f32,
}

impl Estimate {
    /// By the straight line alone. Unless `heeds_areas`, all open ground costs the same.
    #[inline]
    pub(super) fn new(rules: &Rules<'_>, goal: Plan, heeds_areas: bool) -> Self {
        let tables = &rules.tables;
        let mut estimate =
            Self { goal, rate: 1.0, by_short_cut: f32::INFINITY, short_cut_length: f32::INFINITY, ..Self::default() };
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
        estimate.short_cut_length = estimate.by_short_cut / estimate.rate;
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
        (self.goal_from_landmarks, self.landmark_rate) =
            ([core::array::from_fn(|n| least[n].min(most[n]) as u16), most.map(|most| most as u16)], unit);
    }

    #[inline]
    pub(super) fn from(&self, at: Plan) -> f32 {
        -greater(-self.by_short_cut, -at.distance(self.goal) * self.rate)
    }

    /// From a point `share` of the way along the far side of a leap.
    pub(super) fn beyond(&self, tables: &Tables<'_>, link: Link, share: f32, at: Plan) -> f32 {
        let [start, end] = self.by_landmarks(tables, link);
        greater((start + (end - start) * share) * self.rate, self.from(at))
    }

    /// The best share at which to cross a border from a point, and the estimate from there.
    #[inline]
    pub(super) fn across(&self, tables: &Tables<'_>, link: Link, span: Span, from: Plan) -> (f32, f32) {
        let (along, marks) = (span.vector(), self.by_landmarks(tables, link));
        let (width, cut) = (along.length_squared(), self.short_cut_length);
        let [start, end] = [0, 1].map(|end| {
            let straight = -greater(-(self.goal - [span.from, span.to][end]).length_squared(), -cut * cut);
            greater(marks[end] * marks[end], straight)
        });
        // The squared distances from the two ends place an image of the goal, from which the way would be straight.
        // Lengths along and across the border are all multiplied by its width.
        let image = (start - end + width) / 2.0;
        let (aside, own_aside) =
            (sqrt(greater(start * width - image * image, 0.0)) + 1e-12, along.cross(from - span.from).abs());
        let share = share_of(along.dot(from - span.from) * aside + image * own_aside, (aside + own_aside) * width);
        (share, sqrt(greater(start + share * (share * width - 2.0 * image), 0.0)) * self.rate)
    }

    /// The landmarks' bound at each end of a portal.
    #[inline]
    fn by_landmarks(&self, tables: &Tables<'_>, link: Link) -> [f32; 2] {
        if self.landmark_rate == 0.0 {
            return [0.0; 2];
        }
        let ([least, most], row) = (&self.goal_from_landmarks, &tables.landmarks[link.portal() as usize]);
        let bound = |end: usize| {
            let here = <[u16; LANDMARKS]>::read(&row[end * 2 * LANDMARKS..]);
            let bounds: [u16; LANDMARKS] =
                core::array::from_fn(|n| least[n].saturating_sub(here[n]) | here[n].saturating_sub(most[n]));
            f32::from(bounds.into_iter().fold(0, u16::max)) * self.landmark_rate
        };
        [bound(link.side()), bound(1 - link.side())]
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
