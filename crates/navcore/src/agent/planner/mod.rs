//! Shares one search budget a frame among many units.

mod refusal;
mod saved;

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use refusal::{Refusal, Terms};

use crate::geometry::distance;
use crate::search::far::way_past_loaded;
use crate::{ChunkId, Filter, Map, PathError, Route, Search, Target};

/// Searches that are under way at once, so that a long one does not hold up all the short ones.
const MOST_ACTIVE: usize = 4;
/// The most budget that a search takes before the next has its turn.
const SLICE: u32 = 64;
/// An answer that nobody takes is dropped after this many runs.
const KEPT_RUNS: u64 = 1024;
/// So many failed searches are remembered.
const REFUSALS: usize = 4;

/// A queue of searches that share one budget. They begin in the order asked, and take turns once begun.
///
/// It remembers what a failed search has visited, so a crowd that is sent where no way leads costs about one search.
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
    active: VecDeque<Active>,
    idle: Vec<Search>,
    /// Searches fill this. An answer is a copy, which is allocated once and has no room to spare.
    route: Route,
    /// Each with the run that gave it.
    answers: BTreeMap<Ticket, (u64, Result<Route, PathError>)>,
    /// The latest first.
    refusals: Vec<Refusal>,
    tickets: u64,
    runs: u64,
}

/// Stands for one request to the [`Planner`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

#[derive(Clone, Debug, Default)]
struct Request {
    ends: [[f32; 3]; 2],
    filter: Filter,
    /// Whether the nearest point that can be reached will do.
    allows_partial: bool,
    /// That point, once the goal has been refused.
    stand_in: Option<[f32; 3]>,
    /// Whether that was by another unit's search, which may have reached ground that this one cannot.
    has_borrowed: bool,
    /// What the goal is the middle of, and whether the search is for a place in range of that.
    target: Option<Target>,
    ends_in_range: bool,
    /// A goal that cannot be reached becomes a target with this range.
    stopping_distance: f32,
    /// Whether a shorter way through chunks that are not loaded is better than one on loaded ground.
    weighs_unloaded: bool,
    /// Those chunks, if there is such a way. The search is then for where it leaves the loaded ground.
    chunks_ahead: Vec<ChunkId>,
    /// One that has begun may be back in the queue, for a second search.
    has_begun: bool,
}

#[derive(Clone, Debug)]
struct Active {
    ticket: Ticket,
    request: Request,
    search: Search,
    /// Whether it has just been loaded, and its search must be replayed.
    is_loaded: bool,
}

impl Request {
    fn goal(&self) -> [f32; 3] {
        self.stand_in.unwrap_or(self.ends[1])
    }
}

impl Planner {
    /// A planner with nothing to do.
    pub fn new() -> Self {
        Self::default()
    }

    /// Queues a search, with the filter as it is now.
    pub fn request(&mut self, from: [f32; 3], to: [f32; 3], filter: &Filter) -> Ticket {
        self.queue(Request { ends: [from, to], filter: filter.clone(), ..Request::default() })
    }

    /// As [`request`](Self::request), but a goal that is unreachable or off the map gets a [partial](Route::is_partial)
    /// route, to the nearest point that can be reached.
    pub fn request_partial(&mut self, from: [f32; 3], to: [f32; 3], filter: &Filter) -> Ticket {
        self.queue(Request { ends: [from, to], filter: filter.clone(), allows_partial: true, ..Request::default() })
    }

    /// Makes a request that has not begun end in range of its goal: always if that is a target, and otherwise only if it
    /// would be partial.
    pub(super) fn set_range(&mut self, ticket: Ticket, target: Option<&Target>, stopping_distance: f32) {
        if let Some(request) = self.waiting.get_mut(&ticket) {
            request.target = target.cloned();
            request.stopping_distance = stopping_distance;
        }
    }

    /// Makes a request that has not begun take the cheapest way, even if a dearer one is all loaded.
    pub(super) fn weigh_unloaded(&mut self, ticket: Ticket) {
        self.waiting.get_mut(&ticket).into_iter().for_each(|request| request.weighs_unloaded = true);
    }

