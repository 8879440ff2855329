//! Sweeps a cylinder through a tile's triangles.
//!
//! Closed-form tests settle the triangles that it plainly hits or plainly misses. Rapier's shape cast settles the rest.

use rapier3d::parry::math::{Pose, Vec3};
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::parry::shape::{Cylinder, Triangle};

use super::bins::Bins;
use super::facet::{Extent, Facet, Polygon, plan};
use crate::Sweep;

/// The closed-form tests are made at no more places than this.
const MOST_PLACES: f32 = 24.0;

/// Lists that are kept from one sweep to the next.
#[derive(Default)]
pub(super) struct Sweeper {
    near: Vec<u32>,
    doubtful: Vec<u32>,
}

impl Sweeper {
    pub(super) fn is_clear(&mut self, sweep: &Sweep, facets: &[Facet], bins: &Bins) -> bool {
        let (Sweep { radius, height, .. }, from, to) = (*sweep, Vec3::from(sweep.from), Vec3::from(sweep.to));
        let extent = Extent::around(from, to).grown(radius, [0.0, height]);
        let places = (plan(to - from).length() / radius).ceil().clamp(1.0, MOST_PLACES);
        let (stride, length) = ((to - from) / places, plan(to - from).length() / places);
        self.doubtful.clear();
        for floors in [false, true] {
            bins.gather(&extent, floors, &mut self.near);
            for (index, place) in self.near.iter().flat_map(|&index| (0..places as u32).map(move |n| (index, n))) {
                let (facet, base) = (&facets[index as usize], from + stride * (place as f32 + 0.5));
                let around = [base.y - stride.y.abs() / 2.0, base.y + height + stride.y.abs() / 2.0];
                if facet.nearest_between(plan(base), radius + length / 2.0, around).is_none() {
                    continue;
                }
                if facet.nearest_between(plan(base), radius, [base.y, base.y + height]).is_some() {
                    return false;
                }
                self.doubtful.push(index);
            }
        }
        self.doubtful.sort_unstable();
        self.doubtful.dedup();
        let room = extent.grown(radius, [radius; 2]);
        !self.doubtful.iter().any(|&index| is_cast_into(sweep, &facets[index as usize], &room))
    }
}

/// Rapier misses large triangles, so it gets only the part that is in `room`, moved to the origin.
fn is_cast_into(sweep: &Sweep, facet: &Facet, room: &Extent) -> bool {
    let (from, Extent { low, high }) = (Vec3::from(sweep.from), *room);
    let (shape, centre) = (Cylinder::new(sweep.height / 2.0, sweep.radius), from + Vec3::Y * (sweep.height / 2.0));
    let (by, options) = (Vec3::from(sweep.to) - from, ShapeCastOptions::with_max_time_of_impact(1.0));
    let is_hit = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner - centre);
        let triangle = Triangle::new(a, b, c);
        !matches!(cast_shapes(&Pose::IDENTITY, by, &shape, &Pose::IDENTITY, Vec3::ZERO, &triangle, options), Ok(None))
    };
    let column = Polygon::new(facet.corners).where_positive(|p| p.x - low.x).where_positive(|p| high.x - p.x);
    let column = column.where_positive(|p| p.z - low.z).where_positive(|p| high.z - p.z);
    column.triangles().any(|corners| {
        Polygon::new(corners).where_positive(|p| p.y - low.y).where_positive(|p| high.y - p.y).triangles().any(is_hit)
    })
}
