//! How quickly a unit can change its speed and its heading.

use crate::BadInput;
use crate::geometry::{Vec2, sqrt};

/// How a unit speeds up, slows down, turns and stops. By default it does each at once, and goes all the way.
///
/// It serves a [`PathIterator`](crate::PathIterator::set_handling), a [`Walker`](crate::behaviour::Walker) and a member of
/// a crowd. Its values are checked there: a rate must be above zero, and may be infinite.
///
/// ```
/// let soldier = navcore::Handling::new().acceleration(8.0).braking(12.0).turn_rate(540_f32.to_radians());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    acceleration: f32,
    braking: f32,
    turn_rate: f32,
    stopping_distance: f32,
}

crate::saved!(Handling { acceleration, braking, turn_rate, stopping_distance });

impl Default for Handling {
    fn default() -> Self {
        Self::new()
    }
}

impl Handling {
    /// No limits.
    pub const fn new() -> Self {
        Self { acceleration: f32::INFINITY, braking: f32::INFINITY, turn_rate: f32::INFINITY, stopping_distance: 0.0 }
    }

    /// The most speed that it gains in a second, in game units a second.
    #[must_use]
    pub const fn acceleration(self, acceleration: f32) -> Self {
        Self { acceleration, ..self }
    }

    /// The most speed that it loses in a second. It begins to slow early enough to stop where it should.
    #[must_use]
    pub const fn braking(self, braking: f32) -> Self {
        Self { braking, ..self }
    }

    /// How fast its heading changes, in radians a second. It slows while it faces away from where it is going.
    #[must_use]
    pub const fn turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
    }

    /// It has arrived once it is this near to its goal, as measured along its way.
    ///
    /// For a unit that goes as near as it can to a goal that it cannot reach, it is the range of a [`Target`](crate::Target).
    #[must_use]
    pub const fn stopping_distance(self, stopping_distance: f32) -> Self {
        Self { stopping_distance, ..self }
    }
}

/// The arithmetic of a step, which `navcrowd` shares.
#[doc(hidden)]
impl Handling {
    pub fn check(&self) -> Result<(), BadInput> {
        let rates = [("acceleration", self.acceleration), ("braking", self.braking), ("turn rate", self.turn_rate)];
        for (what, rate) in rates {
            if rate.is_nan() {
                return Err(BadInput::NotFinite(what));
            }
            if rate <= 0.0 {
                return Err(BadInput::OutOfRange(what));
            }
        }
        BadInput::check_amount("stopping distance", self.stopping_distance)
    }

    /// How much further it goes, with this far left to its goal.
    #[inline]
    pub fn to_go(&self, distance_left: f32) -> f32 {
        (distance_left - self.stopping_distance).max(0.0)
    }

    /// What [`stopping_distance`](Self::stopping_distance) was given.
    #[inline]
    pub fn range(&self) -> f32 {
        self.stopping_distance
    }

    /// The greatest speed from which it can slow to `speed` within a distance.
    #[inline]
    pub fn approach(&self, speed: f32, distance: f32) -> f32 {
        if self.braking == f32::INFINITY { f32::INFINITY } else { sqrt(speed * speed + 2.0 * self.braking * distance) }
    }

    /// The velocity that it has some seconds after `from`, if it wants `to`.
    #[inline]
    pub fn accelerate(&self, from: Vec2, to: Vec2, seconds: f32) -> Vec2 {
        let change = to - from;
        let most = seconds * if change.dot(from) < 0.0 { self.braking } else { self.acceleration };
        if change.length_squared() <= most * most { to } else { from + change.at_most(most) }
    }

    /// The share of its speed that it keeps while it faces one way and must go another.
    #[inline]
    pub fn alignment(&self, heading: Vec2, way: Vec2) -> f32 {
        if self.turn_rate == f32::INFINITY || heading == way { 1.0 } else { heading.dot(way).clamp(0.0, 1.0) }
    }

    /// The heading that it has some seconds after `from`, if it wants `to`.
    #[inline]
    pub fn turn(&self, from: Vec2, to: Vec2, seconds: f32) -> Vec2 {
        let radians = self.turn_rate * seconds;
        if radians >= core::f32::consts::PI {
            return to;
        }
        // Three terms of each series are enough for a quarter of the angle, which is then doubled twice.
        let quarter = radians / 4.0;
        let square = quarter * quarter;
        let small = Vec2::new(
            1.0 - square / 2.0 + square * square / 24.0,
            quarter * (1.0 - square / 6.0 + square * square / 120.0),
        );
        let turn = (0..2).fold(small, |half, _| half * half.x + half.left() * half.z);
        if from.dot(to) > 0.0 && turn.x > 0.0 && from.cross(to).abs() <= turn.z || from.dot(to) > turn.x {
            return to;
        }
        (from * turn.x + from.left() * turn.z.copysign(from.cross(to))).unit().unwrap_or(to)
    }
}
