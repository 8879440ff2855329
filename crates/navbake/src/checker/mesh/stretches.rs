//! Parts of one edge, as distances along it.

/// Where a test changes its answer within a piece, the piece is halved this many times.
const HALVINGS: usize = 2;

/// Parts of an edge that do not overlap, in order.
#[derive(Default)]
pub(super) struct Stretches {
    parts: Vec<[f32; 2]>,
}

impl Stretches {
    pub(super) fn reset(&mut self, parts: &[[f32; 2]]) {
        self.parts.clear();
        self.parts.extend_from_slice(parts);
    }

    #[inline]
    pub(super) fn parts(&self) -> &[[f32; 2]] {
        &self.parts
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    #[inline]
    pub(super) fn meets(&self, [start, end]: [f32; 2]) -> bool {
        self.parts.iter().any(|part| start < part[1] && part[0] < end)
    }

    #[inline]
    pub(super) fn remove(&mut self, covered: Option<[f32; 2]>) {
        let Some([start, end]) = covered else { return };
        let mut index = 0;
        while let Some(&[from, to]) = self.parts.get(index) {
            if start < to && end > from {
                match (from < start, end < to) {
                    (true, true) => {
                        self.parts[index][1] = start;
                        index += 1;
                        self.parts.insert(index, [end, to]);
                    }
                    (true, false) => self.parts[index][1] = start,
                    (false, true) => self.parts[index][0] = end,
                    (false, false) => {
                        self.parts.remove(index);
                        continue;
                    }
                }
            }
            index += 1;
        }
    }

    /// Joins the parts that are less than `gap` apart, and then removes those that are shorter than their `least` length.
    pub(super) fn tidy(&mut self, gap: f32, least: impl Fn([f32; 2]) -> f32) {
        self.parts.dedup_by(|after, before| {
            let is_joined = after[0] - before[1] < gap;
            before[1] = if is_joined { after[1] } else { before[1] };
            is_joined
        });
        self.parts.retain(|&[start, end]| end - start >= least([start, end]));
    }

    /// Removes what lies in `range` and passes a test, which is made at most `spacing` apart and `inset` from the ends.
    pub(super) fn remove_where(
        &mut self,
        range: [f32; 2],
        spacing: f32,
        inset: f32,
        mut test: impl FnMut(f32) -> bool,
    ) {
        let (Some(first), Some(last)) = (self.parts.first(), self.parts.last()) else { return };
        let (start, end) = (range[0].max(first[0]), range[1].min(last[1]));
        let inset = inset.min((end - start) / 2.0);
        let mut passes = |along: f32| test(along.max(start + inset).min(end - inset));
        let pieces = ((end - start) / spacing).ceil();
        let mut previous = None;
        for piece in 0..pieces as u32 {
            let part = [piece, piece + 1].map(|n| start + (end - start) * n as f32 / pieces);
            let known = previous.take();
            if self.meets(part) {
                let ends = [known.unwrap_or_else(|| passes(part[0])), passes(part[1])];
                previous = Some(ends[1]);
                self.remove(good_part(part, ends, &mut passes));
            }
        }
    }
}

/// The part of a short stretch where `is_good` holds, given whether it does at the `ends`.
fn good_part(part: [f32; 2], ends: [bool; 2], mut is_good: impl FnMut(f32) -> bool) -> Option<[f32; 2]> {
    if ends[0] == ends[1] {
        return ends[0].then_some(part);
    }
    let mut doubt = part;
    for _ in 0..HALVINGS {
        let middle = (doubt[0] + doubt[1]) / 2.0;
        doubt[usize::from(is_good(middle) == ends[1])] = middle;
    }
    Some(if ends[0] { [part[0], doubt[0]] } else { [doubt[1], part[1]] })
}
