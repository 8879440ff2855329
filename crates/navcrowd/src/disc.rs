//! A unit or an obstacle, as its neighbours see it.

use crate::vector::Vector;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Disc {
    pub at: Vector,
    pub height: f32,
    pub velocity: Vector,
    pub radius: f32,
    /// How hard it is to turn aside. Infinite for what never gives way.
    pub weight: f32,
}

impl Disc {
    /// The share of keeping clear of another that falls to this one.
    pub(crate) fn share(&self, other: &Self) -> f32 {
        if other.weight == f32::INFINITY { 1.0 } else { other.weight / (self.weight + other.weight) }
    }
}
