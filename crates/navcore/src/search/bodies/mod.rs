//! Finds a way round bodies that stand still, without cutting them into the map.
//!
//! Only the bodies that some way has run into are put in the `graph` that is searched, so a field of others costs little.

mod graph;

use alloc::vec::Vec;

use graph::Graph;

use super::look_up::straight_way;
use super::{Method, Search, Target, Task, open_place};
use crate::filter::Rules;
use crate::geometry::{LocalPoint, Span, Vec2, sqrt};
use crate::locate::SectorPoint;
use crate::{BadInput, Map, PathError, PortalId, Route, SectorId};

/// A ring has 12 points, each 30 degrees on from the last. At this many radii, its sides clear the body.
const RING_POINTS: usize = 12;
const RING_TURN: Vec2 = Vec2::new(0.866_025_4, 0.5);
const RING_RADII: f32 = 1.06;
/// A walk that keeps this share of its distance from a body has come no nearer, but for rounding.
const NO_NEARER: f32 = 0.995;
/// Waypoints are more than this many agent radii apart.
const LEAST_LEG_RADII: f32 = 0.6;
/// A body is on some ground if its feet are within this many agent heights of it.
const SAME_FLOOR: f32 = 0.5;
/// Looking at so many bodies takes about as long as searching one sector.
const BODIES_PER_SECTOR: usize = 8;

/// Something that stands on the map, and that a way must keep clear of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Where its feet are.
    pub position: [f32; 3],
    /// How far a way must keep from there: its own radius, plus that of the unit which is to pass.
    pub clearance: f32,
}

#[derive(Clone, Copy)]
struct Circle {
    middle: LocalPoint,
    radius: f32,
}

/// Where a way round bodies starts and ends.
pub(crate) struct Trip<'a> {
    pub from: [f32; 3],
    pub to: [f32; 3],
    /// If there is one, any place in range of it will do instead.
    pub target: Option<&'a Target>,
    /// The portals that it may not take.
    pub barred: &'a [PortalId],
}

/// A way round bodies.
#[derive(Default)]
pub(crate) struct Detour {
    /// The points to go by.
    pub waypoints: Vec<[f32; 3]>,
    /// The straight route to the first, if the ordinary one would run into a body, as it may to keep off costly ground.
    pub first_leg: Option<Route>,
}

impl Search {
    /// The way to keep clear of some bodies, or `None` if they close every way.
    ///
    /// The ordinary route from each point to the next is clear, so there are no points if the ordinary route to the goal is. A
    /// goal that a body stands on is reached beside it. This takes its work from `budget`, but always finishes.
    pub(crate) fn find_round(
        &mut self,
        rules: &Rules<'_>,
        trip: Trip<'_>,
        bodies: &[Body],
        budget: &mut u32,
    ) -> Result<Option<Detour>, PathError> {
        let map = rules.map;
        let start = open_place(rules, trip.from)?;
        let goal = match trip.target {
            Some(target) => self.place_in_range(rules, trip.from, target, budget).ok_or(PathError::Unreachable)?,
            None => open_place(rules, trip.to)?,
        };
        let zone = trip.target.map(|target| target.on(map));
        *budget = budget.saturating_sub((bodies.len() / BODIES_PER_SECTOR) as u32);
        let mut unmet = Vec::with_capacity(bodies.len());
        for body in bodies {
            BadInput::check_place("body", body.position)?;
            BadInput::check_amount("clearance", body.clearance)?;
            unmet.push(Circle { middle: map.frame.local(body.position), radius: body.clearance });
        }
        let route = self.route_between(rules, start, goal, budget)?;
        let takes_barred = |route: &Route| route.portals().any(|portal| trip.barred.contains(&portal));
        let mut is_barred = takes_barred(&route);
        let mut walks = walks_of(&route);
        let mut met = Vec::new();
        let mut way = Vec::new();
        while take_those_met(rules, &walks, &mut unmet, &mut met) | core::mem::take(&mut is_barred) {
            let mut graph = Graph::new(rules, &met, trip.barred, start);
            let Some(last) = graph.search(goal, zone.as_ref(), budget) else { return Ok(None) };
            (walks, way) = graph.way_to(last);
        }
        met.extend(unmet);
        // A point on a border is in two sectors, and the routes to them may differ. The planner will take this one.
        let way =
            way.iter().map(|place| open_place(rules, map.frame.game(place.point()))).collect::<Result<Vec<_>, _>>()?;
        let mut detour = Detour::default();
        let mut here = start;
        let mut rest = &way[..];
        while !rest.is_empty() {
            let mut is_clear = |to: SectorPoint| {
                let Ok(route) = self.route_between(rules, here, to, budget) else { return false };
                let walks = walks_of(&route);
                !takes_barred(&route) && !met.iter().any(|circle| circle.meets_any(rules, &walks))
            };
            // A steered body would take itself to be at a point this near already.
            let is_apart =
                |point: &SectorPoint| point.point().distance(here.point()) > LEAST_LEG_RADII * map.meta.radius;
            let first = rest.iter().position(is_apart).unwrap_or(rest.len() - 1);
            let furthest = (first + 1..rest.len()).rfind(|&place| is_clear(rest[place])).unwrap_or(first);
            if here == start && furthest == first && !is_clear(rest[first]) {
                detour.first_leg = self.straight_route(rules, [start, rest[first]]).filter(|it| !takes_barred(it));
            }
            here = rest[furthest];
            rest = &rest[furthest + 1..];
            detour.waypoints.extend(
                (zone.is_some() || here.point().distance(goal.point()) > rules.tables.tick)
                    .then(|| map.frame.game(here.point())),
            );
        }
        Ok(Some(detour))
    }

