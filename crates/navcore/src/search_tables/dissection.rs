//! Halves the map again and again, each time where the fewest portal points are cut (nested dissection, George, 1973).
//!
//! Any way between two sectors crosses the cut that first parts them, or an earlier one. So the points on those cuts are
//! all the hubs that the two need to share.

use alloc::vec::Vec;
use core::ops::Range;

use super::graph::Graph;
use super::least_cut::Cutter;
use crate::format::NONE;

/// A sector's place in the tree is held in the bits of a word.
const MOST_DEPTH: u32 = 63;

/// Some sectors, and the cut that halves them.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub parent: u32,
    pub place: TreePlace,
    /// In [`Dissection::portals`]: those that it cuts, and the end of those that its halves go on to cut.
    pub cut: Range<u32>,
    pub inner_end: u32,
}

/// A place in the tree: which half was taken at each cut, from the highest bit down.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TreePlace {
    pub halves: u64,
    pub depth: u32,
}

crate::saved!(TreePlace { halves, depth });

#[derive(Clone, Debug, Default)]
pub(super) struct Dissection {
    /// Each comes before the parts within it.
    pub parts: Vec<Part>,
    /// Places in the graph's list of portals, in the order that they are cut.
    pub portals: Vec<u32>,
    /// For each sector: its place in the tree, and the least part that holds it, or `NONE`.
    pub leaves: Vec<(TreePlace, u32)>,
}

/// A dissection that is being made.
#[derive(Clone, Debug)]
pub(super) struct Dissector {
    pub done: Dissection,
    cutter: Cutter,
    /// The sectors of each part that is still to be halved, with its parent and its place.
    pending: Vec<(Vec<u32>, u32, TreePlace)>,
    pub is_too_deep: bool,
}

impl Dissector {
    pub(super) fn new(graph: &Graph, spacing: f32) -> Self {
        let all = (0..).zip(&graph.sectors).filter_map(|(id, sector)| sector.map(|_| id)).collect();
        let leaves = alloc::vec![(TreePlace::default(), NONE); graph.sectors.len()];
        Self {
            done: Dissection { leaves, ..Dissection::default() },
            cutter: Cutter::new(graph, spacing),
            pending: alloc::vec![(all, NONE, TreePlace::default())],
            is_too_deep: false,
        }
    }

    /// Makes one cut. Returns about how many sectors it has crossed, or `None` if there was none left to make.
    pub(super) fn step(&mut self) -> Option<u32> {
        let (mut sectors, parent, place) = self.pending.pop()?;
        if sectors.len() <= 1 || place.depth == MOST_DEPTH {
            self.is_too_deep |= sectors.len() > 1;
            sectors.iter().for_each(|&sector| self.done.leaves[sector as usize] = (place, parent));
            return Some(1);
        }
        let Dissection { parts, portals, .. } = &mut self.done;
        let first_cut = portals.len() as u32;
        let (second_half, work) = self.cutter.halve(&mut sectors, portals);
        let end = portals.len() as u32;
        let own = parts.len() as u32;
        parts.push(Part { parent, place, cut: first_cut..end, inner_end: end });
        let mut above = parent;
        while let Some(part) = parts.get_mut(above as usize) {
            part.inner_end = end;
            above = part.parent;
        }
        let depth = place.depth + 1;
        self.pending.push((second_half, own, TreePlace { halves: place.halves | 1 << (u64::BITS - depth), depth }));
        self.pending.push((sectors, own, TreePlace { depth, ..place }));
        Some(work)
    }
}

impl Dissection {
    /// For each place in `portals`, and for the end: how many points come before it.
    pub(super) fn first_points(&self, graph: &Graph, spacing: f32) -> Vec<u32> {
        let mut firsts = alloc::vec![0];
        for &portal in &self.portals {
            firsts.push(firsts[firsts.len() - 1] + graph.portals[portal as usize].point_count(spacing));
        }
        firsts
    }

    /// How many distances the labels would hold: one from each hub to each point of its part.
    pub(super) fn distance_count(&self, first_points: &[u32]) -> u64 {
        let points = |from: u32, to: u32| u64::from(first_points[to as usize] - first_points[from as usize]);
        self.parts
            .iter()
            .map(|part| points(part.cut.start, part.cut.end) * points(part.cut.start, part.inner_end))
            .sum()
    }
}
