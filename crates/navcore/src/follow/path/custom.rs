//! Segments that the game defines.

use crate::geometry::between;

/// A move of the game's own, such as a vault or a ride. Add it to a path with [`Segment::custom`](crate::Segment::custom).
///
/// Points are in the game's axes. `start` is where the segment before it ends.
pub trait CustomSegment: Send + Sync {
    /// The name in its [`Hint::Custom`](crate::Hint::Custom).
    fn name(&self) -> &'static str;

    /// How long it takes, in seconds.
    fn duration(&self) -> f32;

    /// Where the feet are when `progress`, from 0 to 1, of that time has passed. The default stays at `start`.
    fn position(&self, start: [f32; 3], progress: f32) -> [f32; 3] {
        let _ = progress;
        start
    }

    /// The way that the unit faces. The default, `None`, keeps the heading that it came with.
    fn heading(&self, progress: f32) -> Option<[f32; 3]> {
        let _ = progress;
        None
    }

    /// Asked at each step once its time is up. Until it says yes, the unit stays at its end.
    fn may_end(&self) -> bool {
        true
    }
}

/// A named animation, with a straight move or none.
pub(super) struct Play {
    pub name: &'static str,
    pub seconds: f32,
    pub to: Option<[f32; 3]>,
}

impl CustomSegment for Play {
    fn name(&self) -> &'static str {
        self.name
    }

    fn duration(&self) -> f32 {
        self.seconds
    }

    fn position(&self, start: [f32; 3], progress: f32) -> [f32; 3] {
        between(start, self.to.unwrap_or(start), progress)
    }
}
