//! Finds jumps and drops.
//!
//! Each new sector is scouted for ground to land on, and the flood carries on from what is new. Once all the sectors
//! exist, leaps are made between them: the straight ones first, and then oblique ones wherever those leave no way.

mod ability;
mod approach;
mod flight;
mod gap;
mod ledges;
mod lines;
mod oblique;
mod overhead;
mod probes;
mod runs;
mod scout;
mod site;
mod straight;
mod survey;
mod thin;

use std::collections::BTreeMap;

use crate::BakeError;
use crate::areas::Areas;
use crate::flood::{Entry, Flood};
use crate::network::{Leap, Network};
pub(crate) use ability::SLACK;
use ledges::Ledge;
use oblique::Ways;
use site::Site;
use survey::Survey;

/// The ledges that leaps may be made from.
#[derive(Default)]
pub(crate) struct Jumps {
    /// The sectors before this one are scouted.
    scouted: usize,
    /// For each tile's place in the flood, its ledges.
    ledges: BTreeMap<usize, Vec<Ledge>>,
}

impl Jumps {
    /// Looks out from the sectors that are new, and queues the new ground that they lead to.
    pub(crate) fn scout(&mut self, network: &Network, flood: &mut Flood<'_>) -> Result<(), BakeError> {
        let agent = &flood.settings.agent;
        if agent.jump_reach() == 0.0 {
            return Ok(());
        }
        flood.settings.report("finding jumps", flood.area());
        let mut sectors = BTreeMap::<usize, Vec<usize>>::new();
        for sector in std::mem::replace(&mut self.scouted, network.sectors.len())..network.sectors.len() {
            sectors.entry(flood.place(network.sectors[sector].tile)?).or_default().push(sector);
        }
        let girth = scout::GIRTH * agent.radius;
        let found = flood
            .on_tiles_with(&sectors, |tile, sectors| scout(&mut Site::new(tile, network, agent, girth), sectors))?;
        for (&place, found) in sectors.keys().zip(found) {
            let (ledges, entries) = found?;
            self.ledges.entry(place).or_default().extend(ledges);
            entries.into_iter().try_for_each(|entry| flood.enter(flood.tiles[place].index, entry))?;
        }
        Ok(())
    }

    /// Gives the network its first leaps: one for each run of jumps that is clear and worth having.
    pub(crate) fn settle(self, network: &mut Network, areas: &Areas, flood: &mut Flood<'_>) -> Result<(), BakeError> {
        let agent = &flood.settings.agent;
        let girth = flood.body.radius_to_cover(runs::SWEEP_SPACING * agent.radius);
        let found = flood
            .on_tiles_with(&self.ledges, |tile, ledges| leaps(&mut Site::new(tile, network, agent, girth), ledges))?;
        network.leaps = found.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        areas.mark_flights(network, flood.body.height);
        network.leaps = thin::distinct(std::mem::take(&mut network.leaps), network, &flood.body);
        Ok(())
    }
}

/// The ledges of some sectors, and the places where leaps from them may land on new ground.
fn scout(site: &mut Site<'_, '_>, sectors: &[usize]) -> Result<(Vec<Ledge>, Vec<Entry>), BakeError> {
    // A scout's line is seldom the best one, and crosses a gap aslant.
    site.ability.gap += site.body.radius;
    let mut survey = Survey::new(site);
    let mut all = Vec::new();
    for &sector in sectors {
        for ledge in ledges::ledges(site, sector) {
            site.tile.settings.check_cancelled()?;
            scout::look_from(&mut survey, site, &ledge)?;
            all.push(ledge);
        }
        overhead::look_up(&mut survey, site, sector)?;
    }
    Ok((all, survey.entries))
}

fn leaps(site: &mut Site<'_, '_>, ledges: &[Ledge]) -> Result<Vec<Leap>, BakeError> {
    let mut leaps = Vec::new();
    for ledge in ledges {
        site.tile.settings.check_cancelled()?;
        straight::leaps(site, ledge, &mut leaps);
    }
    let mut ways = Ways::new(leaps);
    for ledge in ledges {
        site.tile.settings.check_cancelled()?;
        ways.complete(site, ledge);
    }
    Ok(ways.leaps)
}
