//! Why a bake fails.

use std::fmt;

/// Why a bake failed. Points are in the game's axes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum BakeError {
    /// A setting is out of range.
    #[error("{name} is {value}, but must be from {least} to {most}")]
    #[non_exhaustive]
    Setting { name: &'static str, value: f32, least: f32, most: f32 },
    /// A point is NaN or infinite.
    #[error("{what} {} is not a finite point", Shown(*point))]
    #[non_exhaustive]
    NotFinite { what: String, point: [f32; 3] },
    /// The bounds hold nothing.
    #[error("bounds from {} to {} hold nothing\n  each of the first three numbers must be below its partner", Shown(*min), Shown(*max))]
    #[non_exhaustive]
    Bounds { min: [f32; 3], max: [f32; 3] },
    /// There is nowhere to start.
    #[error("there is no seed\n  give a point on the ground to flood from, or bake everywhere{hint}")]
    #[non_exhaustive]
    NoSeed { hint: String },
    /// A name does not stand for one place in the level.
    #[error("the name {name:?} {cause}")]
    #[non_exhaustive]
    Name { name: String, cause: String },
    /// A point that must be on the ground is not.
    #[error("{what} {} has no ground under it that the agent can stand on\n  {hint}", Shown(*point))]
    #[non_exhaustive]
    NoGround { what: String, point: [f32; 3], hint: String },
    /// Something is wrong with a named area or a custom portal. `kind` is `area` or `portal`.
    #[error("{kind} {name:?}: {cause}")]
    #[non_exhaustive]
    Entry { kind: &'static str, name: String, cause: String },
    /// The flood found no room to walk.
    #[error("no ground has room for the agent to walk\n  check the scale, the up axis and the agent's size{hint}")]
    #[non_exhaustive]
    Empty { hint: String },
    /// The level is beyond one of the baker's limits.
    #[error("the bake passed the limit of {limit} {what}\n  check the scale, give bounds, or use a larger cell")]
    #[non_exhaustive]
    TooLarge { what: &'static str, limit: u64 },
    /// A step checker gave an answer that cannot be right.
    #[error("the step checker, asked about {}, answered {answer}\n  {rule}", Shown(*point))]
    #[non_exhaustive]
    Checker { point: [f32; 3], answer: String, rule: String },
    /// [`Settings::cancel_when`](crate::Settings::cancel_when) stopped the bake.
    #[error("the bake was cancelled")]
    Cancelled,
    /// A name that should be closed is not in the map.
    #[error("there is no area or portal named {0:?} to close")]
    UnknownDoor(String),
    /// The threads could not be started.
    #[error("cannot start the threads: {0}")]
    Threads(String),
}

impl BakeError {
    pub(crate) fn check_setting(name: &'static str, value: f32, [least, most]: [f32; 2]) -> Result<(), Self> {
        if (least..=most).contains(&value) { Ok(()) } else { Err(Self::Setting { name, value, least, most }) }
    }

    pub(crate) fn check_cost(cost: f32) -> Result<(), Self> {
        /// Sums of such costs along any route stay finite.
        const DEAREST: f32 = 1e9;
        Self::check_setting("cost", cost, [0.0, DEAREST])
    }

    pub(crate) fn check_point(what: &str, point: [f32; 3]) -> Result<(), Self> {
        if point.iter().all(|c| c.is_finite()) { Ok(()) } else { Err(Self::NotFinite { what: what.into(), point }) }
    }
}

/// A point as messages show it: to three decimals at most.
pub(crate) struct Shown(pub [f32; 3]);

impl Shown {
    pub(crate) fn rounded(&self) -> [f32; 3] {
        self.0.map(|c| ((f64::from(c) * 1000.0).round() / 1000.0 + 0.0) as f32)
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.rounded();
        write!(f, "({x}, {y}, {z})")
    }
}
