//! The open list of a search.

use alloc::vec::Vec;

/// A binary heap of nodes by cost, which must not be negative. Ties go to the lower node. A node may be in it twice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heap(Vec<u64>);

impl Heap {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, cost: f32, node: u32) {
        // The bits of floats that are not negative sort as the floats do.
        let entry = u64::from(cost.to_bits()) << 32 | u64::from(node);
        let mut hole = self.0.len();
        self.0.push(entry);
        while hole > 0 && self.0[(hole - 1) / 2] > entry {
            self.0[hole] = self.0[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        self.0[hole] = entry;
    }

    /// Takes the node of least cost, if that is below a limit.
    #[inline]
    pub(crate) fn pop_below(&mut self, limit: f32) -> Option<u32> {
        let least = *self.0.first().filter(|&&least| least >> 32 < limit.to_bits().into())?;
        let last = self.0.pop()?;
        let entries = &mut self.0[..];
        let mut hole = 0;
        while let Some(&left) = entries.get(2 * hole + 1) {
            let right = entries.get(2 * hole + 2).copied().unwrap_or(u64::MAX);
            if left.min(right) >= last {
                break;
            }
            entries[hole] = left.min(right);
            hole = 2 * hole + 1 + usize::from(right < left);
        }
        if let Some(slot) = entries.get_mut(hole) {
            *slot = last;
        }
        Some(least as u32)
    }
}
