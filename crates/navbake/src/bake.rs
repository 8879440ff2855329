//! Bakes, and adds what the diagnosis says to the result.

use crate::diagnosis::{advice, doors};
use crate::driver::run_on_threads;
use crate::{BakeError, Baked, Level, MeshChecker, Settings, StepChecker, Warning};

/// Bakes a level with the default step checker.
///
/// ```
/// use navbake::{Agent, Level, Settings};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, 0.0]];
/// let level = Level::from_mesh(&floor, &[[0, 1, 2], [0, 2, 3]])?;
/// let baked = navbake::bake(&level, &Settings::new(Agent::new()).seed([2.0, 0.0, 2.0]))?;
/// assert_eq!(baked.sector_count(), 1);
/// # Ok(()) }
/// ```
pub fn bake(level: &Level, settings: &Settings) -> Result<Baked, BakeError> {
    settings.report_doubt(|| settings.validate().ok().and_then(|()| level.scale_warning(settings)));
    let checker = MeshChecker::new(level);
    let outcome = run_on_threads(&checker, Some(level), settings);
    let mut baked = outcome.map_err(|error| advice::explained(error, level, settings))?;
    baked.warnings.extend(advice::buried_seeds(level, &checker, settings));
    baked.warnings.extend(doors::leaks(&baked.bytes, settings));
    baked.warnings.extend(level.warnings(settings));
    Ok(baked)
}

/// Bakes whatever a step checker describes. A checker has no named parts, so every [`Area`](crate::Area) must be a box.
pub fn bake_with(checker: &dyn StepChecker, settings: &Settings) -> Result<Baked, BakeError> {
    let mut baked = run_on_threads(checker, None, settings)?;
    baked.warnings.extend(doors::leaks(&baked.bytes, settings));
    baked.warnings.extend(settings.agent.doubt().map(Warning::new));
    Ok(baked)
}
