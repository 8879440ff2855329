//! Turns a route into velocities for a body that physics moves, and deals with all that physics does to it.
//!
//! `flight` makes jumps and drops, `stall` frees a body that is caught, and `way_back` leads one back onto the map.

mod flight;
mod stall;
mod way_back;

use alloc::vec::Vec;

use flight::Flight;
use stall::{Remedy, Stall};
use way_back::WayBack;

use super::{Blockage, Follower, Navigator};
use crate::geometry::{LocalPoint, Vec2, distance};
use crate::{BadInput, Body, Hint, Location, Map, Motor, PortalId};

/// A body is on the map if it is within this many agent radii of it, as seen from above.
const ON_MAP_RADII: f32 = 1.5;
/// A stored height and a controller's skin may together be this many agent heights out.
const HEIGHT_SLACK: f32 = 0.1;
/// A body has been pushed if it has moved this many agent radii more than any wall could account for.
const PUSH_RADII: f32 = 0.1;
/// It has fallen freely if it fell within this share of as far as it was told to.
const FREE_FALL: f32 = 0.2;
/// A body that has given up tries again after this many seconds, or once it is moved so many agent radii.
const RETRY_SECONDS: f32 = 10.0;
const RETRY_RADII: f32 = 3.0;
/// It keeps this many agent radii from a place where it has failed; it is stuck once there are so many of those.
const SNAG_RADII: f32 = 1.5;
const MOST_SNAGS: usize = 12;
const MOST_SNAGS_AT_ONE_PLACE: usize = 3;

/// A [`Follower`] whose body a [`Pilot`] can keep track of.
pub trait Piloted: Follower {
    /// Where it is on the map, or where the jump that it is in will land.
    fn place(&self) -> Location;

    /// Notes that its body has moved there along the ground.
    fn set_place(&mut self, place: Location);

    /// Notes whether its body is in the air or finding its way back. It has not [finished](Follower::has_finished) then.
    fn set_away(&mut self, is_away: bool);
}

/// The part of a [`Character`](crate::Character), and of a crowd's member, that deals with physics.
///
/// Each frame, give it the body's place with [`sense`](Self::sense), and then the velocity that the route asks for with
/// [`velocity`](Self::velocity). Most games need only the types that are built on it.
#[derive(Clone, Debug)]
pub struct Pilot {
    motor: Motor,
    phase: Phase,
    feet: [f32; 3],
    /// Whether something holds it up. If not, it rises at a speed, which is negative in a fall.
    is_supported: bool,
    rise_speed: f32,
    /// The move that it was last told to make: level, and upward.
    told: (Vec2, f32),
    stall: Stall,
    /// The portal of each try that has not got it through.
    misses: Vec<PortalId>,
    /// The places and the portals where it has failed, and whether its route has yet to be led round them.
    snags: Vec<Body>,
    barred: Vec<PortalId>,
    pub(super) needs_detour: bool,
    /// Where it gave up, and the seconds since.
    given_up: Option<([f32; 3], f32)>,
}

#[derive(Clone, Debug, Default)]
struct Phase {
    flight: Option<Flight>,
    /// It has one while it is off the map, and not in a jump.
    way_back: Option<WayBack>,
}

crate::saved!(Pilot {
    motor,
    phase,
    feet,
    is_supported,
    rise_speed,
    told,
    stall,
    misses,
    snags,
    barred,
    needs_detour,
    given_up
});
crate::saved!(Phase { flight, way_back });
crate::saved!(Body { position, clearance });

impl Pilot {
    /// For a body whose feet are at a point.
    pub fn new(motor: Motor, feet: [f32; 3]) -> Self {
        Self {
            motor,
            phase: Phase::default(),
            feet,
            is_supported: true,
            rise_speed: 0.0,
            told: (Vec2::ZERO, 0.0),
            stall: Stall::default(),
            misses: Vec::new(),
            barred: Vec::new(),
            snags: Vec::new(),
            needs_detour: false,
            given_up: None,
        }
    }

    /// What its body can do.
    pub fn motor(&self) -> &Motor {
        &self.motor
    }

    /// Changes that.
    pub fn set_motor(&mut self, motor: Motor) {
        self.motor = motor;
    }

    /// Where the body last was.
    pub fn feet(&self) -> [f32; 3] {
        self.feet
    }

