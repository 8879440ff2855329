//! Makes a [`Level`] from a rapier scene.
//!
//! This is the one module whose signatures name another crate's types. It re-exports the version that it takes as
//! [`rapier3d`].

mod shapes;

pub use rapier3d;
use rapier3d::prelude::{
    Aabb, Collider, ColliderHandle, ColliderSet, InteractionGroups, Pose, RigidBody, RigidBodySet, Shape,
};

use crate::level::engine::Reason;
use crate::{Adjustment, Level, LevelError};
use shapes::Tessellator;

/// A centimetre, in a game that counts in metres: well under a person's cell.
const DEFAULT_TOLERANCE: f32 = 0.01;

type Filter<'a> = dyn Fn(ColliderHandle, &Collider) -> bool + 'a;

/// The colliders that make up a level. Sensors and disabled colliders are always left out, and by default so are
/// those of dynamic and kinematic [bodies](Self::bodies).
///
/// Baking [everywhere](crate::Settings::everywhere) leaves out the inside of a solid shape, and of a closed mesh whose
/// faces look outward.
///
/// ```
/// use navbake::rapier::{Scene, rapier3d::prelude::*};
/// let mut colliders = ColliderSet::new();
/// colliders.insert(ColliderBuilder::cuboid(5.0, 0.5, 5.0));
/// assert_eq!(Scene::new(&colliders).level()?.bounds(), [[-5.0, -0.5, -5.0], [5.0, 0.5, 5.0]]);
/// # Ok::<(), navbake::rapier::SceneError>(())
/// ```
pub struct Scene<'a> {
    colliders: &'a ColliderSet,
    groups: Option<InteractionGroups>,
    bodies: Option<&'a RigidBodySet>,
    filter: Option<Box<Filter<'a>>>,
    keep: Option<Box<Filter<'a>>>,
    tolerance: f32,
    half_space_box: Option<[[f32; 3]; 2]>,
}

/// A collider's shape, and where it is.
struct Placed<'a> {
    handle: ColliderHandle,
    shape: &'a dyn Shape,
    pose: Pose,
}

/// The colliders that block the agent, and the record of those that were left out because they move.
#[derive(Default)]
struct Choice<'a> {
    colliders: Vec<Placed<'a>>,
    adjustments: Vec<Adjustment>,
}

/// Why a rapier scene makes no level.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A collider cannot be turned into triangles.
    #[error("collider {} (generation {}): {cause}", handle.into_raw_parts().0, handle.into_raw_parts().1)]
    #[non_exhaustive]
    Collider {
        /// Which one.
        handle: ColliderHandle,
        /// Why not, and the way out.
        cause: String,
    },
    /// The tolerance is not a positive length.
    #[error("tolerance is {tolerance}, but must be finite and above 0")]
    #[non_exhaustive]
    Tolerance {
        /// What was given.
        tolerance: f32,
    },
    /// The colliders that were kept have no triangles, or too many.
    #[error("the colliders that block the agent make no level: {error}")]
    #[non_exhaustive]
    Level {
        /// Why not.
        error: LevelError,
    },
}

impl<'a> Scene<'a> {
    /// All the solid colliders of a set, where they are now. If any has a body, give the [`bodies`](Self::bodies) too.
    pub fn new(colliders: &'a ColliderSet) -> Self {
        Self {
            colliders,
            groups: None,
            bodies: None,
            filter: None,
            keep: None,
            tolerance: DEFAULT_TOLERANCE,
            half_space_box: None,
        }
    }

    /// The bodies that the colliders belong to, so that those which move are left out, and the rest are where their
    /// bodies were last put, even if the scene has not been stepped since.
    ///
    /// A collider does not say whether its body moves. So without this, one that has a body is an error, unless a
    /// [`filter`](Self::filter) makes the choice.
    #[must_use]
    pub fn bodies(self, bodies: &'a RigidBodySet) -> Self {
        Self { bodies: Some(bodies), ..self }
    }

    /// Takes the colliders for which `keep` is true although their bodies move, such as a lift's platform.
    #[must_use]
    pub fn keep(self, keep: impl Fn(ColliderHandle, &Collider) -> bool + 'a) -> Self {
        Self { keep: Some(Box::new(keep)), ..self }
    }

    /// Keeps only what a character with these collision groups collides with. By default, groups are not looked at.
    #[must_use]
    pub fn groups(self, groups: InteractionGroups) -> Self {
        Self { groups: Some(groups), ..self }
    }

