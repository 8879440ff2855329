//! Answers the primitive queries with rapier.

use rapier3d::parry::math::{Pose, Vec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{DefaultQueryDispatcher, Ray, ShapeCastOptions};
use rapier3d::parry::shape;
use rapier3d::prelude::{ColliderBuilder, ColliderSet, QueryFilter, QueryPipeline, RigidBodySet};

use super::queries::Queries;
use crate::{Level, RayHit, Sweep, Tile};

/// Rapier misses large triangles and finds false overlaps with them, so no side is longer than this part of a tile.
const LONGEST_SIDE: f32 = 1.0 / 8.0;
/// In a level that is far taller than a tile is wide, sides may be this part of its height, which bounds their number.
const LONGEST_IN_TALL_LEVEL: f32 = 1.0 / 256.0;

/// The triangles around one tile as colliders. They are in the tile's coordinates, where rapier is precise.
pub(super) struct World {
    bodies: RigidBodySet,
    colliders: ColliderSet,
    tree: Bvh,
}

impl World {
    /// Takes what is within `margin` of a tile, from a level that lies between two heights.
    pub(super) fn new(level: &Level, tile: &Tile, margin: f32, [bottom, top]: [f32; 2]) -> Self {
        let longest = (LONGEST_SIDE * tile.size()).max(LONGEST_IN_TALL_LEVEL * (top - bottom));
        let (mut colliders, mut boxes, mut pending) = (ColliderSet::new(), Vec::new(), Vec::new());
        for triangle in level.triangles() {
            pending.push(triangle.map(|corner| Vec3::from(tile.from_game(corner)).as_dvec3()));
            while let Some(corners) = pending.pop() {
                let [a, b, c] = corners.map(|corner| corner.as_vec3());
                let (low, high) = (a.min(b).min(c), a.max(b).max(c));
                if high.x.min(high.z) < -margin || low.x.max(low.z) > tile.size() + margin {
                    continue;
                }
                let side = |first: usize| corners[first].distance(corners[(first + 1) % 3]);
                let first = (0..3).fold(0, |best, next| if side(next) > side(best) { next } else { best });
                let [from, to, apex] = [0, 1, 2].map(|offset| corners[(first + offset) % 3]);
                if (to - from).cross(apex - from).try_normalize().is_none() {
                    continue;
                }
                if side(first) > f64::from(longest) {
                    let middle = (from + to) / 2.0;
                    pending.extend([[from, middle, apex], [middle, to, apex]]);
                } else {
                    let collider = ColliderBuilder::triangle(a, b, c).build();
                    boxes.push(collider.compute_aabb());
                    colliders.insert(collider);
                }
            }
        }
        Self { bodies: RigidBodySet::new(), colliders, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes) }
    }

    fn pipeline(&self) -> QueryPipeline<'_> {
        let Self { bodies, colliders, tree } = self;
        QueryPipeline { dispatcher: &DefaultQueryDispatcher, bvh: tree, bodies, colliders, filter: QueryFilter::new() }
    }
}

impl Queries for World {
    fn cast_ray(&self, from: [f32; 3], way: [f32; 3], length: f32) -> Option<RayHit> {
        let (_, hit) = self.pipeline().cast_ray_and_get_normal(&Ray::new(from.into(), way.into()), length, false)?;
        Some(RayHit { distance: hit.time_of_impact, normal: hit.normal.into() })
    }

    fn touches(&self, &Sweep { from, to, radius, height }: &Sweep) -> bool {
        let (pipeline, shape) = (self.pipeline(), shape::Cylinder::new(height / 2.0, radius));
        let pose = Pose::from_translation(Vec3::from(from) + Vec3::Y * (height / 2.0));
        if from == to {
            return pipeline.intersect_shape(pose, &shape).next().is_some();
        }
        pipeline
            .cast_shape(
                &pose,
                Vec3::from(to) - Vec3::from(from),
                &shape,
                ShapeCastOptions::with_max_time_of_impact(1.0),
            )
            .is_some()
    }
}
