//! The open list of a search.

use crate::trusted::Items;
use alloc::vec::Vec;

/// A cost that is not negative, and a node. They sort by cost, as such floats' bits do, and then by node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u64);

impl Entry {
    /// Greater than any other.
    pub(super) const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    pub(super) fn new(cost: f32, node: u32) -> Self {
        Self(u64::from(cost.to_bits()) << 32 | u64::from(node))
    }

    #[inline(always)]
    pub(super) fn node(self) -> u32 {
        self.0 as u32
    }
}

/// A binary heap, least first. A node may be in it more than once.
#[derive(Clone, Debug, Default)]
pub(super) struct Heap(Vec<Entry>);

impl Heap {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, entry: Entry) {
        let mut hole = self.0.len();
        self.0.extend([entry]);
        while hole > 0 && *self.0.item((hole - 1) / 2) > entry {
            *self.0.item_mut(hole) = *self.0.item((hole - 1) / 2);
            hole = (hole - 1) / 2;
        }
        *self.0.item_mut(hole) = entry;
    }

    /// As [`push`](Self::push), for searches that would rather be small than save a call.
    #[inline(never)]
    pub(super) fn add(&mut self, cost: f32, node: u32) {
        self.push(Entry::new(cost, node));
    }

    /// Takes the node of the least entry, if that costs less than a limit.
    #[inline(never)]
    pub(super) fn pop_below(&mut self, limit: f32) -> Option<u32> {
        self.swap_for_less(Entry::NONE).filter(|&entry| entry < Entry::new(limit, 0)).map(Entry::node)
    }

    /// Takes the least entry if it is less than `held`, and leaves `held`, which may be none, in its place.
    #[inline]
    pub(super) fn swap_for_less(&mut self, mut held: Entry) -> Option<Entry> {
        let least = *self.0.first().filter(|&&least| least < held)?;
        if held == Entry::NONE {
            held = self.0.pop().unwrap_or(held);
        }
        let entries = &mut self.0[..];
        let mut hole = 0;
        while let Some(&left) = entries.get(2 * hole + 1) {
            let right = entries.get(2 * hole + 2).copied().unwrap_or(Entry::NONE);
            if left.min(right) >= held {
                break;
            }
            *entries.item_mut(hole) = left.min(right);
            hole = 2 * hole + 1 + usize::from(right < left);
        }
        if let Some(slot) = entries.get_mut(hole) {
            *slot = held;
        }
        Some(least)
    }
}
