//! One unit of a crowd, and how it keeps a route.

use alloc::vec::Vec;

use navcore::behaviour::{Mover, Status};
use navcore::{Advice, BadInput, Filter, Location, Map, Planner, PortalId, Steering, Ticket};

use crate::vector::Vector;

/// A unit that is blocked asks again after this many seconds.
const RETRY_SECONDS: f32 = 1.0;
/// A unit looks along its route again each time that it could have walked this many of its radii.
const LOOK_RADII: f32 = 0.7;

/// What kind of unit to [add](crate::Crowd::add).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub(crate) radius: f32,
    pub(crate) speed: f32,
    pub(crate) priority: u8,
}

impl Unit {
    /// Other units keep `radius` from it, and it walks at up to `speed`. It keeps from walls as the map's agent does.
    pub fn new(radius: f32, speed: f32) -> Self {
        Self { radius, speed, priority: 0 }
    }

    /// Units of a lower priority do most of the giving way. The default is 0.
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }
}

/// A unit in a crowd. It is a [`Mover`], so any behaviour can drive it.
#[derive(Clone, Debug)]
pub struct Member {
    pub(crate) unit: Unit,
    pub(crate) place: Location,
    pub(crate) velocity: Vector,
    pub(crate) goal: Option<[f32; 3]>,
    pub(crate) state: State,
    /// The way that its route leads, and how far.
    pub(crate) way: Vector,
    pub(crate) distance_left: f32,
    /// How long it has made little headway, in seconds.
    pub(crate) held_up: f32,
    pub(crate) crossing: Option<Crossing>,
    steering: Option<Steering>,
    until_look: f32,
    pub(crate) ticket: Option<Ticket>,
    pub(crate) up: navcore::Up,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum State {
    Standing,
    NeedsRoute,
    Asked,
    Walking,
    Blocked,
}

/// A jump or a custom portal that a unit is in.
#[derive(Clone, Debug)]
pub(crate) struct Crossing {
    pub portal: PortalId,
    feet: [f32; 3],
    /// The points that are left, last first.
    points: Vec<[f32; 3]>,
    landing: Location,
}

impl Member {
    pub(crate) fn new(unit: Unit, place: Location, up: navcore::Up) -> Self {
        let (velocity, way, state) = (Vector::ZERO, Vector::ZERO, State::Standing);
        Self {
            unit,
            place,
            velocity,
            goal: None,
            state,
            way,
            distance_left: 0.0,
            held_up: 0.0,
            crossing: None,
            steering: None,
            until_look: 0.0,
            ticket: None,
            up,
        }
    }

    /// Where its feet are, on the ground or off it.
    pub fn feet(&self) -> [f32; 3] {
        self.crossing.as_ref().map_or(self.place.position(), |crossing| crossing.feet)
    }

    /// Its level velocity over the last update.
    pub fn velocity(&self) -> [f32; 3] {
        self.velocity.at_height(0.0, self.up)
    }

    /// The jump, drop or custom portal that it is in.
    pub fn portal(&self) -> Option<PortalId> {
        self.crossing.as_ref().map(|crossing| crossing.portal)
    }

    /// Whether it has a goal but no route yet.
    pub fn is_planning(&self) -> bool {
        matches!(self.state, State::NeedsRoute | State::Asked)
    }

    /// How it is getting on. It has also arrived once it has settled beside others that share its goal.
    pub fn status(&self) -> Status {
        match self.state {
            State::Standing if self.crossing.is_none() => Status::Arrived,
            State::Blocked => Status::Blocked,
            _ => Status::Moving,
        }
    }

    pub(crate) fn set_state(&mut self, state: State) {
        (self.state, self.way, self.held_up) = (state, Vector::ZERO, 0.0);
        self.until_look = if state == State::Blocked { RETRY_SECONDS } else { 0.0 };
    }

