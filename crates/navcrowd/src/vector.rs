//! Points and velocities as seen from above.

use core::ops::{Add, Mul, Sub};

use navcore::Up;
use navcore::format::sqrt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector(pub f32, pub f32);

impl Vector {
    pub(crate) const ZERO: Self = Self(0.0, 0.0);

    pub(crate) fn of(point: [f32; 3], up: Up) -> Self {
        let [x, _, z] = up.to_y_up(point);
        Self(x, z)
    }

    pub(crate) fn at_height(self, height: f32, up: Up) -> [f32; 3] {
        up.from_y_up([self.0, height, self.1])
    }

    pub(crate) fn dot(self, other: Self) -> f32 {
        self.0 * other.0 + self.1 * other.1
    }

    /// Positive when `other` points to the left.
    pub(crate) fn cross(self, other: Self) -> f32 {
        self.0 * other.1 - self.1 * other.0
    }

    pub(crate) fn left(self) -> Self {
        Self(-self.1, self.0)
    }

    pub(crate) fn length(self) -> f32 {
        sqrt(self.dot(self))
    }

    /// Of length 1, unless it has no length.
    pub(crate) fn unit(self) -> Option<Self> {
        Some(self.length()).filter(|&length| length > 1e-18).map(|length| self * (1.0 / length))
    }

    pub(crate) fn at_most(self, length: f32) -> Self {
        if self.dot(self) > length * length { self * (length / self.length()) } else { self }
    }
}

impl Add for Vector {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Vector {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f32> for Vector {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}
