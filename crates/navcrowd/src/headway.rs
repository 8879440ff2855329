//! Notices a unit that is getting nowhere, and says how it should press on.
//!
//! Only a gain on the nearest that a unit has ever been to its goal counts. There are only so many of those, so no jam can
//! go on for ever.

use navcore::geometry::Vec2;

/// A unit is held up while it makes less than this share of the speed that it would alone.
const SLOW: f32 = 0.3;
/// After this many seconds held up, a unit stops avoiding others and takes its turn, for up to this many more once free.
const PATIENCE: f32 = 0.5;
const PERSISTENCE: f32 = 1.75;
/// After this many seconds in which nobody in its jam has got nearer to a goal, turns have failed, and it squeezes past.
const DEADLOCK: f32 = 6.0;
/// It also does after this many in which only others have.
const STARVATION: f32 = 60.0;
/// If squeezing has not helped either after this many more, only walls and standing bodies can be in its way.
const SQUEEZE: f32 = 3.0;
/// It has got nearer once it has gained this many of its radii, which is also enough to pass another.
const GAIN_RADII: f32 = 4.0;
/// It must also be this many radii from where it was. Going to and fro between two plans would otherwise add up to a gain.
const SHIFT_RADII: f32 = 1.0;
/// Word of a queue holds for this many seconds.
const NEWS: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Headway {
    /// How long it has been slow, in seconds.
    pub held_up: f32,
    /// Whether its times below are those of real gains, and have not merely begun again after a rest.
    has_news: bool,
    is_squeezing: bool,
    /// The distance that was left when it last got nearer.
    mark: f32,
    /// How far it has moved since then, in its radii.
    shift: Vec2,
    /// The distance that was left in its last step.
    left: f32,
    /// The seconds since it got nearer, since anyone in its jam did, and since anyone there had reason to wait.
    since_own_gain: f32,
    since_any_gain: f32,
    since_excuse: f32,
}

navcore::saved!(Headway {
    held_up,
    has_news,
    is_squeezing,
    mark,
    shift,
    left,
    since_own_gain,
    since_any_gain,
    since_excuse
});

impl Default for Headway {
    fn default() -> Self {
        Self::FRESH
    }
}

impl Headway {
    pub(crate) const FRESH: Self = Self {
        held_up: 0.0,
        has_news: false,
        is_squeezing: false,
        mark: f32::INFINITY,
        shift: Vec2::ZERO,
        left: f32::INFINITY,
        since_own_gain: 0.0,
        since_any_gain: 0.0,
        since_excuse: NEWS,
    };

    /// Counts a step in which it made some speed along its way, where alone it would have made `free`. Its move is in radii.
    pub(crate) fn count(&mut self, speed: f32, free: f32, moved: Vec2, radii_left: f32, seconds: f32) {
        let eased = (self.held_up.min(PATIENCE + PERSISTENCE) - seconds).max(0.0);
        self.held_up = if free > 0.0 && speed < SLOW * free { self.held_up + seconds } else { eased };
        self.left = radii_left;
        self.since_own_gain += seconds;
        self.since_any_gain += seconds;
        self.since_excuse += seconds;
        self.shift = self.shift + moved;
        let has_shifted = self.mark == f32::INFINITY || self.shift.length_squared() > SHIFT_RADII * SHIFT_RADII;
        let has_gained = has_shifted && radii_left < self.mark - GAIN_RADII || radii_left == f32::INFINITY;
        if has_gained {
            self.mark = radii_left;
            self.shift = Vec2::ZERO;
            self.has_news = true;
        }
        if has_gained || self.since_excuse < NEWS {
            self.since_own_gain = 0.0;
            self.since_any_gain = 0.0;
        }
        self.is_squeezing |= self.is_stuck();
    }

    /// Notes that its route has been replaced by one of another length, which is no gain or loss of its own.
    #[inline]
    pub(crate) fn change_route(&mut self, radii_left: f32) {
        if self.left < f32::INFINITY {
            self.mark += radii_left - self.left;
            self.left = radii_left;
        }
    }

    /// Counts a step in which it was not trying. It keeps its mark, so that walking back to where it was is no gain.
    pub(crate) fn rest(&mut self) {
        *self = Self { mark: self.mark, shift: self.shift, left: self.left, ..Self::FRESH };
    }

    /// Counts a step in which it waited for its turn at a portal.
    pub(crate) fn queue(&mut self) {
        self.rest();
        self.excuse();
    }

    /// Notes that it is waiting for something other than a jam. Squeezing would not help it, or those behind it.
    pub(crate) fn excuse(&mut self) {
        self.has_news = true;
        self.since_excuse = 0.0;
    }

    /// A queue that moves at the front is no deadlock, so news passes from each unit to those that it touches.
    pub(crate) fn hear_of(&mut self, other: &Self) {
        if other.has_news {
            self.has_news |= other.since_any_gain <= self.since_any_gain;
            self.since_any_gain = self.since_any_gain.min(other.since_any_gain);
            self.since_excuse = self.since_excuse.min(other.since_excuse);
        }
    }

    pub(crate) fn is_pushing(&self) -> bool {
        self.held_up > PATIENCE
    }

    pub(crate) fn is_squeezing(&self) -> bool {
        self.is_squeezing
    }

    /// Notes that it touches nobody. A unit that squeezes goes on till then, or it would stop in the thick of the jam.
    pub(crate) fn come_clear(&mut self) {
        self.is_squeezing &= self.is_stuck();
    }

    pub(crate) fn has_squeezed_in_vain(&self) -> bool {
        self.since_any_gain > DEADLOCK + SQUEEZE || self.since_own_gain > STARVATION + SQUEEZE
    }

    pub(crate) fn is_stuck(&self) -> bool {
        self.since_any_gain > DEADLOCK || self.since_own_gain > STARVATION
    }
}
