//! Where the flood has been in a tile. It stands in for the grid, at a small share of its size.

use navcore::format::TILE_CELLS;

use super::grid::Grid;
use crate::Body;
use crate::checker::page;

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

/// The same nodes of some squares that follow each other, at heights too close for another storey to lie among them.
#[derive(Clone, Copy)]
struct Span {
    nodes: u64,
    /// The first and last square, which are in one row.
    squares: [u16; 2],
    heights: [f32; 2],
}

impl Span {
    fn row(&self) -> usize {
        usize::from(self.squares[0]) / page::SQUARES_ACROSS as usize
    }
}

#[derive(Default)]
pub(crate) struct Footprint {
    /// In the order of their rows.
    spans: Vec<Span>,
    plains: Vec<Plain>,
    nodes: usize,
}

impl Footprint {
    pub(crate) fn new(grid: &Grid, plains: &[Plain], body: &Body) -> Self {
        let tallest = (0.9 * body.height - body.climb).max(0.0);
        let mut footprint = Self { spans: Vec::new(), plains: plains.into(), nodes: 0 };
        for (square, pages) in (0..).zip(&grid.squares) {
            for &number in pages {
                let page = &grid.pages[number as usize];
                let mut left = page.reached;
                footprint.nodes += left.count_ones() as usize;
                while left != 0 {
                    let (nodes, heights) = match page.range[1] - page.range[0] <= tallest {
                        true => (left, page.range),
                        false => lowest_band(left, &grid.heights[number as usize], tallest),
                    };
                    footprint.push(Span { nodes, squares: [square; 2], heights }, tallest);
                    left &= !nodes;
                }
            }
        }
        footprint
    }

    /// Adds a span of one square, to the last span if it continues that.
    fn push(&mut self, span: Span, tallest: f32) {
        if let Some(last) = self.spans.last_mut() {
            let heights = [last.heights[0].min(span.heights[0]), last.heights[1].max(span.heights[1])];
            if last.nodes == span.nodes && last.squares[1] + 1 == span.squares[0] && heights[1] - heights[0] <= tallest
            {
                *last = Span { squares: [last.squares[0], span.squares[1]], heights, ..span };
                return;
            }
        }
        self.spans.push(span);
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.spans.reserve_exact(other.spans.len());
        self.spans.extend(other.spans);
        self.spans.sort_by_key(Span::row);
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
        let Some(square) = page::square(cells) else { return false };
        let row = square / page::SQUARES_ACROSS as usize;
        let first = self.spans.partition_point(|span| span.row() < row);
        let has_node = |&Span { nodes, squares, heights }: &Span| {
            (squares[0]..=squares[1]).contains(&(square as u16))
                && nodes >> page::bit(cells) & 1 != 0
                && (heights[0] - climb..=heights[1] + climb).contains(&height)
        };
        self.spans[first..].iter().take_while(|span| span.row() == row).any(has_node)
            || self.plains.iter().any(|plain| (plain.height(cells) - height).abs() <= climb)
    }
}

/// Those of some nodes that are at most `tallest` above the lowest of them, and their least and greatest height.
fn lowest_band(nodes: u64, heights: &[f32; page::NODES], tallest: f32) -> (u64, [f32; 2]) {
    let lowest = page::bits(nodes).map(|bit| heights[bit]).fold(f32::MAX, navcore::geometry::lesser);
    let band = page::bits(nodes).filter(|&bit| heights[bit] - lowest <= tallest);
    band.fold((0, [lowest; 2]), |(band, [_, high]), bit| {
        (band | 1 << bit, [lowest, navcore::geometry::greater(high, heights[bit])])
    })
}
