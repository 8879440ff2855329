//! One level of a manifest, ready to be baked for one agent.

use std::path::{Path, PathBuf};

use navcore::Map;
use toml::Spanned;

use super::Manifest;
use super::error::{BACKSLASH_HINT, Cause, ManifestError};
use super::expectation::Expectation;
use super::schema::LevelEntry;
use super::trial::Trial;
use crate::settings::keys::AgentKeys;
use crate::{BakeError, BakeErrorKind, Level, Settings, Warning};

/// Beside the manifest.
pub(super) const OUTPUT_FOLDER: &str = "baked";

/// What [`bake`](crate::bake) needs for one level and one agent of a [`Manifest`].
#[derive(Debug)]
pub struct Job {
    level: Level,
    settings: Settings,
    level_name: String,
    agent_name: String,
    path: PathBuf,
}

/// A level and an agent of one manifest.
#[derive(Clone, Copy)]
pub(super) struct Pairing<'m> {
    pub(super) manifest: &'m Manifest,
    pub(super) level: &'m LevelEntry,
    pub(super) agent_name: &'m str,
    /// Where in the manifest's text the agent is named.
    agent_offset: usize,
    pub(super) agent: &'m AgentKeys,
}

impl Manifest {
    /// Reads one level, and works out its settings for one agent. `None` stands for the first in the manifest.
    ///
    /// # Errors
    /// If the manifest lacks the level or the agent, the level cannot be read, or it lacks a place that is named.
    pub fn job(&self, level: Option<&str>, agent: Option<&str>) -> Result<Job, ManifestError> {
        let entry = level.map_or(Ok(&self.document.levels[0]), |name| self.level_named(name))?;
        let pairing = self.pairings(entry).find(|pairing| agent.is_none_or(|name| name == pairing.agent_name));
        let pairing = pairing.ok_or_else(|| self.unknown_agent(agent.unwrap_or_default(), None))?;
        let level = self.read_level(entry)?;
        Ok(Job {
            settings: pairing.settings(&level)?,
            level,
            level_name: entry.name.get_ref().clone(),
            agent_name: pairing.agent_name.to_owned(),
            path: pairing.output(),
        })
    }

    /// For the viewer: what is wrong with the expectations of a job's map, each with whether it is broken.
    #[doc(hidden)]
    pub fn remarks(
        &self,
        [level_name, agent_name]: [&str; 2],
        level: &Level,
        settings: &Settings,
        map: &Map<'_>,
    ) -> Vec<(Warning, bool)> {
        let pairings = self.level_named(level_name).into_iter().flat_map(|entry| self.pairings(entry));
        let own = pairings.filter(|pairing| pairing.agent_name == agent_name);
        own.flat_map(|pairing| Trial::new(pairing, level, settings, map).run())
            .map(|it| (it.words, it.is_broken))
            .collect()
    }

    pub(super) fn level_named(&self, name: &str) -> Result<&LevelEntry, ManifestError> {
        self.document.levels.iter().find(|level| level.name.get_ref() == name).ok_or_else(|| {
            let known = self.document.levels.iter().map(|level| &**level.name.get_ref()).collect::<Vec<_>>().join(", ");
            self.source.fault(None, Cause::Unknown { kind: "level", name: name.to_owned(), known })
        })
    }

    pub(super) fn unknown_agent(&self, name: &str, offset: Option<usize>) -> ManifestError {
        let known = self.agents().into_iter().map(|(name, _)| &**name.get_ref()).collect::<Vec<_>>().join(", ");
        self.source.fault(offset, Cause::Unknown { kind: "agent", name: name.to_owned(), known })
    }

    pub(super) fn read_level(&self, entry: &LevelEntry) -> Result<Level, ManifestError> {
        entry.composition(&self.source).read().map_err(|error| {
            let hint = if entry.misses_for_a_backslash(&self.source) { BACKSLASH_HINT } else { "" };
            let cause = Cause::Level { level: entry.name.get_ref().clone(), error, hint };
            self.source.fault(Some(entry.name.span().start), cause)
        })
    }

    pub(super) fn pairings<'m>(&'m self, level: &'m LevelEntry) -> impl Iterator<Item = Pairing<'m>> {
        self.agents().into_iter().map(move |(name, agent)| Pairing {
            manifest: self,
            level,
            agent_name: name.get_ref(),
            agent_offset: name.span().start,
            agent,
        })
    }

    fn agents(&self) -> Vec<(&Spanned<String>, &AgentKeys)> {
        let mut agents: Vec<_> = self.document.agents.iter().collect();
        agents.sort_by_key(|(name, _)| name.span().start);
        agents
    }
}

impl<'m> Pairing<'m> {
    pub(super) fn expectations(&self) -> impl Iterator<Item = &'m Spanned<Expectation>> + use<'m> {
        let agent = self.agent_name;
        self.level.expectations.iter().filter(move |entry| entry.get_ref().is_for(agent))
    }

    pub(super) fn output(&self) -> PathBuf {
        let file = format!("{}.{}.nav", self.level.name.get_ref(), self.agent_name);
        self.manifest.source.resolve(OUTPUT_FOLDER).join(file)
    }

    pub(super) fn settings(&self, level: &Level) -> Result<Settings, ManifestError> {
        self.level.settings(self.agent.agent(), level).map_err(|error| self.refusal(error))
    }

    pub(super) fn refusal(&self, error: BakeError) -> ManifestError {
        let is_the_agents = error.kind() == BakeErrorKind::Setting && self.agent.agent().validate().is_err();
        let offset = if is_the_agents { self.agent_offset } else { self.level.offset_of(&error) };
        let (level, agent) = (self.level.name.get_ref().clone(), self.agent_name.to_owned());
        self.manifest.source.fault(Some(offset), Cause::Bake { level, agent, error })
    }
}

impl Job {
    /// The level's triangles.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The agent, seeds, portals and areas, with every named place turned into a point.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The level's name in the manifest.
    pub fn level_name(&self) -> &str {
        &self.level_name
    }

    /// The agent's name in the manifest.
    pub fn agent_name(&self) -> &str {
        &self.agent_name
    }

    /// Where [`Manifest::bake`] puts this job's file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}
