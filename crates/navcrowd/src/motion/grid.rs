//! Finds the discs near a disc, on its own floor.

use alloc::vec::Vec;
use core::ops::Range;

use navcore::geometry::{Vec2, floor};

use super::Disc;

/// There are at least this many buckets, so that three in a row are all different.
const LEAST_BUCKETS: usize = 4;

/// A square with more discs than this is crowded, and the nearest are then sought in squares of so many radii.
const CROWDED: u32 = 12;
const FINE_RADII: f32 = 4.5;
/// Three squares in a row have room for this many discs, times the square of their side in radii.
const PACKING: f32 = 1.2;

/// All discs by their places, on one or two scales.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    coarse: Squares,
    /// It is filled only where units throng.
    fine: Squares,
    has_fine: bool,
    widest: f32,
}

/// Discs hashed by the square that they are in. Squares that are side by side in a row have buckets that are too.
#[derive(Clone, Debug, Default)]
struct Squares {
    side: f32,
    /// Where each bucket's entries start. Its length is a power of two, and two more.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    /// More discs than this in three squares must be on top of each other, and only so many of them are looked at.
    capacity: usize,
}

/// The answer to one search, and its scratch memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Near {
    /// The gap to each disc, and its number.
    pub found: Vec<(f32, u32)>,
    candidates: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    disc: u32,
    /// Rows may share a bucket.
    row: i32,
    at: Vec2,
    height: f32,
}

impl Grid {
    /// `reach` is the furthest that anything will be looked for.
    pub(super) fn fill(&mut self, discs: &[Disc], reach: f32) {
        let fullest = self.coarse.fill(discs, reach, usize::MAX);
        self.has_fine = fullest > CROWDED;
        if self.has_fine {
            self.widest = discs.iter().fold(0.0, |widest, disc| disc.radius.max(widest));
            let narrowest = discs.iter().fold(f32::MAX, |narrowest, disc| disc.radius.min(narrowest));
            let side = reach.min(FINE_RADII * self.widest);
            self.fine.fill(discs, side, (PACKING * (side / narrowest) * (side / narrowest)) as usize);
        }
    }

    /// Lists up to `most` other discs on its floor, nearest first, each with the gap between them.
    pub(super) fn nearest(&self, discs: &[Disc], index: usize, most: usize, near: &mut Near) {
        if self.has_fine && self.coarse.count_with(&discs[index]) > CROWDED {
            self.fine.nearest(discs, index, most, near);
            let least_gap_beyond = self.fine.side - self.widest - discs[index].radius;
            if near.found.get(most - 1).is_some_and(|&(gap, _)| gap <= least_gap_beyond) {
                return;
            }
        }
        self.coarse.nearest(discs, index, most, near);
    }
}

impl Squares {
    fn square(&self, disc: &Disc) -> [i32; 2] {
        [disc.at.x, disc.at.z].map(|along| floor(along / self.side))
    }

    fn buckets(&self) -> usize {
        self.starts.len() - 2
    }

    fn bucket(&self, [x, z]: [i32; 2]) -> usize {
        /// An odd number near 2³² over the golden ratio, which spreads rows evenly.
        const SPREAD: u32 = 0x9E37_79B1;
        (x as u32).wrapping_add((z as u32).wrapping_mul(SPREAD) >> 8) as usize & (self.buckets() - 1)
    }

    /// How many discs share a disc's bucket.
    fn count_with(&self, disc: &Disc) -> u32 {
        let bucket = self.bucket(self.square(disc));
        self.starts[bucket + 1] - self.starts[bucket]
    }

    /// Returns how many discs the fullest bucket has.
    fn fill(&mut self, discs: &[Disc], side: f32, capacity: usize) -> u32 {
        self.side = side;
        self.capacity = capacity;
        self.starts.clear();
        self.starts.resize((4 * discs.len()).next_power_of_two().max(LEAST_BUCKETS) + 2, 0);
        self.entries.resize(discs.len(), Entry::default());
        let mut fullest = 0;
        for disc in discs {
            let bucket = self.bucket(self.square(disc));
            self.starts[bucket + 2] += 1;
            fullest = self.starts[bucket + 2].max(fullest);
        }
        let mut before = 0;
        for start in &mut self.starts {
            before += *start;
            *start = before;
        }
        for (index, disc) in (0..).zip(discs) {
            let square = self.square(disc);
            let slot = self.bucket(square) + 1;
            let entry = Entry { disc: index, row: square[1], at: disc.at, height: disc.height };
            self.entries[self.starts[slot] as usize] = entry;
            self.starts[slot] += 1;
        }
        fullest
    }

