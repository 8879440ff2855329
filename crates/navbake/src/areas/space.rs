//! The coordinates that areas are compared with sectors in, and an index of things by place.

use navcore::format::{Frame, TICKS_PER_CELL};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::glamx::{DVec2, Vec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// Turns game points into ticks from the map's origin, and local heights.
#[derive(Clone, Copy)]
pub(crate) struct Ticks {
    pub frame: Frame,
    pub cell: f32,
}

impl Ticks {
    pub(crate) fn of(&self, point: [f32; 3]) -> (DVec2, f32) {
        let turned = self.frame.up.to_y_up(point);
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(turned[axis]) - self.frame.origin[axis]);
        (DVec2::new(x, z) * f64::from(TICKS_PER_CELL) / f64::from(self.cell), y as f32)
    }
}

/// Finds things by their bounds as seen from above.
#[derive(Default)]
pub(super) struct Index(Bvh);

impl Index {
    pub(super) fn new(bounds: impl Iterator<Item = [DVec2; 2]>) -> Self {
        Self(Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds.map(aabb).collect::<Vec<_>>()))
    }

    /// The numbers of the things that may touch some bounds, rising.
    pub(super) fn near(&self, bounds: [DVec2; 2]) -> Vec<usize> {
        let mut found: Vec<usize> = self.0.intersect_aabb(&aabb(bounds)).map(|number| number as usize).collect();
        found.sort_unstable();
        found
    }
}

fn aabb([low, high]: [DVec2; 2]) -> Aabb {
    Aabb::new(Vec3::new(low.x as f32, 0.0, low.y as f32), Vec3::new(high.x as f32, 1.0, high.y as f32))
}
