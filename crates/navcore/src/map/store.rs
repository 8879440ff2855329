//! A map whose rows can be written.
//!
//! Its tables lie in one buffer, as those of a file do, so a query reads both alike. When a table outgrows its room,
//! those after it move up.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Bytes, Changes, Map, MapId, Memory};
use crate::format::{Row, Saved, Table};
use crate::{BadInput, SearchTables};

/// A table that grows gets room for its length divided by this to spare, and at least the whole buffer's divided by that.
const SPARE: usize = 4;
const LEAST_GROWTH: usize = 128;

pub(crate) struct Store {
    map: Map<'static>,
    /// Where each table's room ends.
    limits: [usize; Table::COUNT],
}

impl Store {
    /// A copy of a map's tables, but for the landmarks of an older file.
    pub(crate) fn new(source: &Map<'_>) -> Self {
        let mut layout = source.layout.clone();
        layout.tables[Table::Landmarks as usize] = 0..0;
        let mut bytes = Vec::with_capacity(source.byte_len());
        for range in &mut layout.tables {
            let start = bytes.len();
            bytes.extend_from_slice(&source.bytes.get()[range.clone()]);
            *range = start..bytes.len();
        }
        let limits = layout.tables.each_ref().map(|range| range.end);
        let Map { changes, meta, frame, tick, snap, snap_depth, .. } = *source;
        let bytes = Bytes::Live(bytes);
        let search_tables = source.search_tables.clone();
        let memory = source.memory.clone();
        Self { map: Map { bytes, layout, changes, meta, frame, tick, snap, snap_depth, search_tables, memory }, limits }
    }

