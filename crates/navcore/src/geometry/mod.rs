//! Arithmetic that gives the same bits on every platform, and the change between the game's axes and the map's.
//!
//! `navbake` and `navcrowd` share it. It is not part of the public API: the crates are released together, and it may
//! change with any release.

#![allow(missing_docs)]

mod circle;
mod convex;
mod frame;
mod hash;
mod vec2;
mod wave;

pub use circle::circle;
pub use convex::{DividedSpan, Half, clip, crossing, divide_span, hull};
pub(crate) use frame::LocalPoint;
pub use frame::{Frame, ParseUpError, Up};
pub(crate) use hash::mix;
pub use vec2::Vec2;
pub(crate) use vec2::{Span, fraction};
pub use wave::wave;

/// The correctly rounded square root, with or without `std`.
#[inline]
pub fn sqrt(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return newton_sqrt(value);
}

#[cfg(any(test, not(feature = "std")))]
fn newton_sqrt(value: f32) -> f32 {
    /// Added to half a float's bits, this halves its exponent: a first guess within 7%.
    const HALF_BIAS: u64 = 1023 << 51;
    if value < 0.0 {
        return f32::NAN;
    }
    if value == 0.0 || !value.is_finite() {
        return value;
    }
    let value = f64::from(value);
    let mut root = f64::from_bits((value.to_bits() >> 1) + HALF_BIAS);
    for _ in 0..4 {
        root = 0.5 * (root + value / root);
    }
    root as f32
}

/// Unlike `max`, it is one instruction.
#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Unlike `min`, it is one instruction.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The greatest integer that is not above `value`. Saturates.
#[inline]
pub fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from((whole as f32) > value))
}

/// The straight-line distance between two points.
pub fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    let [x, y, z] = [b[0] - a[0], b[1] - a[1], b[2] - a[2]];
    sqrt(x * x + y * y + z * z)
}

/// The point a fraction of the way between two others. Exact at both ends.
#[inline]
pub fn between(a: [f32; 3], b: [f32; 3], t: f32) -> [f32; 3] {
    if t >= 1.0 { b } else { core::array::from_fn(|axis| a[axis] + (b[axis] - a[axis]) * t) }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::*;

    #[test]
    fn the_portable_square_root_matches_the_hardware() {
        for bits in (0..=f32::INFINITY.to_bits()).step_by(1021) {
            let value = f32::from_bits(bits);
            assert_eq!(newton_sqrt(value).to_bits(), value.sqrt().to_bits(), "{value}");
        }
    }

    #[test]
    fn floor_rounds_negative_numbers_down() {
        assert_eq!([-1.5, -1.0, 0.0, 1.5, -1e30].map(floor), [-2, -1, 0, 1, i32::MIN]);
    }
}
