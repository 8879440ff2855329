//! Sweeps a cylinder through a tile's triangles.
//!
//! As the cylinder sees it, a triangle moves backwards and sweeps out a prism. The two touch if the part of that prism
//! between the cylinder's ends, seen from above, comes within its radius. That part is convex, so its distance is found
//! as in Gilbert, Johnson and Keerthi (1988), in two dimensions.

use navcore::geometry::{greater, lesser};
use rapier3d::parry::glamx::Vec4;
use rapier3d::parry::math::{Vec2, Vec3};

use super::bins::Bins;
use super::corners::{Clipped, Points, overlaps};
use super::facet::{Extent, Facet, nearest_to_origin, plan};
use crate::Sweep;

/// What is kept from one sweep to the next.
#[derive(Default)]
pub(super) struct Sweeper {
    /// The last two triangles that stopped a sweep. Sweeps come in fans and rows, and most meet the same wall.
    blockers: [u32; 2],
}

impl Sweeper {
    pub(super) fn is_clear(&mut self, sweep: &Sweep, facets: &[Facet], bins: &Bins) -> bool {
        let extent = Extent::around(sweep.from.into(), sweep.to.into()).grown(sweep.radius, [0.0, sweep.height]);
        let mut blockers = self.blockers.iter().filter_map(|&index| facets.get(index as usize));
        if blockers.any(|facet| facet.extent.meets(&extent) && touches(sweep, facet)) {
            return false;
        }
        let mut stops = |index: u32| {
            let is_blocker = touches(sweep, &facets[index as usize]);
            if is_blocker {
                self.blockers = [index, self.blockers[0]];
            }
            is_blocker
        };
        ![false, true].into_iter().any(|floors| bins.any(&extent, floors, &mut stops))
    }
}

#[inline]
fn touches(sweep: &Sweep, facet: &Facet) -> bool {
    let (from, to) = (Vec3::from(sweep.from), Vec3::from(sweep.to));
    let half = sweep.height / 2.0;
    let thickness = facet.normal.y * half + plan(facet.normal).length() * sweep.radius;
    let above = |base: Vec3| facet.normal.dot(base) + facet.normal.y * half - facet.offset;
    let is_off_plane = lesser(above(from), above(to)) > thickness || greater(above(from), above(to)) < -thickness;
    let first = facet.corners.relative_to(from);
    let aside = plan(to - from).perp();
    let width = aside.length() * sweep.radius;
    if is_off_plane | !overlaps(first.plan().dot(aside), [-width, width]) {
        return false;
    }
    let last = facet.corners.relative_to(to);
    let heights = [0.0, sweep.height];
    let edges = [
        first.clip_lines(first.next(), heights),
        last.clip_lines(last.next(), heights),
        first.clip_lines(last, heights),
    ];
    edges.iter().any(|edges| edges.is_kept.any()) && is_within(&edges, sweep.radius)
}

/// The end of the prism's edges that is least far along a way.
#[inline(always)]
fn support(edges: &[Clipped; 3], way: Vec2) -> Vec2 {
    let mut best = edges[0].starts;
    let mut least = Vec4::INFINITY;
    for edges in edges {
        for points in [edges.starts, edges.ends] {
            let is_less = points.dot(way).cmplt(least) & edges.is_kept;
            best = Points::select(is_less, points, best);
            least = Vec4::select(is_less, points.dot(way), least);
        }
    }
    best.least_by(least).0
}

/// Whether the convex hull of some edges comes within `radius` of the origin.
#[inline]
fn is_within(edges: &[Clipped; 3], radius: f32) -> bool {
    let mut nearest = support(edges, Vec2::ZERO);
    let mut side = [nearest; 2];
    // Each turn gets nearer, and there are only so many sides.
    while nearest.length_squared() > radius * radius {
        let next = support(edges, nearest);
        let apart = next.dot(nearest);
        if apart > 0.0 && apart * apart > radius * radius * nearest.length_squared() {
            return false;
        }
        let turns = [side[0].perp_dot(side[1]), side[1].perp_dot(next), next.perp_dot(side[0])];
        if turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0) {
            return true;
        }
        let options = [nearest_to_origin(side[0], next), nearest_to_origin(side[1], next)];
        let kept = usize::from(options[1].length_squared() < options[0].length_squared());
        if options[kept].length_squared() >= nearest.length_squared() {
            return false;
        }
        (side, nearest) = ([side[kept], next], options[kept]);
    }
    true
}
