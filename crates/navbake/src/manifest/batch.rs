//! Bakes every level of a manifest for every agent.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use navcore::Map;

use super::error::{Cause, ManifestError};
use super::job::{OUTPUT_FOLDER, Pairing};
use super::leftovers;
use super::reading::Reading;
use super::stamp::Staleness;
use super::trial::{Remark, Trial};
use super::{FailedOutput, Manifest, Output};
use crate::split::ChunkFolder;
use crate::{Progress, Settings, Split, Warning, write};

type OnProgress = dyn Fn(&Progress) + Send + Sync;
type OnFailure = dyn Fn(&FailedOutput<'_>) + Send + Sync;
type OnOutput = dyn Fn(&Output) + Send + Sync;

/// How to bake a manifest: which levels, on how many threads, and whom to tell. None of it changes a file's bytes.
#[derive(Clone, Default)]
pub struct Batch {
    levels: Vec<String>,
    threads: Option<usize>,
    check: bool,
    force: bool,
    on_progress: Option<Arc<OnProgress>>,
    on_output: Option<Arc<OnOutput>>,
    on_failure: Option<Arc<OnFailure>>,
}

impl Manifest {
    /// Bakes each level for each agent, to `baked/LEVEL.AGENT.nav` beside the manifest, and tests its expectations.
    ///
    /// An output that was baked from the same file contents and settings, by this very baker, is tested but not baked
    /// again. A level's files are parsed once at most. Maps and chunks that this manifest once wrote, and no longer asks
    /// for, are removed.
    ///
    /// # Errors
    /// If `batch` names a level that the manifest lacks, nothing is baked. Any other failure, a broken expectation
    /// included, leaves its own output as it was, and the rest are still baked; the error then lists every failure.
    pub fn bake(&self, batch: &Batch) -> Result<Vec<Output>, ManifestError> {
        batch.levels.iter().try_for_each(|name| self.level_named(name).map(drop))?;
        let mut outputs = Vec::new();
        let mut failures = self.tidy(batch);
        let levels = self.document.levels.iter();
        for entry in levels.filter(|level| batch.levels.is_empty() || batch.levels.contains(level.name.get_ref())) {
            let (mut reading, earlier_failures) = (Reading::new(self, entry), failures.len());
            for pairing in self.pairings(entry) {
                // A level that cannot be read is one failure, which all its agents share.
                if !reading.has_failed() || failures.len() == earlier_failures {
                    match pairing.update(&mut reading, batch) {
                        Ok(output) => {
                            batch.on_output.iter().for_each(|report| report(&output));
                            outputs.push(output);
                            continue;
                        }
                        Err(failure) => failures.push(failure),
                    }
                }
                if let Some((report, error)) = batch.on_failure.as_ref().zip(failures.last()) {
                    let (level_name, agent_name) = (entry.name.get_ref(), pairing.agent_name);
                    report(&FailedOutput { level_name, agent_name, path: pairing.output(), error });
                }
            }
        }
        failures.into_iter().reduce(ManifestError::and).map_or(Ok(outputs), Err)
    }

    /// Clears the output folder of what should no longer be there. Returns the failures.
    fn tidy(&self, batch: &Batch) -> Vec<ManifestError> {
        let orphans = self.orphans(&batch.levels).into_iter();
        if batch.check {
            return orphans.map(|orphan| self.stale_orphan(orphan)).collect();
        }
        write::remove_abandoned_drafts(&self.source.resolve(OUTPUT_FOLDER));
        orphans.filter_map(|orphan| self.remove_orphan(&orphan).err()).collect()
    }
}

impl<'m> Pairing<'m> {
    fn update(self, reading: &mut Reading<'m>, batch: &Batch) -> Result<Output, ManifestError> {
        if batch.force && !batch.check {
            return self.bake(reading, batch);
        }
        let began = Instant::now();
        match self.up_to_date() {
            Ok((map, mut warnings)) => {
                warnings.extend(self.test(reading, &map, batch)?);
                self.update_chunks(self.split(&map)?, batch)?;
                Ok(self.summary(&map, warnings, began))
            }
            Err(staleness) if batch.check => Err(self.fault(Cause::Stale { output: self.output(), staleness })),
            Err(_) => self.bake(reading, batch),
        }
    }

    fn bake(self, reading: &mut Reading<'m>, batch: &Batch) -> Result<Output, ManifestError> {
        let (level, files) = reading.get()?;
        let (began, path) = (Instant::now(), self.output());
        let settings = batch.applied_to(self.settings(level)?, &path);
        let baked = crate::bake(level, &settings).map_err(|error| self.refusal(error))?;
        let bytes = self.stamped(&baked, files).map_err(|error| self.refusal(error))?;
        let map = write::reopen(&path, &bytes).map_err(|error| self.fault(Cause::Write(error)))?;
        let adjustments = level.adjustments().to_vec();
        let warnings = [baked.warnings(), &self.test(reading, &map, batch)?].concat();
        let split = self.split(&map)?;
        write::write_nav(&path, &bytes).map_err(|error| self.fault(Cause::Write(error)))?;
        self.update_chunks(split, batch)?;
        Ok(Output { was_up_to_date: false, adjustments, ..self.summary(&map, warnings, began) })
    }

    /// Fails with every expectation that is broken. Otherwise gives a warning for each that may test nothing.
    fn test(self, reading: &mut Reading<'m>, map: &Map<'_>, batch: &Batch) -> Result<Vec<Warning>, ManifestError> {
        if self.expectations().next().is_none() {
            return Ok(Vec::new());
        }
        let (level, _) = reading.get()?;
        let settings = batch.applied_to(self.settings(level)?, &self.output());
        let remarks = Trial::new(self, level, &settings, map).run();
        let (source, agent) = (&self.manifest.source, self.agent_name);
        let failures = remarks.iter().filter(|remark| remark.is_broken).map(|Remark { offset, words, .. }| {
            let level = self.level.name.get_ref().clone();
            source.fault(Some(*offset), Cause::Broken { level, agent: agent.into(), how: words.to_string() })
        });
        failures.reduce(ManifestError::and).map_or(Ok(()), Err)?;
        let warn = |Remark { offset, words, .. }| Warning {
            message: format!("the expectation on line {}: {words}", source.line(offset)),
            ..words
        };
        Ok(remarks.into_iter().map(warn).collect())
    }

    fn split(&self, map: &Map<'_>) -> Result<Option<Split>, ManifestError> {
        let Some(size) = &self.level.chunk_size else { return Ok(None) };
        let (level, agent) = (self.level.name.get_ref().clone(), self.agent_name.to_owned());
        let fault = |error| self.manifest.source.fault(Some(size.span().start), Cause::Bake { level, agent, error });
        crate::split(map, *size.get_ref()).map(Some).map_err(fault)
    }

    /// The chunks go in a folder that is named as the output is, without its extension.
    fn update_chunks(&self, split: Option<Split>, batch: &Batch) -> Result<(), ManifestError> {
        let folder = self.output().with_extension("");
        let files = split.as_ref().map(Split::files).unwrap_or_default();
        if !batch.check {
            return leftovers::update_chunks(&folder, &files).map_err(|error| self.fault(Cause::Write(error)));
        }
        if ChunkFolder(&folder).holds_only(&files) {
            return Ok(());
        }
        let staleness = if split.is_some() { Staleness::Chunks } else { Staleness::NoChunkSize };
        Err(self.fault(Cause::Stale { output: folder, staleness }))
    }

    /// Of a map that was up to date.
    fn summary(&self, map: &Map<'_>, warnings: Vec<Warning>, began: Instant) -> Output {
        Output {
            level_name: self.level.name.get_ref().clone(),
            agent_name: self.agent_name.to_owned(),
            path: self.output(),
            was_up_to_date: true,
            area: map.sectors().map(|sector| f64::from(sector.area())).sum(),
            sectors: map.sectors().len(),
            portals: map.portals().len(),
            byte_len: map.byte_len(),
            time: began.elapsed(),
            warnings,
            adjustments: Vec::new(),
        }
    }

    fn fault(&self, cause: Cause) -> ManifestError {
        self.manifest.source.fault(Some(self.level.name.span().start), cause)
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

    /// Bakes and writes nothing. An output that is missing, stale or left over is a failure, and the rest are tested.
    #[must_use]
    pub fn check(mut self, check: bool) -> Batch {
        self.check = check;
        self
    }

    /// Bakes even what is up to date. With [`check`](Self::check), this has no effect.
    #[must_use]
    pub fn force(mut self, force: bool) -> Batch {
        self.force = force;
        self
    }

    /// The number of threads for each bake, as in [`Settings::threads`].
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Batch {
        self.threads = Some(threads);
        self
    }

    /// Calls `report` now and then, from any thread, with how far a bake has got. [`Progress::output`] is its file.
    #[must_use]
    pub fn on_progress(mut self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Batch {
        self.on_progress = Some(Arc::new(report));
        self
    }

    /// Calls `report` as soon as each file is written or found up to date, even if another one fails.
    #[must_use]
    pub fn on_output(mut self, report: impl Fn(&Output) + Send + Sync + 'static) -> Batch {
        self.on_output = Some(Arc::new(report));
        self
    }

    /// Calls `report` as soon as each file fails: to bake, to be written, a check, or an expectation.
    #[must_use]
    pub fn on_failure(mut self, report: impl Fn(&FailedOutput<'_>) + Send + Sync + 'static) -> Batch {
        self.on_failure = Some(Arc::new(report));
        self
    }

    fn applied_to(&self, mut settings: Settings, output: &Path) -> Settings {
        if let Some(threads) = self.threads {
            settings = settings.threads(threads);
        }
        if let Some(report) = self.on_progress.clone() {
            let output = Arc::<Path>::from(output);
            settings = settings.on_progress(move |progress| report(&progress.of_output(&output)));
        }
        settings
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut batch = f.debug_struct("Batch");
        batch.field("levels", &self.levels).field("threads", &self.threads);
        batch.field("check", &self.check).field("force", &self.force).finish_non_exhaustive()
    }
}
