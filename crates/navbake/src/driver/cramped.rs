//! Notices a seed that leads to next to no ground, as one inside a prop does.

use std::collections::BTreeSet;

use navcore::format::TICKS_PER_CELL;

use crate::Warning;
use crate::error::Shown;
use crate::flood::Context;
use crate::network::Network;

/// A seed must lead to this many square radii of ground, which is the square round one body.
const LEAST_AREA: f64 = 4.0;

/// A warning for each such seed. `roots` has the sector of each seed.
pub(super) fn warnings(network: &Network, roots: &[usize], context: &Context<'_>) -> Vec<Warning> {
    let radius_in_ticks = context.body.radius / context.body.cell * TICKS_PER_CELL as f32;
    let least = LEAST_AREA * f64::from(radius_in_ticks).powi(2);
    let cramped = context.settings.seeds.iter().zip(roots).filter(|&(_, &root)| !leads_to(network, root, least));
    let warning = |&seed| {
        let cause = "it is inside something, or on a small perch; move it to open ground";
        Warning::new(format!("seed {} leads to almost no ground: {cause}", Shown(seed))).at(seed)
    };
    cramped.map(|(seed, _)| warning(seed)).collect()
}

/// Whether walks and leaps from a sector reach an area, in square ticks.
fn leads_to(network: &Network, root: usize, least: f64) -> bool {
    let mut seen = BTreeSet::from([root]);
    let mut open = vec![root];
    let mut area = 0.0;
    while let Some(sector) = open.pop() {
        area += network.sectors[sector].area();
        if area >= least {
            return true;
        }
        let landings = network.leaps.iter().filter(|leap| leap.sectors[0] == sector).map(|leap| leap.sectors[1]);
        open.extend(network.neighbours(sector).chain(landings).filter(|&next| seen.insert(next)));
    }
    false
}
