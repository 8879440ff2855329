//! The nodes of one tile, in [pages](crate::checker::page).

use std::collections::BTreeMap;

use navcore::format::TILE_CELLS;

use super::way::Way;
use crate::checker::page::{self, NODES};

/// What a node knows. The groups have a bit for each [`Way`].
pub(crate) mod flag {
    /// The body can step to the next node.
    pub(crate) const LINKS: u32 = 0xF;
    /// The body can step to a node beyond the seam, in the next tile.
    pub(crate) const BEYOND: u32 = 0xF << 4;
    /// The cell on the left, going that way, has four linked corners: the body can be anywhere in it.
    pub(crate) const CELLS: u32 = 0xF << 8;
    /// A border between sectors runs that way.
    pub(crate) const CUTS: u32 = 0xF << 12;
    /// The edge going that way is part of an outline that is already traced.
    pub(crate) const TRACED: u32 = 0xF << 16;
    /// The link that way is [irregular](super::Page::irregular).
    pub(in crate::flood) const IRREGULAR: u32 = 0xF << 20;
    /// See [`Footing::Open`](crate::Footing::Open). Only an entry has it.
    pub(in crate::flood) const OPEN: u32 = 1 << 24;
    /// It stands off its place on the grid, so it is the corner of no cell.
    pub(crate) const NUDGED: u32 = 1 << 25;
    /// A cut may start here, so a cut that ends here does two jobs.
    pub(crate) const NOTCH: u32 = 1 << 26;
}

/// A place where the body stands: 64 times the number of its page, and its bit there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(u32);

impl Node {
    #[inline]
    pub(super) fn new(page: usize, bit: usize) -> Self {
        Self((page * NODES + bit) as u32)
    }

    #[inline]
    pub(super) fn page(self) -> usize {
        self.0 as usize / NODES
    }

    #[inline]
    pub(super) fn bit(self) -> usize {
        self.0 as usize % NODES
    }

    #[inline]
    pub(super) fn mask(self) -> u64 {
        1 << self.bit()
    }
}

/// The number of no page.
pub(super) const NO_PAGE: u32 = u32::MAX;

/// The flood's own record of a page. The arrays have a member for each [`Way`].
#[derive(Clone, Default)]
pub(super) struct Page {
    pub corner: [i32; 2],
    /// The checker's name for it, unless it has only nodes that were asked about one by one.
    pub storey: Option<u32>,
    /// A least and a greatest height, which all its nodes are between.
    pub range: [f32; 2],
    /// The least height that it began with. A square's pages are in the order of this.
    pub base: f32,

    /// The nodes whose heights the checker gave in bulk. These are flooded by masks.
    pub floor: u64,
    /// Those of them whose neighbour in the page is one too, and within a step.
    pub level: [u64; 4],
    /// The nodes that are known to be open, and those of the floor where the body is known not to stand.
    pub open: u64,
    pub blocked: u64,
    pub nudged: u64,

    /// The nodes that the flood has come to, and those that it has also tried every way from.
    pub reached: u64,
    pub visited: u64,
    /// The nodes that are linked to the next bit of this page, or of the page `beside` it.
    pub links: [u64; 4],
    pub beside: [u32; 4],
    /// The nodes that are linked to any other, which is then found by its height, or to or from a nudged one.
    pub irregular: [u64; 4],
    /// The nodes from which the body can step into the next tile.
    pub beyond: [u64; 4],
}

impl Page {
    /// A page with no nodes yet.
    pub(super) fn new(cells: [i32; 2], range: [f32; 2]) -> Self {
        Self { corner: page::corner(cells), range, base: range[0], beside: [NO_PAGE; 4], ..Self::default() }
    }

    #[inline]
    pub(super) fn linked(&self, way: Way) -> u64 {
        self.links[way.index()] | self.irregular[way.index()]
    }
}

/// The nodes of one tile. It takes no memory until it has one.
///
/// Two nodes of a column are more than a climb apart, so that a height tells which is meant.
pub(crate) struct Grid {
    pub(super) pages: Vec<Page>,
    pub(super) heights: Vec<[f32; NODES]>,
    /// Empty until the flood is [finished](Self::finish).
    pub(super) flags: Vec<[u32; NODES]>,
    /// The pages of each square.
    pub(super) squares: Vec<Vec<u32>>,
    /// No node is further than this from the base of its page.
    tallest: f32,
    climb: f32,
    /// Where nudged nodes stand.
    nudges: BTreeMap<Node, [f32; 2]>,
}

