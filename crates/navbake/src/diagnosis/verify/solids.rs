//! Asks rapier whether a cylinder touches the level. It shares no geometry with the step checkers, so it can judge them.

use navcore::Up;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::glamx::DVec3;
use rapier3d::parry::math::Pose;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::details::intersection_test_support_map_support_map;
use rapier3d::parry::shape::{Cylinder, Triangle};

use super::{clip, upright};
use crate::Level;

/// An upright cylinder that moves with the feet.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub(super) radius: f64,
    /// Its bottom and top, above the feet.
    pub(super) heights: [f64; 2],
}

/// A level with Y up.
pub(super) struct Solids<'l> {
    level: &'l Level,
    up: Up,
    tree: Bvh,
}

impl<'l> Solids<'l> {
    pub(super) fn new(level: &'l Level, up: Up) -> Self {
        let boxes = level.triangles().map(|corners| {
            let [a, b, c] = corners.map(|corner| upright(up, corner).as_vec3());
            Aabb::new(a.min(b).min(c), a.max(b).max(c))
        });
        Self { level, up, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes.collect::<Vec<_>>()) }
    }

    pub(super) fn touch(&self, feet: DVec3, probe: Probe) -> bool {
        self.tops(feet, probe).next().is_some()
    }

    /// The height of the highest thing that a probe touches, as far as that is within the probe's box.
    pub(super) fn top(&self, feet: DVec3, probe: Probe) -> Option<f64> {
        self.tops(feet, probe).reduce(f64::max)
    }

    /// The greatest height, within a probe's box, of each triangle that the probe touches.
    ///
    /// Rapier errs on large triangles and far from the origin. So each triangle is moved and stretched until the probe
    /// is the unit cylinder, and is then cut down to that cylinder's box.
    fn tops(&self, feet: DVec3, Probe { radius, heights: [bottom, top] }: Probe) -> impl Iterator<Item = f64> {
        let centre = feet + DVec3::Y * bottom.midpoint(top);
        let half = DVec3::new(radius, (top - bottom) / 2.0, radius);
        let around = Aabb::new((centre - half).as_vec3(), (centre + half).as_vec3());
        let unit = Cylinder::new(1.0, 1.0);
        let mut piece = Vec::new();
        self.tree.leaves(move |node| bottom < top && node.aabb().intersects(&around)).filter_map(move |index| {
            piece.clear();
            piece.extend(self.level.triangle(index as usize).map(|corner| (upright(self.up, corner) - centre) / half));
            for axis in [1, 0, 2] {
                clip(&mut piece, |point| 1.0 - point[axis]);
                clip(&mut piece, |point| 1.0 + point[axis]);
            }
            let is_touched = (2..piece.len()).any(|last| {
                // What is left is within the cylinder's heights. Laid flat, it cannot merely graze an end.
                let [a, b, c] = [0, last - 1, last].map(|corner| piece[corner].with_y(0.0).as_vec3());
                intersection_test_support_map_support_map(&Pose::IDENTITY, &unit, &Triangle::new(a, b, c))
            });
            let highest = piece.iter().map(|point| point.y).reduce(f64::max)?;
            is_touched.then_some(centre.y + highest * half.y)
        })
    }
}
