//! Small parts for a game's own AI: go to, follow, flee, patrol, wander and search.
//!
//! A behaviour only chooses where to go. A [`Mover`] gets there: a [`Walker`], or a type of the game's own. Each frame,
//! the game updates whichever behaviour it likes, then the mover, and it may change behaviour at any time.
//!
//! ```no_run
//! use navcore::behaviour::{Patrol, Walker};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let map = navcore::Map::open("baked/keep.human.nav")?;
//! let (filter, mut planner) = (navcore::Filter::new(), navcore::Planner::new());
//! let mut guard = Walker::new(&map, [2.0, 0.0, 3.0], 1.5, navcore::PathBuilder::new())?;
//! let mut round = Patrol::new(&[([2.0, 0.0, 3.0], 1.0), ([8.0, 0.0, 12.0], 4.0)])?;
//! loop {
//!     round.update(&mut guard, 1.0 / 60.0)?;
//!     planner.run(&map, 2000);
//!     let pose = guard.update(&map, &filter, &mut planner, 1.0 / 60.0)?;
//! }
//! # }
//! ```

mod flee;
mod follow;
mod hunt;
mod patrol;
mod walker;
mod wander;

pub use flee::Flee;
pub use follow::Follow;
pub use hunt::Hunt;
pub use patrol::Patrol;
pub use walker::Walker;
pub use wander::Wander;

use alloc::vec::Vec;

use crate::geometry::Plan;
use crate::locate::Spot;
use crate::{BadInput, Filter, Location, Map, PathError, Search, SectorId, Surroundings};

/// How a mover or a behaviour is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is on its way, or is waiting for a route.
    Moving,
    /// It is where it should be.
    Arrived,
    /// There is no way there just now.
    Blocked,
}

/// Something that a behaviour can send to a place.
pub trait Mover {
    /// Where its feet are, or where they will next be on the ground.
    fn position(&self) -> [f32; 3];

    /// Sends it to a point. Sending it where it is already going changes nothing, so this is the *go to* behaviour.
    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput>;

    /// Makes it stand, once it is out of any jump or custom portal.
    fn stop(&mut self);
}

/// The most places along each side of one sector.
const MOST_PLACES: u32 = 32;

/// Places all over a sector, about `spacing` apart. They are for choosing among, so some may repeat.
fn places(
    map: &Map<'_>,
    sector: SectorId,
    near: [f32; 3],
    [reach, spacing]: [f32; 2],
    mut visit: impl FnMut(Location),
) {
    let (tables, centre) = (map.tables(), Plan::of(map.frame.to_local(near)));
    let ground = tables.ground(sector.0);
    let [low, high] = [-reach, reach].map(|by| ground.nearest_in_bounds(centre + Plan::new(by, by)));
    let [columns, rows] =
        [high.x - low.x, high.z - low.z].map(|side| ((side / spacing) as u32).min(MOST_PLACES - 1) + 1);
    for place in 0..columns * rows {
        let [x, z] =
            [(place % columns, columns), (place / columns, rows)].map(|(at, count)| (at as f32 + 0.5) / count as f32);
        let at = ground.nearest(Plan::new(low.x + (high.x - low.x) * x, low.z + (high.z - low.z) * z));
        visit(map.location(Spot::new(&tables, sector.0, at)));
    }
}

/// The open ground within a walking distance of a point, or `None` if the point is deep in closed ground.
fn surroundings<'a>(
    search: &'a mut Search,
    map: &'a Map<'_>,
    filter: &Filter,
    centre: [f32; 3],
    reach: f32,
) -> Result<Option<Surroundings<'a>>, BadInput> {
    match search.surroundings(map, nearest_ground(map, centre)?.position(), reach, filter) {
        Err(PathError::BadInput(cause)) => Err(cause),
        found => Ok(found.ok()),
    }
}

/// Places within a walking distance of a point, about `spacing` apart, each with that distance.
fn places_around(
    search: &mut Search,
    map: &Map<'_>,
    filter: &Filter,
    centre: [f32; 3],
    [reach, spacing]: [f32; 2],
) -> Result<Vec<(Location, f32)>, BadInput> {
    let mut found = Vec::new();
    if let Some(around) = surroundings(search, map, filter, centre, reach)? {
        for (sector, _) in around.sectors() {
            places(map, sector, centre, [reach, spacing], |place| {
                found.extend(around.distance_to(&place).map(|walk| (place, walk)))
            });
        }
    }
    Ok(found)
}

/// The ground that a point stands for, or else the nearest there is.
fn nearest_ground(map: &Map<'_>, point: [f32; 3]) -> Result<Location, BadInput> {
    /// Each look is this many times as far as the last.
    const WIDER: f32 = 4.0;
    BadInput::check_place("position", point)?;
    let reaches = core::iter::successors(Some(map.meta.height.max(map.meta.cell)), |reach| {
        Some(reach * WIDER).filter(|reach| reach.is_finite())
    });
    let found =
        map.locate(point).ok().or_else(|| reaches.into_iter().find_map(|reach| map.locate_within(point, reach).ok()));
    found.ok_or(BadInput::OutOfRange("position"))
}
