//! Shapes in the map's coordinates, drawn to pixels. Widths are in pixels.

use std::io;

use tiny_skia::{
    BYTES_PER_PIXEL, Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use super::view::View;
use crate::values::Point;

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

pub(super) struct Canvas {
    view: View,
    pixmap: Pixmap,
}

impl Canvas {
    pub(super) fn new(view: View, [red, green, blue]: Colour) -> Canvas {
        let mut pixmap = Pixmap::new(view.pixels[0], view.pixels[1]).expect("a view has a size that can be drawn");
        pixmap.fill(Color::from_rgba8(red, green, blue, u8::MAX));
        Canvas { view, pixmap }
    }

    /// Fills a convex outline that ends where it starts, asking for the colour of each pixel.
    pub(super) fn fill(&mut self, outline: &[Point], colour_at: impl Fn(Point) -> Colour) {
        let corners: Vec<_> = outline.iter().map(|&corner| self.view.pixel(corner)).collect();
        let [width, height] = self.view.pixels.map(|pixels| pixels as usize);
        for row in pixels_between(corners.iter().map(|corner| corner[1]), height) {
            let y = row as f32 + 0.5;
            let crossings = corners.windows(2).filter(|side| (side[0][1] < y) != (side[1][1] < y)).map(|side| {
                let [from, to] = [side[0], side[1]];
                from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1])
            });
            for column in pixels_between(crossings, width) {
                let colour = colour_at(self.view.point([column as f32 + 0.5, y]));
                self.pixmap.data_mut()[(row * width + column) * BYTES_PER_PIXEL..][..3].copy_from_slice(&colour);
            }
        }
    }

    pub(super) fn dot(&mut self, centre: Point, width: f32, colour: Colour) {
        let [x, y] = self.view.pixel(centre);
        self.fill_path(PathBuilder::from_circle(x, y, width / 2.0), colour);
    }

    pub(super) fn line(&mut self, points: &[Point], width: f32, colour: Colour) {
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = self.path_through(points) {
            self.pixmap.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    pub(super) fn png(&self) -> io::Result<Vec<u8>> {
        self.pixmap.encode_png().map_err(io::Error::other)
    }

    fn fill_path(&mut self, path: Option<Path>, colour: Colour) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
        }
    }

    fn path_through(&self, points: &[Point]) -> Option<Path> {
        let mut pixels = points.iter().map(|&point| self.view.pixel(point));
        let mut builder = PathBuilder::new();
        let [x, y] = pixels.next()?;
        builder.move_to(x, y);
        pixels.for_each(|[x, y]| builder.line_to(x, y));
        builder.finish()
    }
}

/// The pixels, of `count` in a line, whose middles lie between the least and greatest of some places.
fn pixels_between(places: impl Iterator<Item = f32>, count: usize) -> std::ops::Range<usize> {
    let (least, greatest) =
        places.fold((f32::MAX, f32::MIN), |(least, greatest), at| (least.min(at), greatest.max(at)));
    least.round() as usize..(greatest.round() as usize).min(count)
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}
