//! Lists the faces that a ray along an axis passes through, nearest first.

use rapier3d::parry::glamx::DVec3;
use rapier3d::parry::math::Vec3;

use super::facet::Extent;
use crate::Level;

/// Hits within this share of the level's size of each other are at one place.
const SAME_PLACE: f32 = 1e-6;

/// A ray is first followed for this share of the level's size, and then this many times as far each time. Most end early.
const FIRST_STRETCH: f32 = 1.0 / 32.0;
const GROWTH: f32 = 8.0;

/// The distance within which two of a level's faces coincide.
pub(super) fn tolerance(level: &Level) -> f32 {
    let [low, high] = level.bounds().map(Vec3::from);
    SAME_PLACE * (high - low).max(low.abs()).max(high.abs()).max_element()
}

/// One place along a ray, with all the faces that coincide there. A face's front is its anticlockwise side.
pub(super) struct Crossing {
    pub distance: f32,
    /// The faces that are met from behind, less those that are met from the front. A two-sided sheet gives 0.
    pub net_backs: i32,
    /// One of the triangles that are met from behind.
    pub back: Option<u32>,
}

struct Hit {
    distance: f32,
    triangle: u32,
    is_back: bool,
}

/// A ray that goes on to the end of the level. It tests triangles only as far as it has been followed.
pub(super) struct Ray<'a> {
    level: &'a Level,
    from: Vec3,
    way: Vec3,
    /// The distance to the level's bounds.
    pub length: f32,
    tolerance: f32,
    /// Every group of triangles whose box it enters within this distance has been tested.
    tested: f32,
    /// The hits that are not yet given out, the nearest last.
    hits: Vec<Hit>,
}

impl<'a> Ray<'a> {
    /// `way` is a unit vector along an axis.
    pub(super) fn new(level: &'a Level, from: Vec3, way: Vec3) -> Self {
        let [low, high] = level.bounds().map(Vec3::from);
        let length = (low - from).dot(way).max((high - from).dot(way));
        Self { level, from, way, length, tolerance: tolerance(level), tested: f32::NEG_INFINITY, hits: Vec::new() }
    }

    /// Tests the triangles of the next stretch.
    fn go_further(&mut self) {
        let Self { level, from, way, .. } = *self;
        let end = self.length + self.tolerance;
        let start = self.tested.max(0.0);
        let size = self.tolerance / SAME_PLACE;
        let further = (GROWTH * start).max(FIRST_STRETCH * size).min(end);
        let [a, b] = [start - self.tolerance, further + self.tolerance].map(|distance| from + way * distance);
        let line = Extent::around(from, from + way * end);
        level.each_group_near([a.min(b), a.max(b)], |group, corners| {
            let entering = corners.map(|corner| (Vec3::from(corner) - from).dot(way));
            let entering = entering[0].min(entering[1]);
            if entering <= self.tested || entering > further {
                return;
            }
            for &triangle in group {
                let corners = level.triangle(triangle as usize);
                if Extent::of_triangle(corners).meets(&line) {
                    self.hits.extend(self.hit(triangle, corners));
                }
            }
        });
        self.tested = if further < end { further } else { f32::INFINITY };
        self.hits.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance).then(b.triangle.cmp(&a.triangle)));
    }

    fn hit(&self, triangle: u32, corners: [[f32; 3]; 3]) -> Option<Hit> {
        let [a, b, c] = corners.map(|corner| (Vec3::from(corner) - self.from).as_dvec3());
        let way = self.way.as_dvec3();
        let edges = [[b, c], [c, a], [a, b]];
        let weights = edges.map(|[start, end]| start.cross(end).dot(way));
        let sum: f64 = weights.iter().sum();
        let is_back = sum > 0.0;
        // A ray exactly through an edge meets just one of the two triangles that share it.
        let seen = |corner: DVec3| (corner - way * corner.dot(way)).to_array();
        let owns = |[start, end]: [DVec3; 2]| (seen(start) < seen(end)) == is_back;
        let is_within = |edge: usize| weights[edge] * sum > 0.0 || weights[edge] == 0.0 && owns(edges[edge]);
        let distance = (a * weights[0] + b * weights[1] + c * weights[2]).dot(way) / sum;
        ((0..3).all(is_within) && distance > 0.0).then_some(Hit { distance: distance as f32, triangle, is_back })
    }
}

impl Iterator for Ray<'_> {
    type Item = Crossing;

    fn next(&mut self) -> Option<Crossing> {
        let nearest = |hits: &[Hit]| hits.last().map_or(f32::INFINITY, |hit| hit.distance);
        while self.tested < nearest(&self.hits) + self.tolerance {
            self.go_further();
        }
        let distance = self.hits.last()?.distance;
        let mut crossing = Crossing { distance, net_backs: 0, back: None };
        while let Some(hit) = self.hits.pop_if(|hit| hit.distance <= distance + self.tolerance) {
            crossing.net_backs += if hit.is_back { 1 } else { -1 };
            crossing.back = crossing.back.or(hit.is_back.then_some(hit.triangle));
        }
        Some(crossing)
    }
}
