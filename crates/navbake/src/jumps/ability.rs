//! The agent's limits, as a flight is held to them.

use navcore::Motor;

use crate::{Agent, Body};

/// A limit may be passed by this many radii, which is rounding.
pub(super) const SLACK: f32 = 0.03;

/// Lengths are in the game's units, and heights are above the take-off.
#[derive(Clone, Copy)]
pub(super) struct Ability {
    /// The lowest landing. It is negative.
    pub lowest: f32,
    /// The highest landing, and the highest thing that is cleared.
    pub highest: f32,
    /// The most that the feet rise.
    pub peak: f32,
    /// The longest flight, as seen from above.
    pub reach: f32,
    /// The widest gap, edge to edge.
    pub gap: f32,
    /// In the air as on the ground, what is lower than this under the body's rim is not in its way.
    pub knees: f32,
    /// Otherwise it only drops.
    pub can_jump: bool,
    motor: Option<Motor>,
}

impl Ability {
    pub(super) fn new(agent: &Agent, body: &Body) -> Self {
        let slack = SLACK * body.radius;
        let peak = agent.jump_height.max(agent.step) + agent.jump_overshoot();
        Self {
            lowest: -(agent.drop + slack).max(body.step),
            highest: (agent.jump_height + slack).max(body.step),
            peak: agent.motor.map_or(peak, |motor| peak.min(motor.peak().max(agent.step))),
            motor: agent.motor,
            reach: agent.jump_reach(),
            gap: agent.jump_distance.max(body.slot()) + slack,
            knees: body.step.max(body.radius / 2.0).min(0.9 * body.height),
            can_jump: agent.jump_height + agent.jump_distance > 0.0,
        }
    }

    /// The same ability, as seen from `depth` below the take-off.
    pub(super) fn raised(self, depth: f32) -> Self {
        Self { highest: self.highest + depth, peak: self.peak + depth, ..self }
    }

    /// How far above its higher end a jump must peak, for the body to cross it at the speed that it can run.
    pub(super) fn least_clearance(&self, length: f32, rise: f32) -> f32 {
        self.motor.map_or(0.0, |motor| motor.peak_to_cross(length, rise) - rise.max(0.0))
    }

    /// Whether a landing may be this far above its take-off, give or take `slack`.
    pub(super) fn allows_rise(&self, rise: f32, slack: f32) -> bool {
        (self.lowest - slack..=self.highest + slack).contains(&rise)
    }
}
