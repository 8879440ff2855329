//! Cuts ground into nearly convex pieces, along grid lines that start where an outline is concave.
//!
//! Notches are found as in Douglas and Peucker (1973). Short cuts go first, which keeps the pieces squarish.

use rapier3d::parry::glamx::IVec2;

use super::fit::rank;
use super::outline::Run;
use crate::flood::{Grid, Node, Way, flag};

/// Corners within this many cells of a notch are one rounded corner, and one cut serves them all.
const ROUNDING: i32 = 3;
/// What each cell of wall that is left jutting past a cut counts as, in cells of length. It may force another cut.
const JUT_PENALTY: f32 = 60.0;
/// A cut that ends at another notch counts as this share of its length.
const DOUBLE_DUTY: f32 = 0.3;

/// A cut that runs within this many cells of a wall or another cut leaves a sliver, and counts as longer.
const SLIVER: f32 = 4.0;

/// The cosine of a turn that the grid may have made of a right angle.
const RIGHT_ANGLE: f32 = -0.45;

/// A concave corner that is too deep to trim away, and the ways that it could be cut.
pub(super) struct Notch {
    /// How far it juts, in cells.
    pub depth: f32,
    options: Vec<Choice>,
}

#[derive(Clone, Copy)]
struct Choice {
    node: Node,
    way: Way,
    /// How far the walls on either side would still jut past the cut, in cells.
    jut: f32,
    /// The sine of the sharper angle that it makes with those walls.
    sine: f32,
}

/// The corners of `runs` from `first` to `last`, which may be past the end.
fn corners(runs: &[Run], first: usize, last: usize) -> impl Iterator<Item = (usize, IVec2)> + '_ {
    (first..=last).map(|index| (index, runs[index % runs.len()].from))
}

/// How wide a band along the chord from `first` to `last` holds the corners between, and the furthest of them.
fn spread(runs: &[Run], first: usize, last: usize) -> (f32, usize) {
    let [from, to] = [first, last].map(|index| runs[index % runs.len()].from);
    let (mut left, mut right) = ((0, first), (0, first));
    for (index, corner) in corners(runs, first + 1, last - 1) {
        let side = if from == to { corner.distance_squared(from) } else { (to - from).perp_dot(corner - from) };
        (left, right) = (left.max((side, index)), right.max((-side, index)));
    }
    ((left.0 + right.0) as f32 / (to - from).as_vec2().length().max(1.0), left.max(right).1)
}

/// The fewest corners that keep an outline within bands `tolerance` cells wide.
fn simplify(runs: &[Run], tolerance: f32) -> Vec<usize> {
    let count = runs.len();
    let key = |index: &usize| rank(&runs[*index]);
    let (Some(a), Some(b)) = ((0..count).min_by_key(key), (0..count).max_by_key(key)) else { return Vec::new() };
    let (first, second) = (a, if b < a { b + count } else { b });
    let (mut kept, mut pending) = (Vec::new(), vec![(second, first + count), (first, second)]);
    while let Some((from, to)) = pending.pop() {
        match spread(runs, from, to.max(from + 1)) {
            (width, furthest) if width > tolerance => pending.extend([(furthest, to), (from, furthest)]),
            _ => kept.push(from),
        }
    }
    let mut index = 0;
    while index < kept.len() && kept.len() > 3 {
        let [before, _, after] = around(&kept, index, count);
        if spread(runs, before, after).0 <= tolerance || (tolerance > 0.0 && starts_rounded_corner(runs, &kept, index))
        {
            kept.remove(index);
        } else {
            index += 1;
        }
    }
    kept
}

/// A kept corner and those on either side, as rising numbers that may be past the end of the outline.
fn around(kept: &[usize], index: usize, count: usize) -> [usize; 3] {
    let before = if index == 0 { kept[kept.len() - 1] } else { kept[index - 1] + count };
    [before, kept[index] + count, kept.get(index + 1).map_or(kept[0] + 2 * count, |next| next + count)]
}

