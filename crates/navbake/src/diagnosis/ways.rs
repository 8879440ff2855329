//! Which sectors of a map lead to which.

use navcore::format::components;
use navcore::{Map, Portal, Sector, SectorId};

use super::sector_slots;

/// For each sector, those that it leads to, and those that lead to it.
pub(super) struct Ways {
    pub out: Vec<Vec<usize>>,
    pub back: Vec<Vec<usize>>,
}

impl Ways {
    pub(super) fn new(sectors: &[Sector<'_>]) -> Ways {
        let none = vec![Vec::new(); sectors.len()];
        let mut ways = Ways { out: none.clone(), back: none };
        for (here, sector) in sectors.iter().enumerate() {
            let sides = |portal: Portal<'_>| portal.sectors().map(|side| place_of(sectors, side));
            for there in sector.portals().flat_map(sides).filter(|&side| side != here) {
                ways.out[here].push(there);
                ways.back[there].push(here);
            }
        }
        ways
    }

    /// The sets of sectors that all reach each other.
    pub(super) fn stretches(&self) -> Vec<Vec<usize>> {
        let ways = self.out.iter().zip(0..).flat_map(|(out, from)| out.iter().map(move |&to| [from, to as u32]));
        let component = components(self.out.len(), &ways.collect::<Vec<_>>());
        let mut stretches = vec![Vec::new(); component.iter().max().map_or(0, |&last| last as usize + 1)];
        component.iter().enumerate().for_each(|(sector, &own)| stretches[own as usize].push(sector));
        stretches
    }
}

/// By each sector's index, whether any of the starts leads to it.
pub(crate) fn reached(map: &Map<'_>, starts: impl IntoIterator<Item = SectorId>) -> Vec<bool> {
    let mut is_reached = vec![false; sector_slots(map)];
    let mut pending = Vec::from_iter(starts);
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_reached[id.index()], true) {
            pending.extend(map.sector(id).iter().flat_map(Sector::portals).flat_map(|portal| portal.sectors()));
        }
    }
    is_reached
}

/// A sector's place in the list of all of them. That is its index unless the map has changed.
pub(super) fn place_of(sectors: &[Sector<'_>], id: SectorId) -> usize {
    sectors.partition_point(|sector| sector.id() < id)
}
