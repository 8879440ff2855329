//! Sweeps a cylinder through a tile's triangles.
//!
//! As the cylinder sees it, a triangle moves backwards and sweeps out a prism. The two touch if the part of that prism
//! between the cylinder's ends, seen from above, comes within its radius. That part is convex, so its distance is found
//! as in Gilbert, Johnson and Keerthi (1988), in two dimensions.

use rapier3d::parry::math::{Vec2, Vec3};

use super::bins::Bins;
use super::facet::{Extent, Facet, nearest_to_origin, plan};
use crate::Sweep;

/// A prism has nine edges, and each keeps two ends when it is cut.
const MOST_POINTS: usize = 18;

/// A list that is kept from one sweep to the next.
#[derive(Default)]
pub(super) struct Sweeper {
    near: Vec<u32>,
}

impl Sweeper {
    pub(super) fn is_clear(&mut self, sweep: &Sweep, facets: &[Facet], bins: &Bins) -> bool {
        let extent = Extent::around(sweep.from.into(), sweep.to.into()).grown(sweep.radius, [0.0, sweep.height]);
        [false, true].into_iter().all(|floors| {
            bins.gather(&extent, floors, &mut self.near);
            !self.near.iter().any(|&index| touches(sweep, &facets[index as usize]))
        })
    }
}

#[inline]
fn touches(sweep: &Sweep, facet: &Facet) -> bool {
    let (from, to) = (Vec3::from(sweep.from), Vec3::from(sweep.to));
    let half = sweep.height / 2.0;
    let thickness = facet.normal.y * half + plan(facet.normal).length() * sweep.radius;
    let [start, end] = [from, to].map(|base| facet.normal.dot(base) + facet.normal.y * half - facet.offset);
    if start.min(end) > thickness || start.max(end) < -thickness {
        return false;
    }
    let mut outline = Outline { points: [Vec2::ZERO; MOST_POINTS], count: 0 };
    let [first, last] = [from, to].map(|base| facet.corners.map(|corner| corner - base));
    for (corner, next) in [(0, 1), (1, 2), (2, 0)] {
        outline.add_edge(first[corner], first[next], sweep.height);
        outline.add_edge(last[corner], last[next], sweep.height);
        outline.add_edge(first[corner], last[corner], sweep.height);
    }
    is_within(&outline.points[..outline.count], sweep.radius)
}

/// Points whose convex hull is the prism as seen from above.
struct Outline {
    points: [Vec2; MOST_POINTS],
    count: usize,
}

impl Outline {
    /// Adds the ends of the part of an edge that is between the heights 0 and `top`.
    #[inline]
    fn add_edge(&mut self, from: Vec3, to: Vec3, top: f32) {
        if from.y.max(to.y) < 0.0 || from.y.min(to.y) > top {
            return;
        }
        for end in [from, to] {
            let height = end.y.max(0.0).min(top);
            let share = (height - from.y) / (to.y - from.y);
            self.points[self.count] = if height == end.y { plan(end) } else { plan(from) + plan(to - from) * share };
            self.count += 1;
        }
    }
}

/// Whether the convex hull of some points comes within `radius` of the origin.
#[inline]
fn is_within(points: &[Vec2], radius: f32) -> bool {
    let Some(&first) = points.first() else { return false };
    let mut side = [first; 2];
    let mut nearest = first;
    // Each turn gets nearer, and there are only so many sides.
    while nearest.length_squared() > radius * radius {
        let lower = |best: Vec2, &point: &Vec2| if point.dot(nearest) < best.dot(nearest) { point } else { best };
        let next = points.iter().fold(first, lower);
        let apart = next.dot(nearest);
        if apart > 0.0 && apart * apart > radius * radius * nearest.length_squared() {
            return false;
        }
        let turns = [side[0].perp_dot(side[1]), side[1].perp_dot(next), next.perp_dot(side[0])];
        if turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0) {
            return true;
        }
        let options = side.map(|end| nearest_to_origin(end, next));
        let kept = usize::from(options[1].length_squared() < options[0].length_squared());
        if options[kept].length_squared() >= nearest.length_squared() {
            return false;
        }
        (side, nearest) = ([side[kept], next], options[kept]);
    }
    true
}
