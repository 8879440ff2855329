//! The ground that a volume takes from one body: its outline, grown by the body's radius, where the heights agree.

use alloc::vec::Vec;

use super::plane::{Bounds, Line, Point, range};
use super::volume::Solid;
use crate::Map;
use crate::format::{Heights, TICKS_PER_CELL};
use crate::map::Ground;

/// No cut is made that would part less than this many ticks from a piece: rounding would leave nothing of it.
pub(super) const THINNEST: f64 = 2.0;
/// An outline is grown by this many ticks more, which pays for the cuts that are not made, and for rounding.
const MARGIN: f64 = THINNEST + 1.0;
/// A round corner becomes straight bevels, which stand at most this many agent radii outside it. A box needs one each.
const BEVEL_RADII: f64 = 0.09;
/// Those of an area may also stand this fraction of its own radius outside it, since nothing is lost by that.
const AREA_BEVEL: f64 = 0.02;
/// A turn is halved at most this many times.
const MOST_HALVINGS: u32 = 5;
/// Stored heights of uneven ground are within this many agent heights of the truth.
const HEIGHT_ERROR: f64 = 1.0 / 22.0;
const CELL: f64 = TICKS_PER_CELL as f64;

/// A volume in one map's terms, but for its lines.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    pub bounds: Bounds,
    /// The volume's bottom and top, in the map's local heights.
    pub heights: [f64; 2],
    pub is_obstacle: bool,
}

crate::saved!(Footprint { bounds, heights, is_obstacle });

impl Footprint {
    /// Puts the outline in `lines`, in the order to cut by: the sides, opposite ones first, and then the bevels. That
    /// leaves a few large pieces round a box, and a small one at each corner.
    pub(super) fn new(solid: &Solid, is_obstacle: bool, map: &Map<'_>, lines: &mut Vec<Line>) -> Self {
        let per_unit = 1.0 / f64::from(map.tick);
        let [x, y, z] = map.frame.origin;
        let in_ticks = |corner: &Point| (*corner - Point::new(x, z)) * per_unit;
        let body = f64::from(map.meta.radius) * per_unit;
        let radius = solid.radius * per_unit + if is_obstacle { body } else { 0.0 } + MARGIN;
        let tolerance = (BEVEL_RADII * body + MARGIN).max(if is_obstacle { 0.0 } else { AREA_BEVEL * radius });

        let corners = &solid.corners;
        let count = if corners.len() == 1 { 4 } else { corners.len() };
        let side = |index: usize| corners[(index + 1) % corners.len()] - corners[index % corners.len()];
        let axes = [Point::new(1.0, 0.0), Point::new(0.0, 1.0), Point::new(-1.0, 0.0), Point::new(0.0, -1.0)];
        let normal = |index: usize| side(index).unit().map_or(axes[index % 4], |along| along.left() * -1.0);
        // With the ends of a thin box cut first, its long sides make no sliver beyond it.
        let shortest = (0..count).min_by(|&a, &b| side(a).dot(side(a)).total_cmp(&side(b).dot(side(b)))).unwrap_or(0);
        let bits = count.next_power_of_two().trailing_zeros();
        let order = (0..1_u32 << bits).map(|index| (index.reverse_bits() >> (u32::BITS - bits)) as usize);

        lines.clear();
        let mut bevels = Bevels { radius, tolerance, excess: 0.0, lines };
        for index in order.filter(|&index| index < count).map(|index| index + shortest) {
            bevels.add(in_ticks(&corners[index % corners.len()]), normal(index));
        }
        let sides = bevels.lines.len();
        for index in 0..count {
            bevels.round(
                in_ticks(&corners[(index + 1) % corners.len()]),
                [normal(index), normal(index + 1)],
                MOST_HALVINGS,
            );
        }
        let reach = radius + bevels.excess;
        if corners.len() == 2 {
            // A sheet's ends are its first bevels.
            let ends = [sides, sides + (lines.len() - sides) / 2];
            lines.swap(0, ends[0]);
            lines.swap(1, ends[1]);
            lines.swap(2, ends[0]);
            lines.swap(3, ends[1]);
        }
        let Bounds { low, high } = Bounds::of(corners);
        let bounds = Bounds { low: in_ticks(&low), high: in_ticks(&high) }.grown(reach);
        Self { bounds, heights: solid.heights.map(|height| height - y), is_obstacle }
    }

