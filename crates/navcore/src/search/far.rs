//! Carries a search on beyond the loaded ground, over the gates of an overview (Botea, Müller and Schaeffer, 2004).
//!
//! A* has visited all the loaded ground that the start leads to. So the rest of any way leaves by a seam
//! that is open, and never comes back to that ground.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::Search;
use super::estimate::Estimate;
use crate::filter::Rules;
use crate::format::{EdgeRow, LeapRow, NONE, NodeRow, PortalRow, Table, WALKED};
use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::Tables;
use crate::search_tables::Heap;
use crate::{ChunkId, SectorId};

/// Where a way can leave the loaded ground.
#[derive(Clone, Copy)]
struct Exit {
    place: SectorPoint,
    /// To just beyond it.
    cost: f32,
    beyond: Vec2,
    chunk: ChunkId,
    /// `NONE` if no overview knows it.
    node: u32,
}

/// The cheapest known way to a node.
#[derive(Clone, Copy)]
struct Visit {
    cost: f32,
    /// `NONE` for the first after its exit.
    parent: u32,
    exit: usize,
    is_expanded: bool,
}

struct Far<'a> {
    rules: &'a Rules<'a>,
    /// The places that A* came to, by sector.
    arrivals: Vec<(SectorId, Vec2, f32)>,
    exits: Vec<Exit>,
    /// The nodes and clusters that lead only to ground that it has visited.
    spent_nodes: BTreeSet<u32>,
    spent_clusters: BTreeSet<u32>,
    estimate: Estimate,
    visits: BTreeMap<u32, Visit>,
    open: Heap,
}

impl Search {
    /// Lists the chunks that a way to the goal may need. If the overview has such a way, returns where it leaves.
    pub(crate) fn look_beyond(&mut self, rules: &Rules<'_>, goal: SectorPoint) -> Option<SectorPoint> {
        self.ahead.clear();
        let tables = &rules.tables;
        if tables.changes.unloaded == 0 || goal.sector == SectorId::NONE && rules.map.unloaded_at(goal.at).is_none() {
            return None;
        }
        let arrivals = self.a_star.arrivals();
        let mut far = Far::new(rules, arrivals.collect(), goal.at);
        far.find_exits();
        let to_goal = |exit: &&Exit| (exit.cost + exit.beyond.distance(goal.at)).to_bits();
        if !tables.has_overview() {
            self.ahead.extend(far.exits.iter().min_by_key(to_goal).map(|exit| exit.chunk));
            return None;
        }
        let Some(last) = far.search(goal) else {
            // The overview knows nothing of the ways that links and patches have made.
            let is_changed = |node: &u32| tables.is_patched(chunk_of(tables, *node)) || far.has_link(*node);
            let by_change =
                far.visits.iter().find(|(node, _)| is_changed(node)).map(|(_, visit)| &far.exits[visit.exit]);
            let by_link = far.exits.iter().filter(|exit| exit.node == NONE).min_by_key(to_goal);
            self.ahead.extend(by_link.or(by_change).map(|exit| exit.chunk));
            return None;
        };
        let nodes =
            core::iter::successors(Some(last), |node| Some(far.visits[node].parent).filter(|&node| node != NONE));
        self.ahead.extend(nodes.map(|node| chunk_of(tables, node)));
        self.ahead.reverse();
        let mut seen = BTreeSet::new();
        self.ahead.retain(|&chunk| tables.find_loaded(chunk).is_err() && seen.insert(chunk));
        Some(far.exits[far.visits[&last].exit].place)
    }
}

fn chunk_of(tables: &Tables<'_>, node: u32) -> ChunkId {
    ChunkId::new(tables.cluster(tables.node(node).cluster).square)
}

impl<'a> Far<'a> {
    fn new(rules: &'a Rules<'a>, mut arrivals: Vec<(SectorId, Vec2, f32)>, goal: Vec2) -> Self {
        arrivals.sort_by_key(|&(sector, ..)| sector);
        Self {
            rules,
            arrivals,
            exits: Vec::new(),
            spent_nodes: BTreeSet::new(),
            spent_clusters: BTreeSet::new(),
            estimate: Estimate::new(rules, goal, true),
            visits: BTreeMap::new(),
            open: Heap::default(),
        }
    }

