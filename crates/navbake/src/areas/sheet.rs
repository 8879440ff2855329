//! The ground that lies on some of the level's triangles.

use std::collections::BTreeMap;

use rapier3d::parry::glamx::DVec2;

use super::cut::{Division, Line, ON_LINE, Side, bounds, sides};
use super::index::Index;
use crate::network::Ticks;
use crate::sectors::Sector;

/// A piece that more edges cross is halved first, which keeps cuts short and the partition shallow.
const MOST_EDGES: usize = 16;
/// Edges that meet within this many ticks cannot be parted by halving.
const LEAST_HALVED: f64 = 32.0;

/// A corner in whole ticks, and its height.
type Corner = (DVec2, f32);

/// Triangles that have an area as seen from above.
pub(super) struct Sheet {
    /// With the inside on the left.
    triangles: Vec<[Corner; 3]>,
    triangle_index: Index,
    /// The edges that do not lie between two of the triangles.
    rim: Vec<[DVec2; 2]>,
    rim_index: Index,
    pub bounds: [DVec2; 2],
    /// Ground this far above or below a triangle is on it: on stairs, the feet rest on the tread ahead.
    climb: f32,
}

impl Sheet {
    pub(super) fn new(triangles: impl Iterator<Item = [[f32; 3]; 3]>, ticks: Ticks, climb: f32) -> Self {
        let facing_up = triangles.filter_map(|triangle| {
            let [a, b, c] = triangle.map(|corner| ticks.of(corner)).map(|(at, height)| (at.round(), height));
            let turn = (b.0 - a.0).perp_dot(c.0 - a.0);
            (turn != 0.0).then_some(if turn > 0.0 { [a, b, c] } else { [a, c, b] })
        });
        let triangles: Vec<[Corner; 3]> = facing_up.collect();
        let rim = rim(&triangles, climb);
        Self {
            triangle_index: Index::new(triangles.iter().map(|triangle| bounds(&triangle.map(|(at, _)| at)))),
            rim_index: Index::new(rim.iter().map(|edge| bounds(edge))),
            bounds: if rim.is_empty() { [DVec2::ZERO; 2] } else { bounds(rim.as_flattened()) },
            triangles,
            rim,
            climb,
        }
    }

    /// Divides a part of a sector.
    pub(super) fn divide(&self, sector: &Sector, outline: &[DVec2]) -> Division {
        let edges: Vec<_> = self.rim_index.near(bounds(outline)).into_iter().map(|edge| self.rim[edge]).collect();
        self.divide_along(&edges, sector, outline)
    }

    fn divide_along(&self, edges: &[[DVec2; 2]], sector: &Sector, outline: &[DVec2]) -> Division {
        let edges: Vec<_> = edges.iter().copied().filter(|&edge| crosses(edge, outline)).collect();
        let longest = edges.iter().max_by(|[a, b], [c, d]| a.distance_squared(*b).total_cmp(&c.distance_squared(*d)));
        let Some(&longest) = longest else {
            let centre = outline.iter().sum::<DVec2>() / outline.len() as f64;
            return Division::Whole(self.holds(centre, sector.height(centre)));
        };
        let [low, high] = bounds(outline);
        let is_crowded = edges.len() > MOST_EDGES && (high - low).max_element() > LEAST_HALVED;
        let line = if is_crowded { Line::halving(outline) } else { line_along(longest) };
        Division::by(line, outline, |half, _| self.divide_along(&edges, sector, half))
    }

    fn holds(&self, at: DVec2, height: f32) -> bool {
        self.triangle_index.near([at; 2]).into_iter().any(|triangle| {
            let [a, b, c] = self.triangles[triangle];
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to.0 - from.0).perp_dot(at - from.0));
            let weighted: f64 =
                weights.iter().zip([a, b, c]).map(|(weight, corner)| weight * f64::from(corner.1)).sum();
            let surface = (weighted / weights.iter().sum::<f64>()) as f32;
            weights.iter().all(|&weight| weight >= 0.0) && (surface - height).abs() <= self.climb
        })
    }
}

/// Cancels each edge against one that runs the other way within a step of it, as between two treads.
fn rim(triangles: &[[Corner; 3]], climb: f32) -> Vec<[DVec2; 2]> {
    let mut open = BTreeMap::<[[i64; 2]; 2], Vec<[f32; 2]>>::new();
    for [from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        let [start, end] = [from.0, to.0].map(|at| [at.x as i64, at.y as i64]);
        let is_level = |other: &[f32; 2]| (other[0] - to.1).abs().max((other[1] - from.1).abs()) <= climb;
        let opposite = open.get_mut(&[end, start]);
        let cancelled = opposite.and_then(|edges| Some(edges.swap_remove(edges.iter().position(is_level)?)));
        if cancelled.is_none() {
            open.entry([start, end]).or_default().push([from.1, to.1]);
        }
    }
    let ends = open.into_iter().filter(|(_, edges)| !edges.is_empty()).map(|(ends, _)| ends);
    ends.map(|ends| ends.map(|[x, z]| DVec2::new(x as f64, z as f64))).collect()
}

/// The line whose inside is on the left of an edge.
fn line_along([from, to]: [DVec2; 2]) -> Line {
    Line::through(from, -(to - from).perp().normalize())
}

/// Whether an edge, and not only its line, passes through an outline.
fn crosses(edge: [DVec2; 2], outline: &[DVec2]) -> bool {
    let (line, along) = (line_along(edge), (edge[1] - edge[0]).normalize());
    if !matches!(line.side_of(outline), Side::Both) {
        return false;
    }
    let on_line = |side: [DVec2; 2]| line.crossing(side).or((line.beyond(side[0]).abs() <= ON_LINE).then_some(side[0]));
    let [first, last] = super::volume::range(sides(outline).filter_map(on_line).map(|at| along.dot(at - edge[0])));
    last >= 0.0 && first <= edge[0].distance(edge[1])
}
