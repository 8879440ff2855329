//! A* over portals (Hart, Nilsson and Raphael, 1968), with each way measured along its taut line.
//!
//! Most portals have one node. A border where the cost of the ground changes has several, since a way may bend anywhere
//! along it (Lanthier, Maheshwari and Sack, 2001). So has a portal in or by dear ground, where a small detour costs much.

use alloc::vec::Vec;

use super::guide::{Guide, Heading};
use super::stamped::Stamped;
use super::surroundings::View;
use crate::filter::Rules;
use crate::format::NONE;
use crate::geometry::{Span, Vec2, greater, lesser};
use crate::locate::SectorPoint;
use crate::map::Link;
use crate::route::Exit;
use crate::search_tables::{Cone, Heap};
use crate::{PortalId, SectorId};

/// The nodes of one border are about this many agent heights apart, but it has at most so many spaces between them.
const SPACING: f32 = 1.0;
const MOST_SPACES: u32 = 12;
/// A bend costs this many agent heights. Otherwise a way that touches the corner of some dear ground would tie with one
/// that passes it, and could take its portals with a worse view.
const BEND_TOLL: f32 = 0.01;
/// The total of a node that has been expanded. Nothing is less, so it is never opened again.
const EXPANDED: f32 = -1.0;

#[derive(Clone, Debug, Default)]
pub(super) struct AStar {
    pub guide: Guide,
    nodes: Vec<Node>,
    portals: Stamped<PortalNodes>,
    open: Heap,
    /// The ways out of the sector that is being crossed, each with the total of its portal.
    exits: Vec<(Link, f32)>,
    /// The better nodes that it offers to those.
    offers: Vec<Node>,
    /// The nodes that have been expanded, each with its view of the sector that it enters.
    trail: Vec<(Node, Cone)>,
    /// With none, it spreads evenly in every direction.
    goal: Option<SectorPoint>,
    /// Whether every portal has several nodes.
    is_fine: bool,
    /// Whether it has come to a border where the cost of the ground changes.
    has_met_costs: bool,
    /// The cost of the cheapest whole way so far, or else the limit, and that way's last place in the trail.
    least_cost: f32,
    last: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct PortalNodes {
    /// For a portal with one node: the least total that it has been offered.
    total: f32,
    /// For one with several: the first for each way through it, or 0.
    first: [u32; 2],
}

impl Default for PortalNodes {
    fn default() -> Self {
        Self { total: f32::INFINITY, first: [0; 2] }
    }
}

/// The cheapest known way to just beyond a portal.
#[derive(Clone, Copy, Debug)]
struct Node {
    cost: f32,
    /// Its cost and the estimate.
    total: f32,
    at: Vec2,
    sector: SectorId,
    exit: Exit,
    /// Its place in the trail, or `NONE` for the start.
    parent: u32,
    /// Whether the way must pass through its very point. Otherwise it is pulled taut through the portal.
    is_pinned: bool,
    /// Whether it is its portal's only node.
    is_alone: bool,
}

/// A way that has entered a sector.
struct Visit {
    /// Its place in the trail.
    place: u32,
    sector: SectorId,
    cone: Cone,
    rate: f32,
}

/// A border or a leap, as it is crossed from the sector that is being visited.
pub(super) struct Crossing {
    pub link: Link,
    pub entry: Span,
    pub exit: Span,
    pub leaves: SectorId,
    pub beyond: SectorId,
    /// `None` for a border.
    pub leap_cost: Option<f32>,
}

impl Crossing {
    #[inline(always)]
    pub(super) fn new(rules: &Rules<'_>, leaves: SectorId, link: Link) -> Self {
        if let Some((span, beyond)) = rules.tables.border(link) {
            return Self { link, entry: span, exit: span, leaves, beyond, leap_cost: None };
        }
        let leap = rules.tables.leap(link.portal());
        let [entry, exit] = rules.tables.spans_of(&leap);
        Self { link, entry, exit, leaves, beyond: leap.enters(), leap_cost: Some(rules.leap_cost(&leap)) }
    }
}

impl AStar {
    /// Begins to look for a way that costs less than `limit`. If there is a goal, the guide must be aimed at it.
    pub(super) fn begin(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: Option<SectorPoint>, limit: f32) {
        let exit = Exit { link: Link::default(), t: 0.0 };
        let SectorPoint { sector, at, .. } = start;
        self.nodes.clear();
        self.nodes.push(Node {
            cost: 0.0,
            total: 0.0,
            at,
            sector,
            exit,
            parent: NONE,
            is_pinned: true,
            is_alone: false,
        });
        self.portals.clear(rules.tables.portal_count());
        self.open.clear();
        self.open.push(0.0, 0);
        self.trail.clear();
        self.goal = goal;
        if goal.is_none() {
            self.guide.aim_nowhere();
        }
        self.is_fine = false;
        self.has_met_costs = false;
        self.least_cost = limit;
        self.last = None;
    }

