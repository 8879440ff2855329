//! Runs the stages of a bake in order.

use std::path::Path;

use navcore::format::TICKS_PER_CELL;

use crate::areas::{self, Areas};
use crate::flood::Flood;
use crate::jumps::Jumps;
use crate::portals::{Network, PortalEnds, unreached_portals};
use crate::{BakeError, Level, MeshChecker, Settings, StepChecker, WriteError, advice, output, prune, tables};

/// A finished bake: the bytes of a `.nav` file, and some figures about it.
#[derive(Clone, Debug)]
pub struct Baked {
    bytes: Vec<u8>,
    area: f64,
    sectors: usize,
    portals: usize,
    warnings: Vec<String>,
}

impl Baked {
    /// The file's bytes, which [`navcore::Map::from_bytes`] opens.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The walkable area as seen from above, in square game units.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The number of sectors.
    pub fn sectors(&self) -> usize {
        self.sectors
    }

    /// The number of portals.
    pub fn portals(&self) -> usize {
        self.portals
    }

    /// What looks wrong but did not stop the bake.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes the file atomically: on failure, whatever was at `path` stays as it was.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        output::write_nav(path.as_ref(), &self.bytes)
    }
}

/// Bakes a level with the default step checker.
///
/// ```
/// use navbake::{Agent, Level, Settings};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, 0.0]];
/// let level = Level::from_mesh(&floor, &[[0, 1, 2], [0, 2, 3]])?;
/// let baked = navbake::bake(&level, &Settings::new(Agent::new()).seed([2.0, 0.0, 2.0]))?;
/// assert_eq!(baked.sectors(), 1);
/// # Ok(()) }
/// ```
pub fn bake(level: &Level, settings: &Settings) -> Result<Baked, BakeError> {
    let outcome = run_on_threads(&MeshChecker::new(level), Some(level), settings);
    let mut baked = outcome.map_err(|error| advice::explained(error, level, settings))?;
    baked.warnings.extend(level.warnings(settings));
    Ok(baked)
}

/// Bakes whatever a step checker describes. A checker has no named parts, so every [`Area`](crate::Area) must be a box.
pub fn bake_with(checker: &dyn StepChecker, settings: &Settings) -> Result<Baked, BakeError> {
    run_on_threads(checker, None, settings)
}

pub(crate) fn run_on_threads(
    checker: &dyn StepChecker,
    level: Option<&Level>,
    settings: &Settings,
) -> Result<Baked, BakeError> {
    settings.validate()?;
    if settings.threads <= 1 {
        return run(checker, level, settings);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build();
    pool.map_err(|error| BakeError::Threads(error.to_string()))?.install(|| run(checker, level, settings))
}

fn run(checker: &dyn StepChecker, level: Option<&Level>, settings: &Settings) -> Result<Baked, BakeError> {
    let mut flood = Flood::new(checker, settings)?;
    let mut network = Network::new(Areas::new(&flood, level)?);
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
        network.absorb(&mut flood)?;
        jumps.scout(&network, &mut flood)?;
    }
    jumps.settle(&mut network, &mut flood)?;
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
        return Err(BakeError::Empty { hint: String::new() });
    }
    let joined =
        network.borders.iter().map(|border| border.sectors).chain(network.leaps.iter().map(|leap| leap.sectors));
    Ok(Baked {
        bytes: tables::encode(&network, &kept, flood.frame, settings)?,
        area: sectors().map(|sector| sector.area()).sum::<f64>()
            * (f64::from(flood.body.cell) / f64::from(TICKS_PER_CELL)).powi(2),
        sectors: sectors().count(),
        portals: joined.filter(|sectors| sectors.iter().all(|&sector| kept[sector])).count(),
        warnings: [unreached_portals(&network, &kept, settings), areas::warnings(&network, &kept, settings)].concat(),
    })
}
