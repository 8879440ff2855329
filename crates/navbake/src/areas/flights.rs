//! Finds the boxes that jumps and drops fly through, so that a closed gate is not jumped through.

use navcore::format::{TICKS_PER_CELL, flight_height};
use rapier3d::parry::glamx::{DVec2, IVec2};

use super::cut::bounds;
use super::volume::{Volume, range};
use super::{Areas, Region};
use crate::network::{Leap, Motion, Network};

/// An arc is tested as this many chords, each of which stands for all the heights that it passes.
const CHORDS: usize = 32;

impl Areas {
    /// Gives each found leap the boxes that the body passes through, and removes it if the feet enter an unwalkable one.
    /// A wide leap is first parted where that changes.
    pub(crate) fn mark_flights(&self, network: &mut Network, body_height: f32) {
        for leap in std::mem::take(&mut network.leaps) {
            let spans = leap.spans.map(|span| span.map(IVec2::as_dvec2));
            let near = self.volumes_near(bounds(spans.as_flattened()));
            if near.is_empty() || matches!(leap.motion, Motion::Custom(_)) {
                network.leaps.push(leap);
                continue;
            }
            let width = leap.spans.iter().map(|[from, to]| (to - from).abs().max_element()).max().unwrap_or(0);
            let count = (width / TICKS_PER_CELL + 1) as usize;
            let across = |lane: usize| spans.map(|[from, to]| from.lerp(to, lane as f64 / count as f64));
            let lanes = (0..count)
                .map(|lane| self.areas_of_lane(network, &leap, [lane, lane + 1].map(across), &near, body_height));
            let (lanes, mut first): (Vec<_>, _) = (lanes.collect(), 0);
            for run in lanes.chunk_by(|a, b| a == b) {
                let edges = [first, first + run.len()].map(across);
                first += run.len();
                if let Some(areas) = run[0].clone() {
                    let spans = [0, 1].map(|side| edges.map(|edge| edge[side].round().as_ivec2()));
                    network.leaps.push(Leap { spans, areas, ..leap });
                }
            }
        }
    }

    /// The areas that the body meets between two crossings of a leap, or `None` if it may not go there.
    fn areas_of_lane(
        &self,
        network: &Network,
        leap: &Leap,
        edges: [[DVec2; 2]; 2],
        near: &[(usize, &Volume)],
        body_height: f32,
    ) -> Option<Vec<usize>> {
        let feet = |edge: usize, chord: usize| {
            let ([from, to], share) = (edges[edge], chord as f32 / CHORDS as f32);
            let heights = [0, 1].map(|side| network.sectors[leap.sectors[side]].height(edges[edge][side]));
            (from.lerp(to, share.into()), flight_height(heights, leap.clearance, leap.step_off, share))
        };
        let mut areas = Vec::new();
        for chord in 0..CHORDS {
            let corners = [feet(0, chord), feet(0, chord + 1), feet(1, chord + 1), feet(1, chord)];
            let [low, high] = range(corners.iter().map(|corner| corner.1.into())).map(|height| height as f32);
            for &(area, volume) in near {
                let meets = |top: f32| volume.meets(&corners.map(|corner| corner.0), [low, top]);
                if !self.placed[area].unwalkable {
                    areas.extend(meets(high + body_height).then_some(area));
                } else if meets(high) {
                    return None;
                }
            }
        }
        areas.sort_unstable();
        areas.dedup();
        Some(areas)
    }

    fn volumes_near(&self, bounds: [DVec2; 2]) -> Vec<(usize, &Volume)> {
        let volume = |area: usize| match &self.placed[area].region {
            Region::Volume(volume) => Some((area, volume)),
            Region::Sheet(_) => None,
        };
        self.index.near(bounds).into_iter().filter_map(volume).collect()
    }
}
