//! The places along a sector's edge that a jump is tried from.

use rapier3d::parry::glamx::{DVec2, Vec2};

use crate::network::Network;

/// A corner gets a launch of its own when the cosine of its turn is below this.
const SHARP: f64 = 0.8;
/// In ticks: how far a border may be from a side that it lies along.
const ROUNDING: f64 = 1.5;

/// A straight stretch of a sector's edge with no sector across it, or else a corner between two such.
pub(super) struct Verge {
    /// In ticks from the map's origin.
    pub ends: [DVec2; 2],
    pub outward: Vec2,
}

impl Verge {
    /// Evenly spread points, at most `spacing` ticks apart. One that is shorter than that has only its middle.
    pub(super) fn launches(&self, spacing: f64) -> impl Iterator<Item = DVec2> + use<> {
        let [from, to] = self.ends;
        let count = (from.distance(to) / spacing).ceil().max(1.0);
        (0..count as u32).map(move |n| from.lerp(to, (f64::from(n) + 0.5) / count))
    }
}

pub(super) fn verges(network: &Network, sector: usize) -> Vec<Verge> {
    let mut verges = Vec::new();
    for side in network.sectors[sector].sides() {
        let [from, to] = side.map(|end| end.as_dvec2());
        let Some(along) = (to - from).try_normalize() else { continue };
        let borders = network.borders_of[sector]
            .iter()
            .map(|&border| network.borders[border].ends.map(|end| end.as_dvec2() - from));
        let on_side =
            borders.filter(|[a, b]| a != b && along.perp_dot(*a).abs().max(along.perp_dot(*b).abs()) <= ROUNDING);
        let mut open: Vec<[f64; 2]> =
            on_side.map(|[a, b]| [along.dot(a).min(along.dot(b)), along.dot(a).max(along.dot(b))]).collect();
        open.push([from.distance(to); 2]);
        open.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut start = 0.0;
        for [end, next] in open {
            if end > start + ROUNDING {
                verges.push(Verge { ends: [start, end].map(|by| from + along * by), outward: -along.perp().as_vec2() });
            }
            start = next.max(start);
        }
    }
    let count = verges.len();
    for index in 0..count {
        let (before, after) = (&verges[index], &verges[(index + 1) % count]);
        if before.ends[1].distance(after.ends[0]) <= ROUNDING && f64::from(before.outward.dot(after.outward)) < SHARP {
            // The two sides of a line face opposite ways, and its end faces along it.
            let outward = (before.outward + after.outward).try_normalize().unwrap_or(before.outward.perp());
            verges.push(Verge { ends: [before.ends[1]; 2], outward });
        }
    }
    verges
}
