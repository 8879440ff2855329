//! A* over portals (Hart, Nilsson and Raphael, 1968), crossing each at its best point for the goal.

use alloc::vec::Vec;

use super::estimate::Estimate;
use super::heap::{Entry, Heap};
use super::stamped::Stamped;
use crate::filter::Rules;
use crate::geometry::{Vec2, lesser};
use crate::locate::SectorPoint;
use crate::map::{Link, Tables};
use crate::route::Exit;
use crate::trusted::Items;
use crate::{PortalId, SectorId};

/// The total of a node that has been expanded. Nothing is less, so it is never opened again.
const EXPANDED: f32 = -1.0;
/// No entry for the heap, and no portal.
const NO_ENTRY: (Entry, PortalId) = (Entry::NONE, PortalId::NONE);

#[derive(Clone, Debug, Default)]
pub(super) struct Quick {
    /// One for each portal.
    nodes: Stamped<Node>,
    open: Heap,
    /// The ways out of the sector that is being crossed, each with its node's total.
    exits: Vec<(Link, f32)>,
    goal: SectorPoint,
    pub estimate: Estimate,
    /// The cost of the cheapest whole way so far, or else the limit.
    least_cost: f32,
    /// The last portal of that way, which is `NONE` if it stays in one sector.
    last: Option<PortalId>,
    /// The portals that it has expanded.
    trail: Vec<PortalId>,
    /// Whether it has crossed ground whose cost is not 1.
    pub has_met_costs: bool,
    /// Where the search starts from, until that is expanded.
    start: Option<End>,
}

/// The cheapest known way to just beyond a portal.
#[derive(Clone, Copy, Debug)]
struct Node {
    /// Its cost and the estimate.
    total: f32,
    end: End,
    link: Link,
    /// How far along the portal it is crossed.
    t: f32,
    parent: PortalId,
}

/// Where a way has got to, and at what cost.
#[derive(Clone, Copy, Debug)]
struct End {
    cost: f32,
    at: Vec2,
    sector: SectorId,
}

impl Default for Node {
    fn default() -> Self {
        let end = End { cost: 0.0, at: Vec2::ZERO, sector: SectorId::NONE };
        Self { total: 0.0, end, link: Link::default(), t: 0.0, parent: PortalId::NONE }
    }
}

impl Quick {
    /// Begins to look for a way that costs less than `limit`.
    #[inline]
    pub(super) fn begin(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: SectorPoint, limit: f32) {
        self.nodes.clear(rules.tables.portal_count());
        self.open.clear();
        self.goal = goal;
        self.least_cost = limit;
        self.last = None;
        self.estimate = Estimate::new(rules, goal.at, true);
        self.trail.clear();
        self.has_met_costs = false;
        self.start = None;
        if self.go_straight(rules, start).is_some() {
            return;
        }
        if start.sector != goal.sector {
            self.estimate.sight_landmarks(rules, goal);
        }
        // The straight line has left its trail.
        self.nodes.clear(rules.tables.portal_count());
        self.start = Some(End { cost: 0.0, at: start.at, sector: start.sector });
    }

    /// Takes the straight line if it is clear and nothing could cost less. A search might settle for a way beside it.
    #[inline(never)]
    fn go_straight(&mut self, rules: &Rules<'_>, start: SectorPoint) -> Option<()> {
        let tables = &rules.tables;
        let line = self.goal.at - start.at;
        let cost = self.estimate.from(start.at);
        let mut sector = start.sector;
        let mut parent = PortalId::NONE;
        let length = start.at.distance(self.goal.at);
        loop {
            let is_cheapest = length * rules.rate(sector) <= cost && cost < self.least_cost;
            if rules.has_cost_function() || !is_cheapest {
                return None;
            }
            if sector == self.goal.sector {
                self.least_cost = cost;
                self.last = Some(parent);
                return Some(());
            }
            let (link, beyond) = tables.links(sector).find_map(|link| {
                let (span, beyond) = tables.border(link)?;
                let right = line.cross(span.from - start.at);
                let left = line.cross(span.to - start.at);
                let is_ahead = span.vector().cross(self.goal.at - span.from) <= 0.0;
                (right <= 0.0 && left > 0.0 && is_ahead && self.nodes.get(link.portal()).is_none())
                    .then_some((link, beyond))
            })?;
            self.nodes.set(link.portal(), Node { link, parent, ..Node::default() });
            sector = beyond;
            parent = link.portal();
        }
    }

