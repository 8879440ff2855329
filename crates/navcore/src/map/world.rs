//! What a map knows of the chunks of its world.

use core::ops::Range;

use super::{Map, Tables};
use crate::format::{ClusterRow, NodeRow, Row, Table, WorldRow};
use crate::geometry::{Vec2, floor};
use crate::{BadInput, ChunkId};

/// Stands for the ground that patches have made in squares which have no chunk. It is never unloaded.
pub(crate) const OUTSIDE: ChunkId = ChunkId { x: u16::MAX, z: u16::MAX };

impl Map<'_> {
    /// Which chunk this is, if it was opened from one.
    pub fn chunk_id(&self) -> Option<ChunkId> {
        let tables = self.tables();
        let is_chunk = !self.is_editable() && !tables.has_overview();
        tables.world().filter(|_| is_chunk).map(|world| ChunkId::new(world.square))
    }

    /// The chunks that come within `reach` of a point along each axis, as seen from above, whether loaded or not.
    ///
    /// Only an overview or a generated world knows them, so other maps list none. Fails if a value is not finite or `reach` is negative.
    pub fn chunks_near(&self, point: [f32; 3], reach: f32) -> Result<impl Iterator<Item = ChunkId>, BadInput> {
        BadInput::check_point("point", point)?;
        BadInput::check_amount("reach", reach)?;
        let tables = self.tables();
        let chunks = tables.chunks_in(tables.ticks_round(self.frame.local(point).at, reach));
        Ok((tables.is_generated() || tables.has_overview()).then_some(chunks).into_iter().flatten())
    }

    /// The chunks that are [loaded](crate::LiveMaps::load), in order.
    pub fn loaded_chunks(&self) -> impl ExactSizeIterator<Item = ChunkId> {
        self.tables().rows(Table::Loaded).map(ChunkId::new)
    }

    /// A chunk that is not loaded, and may have ground that a point stands for.
    pub(crate) fn unloaded_at(&self, at: Vec2) -> Option<ChunkId> {
        if self.changes.unloaded == 0 {
            return None;
        }
        let tables = self.tables();
        [0.0, self.snap].into_iter().find_map(|reach| tables.unloaded_in(tables.ticks_round(at, reach)))
    }
}

impl<'a> Tables<'a> {
    pub(crate) fn world(&self) -> Option<WorldRow> {
        self.rows(Table::World).next()
    }

    pub(crate) fn has_overview(&self) -> bool {
        !self.bytes(Table::Clusters).is_empty()
    }

    /// Its place among the loaded chunks, or else the place that it would take.
    pub(crate) fn find_loaded(&self, chunk: ChunkId) -> Result<usize, usize> {
        let rows = self.bytes(Table::Loaded).as_chunks::<{ <[u16; 2]>::BYTES }>().0;
        rows.binary_search_by_key(&chunk, |row| ChunkId::new(Row::read(row)))
    }

    /// Whether its chunks are baked one by one, and joined by position.
    pub(crate) fn is_generated(&self) -> bool {
        !self.bytes(Table::Grid).is_empty()
    }

    /// Whether a square of the world may be a chunk that is not loaded. With no overview, any may be a chunk.
    pub(crate) fn is_unloaded(&self, chunk: ChunkId) -> bool {
        let exists = || if self.has_overview() { !self.clusters_of(chunk).is_empty() } else { chunk != OUTSIDE };
        self.changes.unloaded > 0 && self.find_loaded(chunk).is_err() && exists()
    }

    /// A chunk that meets a box of ticks and is not loaded.
    pub(crate) fn unloaded_in(&self, window: [[i32; 2]; 2]) -> Option<ChunkId> {
        if self.changes.unloaded == 0 {
            return None;
        }
        self.chunks_in(window).find(|&chunk| self.is_unloaded(chunk))
    }

    /// The first and the last of the world's squares that meet a box of ticks.
    pub(crate) fn corner_squares(&self, [low, high]: [[i32; 2]; 2]) -> Option<[ChunkId; 2]> {
        let world = self.world()?;
        let grid = self.rows::<[u16; 2]>(Table::Grid).next();
        let [columns, rows] = [0, 1].map(|axis| {
            let edge = || world.place_of(axis, floor(world.bounds[1][2 * axis] / self.tick));
            let last = grid.map_or_else(edge, |grid| i64::from(grid[axis]) - 1).min(world.place_of(axis, high[axis]));
            let first = world.place_of(axis, low[axis]).max(0);
            (first <= last.min(u16::MAX.into())).then(|| [first, last.min(u16::MAX.into())].map(|place| place as u16))
        });
        let (columns, rows) = columns.zip(rows)?;
        Some([0, 1].map(|end| ChunkId::new([columns[end], rows[end]])))
    }

    /// Those of the squares that may be chunks, in order. With no overview, any may be.
    pub(crate) fn chunks_in(&self, window: [[i32; 2]; 2]) -> impl Iterator<Item = ChunkId> + use<'a> {
        let tables = *self;
        self.corner_squares(window).into_iter().flat_map(move |[first, last]| {
            (first.z..=last.z).flat_map(move |z| {
                // A box may meet billions of squares, of which an overview lists the few that are chunks.
                let from =
                    move |x: u16| tables.next_chunk(ChunkId { z, x }).filter(|&it| it <= ChunkId { z, x: last.x });
                core::iter::successors(from(first.x), move |chunk| from(chunk.x.checked_add(1)?))
            })
        })
    }

    /// The first square that may be a chunk, from this one on.
    fn next_chunk(&self, square: ChunkId) -> Option<ChunkId> {
        if !self.has_overview() {
            return Some(square);
        }
        let cluster = self.clusters_of(square).start;
        (cluster < self.count(Table::Clusters)).then(|| ChunkId::new(self.cluster(cluster).square))
    }

    pub(crate) fn ticks_round(&self, at: Vec2, reach: f32) -> [[i32; 2]; 2] {
        [-reach, reach].map(|by| [at.x, at.z].map(|along| floor((along + by) / self.tick)))
    }

    pub(crate) fn cluster(&self, cluster: u32) -> ClusterRow {
        self.row(Table::Clusters, cluster)
    }

    pub(crate) fn clusters_of(&self, chunk: ChunkId) -> Range<u32> {
        let rows = self.bytes(Table::Clusters).as_chunks::<{ ClusterRow::BYTES }>().0;
        let of = |row: &[u8; ClusterRow::BYTES]| ChunkId::new(ClusterRow::read(row).square);
        rows.partition_point(|row| of(row) < chunk) as u32..rows.partition_point(|row| of(row) <= chunk) as u32
    }

    pub(crate) fn node(&self, node: u32) -> NodeRow {
        self.row(Table::Nodes, node)
    }

    pub(crate) fn nodes_of(&self, cluster: u32) -> Range<u32> {
        let count = self.count(Table::Nodes);
        let end = if cluster + 1 < self.count(Table::Clusters) { self.cluster(cluster + 1).first_node } else { count };
        self.cluster(cluster).first_node..end.min(count)
    }

    pub(crate) fn edges_of(&self, node: u32) -> Range<u32> {
        let is_last = node + 1 == self.count(Table::Nodes);
        self.node(node).first_edge..if is_last { self.count(Table::Edges) } else { self.node(node + 1).first_edge }
    }
}
