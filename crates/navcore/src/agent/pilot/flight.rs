//! Makes a jump or a drop, and finds out whether it has worked.

use super::{HEIGHT_SLACK, Pilot, Piloted};
use crate::geometry::Vec2;
use crate::{Location, Map, Navigator, Portal, PortalId};

/// A body has landed once it stands on the map within this many agent radii of the landing, or on ground that leads there.
const LANDED_RADII: f32 = 2.0;
/// One that still stands on the edge that it should drop from goes on, up to this many agent radii past the landing.
const OVERSHOOT_RADII: f32 = 1.2;
/// It has missed once it has stood elsewhere for this many seconds more than the whole way takes to run.
const SCRAMBLE_SECONDS: f32 = 0.5;
/// A jump that it has missed so many times is barred.
const MOST_MISSES: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Flight {
    pub portal: PortalId,
    take_off: [f32; 3],
    landing: [f32; 3],
    /// How long it may still spend on its feet, before or after its time in the air.
    scramble_seconds: f32,
    was_pushed: bool,
}

crate::saved!(Flight { portal, take_off, landing, scramble_seconds, was_pushed });

impl Pilot {
    /// Sets off through a jump or a drop, from where the body is. The follower's place must now be the landing.
    ///
    /// It returns false, and does nothing, for any other portal or while the body has nothing to push off from.
    pub fn take_off(&mut self, portal: Portal<'_>, landing: [f32; 3]) -> bool {
        let Some(launch) = self.motor.launch(portal, self.feet, landing).filter(|_| self.is_held_up()) else {
            return false;
        };
        let length = portal.map.up().horizontal(self.feet).distance(portal.map.up().horizontal(landing));
        self.jump(launch.rise_speed);
        self.phase.flight = Some(Flight {
            portal: portal.id(),
            take_off: self.feet,
            landing,
            scramble_seconds: SCRAMBLE_SECONDS + length / self.motor.run_speed(),
            was_pushed: false,
        });
        true
    }

    /// The velocity that takes the body to a point in a frame, with no gravity. It is for a custom portal, in place of
    /// [`sense`](Self::sense) and [`velocity`](Self::velocity).
    pub fn carry(&mut self, feet: [f32; 3], to: [f32; 3], seconds: f32) -> [f32; 3] {
        self.feet = to;
        self.rise_speed = 0.0;
        self.told = (Vec2::ZERO, 0.0);
        [0, 1, 2].map(|axis| if seconds > 0.0 { (to[axis] - feet[axis]) / seconds } else { 0.0 })
    }

    /// The level velocity that brings it over the landing just as it comes down to that height.
    pub(super) fn fly(&self, map: &Map<'_>, flight: &Flight, seconds: f32) -> Vec2 {
        let [feet, take_off, landing] =
            [self.feet, flight.take_off, flight.landing].map(|point| map.frame.local(point));
        let mut aim = landing.at;
        let mut seconds_left = self.motor.seconds_to_land(self.rise_speed, landing.height - feet.height);
        if self.is_supported {
            seconds_left = 0.0;
            if feet.height - landing.height > HEIGHT_SLACK * map.meta.height {
                aim = aim + (aim - take_off.at).unit().unwrap_or_default() * (OVERSHOOT_RADII * map.meta.radius);
            }
        }
        ((aim - feet.at) * (1.0 / seconds_left.max(seconds))).at_most(self.motor.run_speed())
    }

    /// `place` is the ground that the body is at or over.
    pub(super) fn sense_flight<F: Piloted>(
        &mut self,
        navigator: &mut Navigator<F>,
        map: &Map<'_>,
        place: Option<Location>,
        is_pushed: bool,
        seconds: f32,
    ) {
        let is_held_up = self.is_held_up();
        let Some(flight) = &mut self.phase.flight else { return };
        let [feet, landing] = [self.feet, flight.landing].map(|point| map.frame.local(point));
        flight.was_pushed |= is_pushed;
        if is_held_up {
            flight.scramble_seconds -= seconds;
        }
        let slack = map.meta.step + HEIGHT_SLACK * map.meta.height;
        let is_at_landing = |place: &Location| {
            let is_down = feet.height - place.local.height <= slack;
            let is_near = place.local.at.distance(landing.at) <= LANDED_RADII * map.meta.radius;
            is_down && is_near && map.is_still_clear([place.local.point(), landing], &|_| true)
        };
        if let Some(place) = place.filter(is_at_landing).filter(|_| self.is_supported) {
            navigator.follower_mut().set_place(place);
            self.phase.flight = None;
            return;
        }
        let has_fallen_short = landing.height - feet.height > map.meta.height && self.rise_speed < 0.0;
        if flight.scramble_seconds > 0.0 && !has_fallen_short && !(flight.was_pushed && self.is_supported) {
            return;
        }
        let Flight { portal, was_pushed, .. } = *flight;
        self.phase.flight = None;
        self.phase.way_back = Some(Default::default());
        if !was_pushed {
            self.count_miss(portal);
        }
    }

    /// Notes that the body has set out through a portal, and has not got to where that leads.
    pub(crate) fn count_miss(&mut self, portal: PortalId) {
        self.misses.push(portal);
        if self.misses.iter().filter(|&&missed| missed == portal).count() >= MOST_MISSES {
            self.barred.push(portal);
            self.needs_detour = true;
        }
    }
}
