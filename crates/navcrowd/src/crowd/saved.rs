//! A crowd as bytes: a magic number, a checksum of the rest, a version, and then its state.

use alloc::vec::Vec;

use navcore::format::crc32;
use navcore::saved::Saved;

use super::Crowd;
use crate::roster::Roster;
use crate::{CrowdError, Profile};

const MAGIC: [u8; 4] = *b"CRW\x1a";
/// It rises with any change to a field that is saved. `tests/data` holds each to its layout.
const VERSION: u32 = 2;

impl Crowd {
    /// All of its state, for a saved game or a rollback. Maps, filters and builders are the game's to keep.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut state = Vec::new();
        VERSION.save(&mut state);
        self.planning.save(&mut state);
        self.groups.save(&mut state);
        self.avoided.save(&mut state);
        Vec::from_iter(self.seats.capacities.clone()).save(&mut state);
        self.until_sort.save(&mut state);
        self.roster.save(&mut state);
        self.planning.queues.iter().for_each(|queue| queue.planner.save_shared(&mut state));
        [&MAGIC[..], &crc32(0, &state).to_le_bytes(), &state].concat()
    }

    /// The crowd that gave some bytes. With the same profiles and calls, it goes on as that one would, bit for bit.
    ///
    /// A unit in a custom portal has its factory called again. If a map has since had other changes, units plan again as
    /// they need. Fails if the bytes are damaged or from a later version, or a unit's map is another or is not in the list.
    pub fn from_bytes(bytes: &[u8], profiles: &[Profile<'_>]) -> Result<Self, CrowdError> {
        let input = &mut bytes.strip_prefix(&MAGIC).ok_or(CrowdError::Damaged("they do not start as one does"))?;
        if u32::load(input) != Some(crc32(0, input)) {
            return Err(CrowdError::Damaged("the checksum"));
        }
        let version = match u32::load(input) {
            Some(version @ 1..=VERSION) => version,
            Some(version) if version > VERSION => return Err(CrowdError::TooNew),
            _ => return Err(CrowdError::Damaged("the version")),
        };
        let mut crowd = Self::load_settings(input).ok_or(CrowdError::Damaged("the searches and settings"))?;
        crowd.roster = Roster::load(input, profiles)?;
        for queue in crowd.planning.queues.iter_mut().filter(|_| version >= 2) {
            queue.planner.load_shared(input).ok_or(CrowdError::Damaged("the shared ways"))?;
        }
        for (queue, profile) in crowd.planning.queues.iter_mut().zip(profiles) {
            queue.planner.set_filter(profile.filter, false);
        }
        if input.is_empty() { Ok(crowd) } else { Err(CrowdError::Damaged("the length")) }
    }

    fn load_settings(input: &mut &[u8]) -> Option<Self> {
        let mut crowd = Self::new();
        crowd.planning = Saved::load(input)?;
        crowd.groups = Saved::load(input)?;
        crowd.avoided = Saved::load(input)?;
        crowd.seats.capacities = Vec::load(input)?.into_iter().collect();
        crowd.until_sort = Saved::load(input)?;
        Some(crowd)
    }
}
