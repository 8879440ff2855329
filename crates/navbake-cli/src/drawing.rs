//! Keeps what navcore draws, for the viewer and the exports.

use navcore::draw::{Canvas, Layer};

use crate::values::Point;

#[derive(Default)]
pub(crate) struct Drawing {
    pub(crate) triangles: Vec<[Point; 3]>,
    pub(crate) lines: Vec<[Point; 2]>,
    /// What the lines stand for.
    pub(crate) layer: Option<Layer>,
}

impl Drawing {
    /// Of one sector or one portal.
    pub(crate) fn of(draw: impl FnOnce(&mut dyn Canvas)) -> Drawing {
        let mut drawing = Drawing::default();
        draw(&mut drawing);
        drawing
    }
}

impl Canvas for Drawing {
    fn line(&mut self, layer: Layer, ends: [Point; 2]) {
        self.lines.push(ends);
        self.layer = Some(layer);
    }

    fn triangle(&mut self, _: Layer, corners: [Point; 3]) {
        self.triangles.push(corners);
    }
}
