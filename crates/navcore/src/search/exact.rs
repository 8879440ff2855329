//! The shortest any-angle way, by a search over intervals of portals: Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A node is a root, and the part of a portal that can be seen from it. Any end of a portal may become a root, so
//! closed doors need no special case. Windows that a known way beats are dropped, as by Xin and Wang (2009).

use alloc::vec::Vec;

use super::estimate::Estimate;
use super::stamped::Stamped;
use super::surroundings::View;
use super::wedge::{Edge, Sight, where_positive};
use crate::SectorId;
use crate::filter::Rules;
use crate::format::NONE;
use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::Link;
use crate::route::Exit;
use crate::search_tables::{Cone, Heap};

/// A jump is tried at these fractions of its width.
const TAKE_OFFS: [f32; 4] = [0.0, 1.0, 1.0 / 3.0, 2.0 / 3.0];
/// Lengths that differ by less than this fraction are the same length.
const TIE: f32 = 2e-6;
/// A beam that is wider than this many slacks is too wide to go round a kink.
const BEAM_SLACKS: f32 = 8.0;
/// A beam goes round a kink through at most this many sectors. To look further back would be slow in a damaged map, where
/// a beam can circle for as long as there are nodes.
const MOST_ROUND_KINK: usize = 128;
/// It gives up at this many nodes for each portal. Real maps need under a tenth of that.
const MOST_NODES: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Exact {
    nodes: Vec<Node>,
    marks: Stamped<Marks>,
    open: Heap,
    /// With none, it spreads evenly in every direction.
    goal: Option<(SectorPoint, Estimate)>,
    /// The length of the shortest whole way so far, and its last node.
    shortest: f32,
    last: Option<u32>,
    most_nodes: usize,
}

/// What can be seen of a sector from a root.
#[derive(Clone, Copy, Debug)]
struct Node {
    root: Vec2,
    /// The length of the way to the root.
    length: f32,
    /// From right to left. Where it is the root itself, the whole sector can be seen.
    window: Span,
    sector: SectorId,
    /// How the sector is entered, and the window's ends as fractions of that portal.
    link: Link,
    ts: [f32; 2],
    parent: u32,
}

impl Node {
    /// The length of the way through the window to a point.
    fn length_to(&self, point: Vec2) -> f32 {
        let through = self.window.at(self.window.best_t(self.root, point));
        self.length + self.root.distance(through) + through.distance(point)
    }

    /// The length of the shortest way to the window.
    fn least_length(&self) -> f32 {
        self.length + self.root.distance(self.window.nearest(self.root))
    }
}

/// The shortest known ways to the ends of one portal.
#[derive(Clone, Copy, Debug)]
struct Marks {
    reached: [f32; 2],
    /// As roots: for each end going each way, or for each of a jump's take-offs.
    rooted: [f32; 4],
}

impl Default for Marks {
    fn default() -> Self {
        Self { reached: [f32::MAX; 2], rooted: [f32::MAX; 4] }
    }
}

fn beats(a: f32, b: f32) -> bool {
    a + TIE * a < b
}

impl Exact {
    /// Begins to look for a way that is shorter than `limit`.
    pub(super) fn begin(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: Option<SectorPoint>, limit: f32) {
        self.nodes.clear();
        self.marks.clear(rules.tables.portal_count());
        self.open.clear();
        self.goal = goal.map(|goal| (goal, Estimate::new(rules, goal.at, false)));
        self.shortest = limit;
        self.last = None;
        self.most_nodes = MOST_NODES * (rules.tables.portal_count() as usize + 1);
        self.add_root(start.at, 0.0, (start.sector, Link::default(), 0.0), NONE);
    }

    /// Expands nodes while the budget lasts, and returns whether the search is over.
    pub(super) fn run(&mut self, rules: &Rules<'_>, budget: &mut u32) -> bool {
        while *budget > 0 {
            let next = self.open.pop_below(self.shortest).filter(|_| self.nodes.len() < self.most_nodes);
            let Some(next) = next else { return true };
            self.expand(rules, next);
            *budget -= 1;
        }
        false
    }

    /// What each of its nodes sees.
    pub(super) fn views(&self) -> impl Iterator<Item = View> {
        self.nodes.iter().map(|node| {
            let cone = Cone::at(node.root, node.length).through(node.window, node.root, 1.0);
            View { sector: node.sector, least: node.least_length(), cone, border: None }
        })
    }

