//! Lays thin sectors along the ground that the body only just fits: doors, alleys, shelves and the tops of walls.
//!
//! Such ground has nodes but no whole cells. It gets a passage wherever that joins sectors which a short walk does not,
//! and wherever it leads well away from any sector.

mod graph;
mod strips;

use std::collections::BTreeSet;

use navcore::format::TICKS_PER_CELL;

use crate::flood::TileIndex;
use crate::network::Network;
use crate::sectors::TRIM;
use crate::{BakeError, Body};
pub(crate) use graph::{Graph, components};
use graph::{Mouth, WayIn};
use strips::{HALF_WIDTH, Strips, Waypoint};

const CELL: f64 = TICKS_PER_CELL as f64;
/// A passage is left out if going round is no more than this many radii longer than going through.
const WORTHWHILE_RADII: f64 = 3.0;
/// A dead end is kept if it leads this many radii from every sector. What is nearer is the tip of a corner, and a
/// point there snaps to the sector.
const DEAD_END_RADII: f64 = 1.5;

/// Asks the checker of a tile whether the body can walk straight between two points, in that tile's coordinates.
pub(crate) type Walker<'a> = dyn FnMut(TileIndex, [[f32; 3]; 2]) -> Result<bool, BakeError> + 'a;

/// Adds the passages of some narrow ground to the network that has the sectors round it.
pub(crate) fn thread(
    network: &mut Network,
    graph: Graph,
    body: &Body,
    walker: &mut Walker<'_>,
) -> Result<(), BakeError> {
    let mouths = mouths(&graph, network, body);
    Threader { network, body, walker, graph, mouths, tried: BTreeSet::new() }.run()
}

/// In ticks: how far from every sector a dead end must lead. Sectors are trimmed, and a tip may be that far off.
pub(crate) fn shortest_dead_end(body: &Body) -> f64 {
    (DEAD_END_RADII * f64::from(body.radius / body.cell)).max(f64::from(TRIM + 1.0)) * CELL
}

/// Where a graph meets the sectors. A cell that was trimmed away may have been in any of the sectors near it.
fn mouths(graph: &Graph, network: &Network, body: &Body) -> Vec<Mouth> {
    let mut mouths: Vec<Mouth> = Vec::new();
    for (vertex, node) in graph.vertices.iter().enumerate() {
        let first = mouths.len();
        for &cell in &node.cells {
            let reach = f64::from(TRIM + 1.0) * CELL;
            let near: Vec<_> = network.within(cell, reach, node.place.height, body.same_floor()).collect();
            let owner = near.iter().find(|&&(_, at)| at == cell);
            for &(sector, _) in owner.map_or(&near[..], std::slice::from_ref) {
                if mouths[first..].iter().all(|known| known.sector != sector) {
                    mouths.push(Mouth { vertex, sector, at: network.sectors[sector].nearest(node.place.at) });
                }
            }
        }
    }
    mouths
}

/// A passage that may be built: from a mouth, through some vertices, and perhaps out at another mouth.
struct Candidate {
    /// In ticks.
    length: f64,
    /// The vertices where the ways in from each mouth end. For a dead end they are the same.
    tips: [usize; 2],
    from: Mouth,
    to: Option<Mouth>,
}

/// Builds the passages of one connected graph.
struct Threader<'a, 'w> {
    network: &'a mut Network,
    body: &'a Body,
    walker: &'a mut Walker<'w>,
    graph: Graph,
    /// Each passage that is built adds more, along its length.
    mouths: Vec<Mouth>,
    /// The tips of each candidate that has been judged, and the sectors of its mouths.
    tried: BTreeSet<([usize; 2], usize, Option<usize>)>,
}

