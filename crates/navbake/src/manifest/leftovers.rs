//! Removes what earlier bakes wrote and the manifest no longer asks for. A game could still load it, and would then
//! route over ground that has gone.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Manifest;
use super::error::{Cause, ManifestError};
use super::job::OUTPUT_FOLDER;
use super::stamp::{Origin, Staleness};
use crate::split::{ChunkFolder, Files};
use crate::{WriteError, write};

impl Manifest {
    /// The maps that this manifest once baked, for a level or an agent that it no longer has. `levels` narrows them to
    /// some levels, unless it is empty.
    pub(super) fn orphans(&self, levels: &[String]) -> BTreeSet<PathBuf> {
        let pairings = self.document.levels.iter().flat_map(|level| self.pairings(level));
        let wanted: BTreeSet<PathBuf> = pairings.map(|pairing| pairing.output()).collect();
        let is_orphan = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_chosen = levels.is_empty() || levels.iter().any(|level| name.starts_with(&format!("{level}.")));
            is_chosen
                && name.ends_with(".nav")
                && !wanted.contains(path)
                && Origin::recorded_in(path) == Some(Origin::new(&self.source, path))
        };
        let entries = fs::read_dir(self.source.resolve(OUTPUT_FOLDER)).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(is_orphan).collect()
    }

    pub(super) fn stale_orphan(&self, output: PathBuf) -> ManifestError {
        self.source.fault(None, Cause::Stale { output, staleness: Staleness::Orphan })
    }

    /// The map goes last, since it is what shows whose the chunks are.
    pub(super) fn remove_orphan(&self, output: &Path) -> Result<(), ManifestError> {
        let removed = update_chunks(&output.with_extension(""), &Files::new()).and_then(|()| write::remove(output));
        removed.map_err(|error| self.source.fault(None, Cause::Write(error)))
    }
}

/// Makes a folder hold these chunks and no others. With no chunks, and nothing of the user's, the folder goes too.
pub(super) fn update_chunks(folder: &Path, files: &Files<'_>) -> Result<(), WriteError> {
    if !ChunkFolder(folder).holds_only(files) {
        ChunkFolder(folder).replace(files)?;
        if files.is_empty() {
            // This fails if the folder is not empty.
            let _ = fs::remove_dir(folder);
        }
    }
    Ok(())
}
