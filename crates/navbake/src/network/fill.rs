//! Adds ground to a network where it has none, with a border wherever the new ground touches the old.

use rapier3d::parry::glamx::{DVec2, IVec2};

use super::Network;
use crate::sectors::{Border, Sector, hull};

/// In ticks: a corner is rounded to a tick, so it may be half a tick's diagonal off the side that it was cut on.
const TOUCH: f64 = 0.75;
/// In ticks. What is narrower is the rounding of a cut, and no ground or border.
const LEAST_WIDTH: f64 = 1.2;
/// In ticks. A piece that is no longer than this is a corner left over, and is kept only if it joins two sectors.
const SCRAP: f64 = 24.0;

impl Network {
    /// Adds the parts of a sector that no other covers, on the floor within `same_floor` of its height.
    pub(crate) fn fill_in(&mut self, whole: &Sector, same_floor: f32) {
        let [low, high] = whole.bounds().map(|corner| corner.as_dvec2());
        let mut near: Vec<usize> = self.meeting([low - TOUCH, high + TOUCH]).collect();
        let mut pieces = vec![whole.corners.clone()];
        for old in near.iter().map(|&old| &self.sectors[old]) {
            let is_level = |at: DVec2| (old.height(at) - whole.height(at)).abs() <= same_floor;
            pieces = pieces.into_iter().flat_map(|piece| subtract(piece, old, is_level)).collect();
        }
        pieces.sort_by(|a, b| length(b).total_cmp(&length(a)));
        for corners in pieces {
            let piece = Sector { corners, ..whole.clone() };
            let touch = |&old: &usize| Some((old, shared_stretch(&piece, &self.sectors[old], same_floor)?));
            let touches: Vec<(usize, [IVec2; 2])> = near.iter().filter_map(touch).collect();
            if length(&piece.corners) <= SCRAP && piece.corners != whole.corners && !self.joins_anew(&touches) {
                continue;
            }
            let added = self.add_sector(piece);
            near.push(added);
            for (old, ends) in touches {
                self.add_border(Border { ends, sectors: [added, old] });
            }
        }
    }

    /// Whether some sectors, each touched along a stretch, are not already joined close by.
    fn joins_anew(&self, touches: &[(usize, [IVec2; 2])]) -> bool {
        let place = |&(sector, [from, to]): &(usize, [IVec2; 2])| (sector, from.as_dvec2().midpoint(to.as_dvec2()));
        touches.windows(2).any(|pair| !self.is_walk_within(place(&pair[0]), place(&pair[1]), 4.0 * SCRAP))
    }
}

/// The convex pieces of an outline that lie outside a sector, the longest cut off first. `is_level` says whether the
/// two are on one floor at a point.
fn subtract(outline: Vec<IVec2>, sector: &Sector, is_level: impl Fn(DVec2) -> bool) -> Vec<Vec<IVec2>> {
    // What they share is not rounded: a sharp tip has no width, but may still reach well into the other.
    let shared = sector.sides().fold(outline.iter().map(|corner| corner.as_dvec2()).collect(), |rest: Vec<_>, side| {
        exactly_left_of(&rest, side)
    });
    let centre = shared.iter().sum::<DVec2>() / shared.len() as f64;
    let is_deep = |&at: &DVec2| depth(&sector.corners, at).max(depth(&outline, at)) > TOUCH;
    let overlaps = has_width(&rounded(&shared)) || shared.iter().chain([&centre]).any(is_deep);
    if !overlaps || !is_level(centre) {
        return vec![outline];
    }
    let mut pieces = Vec::new();
    let mut rest = outline;
    let mut sides: Vec<[IVec2; 2]> = sector.sides().collect();
    loop {
        let outside = sides.iter().map(|&[from, to]| left_of(&rest, [to, from])).enumerate();
        let wide = outside.filter(|(_, piece)| has_width(piece));
        let Some((side, piece)) = wide.max_by(|a, b| area(&a.1).total_cmp(&area(&b.1))) else { return pieces };
        pieces.push(piece);
        rest = left_of(&rest, sides.swap_remove(side));
    }
}

/// The part of a convex outline that is on the left of a line, in whole ticks. It is empty if nothing is.
fn left_of(outline: &[IVec2], line: [IVec2; 2]) -> Vec<IVec2> {
    let whole: Vec<DVec2> = outline.iter().map(|corner| corner.as_dvec2()).collect();
    let part = exactly_left_of(&whole, line);
    if part == whole { outline.to_vec() } else { rounded(&part) }
}

