//! Fills in the labels, with a flood from one hub at a time.

use alloc::vec;
use alloc::vec::Vec;

use super::{Ancestor, FAR, FourExits, LANES, Labels, Leaps, PartLabels, PointLabels, Ways};
use crate::format::NONE;
use crate::search_tables::dissection::Dissection;
use crate::search_tables::flood::{Exit, Flood};
use crate::search_tables::graph::{Graph, Lists};

/// No stored distance is greater, so that two of them and the walks at both ends still have a sum below [`FAR`].
const GREATEST: f32 = 12_000.0;
/// The map's diagonal starts as this many units. That is halved whenever a distance does not fit.
const DIAGONAL_UNITS: f32 = 4_000.0;

#[derive(Clone, Debug)]
pub(crate) struct Filling {
    pub labels: Labels,
    flood: Flood,
    /// For each of the labels' directions.
    exits: Vec<Lists<Exit>>,
    /// Every point is a hub. This is the next to flood from.
    next_hub: u32,
}

impl Filling {
    /// Lays out empty labels. The graph has at most 65,536 sectors.
    pub(crate) fn new(graph: &Graph, dissection: &Dissection, spacing: f32, leaps: Leaps) -> Self {
        let flood = Flood::new(graph, dissection.portals.iter().copied(), spacing);
        let first_points = dissection.first_points(graph, spacing);
        let mut labels = Labels { spacing, leaps, unit: graph.diagonal / DIAGONAL_UNITS, ..Labels::default() };
        let mut hub_counts: Vec<u32> = Vec::new();
        let mut pointer_count = 0;
        let mut lanes_count = 1;
        for (number, part) in (0..).zip(&dissection.parts) {
            let [first_point, cut_end, end] =
                [part.cut.start, part.cut.end, part.inner_end].map(|at| first_points[at as usize]);
            let first_hub = hub_counts.get(part.parent as usize).copied().unwrap_or(0);
            let hub_count = first_hub + cut_end - first_point;
            let point_count = end - first_point;
            hub_counts.push(hub_count);
            labels.parts.push(PartLabels {
                place: part.place,
                first_hub,
                first_point,
                point_count,
                first_pointer: pointer_count,
            });
            pointer_count += (cut_end - first_point) * point_count;
            for point in &flood.points[first_point as usize..cut_end as usize] {
                let portal = &graph.portals[point.portal as usize];
                labels.points.push(PointLabels {
                    portal: portal.id,
                    sectors: portal.sectors.map(|sector| sector as u16),
                    part: number as u16,
                    is_leap: portal.leap_cost.is_some(),
                    first_lanes: lanes_count,
                });
                lanes_count += hub_count.div_ceil(LANES as u32);
            }
        }

        let mut ancestors = Vec::new();
        for (sector, &(place, mut part)) in (0..).zip(&dissection.leaves) {
            labels.leaves.push(place);
            while part != NONE {
                ancestors.push((sector, Ancestor { part: part as u16, hubs: hub_counts[part as usize] as u16 }));
                part = dissection.parts[part as usize].parent;
            }
        }
        labels.ancestors = Lists::new(graph.sectors.len(), ancestors.iter().rev().copied());

        // A unit sets out through the exits that a flood from it would take, and the same goes backward for a goal.
        let exits: Vec<_> = leaps.directions().iter().map(|&direction| flood.exits(graph, direction)).collect();
        for exits in exits.iter().rev() {
            let sectors = 0..graph.sectors.len() as u32;
            let fours = sectors.flat_map(|sector| exits.get(sector).chunks(4).map(move |four| (sector, four)));
            let fours = fours.map(|(sector, four)| (sector, FourExits::new(four, &labels.points, &hub_counts)));
            let exits = Lists::new(graph.sectors.len(), fours);
            let distances = vec![[FAR; LANES]; lanes_count as usize];
            labels.ways.push(Ways { exits, distances, pointers: Vec::with_capacity(pointer_count as usize) });
        }
        Self { labels, flood, exits, next_hub: 0 }
    }

    /// Floods from one more hub. Returns how many points it has crossed, or `None` if the labels were already full.
    pub(crate) fn step(&mut self, graph: &Graph) -> Option<u32> {
        let part = self.labels.parts[usize::from(self.labels.points.get(self.next_hub as usize)?.part)];
        let within = part.first_point..part.first_point + part.point_count;
        let range = within.start as usize..within.end as usize;
        let slot = (part.first_hub + self.next_hub - part.first_point) as usize;
        for direction in 0..self.labels.ways.len() {
            self.flood.run(graph, &self.exits[direction], self.next_hub, within.clone());
            let distances = &self.flood.distances[range.clone()];
            let furthest = distances.iter().filter(|distance| distance.is_finite()).fold(0.0, |a: f32, &b| a.max(b));
            while furthest > GREATEST * self.labels.unit {
                self.labels.double_unit();
            }
            let per_unit = 1.0 / self.labels.unit;
            let ways = &mut self.labels.ways[direction];
            for (point, distance) in self.labels.points[range.clone()].iter().zip(distances) {
                ways.distances[point.first_lanes as usize + slot / LANES][slot % LANES] =
                    (distance * per_unit + 0.5) as i16;
            }
            ways.pointers.extend(self.flood.onward[range.clone()].iter().map(|&crossing| crossing as u16));
        }
        self.next_hub += 1;
        Some(part.point_count * self.labels.ways.len() as u32)
    }
}

impl Labels {
    fn double_unit(&mut self) {
        self.unit *= 2.0;
        let distances = self.ways.iter_mut().flat_map(|ways| ways.distances.as_flattened_mut());
        distances.filter(|distance| **distance != FAR).for_each(|distance| *distance /= 2);
    }
}

impl FourExits {
    fn new(exits: &[Exit], points: &[PointLabels], hub_counts: &[u32]) -> Self {
        let exits: [Exit; 4] = core::array::from_fn(|lane| exits[lane.min(exits.len() - 1)]);
        let points = exits.map(|exit| points[exit.crossing as usize / 2]);
        Self {
            x: exits.map(|exit| exit.at.x),
            z: exits.map(|exit| exit.at.z),
            toll: exits.map(|exit| exit.toll),
            first_lanes: points.map(|point| point.first_lanes),
            lanes_count: points.map(|point| hub_counts[usize::from(point.part)].div_ceil(LANES as u32) as u16),
            beyond: core::array::from_fn(|lane| points[lane].sectors[1 - exits[lane].crossing as usize % 2]),
            crossing: exits.map(|exit| exit.crossing as u16),
        }
    }
}
