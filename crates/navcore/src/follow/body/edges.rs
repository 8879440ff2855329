//! Finds the edges of the walkable ground near a place.

use super::{open_from, start_of};
use crate::geometry::Vec2;
use crate::{BadInput, Filter, Location, Map};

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
    /// Fails if `reach` is negative or not finite, if more than 256 sectors are nearer than any edge, or if `from`
    /// belongs to another map.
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
        let rules = filter.on(self);
        let mut from = start_of(&rules, from)?;
        if let Some(covered) = rules.tables.covered_at(from) {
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
