//! Describes the ground under a sector as cheaply as it can: flat, as a plane, or as a patch of samples.

use nalgebra::{Matrix3, Vector3};
use navcore::format::{Patch, Surface};
use rapier3d::parry::glamx::{IVec2, Vec4};

use super::outline::Run;
use crate::Body;
use crate::flood::{Grid, Way, flag};

/// Stored heights stay within this many agent heights of the ground.
const TOLERANCE: f32 = 1.0 / 22.0;
/// Ground whose heights span this share of the tolerance is flat.
const FLAT: f32 = 0.25;
/// The coarsest rounding of a patch's samples, as a share of the tolerance.
const QUANTUM: f32 = 0.3;

/// How far a stored height may be from the ground.
pub(crate) fn tolerance(body: &Body) -> f32 {
    TOLERANCE * body.height
}

/// The heights of a piece's nodes, over its bounds.
#[derive(Default)]
pub(super) struct Field {
    /// In cells from the tile's corner.
    low: IVec2,
    pub width: usize,
    pub heights: Vec<f32>,
    /// For each row, the first and last columns that hold nodes. Heights outside them repeat the nearest.
    pub rows: Vec<[usize; 2]>,
}

impl Field {
    /// Reads the nodes inside an outline.
    pub(super) fn gather(&mut self, grid: &Grid, runs: &[Run]) {
        let [low, high] =
            runs.iter().fold([IVec2::MAX, IVec2::MIN], |[low, high], run| [low.min(run.from), high.max(run.from)]);
        let [width, depth] = (high - low + 1).to_array().map(|count| count as usize);
        (self.low, self.width) = (low, width);
        self.heights.clear();
        self.heights.resize(width * depth, f32::NAN);
        self.rows.clear();
        self.rows.resize(depth, [usize::MAX, 0]);
        let cuts_across = Way::PLUS_Z.bit(flag::CUTS);
        for run in runs {
            let (mut node, mut at) = (run.node, run.from - low);
            for _ in 0..run.length {
                (node, at) = (grid.follow(node, run.way), at + run.direction());
                let (row, first) = (at.y as usize, at.x as usize);
                let (mut inner, mut column) = (node, first);
                self.heights[row * width + first] = grid.height(node);
                // From each edge on the low side in X, a row of cells runs across the piece.
                while run.way == Way::MINUS_Z && column + 1 < width {
                    (inner, column) = (grid.follow(inner, Way::PLUS_X), column + 1);
                    if let Some((heights, last)) = grid.plain_row(inner).filter(|it| column + it.0.len() < width) {
                        self.heights[row * width + column..][..heights.len()].copy_from_slice(heights);
                        (inner, column) = (last, column + heights.len() - 1);
                        continue;
                    }
                    self.heights[row * width + column] = grid.height(inner);
                    if grid.flags(inner) & (Way::PLUS_X.bit(flag::CELLS) | cuts_across) != Way::PLUS_X.bit(flag::CELLS)
                    {
                        break;
                    }
                }
                self.rows[row] = [self.rows[row][0].min(first), self.rows[row][1].max(column)];
            }
        }
        for (heights, &[first, last]) in self.heights.chunks_exact_mut(width).zip(&self.rows) {
            let Some(own) = heights.get_mut(first..=last) else {
                heights.fill(0.0);
                continue;
            };
            // A row has a gap only where it crosses a bay.
            if own.iter().fold(false, |has_gap, height| has_gap | height.is_nan()) {
                for column in 1..own.len() {
                    own[column] = if own[column].is_nan() { own[column - 1] } else { own[column] };
                }
            }
            let [before, after] = [heights[first], heights[last]];
            heights[..first].fill(before);
            heights[last..].fill(after);
        }
    }

    /// Each row's number, its first column that holds a node, and its nodes' heights.
    fn lines(&self) -> impl Iterator<Item = (usize, usize, &[f32])> {
        let rows = self.heights.chunks_exact(self.width).zip(&self.rows).enumerate();
        rows.filter_map(|(row, (heights, &[first, last]))| Some((row, first, heights.get(first..=last)?)))
    }

    /// The least and greatest height above a plane through the field's corner.
    fn range(&self, rise: [f32; 2]) -> [f32; 2] {
        let mut range = [f32::INFINITY, f32::NEG_INFINITY];
        for (row, first, heights) in self.lines() {
            let [low, high] = range_above(heights, rise[0] * first as f32 + rise[1] * row as f32, rise[0]);
            range = [range[0].min(low), range[1].max(high)];
        }
        range
    }