    /// The length of the way that was found, and its portals, last first.
    pub(super) fn found(&self) -> Option<(f32, impl Iterator<Item = Exit>)> {
        let last = self.nodes.get(self.last? as usize)?;
        let chain = core::iter::successors(Some(last), |node| self.nodes.get(node.parent as usize));
        let chain = chain.filter(|node| node.parent != NONE);
        Some((self.shortest, chain.map(|node| Exit { link: node.link, t: node.ts[0] })))
    }

    fn expand(&mut self, rules: &Rules<'_>, index: u32) {
        let tables = &rules.tables;
        let node = self.nodes[index as usize];
        let Node { root, length, window, .. } = node;
        if window.from != window.to && tables.border(node.link).is_some_and(|(span, _)| self.is_beaten(&node, span)) {
            return;
        }
        if let Some((goal, _)) = self.goal.filter(|(goal, _)| goal.sector == node.sector)
            && node.length_to(goal.at) < self.shortest
        {
            self.shortest = node.length_to(goal.at);
            self.last = Some(index);
        }
        let sees_all = window.from == window.to;
        let edges = [self.edge(&node, 0), self.edge(&node, 1)];
        for link in tables.links(node.sector).filter(|link| node.parent == NONE || link.portal() != node.link.portal())
        {
            let Some((span, beyond)) = tables.border(link) else {
                self.leap(rules, index, link);
                continue;
            };
            if !rules.is_open(beyond) || self.is_dead_end(rules, link, beyond) {
                continue;
            }
            let way = Way { parent: index, link, span, beyond, slack: tables.slack(span.from) };
            let mut seen = [0.0, 1.0];
            if !sees_all {
                let from = Sight::new(root, span.from);
                let to = Sight::new(root, span.to);
                for edge in &edges {
                    let inside = [from.inside(edge), to.inside(edge)];
                    if let Some((corner, length)) = edge.turn.filter(|_| inside[0] <= 0.0 || inside[1] <= 0.0) {
                        self.look(&way, corner, length, where_positive([0.0, 1.0], [-inside[0], -inside[1]]));
                    }
                    seen = where_positive(seen, inside);
                }
            }
            if seen[0] <= seen[1] {
                self.look(&way, root, length, seen);
            }
        }
    }

    /// The right or the left edge of what a node sees.
    #[inline(always)]
    fn edge(&mut self, node: &Node, end: usize) -> Edge {
        let corner = node.window.at(end as f32);
        let ray = corner - node.root;
        let reach = ray.length();
        // The way may turn round an end of the window that is also an end of its portal.
        let is_corner = node.window.from != node.window.to && node.ts[end] == end as f32;
        let length = node.length + reach;
        let turn = (is_corner && self.claim(node.link, end, length)).then_some((corner, length));
        Edge { ray: if end == 0 { ray } else { ray * -1.0 }, reach, turn }
    }

    /// Whether a sector has no way on, and is not the goal's.
    #[inline(always)]
    fn is_dead_end(&self, rules: &Rules<'_>, link: Link, sector: SectorId) -> bool {
        self.goal.as_ref().is_some_and(|(goal, _)| goal.sector != sector)
            && rules.tables.links(sector).all(|other| other.portal() == link.portal())
    }

    /// Whether a way that was found after a node was made beats it at every point of its window.
    #[inline(always)]
    fn is_beaten(&self, node: &Node, span: Span) -> bool {
        let Some(marks) = self.marks.get(node.link.portal()) else { return false };
        let beats_at = |end: usize, from: Vec2, far: Vec2| {
            beats(marks.reached[end ^ node.link.side()] + from.distance(far), node.length + node.root.distance(far))
        };
        beats_at(0, span.from, node.window.to) | beats_at(1, span.to, node.window.from)
    }

    /// Whether an end of a portal should become a root: it should once, and again only for a shorter way.
    fn claim(&mut self, link: Link, end: usize, length: f32) -> bool {
        let marks = self.marks.entry(link.portal());
        let reached = &mut marks.reached[end ^ link.side()];
        let rooted = &mut marks.rooted[2 * link.side() + end];
        let is_new = !beats(*reached, length) && beats(length, *rooted);
        if is_new {
            *reached = reached.min(length);
            *rooted = length;
        }
        is_new
    }

