//! How a walking distance that is known at a portal's ends goes on beyond it.

use super::{Vec2, greater, lesser, sqrt};

/// A wave that runs along a portal would have no direction across it.
const STEEPEST: f32 = 0.9999;

/// The distance at any point beyond a portal, of a wave that is straight along it and has these distances at its ends.
#[inline]
pub fn wave([from, to]: [Vec2; 2], [start, end]: [f32; 2]) -> impl Fn(Vec2) -> f32 {
    let width = from.distance(to);
    let along = (to - from).unit().unwrap_or(Vec2::new(1.0, 0.0));
    let slope = if width > 0.0 { ((end - start) / width).clamp(-STEEPEST, STEEPEST) } else { 0.0 };
    let drift = slope / sqrt(1.0 - slope * slope);
    move |point| {
        let offset = Vec2::new(along.dot(point - from), along.cross(point - from).abs());
        let through = lesser(greater(offset.x - drift * offset.z, 0.0), width);
        start + slope * through + offset.distance(Vec2::new(through, 0.0))
    }
}
