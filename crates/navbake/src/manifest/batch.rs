//! Bakes every level of a manifest for every agent.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Manifest;
use super::error::{Cause, ManifestError};
use super::schema::{AgentEntry, LevelEntry};
use crate::{Level, Progress, Settings};

/// Beside the manifest.
const OUTPUT_FOLDER: &str = "baked";

type OnProgress = dyn Fn(&Path, &Progress) + Send + Sync;
type OnOutput = dyn Fn(&Output) + Send + Sync;

/// How to bake a manifest: which levels, on how many threads, and whom to tell. None of it changes a file's bytes.
#[derive(Clone, Default)]
pub struct Batch {
    levels: Vec<String>,
    threads: Option<usize>,
    on_progress: Option<Arc<OnProgress>>,
    on_output: Option<Arc<OnOutput>>,
}

/// A `.nav` file that [`Manifest::bake`] wrote.
#[derive(Clone, Debug)]
pub struct Output {
    level: String,
    agent: String,
    path: PathBuf,
    area: f64,
    sectors: usize,
    portals: usize,
    byte_len: usize,
    time: Duration,
    warnings: Vec<String>,
}

impl Manifest {
    /// Bakes each level for each agent, to `baked/LEVEL.AGENT.nav` beside the manifest. A level's files are read once.
    ///
    /// # Errors
    /// If `batch` names a level that the manifest lacks, nothing is baked. Any other failure leaves its own output as
    /// it was, and the rest are still baked; the error then lists every failure.
    pub fn bake(&self, batch: &Batch) -> Result<Vec<Output>, ManifestError> {
        let (mut outputs, mut failures) = (Vec::new(), Vec::new());
        for entry in self.chosen_levels(batch)? {
            let mut fail = |cause| {
                let offset = match &cause {
                    Cause::Bake { error, .. } => entry.offset_of(error),
                    _ => entry.name.span().start,
                };
                failures.push(self.source.fault(Some(offset), cause));
            };
            let level = match entry.composition(&self.source).read() {
                Ok(level) => level,
                Err(error) => {
                    fail(Cause::Level { level: entry.name.get_ref().clone(), error });
                    continue;
                }
            };
            for (name, agent) in &self.document.agents {
                match self.bake_one(&level, entry, (name.get_ref(), agent), batch) {
                    Ok(output) => outputs.push(output),
                    Err(cause) => fail(cause),
                }
            }
        }
        failures.into_iter().reduce(ManifestError::and).map_or(Ok(outputs), Err)
    }

    fn chosen_levels(&self, batch: &Batch) -> Result<Vec<&LevelEntry>, ManifestError> {
        let levels = &self.document.levels;
        let names: Vec<&str> = levels.iter().map(|level| level.name.get_ref().as_str()).collect();
        if let Some(name) = batch.levels.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(self
                .source
                .fault(None, Cause::Unknown { kind: "level", name: name.clone(), known: names.join(", ") }));
        }
        Ok(levels
            .iter()
            .filter(|level| batch.levels.is_empty() || batch.levels.contains(level.name.get_ref()))
            .collect())
    }

    fn bake_one(
        &self,
        level: &Level,
        entry: &LevelEntry,
        (agent_name, agent): (&str, &AgentEntry),
        batch: &Batch,
    ) -> Result<Output, Cause> {
        let began = Instant::now();
        let level_name = entry.name.get_ref();
        let path = self.source.resolve(OUTPUT_FOLDER).join(format!("{level_name}.{agent_name}.nav"));
        let baked = entry
            .settings(agent.agent(), level)
            .and_then(|settings| crate::bake(level, &batch.applied_to(settings, &path)))
            .map_err(|error| Cause::Bake { level: level_name.clone(), agent: agent_name.to_owned(), error })?;
        baked.write(&path).map_err(Cause::Write)?;
        let output = Output {
            level: level_name.clone(),
            agent: agent_name.to_owned(),
            path,
            area: baked.area(),
            sectors: baked.sectors(),
            portals: baked.portals(),
            byte_len: baked.bytes().len(),
            time: began.elapsed(),
            warnings: baked.warnings().to_vec(),
        };
        if let Some(on_output) = &batch.on_output {
            on_output(&output);
        }
        Ok(output)
    }
}

impl Batch {
    /// Every level, on every core, in silence.
    pub fn new() -> Batch {
        Batch::default()
    }

    /// Bakes only this level, and any others chosen in the same way.
    #[must_use]
    pub fn level(mut self, name: impl Into<String>) -> Batch {
        self.levels.push(name.into());
        self
    }

    /// The number of threads for each bake, as in [`Settings::threads`].
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Batch {
        self.threads = Some(threads);
        self
    }

    /// Calls `report` now and then, from any thread, with the file that is being baked and how far it has got.
    #[must_use]
    pub fn on_progress(mut self, report: impl Fn(&Path, &Progress) + Send + Sync + 'static) -> Batch {
        self.on_progress = Some(Arc::new(report));
        self
    }

    /// Calls `report` as soon as each file is written, even if another one fails.
    #[must_use]
    pub fn on_output(mut self, report: impl Fn(&Output) + Send + Sync + 'static) -> Batch {
        self.on_output = Some(Arc::new(report));
        self
    }

    fn applied_to(&self, mut settings: Settings, output: &Path) -> Settings {
        if let Some(threads) = self.threads {
            settings = settings.threads(threads);
        }
        if let Some(report) = self.on_progress.clone() {
            let output = output.to_owned();
            settings = settings.on_progress(move |progress| report(&output, progress));
        }
        settings
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("levels", &self.levels).field("threads", &self.threads).finish_non_exhaustive()
    }
}

impl Output {
    /// The level's name in the manifest.
    pub fn level(&self) -> &str {
        &self.level
    }

    /// The agent's name in the manifest.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The ground that was baked, in square units.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The number of sectors.
    pub fn sectors(&self) -> usize {
        self.sectors
    }

    /// The number of portals.
    pub fn portals(&self) -> usize {
        self.portals
    }

    /// The size of the file, in bytes.
    pub fn byte_len(&self) -> usize {
        self.byte_len
    }

    /// How long baking and writing took, without reading the level.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// What looked wrong, but did not stop the bake.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
