//! What to bake, and how.

mod agent;
mod area;
mod custom_portal;
pub(crate) mod keys;
mod recipe;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use navcore::Up;
use navcore::format::MAX_ACTIONS;

pub use agent::Agent;
pub use area::Area;
pub(crate) use area::{Extent, Label};
pub use custom_portal::CustomPortal;
pub(crate) use custom_portal::ENDS;

use crate::error::Refusal;
use crate::{BakeError, Level, Warning};

/// The least and greatest cell, in radii. Finer gains nothing, and coarser loses whole rooms.
const CELLS: [f32; 2] = [0.02, 20.0];
/// The default cell, in radii.
const DEFAULT_CELL: f32 = 0.5;
const MOST_THREADS: usize = 1024;

type ProgressCallback = dyn Fn(&Progress) + Send + Sync;
type CancelCallback = dyn Fn() -> bool + Send + Sync;

/// The settings of one bake. Points and lengths are in the game's axes and units.
///
/// ```
/// use navbake::{Agent, Settings};
/// let settings = Settings::new(Agent::new()).seed([2.0, 0.0, 3.0]).cell(0.1);
/// ```
#[derive(Clone)]
pub struct Settings {
    pub(crate) agent: Agent,
    cell: Option<f32>,
    pub(crate) up: Up,
    pub(crate) seeds: Vec<[f32; 3]>,
    pub(crate) everywhere: bool,
    pub(crate) bounds: Option<[[f32; 3]; 2]>,
    pub(crate) areas: Vec<Area>,
    pub(crate) portals: Vec<CustomPortal>,
    pub(crate) threads: usize,
    on_progress: Option<Arc<ProgressCallback>>,
    is_cancelled: Option<Arc<CancelCallback>>,
}

/// How far a bake has come.
#[derive(Clone, Debug)]
pub struct Progress {
    stage: &'static str,
    area: f64,
    output: Option<Arc<Path>>,
    warning: Option<Warning>,
}

impl Progress {
    /// What the bake is doing, in a word or two for people.
    pub fn stage(&self) -> &str {
        self.stage
    }

    /// The ground flooded so far, in square game units.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The file that is being baked, in a manifest's [`Batch`](crate::Batch). Any other bake has none.
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// What the user should hear at once, before a long bake: that the level's scale looks wrong. It is also among the
    /// [warnings](crate::Baked::warnings) at the end.
    pub fn warning(&self) -> Option<&Warning> {
        self.warning.as_ref()
    }

    pub(crate) fn of_output(&self, output: &Arc<Path>) -> Self {
        Self { output: Some(Arc::clone(output)), ..self.clone() }
    }
}

impl Settings {
    /// Settings for an agent. They still need a [`seed`](Self::seed), or [`everywhere`](Self::everywhere).
    pub fn new(agent: Agent) -> Self {
        let (seeds, areas, portals, up) = (Vec::new(), Vec::new(), Vec::new(), Up::Y);
        Self {
            agent,
            cell: None,
            up,
            seeds,
            everywhere: false,
            bounds: None,
            areas,
            portals,
            threads: 0,
            on_progress: None,
            is_cancelled: None,
        }
    }

    /// The spacing of the flood's grid: from 0.02 to 20 radii, and half a radius by default.
    #[must_use]
    pub fn cell(self, cell: f32) -> Self {
        Self { cell: Some(cell), ..self }
    }

    /// The game's up axis. Default Y. It must be the one that the level was [imported](crate::Import::up) for.
    #[must_use]
    pub fn up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    /// Adds a point on the ground to flood from. Ground that no seed reaches is not baked.
    #[must_use]
    pub fn seed(mut self, point: [f32; 3]) -> Self {
        self.seeds.push(point);
        self
    }

    /// Also floods all sizeable ground that no seed reaches, rooftops included.
    #[must_use]
    pub fn everywhere(self, everywhere: bool) -> Self {
        Self { everywhere, ..self }
    }

    /// Keeps the feet inside a box.
    #[must_use]
    pub fn bounds(self, min: [f32; 3], max: [f32; 3]) -> Self {
        Self { bounds: Some([min, max]), ..self }
    }

    /// Adds a named area. No two areas or portals may share a name.
    #[must_use]
    pub fn area(mut self, area: Area) -> Self {
        self.areas.push(area);
        self
    }

