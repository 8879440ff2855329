//! What kind of body a member of a crowd has.

/// Each priority multiplies how hard a unit is to turn aside, so more would be lost to rounding.
pub(crate) const HIGHEST_PRIORITY: u8 = 8;

/// What kind of unit to [add](crate::Crowd::add).
#[derive(Clone, Debug)]
pub struct Unit {
    pub(crate) radius: f32,
    pub(crate) speed: f32,
    pub(crate) priority: u8,
}

impl Unit {
    /// Other units keep `radius` from it, and it walks at up to `speed`, in game units a second.
    ///
    /// It keeps from walls as the map's agent does.
    pub fn new(radius: f32, speed: f32) -> Self {
        Self { radius, speed, priority: 0 }
    }

    /// Units of a lower priority do most of the giving way. The default is 0, and the highest is 8.
    #[must_use]
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }
}
