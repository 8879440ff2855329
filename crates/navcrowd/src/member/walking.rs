//! The velocity that a member on the ground wants, and what it makes of how it really moved.

use alloc::vec::Vec;

use navcore::geometry::Vec2;
use navcore::{Body, Location};

use super::Member;
use crate::Unit;
use crate::headway::Headway;

/// A unit that backs away goes one radius in this many seconds, and then waits.
const BACKING_SECONDS: f32 = 0.3;

/// How a unit is moving.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gait {
    pub heading: Vec2,
    /// How it really moved in the last step, and over the last update.
    pub velocity: Vec2,
    pub mean_velocity: Vec2,
    /// How its own legs moved it in the last step, before any push.
    pub stride: Vec2,
    /// The velocities that it has lately chosen, smoothed.
    pub intent: Vec2,
    /// The velocity that it would have if nothing had ever been in its way.
    pub free: Vec2,
}

/// The velocity that a unit last chose to avoid its neighbours. It is kept for a while if little changes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice {
    pub velocity: Vec2,
    /// The velocity that it then wanted.
    pub wanted: Vec2,
    pub seconds_left: f32,
}

/// Whether a unit is held up, and by what.
#[derive(Clone, Debug, Default)]
pub(crate) struct Jam {
    pub headway: Headway,
    pub hindrance: Hindrance,
    /// Whether it is about to walk into a body that stands still.
    pub faces_body: bool,
    /// Whether it has come up to another in the queue for a custom portal.
    pub is_behind_another: bool,
    pub meets_wall: bool,
    /// Whether it has turned sideways, to pass another where walls leave too little room.
    pub is_sidling: bool,
    /// The seconds until it may look for another way.
    pub until_rethink: f32,
    /// The seconds since it began to back away from things that the game has stopped moving.
    pub backing: Option<f32>,
    /// If it has been pushed onto ground that costs more than its route does: the nearest place outside that.
    pub verge: Option<Location>,
    /// The seconds until it looks again whether the ground round its goal is full.
    pub until_count: f32,
    /// The gaps beside standing bodies that it has planned through, and then has not fitted.
    pub tight_gaps: Vec<Body>,
}

/// What a unit that is held up has just in front of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hindrance {
    #[default]
    None,
    /// A unit that is going nowhere, or is waiting at a portal.
    Bystander,
    /// One that holds its position, is in a portal, or is something that the game has stopped moving.
    Guard,
}

/// A unit's stay at its goal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rest {
    pub settled: Option<Settled>,
    /// How often it has lately walked back there.
    pub returns: u8,
}

/// What is known of a unit that has come to rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settled {
    /// How far from the goal it stopped.
    pub distance: f32,
    /// The seconds since it last moved.
    pub at_rest: f32,
}

navcore::saved!(Gait { heading, velocity, mean_velocity, stride, intent, free });
navcore::saved!(Choice { velocity, wanted, seconds_left });
navcore::saved!(Jam {
    headway,
    hindrance,
    faces_body,
    is_behind_another,
    meets_wall,
    is_sidling,
    until_rethink,
    backing,
    verge,
    until_count,
    tight_gaps
});
navcore::saved!(Rest { settled, returns });
navcore::saved!(Settled { distance, at_rest });
navcore::saved!(
    enum Hindrance {
        None,
        Bystander,
        Guard,
    }
);

impl Member {
    /// Whether it is trying to get somewhere.
    #[inline]
    pub(crate) fn is_going(&self) -> bool {
        match self.control.driven {
            Some(velocity) => velocity != Vec2::ZERO,
            None => self.course().ahead.is_leaving || self.is_walking() && !self.control.is_paused,
        }
    }

    /// Whether nothing may move it.
    #[inline]
    pub(crate) fn is_rooted(&self) -> bool {
        self.navigator.is_stranded() || self.control.is_holding && !self.is_going()
    }

    pub(super) fn look_again(&mut self) {
        self.navigator.follower_mut().ahead.look_soon();
        self.choice.seconds_left = 0.0;
    }

    pub(super) fn alignment(&self) -> f32 {
        self.unit.handling.alignment(self.gait.heading, self.course().ahead.way)
    }

    pub(super) fn wanted_speed(&self) -> f32 {
        let Unit { speed, handling, .. } = self.unit;
        let ahead = &self.course().ahead;
        if ahead.is_leaving {
            speed * self.alignment()
        } else if self.is_walking() && !self.control.is_paused {
            (speed * self.alignment()).min(handling.approach(0.0, ahead.distance_to_stop()))
        } else {
            0.0
        }
    }

    /// The speed that it wants for some seconds. One that stepped past a take-off or a narrow mouth could go to and fro
    /// across it for ever.
    #[inline]
    pub(super) fn speed_for(&self, seconds: f32) -> f32 {
        let ahead = &self.course().ahead;
        let to_go = if ahead.is_leaving { f32::INFINITY } else { ahead.distance_to_stop() };
        self.wanted_speed().min(ahead.straight.min(to_go) / seconds)
    }

    /// The velocity that it would have for a step, with nobody in the way.
    #[inline]
    pub(crate) fn wanted(&self, seconds: f32) -> Vec2 {
        self.control.driven.unwrap_or_else(|| match self.jam.backing {
            None if self.jam.is_behind_another => Vec2::ZERO,
            None => self.course().ahead.way * self.speed_for(seconds),
            Some(so_far) if so_far < BACKING_SECONDS => {
                self.gait.heading * -self.unit.speed.min(self.unit.radius / BACKING_SECONDS)
            }
            Some(_) => Vec2::ZERO,
        })
    }

    /// Whether the game says where it is and what it wants.
    pub(crate) fn is_driven(&self) -> bool {
        self.control.driven.is_some()
    }

    /// Takes note of how it really moved in a step.
    #[inline]
    pub(crate) fn moved(&mut self, by: Vec2, seconds: f32) {
        let free = self.gait.free;
        self.gait.velocity = by * (1.0 / seconds);
        let ahead = &mut self.navigator.follower_mut().ahead;
        let expected = ahead.way * by.dot(ahead.way).max(free.dot(ahead.way) * seconds);
        ahead.advance(by, by.distance(expected));
        let ahead = *ahead;
        if !self.is_going() {
            // The wait between two routes is no rest.
            if !self.is_planning() && !self.navigator.has_waypoints() {
                self.jam.headway.rest();
            }
            return;
        }
        let toward = self.control.driven.and_then(Vec2::unit).unwrap_or(ahead.way);
        if toward == Vec2::ZERO && self.take_off().is_some() || self.jam.is_behind_another {
            return self.jam.headway.queue();
        }
        // It looks where it is going, but backs away from others.
        let stride = self.gait.stride;
        let facing = if stride.dot(toward) > 0.0 { stride + toward * (self.unit.speed / 4.0) } else { toward };
        self.gait.heading = self.unit.handling.turn(self.gait.heading, facing.unit().unwrap_or(toward), seconds);
        let left = if ahead.is_leaving { ahead.straight } else { self.distance_left().unwrap_or(f32::INFINITY) };
        let per_radius = 1.0 / self.unit.radius;
        self.jam.headway.count(
            self.gait.velocity.dot(toward),
            free.dot(toward),
            by * per_radius,
            left * per_radius,
            seconds,
        );
    }

    /// Counts step number `step`, from 1, of an update's `steps`.
    #[inline]
    pub(crate) fn end_step(&mut self, step: u32, steps: u32) {
        let so_far = if step == 1 { Vec2::ZERO } else { self.gait.mean_velocity };
        self.gait.mean_velocity = so_far + self.gait.velocity * (1.0 / steps as f32);
    }
}
