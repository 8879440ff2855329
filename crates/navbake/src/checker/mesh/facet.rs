//! One triangle, with the closed-form tests against an upright cylinder.

use rapier3d::parry::math::{Vec2, Vec3, Vec3A};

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
    pub corners: [Vec3; 3],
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
            extent: Extent::around(a.min(b).min(c), a.max(b).max(c)),
            corners: if across.y < 0.0 { [a, c, b] } else { [a, b, c] },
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
        ((self.offset - plan(self.normal).dot(at)) / self.normal.y).max(self.extent.low.y).min(self.extent.high.y)
    }

    /// Whether, seen from above, it meets the square that reaches `reach` from `at`.
    #[inline]
    pub(super) fn covers(&self, at: Vec2, reach: f32) -> bool {
        let (low, high) = (plan(self.extent.low) - reach, plan(self.extent.high) + reach);
        let [a, b, c] = self.corners.map(plan);
        let inside = |from: Vec2, to: Vec2| (to - from).perp_dot(at - from) >= -reach * (to - from).abs().element_sum();
        (at.x >= low.x) & (at.x <= high.x) & (at.y >= low.y) & (at.y <= high.y)
            && inside(a, b) & inside(b, c) & inside(c, a)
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
        // The outline of the part is made of the edges' parts, and of the cuts between their ends.
        let mut best = (radius * radius, None);
        let mut consider = |from: Vec2, to: Vec2| {
            let near = nearest_to_origin(from - at, to - at);
            if near.length_squared() < best.0 {
                best = (near.length_squared(), Some(near + at));
            }
        };
        let (mut first, mut last) = (None, None);
        let [a, b, c] = self.corners;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if (from.y < bottom && to.y < bottom) || (from.y > top && to.y > top) {
                continue;
            }
            let held = |end: Vec3| {
                let height = end.y.max(bottom).min(top);
                if height == end.y {
                    plan(end)
                } else {
                    plan(from) + plan(to - from) * ((height - from.y) / (to.y - from.y))
                }
            };
            let (start, end) = (held(from), held(to));
            consider(start, end);
            if let Some(last) = last.replace(end).filter(|&last| last != start) {
                consider(last, start);
            }
            first = first.or(Some(start));
        }
        if first != last {
            consider(last?, first?);
        }
        let is_over = !self.is_upright() && self.covers(at, 0.0) && (bottom..=top).contains(&self.height(at));
        if is_over { Some(at) } else { best.1 }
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
