//! Clips convex polygons and line segments (spans) against a line, and finds convex hulls, for any type of point.
//!
//! All code that cuts a sector or a portal uses these routines. A distance from the line is positive on its outside.

use alloc::vec::Vec;

/// One side of a cutting line. `half as usize` indexes an `[inside, outside]` pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Inside,
    Outside,
}

impl Half {
    pub fn other(self) -> Self {
        if self == Self::Inside { Self::Outside } else { Self::Inside }
    }
}

/// How a line divides a span.
#[derive(Clone, Copy, Debug)]
pub struct DividedSpan {
    /// The side that it starts on.
    pub first: Half,
    /// The fraction of the way along at which it passes to the other side, if it does.
    pub crossing: Option<f64>,
}

/// The fraction of the way along a span at which it crosses a line, given the signed distances of its ends from the line.
///
/// An end within `tolerance` of the line only touches it, which does not count as crossing.
#[inline]
pub fn crossing([start, end]: [f64; 2], tolerance: f64) -> Option<f64> {
    let is_across = (start < -tolerance) & (end > tolerance) | (end < -tolerance) & (start > tolerance);
    is_across.then(|| start / (start - end))
}

/// Divides the `part` of a span that is between two fractions. `distances` and `tolerance` are as for [`crossing`].
///
/// The crossing is computed from the whole span, not the part, so the sectors on its two sides agree on it exactly.
#[inline]
pub fn divide_span(distances: [f64; 2], tolerance: f64, part: [f64; 2]) -> DividedSpan {
    let [start, end] = distances;
    let crossing = crossing(distances, tolerance).filter(|&t| part[0] < t && t < part[1]);
    let starts_outside = match crossing {
        Some(_) => start > end,
        None => start + (end - start) * (part[0] + part[1]) / 2.0 > 0.0,
    };
    DividedSpan { first: if starts_outside { Half::Outside } else { Half::Inside }, crossing }
}

/// The corners of the part of an outline that is inside a line (Sutherland and Hodgman, 1974).
///
/// `distance` gives a point's signed distance from the line. A corner within `tolerance` of the line is kept as it is.
/// `point_at` interpolates between the ends of a side, by the fraction at which it crosses. `keep` receives the corners.
#[inline]
pub fn clip<P: Copy>(
    outline: &[P],
    tolerance: f64,
    distance: impl Fn(P) -> f64,
    point_at: impl Fn(P, P, f64) -> P,
    mut keep: impl FnMut(P),
) {
    let Some(&first) = outline.first() else { return };
    let mut from_distance = distance(first);
    for (index, &from) in outline.iter().enumerate() {
        let to = outline.get(index + 1).copied().unwrap_or(first);
        let to_distance = distance(to);
        if from_distance <= tolerance {
            keep(from);
        }
        if let Some(t) = crossing([from_distance, to_distance], tolerance) {
            keep(point_at(from, to, t));
        }
        from_distance = to_distance;
    }
}

/// Puts the convex hull of some points in `corners`, with the inside on the left (Andrew, 1979).
///
/// The points must be sorted by X and then Z. Two or more points give at least two corners, which may coincide.
pub fn hull<P: Copy>(points: &[P], turns_left: impl Fn(P, P, P) -> bool, corners: &mut Vec<P>) {
    corners.clear();
    for is_way_back in [false, true] {
        let first = corners.len();
        for index in 0..points.len() {
            let point = points[if is_way_back { points.len() - 1 - index } else { index }];
            while matches!(corners[first..], [.., a, b] if !turns_left(a, b, point)) {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
    }
}
