//! What came of one level and one agent.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ManifestError;
use crate::{Adjustment, Warning};

/// A `.nav` file that [`Manifest::bake`](super::Manifest::bake) wrote, or found to be up to date.
#[derive(Clone, Debug)]
pub struct Output {
    pub(super) level_name: String,
    pub(super) agent_name: String,
    pub(super) path: PathBuf,
    pub(super) was_up_to_date: bool,
    pub(super) area: f64,
    pub(super) sectors: usize,
    pub(super) portals: usize,
    pub(super) byte_len: usize,
    pub(super) time: Duration,
    pub(super) warnings: Vec<Warning>,
    pub(super) adjustments: Vec<Adjustment>,
}

impl Output {
    /// The level's name in the manifest.
    pub fn level_name(&self) -> &str {
        &self.level_name
    }

    /// The agent's name in the manifest.
    pub fn agent_name(&self) -> &str {
        &self.agent_name
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file was left as it was, because a bake would have given the same.
    pub fn was_up_to_date(&self) -> bool {
        self.was_up_to_date
    }

    /// The ground that was baked, in square units.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The number of sectors.
    pub fn sector_count(&self) -> usize {
        self.sectors
    }

    /// The number of portals.
    pub fn portal_count(&self) -> usize {
        self.portals
    }

    /// The size of the file, in bytes.
    pub fn byte_len(&self) -> usize {
        self.byte_len
    }

    /// How long baking, testing and writing took, without reading the level for the bake.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// What looked wrong, but did not stop the bake. A file that was up to date has those of its bake.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What was left out of the level or replaced. A file that was up to date has none, since its level is not read.
    pub fn adjustments(&self) -> &[Adjustment] {
        &self.adjustments
    }
}

/// A `.nav` file that was left as it was because of a failure, from [`Batch::on_failure`](super::Batch::on_failure).
#[derive(Debug)]
pub struct FailedOutput<'a> {
    pub(super) level_name: &'a str,
    pub(super) agent_name: &'a str,
    pub(super) path: PathBuf,
    pub(super) error: &'a ManifestError,
}

impl FailedOutput<'_> {
    /// The level's name in the manifest.
    pub fn level_name(&self) -> &str {
        self.level_name
    }

    /// The agent's name in the manifest.
    pub fn agent_name(&self) -> &str {
        self.agent_name
    }

    /// Where the file belongs.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What went wrong with this file.
    pub fn error(&self) -> &ManifestError {
        self.error
    }
}