    /// Adds the lines that keep a cut to the part of a baked sector which is at the volume's heights.
    ///
    /// Returns whether there is any. An obstacle takes ground where it is between a step above the feet and the head,
    /// and an area where it holds the feet.
    pub(super) fn narrow(&self, map: &Map<'_>, ground: &Ground<'_>, bounds: &Bounds, lines: &mut Vec<Line>) -> bool {
        let (base, heights) = ground.surface();
        let [bottom, top] = self.heights.map(|height| height - f64::from(base));
        let error = HEIGHT_ERROR * f64::from(map.meta.height);
        let band = if self.is_obstacle {
            // What only touches the head, or is just a step high, is not in the way.
            let doubt = if heights.is_some() { error } else { -0.5 * f64::from(map.tick) };
            [bottom - f64::from(map.meta.height) - doubt, top - f64::from(map.meta.step) + doubt]
        } else {
            [bottom - error, top + error]
        };
        let tile = Point::of_ticks(ground.tile());
        match heights {
            Some(Heights::Plane(rise)) if rise != [0.0; 2] => {
                let rise = Point::new(rise[0].into(), rise[1].into()) * (1.0 / CELL);
                let uphill = rise.unit().unwrap_or_default();
                let contour = |height: f64| Line { normal: uphill, offset: uphill.dot(tile) + height / rise.length() };
                lines.extend([contour(band[0]).flipped(), contour(band[1])]);
                true
            }
            Some(heights @ Heights::Patch { knots, .. }) => {
                let mut patch = Patch { heights, knots, tile, band, found: None };
                let whole = self.bounds.within(bounds).grown(THINNEST);
                patch.search(whole);
                lines.extend(patch.found.iter().flat_map(|found| found.grown(MARGIN).sides()));
                patch.found.is_some()
            }
            _ => (band[0]..=band[1]).contains(&0.0),
        }
    }
}

/// Makes the lines that are `radius` from a convex outline.
struct Bevels<'a> {
    radius: f64,
    tolerance: f64,
    /// The furthest that two of them meet beyond that.
    excess: f64,
    lines: &'a mut Vec<Line>,
}

impl Bevels<'_> {
    fn add(&mut self, corner: Point, normal: Point) {
        self.lines.push(Line { normal, offset: normal.dot(corner) + self.radius });
    }

    /// Rounds a corner, where the outward direction turns left from one side's to the next's.
    fn round(&mut self, corner: Point, [from, to]: [Point; 2], halvings: u32) {
        let excess = self.radius * (2.0 / (from + to).length() - 1.0);
        let middle = (from - to).left().unit().filter(|_| excess > self.tolerance && halvings > 0);
        let Some(middle) = middle else {
            self.excess = self.excess.max(excess);
            return;
        };
        self.add(corner, middle);
        self.round(corner, [from, middle], halvings - 1);
        self.round(corner, [middle, to], halvings - 1);
    }
}

/// Finds the box round the uneven ground that is within a band of heights.
struct Patch<'a> {
    heights: Heights<'a>,
    knots: [&'a [u8]; 2],
    tile: Point,
    band: [f64; 2],
    found: Option<Bounds>,
}

impl Patch<'_> {
    fn search(&mut self, part: Bounds) {
        let [lowest, highest] = self.range(&part);
        if highest < self.band[0] || lowest > self.band[1] {
            return;
        }
        let size = part.high - part.low;
        if (self.band[0] <= lowest && highest <= self.band[1]) || size.x.max(size.z) <= CELL {
            let known = self.found.unwrap_or(part);
            self.found = Some(Bounds::of(&[known.low, known.high, part.low, part.high]));
            return;
        }
        let half = if size.x > size.z { Point::new(size.x / 2.0, 0.0) } else { Point::new(0.0, size.z / 2.0) };
        self.search(Bounds { high: part.high - half, ..part });
        self.search(Bounds { low: part.low + half, ..part });
    }

    /// Between knots the ground is bilinear, so it is lowest and highest at a knot or on the part's sides.
    fn range(&self, part: &Bounds) -> [f64; 2] {
        let [low, high] = [part.low, part.high].map(|corner| (corner - self.tile) * (1.0 / CELL));
        let places = |axis: usize, low: f64, high: f64| {
            let knots = self.knots[axis];
            let between =
                knots[knots.partition_point(|&knot| f64::from(knot) <= low)..].iter().map(|&knot| f64::from(knot));
            between.take_while(move |&knot| knot < high).chain([low, high]).map(|cells| cells as f32)
        };
        let row = |z: f32| places(0, low.x, high.x).map(move |x| f64::from(self.heights.at([x, z])));
        range(places(1, low.z, high.z).flat_map(row))
    }
}
