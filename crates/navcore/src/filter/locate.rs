//! The nearest ground that a filter leaves open.

use super::Filter;
use crate::{Location, Map, PathError};

impl Map<'_> {
    /// As [`locate_within`](Self::locate_within), but passes over ground that a filter closes.
    pub fn locate_open(&self, point: [f32; 3], reach: f32, filter: &Filter) -> Result<Location, PathError> {
        let rules = filter.on(self);
        self.locate_among(point, reach, &|sector| rules.is_open(sector))
    }
}
