//! Tells whether a level's faces are wound clockwise, as Godot's and Unity's are in memory.
//!
//! One clockwise solid is the very same triangles as a sealed anticlockwise room. What tells them apart is the ground:
//! a solid stands on ground that is wound as it is, and that ground then seems to face down. So vertical lines through
//! the level vote, and a level with no such sign is taken to be anticlockwise.

use rapier3d::parry::math::Vec3;

use super::crossings::{Crossing, Ray};
use crate::Level;

/// The most lines that vote.
const MOST_COLUMNS: usize = 128;
/// A line goes through a triangle at these shares of its corners, which keeps it off round coordinates.
const THROUGH: [f32; 3] = [0.29, 0.34, 0.37];
/// A triangle's corner is tested this share of the way in toward its middle, clear of any wall that it touches.
const INSET: f32 = 0.02;
/// No line goes through a face whose unit normal has less than this of up or down.
const LEAST_RISE: f32 = 0.1;

/// `up` is a unit vector along an axis.
pub(super) fn is_clockwise(level: &Level, up: Vec3) -> bool {
    let count = level.triangle_count();
    let stride = count.div_ceil(MOST_COLUMNS);
    let is_wall = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().dot(up).abs() < LEAST_RISE;
    let mut signs = Vec::new();
    for first in (0..count).step_by(stride) {
        let mut triangles = (first..count.min(first + stride)).map(|index| level.triangle(index).map(Vec3::from));
        if let Some([a, b, c]) = triangles.find(|&corners| !is_wall(corners)) {
            signs.push(sign(level, a * THROUGH[0] + b * THROUGH[1] + c * THROUGH[2], up));
        }
    }
    let total = |wanted: Sign| signs.iter().filter(|&&sign| sign == wanted).count();
    let Some(lead) = total(Sign::Clockwise).checked_sub(total(Sign::Anticlockwise)) else { return false };
    // Where one ceiling runs out from under another, it looks like ground. Such levels have many more spare ceilings.
    2 * lead > total(Sign::SpareCeiling) || 2 * total(Sign::BareSheet) > signs.len()
}

/// What one vertical line says of the winding.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Clockwise,
    Anticlockwise,
    /// It meets only a sheet that seems to face down. A few such lines may be eaves. If most are, they are a terrain.
    BareSheet,
    /// It ends on a floor, after more ceilings than floors. Rooms that are built of sheets give that, and solids do not.
    SpareCeiling,
    Neither,
}

fn sign(level: &Level, point: Vec3, up: Vec3) -> Sign {
    let crossings: Vec<Crossing> = from_the_sky(level, point, up).collect();
    // How many shells that seem to face inward the line is in.
    let mut depth = 0;
    let mut has_ground = false;
    for (index, crossing) in crossings.iter().enumerate() {
        if let Some(face) = crossing.back.filter(|_| depth > 0 && !has_ground) {
            // A lamp or a grating in a room faces down too. Ground has nothing under it, or reaches out of the shell.
            let is_lowest = index + 1 == crossings.len() && crossing.net_backs >= 0;
            has_ground = is_lowest || reaches_open_sky(level, face, up);
        }
        depth += crossing.net_backs;
        if depth < 0 {
            return Sign::Anticlockwise;
        }
    }
    match &crossings[..] {
        _ if has_ground || are_flush_solids(level, &crossings, up) => Sign::Clockwise,
        [_] if depth > 0 => Sign::BareSheet,
        [.., lowest] if depth > 0 && lowest.net_backs < 0 => Sign::SpareCeiling,
        _ => Sign::Neither,
    }
}

/// Whether a line goes through two shells that overlap in part, with their tops flush and their bottoms not. Slabs of
/// ground are laid so. Rooms are not, since the floor of one would cut through the other.
fn are_flush_solids(level: &Level, crossings: &[Crossing], up: Vec3) -> bool {
    let is_alone_somewhere = |face| over_corners(level, face, up).any(|it| it.back == Some(face) && it.net_backs == 1);
    crossings.iter().map(|it| it.net_backs).eq([2, -1, -1]) && crossings[0].back.is_some_and(is_alone_somewhere)
}

/// A ray down the vertical line through a point, from above the whole level.
fn from_the_sky(level: &Level, point: Vec3, up: Vec3) -> Ray<'_> {
    let [low, high] = level.bounds().map(Vec3::from);
    Ray::new(level, point + up * 2.0 * (high - low).dot(up).abs(), -up)
}

/// Whether nothing is above one of a triangle's corners.
fn reaches_open_sky(level: &Level, triangle: u32, up: Vec3) -> bool {
    over_corners(level, triangle, up).any(|highest| highest.back == Some(triangle) && highest.net_backs > 0)
}

/// The highest crossing at each of a triangle's corners.
fn over_corners(level: &Level, triangle: u32, up: Vec3) -> impl Iterator<Item = Crossing> {
    let corners = level.triangle(triangle as usize).map(Vec3::from);
    let middle = corners.iter().sum::<Vec3>() / 3.0;
    corners.into_iter().filter_map(move |corner| from_the_sky(level, corner.lerp(middle, INSET), up).next())
}
