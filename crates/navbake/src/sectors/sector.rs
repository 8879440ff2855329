//! A sector as the baker holds it. Its coordinates are ticks from the map's origin.

use navcore::format::{Surface, TICKS_PER_CELL, TILE_TICKS};
use rapier3d::parry::glamx::{DVec2, IVec2};

/// A convex piece of ground, or a line where the body only just fits.
#[derive(Clone, Debug)]
pub(crate) struct Sector {
    pub tile: [i32; 2],
    /// With the inside on the left.
    pub corners: Vec<IVec2>,
    pub base: f32,
    pub surface: Surface,
}

/// A stretch where two sectors meet. Leaving the first, it starts on the right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Border {
    pub ends: [IVec2; 2],
    pub sectors: [usize; 2],
}

impl Sector {
    pub(crate) fn tile_corner(&self) -> IVec2 {
        IVec2::from(self.tile) * TILE_TICKS
    }

    pub(crate) fn height(&self, at: DVec2) -> f32 {
        let cells = (at - self.tile_corner().as_dvec2()) / f64::from(TICKS_PER_CELL);
        self.base + self.surface.at(cells.as_vec2().into())
    }

    pub(crate) fn bounds(&self) -> [IVec2; 2] {
        self.corners.iter().fold([IVec2::MAX, IVec2::MIN], |[low, high], &corner| [low.min(corner), high.max(corner)])
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = [IVec2; 2]> + '_ {
        (0..self.corners.len()).map(|index| [self.corners[index], self.corners[(index + 1) % self.corners.len()]])
    }

    /// In square ticks.
    pub(crate) fn area(&self) -> f64 {
        let from_first = |corner: IVec2| (corner - self.corners[0]).as_dvec2();
        self.sides().map(|[from, to]| from_first(from).perp_dot(from_first(to))).sum::<f64>() / 2.0
    }

    /// The nearest point of it: `to` itself if that is inside.
    pub(crate) fn nearest(&self, to: DVec2) -> DVec2 {
        let sides = || self.sides().map(|side| side.map(|end| end.as_dvec2()));
        if self.corners.len() > 2 && sides().all(|[a, b]| (b - a).perp_dot(to - a) >= 0.0) {
            return to;
        }
        let on_sides = sides().map(|side| nearest_between(side, to));
        on_sides.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to))).unwrap_or(to)
    }
}

/// The point of a straight stretch that is nearest to `to`.
pub(crate) fn nearest_between([a, b]: [DVec2; 2], to: DVec2) -> DVec2 {
    if a == b { a } else { a.lerp(b, ((to - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)) }
}
