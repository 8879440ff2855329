//! Answers the page's requests about its crowd. Points come and go in the page's axes.
//!
//! Time passes only when the page asks for a step, so a crowd that nobody is watching costs nothing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use navcore::behaviour::Status;
use serde::{Deserialize, Serialize};

use super::http::{CONFLICT, Response};
use super::population::Population;
use super::routes::bad_request;
use super::scene::Scene;
use crate::values::Point;

/// As in page/index.html.
const MOST_UNITS: usize = 10_000;
/// Bounds the work of one request.
const LONGEST_STEP_SECONDS: f32 = 1.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    /// Any number, so that a wrong one is told the limits.
    count: f64,
    closed: Vec<String>,
}

/// Names a crowd, so that one page cannot step or stop another's.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Handle {
    id: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    id: u64,
    /// The bake that the page shows, to which `goal`, `closed`, `crates` and the answer belong.
    version: u64,
    seconds: f32,
    goal: Option<Point>,
    closed: Vec<String>,
    #[serde(default)]
    crates: Vec<Point>,
}

#[derive(Serialize)]
pub(super) struct Sighting {
    position: Point,
    status: &'static str,
}

/// The server's one crowd, and the id that was last given out.
#[derive(Default)]
pub(super) struct Running(Mutex<(u64, Option<Population>)>);

impl Running {
    /// Replaces the crowd.
    pub(super) fn start(&self, Start { count, closed }: Start, scene: Arc<Scene>) -> Result<Handle, Response> {
        if count.fract() != 0.0 || !(1.0..=MOST_UNITS as f64).contains(&count) {
            return Err(bad_request(format!(
                "a crowd has a whole number of units from 1 to {MOST_UNITS}, not {count}"
            )));
        }
        scene.filter(&closed).map_err(bad_request)?;
        let population = Population::new(scene, count as usize, &closed).map_err(bad_request)?;
        let mut running = self.lock();
        *running = (running.0 + 1, Some(population));
        Ok(Handle { id: running.0 })
    }

    /// `None` if the page shows a bake that is gone. It will soon have the latest.
    pub(super) fn step(&self, step: Step, latest: Arc<Scene>) -> Result<Option<Vec<Sighting>>, Response> {
        let Step { id, version, seconds, goal, closed, crates } = step;
        if !(0.0..=LONGEST_STEP_SECONDS).contains(&seconds) {
            return Err(bad_request(format!("a step is from 0 to {LONGEST_STEP_SECONDS} seconds, not {seconds}")));
        }
        if !(1..=latest.version).contains(&version) {
            return Err(bad_request(format!("there is no bake {version}; the latest is {}", latest.version)));
        }
        let (last_id, population) = &mut *self.lock();
        let gone = || Response::refusal(CONFLICT, "this crowd was stopped, or another page has started one");
        let population = population.as_mut().filter(|_| id == *last_id).ok_or_else(gone)?;
        if version != population.scene.version {
            if version != latest.version {
                return Ok(None);
            }
            *population = population.moved_to(latest, &closed).map_err(bad_request)?;
        }
        let (axes, filter) = (population.scene.axes, population.scene.filter(&closed).map_err(bad_request)?);
        population.crates.arrange(&population.scene, &crates).map_err(bad_request)?;
        population.step(goal.map(|goal| axes.to_game(goal)), &filter, seconds).map_err(bad_request)?;
        let sight = |(feet, status)| Sighting { position: axes.to_page(feet), status: status_name(status) };
        Ok(Some(population.units().map(sight).collect()))
    }

    /// A crowd that has gone already is no error.
    pub(super) fn stop(&self, Handle { id }: Handle) {
        let (last_id, population) = &mut *self.lock();
        population.take_if(|_| id == *last_id);
    }

    fn lock(&self) -> MutexGuard<'_, (u64, Option<Population>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Arrived => "arrived",
        Status::Blocked => "blocked",
        _ => "moving",
    }
}
