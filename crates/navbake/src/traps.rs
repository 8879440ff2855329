//! Finds ground that can be entered but never left.

use navcore::{Map, Portal, SectorId};

use crate::Settings;

/// The traps of a map that was baked with `settings`, with everything open. Each is its sectors, in the map's order.
///
/// A trap is ground that a body can get to from home, and from which it can get back to no home. Every seed is a home,
/// so a seed marks a place where it is fine to end up. With [`everywhere`](Settings::everywhere) and no seed, each
/// separate piece of the map has as its home the largest stretch whose parts all reach each other. Ground
/// that home does not lead to is not a trap.
pub fn traps(map: &Map<'_>, settings: &Settings) -> Vec<Vec<SectorId>> {
    let ids: Vec<SectorId> = map.sectors().map(|sector| sector.id()).collect();
    let ways = Ways::new(map);
    let seeds = settings.seeds.iter().filter_map(|&seed| map.locate(seed).ok());
    let mut homes: Vec<usize> = seeds.map(|seed| seed.sector().index()).collect();
    if homes.is_empty() {
        homes = largest_stretches(map, &ways);
    }

    let (mut entered, mut settled) = (vec![false; ids.len()], vec![false; ids.len()]);
    spread(&homes, &[&ways.out], &mut entered);
    spread(&homes, &[&ways.back], &mut settled);
    settled.iter_mut().zip(entered).for_each(|(settled, entered)| *settled |= !entered);
    let mut traps = Vec::new();
    for sector in 0..ids.len() {
        let mut trap = spread(&[sector], &[&ways.out, &ways.back], &mut settled);
        if !trap.is_empty() {
            trap.sort_unstable();
            traps.push(trap.into_iter().map(|sector| ids[sector]).collect());
        }
    }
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

/// For each sector, those that it leads to, and those that lead to it.
struct Ways {
    out: Vec<Vec<usize>>,
    back: Vec<Vec<usize>>,
}

impl Ways {
    fn new(map: &Map<'_>) -> Ways {
        let none = vec![Vec::new(); map.sectors().len()];
        let mut ways = Ways { out: none.clone(), back: none };
        for (here, sector) in map.sectors().enumerate() {
            let sides = |portal: Portal<'_>| portal.sectors().map(SectorId::index);
            for there in sector.portals().flat_map(sides).filter(|&side| side != here) {
                ways.out[here].push(there);
                ways.back[there].push(here);
            }
        }
        ways
    }

    /// The sets of sectors that all reach each other, by Kosaraju's algorithm.
    fn stretches(&self) -> Vec<Vec<usize>> {
        let (mut seen, mut finished) = (vec![false; self.out.len()], Vec::new());
        let mut visit = |sector: usize| !std::mem::replace(&mut seen[sector], true);
        for root in 0..self.out.len() {
            let mut stack = Vec::from_iter(visit(root).then(|| (root, self.out[root].iter())));
            while let Some((sector, onward)) = stack.last_mut() {
                if let Some(&next) = onward.find(|&&next| visit(next)) {
                    stack.push((next, self.out[next].iter()));
                } else {
                    finished.push(*sector);
                    stack.pop();
                }
            }
        }
        seen.fill(false);
        let stretches = finished.iter().rev().map(|&sector| spread(&[sector], &[&self.back], &mut seen));
        stretches.filter(|stretch| !stretch.is_empty()).collect()
    }
}

/// Marks and lists the unmarked sectors that `ways` lead to from `starts`.
fn spread(starts: &[usize], ways: &[&[Vec<usize>]], marked: &mut [bool]) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), starts.to_vec());
    while let Some(sector) = pending.pop() {
        if !std::mem::replace(&mut marked[sector], true) {
            found.push(sector);
            pending.extend(ways.iter().flat_map(|ways| &ways[sector]));
        }
    }
    found
}
