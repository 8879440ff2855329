//! Finds the discs near a disc, on its own floor.

use alloc::vec::Vec;

use crate::disc::Disc;

/// Discs hashed by the square that they are in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    side: f32,
    /// Where each bucket's members start.
    starts: Vec<u32>,
    members: Vec<(u32, [i32; 2])>,
}

impl Grid {
    fn square(&self, disc: &Disc) -> [i32; 2] {
        [disc.at.0, disc.at.1].map(|along| ((along / self.side) as i32).saturating_sub(i32::from(along < 0.0)))
    }

    fn bucket(&self, [x, z]: [i32; 2]) -> usize {
        /// An odd number near 2³² over the golden ratio, which spreads rows evenly.
        const SPREAD: u32 = 0x9E37_79B1;
        (x as u32).wrapping_add((z as u32).wrapping_mul(SPREAD) >> 8) as usize & (self.starts.len() - 3)
    }

    /// `side` is the furthest that anything will be looked for.
    pub(crate) fn fill(&mut self, discs: &[Disc], side: f32) {
        self.side = side;
        self.starts.clear();
        self.starts.resize((2 * discs.len()).next_power_of_two() + 2, 0);
        self.members.resize(discs.len(), (0, [0; 2]));
        for disc in discs {
            let bucket = self.bucket(self.square(disc));
            self.starts[bucket + 2] += 1;
        }
        (1..self.starts.len()).for_each(|bucket| self.starts[bucket] += self.starts[bucket - 1]);
        for (index, disc) in (0..).zip(discs) {
            let (square, slot) = (self.square(disc), self.bucket(self.square(disc)) + 1);
            self.members[self.starts[slot] as usize] = (index, square);
            self.starts[slot] += 1;
        }
    }

    /// Lists up to `most` other discs within `storey` of its height, nearest first, each with the gap between them.
    pub(crate) fn nearest(
        &self,
        discs: &[Disc],
        index: usize,
        (storey, most): (f32, usize),
        found: &mut Vec<(f32, u32)>,
    ) {
        let (own, [x, z]) = (&discs[index], self.square(&discs[index]));
        found.clear();
        for square in (0..9).map(|n| [x.saturating_add(n % 3 - 1), z.saturating_add(n / 3 - 1)]) {
            let bucket = self.bucket(square);
            for &(other, its_square) in &self.members[self.starts[bucket] as usize..self.starts[bucket + 1] as usize] {
                let disc = &discs[other as usize];
                if its_square != square || other as usize == index || (disc.height - own.height).abs() >= storey {
                    continue;
                }
                let apart = (disc.at - own.at).length();
                let entry = (apart - disc.radius - own.radius, other);
                if apart <= self.side {
                    found.insert(found.partition_point(|known| *known < entry), entry);
                    found.truncate(most);
                }
            }
        }
    }
}
