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

    #[inline]
    pub(crate) fn is_on_seam(self) -> bool {
        self.cells().iter().any(|&along| along == 0 || along == TILE_CELLS)
    }
}

/// A place where the body stands. The first node of a column has the column's own number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(u32);

/// The nodes of one tile. It takes no memory until it has one.
#[derive(Default)]
pub(crate) struct Grid {
    /// A height, as bits, and flags: first one for each column, then the other nodes.
    nodes: Vec<[u32; 2]>,
    /// For each node that is not the first of its column: the column.
    upper: Vec<Column>,
    /// For each column that has several nodes: where its list starts in `storeys`, and how long that is.
    stacks: Vec<[u32; 2]>,
    /// Lists of nodes and their heights, each from the lowest up, with room to grow to the next power of two.
    storeys: Vec<(f32, Node)>,
    /// Where nudged nodes stand.
    nudges: std::collections::BTreeMap<Node, [f32; 2]>,
}

impl Grid {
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
        u16::try_from(node.0).map_or_else(|_| self.upper[node.0 as usize - COLUMNS], Column)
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
        let node = if flags & flag::MORE == 0 { Node(column.0.into()) } else { self.nearest(column, height) };
        let found = if flags & flag::MORE == 0 { f32::from_bits(bits) } else { self.height(node) };
        (flags != 0 && (found - height).abs() <= reach).then_some(node)
    }

    #[inline]
    fn nearest(&self, column: Column, height: f32) -> Node {
        let [start, count] = self.stacks[usize::from(column.0)].map(|number| number as usize);
        let stack = &self.storeys[start..start + count];
        let above = if count == 2 { 1 } else { stack.partition_point(|storey| storey.0 < height).clamp(1, count - 1) };
        let [(low, lower), (high, higher)] = [stack[above - 1], stack[above]];
        if height - low <= high - height { lower } else { higher }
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
        if self.flags(first) & flag::MORE == 0 { first } else { self.nearest(column, self.height(node)) }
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
        if self.stacks.is_empty() {
            self.stacks = vec![[0; 2]; COLUMNS];
        }
        let node = Node(self.nodes.len() as u32);
        self.nodes.push(slot);
        self.upper.push(column);
        let [mut start, count] = self.stacks[index].map(|number| number as usize);
        let count = count.max(1);
        if count.is_power_of_two() {
            let old = std::mem::replace(&mut start, self.storeys.len());
            match count {
                1 => self.storeys.push((self.height(first), first)),
                _ => self.storeys.extend_from_within(old..old + count),
            }
            self.storeys.resize(start + 2 * count, (0.0, first));
        }
        let height = f32::from_bits(slot[0]);
        let stack = &mut self.storeys[start..=start + count];
        let place = stack[..count].partition_point(|storey| storey.0 < height);
        stack.copy_within(place..count, place + 1);
        stack[place] = (height, node);
        self.stacks[index] = [start as u32, count as u32 + 1];
        self.nodes[index][1] |= flag::MORE;
        node
    }
}
