//! The keys of a manifest, and the baker's settings that they stand for.

use std::collections::BTreeMap;
use std::path::Path;

use navcore::Up;
use serde::{Deserialize, Serialize, Serializer};
use toml::Spanned;

use super::Source;
use super::entries::{AreaEntry, PortalEntry};
use super::expectation::Expectation;
use super::place::Place;
use super::sources::Sources;
use crate::error::Refusal;
use crate::settings::keys::{AgentKeys, set};
use crate::{Agent, BakeError, Composition, Import, Level, Settings};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    #[serde(default, rename = "agent")]
    pub(super) agents: BTreeMap<Spanned<String>, AgentKeys>,
    #[serde(default, rename = "level")]
    pub(super) levels: Vec<LevelEntry>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a [[level]] table")]
pub(super) struct LevelEntry {
    pub(super) name: Spanned<String>,
    source: Sources,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keep: Vec<String>,
    #[serde(default)]
    pub(super) seeds: Vec<Spanned<Place>>,
    #[serde(default)]
    everywhere: bool,
    cell: Option<f32>,
    scale: Option<f32>,
    #[serde(default)]
    up: Axis,
    file_up: Option<Axis>,
    colliders_only: Option<bool>,
    bounds: Option<Bounds>,
    #[serde(default, rename = "portal")]
    portals: Vec<PortalEntry>,
    #[serde(default, rename = "area")]
    areas: Vec<AreaEntry>,
    /// What is serialised decides whether an output is stale, and these do not change a bake.
    #[serde(skip_serializing)]
    pub(super) chunk_size: Option<Spanned<f32>>,
    #[serde(default, rename = "expect", skip_serializing)]
    pub(super) expectations: Vec<Spanned<Expectation>>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Axis(pub(super) Up);

/// Read through a list, since the TOML reader lets a fixed array ignore numbers beyond its length.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct Point(pub(super) [f32; 3]);

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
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

impl TryFrom<String> for Axis {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Axis, Self::Error> {
        text.parse().map(Axis).map_err(|_| r#"up is "y", "z" or "-y""#)
    }
}

impl Serialize for Axis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.from_y_up([0.0f32, 1.0, 0.0]).serialize(serializer)
    }
}

impl LevelEntry {
    pub(super) fn composition(&self, manifest: &Source) -> Composition {
        let shared = set(Import::new().up(self.up.0), Import::scale, self.scale);
        let shared = set(shared, Import::file_up, self.file_up.map(|axis| axis.0));
        let shared = set(shared, Import::colliders_only, self.colliders_only);
        let files = self.source.0.iter().fold(Composition::new(), |files, entry| {
            files.file(manifest.resolve(&entry.file), entry.import(shared.clone()))
        });
        let files = self.keep.iter().fold(files, Composition::keep);
        self.exclude.iter().fold(self.include.iter().fold(files, Composition::include), Composition::exclude)
    }

    /// Whether a source that is not there has a backslash, or what TOML made of one.
    pub(super) fn misses_for_a_backslash(&self, manifest: &Source) -> bool {
        let is_marred = |file: &Path| file.to_string_lossy().contains(|it: char| it == '\\' || it.is_control());
        self.source.0.iter().any(|entry| is_marred(&entry.file) && !manifest.resolve(&entry.file).exists())
    }

    /// The settings that need no level: all but seeds, portals and areas.
    pub(super) fn bare_settings(&self, agent: Agent) -> Settings {
        let settings = Settings::new(agent).up(self.up.0).everywhere(self.everywhere);
        let settings = set(settings, Settings::cell, self.cell);
        set(settings, |settings, Bounds([min, max])| settings.bounds(min, max), self.bounds)
    }

    pub(super) fn settings(&self, agent: Agent, level: &Level) -> Result<Settings, BakeError> {
        let mut settings = self.bare_settings(agent);
        for seed in &self.seeds {
            let point = seed.get_ref().point(level, &settings)?;
            settings = settings.seed(point);
        }
        for entry in &self.portals {
            let portal = entry.portal(level, &settings)?;
            settings = settings.portal(portal);
        }
        self.areas.iter().try_fold(settings, |settings, entry| Ok(settings.area(entry.area()?)))
    }

    /// Where in the manifest's text the entry that an error is about is named: a place, portal or area, or else the level.
    pub(super) fn offset_of(&self, error: &BakeError) -> usize {
        // Of two with one name, the later is the mistake.
        let found = match &error.refusal {
            Refusal::Name { name, .. } => {
                let mut places = self.seeds.iter().chain(self.portals.iter().flat_map(|it| [&it.from, &it.to]));
                return places
                    .find(|place| place.get_ref().is_named(name))
                    .map_or(self.name.span(), Spanned::span)
                    .start;
            }
            Refusal::Portal { name, .. } => {
                self.portals.iter().map(|portal| &portal.name).rfind(|known| known.get_ref() == name)
            }
            Refusal::Area { name, .. } => {
                self.areas.iter().map(|area| &area.name).rfind(|known| known.get_ref() == name)
            }
            _ => None,
        };
        found.unwrap_or(&self.name).span().start
    }
}
