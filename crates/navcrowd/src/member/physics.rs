//! A member whose body physics moves. A [`Pilot`] keeps track of the body, and the crowd only advises it.

use alloc::boxed::Box;

use navcore::{Location, Map, Motor, Pilot, Piloted};

use super::{Course, Member};
use crate::CrowdError;
use crate::error::{check_vector, off_map};

/// A driven body that is further than this many agent heights from the map has not merely slipped off its edge.
const SLIP_HEIGHTS: f32 = 1.5;

#[derive(Clone, Debug)]
pub(crate) struct Physics {
    pub pilot: Pilot,
    /// Whether the body makes its own jumps. Otherwise the game moves it along their arcs.
    pub flies: bool,
    /// The seconds of the last update.
    pub seconds: f32,
}

navcore::saved!(Physics { pilot, flies, seconds });

impl Member {
    /// For a body that a character controller moves: says where its feet are and whether it is on the ground, and returns
    /// the velocity to move it at for a frame of some seconds. That includes gravity. Call this before every update.
    ///
    /// The body jumps and recovers as a [`Character`](navcore::Character) does, and also avoids the others. Fails if a value
    /// is not finite, the time is negative, or `map` is not its own.
    pub fn control(
        &mut self,
        map: &Map<'_>,
        motor: &Motor,
        feet: [f32; 3],
        is_grounded: bool,
        seconds: f32,
    ) -> Result<[f32; 3], CrowdError> {
        check_vector("position", feet)?;
        let in_portal = self.portal_path().map(|path| path.pose().position);
        let physics = self.physics.get_or_insert_with(|| Physics::new(*motor, feet));
        physics.flies = true;
        physics.pilot.set_motor(*motor);
        if let Some(point) = in_portal {
            return Ok(physics.pilot.carry(feet, point, seconds));
        }
        physics.pilot.sense(&mut self.navigator, map, (feet, is_grounded), seconds)?;
        let course = self.navigator.follower_mut();
        let velocity = physics.pilot.velocity(map, &course.place, course.up.level(self.gait.mean_velocity), seconds);
        if physics.pilot.is_on_map() {
            // The next update advises on the frame after this one, so it must start from where this one ends.
            let level = course.up.level(course.up.horizontal(velocity));
            let place = map.track(&course.place, [0, 1, 2].map(|axis| feet[axis] + level[axis] * seconds));
            course.set_place(place.unwrap_or(course.place));
        }
        Ok(velocity)
    }

    /// Asks for advice, for a body that something else moves: says where it really is, and the velocity that it wants.
    ///
    /// After the next update, [`velocity`](Self::velocity) is the safe one to give it. Call this before every update. To
    /// follow a route, pass [`wanted_velocity`](Self::wanted_velocity). In a portal it does nothing, and the body should
    /// follow [`position`](Self::position); [`control`](Self::control) lets a body make its own jumps.
    ///
    /// Fails if a value is not finite, or the position is far from the map. The member is then blocked until it is back.
    pub fn drive(&mut self, map: &Map<'_>, position: [f32; 3], velocity: [f32; 3]) -> Result<(), CrowdError> {
        check_vector("position", position)?;
        check_vector("velocity", velocity)?;
        if self.portal_path().is_some() {
            return Ok(());
        }
        let motor = Motor::new(self.unit.speed, 0.0, 1.0)?;
        let physics = self.physics.get_or_insert_with(|| Physics::new(motor, position));
        physics.flies = false;
        physics.pilot.set_motor(motor);
        physics.pilot.sense(&mut self.navigator, map, (position, true), physics.seconds)?;
        if !physics.pilot.is_on_map()
            && let Err(error) = map.locate_within(position, SLIP_HEIGHTS * map.agent_height())
        {
            self.navigator.give_up(navcore::Blockage::OffMap);
            self.navigator.follower_mut().set_away(false);
            return Err(off_map(error, position));
        }
        self.control.driven = Some(map.up().horizontal(velocity).at_most(self.unit.speed));
        Ok(())
    }

    /// Ends an update of some seconds. The advice to a driven body that has a goal includes any remedy for its troubles.
    #[inline]
    pub(crate) fn advise(&mut self, map: &Map<'_>, seconds: f32) {
        let is_on_its_way = self.goal().is_some() && self.portal_path().is_none();
        let Some(physics) = &mut self.physics else { return };
        physics.seconds = seconds;
        match self.control.driven.take().filter(|_| !physics.flies) {
            Some(wanted) => {
                let advice = if physics.pilot.is_on_map() { self.gait.mean_velocity } else { wanted };
                let course = self.navigator.follower();
                let remedied = || physics.pilot.velocity(map, &course.place, course.up.level(advice), seconds);
                self.gait.mean_velocity = is_on_its_way.then(remedied).map_or(advice, |it| course.up.horizontal(it));
            }
            // The game has stopped driving it, or it is in a portal.
            None if !physics.flies => {
                self.physics = None;
                self.navigator.follower_mut().set_away(false);
            }
            None => {}
        }
    }

    pub(crate) fn pilot(&self) -> Option<&Pilot> {
        self.physics.as_ref().map(|physics| &physics.pilot)
    }

    /// The pilot of a body that makes its own jumps.
    pub(super) fn flier(&self) -> Option<&Pilot> {
        self.physics.as_ref().filter(|physics| physics.flies).map(|physics| &physics.pilot)
    }
}

impl Physics {
    fn new(motor: Motor, feet: [f32; 3]) -> Box<Self> {
        Box::new(Self { pilot: Pilot::new(motor, feet), flies: false, seconds: 0.0 })
    }
}

impl Piloted for Course {
    fn place(&self) -> Location {
        self.place
    }

    fn set_place(&mut self, place: Location) {
        let moved = self.up.horizontal(place.position()) - self.up.horizontal(self.place.position());
        self.place = place;
        self.ahead.advance(moved, moved.length());
    }

    fn set_away(&mut self, is_away: bool) {
        self.is_away = is_away;
    }
}
