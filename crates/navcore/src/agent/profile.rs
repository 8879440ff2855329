//! What one kind of unit walks on, may use, and does in a portal.

use crate::{Filter, Map, PathBuilder};

/// The map, filter and way through portals of some units: those of one team, or of one body.
///
/// It only borrows them, so make the list afresh for each update of a crowd, and to [load units](crate::load_units).
#[derive(Clone, Copy, Debug)]
pub struct Profile<'a> {
    /// What they walk on.
    pub map: &'a Map<'a>,
    /// What they may use.
    pub filter: &'a Filter,
    builder: Option<&'a PathBuilder>,
}

impl<'a> Profile<'a> {
    /// Its units cross portals as a path from `PathBuilder::new()` would.
    pub fn new(map: &'a Map<'_>, filter: &'a Filter) -> Self {
        Self { map, filter, builder: None }
    }

    /// Has its units cross jumps and custom portals as this builder's paths do: with its factories, gravity and landing.
    #[must_use]
    pub fn crossing_with(self, builder: &'a PathBuilder) -> Self {
        Self { builder: Some(builder), ..self }
    }

    /// Does some work with its builder, or with the default one.
    pub fn with_builder<T>(&self, work: impl FnOnce(&PathBuilder) -> T) -> T {
        work(self.builder.unwrap_or(&PathBuilder::new()))
    }
}
