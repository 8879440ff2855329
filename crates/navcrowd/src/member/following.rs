//! How a member gets a route, and keeps to it while the map and the doors change.

use alloc::boxed::Box;

use navcore::geometry::{Vec2, distance};
use navcore::replanner::{Answer, Stage, Validity};
use navcore::{Advice, BadInput, Planner, Route, Steering};

use super::Member;
use crate::headway::Headway;
use crate::planning::Queue;
use crate::seats::Seats;
use crate::{Blockage, Profile, Unit};

/// A blocked unit asks again after this many seconds if it has been pushed, or a cost function may have opened a way.
const RETRY_SECONDS: f32 = 1.0;
/// A unit near a turn looks along its route each time that it could have walked this many of its radii.
const LOOK_RADII: f32 = 0.7;
/// On a straight it looks this many seconds apart, or sooner if others have turned it that many radii aside.
const LOOK_SECONDS: f32 = 0.7;
/// It is at its stopping distance once it is within this many of its radii of that.
const ARRIVAL_RADII: f32 = 0.1;

impl Member {
    /// Makes it leave its route: to stand, to ask for another, or to wait for a way.
    pub(crate) fn halt(&mut self, stage: Stage) {
        if stage == Stage::Ready {
            self.plan.rest();
        } else {
            self.plan.set_stage(stage);
        }
        self.begin(false);
    }

    /// Sets out afresh, since its goal, its place or the ways there are new.
    pub(crate) fn start_again(&mut self) {
        self.headway = Headway::FRESH;
        self.halt(Stage::Needed);
        if self.goal.is_none() {
            self.halt(Stage::Ready);
        }
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.is_leaving
    }

    fn begin(&mut self, is_walking: bool) {
        self.is_walking = is_walking;
        self.way = if self.is_leaving { self.way } else { Vec2::ZERO };
        self.strayed = 0.0;
        self.until_choice = 0.0;
        self.until_look = if self.plan.is_refused() && !is_walking { RETRY_SECONDS } else { 0.0 };
    }

    pub(super) fn look_again(&mut self) {
        self.until_look = 0.0;
        self.until_choice = 0.0;
    }

    /// Moves it on through the portal that it is in, or else asks for a route if it needs one.
    #[inline]
    pub(crate) fn prepare(&mut self, profile: &Profile<'_>, queue: &mut Queue, seconds: f32) -> Result<(), BadInput> {
        self.plan.tidy(&mut queue.planner);
        if queue.has_new_doors {
            self.meet_new_doors();
        }
        if !self.is_on_ground() && self.go_on_crossing(seconds)? {
            return Ok(());
        }
        self.until_look -= seconds;
        if self.plan.watch(profile.map, seconds) || self.is_leaving {
            self.meet_change(profile)?;
            self.plan.tidy(&mut queue.planner);
        }
        let may_have_way = queue.has_cost_function() || self.strayed > 0.0;
        if self.plan.is_refused() && !self.is_walking && self.until_look <= 0.0 && may_have_way {
            self.plan.retry();
        }
        if let Some(goal) = self.goal.filter(|_| self.plan.is_due() && !self.is_leaving) {
            self.plan.ask(&mut queue.planner, self.place.position(), goal, profile.filter);
        }
        Ok(())
    }

    #[cold]
    fn meet_new_doors(&mut self) {
        self.until_look = 0.0;
        if self.escapes {
            self.plan.forget_map();
        }
        if self.plan.is_refused() {
            self.plan.retry();
        }
    }

    /// Looks at its way again now that the map has changed, and leads it out from under any obstacle.
    #[cold]
    fn meet_change(&mut self, Profile { map, filter, .. }: &Profile<'_>) -> Result<(), BadInput> {
        let footing = map.footing(&self.place)?;
        let was_stranded = core::mem::replace(&mut self.is_stranded, footing.is_none());
        if was_stranded != self.is_stranded || footing.is_some_and(|place| place != self.place) {
            self.place = footing.unwrap_or(self.place);
            self.start_again();
        }
        let feet = self.place.position();
        let mut waypoint = map.way_out(feet)?;
        if self.escapes && waypoint.is_none() {
            waypoint = map.way_out_of_closed(feet, filter)?;
        }
        if core::mem::replace(&mut self.is_leaving, waypoint.is_some()) != self.is_leaving {
            self.start_again();
        }
        if let Some(waypoint) = waypoint {
            let way = self.up.horizontal(waypoint) - self.up.horizontal(feet);
            self.way = way.unit().unwrap_or_default();
            self.straight = way.length();
        } else if !self.is_standing() || self.plan.is_partial() {
            let validity = self.followed().map_or(Validity::Fresh, |steering| steering.validity(map, filter));
            if self.plan.review(validity) {
                self.start_again();
            }
        }
        Ok(())
    }

