//! Bakes one box of a map again, and makes a patch of what has changed.
//!
//! The ground in a window round the box is flooded afresh, and joined to the old ground at the window's sides. If the two
//! do not agree there, as when the change has opened new ground, the window grows and it is all done again.

mod attempt;
mod geometry;
mod merge;
mod merged_sectors;
mod old;
mod old_leaps;
mod patch;
mod splice;
mod surface;
mod update;

use navcore::LiveMaps;
use navcore::format::{Frame, MetaRow, TICKS_PER_CELL, TILE_CELLS};
use rapier3d::parry::glamx::{DVec2, IVec2};

use crate::error::Refusal;
use crate::flood::{Entry, TileIndex, Window};
use crate::network::Ticks;
use crate::rapier::Scene;
use crate::{BakeError, Baked, Body, Level, MeshChecker, Settings, StepChecker, tables};
use attempt::Outcome;
use geometry::Geometry;
pub(crate) use merged_sectors::{MergedSectors, Origin, stretch_on};
pub use update::update;

/// A window's sides are on every so many lines of the grid, so that rebakes near each other cut in the same places.
const LATTICE_CELLS: i32 = 2;
/// A side that must move goes this many cells, and each later time so many times as far.
const FIRST_GROWTH: i32 = 4;
const GROWTH: i32 = 3;

/// Bakes part of a running map again, after its level has changed within a box.
///
/// The result's [bytes](Baked::bytes) are a patch for [`LiveMaps::apply`]. This only reads the maps, so it can work on a
/// clone of them on any thread.
///
/// ```
/// use navbake::{Agent, Level, Rebake, Settings};
/// use navcore::{LiveMaps, Map};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let floor = |from: f32, to: f32| {
///     Level::from_mesh(&[[from, 0.0, 0.0], [from, 0.0, 4.0], [to, 0.0, 4.0], [to, 0.0, 0.0]], &[[0, 1, 2], [0, 2, 3]])
/// };
/// let (near, bridge, far) = (floor(0.0, 4.0)?, floor(4.0, 12.0)?, floor(12.0, 40.0)?);
/// let settings = Settings::new(Agent::new()).seed([2.0, 0.0, 2.0]);
/// let mut maps = LiveMaps::new([Map::from_bytes(navbake::bake(&near, &settings)?.bytes())?])?;
///
/// let patch = Rebake::new(&maps, 0, &settings, [4.0, 0.0, 0.0], [12.0, 0.0, 4.0]).levels(&[&near, &bridge, &far])?;
/// maps.apply(0, patch.bytes())?;
/// assert!(maps[0].route([2.0, 0.0, 2.0], [38.0, 0.0, 2.0]).is_ok());
/// # Ok(()) }
/// ```
///
/// # Errors
/// Each call fails as [`bake`](crate::bake) does. It also fails if the settings are not the map's, the box is inside
/// out, or the ground that it needs is in a [chunk that is not loaded](BakeError::missing_chunk).
#[derive(Clone, Copy, Debug)]
pub struct Rebake<'a> {
    maps: &'a LiveMaps,
    body: usize,
    settings: &'a Settings,
    changed: [[f32; 3]; 2],
}

/// What every attempt of a rebake reads.
struct Task<'a> {
    maps: &'a LiveMaps,
    /// Which of the maps.
    map: usize,
    settings: &'a Settings,
    body: Body,
    frame: Frame,
    /// The ground that the change itself can alter.
    stirred: Window,
    /// The places from which a body in flight could touch the change, and a cell more.
    touched: Window,
    /// The least and greatest local height of the change.
    heights: [f32; 2],
}

impl<'a> Rebake<'a> {
    /// For the map of one body, with the settings that it was baked with.
    ///
    /// The box holds all that was added, moved or removed. It may be flat, and needs no margin.
    pub fn new(maps: &'a LiveMaps, body: usize, settings: &'a Settings, min: [f32; 3], max: [f32; 3]) -> Self {
        Self { maps, body, settings, changed: [min, max] }
    }

    /// From the triangles of some levels, which together are the world as it now is.
    ///
    /// A level is indexed once, when it is first baked. So keep what never changes in one, and what may in small ones.
    pub fn levels(&self, levels: &[&Level]) -> Result<Baked, BakeError> {
        levels.iter().try_for_each(|level| self.settings.check_up_axis(level))?;
        self.run(Geometry::Levels(levels))
    }

    /// From rapier colliders. Only what is near the box is turned into triangles.
    pub fn scene(&self, scene: &Scene<'_>) -> Result<Baked, BakeError> {
        self.run(Geometry::Scene(scene))
    }

    /// From a step checker, which may be asked to prepare a tile several times.
    pub fn checker(&self, checker: &dyn StepChecker) -> Result<Baked, BakeError> {
        self.run(Geometry::Checker(checker))
    }

