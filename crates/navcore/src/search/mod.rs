//! A* over portals (Hart, Nilsson and Raphael, 1968), crossing each at its best point for the goal.

mod estimate;
mod heap;

use alloc::vec::Vec;

use estimate::Estimate;
use heap::Heap;

use crate::filter::Rules;
use crate::format::NONE;
use crate::geometry::Plan;
use crate::locate::Spot;
use crate::map::Link;
use crate::route::Crossing;
use crate::{Filter, Map, PathError, Route};

/// The scratch memory of a search. Keep one for each thread, and use it again: it then allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// One for each portal.
    nodes: Vec<Node>,
    /// Nodes that carry another stamp belong to an earlier search.
    stamp: u32,
    open: Heap,
    goal: Spot,
    estimate: Estimate,
    /// The cheapest whole way so far: its cost and its last portal.
    best: (f32, u32),
}

/// The cheapest known way to just beyond a portal.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    stamp: u32,
    expanded: bool,
    cost: f32,
    at: Plan,
    sector: u32,
    link: Link,
    /// How far along the portal it is crossed.
    share: f32,
    parent: u32,
}

impl Search {
    /// Scratch memory that grows to fit the first map that it is used with.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds a way between two points, and puts it in `route`. On failure, `route` is left empty.
    ///
    /// The points are [located](Map::locate) on ground that the filter leaves open.
    pub fn find(
        &mut self,
        map: &Map<'_>,
        from: [f32; 3],
        to: [f32; 3],
        filter: &Filter,
        route: &mut Route,
    ) -> Result<(), PathError> {
        route.clear();
        let rules = filter.on(map)?;
        let (start, goal) = (open_spot(&rules, from)?, open_spot(&rules, to)?);
        self.begin(&rules, start, goal);
        while let Some((least, portal)) = self.open.pop() {
            if least >= self.best.0 {
                break;
            }
            let node = &mut self.nodes[portal as usize];
            if !core::mem::replace(&mut node.expanded, true) {
                let node = *node;
                self.expand(&rules, portal, &node);
            }
        }
        if self.best.0 == f32::INFINITY {
            return Err(PathError::Unreachable);
        }
        let chain = core::iter::successors(self.nodes.get(self.best.1 as usize), |n| self.nodes.get(n.parent as usize));
        route.build(&rules, start, goal, chain.map(|node| Crossing { link: node.link, share: node.share }));
        Ok(())
    }

    fn begin(&mut self, rules: &Rules<'_>, start: Spot, goal: Spot) {
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 {
            self.nodes.clear();
            self.stamp = 1;
        }
        let portals = rules.tables.portal_count() as usize;
        if self.nodes.len() < portals {
            self.nodes.resize(portals, Node::default());
        }
        self.open.clear();
        (self.goal, self.estimate, self.best) = (goal, Estimate::new(rules, goal.at), (f32::INFINITY, NONE));
        self.expand(rules, NONE, &Node { at: start.at, sector: start.sector, ..Node::default() });
    }

    /// Crosses the sector that `node` has entered, to each of its ways out.
    #[inline]
    fn expand(&mut self, rules: &Rules<'_>, portal: u32, node: &Node) {
        let (tables, sector, goal) = (&rules.tables, node.sector, self.goal);
        let rate = rules.rate(sector);
        if rate == f32::INFINITY {
            return;
        }
        let walk =
            |to: Plan| node.cost + rules.priced([(sector, node.at), (sector, to)], None, node.at.distance(to) * rate);
        if sector == goal.sector && walk(goal.at) < self.best.0 {
            self.best = (walk(goal.at), portal);
        }
        for link in tables.links(sector) {
            let known = &mut self.nodes[link.portal() as usize];
            let seen = known.stamp == self.stamp;
            if seen && known.expanded {
                continue;
            }
            let (share, at, beyond, cost) = if let Some((span, beyond)) = tables.border(link) {
                let share = span.best_share(node.at, goal.at);
                (share, span.at(share), beyond, walk(span.at(share)))
            } else {
                let leap = tables.leap(link.portal());
                let [entry, exit] = leap.spans.map(|span| tables.span(span));
                let share = entry.best_share(node.at, goal.at - (exit.from - entry.from));
                let ends = [(sector, entry.at(share)), (leap.sectors[1], exit.at(share))];
                let flight = rules.priced(ends, Some(link.portal()), rules.leap_cost(&leap));
                (share, ends[1].1, ends[1].0, walk(ends[0].1) + flight)
            };
            let total = cost + self.estimate.from(at);
            if total < self.best.0 && (!seen || total < known.cost + self.estimate.from(known.at)) {
                *known =
                    Node { stamp: self.stamp, expanded: false, cost, at, sector: beyond, link, share, parent: portal };
                self.open.push(total, link.portal());
            }
        }
    }
}

/// Locates a point on open ground. One that is deep in a closed area is on the map, but cannot be reached.
#[inline]
fn open_spot(rules: &Rules<'_>, point: [f32; 3]) -> Result<Spot, PathError> {
    let map = rules.map;
    map.spot(&rules.tables, point, map.snap, &|sector| rules.is_open(sector))
        .map_err(|error| if map.locate(point).is_ok() { PathError::Unreachable } else { error })
}

impl Map<'_> {
    /// Finds a way between two points, with everything open.
    ///
    /// This allocates. A game that searches often keeps a [`Search`] and a [`Route`], and calls [`Search::find`].
    pub fn route(&self, from: [f32; 3], to: [f32; 3]) -> Result<Route, PathError> {
        let mut route = Route::new();
        Search::new().find(self, from, to, &Filter::new(), &mut route)?;
        Ok(route)
    }
}
