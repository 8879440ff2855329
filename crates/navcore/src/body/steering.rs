//! Steers a body along a route's corridor from wherever it really is.

use crate::geometry::{Plan, Span, distance};
use crate::locate::{Neighbourhood, Spot};
use crate::map::Tables;
use crate::route::next_turn;
use crate::{BadInput, Filter, Map, PortalId, Route};

/// A body that is more than this many agent heights from the corridor is lost.
const STRAY_HEIGHTS: f32 = 1.5;
/// The most sectors looked at for a way back to the corridor.
const NEIGHBOURHOOD: usize = 48;
/// A body within this many agent radii of a passage counts as in it. No wall fits in so small a gap.
const BESIDE_RADII: f32 = 0.25;
/// How many passages ahead are tried for that: more than meet at one corner.
const PASSAGES_AHEAD: usize = 8;
/// How far clear of a corner the body aims, in agent radii.
const CLEAR_RADII: f32 = 0.3;
/// How far into a line a body aims while it is still on the ground beside it, in agent radii.
const MOUTH_RADII: f32 = 0.1;
/// The default arrival distance, in agent radii.
const ARRIVAL_RADII: f32 = 0.5;

/// Follows a body that something else moves along a [`Route`], and says each frame where it should head.
///
/// It takes the shortest line through the route's sectors, even if the route is curved.
#[derive(Clone, Debug)]
pub struct Steering {
    route: Route,
    arrival: Option<f32>,
    /// The first and last passages of the present walk, which ends at a take-off or the goal.
    walk: [usize; 2],
    /// The passage that the body is in, or was last in.
    passage: usize,
    here: Spot,
    is_crossing: bool,
    /// The first turn that was last ahead, the passage that it enters, and the distance from there to the end of the
    /// walk. It holds until the body passes that turn or strays, so most frames need not follow the whole line.
    next_turn: Option<(usize, [f32; 3], f32)>,
    /// The corner that the present walk ends at, and the distance from there to the goal.
    last_corner: usize,
    beyond: f32,
}

/// What a body should do now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Advice {
    /// Walk in the [direction](Steer::direction).
    Walk,
    /// Take a jump, drop or custom portal, then call [`Steering::crossed`]. Until then the advice stays the same.
    #[non_exhaustive]
    Cross {
        /// The portal to take.
        portal: PortalId,
        /// Where the feet should end up.
        landing: [f32; 3],
    },
    /// The body is at the goal.
    Arrived,
    /// The body is off the ground, or over one and a half agent heights from the route's sectors. Plan again.
    Lost,
}

/// One frame's answer from [`Steering::steer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steer {
    advice: Advice,
    direction: [f32; 3],
    straight: f32,
    distance_left: f32,
}

impl Steer {
    /// What to do.
    pub fn advice(&self) -> Advice {
        self.advice
    }

    /// The level unit vector to walk along. Zero unless the advice is to walk.
    pub fn direction(&self) -> [f32; 3] {
        self.direction
    }

    /// How far that direction holds, in game units: a body that keeps to it need not ask again sooner.
    pub fn straight(&self) -> f32 {
        self.straight
    }

    /// The length of the straight lines from the body to the goal, in game units. Infinite if the body is lost.
    pub fn distance_left(&self) -> f32 {
        self.distance_left
    }
}

impl Steering {
    /// Starts at the beginning of `route`. Fails if the route is empty.
    pub fn new(route: Route) -> Result<Self, BadInput> {
        if route.is_empty() {
            return Err(BadInput::Empty("route"));
        }
        let mut steering = Self {
            route,
            arrival: None,
            walk: [0; 2],
            passage: 0,
            here: Spot::default(),
            is_crossing: false,
            next_turn: None,
            last_corner: 0,
            beyond: 0.0,
        };
        steering.begin_walk(0, steering.route.corners[0].point);
        Ok(steering)
    }

    /// Sets how near, in game units, counts as at the goal or a take-off. The default is half the agent's radius.
    ///
    /// Fails if it is negative or not finite.
    pub fn set_arrival(&mut self, distance: f32) -> Result<(), BadInput> {
        BadInput::check_amount("arrival distance", distance)?;
        self.arrival = Some(distance);
        Ok(())
    }

    /// The route that it follows.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// Whether what is left of the route uses nothing that `filter` closes or forbids. A door behind does not count.
    pub fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool {
        self.route.is_valid_from(map, filter, self.passage)
    }

    /// Gives the route back, for a search to fill again.
    pub fn into_route(self) -> Route {
        self.route
    }

    /// Says that the body has come out of the portal that [`Advice::Cross`] named. At other times it does nothing.
    pub fn crossed(&mut self) {
        if self.is_crossing {
            self.begin_walk(self.walk[1] + 1, self.route.corners[self.last_corner + 1].point);
        }
    }

