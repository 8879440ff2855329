//! The velocity that a member on the ground wants, and what it makes of how it really moved.

use navcore::geometry::Vec2;

use super::Member;
use crate::Unit;

/// What a unit that is held up has just in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hindrance {
    None,
    /// A unit that is going nowhere, or is waiting at a portal.
    Bystander,
    /// One that holds its position, or something that the game moves.
    Guard,
}

navcore::saved!(
    enum Hindrance {
        None,
        Bystander,
        Guard,
    }
);

impl Member {
    /// Whether it is trying to get somewhere.
    pub(crate) fn is_going(&self) -> bool {
        self.driven.map_or(self.is_leaving || self.is_walking && !self.is_paused, |velocity| velocity != Vec2::ZERO)
    }

    /// Whether nothing may move it.
    pub(crate) fn is_rooted(&self) -> bool {
        self.is_stranded || self.is_holding && !self.is_going()
    }

    pub(super) fn alignment(&self) -> f32 {
        self.unit.handling.alignment(self.heading, self.way)
    }

    pub(super) fn wanted_speed(&self) -> f32 {
        let Unit { speed, handling, .. } = self.unit;
        match (self.is_leaving, self.is_walking && !self.is_paused) {
            (true, _) => speed * self.alignment(),
            (false, true) => (speed * self.alignment()).min(handling.approach(0.0, handling.to_go(self.distance_left))),
            (false, false) => 0.0,
        }
    }

    /// The velocity that it would have for a step, with nobody in the way.
    #[inline]
    pub(crate) fn wanted(&self, seconds: f32) -> Vec2 {
        // One that stepped past a take-off or a narrow mouth could go to and fro across it for ever.
        let reach = if self.is_leaving {
            self.straight
        } else {
            self.straight.min(self.unit.handling.to_go(self.distance_left))
        };
        self.driven.unwrap_or_else(|| self.way * self.wanted_speed().min(reach / seconds))
    }

    /// Takes note of how it really moved in a step.
    #[inline]
    pub(crate) fn moved(&mut self, by: Vec2, seconds: f32) {
        let free = self.free;
        self.velocity = by * (1.0 / seconds);
        self.strayed += by.distance(self.way * by.dot(self.way).max(free.dot(self.way) * seconds));
        self.advance_along(by);
        if !self.is_going() {
            return self.headway.rest();
        }
        let toward = self.driven.and_then(Vec2::unit).unwrap_or(self.way);
        if toward == Vec2::ZERO {
            return self.headway.queue();
        }
        // It looks where it is going, but backs away from others.
        let facing =
            if self.stride.dot(toward) > 0.0 { self.stride + toward * (self.unit.speed / 4.0) } else { toward };
        self.heading = self.unit.handling.turn(self.heading, facing.unit().unwrap_or(toward), seconds);
        let left = match (self.is_leaving, self.is_walking) {
            (true, _) => self.straight,
            (false, true) => self.distance_left,
            (false, false) => f32::INFINITY,
        };
        self.headway.count([self.velocity.dot(toward), free.dot(toward)], left / self.unit.radius, seconds);
    }

    pub(super) fn advance_along(&mut self, by: Vec2) {
        let gained = by.dot(self.way);
        self.straight = (self.straight - gained).max(0.0);
        self.distance_left = (self.distance_left - gained).max(0.0);
    }

    /// Counts a step, which is the `first` or the `last` of an update, or both or neither. It is a `share` of that.
    #[inline]
    pub(crate) fn end_step(&mut self, [is_first, is_last]: [bool; 2], share: f32) {
        self.mean_velocity = if is_first { Vec2::ZERO } else { self.mean_velocity } + self.velocity * share;
        if is_last {
            self.driven = None;
        }
    }
}
