//! Why a bake fails.

use std::fmt;

use navcore::Up;

/// Why a bake failed. Its message gives the place, the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[error("{refusal}{advice}")]
pub struct BakeError {
    pub(crate) refusal: Refusal,
    /// Further lines, each with its line break before it.
    advice: String,
}

/// A kind of [`BakeError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BakeErrorKind {
    /// A setting is out of range, a point is not finite, or the bounds hold nothing.
    Setting,
    /// The level was imported for another up axis than the settings give.
    UpAxis,
    /// There is no seed, and the bake is not of everywhere.
    NoSeed,
    /// A name stands for nothing, or for several places.
    Name,
    /// A seed or a start is not on ground that the agent can stand on.
    NoGround,
    /// Something is wrong with a named area.
    Area,
    /// Something is wrong with a custom portal.
    Portal,
    /// The flood found no room to walk.
    Empty,
    /// The level is beyond one of the baker's limits.
    TooLarge,
    /// A step checker failed, or gave an answer that cannot be right.
    Checker,
    /// [`Settings::cancel_when`](crate::Settings::cancel_when) stopped the bake.
    Cancelled,
    /// The threads could not be started.
    Threads,
    /// A map cannot be split or rebaked: it has other settings, or is not all there.
    Map,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{name} is {value}, but must be from {least} to {most}")]
    Setting { name: &'static str, value: f32, least: f32, most: f32 },
    #[error("{what} {} is not a finite point", Shown(*point))]
    NotFinite { what: String, point: [f32; 3] },
    #[error("bounds from {} to {} hold nothing\n  each of the first three numbers must be below its partner", Shown(*min), Shown(*max))]
    Bounds { min: [f32; 3], max: [f32; 3] },
    #[error("there is no seed\n  give a point on the ground to flood from, or bake everywhere")]
    NoSeed,
    #[error("the name {name:?} {cause}")]
    Name { name: String, cause: String },
    #[error("{what} {} has no ground under it that the agent can stand on\n  {hint}", Shown(*point))]
    NoGround { what: String, point: [f32; 3], hint: String },
    #[error("area {name:?}: {cause}")]
    Area { name: String, cause: String },
    #[error("portal {name:?}: {cause}")]
    Portal { name: String, cause: String },
    #[error(
        "the level was imported with {level} up, but the settings have {settings} up\n  give Import::up and Settings::up the same axis"
    )]
    UpAxis { level: Up, settings: Up },
    #[error("the step checker failed at {}: {message}", Shown(*point))]
    CheckerFailed { point: [f32; 3], message: String },
    #[error("no ground has room for the agent to walk\n  check the scale, the up axis and the agent's size")]
    Empty,
    #[error("the bake passed the limit of {limit} {what}\n  check the scale, give bounds, or use a larger cell")]
    TooLarge { what: &'static str, limit: u64 },
    #[error("the step checker, asked about {}, answered {answer}\n  {rule}", Shown(*point))]
    Checker { point: [f32; 3], answer: String, rule: String },
    #[error("the bake was cancelled")]
    Cancelled,
    #[error("there is no area or portal named {0:?} to close")]
    UnknownDoor(String),
    #[error("cannot start the threads: {0}")]
    Threads(String),
    #[error("the map was baked with {0}\n  give the settings that it was baked with, or bake it all again")]
    OtherSettings(String),
    #[error("the map cannot be rebaked: {0}")]
    Map(#[from] navcore::ChangeError),
    #[error("the changed box from {} to {} is inside out\n  give its least corner first", Shown(*min), Shown(*max))]
    Changed { min: [f32; 3], max: [f32; 3] },
    #[error("this is a chunk or an overview\n  give the whole map")]
    NotWhole,
    #[error("{0}")]
    Scene(String),
}

impl From<Refusal> for BakeError {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, advice: String::new() }
    }
}

