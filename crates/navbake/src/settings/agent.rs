//! The body that a level is baked for.

use navcore::Motor;

use crate::BakeError;

/// An upright cylinder, and what it can do. Lengths are in the game's units.
///
/// The default is a person, measured in metres, who can jump and drop. No default follows from another setting, so
/// in other units give every length.
///
/// ```
/// let ogre = navbake::Agent::new().radius(0.9).height(3.0).walking_only();
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) step: f32,
    pub(crate) slope: f32,
    pub(crate) jump_height: f32,
    pub(crate) jump_distance: f32,
    pub(crate) drop: f32,
    /// If it has one, every jump stays in the air for as long as that needs to cross it.
    pub(crate) motor: Option<Motor>,
}

/// The least and greatest radius. The range covers ants in metres and giants in millimetres.
const RADII: [f32; 2] = [1e-4, 1e5];
/// Nothing that an agent does spans more radii than this.
const MOST_RADII: f32 = 1000.0;
/// In heights. Some of the body must be above a step, or nothing would be in its way.
const HIGHEST_STEP: f32 = 0.9;
/// In degrees. Nearer to upright, a slope cannot be told from a wall.
const STEEPEST: f32 = 85.0;

/// The feet peak at most this many agent heights above the highest thing that they can clear.
const OVERSHOOT: f32 = 0.25;
/// A flight may be this many agent heights longer than its gap needs, so that it can start and end back from the edges.
const RUN_UP: f32 = 0.5;
/// An agent this tall is seldom meant to have a person's moves in metres. It gets a warning, and the same bake.
const SUSPICIOUSLY_TALL: f32 = 10.0;

impl Default for Agent {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.8,
            step: 0.4,
            slope: 45.0,
            jump_height: 1.0,
            jump_distance: 2.0,
            drop: 3.0,
            motor: None,
        }
    }
}

impl Agent {
    /// The default person.
    pub fn new() -> Self {
        Self::default()
    }

    /// How far its feet keep from walls and unguarded edges. Default 0.3.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The headroom that it needs. Default 1.8.
    #[must_use]
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// The highest edge that it walks up or down. It is from 0 to 0.9 of the height. Default 0.4.
    #[must_use]
    pub fn step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// The steepest ground that it walks on, from 0 to 85 degrees. Default 45.
    #[must_use]
    pub fn slope(self, degrees: f32) -> Self {
        Self { slope: degrees, ..self }
    }

    /// The highest thing that it can clear or land on, above its take-off. Default 1.
    #[must_use]
    pub fn jump_height(self, jump_height: f32) -> Self {
        Self { jump_height, motor: None, ..self }
    }

    /// The widest gap that it can clear, edge to edge. Default 2.
    #[must_use]
    pub fn jump_distance(self, jump_distance: f32) -> Self {
        Self { jump_distance, motor: None, ..self }
    }

    /// The furthest that it will land below its take-off. Default 3.
    #[must_use]
    pub fn drop(self, drop: f32) -> Self {
        Self { drop, ..self }
    }

    /// Sets `jump_height` and `jump_distance` to the most that a character controller can manage, so that it can make every
    /// jump that is baked. Give the radius, the height and the step first.
    ///
    /// A flat jump under a low ceiling is then left out too, if the controller cannot run fast enough for it.
    #[must_use]
    pub fn jumping_with(self, motor: &Motor) -> Self {
        let peak = motor.peak();
        let jump_height = (peak - self.jump_overshoot()).max(0.0);
        let seconds = (2.0 * peak / motor.gravity()).sqrt() + (2.0 * (peak - jump_height) / motor.gravity()).sqrt();
        // A body takes off and lands with its middle a radius from each edge.
        let jump_distance = (motor.run_speed() * seconds - 2.0 * self.radius).max(0.0);
        Self { jump_height, jump_distance, motor: Some(*motor), ..self }
    }

    /// Takes away jumps and drops.
    #[must_use]
    pub fn walking_only(self) -> Self {
        self.jump_height(0.0).jump_distance(0.0).drop(0.0)
    }

    /// How far the feet may peak above the highest thing that they can clear.
    pub(crate) fn jump_overshoot(&self) -> f32 {
        OVERSHOOT * self.height
    }

    /// The longest flight, as seen from above: a gap, the body at each end, and a run-up. 0 if it only walks.
    pub(crate) fn jump_reach(&self) -> f32 {
        let only_walks = [self.jump_height, self.jump_distance, self.drop] == [0.0; 3];
        if only_walks { 0.0 } else { self.jump_distance + 2.0 * self.radius + RUN_UP * self.height }
    }

    /// What to warn of if the agent is too tall to be in metres, yet has moves that were left in metres.
    pub(crate) fn doubt(&self) -> Option<String> {
        let person = Self::default();
        let moves = [
            ("step", self.step, person.step),
            ("jump_height", self.jump_height, person.jump_height),
            ("jump_distance", self.jump_distance, person.jump_distance),
            ("drop", self.drop, person.drop),
        ];
        let left = moves.iter().filter(|(_, own, default)| own == default);
        let left: Vec<_> = left.map(|(name, own, _)| format!("{name} {own}")).collect();
        (self.height >= SUSPICIOUSLY_TALL && !left.is_empty()).then(|| {
            let (height, left) = (self.height, left.join(", "));
            format!("the agent is {height} tall, but has the defaults of a person in metres: {left}; set them in its own units")
        })
    }

    pub(crate) fn validate(&self) -> Result<(), BakeError> {
        let (person, most) = (Self::default(), self.radius * MOST_RADII);
        let check = |name: &'static str, own: f32, default: f32, range: [f32; 2]| {
            BakeError::check_setting(name, own, range).map_err(|error| match own == default {
                true => error
                    .advised(format!("{own} is the default {name}, for a person in metres; give this agent its own")),
                false => error,
            })
        };
        check("radius", self.radius, person.radius, RADII)?;
        check("height", self.height, person.height, [self.radius / 10.0, most])?;
        check("step", self.step, person.step, [0.0, self.height * HIGHEST_STEP])?;
        check("slope", self.slope, person.slope, [0.0, STEEPEST])?;
        check("jump_height", self.jump_height, person.jump_height, [0.0, most])?;
        check("jump_distance", self.jump_distance, person.jump_distance, [0.0, most])?;
        check("drop", self.drop, person.drop, [0.0, most])
    }
}
