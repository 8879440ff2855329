//! A member's way through a jump, a drop or a custom portal. It is played as a path would play it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use navcore::format::Saved;
use navcore::geometry::{Vec2, distance};
use navcore::{Approach, BadInput, Blockage, Location, Transit};

use super::{Course, Hindrance, Member};
use crate::Profile;
use crate::seats::{Seats, Vehicle};

/// A unit takes off from where it is, if that is within this many agent radii of the route's take-off.
const TAKE_OFF_RADII: f32 = 0.51;
/// A unit is held up near a take-off for this many seconds, and then slips past the others.
const COURTESY: f32 = 0.25;
/// It must be within this many of its own radii: of one that someone stands over, or that others are pressing toward.
const SLIP_RADII: f32 = 5.0;
const THRONG_RADII: f32 = 2.0;
const FLIER_RADII: f32 = 1.0;

#[derive(Clone, Debug)]
pub(crate) struct Crossing {
    pub transit: Transit,
    pub vehicle: Option<Vehicle>,
}

impl Crossing {
    pub(super) fn save(&self, out: &mut Vec<u8>) {
        self.transit.save(out);
        self.vehicle.save(out);
    }

    pub(super) fn load(input: &mut &[u8], profile: &Profile<'_>) -> Option<Self> {
        Some(Self {
            transit: profile.with_builder(|builder| Transit::load(input, profile.map, builder))?,
            vehicle: Saved::load(input)?,
        })
    }
}

impl Member {
    /// The custom portal that it is in, and its seat there.
    #[inline]
    pub(crate) fn seat(&self) -> Option<(Vehicle, u32)> {
        let crossing = self.course().crossing.as_ref()?;
        Some((crossing.vehicle?, crossing.transit.seat()))
    }

    /// Whether it is in a custom portal that takes one unit at a time. Others keep clear of it there.
    #[inline]
    pub(crate) fn is_in_single_file(&self) -> bool {
        self.course().crossing.is_some() && self.course().ahead.is_single_file
    }

    /// Whether it stands at a portal or in the queue for one.
    pub(crate) fn is_queuing(&self) -> bool {
        self.jam.is_behind_another || self.is_walking() && self.course().ahead.way == Vec2::ZERO
    }

    /// Whether another unit is waiting for the same custom portal, and is nearer to it.
    pub(crate) fn queues_behind(&self, other: &Self) -> bool {
        let to_go = |unit: &Self| unit.take_off().map(|take_off| distance(unit.position(), take_off));
        other.course().ahead.queue == self.course().ahead.queue && other.is_queuing() && to_go(other) < to_go(self)
    }

    pub(super) fn take_off(&self) -> Option<[f32; 3]> {
        self.course().steering.as_ref()?.take_off()
    }

    /// Whether others keep it from a take-off that is in plain sight.
    pub(super) fn may_take_off_early(&self, profile: &Profile<'_>) -> Result<bool, BadInput> {
        let radii = match self.jam.hindrance {
            _ if self.jam.headway.held_up <= COURTESY => return Ok(false),
            // Whoever is at the front of such a queue takes the next turn, so nobody need pass another.
            _ if self.course().ahead.is_single_file => return Ok(false),
            // A jump from further back would be too long for a real body.
            _ if self.flier().is_some() => FLIER_RADII,
            Hindrance::Guard => return Ok(false),
            Hindrance::Bystander => SLIP_RADII,
            Hindrance::None => THRONG_RADII,
        };
        let is_near = |take_off: &[f32; 3]| distance(self.position(), *take_off) <= radii * self.unit.radius;
        self.take_off().filter(is_near).map_or(Ok(false), |take_off| self.can_walk_to(profile, take_off))
    }

    fn can_walk_to(&self, Profile { map, filter, .. }: &Profile<'_>, point: [f32; 3]) -> Result<bool, BadInput> {
        let up = map.up();
        let end = map.cast_ray(&self.course().place, point, filter)?.end().position();
        let rise = up.to_y_up(end)[1] - up.to_y_up(point)[1];
        let is_there = up.horizontal(end).distance(up.horizontal(point)) <= TAKE_OFF_RADII * map.agent_radius();
        Ok(is_there && rise.abs() < map.agent_height() / 2.0)
    }

