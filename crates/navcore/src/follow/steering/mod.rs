//! Steers a body along a route's corridor from wherever it really is.

mod beside;
mod changes;
mod saved;

use changes::Footing;

use crate::geometry::{LocalPoint, Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::{Stamp, Stamped, Tables};
use crate::route::Stage;
use crate::route::next_turn;
use crate::{BadInput, Filter, Map, Portal, PortalId, Route};

/// A body that is more than this many agent heights from the corridor is lost.
const STRAY_HEIGHTS: f32 = 1.5;
/// How far clear of a corner the body aims, in agent radii.
const CLEAR_RADII: f32 = 0.3;
/// The default arrival distance, in agent radii.
const ARRIVAL_RADII: f32 = 0.5;

/// Follows a body that something else moves along a [`Route`], and says each frame where it should head.
///
/// It takes the shortest line through the route's sectors, even if the route is curved. But it keeps to a route that
/// [keeps a margin](Route::keep_margin) from walls.
#[derive(Clone, Debug)]
pub struct Steering {
    route: Route,
    arrival: Option<f32>,
    /// The first and last stages of the present walk, which ends at a take-off or the goal.
    walk: [usize; 2],
    /// The stage that the body is in, or was last in.
    stage: usize,
    here: SectorPoint,
    is_crossing: bool,
    /// It holds until the body passes that turn or strays, so most frames need not follow the whole line.
    next_turn: Option<KnownTurn>,
    /// The corner that the present walk ends at, and the distance from there to the goal.
    last_corner: usize,
    beyond: f32,
}

/// The first turn that was last ahead of a body.
#[derive(Clone, Copy, Debug)]
struct KnownTurn {
    point: LocalPoint,
    /// The stage that it enters.
    stage: usize,
    /// The distance from there to the end of the walk.
    rest: f32,
}

/// What a body should do now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Advice {
    /// Walk in the [direction](Steer::direction).
    Walk,
    /// Take a jump, drop or custom portal, then call [`Steering::crossed`]. Until then the advice stays the same,
    /// unless the body is thrown back from the take-off by more than the agent's height.
    #[non_exhaustive]
    Cross {
        /// The portal to take.
        portal: PortalId,
        /// Where the feet should end up.
        landing: [f32; 3],
    },
    /// The body is at the goal.
    Arrived,
    /// The body is off the ground, or over one and a half agent heights from the route's sectors, or an obstacle
    /// now blocks the route. Plan again.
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
            stage: 0,
            here: SectorPoint::default(),
            is_crossing: false,
            next_turn: None,
            last_corner: 0,
            beyond: 0.0,
        };
        steering.begin_walk(0, steering.route.corners[0].point);
        Ok(steering)
    }

    /// Sets how near, in game units and as seen from above, counts as at the goal or a take-off. The default is half
    /// the agent's radius.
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

    /// The turn, take-off or goal that the body was heading for when it was last steered.
    pub fn next_corner(&self) -> [f32; 3] {
        self.route.frame.game(self.next_turn.map_or(self.route.corners[self.last_corner].point, |turn| turn.point))
    }

    /// Where the present walk ends, if that is at a jump, drop or custom portal.
    pub fn take_off(&self) -> Option<[f32; 3]> {
        let corner = &self.route.corners[self.last_corner];
        corner.takes_off.then(|| self.route.frame.game(corner.point))
    }

    /// That jump, drop or custom portal as the map now has it. If the map has changed while a body waited there, its id
    /// may differ from the one in the advice, or it may have gone.
    pub fn portal<'m>(&self, map: &'m Map<'_>) -> Option<Portal<'m>> {
        let [take_off, landing] = *self.route.corners[self.last_corner..].first_chunk()?;
        let stage = &self.route.corridor[self.walk[1]];
        let id = stage.exit?.link.portal();
        let stamp = if stage.is_fresh(&map.tables()) { map.tables().stamped_portal(id).stamp } else { Stamp::GONE };
        map.portal(map.find_leap_again(Stamped { id, stamp }, [take_off.point, landing.point])?)
    }

    /// Counts the body as at that take-off, for one that others keep from getting there. Returns the advice from there.
    pub fn reach_take_off(&mut self, map: &Map<'_>) -> Advice {
        self.is_crossing = self.take_off().is_some();
        self.end_of_walk(map).advice
    }

    /// Whether what is left of the route uses nothing that `filter` closes or forbids, and has had nothing put in
    /// its way. A door behind does not count.
    pub fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool {
        self.route.is_valid_from(self.stage, map, filter, || self.relaid(map))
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
        if self.is_crossing && !self.is_thrown_back(map, position) {
            return Ok(self.end_of_walk(map));
        }
        self.is_crossing = false;
        Ok(match self.catch_up(map, position) {
            Footing::OnRoute => self.walk_on(map, position).unwrap_or(lost),
            Footing::Covered(steer) => steer,
            Footing::Lost => lost,
        })
    }

    /// Whether a body that was to cross a portal is on the ground well behind it.
    fn is_thrown_back(&self, map: &Map<'_>, position: [f32; 3]) -> bool {
        let body = map.frame.local(position);
        let [take_off, landing] = [0, 1].map(|end| self.route.corners[self.last_corner + end].point);
        let is_beyond = body.distance(landing) < take_off.distance(landing);
        let is_on_ground = || map.locate(position).is_ok_and(|place| body.height - place.local.height <= map.meta.step);
        body.at.distance(take_off.at) > map.meta.height && !is_beyond && is_on_ground()
    }

    fn begin_walk(&mut self, first: usize, start: LocalPoint) {
        let corridor = &self.route.corridor;
        let last = (first..corridor.len()).find(|&index| corridor[index].landing.is_some());
        self.walk = [first, last.unwrap_or(corridor.len() - 1)];
        self.stage = first;
        self.is_crossing = false;
        self.here = SectorPoint { sector: corridor[first].sector, at: start.at, height: start.height };
        let corners = &self.route.corners;
        let take_off = corners.iter().position(|corner| corner.takes_off && corner.stage == self.walk[1]);
        self.last_corner = take_off.unwrap_or(corners.len() - 1);
        self.next_turn = None;
        let lines = corners[self.last_corner..].windows(2);
        self.beyond = lines.map(|pair| pair[0].point.distance(pair[1].point)).fold(0.0, |sum, part| sum + part);
    }

    fn end_of_walk(&self, map: &Map<'_>) -> Steer {
        let corners = &self.route.corners[self.last_corner..];
        let advice = match (self.route.corridor[self.walk[1]].exit, corners.get(1)) {
            (Some(exit), Some(landing)) => {
                Advice::Cross { portal: exit.link.portal(), landing: map.frame.game(landing.point) }
            }
            _ => Advice::Arrived,
        };
        Steer { advice, direction: [0.0; 3], straight: 0.0, distance_left: self.beyond }
    }

    fn walk_on(&mut self, map: &Map<'_>, position: [f32; 3]) -> Option<Steer> {
        let tables = map.tables();
        let body = map.frame.local(position).at;
        self.here = map.track(&map.location(self.here), position).ok()?.local;
        let is_on_ground = self.stand(map, &tables, body);
        let stands_in = self.here.sector;
        let inside = self.stage_of(stands_in).map(|stage| (stage, self.here.at));
        let has_strayed = is_on_ground && inside.is_none_or(|inside| inside.0 < self.stage);
        let known = inside
            .into_iter()
            .chain(self.stage_beside(map, &tables, is_on_ground, has_strayed))
            .max_by_key(|entry| entry.0);
        let (entry, detour) = match known {
            Some(entry) => {
                self.here = SectorPoint::new(&tables, self.route.corridor[entry.0].sector, entry.1);
                (entry, None)
            }
            None => self.way_back(&tables, STRAY_HEIGHTS * map.meta.height)?,
        };
        // A body that is pushed back over a border need not return to the very point at which it was to cross.
        (entry.0..self.stage).for_each(|stage| self.route.corridor[stage].span = self.opening(&tables, stage));
        self.stage = entry.0;
        let (turn, length) = self.look_ahead(map, &tables, entry);
        let arrival = self.arrival.unwrap_or(ARRIVAL_RADII * map.meta.radius).max(tables.tick);
        // An end on a border may be a step above or below a body that is as near to it as it can get.
        let last = &self.route.corners[self.last_corner];
        if length <= arrival + map.meta.step && self.here.at.distance(last.point.at) <= arrival {
            let end = self.end_of_walk(map);
            self.is_crossing = end.advice != Advice::Arrived;
            return Some(end);
        }
        let with_margin = || self.along_margin(map, &tables).filter(|_| inside.is_some());
        let mut aim = detour.or_else(with_margin).unwrap_or(turn);
        if is_on_ground && stands_in != self.here.sector {
            aim = self.aim_from_beside(map, &tables, stands_in, Span::new(body, aim));
        }
        let direction = map.up().level((aim - body).unit().unwrap_or_default());
        let straight = aim.distance(body);
        Some(Steer { advice: Advice::Walk, direction, straight, distance_left: length + self.beyond })
    }

    /// For a route that keeps a margin from walls: the end of the line of it that the body is nearest to, if that is in sight.
    fn along_margin(&self, map: &Map<'_>, tables: &Tables<'_>) -> Option<Vec2> {
        let corners = self.route.corners.get(..=self.last_corner).filter(|_| self.route.margin > 0.0)?;
        let body = self.here.at;
        let lines = corners.windows(2).filter(|line| line[1].stage >= self.stage && line[0].stage <= self.stage);
        let lines = lines.map(|line| Span::new(line[0].point.at, line[1].point.at));
        let ahead = lines.filter(|line| line.nearest(body).distance(line.to) > CLEAR_RADII * map.meta.radius);
        let line = ahead.min_by(|a, b| a.nearest(body).distance(body).total_cmp(&b.nearest(body).distance(body)))?;
        let is_open = |sector| self.stage_of(sector).is_some();
        tables.reach(self.here.sector, Span::new(body, line.to), &is_open).inward.is_none().then_some(line.to)
    }

    /// Where to aim from a point in a stage, and how far the body is from the end of the walk.
    fn look_ahead(&mut self, map: &Map<'_>, tables: &Tables<'_>, entry: (usize, Vec2)) -> (Vec2, f32) {
        let end = self.route.corners[self.last_corner].point;
        let Some((Some(stage), turn)) = self.turns(tables, entry).next() else {
            self.next_turn = None;
            return (end.at, self.here.point().distance(end));
        };
        let known = self.next_turn.filter(|known| known.stage == stage && known.point == turn);
        let rest = known.map(|known| known.rest).unwrap_or_else(|| {
            let later = self.turns(tables, (stage, turn.at));
            later.fold((turn, 0.0), |(last, length), (_, next)| (next, length + last.distance(next))).1
        });
        self.next_turn = Some(KnownTurn { point: turn, stage, rest });
        // Several borders may end at one corner. A line to beyond any but the first would cut inside it.
        let ends_there = |span: Span| [span.from, span.to].contains(&turn.at);
        let fan = self.route.corridor[entry.0..stage - 1].iter().rev().take_while(|before| ends_there(before.span));
        let aim = self.past(tables, stage - fan.count(), turn.at, CLEAR_RADII * map.meta.radius);
        (aim, self.here.point().distance(turn) + rest)
    }

    /// A point that is `clear` of a corner and inside the stage beyond it. A body that aimed at the corner itself
    /// could stop on it, or graze it and go on along the wrong side of an edge.
    fn past(&self, tables: &Tables<'_>, stage: usize, corner: Vec2, clear: f32) -> Vec2 {
        let span = self.opening(tables, stage - 1);
        let Some(along) = span.vector().unit() else { return corner };
        // To aim beyond a bend at a cost from afar would be to leave the cheaper side too soon.
        if span != self.route.corridor[stage - 1].span && self.here.at.distance(corner) > clear {
            return corner;
        }
        let clear = clear.min(span.from.distance(span.to) / 2.0);
        let aside = match [span.from, span.to].map(|end| end.distance(corner)) {
            [to_start, _] if to_start < clear => clear - to_start,
            [_, to_end] if to_end < clear => to_end - clear,
            _ => 0.0,
        };
        tables.ground(self.route.corridor[stage].sector).nearest(corner + along * aside - along.left() * clear)
    }

    /// Where a stage can be left. A route that bends at a cost has only one point of that.
    fn opening(&self, tables: &Tables<'_>, stage: usize) -> Span {
        let Stage { span, exit, .. } = self.route.corridor[stage];
        let border = exit.filter(|_| span.from == span.to).and_then(|exit| tables.border(exit.link));
        border.map_or(span, |(whole, _)| whole)
    }

    /// The turns of the taut line from a point in a stage, each with the stage that it enters, and then the end.
    fn turns<'a>(
        &'a self,
        tables: &'a Tables<'a>,
        (mut first, mut apex): (usize, Vec2),
    ) -> impl Iterator<Item = (Option<usize>, LocalPoint)> + 'a {
        let corridor = &self.route.corridor[..=self.walk[1]];
        let turns = core::iter::from_fn(move || {
            let (turn, span) = next_turn(apex, &corridor[first..], tables.slack(apex))?;
            first = first + span + 1;
            apex = turn;
            Some((Some(first), tables.ground(corridor[first].sector).lift(turn)))
        });
        turns.chain([(None, self.route.corners[self.last_corner].point)])
    }
}
