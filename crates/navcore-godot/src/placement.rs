//! A map is baked in its region's own space, so that a scene can be put anywhere. Scripts speak in global space.

use godot::prelude::*;

use crate::errors::Outcome;

/// How far a basis may be from a pure turn about Y.
const TOLERANCE: f32 = 1e-3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Placement {
    to_global: Transform3D,
    to_map: Transform3D,
}

impl Placement {
    pub(crate) fn new(to_global: Transform3D) -> Outcome<Self> {
        let across = to_global.basis.col_a();
        let level = Vector3::new(across.x, 0.0, across.z).normalized_or_zero();
        let upright = [level, Vector3::UP, level.cross(Vector3::UP)];
        let is_upright = to_global.basis.to_cols().iter().zip(upright).all(|(a, b)| a.distance_to(b) < TOLERANCE);
        if !is_upright || level == Vector3::ZERO || !to_global.origin.is_finite() {
            return Err("a region may be moved, and turned about Y, but not tilted or scaled".into());
        }
        Ok(Self { to_global, to_map: to_global.affine_inverse() })
    }

    pub(crate) fn map_point(&self, point: Vector3) -> [f32; 3] {
        (self.to_map * point).to_array()
    }

    pub(crate) fn map_direction(&self, direction: Vector3) -> [f32; 3] {
        (self.to_map.basis * direction).to_array()
    }

    pub(crate) fn global_point(&self, point: [f32; 3]) -> Vector3 {
        self.to_global * Vector3::from_array(point)
    }

    pub(crate) fn global_direction(&self, direction: [f32; 3]) -> Vector3 {
        self.to_global.basis * Vector3::from_array(direction)
    }
}