impl Threader<'_, '_> {
    fn run(mut self) -> Result<(), BakeError> {
        if self.mouths.is_empty() {
            self.build_alone(0)?;
        }
        while self.build_round()? {}
        // Where no strip fits a link, the ground beyond is cut off. A leap may still reach it.
        let mut is_served = self.served();
        for vertex in 0..is_served.len() {
            if !is_served[vertex] && self.is_remote(vertex) {
                let part = self.graph.ways_in([(vertex, 0.0)].into_iter());
                self.build_alone(vertex)?;
                while self.build_round()? {}
                is_served.iter_mut().zip(part).for_each(|(is_served, way)| *is_served |= way.is_some());
            }
        }
        Ok(())
    }

    /// For each vertex, whether a way leads to it from a mouth.
    fn served(&self) -> Vec<bool> {
        self.graph.ways_in(self.mouths.iter().map(|mouth| (mouth.vertex, 0.0))).iter().map(Option::is_some).collect()
    }

    /// Starts on the ground round a vertex, which leads to nothing wider, with a passage from end to end.
    fn build_alone(&mut self, vertex: usize) -> Result<(), BakeError> {
        let way = self.graph.longest_way(vertex);
        if self.build(None, &way, None)? {
            return Ok(());
        }
        // The very tips have the least room. From the middle, each arm gets as far as it can.
        self.build(None, &way[way.len() / 2..][..1], None).map(drop)
    }

