//! For a map that is too large for labels: each portal's distance from a few far-flung landmarks.
//!
//! No way between two portals is shorter than the difference of their distances from a landmark (Goldberg and Harrelson,
//! 2005). That cannot give a route, but it guides a search.

use alloc::vec::Vec;

use super::flood::{Exit, Flood};
use super::graph::{Graph, Lists};

const LANDMARKS: usize = 16;
/// The distance of a portal that no landmark is joined to.
const UNKNOWN: i16 = -1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    /// By portal, from its middle. Leaps count as two-way.
    distances: Vec<[i16; LANDMARKS]>,
    /// The length that 1 stands for.
    unit: f32,
}

crate::saved!(Landmarks { distances, unit });

/// Landmarks that are being placed, each as far as it can be from the others, on the island with most sectors.
#[derive(Clone, Debug)]
pub(super) struct Placing {
    pub landmarks: Landmarks,
    flood: Flood,
    exits: Lists<Exit>,
    /// By point: how far the nearest landmark is.
    nearest: Vec<f32>,
    placed: usize,
}

impl Landmarks {
    pub(super) const BYTES_PER_PORTAL: usize = 2 * LANDMARKS;

    /// The least distance between the middles of two portals, unless no landmark is joined to one of them.
    #[inline]
    pub(crate) fn bound(&self, portals: [u32; 2]) -> Option<f32> {
        let [a, b] = portals.map(|portal| self.distances[portal as usize]);
        let most = (0..LANDMARKS).fold(0, |most: i16, lane| most.max(a[lane].wrapping_sub(b[lane]).wrapping_abs()));
        (a[0] != UNKNOWN && b[0] != UNKNOWN).then_some(f32::from(most) * self.unit)
    }

    pub(super) fn byte_len(&self) -> usize {
        size_of_val(&self.distances[..])
    }
}

impl Placing {
    /// The graph must have a portal.
    pub(super) fn new(graph: &Graph) -> Self {
        let mut flood = Flood::new(graph, 0..graph.portals.len() as u32, f32::INFINITY);
        let exits = flood.exits(graph, None);
        let island = |place: u32| graph.sectors[graph.portals[place as usize].sectors[0] as usize].map(|it| it.island);
        let mut portals = Vec::from_iter(0..graph.portals.len() as u32);
        portals.sort_by_key(|&place| island(place));
        let largest = portals.chunk_by(|&a, &b| island(a) == island(b)).max_by_key(|run| run.len());
        flood.run(graph, &exits, largest.map_or(0, |run| run[0]), 0..portals.len() as u32);
        let nearest: Vec<f32> = flood.distances.iter().map(|&it| if it.is_finite() { it } else { -1.0 }).collect();
        // No two places are further apart than twice the distance of the furthest from any one.
        let unit = 2.0 * nearest.iter().fold(graph.agent_height, |a, &b| a.max(b)) / f32::from(i16::MAX);
        let ids = graph.portals.last().map_or(0, |last| last.id as usize + 1);
        let landmarks = Landmarks { distances: alloc::vec![[UNKNOWN; LANDMARKS]; ids], unit };
        Self { landmarks, flood, exits, nearest, placed: 0 }
    }

    /// Places one more. Returns how many points it has crossed, or `None` if all were already placed.
    pub(super) fn step(&mut self, graph: &Graph) -> Option<u32> {
        let count = self.nearest.len() as u32;
        let by_distance = |&a: &u32, &b: &u32| self.nearest[a as usize].total_cmp(&self.nearest[b as usize]);
        let furthest = (0..count).max_by(by_distance).filter(|_| self.placed < LANDMARKS)?;
        self.flood.run(graph, &self.exits, furthest, 0..count);
        for ((portal, nearest), &distance) in graph.portals.iter().zip(&mut self.nearest).zip(&self.flood.distances) {
            if distance.is_finite() {
                self.landmarks.distances[portal.id as usize][self.placed] = (distance / self.landmarks.unit) as i16;
                *nearest = if self.placed == 0 { distance } else { nearest.min(distance) };
            }
        }
        self.placed += 1;
        Some(count)
    }
}
