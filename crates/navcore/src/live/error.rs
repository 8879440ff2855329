//! Why a change is refused.

use alloc::string::String;
use core::fmt;

use crate::BadInput;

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
    /// The maps have different up axes.
    OtherUp,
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
            Self::OtherUp => f.write_str("the maps have different up axes"),
        }
    }
}

impl core::error::Error for ChangeError {}
