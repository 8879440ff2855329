//! A* over a visibility graph, whose points are on the portals and in a ring round each body. It is built as it is searched.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Circle, RING_RADII};
use crate::filter::Rules;
use crate::format::NONE;
use crate::geometry::{LocalPoint, Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::Link;
use crate::search::a_star::Crossing;
use crate::search::target::Zone;
use crate::search_tables::Heap;
use crate::{PortalId, SectorId};

/// A point of a sector that a way can walk to, and where that leaves it: in the same place, or beyond a portal.
#[derive(Clone, Copy)]
struct Node {
    entry: Vec2,
    sector: SectorId,
    at: Vec2,
    leap_cost: f32,
    /// Of the cheapest known way.
    cost: f32,
    parent: u32,
    is_expanded: bool,
}

/// One search among some of the bodies.
pub(super) struct Graph<'a> {
    rules: &'a Rules<'a>,
    circles: &'a [Circle],
    barred: &'a [PortalId],
    nodes: Vec<Node>,
    /// For each sector that has been entered: its nodes, and the circles that reach into it.
    sectors: BTreeMap<SectorId, (Range<usize>, Vec<Circle>)>,
    open: Heap,
}

impl<'a> Graph<'a> {
    pub(super) fn new(rules: &'a Rules<'a>, circles: &'a [Circle], barred: &'a [PortalId], start: SectorPoint) -> Self {
        let mut open = Heap::default();
        open.push(0.0, 0);
        let first = Node { cost: 0.0, ..Node::new(start.at, start.sector, start.at, 0.0) };
        Self { rules, circles, barred, nodes: alloc::vec![first], sectors: BTreeMap::new(), open }
    }

    /// Returns the last node of a way into the zone. With no zone, it is to the goal or the ring of a body that stands on it.
    pub(super) fn search(&mut self, goal: SectorPoint, zone: Option<&Zone<'_>>, budget: &mut u32) -> Option<u32> {
        let rules = self.rules;
        let on_goal = |circle: &&Circle| circle.covers(rules, goal.sector, goal.at);
        let on_goal: Vec<&Circle> = self.circles.iter().filter(on_goal).collect();
        while let Some(index) = self.open.pop_below(f32::INFINITY) {
            let Node { sector, at, cost, is_expanded, .. } = self.nodes[index as usize];
            if is_expanded {
                continue;
            }
            self.nodes[index as usize].is_expanded = true;
            *budget = budget.saturating_sub(1);
            let is_beside = |circle: &&Circle| {
                Circle { radius: 1.01 * RING_RADII * circle.radius, ..**circle }.covers(rules, sector, at)
            };
            let is_there = match zone {
                Some(zone) => zone.contains(rules.tables.lift(sector, at)),
                None => (sector, at) == (goal.sector, goal.at) || on_goal.iter().any(is_beside),
            };
            if is_there {
                return Some(index);
            }
            self.add_sector(sector, goal);
            let first_new = self.nodes.len();
            let entry = zone.and_then(|zone| zone.entry(rules, sector, at));
            self.nodes.extend(entry.map(|entry| Node::new(entry.at, sector, entry.at, 0.0)));
            let (nodes, circles) = &self.sectors[&sector];
            for next in nodes.clone().chain(first_new..self.nodes.len()) {
                let node = &mut self.nodes[next];
                let walk = rules.priced(
                    [(sector, at), (sector, node.entry)],
                    None,
                    at.distance(node.entry) * rules.rate(sector),
                );
                let cost = cost + walk + node.leap_cost;
                if cost < node.cost
                    && !circles.iter().any(|circle| circle.meets(rules, sector, Span::new(at, node.entry)))
                {
                    node.cost = cost;
                    node.parent = index;
                    let rest = zone.map_or(node.at.distance(goal.at), |zone| zone.least_walk(node.at));
                    self.open.push(cost + rest, next as u32);
                }
            }
        }
        None
    }

    /// Makes the nodes of a sector, unless it has them.
    fn add_sector(&mut self, sector: SectorId, goal: SectorPoint) {
        if self.sectors.contains_key(&sector) {
            return;
        }
        let rules = self.rules;
        let ground = rules.tables.ground(sector);
        let reaches_in = |circle: &Circle| {
            ground.nearest_in_bounds(circle.middle.at).distance(circle.middle.at) <= RING_RADII * circle.radius
        };
        let circles: Vec<Circle> = self.circles.iter().copied().filter(reaches_in).collect();
        let first = self.nodes.len();
        // A unit that is wedged between a body and a wall may see none of the body's own ring.
        let start = Circle { middle: LocalPoint::new(self.nodes[0].at, 0.0), radius: rules.map.meta.radius };
        let rings = circles.iter().chain([&start]).flat_map(Circle::ring).filter(|&at| ground.contains(at));
        self.nodes
            .extend(rings.chain((sector == goal.sector).then_some(goal.at)).map(|at| Node::new(at, sector, at, 0.0)));
        for link in rules.tables.links(sector).filter(|link| !self.barred.contains(&link.portal())) {
            self.add_portal(sector, link);
        }
        self.sectors.insert(sector, (first..self.nodes.len(), circles));
    }

    fn add_portal(&mut self, sector: SectorId, link: Link) {
        let rules = self.rules;
        let Crossing { entry, exit, beyond, leap_cost, .. } = Crossing::new(rules, sector, link);
        let crossings = self.circles.iter().flat_map(|circle| circle.crossings(entry).chain(circle.crossings(exit)));
        let plain: &[f32] = if entry.from == entry.to { &[0.0] } else { &[0.0, 0.5, 1.0] };
        for t in plain.iter().copied().chain(crossings).filter(|_| rules.is_open(beyond)) {
            let ends = [(sector, entry.at(t)), (beyond, exit.at(t))];
            let cost = leap_cost.map_or(0.0, |cost| rules.priced(ends, Some(link.portal()), cost));
            if leap_cost.is_none() || !self.circles.iter().any(|circle| circle.covers(rules, beyond, exit.at(t))) {
                self.nodes.push(Node::new(entry.at(t), beyond, exit.at(t), cost));
            }
        }
    }

    /// The straight parts of the way to a node, and its points in order, with both ends of each leap.
    pub(super) fn way_to(&self, last: u32) -> (Vec<(SectorId, Span)>, Vec<SectorPoint>) {
        let tables = &self.rules.tables;
        let mut walks = Vec::new();
        let mut points = Vec::new();
        let mut node = &self.nodes[last as usize];
        while let Some(before) = self.nodes.get(node.parent as usize) {
            walks.push((before.sector, Span::new(before.at, node.entry)));
            points.push(SectorPoint::new(tables, node.sector, node.at));
            points.extend((node.leap_cost > 0.0).then(|| SectorPoint::new(tables, before.sector, node.entry)));
            node = before;
        }
        walks.reverse();
        points.reverse();
        (walks, points)
    }
}

impl Node {
    fn new(entry: Vec2, sector: SectorId, at: Vec2, leap_cost: f32) -> Self {
        Self { entry, sector, at, leap_cost, cost: f32::INFINITY, parent: NONE, is_expanded: false }
    }
}
