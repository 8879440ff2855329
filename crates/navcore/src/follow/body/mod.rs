//! Questions for bodies that physics or a player moves. None allocates.

mod edges;
mod pick;
mod ray;
mod slide;

pub use edges::Edge;
pub use ray::Cast;

use crate::filter::Rules;
use crate::locate::{Neighbourhood, SectorPoint};
use crate::{BadInput, Location, SectorId};

/// The most sectors that are looked for at one point.
const TOUCHING: usize = 8;

/// Where a body starts from. One that stands against a closed door is on a border, and may have been located on either
/// side of it. It counts as outside, or it could walk through.
#[inline]
fn start_of(rules: &Rules<'_>, location: &Location) -> Result<SectorPoint, BadInput> {
    let tables = &rules.tables;
    let place = rules.map.place_of(tables, location)?;
    if !rules.closes_anything() || rules.is_open(place.sector) {
        return Ok(place);
    }
    let reach = rules.map.nearness(tables, place.point());
    let mut around = Neighbourhood::<TOUCHING>::new(place.sector, place.at);
    let mut touched = core::iter::from_fn(|| around.next(tables, reach, &|sector| !tables.is_covered(sector)));
    let outside = touched.find(|&(_, sector)| rules.is_open(sector));
    Ok(outside.map_or(place, |(_, sector)| SectorPoint::new(tables, sector, tables.ground(sector).nearest(place.at))))
}

/// Which sectors a body in `start` may enter. One that a door has closed on can still walk out of the doorway.
fn open_from<'a>(rules: &'a Rules<'a>, start: SectorId) -> impl Fn(SectorId) -> bool + 'a {
    move |sector| rules.is_open(sector) || rules.is_as_open_as(sector, start)
}
