//! A* over points along the portals near costly ground, where a way may bend anywhere (Lanthier, Maheshwari and Sack, 2001).
//!
//! Elsewhere a portal has one point, as in the quick search.

use alloc::vec::Vec;

use super::estimate::Estimate;
use super::heap::Heap;
use super::stamped::Stamped;
use crate::SectorId;
use crate::filter::Rules;
use crate::format::NONE;
use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::Link;
use crate::route::Exit;
use crate::trusted::Items;

/// Points are about this many agent heights apart, but a portal has at most so many spaces between them.
const SPACING: f32 = 0.4;
const MOST_SPACES: u32 = 16;
/// The cost of a node that has been expanded.
const EXPANDED: f32 = -1.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Priced {
    nodes: Vec<Node>,
    /// For each way through each portal: its first node, and how many it has.
    points: Stamped<[[u32; 2]; 2]>,
    open: Heap,
    goal: SectorPoint,
    estimate: Estimate,
    /// The cost of the cheapest whole way so far, and its last node.
    least_cost: f32,
    last: u32,
}

/// The cheapest known way to just beyond a point of a portal.
#[derive(Clone, Copy, Debug)]
struct Node {
    cost: f32,
    total: f32,
    at: Vec2,
    sector: SectorId,
    exit: Exit,
    parent: u32,
}

/// A border or a leap, as it is crossed.
struct Way {
    entry: Span,
    exit: Span,
    sector: SectorId,
    toll: f32,
}

impl Way {
    #[inline(never)]
    fn new(rules: &Rules<'_>, link: Link) -> Self {
        if let Some((span, sector)) = rules.tables.border(link) {
            return Self { entry: span, exit: span, sector, toll: 0.0 };
        }
        let leap = rules.tables.leap(link.portal());
        let [entry, exit] = rules.tables.spans_of(&leap);
        Self { entry, exit, sector: leap.enters(), toll: rules.leap_cost(&leap) }
    }
}

impl Priced {
    /// The `estimate` is that of a quick search between the same places.
    pub(super) fn begin(&mut self, rules: &Rules<'_>, [start, goal]: [SectorPoint; 2], estimate: Estimate) {
        let exit = Exit { link: Link::default(), t: 0.0 };
        self.nodes.clear();
        self.nodes.extend([Node { cost: 0.0, total: 0.0, at: start.at, sector: start.sector, exit, parent: NONE }]);
        self.points.clear(rules.tables.portal_count());
        self.open.clear();
        self.open.add(0.0, 0);
        self.goal = goal;
        self.estimate = estimate;
        self.least_cost = f32::INFINITY;
        self.last = NONE;
    }

    /// Expands nodes while the budget lasts, and returns whether the search is over.
    pub(super) fn run(&mut self, rules: &Rules<'_>, budget: &mut u32) -> bool {
        while *budget > 0 {
            let Some(next) = self.open.pop_below(self.least_cost) else { return true };
            let node = *self.nodes.item(next as usize);
            if node.total != EXPANDED {
                self.nodes.item_mut(next as usize).total = EXPANDED;
                self.expand(rules, next, node);
                *budget -= 1;
            }
        }
        false
    }

    /// The portals of the way that was found, last first.
    pub(super) fn found(&self) -> Option<impl Iterator<Item = Exit>> {
        let chain = core::iter::successors(Some(self.nodes.get(self.last as usize)?), |node| {
            self.nodes.get(node.parent as usize)
        });
        Some(chain.filter(|node| node.parent != NONE).map(|node| node.exit))
    }

    fn expand(&mut self, rules: &Rules<'_>, parent: u32, from: Node) {
        let tables = &rules.tables;
        let rate = rules.rate(from.sector);
        let whole = from.cost + from.at.distance(self.goal.at) * rate;
        if from.sector == self.goal.sector && whole < self.least_cost {
            self.least_cost = whole;
            self.last = parent;
        }
        for link in tables.links(from.sector) {
            let Way { entry, exit, sector, toll } = Way::new(rules, link);
            // A way turns back through a border only to walk along its cheaper side.
            if !rules.is_open(sector) || link == from.exit.link.reversed() && parent != 0 && rules.rate(sector) <= rate
            {
                continue;
            }
            let [first, count] = self.points_of(rules, link, [from.sector, sector], entry.vector().length());
            let nearest_to = if sector == self.goal.sector { self.goal.at } else { self.nodes.item(0).at };
            for point in 0..count {
                let t = match count {
                    1 => entry.best_t(from.at, self.goal.at - (exit.from - entry.from)),
                    // The last is for the shortest way into the goal's sector, or out of the start's.
                    _ if point + 1 == count => exit.nearest_t(nearest_to),
                    _ => point as f32 / (count - 2) as f32,
                };
                let at = exit.at(t);
                let cost = from.cost + from.at.distance(entry.at(t)) * rate + toll;
                let known = self.nodes.item_mut((first + point) as usize);
                if count > 1 && cost >= known.cost {
                    continue;
                }
                let total = cost + self.estimate.with_haste(self.estimate.beyond(tables, link, t, at));
                if total < known.total {
                    *known = Node { cost, total, at, sector, exit: Exit { link, t }, parent };
                    self.open.add(total, first + point);
                }
            }
        }
    }

    /// The first node and the number of nodes of a way between two sectors.
    #[inline(never)]
    fn points_of(&mut self, rules: &Rules<'_>, link: Link, sectors: [SectorId; 2], width: f32) -> [u32; 2] {
        let points = &mut self.points.entry(link.portal())[link.side()];
        if points[1] == 0 {
            let spaces = ((width / (SPACING * rules.map.meta.height)) as u32).min(MOST_SPACES - 1) + 1;
            *points = [
                self.nodes.len() as u32,
                if width > 0.0 && sectors.iter().any(|&sector| is_near_a_cost(rules, sector)) { spaces + 2 } else { 1 },
            ];
            let unreached = Node { cost: f32::INFINITY, total: f32::INFINITY, ..*self.nodes.item(0) };
            self.nodes.resize(self.nodes.len() + points[1] as usize, unreached);
        }
        *points
    }
}

#[inline(never)]
fn is_near_a_cost(rules: &Rules<'_>, sector: SectorId) -> bool {
    rules.tables.borders_of(sector).any(|(.., beyond)| ![1.0, f32::INFINITY].contains(&rules.rate(beyond)))
}
