//! One piece of a path. It knows where it goes, and takes its start from the piece before.

use alloc::sync::Arc;
use core::fmt;

use super::custom::{CustomSegment, Play};
use super::track::Track;
use crate::geometry::Vec2;
use crate::map::MapId;
use crate::map::Stamped;
use crate::{Hint, PortalId, SectorId};

/// A piece of a [`Path`](crate::Path). It starts wherever the piece before it ends, so segments always join.
///
/// Points are in the game's axes, at the feet. Values are checked when the segment is added to a path.
#[derive(Clone)]
pub struct Segment {
    pub(super) kind: Kind,
    pub(super) start: Stance,
    pub(super) end: Stance,
    pub(super) length: f32,
    /// The length of the segments before it.
    pub(super) before: f32,
    /// The line that it is walked along, if it is.
    pub(super) track: Track,
    /// Each may be absent: the sector that it is in or leaves, and the portal that it ends the crossing of.
    pub(super) sector: Option<Stamped<SectorId>>,
    pub(super) portal: Option<PortalId>,
    /// The jump or custom portal that it is a part of.
    pub(super) leap: Option<Stamped<PortalId>>,
    /// The identity of the map that those belong to. It is kept here since segments may be moved between paths.
    pub(super) map: Option<MapId>,
    /// Whether a unit that has begun it must finish it before changing course.
    pub(super) is_binding: bool,
    /// What the game has called it.
    pub(super) name: Option<Arc<str>>,
}

/// A place, and the way that a unit there faces.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stance {
    pub position: [f32; 3],
    pub heading: Vec2,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// By way of a control point, or straight.
    Line {
        via: Option<[f32; 3]>,
        to: [f32; 3],
        hint: Hint,
    },
    /// Along a track that is already laid.
    Laid(Hint),
    Flight {
        to: [f32; 3],
        clearance: f32,
        gravity: f32,
        /// Whether any rise is only a hop off a ledge, and so a part of the fall.
        is_drop: bool,
        /// Whether it is played more quickly for a unit that comes to it fast.
        is_at_a_run: bool,
    },
    Turn {
        to: [f32; 3],
        seconds: f32,
    },
    Pause {
        hint: Hint,
        seconds: f32,
    },
    /// Until the game releases it.
    Hold(&'static str),
    Teleport([f32; 3]),
    Custom {
        moves: Arc<dyn CustomSegment>,
        seconds: f32,
    },
}

impl Segment {
    #[inline]
    pub(super) fn new(kind: Kind) -> Self {
        let start = Stance::default();
        let end = Stance::default();
        let track = Track::default();
        let is_binding =
            matches!(kind, Kind::Flight { .. } | Kind::Custom { .. } | Kind::Pause { hint: Hint::Land, .. });
        Self {
            kind,
            start,
            end,
            length: 0.0,
            before: 0.0,
            track,
            sector: None,
            portal: None,
            leap: None,
            map: None,
            is_binding,
            name: None,
        }
    }

    /// A straight walk.
    pub fn line(to: [f32; 3]) -> Self {
        Self::new(Kind::Line { via: None, to, hint: Hint::Walk })
    }

    /// A walk at even speed that sets off toward `via` and arrives as if from it: a quadratic Bézier curve.
    pub fn curve(via: [f32; 3], to: [f32; 3]) -> Self {
        Self::new(Kind::Line { via: Some(via), to, hint: Hint::Walk })
    }

    /// A ballistic jump that peaks `clearance` above its higher end. `gravity`, in units per second squared, sets
    /// how long it takes: the unit's speed does not.
    pub fn jump(to: [f32; 3], clearance: f32, gravity: f32) -> Self {
        Self::new(Kind::Flight { to, clearance, gravity, is_drop: false, is_at_a_run: false })
    }

    /// A fall with no hop.
    pub fn drop(to: [f32; 3], gravity: f32) -> Self {
        Self::jump(to, 0.0, gravity)
    }

    /// A pause to recover from a landing.
    pub fn land(seconds: f32) -> Self {
        Self::new(Kind::Pause { hint: Hint::Land, seconds })
    }

    /// A turn on the spot, the shorter way round, to face along a direction.
    pub fn turn(heading: [f32; 3], seconds: f32) -> Self {
        Self::new(Kind::Turn { to: heading, seconds })
    }

    /// A wait of a set time.
    pub fn wait(seconds: f32) -> Self {
        Self::new(Kind::Pause { hint: Hint::Wait, seconds })
    }

    /// A wait that lasts until the game calls [`release`](crate::PathIterator::release). `name` says what for.
    pub fn wait_for(name: &'static str) -> Self {
        Self::new(Kind::Hold(name))
    }

    /// A move that takes no time.
    pub fn teleport(to: [f32; 3]) -> Self {
        Self::new(Kind::Teleport(to))
    }

    /// An animation on the spot, with the hint [`Hint::Custom`].
    pub fn play(name: &'static str, seconds: f32) -> Self {
        Self::custom(Play { name, seconds, to: None })
    }

    /// A straight move in a set time, with the hint [`Hint::Custom`]: a ride, or a climb.
    pub fn ride(name: &'static str, to: [f32; 3], seconds: f32) -> Self {
        Self::custom(Play { name, seconds, to: Some(to) })
    }

    /// A move of the game's own.
    pub fn custom(moves: impl CustomSegment + 'static) -> Self {
        Self::new(Kind::Custom { seconds: moves.duration(), moves: Arc::new(moves) })
    }

    /// Gives it a name that need not be `'static`, such as that of an animation which was read from a file.
    ///
    /// [`PathIterator::animation`](crate::PathIterator::animation) returns it. The hint stays as it was.
    #[must_use]
    pub fn named(self, name: impl Into<Arc<str>>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Where it starts, once it is in a path.
    pub fn start(&self) -> [f32; 3] {
        self.start.position
    }

    /// Where it ends, once it is in a path.
    pub fn end(&self) -> [f32; 3] {
        self.end.position
    }

    /// How far the feet travel, once it is in a path. A teleport has no length.
    pub fn length(&self) -> f32 {
        self.length
    }
}

impl fmt::Debug for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segment").field("start", &self.start()).field("end", &self.end()).finish_non_exhaustive()
    }
}