    /// Whether the body is on the map, and so follows its route.
    #[inline]
    pub fn is_on_map(&self) -> bool {
        self.phase.flight.is_none() && self.phase.way_back.is_none()
    }

    /// The jump or drop that it is in.
    pub fn portal(&self) -> Option<PortalId> {
        self.phase.flight.as_ref().map(|flight| flight.portal)
    }

    /// The animation to play, if the body is in the air or is finding its way back.
    pub fn hint(&self) -> Option<Hint> {
        match self.is_supported {
            false if self.rise_speed > 0.0 => Some(Hint::Rise),
            false if !self.is_on_map() => Some(Hint::Fall),
            _ if self.is_on_map() => None,
            _ => Some(if self.told.0 == Vec2::ZERO { Hint::Wait } else { Hint::Walk }),
        }
    }

    /// The places and the portals where it has failed on the way to its goal.
    pub fn snags(&self) -> (&[Body], &[PortalId]) {
        (&self.snags, &self.barred)
    }

    /// Whether the unit must now [plan round](Navigator::plan_round) those, or else give up as [stuck](Blockage::Stuck). It
    /// says so once.
    pub fn take_need_of_detour(&mut self) -> bool {
        core::mem::take(&mut self.needs_detour)
    }

    /// Forgets where it has failed, for a unit that has quite another goal.
    pub fn forget(&mut self) {
        self.snags.clear();
        self.barred.clear();
        self.misses.clear();
        self.stall = Stall::default();
    }

    /// Takes note of where the body is after a frame of some seconds, and tells the navigator what has come of that.
    ///
    /// Fails if a value is not finite, the time is negative, or the follower's place is of another map.
    pub fn sense<F: Piloted>(
        &mut self,
        navigator: &mut Navigator<F>,
        map: &Map<'_>,
        (feet, is_grounded): ([f32; 3], bool),
        seconds: f32,
    ) -> Result<(), BadInput> {
        BadInput::check_place("position", feet)?;
        BadInput::check_amount("time step", seconds)?;
        let [before, now] = [self.feet, feet].map(|point| map.frame.local(point));
        let moved = now.at - before.at;
        let is_pushed = moved.distance(self.told.0) > self.told.0.length() + PUSH_RADII * map.meta.radius;
        self.feet = feet;
        self.sense_support(now.height - before.height, is_grounded);
        let refused = if is_pushed { 0.0 } else { moved.distance(self.told.0).min(self.told.0.length()) };
        self.stall.sense(map, now.at, refused, seconds);
        self.told = (Vec2::ZERO, 0.0);

        let place = ground_under(map, &navigator.follower().place(), feet)?;
        if self.phase.flight.is_some() {
            self.sense_flight(navigator, map, place, is_pushed, seconds);
        } else if let Some(place) = place.filter(|_| self.is_supported || self.is_on_map()) {
            navigator.follower_mut().set_place(place);
            if self.phase.way_back.take().is_some() {
                self.set_out_again(navigator);
            }
        } else {
            self.sense_way_back(navigator, map, seconds);
        }
        if self.needs_detour && self.has_run_out_of_ways(map) {
            self.needs_detour = false;
            navigator.give_up(Blockage::Stuck);
        }
        self.retry_in_time(navigator, map, seconds);
        let is_lost = navigator.blockage() == Some(Blockage::OffMap);
        navigator.follower_mut().set_away(!self.is_on_map() && !is_lost);
        Ok(())
    }

    /// A controller may say that it is grounded when it only brushes a wall, or has yet to fall the last little way.
    fn sense_support(&mut self, risen: f32, is_grounded: bool) {
        let told = self.told.1;
        if told > 0.0 && risen < FREE_FALL * told {
            self.rise_speed = 0.0;
        }
        let has_fallen_freely = told < 0.0 && (risen - told).abs() < FREE_FALL * -told;
        self.is_supported = is_grounded && self.rise_speed <= 0.0 && !has_fallen_freely;
        // A body that is wedged gathers no speed either.
        if self.is_supported || told < 0.0 && risen > FREE_FALL * told {
            self.rise_speed = 0.0;
        }
    }

    /// Whether it stands, or is wedged so that it cannot fall although its controller finds no ground.
    fn is_held_up(&self) -> bool {
        self.is_supported || self.rise_speed == 0.0
    }

