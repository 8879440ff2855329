//! Finds the edges of the walkable ground near a place.

use super::open_from;
use crate::geometry::{Span, Vec2};
use crate::locate::{Neighbourhood, SectorPoint};
use crate::map::Tables;
use crate::{BadInput, Filter, Location, Map, SectorId};

/// The most sectors within one reach. They are held on the stack.
const NEIGHBOURHOOD: usize = 256;
/// A border lies along a side if it is within this many slacks: its ends are rounded to ticks.
const ALONG_SLACKS: f32 = 4.0;

/// A straight stretch where the walkable ground ends, as seen from a location.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    ends: [[f32; 3]; 2],
    point: [f32; 3],
    normal: [f32; 3],
    distance: f32,
}

impl Edge {
    /// Its two ends.
    pub fn ends(&self) -> [[f32; 3]; 2] {
        self.ends
    }

    /// Its nearest point to the location.
    pub fn point(&self) -> [f32; 3] {
        self.point
    }

    /// The level unit vector, square to the edge, that points onto the ground.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// From the location to [`point`](Self::point), as seen from above. A wall is one agent radius further.
    pub fn distance(&self) -> f32 {
        self.distance
    }
}

impl Map<'_> {
    /// The nearest edge of the ground, or of what `filter` closes, within `reach` game units. Other floors do not count.
    ///
    /// Fails if `reach` is negative or not finite, if more than 256 sectors are nearer than any edge, or if `from` or
    /// `filter` belongs to another map.
    pub fn nearest_edge(&self, from: &Location, reach: f32, filter: &Filter) -> Result<Option<Edge>, BadInput> {
        let mut nearest = None;
        self.visit_edges(from, reach, filter, &mut |edge| nearest.insert(edge).distance)?;
        Ok(nearest)
    }

    /// Calls `visit` with every edge within `reach` game units that portals within that reach lead to, in no order.
    ///
    /// Fails as [`nearest_edge`](Self::nearest_edge) does. If the reach holds more than 256 sectors, the edges of 256
    /// are visited before it fails.
    pub fn edges_within(
        &self,
        from: &Location,
        reach: f32,
        filter: &Filter,
        mut visit: impl FnMut(Edge),
    ) -> Result<(), BadInput> {
        self.visit_edges(from, reach, filter, &mut |edge| {
            visit(edge);
            reach
        })
    }

    /// `visit` returns the reach to go on with.
    fn visit_edges(
        &self,
        from: &Location,
        reach: f32,
        filter: &Filter,
        visit: &mut dyn FnMut(Edge) -> f32,
    ) -> Result<(), BadInput> {
        BadInput::check_amount("reach", reach)?;
        let rules = filter.on(self)?;
        let mut from = self.place_of(&rules.tables, from)?;
        if let Some(covered) = self.covered_at(&rules.tables, from) {
            let Some(exit) = covered.exit else { return Ok(()) };
            from.sector = exit.sector;
        }
        let tables = &rules.tables;
        let is_whole = tables.walls_near(from, reach, &open_from(&rules, from.sector), &mut |sector, wall, inward| {
            let lift = |point: Vec2| self.frame.game(tables.lift(sector, point));
            let point = wall.nearest(from.at);
            let normal = self.up().level(inward);
            visit(Edge {
                ends: [wall.from, wall.to].map(lift),
                point: lift(point),
                normal,
                distance: point.distance(from.at),
            })
        });
        if is_whole { Ok(()) } else { Err(BadInput::OutOfRange("reach")) }
    }
}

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
