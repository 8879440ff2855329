//! The nodes of one tile: a 2D grid whose columns hold a node for each storey.

use navcore::format::TILE_CELLS;

/// Nodes along a side. Those on a seam belong to both tiles.
const SIDE: usize = TILE_CELLS as usize + 1;
const COLUMNS: usize = SIDE * SIDE;

/// One of the four ways along the grid. Each is a left turn from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Way(u8);

impl Way {
    pub(crate) const PLUS_X: Self = Self(0);
    pub(crate) const PLUS_Z: Self = Self(1);
    pub(crate) const MINUS_X: Self = Self(2);
    pub(crate) const MINUS_Z: Self = Self(3);
    pub(crate) const ALL: [Self; 4] = [Self::PLUS_X, Self::PLUS_Z, Self::MINUS_X, Self::MINUS_Z];

    #[inline]
    pub(crate) fn left(self) -> Self {
        Self((self.0 + 1) & 3)
    }

    #[inline]
    pub(crate) fn back(self) -> Self {
        Self(self.0 ^ 2)
    }

    #[inline]
    pub(crate) fn right(self) -> Self {
        Self((self.0 + 3) & 3)
    }

    #[inline]
    pub(crate) fn offset(self) -> [i32; 2] {
        [[1, 0], [0, 1], [-1, 0], [0, -1]][usize::from(self.0 & 3)]
    }

    /// This way's bit in a group of four [`flag`]s.
    #[inline]
    pub(crate) fn bit(self, group: u32) -> u32 {
        (group & group.wrapping_neg()) << self.0
    }
}

/// What a node knows. The first five are groups with a bit for each [`Way`].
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
    pub(crate) const STANDS: u32 = 1 << 20;
    /// See [`Footing::Open`](crate::Footing::Open).
    pub(crate) const OPEN: u32 = 1 << 21;
    /// It stands off its place on the grid, so it is the corner of no cell.
    pub(crate) const NUDGED: u32 = 1 << 22;
    /// It is the first of several nodes in its column.
    pub(crate) const MORE: u32 = 1 << 23;
    /// A cut may start here, so a cut that ends here does two jobs.
    pub(crate) const NOTCH: u32 = 1 << 24;
}

/// A column of the grid: `z * 256 + x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Column(u16);

impl Column {
    #[inline]
    pub(crate) fn new([x, z]: [i32; 2]) -> Self {
        Self((z * SIDE as i32 + x) as u16)
    }

    #[inline]
    pub(crate) fn cells(self) -> [i32; 2] {
        self.0.to_le_bytes().map(i32::from)
    }

    /// `None` beyond the seam.
    #[inline]
    pub(crate) fn next(self, way: Way) -> Option<Self> {
        let ([x, z], [dx, dz]) = (self.cells(), way.offset());
        (((x + dx) | (z + dz)) as u32 <= TILE_CELLS as u32).then(|| Self::new([x + dx, z + dz]))
    }

    /// The square of columns that it is in, and its slot in a page there.
    #[inline]
    fn in_page(self) -> (usize, u32) {
        let [x, z] = self.0.to_le_bytes().map(usize::from);
        (z / PAGE_SIDE * (SIDE / PAGE_SIDE) + x / PAGE_SIDE, (z % PAGE_SIDE * PAGE_SIDE + x % PAGE_SIDE) as u32)
    }

    #[inline]
    pub(crate) fn is_on_seam(self) -> bool {
        self.cells().iter().any(|&along| along == 0 || along == TILE_CELLS)
    }
}

/// A place where the body stands. The first node of a column has the column's own number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(u32);

/// Nodes along the side of a page, and in all of it.
const PAGE_SIDE: usize = 8;
const PAGE: usize = PAGE_SIDE * PAGE_SIDE;
/// The nodes of a page are within this many climbs of its height.
const PAGE_CLIMBS: f32 = 2.0;

/// A square of slots on one storey, for nodes that are not the first of their columns.
#[derive(Clone, Copy)]
struct Page {
    height: f32,
    /// The number of its first slot.
    first: u32,
}

/// The nodes of one tile. It takes no memory until it has one.
pub(crate) struct Grid {
    /// A height, as bits, and flags: first a slot for each column, then the pages.
    nodes: Vec<[u32; 2]>,
    /// For each page, in the order of their slots: the column of its first.
    corners: Vec<Column>,
    /// For each square of columns, its pages from the lowest up.
    pages: Vec<Vec<Page>>,
    /// Two nodes of a column are further apart than this.
    climb: f32,
    /// Where nudged nodes stand.
    nudges: std::collections::BTreeMap<Node, [f32; 2]>,
}

impl Grid {
    pub(crate) fn new(climb: f32) -> Self {
        Self { nodes: Vec::new(), corners: Vec::new(), pages: Vec::new(), climb, nudges: Default::default() }
    }

    #[inline]
    fn slot(&self, node: Node) -> &[u32; 2] {
        &self.nodes[node.0 as usize]
    }

    #[inline]
    pub(crate) fn height(&self, node: Node) -> f32 {
        f32::from_bits(self.slot(node)[0])
    }

    #[inline]
    pub(crate) fn flags(&self, node: Node) -> u32 {
        self.slot(node)[1]
    }

    #[inline]
    pub(crate) fn flags_mut(&mut self, node: Node) -> &mut u32 {
        &mut self.nodes[node.0 as usize][1]
    }

