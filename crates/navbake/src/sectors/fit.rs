//! Fits a rectangle with clipped corners inside a piece of ground.
//!
//! Every wall of the piece is kept out by some half-plane, so the result lies wholly on tested ground. It trims the
//! ragged edge that a slanted wall leaves on the grid, but keeps the middle of every opening.

use navcore::format::TICKS_PER_CELL;
use rapier3d::parry::glamx::{IVec2, Vec2};

use super::outline::Run;

/// A wall that bends outward by more than this many cells gets a corner of its own.
const BEND: f32 = 1.05;
/// An opening may lose this many cells at an end where it meets a wall.
const OPENING_TRIM: f32 = 3.0;
/// What a side that is lined up with the grid is worth, in cells of lost depth. It makes for plain rectangles.
const SQUARE_BONUS: f32 = 0.25;
/// In cells: rounding.
const SLACK: f32 = 1e-3;
/// A file holds no more corners for a sector.
const MOST_CORNERS: usize = 200;

/// The points where `inward · point >= offset`.
#[derive(Clone, Copy)]
struct HalfPlane {
    inward: Vec2,
    offset: f32,
}

impl HalfPlane {
    /// The half-plane on the left of `along` that just leaves out every point of a wall.
    fn clearing(along: Vec2, wall: &[Vec2]) -> Self {
        let inward = along.perp().normalize();
        Self { inward, offset: wall.iter().map(|point| inward.dot(*point)).fold(f32::MIN, f32::max) }
    }

    fn outside_by(&self, point: Vec2) -> f32 {
        self.offset - self.inward.dot(point)
    }

    fn clip(&self, polygon: &mut Vec<Vec2>) {
        if polygon.iter().all(|&corner| self.outside_by(corner) <= SLACK) {
            return;
        }
        let old = std::mem::replace(polygon, Vec::with_capacity(8));
        let crossing = |from: Vec2, to: Vec2, _| {
            let before = self.outside_by(from);
            from.lerp(to, before / (before - self.outside_by(to)))
        };
        let beyond = |corner: Vec2| self.outside_by(corner).into();
        navcore::geometry::clip(&old, SLACK.into(), beyond, crossing, |corner| polygon.push(corner));
    }
}

/// The corners, in ticks, of a sector that leaves no corner of `runs` more than `tolerance` cells away.
pub(super) fn fit(runs: &[Run], tolerance: f32) -> Option<Vec<IVec2>> {
    let [low, high] =
        runs.iter().fold([IVec2::MAX, IVec2::MIN], |[low, high], run| [low.min(run.from), high.max(run.from)]);
    let rectangle = [low, IVec2::new(high.x, low.y), high, IVec2::new(low.x, high.y)];
    if !runs.iter().any(|run| run.reflex) {
        return Some(rectangle.map(|corner| corner * TICKS_PER_CELL).into());
    }
    // Rounding settles the ties between sides. Working from the piece's own corner makes it settle them alike wherever
    // the tile's corner is, so that a rebake gives the outline that a whole bake does.
    let runs: &[Run] = &Vec::from_iter(runs.iter().map(|&run| Run { from: run.from - low, ..run }));
    let polygon = rectangle.map(|corner| (corner - low).as_vec2()).into();
    let mut fitter = Fitter { polygon, kept: must_keep(runs), runs, tolerance };
    // Starting after an opening, or at a corner of the bounds, leaves no wall split across the end of the list.
    let first = (0..runs.len()).min_by_key(|&at| (!runs[at].open, rank(&runs[at])))?;
    let mut wall = Vec::new();
    for (index, run) in runs.iter().cycle().skip(first).take(runs.len() + 1).enumerate() {
        let (corner, before) = (run.from.as_vec2(), &runs[(first + index + runs.len() - 1) % runs.len()]);
        if run.reflex && !run.open && !before.open && index % runs.len() != 0 {
            // Three corners of the missing cell are tested, so the half of it between them is safe.
            push_corner(&mut wall, corner - before.direction().as_vec2());
            push_corner(&mut wall, corner + run.direction().as_vec2());
        } else {
            push_corner(&mut wall, corner);
        }
        if run.open || index == runs.len() {
            fitter.keep_out(&wall)?;
            wall.clear();
        }
        if run.open {
            HalfPlane::clearing(run.direction().as_vec2(), &[corner]).clip(&mut fitter.polygon);
        }
    }
    let corners = rounded(&fitter.polygon);
    let polygon: Vec<Vec2> = corners.iter().map(|corner| corner.as_vec2() / TICKS_PER_CELL as f32).collect();
    let fits = (3..=MOST_CORNERS).contains(&corners.len())
        && fitter.kept.iter().all(|&point| distance(&polygon, point) <= 2.0 / TICKS_PER_CELL as f32)
        && runs.iter().all(|run| fitter.may_lose(run.from.as_vec2(), distance(&polygon, run.from.as_vec2())));
    fits.then(|| corners.into_iter().map(|corner| corner + low * TICKS_PER_CELL).collect())
}

/// Orders the runs of an outline from its lowest corner to its highest, wherever its tracing began.
pub(super) fn rank(run: &Run) -> [i32; 2] {
    [run.from.element_sum(), run.from.x]
}