/// Whether a kept corner and the next are the two ends of one rounded corner, of a right angle or less.
fn starts_rounded_corner(runs: &[Run], kept: &[usize], index: usize) -> bool {
    let [a, b, c] = around(kept, index, runs.len()).map(|at| runs[at % runs.len()].from);
    let d = runs[kept[(index + 2) % kept.len()] % runs.len()].from;
    let [arriving, across, leaving] = [b - a, c - b, d - c];
    let is_concave = arriving.perp_dot(across) < 0 && across.perp_dot(leaving) < 0;
    let cosine = arriving.as_vec2().normalize_or_zero().dot(leaving.as_vec2().normalize_or_zero());
    is_concave && across.abs().max_element() <= ROUNDING && cosine >= RIGHT_ANGLE
}

/// The notches of an outline that are deeper than `tolerance` cells.
pub(super) fn notches(runs: &[Run], tolerance: f32) -> Vec<Notch> {
    let (kept, count) = (simplify(runs, tolerance), runs.len());
    let mut found = Vec::new();
    for index in 0..kept.len() {
        let [before, at, after] = around(&kept, index, count);
        let [a, b, c] = [before, at, after].map(|index| runs[index % count].from);
        let turn = (b - a).perp_dot(c - b);
        if turn < 0 || (turn == 0 && runs[at % count].reflex) {
            let depth = -turn as f32 / (c - a).as_vec2().length().max(1.0);
            found.push(Notch { depth, options: options(runs, [before, at, after]) });
        }
    }
    found.retain(|notch| !notch.options.is_empty());
    found
}

/// Any one concave corner, however shallow.
pub(super) fn any_notch(runs: &[Run]) -> Option<Notch> {
    let at = (0..runs.len()).filter(|&at| runs[at].reflex).min_by_key(|&at| rank(&runs[at]))? + runs.len();
    Some(Notch { depth: 0.0, options: options(runs, [at - 1, at, at + 1]) })
}

fn options(runs: &[Run], [before, at, after]: [usize; 3]) -> Vec<Choice> {
    let (mut found, centre) = (Vec::new(), runs[at % runs.len()].from);
    let nearby = (before + 1).max(at.saturating_sub(2 * ROUNDING as usize))..after.min(at + 2 * ROUNDING as usize + 1);
    let walls = [(before, at), (at, after)].map(|(first, last)| {
        // The straight part of a wall is the part that is outside the rounded corner.
        let point = |index: usize| (runs[index % runs.len()].from - centre).as_vec2();
        let rounded = |index: &usize| (runs[index % runs.len()].from - centre).abs().max_element() <= ROUNDING;
        let from = if first == at { (at..last).take_while(rounded).last().unwrap_or(at) } else { first };
        let to = if last == at { (first + 1..=at).rev().take_while(rounded).last().unwrap_or(at) } else { last };
        let inward = (point(to) - point(from)).perp().normalize_or_zero();
        (inward, (from..=to).map(|index| inward.dot(point(index))).fold(f32::MIN, f32::max))
    });
    for index in nearby {
        let run = runs[index % runs.len()];
        if !run.reflex || (run.from - centre).abs().max_element() > ROUNDING {
            continue;
        }
        for way in [run.way.left(), run.way.back()] {
            let along = IVec2::from(way.offset());
            let side = |(_, corner): (usize, IVec2)| along.perp_dot(corner - run.from);
            // The outline arrives on the cut's left and leaves on its right. What is across the line juts.
            let arriving = corners(runs, before, index).map(side).min().unwrap_or(0);
            let leaving = corners(runs, index, after).map(side).max().unwrap_or(0);
            let sine = [before, after].map(|end| {
                let wall = (runs[end % runs.len()].from - run.from).as_vec2().normalize_or_zero();
                if wall.dot(along.as_vec2()) > 0.0 { wall.perp_dot(along.as_vec2()).abs() } else { 1.0 }
            });
            // A wall that is set in from the cut, and runs beside it, would keep the sector from reaching it.
            let beyond = (run.from - centre + along * ROUNDING).as_vec2();
            let set_in = walls.iter().map(|&(inward, offset)| (offset - inward.dot(beyond)).max(0.0)).sum::<f32>();
            found.push(Choice {
                node: run.node,
                way,
                jut: (leaving - arriving) as f32 + set_in,
                sine: sine[0].min(sine[1]),
            });
        }
    }
    found
}

