//! A change of settings that joins two places.

use std::fmt;

use super::limit::Limit;
use crate::error::Shown;
use crate::{Agent, CustomPortal, Settings};

/// What to change so that the places of a [`Question`](crate::Question) connect. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Advice {
    /// Give the agent these values, each under its key in a manifest. A bake with them has been seen to have a way.
    Agent(Vec<(&'static str, f32)>),
    /// Add a custom portal, such as a ladder, from the first point to the second.
    Portal([[f32; 3]; 2]),
    /// Add a seed.
    Seed([f32; 3]),
}

impl Advice {
    /// The values in which an eased agent differs from the real one.
    pub(super) fn to_become(agent: &Agent, eased: &Agent) -> Self {
        let changed = Limit::ALL.into_iter().filter(|limit| limit.value(eased) != limit.value(agent));
        Self::Agent(changed.map(|limit| (limit.key(), limit.value(eased))).collect())
    }

    /// Some settings, with the advice followed. A portal gets the name `advised` and the action `climb`.
    pub fn applied_to(&self, mut settings: Settings) -> Settings {
        match self {
            Self::Agent(values) => {
                for limit in Limit::ALL {
                    let given = values.iter().find(|(key, _)| *key == limit.key());
                    settings.agent = given.iter().fold(settings.agent, |agent, given| limit.with_value(agent, given.1));
                }
                settings
            }
            Self::Portal([from, to]) => settings.portal(CustomPortal::new("advised", "climb", *from, *to)),
            Self::Seed(seed) => settings.seed(*seed),
        }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(values) => {
                let values = Vec::from_iter(values.iter().map(|(key, value)| format!("{key} = {value}")));
                write!(f, "an agent with {} gets there", values.join(" and "))
            }
            Self::Portal([from, to]) => write!(f, "a custom portal from {} to {} joins them", Shown(*from), Shown(*to)),
            Self::Seed(seed) => write!(f, "a seed at {} bakes that ground", Shown(*seed)),
        }
    }
}