/// Adds a corner to a wall, merging it with a straight stretch.
fn push_corner(wall: &mut Vec<Vec2>, corner: Vec2) {
    match wall[..] {
        [.., last] if last == corner => {}
        [.., before, ref mut last] if (*last - before).perp_dot(corner - *last) == 0.0 => *last = corner,
        _ => wall.push(corner),
    }
}

/// The ends of the part of each opening that the sector must reach. Both sectors at a cut keep its middle.
fn must_keep(runs: &[Run]) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.open) {
        let trim = |neighbour: usize| match runs[neighbour % runs.len()].open {
            true => 0.0,
            false => OPENING_TRIM.min(run.length as f32 / 2.0 - 0.25),
        };
        let along = [trim(index + runs.len() - 1), run.length as f32 - trim(index + 1)];
        kept.extend(along.map(|along| run.from.as_vec2() + run.direction().as_vec2() * along));
    }
    kept
}

struct Fitter<'a> {
    runs: &'a [Run],
    polygon: Vec<Vec2>,
    kept: Vec<Vec2>,
    tolerance: f32,
}

impl Fitter<'_> {
    /// Whether a point may be left `depth` outside. The flare at a rounded corner may: it is close to the next sector.
    fn may_lose(&self, point: Vec2, depth: f32) -> bool {
        let is_close = |run: &Run| {
            let (from, to) = (run.from.as_vec2(), (run.from + run.direction() * run.length).as_vec2());
            point.distance(point.clamp(from.min(to), from.max(to))) <= self.tolerance
        };
        depth <= self.tolerance
            || (depth <= OPENING_TRIM + SLACK && self.runs.iter().any(|run| run.open && is_close(run)))
    }

    /// Clips the polygon until it is clear of a wall. `None` if that would lose too much.
    fn keep_out(&mut self, wall: &[Vec2]) -> Option<()> {
        let &[from, ref between @ .., to] = wall else { return Some(()) };
        let outward = |point: Vec2| {
            if from == to { point.distance(from) } else { (point - from).perp_dot((to - from).normalize()) }
        };
        let bend = (1..).zip(between).map(|(index, &point)| (outward(point), index)).max_by(|a, b| a.0.total_cmp(&b.0));
        let bend = bend.filter(|&(depth, _)| depth > SLACK);
        let side = bend.is_none_or(|(depth, _)| depth <= BEND && from != to).then(|| self.best_side(wall)).flatten();
        match (side, bend) {
            (Some(side), _) => side.clip(&mut self.polygon),
            (None, Some((_, index))) => {
                self.keep_out(&wall[..=index])?;
                self.keep_out(&wall[index..])?;
            }
            (None, None) => return None,
        }
        Some(())
    }

    /// The one side that clears a nearly straight wall with least loss. It runs along the grid or the wall's hull.
    fn best_side(&self, wall: &[Vec2]) -> Option<HalfPlane> {
        let (from, to) = (wall[0], wall[wall.len() - 1]);
        let mut hull: Vec<Vec2> = Vec::with_capacity(8);
        for &point in wall {
            while let [.., before, last] = hull[..]
                && (last - before).perp_dot(point - last) >= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        let square = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let directions = hull.windows(2).map(|pair| pair[1] - pair[0]).chain(square);
        let scored = directions.filter(|along| along.dot(to - from) > 0.0).filter_map(|along| {
            let side = HalfPlane::clearing(along, wall);
            let deepest = wall.iter().map(|&point| side.outside_by(point)).fold(0.0, f32::max);
            let allowed = wall.iter().all(|&point| self.may_lose(point, side.outside_by(point)))
                && self.kept.iter().all(|&point| side.outside_by(point) <= SLACK);
            let bonus = if along.x == 0.0 || along.y == 0.0 { SQUARE_BONUS } else { 0.0 };
            allowed.then_some((side.outside_by((from + to) / 2.0) + deepest / 2.0 - bonus, side))
        });
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, side)| side)
    }
}

/// How far a point is outside a convex polygon.
fn distance(polygon: &[Vec2], point: Vec2) -> f32 {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| (point - from, to - from));
    let facing = sides.filter(|(offset, side)| side.perp_dot(*offset) < 0.0);
    let away =
        facing.map(|(offset, side)| offset.distance(side * (offset.dot(side) / side.length_squared()).clamp(0.0, 1.0)));
    away.reduce(f32::min).unwrap_or(0.0)
}

/// A polygon's corners in whole ticks.
fn rounded(polygon: &[Vec2]) -> Vec<IVec2> {
    strictly_convex(polygon.iter().map(|&corner| (corner * TICKS_PER_CELL as f32).round().as_ivec2()).collect())
}

/// Leaves out each corner that rounding has made straight or concave.
pub(crate) fn strictly_convex(mut corners: Vec<IVec2>) -> Vec<IVec2> {
    let is_flat = |corners: &[IVec2], at: usize| {
        let [before, here, after] =
            [corners.len() - 1, 0, 1].map(|shift| corners[(at + shift) % corners.len()].as_dvec2());
        (here - before).perp_dot(after - here) <= 0.0
    };
    while let Some(at) = (0..corners.len()).find(|&at| is_flat(&corners, at)) {
        corners.remove(at);
    }
    corners
}
