//! One unit of a crowd, and how it keeps a route.

use alloc::boxed::Box;
use alloc::vec::Vec;

use navcore::behaviour::{Mover, Status};
use navcore::geometry::Vec2;
use navcore::replanner::{Answer, Replanner, Stage, Validity};
use navcore::{Advice, BadInput, Filter, Location, Map, Planner, PortalId, Steering, Up};

use crate::error::{check_positive, ground_at};
use crate::headway::Headway;
use crate::settle::Settled;
use crate::transit::Transit;
use crate::{CrowdError, Unit};

/// A unit that is blocked asks again after this many seconds.
const RETRY_SECONDS: f32 = 1.0;
/// A unit near a turn looks along its route each time that it could have walked this many of its radii.
const LOOK_RADII: f32 = 0.7;
/// On a straight it looks this many seconds apart, or sooner if others have turned it that many radii aside.
const LOOK_SECONDS: f32 = 0.7;

/// A way is as good as the last when their cosine is at least this: 8 degrees.
const SAME_WAY: f32 = 0.99;

/// A unit in a crowd. It is a [`Mover`], so any behaviour can drive it.
#[derive(Clone, Debug)]
pub struct Member {
    pub(crate) unit: Unit,
    pub(crate) place: Location,
    pub(crate) velocity: Vec2,
    pub(crate) goal: Option<[f32; 3]>,
    pub(crate) plan: Replanner,
    /// Whether it is following a route.
    pub(crate) is_walking: bool,
    /// Whether it is walking out from under an obstacle.
    pub(crate) is_leaving: bool,
    /// The way that its route leads, how far it is to the next turn, and how far to the goal.
    pub(crate) way: Vec2,
    pub(crate) straight: f32,
    pub(crate) distance_left: f32,
    pub(crate) headway: Headway,
    pub(crate) settled: Option<Settled>,

    /// These two are seldom read, and are boxed so that many members fit in the cache.
    pub(crate) transit: Option<Box<Transit>>,
    steering: Option<Box<Steering>>,
    until_look: f32,
    /// How far it has been turned from its way since it last looked.
    strayed: f32,
    /// The seconds until it next heeds its neighbours. Till then it keeps its velocity.
    pub(crate) until_choice: f32,
    up: Up,
}

impl Member {
    pub(crate) fn new(unit: Unit, place: Location, up: Up) -> Self {
        Self {
            unit,
            place,
            velocity: Vec2::ZERO,
            goal: None,
            plan: Replanner::default(),
            is_walking: false,
            is_leaving: false,
            way: Vec2::ZERO,
            straight: 0.0,
            distance_left: 0.0,
            headway: Headway::FRESH,
            settled: None,

            transit: None,
            steering: None,
            until_look: 0.0,
            strayed: 0.0,
            until_choice: 0.0,
            up,
        }
    }

    /// Where its feet are, on the ground or off it.
    pub fn position(&self) -> [f32; 3] {
        self.transit.as_ref().map_or(self.place.position(), |transit| transit.feet)
    }

    /// Its level velocity over the last update, in game units a second.
    pub fn velocity(&self) -> [f32; 3] {
        self.up.level(self.velocity)
    }

    /// The jump, drop or custom portal that it is in.
    pub fn portal(&self) -> Option<PortalId> {
        self.transit.as_ref().map(|transit| transit.portal)
    }

    /// Whether it has a goal but no route yet.
    pub fn is_planning(&self) -> bool {
        matches!(self.plan.stage(), Stage::Needed | Stage::Asked)
    }

    /// How it is getting on. It has also arrived once it has settled beside others that share its goal.
    pub fn status(&self) -> Status {
        match self.plan.stage() {
            _ if self.is_standing() && self.transit.is_none() => Status::Arrived,
            Stage::Failed => Status::Blocked,
            _ => Status::Moving,
        }
    }

