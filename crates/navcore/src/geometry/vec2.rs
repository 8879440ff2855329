//! Points and spans as seen from above, in a map's local coordinates.

use core::ops::{Add, Mul, Sub};

use super::sqrt;

/// A point or direction seen from above.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    pub x: f32,
    pub z: f32,
}

impl Vec2 {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    #[inline]
    pub const fn new(x: f32, z: f32) -> Self {
        Self { x, z }
    }

    #[inline]
    pub const fn of(point: [f32; 3]) -> Self {
        Self::new(point[0], point[2])
    }

    #[inline]
    pub const fn at_height(self, y: f32) -> [f32; 3] {
        [self.x, y, self.z]
    }

    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.z * other.z
    }

    /// Positive when `other` points to the left of `self`. Left is the side that +Z is on, seen along +X.
    #[inline]
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.z - self.z * other.x
    }

    /// A quarter turn to the left.
    #[inline]
    pub fn left(self) -> Self {
        Self::new(-self.z, self.x)
    }

    /// Of length 1, unless it has no length.
    #[inline]
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0 && length < f32::INFINITY).then(|| Self::new(self.x / length, self.z / length))
    }

    #[inline]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    #[inline]
    pub fn length(self) -> f32 {
        sqrt(self.length_squared())
    }

    #[inline]
    pub fn at_most(self, length: f32) -> Self {
        if self.length_squared() > length * length { self * (length / self.length()) } else { self }
    }

    #[inline]
    pub(crate) fn least(self, other: Self) -> Self {
        Self::new(super::lesser(self.x, other.x), super::lesser(self.z, other.z))
    }

    #[inline]
    pub(crate) fn greatest(self, other: Self) -> Self {
        Self::new(super::greater(self.x, other.x), super::greater(self.z, other.z))
    }

    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (other - self).length()
    }
}

impl Add for Vec2 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}

/// A straight stretch between two points, which may be the same point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub from: Vec2,
    pub to: Vec2,
}

impl Span {
    #[inline]
    pub(crate) const fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to }
    }

    #[inline]
    pub(crate) fn vector(self) -> Vec2 {
        self.to - self.from
    }

    #[inline]
    pub(crate) fn reversed(self) -> Self {
        Self::new(self.to, self.from)
    }

    /// The point a fraction of the way along. Exact at both ends.
    #[inline]
    pub(crate) fn at(self, t: f32) -> Vec2 {
        if t >= 1.0 { self.to } else { self.from + self.vector() * t }
    }

    /// How far along it, from 0 to 1, it comes nearest to the line that another span lies on.
    pub(crate) fn t_toward(self, line: Span) -> f32 {
        let t = (line.from - self.from).cross(line.vector()) / self.vector().cross(line.vector());
        if t > 0.0 { t.min(1.0) } else { 0.0 }
    }

    /// How far along the nearest point to `point` is, from 0 to 1.
    #[inline]
    pub(crate) fn nearest_t(self, point: Vec2) -> f32 {
        let along = self.vector();
        fraction((point - self.from).dot(along), along.length_squared())
    }

    #[inline]
    pub(crate) fn nearest(self, point: Vec2) -> Vec2 {
        self.at(self.nearest_t(point))
    }

    /// How far along, from 0 to 1, the shortest way from `before` to `after` that touches this span does so.
    #[inline]
    pub(crate) fn best_t(self, before: Vec2, after: Vec2) -> f32 {
        let along = self.vector();
        let first = before - self.from;
        let second = after - self.from;
        // Unsigned offsets mirror a point that is on the same side as the other.
        let first_offset = along.cross(first).abs();
        let second_offset = along.cross(second).abs() + TIE_BREAK;
        let weighted = along.dot(first) * second_offset + along.dot(second) * first_offset;
        fraction(weighted, (first_offset + second_offset) * along.length_squared())
    }
}

/// Picks the nearest point to `before` when both points are in line with the span.
const TIE_BREAK: f32 = 1e-12;

/// `part / whole` held between 0 and 1, and 0 when that is not a number.
#[inline]
pub(crate) fn fraction(part: f32, whole: f32) -> f32 {
    let ratio = part / whole;
    let ratio = if ratio > 0.0 { ratio } else { 0.0 };
    if ratio < 1.0 { ratio } else { 1.0 }
}
