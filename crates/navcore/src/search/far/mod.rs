//! Carries a search on beyond the loaded ground (Botea, Müller and Schaeffer, 2004).
//!
//! A* has visited all the loaded ground that the start leads to. So the rest of any way leaves by an open seam or an added
//! link, and never comes back to that ground. It goes on over the best that is known of each chunk: its sectors if it is
//! loaded, or else what the map [remembers](crate::map::Memory) of it, or else its gates in the overview. In a world with no
//! overview, any other chunk is taken to be open ground.

mod places;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use places::{Place, Places};

use super::estimate::Estimate;
use super::{Search, open_place};
use crate::filter::Rules;
use crate::format::{EdgeRow, LeapRow, NONE, NodeRow, Table, WALKED};
use crate::geometry::{LocalPoint, Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::{Destination, Entrance, RememberedLeap, Way};
use crate::search_tables::Heap;
use crate::{ChunkId, SectorId};

/// The cheapest known way to a place.
#[derive(Clone, Copy)]
struct Visit {
    place: Place,
    /// Where it arrives.
    at: Vec2,
    cost: f32,
    /// The visit before. It is `NONE` for the first after the loaded ground.
    parent: u32,
    /// Where it first leaves the loaded ground, if it has.
    exit: Option<SectorPoint>,
}

struct Far<'a> {
    rules: &'a Rules<'a>,
    places: &'a Places<'a>,
    estimate: Estimate,
    visits: Vec<Visit>,
    /// For each place: its latest visit, or `NONE` once that is expanded.
    latest: BTreeMap<Place, u32>,
    open: Heap,
}

impl Search {
    /// Lists the chunks that a way to the goal may need. If that way is known well enough to set out, returns where it
    /// leaves the loaded ground.
    pub(crate) fn look_beyond(&mut self, rules: &Rules<'_>, goal: SectorPoint) -> Option<SectorPoint> {
        self.ahead.clear();
        let tables = &rules.tables;
        let is_off_map = || goal.sector == SectorId::NONE && rules.map.unloaded_at(goal.at).is_none();
        if tables.changes.unloaded == 0 || is_off_map() || self.is_shut_in(rules, goal.sector) {
            return None;
        }
        let places = Places::new(rules);
        let mut far = Far::new(rules, &places, goal.at);
        far.leave(self.a_star.arrivals().collect());
        let last = far.search(goal)?;
        self.ahead = far.chunks_before(last);
        far.visits[last].exit.filter(|_| tables.has_overview() || tables.is_generated())
    }
}

/// The cheapest way between two points whatever is loaded, unless all of it is loaded: where it leaves the loaded ground,
/// and the chunks that it then needs.
pub(crate) fn way_past_loaded(rules: &Rules<'_>, [from, to]: [[f32; 3]; 2]) -> Option<([f32; 3], Vec<ChunkId>)> {
    if !rules.tables.has_overview() {
        return None;
    }
    let start = open_place(rules, from).ok()?;
    let LocalPoint { at, height } = rules.map.frame.local(to);
    let goal = open_place(rules, to).unwrap_or(SectorPoint { sector: SectorId::NONE, at, height });
    let places = Places::new(rules);
    let mut far = Far::new(rules, &places, goal.at);
    let place = Place::Sector(start.sector);
    far.offer(place, Visit { place, at: start.at, cost: 0.0, parent: NONE, exit: None });
    let last = far.search(goal)?;
    let exit = rules.map.frame.game(far.visits[last].exit?.point());
    Some((exit, far.chunks_before(last))).filter(|(_, chunks)| !chunks.is_empty())
}

impl<'a> Far<'a> {
    fn new(rules: &'a Rules<'a>, places: &'a Places<'a>, goal: Vec2) -> Self {
        let estimate = Estimate::new(rules, goal, true);
        let mut far =
            Self { rules, places, estimate, visits: Vec::new(), latest: BTreeMap::new(), open: Heap::default() };
        let tables = &rules.tables;
        let gates = tables.rows(Table::NamedNodes).map(|node| tables.node(node));
        let gates = gates.map(|node| (gate_cost(rules, node), tables.point_at(tables.node(node.across).at)));
        let links = rules.map.memory.far_links.values();
        let links = links.flat_map(|link| link.ends.map(|(end, _)| (rules.far_leap_cost(&link.row), end.at)));
        for (cost, end) in gates.chain(links) {
            far.estimate.allow_short_cut(cost + end.distance(goal) * far.estimate.rate);
        }
        far
    }

