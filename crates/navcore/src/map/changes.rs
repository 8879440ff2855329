//! What queries need to know of a map that has changed, and how a handle tells that its ground has been replaced.
//!
//! A map that is never changed has none of the tables that are read here, and answers as if nothing had happened.

use alloc::vec::Vec;

use super::recent::RecentChanges;
use super::{PortalId, SectorId, Shortcuts, Tables};
use crate::format::{NONE, Row, Saved, SlotRow, Table};
use crate::geometry::Vec2;

/// A hash of all the calls that have changed a map. If two are equal, so are the maps' sectors and portals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Version(pub u64);

/// A hash of what a sector or portal is, or 0 if it is as it was baked.
///
/// A handle keeps one beside an id, which may since have been given to something else. Unlike a count of changes, it
/// still tells the truth after a rollback or in a clone, and matches again if a change is undone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp(pub u32);

impl Stamp {
    /// That of a slot which holds nothing, or a sector that has been cut.
    pub(crate) const GONE: Self = Self(NONE);
}

/// An id that knows what it was given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamped<Id> {
    pub id: Id,
    pub stamp: Stamp,
}

crate::saved!(Stamp(hash));
crate::saved!(Version(hash));

impl<Id: Saved> Saved for Stamped<Id> {
    fn save(&self, out: &mut Vec<u8>) {
        self.id.save(out);
        self.stamp.save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        Some(Self { id: Id::load(input)?, stamp: Stamp::load(input)? })
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Changes {
    pub version: Version,
    /// The obstacles, areas and links that are in the map, and 1 more for good once chunks or patches are.
    pub count: u32,
    /// The chunks of its world that are not loaded.
    pub unloaded: u32,
    pub is_patched: bool,
    /// Whether an added link has an end in such a chunk, and so may join any two islands.
    pub has_far_links: bool,
    /// The slots that hold no ground, and those that hold no portal which can be used.
    pub idle_sectors: u32,
    pub idle_portals: u32,
    /// How many rows of the names table are from the file. They come first.
    pub baked_names: u32,
    pub shortcuts: Shortcuts,
    pub recent: RecentChanges,
}

crate::saved!(Changes {
    version,
    count,
    unloaded,
    is_patched,
    has_far_links,
    idle_sectors,
    idle_portals,
    baked_names,
    shortcuts,
    recent
});

impl Tables<'_> {
    /// A view in which a search by position finds whole baked sectors, and no pieces. Its links must not be read.
    pub(crate) fn uncut(self) -> Self {
        let mut view = self;
        view.slots = &[];
        view
    }

    #[inline]
    pub(crate) fn slot(&self, sector: SectorId) -> Option<SlotRow> {
        self.slots.get(sector.index()).map(|row| SlotRow::read(row))
    }

    /// 0 unless an obstacle covers it. Links lead out of a covered sector, but into it only from another.
    #[inline]
    pub(crate) fn cover(&self, sector: SectorId) -> u32 {
        self.slot(sector).map_or(0, |slot| slot.cover)
    }

    #[inline]
    pub(crate) fn is_covered(&self, sector: SectorId) -> bool {
        self.cover(sector) != 0
    }

    /// Whether any id is that of ground which can be walked on now.
    pub(crate) fn is_ground(&self, sector: SectorId) -> bool {
        self.stamped_sector(sector).stamp != Stamp::GONE && !self.is_covered(sector)
    }

    #[inline]
    pub(crate) fn stamped_sector(&self, id: SectorId) -> Stamped<SectorId> {
        let baked = if id.index() < self.sectors.len() { Stamp::default() } else { Stamp::GONE };
        Stamped { id, stamp: self.slot(id).map_or(baked, |slot| Stamp(slot.stamp)) }
    }

    pub(crate) fn stamped_portal(&self, id: PortalId) -> Stamped<PortalId> {
        let baked = if id.0 < self.portal_count() { Stamp::default() } else { Stamp::GONE };
        let row = self.bytes(Table::PortalStamps).as_chunks::<4>().0.get(id.index());
        Stamped { id, stamp: row.map_or(baked, |row| Stamp(u32::from_le_bytes(*row))) }
    }

    /// What has become of a baked sector near a box: itself, or those of its pieces that are not cut, covered or not.
    #[inline(always)]
    pub(crate) fn pieces(&self, baked: SectorId, near: [Vec2; 2]) -> impl Iterator<Item = SectorId> {
        let mut next = baked.0;
        core::iter::from_fn(move || match next {
            NONE => None,
            _ if self.slots.is_empty() => Some(SectorId(core::mem::replace(&mut next, NONE))),
            _ => self.next_piece(&mut next, near),
        })
    }

    fn next_piece(&self, next: &mut u32, near: [Vec2; 2]) -> Option<SectorId> {
        loop {
            let sector = SectorId(*next);
            let slot = self.slot(sector)?;
            *next = slot.after;
            if self.ground(sector).bounds_meet(near) {
                if slot.first_piece == NONE {
                    return Some(sector);
                }
                *next = slot.first_piece;
            }
        }
    }
}
