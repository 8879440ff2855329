//! Triangles and lines that follow a sector's ground, which need not be flat.

use alloc::vec;
use alloc::vec::Vec;

use crate::Map;
use crate::geometry::{LocalPoint, Span, Vec2, clip};
use crate::map::Ground;

/// In agent heights: how far a triangle may be from the stored ground before it is divided.
const TOLERANCE: f32 = 1.0 / 50.0;
/// This many halvings, shared between two axes, leave pieces of a cell.
const MOST_HALVINGS: u32 = 16;

pub(super) fn line(map: &Map<'_>, ground: &Ground<'_>, span: Span, out: &mut dyn FnMut([[f32; 3]; 2])) {
    let point = |t: f32| map.frame.game(ground.lift(span.at(t)));
    let mut last = point(0.0);
    ground.bends(span, |t| out([core::mem::replace(&mut last, point(t)), last]));
    out([last, point(1.0)]);
}

/// A sector that is only a line gives none.
pub(super) fn fill(map: &Map<'_>, ground: &Ground<'_>, out: &mut dyn FnMut([[f32; 3]; 3])) {
    let outline: Vec<Vec2> = (0..ground.corner_count()).map(|corner| ground.corner(corner)).collect();
    let mut pending = vec![(outline, 0)];
    while let Some((piece, halvings)) = pending.pop() {
        let fan = (2..piece.len()).map(|last| [piece[0], piece[last], piece[last - 1]].map(|at| ground.lift(at)));
        let low = piece.iter().copied().reduce(Vec2::least).unwrap_or(Vec2::ZERO);
        let size = piece.iter().copied().fold(low, Vec2::greatest) - low;
        let is_fine = size.x.max(size.z) <= map.meta.cell || halvings == MOST_HALVINGS;
        if is_fine || fan.clone().all(|triangle| fits(map, ground, triangle)) {
            fan.for_each(|triangle| out(triangle.map(|corner| map.frame.game(corner))));
            continue;
        }
        let across = if size.x > size.z { Vec2::new(1.0, 0.0) } else { Vec2::new(0.0, 1.0) };
        let middle = low + size * 0.5;
        pending.extend([1.0, -1.0].map(|side| (half(&piece, |at| side * (at - middle).dot(across)), halvings + 1)));
    }
}

/// Whether a triangle stays near the ground. That bends only along lines of the grid, which its sides would cross.
fn fits(map: &Map<'_>, ground: &Ground<'_>, [a, b, c]: [LocalPoint; 3]) -> bool {
    let is_near = |point: LocalPoint| (ground.height(point.at) - point.height).abs() <= TOLERANCE * map.meta.height;
    let follows = |from: LocalPoint, to: LocalPoint| {
        let mut is_close = is_near(from.lerp(to, 0.5));
        ground.bends(Span::new(from.at, to.at), |t| is_close &= is_near(from.lerp(to, t)));
        is_close
    };
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().all(|[apex, from, to]| {
        let mut is_close = follows(from, to) && follows(apex, from.lerp(to, 0.5));
        ground.bends(Span::new(from.at, to.at), |t| is_close = is_close && follows(apex, from.lerp(to, t)));
        is_close
    })
}

/// The part of a convex outline where `depth` is not negative.
fn half(outline: &[Vec2], depth: impl Fn(Vec2) -> f32) -> Vec<Vec2> {
    let point_at = |from: Vec2, to: Vec2, t: f64| Span::new(from, to).at(t as f32);
    let mut kept = Vec::new();
    clip(outline, 0.0, |corner| f64::from(-depth(corner)), point_at, |corner| kept.push(corner));
    kept
}
