//! One unit's order, its route and its status, and the planner that many units share.

mod character;
mod mover;
mod navigator;
mod pilot;
mod planner;
mod profile;
mod record;
mod saving;
mod walker;

pub use character::Character;
pub use mover::{Blockage, Mover, Status};
pub use navigator::{Follower, Navigator};
pub use pilot::{Pilot, Piloted};
pub use planner::{Planner, Ticket};
pub use profile::Profile;
pub(crate) use saving::saved_as_a_record;
pub use saving::{LoadUnits, SaveUnits, UnitReader, UnitWriter, load_units, save_units};
pub use walker::Walker;
