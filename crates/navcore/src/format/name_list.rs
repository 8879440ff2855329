//! Collects the strings of a map that is being written, and encodes them as tables.
//!
//! An action is a kind of off-mesh link, such as "jump". A name is that of an area or a custom portal. A zone is the
//! set of areas that a sector or a link lies in. Zone 0 is the empty set, and is not stored.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::{LeapRow, NONE, NameRow, RunRow, Table, table};

/// Names and zones are numbered in the order that they are first used.
#[derive(Clone, Debug, Default)]
pub struct NameList {
    pub actions: Vec<String>,
    /// Each row's `name` field is ignored: it is set when the text is written.
    names: Vec<(String, NameRow)>,
    zones: Vec<Vec<u32>>,
    name_numbers: BTreeMap<String, u32>,
    zone_numbers: BTreeMap<Vec<u32>, u16>,
}

impl NameList {
    pub fn new(actions: Vec<String>) -> Self {
        Self { actions, ..Self::default() }
    }

    pub fn names(&self) -> &[(String, NameRow)] {
        &self.names
    }

    /// The numbers of a zone's areas.
    pub fn areas(&self, zone: u16) -> &[u32] {
        zone.checked_sub(1).map_or(&[], |row| &self.zones[usize::from(row)])
    }

    pub fn add_name(&mut self, name: &str, row: NameRow) -> u32 {
        *self.name_numbers.entry(name.into()).or_insert_with(|| {
            self.names.push((name.into(), row));
            self.names.len() as u32 - 1
        })
    }

    pub fn zone_count(&self) -> usize {
        self.zones.len()
    }

    /// The number of the zone with these areas. It wraps, so the caller must check that
    /// [`zone_count`](Self::zone_count) fits a `u16`.
    pub fn add_zone(&mut self, areas: Vec<u32>) -> u16 {
        if areas.is_empty() {
            return 0;
        }
        *self.zone_numbers.entry(areas).or_insert_with_key(|areas| {
            self.zones.push(areas.clone());
            self.zones.len() as u16
        })
    }

    /// Adds a name from another list, and returns its number in this one. `NONE` gives `NONE`.
    pub fn copy_name(&mut self, from: &Self, name: u32) -> u32 {
        from.names.get(name as usize).map_or(NONE, |(name, row)| self.add_name(name, *row))
    }

    pub fn copy_zone(&mut self, from: &Self, zone: u16) -> u16 {
        let areas = from.areas(zone).iter().map(|&area| self.copy_name(from, area)).collect();
        self.add_zone(areas)
    }

    /// A leap of another list, with the numbers of this one. Both must have the same actions.
    pub fn copy_leap(&mut self, from: &Self, leap: LeapRow) -> LeapRow {
        LeapRow { name: self.copy_name(from, leap.name), zone: self.copy_zone(from, leap.zone), ..leap }
    }

    /// Maps each name's number to its row in the file, whose names are sorted.
    pub fn rows(&self) -> Vec<u32> {
        let mut rows = vec![NONE; self.names.len()];
        for (row, &name) in (0..).zip(self.name_numbers.values()) {
            rows[name as usize] = row;
        }
        rows
    }

    pub(super) fn tables(&self) -> [(Table, Vec<u8>); 5] {
        let rows = self.rows();
        let mut text = Vec::new();
        let mut members = Vec::new();
        let actions = table(Table::Actions, self.actions.iter().map(|action| append(&mut text, action.bytes())));
        let sorted = self.name_numbers.values().map(|&name| &self.names[name as usize]);
        let names =
            table(Table::Names, sorted.map(|(name, row)| NameRow { name: append(&mut text, name.bytes()), ..*row }));
        let zones = self.zones.iter().map(|areas| append(&mut members, areas.iter().map(|&area| rows[area as usize])));
        let zones = table(Table::Zones, zones);
        [actions, names, (Table::Text, text), zones, table(Table::Members, members)]
    }
}

/// Appends some rows to a table, and returns the range that they fill.
fn append<T>(table: &mut Vec<T>, rows: impl Iterator<Item = T>) -> RunRow {
    let start = table.len() as u32;
    table.extend(rows);
    RunRow { start, length: table.len() as u32 - start }
}
