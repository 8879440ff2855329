//! What is measured: a level, a walking body and a cell size, the same for both sides.

use std::fs;
use std::path::{Path, PathBuf};

use navfixtures::{Point, Triangle};
use serde::Deserialize;

use crate::Result;

/// The side of the generated city, in metres.
pub(crate) const CITY_SIDE: f32 = 500.0;
const CITY_SEED: u64 = 1;

/// A body that only walks. Lengths are in the game's units, and the slope is in degrees.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Body {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) step: f32,
    #[serde(default = "demo_slope")]
    pub(crate) slope: f32,
}

/// RecastDemo's steepest ground, in degrees.
const fn demo_slope() -> f32 {
    45.0
}

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) body: Body,
    pub(crate) cell: f32,
    pub(crate) seeds: Vec<Point>,
    source: Source,
}

enum Source {
    File { path: PathBuf, scale: f32 },
    Keep,
    City { side: f32 },
}

/// One level in `levels.json`.
#[derive(Deserialize)]
struct Entry {
    name: String,
    file: PathBuf,
    scale: Option<f32>,
    agent: Body,
    bench_cell: Option<f32>,
    seeds: Vec<Point>,
}

impl Case {
    pub(crate) fn keep() -> Self {
        let body = Body { radius: 0.3, height: 1.8, step: 0.4, slope: demo_slope() };
        Self { name: "keep".into(), body, cell: 0.15, seeds: vec![navfixtures::keep::COURTYARD], source: Source::Keep }
    }

    pub(crate) fn city(side: f32) -> Self {
        let body = Body { radius: 0.4, height: 1.8, step: 0.4, slope: demo_slope() };
        Self {
            name: "city".into(),
            body,
            cell: 0.2,
            seeds: vec![navfixtures::CITY_START],
            source: Source::City { side },
        }
    }

    /// Reads or generates the level. This is never timed.
    pub(crate) fn triangles(&self) -> Result<Vec<Triangle>> {
        Ok(match &self.source {
            Source::File { path, scale } => {
                navbake::Level::read(path, &navbake::Import::new().scale(*scale))?.triangles().collect()
            }
            Source::Keep => navfixtures::keep().triangles(),
            Source::City { side } => navfixtures::city(*side, CITY_SEED).triangles(),
        })
    }
}

/// The cases in a folder, or the project's own. Unless `only` is empty, just those that it names.
pub(crate) fn list(folder: Option<&Path>, only: &[String]) -> Result<Vec<Case>> {
    let mut cases = match folder {
        Some(folder) => read(folder)?,
        None => vec![Case::keep(), Case::city(CITY_SIDE)],
    };
    let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    if let Some(unknown) = only.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("no level to measure is named {unknown}\n  the levels are {}", names.join(", ")).into());
    }
    cases.retain(|case| only.is_empty() || only.contains(&case.name));
    Ok(cases)
}

fn read(folder: &Path) -> Result<Vec<Case>> {
    let path = folder.join("levels.json");
    let place = path.display();
    let text = fs::read_to_string(&path).map_err(|error| format!("cannot read {place}: {error}"))?;
    let entries: Vec<Entry> = serde_json::from_str(&text).map_err(|error| format!("{place}: {error}"))?;
    let case = |entry: Entry| {
        let source = Source::File { path: folder.join(entry.file), scale: entry.scale.unwrap_or(1.0) };
        Some(Case { name: entry.name, body: entry.agent, cell: entry.bench_cell?, seeds: entry.seeds, source })
    };
    let cases: Vec<Case> = entries.into_iter().filter_map(case).collect();
    if cases.is_empty() {
        return Err(format!("{place} has nothing to measure\n  give at least one level a bench_cell").into());
    }
    Ok(cases)
}
