//! A sector as the baker holds it. Its coordinates are ticks from the map's origin.

use navcore::format::{DraftSector, Surface, TICKS_PER_CELL, TILE_TICKS};
use rapier3d::parry::glamx::{DVec2, IVec2};

/// A stored shape counts its corners in a byte.
const MOST_CORNERS: usize = u8::MAX as usize;

/// A convex piece of ground.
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
    pub(crate) fn of_draft(DraftSector { tile, bounds: [low, high], shape, base, .. }: &DraftSector) -> Self {
        let tile = tile.map(i32::from);
        let rectangle = [*low, [high[0], low[1]], *high, [low[0], high[1]]];
        let corners = if shape.corners.is_empty() { &rectangle[..] } else { &shape.corners };
        let corners = corners.iter().map(|corner| IVec2::from(tile) * TILE_TICKS + IVec2::from(corner.map(i32::from)));
        Self { tile, corners: corners.collect(), base: *base, surface: shape.surface.clone() }
    }

    /// The mean of its corners.
    pub(crate) fn middle(&self) -> DVec2 {
        self.corners.iter().map(|corner| corner.as_dvec2()).sum::<DVec2>() / self.corners.len() as f64
    }

    pub(crate) fn tile_corner(&self) -> IVec2 {
        IVec2::from(self.tile) * TILE_TICKS
    }

    pub(crate) fn height(&self, at: DVec2) -> f32 {
        let cells = (at - self.tile_corner().as_dvec2()) / f64::from(TICKS_PER_CELL);
        self.base + self.surface.at(cells.as_vec2().into())
    }

    /// A least and a greatest height, which all of it is between.
    pub(crate) fn heights(&self) -> [f32; 2] {
        if let Surface::Patch(patch) = &self.surface {
            let ends = [patch.samples.iter().min(), patch.samples.iter().max()];
            return ends.map(|sample| self.base + f32::from(sample.copied().unwrap_or(0)) * patch.quantum);
        }
        let heights = self.corners.iter().map(|corner| self.height(corner.as_dvec2()));
        heights.fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(height), high.max(height)])
    }

    pub(crate) fn is_flat(&self) -> bool {
        matches!(self.surface, Surface::Flat)
    }

    /// The distances along a line at which it enters and leaves the sector grown by `margin`, if it does.
    pub(crate) fn crossing(&self, from: DVec2, way: DVec2, margin: f64) -> Option<[f64; 2]> {
        let mut span = [f64::MIN, f64::MAX];
        let mut keep_inside = |point: DVec2, inward: DVec2, margin: f64| {
            let (depth, rate) = (inward.dot(from - point) + margin, inward.dot(way));
            match rate {
                0.0 if depth < 0.0 => span = [f64::MAX, f64::MIN],
                0.0 => {}
                ..0.0 => span[1] = span[1].min(-depth / rate),
                _ => span[0] = span[0].max(-depth / rate),
            }
            span[0] <= span[1]
        };
        // The bounds blunt sharp corners, which would otherwise grow far.
        let [low, high] = self.bounds().map(|corner| corner.as_dvec2());
        let bounds = [(low, DVec2::X), (low, DVec2::Y), (high, DVec2::NEG_X), (high, DVec2::NEG_Y)];
        let crosses = bounds.into_iter().all(|(point, inward)| keep_inside(point, inward, margin))
            && self.sides().all(|[start, end]| {
                let inward = (end - start).as_dvec2().perp();
                keep_inside(start.as_dvec2(), inward, margin * inward.length())
            });
        crosses.then_some(span)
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

    /// The part of it that has a convex outline. Rounding may leave that as a line.
    pub(crate) fn part(&self, outline: &[DVec2]) -> Self {
        let mut corners: Vec<IVec2> = outline.iter().map(|corner| corner.round().as_ivec2()).collect();
        if corners == self.corners {
            return self.clone();
        }
        corners = hull(corners);
        while corners.len() > MOST_CORNERS {
            let turn_at = |&at: &usize| turn(corners[at - 1], corners[at], corners[at + 1]);
            corners.remove((1..corners.len() - 1).min_by_key(turn_at).unwrap_or(0));
        }
        let mut part = Self { corners, surface: Surface::Flat, ..*self };
        part.surface = match &self.surface {
            Surface::Patch(patch) => {
                Surface::Patch(patch.cropped(part.bounds().map(|at| (at - self.tile_corner()).into())))
            }
            even => even.clone(),
        };
        part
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

/// Positive where the way from `a` through `b` to `c` turns left.
fn turn(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    (b - a).as_dvec2().perp_dot((c - b).as_dvec2()) as i64
}

/// The convex hull. It has at least two corners, which may be the same.
pub(crate) fn hull(mut points: Vec<IVec2>) -> Vec<IVec2> {
    points.sort_unstable_by_key(|point| point.to_array());
    let mut corners = Vec::new();
    navcore::geometry::hull(&points, |a, b, c| turn(a, b, c) > 0, &mut corners);
    corners
}

/// The point of a straight stretch that is nearest to `to`.
pub(crate) fn nearest_between([a, b]: [DVec2; 2], to: DVec2) -> DVec2 {
    if a == b { a } else { a.lerp(b, ((to - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)) }
}
