//! Walking a round of waypoints.

use alloc::vec::Vec;

use super::{Context, Mover, Status};
use crate::BadInput;

/// One stop of a [`Patrol`].
#[derive(Clone, Debug)]
pub struct Waypoint {
    point: [f32; 3],
    wait: f32,
}

crate::saved!(Waypoint { point, wait });

impl Waypoint {
    /// A point to pass, with no wait.
    pub const fn new(point: [f32; 3]) -> Self {
        Self { point, wait: 0.0 }
    }

    /// Waits there for this many seconds.
    #[must_use]
    pub fn wait(self, seconds: f32) -> Self {
        Self { wait: seconds, ..self }
    }
}

/// Visits waypoints in a loop or back and forth, and waits at each.
#[derive(Clone, Debug)]
pub struct Patrol {
    waypoints: Vec<Waypoint>,
    turns_back: bool,
    /// How many waypoints it has left behind in this round, and how long it has waited at the next.
    passed: usize,
    waited: f32,
}

crate::saved!(Patrol { waypoints, turns_back, passed, waited });
crate::agent::saved_as_a_record!(Patrol, b"PTRL", |it: &Self| Self::new(it.waypoints.clone()).is_ok()
    && it.passed <= 2 * (it.waypoints.len() - 1));

impl Patrol {
    /// A loop through waypoints. An empty list is an error.
    pub fn new(waypoints: impl IntoIterator<Item = Waypoint>) -> Result<Self, BadInput> {
        let waypoints: Vec<Waypoint> = waypoints.into_iter().collect();
        waypoints.first().ok_or(BadInput::Empty("list of waypoints"))?;
        for &Waypoint { point, wait } in &waypoints {
            BadInput::check_place("waypoint", point)?;
            BadInput::check_amount("wait", wait)?;
        }
        Ok(Self { waypoints, turns_back: false, passed: 0, waited: 0.0 })
    }

    /// Goes back through the waypoints from the last, and not straight to the first.
    #[must_use]
    pub fn back_and_forth(self) -> Self {
        Self { turns_back: true, ..self }
    }

    /// The place in the list of the waypoint that it is heading for or waiting at.
    pub fn waypoint(&self) -> usize {
        self.passed.min(2 * (self.waypoints.len() - 1) - self.passed)
    }

    /// Call this each frame. It has arrived while it waits. A waypoint that is blocked is waited for, then passed over.
    pub fn update(&mut self, mover: &mut dyn Mover, context: &mut Context<'_>) -> Result<Status, BadInput> {
        let Waypoint { point, wait } = self.waypoints[self.waypoint()];
        let status = mover.go_to(point)?;
        if status != Status::Moving {
            self.waited += context.seconds;
            if self.waited >= wait {
                let round = if self.turns_back { 2 * (self.waypoints.len() - 1) } else { self.waypoints.len() };
                self.passed = (self.passed + 1) % round.max(1);
                self.waited = 0.0;
            }
        }
        Ok(status)
    }
}
