//! Holds the members of a crowd, and knows an id that has gone stale.

use alloc::vec::Vec;

use navcore::format::Saved;
use navcore::{BadInput, SectorId};

use crate::{CrowdError, Member};

/// Stands for one unit of the [`Crowd`](crate::Crowd) that gave it, until that unit is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId {
    slot: usize,
    serial: u64,
}

/// An id's slot has this many of its bits, and its serial has the rest.
const SLOT_BITS: u32 = 24;

navcore::saved!(MemberId { slot, serial });

impl MemberId {
    /// A number for a game to store. It stands for the same unit once the crowd has been saved and loaded.
    pub fn to_bits(self) -> u64 {
        self.serial << SLOT_BITS | self.slot as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits). Any other number gives an id that is stale.
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: (bits & ((1 << SLOT_BITS) - 1)) as usize, serial: bits >> SLOT_BITS }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    /// With no gaps, so that a step runs straight through them.
    pub members: Vec<Member>,
    pub ids: Vec<MemberId>,
    /// For each slot, the place in `members` of the unit that was last in it.
    places: Vec<usize>,
    free_slots: Vec<usize>,
    added: u64,
    /// Scratch memory for sorting.
    order: Vec<(SectorId, usize)>,
}

impl Roster {
    pub(crate) fn add(&mut self, member: Member) -> Result<MemberId, BadInput> {
        if self.members.len() >> SLOT_BITS > 0 || self.added >= u64::MAX >> SLOT_BITS {
            return Err(BadInput::OutOfRange("number of units"));
        }
        let slot = self.free_slots.pop().unwrap_or(self.places.len());
        self.places.resize(self.places.len().max(slot + 1), 0);
        self.places[slot] = self.members.len();
        self.added += 1;
        let id = MemberId { slot, serial: self.added };
        self.members.push(member);
        self.ids.push(id);
        Ok(id)
    }

    pub(crate) fn remove(&mut self, id: MemberId) -> Result<Member, CrowdError> {
        let place = self.place(id)?;
        self.ids.swap_remove(place);
        if let Some(moved) = self.ids.get(place) {
            self.places[moved.slot] = place;
        }
        self.free_slots.push(id.slot);
        Ok(self.members.swap_remove(place))
    }

    /// Where a unit is in `members`.
    pub(crate) fn place(&self, id: MemberId) -> Result<usize, CrowdError> {
        self.places.get(id.slot).copied().filter(|&place| self.ids.get(place) == Some(&id)).ok_or(CrowdError::StaleId)
    }

    /// In the order of their slots, which [`sort`](Self::sort) does not change.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (MemberId, &Member)> {
        let places = self.places.iter().enumerate();
        places.filter_map(|(slot, &place)| {
            self.ids.get(place).filter(|id| id.slot == slot).map(|&id| (id, &self.members[place]))
        })
    }

    pub(crate) fn save_ids(&self, out: &mut Vec<u8>) {
        self.ids.save(out);
        self.free_slots.save(out);
        self.added.save(out);
    }

    /// A roster whose members are still to be loaded, one for each id.
    pub(crate) fn load_ids(input: &mut &[u8]) -> Option<Self> {
        let ids: Vec<MemberId> = Saved::load(input)?;
        let free_slots: Vec<usize> = Saved::load(input)?;
        let mut slots =
            Vec::from_iter(ids.iter().map(|id| id.slot).zip(0..).chain(free_slots.iter().map(|&slot| (slot, 0))));
        slots.sort_unstable();
        let places = slots.iter().map(|&(_, place)| place).collect();
        let has_each_once = slots.iter().map(|&(slot, _)| slot).eq(0..slots.len());
        Some(Self { ids, places, free_slots, added: Saved::load(input)?, ..Self::default() }).filter(|_| has_each_once)
    }

    /// Puts members that are near each other together, so that a step finds their sectors and discs in the cache.
    pub(crate) fn sort(&mut self) {
        self.order.clear();
        self.order
            .extend(self.members.iter().zip(&self.ids).map(|(member, id)| (member.course().place.sector(), id.slot)));
        self.order.sort_unstable();
        for (place, &(_, slot)) in self.order.iter().enumerate() {
            let from = self.places[slot];
            self.members.swap(place, from);
            self.ids.swap(place, from);
            self.places[self.ids[from].slot] = from;
            self.places[slot] = place;
        }
    }
}