    /// What a body whose feet are at `position` should do. Fails if that is not finite, or `map` is not the route's.
    pub fn steer(&mut self, map: &Map<'_>, position: [f32; 3]) -> Result<Steer, BadInput> {
        self.route.check_map(map)?;
        BadInput::check_place("position", position)?;
        let lost = Steer { advice: Advice::Lost, direction: [0.0; 3], straight: 0.0, distance_left: f32::INFINITY };
        Ok(if self.is_crossing { self.end_of_walk(map) } else { self.walk_on(map, position).unwrap_or(lost) })
    }

    fn begin_walk(&mut self, first: usize, start: [f32; 3]) {
        let corridor = &self.route.corridor;
        let last = (first..corridor.len()).find(|&index| corridor[index].landing.is_some());
        (self.walk, self.passage, self.is_crossing) = ([first, last.unwrap_or(corridor.len() - 1)], first, false);
        self.here = Spot { sector: corridor[first].sector, at: Plan::of(start), height: start[1] };
        let corners = &self.route.corners;
        let take_off = corners.iter().position(|corner| corner.takes_off && corner.passage == self.walk[1]);
        (self.last_corner, self.next_turn) = (take_off.unwrap_or(corners.len() - 1), None);
        let lines = corners[self.last_corner..].windows(2);
        self.beyond = lines.map(|pair| distance(pair[0].point, pair[1].point)).fold(0.0, |sum, part| sum + part);
    }

    fn end_of_walk(&self, map: &Map<'_>) -> Steer {
        let corners = &self.route.corners[self.last_corner..];
        let advice = match (self.route.corridor[self.walk[1]].exit, corners.get(1)) {
            (Some(exit), Some(landing)) => {
                Advice::Cross { portal: PortalId(exit.link.portal()), landing: map.frame.to_game(landing.point) }
            }
            _ => Advice::Arrived,
        };
        Steer { advice, direction: [0.0; 3], straight: 0.0, distance_left: self.beyond }
    }

    fn walk_on(&mut self, map: &Map<'_>, position: [f32; 3]) -> Option<Steer> {
        let (tables, body) = (map.tables(), Plan::of(map.frame.to_local(position)));
        self.here = map.track(&map.location(self.here), position).ok()?.spot;
        let (stands_in, is_on_ground) = (self.here.sector, self.here.at.distance(body) <= tables.slack(body));
        let inside = self.passage_of(self.here.sector).map(|passage| (passage, self.here.at));
        let has_strayed = is_on_ground && inside.is_none_or(|inside| inside.0 < self.passage);
        let known = inside
            .into_iter()
            .chain(self.passage_beside(map, &tables, is_on_ground, has_strayed))
            .max_by_key(|entry| entry.0);
        let (entry, detour) = match known {
            Some(entry) => {
                self.here = Spot::new(&tables, self.route.corridor[entry.0].sector, entry.1);
                (entry, None)
            }
            None => self.way_back(&tables, STRAY_HEIGHTS * map.meta.height)?,
        };
        self.passage = entry.0;
        let (turn, length) = self.look_ahead(map, &tables, entry);
        let end = self.end_of_walk(map);
        if length <= self.arrival.unwrap_or(ARRIVAL_RADII * map.meta.radius).max(tables.tick) {
            self.is_crossing = end.advice != Advice::Arrived;
            return Some(end);
        }
        let mut aim = detour.unwrap_or(turn);
        if is_on_ground && stands_in != self.here.sector && tables.ground(self.here.sector).corner_count() == 2 {
            // A line has one way in. Heading for its far end could lead along some other edge, away from that.
            let line = Span::new(self.here.at, aim);
            aim = line.at((MOUTH_RADII * map.meta.radius / line.from.distance(line.to)).min(1.0));
        }
        let (direction, straight) = (map.up().level((aim - body).unit().unwrap_or_default()), aim.distance(body));
        Some(Steer { advice: Advice::Walk, direction, straight, distance_left: length + end.distance_left })
    }

    /// Where to aim from a point in a passage, and how far the body is from the end of the walk.
    fn look_ahead(&mut self, map: &Map<'_>, tables: &Tables<'_>, entry: (usize, Plan)) -> (Plan, f32) {
        let end = self.route.corners[self.last_corner].point;
        let Some((Some(passage), turn)) = self.turns(tables, entry).next() else {
            return (Plan::of(end), distance(self.here.point(), end));
        };
        let known = self.next_turn.filter(|known| (known.0, known.1) == (passage, turn));
        let rest = known.map(|known| known.2).unwrap_or_else(|| {
            let later = self.turns(tables, (passage, Plan::of(turn)));
            later.fold((turn, 0.0), |(last, length), (_, next)| (next, length + distance(last, next))).1
        });
        self.next_turn = Some((passage, turn, rest));
        // Several gates may end at one corner. A line to beyond any but the first would cut inside it.
        let ends_there = |gate: Span| [gate.from, gate.to].contains(&Plan::of(turn));
        let fan = self.route.corridor[entry.0..passage - 1].iter().rev().take_while(|before| ends_there(before.gate));
        let aim = self.past(tables, passage - fan.count(), Plan::of(turn), CLEAR_RADII * map.meta.radius);
        (aim, distance(self.here.point(), turn) + rest)
    }

