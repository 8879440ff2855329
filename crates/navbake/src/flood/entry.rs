//! A place where the flood starts, or passes from one tile to the next.

use navcore::format::TILE_CELLS;

/// A tile's place along X and Z, in tiles from the map's origin.
pub(crate) type TileIndex = [i32; 2];

/// Whether a node is one of a tile's own, given its cells from the tile's corner.
#[inline]
pub(super) fn is_in_tile(cells: [i32; 2]) -> bool {
    cells.iter().all(|along| (0..=TILE_CELLS).contains(along))
}

/// A place where the body is known to stand, on its way into a tile's grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// In cells from the tile's corner. It may be outside the tile.
    pub cells: [i32; 2],
    /// How far it is nudged along X and Z.
    pub(super) aside: [f32; 2],
    pub height: f32,
    pub(super) flags: u32,
}

impl Entry {
    pub(crate) fn position(&self, cell: f32) -> [f32; 3] {
        [self.cells[0] as f32 * cell + self.aside[0], self.height, self.cells[1] as f32 * cell + self.aside[1]]
    }

    /// Each tile that it lies in, when it was found from the tile `from`, and the entry as that tile sees it.
    pub(crate) fn owners(self, from: TileIndex) -> impl Iterator<Item = (TileIndex, Self)> {
        let [columns, rows] = self.cells.map(|along| (along - 1).div_euclid(TILE_CELLS)..=along.div_euclid(TILE_CELLS));
        rows.flat_map(move |z| columns.clone().map(move |x| [x, z])).map(move |shift| {
            let cells = [0, 1].map(|axis| self.cells[axis] - shift[axis] * TILE_CELLS);
            ([from[0] + shift[0], from[1] + shift[1]], Self { cells, ..self })
        })
    }
}