    fn arrivals_in(&self, sector: SectorId) -> &[(SectorId, Vec2, f32)] {
        let rest = &self.arrivals[self.arrivals.partition_point(|&(other, ..)| other < sector)..];
        &rest[..rest.partition_point(|&(other, ..)| other == sector)]
    }

    fn find_exits(&mut self) {
        let tables = &self.rules.tables;
        let mut fresh_nodes = BTreeSet::new();
        for seam in tables.rows::<PortalRow>(Table::Seams) {
            let Some(side) = seam.near_side() else { continue };
            self.spent_nodes.insert(seam.nodes[side]);
            let [near, far] = [side, 1 - side].map(|side| tables.span(seam.leap.spans[side]));
            let crossing =
                if seam.leap.action == WALKED || side == 0 { self.crossing_cost(&seam.leap) } else { f32::INFINITY };
            for (sector, t) in pieces_along(tables, SectorId(seam.leap.sectors[side]), near) {
                let place = SectorPoint::new(tables, sector, tables.ground(sector).nearest(near.at(t)));
                let costs = self
                    .arrivals_in(sector)
                    .iter()
                    .map(|&(_, at, cost)| cost + at.distance(place.at) * self.rules.rate(sector));
                match costs.reduce(f32::min).map(|cost| cost + crossing) {
                    None => _ = fresh_nodes.insert(seam.nodes[side]),
                    Some(f32::INFINITY) => {}
                    Some(cost) => {
                        let chunk = ChunkId::new(seam.far_square);
                        self.exits.push(Exit { place, cost, beyond: far.at(t), chunk, node: seam.nodes[1 - side] });
                    }
                }
            }
        }
        self.spent_nodes.retain(|node| !fresh_nodes.contains(node));
    }

    fn crossing_cost(&self, leap: &LeapRow) -> f32 {
        if leap.action == WALKED { 0.0 } else { self.rules.far_leap_cost(leap) }
    }

    fn gate_cost(&self, NodeRow { action, zone, name, cost, .. }: NodeRow) -> f32 {
        self.crossing_cost(&LeapRow { action, zone, name, cost, ..LeapRow::default() })
    }

    fn at(&self, node: u32) -> Vec2 {
        self.rules.tables.point_at(self.rules.tables.node(node).at)
    }

    fn rate(&self, node: u32) -> f32 {
        let tables = &self.rules.tables;
        self.rules.rate_in(tables.cluster(tables.node(node).cluster).zone)
    }

    /// Whether an added link starts in a node's cluster. A streamed map's islands are its clusters.
    fn has_link(&self, node: u32) -> bool {
        let tables = &self.rules.tables;
        tables.rows::<[u32; 2]>(Table::Joins).any(|[from, _]| from == tables.node(node).cluster)
    }