    /// Builds the candidates that are worth it and do not run into each other. Returns whether anything changed.
    fn build_round(&mut self) -> Result<bool, BakeError> {
        let lead_in = |mouth: &Mouth| mouth.at.distance(self.graph.vertices[mouth.vertex].place.at);
        let ways = self.graph.ways_in(self.mouths.iter().map(|mouth| (mouth.vertex, lead_in(mouth))));
        let mut is_used = vec![false; ways.len()];
        let mut has_changed = false;
        for candidate in self.candidates(&ways) {
            let Candidate { tips, from, to, .. } = candidate;
            let key = (tips, from.sector, to.map(|mouth| mouth.sector));
            if self.tried.contains(&key) || !self.is_worthwhile(&candidate) {
                self.tried.insert(key);
                continue;
            }
            let mut way = if from.vertex == tips[0] { vec![tips[0]] } else { graph::way_back(&ways, tips[0]) };
            way.reverse();
            if tips[0] != tips[1] {
                way.extend(graph::way_back(&ways, tips[1]));
            }
            // Passages that share a stem join where they part: in the next round, once the first has its mouths.
            if way.iter().any(|&vertex| is_used[vertex]) {
                continue;
            }
            self.tried.insert(key);
            self.build(Some(from), &way, to)?;
            way.into_iter().for_each(|vertex| is_used[vertex] = true);
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// Every place where the ways in from two sectors meet, shortest first, and then every dead end, longest first.
    fn candidates(&self, ways: &[Option<WayIn>]) -> Vec<Candidate> {
        let mut found = Vec::new();
        for &from in &self.mouths {
            let Some(way) = ways[from.vertex] else { continue };
            let nearest = self.mouths[way.start];
            if nearest.sector != from.sector {
                let length = way.length + from.at.distance(self.graph.vertices[from.vertex].place.at);
                found.push(Candidate { length, tips: [from.vertex; 2], from: nearest, to: Some(from) });
            }
        }
        let mut dead_ends = Vec::new();
        for (tip, vertex) in self.graph.vertices.iter().enumerate() {
            let Some(way) = ways[tip] else { continue };
            let from = self.mouths[way.start];
            let neighbours = || vertex.neighbours.iter().filter_map(|&next| Some((next, ways[next]?)));
            for (next, other) in neighbours() {
                let to = self.mouths[other.start];
                if tip < next && to.sector != from.sector {
                    let length = way.length + other.length + self.graph.distance(tip, next);
                    found.push(Candidate { length, tips: [tip, next], from, to: Some(to) });
                }
            }
            if way.length >= shortest_dead_end(self.body) && neighbours().all(|(_, other)| other.length <= way.length) {
                dead_ends.push(Candidate { length: way.length, tips: [tip; 2], from, to: None });
            }
        }
        found.sort_by(|a, b| a.length.total_cmp(&b.length));
        dead_ends.sort_by(|a, b| b.length.total_cmp(&a.length));
        found.extend(dead_ends);
        found
    }

    /// In ticks.
    fn radius(&self) -> f64 {
        f64::from(self.body.radius / self.body.cell) * CELL
    }

    /// Whether a vertex is too far from every sector to be the tip of a corner.
    fn is_remote(&self, vertex: usize) -> bool {
        let place = self.graph.vertices[vertex].place;
        self.network.nearest(place.at, shortest_dead_end(self.body), place.height, self.body.same_floor()).is_none()
    }

    fn is_worthwhile(&self, &Candidate { length, tips, from, to }: &Candidate) -> bool {
        let Some(to) = to else { return self.is_remote(tips[0]) };
        let limit = length + WORTHWHILE_RADII * self.radius();
        !self.network.is_walk_within((from.sector, from.at), (to.sector, to.at), limit)
    }

    /// Adds the sectors of one passage. If the checker refuses a link, that link is forgotten and nothing is added.
    fn build(&mut self, from: Option<Mouth>, way: &[usize], to: Option<Mouth>) -> Result<bool, BakeError> {
        let mut points: Vec<Waypoint> = from.map(|mouth| self.inside(mouth)).into_iter().collect();
        let first_vertex = points.len();
        points.extend(way.iter().map(|&vertex| {
            let place = self.graph.vertices[vertex].place;
            Waypoint { at: place.at, height: place.height, is_on_seam: place.is_on_seam() }
        }));
        points.extend(to.map(|mouth| self.inside(mouth)));
        match strips::straighten(&points, self.body, self.walker)? {
            Strips::Made(strips) => {
                let first_sector = self.network.sectors.len();
                strips.into_iter().for_each(|strip| self.network.fill_in(&strip, self.body.same_floor()));
                way.iter().for_each(|&vertex| self.add_mouth(vertex, first_sector));
                Ok(true)
            }
            Strips::StuckAt(point) => {
                match point.checked_sub(first_vertex).map(|stuck| &way[stuck..]) {
                    Some(&[a, b, ..]) => self.graph.unlink([a, b]),
                    Some(_) => self.forget_mouth(to),
                    None => self.forget_mouth(from),
                }
                // With that gone, another way may lead to the same tips.
                self.tried.clear();
                Ok(false)
            }
        }
    }

    /// A point a little way into the sector at a mouth, so that a strip which ends there has a border with it.
    fn inside(&self, mouth: Mouth) -> Waypoint {
        let sector = &self.network.sectors[mouth.sector];
        let at = mouth.at.move_towards(sector.middle(), 3.0 * HALF_WIDTH);
        Waypoint { at, height: sector.height(at), is_on_seam: false }
    }

    /// Lets later passages start from a vertex, if one of the sectors from `first_sector` on runs by it.
    fn add_mouth(&mut self, vertex: usize, first_sector: usize) {
        let place = self.graph.vertices[vertex].place;
        let sectors = self.network.sectors.iter().enumerate().skip(first_sector);
        let points = sectors.map(|(number, sector)| (number, sector, sector.nearest(place.at)));
        let level = points.filter(|(_, sector, at)| (sector.height(*at) - place.height).abs() <= self.body.climb);
        let nearest = level.min_by(|(.., one), (.., other)| {
            one.distance_squared(place.at).total_cmp(&other.distance_squared(place.at))
        });
        if let Some((sector, _, at)) = nearest.filter(|(_, _, at)| at.distance(place.at) <= 2.0 * CELL) {
            self.mouths.push(Mouth { vertex, sector, at });
        }
    }

    fn forget_mouth(&mut self, mouth: Option<Mouth>) {
        let is_same = |known: &Mouth| mouth.is_some_and(|it| (it.vertex, it.sector) == (known.vertex, known.sector));
        self.mouths.retain(|known| !is_same(known));
    }
}
