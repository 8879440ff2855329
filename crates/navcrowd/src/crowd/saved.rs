//! A crowd as bytes: a magic number, a checksum of the rest, a version, and then two parts.
//!
//! The first part is what the game has done and ordered, and every later version reads it. The second is the state of the
//! machinery, by which play goes on bit for bit. A version that did not write it drops it, and the units plan again.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use navcore::format::{MACHINERY, Saved, with_checksum, without_checksum};
use navcore::{LoadError, LoadUnits, SaveUnits, UnitReader, UnitWriter};

use super::{Crowd, first_saves};
use crate::roster::Roster;
use crate::{CrowdError, Member, Profile};

const MAGIC: [u8; 4] = *b"CRW\x1a";
/// It rises only with a change to the first part. `tests/data` holds each version to its layout.
const VERSION: u32 = 4;
/// The first version that has two parts. It has no targets.
const TWO_PARTS: u32 = 3;

impl Crowd {
    /// All of its state, for a saved game or a rollback. Maps, filters and builders are the game's to keep.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut state = Vec::new();
        (VERSION, self.planning.budget, Vec::from_iter(self.seats.capacities.clone())).save(&mut state);
        self.roster.save_ids(&mut state);
        self.roster.members.iter().for_each(|member| member.save_record(&mut state));
        self.roster.members.iter().for_each(|member| member.navigator.ordered_target().cloned().save(&mut state));

        String::from(MACHINERY).save(&mut state);
        self.planning.save(&mut state);
        self.avoided.save(&mut state);
        self.until_sort.save(&mut state);
        self.standing.save(&mut state);
        self.detours.save(&mut state);
        self.roster.members.iter().for_each(|member| member.save_state(&mut state));
        with_checksum(MAGIC, &state)
    }

    /// The crowd that gave some bytes. With the same version of this crate, the same profiles and the same calls, it goes
    /// on as that one would, bit for bit. In a later version, or on a map that was [written](navcore::Map::to_bytes) from its
    /// own, each unit keeps its id, place, settings and order, and plans again.
    ///
    /// A unit in a custom portal has its factory called again. If a map has since had other changes, units plan again as
    /// they need. Fails if the bytes are damaged or from a later version, or a unit's map is another or is not in the list.
    pub fn from_bytes(bytes: &[u8], profiles: &[Profile<'_>]) -> Result<Self, CrowdError> {
        let input = &mut without_checksum(MAGIC, bytes).map_err(CrowdError::Damaged)?;
        let version = u32::load(input);
        match version {
            Some(1 | 2) => return first_saves::import(input, profiles),
            Some(TWO_PARTS..=VERSION) => {}
            Some(version) if version > VERSION => return Err(CrowdError::TooNew),
            _ => return Err(CrowdError::Damaged("the version")),
        }
        let (budget, capacities) = Saved::load(input).ok_or(CrowdError::Damaged("the settings"))?;
        let are_own_maps = Cell::new(true);
        let mut crowd = Self::with_records(budget, capacities, input, |input| {
            let (member, bake_id) = Member::load_record(input, profiles)?;
            are_own_maps.set(are_own_maps.get() && member.unit.profile_in(profiles)?.map.bake_id() == bake_id);
            Ok(member)
        })?;
        for member in crowd.roster.members.iter_mut().filter(|_| version > Some(TWO_PARTS)) {
            member.load_target(input).ok_or(CrowdError::Damaged("a target"))?;
        }
        if String::load(input).ok_or(CrowdError::Damaged("the length"))? == MACHINERY && are_own_maps.get() {
            crowd.load_machinery(input, profiles).ok_or(CrowdError::Damaged("the routes and searches"))?;
        }
        Ok(crowd)
    }

    /// Reads the ids, and then a member for each.
    pub(super) fn with_records(
        budget: Option<u32>,
        capacities: Vec<(String, u32)>,
        input: &mut &[u8],
        load_member: impl Fn(&mut &[u8]) -> Result<Member, CrowdError>,
    ) -> Result<Self, CrowdError> {
        let mut crowd = Self::new();
        crowd.planning.budget = budget;
        crowd.seats.capacities = capacities.into_iter().collect();
        crowd.roster = Roster::load_ids(input).ok_or(CrowdError::Damaged("the ids"))?;
        crowd.roster.members = crowd.roster.ids.iter().map(|_| load_member(input)).collect::<Result<_, _>>()?;
        Ok(crowd)
    }

    fn load_machinery(&mut self, input: &mut &[u8], profiles: &[Profile<'_>]) -> Option<()> {
        (self.planning, self.avoided, self.until_sort) = Saved::load(input)?;
        (self.standing, self.detours) = Saved::load(input)?;
        for member in &mut self.roster.members {
            member.load_state(input, member.unit.profile_in(profiles).ok()?)?;
        }
        (input.is_empty() && self.planning.fits(profiles)).then_some(())
    }
}

impl SaveUnits for Crowd {
    fn write(&self, to: &mut UnitWriter) {
        to.add(MAGIC, |out| out.extend(self.to_bytes()), |_| ());
    }
}

impl LoadUnits for Crowd {
    fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError> {
        Self::from_bytes(from.take(MAGIC)?.0, profiles).map_err(|error| match error {
            CrowdError::Damaged(part) => LoadError::Damaged(part),
            CrowdError::TooNew => LoadError::TooNew,
            _ => LoadError::OtherMap,
        })
    }
}