    /// The last node of the cheapest way to the goal.
    fn search(&mut self, goal: SectorPoint) -> Option<u32> {
        let tables = &self.rules.tables;
        let goals = self.clusters_at(goal);
        self.find_spent_clusters();
        for node in tables.rows(Table::NamedNodes).map(|node| tables.node(node)) {
            let rest = self.gate_cost(node) + self.at(node.across).distance(goal.at) * self.estimate.rate;
            self.estimate.allow_short_cut(rest);
        }
        for exit in 0..self.exits.len() {
            let Exit { cost, beyond, node, .. } = self.exits[exit];
            if node != NONE {
                self.offer(node, cost + beyond.distance(self.at(node)) * self.rate(node), NONE, exit);
            }
        }
        let mut least = f32::INFINITY;
        let mut last = None;
        while let Some(node) = self.open.pop_below(least) {
            let visit = self.visits.get_mut(&node)?;
            if core::mem::replace(&mut visit.is_expanded, true) {
                continue;
            }
            let Visit { cost, exit, .. } = *visit;
            let row = tables.node(node);
            let rate = self.rate(node);
            let whole = cost + self.at(node).distance(goal.at) * rate;
            if whole < least && goals.contains(&row.cluster) {
                least = whole;
                last = Some(node);
            }
            let first = tables.cluster(row.cluster).first_node;
            for EdgeRow { to, cells } in tables.edges_of(node).map(|edge| tables.row(Table::Edges, edge)) {
                self.offer(
                    first + u32::from(to),
                    cost + f32::from(cells) * self.rules.map.meta.cell * rate,
                    node,
                    exit,
                );
            }
            let is_spent = |node: u32| {
                self.spent_nodes.contains(&node) || self.spent_clusters.contains(&tables.node(node).cluster)
            };
            if row.across != NONE && !is_spent(row.across) && self.rate(row.across) < f32::INFINITY {
                self.offer(row.across, cost + self.gate_cost(row), node, exit);
            }
        }
        last
    }

    fn offer(&mut self, node: u32, cost: f32, parent: u32, exit: usize) {
        if cost < self.visits.get(&node).map_or(f32::INFINITY, |known| if known.is_expanded { 0.0 } else { known.cost })
        {
            self.visits.insert(node, Visit { cost, parent, exit, is_expanded: false });
            self.open.push(cost + self.estimate.from(self.at(node)), node);
        }
    }

    fn find_spent_clusters(&mut self) {
        let tables = &self.rules.tables;
        self.spent_clusters.extend(self.arrivals.iter().map(|&(sector, ..)| tables.sector(sector).island));
        for sector in self.rules.map.sectors().map(|sector| sector.id()) {
            if self.arrivals_in(sector).is_empty() {
                self.spent_clusters.remove(&tables.sector(sector).island);
            }
        }
    }

    /// The goal's cluster. If it is not loaded: each whose box may hold it.
    fn clusters_at(&self, goal: SectorPoint) -> Vec<u32> {
        let Rules { map, tables, .. } = self.rules;
        if goal.sector != SectorId::NONE {
            return alloc::vec![tables.sector(goal.sector).island];
        }
        let chunks = tables.squares_in(tables.ticks_round(goal.at, map.snap));
        let point = goal.at.at_height(goal.height);
        let below = [map.snap, map.meta.step + map.snap, map.snap];
        let above = [map.snap, map.snap_depth, map.snap];
        let holds = |&cluster: &u32| {
            let [low, high] = tables.cluster(cluster).bounds;
            (0..3).all(|axis| (low[axis] - below[axis]..=high[axis] + above[axis]).contains(&point[axis]))
        };
        let unloaded = chunks.filter(|&chunk| tables.find_loaded(chunk).is_err());
        unloaded.flat_map(|chunk| tables.clusters_of(chunk)).filter(holds).collect()
    }
}

/// The free pieces of a baked sector that touch a span, each with the fraction of the way to the middle of its stretch.
fn pieces_along(tables: &Tables<'_>, baked: SectorId, span: Span) -> impl Iterator<Item = (SectorId, f32)> {
    let slack = 2.0 * tables.slack(span.from);
    let Span { from, to } = span;
    let low = Vec2::new(from.x.min(to.x) - slack, from.z.min(to.z) - slack);
    let high = Vec2::new(from.x.max(to.x) + slack, from.z.max(to.z) + slack);
    tables.pieces(baked, [low, high]).filter(|&piece| !tables.is_covered(piece)).filter_map(move |piece| {
        let ground = tables.ground(piece);
        let on_span = ground.sides().map(|side| span.nearest_t(side.from)).chain([0.0, 0.5, 1.0]);
        let touching = on_span.filter(|&t| ground.nearest(span.at(t)).distance(span.at(t)) <= slack);
        let [first, last] = touching.map(|t| [t; 2]).reduce(|[first, last], [t, _]| [first.min(t), last.max(t)])?;
        Some((piece, first.midpoint(last)))
    })
}
