//! Spreads places evenly over the open ground, for the units of a crowd to start on. Points are in the game's axes.

use std::collections::BTreeSet;

use navcore::Sector;

use super::scene::Scene;
use crate::drawing::Drawing;
use crate::values::Point;

/// Steps of the R2 sequence, whose points fill a square without clumps.
const STRIDES: [f64; 2] = [0.754_877_666_2, 0.569_840_291];

pub(super) struct Scatter {
    /// Each with the area of itself and all before it, as seen from above.
    triangles: Vec<([Point; 3], f64)>,
}

impl Scatter {
    /// Leaves out closed areas and traps, since a unit could not get away from either.
    pub(super) fn new(scene: &Scene, closed: &[String]) -> Scatter {
        let map = &scene.map;
        let traps: BTreeSet<_> =
            navbake::traps(map, &scene.settings).iter().flat_map(navbake::Trap::sectors).copied().collect();
        let is_closed =
            |sector: &Sector<'_>| sector.named_areas().any(|area| closed.iter().any(|it| it == area.name()));
        let mut ground = Vec::new();
        for sector in map.sectors().filter(|sector| !traps.contains(&sector.id()) && !is_closed(sector)) {
            ground.extend(Drawing::of(|canvas| sector.draw(canvas)).triangles);
        }
        let mut total = 0.0;
        let triangles = ground.into_iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| map.up().to_y_up(corner).map(f64::from));
            total += ((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])).abs() / 2.0;
            (corners, total)
        });
        Scatter { triangles: triangles.collect() }
    }

    /// In square game units.
    pub(super) fn area(&self) -> f64 {
        self.triangles.last().map_or(0.0, |last| last.1)
    }

    /// The place of one unit among `count`, or `None` if no ground is open.
    pub(super) fn place(&self, unit: usize, count: usize) -> Option<Point> {
        let share = self.area() * (unit as f64 + 0.5) / count as f64;
        let ([a, b, c], _) = self.triangles.get(self.triangles.partition_point(|triangle| triangle.1 < share))?;
        let [u, v] = STRIDES.map(|stride| (0.5 + stride * unit as f64).fract() as f32);
        // The far half of the square folds back onto the triangle.
        let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
        Some(std::array::from_fn(|axis| a[axis] + u * (b[axis] - a[axis]) + v * (c[axis] - a[axis])))
    }
}
