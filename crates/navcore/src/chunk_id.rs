//! The name of a chunk of a streamed world.

use core::fmt;

/// Names one square chunk of a world. It is shown as `x_z`, which is the stem of the file that `navbake split` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkId {
    pub(crate) z: u16,
    pub(crate) x: u16,
}

impl ChunkId {
    /// The chunk in a column and a row of a world's squares.
    pub fn new([x, z]: [u16; 2]) -> Self {
        Self { z, x }
    }

    /// Its column and row.
    pub fn square(self) -> [u16; 2] {
        [self.x, self.z]
    }
}

impl fmt::Display for ChunkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.x, self.z)
    }
}
