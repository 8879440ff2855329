//! Questions for bodies that physics or a player moves. None allocates.

mod edges;
mod pick;
mod ray;
mod slide;
mod steering;

pub use edges::Edge;
pub use ray::Cast;
pub use steering::{Advice, Steer, Steering};

use crate::SectorId;
use crate::filter::Rules;

/// Which sectors a body in `start` may enter. One that a door has closed on can still walk out of the doorway.
fn open_from<'a>(rules: &'a Rules<'a>, start: SectorId) -> impl Fn(SectorId) -> bool + 'a {
    move |sector| rules.is_open(sector) || rules.is_as_open_as(sector, start)
}
