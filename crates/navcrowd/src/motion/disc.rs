//! A unit or an obstacle, as its neighbours see it.

use navcore::geometry::Vec2;

/// Another is in front of a unit if the cosine of its bearing is at least this: 60 degrees.
const IN_FRONT: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Disc {
    pub at: Vec2,
    pub height: f32,
    /// Others are on its floor if their heights are within this of its own.
    pub storey: f32,
    pub velocity: Vec2,
    /// The direction that it is trying to go in, or zero.
    pub way: Vec2,
    /// Whether it is trying to get anywhere. What the game moves counts as doing so.
    pub is_going: bool,
    pub radius: f32,
    /// How hard it is to turn aside. Infinite for what never gives way.
    pub weight: f32,
    /// False for a unit that is squeezing past others.
    pub is_solid: bool,
    /// Whether it is an obstacle that units plan round, and never squeeze past.
    pub is_standing: bool,
}

impl Disc {
    /// `feet` has Y up.
    pub(crate) fn new(feet: [f32; 3], velocity: Vec2, radius: f32, weight: f32) -> Self {
        Self {
            at: Vec2::of(feet),
            height: feet[1],
            storey: 0.0,
            way: Vec2::ZERO,
            is_going: true,
            velocity,
            radius,
            weight,
            is_solid: true,
            is_standing: false,
        }
    }

    /// Something that never gives way.
    pub(crate) fn obstacle(feet: [f32; 3], velocity: Vec2, radius: f32, is_standing: bool) -> Self {
        Self {
            way: velocity.unit().unwrap_or_default(),
            is_standing,
            ..Self::new(feet, velocity, radius, f32::INFINITY)
        }
    }

    pub(crate) fn is_obstacle(&self) -> bool {
        self.weight == f32::INFINITY
    }

    /// Whether this unit must keep clear of another disc.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        !self.is_obstacle() && (other.is_standing || (self.is_solid && other.is_solid))
    }

    /// Whether another is in front of it, on its way.
    pub(crate) fn faces(&self, other: &Self) -> bool {
        (other.at - self.at).unit().is_some_and(|bearing| bearing.dot(self.way) >= IN_FRONT)
    }

    /// The share of keeping clear of another that falls to this one.
    pub(crate) fn share(&self, other: &Self) -> f32 {
        if other.is_obstacle() { 1.0 } else { other.weight / (self.weight + other.weight) }
    }
}
