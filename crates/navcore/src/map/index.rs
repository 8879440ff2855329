//! Lists the sectors near a point, first by tile and then by strip.
//!
//! A tile is divided into strips along each axis. Each baked sector has a place in the index, and each group of 32
//! places has a mask for every strip, with a bit for each sector that touches it. The sectors that may hold a point are
//! those that are in the masks of both its strips.

use core::ops::{Range, RangeInclusive};

use super::Tables;
use crate::SectorId;
use crate::format::*;
use crate::geometry::{Vec2, floor};

const GROUP: u32 = SECTORS_PER_GROUP as u32;

impl Tables<'_> {
    /// As [`find_near`](Self::find_near) with no reach, which is the usual question and has a much shorter answer.
    #[inline(always)]
    pub(crate) fn find_at<T>(&self, at: Vec2, mut test: impl FnMut(SectorId) -> Option<T>) -> Option<T> {
        /// Added to a tile's number so that it is never negative, and division rounds down.
        const FIRST_TILE: u32 = 1 << 15;
        let tile_and_strip = |along: f32| {
            let ticks = (f64::from(along / self.tick) + f64::from(FIRST_TILE * TILE_TICKS as u32)) as u32;
            let tile = (ticks / TILE_TICKS as u32).wrapping_sub(FIRST_TILE) as i32;
            (tile, strip((ticks % TILE_TICKS as u32) as i32))
        };
        let (x, column) = tile_and_strip(at.x);
        let (z, row) = tile_and_strip(at.z);
        let tile = self.index().binary_search_by_key(&(z, x), tile_key).ok()?;
        let places = self.places_of_tile(tile);
        for group in places.start / GROUP..places.end.div_ceil(GROUP) {
            let masks = self.strips(group);
            let mask = u32::from_le_bytes(masks[column]) & u32::from_le_bytes(masks[STRIPS + row]);
            for place in places_in_mask(group, mask, &places) {
                for sector in self.pieces(self.sector_at(place), [at; 2]) {
                    if let Some(found) = test(sector) {
                        return Some(found);
                    }
                }
            }
        }
        None
    }

    /// Every baked sector, by tile.
    pub(crate) fn baked_sectors(&self) -> impl Iterator<Item = SectorId> {
        (0..self.index().len()).flat_map(|tile| self.places_of_tile(tile)).map(|place| self.sector_at(place))
    }

    #[inline(always)]
    fn index(&self) -> &[[u8; TileRow::BYTES]] {
        self.bytes(Table::Index).as_chunks().0
    }

    /// The places of the sectors of a tile of the index. In a file they are the sectors' ids.
    #[inline]
    pub(crate) fn places_of_tile(&self, tile: usize) -> Range<u32> {
        let first = |tile: usize| {
            self.index().get(tile).map_or(self.sectors.len() as u32, |row| TileRow::read(row).first_sector)
        };
        first(tile)..self.word(Table::IndexEnds, tile).unwrap_or_else(|| first(tile + 1))
    }

    #[inline(always)]
    pub(crate) fn sector_at(&self, place: u32) -> SectorId {
        SectorId(self.word(Table::IndexSectors, place as usize).unwrap_or(place))
    }

    #[inline(always)]
    fn word(&self, table: Table, index: usize) -> Option<u32> {
        self.bytes(table).as_chunks().0.get(index).map(|word| u32::from_le_bytes(*word))
    }

    /// A small chunk has none, and then each of its sectors may be in every strip.
    #[inline(always)]
    fn strips(&self, group: u32) -> &[[u8; 4]; 2 * STRIPS] {
        let groups = self.bytes(Table::Strips).as_chunks().0.as_chunks().0;
        groups.get(group as usize).unwrap_or(&[[u8::MAX; 4]; 2 * STRIPS])
    }

    /// Offers `test` every sector that may be within `reach` of `at`, on any floor, until it gives an answer.
    ///
    /// Those that obstacles cover are among them.
    #[inline]
    pub(crate) fn find_near<T>(&self, at: Vec2, reach: f32, test: impl FnMut(SectorId) -> Option<T>) -> Option<T> {
        self.find_in_box([-reach, reach].map(|shift| at + Vec2::new(shift, shift)), test)
    }

    /// The same for a box, given by its least and greatest corners.
    #[inline]
    pub(crate) fn find_in_box<T>(&self, near: [Vec2; 2], mut test: impl FnMut(SectorId) -> Option<T>) -> Option<T> {
        let mut test = |place| self.pieces(self.sector_at(place), near).find_map(&mut test);
        let [low, high] = near.map(|corner| [corner.x, corner.z].map(|along| floor(along / self.tick)));
        let [first, last] = [low, high].map(|corner| corner.map(|ticks| ticks.div_euclid(TILE_TICKS)));

        let index = self.index();
        let mut tile = index.partition_point(|row| tile_key(row) < (first[1], first[0]));
        while let Some((z, x)) = index.get(tile).map(tile_key).filter(|&here| here <= (last[1], last[0])) {
            if x < first[0] || x > last[0] {
                // Skip to the first tile in the box, on this line of tiles or the next.
                let next = (z + i32::from(x > last[0]), first[0]);
                tile += index[tile..].partition_point(|row| tile_key(row) < next);
                continue;
            }
            let strips = |axis: usize, tile: i32| {
                strip(low[axis].saturating_sub(tile * TILE_TICKS))..=strip(high[axis].saturating_sub(tile * TILE_TICKS))
            };
            if let Some(found) = self.find_in_tile(tile, [strips(0, x), strips(1, z)], &mut test) {
                return Some(found);
            }
            tile += 1;
        }
        None
    }

    fn find_in_tile<T>(
        &self,
        tile: usize,
        strips: [RangeInclusive<usize>; 2],
        test: &mut impl FnMut(u32) -> Option<T>,
    ) -> Option<T> {
        let places = self.places_of_tile(tile);

        for group in places.start / GROUP..places.end.div_ceil(GROUP) {
            let union = |axis: usize| {
                let masks = &self.strips(group)[axis * STRIPS..][strips[axis].clone()];
                masks.iter().fold(0, |all, mask| all | u32::from_le_bytes(*mask))
            };
            if let Some(found) = places_in_mask(group, union(0) & union(1), &places).find_map(&mut *test) {
                return Some(found);
            }
        }
        None
    }
}

/// What tiles are sorted by: z, and then x.
#[inline(always)]
fn tile_key(row: &[u8; TileRow::BYTES]) -> (i32, i32) {
    let row = TileRow::read(row);
    (row.z.into(), row.x.into())
}

/// The places that a mask picks from a group. It may hold those of other tiles too, so only those in `places` count.
#[inline(always)]
fn places_in_mask(group: u32, mut mask: u32, places: &Range<u32>) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        while mask != 0 {
            let place = group * GROUP + mask.trailing_zeros();
            mask &= mask - 1;
            if places.contains(&place) {
                return Some(place);
            }
        }
        None
    })
}
