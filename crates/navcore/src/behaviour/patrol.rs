//! Walking a round of waypoints.

use alloc::vec::Vec;

use super::{Mover, Status};
use crate::BadInput;

/// Visits waypoints in a loop or back and forth, and waits at each.
#[derive(Clone, Debug)]
pub struct Patrol {
    waypoints: Vec<([f32; 3], f32)>,
    turns_back: bool,
    /// How many waypoints it has left behind in this round, and how long it has waited at the next.
    passed: usize,
    waited: f32,
}

impl Patrol {
    /// A loop through waypoints, each with its wait in seconds. An empty list is an error.
    pub fn new(waypoints: &[([f32; 3], f32)]) -> Result<Self, BadInput> {
        waypoints.first().ok_or(BadInput::OutOfRange("number of waypoints"))?;
        for &(point, wait) in waypoints {
            BadInput::check_place("waypoint", point)?;
            BadInput::check_amount("wait", wait)?;
        }
        Ok(Self { waypoints: waypoints.into(), turns_back: false, passed: 0, waited: 0.0 })
    }

    /// Goes back through the waypoints from the last, and not straight to the first.
    pub fn back_and_forth(self) -> Self {
        Self { turns_back: true, ..self }
    }

    /// The place in the list of the waypoint that it is heading for or waiting at.
    pub fn waypoint(&self) -> usize {
        self.passed.min(2 * (self.waypoints.len() - 1) - self.passed)
    }

    /// Call this each frame. It has arrived while it waits. A waypoint that is blocked is waited for, then passed over.
    pub fn update(&mut self, mover: &mut dyn Mover, seconds: f32) -> Result<Status, BadInput> {
        BadInput::check_amount("time step", seconds)?;
        let (point, wait) = self.waypoints[self.waypoint()];
        let status = mover.go_to(point)?;
        if status != Status::Moving {
            self.waited += seconds;
            if self.waited >= wait {
                let round = if self.turns_back { 2 * (self.waypoints.len() - 1) } else { self.waypoints.len() };
                (self.passed, self.waited) = ((self.passed + 1) % round.max(1), 0.0);
            }
        }
        Ok(status)
    }
}