    /// Keeps only the colliders for which `keep` is true.
    ///
    /// Without [`bodies`](Self::bodies), the filter alone decides whether a collider that has a body is taken. Step the
    /// scene first in that case, because rapier moves a collider to its body's position only in a step.
    #[must_use]
    pub fn filter(self, keep: impl Fn(ColliderHandle, &Collider) -> bool + 'a) -> Self {
        Self { filter: Some(Box::new(keep)), ..self }
    }

    /// How far triangles may stand outside a curved shape, in the game's units. Default 0.01. They are never inside it.
    ///
    /// A circle has at most 128 sides, so a very large shape may stand out by up to 0.13% of its radius instead.
    #[must_use]
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Turns each half-space into a square that covers at least its part of this box. By default it covers the
    /// other colliders, with a margin of a tenth of the longest side of their bounding box.
    #[must_use]
    pub fn half_spaces_within(self, min: [f32; 3], max: [f32; 3]) -> Self {
        Self { half_space_box: Some([min, max]), ..self }
    }

    /// Turns the colliders into triangles.
    ///
    /// # Errors
    /// If a collider that is kept is a segment, a polyline or a custom shape, is not finite, or has a body that is
    /// not known; if none is kept, or only half-spaces with no box; or if the tolerance is not positive.
    pub fn level(&self) -> Result<Level, SceneError> {
        let Choice { colliders, adjustments } = self.choose()?;
        let triangles = self.tessellate(&colliders, None)?;
        let mut level = Level::from_triangles(&triangles).map_err(|error| SceneError::Level { error })?;
        level.adjustments = adjustments;
        Ok(level)
    }

    /// At least the triangles that meet a box.
    pub(crate) fn triangles(&self, window: Option<Aabb>) -> Result<Vec<[[f32; 3]; 3]>, SceneError> {
        self.tessellate(&self.choose()?.colliders, window)
    }

    fn choose(&self) -> Result<Choice<'a>, SceneError> {
        let mut choice = Choice::default();
        for (handle, collider) in self.colliders.iter_enabled() {
            let blocks = !collider.is_sensor() && self.groups.is_none_or(|own| own.test(collider.collision_groups()));
            if !blocks || self.filter.as_ref().is_some_and(|filter| !filter(handle, collider)) {
                continue;
            }
            let is_kept = self.keep.as_ref().is_some_and(|keep| keep(handle, collider));
            let body = self.body_of(collider).map_err(|cause| SceneError::Collider { handle, cause: cause.into() })?;
            if body.is_some_and(|body| !body.is_enabled()) {
                continue;
            }
            let moves = body.is_some_and(|body| !body.is_fixed()) || collider.deformable_mesh_ref().is_some();
            if is_kept || !moves {
                let on_body = body.zip(collider.position_wrt_parent()).map(|(body, within)| *body.position() * *within);
                let pose = on_body.unwrap_or(*collider.position());
                choice.colliders.push(Placed { handle, shape: collider.shape(), pose });
            } else {
                let name = format!("collider {}", handle.into_raw_parts().0);
                choice.adjustments.push(Adjustment { reason: Reason::Moves, name });
            }
        }
        Ok(choice)
    }

    fn body_of(&self, collider: &Collider) -> Result<Option<&'a RigidBody>, &'static str> {
        let Some(body) = collider.parent() else { return Ok(None) };
        match self.bodies {
            Some(bodies) => bodies.get(body).map(Some).ok_or("its body is not in the set given to Scene::bodies"),
            None if self.filter.is_some() => Ok(None),
            None => Err("it has a body, which may be one that moves\n  give the RigidBodySet to Scene::bodies"),
        }
    }

    fn tessellate(&self, colliders: &[Placed<'_>], window: Option<Aabb>) -> Result<Vec<[[f32; 3]; 3]>, SceneError> {
        if !(self.tolerance > 0.0 && self.tolerance.is_finite()) {
            return Err(SceneError::Tolerance { tolerance: self.tolerance });
        }
        let extent = shapes::extent(colliders.iter().map(|placed| placed.shape.compute_aabb(&placed.pose)));
        let tessellator =
            Tessellator { tolerance: self.tolerance, half_space_box: self.half_space_box, extent, window };
        let mut triangles = Vec::new();
        for &Placed { handle, shape, pose } in colliders {
            let added = tessellator.add(shape, &pose, &mut triangles);
            added.map_err(|cause| SceneError::Collider { handle, cause })?;
        }
        Ok(triangles)
    }
}
