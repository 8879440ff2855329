//! A member's way through a jump, a drop or a custom portal. It is played as a path would play it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use navcore::geometry::{Vec2, distance};
use navcore::replanner::Stage;
use navcore::saved::Saved;
use navcore::{BadInput, Location, PortalId, Transit};

use super::{Hindrance, Member};
use crate::Profile;
use crate::seats::{Seats, Vehicle};

/// A unit takes off from where it is, if that is within this many agent radii of the route's take-off.
const TAKE_OFF_RADII: f32 = 0.51;
/// A unit is held up near a take-off for this many seconds, and then slips past the others.
const COURTESY: f32 = 0.25;
/// It must be within this many of its own radii: of one that someone stands over, or that others are pressing toward.
const SLIP_RADII: f32 = 5.0;
const THRONG_RADII: f32 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct Crossing {
    pub transit: Transit,
    pub landing: Location,
    vehicle: Option<Vehicle>,
}

// A member is unwind safe, and these keep it so. A game's own segments are only ever read, and are `Sync`.
impl core::panic::UnwindSafe for Crossing {}
impl core::panic::RefUnwindSafe for Crossing {}

impl Crossing {
    pub(super) fn save(&self, out: &mut Vec<u8>) {
        self.transit.save(out);
        self.landing.save(out);
        self.vehicle.save(out);
    }

    pub(super) fn load(input: &mut &[u8], profile: &Profile<'_>) -> Option<Self> {
        let transit = profile.with_builder(|builder| Transit::load(input, profile.map, builder))?;
        let landing = Location::load(input).filter(|landing| profile.map.check_location(landing).is_ok())?;
        Some(Self { transit, landing, vehicle: Saved::load(input)? })
    }
}

impl Member {
    /// The custom portal that it is in, and its seat there.
    #[inline]
    pub(crate) fn seat(&self) -> Option<(Vehicle, u32)> {
        self.crossing.as_ref().and_then(|crossing| Some((crossing.vehicle?, crossing.transit.seat())))
    }

    /// Whether others keep it from a take-off that is in plain sight.
    pub(super) fn may_take_off_early(&self, profile: &Profile<'_>) -> Result<bool, BadInput> {
        let radii = match self.hindrance {
            _ if self.headway.held_up <= COURTESY => return Ok(false),
            Hindrance::Guard => return Ok(false),
            Hindrance::Bystander => SLIP_RADII,
            Hindrance::None => THRONG_RADII,
        };
        let take_off = self.followed().and_then(|steering| steering.take_off());
        let is_near = |take_off: &[f32; 3]| distance(self.place.position(), *take_off) <= radii * self.unit.radius;
        take_off.filter(is_near).map_or(Ok(false), |take_off| self.can_walk_to(profile, take_off))
    }

    fn can_walk_to(&self, Profile { map, filter, .. }: &Profile<'_>, point: [f32; 3]) -> Result<bool, BadInput> {
        let end = map.cast_ray(&self.place, point, filter)?.end().position();
        let rise = self.up.to_y_up(end)[1] - self.up.to_y_up(point)[1];
        let is_there =
            self.up.horizontal(end).distance(self.up.horizontal(point)) <= TAKE_OFF_RADII * map.agent_radius();
        Ok(is_there && rise.abs() < map.agent_height() / 2.0)
    }

    /// Begins the portal that its route has come to, unless that is full.
    pub(super) fn enter(
        &mut self,
        profile: &Profile<'_>,
        seats: &mut Seats,
        (id, landing): (PortalId, [f32; 3]),
        seconds: f32,
    ) -> Result<(), BadInput> {
        let map = profile.map;
        let feet = self.place.position();
        let mut take_off = self.followed().and_then(|steering| steering.take_off()).unwrap_or(feet);
        let radii_away = self.up.horizontal(feet).distance(self.up.horizontal(take_off)) / map.agent_radius();
        if radii_away <= TAKE_OFF_RADII {
            take_off = feet;
        }
        // While it waits, it may be pushed round a corner. Steering measures from the route, which may be as far again.
        let is_in_sight = radii_away <= 2.0 * TAKE_OFF_RADII || self.can_walk_to(profile, take_off)?;
        let (Some(portal), Ok(ground), true) = (map.portal(id), map.locate(landing), is_in_sight) else {
            self.halt(Stage::Needed);
            return Ok(());
        };
        let vehicle = Vehicle::of(&portal);
        let seat =
            portal.name().zip(vehicle).map_or(Some(0), |(name, vehicle)| seats.free(name, vehicle, map.agent_height()));
        let Some(seat) = seat.filter(|_| !self.is_paused) else { return Ok(()) };
        let motion = (self.heading, self.unit.speed);
        let transit =
            profile.with_builder(|builder| Transit::new(map, builder, (id, seat), [feet, take_off, landing], motion));
        let transit = transit.inspect_err(|_| self.halt(Stage::Failed))?;
        // An answer that is on its way would start on this side.
        self.plan.set_stage(Stage::Ready);
        self.crossing = Some(Box::new(Crossing { transit, landing: ground, vehicle }));
        seats.taken.extend(self.seat());
        self.go_on_crossing(seconds).map(drop)
    }

    /// Moves it on through its portal. Returns whether that has taken this step, or else it is back on the ground.
    pub(super) fn go_on_crossing(&mut self, seconds: f32) -> Result<bool, BadInput> {
        let Some(crossing) = &mut self.crossing else { return Ok(false) };
        let path = &mut crossing.transit.unit;
        if path.has_arrived() {
            self.place = crossing.landing;
            self.crossing = None;
            self.steering.iter_mut().for_each(|steering| steering.crossed());
            self.headway.held_up = 0.0;
            self.intent = self.stride;
            self.look_again();
            return Ok(false);
        }
        path.set_speed(self.unit.speed)?;
        let before = path.pose();
        let after = path.advance(seconds)?;
        // A teleport has no length, and gives no speed.
        let length = (before.distance_left - after.distance_left).max(0.0);
        let moved = self.up.horizontal(after.position) - self.up.horizontal(before.position);
        self.velocity = if length > 0.0 { moved * (1.0 / seconds) } else { Vec2::ZERO };
        self.distance_left = (self.distance_left - length).max(0.0);
        self.heading = self.unit.handling.turn(self.heading, self.up.horizontal(after.heading), seconds);
        if !path.has_arrived() {
            self.stride = self.velocity.at_most(self.unit.speed);
        }
        Ok(true)
    }
}
