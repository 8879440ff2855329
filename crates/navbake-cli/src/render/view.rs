//! Which part of a map a picture shows, and where. Every point here has Y up.

use crate::values::Point;

/// Clear space on each side, as a share of the picture's longer side.
const MARGIN: f32 = 0.02;
/// In game units. A map that is a single point is shown as if it were this wide.
const LEAST_SPAN: f32 = 0.01;

/// A box along the axes.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) min: Point,
    pub(super) max: Point,
}

impl Extent {
    pub(super) const EVERYTHING: Extent = Extent { min: [f32::MIN; 3], max: [f32::MAX; 3] };

    pub(super) fn around(points: impl IntoIterator<Item = Point>) -> Extent {
        let nothing = Extent { min: [f32::MAX; 3], max: [f32::MIN; 3] };
        points.into_iter().fold(nothing, |Extent { min, max }, point| Extent {
            min: each_axis(min, point, f32::min),
            max: each_axis(max, point, f32::max),
        })
    }

    pub(super) fn between_heights([a, b]: [f32; 2]) -> Extent {
        Extent::around([[f32::MIN, a, f32::MIN], [f32::MAX, b, f32::MAX]])
    }

    /// What the two have in common, if they touch.
    pub(super) fn within(self, other: Extent) -> Option<Extent> {
        let (min, max) = (each_axis(self.min, other.min, f32::max), each_axis(self.max, other.max, f32::min));
        (0..3).all(|axis| min[axis] <= max[axis]).then_some(Extent { min, max })
    }

    pub(super) fn size(self) -> Point {
        each_axis(self.max, self.min, |max, min| max - min)
    }

    pub(super) fn centre(self) -> Point {
        each_axis(self.min, self.max, f32::midpoint)
    }
}

fn each_axis(a: Point, b: Point, combine: impl Fn(f32, f32) -> f32) -> Point {
    std::array::from_fn(|axis| combine(a[axis], b[axis]))
}

/// Looks straight down, with X to the right and Z down the picture.
pub(super) struct View {
    centre: Point,
    pub(super) pixels_per_unit: f32,
    /// Width and height.
    pub(super) pixels: [u32; 2],
}

impl View {
    pub(super) fn fitting(extent: Extent, longer_side: u32) -> View {
        let ([width, _, depth], side) = (extent.size(), longer_side as f32);
        let margins = 2.0 * MARGIN * side;
        let longer = width.max(depth);
        let pixels_per_unit = (side - margins) / longer.max(LEAST_SPAN);
        let pixels = [width, depth].map(|span| (side - (longer - span) * pixels_per_unit).round().max(1.0) as u32);
        View { centre: extent.centre(), pixels_per_unit, pixels }
    }

    /// The point at a place in the picture. Its height means nothing.
    pub(super) fn point(&self, [x, y]: [f32; 2]) -> Point {
        let offset = |place: f32, pixels: u32| (place - pixels as f32 / 2.0) / self.pixels_per_unit;
        [self.centre[0] + offset(x, self.pixels[0]), self.centre[1], self.centre[2] + offset(y, self.pixels[1])]
    }

    pub(super) fn pixel(&self, [x, _, z]: Point) -> [f32; 2] {
        let place = |offset: f32, pixels: u32| offset * self.pixels_per_unit + pixels as f32 / 2.0;
        [place(x - self.centre[0], self.pixels[0]), place(z - self.centre[2], self.pixels[1])]
    }
}
