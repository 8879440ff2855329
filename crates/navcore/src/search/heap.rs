//! The open list of a search.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

/// A cost that is not negative, and a node. Such floats sort as their bits do.
type Entry = (f32, u32);

/// Nodes in order of cost, with ties going to the lower number. A node may be in it more than once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heap(BinaryHeap<Reverse<u64>>);

#[inline]
fn pack((cost, node): Entry) -> u64 {
    u64::from(cost.to_bits()) << 32 | u64::from(node)
}

#[inline]
fn unpack(entry: u64) -> Entry {
    (f32::from_bits((entry >> 32) as u32), entry as u32)
}

impl Heap {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, cost: f32, node: u32) {
        self.0.push(Reverse(pack((cost, node))));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Entry> {
        self.0.pop().map(|Reverse(entry)| unpack(entry))
    }

    /// Pushes the greater of two entries, and returns the lesser.
    #[inline]
    pub(crate) fn keep_least(&mut self, held: Option<Entry>, new: Entry) -> Entry {
        let Some((held, new)) = held.map(|held| (pack(held), pack(new))) else { return new };
        self.0.push(Reverse(held.max(new)));
        unpack(held.min(new))
    }

    /// The least of the heap and `held`.
    #[inline]
    pub(crate) fn push_and_pop(&mut self, held: Option<Entry>) -> Option<Entry> {
        let Some(held) = held.map(pack) else { return self.pop() };
        let least = self.0.peek_mut().filter(|least| least.0 < held);
        Some(unpack(least.map_or(held, |mut least| core::mem::replace(&mut least.0, held))))
    }
}
