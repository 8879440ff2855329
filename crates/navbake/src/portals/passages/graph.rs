//! The flood's nodes in narrow ground, as connected graphs, and the shortest ways into them from the sectors.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rapier3d::parry::glamx::DVec2;

use crate::sectors::{Narrows, Place};

/// A node in narrow ground.
pub(super) struct Vertex {
    pub place: Place,
    pub neighbours: Vec<usize>,
    /// The middles of the whole cells that it is a corner of, in ticks.
    pub cells: Vec<DVec2>,
}

/// Nodes that the flood has linked to each other.
#[derive(Default)]
pub(crate) struct Graph {
    pub(super) vertices: Vec<Vertex>,
}

/// Where a passage may leave a sector.
#[derive(Clone, Copy)]
pub(super) struct Mouth {
    pub vertex: usize,
    pub sector: usize,
    /// The point of the sector that is nearest to the vertex, in ticks.
    pub at: DVec2,
}

/// The shortest way to a vertex from any start.
#[derive(Clone, Copy)]
pub(super) struct WayIn {
    /// In ticks.
    pub length: f64,
    /// The number of the start that it comes from.
    pub start: usize,
    /// The vertex before this one.
    pub before: Option<usize>,
}

/// The connected parts of some narrow ground. A node on a seam is found by both tiles, and is one vertex.
pub(crate) fn components(narrows: &Narrows, climb: f32) -> Vec<Graph> {
    let mut whole = Graph::default();
    let mut columns = BTreeMap::<[i32; 2], Vec<usize>>::new();
    let mut vertex = |whole: &mut Graph, place: Place| {
        let column = columns.entry(place.cells.into()).or_default();
        let is_level = |&known: &usize| (whole.vertices[known].place.height - place.height).abs() < climb;
        column.iter().copied().find(is_level).unwrap_or_else(|| {
            column.push(whole.vertices.len());
            whole.vertices.push(Vertex { place, neighbours: Vec::new(), cells: Vec::new() });
            whole.vertices.len() - 1
        })
    };
    for link in &narrows.links {
        let [a, b] = link.map(|place| vertex(&mut whole, place));
        if a != b {
            whole.vertices[a].neighbours.push(b);
            whole.vertices[b].neighbours.push(a);
        }
    }
    for &(place, cell) in &narrows.mouths {
        let mouth = vertex(&mut whole, place);
        whole.vertices[mouth].cells.push(cell);
    }
    whole.split()
}

impl Graph {
    /// Whether it may go on in another tile.
    pub(crate) fn meets_seam(&self) -> bool {
        self.vertices.iter().any(|vertex| vertex.place.is_on_seam())
    }

    /// Adds it to the links and mouths that [`components`] reads.
    pub(crate) fn add_to(&self, narrows: &mut Narrows) {
        for (own, vertex) in self.vertices.iter().enumerate() {
            let later = vertex.neighbours.iter().filter(|&&other| other > own);
            narrows.links.extend(later.map(|&other| [vertex.place, self.vertices[other].place]));
            narrows.mouths.extend(vertex.cells.iter().map(|&cell| (vertex.place, cell)));
        }
        if let [alone] = &self.vertices[..] {
            narrows.links.push([alone.place; 2]);
        }
    }

    fn split(mut self) -> Vec<Self> {
        let mut numbers: Vec<Option<usize>> = vec![None; self.vertices.len()];
        let mut parts = Vec::new();
        for first in 0..numbers.len() {
            if numbers[first].is_some() {
                continue;
            }
            let mut part = Self::default();
            let mut members = vec![first];
            numbers[first] = Some(0);
            while let Some(&member) = members.get(part.vertices.len()) {
                let old = &mut self.vertices[member];
                let mut neighbours = std::mem::take(&mut old.neighbours);
                for neighbour in &mut neighbours {
                    *neighbour = *numbers[*neighbour].get_or_insert_with(|| {
                        members.push(*neighbour);
                        members.len() - 1
                    });
                }
                part.vertices.push(Vertex { place: old.place, neighbours, cells: std::mem::take(&mut old.cells) });
            }
            parts.push(part);
        }
        parts
    }

    /// Dijkstra's search from several starts at once. Each is a vertex, and the length of the way to it.
    pub(super) fn ways_in(&self, starts: impl Iterator<Item = (usize, f64)>) -> Vec<Option<WayIn>> {
        let mut ways: Vec<Option<WayIn>> = vec![None; self.vertices.len()];
        // The bits of lengths sort as the lengths do.
        let mut open = BinaryHeap::new();
        for (start, (vertex, length)) in starts.enumerate() {
            if ways[vertex].is_none_or(|known| length < known.length) {
                ways[vertex] = Some(WayIn { length, start, before: None });
                open.push(Reverse((length.to_bits(), vertex)));
            }
        }
        while let Some(Reverse((_, vertex))) = open.pop() {
            let Some(way) = ways[vertex] else { continue };
            for &next in &self.vertices[vertex].neighbours {
                let length = way.length + self.distance(vertex, next);
                if ways[next].is_none_or(|known| length < known.length) {
                    ways[next] = Some(WayIn { length, start: way.start, before: Some(vertex) });
                    open.push(Reverse((length.to_bits(), next)));
                }
            }
        }
        ways
    }

    /// The vertices from one end to the other of the part that has a vertex.
    pub(super) fn longest_way(&self, vertex: usize) -> Vec<usize> {
        let furthest_from = |start: usize| {
            let ways = self.ways_in([(start, 0.0)].into_iter());
            let length = |&vertex: &usize| ways[vertex].map_or(0, |way| way.length.to_bits() + 1);
            way_back(&ways, (0..ways.len()).max_by_key(length).unwrap_or(start))
        };
        furthest_from(furthest_from(vertex)[0])
    }

    /// In ticks.
    pub(super) fn distance(&self, a: usize, b: usize) -> f64 {
        self.vertices[a].place.at.distance(self.vertices[b].place.at)
    }

    pub(super) fn unlink(&mut self, [a, b]: [usize; 2]) {
        self.vertices[a].neighbours.retain(|&other| other != b);
        self.vertices[b].neighbours.retain(|&other| other != a);
    }
}

/// The vertices from one back to the start of its way in.
pub(super) fn way_back(ways: &[Option<WayIn>], vertex: usize) -> Vec<usize> {
    std::iter::successors(Some(vertex), |&vertex| ways[vertex]?.before).collect()
}
