//! Applies a patch to one body's map.

use alloc::vec;
use alloc::vec::Vec;

use super::ChangeError;
use super::edited_map::EditedMap;
use super::error::require;
use super::replace::inner_portals;
use super::stitching::FROM_A_PATCH;
use crate::Map;
use crate::format::*;

/// A patch that is known to fit.
struct CheckedPatch {
    /// The baked sectors that it takes out, in order.
    removed: Vec<u32>,
    /// With the numbers of the patch's file.
    portals: Vec<PortalRow>,
    /// For each of those: the map's own sector, if it is a seam.
    kept: Vec<Option<u32>>,
}

impl EditedMap {
    pub(super) fn apply(&mut self, file: &Map<'_>) -> Result<(), ChangeError> {
        let CheckedPatch { removed, portals, kept } = self.check_patch(file)?;
        let tables = file.tables();
        let old_portals = self.portals_of(&removed);
        let neighbours = old_portals.iter().flat_map(|portal| &portal.leap.sectors);
        neighbours.chain(&removed).chain(kept.iter().flatten()).for_each(|&baked| _ = self.patched_chunk(baked));
        let islands = match self.store.map().tables().is_generated() {
            true => vec![FROM_A_PATCH; tables.sectors.len()],
            false => self.islands_for(tables.sectors.len(), &portals, &kept, &removed),
        };
        self.remember_replaced(&removed, &old_portals);
        self.disown(&removed);

        let mut replacement = self.begin_replacing(self.bounds_of(&removed, Some(&tables)));
        self.remove_baked_sectors(&removed, &mut replacement);
        let imported = self.add_baked_sectors(file, |sector| islands[sector as usize]);
        for (portal, kept) in portals.into_iter().zip(kept) {
            let mut portal = imported.translate(portal);
            portal.leap.sectors = portal.leap.sectors.map(|baked| kept.filter(|_| baked == NONE).unwrap_or(baked));
            self.join(&portal, &mut replacement);
            self.join_islands(&portal);
            self.own_portal(portal);
        }
        for &baked in &imported.sectors {
            self.patched_chunk(baked).into_iter().for_each(|chunk| chunk.sectors.push(baked));
        }
        self.end_replacing(Some(&imported), replacement);

        self.note_patched(if tables.sectors.is_empty() { self.store.map().meta.bounds } else { file.meta.bounds });
        Ok(())
    }

    /// Notes that it is patched, and has ground as far as some bounds.
    pub(super) fn note_patched(&mut self, [least, most]: [[f32; 3]; 2]) {
        if !core::mem::replace(&mut self.store.changes().is_patched, true) {
            self.store.changes().count += 1;
        }
        let [low, high] = self.store.bounds();
        for axis in 0..3 {
            low[axis] = low[axis].min(least[axis]);
            high[axis] = high[axis].max(most[axis]);
        }
    }

    fn check_patch(&self, file: &Map<'_>) -> Result<CheckedPatch, ChangeError> {
        let tables = file.tables();
        let head = tables.rows::<PatchRow>(Table::Patch).next().ok_or(ChangeError::NotAPatch)?;
        if head.map != self.store.map().identity().0 {
            return Err(ChangeError::OtherWorld);
        }
        self.check_import(file)?;
        if self.digest(head.window)? != head.digest {
            return Err(ChangeError::OtherState);
        }
        let find = |anchor: AnchorRow| {
            let unloaded = || self.store.map().tables().unloaded_in([anchor.at; 2]);
            self.find_anchor(anchor).ok_or_else(|| unloaded().map_or(ChangeError::OtherState, ChangeError::NotLoaded))
        };
        let mut removed = tables.rows(Table::Anchors).map(find).collect::<Result<Vec<u32>, _>>()?;
        require(head.removed as usize <= removed.len(), "the patch")?;
        let anchors = removed.split_off(head.removed as usize);
        removed.sort_unstable();
        let is_kept = |baked: &u32| removed.binary_search(baked).is_err();
        require(removed.is_sorted_by(|a, b| a < b) && anchors.iter().all(is_kept), "the patch")?;
        self.check_joined(&removed)?;

        let mut portals: Vec<_> = inner_portals(&tables).collect();
        let mut kept = vec![None; portals.len()];
        for seam in tables.rows::<PortalRow>(Table::Seams) {
            let anchor = anchors.get(seam.far.wrapping_sub(head.removed) as usize);
            require(anchor.is_some(), "a seam")?;
            portals.push(seam);
            kept.push(anchor.copied());
        }
        Ok(CheckedPatch { removed, portals, kept })
    }

    /// For each sector of a patch, the island of the nearest old one that portals lead to, on foot if they can.
    ///
    /// Any choice would be sound, since portals between islands are noted. This one makes the fewest such notes.
    fn islands_for(&self, sectors: usize, portals: &[PortalRow], kept: &[Option<u32>], removed: &[u32]) -> Vec<u32> {
        let island = |baked: u32| self.store.get::<SectorRow>(Table::Sectors, baked).island;
        let mut islands = vec![NONE; sectors];
        for takes_leaps in [false, true] {
            let mut beside = vec![Vec::new(); sectors];
            for (portal, kept) in
                portals.iter().zip(kept).filter(|(portal, _)| takes_leaps || portal.border().is_some())
            {
                let [a, b] = portal.leap.sectors.map(|sector| sector as usize);
                match *kept {
                    Some(baked) if islands[a.min(b)] == NONE => islands[a.min(b)] = island(baked),
                    Some(_) => {}
                    None => [[a, b], [b, a]].into_iter().for_each(|[from, to]| beside[from].push(to)),
                }
            }
            let mut pending: Vec<usize> = (0..sectors).filter(|&sector| islands[sector] != NONE).collect();
            while let Some(sector) = pending.pop() {
                for &next in &beside[sector] {
                    if islands[next] == NONE {
                        islands[next] = islands[sector];
                        pending.push(next);
                    }
                }
            }
        }
        let alone = removed.first().map_or(0, |&baked| island(baked));
        islands.into_iter().map(|island| if island == NONE { alone } else { island }).collect()
    }

    /// Notes that a portal leads from one island to another, unless that is known.
    fn join_islands(&mut self, portal: &PortalRow) {
        let [from, to] = self.islands_of(portal.leap.sectors);
        for join in [[from, to]].into_iter().chain(portal.border().map(|_| [to, from])) {
            if !self.store.map().tables().baked_way_leads(join[0], join[1]) && self.joined_islands.insert(join) {
                self.store.push(Table::Joins, join);
            }
        }
    }
}