    #[inline]
    pub(crate) fn map(&self) -> &Map<'static> {
        &self.map
    }

    #[inline]
    pub(crate) fn changes(&mut self) -> &mut Changes {
        &mut self.map.changes
    }

    pub(crate) fn memory(&mut self) -> &mut Memory {
        &mut self.map.memory
    }

    pub(crate) fn set_search_tables(&mut self, tables: SearchTables) -> Result<(), BadInput> {
        self.map.set_search_tables(tables)
    }

    pub(crate) fn set_identity(&mut self, identity: MapId) {
        self.map.layout.checksum = identity.0;
    }

    pub(crate) fn bounds(&mut self) -> &mut [[f32; 3]; 2] {
        &mut self.map.meta.bounds
    }

    #[inline]
    pub(crate) fn len(&self, table: Table) -> usize {
        self.map.layout.tables[table as usize].len()
    }

    #[inline]
    pub(crate) fn get<R: Row>(&self, table: Table, index: u32) -> R {
        R::read(&self.map.layout.bytes(self.map.bytes.get(), table)[index as usize * R::BYTES..][..R::BYTES])
    }

    /// Writes a row. The table grows to hold it.
    #[inline]
    pub(crate) fn set<R: Row>(&mut self, table: Table, index: u32, row: R) {
        row.put(self.bytes_mut(table, index as usize * R::BYTES, R::BYTES));
    }

    pub(crate) fn count<R: Row>(&self, table: Table) -> u32 {
        (self.len(table) / R::BYTES) as u32
    }

    pub(crate) fn push<R: Row>(&mut self, table: Table, row: R) {
        self.set(table, self.count::<R>(table), row);
    }

    /// Puts a row in before another, in a table that is kept in order.
    pub(crate) fn insert<R: Row>(&mut self, table: Table, index: usize, row: R) {
        let start = index * R::BYTES;
        let rest = self.bytes_mut(table, start, self.len(table) - start + R::BYTES);
        rest.rotate_right(R::BYTES);
        row.put(rest);
    }

    /// Takes a row out of such a table.
    pub(crate) fn delete<R: Row>(&mut self, table: Table, index: usize) {
        let start = index * R::BYTES;
        self.bytes_mut(table, start, self.len(table) - start).rotate_left(R::BYTES);
        self.resize(table, self.len(table) - R::BYTES);
    }

    /// Takes out one row that equals another, and puts the last in its place.
    pub(crate) fn remove<R: Row + PartialEq>(&mut self, table: Table, row: R) {
        let count = self.count::<R>(table);
        if let Some(place) = (0..count).rfind(|&place| self.get::<R>(table, place) == row) {
            self.set(table, place, self.get::<R>(table, count - 1));
            self.resize(table, (count as usize - 1) * R::BYTES);
        }
    }

    /// Some bytes of a table, which grows to hold them.
    #[inline]
    pub(crate) fn bytes_mut(&mut self, table: Table, offset: usize, length: usize) -> &mut [u8] {
        if offset + length > self.len(table) {
            self.resize(table, offset + length);
        }
        let start = self.map.layout.tables[table as usize].start + offset;
        let Bytes::Live(bytes) = &mut self.map.bytes else { unreachable!("a store owns its bytes") };
        &mut bytes[start..][..length]
    }

    pub(crate) fn set_bytes(&mut self, table: Table, offset: usize, data: &[u8]) {
        self.bytes_mut(table, offset, data.len()).copy_from_slice(data);
    }

    /// Sets a table's length in bytes.
    #[inline]
    pub(crate) fn resize(&mut self, table: Table, length: usize) {
        let start = self.map.layout.tables[table as usize].start;
        if start + length > self.limits[table as usize] {
            self.make_room(table, length + length / SPARE);
        }
        self.map.layout.tables[table as usize].end = start + length;
    }

    /// Appends all that can change, but for the search tables.
    pub(crate) fn save(&self, out: &mut Vec<u8>) {
        let Map { layout, changes, meta, snap, snap_depth, memory, .. } = &self.map;
        for range in &layout.tables {
            range.len().save(out);
            out.extend_from_slice(&self.map.bytes.get()[range.clone()]);
        }
        (*changes, meta.bounds, *snap, *snap_depth).save(out);
        memory.save(out);
    }

    /// Takes that from the front of some bytes, for a store of the same bake.
    pub(crate) fn load(&mut self, input: &mut &[u8]) -> Option<()> {
        let mut bytes = Vec::new();
        for (range, limit) in self.map.layout.tables.iter_mut().zip(&mut self.limits) {
            let length = usize::load(input)?;
            bytes.extend_from_slice(input.split_off(..length)?);
            *range = bytes.len() - length..bytes.len();
            *limit = bytes.len();
        }
        let map = &mut self.map;
        map.bytes = Bytes::Live(bytes);
        (map.changes, map.meta.bounds, map.snap, map.snap_depth) = Saved::load(input)?;
        map.memory = Saved::load(input)?;
        Some(())
    }

    /// Moves the later tables up.
    #[cold]
    fn make_room(&mut self, table: Table, room: usize) {
        let Bytes::Live(bytes) = &mut self.map.bytes else { unreachable!("a store owns its bytes") };
        let limit = self.limits[table as usize];
        // A small table must not move a large map again and again.
        let more = (self.map.layout.tables[table as usize].start + room - limit).max(bytes.len() / LEAST_GROWTH);
        bytes.reserve_exact(more);
        bytes.splice(limit..limit, core::iter::repeat_n(0, more));
        self.limits[table as usize..].iter_mut().for_each(|limit| *limit += more);
        for range in &mut self.map.layout.tables[table as usize + 1..] {
            *range = range.start + more..range.end + more;
        }
    }
}

impl Map<'_> {
    /// Takes the identity and the snap of another map, and builds search tables if that has them.
    pub(crate) fn stand_in_for(&mut self, other: &Map<'_>) {
        self.layout.checksum = other.layout.checksum;
        self.snap = other.snap;
        self.snap_depth = other.snap_depth;
        self.search_tables = other.search_tables.as_ref().map(|_| self.search_tables_builder().finish());
    }

    /// A chunk's settings, world and actions, and nothing else.
    pub(crate) fn without_ground(&self) -> Map<'_> {
        let mut layout = self.layout.clone();
        let kept = [Table::Meta, Table::Recipe, Table::World, Table::Grid, Table::Actions, Table::Text]
            .map(|table| table as usize);
        (0..Table::COUNT).filter(|table| !kept.contains(table)).for_each(|table| layout.tables[table] = 0..0);
        let Map { meta, frame, tick, snap, snap_depth, .. } = *self;
        let changes = Changes { baked_names: 0, shortcuts: Default::default(), ..self.changes };
        let bytes = Bytes::File(Box::new(self.bytes.get()));
        Map {
            bytes,
            layout,
            changes,
            meta,
            frame,
            tick,
            snap,
            snap_depth,
            search_tables: None,
            memory: Memory::default(),
        }
    }
}

impl Clone for Store {
    fn clone(&self) -> Self {
        Self::new(&self.map)
    }
}
