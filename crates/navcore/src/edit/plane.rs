//! Points and lines as seen from above, in `f64`: cuts are worked out exactly, and rounded only to be stored.

use alloc::vec::Vec;
use core::ops::{Add, Mul, Sub};

use crate::format::SpanRow;
use crate::geometry::{DividedSpan, Vec2, clip, divide_span, sqrt};

/// In ticks from a map's origin, unless it is said to be in game units.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Point {
    pub x: f64,
    pub z: f64,
}

crate::saved!(Point { x, z });

/// A line with an inside and an outside.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    /// Of length 1, pointing out.
    pub normal: Point,
    pub offset: f64,
}

crate::saved!(Line { normal, offset });

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub low: Point,
    pub high: Point,
}

crate::saved!(Bounds { low, high });

impl Point {
    pub(super) const fn new(x: f64, z: f64) -> Self {
        Self { x, z }
    }

    pub(super) fn of_ticks([x, z]: [i32; 2]) -> Self {
        Self::new(x.into(), z.into())
    }

    /// The nearest whole ticks.
    #[inline]
    pub(super) fn rounded(self) -> [i32; 2] {
        let round = |along: f64| {
            let whole = (along + 0.5) as i32;
            whole.saturating_sub(i32::from(f64::from(whole) > along + 0.5))
        };
        [round(self.x), round(self.z)]
    }

    /// In a map's local coordinates.
    pub(super) fn local(self, tick: f32) -> Vec2 {
        Vec2::new(self.x as f32 * tick, self.z as f32 * tick)
    }

    pub(super) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.z * other.z
    }

    /// Positive when `other` points to the left.
    pub(super) fn cross(self, other: Self) -> f64 {
        self.x * other.z - self.z * other.x
    }

    pub(super) fn left(self) -> Self {
        Self::new(-self.z, self.x)
    }

    /// Without `std` there is a square root only for `f32`. One of Newton's steps doubles its digits.
    pub(super) fn length(self) -> f64 {
        let scale = self.x.abs().max(self.z.abs());
        if scale == 0.0 {
            return 0.0;
        }
        let scaled = self * (1.0 / scale);
        let rough = f64::from(sqrt(scaled.dot(scaled) as f32));
        scale * 0.5 * (rough + scaled.dot(scaled) / rough)
    }

    pub(super) fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0).then(|| self * (1.0 / length))
    }

    /// Exact at both ends.
    pub(super) fn lerp(self, to: Self, t: f64) -> Self {
        if t == 1.0 { to } else { self + (to - self) * t }
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}

impl Line {
    /// How far outside a point is.
    #[inline]
    pub(super) fn beyond(&self, point: Point) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The least and greatest of that over some points.
    pub(super) fn range(&self, points: &[Point]) -> [f64; 2] {
        range(points.iter().map(|&point| self.beyond(point)))
    }

    pub(super) fn flipped(&self) -> Self {
        Self { normal: self.normal * -1.0, offset: -self.offset }
    }

    /// Puts the part of a convex outline that is inside in `part`.
    pub(super) fn clip(&self, outline: &[Point], part: &mut Vec<Point>) {
        part.clear();
        clip(outline, 0.0, |point| self.beyond(point), Point::lerp, |point| part.push(point));
    }

    /// Cuts an outline down to its part that is inside. `spare` is scratch memory.
    pub(super) fn trim(&self, outline: &mut Vec<Point>, spare: &mut Vec<Point>) {
        if outline.iter().any(|&point| self.beyond(point) > 0.0) {
            self.clip(outline, spare);
            core::mem::swap(outline, spare);
        }
    }

    /// The ends of the stretch along which it passes through a convex outline. Leaving the inside, the right is first.
    pub(super) fn stretch_in(&self, outline: &[Point]) -> [Point; 2] {
        let along = self.normal.left();
        let crossings = outline.iter().enumerate().filter_map(|(corner, &from)| {
            let to = *outline.get(corner + 1).unwrap_or(&outline[0]);
            let before = self.beyond(from);
            let after = self.beyond(to);
            // A corner on the line counts as inside, so the side that leaves from it gives the end.
            ((before > 0.0) != (after > 0.0)).then(|| along.dot(from.lerp(to, before / (before - after))))
        });
        range(crossings).map(|distance| self.normal * self.offset + along * distance)
    }

    /// Divides the part of a span that is between two values of `t`.
    pub(super) fn divide(&self, [from, to]: [Point; 2], part: [f64; 2]) -> DividedSpan {
        divide_span([self.beyond(from), self.beyond(to)], 0.0, part)
    }
}

impl Bounds {
    pub(super) fn of(points: &[Point]) -> Self {
        let [least_x, most_x] = range(points.iter().map(|point| point.x));
        let [least_z, most_z] = range(points.iter().map(|point| point.z));
        Self { low: Point::new(least_x, least_z), high: Point::new(most_x, most_z) }
    }

    pub(super) fn longer_side(&self) -> f64 {
        (self.high.x - self.low.x).max(self.high.z - self.low.z)
    }

    pub(super) fn grown(self, by: f64) -> Self {
        Self { low: self.low - Point::new(by, by), high: self.high + Point::new(by, by) }
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        (self.low.x <= other.high.x)
            & (other.low.x <= self.high.x)
            & (self.low.z <= other.high.z)
            & (other.low.z <= self.high.z)
    }

    /// The box round both.
    pub(super) fn with(&self, other: &Self) -> Self {
        Self::of(&[self.low, self.high, other.low, other.high])
    }

    /// The part that is also in another, which it must meet.
    pub(super) fn within(&self, other: &Self) -> Self {
        let low = Point::new(self.low.x.max(other.low.x), self.low.z.max(other.low.z));
        Self { low, high: Point::new(self.high.x.min(other.high.x), self.high.z.min(other.high.z)) }
    }

    pub(super) fn sides(&self) -> [Line; 4] {
        let Self { low, high } = *self;
        [(-1.0, 0.0, -low.x), (1.0, 0.0, high.x), (0.0, -1.0, -low.z), (0.0, 1.0, high.z)]
            .map(|(x, z, offset)| Line { normal: Point::new(x, z), offset })
    }
}

/// The least and the greatest.
#[inline]
pub(super) fn range(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], value: f64| {
        [if value < least { value } else { least }, if value > most { value } else { most }]
    };
    values.into_iter().fold([f64::MAX, f64::MIN], widen)
}

/// The ends of a stored span.
pub(super) fn ends_of(SpanRow { start, offset }: SpanRow) -> [Point; 2] {
    let from = Point::of_ticks(start);
    [from, from + Point::of_ticks(offset.map(i32::from))]
}

/// The part of a span that is between two values of `t`, as it is stored.
#[inline]
pub(super) fn span_row([from, to]: [Point; 2], part: [f64; 2]) -> SpanRow {
    let start = from.lerp(to, part[0]).rounded();
    let end = from.lerp(to, part[1]).rounded();
    SpanRow { start, offset: [end[0].wrapping_sub(start[0]) as i16, end[1].wrapping_sub(start[1]) as i16] }
}
