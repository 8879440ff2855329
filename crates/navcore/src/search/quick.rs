//! A* over portals (Hart, Nilsson and Raphael, 1968), crossing each at its best point for the goal.

use super::estimate::{Estimate, greater, lesser};
use super::heap::{Entry, Heap};
use super::stamped::Stamped;
use crate::filter::Rules;
use crate::format::NONE;
use crate::geometry::Plan;
use crate::locate::Spot;
use crate::map::Link;
use crate::route::Crossing;

/// A far goal counts as this share further off. That breaks the many near ties of open ground in favour of going on.
const HASTE: f32 = 0.042;
/// The first so many agent heights of an estimate get no haste, so short ways are as good as they can be.
const NEAR: f32 = 12.0;
/// The total of a node that has been expanded. Nothing is less, so it is never opened again.
const EXPANDED: f32 = -1.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Quick {
    /// One for each portal.
    nodes: Stamped<Node>,
    open: Heap,
    goal: Spot,
    estimate: Estimate,
    /// The cheapest whole way so far: its cost and its last portal.
    best: (f32, u32),
    is_found: bool,
    /// [`NEAR`] in game units.
    near: f32,
    /// The node that the search starts from, until it is expanded.
    start: Option<Node>,
}

/// The cheapest known way to just beyond a portal.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// Its cost and the estimate.
    total: f32,
    cost: f32,
    at: Plan,
    sector: u32,
    link: Link,
    /// How far along the portal it is crossed.
    share: f32,
    parent: u32,
}

impl Quick {
    /// Begins to look for a way that costs less than `limit`.
    #[inline]
    pub(super) fn begin(&mut self, rules: &Rules<'_>, start: Spot, goal: Spot, limit: f32) {
        self.nodes.clear(rules.tables.portal_count());
        self.open.clear();
        (self.goal, self.best, self.is_found) = (goal, (limit, NONE), false);
        self.estimate = Estimate::new(rules, goal.at, true);
        self.near = NEAR * rules.map.meta.height;
        self.start = None;
        if self.estimate.from(start.at) > self.near && self.go_straight(rules, start).is_some() {
            return;
        }
        if start.sector != goal.sector {
            self.estimate.sight_landmarks(rules, goal);
        }
        self.nodes.clear(rules.tables.portal_count());
        self.start = Some(Node { at: start.at, sector: start.sector, ..Node::default() });
    }

    /// Takes the straight line if it is clear and nothing could cost less. Haste might settle for a way beside it.
    #[inline(never)]
    fn go_straight(&mut self, rules: &Rules<'_>, start: Spot) -> Option<()> {
        let (tables, line, cost) = (&rules.tables, self.goal.at - start.at, self.estimate.from(start.at));
        let (mut sector, mut parent, length) = (start.sector, NONE, start.at.distance(self.goal.at));
        loop {
            (!rules.has_cost_function() && length * rules.rate(sector) <= cost && cost < self.best.0).then_some(())?;
            if sector == self.goal.sector {
                (self.best, self.is_found) = ((cost, parent), true);
                return Some(());
            }
            let (link, beyond) = tables.links(sector).find_map(|link| {
                let (gate, beyond) = tables.border(link)?;
                let (right, left) = (line.cross(gate.from - start.at), line.cross(gate.to - start.at));
                let is_ahead = gate.vector().cross(self.goal.at - gate.from) <= 0.0;
                (right <= 0.0 && left > 0.0 && is_ahead && self.nodes.get(link.portal()).is_none())
                    .then_some((link, beyond))
            })?;
            self.nodes.set(link.portal(), Node { sector: beyond, link, parent, ..Node::default() });
            (sector, parent) = (beyond, link.portal());
        }
    }

