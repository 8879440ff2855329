//! A* over portals (Hart, Nilsson and Raphael, 1968), crossing each at its best point for the goal.

use super::estimate::Estimate;
use super::heap::Heap;
use super::stamped::Stamped;
use crate::filter::Rules;
use crate::format::NONE;
use crate::geometry::Plan;
use crate::locate::Spot;
use crate::map::Link;
use crate::route::Crossing;

/// A far goal counts as this share further off. That breaks the many near ties of open ground in favour of going on.
const HASTE: f32 = 0.035;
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
        if start.sector != goal.sector {
            self.estimate.sight_landmarks(rules, goal);
        }
        if let Some(first) = self.expand(rules, NONE, &Node { at: start.at, sector: start.sector, ..Node::default() }) {
            self.open.push(first.0, first.1);
        }
    }

    /// Expands nodes while the budget lasts, and returns whether the search is over.
    #[inline]
    pub(super) fn run(&mut self, rules: &Rules<'_>, budget: &mut u32) -> bool {
        let mut next = self.open.pop();
        while let Some((total, portal)) = next.filter(|&(total, _)| total < self.best.0) {
            if *budget == 0 {
                self.open.push(total, portal);
                return false;
            }
            let (node, mut held) = (self.nodes.entry(portal), None);
            if core::mem::replace(&mut node.total, EXPANDED) != EXPANDED {
                *budget -= 1;
                let node = *node;
                held = self.expand(rules, portal, &node);
            }
            next = self.open.push_and_pop(held);
        }
        true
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
    #[inline]
    fn expand(&mut self, rules: &Rules<'_>, portal: u32, node: &Node) -> Option<(f32, u32)> {
        let (tables, sector, goal) = (&rules.tables, node.sector, self.goal);
        let rate = Some(rules.rate(sector)).filter(|&rate| rate < f32::INFINITY)?;
        let walk =
            |to: Plan| node.cost + rules.priced([(sector, node.at), (sector, to)], None, node.at.distance(to) * rate);
        if sector == goal.sector && walk(goal.at) < self.best.0 {
            (self.best, self.is_found) = ((walk(goal.at), portal), true);
        }
        let mut held = None;
        for link in tables.links(sector) {
            let known = self.nodes.get(link.portal()).map_or(self.best.0, |known| known.total.min(self.best.0));
            if known == EXPANDED {
                continue;
            }
            let (share, at, beyond, cost, left) = if let Some((span, beyond)) = tables.border(link) {
                let (share, left) = self.estimate.across(tables, link, span, node.at);
                (share, span.at(share), beyond, walk(span.at(share)), left)
            } else {
                let leap = tables.leap(link.portal());
                let [entry, exit] = leap.spans.map(|span| tables.span(span));
                let share = entry.best_share(node.at, goal.at - (exit.from - entry.from));
                let ends = [(sector, entry.at(share)), (leap.sectors[1], exit.at(share))];
                let flight = rules.priced(ends, Some(link.portal()), rules.leap_cost(&leap));
                (
                    share,
                    ends[1].1,
                    ends[1].0,
                    walk(ends[0].1) + flight,
                    self.estimate.beyond(tables, link, share, ends[1].1),
                )
            };
            let total = cost + left + HASTE * (left - NEAR * rules.map.meta.height).max(0.0);
            if total < known {
                self.nodes.set(link.portal(), Node { total, cost, at, sector: beyond, link, share, parent: portal });
                held = Some(self.open.keep_least(held, (total, link.portal())));
            }
        }
        held
    }
}
