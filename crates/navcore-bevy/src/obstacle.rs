//! Obstacles that follow their entities.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec3};
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use navcore::{ChangeId, Volume};

use crate::Navigation;
use crate::faults::Faults;

/// Cuts its shape out of the ground, wherever its entity goes.
///
/// Like Bevy's meshes, it is centred on its `Transform`, and turns and scales with that and with its parents. One that
/// tilts counts as the upright box round it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct NavObstacle {
    size: Vec3,
    is_round: bool,
}

impl NavObstacle {
    /// A box, as `Cuboid::new` makes.
    pub fn cuboid(x_length: f32, y_length: f32, z_length: f32) -> Self {
        Self { size: Vec3::new(x_length, y_length, z_length), is_round: false }
    }

    /// A cylinder along Y, as `Cylinder::new` makes.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self { size: Vec3::new(2.0 * radius, height, 2.0 * radius), is_round: true }
    }

    /// Its three edges in the world, and its middle.
    pub(crate) fn frame(&self, transform: Affine3A) -> Affine3A {
        transform * Affine3A::from_scale(self.size)
    }

    pub(crate) fn volume(&self, frame: Affine3A, up: Vec3) -> Volume<'static> {
        let edges = [frame.x_axis, frame.y_axis, frame.z_axis].map(Vec3::from);
        let extent = |way: Vec3| edges.iter().map(|edge| edge.dot(way).abs()).sum::<f32>();
        let [x, y, z] = edges.map(|edge| edge.reject_from_normalized(up));
        let height = extent(up);
        let base = Vec3::from(frame.translation) - up * height / 2.0;
        if self.is_round && y.length() <= x.length() / 100.0 {
            return Volume::cylinder(base.into(), (x.length().max(z.length()) + y.length()) / 2.0, height);
        }
        let longest = [y, z].into_iter().fold(x, |most, edge| if edge.length() > most.length() { edge } else { most });
        let along = longest.normalize_or(up.any_orthonormal_vector());
        Volume::cuboid(base.into(), along.into(), [extent(along), extent(along.cross(up))], height)
    }
}

/// Each obstacle as it was last put in the maps.
pub(crate) type Placed = BTreeMap<Entity, (ChangeId, NavObstacle, Affine3A)>;

pub(crate) fn follow(
    mut navigation: ResMut<Navigation>,
    query: Query<(Entity, &NavObstacle)>,
    places: TransformHelper,
    mut faults: Faults,
) {
    let (up, tremble) = (navigation.up(), navigation.tremble());
    let Navigation { maps, obstacles, .. } = &mut *navigation;
    for (entity, (id, ..)) in obstacles.extract_if(.., |&entity, _| !query.contains(entity)) {
        faults.check(entity, "remove the obstacle", maps.remove(id));
    }
    for (entity, &obstacle) in &query {
        const TASK: &str = "place the obstacle";
        let Some(place) = faults.check(entity, TASK, places.compute_global_transform(entity)) else { continue };
        let frame = obstacle.frame(place.affine());
        let placed = match obstacles.get(&entity) {
            Some((_, was, old)) if *was == obstacle && old.abs_diff_eq(frame, tremble) => continue,
            Some(&(id, ..)) => maps.move_to(id, &obstacle.volume(frame, up)).map(|()| id),
            None => maps.add_obstacle(&obstacle.volume(frame, up)),
        };
        obstacles.extend(faults.check(entity, TASK, placed).map(|id| (entity, (id, obstacle, frame))));
    }
}
