//! Asks rapier whether a cylinder touches the level. It shares no geometry with the step checkers, so it can judge them.

use std::f64::consts::TAU;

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

/// The highest point at which a triangle is in a probe.
pub(super) struct Contact {
    pub(super) point: DVec3,
    /// The triangle's, of unit length. It does not point down.
    pub(super) normal: DVec3,
}

/// For contacts, a probe is a prism with this many sides.
const SIDES: u32 = 16;

/// A level with Y up.
pub(super) struct Solids<'l> {
    level: &'l Level,
    up: Up,
    tree: Bvh,
    /// The outward normals of the prism that stands for a probe.
    sides: [DVec3; SIDES as usize],
}

impl<'l> Solids<'l> {
    pub(super) fn new(level: &'l Level, up: Up) -> Self {
        let boxes = level.triangles().map(|corners| {
            let [a, b, c] = corners.map(|corner| upright(up, corner).as_vec3());
            Aabb::new(a.min(b).min(c), a.max(b).max(c))
        });
        let sides = std::array::from_fn(|side| {
            let (sin, cos) = libm::sincos(TAU * side as f64 / f64::from(SIDES));
            DVec3::new(cos, 0.0, sin)
        });
        Self { level, up, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes.collect::<Vec<_>>()), sides }
    }

    pub(super) fn touch(&self, feet: DVec3, probe: Probe) -> bool {
        self.tops(feet, probe).next().is_some()
    }

    /// The height of the highest thing that a probe touches, as far as that is within the probe's box.
    pub(super) fn top(&self, feet: DVec3, probe: Probe) -> Option<f64> {
        self.tops(feet, probe).reduce(f64::max)
    }

    /// A contact for each triangle that a probe touches.
    pub(super) fn contacts(&self, feet: DVec3, probe: Probe) -> impl Iterator<Item = Contact> {
        let [bottom, top] = probe.heights;
        self.near(feet, probe).filter_map(move |[a, b, c]| {
            let mut piece = vec![a - feet, b - feet, c - feet];
            clip(&mut piece, |point| point.y - bottom);
            clip(&mut piece, |point| top - point.y);
            self.sides.iter().for_each(|side| clip(&mut piece, |point| probe.radius - side.dot(point)));
            let point = feet + piece.into_iter().max_by(|a, b| a.y.total_cmp(&b.y))?;
            let normal = (b - a).cross(c - a).try_normalize()?;
            Some(Contact { point, normal: normal * normal.y.signum() })
        })
    }

    /// The triangles whose boxes meet a probe's.
    fn near(&self, feet: DVec3, Probe { radius, heights: [bottom, top] }: Probe) -> impl Iterator<Item = [DVec3; 3]> {
        let [low, high] = [DVec3::new(-radius, bottom, -radius), DVec3::new(radius, top, radius)];
        let around = Aabb::new((feet + low).as_vec3(), (feet + high).as_vec3());
        let leaves = self.tree.leaves(move |node| bottom < top && node.aabb().intersects(&around));
        leaves.map(|index| self.level.triangle(index as usize).map(|corner| upright(self.up, corner)))
    }

    /// The greatest height, within a probe's box, of each triangle that the probe touches.
    ///
    /// Rapier errs on large triangles and far from the origin. So each triangle is moved and stretched until the probe
    /// is the unit cylinder, and is then cut down to that cylinder's box.
    fn tops(&self, feet: DVec3, probe: Probe) -> impl Iterator<Item = f64> {
        let Probe { radius, heights: [bottom, top] } = probe;
        let centre = feet + DVec3::Y * bottom.midpoint(top);
        let half = DVec3::new(radius, (top - bottom) / 2.0, radius);
        let unit = Cylinder::new(1.0, 1.0);
        let mut piece = Vec::new();
        self.near(feet, probe).filter_map(move |corners| {
            piece.clear();
            piece.extend(corners.map(|corner| (corner - centre) / half));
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
