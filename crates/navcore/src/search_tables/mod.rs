//! Tables that answer most queries with no search. `docs/search.md` explains the method.
//!
//! A `graph` is copied from a map. A `dissection` orders its portals, a `flood` measures from each hub, and the results
//! are the `labels`. A map that is too large for those gets `landmarks`. The `grid` finds the sector under a point.

mod building;
mod cone;
mod dissection;
mod flood;
mod graph;
mod grid;
mod heap;
mod labels;
mod landmarks;
mod least_cut;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub use building::SearchTablesBuilder;
pub(crate) use cone::Cone;
pub(crate) use graph::{Graph, GraphPortal, GraphSector};
use grid::Grid;
pub(crate) use heap::Heap;
pub(crate) use labels::{Goal, Labels, Leaps, Place, Scratch};
pub(crate) use landmarks::Landmarks;

use crate::geometry::LocalPoint;

/// Distances and ways across one map, worked out in advance. Opening a map builds them, so most games never name this.
///
/// They stay in use as the map changes, and never make a route wrong. After many changes, new ones from a
/// [`SearchTablesBuilder`] make queries quick again. Clones share their memory.
#[derive(Clone)]
pub struct SearchTables(pub(crate) Arc<Contents>);

impl crate::format::Saved for SearchTables {
    fn save(&self, out: &mut Vec<u8>) {
        self.0.save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        Contents::load(input).map(|contents| Self(Arc::new(contents)))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub source: Source,
    fingerprint: u64,
    grid: Option<Grid>,
    pub labels: Option<Labels>,
    pub landmarks: Option<Landmarks>,
}

crate::saved!(Contents { source, fingerprint, grid, labels, landmarks });

/// The map as it was when its graph was copied.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub bake_id: u32,
    /// That of the map, which is 0 if it had not changed.
    pub version: u64,
    /// The stamp that each id had.
    pub sector_stamps: Vec<u32>,
    pub portal_stamps: Vec<u32>,
    /// A leap that costs more was counted at this cost, so that one vast cost does not coarsen every distance.
    pub dearest_leap: f32,
    /// Ground within this of a point's height is level with it.
    pub level: f32,
}

crate::saved!(Source { bake_id, version, sector_stamps, portal_stamps, dearest_leap, level });

impl Contents {
    /// Offers `test` each sector that may be level with a point, with its height if it is sure to hold the point.
    #[inline(always)]
    pub(crate) fn find<T>(&self, point: LocalPoint, test: impl FnMut(u32, Option<f32>) -> Option<T>) -> Option<T> {
        self.grid.as_ref()?.find(point, test)
    }

    fn byte_len(&self) -> usize {
        self.source.byte_len()
            + self.grid.as_ref().map_or(0, Grid::byte_len)
            + self.labels.as_ref().map_or(0, Labels::byte_len)
            + self.landmarks.as_ref().map_or(0, Landmarks::byte_len)
    }
}

impl Source {
    fn byte_len(&self) -> usize {
        size_of_val(&self.sector_stamps[..]) + size_of_val(&self.portal_stamps[..])
    }
}

impl SearchTables {
    /// The memory that they take.
    pub fn byte_len(&self) -> usize {
        self.0.byte_len()
    }

    /// Tells these from other tables of the same bake.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }
}

impl fmt::Debug for SearchTables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchTables").field("bytes", &self.byte_len()).finish_non_exhaustive()
    }
}
