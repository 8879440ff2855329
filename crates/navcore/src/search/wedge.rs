//! What of a portal lies in the wedge that can be seen from a root, through a window.

use crate::geometry::Vec2;

/// One side of the wedge that a node sees.
pub(super) struct Edge {
    /// Along it, with the wedge on its left.
    pub ray: Vec2,
    /// From the root to the window.
    pub reach: f32,
    /// Where the way may turn round it, and the length of the way to there.
    pub turn: Option<(Vec2, f32)>,
}

/// A point as seen from a root.
pub(super) struct Sight {
    offset: Vec2,
    distance: f32,
    /// How far rounding may have moved the two.
    rounding: f32,
}

impl Sight {
    #[inline(always)]
    pub(super) fn new(root: Vec2, at: Vec2) -> Self {
        let rounding = f32::EPSILON * (at.x.abs() + at.z.abs() + root.x.abs() + root.z.abs());
        Self { offset: at - root, distance: root.distance(at), rounding }
    }

    /// Positive on the wedge's side of an edge. A ray through a corner must not miss it by a rounding, which grows with
    /// the distance.
    #[inline(always)]
    pub(super) fn inside(&self, edge: &Edge) -> f32 {
        let side = edge.ray.cross(self.offset);
        if side.abs() > self.rounding * (self.distance + edge.reach) { side } else { 0.0 }
    }
}

/// The part of some fractions where a linear function, given at 0 and 1, is not negative. If none, the ends are crossed.
pub(super) fn where_positive([low, high]: [f32; 2], [start, end]: [f32; 2]) -> [f32; 2] {
    match (start >= 0.0, end >= 0.0) {
        (true, true) => [low, high],
        (true, false) => [low, high.min(start / (start - end))],
        (false, true) => [low.max(start / (start - end)), high],
        (false, false) => [2.0, -1.0],
    }
}
