//! The tables of names, of actions, and of the sets of areas that sectors and leaps are in.

use std::collections::BTreeMap;

use navcore::format::{DROP, JUMP, NONE, NameRow, RunRow, Table};

use super::archive::Archive;
use crate::error::Refusal;
use crate::network::Motion;
use crate::{BakeError, Settings};

pub(super) struct Names<'a> {
    settings: &'a Settings,
    actions: Vec<&'a str>,
    /// Every area and custom portal, used or not, so that a filter can name it on each agent's map. Sorted.
    names: Vec<(&'a str, NameRow)>,
    /// Each set of areas, and its zone.
    zones: BTreeMap<&'a [usize], u16>,
}

impl<'a> Names<'a> {
    pub(super) fn new(settings: &'a Settings) -> Self {
        let mut names = Self { settings, actions: settings.actions(), names: Vec::new(), zones: BTreeMap::new() };
        let row = |action, cost, data| NameRow { name: RunRow::default(), action, cost, data };
        let areas = settings.areas.iter().map(|area| (&*area.name, row(NONE, area.cost, area.data)));
        let portals = settings.portals.iter();
        let portals =
            portals.map(|portal| (&*portal.name, row(names.action(&portal.action), portal.cost, portal.data)));
        names.names = areas.chain(portals).collect();
        names.names.sort_by_key(|&(name, _)| name);
        names
    }

    fn action(&self, action: &str) -> u32 {
        self.actions.iter().take_while(|&&known| known != action).count() as u32
    }

    fn row(&self, name: &str) -> u32 {
        self.names.partition_point(|&(known, _)| known < name) as u32
    }

    /// A leap's rows in the tables of actions and of names.
    pub(super) fn of_motion(&self, motion: Motion) -> (u16, u32) {
        match motion {
            Motion::Jump => (JUMP as u16, NONE),
            Motion::Drop => (DROP as u16, NONE),
            Motion::Custom(number) => {
                let portal = &self.settings.portals[number];
                (self.action(&portal.action) as u16, self.row(&portal.name))
            }
        }
    }

    /// The zone for a rising list of areas, which is added if it is new.
    pub(super) fn zone(&mut self, areas: &'a [usize]) -> Result<u16, BakeError> {
        if areas.is_empty() {
            return Ok(0);
        }
        let known = self.zones.get(areas).copied();
        let zone = known.or(u16::try_from(self.zones.len() + 1).ok());
        let zone =
            zone.ok_or(BakeError::from(Refusal::TooLarge { what: "different sets of areas", limit: u16::MAX.into() }))?;
        self.zones.insert(areas, zone);
        Ok(zone)
    }

    pub(super) fn store(self, archive: &mut Archive) {
        let mut text = Vec::new();
        archive.add(Table::Actions, self.actions.iter().map(|action| append(&mut text, action.bytes())));
        let rows = self.names.iter().map(|&(name, row)| NameRow { name: append(&mut text, name.bytes()), ..row });
        archive.add(Table::Names, rows);
        archive.add_bytes(Table::Text, text);
        let (mut zones, mut members) = (Vec::from_iter(&self.zones), Vec::new());
        zones.sort_by_key(|&(_, zone)| zone);
        let row = |&area: &usize| self.row(&self.settings.areas[area].name);
        archive.add(Table::Zones, zones.iter().map(|(areas, _)| append(&mut members, areas.iter().map(row))));
        archive.add(Table::Members, members);
    }
}

fn append<T>(table: &mut Vec<T>, rows: impl Iterator<Item = T>) -> RunRow {
    let start = table.len() as u32;
    table.extend(rows);
    RunRow { start, length: table.len() as u32 - start }
}