    /// Takes each way out of the ground that A* has visited, given the places that it came to.
    fn leave(&mut self, arrivals: Vec<(SectorId, Vec2, f32)>) {
        self.latest.extend(arrivals.iter().map(|&(sector, ..)| (Place::Sector(sector), NONE)));
        for (sector, at, cost) in arrivals {
            let visit = Visit { place: Place::Sector(sector), at, cost, parent: NONE, exit: None };
            self.take_extra_ways(visit, self.rules.rate(sector));
        }
    }

    /// Takes the open seams and the added links that leave a place.
    fn take_extra_ways(&mut self, from: Visit, rate: f32) {
        let tables = &self.rules.tables;
        for way in self.places.extra_ways(self.places.ground_of(from.place)) {
            let mut leaving = from;
            if let (None, Place::Sector(sector)) = (from.exit, from.place) {
                let crossing = way.spans[0].at(self.best_crossing(from.at, way.spans[0]));
                leaving.exit = Some(SectorPoint::new(tables, sector, tables.ground(sector).nearest(crossing)));
            }
            self.take(way, leaving, rate);
        }
    }

    /// The chunks that are not loaded on the way to a visit, in order.
    fn chunks_before(&self, last: usize) -> Vec<ChunkId> {
        let visits = core::iter::successors(self.visits.get(last), |visit| self.visits.get(visit.parent as usize));
        let mut chunks = Vec::from_iter(visits.filter_map(|visit| self.places.chunk_of(visit.place)));
        chunks.reverse();
        let mut seen = BTreeSet::new();
        chunks.retain(|&chunk| seen.insert(chunk));
        chunks
    }

    /// The last visit of the cheapest way to the goal.
    fn search(&mut self, goal: SectorPoint) -> Option<usize> {
        let goals = match goal.sector {
            SectorId::NONE => self.places.at(goal.point(), self.rules.map.snap),
            sector => alloc::vec![Place::Sector(sector)],
        };
        let mut least = f32::INFINITY;
        let mut last = None;
        while let Some(number) = self.open.pop_below(least) {
            let visit = self.visits[number as usize];
            if self.latest.get(&visit.place) != Some(&number) {
                continue;
            }
            self.latest.insert(visit.place, NONE);
            let rate = self.places.rate(visit.place);
            let whole = visit.cost + visit.at.distance(goal.at) * rate;
            let ground = self.places.ground_of(visit.place);
            if whole < least && (goals.contains(&ground) || matches!(ground, Place::Unknown(_))) {
                least = whole;
                last = Some(number as usize);
            }
            self.expand(Visit { parent: number, ..visit }, rate);
        }
        last
    }

    /// Offers all that a place leads to. The parent of `from` is its own number.
    fn expand(&mut self, from: Visit, rate: f32) {
        let places = self.places;
        self.take_extra_ways(from, rate);
        match from.place {
            Place::Sector(sector) => self.expand_sector(sector, from, rate),
            Place::Region(chunk, region) => {
                places.region(chunk, region).ways.iter().for_each(|way| self.take(way, from, rate));
            }
            Place::Node(node) => self.expand_node(node, from, rate),
            Place::Cluster(cluster) => {
                self.rules.tables.nodes_of(cluster).for_each(|node| self.walk_to_node(node, from));
            }
            Place::Unknown(_) => {}
        }
    }

    fn expand_sector(&mut self, sector: SectorId, from: Visit, rate: f32) {
        let rules = self.rules;
        let tables = &rules.tables;
        for link in tables.links(sector) {
            let (spans, beyond, toll) = match tables.border(link) {
                Some((span, beyond)) => ([span; 2], beyond, 0.0),
                None => {
                    let leap = tables.leap(link.portal());
                    (tables.spans_of(&leap), leap.enters(), rules.leap_cost(&leap))
                }
            };
            self.offer(Place::Sector(beyond), self.crossed(spans, toll, from, rate));
        }
    }

