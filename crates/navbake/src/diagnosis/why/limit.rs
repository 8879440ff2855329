//! The agent's limits, each of which can be eased to see whether it is the one in the way.

use super::ObstacleKind;
use crate::Agent;
use crate::angle::gradient;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limit {
    Step,
    Width,
    Height,
    Slope,
    JumpHeight,
    JumpDistance,
    Drop,
}

impl Limit {
    /// Where two are as likely, the earlier is named.
    pub(super) const ALL: [Self; 7] =
        [Self::Step, Self::Width, Self::Height, Self::Slope, Self::JumpHeight, Self::JumpDistance, Self::Drop];

    pub(super) fn kind(self) -> ObstacleKind {
        match self {
            Self::Step => ObstacleKind::Step,
            Self::Width => ObstacleKind::Narrow,
            Self::Height => ObstacleKind::Ceiling,
            Self::Slope => ObstacleKind::Slope,
            Self::JumpHeight => ObstacleKind::Ledge,
            Self::JumpDistance => ObstacleKind::Gap,
            Self::Drop => ObstacleKind::Drop,
        }
    }

    /// The agent's own value, and the furthest that it is eased to.
    pub(super) fn range(self, agent: &Agent) -> [f32; 2] {
        let Agent { radius, height, step, slope, jump_height, jump_distance, drop, .. } = *agent;
        match self {
            Self::Step => [step, step.max(0.75 * height)],
            Self::Width => [2.0 * radius, 0.7 * radius],
            Self::Height => [height, (0.4 * height).max(1.2 * step).max(radius / 5.0).min(height)],
            Self::Slope => [slope, slope.max(75.0)],
            // For an agent that cannot jump, a ledge is a step.
            Self::JumpHeight => [jump_height, if jump_height > 0.0 { jump_height + 1.5 * height } else { 0.0 }],
            Self::JumpDistance => [jump_distance, jump_distance + 3.0 * height],
            Self::Drop => [drop, drop + 10.0 * height],
        }
    }

    pub(super) fn set(self, agent: Agent, value: f32) -> Agent {
        match self {
            Self::Step => agent.step(value),
            Self::Width => agent.radius(value / 2.0),
            Self::Height => agent.height(value),
            Self::Slope => agent.slope(value),
            Self::JumpHeight => agent.jump_height(value),
            Self::JumpDistance => agent.jump_distance(value),
            Self::Drop => agent.drop(value),
        }
    }

    /// An agent with every limit eased by a share of its range.
    pub(super) fn ease_all(agent: &Agent, share: f32) -> Agent {
        let eased = Self::ALL.into_iter().fold(agent.clone(), |eased, limit| {
            let [own, furthest] = limit.range(agent);
            limit.set(eased, own + share * (furthest - own))
        });
        // A low body cannot take a high step, so it jumps there.
        Agent { step: eased.step.min(0.85 * eased.height), jump_height: eased.jump_height.max(eased.step), ..eased }
    }

    /// How many times past the limit a value is. The nearer to 1, the likelier that a designer meant it to be passed.
    pub(super) fn excess(self, agent: &Agent, value: f32) -> f32 {
        let own = self.range(agent)[0];
        match self {
            Self::Width | Self::Height => own / value,
            Self::Slope => gradient(value) / gradient(own.max(1.0)),
            // Being unable to jump or drop at all is further from any of them than a step is.
            _ => value / own.max(agent.step.max(agent.radius) / 2.0),
        }
    }
}
