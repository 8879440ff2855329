//! Finds ground that can be entered but never left.

use navcore::{Map, Sector, SectorId};

use super::ways::{Ways, place_of};
use super::{middle, spread};
use crate::Settings;

/// Ground that a body can get into but not out of, from [`traps`].
#[derive(Clone, Debug, PartialEq)]
pub struct Trap {
    sectors: Vec<SectorId>,
    area: f64,
    position: [f32; 3],
}

impl Trap {
    /// `None` if there are no sectors.
    fn of(sectors: &[Sector<'_>]) -> Option<Self> {
        let largest = sectors.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?;
        Some(Self {
            sectors: sectors.iter().map(|sector| sector.id()).collect(),
            area: sectors.iter().map(|sector| f64::from(sector.area())).sum(),
            position: middle(*largest),
        })
    }

    /// Its sectors, in the map's order.
    pub fn sectors(&self) -> &[SectorId] {
        &self.sectors
    }

    /// Its area as seen from above, in square game units.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// A point on its ground, amid its largest sector.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }
}

/// The traps of a map that was baked with `settings`, with everything open. The largest comes first.
///
/// A trap is ground that a body can get to from home, and from which it can get back to no home. Every seed is a home,
/// so a seed marks a place where it is fine to end up. With [`everywhere`](Settings::everywhere) and no seed, each
/// separate piece of the map has as its home the largest stretch whose parts all reach each other. Ground
/// that home does not lead to is not a trap.
pub fn traps(map: &Map<'_>, settings: &Settings) -> Vec<Trap> {
    let sectors: Vec<Sector<'_>> = map.sectors().collect();
    let ways = Ways::new(&sectors);
    let seeds = settings.seeds.iter().filter_map(|&seed| map.locate(seed).ok());
    let mut homes: Vec<usize> = seeds.map(|seed| place_of(&sectors, seed.sector())).collect();
    if homes.is_empty() {
        homes = largest_stretches(map, &ways);
    }

    let (mut entered, mut settled) = (vec![false; sectors.len()], vec![false; sectors.len()]);
    spread(&homes, &[&ways.out], &mut entered);
    spread(&homes, &[&ways.back], &mut settled);
    settled.iter_mut().zip(entered).for_each(|(settled, entered)| *settled |= !entered);
    let mut traps = Vec::new();
    for sector in 0..sectors.len() {
        let mut trap = spread(&[sector], &[&ways.out, &ways.back], &mut settled);
        trap.sort_unstable();
        traps.extend(Trap::of(&trap.into_iter().map(|sector| sectors[sector]).collect::<Vec<_>>()));
    }
    traps.sort_by(|a, b| b.area.total_cmp(&a.area));
    traps
}

/// A sector of the largest stretch in each piece of the map, so that a big sealed room cannot hide the others' traps.
fn largest_stretches(map: &Map<'_>, ways: &Ways) -> Vec<usize> {
    let areas: Vec<f32> = map.sectors().map(|sector| sector.area()).collect();
    let measured = |stretch: Vec<usize>| (stretch.iter().map(|&sector| areas[sector]).sum::<f32>(), stretch[0]);
    let mut stretches: Vec<_> = ways.stretches().into_iter().map(measured).collect();
    stretches.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut has_home = vec![false; areas.len()];
    let sectors = stretches.into_iter().map(|(_, sector)| sector);
    sectors.filter(|&sector| !spread(&[sector], &[&ways.out, &ways.back], &mut has_home).is_empty()).collect()
}
