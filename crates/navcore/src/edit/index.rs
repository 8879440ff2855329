//! Keeps the index by position up to date as baked sectors come and go.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::pool::{Run, Runs};
use crate::SectorId;
use crate::format::{Row, SECTORS_PER_GROUP, SectorRow, StripRow, Table, TileRow};
use crate::map::Store;

const GROUP: u32 = SECTORS_PER_GROUP as u32;

#[derive(Clone, Debug)]
pub(super) struct Index {
    /// The tiles that have ground, by z and x.
    tiles: BTreeMap<[i16; 2], Tile>,
    /// The rows of the table of tiles that none of those has.
    free_rows: Vec<u16>,
    groups: Runs,
}

crate::saved!(Index { tiles, free_rows, groups });

#[derive(Clone, Copy, Debug)]
struct Tile {
    /// In the table of tiles.
    row: u16,
    /// Its rows of the strips, unless they are still those of the file.
    groups: Run,
}

crate::saved!(Tile { row, groups });

impl Index {
    pub(super) fn new(store: &mut Store) -> Self {
        let tables = store.map().tables();
        let rows = tables.rows::<TileRow>(Table::Tiles).zip(0..=u16::MAX);
        let tiles = rows.map(|(tile, row)| ([tile.z, tile.x], Tile { row, groups: Run::default() })).collect();
        let ends: Vec<u32> = (0..tables.tiles.len()).map(|tile| tables.places_of_tile(tile).end).collect();
        let groups = Runs::after(tables.count(Table::Strips) as usize);
        (0..tables.sectors.len() as u32).for_each(|sector| store.push(Table::IndexSectors, sector));
        ends.into_iter().for_each(|end| store.push(Table::IndexEnds, end));
        Self { tiles, free_rows: Vec::new(), groups }
    }

    pub(super) fn has_room_for(&self, tiles: impl Iterator<Item = TileRow>) -> bool {
        let new = tiles.filter(|tile| !self.tiles.contains_key(&[tile.z, tile.x])).count();
        self.tiles.len() + new <= 1 << u16::BITS
    }

    /// A tile's row, which is added if it is new.
    pub(super) fn row(&mut self, store: &mut Store, tile: TileRow) -> u16 {
        let known = self.tiles.entry([tile.z, tile.x]).or_insert_with(|| {
            let row = self.free_rows.pop().unwrap_or(store.count::<TileRow>(Table::Tiles) as u16);
            store.set(Table::Tiles, row.into(), tile);
            Tile { row, groups: Run::default() }
        });
        known.row
    }

    /// Lists again the sectors of the tile in a row: those that it had and `keeps`, and then some more.
    pub(super) fn update(&mut self, store: &mut Store, row: u16, keeps: impl Fn(u32) -> bool, added: &[u32]) {
        let tables = store.map().tables();
        let tile: TileRow = tables.row(Table::Tiles, row.into());
        let index = tables.bytes(Table::Index).as_chunks::<{ TileRow::BYTES }>().0;
        let place = |row: &[u8; TileRow::BYTES]| [TileRow::read(row).z, TileRow::read(row).x];
        let found = index.binary_search_by_key(&[tile.z, tile.x], place);
        let old = found.map_or(0..0, |found| tables.places_of_tile(found)).map(|place| tables.sector_at(place).0);
        let sectors: Vec<u32> = old.filter(|&sector| keeps(sector)).chain(added.iter().copied()).collect();
        let rows: Vec<SectorRow> = sectors.iter().map(|&sector| tables.sector(SectorId(sector))).collect();
        let Some(Tile { groups, .. }) = self.tiles.get_mut(&[tile.z, tile.x]) else { return };
        *groups = self.groups.exchange(*groups, rows.len().div_ceil(SECTORS_PER_GROUP));
        for (group, rows) in (groups.start..).zip(rows.chunks(SECTORS_PER_GROUP)) {
            store.set(Table::Strips, group, StripRow::of(rows));
        }
        let first = groups.start * GROUP;
        (first..).zip(&sectors).for_each(|(place, &sector)| store.set(Table::IndexSectors, place, sector));
        if let Ok(place) = found {
            store.delete::<TileRow>(Table::Index, place);
            store.delete::<u32>(Table::IndexEnds, place);
        }
        if sectors.is_empty() {
            self.tiles.remove(&[tile.z, tile.x]);
            self.free_rows.push(row);
        } else {
            let (Ok(place) | Err(place)) = found;
            store.insert(Table::Index, place, TileRow { first_sector: first, ..tile });
            store.insert(Table::IndexEnds, place, first + sectors.len() as u32);
        }
    }
}