    /// Adds a custom portal. Between them, portals may have 62 actions besides `jump` and `drop`.
    #[must_use]
    pub fn portal(mut self, portal: CustomPortal) -> Self {
        self.portals.push(portal);
        self
    }

    /// The number of threads. The default, 0, uses rayon's current pool. The result is the same for any number.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `report` now and then during the bake, from one of its threads at a time.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(report)), ..self }
    }

    /// Stops the bake with [`Cancelled`](crate::BakeErrorKind::Cancelled) once `is_cancelled` returns true.
    ///
    /// It is called often and from any of the bake's threads, so it should do no more than read a flag.
    /// The bake asks before each tile of each stage, after every 256 nodes of the flood, at each ledge that it searches
    /// for jumps, and between the steps of writing the file's tables.
    #[must_use]
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_cancelled: Some(Arc::new(is_cancelled)), ..self }
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), BakeError> {
        if self.is_cancelled.as_ref().is_some_and(|ask| ask()) { Err(Refusal::Cancelled.into()) } else { Ok(()) }
    }

    pub(crate) fn cell_size(&self) -> f32 {
        self.cell.unwrap_or(self.agent.radius * DEFAULT_CELL)
    }

    /// The map's actions, in the order that they are stored.
    pub(crate) fn actions(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let all = ["jump", "drop"].into_iter().chain(self.portals.iter().map(|portal| &*portal.action));
        all.filter(|&action| seen.insert(action)).collect()
    }

    pub(crate) fn report(&self, stage: &'static str, area: f64) {
        if let Some(report) = &self.on_progress {
            report(&Progress { stage, area, output: None, warning: None });
        }
    }

    /// Reports a warning before any work is done. `doubt` is asked only if there is someone to tell.
    pub(crate) fn report_doubt(&self, doubt: impl FnOnce() -> Option<Warning>) {
        if let Some(report) = &self.on_progress
            && let warning @ Some(_) = doubt()
        {
            report(&Progress { stage: "measuring the level", area: 0.0, output: None, warning });
        }
    }

    pub(crate) fn check_up_axis(&self, level: &Level) -> Result<(), BakeError> {
        match level.up {
            Some(level) if level != self.up => Err(Refusal::UpAxis { level, settings: self.up }.into()),
            _ => Ok(()),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), BakeError> {
        self.agent.validate()?;
        BakeError::check_setting("cell", self.cell_size(), CELLS.map(|radii| radii * self.agent.radius))?;
        BakeError::check_setting("threads", self.threads as f32, [0.0, MOST_THREADS as f32])?;
        self.seeds.iter().try_for_each(|&seed| BakeError::check_point("seed", seed))?;
        if let Some([min, max]) = self.bounds
            && !(0..3).all(|axis| min[axis] < max[axis])
        {
            return Err(Refusal::Bounds { min, max }.into());
        }
        self.validate_entries()?;
        if self.seeds.is_empty() && !self.everywhere { Err(Refusal::NoSeed.into()) } else { Ok(()) }
    }

    fn validate_entries(&self) -> Result<(), BakeError> {
        let mut seen = BTreeSet::new();
        let mut misnamed = |name: &str| match name {
            "" => Some("its name is empty"),
            _ if seen.insert(name.to_owned()) => None,
            _ => Some("the name is used twice\n  each area and portal needs a name of its own"),
        };
        self.portals.iter().try_for_each(|it| misnamed(&it.name).map_or(Ok(()), |cause| Err(it.fault(cause))))?;
        self.areas.iter().try_for_each(|it| misnamed(&it.name).map_or(Ok(()), |cause| Err(it.fault(cause))))?;
        let one_too_many = self.actions().get(MAX_ACTIONS).copied();
        if let Some(portal) = self.portals.iter().find(|portal| Some(&*portal.action) == one_too_many) {
            return Err(portal.fault(format!("its action passes the limit of {MAX_ACTIONS}, counting jump and drop")));
        }
        self.portals.iter().try_for_each(CustomPortal::validate)?;
        self.areas.iter().try_for_each(Area::validate)
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings = f.debug_struct("Settings");
        settings.field("agent", &self.agent).field("cell", &self.cell_size()).field("up", &self.up);
        settings.field("seeds", &self.seeds).field("everywhere", &self.everywhere).field("bounds", &self.bounds);
        settings.field("areas", &self.areas).field("portals", &self.portals);
        settings.finish_non_exhaustive()
    }
}
