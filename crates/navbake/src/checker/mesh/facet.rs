//! One triangle, with the closed-form tests against an upright cylinder.

use navcore::geometry::{greater, lesser};
use rapier3d::parry::glamx::Vec4;
use rapier3d::parry::math::{Vec2, Vec3, Vec3A};

use super::corners::{Corners, next};
use super::surroundings::HAIR;

/// A point as seen from above.
#[inline]
pub(super) fn plan(point: impl Into<Vec3>) -> Vec2 {
    let point = point.into();
    Vec2::new(point.x, point.z)
}

/// A box that is lined up with the axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Extent {
    #[inline]
    pub(super) fn column(at: Vec2, reach: f32, [bottom, top]: [f32; 2]) -> Self {
        Self { low: Vec3A::new(at.x - reach, bottom, at.y - reach), high: Vec3A::new(at.x + reach, top, at.y + reach) }
    }

    #[inline]
    pub(super) fn around(a: Vec3, b: Vec3) -> Self {
        Self { low: a.min(b).into(), high: a.max(b).into() }
    }

    #[inline(always)]
    pub(super) fn of_triangle([a, b, c]: [[f32; 3]; 3]) -> Self {
        let (a, b, c) = (Vec3A::from(a), Vec3A::from(b), Vec3A::from(c));
        Self { low: a.min(b).min(c), high: a.max(b).max(c) }
    }

    /// Wider by `reach` on every side, and deeper and taller by the two `heights`.
    #[inline]
    pub(super) fn grown(&self, reach: f32, [below, above]: [f32; 2]) -> Self {
        Self { low: self.low - Vec3A::new(reach, below, reach), high: self.high + Vec3A::new(reach, above, reach) }
    }

    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }
}

/// A triangle in a tile's coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    pub extent: Extent,
    /// Seen from above, the inside is on the left of each edge.
    pub corners: Corners,
    /// A unit vector that does not point down.
    pub normal: Vec3,
    /// `normal · point` for any point of its plane.
    pub offset: f32,
    /// Whether it is flat enough to walk on.
    pub is_floor: bool,
}

/// A normal with less height than this belongs to a wall, which covers no ground.
const UPRIGHT: f32 = 0.02;

impl Facet {
    /// `None` for a triangle with no area.
    #[inline]
    pub(super) fn new([a, b, c]: [Vec3; 3], gradient: f32) -> Option<Self> {
        // Doubles keep the plane of a triangle that is kilometres wide true to a millimetre.
        let across = (c.as_dvec3() - a.as_dvec3()).cross(b.as_dvec3() - a.as_dvec3());
        let length = across.length();
        let normal = across * (if across.y < 0.0 { -1.0 } else { 1.0 } / length);
        let (offset, normal) = (normal.dot(a.as_dvec3()) as f32, normal.as_vec3());
        (length > 0.0 && length.is_finite()).then(|| Self {
            extent: Extent::of_triangle([a.into(), b.into(), c.into()]),
            corners: Corners::new(if across.y < 0.0 { [a, c, b] } else { [a, b, c] }),
            normal,
            offset,
            is_floor: plan(normal).length_squared() <= (normal.y * gradient).powi(2),
        })
    }

    #[inline]
    pub(super) fn is_upright(&self) -> bool {
        self.normal.y < UPRIGHT
    }

    /// How much its plane rises for each unit along X and Z. It must not be upright.
    #[inline]
    pub(super) fn rise(&self) -> Vec2 {
        -plan(self.normal) / self.normal.y
    }

    /// The height of its plane. It must not be upright.
    #[inline]
    pub(super) fn height(&self, at: Vec2) -> f32 {
        let on_plane = (self.offset - plan(self.normal).dot(at)) / self.normal.y;
        lesser(greater(on_plane, self.extent.low.y), self.extent.high.y)
    }

    /// Whether, seen from above, it meets the square that reaches `reach` from `at`.
    #[inline]
    pub(super) fn covers(&self, at: Vec2, reach: f32) -> bool {
        let Corners { x, z, .. } = self.corners;
        let along_x = next(x) - x;
        let along_z = next(z) - z;
        let to_left = along_x * (at.y - z) - along_z * (at.x - x);
        let is_inside = to_left.cmpge(-reach * (along_x.abs() + along_z.abs())).all();
        let is_in_range = |lanes: Vec4, at: f32| {
            (lanes - reach).cmple(Vec4::splat(at)).any() & (lanes + reach).cmpge(Vec4::splat(at)).any()
        };
        is_inside && is_in_range(x, at.x) & is_in_range(z, at.y)
    }

