//! Finds jumps and drops, from the edges of the sectors.
//!
//! Each new sector's edges are scouted for ground to land on, and the flood carries on from what is new. Once all the
//! sectors exist, like jumps are gathered into runs, and each run that is clear becomes one portal.

mod flight;
mod launches;
mod runs;
mod scout;
mod site;
mod thin;

use std::collections::BTreeMap;

use crate::BakeError;
use crate::areas::Areas;
use crate::flood::Flood;
use crate::network::Network;
pub(crate) use flight::SLACK;
use scout::Chance;
use site::Site;

/// The jumps that may be worth a portal.
#[derive(Default)]
pub(crate) struct Jumps {
    /// The sectors before this one are scouted.
    scouted: usize,
    /// For each tile's place in the flood, the chances that take off from it.
    chances: BTreeMap<usize, Vec<Chance>>,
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
        let found = flood
            .on_tiles_with(&sectors, |tile, sectors| scout::scout(&mut Site::new(tile, network, agent), sectors))?;
        for (&place, found) in sectors.keys().zip(found) {
            let (chances, entries) = found?;
            self.chances.entry(place).or_default().extend(chances);
            entries.into_iter().try_for_each(|entry| flood.enter(flood.tiles[place].index, entry))?;
        }
        Ok(())
    }

    /// Gives the network its first leaps: one for each run of jumps that is clear and worth having.
    pub(crate) fn settle(self, network: &mut Network, areas: &Areas, flood: &mut Flood<'_>) -> Result<(), BakeError> {
        let agent = &flood.settings.agent;
        let found = flood.on_tiles_with(&self.chances, |tile, chances| {
            runs::gather(&mut Site::new(tile, network, agent), chances)
        })?;
        network.leaps = found.into_iter().flatten().collect();
        areas.mark_flights(network, flood.body.height);
        network.leaps = thin::distinct(std::mem::take(&mut network.leaps), network, &flood.body);
        Ok(())
    }
}
