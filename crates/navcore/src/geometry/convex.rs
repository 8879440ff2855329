//! Convex outlines, of any kind of point.

use alloc::vec::Vec;

/// The corners of the part of an outline that is inside a line (Sutherland and Hodgman, 1974).
///
/// `beyond` says how far outside the line a point is. A corner within `on_line` of it is kept as it is. `crossing` gives
/// the point where a side passes through it.
#[inline]
pub fn clip<P: Copy>(
    outline: &[P],
    on_line: f64,
    beyond: impl Fn(P) -> f64,
    crossing: impl Fn(P, P) -> P,
    mut keep: impl FnMut(P),
) {
    let Some(&first) = outline.first() else { return };
    let mut before = beyond(first);
    for (index, &from) in outline.iter().enumerate() {
        let to = outline.get(index + 1).copied().unwrap_or(first);
        let after = beyond(to);
        if before <= on_line {
            keep(from);
        }
        if (before < -on_line) & (after > on_line) | (after < -on_line) & (before > on_line) {
            keep(crossing(from, to));
        }
        before = after;
    }
}

/// Puts the convex hull of some points in `corners`, with the inside on the left (Andrew, 1979).
///
/// The points must be sorted by X and then Z. If they are two or more, so are the corners, which may be the same.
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