/// Walks from a node along a grid line, calling `visit` with each edge, until it meets a wall or a cut, or has gone `most` cells.
fn march(grid: &Grid, mut node: Node, way: Way, most: usize, mut visit: impl FnMut(Node, Node)) {
    let both_sides = way.bit(flag::CELLS) | way.right().bit(flag::CELLS);
    for _ in 0..most {
        if grid.flags(node) & (both_sides | way.bit(flag::CUTS)) != both_sides {
            return;
        }
        let next = grid.follow(node, way);
        visit(node, next);
        if grid.flags(next) & (flag::CELLS | flag::CUTS) != flag::CELLS {
            return;
        }
        node = next;
    }
}

impl Notch {
    /// The best cut as things stand, and its score: lower is better.
    fn best(&self, grid: &Grid) -> Option<(f32, Choice)> {
        let score = |choice: &Choice| {
            let (mut length, mut middle, mut end) = (0.0, choice.node, choice.node);
            march(grid, choice.node, choice.way, usize::MAX, |_, next| (length, end) = (length + 1.0, next));
            march(grid, choice.node, choice.way, (length as usize / 2).min(2 * SLIVER as usize), |_, next| {
                middle = next
            });
            let mut duty = if grid.flags(end) & flag::NOTCH == 0 { 1.0 } else { DOUBLE_DUTY };
            for side in [choice.way.left(), choice.way.right()].into_iter().filter(|_| length > 2.0 * SLIVER) {
                let mut room = 0.0;
                march(grid, middle, side, SLIVER as usize, |_, _| room += 1.0);
                duty *= SLIVER / f32::max(room, 1.0);
            }
            let score = (length + 2.0) * duty / choice.sine.max(0.1) + JUT_PENALTY * choice.jut;
            (length > 0.0).then_some((score, *choice))
        };
        self.options.iter().filter_map(score).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether a cut from elsewhere has ended here, and does this notch's job.
    fn is_served(&self, grid: &Grid) -> bool {
        self.good_options().any(|choice| grid.flags(choice.node) & choice.way.bit(flag::CUTS) != 0)
    }

    /// The options that jut hardly more than the best.
    fn good_options(&self) -> impl Iterator<Item = &Choice> {
        let least = self.options.iter().map(|choice| choice.jut).fold(f32::MAX, f32::min);
        self.options.iter().filter(move |choice| choice.jut <= least + 0.5)
    }

    /// Makes the best cut. Returns an edge on each side of it, or `None` if there is no room for one.
    pub(super) fn cut(&self, grid: &mut Grid) -> Option<[(Node, Way); 2]> {
        let (_, Choice { node, way, .. }) = self.best(grid)?;
        let mut edges = Vec::new();
        march(grid, node, way, usize::MAX, |from, to| edges.push((from, to)));
        for &(from, to) in &edges {
            *grid.flags_mut(from) |= way.bit(flag::CUTS);
            *grid.flags_mut(to) |= way.back().bit(flag::CUTS);
        }
        Some([(node, way), (edges[0].1, way.back())])
    }
}

/// Cuts every notch, shortest first, and adds an edge on each side of each cut to `starts`.
pub(super) fn cut_all(grid: &mut Grid, notches: &[Notch], starts: &mut Vec<(Node, Way)>) {
    for choice in notches.iter().flat_map(Notch::good_options) {
        *grid.flags_mut(choice.node) |= flag::NOTCH;
    }
    let mut order: Vec<(f32, &Notch)> = notches.iter().filter_map(|notch| Some((notch.best(grid)?.0, notch))).collect();
    // Ties go by place, and not by the order in which the flood came to the notches.
    let place = |notch: &Notch| grid.cells(notch.options[0].node);
    order.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| place(a.1).cmp(&place(b.1))));
    for (_, notch) in order {
        if !notch.is_served(grid) {
            starts.extend(notch.cut(grid).into_iter().flatten());
        }
    }
}
