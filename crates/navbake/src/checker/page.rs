//! A page: a square of 8 by 8 nodes on one storey. A set of its nodes is a mask of 64 bits, so that one instruction
//! works on them all.
//!
//! Bit `8 z + x` stands for the node at `x, z` from the page's corner. Here a wall runs down the right of a page, and
//! the floor has a hole:
//!
//! ```text
//!        x 0 1 2 3 4 5 6 7      bits
//!   z 0    o o o o o ? ? ?|     0 to 7       o  the body surely stands here: `open` and `floor`
//!     1    o o o o o ? ? ?|     8 to 15      ?  there is floor, but something is near: `floor` alone
//!     2    o o o o o ? ? ?|                  .  there is no floor on this storey
//!     3    ? ? ? o o ? ? ?|
//!     4    ? ? ? ? o ? ? ?|                  The flood spreads over the `o` by shifting masks. It asks
//!     5    . . ? ? o ? ? ?|                  about a `?` only if that is next to ground that it has
//!     6    . . ? ? o ? ? ?|                  reached, so most of them are never asked about.
//!     7    . . ? ? o ? ? ?|     56 to 63
//! ```

/// The nodes along a page's side.
pub(crate) const SIDE: i32 = 8;
/// The nodes in a page.
pub(crate) const NODES: usize = 64;
/// The nodes whose X is 0, and those whose X is 7.
pub(crate) const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
pub(crate) const LAST_COLUMN: u64 = FIRST_COLUMN << (SIDE - 1);

/// The squares along the side of a tile: its own 32, and one beyond each seam.
pub(crate) const SQUARES_ACROSS: i32 = 34;
/// A tile's squares. Each has a page for every storey.
pub(crate) const SQUARES: usize = (SQUARES_ACROSS * SQUARES_ACROSS) as usize;

/// This many pages of a square are quicker to try in turn than to search by height.
pub(crate) const FEW_STOREYS: usize = 4;

/// What a checker knows of a page without being asked about each node.
#[allow(unreachable_pub, reason = "a hidden method of a public trait returns it")]
pub struct Page<'a> {
    /// Tells it from the other pages of its square.
    pub(crate) storey: u32,
    /// The nodes where the feet are at `heights`, if they come from within a step of that.
    pub(crate) floor: u64,
    /// Those of them that are surely [open](crate::Footing::Open).
    pub(crate) open: u64,
    pub(crate) heights: &'a [f32; NODES],
    /// A least and a greatest height, which all of its floor is between.
    pub(crate) range: [f32; 2],
}

/// The first node of the page that has a node.
#[inline]
pub(crate) fn corner(cells: [i32; 2]) -> [i32; 2] {
    cells.map(|along| along & !(SIDE - 1))
}

/// The number of a node's bit.
#[inline]
pub(crate) fn bit([x, z]: [i32; 2]) -> usize {
    ((z & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) as usize
}

/// The node that a bit stands for.
#[inline]
pub(crate) fn cells(corner: [i32; 2], bit: usize) -> [i32; 2] {
    [corner[0] + (bit % SIDE as usize) as i32, corner[1] + (bit / SIDE as usize) as i32]
}

/// The number of the square that has a node, row by row. `None` if the node is further than a page outside the tile.
#[inline]
pub(crate) fn square(cells: [i32; 2]) -> Option<usize> {
    let [column, row] = cells.map(|along| along.wrapping_add(SIDE) as u32 / SIDE as u32);
    (column.max(row) < SQUARES_ACROSS as u32).then(|| (row * SQUARES_ACROSS as u32 + column) as usize)
}

/// The first node of a square.
#[inline]
pub(crate) fn corner_of_square(square: usize) -> [i32; 2] {
    [square as i32 % SQUARES_ACROSS, square as i32 / SQUARES_ACROSS].map(|along| (along - 1) * SIDE)
}

/// The numbers of the bits that are set in a mask, from the lowest.
#[inline]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize % NODES);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The nodes of a page that are next to one of some others.
#[inline]
pub(crate) fn neighbours(mask: u64) -> u64 {
    (mask & !LAST_COLUMN) << 1 | (mask & !FIRST_COLUMN) >> 1 | mask << SIDE | mask >> SIDE
}
