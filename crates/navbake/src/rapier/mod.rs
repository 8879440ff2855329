//! Makes a [`Level`] from a rapier scene.
//!
//! This is the one module whose signatures name another crate's types. It takes those of rapier3d 0.36 for ever, and
//! re-exports that version as [`rapier3d`]. A later rapier would get a module of its own.

mod shapes;

pub use rapier3d;
use rapier3d::prelude::{Aabb, Collider, ColliderHandle, ColliderSet, InteractionGroups};

use crate::{Level, LevelError};
use shapes::Tessellator;

/// A centimetre, in a game that counts in metres: well under a person's cell.
const DEFAULT_TOLERANCE: f32 = 0.01;

type Filter<'a> = dyn Fn(ColliderHandle, &Collider) -> bool + 'a;

/// The colliders that make up a level. Sensors and disabled colliders are always left out.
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
    filter: Box<Filter<'a>>,
    tolerance: f32,
    half_space_box: Option<[[f32; 3]; 2]>,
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
    /// All the solid colliders of a set, where they are now.
    ///
    /// Step the scene first: only a step moves a collider to where its body has been put, or disables it with its body.
    pub fn new(colliders: &'a ColliderSet) -> Self {
        let filter = Box::new(|_, _: &Collider| true);
        Self { colliders, groups: None, filter, tolerance: DEFAULT_TOLERANCE, half_space_box: None }
    }

    /// Keeps only what a character with these collision groups collides with. By default, groups are not looked at.
    #[must_use]
    pub fn groups(self, groups: InteractionGroups) -> Self {
        Self { groups: Some(groups), ..self }
    }

    /// Keeps only the colliders for which `keep` is true, such as those of fixed bodies.
    #[must_use]
    pub fn filter(self, keep: impl Fn(ColliderHandle, &Collider) -> bool + 'a) -> Self {
        Self { filter: Box::new(keep), ..self }
    }

    /// How far triangles may stand outside a curved shape, in the game's units. Default 0.01. They are never inside it.
    ///
    /// A circle has at most 128 sides, so a very large shape may stand out by up to 0.13% of its radius instead.
    #[must_use]
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Turns each half-space into a square that covers at least its part of this box. Without it, one is an error.
    #[must_use]
    pub fn half_spaces_within(self, min: [f32; 3], max: [f32; 3]) -> Self {
        Self { half_space_box: Some([min, max]), ..self }
    }

    /// Turns the colliders into triangles.
    ///
    /// # Errors
    /// If a collider that is kept is a segment, a polyline, a custom shape or an unbounded half-space, or is not
    /// finite; if none is kept; or if the tolerance is not positive.
    pub fn level(&self) -> Result<Level, SceneError> {
        Level::from_triangles(&self.triangles(None)?).map_err(|error| SceneError::Level { error })
    }

    /// At least the triangles that meet a box.
    pub(crate) fn triangles(&self, window: Option<Aabb>) -> Result<Vec<[[f32; 3]; 3]>, SceneError> {
        if !(self.tolerance > 0.0 && self.tolerance.is_finite()) {
            return Err(SceneError::Tolerance { tolerance: self.tolerance });
        }
        let tessellator = Tessellator { tolerance: self.tolerance, half_space_box: self.half_space_box, window };
        let mut triangles = Vec::new();
        for (handle, collider) in self.colliders.iter_enabled() {
            let blocks = !collider.is_sensor() && self.groups.is_none_or(|own| own.test(collider.collision_groups()));
            if blocks && (self.filter)(handle, collider) {
                let added = tessellator.add(collider.shape(), collider.position(), &mut triangles);
                added.map_err(|cause| SceneError::Collider { handle, cause })?;
            }
        }
        Ok(triangles)
    }
}
