//! Notices a unit that is getting nowhere, and says how it should press on.

/// A unit is held up while it makes less than this share of its speed along its way.
const SLOW: f32 = 0.3;
/// After this many seconds held up, a unit stops avoiding others and takes its turn.
const PATIENCE: f32 = 0.5;
/// After this many seconds in which nobody in its jam has got nearer to a goal, turns have failed, and it squeezes past.
const DEADLOCK: f32 = 6.0;
/// It has got nearer once it has gained this many of its radii, which is also enough to pass another.
const GAIN_RADII: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Headway {
    /// How long it has been slow, in seconds.
    pub held_up: f32,
    /// The distance that was left when it last got nearer, and the seconds since anyone in its jam did.
    mark: f32,
    since_mark: f32,
}

impl Headway {
    pub(crate) const FRESH: Self = Self { held_up: 0.0, mark: f32::INFINITY, since_mark: 0.0 };

    /// Counts a step in which it made `share` of its speed along its way, and came to have `radii_left` to go.
    pub(crate) fn count(&mut self, share: f32, radii_left: f32, seconds: f32) {
        let eased = (self.held_up.min(2.0 * PATIENCE) - seconds).max(0.0);
        self.held_up = if share < SLOW { self.held_up + seconds } else { eased };
        self.since_mark += seconds;
        if radii_left < self.mark - GAIN_RADII {
            self.mark = radii_left;
            self.since_mark = 0.0;
        }
    }

    /// A queue that moves at the front is no deadlock, so news of headway passes from each unit to those that it touches.
    pub(crate) fn hear_of(&mut self, other: &Self) {
        if other.mark.is_finite() {
            self.since_mark = self.since_mark.min(other.since_mark);
        }
    }

    pub(crate) fn is_pushing(&self) -> bool {
        self.held_up > PATIENCE
    }

    pub(crate) fn is_squeezing(&self) -> bool {
        self.since_mark > DEADLOCK
    }
}