    /// Expands nodes while the budget lasts, and returns whether the search is over.
    #[inline]
    pub(super) fn run(&mut self, rules: &Rules<'_>, budget: &mut u32) -> bool {
        self.run_to(rules, budget, |_, _| None)
    }

    /// The same, where `rest` knows the cost to the goal from beyond some links, when they are crossed at a point.
    #[inline]
    pub(super) fn run_to(
        &mut self,
        rules: &Rules<'_>,
        budget: &mut u32,
        rest: impl Fn(Link, Vec2) -> Option<f32>,
    ) -> bool {
        let mut current = self.start.take().map(|start| (PortalId::NONE, start));
        loop {
            let (mut next, mut portal) = match current.take() {
                Some((portal, end)) => self.expand(rules, portal, end),
                None => NO_ENTRY,
            };
            if let Some(less) = self.open.swap_for_less(next) {
                next = less;
                portal = PortalId(less.node());
            }
            if next >= Entry::new(self.least_cost, 0) {
                return true;
            }
            if *budget == 0 {
                self.open.push(next);
                return false;
            }
            let node = self.nodes.entry(portal);
            if core::mem::replace(&mut node.total, EXPANDED) != EXPANDED {
                match rest(node.link, node.end.at).map(|rest| node.end.cost + rest) {
                    None => current = Some((portal, node.end)),
                    Some(cost) if cost < self.least_cost => {
                        self.least_cost = cost;
                        self.last = Some(portal);
                    }
                    Some(_) => {}
                }
                *budget -= 1;
                self.trail.extend([portal]);
            }
        }
    }

    /// The cost of the way that was found, and its portals, last first.
    #[inline]
    pub(super) fn found(&self) -> Option<(f32, impl Iterator<Item = Exit>)> {
        let chain = core::iter::successors(self.nodes.get(self.last?), |node| self.nodes.get(node.parent));
        Some((self.least_cost, chain.map(|node| Exit { link: node.link, t: node.t })))
    }

    /// The open sectors that it has crossed, some of them more than once, but for the start's.
    pub(super) fn sectors(&self, rules: &Rules<'_>) -> impl Iterator<Item = SectorId> {
        self.arrivals().map(|(sector, ..)| sector).filter(|&sector| rules.is_open(sector))
    }

    /// Each place that it has gone on from, and at what cost.
    pub(super) fn arrivals(&self) -> impl Iterator<Item = (SectorId, Vec2, f32)> {
        self.trail
            .iter()
            .filter_map(|&portal| self.nodes.get(portal))
            .map(|node| (node.end.sector, node.end.at, node.end.cost))
    }

    pub(super) fn has_reached(&self, portal: PortalId) -> bool {
        self.nodes.get(portal).is_some()
    }

