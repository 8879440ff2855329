//! What one kind of unit walks on, may use, and does in a portal.

use navcore::{Filter, Map, PathBuilder, Transit};

/// The map, filter and way through portals of some of a crowd's units: those of one team, or of one body.
///
/// It only borrows them, so make the list afresh for each [update](crate::Crowd::update_with).
///
/// ```no_run
/// use navcrowd::{Crowd, Profile, Unit};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let (human, ogre) = (navcore::Map::open("keep.human.nav")?, navcore::Map::open("keep.ogre.nav")?);
/// # let (mut crowd, open) = (Crowd::new(), navcore::Filter::new());
/// crowd.add(&human, [2.0, 0.0, 3.0], Unit::new(0.3, 1.5))?;
/// crowd.add(&ogre, [6.0, 0.0, 3.0], Unit::new(0.9, 1.0).profile(1))?;
/// crowd.update_with(&[Profile::new(&human, &open), Profile::new(&ogre, &open)], 1.0 / 30.0)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Profile<'a> {
    pub(crate) map: &'a Map<'a>,
    pub(crate) filter: &'a Filter,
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

    pub(crate) fn load_transit(&self, input: &mut &[u8]) -> Option<Transit> {
        self.with_builder(|builder| Transit::load(input, self.map, builder))
    }

    pub(crate) fn with_builder<T>(&self, work: impl FnOnce(&PathBuilder) -> T) -> T {
        work(self.builder.unwrap_or(&PathBuilder::new()))
    }
}
