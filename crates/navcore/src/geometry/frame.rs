//! Inside a map Y is up and the origin is nearby, whatever the game's axes are.

use core::fmt;
use core::str::FromStr;

use super::{Vec2, between, distance};

/// The axis that points up in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Up {
    /// Positive Y, as in Bevy, Godot and Unity.
    #[default]
    Y,
    /// Positive Z, as in Unreal and Blender.
    Z,
    /// Negative Y.
    NegY,
}

impl Up {
    /// Turns a point or direction in these axes so that Y is up.
    #[inline]
    pub fn to_y_up(self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        match self {
            Self::Y => [x, y, z],
            Self::Z => [x, z, 0.0 - y],
            Self::NegY => [x, 0.0 - y, 0.0 - z],
        }
    }

    /// The reverse of [`to_y_up`](Self::to_y_up).
    #[inline]
    pub fn from_y_up(self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        match self {
            Self::Z => [x, 0.0 - z, y],
            Self::Y | Self::NegY => self.to_y_up([x, y, z]),
        }
    }

    /// A game point or direction as seen from above.
    #[inline]
    #[doc(hidden)]
    pub fn horizontal(self, point: [f32; 3]) -> Vec2 {
        Vec2::of(self.to_y_up(point))
    }

    /// A level direction in the game's axes.
    #[inline]
    #[doc(hidden)]
    pub fn level(self, direction: Vec2) -> [f32; 3] {
        self.from_y_up(direction.at_height(0.0))
    }
}

impl fmt::Display for Up {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Y => "y",
            Self::Z => "z",
            Self::NegY => "-y",
        })
    }
}

/// The text is not `y`, `z` or `-y`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseUpError;

impl fmt::Display for ParseUpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the up axis is y, z or -y")
    }
}

impl core::error::Error for ParseUpError {}

impl FromStr for Up {
    type Err = ParseUpError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "y" | "Y" | "+y" | "+Y" => Ok(Self::Y),
            "z" | "Z" | "+z" | "+Z" => Ok(Self::Z),
            "-y" | "-Y" => Ok(Self::NegY),
            _ => Err(ParseUpError),
        }
    }
}

/// A point in a map's local coordinates. The game's own points are `[f32; 3]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LocalPoint {
    pub at: Vec2,
    pub height: f32,
}

impl LocalPoint {
    #[inline]
    pub(crate) const fn new(at: Vec2, height: f32) -> Self {
        Self { at, height }
    }

    #[inline]
    pub(crate) fn distance(self, other: Self) -> f32 {
        distance(self.at.at_height(self.height), other.at.at_height(other.height))
    }

    /// The point a fraction of the way to another. Exact at both ends.
    #[inline]
    pub(crate) fn lerp(self, other: Self, t: f32) -> Self {
        let point = between(self.at.at_height(self.height), other.at.at_height(other.height), t);
        Self::new(Vec2::of(point), point[1])
    }
}

/// The change between game coordinates and a map's local ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// The game's up axis.
    pub up: Up,
    /// The local origin, once the game's axes are turned so that Y is up.
    pub origin: [f64; 3],
}

impl Frame {
    #[inline]
    pub(crate) fn local(&self, point: [f32; 3]) -> LocalPoint {
        let local = self.to_local(point);
        LocalPoint::new(Vec2::of(local), local[1])
    }

    #[inline]
    pub(crate) fn game(&self, point: LocalPoint) -> [f32; 3] {
        self.to_game(point.at.at_height(point.height))
    }

    /// A game point in local coordinates.
    #[inline]
    pub fn to_local(&self, point: [f32; 3]) -> [f32; 3] {
        let [x, y, z] = self.up.to_y_up(point);
        let origin = self.origin;
        [(f64::from(x) - origin[0]) as f32, (f64::from(y) - origin[1]) as f32, (f64::from(z) - origin[2]) as f32]
    }

    /// A local point in game coordinates.
    #[inline]
    pub fn to_game(&self, point: [f32; 3]) -> [f32; 3] {
        let [x, y, z] = point;
        let origin = self.origin;
        self.up.from_y_up([
            (f64::from(x) + origin[0]) as f32,
            (f64::from(y) + origin[1]) as f32,
            (f64::from(z) + origin[2]) as f32,
        ])
    }
}
