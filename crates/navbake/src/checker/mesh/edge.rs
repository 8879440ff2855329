//! An edge of a floor, and what lies beside it.

use rapier3d::parry::math::{Vec2, Vec3};

use super::facet::{Facet, Polygon, plan};
use super::stretches::Stretches;

/// An edge of a floor, as axes: along it, above it, and out from the floor.
pub(super) struct Edge {
    from: Vec3,
    along: Vec2,
    rise: f32,
    length: f32,
}

impl Edge {
    /// Seen from above, the floor is on its left.
    pub(super) fn new(from: Vec3, to: Vec3) -> Self {
        let length = plan(to - from).length();
        Self { from, along: plan(to - from) / length, rise: (to.y - from.y) / length, length }
    }

    pub(super) fn outward(&self) -> Vec2 {
        -self.along.perp()
    }

    pub(super) fn point(&self, along: f32) -> Vec3 {
        self.from + Vec3::new(self.along.x, self.rise, self.along.y) * along
    }

    /// A triangle's corners in the edge's axes.
    #[inline]
    pub(super) fn measure(&self, facet: &Facet) -> [Vec3; 3] {
        facet.corners.map(|corner| {
            let offset = plan(corner - self.from);
            let along = offset.dot(self.along);
            Vec3::new(along, corner.y - self.from.y - along * self.rise, offset.perp_dot(self.along))
        })
    }

    /// The distances along it between which it lies in the square `range`.
    pub(super) fn part_in_range(&self, range: [f32; 2]) -> Option<[f32; 2]> {
        let [a, b] = range.map(|side| (side - plan(self.from)) / self.along);
        let (start, end) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(self.length));
        (start < end).then_some([start, end])
    }
}

/// The stretch of an edge beside which a triangle, in the edge's axes, has some part within the given heights and
/// distances out. `None` also where that is clear of all that is `open`.
#[inline(always)]
pub(super) fn shadow(
    corners: [Vec3; 3],
    [bottom, top]: [f32; 2],
    [near, far]: [f32; 2],
    open: &Stretches,
) -> Option<[f32; 2]> {
    let [a, b, c] = corners;
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let is_beside = (high.z >= near) & (low.z <= far) & (high.y >= bottom) & (low.y <= top);
    if !is_beside || !open.meets([low.x, high.x]) {
        return None;
    }
    clipped_shadow(corners, [bottom, top], [near, far])
}

fn clipped_shadow(corners: [Vec3; 3], [bottom, top]: [f32; 2], [near, far]: [f32; 2]) -> Option<[f32; 2]> {
    let mut part = Polygon::new(corners).where_positive(|p| p.z - near).where_positive(|p| far - p.z);
    if part.corners().iter().any(|p| p.y < bottom || p.y > top) {
        part = part.where_positive(|p| p.y - bottom).where_positive(|p| top - p.y);
    }
    part.corners().iter().map(|p| [p.x, p.x]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
