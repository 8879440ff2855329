//! Finds a small cut between two ends of some sectors, by inertial flow (Schild and Sommer, 2015).
//!
//! The sectors are sorted along a direction. The first and last quarters are kept apart, and a maximum flow between them
//! gives the least cut. Of a few directions, the one whose cut is smallest for its balance wins.

use alloc::vec;
use alloc::vec::Vec;

use super::graph::{Graph, Lists};
use crate::geometry::{Vec2, sqrt};

/// Fewer sectors than this are sorted only by their distance from one end.
const FEW: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Cutter {
    /// For each sector: each neighbour, and the pipe that leads to it. A pipe is twice a portal's place, plus its side.
    neighbours: Lists<(u32, u32)>,
    /// By portal: how many points it has.
    widths: Vec<i32>,
    /// By pipe: how much more can flow.
    room: Vec<i32>,
    sectors: Vec<Vertex>,
    /// These rise with each part and each search, so that no marks need be cleared.
    part: u32,
    search: u32,
    queue: Vec<u32>,
    work: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Vertex {
    middle: Vec2,
    /// The last part that it was in, and the last search that came to it.
    part: u32,
    search: u32,
    /// The sector and the pipe that the search came by, and how far it had come.
    parent: (u32, u32),
    distance: f32,
    role: Role,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Role {
    Source,
    #[default]
    Between,
    Sink,
}

impl Cutter {
    pub(super) fn new(graph: &Graph, spacing: f32) -> Self {
        let pipes = (0..).zip(&graph.portals).flat_map(|(place, portal)| {
            let [first, second] = portal.sectors;
            [(first, (second, 2 * place)), (second, (first, 2 * place + 1))]
        });
        let middles = graph.sectors.iter().map(|it| it.map_or(Vec2::ZERO, |it| (it.bounds[0] + it.bounds[1]) * 0.5));
        Self {
            neighbours: Lists::new(graph.sectors.len(), pipes),
            widths: graph.portals.iter().map(|portal| portal.point_count(spacing) as i32).collect(),
            room: vec![0; 2 * graph.portals.len()],
            sectors: middles.map(|middle| Vertex { middle, ..Vertex::default() }).collect(),
            part: 0,
            search: 0,
            queue: Vec::new(),
            work: 0,
        }
    }

    /// Takes one half out of two or more sectors, and lists the portals between the halves in `cut`.
    ///
    /// Returns that half, and about how many sectors it has crossed.
    pub(super) fn halve(&mut self, part: &mut Vec<u32>, cut: &mut Vec<u32>) -> (Vec<u32>, u32) {
        self.part += 1;
        self.work = 0;
        part.iter().for_each(|&sector| self.sectors[sector as usize].part = self.part);
        self.spread(part[0]);
        let half = if self.queue.len() < part.len() { self.loose_half(part) } else { self.best_half(part) };
        half.iter().for_each(|&sector| self.sectors[sector as usize].part = 0);
        let is_left = |sector: u32| self.sectors[sector as usize].part == self.part;
        let pipes = half.iter().flat_map(|&sector| self.neighbours.get(sector));
        cut.extend(pipes.filter(|&&(beyond, _)| is_left(beyond)).map(|&(_, pipe)| pipe / 2));
        part.retain(|&sector| is_left(sector));
        (half, self.work)
    }

    /// Puts all of the part that is joined to a sector in the queue, the nearest first.
    fn spread(&mut self, start: u32) {
        self.search += 1;
        self.sectors[start as usize].search = self.search;
        self.sectors[start as usize].distance = 0.0;
        self.queue.clear();
        self.queue.push(start);
        let mut next = 0;
        while let Some(&sector) = self.queue.get(next) {
            let Vertex { middle, distance, .. } = self.sectors[sector as usize];
            for &(beyond, _) in self.neighbours.get(sector) {
                let other = &mut self.sectors[beyond as usize];
                if other.part == self.part && other.search != self.search {
                    other.search = self.search;
                    other.distance = distance + middle.distance(other.middle);
                    self.queue.push(beyond);
                }
            }
            next += 1;
        }
        self.work += next as u32;
    }

    /// For a part that is already in pieces, of which the queue has one: whole pieces, up to half of it.
    fn loose_half(&mut self, part: &[u32]) -> Vec<u32> {
        let first_search = self.search;
        let mut half = self.queue.clone();
        for &sector in part {
            if self.sectors[sector as usize].search < first_search {
                self.spread(sector);
                if half.len() + self.queue.len() <= part.len() / 2 {
                    half.extend(&self.queue);
                }
            }
        }
        half
    }

    fn best_half(&mut self, part: &mut [u32]) -> Vec<u32> {
        const ORDERS: [fn(&Vertex) -> f32; 3] = [|it| it.distance, |it| it.middle.x, |it| it.middle.z];
        self.spread(self.queue[self.queue.len() - 1]);
        let mut best = Vec::new();
        let mut least_score = f32::INFINITY;
        for key in &ORDERS[..if part.len() < FEW { 1 } else { ORDERS.len() }] {
            let key = |sector: u32| key(&self.sectors[sector as usize]);
            part.sort_unstable_by(|&a, &b| key(a).total_cmp(&key(b)).then(a.cmp(&b)));
            // An even cut has the best balance there is, which is a half.
            let Some(width) = self.least_cut(part, least_score / 2.0) else { continue };
            let share = self.queue.len() as f32 / part.len() as f32;
            let score = width as f32 / sqrt(share * (1.0 - share));
            if score < least_score {
                least_score = score;
                best.clone_from(&self.queue);
            }
        }
        best
    }

    /// The width of the least cut between the first and last quarters, unless it is over `limit`. It leaves the first
    /// side of that cut in the queue.
    fn least_cut(&mut self, sorted: &[u32], limit: f32) -> Option<i32> {
        let quarter = (sorted.len() / 4).max(1);
        for (place, &sector) in sorted.iter().enumerate() {
            self.sectors[sector as usize].role = match place {
                _ if place < quarter => Role::Source,
                _ if place >= sorted.len() - quarter => Role::Sink,
                _ => Role::Between,
            };
            for &(_, pipe) in self.neighbours.get(sector) {
                self.room[pipe as usize] = self.widths[pipe as usize / 2];
            }
        }
        let mut width = 0;
        while let more @ 1.. = self.add_flow(&sorted[..quarter]) {
            width += more;
            if width as f32 > limit {
                return None;
            }
        }
        Some(width)
    }

    /// Searches from the sources through pipes that have room, and sends what it can to each sink that it comes to.
    fn add_flow(&mut self, sources: &[u32]) -> i32 {
        self.search += 1;
        sources.iter().for_each(|&source| self.sectors[source as usize].search = self.search);
        self.queue.clear();
        self.queue.extend(sources);
        let mut sent = 0;
        let mut next = 0;
        while let Some(&sector) = self.queue.get(next) {
            for &(beyond, pipe) in self.neighbours.get(sector) {
                let other = &mut self.sectors[beyond as usize];
                if other.part != self.part || other.search == self.search || self.room[pipe as usize] == 0 {
                    continue;
                }
                other.parent = (sector, pipe);
                if other.role == Role::Sink {
                    sent += send_to(beyond, &self.sectors, &mut self.room);
                } else {
                    other.search = self.search;
                    self.queue.push(beyond);
                }
            }
            next += 1;
        }
        self.work += next as u32;
        sent
    }
}

/// Fills the way by which a search has come to a sink, and returns how much that took.
fn send_to(sink: u32, sectors: &[Vertex], room: &mut [i32]) -> i32 {
    let step_back =
        |sector: u32| Some(&sectors[sector as usize]).filter(|it| it.role != Role::Source).map(|it| it.parent);
    let pipes =
        || core::iter::successors(step_back(sink), |&(sector, _)| step_back(sector)).map(|(_, pipe)| pipe as usize);
    let amount = pipes().map(|pipe| room[pipe]).min().unwrap_or(0);
    for pipe in pipes().take_while(|_| amount > 0) {
        room[pipe] -= amount;
        room[pipe ^ 1] += amount;
    }
    amount
}
