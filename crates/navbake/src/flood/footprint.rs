//! Where the flood has been in a tile. It stands in for the grid, at about a hundredth of the size.

use navcore::format::TILE_CELLS;

use super::grid::{Grid, Node, Way, flag};
use crate::Body;

/// Ground that fills a tile with one plane, and so needs no nodes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain {
    /// The height at the tile's corner.
    pub base: f32,
    /// The rise for each cell along X and Z.
    pub rise: [f32; 2],
}

impl Plain {
    pub(super) fn height(&self, [x, z]: [i32; 2]) -> f32 {
        self.base + self.rise[0] * x as f32 + self.rise[1] * z as f32
    }
}

/// Linked nodes along a row, whose heights are too close for another storey to lie among them.
#[derive(Clone, Copy)]
struct Span {
    row: u8,
    columns: [u8; 2],
    heights: [f32; 2],
}

#[derive(Default)]
pub(crate) struct Footprint {
    /// In the order of their rows.
    spans: Vec<Span>,
    plains: Vec<Plain>,
    nodes: usize,
}

impl Footprint {
    /// `fringe` has at least every node that starts a row of linked ones.
    pub(crate) fn new(grid: &Grid, fringe: &[Node], plains: &[Plain], body: &Body) -> Self {
        let tallest = 0.9 * body.height - body.climb;
        let mut footprint = Self { spans: Vec::new(), plains: plains.into(), nodes: 0 };
        for &first in fringe.iter().filter(|&&node| grid.flags(node) & Way::MINUS_X.bit(flag::LINKS) == 0) {
            let [start, row] = grid.column(first).cells().map(|along| along as u8);
            let mut span = Span { row, columns: [start; 2], heights: [grid.height(first); 2] };
            let mut node = first;
            while grid.flags(node) & Way::PLUS_X.bit(flag::LINKS) != 0 {
                node = grid.follow(node, Way::PLUS_X);
                let (column, height) = (span.columns[1] + 1, grid.height(node));
                let [low, high] = span.heights;
                let heights = [if height < low { height } else { low }, if height > high { height } else { high }];
                if heights[1] - heights[0] > tallest && heights != span.heights {
                    footprint.spans.push(span);
                    span = Span { row, columns: [column; 2], heights: [height; 2] };
                } else {
                    (span.columns[1], span.heights) = (column, heights);
                }
            }
            footprint.nodes += usize::from(span.columns[1] - start) + 1;
            footprint.spans.push(span);
        }
        footprint
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.spans.reserve_exact(other.spans.len());
        self.spans.extend(other.spans);
        self.spans.sort_by_key(|span| span.row);
        self.plains.extend(other.plains);
        self.nodes += other.nodes;
    }

    /// Roughly, its area in cells.
    pub(crate) fn cells(&self) -> usize {
        self.nodes + self.plains.len() * (TILE_CELLS * TILE_CELLS) as usize
    }

    /// Whether it has a node of the tile, within `climb` of a height.
    #[inline]
    pub(crate) fn holds(&self, cells: [i32; 2], height: f32, climb: f32) -> bool {
        let [column, row] = cells.map(|along| along as u8);
        let first = self.spans.partition_point(|span| span.row < row);
        let has_node = |&Span { columns, heights, .. }: &Span| {
            (columns[0]..=columns[1]).contains(&column) && (heights[0] - climb..=heights[1] + climb).contains(&height)
        };
        self.spans[first..].iter().take_while(|span| span.row == row).any(has_node)
            || self.plains.iter().any(|plain| (plain.height(cells) - height).abs() <= climb)
    }
}