    fn queue(&mut self, request: Request) -> Ticket {
        self.tickets = self.tickets.wrapping_add(1);
        self.waiting.insert(Ticket(self.tickets), request);
        Ticket(self.tickets)
    }

    /// Searches until `budget` is spent, as [`Search::resume`] counts it. Beginning a search counts as one.
    ///
    /// It may overrun, since some work is not sliced, such as finding a place in range of a [`Target`].
    pub fn run(&mut self, map: &Map<'_>, budget: u32) {
        self.run_down_to(map, [budget; 2], 0);
    }

    /// Spends the `least` budget, and then up to the `most` while more than `backlog` requests are left, for a game that
    /// spreads a rush of requests over some frames. Returns what it has spent.
    pub fn run_down_to(&mut self, map: &Map<'_>, [least, most]: [u32; 2], backlog: usize) -> u32 {
        self.runs = self.runs.wrapping_add(1);
        self.answers.retain(|_, (run, _)| self.runs.wrapping_sub(*run) < KEPT_RUNS);
        let mut spent = 0;
        while spent < most && (spent < least || self.backlog() > backlog) {
            // Searches for one goal go one after another, so that one refusal spares all the rest.
            let is_next =
                |(_, next): (&Ticket, &Request)| self.active.iter().all(|job| job.request.goal() != next.goal());
            if self.active.len() < MOST_ACTIVE
                && self.waiting.first_key_value().is_some_and(is_next)
                && let Some((ticket, request)) = self.waiting.pop_first()
            {
                let search = self.idle.pop().unwrap_or_default();
                let mut left = u32::MAX;
                self.begin(map, Active { ticket, request, search, is_loaded: false }, &mut left);
                spent = spent.saturating_add(u32::MAX - left + 1);
                continue;
            }
            let Some(job) = self.active.pop_front() else { break };
            spent += self.resume(map, job, SLICE.min(most - spent));
        }
        spent
    }

    fn begin(&mut self, map: &Map<'_>, mut job: Active, budget: &mut u32) {
        let Request { ends: [from, to], ref filter, allows_partial, stand_in, has_borrowed, .. } = job.request;
        let target = job.request.target.as_ref().filter(|_| stand_in.is_none());
        let in_range = target.and_then(|target| job.search.place_in_range(&filter.on(map), from, target, budget));
        let goal = stand_in.or(in_range.map(|place| map.frame.game(place.point()))).unwrap_or(to);
        let far_way = job.request.weighs_unloaded.then(|| way_past_loaded(&filter.on(map), [from, goal])).flatten();
        let (goal, chunks_ahead) = far_way.unwrap_or((goal, Vec::new()));
        job.request.chunks_ahead = chunks_ahead;
        job.request.ends_in_range = in_range.is_some();
        job.request.has_begun = true;
        let is_exploring = allows_partial && stand_in.is_none();
        if let Err(error) = job.search.begin_for(map, [from, goal], filter, is_exploring) {
            return self.fail(map, job, error, None);
        }
        let may_borrow = !(self.refusals.is_empty() || is_exploring && has_borrowed);
        let known = job.search.end_sectors().filter(|_| may_borrow).and_then(|ends| {
            let terms = Terms::new(map, filter);
            self.refusals.iter().position(|refusal| refusal.refuses(terms, goal, ends))
        });
        if known.is_none() {
            return self.active.push_back(job);
        }
        job.request.has_borrowed |= is_exploring;
        let error = known.map_or(PathError::Unreachable, |known| self.refusals[known].error());
        self.fail(map, job, error, known);
    }

    /// Gives a job its turn, and returns how much of the slice it has used.
    fn resume(&mut self, map: &Map<'_>, mut job: Active, slice: u32) -> u32 {
        let filter = &job.request.filter;
        let mut left = slice;
        let is_loaded = core::mem::take(&mut job.is_loaded);
        let replayed = if is_loaded { job.search.replay(map, filter, &mut self.route) } else { Ok(()) };
        let outcome = replayed.and_then(|()| job.search.resume(map, filter, &mut left, &mut self.route));
        match outcome {
            Ok(false) => self.active.push_back(job),
            Ok(true) => {
                self.answer(job);
            }
            Err(error) => {
                let goal = job.search.sliced.goal();
                let refusal = job.search.exhausted().map(|sectors| Refusal::new(map, filter, (goal, &error), sectors));
                let known = refusal.map(|refusal| {
                    job.request.has_borrowed &= job.request.stand_in.is_some();
                    self.refusals.truncate(REFUSALS - 1);
                    self.refusals.insert(0, refusal);
                    0
                });
                self.fail(map, job, error, known);
            }
        }
        slice - left
    }

