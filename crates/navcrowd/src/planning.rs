//! Runs the searches of each profile's units, and spreads a rush of them evenly over the updates.

use alloc::vec::Vec;

use navcore::{Map, Planner};

use crate::Profile;

// These set the budget, unless the game has set its own.

/// The aim is to answer a queue of any length within this many seconds.
const DEADLINE_SECONDS: f32 = 0.95;
/// This much searching is always allowed, so that a short queue is answered at once.
const LEAST_SECTORS_PER_SECOND: f32 = 15_000.0;
/// The limit for each unit, even if the deadline is then missed. Searching so much takes about three times as long as
/// moving the unit does.
const MOST_SECTORS_PER_UNIT_SECOND: f32 = 110.0;
/// A smaller crowd gets the limit of one with this many units, so that a long route does not keep it waiting.
const LEAST_BUDGETED_UNITS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Planning {
    /// One for each profile.
    pub queues: Vec<Queue>,
    /// The sectors that may be searched in each update, if the game has set a budget.
    pub budget: Option<u32>,
    /// The queue that spends from the budget first. They take turns, so that none is starved.
    first: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    pub planner: Planner,
    /// The requests to answer each second to meet the deadline. It does not fall until the queue is empty.
    rate: f32,
    /// The fraction of a request that is due, which is carried over to the next step.
    owed: f32,
}

navcore::saved!(Planning { queues, budget, first });
navcore::saved!(Queue { planner, rate, owed });

impl Planning {
    /// Whether the routes in loaded queues are safe to use.
    pub(crate) fn fits(&self, profiles: &[Profile<'_>]) -> bool {
        self.queues.iter().all(|queue| queue.planner.fits(profiles))
    }

    /// Runs the searches for one step of some `seconds`. An update is divided into `steps` of them.
    pub(crate) fn run(&mut self, profiles: &[Profile<'_>], units: usize, steps: u32, seconds: f32) {
        let mut budget = match self.budget {
            Some(per_update) => [per_update.div_ceil(steps); 2],
            None => default_budget(units, seconds),
        };
        self.first = (self.first + 1) % profiles.len().max(1);
        for index in (self.first..profiles.len()).chain(0..self.first) {
            let spent = self.queues[index].run(profiles[index].map, budget, seconds);
            budget = budget.map(|left| left.saturating_sub(spent));
        }
    }
}

/// The least and the most sectors to search in one step, as [`Planner::run_down_to`] takes them.
fn default_budget(units: usize, seconds: f32) -> [u32; 2] {
    let most_per_second = MOST_SECTORS_PER_UNIT_SECOND * units.max(LEAST_BUDGETED_UNITS) as f32;
    [LEAST_SECTORS_PER_SECOND, most_per_second].map(|per_second| ((per_second * seconds) as u32).saturating_add(1))
}

impl Queue {
    /// Answers the requests that fall due in this step, as far as the budget allows. Returns the sectors searched.
    fn run(&mut self, map: &Map<'_>, budget: [u32; 2], seconds: f32) -> u32 {
        let backlog = self.planner.backlog();
        self.rate = self.rate.max(backlog as f32 / DEADLINE_SECONDS);
        self.owed += self.rate * seconds;
        let due = (self.owed as usize).min(backlog);
        let spent = self.planner.run_down_to(map, budget, backlog - due);
        self.owed -= due as f32;
        if self.planner.backlog() == 0 {
            self.rate = 0.0;
            self.owed = 0.0;
        }
        spent
    }
}
