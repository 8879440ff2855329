//! What a unit that follows a path tells the game.

use super::segment::Stance;
use crate::map::Stamped;
use crate::{PortalId, SectorId, Up};

/// Where a unit is at one moment, and what it is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Where its feet are.
    pub position: [f32; 3],
    /// The way that it faces: a level vector of length 1.
    pub heading: [f32; 3],
    /// The sector that it is in or has left the ground from. `None` on a path that is built by hand.
    pub sector: Option<SectorId>,
    /// The length of the rest of the path, or of the lap if the path loops. A teleport has no length.
    pub distance_left: f32,
    /// The animation to play.
    pub hint: Hint,
    /// How far through that animation it is, from 0 to 1. For a walk, this is the fraction of the segment.
    pub progress: f32,
}

impl Pose {
    /// That of a unit with nowhere to go.
    #[inline]
    pub(super) fn still(stance: Stance, sector: Option<Stamped<SectorId>>, up: Up) -> Self {
        let heading = up.level(stance.heading);

        let sector = sector.map(|sector| sector.id);
        Self { position: stance.position, heading, sector, distance_left: 0.0, hint: Hint::Wait, progress: 1.0 }
    }
}

/// What a unit is doing, for the animation system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Walking.
    Walk,
    /// Turning on the spot.
    Turn,
    /// In a jump, on the way up.
    Rise,
    /// In a jump, on the way down, or anywhere in a drop.
    Fall,
    /// Recovering from a landing.
    Land,
    /// Standing: in a wait, or at the end of the path.
    Wait,
    /// Crossing a custom portal whose action has no [factory](crate::PathBuilder::on_action).
    Portal(PortalId),
    /// In one of the game's own segments, with its name.
    Custom(&'static str),
}

/// Something that happens on the way. Each is reported once, in order, however large the time step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The unit has begun the segment with this index.
    Entered(usize),
    /// The unit has come to the far side of a portal.
    Crossed(PortalId),
    /// The unit has come to the end of the path. A path that loops has none.
    Arrived,
}
