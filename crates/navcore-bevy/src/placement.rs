//! Between an agent's `Transform` and its place in the crowd.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};
use bevy_transform::helper::TransformHelper;
use navcore::{Filter, Map};
use navcrowd::{CrowdError, Member};

#[derive(SystemParam)]
pub(crate) struct Parents<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    places: TransformHelper<'w, 's>,
}

impl Parents<'_, '_> {
    /// The frame that an entity's `Transform` is in. Without a parent that has a place, it is the world's.
    pub(crate) fn frame_of(&self, entity: Entity) -> GlobalTransform {
        let parent = self.parents.get(entity).ok().map(ChildOf::parent);
        parent.and_then(|parent| self.places.compute_global_transform(parent).ok()).unwrap_or_default()
    }
}

/// Gives a `Transform` in a parent's frame a place and a heading in the world.
pub(crate) fn posed(
    transform: Transform,
    parent: &GlobalTransform,
    origin: Vec3,
    heading: Vec3,
    up: Vec3,
) -> Transform {
    let translation = parent.affine().inverse().transform_point3(origin);
    let rotation = parent.rotation().inverse() * Transform::IDENTITY.looking_to(heading, up).rotation;
    // A parent that is scaled to nothing has no inverse.
    if translation.is_finite() { Transform { translation, rotation, ..transform } } else { transform }
}

/// Whether the game has moved an agent so far that it must be put on the map afresh. A shorter move cannot be meant to
/// cross a wall, which keeps the feet a radius away on each side, or to reach another floor.
pub(crate) fn is_teleport(map: &Map<'_>, shift: Vec3, up: Vec3) -> bool {
    let rise = shift.dot(up).abs();
    let aside = shift.reject_from_normalized(up).length();
    !shift.is_finite() || aside > map.agent_radius() || rise > map.agent_height() / 2.0
}

/// Moves an agent a little way along the ground. It keeps its route and its speed, and a jump goes on unchanged.
pub(crate) fn push(
    member: &mut Member,
    map: &Map<'_>,
    filter: &Filter,
    by: Vec3,
    seconds: f32,
) -> Result<(), CrowdError> {
    let feet = member.position();
    // One that an obstacle covers is left to walk out.
    if by == Vec3::ZERO || member.portal().is_some() || map.way_out(feet)?.is_some() {
        return Ok(());
    }
    // It may stand in a chunk that is not loaded.
    let Ok(from) = map.locate(feet) else { return Ok(()) };
    let pushed = map.slide(&from, (Vec3::from(feet) + by).into(), filter)?.position();
    // A driven member keeps one velocity for the whole update, which must not take it past its next turn or its goal.
    let mut velocity = Vec3::from(member.wanted_velocity());
    if let Some(corner) = member.next_corner().filter(|_| seconds > 0.0) {
        velocity = velocity.clamp_length_max(Vec3::from(corner).distance(pushed.into()) / seconds);
    }
    member.drive(map, pushed, velocity.into())
}