    fn run(&self, geometry: Geometry<'_>) -> Result<Baked, BakeError> {
        let task = self.task()?;
        let mut window = task.stirred;
        let mut growth = [IVec2::splat(FIRST_GROWTH); 2];
        let mut landings: Vec<(TileIndex, Entry)> = Vec::new();
        let alone = self.settings.clone().threads(1);
        loop {
            let [low, high] = window.0.map(|corner| corner.as_dvec2() / f64::from(LATTICE_CELLS));
            window = Window([low.floor(), high.ceil()].map(|corner| corner.as_ivec2() * LATTICE_CELLS));
            // Sharing out less than a tile costs more than it saves.
            let is_small = window.cells() < f64::from(TILE_CELLS * TILE_CELLS);
            let task = Task { settings: if is_small { &alone } else { self.settings }, ..task };
            let shortfall = match geometry.attempt(&task, window, &landings)? {
                Outcome::Done(patch) => return Ok(patch),
                Outcome::Short(shortfall) => shortfall,
            };
            let by = [0, 1].map(|end| IVec2::select(shortfall.sides[end].into(), growth[end], IVec2::ZERO));
            growth = [0, 1].map(|end| growth[end].max(by[end].saturating_mul(IVec2::splat(GROWTH))));
            window = shortfall.places.into_iter().fold(window.grown_by(by), Window::with);
            landings.extend(shortfall.landings);
        }
    }

    fn task(&self) -> Result<Task<'a>, BakeError> {
        let Self { maps, body: map, settings, changed: [min, max] } = *self;
        settings.validate()?;
        [min, max].into_iter().try_for_each(|corner| BakeError::check_point("the changed box's corner", corner))?;
        if (0..3).any(|axis| min[axis] > max[axis]) {
            return Err(Refusal::Changed { min, max }.into());
        }
        let own = maps.iter().nth(map).ok_or(Refusal::Map(navcore::BadInput::OutOfRange("body").into()))?;
        let (_, meta, recipe) = own.provenance();
        let frame = Frame { up: settings.up, origin: meta.origin };
        check_settings(meta, tables::meta(&[], frame, settings))?;
        if recipe.is_some_and(|recipe| recipe != settings.recipe()) {
            return Err(Refusal::OtherSettings("other areas, portals, bounds or `everywhere`".into()).into());
        }
        let body = Body::new(settings);
        let nowhere = Window([IVec2::ZERO; 2]);
        let [first, second] = [min, max].map(|corner| frame.to_local(corner)[1]);
        let heights = [first.min(second), first.max(second)];
        let mut task = Task { maps, map, settings, body, frame, stirred: nowhere, touched: nowhere, heights };
        task.touched = task.window_of([min, max]).grown(task.cells(body.clearance) + 1);
        let margin = task.cells(MeshChecker::influence(&body)) + 1;
        task.stirred = task.window_of([min, max]).grown(margin);
        if !settings.everywhere {
            // What is further from the old ground matters only if the flood comes to it.
            task.stirred = task.stirred.within(task.window_of(own.bounds()).grown(margin + task.flight_cells()));
        }
        Ok(task)
    }
}

fn check_settings(map: MetaRow, given: MetaRow) -> Result<(), Refusal> {
    let named = |meta: MetaRow| {
        let MetaRow { cell, radius, height, step, slope, jump_height, jump_distance, drop, .. } = meta;
        let walking = [("radius", radius), ("height", height), ("step", step), ("slope", slope), ("cell", cell)];
        walking.into_iter().chain([("jump_height", jump_height), ("jump_distance", jump_distance), ("drop", drop)])
    };
    match named(map).zip(named(given)).find(|(own, other)| own != other) {
        Some(((name, own), (_, other))) => Err(Refusal::OtherSettings(format!("{name} {own}, not {other}"))),
        None if map.up != given.up => Err(Refusal::OtherSettings("another up axis".into())),
        None => Ok(()),
    }
}

impl Task<'_> {
    fn cells(&self, length: f32) -> i32 {
        (length / self.body.cell).ceil() as i32
    }

    fn in_ticks(&self, length: f32) -> f64 {
        f64::from(length / self.body.cell * TICKS_PER_CELL as f32)
    }

    /// How far apart the ends of a jump can be.
    fn flight_cells(&self) -> i32 {
        self.cells(self.settings.agent.jump_reach())
    }

    /// A game point in ticks, and its height.
    fn place_of(&self, point: [f32; 3]) -> (DVec2, f32) {
        Ticks { frame: self.frame, cell: self.body.cell }.of(point)
    }

    /// The window round a box of the game's.
    fn window_of(&self, corners: [[f32; 3]; 2]) -> Window {
        let [a, b] = corners.map(|corner| self.place_of(corner).0);
        Window::round([a.min(b), a.max(b)])
    }

    /// The window in which the ground for a seed or a portal's end is looked for.
    fn window_round(&self, point: [f32; 3]) -> Window {
        self.window_of([point; 2]).grown(self.cells(self.body.snap()))
    }
}