    /// Along the straight line, whatever it costs, if that is open.
    fn straight_route(&mut self, rules: &Rules<'_>, ends: [SectorPoint; 2]) -> Option<Route> {
        straight_way(rules, ends, f32::MAX, &mut self.chain).filter(|()| !rules.has_cost_function())?;
        let mut route = Route::new();
        route.build(rules, ends[0], ends[1], &self.chain);
        Some(route)
    }

    /// The ordinary route between two places.
    fn route_between(
        &mut self,
        rules: &Rules<'_>,
        start: SectorPoint,
        goal: SectorPoint,
        budget: &mut u32,
    ) -> Result<Route, PathError> {
        let mut route = Route::new();
        let mut left = u32::MAX;
        self.shortest.clear();
        self.start_task(
            rules,
            Task { map: rules.map.identity(), start, goal, method: Method::LookUp, is_partial: false },
        );
        let outcome = self.work(rules, &mut left, &mut route);
        *budget = budget.saturating_sub(u32::MAX - left);
        outcome.map(|_| route)
    }
}

/// The straight parts of a route.
fn walks_of(route: &Route) -> Vec<(SectorId, Span)> {
    let mut walks = Vec::new();
    route.walks(|stage, walk, _| walks.push((route.corridor[stage].sector, walk)));
    walks
}

/// Moves to `met` the circles that some walks run into, and all that touch those. Returns whether there were any.
fn take_those_met(
    rules: &Rules<'_>,
    walks: &[(SectorId, Span)],
    unmet: &mut Vec<Circle>,
    met: &mut Vec<Circle>,
) -> bool {
    let before = met.len();
    met.extend(unmet.extract_if(.., |circle| circle.meets_any(rules, walks)));
    let mut next = before;
    while let Some(&Circle { middle, radius }) = met.get(next) {
        met.extend(unmet.extract_if(.., |other| other.middle.distance(middle) <= RING_RADII * (radius + other.radius)));
        next += 1;
    }
    met.len() > before
}

fn is_level(map: &Map<'_>, one: LocalPoint, other: LocalPoint) -> bool {
    (one.height - other.height).abs() < SAME_FLOOR * map.meta.height
}

impl Circle {
    fn covers(&self, rules: &Rules<'_>, sector: SectorId, at: Vec2) -> bool {
        at.distance(self.middle.at) < self.radius && is_level(rules.map, self.middle, rules.tables.lift(sector, at))
    }

    /// A unit that already touches a body may walk away from it.
    fn meets(&self, rules: &Rules<'_>, sector: SectorId, walk: Span) -> bool {
        let nearest = walk.nearest(self.middle.at);
        let closes_in = nearest.distance(self.middle.at) < NO_NEARER * walk.from.distance(self.middle.at);
        closes_in && self.covers(rules, sector, nearest)
    }

    fn meets_any(&self, rules: &Rules<'_>, walks: &[(SectorId, Span)]) -> bool {
        let lands_in =
            |pair: &[(SectorId, Span)]| pair[0].1.to != pair[1].1.from && self.covers(rules, pair[1].0, pair[1].1.from);
        walks.iter().any(|&(sector, walk)| self.meets(rules, sector, walk)) || walks.windows(2).any(lands_in)
    }

    fn ring(&self) -> impl Iterator<Item = Vec2> {
        let turn = |offset: &Vec2| Some(*offset * RING_TURN.x + offset.left() * RING_TURN.z);
        let offsets = core::iter::successors(Some(Vec2::new(RING_RADII * self.radius, 0.0)), turn);
        offsets.take(RING_POINTS).map(|offset| self.middle.at + offset)
    }

    /// The fractions of the way along a span at which it crosses the ring.
    fn crossings(&self, span: Span) -> impl Iterator<Item = f32> + use<> {
        let length = span.vector().length();
        let offset = self.middle.at - span.from;
        let along = offset.dot(span.vector()) / length;
        let aside = offset.cross(span.vector()) / length;
        let reach = RING_RADII * self.radius;
        let half = (aside.abs() < reach).then(|| sqrt(reach * reach - aside * aside));
        half.into_iter()
            .flat_map(move |half| [(along - half) / length, (along + half) / length])
            .filter(|t| (0.0..1.0).contains(t))
    }
}
