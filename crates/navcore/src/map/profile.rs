//! The heights of uneven ground along a straight walk.

use crate::geometry::{floor, lesser};

/// A walk over uneven ground, which has its heights on a grid. The grid's lines along each axis are its knots.
///
/// It steps from one rectangle of the grid to the next, so that no height takes a search (Amanatides and Woo, 1987).
pub(crate) struct Profile<'a> {
    pub(super) x: AxisWalk<'a>,
    pub(super) z: AxisWalk<'a>,
    pub(super) samples: &'a [u8],
    /// Whether a sample is two bytes.
    pub(super) is_wide: bool,
    /// The height of a sample of 1, and of 0.
    pub(super) quantum: f32,
    pub(super) base: f32,
}

impl Profile<'_> {
    /// Goes to the end of the walk. Calls `bend` with the fraction of the way and the height, wherever the slope may change.
    #[inline(always)]
    pub(crate) fn bends(&mut self, mut bend: impl FnMut(f32, f32)) {
        let mut entry = 0.0;
        loop {
            let exit = lesser(self.x.exit, self.z.exit);
            // Between knots the ground is a parabola along the walk, so its middle counts too.
            let middle = (entry + exit) / 2.0;
            let corners = self.corners();
            bend(middle, self.blend(corners, middle));
            if exit == 1.0 {
                return;
            }
            bend(exit, self.blend(corners, exit));
            if self.z.exit < self.x.exit {
                self.z.pass_knot();
            } else {
                self.x.pass_knot();
            }
            entry = exit;
        }
    }

    /// The height a fraction of the way along the walk, which must be in the rectangle that it has got to.
    #[inline(always)]
    pub(crate) fn height(&self, t: f32) -> f32 {
        self.blend(self.corners(), t)
    }

    /// The samples at the corners of the rectangle that it has got to: the near row, then the far one.
    #[inline(always)]
    fn corners(&self) -> [f32; 4] {
        let near = self.z.interval * self.x.knots.len() + self.x.interval;
        let far = near + self.x.knots.len();
        let indices = [near, near + 1, far, far + 1];
        if self.is_wide {
            let samples = self.samples.as_chunks().0;
            indices.map(|index| u16::from_le_bytes(samples[index]).into())
        } else {
            indices.map(|index| self.samples[index].into())
        }
    }

    #[inline(always)]
    fn blend(&self, [near_low, near_high, far_low, far_high]: [f32; 4], t: f32) -> f32 {
        let across = self.x.fraction_at(t);
        let near = near_low + (near_high - near_low) * across;
        let far = far_low + (far_high - far_low) * across;
        self.base + (near + (far - near) * self.z.fraction_at(t)) * self.quantum
    }
}

/// A walk's progress through the knots of one axis. Places are in cells from the tile's corner.
pub(super) struct AxisWalk<'a> {
    knots: &'a [u8],
    from: f32,
    /// From the start to the end.
    travel: f32,
    /// How many knots are below the place that it has got to.
    below: usize,
    /// The index of the lower of the two knots that its heights come from.
    interval: usize,
    /// How far across that interval the start is, and how much further the end, as fractions of it.
    start: f32,
    rate: f32,
    /// The fraction of the way at which it next crosses a knot, or 1.
    exit: f32,
}

impl<'a> AxisWalk<'a> {
    #[inline(always)]
    pub(super) fn new(knots: &'a [u8], from: f32, to: f32) -> Self {
        let travel = to - from;
        let whole = floor(from);
        let mut below = knots.partition_point(|&knot| i32::from(knot) <= whole);
        // A knot that it starts on is behind it, whichever way it goes.
        if below > 0 && travel < 0.0 && f32::from(knots[below - 1]) == from {
            below -= 1;
        }
        Self::with_knots_below(knots, from, travel, below)
    }

    #[inline(always)]
    fn with_knots_below(knots: &'a [u8], from: f32, travel: f32, below: usize) -> Self {
        // With no travel the quotient is infinite, and may have either sign.
        let exit_by = |knot: u8| lesser(((f32::from(knot) - from) / travel).abs(), 1.0);
        let walk = Self { knots, from, travel, below, interval: 0, start: 0.0, rate: 0.0, exit: 1.0 };
        let last = knots.len() - 1;
        // Outside the knots, the ground is as high as at the nearest.
        if below == 0 {
            return Self { exit: if travel > 0.0 { exit_by(knots[0]) } else { 1.0 }, ..walk };
        }
        if below > last {
            let exit = if travel < 0.0 { exit_by(knots[last]) } else { 1.0 };
            return Self { interval: last - 1, start: 1.0, exit, ..walk };
        }
        let low = knots[below - 1];
        let high = knots[below];
        let width = f32::from(high) - f32::from(low);
        let exit = exit_by(if travel < 0.0 { low } else { high });
        Self { interval: below - 1, start: (from - f32::from(low)) / width, rate: travel / width, exit, ..walk }
    }

    #[inline(always)]
    fn pass_knot(&mut self) {
        let below = if self.travel < 0.0 { self.below - 1 } else { self.below + 1 };
        *self = Self::with_knots_below(self.knots, self.from, self.travel, below);
    }

    /// How far across its interval it is, a fraction of the way along the walk.
    #[inline(always)]
    fn fraction_at(&self, t: f32) -> f32 {
        self.start + self.rate * t
    }
}
