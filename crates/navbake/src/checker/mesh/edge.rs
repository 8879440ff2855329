//! An edge of a floor, and what lies beside it.

use rapier3d::parry::glamx::Vec4;
use rapier3d::parry::math::{Vec2, Vec3};

use super::corners::{Clipped, Corners, overlaps};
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
    pub(super) fn measure(&self, facet: &Facet) -> Corners {
        let offsets = facet.corners.relative_to(self.from);
        let along = offsets.plan().dot(self.along);
        Corners { x: along, y: offsets.y - along * self.rise, z: offsets.plan().dot(self.outward()) }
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
pub(super) fn shadow(corners: Corners, heights: [f32; 2], distances: [f32; 2], open: &Stretches) -> Option<[f32; 2]> {
    let is_beside = overlaps(corners.z, distances) & overlaps(corners.y, heights);
    if !is_beside || !open.meets([corners.x.min_element(), corners.x.max_element()]) {
        return None;
    }
    clipped_shadow(corners, heights, distances)
}

fn clipped_shadow(corners: Corners, [bottom, top]: [f32; 2], [near, far]: [f32; 2]) -> Option<[f32; 2]> {
    // On its side, the strip beside the edge is a slab. What is in it is mostly all within the heights, or all not.
    let turned = Corners { x: corners.x, y: corners.z, z: corners.y };
    let Clipped { is_kept, starts, ends } = turned.clip_lines(turned.next(), [near, far]);
    let range = |starts: Vec4, ends: Vec4| {
        let least = Vec4::select(is_kept, starts.min(ends), Vec4::INFINITY).min_element();
        [least, Vec4::select(is_kept, starts.max(ends), Vec4::NEG_INFINITY).max_element()]
    };
    let [lowest, highest] = range(starts.y, ends.y);
    if highest < bottom || lowest > top {
        return None;
    }
    if lowest >= bottom && highest <= top {
        return Some(range(starts.x, ends.x));
    }
    let strip = Polygon::new(corners.to_array()).where_positive(|p| p.z - near).where_positive(|p| far - p.z);
    let part = strip.where_positive(|p| p.y - bottom).where_positive(|p| top - p.y);
    part.corners().iter().map(|p| [p.x, p.x]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