    /// Crosses the sector that a way has entered by `parent`, to each of its ways out.
    ///
    /// The most promising is returned and not pushed. It is often the very next node, and so need never be in the heap.
    /// Its portal is given apart from its entry, so that the processor can go on to it before its total is known.
    #[inline(always)]
    fn expand(&mut self, rules: &Rules<'_>, parent: PortalId, end: End) -> (Entry, PortalId) {
        let rate = rules.rate(end.sector);
        self.has_met_costs |= (rate != 1.0) & (rate != f32::INFINITY);
        if rate == f32::INFINITY || (end.sector == self.goal.sector && self.finish(rules, parent, end, rate)) {
            return NO_ENTRY;
        }
        // A total is a long chain of arithmetic. Chains overlap only if no branch between them is hard to foresee, so
        // the choosing and the sorting have loops of their own.
        let count = self.list_exits(&rules.tables, end.sector);
        let mut kept = 0;
        for index in 0..count {
            let (link, known) = *self.exits.item(index);
            let mut next = Node { parent, ..end.through(rules, &self.estimate, link, rate) };
            next.total = next.end.cost + self.estimate.with_haste(next.total);
            if next.total < lesser(known, self.least_cost) {
                self.nodes.set(link.portal(), next);
                *self.exits.item_mut(kept) = (link, next.total);
                kept += 1;
            }
        }
        let mut entries =
            self.exits.item(..kept).iter().map(|&(link, total)| (Entry::new(total, link.portal().0), link.portal()));
        let first = entries.next().unwrap_or(NO_ENTRY);
        entries.fold(first, |(held, _), (entry, _)| {
            self.open.push(held.max(entry));
            (held.min(entry), PortalId(held.min(entry).node()))
        })
    }

    /// Walks to the goal from within its sector. Returns whether no way that leaves the sector again could cost less.
    #[inline]
    fn finish(&mut self, rules: &Rules<'_>, parent: PortalId, end: End, rate: f32) -> bool {
        let cost = end.cost_to(rules, self.goal.at, rate);
        if cost < self.least_cost {
            self.least_cost = cost;
            self.last = Some(parent);
        }
        cost <= end.cost + self.estimate.from(end.at)
    }

    /// Puts the ways out of a sector that are not yet expanded at the front of `exits`, and counts them.
    #[inline(always)]
    fn list_exits(&mut self, tables: &Tables<'_>, sector: SectorId) -> usize {
        let links = tables.links(sector);
        let mut count = 0;
        if self.exits.len() < links.len() {
            self.exits.resize(links.len(), Default::default());
        }
        for link in links {
            let known = self.nodes.read_or(link.portal(), f32::INFINITY.to_bits(), |node| node.total.to_bits());
            *self.exits.item_mut(count) = (link, f32::from_bits(known));
            count += usize::from(known != EXPANDED.to_bits());
        }
        count
    }
}

impl End {
    /// The cost of going on to a point of its sector.
    #[inline(always)]
    fn cost_to(self, rules: &Rules<'_>, to: Vec2, rate: f32) -> f32 {
        self.cost + rules.priced([(self.sector, self.at), (self.sector, to)], None, self.at.distance(to) * rate)
    }

    /// The node beyond a way out of its sector. Its total is only the estimate, and it has no parent.
    #[inline(always)]
    fn through(self, rules: &Rules<'_>, estimate: &Estimate, link: Link, rate: f32) -> Node {
        let Some((span, sector)) = rules.tables.border(link) else { return self.leap(rules, estimate, link, rate) };
        let (t, total) = estimate.across(&rules.tables, link, span, self.at);
        let at = span.from + span.vector() * t;
        Node { total, end: Self { cost: self.cost_to(rules, at, rate), at, sector }, link, t, parent: PortalId::NONE }
    }

    #[inline(never)]
    fn leap(self, rules: &Rules<'_>, estimate: &Estimate, link: Link, rate: f32) -> Node {
        let tables = &rules.tables;
        let leap = rules.tables.leap(link.portal());
        let [entry, exit] = tables.spans_of(&leap);
        let t = entry.best_t(self.at, estimate.goal - (exit.from - entry.from));
        let sector = leap.enters();
        let at = exit.at(t);
        let flight =
            rules.priced([(self.sector, entry.at(t)), (sector, at)], Some(link.portal()), rules.leap_cost(&leap));
        let end = Self { cost: self.cost_to(rules, entry.at(t), rate) + flight, at, sector };
        Node { total: estimate.beyond(tables, link, t, at), end, link, t, parent: PortalId::NONE }
    }
}
