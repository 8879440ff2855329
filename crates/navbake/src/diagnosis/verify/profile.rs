//! Finds the faces that are too high to be steps, in the heights of the ground along a line.
//!
//! A face is all that lies between two treads, so the ledges of a moulding and the bars of a gate are part of one.

use std::ops::Range;

use super::body::Body;

/// In radii: how far apart the heights are.
pub(super) const SPACING: f64 = 1.0 / 40.0;
/// In samples. A tread reaches this far to each side of its middle: a fifth of a radius in all, to allow for error.
const HALF_TREAD: usize = 4;
/// In samples: half a radius. A tread goes on across a narrower slot.
const SLOT: usize = 20;
/// In radii: how much higher than a step a face may measure, besides the slope between two samples.
const STEP_TOLERANCE: f64 = 0.01;
/// Even an agent with no step walks over a seam of this many radii.
const LEAST_STEP: f64 = 0.05;
/// Ground may be this many times as steep as the limit.
const SLOPE_TOLERANCE: f64 = 1.05;
/// In radii. A lesser change between two samples is rounding.
const ROUNDING: f64 = 0.002;
/// In steps. A hump that is narrower than this, as a log is, is as high as its crest.
const WIDEST_HUMP: f64 = 1.5;

pub(super) struct Profile {
    /// Minus infinity where there is no ground.
    heights: Vec<f64>,
    /// The most that walkable ground rises from one sample to the next.
    rise: f64,
    /// The most that a step measures.
    step: f64,
    /// In samples.
    widest_hump: usize,
}

impl Profile {
    pub(super) fn new(body: &Body<'_>, heights: Vec<Option<f64>>) -> Self {
        let spacing = SPACING * body.radius;
        Self {
            heights: heights.into_iter().map(|height| height.unwrap_or(f64::NEG_INFINITY)).collect(),
            rise: SLOPE_TOLERANCE * body.gradient * spacing + ROUNDING * body.radius,
            step: body.step.max(LEAST_STEP * body.radius) + STEP_TOLERANCE * body.radius,
            widest_hump: (WIDEST_HUMP * body.step / spacing) as usize,
        }
    }

    /// For each face that cannot be walked, a sample that is too far above the tread before or after it.
    pub(super) fn high_faces(mut self) -> Vec<usize> {
        let mut treads = Vec::new();
        for piece in self.pieces() {
            if self.is_hump(&piece) {
                let crest = self.heights[piece.clone()].iter().copied().fold(f64::NEG_INFINITY, f64::max);
                self.heights[piece.clone()].fill(crest);
            }
            if piece.clone().any(|sample| self.is_middle_of_tread(sample)) {
                treads.push(piece);
            }
        }
        let too_high = |pair: &[Range<usize>]| {
            let (before, after) = (pair[0].end - 1, pair[1].start);
            self.out_of_reach(before, before + 1..=after).or_else(|| self.out_of_reach(after, (before..after).rev()))
        };
        treads.windows(2).filter_map(too_high).collect()
    }

    /// The runs of samples in which the ground is unbroken, and gentle enough to walk.
    fn pieces(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let runs = self.heights.chunk_by(|one, next| (one - next).abs() <= self.rise);
        runs.map(|run| {
            start += run.len();
            start - run.len()..start
        })
        .collect()
    }

    /// Whether the ground comes down on each side of a short piece, to below the piece's other end. A ramp with a lip at its
    /// top is no hump.
    fn is_hump(&self, piece: &Range<usize>) -> bool {
        let heights = &self.heights;
        let is_inside = piece.start > 0 && piece.end < heights.len();
        is_inside
            && piece.len() <= self.widest_hump
            && heights[piece.start - 1] < heights[piece.start]
            && heights[piece.end] < heights[piece.end - 1]
            && heights[piece.end..].iter().take(self.widest_hump).any(|&after| after < heights[piece.start])
            && heights[..piece.start].iter().rev().take(self.widest_hump).any(|&before| before < heights[piece.end - 1])
    }

    /// Whether the ground half a tread away on each side, or just beyond a slot there, is level enough with a sample.
    fn is_middle_of_tread(&self, sample: usize) -> bool {
        let height = self.heights[sample];
        let most = self.rise * HALF_TREAD as f64;
        let goes_on = |side: &mut dyn Iterator<Item = &f64>| {
            let beyond_slot = side.skip(HALF_TREAD).take(SLOT).find(|&&other| other >= height - most);
            beyond_slot.is_some_and(|other| other - height <= most)
        };
        goes_on(&mut self.heights[sample..].iter()) && goes_on(&mut self.heights[..=sample].iter().rev())
    }

    /// The first sample of a face that is more than a step above the edge of a tread, and up too steep a slope.
    fn out_of_reach(&self, tread: usize, face: impl Iterator<Item = usize>) -> Option<usize> {
        // The ground may slope between the last sample on one side of a riser and the first on the other.
        let limit = self.heights[tread] + self.step + self.rise;
        let mut above = face.filter(|&sample| self.heights[sample] > self.heights[tread] + self.rise).peekable();
        // A flight's slope is taken from its first nosing, since the first riser has no run.
        let nosing = *above.peek()?;
        above.find(|&sample| {
            let walkable = self.rise * (sample.abs_diff(nosing) + 1) as f64;
            let is_steep = sample == nosing || self.heights[sample] - self.heights[nosing] > walkable;
            is_steep && self.heights[sample] > limit
        })
    }
}
