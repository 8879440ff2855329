//! Runs the stages of a bake in order.

use navcore::format::TICKS_PER_CELL;

use crate::areas::Areas;
use crate::error::Refusal;
use crate::flood::Flood;
use crate::jumps::Jumps;
use crate::network::Network;
use crate::portals::{self, PortalEnds, unreached_portals};
use crate::{BakeError, Baked, Level, Settings, StepChecker, prune, tables};

/// `level` is what the checker describes, if that is known.
pub(crate) fn run_on_threads(
    checker: &dyn StepChecker,
    level: Option<&Level>,
    settings: &Settings,
) -> Result<Baked, BakeError> {
    level.iter().try_for_each(|level| settings.check_up_axis(level))?;
    settings.validate()?;
    if settings.threads <= 1 {
        return run(checker, level, settings);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build();
    pool.map_err(|error| Refusal::Threads(error.to_string()))?.install(|| run(checker, level, settings))
}

fn run(checker: &dyn StepChecker, level: Option<&Level>, settings: &Settings) -> Result<Baked, BakeError> {
    let mut flood = Flood::new(checker, settings)?;
    let (mut network, mut areas) = (Network::default(), Areas::new(&flood, level)?);
    let mut seeds = Vec::new();
    for &seed in &settings.seeds {
        let (tile, entry) = flood.ground_at("seed", seed)?;
        flood.enter(tile, entry)?;
        seeds.push((seed, tile, entry));
    }
    let portal_ends = PortalEnds::enter(&mut flood)?;
    if settings.everywhere {
        flood.enter_everywhere()?;
    }
    let mut jumps = Jumps::default();
    while flood.spread()? {
        let (first_sector, first_border) = (network.sectors.len(), network.borders.len());
        portals::absorb(&mut network, &mut flood)?;
        areas.divide(&mut network, first_sector, first_border);
        jumps.scout(&network, &mut flood)?;
    }
    jumps.settle(&mut network, &areas, &mut flood)?;
    flood.check_answers()?;
    portal_ends.join(&mut network, &flood)?;

    settings.report("writing tables", flood.area());
    settings.check_cancelled()?;
    let roots = seeds
        .into_iter()
        .map(|(seed, tile, entry)| network.anchor("seed", seed, (tile, entry), &flood.body).map(|(sector, _)| sector));
    let kept = prune::kept(&network, &roots.collect::<Result<Vec<_>, _>>()?, &flood);
    let sectors = || network.sectors.iter().zip(&kept).filter_map(|(sector, &kept)| kept.then_some(sector));
    if sectors().next().is_none() {
        return Err(Refusal::Empty.into());
    }
    let joined =
        network.borders.iter().map(|border| border.sectors).chain(network.leaps.iter().map(|leap| leap.sectors));
    Ok(Baked {
        bytes: tables::encode(&network, &kept, flood.frame, settings)?,
        area: sectors().map(|sector| sector.area()).sum::<f64>()
            * (f64::from(flood.body.cell) / f64::from(TICKS_PER_CELL)).powi(2),
        sectors: sectors().count(),
        portals: joined.filter(|sectors| sectors.iter().all(|&sector| kept[sector])).count(),
        warnings: [unreached_portals(&network, &kept, settings), areas.warnings(&network, &kept, settings)].concat(),
    })
}
