//! Lists the sectors near a point: by tile, then by the masks of the strips that the point is in.

use core::ops::RangeInclusive;

use crate::format::*;
use crate::geometry::{Plan, floor};
use crate::map::Tables;

impl Tables<'_> {
    /// Offers `test` every sector that may be within `reach` of `at`, on any floor, until it gives an answer.
    #[inline]
    pub(crate) fn find_near<T>(&self, at: Plan, reach: f32, mut test: impl FnMut(u32) -> Option<T>) -> Option<T> {
        let ticks = |shift: f32| [at.x, at.z].map(|along| floor((along + shift) / self.tick));
        let (low, high) = (ticks(-reach), ticks(reach));
        let [first, last] = [low, high].map(|corner| corner.map(|ticks| ticks.div_euclid(TILE_TICKS)));
        let place = |row: &[u8; TileRow::BYTES]| {
            let row = TileRow::read(row);
            (i32::from(row.z), i32::from(row.x))
        };
        let mut tile = self.tiles.partition_point(|row| place(row) < (first[1], first[0]));
        while let Some((z, x)) = self.tiles.get(tile).map(place).filter(|&here| here <= (last[1], last[0])) {
            if x < first[0] || x > last[0] {
                let next = (z + i32::from(x > last[0]), first[0]);
                tile += self.tiles[tile..].partition_point(|row| place(row) < next);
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

    #[inline]
    fn find_in_tile<T>(
        &self,
        tile: usize,
        strips: [RangeInclusive<usize>; 2],
        test: &mut impl FnMut(u32) -> Option<T>,
    ) -> Option<T> {
        const GROUP: u32 = SECTORS_PER_GROUP as u32;
        let sectors = self.sectors_of_tile(tile);
        let rows = self.bytes(Table::Strips).as_chunks::<4>().0.as_chunks::<{ 2 * STRIPS }>().0;
        for group in sectors.start / GROUP..sectors.end.div_ceil(GROUP) {
            let union = |axis: usize| {
                let masks = &rows[group as usize][axis * STRIPS..][strips[axis].clone()];
                masks.iter().fold(0, |all, mask| all | u32::from_le_bytes(*mask))
            };
            let mut mask = union(0) & union(1);
            while mask != 0 {
                let sector = group * GROUP + mask.trailing_zeros();
                mask &= mask - 1;
                if sectors.contains(&sector)
                    && let Some(found) = test(sector)
                {
                    return Some(found);
                }
            }
        }
        None
    }
}
