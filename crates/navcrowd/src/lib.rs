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
//! navcore::behaviour::Mover::go_to(crowd.member_mut(id)?, [8.0, 0.0, 12.0])?;
//! crowd.update(&map, &filter, 1.0 / 30.0)?;
//! println!("{:?}", crowd.member(id)?.position());
//! # Ok(()) }
//! ```

#![no_std]

extern crate alloc;

mod crowd;
mod error;
mod event;
mod headway;
mod member;
mod motion;
mod planning;
mod profile;
mod roster;
mod seats;
mod settle;
mod unit;

pub use crowd::Crowd;
pub use error::CrowdError;
pub use event::{Blockage, CrowdEvent};
pub use member::Member;
pub use profile::Profile;
pub use roster::MemberId;
pub use unit::Unit;
