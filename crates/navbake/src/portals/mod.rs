//! Joins sectors into a network.

mod borders;
#[cfg(all(test, checkout))]
mod connectivity_tests;
mod custom;
mod passages;

pub(crate) use custom::{PortalEnds, unreached_portals};

use crate::BakeError;
use crate::flood::Flood;
use crate::network::Network;
use crate::sectors::{self, Narrows};

/// Adds the ground that has been flooded since the last call. No walk joins it to earlier ground.
pub(crate) fn absorb(network: &mut Network, flood: &mut Flood<'_>) -> Result<(), BakeError> {
    flood.settings.report("making sectors", flood.area());
    let is_fresh = |&place: &usize| {
        let tile = &flood.tiles[place];
        !tile.fresh.is_empty() || tile.first_fresh_plain < tile.plains.len()
    };
    let places: Vec<usize> = (0..flood.tiles.len()).filter(is_fresh).collect();
    let (mut openings, mut narrows) = (Vec::new(), Narrows::default());
    for pieces in flood.on_tiles(&places, sectors::collapse)? {
        let first = network.sectors.len();
        openings.extend(
            pieces.openings.iter().map(|&opening| sectors::Opening { sector: first + opening.sector, ..opening }),
        );
        pieces.sectors.into_iter().for_each(|sector| _ = network.add_sector(sector));
        narrows.links.extend(pieces.narrows.links);
        narrows.mouths.extend(pieces.narrows.mouths);
    }
    for border in borders::match_openings(openings, &network.sectors, flood.body.same_floor()) {
        network.add_border(border);
    }
    let body = flood.body;
    passages::thread(network, &narrows, &body, &mut |tile, [from, to]| {
        let place = flood.place(tile)?;
        Ok(flood.tiles[place].checker().step(from, to))
    })
}
