//! The open list of a search.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

/// Nodes in order of cost, with ties going to the lower number. A node may be in it more than once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heap(BinaryHeap<Reverse<u64>>);

impl Heap {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// `cost` must not be negative: such floats sort as their bits do.
    #[inline]
    pub(crate) fn push(&mut self, cost: f32, node: u32) {
        self.0.push(Reverse(u64::from(cost.to_bits()) << 32 | u64::from(node)));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(f32, u32)> {
        self.0.pop().map(|Reverse(entry)| (f32::from_bits((entry >> 32) as u32), entry as u32))
    }
}
