//! Why a crowd refuses a call.

use core::fmt;

use navcore::{BadInput, Location, Map, PathError};

/// Why a crowd refused a call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CrowdError {
    /// The unit has been removed.
    StaleId,
    /// There is no baked ground near a point.
    #[non_exhaustive]
    OffMap {
        /// The point as it was given.
        point: [f32; 3],
    },
    /// A value is wrong.
    BadInput(BadInput),
    /// A unit has this profile, and the list is shorter.
    NoProfile(u8),
    /// The bytes are not a saved crowd, or are cut short or altered. The text says which part.
    Damaged(&'static str),
    /// The crowd was saved by a later version of this crate.
    TooNew,
}

/// The squares of greater values would not be finite.
const GREATEST: f32 = 1e12;

pub(crate) fn check_vector(what: &'static str, vector: [f32; 3]) -> Result<(), BadInput> {
    match vector {
        _ if !vector.iter().all(|along| along.is_finite()) => Err(BadInput::NotFinite(what)),
        _ if vector.iter().any(|along| along.abs() >= GREATEST) => Err(BadInput::OutOfRange(what)),
        _ => Ok(()),
    }
}

pub(crate) fn check_positive(what: &'static str, value: f32) -> Result<(), BadInput> {
    match value {
        _ if !value.is_finite() => Err(BadInput::NotFinite(what)),
        _ if value <= 0.0 || value >= GREATEST => Err(BadInput::OutOfRange(what)),
        _ => Ok(()),
    }
}

/// The ground that a unit at a point stands on.
pub(crate) fn ground_at(map: &Map<'_>, point: [f32; 3]) -> Result<Location, CrowdError> {
    map.locate(point).map_err(|error| off_map(error, point))
}

pub(crate) fn off_map(error: PathError, point: [f32; 3]) -> CrowdError {
    match error {
        PathError::BadInput(cause) => CrowdError::BadInput(cause),
        PathError::NotLoaded(chunk) => BadInput::NotLoaded(chunk).into(),
        _ => CrowdError::OffMap { point },
    }
}

impl From<BadInput> for CrowdError {
    fn from(cause: BadInput) -> Self {
        Self::BadInput(cause)
    }
}

impl fmt::Display for CrowdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleId => f.write_str("the unit is no longer in the crowd"),
            Self::OffMap { point: [x, y, z] } => {
                write!(f, "a unit cannot stand at ({x}, {y}, {z}), which is off the map")
            }
            Self::BadInput(cause) => cause.fmt(f),
            Self::NoProfile(profile) => write!(f, "a unit has profile {profile}, but the list of profiles is shorter"),
            Self::Damaged(part) => write!(f, "these bytes are not a whole saved crowd ({part})"),
            Self::TooNew => f.write_str("this crowd was saved by a later version of navcrowd"),
        }
    }
}

impl core::error::Error for CrowdError {}
