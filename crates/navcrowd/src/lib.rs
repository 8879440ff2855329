//! Crowds that avoid each other, on a [`navcore`] map.
//!
//! The same calls give the same positions, bit for bit, on every platform: there is no clock, global state or
//! trigonometry.
//!
//! ```no_run
//! use navcrowd::{Crowd, Unit};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let map = navcore::Map::open("baked/keep.human.nav")?;
//! let (mut crowd, filter) = (Crowd::new(), navcore::Filter::new());
//! let id = crowd.add(&map, [2.0, 0.0, 3.0], Unit::new(0.3, 1.5))?;
//! crowd.member_mut(id)?.go_to([8.0, 0.0, 12.0])?;
//! crowd.update(&map, &filter, 1.0 / 30.0)?;
//! println!("{:?}", crowd.member(id)?.position());
//! # Ok(()) }
//! ```
//!
//! Each module uses only those above it in this list, and a test holds it to that.
//!
//! ```text
//! what a game gives a crowd, and hears from it                 error, event, unit
//! the units that are in each custom portal                     seats
//! the bodies that stand still                                  standing
//! noticing a unit that gets nowhere                            headway
//! one unit: its navigator, its course and its velocity         member
//! the members, by id                                           roster
//! coming to rest round a shared goal                           settle
//! spreading searches over updates                              planning
//! going round bodies, and past queues                          detours
//! avoiding others, and stepping                                motion
//! the order of an update, and saves                            crowd
//! ```

#![no_std]

extern crate alloc;

mod error;
mod event;
mod unit;

mod seats;

mod standing;

mod headway;

mod member;

mod roster;

mod settle;

mod planning;

mod detours;

mod motion;

mod crowd;

pub use crowd::Crowd;
pub use error::CrowdError;
pub use event::CrowdEvent;
pub use member::Member;
pub use navcore::{Blockage, Profile};
pub use roster::MemberId;
pub use unit::Unit;
