//! Joins the ends of the portals that the designer places: lifts, ladders, teleporters and doors.

use navcore::format::TICKS_PER_CELL;
use rapier3d::parry::glamx::IVec2;

use crate::flood::{Context, Entry, TileIndex};
use crate::network::{Leap, Motion, Network, Ticks};
use crate::settings::ENDS;
use crate::{BakeError, CustomPortal, Settings, Warning};

/// Adds a leap for each way through each portal. `grounds` has what the flood found at the ends of each.
pub(crate) fn join_custom_portals(
    network: &mut Network,
    context: &Context<'_>,
    grounds: &[[(TileIndex, Entry); 2]],
) -> Result<(), BakeError> {
    for (number, (portal, grounds)) in context.settings.portals.iter().zip(grounds).enumerate() {
        let place = |end: usize| {
            place(network, context, ENDS[end], portal.ends[end], grounds[end]).map_err(|error| portal.blame(error))
        };
        add_custom_portal(network, number, portal, [place(0)?, place(1)?]);
    }
    Ok(())
}

/// Adds a leap for each way through a portal, whose ends are at these points of these sectors.
pub(crate) fn add_custom_portal(
    network: &mut Network,
    number: usize,
    portal: &CustomPortal,
    [from, to]: [(usize, IVec2); 2],
) {
    for ends in std::iter::once([from, to]).chain(portal.two_way.then_some([to, from])) {
        network.leaps.push(Leap {
            spans: ends.map(|(_, at)| [at; 2]),
            sectors: ends.map(|(sector, _)| sector),
            motion: Motion::Custom(number),
            cost: portal.cost,
            clearance: 0.0,
            step_off: 0.0,
            areas: Vec::new(),
        });
    }
}

/// The point of a sector that is nearest to an end: the end itself, where the body can stand there.
fn place(
    network: &Network,
    context: &Context<'_>,
    what: &str,
    point: [f32; 3],
    ground: ([i32; 2], Entry),
) -> Result<(usize, IVec2), BakeError> {
    let body = &context.body;
    let (asked, _) = Ticks { frame: context.frame, cell: body.cell }.of(point);
    let reach = f64::from(body.snap() / body.cell * TICKS_PER_CELL as f32);
    let nearest = network.nearest(asked, reach, ground.1.height, body.climb);
    let (sector, at) = nearest.map_or_else(|| network.anchor(what, point, ground, body), Ok)?;
    Ok((sector, at.round().as_ivec2()))
}

/// A warning for each custom portal that starts on none of the sectors that `kept` marks.
pub(crate) fn unreached_portals(network: &Network, kept: &[bool], settings: &Settings) -> Vec<Warning> {
    let mut is_reached = vec![false; settings.portals.len()];
    for leap in &network.leaps {
        if let Motion::Custom(number) = leap.motion {
            is_reached[number] |= kept[leap.sectors[0]];
        }
    }
    let unreached = settings.portals.iter().zip(is_reached).filter(|(_, is_reached)| !is_reached);
    unreached.map(|(portal, _)| self::unreached(portal)).collect()
}

pub(crate) fn unreached(portal: &CustomPortal) -> Warning {
    Warning::new(format!("portal {:?} is left out, since no seed leads to it", portal.name)).at(portal.ends[0])
}