    pub(super) fn set_out_again<F: Piloted>(&mut self, navigator: &mut Navigator<F>) {
        navigator.start_again();
        self.needs_detour = !self.snags.is_empty() || !self.barred.is_empty();
    }

    fn retry_in_time<F: Piloted>(&mut self, navigator: &mut Navigator<F>, map: &Map<'_>, seconds: f32) {
        if !matches!(navigator.blockage(), Some(Blockage::Stuck | Blockage::OffMap)) {
            self.given_up = None;
            return;
        }
        let (place, waited) = self.given_up.get_or_insert((self.feet, 0.0));
        *waited += seconds;
        let is_resting = self.phase.way_back.as_ref().is_none_or(WayBack::is_exhausted);
        if is_resting && (*waited > RETRY_SECONDS || distance(*place, self.feet) > RETRY_RADII * map.meta.radius) {
            self.given_up = None;
            self.forget();
            match &mut self.phase.way_back {
                Some(way_back) => *way_back = WayBack::default(),
                None => navigator.start_again(),
            }
        }
    }

    fn has_run_out_of_ways(&self, map: &Map<'_>) -> bool {
        let here = self.snags.iter().filter(|snag| distance(snag.position, self.feet) <= RETRY_RADII * map.meta.radius);
        self.snags.len() + self.barred.len() >= MOST_SNAGS || here.count() >= MOST_SNAGS_AT_ONE_PLACE
    }

    /// The velocity to give the body for a frame of some seconds, with gravity. `walk` is the level one that its route asks
    /// for, at `place`.
    pub fn velocity(&mut self, map: &Map<'_>, place: &Location, walk: [f32; 3], seconds: f32) -> [f32; 3] {
        let feet = map.frame.local(self.feet);
        let level = match (&self.phase.flight, &self.phase.way_back) {
            _ if seconds == 0.0 => Vec2::ZERO,
            (Some(flight), _) => self.fly(map, flight, seconds),
            (_, Some(_)) => self.head_back(map, place, seconds),
            _ => self.walk_on(map, place, feet, map.up().horizontal(walk)),
        };
        // The mean over the frame, so that an arc does not depend on the frame rate.
        let gained = if self.is_supported { 0.0 } else { self.motor.gravity() * seconds };
        let rise_speed = self.rise_speed - gained / 2.0;
        self.rise_speed -= gained;
        self.told = (level * seconds, rise_speed * seconds);
        map.up().from_y_up(level.at_height(rise_speed))
    }

    fn walk_on(&mut self, map: &Map<'_>, place: &Location, feet: LocalPoint, walk: Vec2) -> Vec2 {
        let Some(way) = walk.unit() else { return walk };
        match self.is_held_up().then(|| self.stall.remedy(map, way)).flatten() {
            Some(Remedy::Hop(height)) => self.jump(self.motor.speed_to_rise(height)),
            Some(Remedy::GiveUp) => {
                let ahead = LocalPoint::new(feet.at + way * (SNAG_RADII * map.meta.radius), feet.height);
                self.snags.push(Body { position: map.frame.game(ahead), clearance: SNAG_RADII * map.meta.radius });
                self.needs_detour = true;
            }
            None => {}
        }
        self.stall.veer(map, Some(place), walk)
    }

    fn jump(&mut self, rise_speed: f32) {
        self.rise_speed = rise_speed;
        self.is_supported &= rise_speed == 0.0;
    }
}

/// The place on the map that a body is at or over, if it was at `last` a frame ago.
fn ground_under(map: &Map<'_>, last: &Location, feet: [f32; 3]) -> Result<Option<Location>, BadInput> {
    let local = map.frame.local(feet);
    let is_under = |place: &Location| {
        let depth = place.local.height - local.height;
        place.local.at.distance(local.at) <= ON_MAP_RADII * map.meta.radius
            && depth <= map.meta.step + HEIGHT_SLACK * map.meta.height
    };
    match map.track(last, feet) {
        Ok(place) => Ok(Some(place).filter(is_under).or_else(|| map.locate(feet).ok().filter(is_under))),
        Err(crate::PathError::BadInput(cause @ BadInput::OtherMap(_))) => Err(cause),
        Err(_) => Ok(None),
    }
}