    /// The base and the surface that stay within `tolerance` of every node.
    pub(super) fn surface(&self, tolerance: f32, cell: f32) -> (f32, Surface) {
        let [lowest, highest] = self.range([0.0; 2]);
        if highest - lowest <= FLAT * tolerance {
            return ((lowest + highest) / 2.0, Surface::Flat);
        }
        if let Some(rise) = self.best_plane() {
            // The tolerance is measured square to the plane, which lets one plane serve a flight of stairs.
            let ([below, above], tilt) = (self.range(rise), (libm::hypotf(rise[0], rise[1]) / cell).min(1.0));
            if above - below <= 2.0 * tolerance * (tilt * tilt + 1.0).sqrt() {
                let base = (below + above) / 2.0 - rise[0] * self.low.x as f32 - rise[1] * self.low.y as f32;
                return (base, Surface::Plane(rise));
            }
        }
        let range = highest - lowest;
        let quantum = if range <= 255.0 * QUANTUM * tolerance { range / 255.0 } else { range / f32::from(u16::MAX) };
        let knots = self.knots(tolerance - (quantum / 2.0).min(tolerance / 2.0));
        let at_knots = knots[1].iter().flat_map(|row| knots[0].iter().map(move |column| row * self.width + column));
        let samples = at_knots.map(|at| ((self.heights[at] - lowest) / quantum).round() as u16).collect();
        let knots = [0, 1].map(|axis| knots[axis].iter().map(|&knot| (knot as i32 + self.low[axis]) as u8).collect());
        (lowest, Surface::Patch(Patch { knots, quantum, samples }))
    }

    /// The rise for each cell, along X and Z, of the least-squares plane.
    fn best_plane(&self) -> Option<[f32; 2]> {
        let (mut moments, mut totals) = (Matrix3::<f64>::zeros(), Vector3::<f64>::zeros());
        for (row, first, heights) in self.lines() {
            let (count, z) = (heights.len() as f64, row as f64);
            let [sum, moment] = sums(heights);
            let moment = moment + sum * first as f64;
            let middle = Vector3::new(first as f64 + (count - 1.0) / 2.0, z, 1.0);
            moments += middle * middle.transpose() * count;
            moments[(0, 0)] += count * (count * count - 1.0) / 12.0;
            totals += Vector3::new(moment, sum * z, sum);
        }
        let plane = moments.try_inverse()? * totals;
        Some([plane.x as f32, plane.y as f32])
    }
}

/// The least and greatest of some heights above a line that starts at `start` and rises by `rise` for each.
#[inline]
fn range_above(heights: &[f32], start: f32, rise: f32) -> [f32; 2] {
    let (quads, rest) = heights.as_chunks::<4>();
    let (mut low, mut high) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
    let mut places = Vec4::new(0.0, 1.0, 2.0, 3.0);
    for &quad in quads {
        let above = Vec4::from(quad) - (start + rise * places);
        (low, high) = (low.min(above), high.max(above));
        places += 4.0;
    }
    let mut range = [low.min_element(), high.max_element()];
    for (height, place) in rest.iter().zip(places.to_array()) {
        let above = height - (start + rise * place);
        range = [if above < range[0] { above } else { range[0] }, if above > range[1] { above } else { range[1] }];
    }
    range
}

/// The sum of some heights, and the sum of each times its place.
fn sums(heights: &[f32]) -> [f64; 2] {
    // Measured from the first, the heights of a row are small enough to add up as `f32`.
    let base = heights.first().copied().unwrap_or(0.0);
    let (quads, rest) = heights.as_chunks::<4>();
    let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(base));
    let (mut sum, mut moment) = (Vec4::ZERO, Vec4::ZERO);
    let mut places = Vec4::new(0.0, 1.0, 2.0, 3.0);
    for &quad in quads.iter().chain([&last]) {
        let above = Vec4::from(quad) - base;
        (sum, moment) = (sum + above, moment + above * places);
        places += 4.0;
    }
    let (count, base) = (heights.len() as f64, f64::from(base));
    [add_lanes(sum) + base * count, add_lanes(moment) + base * count * (count - 1.0) / 2.0]
}

/// In a fixed order. That of `element_sum` depends on the platform, and so would the bytes of a bake.
fn add_lanes(lanes: Vec4) -> f64 {
    f64::from((lanes.x + lanes.y) + (lanes.z + lanes.w))
}