    /// Gives every portal of the search that has just begun several nodes, so that all of each sector is well measured.
    pub(super) fn set_fine(&mut self) {
        self.is_fine = true;
    }

    /// Expands nodes while the budget lasts, and returns whether the search is over.
    pub(super) fn run(&mut self, rules: &Rules<'_>, budget: &mut u32) -> bool {
        while *budget > 0 {
            let Some(next) = self.open.pop_below(self.least_cost) else { return true };
            let node = self.nodes[next as usize];
            let total = match node.is_alone {
                true => &mut self.portals.entry(node.exit.link.portal()).total,
                false => &mut self.nodes[next as usize].total,
            };
            // Otherwise its portal has been expanded, or has been offered a better node.
            if *total == node.total && node.total != EXPANDED {
                *total = EXPANDED;
                self.expand(rules, node);
                *budget -= 1;
            }
        }
        false
    }

    /// The cost of the way that was found, and its portals, last first.
    pub(super) fn found(&self) -> Option<(f32, impl Iterator<Item = Exit>)> {
        let crossings = self.way_back(self.last?).filter(|node| node.parent != NONE);
        Some((self.least_cost, crossings.map(|node| node.exit)))
    }

    /// The nodes from a place in the trail back to the start.
    fn way_back(&self, place: u32) -> impl Iterator<Item = &Node> {
        let node = |place: u32| self.trail.get(place as usize).map(|(node, _)| node);
        core::iter::successors(node(place), move |last| node(last.parent))
    }

    /// The sectors that it has crossed, some of them more than once.
    pub(super) fn sectors(&self) -> impl Iterator<Item = SectorId> {
        self.arrivals().map(|(sector, ..)| sector)
    }

    /// Each place that it has gone on from, and at what cost.
    pub(super) fn arrivals(&self) -> impl Iterator<Item = (SectorId, Vec2, f32)> {
        self.trail.iter().map(|(node, _)| (node.sector, node.at, node.cost))
    }

    /// What each of those ways sees of its sector.
    pub(super) fn views(&self, rules: &Rules<'_>) -> impl Iterator<Item = View> {
        self.trail.iter().map(|&(node, cone)| {
            let border = self.trail.get(node.parent as usize).filter(|_| node.is_pinned).and_then(|(before, _)| {
                let cheaper = if rules.rate(before.sector) < rules.rate(node.sector) { before } else { &node };
                Some((rules.tables.border(node.exit.link)?.0, cheaper.sector))
            });
            View { sector: node.sector, least: node.cost, cone, border }
        })
    }

    pub(super) fn has_reached(&self, portal: PortalId) -> bool {
        self.portals.get(portal).is_some()
    }

