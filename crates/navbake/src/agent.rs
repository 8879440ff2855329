//! The body that a level is baked for.

use crate::BakeError;

/// An upright cylinder, and what it can do. Lengths are in the game's units.
///
/// The default is a person, measured in metres, who can jump and drop.
///
/// ```
/// let ogre = navbake::Agent::new().radius(0.9).height(3.0).walking_only();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) step: f32,
    pub(crate) slope: f32,
    pub(crate) jump_height: f32,
    pub(crate) jump_distance: f32,
    pub(crate) drop: f32,
}

/// The least and greatest radius. The range covers ants in metres and giants in millimetres.
const RADII: [f32; 2] = [1e-4, 1e5];
/// Nothing that an agent does spans more radii than this.
const MOST_RADII: f32 = 1000.0;
/// In degrees. Nearer to upright, a slope cannot be told from a wall.
const STEEPEST: f32 = 85.0;

/// An agent below this height is taken to be measured in metres.
const TALLEST_IN_METRES: f32 = 10.0;

impl Default for Agent {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8, step: 0.4, slope: 45.0, jump_height: 1.0, jump_distance: 2.0, drop: 3.0 }
    }
}

impl Agent {
    /// The default person.
    pub fn new() -> Self {
        Self::default()
    }

    /// How far its feet keep from walls and unguarded edges. Default 0.3.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The headroom that it needs. Default 1.8.
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// The highest edge that it walks up or down. It must be less than the height. Default 0.4.
    pub fn step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// The steepest ground that it walks on, from 0 to 85 degrees. Default 45.
    pub fn slope(self, degrees: f32) -> Self {
        Self { slope: degrees, ..self }
    }

    /// The highest thing that it can clear or land on, above its take-off. Default 1.
    pub fn jump_height(self, jump_height: f32) -> Self {
        Self { jump_height, ..self }
    }

    /// The widest gap that it can clear, edge to edge. Default 2.
    pub fn jump_distance(self, jump_distance: f32) -> Self {
        Self { jump_distance, ..self }
    }

    /// The furthest that it will land below its take-off. Default 3.
    pub fn drop(self, drop: f32) -> Self {
        Self { drop, ..self }
    }

    /// Takes away jumps and drops.
    pub fn walking_only(self) -> Self {
        self.jump_height(0.0).jump_distance(0.0).drop(0.0)
    }

    /// A length that is `share` of the height, but at most `metres` for an agent that is measured in metres.
    pub(crate) fn share_of_height(height: f32, share: f32, metres: f32) -> f32 {
        (share * height).min(if height < TALLEST_IN_METRES { metres } else { f32::INFINITY })
    }

    /// The longest flight, as seen from above: a gap, the body at each end, and a run-up. 0 if it only walks.
    pub(crate) fn jump_reach(&self) -> f32 {
        let only_walks = [self.jump_height, self.jump_distance, self.drop] == [0.0; 3];
        if only_walks {
            0.0
        } else {
            self.jump_distance + 2.0 * self.radius + Self::share_of_height(self.height, 0.53, 0.95)
        }
    }

    pub(crate) fn validate(&self) -> Result<(), BakeError> {
        BakeError::check_setting("radius", self.radius, RADII)?;
        let most = self.radius * MOST_RADII;
        BakeError::check_setting("height", self.height, [self.radius / 10.0, most])?;
        BakeError::check_setting("step", self.step, [0.0, self.height * 0.9])?;
        BakeError::check_setting("slope", self.slope, [0.0, STEEPEST])?;
        BakeError::check_setting("jump_height", self.jump_height, [0.0, most])?;
        BakeError::check_setting("jump_distance", self.jump_distance, [0.0, most])?;
        BakeError::check_setting("drop", self.drop, [0.0, most])
    }
}