    /// The passage of the present walk that is in `sector`. Sectors, unlike positions, tell storeys apart.
    fn passage_of(&self, sector: u32) -> Option<usize> {
        let mut nearest_first = (self.passage..=self.walk[1]).chain((self.walk[0]..self.passage).rev());
        nearest_first.find(|&index| self.route.corridor[index].sector == sector)
    }

    /// The furthest passage that the body is almost in, of its last one and the next few narrow ones.
    /// Physics jostles a body back over an edge, and never puts it quite on a line. If it `has_strayed` from the
    /// passages ahead, wide ones count too: aiming clear of a corner can lead it along just outside them.
    ///
    /// A body that is on the ground must be able to walk straight there. One that slides along edges would be caught
    /// in the notch between its sector and the passage.
    fn passage_beside(
        &self,
        map: &Map<'_>,
        tables: &Tables<'_>,
        is_on_ground: bool,
        has_strayed: bool,
    ) -> Option<(usize, Plan)> {
        let is_cut_off = |near: Plan| {
            is_on_ground && tables.reach(self.here.sector, Span::new(self.here.at, near), &|_| true).inward.is_some()
        };
        (self.passage..=self.walk[1].min(self.passage + PASSAGES_AHEAD)).rev().find_map(|passage| {
            let ground = tables.ground(self.route.corridor[passage].sector);
            let near = ground.nearest(self.here.at);
            let margin = if has_strayed { 2.0 * CLEAR_RADII } else { BESIDE_RADII } * map.meta.radius;
            let gate = self.route.corridor[passage.saturating_sub(1)].gate;
            let is_narrow = ground.corner_count() == 2 || gate.from.distance(gate.to) <= margin;
            let is_beside =
                (is_narrow || has_strayed || passage == self.passage) && near.distance(self.here.at) <= margin;
            (is_beside
                && (ground.height(near) - self.here.height).abs() <= map.meta.step + tables.tick
                && !is_cut_off(near))
            .then_some((passage, near))
        })
    }

    /// A point that is `clear` of a corner and inside the passage beyond it. A body that aimed at the corner itself
    /// could stop on it, or graze it and go on along the wrong side of an edge.
    fn past(&self, tables: &Tables<'_>, passage: usize, corner: Plan, clear: f32) -> Plan {
        let gate = self.route.corridor[passage - 1].gate;
        let Some(along) = gate.vector().unit() else { return corner };
        let clear = clear.min(gate.from.distance(gate.to) / 2.0);
        let inside = corner + along * if corner == gate.from { clear } else { -clear } - along.left() * clear;
        tables.ground(self.route.corridor[passage].sector).nearest(inside)
    }

    /// The turns of the taut line from a point in a passage, each with the passage that it enters, and then the end.
    fn turns<'a>(
        &'a self,
        tables: &'a Tables<'a>,
        (mut first, mut apex): (usize, Plan),
    ) -> impl Iterator<Item = (Option<usize>, [f32; 3])> + 'a {
        let corridor = &self.route.corridor[..=self.walk[1]];
        let turns = core::iter::from_fn(move || {
            let (turn, gate) = next_turn(apex, &corridor[first..])?;
            (first, apex) = (first + gate + 1, turn);
            Some((Some(first), tables.ground(corridor[first].sector).lift(turn)))
        });
        turns.chain([(None, self.route.corners[self.last_corner].point)])
    }

    /// For a body beside the corridor: the passage and point where it can join, and where to head.
    fn way_back(&self, tables: &Tables<'_>, reach: f32) -> Option<((usize, Plan), Option<Plan>)> {
        // An area that the route keeps out of may be closed.
        let is_open = |sector: u32| {
            let zone = tables.sector(sector).zone;
            zone == 0 || zone == tables.sector(self.here.sector).zone || self.passage_of(sector).is_some()
        };
        let mut around = Neighbourhood::<NEIGHBOURHOOD>::new(self.here.sector, self.here.at);
        let mut visits = core::iter::from_fn(|| around.next(tables, reach, &is_open));
        let (visit, passage) = visits.find_map(|(visit, sector)| Some((visit, self.passage_of(sector)?)))?;
        let entry = (passage, tables.ground(self.route.corridor[passage].sector).nearest(self.here.at));
        let mut turns = self.turns(tables, entry).map(|turn| Plan::of(turn.1));
        let turn = turns.find(|turn| turn.distance(entry.1) > tables.tick).unwrap_or(entry.1);
        let waypoint = around.waypoint(tables, visit, turn, &is_open).unwrap_or(entry.1);
        Some((entry, Some(if waypoint.distance(self.here.at) > tables.tick { waypoint } else { turn })))
    }
}
