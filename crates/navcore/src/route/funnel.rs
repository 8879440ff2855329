//! Pulls a line taut through a corridor: the funnel algorithm (Lee and Preparata, 1984).

use super::{Corner, Passage, Route};
use crate::geometry::Plan;
use crate::locate::Spot;
use crate::map::Tables;

impl Route {
    pub(super) fn pull_taut(&mut self, tables: &Tables<'_>, start: Spot, goal: Spot, has_leaps: bool) {
        let Self { corridor, corners, .. } = self;
        let corner = |at: Plan, passage: usize, takes_off: bool| Corner {
            point: tables.lift(corridor[passage].sector, at),
            passage,
            takes_off,
            on_gate: false,
        };
        corners.clear();
        corners.push(Corner { point: start.point(), passage: 0, takes_off: false, on_gate: false });
        let (mut apex, mut first) = (start.at, 0);
        let ends = corridor.iter().enumerate().skip(if has_leaps { 0 } else { corridor.len() - 1 });
        for (last, passage) in ends.filter(|(_, passage)| passage.landing.is_some() || passage.exit.is_none()) {
            while let Some((turn, gate)) = next_turn(apex, &corridor[first..=last], tables.slack(apex)) {
                first += gate + 1;
                if turn != apex {
                    corners.push(Corner { on_gate: true, ..corner(turn, first, false) });
                }
                apex = turn;
            }
            if let Some(landing) = passage.landing {
                corners.extend([corner(passage.gate.from, last, true), corner(landing, last + 1, false)]);
                (apex, first) = (landing, last + 1);
            }
        }
        corners.push(Corner { point: goal.point(), passage: corridor.len() - 1, takes_off: false, on_gate: false });
    }
}

/// The first point where a line from `apex` to the last passage's gate must turn, and the gate that it is an end of.
///
/// The apex is on a gate that is within `slack` of it, since the ends of a slanted gate are rounded.
#[inline]
pub(crate) fn next_turn(apex: Plan, corridor: &[Passage], slack: f32) -> Option<(Plan, usize)> {
    let mut gates = corridor.iter().map(|passage| passage.gate).enumerate();
    // A gate that the apex is on is already passed, and its ends would make a funnel with no direction.
    let (mut right_edge, mut left_edge, mut right, mut left) = loop {
        let (index, gate) = gates.next()?;
        if index + 1 == corridor.len() {
            return None;
        }
        let (to_right, to_left) = (gate.from - apex, gate.to - apex);
        let opening = to_right.cross(to_left);
        let is_between_ends = to_right.dot(to_left) <= 0.0;
        if is_between_ends && opening * opening <= slack * slack * gate.vector().length_squared() {
            continue;
        }
        if opening > 0.0 {
            break (to_right, to_left, index, index);
        }
        if !is_between_ends {
            // It is one point, or is seen edge on: the line runs along to its nearer end.
            let nearer = if to_right.length_squared() <= to_left.length_squared() { gate.from } else { gate.to };
            return Some((nearer, index));
        }
    };
    for (index, gate) in gates {
        let (to_right, to_left) = (gate.from - apex, gate.to - apex);
        let (narrows_right, narrows_left) = (right_edge.cross(to_right) >= 0.0, to_left.cross(left_edge) >= 0.0);
        if narrows_right & (to_right.cross(left_edge) < 0.0) {
            return Some((corridor[left].gate.to, left));
        }
        if narrows_left & (right_edge.cross(to_left) < 0.0) {
            return Some((corridor[right].gate.from, right));
        }
        if gate.from == gate.to && index + 1 < corridor.len() {
            return Some((gate.from, index));
        }
        (right_edge, right) = if narrows_right { (to_right, index) } else { (right_edge, right) };
        (left_edge, left) = if narrows_left { (to_left, index) } else { (left_edge, left) };
    }
    None
}
