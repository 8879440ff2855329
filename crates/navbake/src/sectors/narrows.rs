//! Collects the links that belong to no cell: the passages that the body only just fits.

use navcore::format::{TICKS_PER_CELL, TILE_CELLS};
use rapier3d::parry::glamx::{DVec2, IVec2};

use super::outline::has_cell_on_right;
use crate::flood::{FloodTile, Node, Way, flag};

/// A node, as any tile can name it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// Its column, in cells from the map's origin.
    pub cells: IVec2,
    /// Where the body stands, in ticks from the map's origin.
    pub at: DVec2,
    pub height: f32,
}

#[derive(Default)]
pub(crate) struct Narrows {
    pub links: Vec<[Place; 2]>,
    /// Nodes where a passage may meet wide ground, each with the middle of a cell that it is a corner of.
    pub mouths: Vec<(Place, DVec2)>,
}

/// Finds the narrows among the nodes that are not surrounded by cells.
pub(super) fn find(tile: &FloodTile<'_>, fringe: &[Node]) -> Narrows {
    let (grid, cell, origin) = (&tile.grid, tile.tile.body().cell, IVec2::from(tile.index) * TILE_CELLS);
    let place = |node: Node| {
        let [x, height, z] = grid.position(node, cell);
        let at = ((DVec2::new(x.into(), z.into()) / f64::from(cell) + origin.as_dvec2()) * f64::from(TICKS_PER_CELL))
            .round();
        Place { cells: origin + IVec2::from(grid.column(node).cells()), at, height }
    };
    let opposite_cells = [Way::PLUS_X, Way::PLUS_Z].map(|way| way.bit(flag::CELLS) | way.back().bit(flag::CELLS));
    let mut narrows = Narrows::default();
    for &node in fringe {
        let flags = grid.flags(node);
        let (mut is_mouth, mut wide_seam) = (opposite_cells.contains(&(flags & flag::CELLS)), false);
        for way in Way::ALL.into_iter().filter(|way| flags & way.bit(flag::LINKS) != 0) {
            let next = grid.follow(node, way);
            let ends = [flags, grid.flags(next)];
            let (right, left) = (has_cell_on_right(ends, way), has_cell_on_right([ends[1], flags], way.back()));
            wide_seam |= left && right && ends[0] & ends[1] & flag::BEYOND != 0;
            is_mouth |= !left && !right;
            if !left && !right && way < Way::MINUS_X {
                narrows.links.push([place(node), place(next)]);
            }
        }
        // What meets a seam node may be a passage in the next tile.
        if is_mouth || (grid.column(node).is_on_seam() && !wide_seam) {
            for way in Way::ALL.into_iter().filter(|way| flags & way.bit(flag::CELLS) != 0) {
                let diagonal = IVec2::from(way.offset()) + IVec2::from(way.left().offset());
                narrows.mouths.push((place(node), place(node).at + (diagonal * TICKS_PER_CELL / 2).as_dvec2()));
            }
        }
    }
    narrows
}
