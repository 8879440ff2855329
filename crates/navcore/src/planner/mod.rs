//! Shares one search budget a frame among many units.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use crate::{Filter, Map, PathError, Route, Search};

/// Searches that are under way at once, so that a long one does not hold up all the short ones.
const LANES: usize = 4;
/// The most budget that a search takes before the next has its turn.
const SLICE: u32 = 64;
/// An answer that nobody takes is dropped after this many runs.
const KEPT_RUNS: u64 = 1024;

/// A queue of searches that share one budget. They begin in the order asked, and take turns once begun.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let map = navcore::Map::open("baked/keep.human.nav")?;
/// let mut planner = navcore::Planner::new();
/// let ticket = planner.request([2.0, 0.0, 3.0], [8.0, 0.0, 12.0], &navcore::Filter::new());
/// while planner.is_pending(ticket) {
///     planner.run(&map, 2000); // once a frame
/// }
/// let route = planner.take(ticket);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Planner {
    waiting: BTreeMap<Ticket, Request>,
    /// The searches under way, with the one whose turn it is first.
    lanes: VecDeque<(Ticket, Filter, Search)>,
    idle: Vec<Search>,
    /// Searches fill this. An answer is a copy, which is allocated once and has no room to spare.
    route: Route,
    /// Each with the run that gave it.
    answers: BTreeMap<Ticket, (u64, Result<Route, PathError>)>,
    tickets: u64,
    runs: u64,
}

/// Stands for one request to the [`Planner`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

#[derive(Clone, Debug)]
struct Request {
    ends: [[f32; 3]; 2],
    filter: Filter,
}

impl Planner {
    /// A planner with nothing to do.
    pub fn new() -> Self {
        Self::default()
    }

    /// Queues a search, with the filter as it is now.
    pub fn request(&mut self, from: [f32; 3], to: [f32; 3], filter: &Filter) -> Ticket {
        self.tickets += 1;
        self.waiting.insert(Ticket(self.tickets), Request { ends: [from, to], filter: filter.clone() });
        Ticket(self.tickets)
    }

    /// Searches until `budget` sectors have been crossed. Beginning a search counts as one.
    pub fn run(&mut self, map: &Map<'_>, mut budget: u32) {
        self.runs += 1;
        self.answers.retain(|_, (run, _)| *run + KEPT_RUNS > self.runs);
        while budget > 0 {
            if self.lanes.len() < LANES
                && let Some((ticket, Request { ends: [from, to], filter })) = self.waiting.pop_first()
            {
                let mut search = self.idle.pop().unwrap_or_default();
                match search.begin(map, from, to, &filter) {
                    Ok(()) => self.lanes.push_back((ticket, filter, search)),
                    Err(error) => self.finish(ticket, search, Err(error)),
                }
                budget -= 1;
                continue;
            }
            let Some((ticket, filter, mut search)) = self.lanes.pop_front() else { return };
            let mut slice = SLICE.min(budget);
            budget -= slice;
            match search.resume(map, &filter, &mut slice, &mut self.route) {
                Ok(false) => self.lanes.push_back((ticket, filter, search)),
                outcome => self.finish(ticket, search, outcome.map(|_| self.route.clone())),
            }
            budget += slice;
        }
    }

    fn finish(&mut self, ticket: Ticket, search: Search, answer: Result<Route, PathError>) {
        self.idle.push(search);
        self.answers.insert(ticket, (self.runs, answer));
    }

    /// Whether a request is still waiting or under way.
    pub fn is_pending(&self, ticket: Ticket) -> bool {
        self.waiting.contains_key(&ticket) || self.lanes.iter().any(|lane| lane.0 == ticket)
    }

    /// Takes a request's answer, once. An answer that is not taken within 1,024 runs is dropped.
    pub fn take(&mut self, ticket: Ticket) -> Option<Result<Route, PathError>> {
        self.answers.remove(&ticket).map(|(_, answer)| answer)
    }

    /// Forgets a request, answered or not.
    pub fn cancel(&mut self, ticket: Ticket) {
        self.waiting.remove(&ticket);
        self.answers.remove(&ticket);
        let lane = self.lanes.iter().position(|lane| lane.0 == ticket).and_then(|lane| self.lanes.remove(lane));
        self.idle.extend(lane.map(|(_, _, search)| search));
    }
}
