//! What a game's own collision engine must answer.

use crate::Sweep;

/// A game's own collision, from which [`CollisionChecker`](crate::CollisionChecker) makes a step checker.
///
/// Points, directions and lengths are all in the game's coordinates and axes. Answers must depend on the question
/// alone, and should leave out whatever moves or does not block a character.
pub trait Collision: Sync {
    /// The least and greatest coordinates of the level.
    fn bounds(&self) -> [[f32; 3]; 2];

    /// The first surface within `length` of `from`, along the unit vector `direction`.
    ///
    /// A ray that starts inside a solid may hit it at distance 0, hit it on the way out, or ignore it.
    fn cast_ray(&self, from: [f32; 3], direction: [f32; 3], length: f32) -> Option<RayHit>;

    /// Whether a sphere touches anything as its centre moves between two points, which may be the same.
    ///
    /// **What it overlaps at the start counts.** If the engine's cast ignores that, add an overlap test.
    fn cast_sphere(&self, from: [f32; 3], to: [f32; 3], radius: f32) -> bool;

    /// The same for a cylinder that stands along the game's up axis, if the engine can cast one.
    ///
    /// With the default, `None`, spheres cover the cylinder. That is slower, and reaches up to a tenth of the agent's
    /// radius beyond its side and its ends.
    fn cast_cylinder(&self, sweep: &Sweep) -> Option<bool> {
        let _ = sweep;
        None
    }
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    pub(super) distance: f32,
    pub(super) normal: [f32; 3],
}

impl RayHit {
    /// A hit at a distance from 0 to the ray's length. The normal is a unit vector on either side of the surface, and
    /// is not read when the distance is 0. Anything else fails the bake with [`Checker`](crate::BakeErrorKind::Checker).
    pub fn new(distance: f32, normal: [f32; 3]) -> Self {
        Self { distance, normal }
    }
}
