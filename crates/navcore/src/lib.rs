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
//!
//! The crate is built in layers. Each module uses only those above it in this list, and a test holds it to that.
//!
//! ```text
//! arithmetic, axes and hashes                                  geometry
//! the name of a chunk, and what can go wrong                   chunk_id, error
//! the bytes of files and saves                                 format, shared_source
//! distances that are worked out in advance                     search_tables
//! sectors and portals, read in place                           map
//! from a point to the sector under it                          locate
//! what one unit may use, and at what cost                      filter
//! a corridor of sectors, and the line through it               route
//! finding routes                                               search
//! debug drawing                                                draw
//! obstacles, links, chunks and patches                         edit
//! moving along a route: in time, or by steering                follow
//! a unit's order, its route and its status                     agent
//! choosing where to go                                         behaviour
//! ```

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[doc(hidden)]
pub mod geometry;

mod chunk_id;
mod error;

#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod shared_source;

mod search_tables;

mod map;

mod locate;

mod filter;

mod route;

mod search;

pub mod draw;

mod edit;

mod follow;

mod agent;

pub mod behaviour;

pub use agent::{
    Blockage, Character, Follower, LoadUnits, Navigator, Pilot, Piloted, Planner, Profile, SaveUnits, Ticket,
    UnitReader, UnitWriter, load_units, save_units,
};
pub use chunk_id::ChunkId;
pub use edit::{ChangeError, ChangeId, LiveMaps, OffMeshLink, Volume};
pub use error::{BadInput, LoadError, OpenError, PathError};
pub use filter::{Filter, Stretch};
pub use follow::{
    Advice, Approach, Cast, Crossing, CustomSegment, Edge, Event, Handling, Hint, Launch, Motor, Path, PathBuilder,
    PathIterator, Pose, Segment, Steer, Steering, Transit,
};
pub use geometry::{ParseUpError, Up};
pub use locate::Location;
pub use map::{Area, Map, Portal, PortalId, Sector, SectorId};
pub use route::{Leg, Route};
pub use search::{Body, Search, Surroundings, Target};
pub use search_tables::{SearchTables, SearchTablesBuilder};