    /// Takes a route that is ready, and keeps `way` pointing along it.
    #[inline]
    pub(crate) fn think(
        &mut self,
        profile: &Profile<'_>,
        planner: &mut Planner,
        seats: &mut Seats,
        seconds: f32,
    ) -> Result<(), BadInput> {
        match self.plan.answer(planner).inspect_err(|_| self.halt(Stage::Failed))? {
            Answer::Found(route) => self.set_off(profile, route)?,
            Answer::NoWay => {
                self.blockage = Some(self.find_blockage(profile)?);
                self.halt(Stage::Failed);
            }
            Answer::Pending => {}
        }
        let is_due = self.until_look <= 0.0 || self.strayed > LOOK_RADII * self.unit.radius;
        if is_due && self.is_walking && self.is_on_ground() { self.look(profile, seats, seconds) } else { Ok(()) }
    }

    fn set_off(&mut self, profile: &Profile<'_>, route: Route) -> Result<(), BadInput> {
        if self.is_stranded {
            self.halt(Stage::Needed);
            return Ok(());
        }
        if route.is_partial() && route.chunks_ahead().is_empty() {
            self.blockage = Some(self.find_blockage(profile)?);
            let ends = self.steering.as_ref().and_then(|old| old.route().corners().last()).zip(route.corners().last());
            if self.settled.is_some() && ends.is_some_and(|(old, new)| distance(old, new) <= self.unit.radius) {
                // It has already come as near as it can.
                self.halt(Stage::Ready);
                return Ok(());
            }
        }
        self.steering = Some(Box::new(Steering::new(route)?));
        self.begin(true);
        Ok(())
    }

    fn find_blockage(&self, Profile { map, filter, .. }: &Profile<'_>) -> Result<Blockage, BadInput> {
        let Some(goal) = self.goal.and_then(|goal| map.locate(goal).ok()) else { return Ok(Blockage::GoalOffMap) };
        if self.is_stranded || !map.may_connect(&self.place, &goal)? {
            return Ok(Blockage::Disconnected);
        }
        Ok(if map.way_out_of_closed(self.place.position(), filter)?.is_some() {
            Blockage::OnClosedGround
        } else {
            Blockage::Closed
        })
    }

    fn look(&mut self, profile: &Profile<'_>, seats: &mut Seats, seconds: f32) -> Result<(), BadInput> {
        let Profile { map, filter, .. } = profile;
        let takes_off_early = self.may_take_off_early(profile)?;
        let Some(steering) = &mut self.steering else { return Ok(()) };
        let steer = steering.steer(map, self.place.position())?;
        let Unit { radius, speed, handling, .. } = self.unit;
        self.way = self.up.horizontal(steer.direction());
        self.straight = steer.straight();
        self.distance_left = steer.distance_left();
        let to_go = handling.to_go(self.distance_left);
        let clear = (self.straight - 2.0 * radius).min(LOOK_SECONDS * speed).max(LOOK_RADII * radius);
        self.until_look = clear.min(self.straight.min(to_go) / 2.0) / speed;
        self.strayed = 0.0;
        let validity = steering.validity(map, filter);
        let mut advice = steer.advice();
        if takes_off_early && advice == Advice::Walk && validity == Validity::Fresh {
            advice = steering.reach_take_off(map);
        }
        let stops_short = to_go < self.distance_left && to_go <= ARRIVAL_RADII * radius;
        match advice {
            Advice::Arrived => self.halt(Stage::Ready),
            _ if validity == Validity::Blocked => self.start_again(),
            Advice::Walk | Advice::Cross { .. } if stops_short => self.halt(Stage::Ready),
            Advice::Walk => {}
            // If it has waited at a portal while the map changed, the portal's id may be another's.
            Advice::Cross { portal, landing, .. } if validity == Validity::Fresh => {
                self.way = Vec2::ZERO;
                self.until_look = 0.0;
                self.enter(profile, seats, (portal, landing), seconds)?;
            }
            _ => self.halt(Stage::Needed),
        }
        Ok(())
    }
}