    /// The entries of three squares in a row. The second range is empty unless they wrap round the table's end.
    fn three_from(&self, square: [i32; 2]) -> [Range<usize>; 2] {
        let first = self.bucket(square);
        let buckets = self.buckets();
        let entries = |from: usize, to: usize| self.starts[from] as usize..self.starts[to] as usize;
        [entries(first, buckets.min(first + 3)), entries(0, (first + 3).saturating_sub(buckets))]
    }

    /// Whether many entries are units on top of each other, and not those of other floors or rows.
    fn is_heap(&self, entries: &Range<usize>, own: &Disc, row: i32) -> bool {
        let sample = self.entries[entries.clone()].iter().step_by(entries.len() / self.capacity);
        let alike = sample.clone().filter(|entry| entry.row == row && (entry.height - own.height).abs() < own.storey);
        alike.count() * entries.len() > self.capacity * sample.count()
    }

    /// As [`Grid::nearest`], among the discs within one side.
    fn nearest(&self, discs: &[Disc], index: usize, most: usize, Near { found, candidates }: &mut Near) {
        let own = &discs[index];
        let [x, z] = self.square(&discs[index]);
        let mut count = 0;
        for row in [z.wrapping_sub(1), z, z.wrapping_add(1)] {
            for mut entries in self.three_from([x.wrapping_sub(1), row]) {
                if entries.len() > self.capacity && self.is_heap(&entries, own, row) {
                    // The sample changes as the disc moves, so that it meets them all in time.
                    let draw = index.wrapping_add(own.at.x.to_bits() as usize >> 4);
                    entries.start += draw % (entries.len() - self.capacity + 1);
                    entries.end = entries.start + self.capacity;
                }
                if candidates.len() <= count + entries.len() {
                    candidates.resize(count + entries.len() + 1, 0);
                }
                for entry in &self.entries[entries] {
                    // Whether an entry is near cannot be foreseen, so it is cheaper to write each than to branch.
                    candidates[count] = entry.disc;
                    let is_near = (entry.at - own.at).length_squared() <= self.side * self.side;
                    let is_level = (entry.height - own.height).abs() < own.storey;
                    count += usize::from(is_near & is_level & (entry.row == row) & (entry.disc as usize != index));
                }
            }
        }
        let gap = |other: &Disc| other.at.distance(own.at) - other.radius - own.radius;
        found.clear();
        found.extend(candidates[..count].iter().map(|&other| (gap(&discs[other as usize]), other)));
        let order = |a: &(f32, u32), b: &(f32, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        if found.len() > most {
            found.select_nth_unstable_by(most, order);
            found.truncate(most);
        }
        found.sort_unstable_by(order);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_neighbours_are_those_that_a_look_at_every_disc_finds() {
        let mut state = 1_u64;
        let mut grid = Grid::default();
        let mut near = Near::default();
        // A linear congruential generator, since the packaged crate has no navfixtures.
        let mut between = |low: f32, high: f32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            low + (high - low) * (state >> 40) as f32 / (1 << 24) as f32
        };
        for count in [1, 2, 3, 17, 300, 700] {
            let mut feet = || [between(-9.0, 9.0), between(0.0, 3.0), between(-9.0, 9.0)];
            let discs: Vec<Disc> =
                (0..count).map(|_| Disc { storey: 1.0, ..Disc::new(feet(), Vec2::ZERO, 0.3, 1.0) }).collect();
            grid.fill(&discs, 3.0);
            for (index, own) in discs.iter().enumerate() {
                let apart = |other: u32| discs[other as usize].at.distance(own.at);
                let is_level = |other: u32| (discs[other as usize].height - own.height).abs() < 1.0;
                let mut all: Vec<u32> = (0..count).filter(|&other| other as usize != index).collect();
                all.retain(|&other| apart(other) <= 3.0 && is_level(other));
                all.sort_by(|&a, &b| apart(a).total_cmp(&apart(b)));
                grid.nearest(&discs, index, 8, &mut near);
                assert!(near.found.iter().map(|near| near.1).eq(all.into_iter().take(8)));
            }
        }
    }
}
