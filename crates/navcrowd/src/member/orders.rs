//! What a game can tell a member to do. A call that fails changes nothing.

use navcore::behaviour::{Mover, Status};
use navcore::{BadInput, Handling, Location, Map, Target};

use super::{Course, Gait, Member, Reported, Rest};
use crate::error::{check_vector, ground_at};
use crate::headway::Headway;
use crate::{CrowdError, Unit};

impl Member {
    /// Sends it to a point, which may be another in every frame. Fails if the point is not finite.
    pub fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        let is_new = self.goal() != Some(goal) || self.navigator.ordered_target().is_some();
        let is_near = self.navigator.is_near_its_goal(goal);
        let status = self.navigator.go_to(goal)?;
        if is_new && status == Status::Moving {
            self.begin_order(is_near);
        }
        Ok(status)
    }

    /// Sends it in range of a target, which may move in every frame. It stops at the first free place on its own side.
    ///
    /// If others have taken every place in range, it is [blocked](navcore::Blockage::Bodies) until one is free.
    pub fn approach(&mut self, target: &Target) -> Status {
        let is_same = self.navigator.target().is_some() && self.navigator.is_near_its_goal(target.middle());
        let status = self.navigator.approach(target);
        if !is_same {
            self.begin_order(false);
        }
        status
    }

    fn begin_order(&mut self, is_near_the_last: bool) {
        self.rest = Rest::default();
        self.reported = Reported { portal: self.reported.portal, ..Reported::default() };
        // A unit that chases something must still notice that it is held up.
        if !is_near_the_last {
            self.jam.headway = Headway::FRESH;
            self.jam.backing = None;
            self.jam.tight_gaps.clear();
            self.physics.iter_mut().for_each(|physics| physics.pilot.forget());
        }
    }

    /// Takes its goal away. It stands once it is out of any jump or custom portal.
    pub fn stop(&mut self) {
        self.navigator.stop();
    }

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
            self.navigator.follower_mut().stopping_distance = unit.handling.range();
            self.unit = unit;
            self.look_again();
        }
        Ok(())
    }

    /// Makes it stand, and keep its route for later. It first finishes any jump or custom portal.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.control.is_paused = is_paused;
    }

    /// Whether it holds its position while it is not walking. Nothing can then push it aside or squeeze through it,
    /// and others plan round it.
    pub fn set_holding(&mut self, is_holding: bool) {
        self.control.is_holding = is_holding;
    }

    /// Whether it goes as near as it can to a goal that is unreachable or off the map. It is blocked once it is there.
    pub fn set_partial(&mut self, allows_partial: bool) {
        self.navigator.set_partial(allows_partial);
    }

    /// Whether it walks off ground that closes under it, as it does by default. If not, it stays and is blocked.
    pub fn set_escaping(&mut self, escapes: bool) {
        self.navigator.set_escaping(escapes);
    }

    /// Ends the [wait](navcore::Segment::wait_for) that it is in, in a custom portal. At any other time this does nothing.
    pub fn release(&mut self) {
        self.navigator.follower_mut().crossing.iter_mut().for_each(|crossing| crossing.transit.path.release());
    }

    /// Turns it at once to face along a direction. Fails if that is not finite, or is straight up or down.
    pub fn face(&mut self, direction: [f32; 3]) -> Result<(), CrowdError> {
        check_vector("direction", direction)?;
        self.gait.heading = self.course().up.horizontal(direction).unit().ok_or(BadInput::OutOfRange("direction"))?;
        Ok(())
    }

    /// Puts it somewhere else, as after a push, and has it plan again. Fails if that is off the map.
    pub fn place(&mut self, map: &Map<'_>, position: [f32; 3]) -> Result<(), CrowdError> {
        self.put(ground_at(map, position)?);
        Ok(())
    }

    pub(crate) fn put(&mut self, place: Location) {
        *self.navigator.follower_mut() = Course::new(place, self.course().up, &self.unit);
        self.jam.verge = None;
        self.physics = None;
        self.gait = Gait { heading: self.gait.heading, free: self.gait.free, ..Gait::default() };
        self.start_again();
    }
}

impl Mover for Member {
    fn next_stop(&self) -> [f32; 3] {
        self.navigator.next_stop()
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        Self::go_to(self, goal)
    }

    fn stop(&mut self) {
        Self::stop(self);
    }
}
