//! Where a member stands, and the way that its route leads from there. Its navigator tells this part what to do.

use alloc::boxed::Box;
use alloc::vec::Vec;

use navcore::format::Saved;
use navcore::geometry::Vec2;
use navcore::{BadInput, Filter, Follower, Location, Map, PortalId, Route, Steer, Steering, Up};

use super::crossing::Crossing;
use crate::{Profile, Unit};

/// A unit near a turn looks along its route each time that it could have walked this many of its radii.
const LOOK_RADII: f32 = 0.7;
/// On a straight it looks this many seconds apart, or sooner if others have turned it that many radii aside.
const LOOK_SECONDS: f32 = 0.7;

#[derive(Clone, Debug)]
pub(crate) struct Course {
    /// While it is in a portal, this is where it will come out.
    pub place: Location,
    pub up: Up,
    pub(super) stopping_distance: f32,
    pub ahead: Ahead,
    /// Whether physics has its body in the air, or off the map.
    pub(super) is_away: bool,
    /// These two are seldom read, and are boxed so that many members fit in the cache.
    pub(super) steering: Option<Box<Steering>>,
    pub(super) crossing: Option<Box<Crossing>>,
}

/// What a member saw when it last looked along its route, carried forward as it has moved since.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ahead {
    /// A unit vector, or zero if it has nowhere to go or is waiting at a portal.
    pub way: Vec2,
    /// The distance to the next turn, and to the end of the route.
    pub straight: f32,
    pub distance_left: f32,
    /// How far short of that it stops.
    short: f32,
    /// Whether it has no route, and is walking out from under an obstacle or off closed ground.
    pub is_leaving: bool,
    /// The custom portal that its present walk ends at, and whether that takes one unit at a time.
    pub queue: Option<PortalId>,
    pub is_single_file: bool,
    until_look: f32,
    /// How far it has been turned from its way since it last looked.
    strayed: f32,
}

navcore::saved!(Ahead { way, straight, distance_left, short, is_leaving, queue, is_single_file, until_look, strayed });

impl Ahead {
    /// Lets some seconds pass, and returns whether it should look along its route again.
    #[inline]
    pub(super) fn is_due(&mut self, unit: &Unit, seconds: f32) -> bool {
        self.until_look -= seconds;
        self.until_look <= 0.0 || self.strayed > LOOK_RADII * unit.radius
    }

    pub(super) fn look_soon(&mut self) {
        self.until_look = 0.0;
    }

    /// How much further it goes.
    #[inline]
    pub(crate) fn distance_to_stop(&self) -> f32 {
        (self.distance_left - self.short).max(0.0)
    }

    /// `beyond` is how far its goal is past the end of its route, and `short` is how far short of the goal it stops.
    pub(super) fn see(&mut self, steer: &Steer, [beyond, short]: [f32; 2], up: Up, unit: &Unit) {
        self.way = up.horizontal(steer.direction());
        self.straight = steer.straight();
        self.distance_left = steer.distance_left() + beyond;
        self.short = short;
        let to_go = self.distance_to_stop();
        let clear = (self.straight - 2.0 * unit.radius).min(LOOK_SECONDS * unit.speed).max(LOOK_RADII * unit.radius);
        self.until_look = clear.min(self.straight.min(to_go) / 2.0) / unit.speed;
        self.strayed = 0.0;
    }

    /// Takes note of a move, which has taken it `aside` from where it was expected.
    #[inline]
    pub(super) fn advance(&mut self, by: Vec2, aside: f32) {
        let gained = by.dot(self.way);
        self.straight = (self.straight - gained).max(0.0);
        self.distance_left = (self.distance_left - gained).max(0.0);
        self.strayed += aside;
    }
}

impl Course {
    pub(super) fn new(place: Location, up: Up, unit: &Unit) -> Self {
        Self {
            place,
            up,
            stopping_distance: unit.handling.range(),
            ahead: Ahead::default(),
            is_away: false,
            steering: None,
            crossing: None,
        }
    }

    pub(super) fn save(&self, out: &mut Vec<u8>) {
        (self.place, self.ahead, self.steering.is_some(), self.crossing.is_some()).save(out);
        self.is_away.save(out);
        self.steering.iter().for_each(|steering| steering.save(out));
        self.crossing.iter().for_each(|crossing| crossing.save(out));
    }

    pub(super) fn load(input: &mut &[u8], profile: &Profile<'_>, unit: &Unit) -> Option<Self> {
        let (place, ahead, has_steering, has_crossing) = Saved::load(input)?;
        let mut course = Self { ahead, is_away: Saved::load(input)?, ..Self::new(place, profile.map.up(), unit) };
        if has_steering {
            course.steering = Some(Box::new(Steering::load(input, profile.map)?));
        }
        if has_crossing {
            course.crossing = Some(Box::new(Crossing::load(input, profile)?));
        }
        Some(course)
    }
}

impl Follower for Course {
    #[inline]
    fn next_stop(&self) -> [f32; 3] {
        self.place.position()
    }

    fn follow(&mut self, _: &Map<'_>, route: Route) -> Result<(), BadInput> {
        self.ahead = Ahead { distance_left: route.length(), ..Ahead::default() };
        self.steering = Some(Box::new(Steering::new(route)?));
        Ok(())
    }

    fn head_for(&mut self, map: &Map<'_>, point: [f32; 3]) -> Result<(), BadInput> {
        // A member moves only over the ground, so one whose ground has gone is put back on it.
        if map.track(&self.place, self.place.position()).is_err() && map.way_out(self.place.position())?.is_none() {
            self.place = map.locate_again(point)?;
        }
        let way = self.up.horizontal(point) - self.up.horizontal(self.place.position());
        let straight = way.length();
        self.ahead = Ahead { way: way.unit().unwrap_or_default(), straight, is_leaving: true, ..Ahead::default() };
        Ok(())
    }

    fn stand(&mut self) {
        self.steering = None;
        self.ahead = Ahead::default();
    }

    /// Others push it about, so one that is leaving wants to be told the way again in every step.
    #[inline]
    fn has_finished(&self) -> bool {
        self.steering.is_none() && self.crossing.is_none() && !self.is_away
    }

    fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool {
        self.steering.iter().all(|steering| steering.is_valid(map, filter))
    }

    fn stopping_distance(&self) -> f32 {
        self.stopping_distance
    }
}
