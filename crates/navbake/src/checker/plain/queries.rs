//! All that the plain checker needs from a physics engine.

use crate::Sweep;

/// Questions about a level's collision, in one tile's coordinates.
pub(super) trait Queries: Send {
    /// The first surface, of either facing, within `length` of `from` along the unit vector `way`.
    fn cast_ray(&self, from: [f32; 3], way: [f32; 3], length: f32) -> Option<RayHit>;

    /// Whether a cylinder touches anything, where it starts or on its way.
    fn touches(&self, sweep: &Sweep) -> bool;
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct RayHit {
    pub distance: f32,
    /// A unit vector, on either side of the surface.
    pub normal: [f32; 3],
}
