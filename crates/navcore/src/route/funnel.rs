//! Pulls a line taut through a corridor: the funnel algorithm (Lee and Preparata, 1984).

use super::{Corner, Route, Stage};
use crate::geometry::Vec2;
use crate::locate::SectorPoint;
use crate::map::Tables;

impl Route {
    pub(super) fn pull_taut(&mut self, tables: &Tables<'_>, start: SectorPoint, goal: SectorPoint, has_leaps: bool) {
        let Self { corridor, corners, .. } = self;
        let corner = |at: Vec2, stage: usize, takes_off: bool| Corner {
            point: tables.lift(corridor[stage].sector, at),
            stage,
            takes_off,
            on_border: false,
        };
        corners.clear();
        corners.push(Corner { point: start.point(), stage: 0, takes_off: false, on_border: false });
        let mut apex = start.at;
        let mut first = 0;
        let ends = corridor.iter().enumerate().skip(if has_leaps { 0 } else { corridor.len() - 1 });
        for (last, stage) in ends.filter(|(_, stage)| stage.landing.is_some() || stage.exit.is_none()) {
            while let Some((turn, span)) = next_turn(apex, &corridor[first..last + 1], tables.slack(apex)) {
                first += span + 1;
                if turn != apex {
                    corners.push(Corner { on_border: true, ..corner(turn, first, false) });
                }
                apex = turn;
            }
            if let Some(landing) = stage.landing {
                for (at, stage) in [(stage.span.from, last), (landing, last + 1)] {
                    corners.push(corner(at, stage, stage == last));
                }
                apex = landing;
                first = last + 1;
            }
        }
        corners.push(Corner { point: goal.point(), stage: corridor.len() - 1, takes_off: false, on_border: false });
    }
}

/// The first point where a line from `apex` to the last stage's border must turn, and the border that it is an end of.
///
/// The apex is on a border that is within `slack` of it, since the ends of a slanted border are rounded.
#[inline]
pub(crate) fn next_turn(apex: Vec2, corridor: &[Stage], slack: f32) -> Option<(Vec2, usize)> {
    let mut spans = corridor.iter().map(|stage| stage.span).enumerate();
    // A border that the apex is on is already passed, and its ends would make a funnel with no direction.
    let (mut right_edge, mut left_edge, mut right, mut left) = loop {
        let (index, span) = spans.next()?;
        if index + 1 == corridor.len() {
            return None;
        }
        let to_right = span.from - apex;
        let to_left = span.to - apex;
        let opening = to_right.cross(to_left);
        let is_between_ends = to_right.dot(to_left) <= 0.0;
        if is_between_ends && opening * opening <= slack * slack * span.vector().length_squared() {
            continue;
        }
        if opening > 0.0 {
            break (to_right, to_left, index, index);
        }
        if !is_between_ends {
            // It is one point, or is seen edge on: the line runs along to its nearer end.
            let nearer = if to_right.length_squared() <= to_left.length_squared() { span.from } else { span.to };
            return Some((nearer, index));
        }
    };
    for (index, span) in spans {
        let to_right = span.from - apex;
        let to_left = span.to - apex;
        let narrows_right = right_edge.cross(to_right) >= 0.0;
        let narrows_left = to_left.cross(left_edge) >= 0.0;
        if narrows_right & (to_right.cross(left_edge) < 0.0) {
            return Some((corridor[left].span.to, left));
        }
        if narrows_left & (right_edge.cross(to_left) < 0.0) {
            return Some((corridor[right].span.from, right));
        }
        if span.from == span.to && index + 1 < corridor.len() {
            return Some((span.from, index));
        }
        (right_edge, right) = if narrows_right { (to_right, index) } else { (right_edge, right) };
        (left_edge, left) = if narrows_left { (to_left, index) } else { (left_edge, left) };
    }
    None
}
