//! The ledges: the stretches of the sectors' edges that have a drop, a gap or something low beyond them. Every leap passes over one.

use rapier3d::parry::glamx::{DVec2, Vec2};

use super::probes::is_ledge;
use super::site::{Foothold, Site};
use crate::network::Network;

/// A corner is a ledge of its own when the cosine of its turn is below this.
const SHARP: f64 = 0.8;
/// In ticks: how far a border may be from a side that it lies along.
const ROUNDING: f64 = 1.5;
/// Launches are at most this many radii apart, or a cell if that is more.
const SPACING: f32 = 1.0;

/// A straight stretch of a sector's edge with no sector across it, or else a corner between two such.
pub(super) struct Edge {
    /// In ticks from the map's origin.
    ends: [DVec2; 2],
    outward: Vec2,
}

/// A part of an edge that is open to the air.
pub(crate) struct Ledge {
    /// The places that leaps are tried from, evenly spread. There is at least one.
    pub(super) launches: Vec<Foothold>,
    /// From one launch to the next, in ticks. The ledge goes on for half of it at each end.
    pub stride: DVec2,
    pub outward: Vec2,
}

impl Ledge {
    pub(super) fn sector(&self) -> usize {
        self.launches[0].sector
    }

    /// In ticks from the map's origin.
    pub(super) fn ends(&self) -> [DVec2; 2] {
        [self.launches[0].ticks - self.stride / 2.0, self.launches[self.launches.len() - 1].ticks + self.stride / 2.0]
    }

    /// The least and greatest height of its launches.
    pub(super) fn heights(&self) -> [f32; 2] {
        let heights = self.launches.iter().map(|launch| launch.feet.y);
        heights.fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(height), high.max(height)])
    }
}

pub(super) fn ledges(site: &mut Site<'_, '_>, sector: usize) -> Vec<Ledge> {
    let spacing = site.in_ticks((SPACING * site.body.radius).max(site.body.cell));
    let mut ledges = Vec::new();
    for Edge { ends: [from, to], outward } in edges(site.network, sector) {
        let count = (from.distance(to) / spacing).ceil().max(1.0);
        let stride = (to - from) / count;
        let mut launches = Vec::new();
        for number in 0..=count as u32 {
            let launch = site.foothold(sector, from + stride * (f64::from(number) + 0.5));
            if number < count as u32 && site.is_scouted(launch.ticks) && is_ledge(site, launch.feet, outward) {
                launches.push(launch);
            } else if !launches.is_empty() {
                ledges.push(Ledge { launches: std::mem::take(&mut launches), stride, outward });
            }
        }
    }
    ledges
}

fn edges(network: &Network, sector: usize) -> Vec<Edge> {
    let mut edges = Vec::new();
    for side in network.sectors[sector].sides() {
        let [from, to] = side.map(|end| end.as_dvec2());
        let Some(along) = (to - from).try_normalize() else { continue };
        let borders = network.borders_of[sector].iter().map(|&border| network.borders[border].ends);
        let on_side = borders
            .map(|ends| ends.map(|end| end.as_dvec2() - from))
            .filter(|[a, b]| along.perp_dot(*a).abs().max(along.perp_dot(*b).abs()) <= ROUNDING);
        let mut open: Vec<[f64; 2]> =
            on_side.map(|[a, b]| [along.dot(a).min(along.dot(b)), along.dot(a).max(along.dot(b))]).collect();
        open.push([from.distance(to); 2]);
        open.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut start = 0.0;
        for [end, next] in open {
            if end > start + ROUNDING {
                edges.push(Edge { ends: [start, end].map(|by| from + along * by), outward: -along.perp().as_vec2() });
            }
            start = next.max(start);
        }
    }
    let count = edges.len();
    for index in 0..count {
        let (before, after) = (&edges[index], &edges[(index + 1) % count]);
        if before.ends[1].distance(after.ends[0]) <= ROUNDING && f64::from(before.outward.dot(after.outward)) < SHARP {
            // The two sides of a sharp tip face almost opposite ways, and the tip faces along them.
            let outward = (before.outward + after.outward).try_normalize().unwrap_or(before.outward.perp());
            edges.push(Edge { ends: [before.ends[1]; 2], outward });
        }
    }
    edges
}
