//! Pathfinding for 3D games, over a map that `navbake` has baked.
//!
//! Open a [`Map`], then ask a [`Search`] for a [`Route`]. Points are `[f32; 3]`, at the feet, in the game's own axes
//! and units. No query changes a map. Doors and costs live in a [`Filter`], and [`LiveMaps`] cuts obstacles in.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let map = navcore::Map::open("baked/keep.human.nav")?;
//! let route = map.route([2.0, 0.0, 3.0], [8.0, 0.0, 12.0])?;
//! for corner in route.corners() {
//!     println!("{corner:?}");
//! }
//! # Ok(()) }
//! ```

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod accelerator;
pub mod behaviour;
mod body;
pub mod draw;
mod error;
mod filter;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod geometry;
mod live;
mod locate;
mod map;
mod path;
mod planner;
mod recovery;
#[doc(hidden)]
pub mod replanner;
mod route;
#[doc(hidden)]
pub mod saved;
mod search;
mod trusted;

pub use accelerator::Accelerator;
pub use body::{Advice, Cast, Edge, Steer, Steering};
pub use error::{BadInput, OpenError, PathError};
pub use filter::{Filter, Stretch};
pub use geometry::{ParseUpError, Up};
pub use live::{ChangeError, ChangeId, LiveMaps, OffMeshLink, Volume};
pub use locate::Location;
pub use map::{Area, ChunkId, Map, Portal, PortalId, Sector, SectorId};
#[doc(hidden)]
pub use path::Transit;
pub use path::{Crossing, CustomSegment, Event, Handling, Hint, Path, PathBuilder, PathIterator, Pose, Segment};
pub use planner::{Planner, Ticket};
pub use route::{Leg, Route};
pub use search::{Search, Surroundings};
