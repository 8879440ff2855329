//! Settings that may be left out, as a manifest and the command line give them.

use serde::{Deserialize, Serialize};

use crate::Agent;

/// The settings of an [`Agent`], each under its own name.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [agent.human]")]
#[allow(missing_docs, reason = "Agent documents each")]
pub struct AgentKeys {
    pub radius: Option<f32>,
    pub height: Option<f32>,
    pub step: Option<f32>,
    pub slope: Option<f32>,
    pub jump_height: Option<f32>,
    pub jump_distance: Option<f32>,
    pub drop: Option<f32>,
}

impl AgentKeys {
    /// The default person, but for what is given.
    pub fn agent(&self) -> Agent {
        let agent = set(Agent::new(), Agent::radius, self.radius);
        let agent = set(agent, Agent::height, self.height);
        let agent = set(agent, Agent::step, self.step);
        let agent = set(agent, Agent::slope, self.slope);
        let agent = set(agent, Agent::jump_height, self.jump_height);
        let agent = set(agent, Agent::jump_distance, self.jump_distance);
        set(agent, Agent::drop, self.drop)
    }
}

/// Leaves a builder's default alone where no value is given.
pub fn set<B, V>(builder: B, setter: impl FnOnce(B, V) -> B, value: Option<V>) -> B {
    match value {
        Some(value) => setter(builder, value),
        None => builder,
    }
}