    /// Begins the portal that its route has come to, unless that is full.
    pub(super) fn enter(
        &mut self,
        profile: &Profile<'_>,
        seats: &mut Seats,
        landing: [f32; 3],
        seconds: f32,
    ) -> Result<(), BadInput> {
        let map = profile.map;
        let feet = self.position();
        let mut take_off = self.take_off().unwrap_or(feet);
        let radii_away = map.up().horizontal(feet).distance(map.up().horizontal(take_off)) / map.agent_radius();
        if radii_away <= TAKE_OFF_RADII {
            take_off = feet;
        }
        // While it waits, it may be pushed round a corner. Steering measures from the route, which may be as far again.
        let is_in_sight = radii_away <= 2.0 * TAKE_OFF_RADII
            || !self.course().ahead.is_single_file && self.can_walk_to(profile, take_off)?;
        let portal = self.course().steering.as_ref().and_then(|steering| steering.portal(map));
        let (Some(portal), Ok(ground), true) = (portal, map.locate(landing), is_in_sight) else {
            self.navigator.plan_again();
            return Ok(());
        };
        if let Some(physics) = self.physics.as_mut().filter(|physics| physics.flies && portal.name().is_none()) {
            if !self.control.is_paused && physics.pilot.take_off(portal, landing) {
                self.leave_ground(ground).is_away = true;
            }
            return Ok(());
        }
        let vehicle = Vehicle::of(&portal);
        let seat =
            portal.name().zip(vehicle).map_or(Some(0), |(name, vehicle)| seats.free(name, vehicle, map.agent_height()));
        let Some(seat) = seat.filter(|_| !self.control.is_paused) else { return Ok(()) };
        let approach = Approach { feet, take_off, landing, heading: self.heading(), speed: self.unit.speed, seat };
        let transit = profile.with_builder(|builder| Transit::new(portal, builder, approach));
        let transit = transit.inspect_err(|_| self.navigator.give_up(Blockage::Closed))?;
        self.leave_ground(ground).crossing = Some(Box::new(Crossing { transit, vehicle }));
        seats.taken.extend(self.seat());
        self.go_on_crossing(seconds)
    }

    /// Counts the portal that it has come to as crossed.
    fn leave_ground(&mut self, landing: Location) -> &mut Course {
        let course = self.navigator.follower_mut();
        course.steering.iter_mut().for_each(|steering| steering.crossed());
        course.place = landing;
        course.ahead.queue = None;
        course
    }

    /// Moves it on through the portal that it is in, if any, or puts it back on the ground.
    #[inline]
    pub(super) fn go_on_crossing(&mut self, seconds: f32) -> Result<(), BadInput> {
        let course = self.navigator.follower_mut();
        let Some(crossing) = &mut course.crossing else { return Ok(()) };
        let path = &mut crossing.transit.path;
        let gait = &mut self.gait;
        if path.has_arrived() {
            course.crossing = None;
            gait.intent = gait.stride;
            self.jam.headway.held_up = 0.0;
            self.look_again();
            return Ok(());
        }
        path.set_speed(self.unit.speed)?;
        let before = path.pose();
        let after = path.advance(seconds)?;
        // A teleport has no length, and gives no speed.
        let length = (before.distance_left - after.distance_left).max(0.0);
        let moved = course.up.horizontal(after.position) - course.up.horizontal(before.position);
        gait.velocity = if length > 0.0 { moved * (1.0 / seconds) } else { Vec2::ZERO };
        gait.heading = self.unit.handling.turn(gait.heading, course.up.horizontal(after.heading), seconds);
        course.ahead.distance_left = (course.ahead.distance_left - length).max(0.0);
        if !path.has_arrived() {
            gait.stride = gait.velocity.at_most(self.unit.speed);
        }
        Ok(())
    }
}
