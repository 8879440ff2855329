//! How long one kind of unit takes over a jump or a drop.

use crate::format::LeapRow;
use crate::geometry::{greater, lesser, sqrt};
use crate::map::Tables;
use crate::{BadInput, Map};

/// The default gravity, in agent heights per second squared: 9.81 m/s² for a person of 1.8 m.
const GRAVITY: f32 = 5.45;
/// A runner must recover from a fall of more than this many agent heights.
const HARD_FALL: f32 = 1.0;
/// A flight at a run is at most this many times as quick as gravity makes it. Any quicker looks thrown.
const QUICKEST_FLIGHT: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Flying {
    pub gravity: Option<f32>,
    /// The seconds of pause after landing.
    pub landing: f32,
    pub is_at_a_run: bool,
}

impl Flying {
    pub(crate) fn check(&self) -> Result<(), BadInput> {
        BadInput::check_size("landing", self.landing)?;
        BadInput::check_size("gravity", self.gravity.unwrap_or(1.0))?;
        if self.gravity == Some(0.0) { Err(BadInput::OutOfRange("gravity")) } else { Ok(()) }
    }

    pub(crate) fn gravity_on(&self, map: &Map<'_>) -> f32 {
        self.gravity.unwrap_or(GRAVITY * map.meta.height)
    }

    /// The pause after ending `fall` lower than it took off.
    pub(crate) fn landing_after(&self, fall: f32, map: &Map<'_>) -> f32 {
        if self.is_at_a_run && fall <= HARD_FALL * map.meta.height { 0.0 } else { self.landing }
    }

    /// From the middle of a take-off until a unit of this speed walks on.
    pub(crate) fn seconds(&self, map: &Map<'_>, tables: &Tables<'_>, leap: &LeapRow, speed: f32) -> f32 {
        let from = tables.lift(leap.leaves(), tables.span(leap.spans[0]).at(0.5));
        let to = tables.lift(leap.enters(), tables.span(leap.spans[1]).at(0.5));
        let top = from.height.max(to.height) + leap.clearance;
        let flight = (sqrt(top - from.height) + sqrt(top - to.height)) * sqrt(2.0 / self.gravity_on(map));
        let tempo = if self.is_at_a_run { tempo(flight, from.at.distance(to.at), speed) } else { 1.0 };
        flight / tempo + self.landing_after(from.height - to.height, map)
    }
}

/// How much more quickly a flight of some seconds and level length is played at a run. Its arc stays the one that was
/// tested for room.
pub(crate) fn tempo(seconds: f32, length: f32, speed: f32) -> f32 {
    lesser(greater(speed * seconds / length, 1.0), QUICKEST_FLIGHT)
}
