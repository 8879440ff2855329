//! Keeps a patched chunk as a file in memory while it is unloaded, since its own file no longer describes it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::chunks::{Chunk, SeamSide};
use super::edited_map::EditedMap;
use crate::format::*;
use crate::map::OUTSIDE;
use crate::{ChunkId, SectorId};

impl EditedMap {
    /// Takes some baked sectors that a patch is about to remove out of their chunks, with their seams.
    pub(super) fn disown(&mut self, removed: &[u32]) {
        let is_removed = |sector: &u32| removed.binary_search(sector).is_ok();
        let seams = (0..).zip(self.store.map().tables().rows::<PortalRow>(Table::Seams));
        let gone =
            Vec::from_iter(seams.filter(|(_, seam)| seam.leap.sectors.iter().any(is_removed)).map(|(row, _)| row));
        for chunk in self.chunks.loaded.values_mut().filter(|chunk| chunk.is_patched) {
            chunk.sectors.retain(|sector| !is_removed(sector));
            chunk.seams.retain(|side| gone.binary_search(&side.row).is_err());
        }
        gone.into_iter().for_each(|row| self.remove_seam(row));
    }

    /// Notes that a patch has changed the chunk that a baked sector is in. `None` on a whole map.
    pub(super) fn patched_chunk(&mut self, baked: u32) -> Option<&mut Chunk> {
        self.store.map().tables().world()?;
        let id = self.chunk_of(baked);
        let chunk = self.chunks.loaded.entry(id).or_default();
        chunk.is_patched = true;
        Some(chunk)
    }

    /// Makes a portal of a patch a seam, if it joins two chunks.
    pub(super) fn own_portal(&mut self, portal: PortalRow) {
        let [from, to] = portal.leap.sectors.map(|baked| self.chunk_of(baked));
        if from == to {
            return;
        }
        // The seams of files are numbered from 0 up.
        self.chunks.patched_seams += 1;
        let row = self.add_seam(PortalRow { far: NONE - self.chunks.patched_seams, nodes: [NONE; 2], ..portal });
        for (side, baked) in portal.leap.sectors.into_iter().enumerate() {
            self.patched_chunk(baked).into_iter().for_each(|chunk| chunk.seams.push(SeamSide { row, side }));
        }
    }

    /// The file of a chunk as it now is, but for its obstacles, areas and links. `None` if that would be too large.
    pub(super) fn copy_of_chunk(&self, id: ChunkId, chunk: &Chunk) -> Option<Vec<u8>> {
        let tables = self.store.map().tables();
        let (mut draft, numbers) = self.draft_of(&chunk.sectors);
        for (&baked, &number) in &numbers {
            draft.sectors[number as usize].cluster = Some(tables.sector(SectorId(baked)).island);
        }
        let mut stubs = Vec::new();
        for (seam, side) in self.seams_of(chunk) {
            let PortalRow { leap, far, far_square, nodes, .. } = seam;
            let sector = numbers[&leap.sectors[side]];
            if side == 0 {
                let leap = LeapRow { sectors: [sector, NONE], ..tables.draft_leap(leap, &mut draft.names) };
                draft.portals.push(PortalRow { leap, ..seam });
            } else {
                let is_border = seam.border().is_some().into();
                stubs.push(StubRow { span: leap.spans[1], sector, far, far_square, nodes, is_border });
            }
        }
        draft.more.push((Table::Sides, pack_sides(&stubs)));
        draft.more.push(table(Table::World, tables.world().map(|world| WorldRow { square: id.square(), ..world })));
        draft.more.push((Table::Grid, tables.bytes(Table::Grid).into()));
        draft.into_file()
    }

    /// Some baked sectors with the portals among them, and the number that each has there and in the file.
    pub(super) fn draft_of(&self, sectors: &[u32]) -> (Draft, BTreeMap<u32, u32>) {
        let tables = self.store.map().tables();
        let mut draft = self.store.map().empty_draft();
        let mut drafted: Vec<_> =
            sectors.iter().map(|&baked| (tables.draft_sector(SectorId(baked), &mut draft.names), baked)).collect();
        drafted.sort_by_key(|(sector, _)| sector.file_order());
        let numbers: BTreeMap<u32, u32> = drafted.iter().map(|&(_, baked)| baked).zip(0..).collect();
        draft.sectors = drafted.into_iter().map(|(sector, _)| sector).collect();
        for portal in self.portals_of(sectors) {
            if let [Some(&from), Some(&to)] = portal.leap.sectors.map(|baked| numbers.get(&baked)) {
                let leap = LeapRow { sectors: [from, to], ..tables.draft_leap(portal.leap, &mut draft.names) };
                draft.portals.push(PortalRow { leap, ..portal });
            }
        }
        (draft, numbers)
    }

    /// The chunk that a baked sector belongs to.
    pub(super) fn chunk_of(&self, baked: u32) -> ChunkId {
        let tables = self.store.map().tables();
        let tile: TileRow = tables.row(Table::Tiles, tables.sector(SectorId(baked)).tile.into());
        let square = tables.world().and_then(|world| world.square_of([tile.x, tile.z].map(i32::from)));
        square.map(ChunkId::new).filter(|id| self.chunks.loaded.contains_key(id)).unwrap_or(OUTSIDE)
    }
}