fn exactly_left_of(outline: &[DVec2], [from, to]: [IVec2; 2]) -> Vec<DVec2> {
    let beyond = |corner: DVec2| (corner - from.as_dvec2()).perp_dot((to - from).as_dvec2());
    let mut part = Vec::new();
    navcore::geometry::clip(outline, 0.0, beyond, DVec2::lerp, |corner| part.push(corner));
    part
}

fn rounded(outline: &[DVec2]) -> Vec<IVec2> {
    hull(outline.iter().map(|corner| corner.round().as_ivec2()).collect())
}

/// Where two sectors touch on one floor, from right to left on leaving the first.
fn shared_stretch(first: &Sector, second: &Sector, same_floor: f32) -> Option<[IVec2; 2]> {
    let on = |corner: &&IVec2, other: &Sector| other.nearest(corner.as_dvec2()).distance(corner.as_dvec2()) <= TOUCH;
    let own = first.corners.iter().filter(|corner| on(corner, second));
    let points: Vec<IVec2> = own.chain(second.corners.iter().filter(|corner| on(corner, first))).copied().collect();
    let pairs = points.iter().flat_map(|&a| points.iter().map(move |&b| [a, b]));
    let [a, b] = pairs.max_by_key(|[a, b]| a.distance_squared(*b))?;
    let (along, centre) = ((b - a).as_dvec2(), middle(&[a, b]));
    if along.length() < LEAST_WIDTH || (first.height(centre) - second.height(centre)).abs() > same_floor {
        return None;
    }
    let first_is_left = along.perp_dot(middle(&first.corners) - middle(&second.corners)) > 0.0;
    Some(if first_is_left { [a, b] } else { [b, a] })
}

/// How far a point is inside an outline.
fn depth(outline: &[IVec2], point: DVec2) -> f64 {
    let inside = |(&from, &to): (&IVec2, &IVec2)| (to - from).as_dvec2().normalize().perp_dot(point - from.as_dvec2());
    outline.iter().zip(outline.iter().cycle().skip(1)).map(inside).fold(f64::MAX, f64::min)
}

fn middle(outline: &[IVec2]) -> DVec2 {
    outline.iter().map(|corner| corner.as_dvec2()).sum::<DVec2>() / outline.len() as f64
}

fn area(outline: &[IVec2]) -> f64 {
    let from_first = |corner: IVec2| (corner - outline[0]).as_dvec2();
    outline.windows(2).map(|pair| from_first(pair[0]).perp_dot(from_first(pair[1]))).sum::<f64>() / 2.0
}

/// The distance between the two corners that are furthest apart.
fn length(outline: &[IVec2]) -> f64 {
    let squares = outline.iter().flat_map(|&a| outline.iter().map(move |&b| (a - b).as_dvec2().length_squared()));
    squares.fold(0.0, f64::max).sqrt()
}

/// Whether an outline is more than the rounding of a cut.
fn has_width(outline: &[IVec2]) -> bool {
    let width = |(&from, &to): (&IVec2, &IVec2)| {
        let along = (to - from).as_dvec2().normalize();
        outline.iter().map(|&corner| along.perp_dot((corner - from).as_dvec2())).fold(0.0, f64::max)
    };
    outline.len() > 2 && outline.iter().zip(outline.iter().cycle().skip(1)).all(|side| width(side) >= LEAST_WIDTH)
}

#[cfg(test)]
mod tests {
    use navcore::format::Surface;

    use super::*;

    fn sector(corners: &[[i32; 2]]) -> Sector {
        Sector {
            tile: [0; 2],
            corners: hull(corners.iter().map(|&corner| corner.into()).collect()),
            base: 0.0,
            surface: Surface::Flat,
        }
    }

    #[test]
    fn a_strip_keeps_out_of_a_tip_that_is_narrower_than_a_tick() {
        let tip = sector(&[[0, -128], [6656, 0], [0, 128]]);
        for start in 6620..6650 {
            let strip = sector(&[[start - 100, 100], [start + 100, -100], [start + 112, -100], [start - 88, 100]]);
            let pieces = subtract(strip.corners, &tip, |_| true);
            let on_axis = DVec2::new(f64::from(start) + 6.0, 0.0);
            assert!(pieces.len() == 2 && pieces.iter().all(|piece| depth(piece, on_axis) <= TOUCH), "{start}");
        }
    }
}
