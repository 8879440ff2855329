//! What kind of body a member of a crowd has.

use navcore::{BadInput, Handling};

use crate::error::check_positive;
use crate::{CrowdError, Profile};

/// Each priority multiplies how hard a unit is to turn aside, so more would be lost to rounding.
const HIGHEST_PRIORITY: u8 = 8;

/// What kind of unit to [add](crate::Crowd::add).
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub(crate) radius: f32,
    pub(crate) speed: f32,
    pub(crate) priority: u8,
    pub(crate) handling: Handling,
    pub(crate) profile: u8,
}

navcore::saved!(Unit { radius, speed, priority, handling, profile });

impl Unit {
    /// Other units keep `radius` from it, and it walks at up to `speed`, in game units a second.
    ///
    /// It keeps from walls as its map's agent does.
    pub fn new(radius: f32, speed: f32) -> Self {
        Self { radius, speed, priority: 0, handling: Handling::new(), profile: 0 }
    }

    /// Units of a lower priority do most of the giving way. The default is 0, and the highest is 8.
    #[must_use]
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    /// Limits its acceleration, braking and turning, and says how far short of its goal it stops.
    #[must_use]
    pub fn handling(self, handling: Handling) -> Self {
        Self { handling, ..self }
    }

    /// The place of its [`Profile`] in the list that each update is given. The default is 0.
    #[must_use]
    pub fn profile(self, profile: u8) -> Self {
        Self { profile, ..self }
    }

    /// Its profile among those of an update.
    pub(crate) fn profile_in<'p, 'a>(&self, profiles: &'p [Profile<'a>]) -> Result<&'p Profile<'a>, CrowdError> {
        profiles.get(usize::from(self.profile)).ok_or(CrowdError::NoProfile(self.profile))
    }

    pub(crate) fn check(&self) -> Result<(), BadInput> {
        check_positive("radius", self.radius)?;
        check_positive("speed", self.speed)?;
        if self.priority > HIGHEST_PRIORITY {
            return Err(BadInput::OutOfRange("priority"));
        }
        self.handling.check()
    }
}
