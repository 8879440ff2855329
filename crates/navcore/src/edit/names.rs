//! The names, actions and zones of a map that changes. An added name or zone lasts while something uses it.

use alloc::vec::Vec;

use super::ChangeError;
use super::pool::{Run, Runs, Slab};
use crate::format::{MAX_ACTIONS, NONE, NameRow, RunRow, Table};
use crate::geometry::mix;
use crate::map::{Store, Tables};

/// One more area can double the zones, and they must still fit a `u16`.
const MOST_ZONES: usize = 1 << 15;

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub name: &'a str,
    /// `None` for an area.
    pub action: Option<&'a str>,
    pub cost: f32,
    pub data: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Zone {
    /// The sum of its members' hashes, which does not depend on their order.
    hash: u64,
    users: u32,
}

crate::saved!(Zone { hash, users });

#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    /// The number of users of each row. A baked row has one that never leaves.
    users: Slab<u32>,
    /// By zone, so the first is plain ground.
    zones: Slab<Zone>,
    text: Runs,
    members: Runs,
    scratch: Vec<u32>,
}

crate::saved!(Names { users, zones, text, members, .. });

impl Names {
    pub(super) fn new(store: &Store) -> Self {
        let tables = store.map().tables();
        let zone =
            |zone: u32| Zone { hash: tables.areas_of_zone(zone as u16).map(hash).fold(0, u64::wrapping_add), users: 1 };
        Self {
            users: Slab::new(alloc::vec![1; tables.count(Table::Names) as usize]),
            zones: Slab::new((0..=tables.count(Table::Zones).min(u16::MAX.into())).map(zone).collect()),
            text: Runs::after(store.len(Table::Text)),
            members: Runs::after(tables.count(Table::Members) as usize),
            scratch: Vec::new(),
        }
    }

    /// Whether [`hold`](Self::hold) may be called.
    pub(super) fn check(&self, store: &Store, named: &Named<'_>) -> Result<(), ChangeError> {
        let tables = store.map().tables();
        let action = named.action.map_or(Some(NONE), |action| tables.find_action(action));
        if let Some(known) = tables.find_name(named.name).map(|name| store.get::<NameRow>(Table::Names, name))
            && (Some(known.action) != action || known.cost != named.cost || known.data != named.data)
        {
            return Err(ChangeError::NameTaken(named.name.into()));
        }
        match action {
            None if tables.count(Table::Actions) as usize >= MAX_ACTIONS => Err(ChangeError::Full("actions")),
            Some(NONE) if self.zones.len() >= MOST_ZONES => Err(ChangeError::Full("sets of overlapping areas")),
            _ => Ok(()),
        }
    }

    /// Whether the actions and zones of a file can all be added.
    pub(super) fn check_room(&self, store: &Store, file: &Tables<'_>) -> Result<(), ChangeError> {
        let own = store.map().tables();
        let new = (0..file.count(Table::Actions)).filter(|&row| own.find_action(file.action(row)).is_none());
        if own.count(Table::Actions) as usize + new.count() > MAX_ACTIONS {
            return Err(ChangeError::Full("actions"));
        }
        let has_room = self.zones.len() + (file.count(Table::Zones) as usize) < u16::MAX.into();
        if has_room { Ok(()) } else { Err(ChangeError::Full("sets of overlapping areas")) }
    }

    /// As [`hold`](Self::hold), for good.
    pub(super) fn keep(&mut self, store: &mut Store, named: &Named<'_>) -> u32 {
        const FOR_GOOD: u32 = 1 << 31;
        let name = self.hold(store, named);
        self.users[name] = (self.users[name] - 1) | FOR_GOOD;
        name
    }

    /// The row of a name, which is added if it is new.
    pub(super) fn hold(&mut self, store: &mut Store, named: &Named<'_>) -> u32 {
        if let Some(name) = store.map().tables().find_name(named.name) {
            self.users[name] += 1;
            return name;
        }
        let action = named.action.map_or(NONE, |action| {
            // Every map that has actions begins with these two.
            if store.len(Table::Actions) == 0 {
                ["jump", "drop"].into_iter().for_each(|first| _ = self.action(store, first));
            }
            self.action(store, action)
        });
        let row = NameRow { name: self.add_text(store, named.name), action, cost: named.cost, data: named.data };
        let name = self.users.add(1);
        store.set(Table::Names, name, row);
        name
    }

    pub(super) fn release(&mut self, store: &mut Store, name: u32) {
        self.users[name] -= 1;
        if self.users[name] == 0 {
            let RunRow { start, length } = store.get::<NameRow>(Table::Names, name).name;
            self.text.release(&mut Run { start, length });
            self.users.remove(name);
            store.set(Table::Names, name, NameRow { action: NONE, cost: 1.0, ..NameRow::default() });
        }
    }

    /// An action keeps its row for good.
    pub(super) fn action(&mut self, store: &mut Store, action: &str) -> u32 {
        store.map().tables().find_action(action).unwrap_or_else(|| {
            let row = store.map().tables().count(Table::Actions);
            let text = self.add_text(store, action);
            store.set(Table::Actions, row, text);
            row
        })
    }

    fn add_text(&mut self, store: &mut Store, text: &str) -> RunRow {
        let Run { start, length } = self.text.exchange(Run::default(), text.len());
        store.set_bytes(Table::Text, start as usize, text.as_bytes());
        RunRow { start, length }
    }

    /// Holds the zone of the areas of `zone` and one more. `None` if there is no room for it.
    pub(super) fn hold_zone_with(&mut self, store: &mut Store, zone: u16, area: u32) -> Option<u16> {
        let tables = store.map().tables();
        self.scratch.clear();
        self.scratch.extend(tables.areas_of_zone(zone).filter(|&known| known != area).chain([area]));
        let members = &self.scratch;
        let wanted = members.iter().map(|&member| hash(member)).fold(0, u64::wrapping_add);
        let is_it = |&(number, zone): &(usize, &Zone)| {
            zone.hash == wanted
                && zone.users > 0
                && tables.areas_of_zone(number as u16).all(|member| members.contains(&member))
        };
        if let Some((number, _)) = self.zones.slots().iter().enumerate().find(is_it) {
            return Some(self.hold_zone(number as u16));
        }
        if self.zones.len() > u16::MAX.into() {
            return None;
        }
        let number = self.zones.add(Zone { hash: wanted, users: 1 });
        let Run { start, length } = self.members.exchange(Run::default(), members.len());
        (start..).zip(members).for_each(|(row, &member)| store.set(Table::Members, row, member));
        store.set(Table::Zones, number - 1, RunRow { start, length });
        Some(number as u16)
    }

    pub(super) fn hold_zone(&mut self, zone: u16) -> u16 {
        self.zones[zone.into()].users += 1;
        zone
    }

    pub(super) fn release_zone(&mut self, store: &mut Store, zone: u16) {
        let number = u32::from(zone);
        self.zones[number].users -= 1;
        if self.zones[number].users == 0 {
            let RunRow { start, length } = store.get(Table::Zones, number - 1);
            self.members.release(&mut Run { start, length });
            self.zones.remove(number);
            store.set(Table::Zones, number - 1, RunRow::default());
        }
    }
}

fn hash(name: u32) -> u64 {
    mix(mix(0, name.into()), 0)
}
