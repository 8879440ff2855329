//! All that the plain checker needs from a physics engine.

/// Questions about a level's collision, in one tile's coordinates.
pub(super) trait Queries: Send {
    /// The first surface, of either facing, within `length` of `from` along the unit vector `way`.
    fn cast_ray(&self, from: [f32; 3], way: [f32; 3], length: f32) -> Option<RayHit>;

    /// Whether a cylinder touches anything, where it starts or as it moves `by`. That may be zero.
    fn cast_cylinder(&self, cylinder: Cylinder, by: [f32; 3]) -> bool;
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct RayHit {
    pub distance: f32,
    /// A unit vector, on either side of the surface.
    pub normal: [f32; 3],
}

/// An upright cylinder.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cylinder {
    /// The middle of its underside.
    pub base: [f32; 3],
    pub radius: f32,
    pub height: f32,
}
