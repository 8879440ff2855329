//! Which part of a wide jump passes through a volume.

use alloc::vec::Vec;

use crate::edit::footprint::Footprint;
use crate::edit::plane::{Line, Point, range};
use crate::format::TICKS_PER_CELL;
use crate::geometry::sqrt;
use crate::map::Ground;

/// A jump that is not the same all along its width is tested in strips a cell wide, or in this many.
const MOST_STRIPS: f64 = 64.0;

/// A baked jump or drop. `t` runs across its width, and `s` from its take-off to its landing.
pub(super) struct Flight<'a> {
    pub spans: [[Point; 2]; 2],
    pub grounds: [Ground<'a>; 2],
    pub clearance: f32,
    pub step_off: f32,
    pub tick: f32,
    /// Of the body.
    pub height: f32,
    pub step: f32,
}

impl Flight<'_> {
    /// Calls `meet` with ranges of `t` that between them hold every jump in which the body meets a volume.
    ///
    /// `outlines` is scratch memory.
    pub(super) fn meets(
        &self,
        footprint: &Footprint,
        lines: &[Line],
        outlines: &mut [Vec<Point>; 2],
        mut meet: impl FnMut([f64; 2]),
    ) {
        let [[start, start_end], [end, end_end]] = self.spans;
        let across = start_end - start;
        let forward = end - start;
        let twist = end_end - end - across;
        let is_even = twist == Point::default() && self.grounds.iter().all(|ground| ground.surface().1.is_none());
        let width = across.length().max((end_end - end).length()) / f64::from(TICKS_PER_CELL);
        let strips = if is_even { 1 } else { width.min(MOST_STRIPS) as u32 + 1 };
        let [outline, spare] = outlines;
        for strip in 0..strips {
            let [first, last] = [strip, strip + 1].map(|edge| f64::from(edge) / f64::from(strips));
            for [near, far] in self.stretches(footprint, [first, last]).into_iter().flatten() {
                // The outline is in `t` and `s`, where each line is straight but for the twist, which is bounded.
                outline.clear();
                outline.extend([(first, near), (last, near), (last, far), (first, far)].map(|(t, s)| Point::new(t, s)));
                for line in lines {
                    let edge = if line.normal.dot(twist) > 0.0 { first } else { last };
                    let normal = Point::new(line.normal.dot(across), line.normal.dot(forward + twist * edge));
                    Line { normal, offset: -line.beyond(start) }.trim(outline, spare);
                }
                if !outline.is_empty() {
                    meet(range(outline.iter().map(|corner| corner.x)));
                }
            }
        }
    }

    /// The ranges of `s`, on the way up and on the way down, in which the body may be at a volume's heights.
    fn stretches(&self, footprint: &Footprint, strip: [f64; 2]) -> [Option<[f64; 2]>; 2] {
        let [bottom, top] = footprint.heights.map(|height| height as f32);
        let [take_off, landing] = [0, 1].map(|side| {
            let [from, to] = self.spans[side];
            let heights = strip.map(|t| self.grounds[side].height(from.lerp(to, t).local(self.tick)));
            [heights[0].min(heights[1]), heights[0].max(heights[1])]
        });
        let [low, high] = [0, 1].map(|edge| Arc::new([take_off[edge], landing[edge]], self.clearance, self.step_off));
        // The feet are below the top outside the first range, and the head is above the bottom inside the second.
        let over = low.above(top);
        let under = high.above(bottom - self.height);
        let Some([earliest, latest]) = under else { return [None; 2] };
        let [rising_end, falling_start] = over.unwrap_or([low.peak_at(); 2]);
        // What a body would step onto at one end does not stop it on that side of the peak.
        let stands_up = |ground: f32| !footprint.is_obstacle || top > ground + self.step + 0.5 * self.tick;
        let rising = Some([earliest, rising_end.min(latest)]).filter(|_| stands_up(take_off[0]) && top > take_off[0]);
        let falling = Some([falling_start.max(earliest), latest]).filter(|_| stands_up(landing[0]) && top > landing[0]);
        [rising, falling].map(|part| part.filter(|[near, far]| near <= far).map(|part| part.map(f64::from)))
    }
}

/// The parabola of [`flight_height`](crate::format::flight_height), solved for `s`.
struct Arc {
    peak: f32,
    /// The square roots of how far it rises and falls.
    roots: [f32; 2],
    step_off: f32,
}

impl Arc {
    fn new(ends: [f32; 2], clearance: f32, step_off: f32) -> Self {
        let peak = ends[0].max(ends[1]) + clearance;
        Self { peak, roots: ends.map(|end| sqrt(peak - end)), step_off }
    }

    /// Where it is as far from its peak as the square of `root`: before it if that is negative.
    fn at(&self, root: f32) -> f32 {
        let [rising, falling] = self.roots;
        match root {
            _ if root < -rising => 0.0,
            _ if root >= falling => 1.0,
            _ => self.step_off + (1.0 - self.step_off) * (rising + root) / (rising + falling),
        }
    }

    fn peak_at(&self) -> f32 {
        self.at(0.0)
    }

    /// The range in which the feet are above a height.
    fn above(&self, height: f32) -> Option<[f32; 2]> {
        (height < self.peak).then(|| [-1.0, 1.0].map(|sign| self.at(sign * sqrt(self.peak - height))))
    }
}
