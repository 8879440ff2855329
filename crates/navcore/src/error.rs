//! What can go wrong when a map is opened or asked a question.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::ChunkId;

/// Why a `.nav` file could not be opened.
#[derive(Debug)]
#[non_exhaustive]
pub enum OpenError {
    /// The file could not be read.
    #[cfg(feature = "std")]
    #[non_exhaustive]
    Io {
        /// The path as it was given.
        path: std::path::PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The bytes do not start as a `.nav` file does.
    NotNav,
    /// The file needs a later version of this crate.
    TooNew,
    /// The file is cut short, altered or inconsistent. The text says which part.
    Damaged(&'static str),
    /// The bytes are a patch, for [`LiveMaps::apply`](crate::LiveMaps::apply).
    Patch,
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(feature = "std")]
            Self::Io { path, cause } => write!(f, "{}: {cause}", path.display()),
            Self::NotNav => {
                f.write_str("this is not a .nav file; make one with `navbake bake`, or fetch it if it is in Git LFS")
            }
            Self::TooNew => f.write_str("this .nav file needs a later version of navcore"),
            Self::Damaged(part) => write!(f, "this .nav file is damaged ({part}); bake it again"),
            Self::Patch => f.write_str("this is a patch, not a map; apply it to the map that it was made for"),
        }
    }
}

impl core::error::Error for OpenError {}

/// Why a question about a map has no answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PathError {
    /// Both ends are on the map, but no open way joins them.
    Unreachable,
    /// There is no baked ground near a point.
    #[non_exhaustive]
    OffMap {
        /// The point as it was given.
        point: [f32; 3],
    },
    /// The question itself is wrong.
    BadInput(BadInput),
    /// The answer depends on ground of a streamed world that is not loaded. Load this chunk, and ask again.
    NotLoaded(ChunkId),
}

/// What is wrong with a question.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BadInput {
    /// The named value is NaN or infinite.
    NotFinite(&'static str),
    /// The named value is too small or too great: most often negative, or zero where it must be positive.
    OutOfRange(&'static str),
    /// The named list or route has nothing in it.
    Empty(&'static str),
    /// A search was resumed when none was under way.
    NotBegun,
    /// Two paths or maps have different up axes.
    OtherUp,
    /// The named object was made for another map.
    OtherMap(&'static str),
    /// The named object was made before the map changed, and its way is no longer there.
    Stale(&'static str),
    /// The map has no area or portal of this name.
    UnknownName(String),
    /// The answer depends on a chunk that is not loaded.
    NotLoaded(ChunkId),
}

impl BadInput {
    pub(crate) fn check_point(what: &'static str, point: [f32; 3]) -> Result<(), Self> {
        if point.iter().all(|c| c.is_finite()) { Ok(()) } else { Err(Self::NotFinite(what)) }
    }

    /// Accepts a point that is near enough for the squares of distances to stay finite.
    pub(crate) fn check_place(what: &'static str, point: [f32; 3]) -> Result<(), Self> {
        const FURTHEST: f32 = 1e15;
        Self::check_point(what, point)?;
        if point.iter().all(|c| c.abs() <= FURTHEST) { Ok(()) } else { Err(Self::OutOfRange(what)) }
    }

    /// Accepts a length or a cost that a map can hold.
    pub(crate) fn check_size(what: &'static str, value: f32) -> Result<(), Self> {
        const GREATEST: f32 = 1e9;
        Self::check_amount(what, value)?;
        if value <= GREATEST { Ok(()) } else { Err(Self::OutOfRange(what)) }
    }

    /// Accepts a finite number that is zero or more.
    pub(crate) fn check_amount(what: &'static str, value: f32) -> Result<(), Self> {
        match value {
            _ if !value.is_finite() => Err(Self::NotFinite(what)),
            ..0.0 => Err(Self::OutOfRange(what)),
            _ => Ok(()),
        }
    }
}

impl From<BadInput> for PathError {
    fn from(cause: BadInput) -> Self {
        Self::BadInput(cause)
    }
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable => f.write_str("no open way joins the two points"),
            Self::OffMap { point: [x, y, z] } => write!(f, "({x}, {y}, {z}) is not near any baked ground"),
            Self::BadInput(cause) => cause.fmt(f),
            Self::NotLoaded(chunk) => BadInput::NotLoaded(*chunk).fmt(f),
        }
    }
}

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite(what) => write!(f, "the {what} is NaN or infinite"),
            Self::OutOfRange(what) => write!(f, "the {what} is out of range"),
            Self::Empty(what) => write!(f, "the {what} is empty"),
            Self::NotBegun => f.write_str("no search is under way; call `begin` first"),
            Self::OtherUp => f.write_str("the paths or maps have different up axes"),
            Self::OtherMap(what) => write!(f, "the {what} belongs to another map"),
            Self::Stale(what) => write!(f, "the map has changed under the {what}; find it again"),
            Self::NotLoaded(chunk) => write!(f, "chunk {chunk} is not loaded"),
            Self::UnknownName(name) => write!(f, "the map has no area or portal named \"{name}\""),
        }
    }
}

impl core::error::Error for PathError {}
impl core::error::Error for BadInput {}

/// Why a saved game was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes are not such a save, or are cut short or altered. The text says which part.
    Damaged(&'static str),
    /// It was saved by a later version of this crate.
    TooNew,
    /// It was saved on another bake, or on a map that has not been given.
    OtherMap,
    /// It holds other types than those asked for, or has them in another order.
    OtherTypes,
    /// A unit has factories for these actions, and no profile on its map has a builder with just those.
    NoFactories(Vec<String>),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged(part) => write!(f, "the bytes are not a whole save of this kind: {part}"),
            Self::TooNew => f.write_str("the game was saved by a later version of navcore"),
            Self::OtherMap => {
                f.write_str("the game was saved on other maps; give the same baked files, in the same order")
            }
            Self::OtherTypes => {
                f.write_str("the save holds other things; load the types that were saved, in their order")
            }
            Self::NoFactories(actions) => {
                write!(f, "a unit has factories for {actions:?}; give its builder to a profile with `crossing_with`")
            }
        }
    }
}

impl core::error::Error for LoadError {}
