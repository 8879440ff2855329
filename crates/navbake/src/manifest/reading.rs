//! A level that is read when it is first needed, which may be never.

use super::stamp::{self, FileDigest};
use super::{Manifest, ManifestError, schema::LevelEntry};
use crate::Level;

pub(super) struct Reading<'m> {
    manifest: &'m Manifest,
    entry: &'m LevelEntry,
    read: Option<(Level, Vec<FileDigest>)>,
    has_failed: bool,
}

impl<'m> Reading<'m> {
    pub(super) fn new(manifest: &'m Manifest, entry: &'m LevelEntry) -> Self {
        Reading { manifest, entry, read: None, has_failed: false }
    }

    /// The digests are taken at once, so that a file saved during a long bake leaves the output stale.
    pub(super) fn get(&mut self) -> Result<&(Level, Vec<FileDigest>), ManifestError> {
        let read = match self.read.take() {
            Some(read) => read,
            None => {
                let level = self.manifest.read_level(self.entry).inspect_err(|_| self.has_failed = true)?;
                let digests = stamp::digests(&level, &self.manifest.source);
                (level, digests)
            }
        };
        Ok(self.read.insert(read))
    }

    pub(super) fn has_failed(&self) -> bool {
        self.has_failed
    }
}
