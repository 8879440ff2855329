//! All that the plain checker needs from a physics engine.

use crate::{RayHit, Sweep};

/// Questions about a level's collision, in one tile's coordinates.
pub(super) trait Queries: Send {
    /// The first surface, of either facing, within `length` of `from` along the unit vector `way`.
    /// Its normal is a unit vector.
    fn cast_ray(&self, from: [f32; 3], way: [f32; 3], length: f32) -> Option<RayHit>;

    /// Whether a cylinder touches anything, where it starts or on its way.
    fn touches(&self, sweep: &Sweep) -> bool;
}
