//! Trigonometry that gives the same bits on every platform, so that a bake's bytes do too. That of `std` does not.

use nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector3};
use rapier3d::parry::math::Vec2;

/// The unit vector at an angle from +X.
pub(crate) fn direction(radians: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(radians);
    Vec2::new(cosine, sine)
}

/// How much a slope rises for each unit of distance.
pub(crate) fn gradient(degrees: f32) -> f32 {
    libm::tan(f64::from(degrees).to_radians()) as f32
}

/// A turn about a unit vector, by the right-hand rule.
pub(crate) fn rotation(axis: Vector3<f64>, radians: f64) -> Matrix3<f64> {
    let (sine, cosine) = libm::sincos(radians / 2.0);
    UnitQuaternion::new_unchecked(Quaternion::from_parts(cosine, axis * sine)).to_rotation_matrix().into_inner()
}
