//! Measures a way along its taut line while the way is still growing: a funnel that remembers two corners on each side.
//!
//! Adding up the straight lines between one point on each portal would count zigzags that the route will not have.

use crate::geometry::{Span, Vec2};

/// What a way can see from its last certain corner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cone {
    /// That corner, and the cost of the way to it.
    pub apex: Vec2,
    pub cost: f32,
    /// On the right and on the left: the portal end that narrows the view, and the one that is next round it.
    /// They are at the apex where nothing does.
    sides: [[Vec2; 2]; 2],
    /// The cost of the way to the first of each side.
    side_costs: [f32; 2],
}

impl Cone {
    /// The cone of a way that is at a point, and may go on in any direction.
    #[inline(always)]
    pub(crate) fn at(apex: Vec2, cost: f32) -> Self {
        Self { apex, cost, sides: [[apex; 2]; 2], side_costs: [cost; 2] }
    }

    /// Whether the way to a point must turn round the right side, and round the left. At most one is true.
    #[inline(always)]
    fn turns_toward(&self, point: Vec2) -> [bool; 2] {
        let [[right, _], [left, _]] = self.sides;
        let view = point - self.apex;
        let is_right = (right - self.apex).cross(view) < 0.0;
        let is_left = (left - self.apex).cross(view) > 0.0;
        if is_right & is_left {
            let is_left = self.side_costs[1] + left.distance(point) < self.side_costs[0] + right.distance(point);
            return [!is_left, is_left];
        }
        [is_right, is_left]
    }

    fn side_toward(&self, point: Vec2) -> Option<usize> {
        let [is_right, is_left] = self.turns_toward(point);
        (is_right | is_left).then_some(usize::from(is_left))
    }

    /// The last corner of the way to a point, and the cost to that corner.
    #[inline(always)]
    pub(crate) fn corner_toward(&self, point: Vec2) -> (Vec2, f32) {
        let [is_right, is_left] = self.turns_toward(point);
        // Indexing is quicker here than a branch, which the processor could not foresee.
        let corners =
            [(self.apex, self.cost), (self.sides[0][0], self.side_costs[0]), (self.sides[1][0], self.side_costs[1])];
        corners[usize::from(is_right) + 2 * usize::from(is_left & !is_right)]
    }

    /// The cost of the way to a point, where a unit of distance costs `rate`.
    #[inline(always)]
    pub(crate) fn cost_to(&self, point: Vec2, rate: f32) -> f32 {
        let (corner, cost) = self.corner_toward(point);
        cost + rate * corner.distance(point)
    }

    /// The cone beyond a portal, which the way crosses near a point.
    #[inline(always)]
    pub(crate) fn through(mut self, portal: Span, point: Vec2, rate: f32) -> Self {
        while let Some(side) = self.side_toward(point) {
            let [corner, next] = self.sides[side];
            self = Self::at(corner, self.side_costs[side]);
            self.sides[side] = [next; 2];
            self.side_costs[side] += rate * corner.distance(next);
        }
        let [to_right, to_left] = [portal.from - self.apex, portal.to - self.apex];
        /// A portal whose ends are nearer than this share of its width to being in line with the apex is seen edge on.
        const EDGE_ON: f32 = 1e-4;
        if to_right.cross(to_left) <= EDGE_ON * portal.vector().length_squared() {
            let nearest = portal.nearest(self.apex);
            return Self::at(nearest, self.cost + rate * self.apex.distance(nearest));
        }
        for (side, end, inward) in [(0, portal.from, 1.0), (1, portal.to, -1.0)] {
            let [corner, next] = self.sides[side];
            if inward * (corner - self.apex).cross(end - self.apex) >= 0.0 {
                self.sides[side] = [end; 2];
                self.side_costs[side] = self.cost + rate * self.apex.distance(end);
            } else if inward * (next - corner).cross(end - corner) >= 0.0 {
                self.sides[side][1] = end;
            }
        }
        self
    }
}