    /// Asks for a route or takes one, and keeps `way` pointing along it. `may_enter` says whether a portal is free.
    pub(crate) fn think(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        seconds: f32,
        may_enter: &mut dyn FnMut(PortalId) -> bool,
    ) -> Result<(), BadInput> {
        if self.crossing.is_some() {
            return Ok(());
        }
        self.until_look -= seconds;
        match (self.state, self.goal, self.ticket) {
            (State::Asked, _, Some(ticket)) => match planner.take(ticket) {
                Some(Ok(route)) => {
                    (self.steering, self.ticket) = (Some(Steering::new(route)?), None);
                    self.set_state(State::Walking);
                }
                Some(Err(_)) => self.set_state(State::Blocked),
                None => {}
            },
            (State::NeedsRoute, Some(goal), ticket) => {
                ticket.into_iter().for_each(|ticket| planner.cancel(ticket));
                (self.ticket, self.state) = (Some(planner.request(self.place.position(), goal, filter)), State::Asked);
            }
            (State::Blocked, ..) if self.until_look <= 0.0 => self.state = State::NeedsRoute,
            _ => {}
        }
        if self.state == State::Walking && self.until_look <= 0.0 { self.look(map, filter, may_enter) } else { Ok(()) }
    }

    fn look(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        may_enter: &mut dyn FnMut(PortalId) -> bool,
    ) -> Result<(), BadInput> {
        let Some(steering) = &mut self.steering else { return Ok(()) };
        let (steer, route) = (steering.steer(map, self.place.position())?, steering.route());
        let is_on_route = route.sectors().any(|sector| sector == self.place.sector());
        let is_open = if is_on_route {
            route.is_valid_beyond(map, filter, self.place.sector())
        } else {
            route.is_valid(map, filter)
        };
        (self.way, self.distance_left) = (Vector::of(steer.direction(), self.up), steer.distance_left());
        self.until_look = (LOOK_RADII * self.unit.radius).min(self.distance_left / 2.0) / self.unit.speed;
        match steer.advice() {
            Advice::Walk if is_open => {}
            Advice::Arrived => self.set_state(State::Standing),
            Advice::Cross { portal, landing, .. } if is_open => {
                if may_enter(portal) {
                    self.crossing = Crossing::new(map, portal, self.place.position(), landing);
                }
            }
            _ => self.set_state(State::NeedsRoute),
        }
        Ok(())
    }

    /// Moves it on through the portal that it is in.
    pub(crate) fn cross(&mut self, seconds: f32) {
        let Some(crossing) = &mut self.crossing else { return };
        let mut reach = self.unit.speed * seconds;
        while let Some(&next) = crossing.points.last() {
            let apart = distance(crossing.feet, next);
            if apart > reach {
                crossing.feet = core::array::from_fn(|axis| {
                    crossing.feet[axis] + (next[axis] - crossing.feet[axis]) * (reach / apart)
                });
                return;
            }
            (crossing.feet, reach) = (next, reach - apart);
            crossing.points.pop();
        }
        (self.place, self.crossing, self.until_look) = (crossing.landing, None, 0.0);
        self.steering.iter_mut().for_each(Steering::crossed);
    }
}

impl Crossing {
    fn new(map: &Map<'_>, portal: PortalId, feet: [f32; 3], landing: [f32; 3]) -> Option<Self> {
        let (leap, landing_place) = (map.portal(portal)?, map.locate(landing).ok()?);
        let [near, far] = leap.far_ends().map(|end| distance(end, landing));
        let mut points = if leap.action() == "teleport" { Vec::new() } else { leap.crossing(near / (near + far)) };
        points.reverse();
        Some(Self { portal, feet, points, landing: landing_place })
    }
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    navcore::format::sqrt((0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum())
}

impl Mover for Member {
    fn position(&self) -> [f32; 3] {
        self.crossing.as_ref().map_or(self.place, |crossing| crossing.landing).position()
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        if !goal.iter().all(|along| along.is_finite()) {
            return Err(BadInput::NotFinite("goal"));
        }
        if self.goal.replace(goal) != Some(goal) {
            self.set_state(State::NeedsRoute);
        }
        Ok(self.status())
    }

    fn stop(&mut self) {
        self.goal = None;
        self.set_state(State::Standing);
    }
}
