//! Sends a unit to a thing, and stops it once it is in range.

use super::{Activity, Follower, Navigator};
use crate::agent::Status;
use crate::{Map, Target};

impl<F: Follower> Navigator<F> {
    /// Sends it to the place in range of a target that it can reach soonest. The target may move in every frame.
    ///
    /// It has arrived for as long as it is in range, and sets out again if it is pushed or left out of range.
    pub fn approach(&mut self, target: &Target) -> Status {
        // An answer is known by its goal, so one for another order at the same place must not be taken.
        if self.goal() == Some(target.middle) && self.target() != Some(target) {
            self.stop();
        }
        self.state.order.is_target_implied = false;
        if self.target() != Some(target) {
            if self.state.order.target.replace(target.clone()).is_none() {
                self.state.order.detour = None;
            }
            self.move_goal(target.middle);
        }
        self.status()
    }

    /// What it is getting in range of. That is also a goal that it cannot reach, if there is ground within its stopping
    /// distance of that and it [goes as near as it can](Self::set_partial).
    #[inline]
    pub fn target(&self) -> Option<&Target> {
        self.state.order.target.as_ref()
    }

    /// The target that it was given by [`approach`](Self::approach).
    pub fn ordered_target(&self) -> Option<&Target> {
        self.target().filter(|_| !self.state.order.is_target_implied)
    }

    /// Notes that the planner has found a place within its stopping distance of a goal that it cannot reach.
    pub(super) fn imply_target(&mut self) {
        if let (Some(goal), None) = (self.goal(), self.target()) {
            self.state.order.target = Target::point(goal, self.follower.stopping_distance()).ok();
            self.state.order.is_target_implied = true;
        }
    }

    /// Stops a unit that has come in range, and sends one back that has left it.
    #[inline]
    pub(super) fn keep_in_range(&mut self, map: &Map<'_>) {
        let Some(target) = self.target() else { return };
        let feet = self.follower.next_stop();
        let is_in_range = match self.state.activity {
            // It goes well inside, so that the least push does not take it out again.
            Activity::Following => target.on(map).contains(map.frame.local(feet)),
            Activity::Standing => target.is_in_range(map, feet),
            Activity::Leaving | Activity::Stranded => return,
        };
        match (is_in_range, self.status() == Status::Arrived) {
            (true, false) => self.end_with(None),
            (false, true) => self.plan_again(),
            _ => {}
        }
    }
}
