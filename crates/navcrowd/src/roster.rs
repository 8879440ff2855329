//! Holds the members of a crowd, and knows an id that has gone stale.

use alloc::vec::Vec;

use navcore::SectorId;

use crate::{CrowdError, Member};

/// Stands for one unit of the [`Crowd`](crate::Crowd) that gave it, until that unit is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId {
    slot: usize,
    serial: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    /// With no gaps, so that a step runs straight through them.
    pub members: Vec<Member>,
    ids: Vec<MemberId>,
    /// For each slot, the place in `members` of the unit that was last in it.
    places: Vec<usize>,
    free_slots: Vec<usize>,
    added: u64,
    /// Scratch memory for sorting.
    order: Vec<(SectorId, usize)>,
}

impl Roster {
    pub(crate) fn add(&mut self, member: Member) -> MemberId {
        let slot = self.free_slots.pop().unwrap_or(self.places.len());
        self.places.resize(self.places.len().max(slot + 1), 0);
        self.places[slot] = self.members.len();
        self.added += 1;
        let id = MemberId { slot, serial: self.added };
        self.members.push(member);
        self.ids.push(id);
        id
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

    /// Puts members that are near each other together, so that a step finds their sectors and discs in the cache.
    pub(crate) fn sort(&mut self) {
        self.order.clear();
        self.order.extend(self.members.iter().zip(&self.ids).map(|(member, id)| (member.place.sector(), id.slot)));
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