    fn expand_node(&mut self, node: u32, from: Visit, rate: f32) {
        let rules = self.rules;
        let tables = &rules.tables;
        let row = tables.node(node);
        let first = tables.cluster(row.cluster).first_node;
        for EdgeRow { to, cells } in tables.edges_of(node).map(|edge| tables.row(Table::Edges, edge)) {
            let next = first + u32::from(to);
            let cost = from.cost + f32::from(cells) * rules.map.meta.cell * rate;
            self.offer(Place::Node(next), Visit { at: tables.point_at(tables.node(next).at), cost, ..from });
        }
        if row.across != NONE {
            let at = tables.point_at(tables.node(row.across).at);
            let beyond = Visit { at, cost: from.cost + gate_cost(rules, row), ..from };
            let chunk = ChunkId::new(tables.cluster(tables.node(row.across).cluster).square);
            self.enter(chunk, row.across, beyond, |entrance| entrance.seam.nodes[0] == row.across);
        }
    }

    /// How far along a span a walk from a point to the goal had best cross it.
    fn best_crossing(&self, from: Vec2, span: Span) -> f32 {
        let goal = self.estimate.goal;
        let length = |t: f32| from.distance(span.at(t)) + span.at(t).distance(goal);
        let [toward, nearest] = [span.t_toward(Span::new(from, goal)), span.nearest_t(from)];
        if length(toward) < length(nearest) { toward } else { nearest }
    }

    /// A visit after it has walked to a portal and crossed it.
    fn crossed(&self, spans: [Span; 2], toll: f32, from: Visit, rate: f32) -> Visit {
        let t = self.best_crossing(from.at, spans[0]);
        Visit { at: spans[1].at(t), cost: from.cost + from.at.distance(spans[0].at(t)) * rate + toll, ..from }
    }

    fn take(&mut self, way: &Way, from: Visit, rate: f32) {
        let toll = way.leap.as_deref().map_or(0.0, |leap| leap_cost(self.rules, leap));
        let beyond = self.crossed(way.spans, toll, from, rate);
        match (way.to, from.place) {
            (Destination::Region(region), Place::Region(chunk, _)) => self.offer(Place::Region(chunk, region), beyond),
            (Destination::Region(_), _) => {}
            (Destination::Seam(seam), _) => {
                self.enter(seam.beyond, seam.nodes[1], beyond, |entrance| entrance.seam.overlaps(&seam));
            }
            (Destination::Ground { height, reach }, _) => {
                let middle = LocalPoint::new(way.spans[1].at(0.5), height);
                self.places.at(middle, reach).into_iter().for_each(|place| self.offer(place, beyond));
            }
        }
    }

    /// Goes into a chunk: by the entrances that match, or at a node if only the overview knows the chunk.
    fn enter(&mut self, chunk: ChunkId, node: u32, visit: Visit, matches: impl Fn(&Entrance) -> bool) {
        let places = self.places;
        match places.entrances(chunk) {
            Some(entrances) => {
                for entrance in entrances.iter().filter(|entrance| matches(entrance)) {
                    self.offer(places.behind(chunk, entrance), visit);
                }
            }
            None if node != NONE && self.rules.tables.has_overview() => self.walk_to_node(node, visit),
            None => self.offer(Place::Unknown(chunk), visit),
        }
    }

    fn walk_to_node(&mut self, node: u32, from: Visit) {
        let at = self.rules.tables.point_at(self.rules.tables.node(node).at);
        let cost = from.cost + from.at.distance(at) * self.places.rate(Place::Node(node));
        self.offer(Place::Node(node), Visit { at, cost, ..from });
    }

    fn offer(&mut self, place: Place, visit: Visit) {
        let total = |visit: &Visit| visit.cost + self.estimate.from(visit.at);
        let known = match self.latest.get(&place) {
            None => f32::INFINITY,
            Some(&NONE) => return,
            Some(&known) => total(&self.visits[known as usize]),
        };
        let total = total(&visit);
        if total < known && self.places.rate(place) < f32::INFINITY {
            self.latest.insert(place, self.visits.len() as u32);
            self.open.push(total, self.visits.len() as u32);
            self.visits.push(Visit { place, ..visit });
        }
    }
}

fn gate_cost(rules: &Rules<'_>, NodeRow { action, zone, name, cost, .. }: NodeRow) -> f32 {
    if action == WALKED {
        0.0
    } else {
        rules.far_leap_cost(&LeapRow { action, zone, name, cost, ..LeapRow::default() })
    }
}

fn leap_cost(rules: &Rules<'_>, RememberedLeap { row, areas }: &RememberedLeap) -> f32 {
    let is_closed = areas.iter().any(|&area| rules.named_cost(area) == f32::INFINITY);
    if is_closed { f32::INFINITY } else { rules.far_leap_cost(row) }
}
