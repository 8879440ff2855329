//! Chooses the sectors that are worth storing.

use navcore::format::TICKS_PER_CELL;

use crate::flood::Flood;
use crate::portals::Network;
use crate::sectors::TRIM;

/// When baking everywhere, ground is sizeable from this many square radii: 1.4 m² for the default person.
const SIZEABLE: f64 = 16.0;

/// Marks what the `roots` lead to and, when baking everywhere, all sizeable ground. Slivers are left out.
pub(crate) fn kept(network: &Network, roots: &[usize], flood: &Flood<'_>) -> Vec<bool> {
    let mut kept = vec![false; network.sectors.len()];
    reach(network, roots, &mut kept);
    if flood.settings.everywhere {
        let least = SIZEABLE * f64::from(flood.body.radius / flood.body.cell * TICKS_PER_CELL as f32).powi(2);
        let mut seen = kept.clone();
        for first in 0..seen.len() {
            let island = reach(network, &[first], &mut seen);
            if island.iter().map(|&sector| network.sectors[sector].area()).sum::<f64>() >= least {
                island.into_iter().for_each(|sector| kept[sector] = true);
            }
        }
    }
    for sector in 0..kept.len() {
        kept[sector] &= !is_sliver(network, sector, &kept);
    }
    kept
}

/// Marks and returns the unmarked sectors that `roots` lead to.
fn reach(network: &Network, roots: &[usize], marked: &mut [bool]) -> Vec<usize> {
    let (mut found, mut next) = (Vec::new(), 0);
    let mut add = |found: &mut Vec<usize>, sector: usize| {
        if !std::mem::replace(&mut marked[sector], true) {
            found.push(sector);
        }
    };
    roots.iter().for_each(|&root| add(&mut found, root));
    while let Some(&sector) = found.get(next) {
        next += 1;
        network.neighbours(sector).for_each(|neighbour| add(&mut found, neighbour));
    }
    found
}

/// Whether a sector leads nowhere, and is no deeper than what is trimmed from any wall.
fn is_sliver(network: &Network, sector: usize, kept: &[bool]) -> bool {
    let mut neighbours = network.neighbours(sector).filter(|&neighbour| kept[neighbour]);
    let (Some(only), None) = (neighbours.next(), neighbours.next()) else { return false };
    let is_close = |corner: &rapier3d::parry::glamx::IVec2| {
        network.sectors[only].nearest(corner.as_dvec2()).distance(corner.as_dvec2())
            <= f64::from(TRIM * TICKS_PER_CELL as f32)
    };
    network.sectors[sector].corners.iter().all(is_close)
}
