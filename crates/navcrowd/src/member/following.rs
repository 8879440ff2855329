//! A member's part in a step before anyone moves: it asks for a route, takes the answer, and looks along its way.

use navcore::geometry::Vec2;
use navcore::{Advice, BadInput, Follower, Map, Planner, Steer};

use super::Member;
use crate::Profile;
use crate::headway::Headway;
use crate::seats::Seats;
use crate::standing::Standing;

/// It is at its stopping distance once it is within this many of its radii of that.
const ARRIVAL_RADII: f32 = 0.1;
/// Within this many of its radii of a waypoint, it looks for the next so many seconds apart.
const WAYPOINT_RADII: f32 = 2.0;
const WAYPOINT_SECONDS: f32 = 0.1;

impl Member {
    /// Sets out afresh, since its place is new or it cannot follow its route.
    pub(crate) fn start_again(&mut self) {
        self.jam.headway = Headway::FRESH;
        self.navigator.start_again();
    }

    /// Moves it on through any portal that it is in, and asks for a route if it needs one.
    #[inline]
    pub(crate) fn prepare(
        &mut self,
        profile: &Profile<'_>,
        planner: &mut Planner,
        seconds: f32,
    ) -> Result<(), BadInput> {
        self.go_on_crossing(seconds)?;
        let was_leaving = self.course().ahead.is_leaving;
        self.navigator.ask(profile.map, profile.filter, planner, seconds)?;
        if was_leaving != self.course().ahead.is_leaving {
            self.jam.headway = Headway::FRESH;
        }
        Ok(())
    }

    /// Takes a route that is ready, and keeps its way pointing along it.
    #[inline]
    pub(crate) fn think(
        &mut self,
        profile: &Profile<'_>,
        planner: &mut Planner,
        portals: (&mut Seats, &Standing),
        seconds: f32,
    ) -> Result<(), BadInput> {
        let has_asked = self.navigator.is_asking();
        self.navigator.listen(profile.map, profile.filter, planner)?;
        let is_due = self.navigator.follower_mut().ahead.is_due(&self.unit, seconds);
        if is_due && self.is_walking() && self.is_on_ground() {
            self.look(profile, portals, seconds)?;
        }
        if let Some(left) = self.distance_left().filter(|_| has_asked) {
            self.jam.headway.change_route(left / self.unit.radius);
        }
        Ok(())
    }

    /// Brings `ahead` up to date, and returns its steering's advice.
    fn see_ahead(&mut self, map: &Map<'_>, seats: &Seats) -> Result<Option<Steer>, BadInput> {
        let beyond = self.navigator.distance_beyond();
        let has_target = self.navigator.target().is_some();
        let course = self.navigator.follower_mut();
        let Some(steering) = &mut course.steering else { return Ok(None) };
        let steer = steering.steer(map, course.place.position())?;
        let short = if steering.route().ends_at_goal() && !has_target { course.stopping_distance } else { 0.0 };
        course.ahead.see(&steer, [beyond, short], course.up, &self.unit);
        let custom = steering.portal(map).and_then(|portal| Some((portal.id(), portal.name()?)));
        course.ahead.queue = custom.map(|(id, _)| id);
        course.ahead.is_single_file = custom.is_some_and(|(_, name)| seats.capacity(name) == 1);
        Ok(Some(steer))
    }

    fn look(
        &mut self,
        profile: &Profile<'_>,
        (seats, standing): (&mut Seats, &Standing),
        seconds: f32,
    ) -> Result<(), BadInput> {
        let Some(steer) = self.see_ahead(profile.map, seats)? else { return Ok(()) };
        let ahead = self.course().ahead;
        let stops_short = ahead.distance_to_stop() < ahead.distance_left
            && ahead.distance_to_stop() <= ARRIVAL_RADII * self.unit.radius;
        let takes_off_early = self.may_take_off_early(profile)?;
        let is_detouring = self.navigator.is_detouring();
        if is_detouring && self.jam.backing.is_none() && steer.distance_left() <= WAYPOINT_RADII * self.unit.radius {
            self.jam.until_rethink = self.jam.until_rethink.min(WAYPOINT_SECONDS);
        }
        let course = self.navigator.follower_mut();
        let advice = match (steer.advice(), &mut course.steering) {
            (Advice::Walk, Some(steering)) if takes_off_early => steering.reach_take_off(profile.map),
            (advice, _) => advice,
        };
        match advice {
            Advice::Arrived => course.stand(),
            Advice::Walk | Advice::Cross { .. } if stops_short && is_detouring => self.navigator.settle(),
            Advice::Walk | Advice::Cross { .. } if stops_short => course.stand(),
            Advice::Walk => {}
            Advice::Cross { landing, .. } => {
                course.ahead.way = Vec2::ZERO;
                course.ahead.look_soon();
                self.jam.faces_body = standing.covers(profile.map, landing, self.unit.radius);
                if !self.jam.faces_body {
                    self.enter(profile, seats, landing, seconds)?;
                }
            }
            _ => self.navigator.plan_again(),
        }
        Ok(())
    }
}
