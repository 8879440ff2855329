//! The keys of a `[[level.expect]]`, and which of them go together.

use serde::Deserialize;
use toml::Spanned;

use super::place::Place;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[level.expect]] table")]
pub(super) struct Expectation {
    pub(super) name: Option<String>,
    pub(super) agents: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    pub(super) close: Vec<String>,
    from: Option<Place>,
    reaches: Option<Place>,
    never_reaches: Option<Place>,
    max_length: Option<f32>,
    #[serde(default)]
    no_traps: bool,
}

pub(super) enum Claim<'e> {
    Reaches { ends: [&'e Place; 2], max_length: Option<f32> },
    NeverReaches { ends: [&'e Place; 2] },
    NoTraps,
}

impl Expectation {
    /// What it claims, or what is wrong with its keys.
    pub(super) fn claim(&self) -> Result<Claim<'_>, &'static str> {
        if self.agents.as_ref().is_some_and(Vec::is_empty) {
            return Err("has an empty list of agents, so it tests nothing\n  leave the list out to test every agent");
        }
        if self.max_length.is_some_and(|length| !(length.is_finite() && length > 0.0)) {
            return Err("has a max_length that is not a finite number above 0");
        }
        match (&self.from, &self.reaches, &self.never_reaches, self.no_traps) {
            (Some(from), Some(to), None, false) => Ok(Claim::Reaches { ends: [from, to], max_length: self.max_length }),
            (_, None, _, _) if self.max_length.is_some() => Err("has a max_length, which goes only with reaches"),
            (Some(from), None, Some(to), false) => Ok(Claim::NeverReaches { ends: [from, to] }),
            (None, None, None, true) if self.close.is_empty() => Ok(Claim::NoTraps),
            (None, None, None, true) => Err("has close, but no_traps is tested with everything open"),
            _ => Err("must have just one of: from and reaches, from and never_reaches, no_traps = true"),
        }
    }

    pub(super) fn is_for(&self, agent: &str) -> bool {
        self.agents.as_ref().is_none_or(|agents| agents.iter().any(|name| name.get_ref() == agent))
    }
}
