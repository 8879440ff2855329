//! Gives a narrow sector back the ground that the grid takes from it along a slanted wall.
//!
//! A fitted side runs inside the staircase of nodes, up to a cell short of where the body can stand. That is little in
//! a room, and much of a corridor. So the side is moved out, and the checker is asked about the new outline.
//!
//! ```text
//!   ######################## wall
//!        c---------------d   the new side: the body is walked from a, by c and d, to b
//!       / o     o     o  |   nodes
//!      a-----------------b   the fitted side, which has an opening at b
//! ```
//!
//! The strip that is gained is thinner than a radius, and the body fits all round it. So it fits everywhere inside.

mod prober;

use std::ops::RangeInclusive;

use navcore::format::{Surface, TICKS_PER_CELL, TILE_TICKS};
use rapier3d::parry::glamx::{DVec2, IVec2};

use super::{Opening, Pieces, Sector, hull, nearest_between};
use crate::Body;
use crate::flood::CheckedTile;
use prober::Prober;

const CELL: f64 = TICKS_PER_CELL as f64;
/// In ticks: the widths of the sectors that are widened. A thinner one is a link in a chain of passages, and a wider
/// one has too little to gain for the questions that it costs.
const WIDTHS: RangeInclusive<f64> = 1.5 * CELL..=10.0 * CELL;
/// In ticks. A shorter side is a clipped corner, and not a wall.
const SHORTEST_WALL: f64 = 8.0 * CELL;
/// In ticks. Slanted sides that bend by less than this are one wall.
const BEND: f64 = 0.6 * CELL;
/// In ticks. A wall is left alone if it would move less than this, on average.
const LEAST_GAIN: f64 = 0.2 * CELL;
/// In ticks: how far from its ends a wall's room is measured, clear of the walls that meet it there.
const INSET: f64 = 2.0 * CELL;
/// The shares of the room that are tried. The first leaves a little for rounding, and the second for a rough wall.
const SHARES: [f64; 2] = [0.95, 0.5];

/// One or more slanted sides of a sector, taken as straight.
#[derive(Clone, Copy)]
struct Wall {
    /// With the sector on the left.
    ends: [IVec2; 2],
    /// For each end, whether an opening starts there. Such an end moves along the opening. Any other stays where it
    /// is: in a corner against the wall, it would be a poor place to jump from.
    is_open: [bool; 2],
}

/// Moves out the long slanted sides of a tile's narrow sectors, and the ends of their openings with them.
pub(crate) fn widen(pieces: &mut Pieces, tile: &mut CheckedTile<'_>) {
    let body = tile.context.body;
    let is_bounded = tile.context.settings.bounds.is_some();
    let mut prober = Prober { checker: tile.checker(), body: &body };
    let mut boxes: Vec<[IVec2; 2]> = pieces.sectors.iter().map(Sector::bounds).collect();
    for number in 0..boxes.len() {
        for ends in walls(&pieces.sectors[number]) {
            let sector = &pieces.sectors[number];
            let is_open_at =
                |end: IVec2| pieces.openings.iter().any(|it| it.sector == number && it.ends.contains(&end));
            let wall = Wall { ends, is_open: ends.map(is_open_at) };
            // A sector's own box is known to be within the bounds of the bake.
            let corner = sector.tile_corner();
            let limits = if is_bounded { boxes[number] } else { [corner, corner + TILE_TICKS] };
            let Some(wider) = widened(&mut prober, sector, wall, limits) else { continue };
            let [low, high] = wider.bounds();
            let is_near = |other: usize| boxes[other][0].cmplt(high).all() && low.cmplt(boxes[other][1]).all();
            let mut others = (0..boxes.len()).filter(|&other| other != number && is_near(other));
            if others.any(|other| overlap(&wider, &pieces.sectors[other], &body)) {
                continue;
            }
            let own = pieces.openings.iter_mut().filter(|opening| opening.sector == number);
            own.for_each(|opening| lengthen(opening, wall, &wider));
            boxes[number] = [low, high];
            pieces.sectors[number] = wider;
        }
    }
}

/// The ends of each wall that is worth moving. A patch has no heights beyond its nodes, so it has none.
fn walls(sector: &Sector) -> Vec<[IVec2; 2]> {
    let mut walls: Vec<[IVec2; 2]> = Vec::new();
    if matches!(sector.surface, Surface::Patch(_)) {
        return walls;
    }
    // No straight slanted wall goes on through the leftmost corner, so starting there splits none.
    let mut sides: Vec<[IVec2; 2]> = sector.sides().collect();
    let leftmost = (0..sides.len()).min_by_key(|&side| sides[side][0].to_array());
    sides.rotate_left(leftmost.unwrap_or(0));
    for [from, to] in sides.into_iter().filter(|[from, to]| from.cmpne(*to).all()) {
        let bend = |start: IVec2| nearest_between([start, to].map(DVec2::from), from.into()).distance(from.into());
        match walls.last_mut() {
            Some([start, end]) if *end == from && bend(*start) <= BEND => *end = to,
            _ => walls.push([from, to]),
        }
    }
    walls.retain(|&[from, to]| {
        let along = (to - from).as_dvec2();
        let depths = sector.corners.iter().map(|corner| along.perp_dot((corner - from).as_dvec2()));
        along.length() >= SHORTEST_WALL && WIDTHS.contains(&(depths.fold(0.0, f64::max) / along.length()))
    });
    walls
}