impl Grid {
    pub(crate) fn new(climb: f32) -> Self {
        let (pages, heights, flags, squares) = Default::default();
        Self { pages, heights, flags, squares, tallest: 0.0, climb, nudges: BTreeMap::new() }
    }

    #[inline]
    pub(crate) fn height(&self, node: Node) -> f32 {
        self.heights[node.page()][node.bit()]
    }

    #[inline]
    pub(crate) fn flags(&self, node: Node) -> u32 {
        self.flags.as_flattened()[node.0 as usize]
    }

    #[inline]
    pub(crate) fn flags_mut(&mut self, node: Node) -> &mut u32 {
        &mut self.flags.as_flattened_mut()[node.0 as usize]
    }

    /// Its place on the grid, in cells from the tile's corner.
    #[inline]
    pub(crate) fn cells(&self, node: Node) -> [i32; 2] {
        page::cells(self.pages[node.page()].corner, node.bit())
    }

    /// A node on a seam belongs to both tiles.
    #[inline]
    pub(crate) fn is_on_seam(&self, node: Node) -> bool {
        self.cells(node).iter().any(|&along| along == 0 || along == TILE_CELLS)
    }

    /// Where the body stands, in the tile's coordinates.
    #[inline]
    pub(crate) fn position(&self, node: Node, cell: f32) -> [f32; 3] {
        let is_nudged = self.pages[node.page()].nudged & node.mask() != 0;
        let [x, z] = if is_nudged { self.nudges[&node] } else { self.cells(node).map(|along| along as f32 * cell) };
        [x, self.height(node), z]
    }

    /// The node that a link leads to.
    #[inline(always)]
    pub(crate) fn follow(&self, node: Node, way: Way) -> Node {
        if self.flags(node) & way.bit(flag::IRREGULAR) != 0 {
            return self.follow_by_height(node, way);
        }
        let page = if way.leaves_page(node.bit()) { self.pages[node.page()].beside[way.index()] } else { node.0 / 64 };
        Node::new(page as usize, way.next_bit(node.bit()))
    }

    #[inline(never)]
    fn follow_by_height(&self, node: Node, way: Way) -> Node {
        self.find(way.after(self.cells(node)), self.height(node), 2.0 * self.climb).unwrap_or(node)
    }

    /// If a node's row is nothing but whole cells from there to the end of its page: their heights, and the last node.
    #[inline]
    pub(crate) fn plain_row(&self, node: Node) -> Option<(&[f32], Node)> {
        let row = node.bit()..=node.bit() | (page::SIDE as usize - 1);
        let is_plain = self.flags[node.page()][row.clone()].iter().all(|&flags| flags == flag::LINKS | flag::CELLS);
        is_plain.then(|| (&self.heights[node.page()][row.clone()], Node::new(node.page(), *row.end())))
    }

    /// The pages of a node's square that may have a node between two heights.
    #[inline]
    pub(super) fn pages_near(&self, cells: [i32; 2], [bottom, top]: [f32; 2]) -> impl Iterator<Item = usize> {
        let square = page::square(cells).and_then(|square| self.squares.get(square)).map_or(&[][..], Vec::as_slice);
        let is_below = |&page: &u32| self.pages[page as usize].base + self.tallest < bottom;
        let first = if square.len() > page::FEW_STOREYS { square.partition_point(is_below) } else { 0 };
        let near = square[first..].iter().map(|&page| page as usize);
        near.take_while(move |&page| self.pages[page].base - self.tallest <= top)
            .filter(move |&page| self.pages[page].range[0] <= top && self.pages[page].range[1] >= bottom)
    }

    /// The node of a column that is nearest to `height`, if the flood has reached one within `reach` of it.
    #[inline]
    pub(super) fn find(&self, cells: [i32; 2], height: f32, mut reach: f32) -> Option<Node> {
        let mut nearest = None;
        for page in self.pages_near(cells, [height - reach, height + reach]) {
            let node = Node::new(page, page::bit(cells));
            let apart = (self.height(node) - height).abs();
            if self.pages[page].reached & node.mask() != 0 && apart <= reach {
                nearest = Some(node);
                reach = apart;
            }
        }
        nearest
    }

