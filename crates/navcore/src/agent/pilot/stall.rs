//! Notices a body that physics holds back, and tries one remedy after another: to hop, to veer and to back off.

use crate::geometry::Vec2;
use crate::{Filter, Location, Map};

/// A body has stalled if it stays within this many agent radii of one place, while physics refuses it moves of so many. It
/// has that many seconds first, since it may only be slow to speed up.
const STAY_RADII: f32 = 1.5;
const REFUSED_RADII: f32 = 3.5;
const STALL_SECONDS: f32 = 0.4;
/// It is past the trouble once it is this many agent radii from there.
const CLEAR_RADII: f32 = 5.0;
/// A hop is this many steps high.
const HOP_STEPS: f32 = 1.3;

/// One thing to try. Its direction is given along the body's way and to the left of that, in agent radii.
struct Attempt {
    along: f32,
    left: f32,
    hops: bool,
}

const ATTEMPTS: [Attempt; 8] = [
    Attempt { along: 0.5, left: 1.0, hops: false },
    Attempt { along: 0.5, left: -1.5, hops: false },
    Attempt { along: 0.0, left: 0.0, hops: true },
    Attempt { along: -1.0, left: 2.0, hops: false },
    Attempt { along: 1.0, left: 0.5, hops: true },
    Attempt { along: -1.0, left: -2.5, hops: false },
    Attempt { along: 1.0, left: -0.5, hops: true },
    Attempt { along: -2.0, left: 0.0, hops: true },
];

#[derive(Clone, Debug, Default)]
pub(super) struct Stall {
    stay: Stay,
    /// Where the trouble began, and how many remedies it has tried there.
    origin: Vec2,
    attempts: u8,
    at: Vec2,
    /// What is left of a move aside, and the seconds of the last frame.
    aside: Vec2,
    seconds: f32,
}

/// A time for which a body has kept near one place.
#[derive(Clone, Debug, Default)]
struct Stay {
    place: Vec2,
    seconds: f32,
    refused: f32,
}

crate::saved!(Stay { place, seconds, refused });
crate::saved!(Stall { stay, origin, attempts, at, aside, seconds });

pub(super) enum Remedy {
    /// To this height.
    Hop(f32),
    GiveUp,
}

impl Stall {
    /// Takes note of a frame that has brought the body to a point, and in which physics has `refused` it some distance.
    pub(super) fn sense(&mut self, map: &Map<'_>, at: Vec2, refused: f32, seconds: f32) {
        if at.distance(self.stay.place) > STAY_RADII * map.meta.radius {
            self.stay = Stay { place: at, ..Stay::default() };
        }
        self.stay.refused += refused;
        self.stay.seconds += if refused > 0.0 { seconds } else { 0.0 };
        self.at = at;
        self.seconds = seconds;
        if at.distance(self.origin) > CLEAR_RADII * map.meta.radius {
            self.attempts = 0;
        }
    }

    /// Begins the next remedy if it has stalled on its `way`, and returns any part of that which is not a move aside.
    pub(super) fn remedy(&mut self, map: &Map<'_>, way: Vec2) -> Option<Remedy> {
        let has_stalled = self.stay.seconds > STALL_SECONDS && self.stay.refused > REFUSED_RADII * map.meta.radius;
        if !has_stalled || self.aside != Vec2::ZERO {
            return None;
        }
        self.stay = Stay { place: self.at, ..Stay::default() };
        if self.attempts == 0 {
            self.origin = self.at;
        }
        let Some(attempt) = ATTEMPTS.get(usize::from(self.attempts)) else {
            self.attempts = 0;
            return Some(Remedy::GiveUp);
        };
        self.attempts += 1;
        self.aside = (way * attempt.along + way.left() * attempt.left) * map.meta.radius;
        attempt.hops.then_some(Remedy::Hop(HOP_STEPS * map.meta.step))
    }

    /// The velocity to walk at in place of `walk`. If the body has a place on the map, a move aside keeps to the map.
    pub(super) fn veer(&mut self, map: &Map<'_>, place: Option<&Location>, walk: Vec2) -> Vec2 {
        if self.aside == Vec2::ZERO {
            return walk;
        }
        let stride = self.aside.at_most(walk.length() * self.seconds);
        let toward = place.and_then(|place| {
            let to = map.frame.game(crate::geometry::LocalPoint::new(self.at + self.aside, place.local.height));
            Some(map.slide(place, to, &Filter::new()).ok()?.local.at - self.at)
        });
        let direction = toward.unwrap_or(self.aside).at_most(stride.length());
        self.aside = self.aside - stride;
        self.stay = Stay { place: self.at, ..Stay::default() };
        direction * (1.0 / self.seconds)
    }
}
