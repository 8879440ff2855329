//! An index of things by place.

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::glamx::{DVec2, Vec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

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
