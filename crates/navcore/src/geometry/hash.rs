//! A hash that is the same on every platform.

/// Mixes a word into a hash, with SplitMix64's constants (Steele, Lea and Flood, 2014).
///
/// The hash is stirred first, since a handle's serial is itself an earlier hash, and must not cancel it.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let stirred = hash.wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_mul(0x94D0_49BB_1331_11EB).rotate_left(31);
    let bits = (stirred ^ word).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits ^ (bits >> 29)
}