    /// Expands nodes while the budget lasts, and returns whether the search is over.
    #[inline]
    pub(super) fn run(&mut self, rules: &Rules<'_>, budget: &mut u32) -> bool {
        let (mut current, mut held) = (self.start.take().map(|start| (NONE, start)), Entry::NONE);
        loop {
            if let Some((portal, node)) = current.take() {
                held = self.expand(rules, portal, &node);
            }
            let next = self.open.push_and_pop(core::mem::replace(&mut held, Entry::NONE));
            if next >= Entry::new(self.best.0, 0) {
                return true;
            }
            if *budget == 0 {
                self.open.push(next);
                return false;
            }
            let node = self.nodes.entry(next.node());
            if core::mem::replace(&mut node.total, EXPANDED) != EXPANDED {
                (current, *budget) = (Some((next.node(), *node)), *budget - 1);
            }
        }
    }

    /// The cost of the way that was found, and its portals, last first.
    #[inline]
    pub(super) fn found(&self) -> Option<(f32, impl Iterator<Item = Crossing>)> {
        let chain = core::iter::successors(self.nodes.get(self.best.1), |node| self.nodes.get(node.parent));
        self.is_found.then(|| (self.best.0, chain.map(|node| Crossing { link: node.link, share: node.share })))
    }

    /// The open sectors that it has come to, some of them more than once.
    pub(super) fn sectors(&self, rules: &Rules<'_>) -> impl Iterator<Item = u32> {
        self.nodes.iter().map(|node| node.sector).filter(|&sector| rules.is_open(sector))
    }

    /// Crosses the sector that `node` has entered, to each of its ways out.
    ///
    /// The most promising is returned and not pushed. It is often the very next node, and so need never be in the heap.
    #[inline(always)]
    fn expand(&mut self, rules: &Rules<'_>, portal: u32, node: &Node) -> Entry {
        let (tables, sector, rate, mut held) = (&rules.tables, node.sector, rules.rate(node.sector), Entry::NONE);
        if rate == f32::INFINITY {
            return held;
        }
        if sector == self.goal.sector && node.cost_to(rules, self.goal.at, rate) < self.best.0 {
            (self.best, self.is_found) = ((node.cost_to(rules, self.goal.at, rate), portal), true);
        }
        for link in tables.links(sector) {
            let known = self.nodes.get(link.portal()).map_or(f32::INFINITY, |known| known.total);
            if known == EXPANDED {
                continue;
            }
            let mut next = match tables.border(link) {
                Some((span, sector)) => {
                    let (share, left) = self.estimate.across(tables, link, span, node.at);
                    let at = span.from + span.vector() * share;
                    Node { total: left, cost: node.cost_to(rules, at, rate), at, sector, link, share, parent: portal }
                }
                None => Node { parent: portal, ..self.leap(rules, node, link, rate) },
            };
            next.total += next.cost + HASTE * greater(next.total - self.near, 0.0);
            if next.total < lesser(known, self.best.0) {
                self.nodes.set(link.portal(), next);
                held = self.open.keep_least(held, Entry::new(next.total, link.portal()));
            }
        }
        held
    }

    /// The node beyond a leap. Its total is only the estimate.
    #[inline(never)]
    fn leap(&self, rules: &Rules<'_>, node: &Node, link: Link, rate: f32) -> Node {
        let (tables, leap) = (&rules.tables, rules.tables.leap(link.portal()));
        let (entry, exit) = (tables.span(leap.spans[0]), tables.span(leap.spans[1]));
        let share = entry.best_share(node.at, self.goal.at - (exit.from - entry.from));
        let (sector, at) = (leap.sectors[1], exit.at(share));
        let flight =
            rules.priced([(node.sector, entry.at(share)), (sector, at)], Some(link.portal()), rules.leap_cost(&leap));
        let cost = node.cost_to(rules, entry.at(share), rate) + flight;
        Node { total: self.estimate.beyond(tables, link, share, at), cost, at, sector, link, share, parent: NONE }
    }
}

impl Node {
    /// The cost of the way through it to a point of its sector.
    #[inline(always)]
    fn cost_to(&self, rules: &Rules<'_>, to: Plan, rate: f32) -> f32 {
        self.cost + rules.priced([(self.sector, self.at), (self.sector, to)], None, self.at.distance(to) * rate)
    }
}