    #[inline]
    pub(crate) fn column(&self, node: Node) -> Column {
        let Some(slot) = (node.0 as usize).checked_sub(COLUMNS) else { return Column(node.0 as u16) };
        Column(self.corners[slot / PAGE].0 + (slot % PAGE / PAGE_SIDE * SIDE + slot % PAGE_SIDE) as u16)
    }

    /// Where the body stands, in the tile's coordinates.
    #[inline]
    pub(crate) fn position(&self, node: Node, cell: f32) -> [f32; 3] {
        let on_grid = self.column(node).cells().map(|along| along as f32 * cell);
        let [x, z] = if self.flags(node) & flag::NUDGED == 0 { on_grid } else { self.nudges[&node] };
        [x, self.height(node), z]
    }

    /// The node of a column that is nearest to `height`, if one is within `reach` of it.
    #[inline(always)]
    pub(crate) fn find(&self, column: Column, height: f32, reach: f32) -> Option<Node> {
        let &[bits, flags] = self.nodes.get(usize::from(column.0))?;
        let apart = (f32::from_bits(bits) - height).abs();
        if flags & flag::MORE == 0 || apart <= self.climb / 2.0 {
            return (flags != 0 && apart <= reach).then_some(Node(column.0.into()));
        }
        self.find_in_pages(column, height, reach)
    }

    fn find_in_pages(&self, column: Column, height: f32, reach: f32) -> Option<Node> {
        let (square, slot) = column.in_page();
        let upper = self.pages_near(square, height, reach).map(|page| Node(page.first + slot));
        let mut best = None;
        let mut least = reach;
        for node in upper.chain([Node(column.0.into())]) {
            let apart = (self.height(node) - height).abs();
            if self.flags(node) != 0 && apart <= least {
                (best, least) = (Some(node), apart);
            }
        }
        best
    }

    /// The pages of a square that may have a node within `reach` of a height.
    #[inline]
    fn pages_near(&self, square: usize, height: f32, reach: f32) -> impl Iterator<Item = &Page> {
        let (pages, reach) = (&self.pages[square], reach + PAGE_CLIMBS * self.climb);
        let first = pages.partition_point(|page| page.height < height - reach);
        pages[first..].iter().take_while(move |page| page.height <= height + reach)
    }

    /// Whether any column of a square has a node.
    #[inline]
    pub(crate) fn has_any(&self, corner: [i32; 2], side: i32) -> bool {
        let row = |z: i32| &self.nodes[usize::from(Column::new([corner[0], corner[1] + z]).0)..][..side as usize];
        !self.nodes.is_empty() && (0..side).flat_map(row).fold(0, |all, slot| all | slot[1]) != 0
    }

    /// The node that a link leads to.
    #[inline(always)]
    pub(crate) fn follow(&self, node: Node, way: Way) -> Node {
        let [dx, dz] = way.offset();
        let column = Column(self.column(node).0.wrapping_add((dz * SIDE as i32 + dx) as u16));
        let first = Node(column.0.into());
        if self.flags(first) & flag::MORE == 0 {
            return first;
        }
        let (height, (square, slot)) = (self.height(node), column.in_page());
        // Mostly it is in the same page.
        let is_in_page = node.0 as usize >= COLUMNS && self.column(node).in_page().0 == square;
        let beside = if is_in_page { Node(node.0 - node.0 % PAGE as u32 + slot) } else { first };
        if self.flags(beside) != 0 && (self.height(beside) - height).abs() <= self.climb / 2.0 {
            return beside;
        }
        self.find_in_pages(column, height, 2.0 * self.climb).unwrap_or(first)
    }

    /// Adds a node where the body stands at `position`. X and Z count only if it is nudged.
    #[inline(always)]
    pub(crate) fn insert(&mut self, column: Column, position: [f32; 3], flags: u32) -> Node {
        let slot = [position[1].to_bits(), flags | flag::STANDS];
        let node = match self.nodes.get_mut(usize::from(column.0)) {
            Some(first @ [_, 0]) => {
                *first = slot;
                Node(column.0.into())
            }
            _ => self.insert_slowly(column, slot),
        };
        if flags & flag::NUDGED != 0 {
            self.nudges.insert(node, [position[0], position[2]]);
        }
        node
    }

    /// Adds the very first node, or one over or under another.
    #[inline(never)]
    fn insert_slowly(&mut self, column: Column, slot: [u32; 2]) -> Node {
        let (index, first) = (usize::from(column.0), Node(column.0.into()));
        if self.nodes.is_empty() {
            // Pages of zeros that the flood never touches cost nothing.
            self.nodes = vec![[0; 2]; COLUMNS];
            self.nodes[index] = slot;
            return first;
        }
        if self.pages.is_empty() {
            self.pages = vec![Vec::new(); COLUMNS / PAGE];
        }
        let (height, (square, place)) = (f32::from_bits(slot[0]), column.in_page());
        let free =
            self.pages_near(square, height, 0.0).map(|page| Node(page.first + place)).find(|&it| self.flags(it) == 0);
        let node = free.unwrap_or_else(|| {
            let page = Page { height, first: self.nodes.len() as u32 };
            let pages = &mut self.pages[square];
            pages.insert(pages.partition_point(|other| other.height < height), page);
            self.corners.push(Column::new(column.cells().map(|along| along - along % PAGE_SIDE as i32)));
            self.nodes.resize(self.nodes.len() + PAGE, [0; 2]);
            Node(page.first + place)
        });
        self.nodes[node.0 as usize] = slot;
        self.nodes[index][1] |= flag::MORE;
        node
    }
}
