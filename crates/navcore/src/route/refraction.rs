//! Bends a route where the cost of the ground changes, as light bends: each such border is crossed at its cheapest point.
//!
//! The border's span in the corridor becomes that point, so whatever pulls the line taut later keeps the bend.

use super::{Corner, Route};
use crate::filter::Rules;
use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;

/// The bends are moved until that gains nothing, or this many times.
const PASSES: usize = 8;
/// A bend is placed by halving its border this many times.
const HALVINGS: usize = 14;

impl Route {
    /// Starts from where the search crossed each border.
    pub(crate) fn refract(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: SectorPoint) {
        let mut least = f32::INFINITY;
        let mut pass = Pass::Kept;
        for _ in 0..PASSES {
            self.bend(rules, pass);
            self.pull_taut(&rules.tables, start, goal, true);
            // A bend that is moved may make the line catch on a corner that it was clear of.
            let cost = self.cost_of_walking(rules);
            if cost >= least {
                self.bend(rules, Pass::Kept);
                return self.pull_taut(&rules.tables, start, goal, true);
            }
            least = cost;
            pass = Pass::Moved;
        }
    }

    fn bend(&mut self, rules: &Rules<'_>, pass: Pass) {
        // The first corner that is beyond the border in hand.
        let mut next = 0;
        for index in 1..self.corridor.len() {
            let rates = [index - 1, index].map(|stage| rules.rate(self.corridor[stage].sector));
            let stage = &mut self.corridor[index - 1];
            let Some(exit) = stage.exit.as_mut().filter(|_| rates[0] != rates[1]) else { continue };
            let Some((span, _)) = rules.tables.border(exit.link) else { continue };
            let mut at = span.at(exit.t);
            if pass == Pass::Moved {
                at = stage.span.from;
                exit.t = span.nearest_t(at);
                next += self.corners.iter().skip(next).take_while(|corner| corner.stage < index).count();
                // With no corner of its own, it shares its point with the border before.
                if next + 1 < self.corners.len() && self.corners[next].point.at == at {
                    at = cheapest(span, [next - 1, next + 1].map(|corner| self.corners[corner].point.at), rates);
                    self.corners[next].point.at = at;
                }
            }
            stage.span = Span::new(at, at);
        }
    }

    fn cost_of_walking(&self, rules: &Rules<'_>) -> f32 {
        let leg = |[from, to]: &[Corner; 2]| {
            let sector = self.corridor[to.stage - usize::from(to.on_border)].sector;
            from.point.at.distance(to.point.at) * rules.rate(sector)
        };
        self.corners.windows(2).filter_map(<[Corner]>::first_chunk).map(leg).sum()
    }
}

/// Where to put each bend.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Where its exit says, which is the best place that is known.
    Kept,
    /// Where it suits the corners beside it. Its exit takes the place that it had.
    Moved,
}

/// The point of a span by which a way between two others costs least, at a rate on each side (Snell's law).
fn cheapest(span: Span, ends: [Vec2; 2], rates: [f32; 2]) -> Vec2 {
    let mut range = [0.0, 1.0];
    for _ in 0..HALVINGS {
        let t = (range[0] + range[1]) / 2.0;
        let pull = |side: usize| (span.at(t) - ends[side]).unit().unwrap_or_default().dot(span.vector()) * rates[side];
        range[usize::from(pull(0) + pull(1) > 0.0)] = t;
    }
    span.at(if range[0] == 0.0 { 0.0 } else { range[1] })
}
