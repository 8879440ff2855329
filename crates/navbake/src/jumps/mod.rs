//! Finds jumps and drops.
//!
//! Each new sector is scouted for ground to land on, and the flood carries on from what is new. Once all the sectors
//! exist, leaps are made between them: the straight ones first, and then oblique ones wherever those leave no way.

mod ability;
mod approach;
mod fans;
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

use crate::BakeError;
use crate::flood::{CheckedTile, Entry};
use crate::network::{Leap, Network};
use fans::Fans;
pub(crate) use ledges::Ledge;
use oblique::Ways;
use site::Site;
use survey::Survey;
pub(crate) use thin::distinct;

/// The ledges of some of a tile's sectors, and the places where leaps from those sectors may land on new ground.
pub(crate) fn scout(
    tile: &mut CheckedTile<'_>,
    network: &Network,
    sectors: &[usize],
) -> Result<(Vec<Ledge>, Vec<Entry>), BakeError> {
    let (settings, radius) = (tile.context.settings, tile.context.body.radius);
    let site = &mut Site::new(tile, network, scout::GIRTH * radius);
    // A scout's line is seldom the best one, and crosses a gap aslant.
    site.ability.gap += radius;
    let on_the_level = site.ability;
    let mut survey = Survey::new(site);
    let mut fans = Fans::new(&site.body);
    let mut all = Vec::new();
    for &sector in sectors {
        site.ability = on_the_level;
        let ledges = ledges::ledges(site, sector);
        site.ability = on_the_level.raised(scout::head_start(site, sector));
        fans.start_sector();
        for ledge in ledges {
            settings.check_cancelled()?;
            scout::look_from(&mut survey, site, &mut fans, &ledge)?;
            all.push(ledge);
        }
        overhead::look_up(&mut survey, site, sector)?;
    }
    Ok((all, survey.entries))
}

/// The leaps between a tile's ledges and the sectors within a flight of them.
pub(crate) fn leaps(tile: &mut CheckedTile<'_>, network: &Network, ledges: &[Ledge]) -> Result<Vec<Leap>, BakeError> {
    let (settings, body) = (tile.context.settings, tile.context.body);
    let site = &mut Site::new(tile, network, body.radius_to_cover(runs::SWEEP_SPACING * body.radius));
    let mut leaps = Vec::new();
    for ledge in ledges {
        settings.check_cancelled()?;
        straight::leaps(site, ledge, &mut leaps);
    }
    let mut ways = Ways::new(leaps, network.sectors.len());
    for ledge in ledges {
        settings.check_cancelled()?;
        ways.complete(site, ledge);
    }
    Ok(ways.leaps)
}
