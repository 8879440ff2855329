//! Scratch memory that is cleared without touching it.

use crate::PortalId;

use alloc::vec::Vec;

/// An item for each portal. One that carries another stamp belongs to an earlier search, and counts as absent.
#[derive(Clone, Debug, Default)]
pub(super) struct Stamped<T> {
    items: Vec<(u32, T)>,
    stamp: u32,
}

impl<T: Copy + Default> Stamped<T> {
    #[inline(never)]
    pub(super) fn clear(&mut self, count: u32) {
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 {
            self.items.clear();
            self.stamp = 1;
        }
        if self.items.len() < count as usize {
            self.items.resize(count as usize, Default::default());
        }
    }

    #[inline]
    pub(super) fn get(&self, portal: PortalId) -> Option<&T> {
        self.items.get(portal.index()).filter(|(stamp, _)| *stamp == self.stamp).map(|(_, item)| item)
    }

    /// What `read` makes of an item, or `absent`. Unlike [`get`](Self::get), it does not branch.
    #[inline(always)]
    pub(super) fn read_or(&self, portal: PortalId, absent: u32, read: impl Fn(&T) -> u32) -> u32 {
        let (stamp, item) = &self.items[portal.index()];
        core::hint::select_unpredictable(*stamp == self.stamp, read(item), absent)
    }

    #[inline]
    pub(super) fn set(&mut self, portal: PortalId, item: T) {
        self.items[portal.index()] = (self.stamp, item);
    }

    /// The item, which is first made the default if it is absent.
    #[inline]
    pub(super) fn entry(&mut self, portal: PortalId) -> &mut T {
        let slot = &mut self.items[portal.index()];
        if slot.0 != self.stamp {
            *slot = (self.stamp, T::default());
        }
        &mut slot.1
    }
}