impl BakeError {
    /// The error with which a checker of your own ends a bake, from [`take_error`](crate::TileChecker::take_error).
    ///
    /// `point` is where it went wrong, in the game's axes: see [`Tile::to_game`](crate::Tile::to_game).
    pub fn checker(point: [f32; 3], message: impl fmt::Display) -> Self {
        Refusal::CheckerFailed { point, message: message.to_string() }.into()
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> BakeErrorKind {
        match self.refusal {
            Refusal::Setting { .. } | Refusal::NotFinite { .. } | Refusal::Bounds { .. } | Refusal::Changed { .. } => {
                BakeErrorKind::Setting
            }
            Refusal::UpAxis { .. } => BakeErrorKind::UpAxis,
            Refusal::NoSeed => BakeErrorKind::NoSeed,
            Refusal::Name { .. } | Refusal::UnknownDoor(_) => BakeErrorKind::Name,
            Refusal::NoGround { .. } => BakeErrorKind::NoGround,
            Refusal::Area { .. } => BakeErrorKind::Area,
            Refusal::Portal { .. } => BakeErrorKind::Portal,
            Refusal::Empty => BakeErrorKind::Empty,
            Refusal::TooLarge { .. } => BakeErrorKind::TooLarge,
            Refusal::Checker { .. } | Refusal::CheckerFailed { .. } | Refusal::Scene(_) => BakeErrorKind::Checker,
            Refusal::OtherSettings(_) | Refusal::Map(_) | Refusal::NotWhole => BakeErrorKind::Map,
            Refusal::Cancelled => BakeErrorKind::Cancelled,
            Refusal::Threads(_) => BakeErrorKind::Threads,
        }
    }

    /// The point at fault, in the game's axes: a seed or start that is not finite or has no ground, or where a
    /// checker failed.
    pub fn point(&self) -> Option<[f32; 3]> {
        match self.refusal {
            Refusal::NotFinite { point, .. }
            | Refusal::NoGround { point, .. }
            | Refusal::Checker { point, .. }
            | Refusal::CheckerFailed { point, .. } => Some(point),
            _ => None,
        }
    }

    /// The chunk that a [rebake](crate::Rebake) needs, if it failed because that is not loaded.
    pub fn missing_chunk(&self) -> Option<navcore::ChunkId> {
        match self.refusal {
            Refusal::Map(navcore::ChangeError::NotLoaded(chunk)) => Some(chunk),
            _ => None,
        }
    }

    /// The name of the setting that is out of range, or of the place, area or portal at fault.
    pub fn name(&self) -> Option<&str> {
        match &self.refusal {
            Refusal::Setting { name, .. } => Some(name),
            Refusal::Name { name, .. }
            | Refusal::Area { name, .. }
            | Refusal::Portal { name, .. }
            | Refusal::UnknownDoor(name) => Some(name),
            _ => None,
        }
    }

    /// Adds a line to the message.
    pub(crate) fn advised(mut self, line: impl fmt::Display) -> Self {
        self.advice += &format!("\n  {line}");
        self
    }

    /// A limit that is worked out from another setting is shown rounded, so the rounded limit is allowed too.
    pub(crate) fn check_setting(name: &'static str, value: f32, range: [f32; 2]) -> Result<(), Self> {
        let [least, most] = range.map(significant);
        if (least.min(range[0])..=most.max(range[1])).contains(&value) {
            return Ok(());
        }
        Err(Refusal::Setting { name, value, least, most }.into())
    }

    pub(crate) fn check_cost(cost: f32) -> Result<(), Self> {
        /// Sums of such costs along any route stay finite.
        const DEAREST: f32 = 1e9;
        Self::check_setting("cost", cost, [0.0, DEAREST])
    }

    pub(crate) fn check_point(what: &str, point: [f32; 3]) -> Result<(), Self> {
        if point.iter().all(|c| c.is_finite()) {
            Ok(())
        } else {
            Err(Refusal::NotFinite { what: what.into(), point }.into())
        }
    }
}

/// A number as messages show it: to six figures, which hides the rounding of `f32` sums and products.
pub(crate) fn significant(number: f32) -> f32 {
    format!("{number:.5e}").parse().unwrap_or(number)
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
