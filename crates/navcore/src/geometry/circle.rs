//! A circle as a polygon, for drawing.

use super::{Up, Vec2};

const SIDES: usize = 16;
/// The cosine and sine of the turn from one corner to the next.
const SIDE_TURN: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);

/// The corners of a level circle, in the game's axes.
pub fn circle(up: Up, centre: [f32; 3], radius: f32) -> [[f32; 3]; SIDES] {
    let mut spoke = Vec2::new(radius, 0.0);
    core::array::from_fn(|_| {
        let offset = up.level(spoke);
        spoke = spoke * SIDE_TURN.x + spoke.left() * SIDE_TURN.z;
        [0, 1, 2].map(|axis| centre[axis] + offset[axis])
    })
}