/// A sector with one of its walls moved out, within `limits`, if the body fits there.
fn widened(prober: &mut Prober<'_>, sector: &Sector, wall: Wall, limits: [IVec2; 2]) -> Option<Sector> {
    let rest = rest_of_outline(sector, wall)?;
    let [from, to] = wall.ends.map(DVec2::from);
    let along = (to - from).normalize();
    let outward = -along.perp();
    let room = [from + along * INSET, to - along * INSET].map(|at| prober.room(sector, at, outward));
    SHARES.into_iter().filter(|share| share * room[0].midpoint(room[1]) >= LEAST_GAIN).find_map(|share| {
        let line = [from + outward * (share * room[0]), to + outward * (share * room[1])];
        let wider = Sector { corners: outline(&rest, wall, line, limits), ..sector.clone() };
        let way = way_round_strip(&rest, &wider.corners).filter(|_| wider.area() > sector.area())?;
        way.windows(2).all(|leg| prober.walks(sector, leg[0].into(), leg[1].into())).then_some(wider)
    })
}

/// The corners from a wall's end round to its start. `None` if the moving of another wall has taken either away.
fn rest_of_outline(sector: &Sector, wall: Wall) -> Option<Vec<IVec2>> {
    let place_of = |corners: &[IVec2], end: IVec2| corners.iter().position(|&corner| corner == end);
    let mut corners = sector.corners.clone();
    corners.rotate_left(place_of(&sector.corners, wall.ends[1])?);
    corners.truncate(place_of(&corners, wall.ends[0])? + 1);
    (corners.len() > 2).then_some(corners)
}

/// The corners of the convex shape that the `rest` of an outline makes with `line` in place of a wall.
fn outline(rest: &[IVec2], wall: Wall, line: [DVec2; 2], limits: [IVec2; 2]) -> Vec<IVec2> {
    let beyond = |[from, to]: [DVec2; 2], at: DVec2| (at - from).perp_dot(to - from);
    let mut sides: Vec<[DVec2; 2]> = rest.windows(2).map(|side| [side[0].into(), side[1].into()]).collect();
    sides.push(line);
    let inset = (line[1] - line[0]).normalize() * INSET;
    let bevels = [[wall.ends[0].into(), line[0] + inset], [line[1] - inset, wall.ends[1].into()]];
    for (bevel, is_open) in bevels.into_iter().zip(wall.is_open) {
        // A bevel that would cut into the sector is not needed: the next side leaves the wall more gently.
        if !is_open && rest.iter().all(|&corner| beyond(bevel, corner.into()) < 1.0) {
            sides.push(bevel);
        }
    }
    let [low, high] = limits.map(DVec2::from);
    let mut outline = vec![low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)];
    for side in sides {
        let whole = std::mem::take(&mut outline);
        navcore::geometry::clip(&whole, 0.0, |at| beyond(side, at), DVec2::lerp, |corner| outline.push(corner));
    }
    hull(outline.iter().map(|corner| corner.round().as_ivec2()).collect())
}

/// The way from the start of the old wall, along the new sides, to its end.
///
/// `None` if rounding has moved a corner that is not on the wall.
fn way_round_strip(rest: &[IVec2], wider: &[IVec2]) -> Option<Vec<IVec2>> {
    let &[end, ref unmoved @ .., start] = rest else { return None };
    let mut corners = wider.to_vec();
    corners.rotate_left(wider.iter().position(|corner| Some(corner) == unmoved.first())?);
    let mut way = [&[start], corners.strip_prefix(unmoved)?, &[end]].concat();
    way.dedup();
    Some(way)
}

/// An opening that ended at a wall which has moved goes on to the new corner.
fn lengthen(opening: &mut Opening, wall: Wall, wider: &Sector) {
    let [from, to] = opening.ends;
    let along = (to - from).signum();
    let on_line = wider.corners.iter().copied().filter(|&corner| along.perp_dot(corner - from) == 0);
    let first = on_line.clone().min_by_key(|&corner| along.dot(corner - from)).filter(|_| from == wall.ends[1]);
    let last = on_line.max_by_key(|&corner| along.dot(corner - from)).filter(|_| to == wall.ends[0]);
    opening.ends = [first.unwrap_or(from), last.unwrap_or(to)];
}

/// Whether two sectors may share ground. They do not if they are on different floors, or a side of one parts them.
fn overlap(one: &Sector, other: &Sector, body: &Body) -> bool {
    let is_outside = |[from, to]: [IVec2; 2], at: IVec2| (to - from).as_dvec2().perp_dot((at - from).into()) <= 0.0;
    let is_clear_of = |own: &Sector, far: &Sector| {
        own.heights()[0] > far.heights()[1] + body.same_floor()
            || own.sides().any(|side| far.corners.iter().all(|&corner| is_outside(side, corner)))
    };
    !is_clear_of(one, other) && !is_clear_of(other, one)
}
