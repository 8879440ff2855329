//! Small parts for a game's own AI: go to, follow, flee, patrol, wander and hunt.
//!
//! A behaviour only chooses where to go. A [`Mover`] gets there: a [`Walker`], a crowd's member, or a
//! [`Navigator`](crate::Navigator) that drives a type of the game's own. Each frame, the game updates whichever
//! behaviour it likes, then the mover, and it may change behaviour at any time.
//! Distances are in game units. A point that is not finite, or a negative distance or time, is an error.
//!
//! ```no_run
//! use navcore::behaviour::{Context, Patrol, Walker, Waypoint};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let map = navcore::Map::open("baked/keep.human.nav")?;
//! let filter = navcore::Filter::new();
//! let mut search = navcore::Search::new();
//! let mut planner = navcore::Planner::new();
//! let mut guard = Walker::new(&map, [2.0, 0.0, 3.0], 1.5, navcore::PathBuilder::new())?;
//! let mut patrol = Patrol::new([Waypoint::new([2.0, 0.0, 3.0]), Waypoint::new([8.0, 0.0, 12.0]).wait(4.0)])?;
//! loop {
//!     patrol.update(&mut guard, &mut Context::new(&map, &filter, &mut search, 1.0 / 60.0)?)?;
//!     planner.run(&map, 2000);
//!     let pose = guard.update(&map, &filter, &mut planner, 1.0 / 60.0)?;
//! }
//! # }
//! ```

mod flee;
mod follow;
mod hunt;
mod patrol;
mod places;
mod wander;

pub use crate::agent::{Mover, Status, Walker};
pub use flee::Flee;
pub use follow::Follow;
pub use hunt::Hunt;
pub use patrol::{Patrol, Waypoint};
pub use wander::Wander;

use crate::{BadInput, Filter, Map, Search};

/// What a behaviour needs for one frame. Make one each frame, and lend it to every unit's behaviour in turn.
#[derive(Debug)]
pub struct Context<'a> {
    map: &'a Map<'a>,
    filter: &'a Filter,
    search: &'a mut Search,
    seconds: f32,
}

impl<'a> Context<'a> {
    /// `search` is scratch memory, for choosing places. Fails if the frame's `seconds` are negative or not finite.
    pub fn new(map: &'a Map<'_>, filter: &'a Filter, search: &'a mut Search, seconds: f32) -> Result<Self, BadInput> {
        BadInput::check_amount("time step", seconds)?;
        Ok(Self { map, filter, search, seconds })
    }
}
