//! Collects the links that belong to no cell: the passages that the body only just fits.

use navcore::format::{TICKS_PER_CELL, TILE_CELLS};
use rapier3d::parry::glamx::{DVec2, IVec2};

use super::outline::has_cell_on_right;
use crate::flood::{Grid, Node, TileIndex, Way, flag};

/// The most cells in a crumb. A longer strip of cells runs nearly along the grid, and makes a good sector.
const CRUMB_CELLS: usize = 16;

/// A node, as any tile can name it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// Its column, in cells from the map's origin.
    pub cells: IVec2,
    /// Where the body stands, in ticks from the map's origin.
    pub at: DVec2,
    pub height: f32,
}

impl Place {
    pub(crate) fn is_on_seam(&self) -> bool {
        self.cells.x % TILE_CELLS == 0 || self.cells.y % TILE_CELLS == 0
    }
}

#[derive(Default)]
pub(crate) struct Narrows {
    /// A node that has no link is listed as a link to itself.
    pub links: Vec<[Place; 2]>,
    /// Nodes where a passage may meet wide ground, each with the middle of a cell that it is a corner of.
    pub mouths: Vec<(Place, DVec2)>,
}

/// Unmarks the crumbs: small groups of cells, one cell wide, that lie in narrow ground.
///
/// A slanted alley holds a whole cell here and there. A path through each of them would zigzag.
pub(super) fn dissolve_crumbs(grid: &mut Grid, fringe: &[Node]) {
    for &node in fringe {
        let flags = grid.flags(node);
        if is_on_wide_ground(flags) {
            continue;
        }
        let Some(way) = Way::ALL.into_iter().find(|way| flags & way.bit(flag::CELLS) != 0) else { continue };
        let is_mouth = is_pinch(flags) || Way::ALL.into_iter().any(|way| is_narrow_link(grid, node, way));
        if is_mouth && let Some(crumb) = crumb(grid, node, way) {
            crumb.into_iter().for_each(|(corner, way)| *grid.flags_mut(corner) &= !way.bit(flag::CELLS));
        }
    }
}

/// The corners of every cell that is joined to the one on the left of an edge, if those cells are a crumb.
fn crumb(grid: &Grid, node: Node, way: Way) -> Option<Vec<(Node, Way)>> {
    let mut corners = Vec::new();
    let mut pending = vec![(node, way)];
    while let Some((mut node, mut way)) = pending.pop() {
        if corners.contains(&(node, way)) {
            continue;
        }
        for _ in Way::ALL {
            let flags = grid.flags(node);
            if flags & flag::CELLS == flag::CELLS || grid.is_on_seam(node) || corners.len() == 4 * CRUMB_CELLS {
                return None;
            }
            corners.push((node, way));
            if flags & way.right().bit(flag::CELLS) != 0 {
                pending.push((node, way.right()));
            }
            (node, way) = (grid.follow(node, way), way.left());
        }
    }
    Some(corners)
}

/// Whether a node is a plain corner of some cells, with every link along one of them. Most are.
#[inline]
fn is_on_wide_ground(flags: u32) -> bool {
    let on_left = (flags & flag::CELLS) / Way::PLUS_X.bit(flag::CELLS);
    let on_right = on_left << 1 | on_left >> 3;
    let links = (flags & flag::LINKS) / Way::PLUS_X.bit(flag::LINKS);
    on_left != 0 && links & !(on_left | on_right) == 0 && !is_pinch(flags)
}

/// Whether two cells touch at a node by their corners alone.
fn is_pinch(flags: u32) -> bool {
    let opposite = |way: Way| way.bit(flag::CELLS) | way.back().bit(flag::CELLS);
    [Way::PLUS_X, Way::PLUS_Z].into_iter().any(|way| flags & flag::CELLS == opposite(way))
}

/// Whether a link leaves a node, with no cell on either side of it.
fn is_narrow_link(grid: &Grid, node: Node, way: Way) -> bool {
    grid.flags(node) & way.bit(flag::LINKS) != 0 && {
        let ends = [grid.flags(node), grid.flags(grid.follow(node, way))];
        !has_cell_on_right(ends, way) && !has_cell_on_right([ends[1], ends[0]], way.back())
    }
}

/// Finds the narrows among the nodes that are not surrounded by cells.
pub(super) fn find(grid: &Grid, fringe: &[Node], tile: TileIndex, cell: f32) -> Narrows {
    let origin = IVec2::from(tile) * TILE_CELLS;
    let place = |node: Node| {
        let [x, height, z] = grid.position(node, cell);
        let at = ((DVec2::new(x.into(), z.into()) / f64::from(cell) + origin.as_dvec2()) * f64::from(TICKS_PER_CELL))
            .round();
        Place { cells: origin + IVec2::from(grid.cells(node)), at, height }
    };
    let mut narrows = Narrows::default();
    for &node in fringe {
        let flags = grid.flags(node);
        if is_on_wide_ground(flags) && !grid.is_on_seam(node) {
            continue;
        }
        if flags & flag::LINKS == 0 {
            narrows.links.push([place(node); 2]);
        }
        let (mut is_mouth, mut wide_seam) = (is_pinch(flags), false);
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
        if is_mouth || (grid.is_on_seam(node) && !wide_seam) {
            for way in Way::ALL.into_iter().filter(|way| flags & way.bit(flag::CELLS) != 0) {
                let diagonal = IVec2::from(way.offset()) + IVec2::from(way.left().offset());
                narrows.mouths.push((place(node), place(node).at + (diagonal * TICKS_PER_CELL / 2).as_dvec2()));
            }
        }
    }
    narrows
}
