//! Bends a route where the cost of the ground changes, as light bends: each such border is crossed at its cheapest point.
//!
//! The border's span in the corridor becomes that point, so whatever pulls the line taut later keeps the bend.

use super::Route;
use crate::filter::Rules;
use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;
use crate::trusted::Items;

/// Each pass moves every bend to suit the corners beside it.
const PASSES: usize = 8;
/// A bend is placed by halving its border this many times.
const HALVINGS: usize = 14;

impl Route {
    /// Starts from where the search crossed each border.
    pub(crate) fn refract(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: SectorPoint) {
        let tables = &rules.tables;
        for pass in 0..PASSES {
            // The first corner that is beyond the border in hand.
            let mut next = 0;
            let mut has_moved = false;
            for index in 1..self.corridor.len() {
                let rates = [index - 1, index].map(|passage| rules.rate(self.corridor.item(passage).sector));
                let passage = self.corridor.item_mut(index - 1);
                let Some(exit) = passage.exit.filter(|_| rates[0] != rates[1]) else { continue };
                let Some((span, _)) = tables.border(exit.link) else { continue };
                let mut at = span.at(exit.t);
                if pass > 0 {
                    next += self.corners.iter().skip(next).take_while(|corner| corner.passage < index).count();
                    let is_bend =
                        self.corners.item(next).point.at == passage.span.from && next + 1 < self.corners.len();
                    let around =
                        [next - 1, next + usize::from(is_bend)].map(|corner| self.corners.item(corner).point.at);
                    // With no corner of its own, it shares its point with the border before.
                    at = passage.span.from;
                    if is_bend {
                        at = cheapest(span, around, rates);
                        self.corners.item_mut(next).point.at = at;
                    }
                }
                has_moved |= pass == 0 || at.distance(passage.span.from) > tables.tick;
                passage.span = Span::new(at, at);
            }
            self.pull_taut(tables, start, goal, true);
            if !has_moved {
                break;
            }
        }
    }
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
