//! What a game can tell a member to do. A call that fails changes nothing.

use navcore::behaviour::{Mover, Status};
use navcore::geometry::Vec2;
use navcore::replanner::Stage;
use navcore::{BadInput, Handling, Location, Map};

use super::{Member, Reported};
use crate::error::{check_vector, ground_at, off_map};
use crate::{CrowdError, Unit};

impl Member {
    /// Changes its greatest speed, which must be above zero.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), CrowdError> {
        self.set_unit(Unit { speed, ..self.unit })
    }

    /// Changes how far other units keep from it, which must be above zero.
    pub fn set_radius(&mut self, radius: f32) -> Result<(), CrowdError> {
        self.set_unit(Unit { radius, ..self.unit })
    }

    /// Changes its [priority](Unit::priority), from 0 to 8.
    pub fn set_priority(&mut self, priority: u8) -> Result<(), CrowdError> {
        self.set_unit(Unit { priority, ..self.unit })
    }

    /// Changes its acceleration, braking, turn rate and stopping distance.
    pub fn set_handling(&mut self, handling: Handling) -> Result<(), CrowdError> {
        self.set_unit(Unit { handling, ..self.unit })
    }

    fn set_unit(&mut self, unit: Unit) -> Result<(), CrowdError> {
        unit.check()?;
        if self.unit != unit {
            self.unit = unit;
            self.look_again();
        }
        Ok(())
    }

    /// Makes it stand, and keep its route for later. It first finishes any jump or custom portal.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Whether it holds its position while it is not walking. Nothing can then push it aside or squeeze through it.
    pub fn set_holding(&mut self, is_holding: bool) {
        self.is_holding = is_holding;
    }

    /// Whether it goes as near as it can to a goal that is unreachable or off the map. It is blocked once it is there.
    pub fn set_partial(&mut self, allows_partial: bool) {
        let has_changed = core::mem::replace(&mut self.plan.allows_partial, allows_partial) != allows_partial;
        let is_settled = self.plan.stage() == Stage::Ready && (allows_partial || !self.plan.is_partial());
        if has_changed && !is_settled {
            self.start_again();
        }
    }

    /// Whether it walks off ground that closes under it. By default it stays, and is blocked.
    pub fn set_escaping(&mut self, escapes: bool) {
        if core::mem::replace(&mut self.escapes, escapes) != escapes {
            self.plan.forget_map();
        }
    }

    /// Ends the [wait](navcore::Segment::wait_for) that it is in, in a custom portal. At any other time this does nothing.
    pub fn release(&mut self) {
        self.crossing.iter_mut().for_each(|crossing| crossing.transit.unit.release());
    }

    /// Turns it at once to face along a direction. Fails if that is not finite, or is straight up or down.
    pub fn face(&mut self, direction: [f32; 3]) -> Result<(), CrowdError> {
        check_vector("direction", direction)?;
        self.heading = self.up.horizontal(direction).unit().ok_or(BadInput::OutOfRange("direction"))?;
        Ok(())
    }

    /// Puts it somewhere else, as after a push, and has it plan again. Fails if that is off the map.
    pub fn place(&mut self, map: &Map<'_>, position: [f32; 3]) -> Result<(), CrowdError> {
        self.put(ground_at(map, position)?);
        Ok(())
    }

    pub(crate) fn put(&mut self, place: Location) {
        self.place = place;
        self.crossing = None;
        self.steering = None;
        self.velocity = Vec2::ZERO;
        self.mean_velocity = Vec2::ZERO;
        self.stride = Vec2::ZERO;
        self.intent = Vec2::ZERO;
        self.plan.forget_map();
        self.start_again();
    }

    /// Asks for advice, for a body that something else moves: says where it really is, and the velocity that it wants.
    ///
    /// After the next update, [`velocity`](Self::velocity) is the safe one to give it. Call this before every update. To
    /// follow a route, pass [`wanted_velocity`](Self::wanted_velocity). In a portal it does nothing, and the body should
    /// follow [`position`](Self::position). Fails if a value is not finite, or the position is off the map.
    pub fn drive(&mut self, map: &Map<'_>, position: [f32; 3], velocity: [f32; 3]) -> Result<(), CrowdError> {
        check_vector("position", position)?;
        check_vector("velocity", velocity)?;
        if self.is_on_ground() {
            let place = map.track(&self.place, position).map_err(|error| off_map(error, position))?;
            let moved = self.up.horizontal(place.position()) - self.up.horizontal(self.place.position());
            self.place = place;
            self.strayed += moved.length();
            self.advance_along(moved);
            self.driven = Some(self.up.horizontal(velocity).at_most(self.unit.speed));
        }
        Ok(())
    }
}

impl Mover for Member {
    fn next_stop(&self) -> [f32; 3] {
        self.crossing.as_ref().map_or(self.place, |crossing| crossing.landing).position()
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        if !goal.iter().all(|along| along.is_finite()) {
            return Err(BadInput::NotFinite("goal"));
        }
        if self.goal.replace(goal) != Some(goal) {
            self.returns = 0;
            self.reported = Reported { portal: self.reported.portal, ..Reported::default() };
            self.start_again();
        }
        Ok(self.status())
    }

    fn stop(&mut self) {
        self.goal = None;
        self.plan.forget_chunks();
        self.start_again();
    }
}