    /// Adds the node for the part of a border that is between two fractions, the lesser first, as seen from a root.
    fn look(&mut self, way: &Way, root: Vec2, length: f32, ts: [f32; 2]) {
        let Way { parent, link, span, beyond, slack } = *way;
        let ends = [span.from, span.to];
        if span.vector().cross(root - span.from) <= slack * span.from.distance(span.to) {
            // It is one point, or is seen edge on, or the root is on it: the way goes to its nearest point.
            let t = span.nearest_t(root);
            let at = span.at(t);
            let length = length + root.distance(span.at(t));
            let end = ends.iter().position(|end| end.distance(at) <= slack);
            if (ts[0]..=ts[1]).contains(&t) && end.is_none_or(|end| self.claim(link, end, length)) {
                self.add_root(at, length, (beyond, link, t), parent);
            }
            return;
        }
        let window = Span::new(span.at(ts[0]), span.at(ts[1]));
        if self.circles(way, root, window) {
            return;
        }
        let marks = self.marks.entry(link.portal());
        let lengths = [length + root.distance(window.from), length + root.distance(window.to)];
        for end in 0..2 {
            let reached = &mut marks.reached[end ^ link.side()];
            let far = window.at(1.0 - end as f32);
            if window.from == window.to || beats(*reached + ends[end].distance(far), lengths[1 - end]) {
                return;
            }
            *reached = reached.min(lengths[end] + ends[end].distance(window.at(end as f32)));
        }
        self.add(Node { root, length, window, sector: beyond, link, ts, parent });
    }

    /// Whether a line of sight has come back to a border that it has crossed. Rounding kinks a straight side where a
    /// border meets it, and a narrow beam along that side can go round the kink.
    fn circles(&self, way: &Way, root: Vec2, window: Span) -> bool {
        let ray = window.from - root;
        let spread = ray.cross(window.to - root);
        let narrowest = BEAM_SLACKS * way.slack;
        if spread * spread > narrowest * narrowest * ray.length_squared() {
            return false;
        }
        let chain =
            core::iter::successors(self.nodes.get(way.parent as usize), |node| self.nodes.get(node.parent as usize));
        let sights = chain.take_while(|node| node.root == root && node.window.from != node.window.to);
        sights.take(MOST_ROUND_KINK).any(|node| node.link == way.link)
    }

    fn leap(&mut self, rules: &Rules<'_>, parent: u32, link: Link) {
        let leap = rules.tables.leap(link.portal());
        let node = self.nodes[parent as usize];
        let [entry, exit] = leap.spans.map(|span| rules.tables.span(span));
        let cost = rules.leap_cost(&leap);
        let count = if entry.from == entry.to && exit.from == exit.to { 1 } else { TAKE_OFFS.len() };
        for (slot, t) in TAKE_OFFS.into_iter().enumerate().take(count).filter(|_| rules.is_open(leap.enters())) {
            let length = node.length_to(entry.at(t)) + cost;
            let known = &mut self.marks.entry(link.portal()).rooted[slot];
            if beats(length, *known) {
                *known = length;
                self.add_root(exit.at(t), length, (leap.enters(), link, t), parent);
            }
        }
    }

    fn add_root(&mut self, root: Vec2, length: f32, (sector, link, t): (SectorId, Link, f32), parent: u32) {
        self.add(Node { root, length, window: Span::new(root, root), sector, link, ts: [t; 2], parent });
    }

    fn add(&mut self, node: Node) {
        let total = match &self.goal {
            Some((goal, estimate)) if estimate.by_short_cut == f32::INFINITY => node.length_to(goal.at),
            Some((goal, estimate)) => node.length_to(goal.at).min(node.least_length() + estimate.by_short_cut),
            None => node.least_length(),
        };
        if total < self.shortest {
            self.open.push(total, self.nodes.len() as u32);
            self.nodes.push(node);
        }
    }
}

/// A border that leads on from a node.
#[derive(Clone, Copy)]
struct Way {
    parent: u32,
    link: Link,
    span: Span,
    beyond: SectorId,
    slack: f32,
}
