//! The nearest ground that a filter leaves open.

use super::Filter;
use crate::{BadInput, Location, Map, PathError};

impl Map<'_> {
    /// As [`locate_within`](Self::locate_within), but passes over ground that a filter closes.
    pub fn locate_open(&self, point: [f32; 3], reach: f32, filter: &Filter) -> Result<Location, PathError> {
        BadInput::check_amount("reach", reach)?;
        BadInput::check_point("point", point)?;
        let rules = filter.on(self);
        let found = self.best_place(&rules.tables, point, reach, [reach; 2], &|sector| rules.is_open(sector));
        Ok(self.location(found.ok_or(PathError::OffMap { point })?))
    }
}