    /// Changes its greatest speed, which must be above zero.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), CrowdError> {
        check_positive("speed", speed)?;
        self.unit.speed = speed;
        self.until_look = 0.0;
        self.until_choice = 0.0;
        Ok(())
    }

    /// Puts it somewhere else, as after a push, and has it plan again. Fails if that is off the map.
    pub fn place(&mut self, map: &Map<'_>, position: [f32; 3]) -> Result<(), CrowdError> {
        self.place = ground_at(map, position)?;
        self.transit = None;
        self.velocity = Vec2::ZERO;
        self.start_again();
        Ok(())
    }

    /// Whether it has no route, and wants none.
    pub(crate) fn is_standing(&self) -> bool {
        !self.is_walking && !self.is_leaving && self.plan.stage() == Stage::Ready
    }

    /// Makes it leave its route: to stand, to ask for another, or to wait for a way.
    pub(crate) fn halt(&mut self, stage: Stage) {
        if stage == Stage::Ready {
            self.plan.rest();
        } else {
            self.plan.set_stage(stage);
        }
        self.begin(false);
    }

    fn begin(&mut self, is_walking: bool) {
        self.is_walking = is_walking;
        self.way = Vec2::ZERO;
        self.headway = Headway::FRESH;
        self.until_choice = 0.0;
        self.until_look = if self.plan.stage() == Stage::Failed { RETRY_SECONDS } else { 0.0 };
    }

    /// Moves it on through the portal that it is in, or else asks for a route if it needs one.
    pub(crate) fn prepare(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        seconds: f32,
    ) -> Result<(), BadInput> {
        if let Some(transit) = &mut self.transit {
            let from = self.up.horizontal(transit.feet);
            if !transit.advance(self.unit.speed * seconds) {
                self.velocity = (self.up.horizontal(transit.feet) - from) * (1.0 / seconds);
                return Ok(());
            }
            self.place = transit.landing;
            self.transit = None;
            self.until_look = 0.0;
            self.until_choice = 0.0;
            self.steering.iter_mut().for_each(|steering| steering.crossed());
        }
        self.until_look -= seconds;
        if self.plan.watch(map, seconds) || self.is_leaving {
            self.meet_change(map, filter)?;
        }
        self.plan.tidy(planner);
        if self.plan.stage() == Stage::Failed && self.until_look <= 0.0 {
            self.plan.retry();
        }
        if let Some(goal) = self.goal.filter(|_| self.plan.is_due() && !self.is_leaving) {
            self.plan.ask(planner, self.place.position(), goal, filter);
        }
        Ok(())
    }

    /// Looks at its way again now that the map has changed, and leads it out from under any obstacle.
    #[cold]
    fn meet_change(&mut self, map: &Map<'_>, filter: &Filter) -> Result<(), BadInput> {
        let waypoint = map.way_out(self.place.position())?;
        if core::mem::replace(&mut self.is_leaving, waypoint.is_some()) != self.is_leaving {
            self.start_again();
        }
        if let Some(waypoint) = waypoint {
            let way = self.up.horizontal(waypoint) - self.up.horizontal(self.place.position());
            self.way = way.unit().unwrap_or_default();
            self.straight = way.length();
            self.until_choice = 0.0;
        } else if !self.is_standing() {
            let steering = self.steering.as_ref().filter(|_| self.is_walking);
            if self.plan.review(steering.map_or(Validity::Fresh, |steering| steering.validity(map, filter))) {
                self.halt(Stage::Needed);
            }
        }
        Ok(())
    }

    fn start_again(&mut self) {
        self.halt(if self.goal.is_some() { Stage::Needed } else { Stage::Ready });
    }

    /// Takes a route that is ready, and keeps `way` pointing along it. `taken` lists the single-file portals in use.
    pub(crate) fn think(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        taken: &mut Vec<PortalId>,
    ) -> Result<(), BadInput> {
        match self.plan.answer(planner).inspect_err(|_| self.halt(Stage::Failed))? {
            Answer::Found(route) => {
                self.steering = Some(Box::new(Steering::new(route)?));
                self.begin(true);
            }
            Answer::NoWay => self.halt(Stage::Failed),
            Answer::Pending => {}
        }
        let is_due = self.until_look <= 0.0 || self.strayed > LOOK_RADII * self.unit.radius;
        if is_due && self.is_walking && self.transit.is_none() { self.look(map, filter, taken) } else { Ok(()) }
    }

    /// Whether a step at full speed would take it past where its way turns or ends.
    pub(crate) fn is_at_turn(&self, seconds: f32) -> bool {
        self.is_walking && self.straight < self.unit.speed * seconds
    }

    /// Takes note of how it really moved in a step.
    pub(crate) fn moved(&mut self, by: Vec2, seconds: f32) {
        self.velocity = (by * (1.0 / seconds)).at_most(self.unit.speed);
        self.strayed += by.distance(self.way * (self.unit.speed * seconds));
        [self.straight, self.distance_left] =
            [self.straight, self.distance_left].map(|left| (left - by.dot(self.way)).max(0.0));
        if self.way == Vec2::ZERO {
            self.headway = Headway::FRESH;
        } else {
            let Unit { radius, speed, .. } = self.unit;
            self.headway.count(self.velocity.dot(self.way) / speed, self.distance_left / radius, seconds);
        }
    }

    fn look(&mut self, map: &Map<'_>, filter: &Filter, taken: &mut Vec<PortalId>) -> Result<(), BadInput> {
        let Some(steering) = &mut self.steering else { return Ok(()) };
        let steer = steering.steer(map, self.place.position())?;
        let way = self.up.horizontal(steer.direction());
        self.until_choice = if way.dot(self.way) < SAME_WAY { 0.0 } else { self.until_choice };
        self.way = way;
        self.straight = steer.straight();
        self.distance_left = steer.distance_left();
        let Unit { radius, speed, .. } = self.unit;
        let clear = (self.straight - 2.0 * radius).min(LOOK_SECONDS * speed).max(LOOK_RADII * radius);
        self.until_look = clear.min(self.straight / 2.0) / speed;
        self.strayed = 0.0;
        let validity = steering.validity(map, filter);
        match (steer.advice(), validity != Validity::Blocked) {
            (Advice::Walk, true) => {}
            (Advice::Arrived, _) => self.halt(Stage::Ready),
            // It has waited at a portal while the map changed, and the portal's id may be another's.
            (Advice::Cross { .. }, _) if validity == Validity::Stale => self.halt(Stage::Needed),
            (Advice::Cross { portal, .. }, true) if taken.contains(&portal) => {}
            (Advice::Cross { portal, landing, .. }, true) => {
                // An answer that is on its way would start on this side.
                self.plan.set_stage(Stage::Ready);
                self.transit = Transit::new(map, portal, self.place.position(), landing).map(Box::new);
                taken.extend(self.single_file_portal());
            }
            _ => self.halt(Stage::Needed),
        }
        Ok(())
    }

    pub(crate) fn single_file_portal(&self) -> Option<PortalId> {
        self.transit.as_ref().filter(|transit| transit.is_single_file).map(|transit| transit.portal)
    }
}

impl Mover for Member {
    fn next_stop(&self) -> [f32; 3] {
        self.transit.as_ref().map_or(self.place, |transit| transit.landing).position()
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        if !goal.iter().all(|along| along.is_finite()) {
            return Err(BadInput::NotFinite("goal"));
        }
        if self.goal.replace(goal) != Some(goal) {
            self.halt(Stage::Needed);
        }
        Ok(self.status())
    }

    fn stop(&mut self) {
        self.goal = None;
        self.halt(Stage::Ready);
    }
}