    /// Adds a page, but for the floor that is within a climb of what other pages have. Returns its number.
    pub(super) fn add_page(&mut self, mut new: Page, heights: &[f32; NODES]) -> usize {
        for other in self.pages_near(new.corner, [new.range[0] - self.climb, new.range[1] + self.climb]) {
            let both = page::bits(new.floor & (self.pages[other].floor | self.pages[other].reached));
            for bit in both.filter(|&bit| (heights[bit] - self.heights[other][bit]).abs() <= self.climb) {
                new.floor &= !(1 << bit);
            }
        }
        new.open &= new.floor;
        if self.squares.is_empty() {
            self.squares.resize(page::SQUARES, Vec::new());
            self.pages.reserve(page::SQUARES);
            self.heights.reserve(page::SQUARES);
        }
        let number = self.pages.len();
        if let Some(square) = page::square(new.corner) {
            let square = &mut self.squares[square];
            square.insert(square.partition_point(|&other| self.pages[other as usize].base <= new.base), number as u32);
        }
        self.tallest = self.tallest.max(new.range[1] - new.base);
        self.pages.push(new);
        self.heights.push(*heights);
        number
    }

    /// Makes room for a node that was asked about on its own. It takes the place of any floor within a climb of it.
    /// The flood must not have reached a node there.
    pub(super) fn insert(&mut self, cells: [i32; 2], position: [f32; 3], flags: u32) -> Node {
        let height = position[1];
        let bit = page::bit(cells);
        let mask = 1 << bit;
        let window = [height - self.climb, height + self.climb];
        let is_in_the_way = |grid: &Self, page: usize| {
            grid.pages[page].floor & mask != 0 && (grid.heights[page][bit] - height).abs() <= grid.climb
        };
        loop {
            let Some(page) = self.pages_near(cells, window).find(|&page| is_in_the_way(self, page)) else { break };
            self.pages[page].floor &= !mask;
            self.pages[page].open &= !mask;
        }
        let has_room = |&page: &usize| (self.pages[page].floor | self.pages[page].reached) & mask == 0;
        let known = self.pages_near(cells, window).find(has_room);
        let number = known.unwrap_or_else(|| self.add_page(Page::new(cells, [height; 2]), &[height; NODES]));
        let node = Node::new(number, bit);
        let page = &mut self.pages[number];
        page.range = [page.range[0].min(height), page.range[1].max(height)];
        page.blocked &= !mask;
        self.tallest = self.tallest.max((height - page.base).abs());
        self.heights[number][bit] = height;
        if flags & flag::OPEN != 0 {
            page.open |= mask;
        }
        if flags & flag::NUDGED != 0 {
            page.nudged |= mask;
            self.nudges.insert(node, [position[0], position[2]]);
        }
        node
    }

    /// Makes two pages each other's neighbours, unless one has another on that side. Returns whether they are.
    #[inline]
    pub(super) fn put_beside(&mut self, from: usize, way: Way, to: usize) -> bool {
        let sides = [self.pages[from].beside[way.index()], self.pages[to].beside[way.back().index()]];
        if sides == [NO_PAGE; 2] {
            self.pages[from].beside[way.index()] = to as u32;
            self.pages[to].beside[way.back().index()] = from as u32;
        }
        sides == [NO_PAGE; 2] || sides[0] == to as u32
    }

    /// Links two nodes that are next to each other.
    pub(super) fn link(&mut self, from: Node, way: Way, to: Node) {
        let is_nudged = [from, to].iter().any(|node| self.pages[node.page()].nudged & node.mask() != 0);
        let is_regular = match way.leaves_page(from.bit()) {
            _ if is_nudged => false,
            true => self.put_beside(from.page(), way, to.page()),
            false => from.page() == to.page(),
        };
        for (node, way) in [(from, way), (to, way.back())] {
            let page = &mut self.pages[node.page()];
            let masks = if is_regular { &mut page.links } else { &mut page.irregular };
            masks[way.index()] |= node.mask();
        }
    }
}
