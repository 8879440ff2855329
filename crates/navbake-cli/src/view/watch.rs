//! Bakes again whenever a file is saved or the page makes an edit, and keeps the last good scene.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use serde::Serialize;

use super::editing::Editing;
use super::scene::Scene;
use crate::failure::Failure;
use crate::source::{Loaded, Source};

/// How often files are looked at. One must also stay the same for this long, so that it is not read half written.
const POLL: Duration = Duration::from_millis(200);
/// How often a failed load is tried again. Its cure may be a file that is not watched, such as one that is missing.
const RETRY: Duration = Duration::from_secs(2);

#[derive(Clone, Default, Serialize)]
pub(super) struct Status {
    /// Counts good bakes.
    version: u64,
    baking: bool,
    /// Whether the last good bake was only of what had changed.
    rebaked: bool,
    error: Option<String>,
    /// How many edits the page has made and not saved.
    pub(super) unsaved: usize,
}

/// What the watcher shares with the server.
#[derive(Default)]
pub(super) struct Latest(Mutex<(Status, Option<Arc<Scene>>)>);

impl Latest {
    pub(super) fn status(&self) -> Status {
        self.lock().0.clone()
    }

    pub(super) fn scene(&self) -> Option<Arc<Scene>> {
        self.lock().1.clone()
    }

    fn lock(&self) -> MutexGuard<'_, (Status, Option<Arc<Scene>>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn bake(&self, loaded: Loaded) {
        self.lock().0.baking = true;
        let version = self.status().version + 1;
        match Scene::bake(loaded, version, self.scene().as_deref()) {
            Ok(scene) => {
                let (status, shown) = &mut *self.lock();
                *status = Status { version, baking: false, rebaked: scene.is_rebaked, ..Status::default() };
                *shown = Some(Arc::new(scene));
            }
            Err(error) => self.fail(error),
        }
    }

    fn fail(&self, error: String) {
        let status = &mut self.lock().0;
        (status.baking, status.error) = (false, Some(error));
    }
}

pub(super) fn keep_baked(source: &Source, first: Loaded, editing: Option<&Editing>, latest: &Latest) {
    let mut files = first.files.clone();
    let mut seen = stamps(&files);
    latest.bake(first);
    let mut retry = None;
    let revision = || editing.map_or(0, Editing::revision);
    let mut baked_revision = 0;
    loop {
        seen = wait_for_save(&files, &seen, retry, || revision() != baked_revision);
        baked_revision = revision();
        let edited = |editing: &Editing| source.load_with(|_| editing.manifest().map_err(Failure::Refused));
        match editing.map_or_else(|| source.load(), edited) {
            Ok(loaded) => {
                if loaded.files != files {
                    files.clone_from(&loaded.files);
                    seen = stamps(&files);
                }
                retry = None;
                latest.bake(loaded);
            }
            Err(failure) => {
                retry = Some(RETRY);
                latest.fail(failure.to_string());
            }
        }
    }
}

/// When a file was written and its size, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |file| fs::metadata(file).and_then(|about| Ok((about.modified()?, about.len()))).ok();
    files.iter().map(stamp).collect()
}

/// Returns once the files are at rest, and they differ from `seen`, `patience` has run out or there is a new edit.
fn wait_for_save(
    files: &[PathBuf],
    seen: &[Stamp],
    patience: Option<Duration>,
    is_edited: impl Fn() -> bool,
) -> Vec<Stamp> {
    let (mut before, mut waited) = (stamps(files), Duration::ZERO);
    loop {
        thread::sleep(POLL);
        waited += POLL;
        let now = stamps(files);
        if now == before && (now != seen || is_edited() || patience.is_some_and(|patience| waited >= patience)) {
            return now;
        }
        before = now;
    }
}
