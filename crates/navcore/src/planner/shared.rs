//! The trunks of the goals that several requests share.

use alloc::vec::Vec;

use crate::map::Version;
use crate::saved::Saved;
use crate::search::Trunk;
use crate::{Filter, Map};

/// So many goals have a trunk at once. Requests for others are searched alone.
const MOST_GOALS: usize = 8;

/// What a trunk holds for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Key {
    goal: [f32; 3],
    version: Version,
    filter: u64,
}

crate::saved!(Key { goal, version, filter });

#[derive(Clone, Debug, Default)]
pub(super) struct Shared {
    /// Those with no key are idle, and keep their memory.
    trunks: Vec<(Option<Key>, Trunk)>,
}

impl Key {
    /// `None` if the filter has a cost function, which may answer each unit differently, or is not the map's.
    pub(super) fn new(map: &Map<'_>, filter: &Filter, goal: [f32; 3]) -> Option<Self> {
        filter.fingerprint()?;
        let filter = crate::live::mix(filter.digest(map).ok()?, map.identity().0.into());
        Some(Self { goal, version: map.changes.version, filter })
    }
}

impl Shared {
    pub(super) fn find(&mut self, key: Option<Key>) -> Option<&mut Trunk> {
        self.trunks.iter_mut().find(|(own, _)| key.is_some() && *own == key).map(|(_, trunk)| trunk)
    }

    /// Gives a goal an empty trunk, if there is room. It takes that of the same goal on an older map.
    pub(super) fn open(&mut self, key: Key) {
        let is_spare = |(own, _): &(Option<Key>, Trunk)| own.is_none_or(|own| own.version != key.version);
        if !self.trunks.iter().any(is_spare) && self.trunks.len() < MOST_GOALS {
            self.trunks.push(Default::default());
        }
        if let Some((own, trunk)) = self.trunks.iter_mut().find(|entry| is_spare(entry)) {
            *own = Some(key);
            trunk.clear();
        }
    }

    pub(super) fn clear(&mut self) {
        self.trunks.iter_mut().for_each(|(key, _)| *key = None);
    }

    #[inline]
    pub(super) fn save(&self, out: &mut Vec<u8>) {
        Vec::from_iter(self.trunks.iter().filter_map(|(key, trunk)| Some(((*key)?, trunk.steps.clone())))).save(out);
    }

    #[inline]
    pub(super) fn load(input: &mut &[u8]) -> Option<Self> {
        let trunk = |(key, steps)| {
            let mut trunk = Trunk::default();
            trunk.steps = steps;
            (Some(key), trunk)
        };
        Some(Self { trunks: Vec::load(input)?.into_iter().map(trunk).collect() })
    }
}
