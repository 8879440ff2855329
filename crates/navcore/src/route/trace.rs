//! Follows the height of the ground along a line, with as few points as will do.

use crate::Map;
use crate::geometry::{LocalPoint, Span, greater, lesser};
use crate::map::Ground;

/// A point is left out if the line without it stays this many agent heights from the stored ground.
const HEIGHT_TOLERANCE: f32 = 0.008;

/// Goes over the ground along one straight line, and picks the points that a straight slope would miss.
///
/// The line's two ends are left to the caller.
pub(crate) struct Trace {
    tolerance: f32,
    /// The last point that was kept, or the start.
    kept: LocalPoint,
    /// The latest point, which is kept only if the next cannot stand for it.
    latest: LocalPoint,
    /// The slopes from the last kept point that pass close to every point since.
    least_slope: f32,
    greatest_slope: f32,
}

impl Trace {
    #[inline]
    pub(super) fn new(map: &Map<'_>, start: LocalPoint) -> Self {
        Self {
            tolerance: HEIGHT_TOLERANCE * map.meta.height,
            kept: start,
            latest: start,
            least_slope: f32::NEG_INFINITY,
            greatest_slope: f32::INFINITY,
        }
    }

    /// Traces a line that is all in one sector, and returns its end.
    #[inline]
    pub(crate) fn across(
        map: &Map<'_>,
        ground: &Ground<'_>,
        walk: Span,
        mut keep: impl FnMut(LocalPoint),
    ) -> LocalPoint {
        let Some(mut profile) = ground.profile(walk) else { return ground.lift(walk.to) };
        let mut trace = Self::new(map, LocalPoint::new(walk.from, profile.height(0.0)));
        profile.bends(
            #[inline(always)]
            |t, height| trace.add(LocalPoint::new(walk.from + walk.vector() * t, height), &mut keep),
        );
        let end = LocalPoint::new(walk.to, profile.height(1.0));
        trace.add(end, &mut keep);
        end
    }

    /// Goes on along the line through one more sector.
    pub(super) fn follow(&mut self, ground: &Ground<'_>, walk: Span, mut keep: impl FnMut(LocalPoint)) {
        if let Some(mut profile) = ground.profile(walk) {
            profile.bends(|t, height| self.add(LocalPoint::new(walk.at(t), height), &mut keep));
        }
        self.add(ground.lift(walk.to), &mut keep);
    }

    #[inline(always)]
    fn add(&mut self, point: LocalPoint, keep: &mut impl FnMut(LocalPoint)) {
        let (mut rise, mut run) = self.rise_and_run_to(point);
        if rise < self.least_slope * run || rise > self.greatest_slope * run {
            keep(self.latest);
            self.kept = self.latest;
            self.least_slope = f32::NEG_INFINITY;
            self.greatest_slope = f32::INFINITY;
            (rise, run) = self.rise_and_run_to(point);
        }
        if run > 0.0 {
            self.least_slope = greater(self.least_slope, (rise - self.tolerance) / run);
            self.greatest_slope = lesser(self.greatest_slope, (rise + self.tolerance) / run);
        }
        self.latest = point;
    }

    #[inline(always)]
    fn rise_and_run_to(&self, point: LocalPoint) -> (f32, f32) {
        (point.height - self.kept.height, self.kept.at.distance(point.at))
    }
}
