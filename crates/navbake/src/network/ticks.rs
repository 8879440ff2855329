//! The coordinates that sectors are in.

use navcore::format::{Frame, TICKS_PER_CELL};
use rapier3d::parry::glamx::DVec2;

/// Turns game points into ticks from the map's origin, and local heights.
#[derive(Clone, Copy)]
pub(crate) struct Ticks {
    pub frame: Frame,
    pub cell: f32,
}

impl Ticks {
    pub(crate) fn of(&self, point: [f32; 3]) -> (DVec2, f32) {
        let turned = self.frame.up.to_y_up(point);
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(turned[axis]) - self.frame.origin[axis]);
        (DVec2::new(x, z) * f64::from(TICKS_PER_CELL) / f64::from(self.cell), y as f32)
    }
}
