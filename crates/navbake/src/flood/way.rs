//! The four ways along the grid, and how each moves the nodes of a [page](crate::checker::page).

use crate::checker::page::{FIRST_COLUMN, LAST_COLUMN, NODES};

/// One of the four ways along the grid. Each is a left turn from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Way(u8);

/// For each way: how many bits a step moves a node within its page, and when it passes into the next page.
const WITHIN: [u32; 4] = [1, 8, 64 - 1, 64 - 8];
const ACROSS: [u32; 4] = [64 - 7, 8, 7, 64 - 8];

impl Way {
    pub(crate) const PLUS_X: Self = Self(0);
    pub(crate) const PLUS_Z: Self = Self(1);
    pub(crate) const MINUS_X: Self = Self(2);
    pub(crate) const MINUS_Z: Self = Self(3);
    pub(crate) const ALL: [Self; 4] = [Self::PLUS_X, Self::PLUS_Z, Self::MINUS_X, Self::MINUS_Z];

    /// Its place in [`Self::ALL`].
    #[inline]
    pub(super) fn index(self) -> usize {
        usize::from(self.0 & 3)
    }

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
        [[1, 0], [0, 1], [-1, 0], [0, -1]][self.index()]
    }

    /// The node that is next to another.
    #[inline]
    pub(super) fn after(self, [x, z]: [i32; 2]) -> [i32; 2] {
        [x + self.offset()[0], z + self.offset()[1]]
    }

    /// This way's bit in a group of four [`flag`](super::flag)s.
    #[inline]
    pub(crate) fn bit(self, group: u32) -> u32 {
        (group & group.wrapping_neg()) << self.0
    }

    /// The nodes of a page from which a step leaves it.
    #[inline]
    pub(super) fn edge(self) -> u64 {
        [LAST_COLUMN, 0xFF << 56, FIRST_COLUMN, 0xFF][self.index()]
    }

    /// The nodes of the same page that a step from some nodes leads to.
    #[inline]
    pub(super) fn within(self, nodes: u64) -> u64 {
        (nodes & !self.edge()).rotate_left(WITHIN[self.index()])
    }

    /// The nodes of the next page that a step from some nodes leads to.
    #[inline]
    pub(super) fn across(self, nodes: u64) -> u64 {
        (nodes & self.edge()).rotate_left(ACROSS[self.index()])
    }

    #[inline]
    pub(super) fn leaves_page(self, bit: usize) -> bool {
        self.edge() >> bit & 1 != 0
    }

    /// The bit that a step from a bit leads to, in whichever page that is.
    #[inline]
    pub(super) fn next_bit(self, bit: usize) -> usize {
        (bit + if self.leaves_page(bit) { ACROSS } else { WITHIN }[self.index()] as usize) % NODES
    }
}
