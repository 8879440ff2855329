//! Follows the height of the ground along a line, with as few points as will do.

use alloc::vec::Vec;

use crate::Map;
use crate::geometry::{LocalPoint, Span};
use crate::map::Ground;

/// A point is left out if the line without it stays this many agent heights from the stored ground.
const HEIGHT_TOLERANCE: f32 = 0.008;

/// Collects points along the ground, keeping only those that a straight line would miss.
pub(crate) struct Trace {
    tolerance: f32,
    points: Vec<LocalPoint>,
    /// The latest point, which is kept only if the next cannot stand for it.
    pending: Option<LocalPoint>,
    /// The slopes from the last kept point that pass close to every point since.
    slopes: [f32; 2],
}

impl Trace {
    const ANY_SLOPE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

    pub(crate) fn new(map: &Map<'_>) -> Self {
        Self {
            tolerance: HEIGHT_TOLERANCE * map.meta.height,
            points: Vec::new(),
            pending: None,
            slopes: Self::ANY_SLOPE,
        }
    }

    #[inline(never)]
    pub(crate) fn follow(&mut self, ground: &Ground<'_>, walk: Span) {
        if self.points.is_empty() {
            self.pending = Some(ground.lift(walk.from));
            self.turn();
        }
        ground.bends(walk, |t| self.add(ground.lift(walk.at(t))));
        self.add(ground.lift(walk.to));
    }

    #[inline(never)]
    fn add(&mut self, point: LocalPoint) {
        let measure = |points: &[LocalPoint]| {
            let kept = points.last().unwrap_or(&point);
            (point.height - kept.height, kept.at.distance(point.at))
        };
        let (rise, run) = measure(&self.points);
        if rise < self.slopes[0] * run || rise > self.slopes[1] * run {
            self.turn();
        }
        let (rise, run) = measure(&self.points);
        if run > 0.0 {
            let [low, high] = self.slopes;
            self.slopes = [low.max((rise - self.tolerance) / run), high.min((rise + self.tolerance) / run)];
        }
        self.pending = Some(point);
    }

    /// Keeps the latest point.
    #[inline(never)]
    pub(super) fn turn(&mut self) {
        self.points.extend(self.pending.take());
        self.slopes = Self::ANY_SLOPE;
    }

    pub(crate) fn finish(&mut self) -> impl Iterator<Item = LocalPoint> + '_ {
        self.turn();
        self.points.drain(..)
    }
}
