//! A square of 8 by 8 nodes on one storey, held as bits, so that open ground is flooded 64 nodes at a time.

use rapier3d::parry::glamx::Vec4;

/// The nodes that have no neighbour in the block along +X.
const LAST_COLUMN: u64 = 0x8080_8080_8080_8080;

/// Bit `8 z + x` of each mask stands for the node at `x, z` from the block's corner.
#[allow(unreachable_pub, reason = "a hidden method of a public trait takes it")]
pub struct Block {
    /// The nodes that are [open](crate::Footing::Open).
    pub(crate) open: u64,
    /// Their heights. The spare row lets each be compared with the next.
    pub(crate) heights: [f32; 72],
    /// The nodes that are within a step of the next, along +X and along +Z.
    level: [u64; 2],
}

impl Default for Block {
    fn default() -> Self {
        Self { open: 0, heights: [0.0; 72], level: [0; 2] }
    }
}

impl Block {
    /// In nodes.
    pub(crate) const SIDE: i32 = 8;

    /// The first node of the block that has a node.
    pub(crate) fn corner(cells: [i32; 2]) -> [i32; 2] {
        cells.map(|along| along & !(Self::SIDE - 1))
    }

    pub(crate) fn bit([x, z]: [i32; 2]) -> usize {
        ((z & (Self::SIDE - 1)) * Self::SIDE + (x & (Self::SIDE - 1))) as usize
    }

    pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let bit = (mask != 0).then(|| mask.trailing_zeros() as usize & 63);
            mask &= mask.wrapping_sub(1);
            bit
        })
    }

    /// The four heights from a bit on.
    #[inline]
    pub(crate) fn lanes(&self, bit: usize) -> Vec4 {
        Vec4::from_slice(&self.heights[bit..])
    }

    /// Notes which nodes are within a step of each other, once the heights are in place.
    pub(crate) fn compare_heights(&mut self, step: f32) {
        self.level = [1, Self::SIDE as usize].map(|next| {
            let is_level = |bit: usize| (self.lanes(bit + next) - self.lanes(bit)).abs().cmple(Vec4::splat(step));
            (0..64).step_by(4).fold(0, |mask, bit| mask | u64::from(is_level(bit).bitmask()) << bit)
        });
    }

    /// The open nodes that are linked to an open one along +X, and along +Z.
    pub(crate) fn links(&self) -> [u64; 2] {
        [
            self.level[0] & self.open & (self.open >> 1) & !LAST_COLUMN,
            self.level[1] & self.open & (self.open >> Self::SIDE),
        ]
    }

    /// Leaves open only the nodes that links join to one of them.
    pub(crate) fn keep_joined(&mut self, start: [i32; 2]) {
        let [plus_x, plus_z] = self.links();
        let mut joined = self.open & 1 << Self::bit(start);
        loop {
            let along_x = (joined & plus_x) << 1 | (joined >> 1) & plus_x;
            let along_z = (joined & plus_z) << Self::SIDE | (joined >> Self::SIDE) & plus_z;
            if (along_x | along_z) & !joined == 0 {
                self.open = joined;
                return;
            }
            joined |= along_x | along_z;
        }
    }
}
