//! Runs the searches of each profile's units, and spreads a rush of them evenly over the updates.

use alloc::vec::Vec;

use navcore::{BadInput, Planner};

use crate::Profile;

/// By default, a queue of any length is answered within this many seconds.
const DEADLINE: f32 = 0.95;
/// But this many sectors a second are searched if there is the need, so a short queue is answered at once.
const LEAST_SECTORS: f32 = 45_000.0;
/// And each unit has at most this many a second: a route across a large, winding city.
const MOST_SECTORS: f32 = 2500.0;
/// A small crowd may search as much as one of this many, so that a long route does not keep it waiting.
const LEAST_SEARCHERS: usize = 200;

#[derive(Clone, Debug, Default)]
pub(crate) struct Planning {
    /// One for each profile.
    pub queues: Vec<Queue>,
    /// For each update, if the game has set one.
    pub budget: Option<u32>,
    /// The queue that has first call on it.
    first: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    pub planner: Planner,
    /// Of the filter, as it was at the last update.
    digest: u64,
    fingerprint: Option<u64>,
    /// Whether the filter has opened or closed anything since the last step.
    pub has_new_doors: bool,
    /// The requests that it must answer each second, until there are none.
    rate: f32,
    /// The part of a request that it is behind by.
    owed: f32,
}

navcore::saved!(Planning { queues, budget, first });
navcore::saved!(Queue { planner, digest, fingerprint, rate, owed, .. });

impl Queue {
    pub(crate) fn has_cost_function(&self) -> bool {
        self.fingerprint.is_none()
    }
}

impl Planning {
    /// Takes note of the filters as they now are.
    pub(crate) fn review(&mut self, profiles: &[Profile<'_>]) -> Result<(), BadInput> {
        self.queues.resize_with(profiles.len().max(self.queues.len()), Queue::default);
        for (queue, Profile { map, filter, .. }) in self.queues.iter_mut().zip(profiles) {
            let digest = filter.digest(map)?;
            let fingerprint = filter.fingerprint();
            // A cost function cannot be told from another.
            if digest != queue.digest || fingerprint.is_none() {
                queue.planner.set_filter(filter, digest != queue.digest);
            }
            queue.has_new_doors = fingerprint != queue.fingerprint || fingerprint.is_none() && digest != queue.digest;
            queue.digest = digest;
            queue.fingerprint = fingerprint;
        }
        Ok(())
    }

    /// Searches for one of an update's `steps`, which takes some seconds.
    pub(crate) fn run(&mut self, profiles: &[Profile<'_>], units: usize, steps: u32, seconds: f32) {
        let default = || {
            let most = MOST_SECTORS * units.max(LEAST_SEARCHERS) as f32;
            [LEAST_SECTORS, most].map(|sectors| ((sectors * seconds) as u32).saturating_add(1))
        };
        let mut budget = self.budget.map_or_else(default, |budget| [budget.div_ceil(steps); 2]);
        self.first = (self.first + 1) % profiles.len().max(1);
        for index in (self.first..profiles.len()).chain(0..self.first) {
            let queue = &mut self.queues[index];
            let backlog = queue.planner.backlog();
            queue.rate = queue.rate.max(backlog as f32 / DEADLINE);
            queue.owed += queue.rate * seconds;
            let due = (queue.owed as usize).min(backlog);
            let spent = queue.planner.run_down_to(profiles[index].map, budget, backlog - due);
            budget = budget.map(|left| left.saturating_sub(spent));
            queue.owed -= due as f32;
            queue.has_new_doors = false;
            if queue.planner.backlog() == 0 {
                queue.rate = 0.0;
                queue.owed = 0.0;
            }
        }
    }
}
