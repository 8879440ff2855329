//! The line of a leg, measured as seen from above.

use rapier3d::parry::glamx::DVec3;

use super::apart;

pub(super) struct Track<'a> {
    points: &'a [DVec3],
    /// How far along each point is.
    distances: Vec<f64>,
}

impl<'a> Track<'a> {
    /// `None` for fewer than two points.
    pub(super) fn new(points: &'a [DVec3]) -> Option<Self> {
        let mut distances = vec![0.0];
        for line in points.windows(2) {
            distances.push(distances[distances.len() - 1] + apart(line[0], line[1]));
        }
        (points.len() > 1).then_some(Self { points, distances })
    }

    pub(super) fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The feet at a distance along it, moved `aside`.
    pub(super) fn at(&self, distance: f64, aside: f64) -> DVec3 {
        let end = self.distances.partition_point(|&along| along < distance).clamp(1, self.points.len() - 1);
        let (from, to) = (self.points[end - 1], self.points[end]);
        let share = (distance - self.distances[end - 1]) / apart(from, to).max(f64::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0)) + (to - from).cross(DVec3::Y).normalize_or_zero() * aside
    }

    /// Distances `spacing` apart, within a range and on the track.
    pub(super) fn marks(&self, [start, end]: [f64; 2], spacing: f64) -> impl Iterator<Item = f64> + use<> {
        let (start, end) = (start.max(0.0), end.min(self.length()));
        (0..=((end - start) / spacing) as usize).map(move |count| start + spacing * count as f64)
    }
}
