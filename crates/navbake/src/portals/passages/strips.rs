//! Stands a few straight, thin sectors for a line of nodes.

use navcore::format::{Surface, TICKS_PER_CELL, TILE_TICKS};
use rapier3d::parry::glamx::DVec2;

use super::Walker;
use crate::sectors::{Sector, height_tolerance, hull};
use crate::{BakeError, Body};

const CELL: f64 = TICKS_PER_CELL as f64;
/// Half the width of a strip, in ticks. It is several times the rounding of a corner, so a strip that is cut keeps an
/// area, and it is 1/64 of the default radius, so a passage needs next to no room for it.
pub(super) const HALF_WIDTH: f64 = 4.0;
/// The most nodes that one strip stands for. It bounds the work of finding the longest that fits.
const LONGEST_RUN: usize = 64;

/// A point that a passage goes through.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    /// In ticks from the map's origin.
    pub at: DVec2,
    pub height: f32,
    /// A strip stays by one tile, so it ends here.
    pub is_on_seam: bool,
}

/// What [`straighten`] makes of some waypoints.
pub(super) enum Strips {
    Made(Vec<Sector>),
    /// No strip leads on from the waypoint with this number.
    StuckAt(usize),
}

/// As few strips as the checker allows, from the first waypoint to the last. Each overlaps the one before.
pub(super) fn straighten(points: &[Waypoint], body: &Body, walker: &mut Walker<'_>) -> Result<Strips, BakeError> {
    let mut strips = Vec::new();
    let mut first = 0;
    loop {
        let furthest = (first + LONGEST_RUN).min(points.len() - 1);
        let mut last = (first + 1..furthest).find(|&at| points[at].is_on_seam).unwrap_or(furthest);
        loop {
            if let Some(strip) = strip(&points[first..=last], body, walker)? {
                strips.push(strip);
                break;
            }
            last -= (last - first).div_ceil(4);
            if last == first {
                return Ok(Strips::StuckAt(first));
            }
        }
        if last == points.len() - 1 {
            return Ok(Strips::Made(strips));
        }
        first = last;
    }
}

/// The rectangle round a straight walk, if one plane serves for the ground and the body can walk along both sides.
fn strip(points: &[Waypoint], body: &Body, walker: &mut Walker<'_>) -> Result<Option<Sector>, BakeError> {
    let (from, to) = (points[0], points[points.len() - 1]);
    let ahead = (to.at - from.at).try_normalize().unwrap_or(DVec2::X) * HALF_WIDTH;
    let sides = [ahead.perp(), -ahead.perp()].map(|aside| [from.at - ahead + aside, to.at + ahead + aside]);
    let corners = hull(sides.as_flattened().iter().map(|corner| corner.round().as_ivec2()).collect());
    // Stored coordinates can be well below a tile's corner, but less than a cell past its far side.
    let greatest = from.at.max(to.at) + 2.0 * HALF_WIDTH;
    let anchor = from.at.midpoint(to.at).max(greatest - (CELL - 1.0));
    let tile = (anchor / f64::from(TILE_TICKS)).floor().as_ivec2().into();
    let mut sector = Sector { tile, corners, base: 0.0, surface: Surface::Flat };
    if !fit_plane(&mut sector, points, body) {
        return Ok(None);
    }
    let tick = f64::from(body.cell) / CELL;
    let in_tile = |at: DVec2, height: f32| {
        let local = ((at - sector.tile_corner().as_dvec2()) * tick).as_vec2();
        [local.x, height, local.y]
    };
    for [start, end] in sides {
        if !walker(tile, [in_tile(start, from.height), in_tile(end, to.height)])? {
            return Ok(None);
        }
    }
    Ok(Some(sector))
}

/// Gives a strip the plane that climbs from its first point to its last. Returns whether that is near enough to all.
fn fit_plane(sector: &mut Sector, points: &[Waypoint], body: &Body) -> bool {
    let (from, to) = (points[0], points[points.len() - 1]);
    // Two points may be a step apart in height and almost at one place. A plane through both would be a wall.
    let run = from.at.distance(to.at).max(CELL / 2.0);
    let rise = f64::from(to.height - from.height) / run * CELL;
    if rise != 0.0 {
        sector.surface = Surface::Plane(((to.at - from.at).normalize_or_zero() * rise).as_vec2().into());
    }
    let errors = points.iter().map(|point| point.height - sector.height(point.at));
    let [least, most] = errors.fold([f32::MAX, f32::MIN], |[least, most], error| [least.min(error), most.max(error)]);
    sector.base = (least + most) / 2.0;
    // As for any sector, the tolerance is measured square to the plane, which lets one plane serve a flight of stairs.
    let tilt = (rise.abs() as f32 / body.cell).min(1.0);
    points.len() <= 2 || most - least <= 2.0 * height_tolerance(body) * (1.0 + tilt * tilt).sqrt()
}