    /// Crosses the sector that a node enters, to the goal and to each way out.
    #[inline]
    fn expand(&mut self, rules: &Rules<'_>, node: Node) {
        let rate = rules.rate(node.sector);
        let cone = match rules.tables.border(node.exit.link).filter(|_| !node.is_pinned) {
            Some((span, _)) => self.trail[node.parent as usize].1.through(span, node.at, rate),
            None => Cone::at(node.at, node.cost),
        };
        let visit = Visit { place: self.trail.len() as u32, sector: node.sector, cone, rate };
        self.trail.push((node, cone));
        if let Some(goal) = self.goal.filter(|goal| goal.sector == node.sector) {
            let cost = visit.cost_to(rules, goal.at);
            if cost < self.least_cost {
                self.least_cost = cost;
                self.last = Some(visit.place);
            }
            if cost <= node.cost + self.guide.estimate.from(node.at) {
                return;
            }
        }
        let zone = rules.tables.sector(node.sector).zone;
        let is_by_dear_ground = rate > 1.0 || self.has_met_costs && borders_dearer_ground(rules, node.sector, rate);
        for exit in 0..self.list_exits(rules, node.sector) {
            let (link, known_total) = self.exits[exit];
            let crossing = Crossing::new(rules, node.sector, link);
            let zone_beyond = rules.tables.sector(crossing.beyond).zone;
            let rate_beyond = if zone_beyond == zone { rate } else { rules.rate_in(zone_beyond) };
            // A way turns back through a border only to walk along its cheaper side.
            let turns_back = node.parent != NONE && crossing.link == node.exit.link.reversed();
            if rate_beyond == f32::INFINITY || turns_back && rate_beyond <= rate {
                continue;
            }
            let may_bend = rate_beyond != rate;
            self.has_met_costs |= may_bend;
            if self.is_fine || (may_bend || is_by_dear_ground) && !rules.has_cost_function() {
                self.offer_several(rules, &visit, &crossing, may_bend);
            } else {
                let offer = self.best_node(rules, &visit, &crossing);
                let count = self.offers.len() + usize::from(offer.total < lesser(known_total, self.least_cost));
                self.offers.push(offer);
                self.offers.truncate(count);
            }
        }
        // A total is a long chain of arithmetic. Chains overlap only if no branch between them is hard to foresee, so
        // the nodes are opened in a loop of their own.
        for node in self.offers.drain(..) {
            self.portals.entry(node.exit.link.portal()).total = node.total;
            self.open.push(node.priority(&self.guide), self.nodes.len() as u32);
            self.nodes.push(node);
        }
    }

    /// Puts the ways out of a sector that are not yet expanded at the front of `exits`, and counts them. It does not branch.
    #[inline(always)]
    fn list_exits(&mut self, rules: &Rules<'_>, sector: SectorId) -> usize {
        let links = rules.tables.links(sector);
        if self.exits.len() < links.len() {
            self.exits.resize(links.len(), Default::default());
        }
        let mut count = 0;
        for link in links {
            let total = self.portals.read_or(link.portal(), f32::INFINITY.to_bits(), |nodes| nodes.total.to_bits());
            self.exits[count] = (link, f32::from_bits(total));
            count += usize::from(total != EXPANDED.to_bits());
        }
        count
    }

    /// The node of a portal that has only one.
    #[inline(always)]
    fn best_node(&mut self, rules: &Rules<'_>, visit: &Visit, crossing: &Crossing) -> Node {
        let apex = visit.cone.apex;
        let heading = self.guide.heading(rules, apex, crossing);
        let flight = crossing.exit.from - crossing.entry.from;
        let best_t = crossing.entry.best_t(apex, heading.toward - flight);
        let mut node = self.node_at(rules, visit, crossing, best_t, heading);
        // Where this ground is dearer than the estimate takes the rest to be, it may pay to leave it sooner.
        let estimate = &self.guide.estimate;
        if visit.rate > estimate.rate || estimate.by_short_cut < f32::INFINITY {
            let sooner = self.node_at(rules, visit, crossing, crossing.entry.nearest_t(apex), heading);
            node = if sooner.total < node.total { sooner } else { node };
        }
        node
    }

