//! The names of maps, and of the sectors and portals in one.

/// Names a sector within one bake of one map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectorId(pub(crate) u32);

/// Names a portal within one bake of one map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PortalId(pub(crate) u32);

/// Tells one bake from others, so that a location, route or filter is never used with the wrong map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MapId(pub u32);

/// A way out of a sector: a portal, and the side that it is entered from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link(pub u32);

crate::saved!(SectorId(index));
crate::saved!(PortalId(index));
crate::saved!(MapId(checksum));
crate::saved!(Link(bits));

impl SectorId {
    /// No map has this sector. It fills scratch memory, where an `Option` would cost a search time.
    pub(crate) const NONE: Self = Self(u32::MAX);

    /// Its place in [`Map::sectors`](crate::Map::sectors), for a game that keeps a table of its own.
    ///
    /// Once a map has changed, the indices have gaps, and one may be given out again. They still rise through that list.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl PortalId {
    /// The inverse of [`index`](Self::index). `navcore-c` shares this.
    #[doc(hidden)]
    pub fn from_index(index: u32) -> Self {
        Self(index)
    }

    /// Its place in [`Map::portals`](crate::Map::portals), for a game that keeps a table of its own.
    ///
    /// Once a map has changed, the indices have gaps, and one may be given out again. They still rise through that list.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Link {
    #[inline]
    pub(crate) fn new(portal: PortalId, side: usize) -> Self {
        Self(portal.0 << 1 | side as u32)
    }

    #[inline]
    pub(crate) fn portal(self) -> PortalId {
        PortalId(self.0 >> 1)
    }

    #[inline]
    pub(crate) fn side(self) -> usize {
        (self.0 & 1) as usize
    }

    /// The way back across the same border.
    #[inline]
    pub(crate) fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}
