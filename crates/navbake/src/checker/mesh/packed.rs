//! A box that is packed into one word, so that one subtraction tells whether two boxes may meet.
//!
//! Each of its six sides is rounded to a small whole number, with a spare bit above. Subtracting one box from another
//! borrows from that bit only where the two are apart.

use rapier3d::parry::math::Vec3A;

use super::facet::Extent;

/// The greatest number along X, Y and Z.
const MOST: [u32; 3] = [1023, 511, 1023];
/// Where Y and Z start in the half of a word that holds one corner.
const Y_SHIFT: u32 = 11;
const Z_SHIFT: u32 = 21;
/// A corner with the greatest number along every axis.
const FAR_CORNER: u32 = MOST[0] | MOST[1] << Y_SHIFT | MOST[2] << Z_SHIFT;
const SPARE_BITS: u64 = !(FAR_CORNER as u64 | (FAR_CORNER as u64) << 32);
/// Adding this to a small `f32` rounds it, and leaves the whole number in its lowest bits.
const ROUNDER: f32 = (1 << 23) as f32;

/// A triangle's box.
#[derive(Clone, Copy, Default)]
pub(super) struct Packed(u64);

/// A box that triangles are looked for in.
#[derive(Clone, Copy)]
pub(super) struct Wanted(u64);

impl Wanted {
    /// It may say yes for boxes that are only close.
    #[inline(always)]
    pub(super) fn meets(self, other: Packed) -> bool {
        self.0.wrapping_sub(other.0) & SPARE_BITS == SPARE_BITS
    }
}

/// Packs the boxes of one tile. What lies outside its bounds counts as being on them.
pub(super) struct Packer {
    start: Vec3A,
    per_unit: Vec3A,
}

impl Packer {
    pub(super) fn new(bounds: Extent) -> Self {
        let size = bounds.high - bounds.low;
        // A level that is all at one height still needs a scale.
        Self { start: bounds.low, per_unit: Self::most() / size.max(Vec3A::splat(size.x / MOST[0] as f32)) }
    }

    #[inline(always)]
    fn most() -> Vec3A {
        Vec3A::from(MOST.map(|most| most as f32))
    }

    #[inline(always)]
    fn corner(&self, point: Vec3A) -> u32 {
        let rounded = ((point - self.start) * self.per_unit).max(Vec3A::ZERO).min(Self::most()) + ROUNDER;
        let [x, y, z] = rounded.to_array().map(|along| along.to_bits() & MOST[0]);
        x | y << Y_SHIFT | z << Z_SHIFT
    }

    /// The second corner is counted back from the far one, so that all six sides compare the same way.
    #[inline(always)]
    fn word(&self, first: Vec3A, second: Vec3A) -> u64 {
        u64::from(self.corner(first)) | u64::from(FAR_CORNER - self.corner(second)) << 32
    }

    #[inline]
    pub(super) fn packed(&self, extent: &Extent) -> Packed {
        Packed(self.word(extent.low, extent.high))
    }

    #[inline]
    pub(super) fn wanted(&self, extent: &Extent) -> Wanted {
        Wanted(self.word(extent.high, extent.low) | SPARE_BITS)
    }
}