    /// Answers with the route that has been found, or else asks again for a place in range of its goal.
    fn answer(&mut self, mut job: Active) {
        let request = &mut job.request;
        let route = &mut self.route;
        route.ends_in_range = request.ends_in_range;
        route.is_partial |= request.stand_in.is_some() || request.target.is_some() && !request.ends_in_range;
        if !request.chunks_ahead.is_empty() {
            route.is_partial = true;
            route.chunks_ahead.clone_from(&request.chunks_ahead);
        }
        let is_cut_off = route.is_partial && route.chunks_ahead.is_empty();
        let is_near =
            route.corners().last().is_some_and(|end| distance(end, request.ends[1]) < request.stopping_distance);
        if is_cut_off && is_near && request.target.is_none() {
            request.target = Target::point(request.ends[1], core::mem::take(&mut request.stopping_distance)).ok();
            request.stand_in = None;
            return self.ask_again(job);
        }
        self.finish(job, Ok(self.route.clone()));
    }

    /// Answers with an error, or else asks again for a stand-in. `refusal` is the place of the one that shows why.
    fn fail(&mut self, map: &Map<'_>, mut job: Active, error: PathError, refusal: Option<usize>) {
        let request = &mut job.request;
        let asks_again = if request.stand_in.take().is_some() {
            request.has_borrowed
        } else {
            let refusal = refusal.filter(|_| request.allows_partial);
            request.stand_in = refusal.and_then(|index| self.refusals[index].nearest(map, request.ends[1]));
            request.stand_in.is_some()
        };
        if asks_again { self.ask_again(job) } else { self.finish(job, Err(error)) }
    }

    fn ask_again(&mut self, job: Active) {
        self.waiting.insert(job.ticket, job.request);
        self.idle.push(job.search);
    }

    fn finish(&mut self, job: Active, answer: Result<Route, PathError>) {
        self.idle.push(job.search);
        self.answers.insert(job.ticket, (self.runs, answer));
    }

    /// Whether a request is still waiting or under way.
    pub fn is_pending(&self, ticket: Ticket) -> bool {
        self.waiting.contains_key(&ticket) || self.active.iter().any(|job| job.ticket == ticket)
    }

    /// Takes a request's answer, once. An answer that is not taken within 1,024 runs is dropped.
    pub fn take(&mut self, ticket: Ticket) -> Option<Result<Route, PathError>> {
        self.answers.remove(&ticket).map(|(_, answer)| answer)
    }

    /// Forgets a request, answered or not.
    pub fn cancel(&mut self, ticket: Ticket) {
        self.waiting.remove(&ticket);
        self.answers.remove(&ticket);
        let job = self.active.iter().position(|job| job.ticket == ticket).and_then(|job| self.active.remove(job));
        self.idle.extend(job.map(|job| job.search));
    }

    /// Brings a request up to date without losing its place in the queue.
    ///
    /// It always takes the filter. It takes the ends only if its search has not begun, and returns whether it has.
    pub fn amend(&mut self, ticket: Ticket, from: [f32; 3], to: [f32; 3], filter: &Filter) -> bool {
        if let Some(request) = self.waiting.get_mut(&ticket) {
            request.filter.clone_from(filter);
            if !request.has_begun {
                request.ends = [from, to];
            }
            return !request.has_begun;
        }
        if let Some(job) = self.active.iter_mut().find(|job| job.ticket == ticket) {
            job.request.filter.clone_from(filter);
        }
        false
    }

    /// How many requests are waiting or under way.
    pub fn backlog(&self) -> usize {
        self.waiting.len() + self.active.len()
    }
}
