//! Puts points along the portals, and measures the ways between one of them and all the rest (Dijkstra, 1959).

use alloc::vec::Vec;
use core::ops::Range;

use super::graph::{Graph, Lists};
use super::{Cone, Heap};
use crate::format::NONE;
use crate::geometry::{Span, Vec2};

/// Which way a flood measures. Without leaps the two are the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    ToSource,
    FromSource,
}

/// A point of a portal. That of a leap is in mid-flight, with half the leap's cost on each side.
#[derive(Clone, Debug)]
pub(super) struct Point {
    /// The portal's place in the graph, and all its points.
    pub portal: u32,
    siblings: Range<u32>,
    /// Where it is in each of the portal's sectors.
    at: [Vec2; 2],
}

/// A way out of a sector through a point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exit {
    pub at: Vec2,
    /// What it costs from there to the point.
    pub toll: f32,
    /// Twice the point's number, plus the side of the portal that the sector is on.
    pub crossing: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    pub points: Vec<Point>,
    /// By point, for the last flood: its distance, and the next crossing on the way from it to the source, or `NONE`.
    pub distances: Vec<f32>,
    pub onward: Vec<u32>,
    /// What orders the points, or a negative number for one that is settled.
    keys: Vec<f32>,
    /// The crossing by which the flood came to each point, and its view beyond.
    arrivals: Vec<u32>,
    cones: Vec<Cone>,
    open: Heap,
}

const SETTLED: f32 = -1.0;

impl Flood {
    /// Numbers the points portal by portal, in the order given.
    pub(super) fn new(graph: &Graph, portals: impl Iterator<Item = u32>, spacing: f32) -> Self {
        let mut points = Vec::new();
        for portal in portals {
            let own = &graph.portals[portal as usize];
            let count = own.point_count(spacing);
            let siblings = points.len() as u32..points.len() as u32 + count;
            let at = |place: u32| own.spans.map(|span| span.at((place as f32 + 0.5) / count as f32));
            points.extend((0..count).map(|place| Point { portal, siblings: siblings.clone(), at: at(place) }));
        }
        let count = points.len();
        Self {
            points,
            distances: alloc::vec![0.0; count],
            onward: alloc::vec![0; count],
            keys: alloc::vec![0.0; count],
            arrivals: alloc::vec![0; count],
            cones: alloc::vec![Cone::default(); count],
            open: Heap::default(),
        }
    }

    /// For each sector, the exits that a flood takes, with the highest points first. `None` takes leaps both ways.
    pub(super) fn exits(&self, graph: &Graph, direction: Option<Direction>) -> Lists<Exit> {
        let exits = (0..2 * self.points.len() as u32).rev().filter_map(|crossing| {
            let point = &self.points[crossing as usize / 2];
            let portal = &graph.portals[point.portal as usize];
            let side = crossing as usize % 2;
            let barred = [Direction::ToSource, Direction::FromSource][side];
            let exit = Exit { at: point.at[side], toll: portal.leap_cost.unwrap_or(0.0) / 2.0, crossing };
            (portal.leap_cost.is_none() || direction != Some(barred)).then_some((portal.sectors[side], exit))
        });
        Lists::new(graph.sectors.len(), exits)
    }

    /// Measures from one point to those in a range, without passing through any point before the range.
    pub(super) fn run(&mut self, graph: &Graph, exits: &Lists<Exit>, source: u32, within: Range<u32>) {
        let range = within.start as usize..within.end as usize;
        self.distances[range.clone()].fill(f32::INFINITY);
        self.keys[range].fill(f32::INFINITY);
        let Point { portal, ref siblings, at } = self.points[source as usize];
        let portal = &graph.portals[portal as usize];
        let alongside = if portal.leap_cost.is_none() { siblings.clone() } else { source..source + 1 };
        for point in alongside.map(|point| point as usize) {
            self.distances[point] = at[0].distance(self.points[point].at[0]);
            self.onward[point] = NONE;
            self.keys[point] = SETTLED;
        }
        for crossing in [2 * source, 2 * source + 1] {
            let side = crossing as usize % 2;
            if exits.get(portal.sectors[side]).iter().any(|exit| exit.crossing == crossing) {
                let cone = Cone::at(at[1 - side], portal.leap_cost.unwrap_or(0.0) / 2.0);
                self.cones[source as usize] = cone;
                self.cross(exits.get(portal.sectors[1 - side]), crossing, cone.cost, within.start);
            }
        }
        while let Some(point) = self.open.pop_below(f32::INFINITY) {
            let point = point as usize;
            if core::mem::replace(&mut self.keys[point], SETTLED) == SETTLED {
                continue;
            }
            let crossing = self.arrivals[point];
            let side = crossing as usize % 2;
            let portal = &graph.portals[self.points[point].portal as usize];
            let at = self.points[point].at[1 - side];
            let distance = self.distances[point] + portal.leap_cost.unwrap_or(0.0) / 2.0;
            self.cones[point] = if portal.leap_cost.is_some() {
                Cone::at(at, distance)
            } else {
                let Span { from, to } = portal.spans[0];
                let span = if side == 0 { Span::new(from, to) } else { Span::new(to, from) };
                self.cones[self.onward[point] as usize / 2].through(span, at, 1.0)
            };
            self.cross(exits.get(portal.sectors[1 - side]), crossing, distance, within.start);
        }
    }

    /// Offers a way to each exit of the sector that a crossing leads into, where it arrives at a distance.
    #[inline(always)]
    fn cross(&mut self, exits: &[Exit], crossing: u32, distance: f32, first_point: u32) {
        let own = &self.points[crossing as usize / 2];
        let at = own.at[1 - crossing as usize % 2];
        let cone = self.cones[crossing as usize / 2];
        for exit in exits.iter().take_while(|exit| exit.crossing / 2 >= first_point) {
            let point = exit.crossing as usize / 2;
            if self.keys[point] == SETTLED || own.siblings.contains(&(exit.crossing / 2)) {
                continue;
            }
            // Many parents give the same taut distance. The one that is most nearly on the way must win, or a route
            // that joins here and follows the points would be led far round.
            let taut = cone.cost_to(exit.at, 1.0) + exit.toll;
            let through_point = distance + at.distance(exit.at) + exit.toll;
            let key = (taut + through_point) / 2.0;
            if key < self.keys[point] {
                self.keys[point] = key;
                self.distances[point] = taut;
                self.onward[point] = crossing ^ 1;
                self.arrivals[point] = exit.crossing;
                self.open.push(key, point as u32);
            }
        }
    }
}
