//! Chooses the sectors that are worth storing.

use navcore::format::TICKS_PER_CELL;
use rapier3d::parry::glamx::DVec2;

use crate::Body;
use crate::flood::Context;
use crate::network::Network;
use crate::sectors::TRIM;

/// When baking everywhere, ground is sizeable from this many square radii: 1.4 m² for the default person.
const SIZEABLE: f64 = 16.0;

/// The same in square ticks.
pub(crate) fn sizeable(body: &Body) -> f64 {
    SIZEABLE * f64::from(body.radius / body.cell * TICKS_PER_CELL as f32).powi(2)
}

/// Marks what the `roots` lead to and, when baking everywhere, all sizeable ground. Slivers are left out.
pub(crate) fn kept(network: &Network, roots: &[usize], context: &Context<'_>) -> Vec<bool> {
    let mut kept = vec![false; network.sectors.len()];
    let (mut onward, mut has_leap) = (vec![Vec::new(); kept.len()], vec![false; kept.len()]);
    network.leaps.iter().for_each(|leap| onward[leap.sectors[0]].push(leap.sectors[1]));
    let mut roots = roots.to_vec();
    if context.settings.everywhere {
        let least = sizeable(&context.body);
        let (mut seen, on_foot) = (kept.clone(), vec![Vec::new(); kept.len()]);
        for first in 0..seen.len() {
            let island = reach(network, &on_foot, &[first], &mut seen);
            if island.iter().map(|&sector| network.sectors[sector].area()).sum::<f64>() >= least {
                roots.push(first);
            }
        }
    }
    reach(network, &onward, &roots, &mut kept);
    network.leaps.iter().flat_map(|leap| leap.sectors).for_each(|sector| has_leap[sector] = true);
    for sector in 0..kept.len() {
        kept[sector] &= has_leap[sector] || !is_sliver(network, sector, &kept);
    }
    kept
}

/// Marks and returns the unmarked sectors that `roots` lead to, on foot and by the leaps `onward` from each sector.
fn reach(network: &Network, onward: &[Vec<usize>], roots: &[usize], marked: &mut [bool]) -> Vec<usize> {
    let (mut found, mut next) = (Vec::new(), 0);
    let mut add = |found: &mut Vec<usize>, sector: usize| {
        if !std::mem::replace(&mut marked[sector], true) {
            found.push(sector);
        }
    };
    roots.iter().for_each(|&root| add(&mut found, root));
    while let Some(&sector) = found.get(next) {
        next += 1;
        network
            .neighbours(sector)
            .chain(onward[sector].iter().copied())
            .for_each(|neighbour| add(&mut found, neighbour));
    }
    found
}

/// Whether a sector is no deeper than what is trimmed from any wall, and joins nothing that is not joined without it.
fn is_sliver(network: &Network, sector: usize, kept: &[bool]) -> bool {
    // Thin offcuts lie side by side, and removing one after another would eat real ground.
    if network.offcuts.contains(&sector) {
        return false;
    }
    let (own, trim) = (&network.sectors[sector], f64::from(TRIM * TICKS_PER_CELL as f32));
    let neighbours: Vec<usize> = network.neighbours(sector).filter(|&neighbour| kept[neighbour]).take(3).collect();
    let [low, high] = own.bounds();
    let is_needless = match neighbours[..] {
        [_] => true,
        [a, b] => f64::from((high - low).max_element()) <= 2.0 * trim && network.neighbours(a).any(|other| other == b),
        _ => false,
    };
    let is_close =
        |at: DVec2| neighbours.iter().any(|&neighbour| network.sectors[neighbour].nearest(at).distance(at) <= trim);
    is_needless && own.corners.iter().all(|corner| is_close(corner.as_dvec2()))
}
