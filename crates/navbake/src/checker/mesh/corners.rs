//! A triangle's corners in vector lanes, and the part of it that lies in a slab.
//!
//! Each corner, and the edge that starts there, has a lane, and the fourth repeats the first. Which edges matter is
//! hard to predict, so all are worked out and none is branched on.

use rapier3d::parry::glamx::{BVec4A, Vec4, Vec4Swizzles};
use rapier3d::parry::math::{Vec2, Vec3};

/// Gives each lane the value of the next corner.
#[inline(always)]
pub(super) fn next(lanes: Vec4) -> Vec4 {
    lanes.yzxy()
}

/// Whether the range of some lanes meets another.
#[inline(always)]
pub(super) fn overlaps(lanes: Vec4, [least, most]: [f32; 2]) -> bool {
    lanes.cmpge(Vec4::splat(least)).any() & lanes.cmple(Vec4::splat(most)).any()
}

/// Four points of a plane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Points {
    pub x: Vec4,
    pub y: Vec4,
}

impl Points {
    #[inline(always)]
    pub(super) fn select(mask: BVec4A, chosen: Self, other: Self) -> Self {
        Self { x: Vec4::select(mask, chosen.x, other.x), y: Vec4::select(mask, chosen.y, other.y) }
    }

    #[inline(always)]
    pub(super) fn next(self) -> Self {
        Self { x: next(self.x), y: next(self.y) }
    }

    #[inline(always)]
    pub(super) fn relative_to(self, origin: Vec2) -> Self {
        Self { x: self.x - origin.x, y: self.y - origin.y }
    }

    #[inline(always)]
    pub(super) fn dot(self, way: Vec2) -> Vec4 {
        self.x * way.x + self.y * way.y
    }

    /// The point whose lane of `values` is least, and that value.
    #[inline(always)]
    pub(super) fn least_by(self, values: Vec4) -> (Vec2, f32) {
        let least = values.min_element();
        let lane = values.cmpeq(Vec4::splat(least)).bitmask().trailing_zeros() as usize % 4;
        (Vec2::new(self.x.to_array()[lane], self.y.to_array()[lane]), least)
    }

    #[inline(always)]
    fn lerp(self, to: Self, share: Vec4) -> Self {
        Self { x: self.x + (to.x - self.x) * share, y: self.y + (to.y - self.y) * share }
    }

    #[inline(always)]
    fn length_squared(self) -> Vec4 {
        self.x * self.x + self.y * self.y
    }

    /// The points on the way to some others that are nearest to the origin.
    #[inline(always)]
    fn nearest_to_origin(self, to: Self) -> Self {
        let along = Self { x: to.x - self.x, y: to.y - self.y };
        let share = -(self.x * along.x + self.y * along.y) / along.length_squared();
        // A line of no length has a share that is NaN.
        let share = Vec4::select(share.cmpgt(Vec4::ZERO), share, Vec4::ZERO);
        self.lerp(to, share.min(Vec4::ONE))
    }
}

/// The corners of a triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corners {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

/// The parts of some lines that lie between two heights, as seen from above.
pub(super) struct Clipped {
    /// The lines that have such a part. The ends of the others mean nothing.
    pub is_kept: BVec4A,
    pub starts: Points,
    pub ends: Points,
}

impl Corners {
    #[inline(always)]
    pub(super) fn new([a, b, c]: [Vec3; 3]) -> Self {
        Self { x: Vec4::new(a.x, b.x, c.x, a.x), y: Vec4::new(a.y, b.y, c.y, a.y), z: Vec4::new(a.z, b.z, c.z, a.z) }
    }

    #[inline(always)]
    pub(super) fn to_array(self) -> [Vec3; 3] {
        let Self { x, y, z } = self;
        [Vec3::new(x.x, y.x, z.x), Vec3::new(x.y, y.y, z.y), Vec3::new(x.z, y.z, z.z)]
    }

    /// As seen from above.
    #[inline(always)]
    pub(super) fn plan(self) -> Points {
        Points { x: self.x, y: self.z }
    }

    #[inline(always)]
    pub(super) fn next(self) -> Self {
        Self { x: next(self.x), y: next(self.y), z: next(self.z) }
    }

    #[inline(always)]
    pub(super) fn relative_to(self, origin: Vec3) -> Self {
        Self { x: self.x - origin.x, y: self.y - origin.y, z: self.z - origin.z }
    }

    #[inline(always)]
    pub(super) fn dot(self, way: Vec3) -> Vec4 {
        self.x * way.x + self.y * way.y + self.z * way.z
    }

    /// Clips the lines that lead from these corners to some others.
    #[inline(always)]
    pub(super) fn clip_lines(self, to: Self, [bottom, top]: [f32; 2]) -> Clipped {
        let bottom = Vec4::splat(bottom);
        let top = Vec4::splat(top);
        let held = |end: Self| {
            let height = end.y.max(bottom).min(top);
            let cut = self.plan().lerp(to.plan(), (height - self.y) / (to.y - self.y));
            Points::select(height.cmpeq(end.y), end.plan(), cut)
        };
        let is_kept = self.y.max(to.y).cmpge(bottom) & self.y.min(to.y).cmple(top);
        Clipped { is_kept, starts: held(self), ends: held(to) }
    }

    /// Of the part between two heights: the point of its outline that is nearest to `at`, if it is within `radius`.
    #[inline]
    pub(super) fn nearest_on_outline(self, at: Vec2, radius: f32, heights: [f32; 2]) -> Option<Vec2> {
        let edges = self.clip_lines(self.next(), heights);
        let starts = edges.starts.relative_to(at);
        let ends = edges.ends.relative_to(at);
        // The outline is made of the edges' parts, and of a cut from the end of each to the start of the next.
        let is_next_kept = next(Vec4::select(edges.is_kept, Vec4::ONE, Vec4::ZERO)).cmpeq(Vec4::ONE);
        let on_edge = starts.nearest_to_origin(ends);
        let on_cut = ends.nearest_to_origin(Points::select(is_next_kept, starts.next(), starts.next().next()));
        let near = Points::select(on_cut.length_squared().cmplt(on_edge.length_squared()), on_cut, on_edge);
        let (nearest, square) = near.least_by(Vec4::select(edges.is_kept, near.length_squared(), Vec4::INFINITY));
        (square < radius * radius).then(|| nearest + at)
    }
}