    #[inline(never)]
    fn offer_several(&mut self, rules: &Rules<'_>, visit: &Visit, crossing: &Crossing, may_bend: bool) {
        let width = crossing.entry.vector().length();
        let spaces = ((width / (SPACING * rules.map.meta.height)) as u32).min(MOST_SPACES - 1) + 1;
        let count = if width > 0.0 { spaces + 2 } else { 1 };
        let first = &mut self.portals.entry(crossing.link.portal()).first[crossing.link.side()];
        if *first == 0 {
            *first = self.nodes.len() as u32;
            let unreached = Node { cost: f32::INFINITY, total: f32::INFINITY, ..self.nodes[0] };
            self.nodes.resize(self.nodes.len() + count as usize, unreached);
        }
        let first = *first;
        // The last node is for the shortest way into the goal's sector, or else out of this one.
        let nearest_to =
            self.goal.filter(|goal| goal.sector == crossing.beyond).map_or(visit.cone.apex, |goal| goal.at);
        let toll = if may_bend && self.goal.is_some() { BEND_TOLL * rules.map.meta.height } else { 0.0 };
        for place in 0..count {
            let is_last = place + 1 == count;
            let t = if is_last { crossing.entry.nearest_t(nearest_to) } else { place as f32 / spaces as f32 };
            let known = self.nodes[(first + place) as usize];
            let at = crossing.exit.at(t);
            let is_beaten = || visit.cone.cost_to(crossing.entry.at(t), visit.rate) >= known.cost;
            let is_needless = if is_last { count > 1 && (t == 0.0 || t == 1.0) } else { is_beaten() };
            if known.total == EXPANDED || is_needless || self.has_just_left(visit, crossing.beyond, at) {
                continue;
            }
            let heading = self.guide.heading(rules, at, &Crossing { exit: Span::new(at, at), ..*crossing });
            let mut node = self.node_at(rules, visit, crossing, t, heading);
            node.cost += toll;
            node.total += toll;
            if node.total < lesser(known.total, self.least_cost) {
                self.nodes[(first + place) as usize] =
                    Node { is_pinned: node.is_pinned || may_bend, is_alone: false, ..node };
                self.open.push(node.priority(&self.guide), first + place);
            }
        }
    }

    /// Whether a way has been in a sector at some point, and has not moved since.
    fn has_just_left(&self, visit: &Visit, sector: SectorId, at: Vec2) -> bool {
        self.way_back(visit.place).take_while(|node| node.at == at).any(|node| node.sector == sector)
    }

    /// The node that a visit gets to by crossing at a fraction of the way along a portal.
    #[inline(always)]
    fn node_at(&self, rules: &Rules<'_>, visit: &Visit, crossing: &Crossing, t: f32, heading: Heading) -> Node {
        let Crossing { link, beyond, .. } = *crossing;
        let mut at = crossing.entry.at(t);
        let mut cost = visit.cost_to(rules, at);
        if let Some(leap_cost) = crossing.leap_cost {
            let landing = crossing.exit.at(t);
            cost += rules.priced([(visit.sector, at), (beyond, landing)], Some(link.portal()), leap_cost);
            at = landing;
        }
        let total = cost + self.guide.cost_from(at, heading);
        // A cost function is asked about stretches within one sector, so a way that it prices is never pulled taut.
        let is_pinned = crossing.leap_cost.is_some() || rules.has_cost_function();
        Node { cost, total, at, sector: beyond, exit: Exit { link, t }, parent: visit.place, is_pinned, is_alone: true }
    }
}

fn borders_dearer_ground(rules: &Rules<'_>, sector: SectorId, rate: f32) -> bool {
    rules
        .tables
        .borders_of(sector)
        .map(|(_, _, beyond)| rules.rate(beyond))
        .any(|other| other > rate && other < f32::INFINITY)
}

impl Node {
    /// Haste only orders the search. Were it in the totals, a worse way that had got further could take a portal.
    #[inline(always)]
    fn priority(&self, guide: &Guide) -> f32 {
        self.cost + guide.estimate.with_haste(greater(self.total - self.cost, 0.0))
    }
}

impl Visit {
    /// The cost of the way to a point of its sector.
    #[inline(always)]
    fn cost_to(&self, rules: &Rules<'_>, point: Vec2) -> f32 {
        let (corner, cost) = self.cone.corner_toward(point);
        cost + rules.priced([(self.sector, corner), (self.sector, point)], None, corner.distance(point) * self.rate)
    }
}
