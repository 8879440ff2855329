//! Where a map has lately changed, so that units far from a change need not look at their routes again.

use super::Version;
use crate::geometry::Vec2;

/// The number of changes that are remembered. A unit that has missed more assumes that the whole map has changed.
const REMEMBERED: usize = 32;

#[derive(Clone, Copy, Default)]
struct Change {
    version_before: Version,
    /// The least and greatest corner of the box that changed, seen from above.
    bounds: [Vec2; 2],
}

crate::saved!(Change { version_before, bounds });

#[derive(Clone, Copy, Default)]
pub(crate) struct RecentChanges {
    ring: [Change; REMEMBERED],
    /// All the changes that were ever added, including those that the ring has dropped.
    count: usize,
}

crate::saved!(RecentChanges { ring, count });

impl RecentChanges {
    pub(crate) fn add(&mut self, version_before: Version, bounds: [Vec2; 2]) {
        self.ring[self.count % REMEMBERED] = Change { version_before, bounds };
        self.count += 1;
    }

    /// Whether `matters` accepts the bounds of any change since version `seen`. True if that is too old to remember.
    pub(crate) fn any_since(&self, seen: Version, matters: impl Fn([Vec2; 2]) -> bool) -> bool {
        for index in (self.count.saturating_sub(REMEMBERED)..self.count).rev() {
            let change = self.ring[index % REMEMBERED];
            if matters(change.bounds) {
                return true;
            }
            if change.version_before == seen {
                return false;
            }
        }
        true
    }
}
