//! Finds the walls near a place: the sides of sectors that lead to no open ground.

use super::{Neighbourhood, SectorPoint};
use crate::SectorId;
use crate::geometry::{Span, Vec2};
use crate::map::Tables;

/// The most sectors within one reach. They are held on the stack.
const NEIGHBOURHOOD: usize = 256;
/// A border lies along a side if it is within this many slacks: its ends are rounded to ticks.
const ALONG_SLACKS: f32 = 4.0;

impl Tables<'_> {
    /// Calls `visit` with the sector, span and normal of each wall within `reach`. It returns the reach to go on with.
    ///
    /// Returns whether there was room for all the sectors in that reach.
    pub(crate) fn walls_near(
        &self,
        from: SectorPoint,
        mut reach: f32,
        is_open: &dyn Fn(SectorId) -> bool,
        visit: &mut dyn FnMut(SectorId, Span, Vec2) -> f32,
    ) -> bool {
        let distance = |span: Span| span.nearest(from.at).distance(from.at);
        let mut around = Neighbourhood::<NEIGHBOURHOOD>::new(from.sector, from.at);
        while let Some((_, sector)) = around.next(self, reach, is_open) {
            for side in self.ground(sector).sides() {
                let Some(along) = side.vector().unit().filter(|_| distance(side) <= reach) else { continue };
                walls(self, sector, side, along, is_open, |wall| {
                    if distance(wall) <= reach {
                        reach = visit(sector, wall, along.left());
                    }
                });
            }
        }
        around.left_out > reach
    }
}

/// Calls `wall` with each part of a side that is not a border with open ground. `along` is the side's direction.
fn walls(
    tables: &Tables<'_>,
    sector: SectorId,
    side: Span,
    along: Vec2,
    is_open: &dyn Fn(SectorId) -> bool,
    mut wall: impl FnMut(Span),
) {
    let length = side.from.distance(side.to);
    let tolerance = ALONG_SLACKS * tables.slack(side.from);
    let openings = tables.borders_of(sector).filter_map(|(_, span, beyond)| {
        let ends = [span.from - side.from, span.to - side.from];
        let is_along = ends.iter().all(|&end| along.cross(end).abs() <= tolerance);
        let [start, end] = ends.map(|end| along.dot(end));
        (is_along && start < end && is_open(beyond)).then_some((start, end))
    });
    let mut done = 0.0;
    while done < length {
        let next = openings.clone().filter(|opening| opening.1 > done).min_by(|a, b| a.0.total_cmp(&b.0));
        let (start, end) = next.unwrap_or((length, length));
        if start.min(length) - done > tolerance {
            wall(Span::new(side.at(done / length), side.at(start / length)));
        }
        done = end;
    }
}
