//! What a bake gives.

use std::path::Path;

use crate::{Warning, WriteError, write};

/// A finished bake: the bytes of a `.nav` file, and some figures about it.
#[derive(Clone, Debug)]
pub struct Baked {
    pub(crate) bytes: Vec<u8>,
    pub(crate) area: f64,
    pub(crate) sectors: usize,
    pub(crate) portals: usize,
    pub(crate) warnings: Vec<Warning>,
}

impl Baked {
    /// The file's bytes, which [`navcore::Map::from_bytes`] opens.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The walkable area as seen from above, in square game units.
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

    /// What looks wrong but did not stop the bake.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Writes the file atomically: on failure, whatever was at `path` stays as it was.
    ///
    /// # Errors
    /// If the file cannot be written, or `path` has the extension of a level format, such as `.obj`.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        write::write_nav(path.as_ref(), &self.bytes)
    }
}