    /// How far each corner of a triangle is above its plane, measured square to it.
    #[inline]
    pub(super) fn heights_of(&self, other: &Self) -> Vec4 {
        other.corners.dot(self.normal) - self.offset
    }

    /// Whether it lies in another's plane, for a body of some radius.
    #[inline]
    pub(super) fn lies_in(&self, plane: &Self, radius: f32) -> bool {
        plane.heights_of(self).abs().max_element() <= HAIR * radius
    }

    /// The ends of its side number 0, 1 or 2.
    #[inline(always)]
    pub(super) fn side(&self, side: usize) -> [Vec3; 2] {
        let [x, y, z] = [&self.corners.x, &self.corners.y, &self.corners.z].map(AsRef::<[f32; 4]>::as_ref);
        [Vec3::new(x[side], y[side], z[side]), Vec3::new(x[side + 1], y[side + 1], z[side + 1])]
    }

    /// Its least and greatest [height](Self::height) over a box. It must not be upright.
    #[inline]
    pub(super) fn heights_over(&self, Extent { low, high }: &Extent) -> [f32; 2] {
        let x = Vec4::new(low.x, high.x, low.x, high.x);
        let z = Vec4::new(low.z, low.z, high.z, high.z);
        let on_plane = (self.offset - (x * self.normal.x + z * self.normal.z)) / self.normal.y;
        let heights = on_plane.max(Vec4::splat(self.extent.low.y)).min(Vec4::splat(self.extent.high.y));
        [heights.min_element(), heights.max_element()]
    }

    /// The point nearest to `at`, seen from above, of the part between two heights, if it is within `radius`.
    #[inline]
    pub(super) fn nearest_between(&self, at: Vec2, radius: f32, [bottom, top]: [f32; 2]) -> Option<Vec2> {
        let middle = Vec3::new(at.x, (bottom + top) / 2.0, at.y);
        let beyond_caps = (self.normal.dot(middle) - self.offset).abs() - self.normal.y * (top - bottom) / 2.0;
        let plane_misses =
            beyond_caps > 0.0 && beyond_caps.powi(2) > plan(self.normal).length_squared() * radius * radius;
        if plane_misses || self.extent.high.y < bottom || self.extent.low.y > top {
            return None;
        }
        if !self.is_upright() && self.covers(at, 0.0) && (bottom..=top).contains(&self.height(at)) {
            return Some(at);
        }
        self.corners.nearest_on_outline(at, radius, [bottom, top])
    }
}

/// The point between two others that is nearest to the origin.
#[inline]
pub(super) fn nearest_to_origin(from: Vec2, to: Vec2) -> Vec2 {
    let along = to - from;
    let share = -from.dot(along) / along.length_squared();
    let share = if share > 0.0 { share } else { 0.0 };
    from + along * if share < 1.0 { share } else { 1.0 }
}

/// A triangle cut by up to four planes.
#[derive(Clone, Copy)]
pub(super) struct Polygon {
    points: [Vec3; 8],
    count: usize,
}

impl Polygon {
    #[inline]
    pub(super) fn new(corners: [Vec3; 3]) -> Self {
        let mut points = [Vec3::ZERO; 8];
        points[..3].copy_from_slice(&corners);
        Self { points, count: 3 }
    }

    #[inline]
    pub(super) fn corners(&self) -> &[Vec3] {
        &self.points[..self.count]
    }

    #[inline]
    fn push(&mut self, point: Vec3) {
        if let Some(slot) = self.points.get_mut(self.count) {
            *slot = point;
            self.count += 1;
        }
    }

    /// The part where `side`, a linear function, is not negative.
    #[inline]
    pub(super) fn where_positive(&self, side: impl Fn(Vec3) -> f32) -> Self {
        let mut part = Self { points: [Vec3::ZERO; 8], count: 0 };
        let Some(mut from) = self.corners().last().copied() else { return part };
        for &to in self.corners() {
            let (before, after) = (side(from), side(to));
            if (before < 0.0) != (after < 0.0) {
                part.push(from + (to - from) * (before / (before - after)));
            }
            if after >= 0.0 {
                part.push(to);
            }
            from = to;
        }
        part
    }
}
