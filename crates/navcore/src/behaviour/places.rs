//! The places that a behaviour chooses among.

use alloc::vec::Vec;

use super::Context;
use crate::geometry::Vec2;
use crate::locate::SectorPoint;
use crate::{BadInput, Location, Map, PathError, SectorId, Surroundings};

/// The most places along each side of one sector.
const MOST_PLACES: u32 = 32;
/// Places are at least their reach over this apart.
const MOST_ACROSS: f32 = 48.0;
/// A behaviour crosses about this many sectors at most in one update, which takes about a millisecond.
pub(super) const BUDGET: u32 = 3000;

/// Places all over a sector, about `spacing` apart. They are for choosing among, so some may repeat.
fn places(
    map: &Map<'_>,
    sector: SectorId,
    near: [f32; 3],
    [reach, spacing]: [f32; 2],
    mut visit: impl FnMut(Location),
) {
    let tables = map.tables();
    let centre = map.frame.local(near).at;
    let ground = tables.ground(sector);
    let [low, high] = [-reach, reach].map(|by| ground.nearest_in_bounds(centre + Vec2::new(by, by)));
    let [columns, rows] =
        [high.x - low.x, high.z - low.z].map(|side| ((side / spacing) as u32).min(MOST_PLACES - 1) + 1);
    for place in 0..columns * rows {
        let [x, z] =
            [(place % columns, columns), (place / columns, rows)].map(|(at, count)| (at as f32 + 0.5) / count as f32);
        let at = ground.nearest(Vec2::new(low.x + (high.x - low.x) * x, low.z + (high.z - low.z) * z));
        visit(map.location(SectorPoint::new(&tables, sector, at)));
    }
}

/// The open ground within a walking distance of a point, or `None` if the point is deep in closed ground or
/// is not loaded.
pub(super) fn surroundings<'a>(
    context: &'a mut Context<'_>,
    centre: [f32; 3],
    reach: f32,
    budget: u32,
) -> Result<Option<Surroundings<'a>>, BadInput> {
    let Context { map, filter, search, .. } = context;
    let Some(centre) = loaded_ground(map, centre)? else { return Ok(None) };
    match search.surroundings_within(map, centre.position(), reach, filter, budget) {
        Err(PathError::BadInput(cause)) => Err(cause),
        found => Ok(found.ok()),
    }
}

/// Places within a walking distance of a point, about `spacing` apart, each with that distance.
pub(super) fn places_around(
    context: &mut Context<'_>,
    centre: [f32; 3],
    [reach, spacing]: [f32; 2],
    budget: u32,
) -> Result<Vec<(Location, f32)>, BadInput> {
    let map = context.map;
    let mut found = Vec::new();
    if let Some(around) = surroundings(context, centre, reach, budget)? {
        let spacing = spacing.max(around.reach() / MOST_ACROSS);
        for (sector, _) in around.sectors() {
            places(map, sector, centre, [reach, spacing], |place| {
                found.extend(around.distance_to(&place).map(|walk| (place, walk)))
            });
        }
    }
    Ok(found)
}

/// As [`Map::nearest_ground`], or `None` if the point's chunk is not loaded.
pub(super) fn loaded_ground(map: &Map<'_>, point: [f32; 3]) -> Result<Option<Location>, BadInput> {
    match map.nearest_ground(point) {
        Err(BadInput::NotLoaded(_)) => Ok(None),
        ground => ground.map(Some),
    }
}
