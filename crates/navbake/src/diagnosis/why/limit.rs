//! The agent's limits, each of which can be eased to see whether it is the one in the way.

use super::ObstacleKind;
use crate::Agent;
use crate::angle::gradient;

/// Advice passes an obstacle by this share of its size.
const SPARE: f32 = 0.05;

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

    /// What a manifest calls it. That has the radius, which is half the width.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Width => "radius",
            Self::Height => "height",
            Self::Slope => "slope",
            Self::JumpHeight => "jump_height",
            Self::JumpDistance => "jump_distance",
            Self::Drop => "drop",
        }
    }

    /// An agent's value under that key.
    pub(super) fn value(self, agent: &Agent) -> f32 {
        if self == Self::Width { agent.radius } else { self.range(agent)[0] }
    }

    pub(super) fn with_value(self, agent: Agent, value: f32) -> Agent {
        match self {
            Self::Step => agent.step(value),
            Self::Width => agent.radius(value),
            Self::Height => agent.height(value),
            Self::Slope => agent.slope(value),
            Self::JumpHeight => agent.jump_height(value),
            Self::JumpDistance => agent.jump_distance(value),
            Self::Drop => agent.drop(value),
        }
    }

    /// Gives an agent a size from this limit's [range](Self::range). It is rounded, since a designer may be told to type it.
    pub(super) fn set(self, agent: Agent, size: f32) -> Agent {
        if size == self.range(&agent)[0] {
            return agent;
        }
        let value = if self == Self::Width { size / 2.0 } else { size };
        self.with_value(agent, format!("{value:.2e}").parse().unwrap_or(value))
    }

    /// An agent that is eased to get past something of a size, with a little to spare, unless it is abler already.
    pub(super) fn to_pass(self, agent: Agent, size: f32) -> Agent {
        let spared = match self {
            Self::Width => size * (1.0 - 2.0 * SPARE),
            Self::Height => size * (1.0 - SPARE),
            _ => size * (1.0 + SPARE),
        };
        self.eased_to(agent, spared)
    }

    /// An agent that is as able in this as another.
    pub(super) fn to_pass_as(self, agent: Agent, other: &Agent) -> Agent {
        self.eased_to(agent, self.range(other)[0])
    }

    fn eased_to(self, agent: Agent, size: f32) -> Agent {
        let own = self.range(&agent)[0];
        let is_easier = if matches!(self, Self::Width | Self::Height) { size < own } else { size > own };
        if is_easier { self.set(agent, size) } else { agent }
    }

    /// An agent with every limit eased by a share of its range.
    pub(super) fn ease_all(agent: &Agent, share: f32) -> Agent {
        let eased = Self::ALL.into_iter().fold(agent.clone(), |eased, limit| {
            let [own, furthest] = limit.range(agent);
            limit.set(eased, own + share * (furthest - own))
        });
        // A low body cannot take a high step, so it jumps there.
        let most = 0.85 * eased.height;
        if eased.step <= most {
            return eased;
        }
        let step = eased.step;
        Self::JumpHeight.eased_to(Self::Step.set(eased, most), step)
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
