//! The ground that lies in a box.

use navcore::format::{Surface, TICKS_PER_CELL};
use rapier3d::parry::glamx::DVec2;

use super::cut::{Division, Line, bounds};
use crate::network::Ticks;
use crate::sectors::Sector;

const CELL: f64 = TICKS_PER_CELL as f64;
/// A thinner box is widened to this many ticks, so that it still holds sectors once their corners are rounded.
const THINNEST: f64 = 4.0;

/// An upright box.
pub(super) struct Volume {
    sides: [Line; 4],
    pub bounds: [DVec2; 2],
    heights: [f32; 2],
    /// How far a stored height may be from the ground.
    tolerance: f32,
}

impl Volume {
    pub(super) fn new(corners: [[f32; 3]; 2], degrees: f32, ticks: Ticks, tolerance: f32) -> Self {
        let [(a, a_height), (b, b_height)] = corners.map(|corner| ticks.of(corner));
        let (centre, half) = (a.midpoint(b), (b - a).abs().max(DVec2::splat(THINNEST)) / 2.0);
        let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians());
        let mut axes = [(DVec2::new(cosine, -sine), half.x), (DVec2::new(sine, cosine), half.y)];
        // With the ends cut first, the long sides of a thin box make no sliver beyond it.
        axes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let side = |(axis, half): (DVec2, f64), sign: f64| Line::through(centre + axis * half * sign, axis * sign);
        let reach: DVec2 = axes.iter().map(|&(axis, half)| axis.abs() * half).sum();
        Self {
            sides: [side(axes[0], -1.0), side(axes[0], 1.0), side(axes[1], -1.0), side(axes[1], 1.0)],
            bounds: [centre - reach, centre + reach],
            heights: [a_height.min(b_height), a_height.max(b_height)],
            tolerance,
        }
    }

    /// Whether it meets what stands on an outline between two heights.
    pub(super) fn meets(&self, outline: &[DVec2], [low, high]: [f32; 2]) -> bool {
        low <= self.heights[1]
            && high >= self.heights[0]
            && !matches!(Division::within(&self.sides, outline, &|_| Division::Whole(true)), Division::Whole(false))
    }

    /// Divides a part of a sector.
    pub(super) fn divide(&self, sector: &Sector, outline: &[DVec2]) -> Division {
        Division::within(&self.sides, outline, &|inside| self.divide_by_height(sector, inside))
    }

    /// Cuts where the ground passes through the top or bottom. Uneven ground is halved until a plane can stand for it.
    fn divide_by_height(&self, sector: &Sector, outline: &[DVec2]) -> Division {
        let (bottom, top) = (f64::from(self.heights[0] - self.tolerance), f64::from(self.heights[1] + self.tolerance));
        let ([low, high], height) = (bounds(outline), |at: DVec2| f64::from(sector.height(at)));
        let samples = extremes(sector, [low, high]);
        let [lowest, highest] = range(samples.iter().map(|&at| height(at)));
        if highest < bottom || lowest > top {
            return Division::Whole(false);
        }
        if lowest >= bottom && highest <= top {
            return Division::Whole(true);
        }
        let size = (high - low).max(DVec2::ONE);
        let rise = (DVec2::new(height(low.with_x(high.x)), height(low.with_y(high.y))) - height(low)) / size;
        let [least, most] = range(samples.iter().map(|&at| height(at) - rise.dot(at - low)));
        if most - least > f64::from(self.tolerance) && size.max_element() > CELL {
            return Division::by(Line::halving(outline), outline, |half, _| self.divide_by_height(sector, half));
        }
        let Some(uphill) = rise.try_normalize() else { return Division::Whole(true) };
        let contour =
            |above_low: f64, sign: f64| Line::through(low + uphill * above_low / rise.length(), uphill * sign);
        let contours = [contour(top - least, 1.0), contour(bottom - most, -1.0)];
        Division::within(&contours, outline, &|_| Division::Whole(true))
    }
}

/// The only places within some bounds where a sector's height, less any plane, can be least or greatest.
fn extremes(sector: &Sector, [low, high]: [DVec2; 2]) -> Vec<DVec2> {
    let [along_x, along_z] = [0, 1].map(|axis| {
        let knots = if let Surface::Patch(patch) = &sector.surface { &patch.knots[axis][..] } else { &[] };
        let knots = knots.iter().map(|&knot| f64::from(sector.tile_corner()[axis]) + f64::from(knot) * CELL);
        knots.filter(|at| (low[axis]..high[axis]).contains(at)).chain([low[axis], high[axis]]).collect::<Vec<_>>()
    });
    along_z.iter().flat_map(|&z| along_x.iter().map(move |&x| DVec2::new(x, z))).collect()
}

pub(super) fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[least, most], value| [least.min(value), most.max(value)])
}
