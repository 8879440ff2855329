//! Why a change is refused.

use alloc::string::String;
use core::fmt;

use crate::{BadInput, ChunkId, OpenError};

/// Why a change to [`LiveMaps`](crate::LiveMaps) was refused. The maps are as they were.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ChangeError {
    /// A value is wrong.
    BadInput(BadInput),
    /// A prism's corners do not go once round a convex outline.
    Concave,
    /// The handle's change has been removed, or was made to other maps.
    StaleId,
    /// The handle is that of a link, which cannot be moved.
    NotAVolume,
    /// No map has baked ground near both ends of a link.
    #[non_exhaustive]
    OffMap {
        /// An end that has none, as it was given.
        point: [f32; 3],
    },
    /// Something else has this name, with another cost, action or data.
    NameTaken(String),
    /// A map has as many of the named things as it can hold.
    Full(&'static str),
    /// The map is a whole one or an overview, where a chunk is needed.
    NotAChunk,
    /// The bytes are a map, where a patch is needed.
    NotAPatch,
    /// The chunk or patch was made for another level, body or split.
    OtherWorld,
    /// The patch was made when the ground there was different: an earlier one is missing, or this one is in already.
    OtherState,
    /// The chunk is loaded already.
    AlreadyLoaded(ChunkId),
    /// The call needs this chunk to be loaded.
    NotLoaded(ChunkId),
    /// The patch needs a later version of this crate.
    TooNew,
    /// The chunk, overview or patch is cut short, altered or inconsistent. The text says which part.
    Damaged(&'static str),
}

impl ChangeError {
    pub(super) fn of_patch(cause: OpenError) -> Self {
        match cause {
            OpenError::TooNew => Self::TooNew,
            OpenError::Damaged(part) => Self::Damaged(part),
            _ => Self::NotAPatch,
        }
    }
}

pub(super) fn require(is_sound: bool, part: &'static str) -> Result<(), ChangeError> {
    if is_sound { Ok(()) } else { Err(ChangeError::Damaged(part)) }
}

impl From<BadInput> for ChangeError {
    fn from(cause: BadInput) -> Self {
        Self::BadInput(cause)
    }
}

impl fmt::Display for ChangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadInput(cause) => cause.fmt(f),
            Self::Concave => {
                f.write_str("the outline is not convex; give its corners in order, or add it in convex parts")
            }
            Self::StaleId => f.write_str("that obstacle, area or link is not in these maps; it may have been removed"),
            Self::NotAVolume => f.write_str("a link cannot be moved; remove it, and add another"),
            Self::OffMap { point: [x, y, z] } => {
                write!(f, "the link's end ({x}, {y}, {z}) is not near any baked ground")
            }
            Self::NameTaken(name) => write!(f, "\"{name}\" is the name of something with another cost, action or data"),
            Self::Full(what) => write!(f, "the map can hold no more {what}"),
            Self::NotAChunk => f.write_str("this is not a chunk; make chunks with `navbake split`"),
            Self::NotAPatch => f.write_str("this is not a patch; make one with `navbake::Rebake`"),
            Self::OtherWorld => f.write_str("this chunk or patch is of another level, body or split"),
            Self::OtherState => {
                f.write_str("this patch is for another state of the map; apply each once, in the order made")
            }
            Self::AlreadyLoaded(chunk) => write!(f, "chunk {chunk} is already loaded"),
            Self::NotLoaded(chunk) => BadInput::NotLoaded(*chunk).fmt(f),
            Self::TooNew => OpenError::TooNew.fmt(f),
            Self::Damaged(part) => OpenError::Damaged(part).fmt(f),
        }
    }
}

impl core::error::Error for ChangeError {}
