//! The keys of a manifest, and the baker's settings that they stand for.

use std::collections::BTreeMap;
use std::path::PathBuf;

use navcore::Up;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::entries::{AreaEntry, PortalEntry};
use crate::{Agent, BakeError, Import, Settings};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    #[serde(default, rename = "agent")]
    pub(super) agents: BTreeMap<Spanned<String>, AgentEntry>,
    #[serde(default, rename = "level")]
    pub(super) levels: Vec<LevelEntry>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [agent.human]")]
pub(super) struct AgentEntry {
    radius: Option<f32>,
    height: Option<f32>,
    step: Option<f32>,
    slope: Option<f32>,
    jump_height: Option<f32>,
    jump_distance: Option<f32>,
    drop: Option<f32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[level]] table")]
pub(super) struct LevelEntry {
    pub(super) name: Spanned<String>,
    pub(super) source: PathBuf,
    #[serde(default)]
    pub(super) seeds: Vec<Point>,
    #[serde(default)]
    pub(super) everywhere: bool,
    cell: Option<f32>,
    scale: Option<f32>,
    #[serde(default, deserialize_with = "up_axis")]
    up: Up,
    bounds: Option<Bounds>,
    #[serde(default, rename = "portal")]
    portals: Vec<PortalEntry>,
    #[serde(default, rename = "area")]
    areas: Vec<AreaEntry>,
}

/// Read through a list, since the TOML reader lets a fixed array ignore numbers beyond its length.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct Point(pub(super) [f32; 3]);

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "BoundsSpelling")]
struct Bounds([[f32; 3]; 2]);

#[derive(Deserialize)]
#[serde(untagged, expecting = "bounds are two corners, such as [[0, 0, 0], [50, 10, 50]]")]
enum BoundsSpelling {
    Corners(Vec<Point>),
    AsOnTheCommandLine(Vec<f32>),
}

impl TryFrom<Vec<f32>> for Point {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Point, Self::Error> {
        let point = <[f32; 3]>::try_from(numbers).ok().filter(|point| point.iter().all(|c| c.is_finite()));
        point.map(Point).ok_or("a point is three finite numbers, such as [2, 0, 3]")
    }
}

impl TryFrom<BoundsSpelling> for Bounds {
    type Error = &'static str;

    fn try_from(spelling: BoundsSpelling) -> Result<Bounds, Self::Error> {
        let numbers = match spelling {
            BoundsSpelling::Corners(corners) => corners.iter().flat_map(|corner| corner.0).collect(),
            BoundsSpelling::AsOnTheCommandLine(numbers) => numbers,
        };
        match numbers.as_chunks() {
            (&[min, max], []) => Ok(Bounds([min, max])),
            _ => Err("bounds are two corners, such as [[0, 0, 0], [50, 10, 50]]"),
        }
    }
}

fn up_axis<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Up, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(|_| D::Error::custom(r#"up is "y", "z" or "-y""#))
}

impl AgentEntry {
    pub(super) fn agent(&self) -> Agent {
        let agent = set(Agent::new(), Agent::radius, self.radius);
        let agent = set(agent, Agent::height, self.height);
        let agent = set(agent, Agent::step, self.step);
        let agent = set(agent, Agent::slope, self.slope);
        let agent = set(agent, Agent::jump_height, self.jump_height);
        let agent = set(agent, Agent::jump_distance, self.jump_distance);
        set(agent, Agent::drop, self.drop)
    }
}

impl LevelEntry {
    pub(super) fn import(&self) -> Import {
        set(Import::new().up(self.up), Import::scale, self.scale)
    }

    pub(super) fn settings(&self, agent: Agent) -> Result<Settings, BakeError> {
        let settings = Settings::new(agent).up(self.up).everywhere(self.everywhere);
        let settings = set(settings, Settings::cell, self.cell);
        let settings = set(settings, |settings, Bounds([min, max])| settings.bounds(min, max), self.bounds);
        let settings = self.seeds.iter().fold(settings, |settings, seed| settings.seed(seed.0));
        let settings = self.portals.iter().map(PortalEntry::portal).fold(settings, Settings::portal);
        self.areas.iter().try_fold(settings, |settings, entry| Ok(settings.area(entry.area()?)))
    }

    /// Where in the manifest's text the entry that an error is about is named: a portal, an area, or else the level.
    pub(super) fn offset_of(&self, error: &BakeError) -> usize {
        // Of two with one name, the later is the mistake.
        let found = match error {
            BakeError::Entry { kind: "portal", name, .. } => {
                self.portals.iter().map(|portal| &portal.name).rfind(|known| known.get_ref() == name)
            }
            BakeError::Entry { name, .. } => {
                self.areas.iter().map(|area| &area.name).rfind(|known| known.get_ref() == name)
            }
            _ => None,
        };
        found.unwrap_or(&self.name).span().start
    }
}

/// Leaves a builder's default alone where the manifest gives no value.
pub(super) fn set<B, V>(builder: B, setter: impl FnOnce(B, V) -> B, value: Option<V>) -> B {
    match value {
        Some(value) => setter(builder, value),
        None => builder,
    }
}
