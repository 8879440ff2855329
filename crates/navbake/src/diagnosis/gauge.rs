//! Measures a level's triangles with rays. Points are in the game's units, with Y up.

use navcore::Up;
use rapier3d::parry::math::Vec3;

use crate::Level;

#[derive(Clone, Copy)]
pub(crate) struct Gauge<'a> {
    level: &'a Level,
    up: Up,
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub distance: f32,
    pub point: Vec3,
    /// The unit normal of the face's front.
    pub normal: Vec3,
}

impl Hit {
    /// How steep the face is.
    pub(crate) fn degrees(&self) -> f32 {
        libm::acosf(self.normal.y.abs().min(1.0)).to_degrees()
    }
}

impl<'a> Gauge<'a> {
    pub(crate) fn new(level: &'a Level, up: Up) -> Self {
        Self { level, up }
    }

    pub(crate) fn upright(&self, point: [f32; 3]) -> Vec3 {
        self.up.to_y_up(point).into()
    }

    pub(crate) fn in_game(&self, point: Vec3) -> [f32; 3] {
        self.up.from_y_up(point.into())
    }

    pub(crate) fn height_of_level(&self) -> f32 {
        let [a, b] = self.level.bounds().map(|corner| self.upright(corner).y);
        (b - a).abs()
    }

    /// The first face along a unit vector. A ray is quick if it is short, or runs along an axis.
    pub(crate) fn cast(&self, from: Vec3, way: Vec3, reach: f32) -> Option<Hit> {
        let [start, ahead] = [from, way].map(|vector| Vec3::from(self.in_game(vector)));
        let end = start + ahead * reach;
        let [low, high] = [start.min(end), start.max(end)];
        let hits = self.level.triangles_near([low, high]).into_iter().filter_map(|index| {
            let [a, b, c] = self.level.triangle(index as usize).map(Vec3::from);
            if a.max(b).max(c).cmplt(low).any() || a.min(b).min(c).cmpgt(high).any() {
                return None;
            }
            let distance = distance_to([a, b, c], start, ahead).filter(|distance| (0.0..=reach).contains(distance))?;
            let normal = self.upright((b - a).cross(c - a).normalize_or_zero().into());
            Some(Hit { distance, point: from + way * distance, normal })
        });
        // Where two faces lie back to back, the one that faces the ray is seen.
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.normal.dot(way).total_cmp(&b.normal.dot(way))))
    }

    /// The highest face from `above` a point down to `below` it.
    pub(crate) fn floor(&self, at: Vec3, above: f32, below: f32) -> Option<Hit> {
        self.cast(at + Vec3::Y * above, Vec3::NEG_Y, above + below)
    }

    pub(crate) fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        (to - from).try_normalize().is_none_or(|way| self.cast(from, way, from.distance(to)).is_none())
    }
}

/// How far along a line a triangle is. Its edges count, so that no ray slips between two.
fn distance_to(triangle: [Vec3; 3], from: Vec3, way: Vec3) -> Option<f32> {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - from.as_dvec3());
    let way = way.as_dvec3();
    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(way));
    let sum: f64 = weights.iter().sum();
    let is_inside = sum != 0.0 && weights.iter().all(|weight| weight * sum >= 0.0);
    is_inside.then(|| ((a * weights[0] + b * weights[1] + c * weights[2]).dot(way) / sum) as f32)
}
