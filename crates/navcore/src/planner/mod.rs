//! Shares one search budget a frame among many units.

mod refusal;
mod shared;

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use refusal::{Refusal, Terms};
use shared::{Key, Shared};

use crate::saved::Saved;
use crate::{Filter, Map, PathError, Route, Search};

/// Searches that are under way at once, so that a long one does not hold up all the short ones.
const LANES: usize = 4;
/// The most budget that a search takes before the next has its turn.
const SLICE: u32 = 64;
/// An answer that nobody takes is dropped after this many runs.
const KEPT_RUNS: u64 = 1024;
/// So many failed searches are remembered.
const REFUSALS: usize = 4;
/// A goal gets a trunk if one of so many requests that are next in the queue has it too.
const LOOK_AHEAD: usize = 16;

/// A queue of searches that share one budget. They begin in the order asked, and take turns once begun.
///
/// It remembers what a failed search has visited, so a crowd that is sent where no way leads costs about one search.
/// Requests that are queued together with one goal and one filter share their work, and so may get routes that differ
/// a little from those of a [`Search`].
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
    lanes: VecDeque<Lane>,
    idle: Vec<Search>,
    /// Searches fill this. An answer is a copy, which is allocated once and has no room to spare.
    route: Route,
    /// Each with the run that gave it.
    answers: BTreeMap<Ticket, (u64, Result<Route, PathError>)>,
    /// The latest first.
    refusals: Vec<Refusal>,
    shared: Shared,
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
}

#[derive(Clone, Debug)]
struct Lane {
    ticket: Ticket,
    request: Request,
    search: Search,
    /// Whether it has just been loaded, and its search must be replayed.
    is_loaded: bool,
}

crate::saved!(Ticket(number));
crate::saved!(Request { ends, allows_partial, stand_in, has_borrowed, .. });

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

    fn queue(&mut self, request: Request) -> Ticket {
        self.tickets = self.tickets.wrapping_add(1);
        self.waiting.insert(Ticket(self.tickets), request);
        Ticket(self.tickets)
    }

    /// Searches until `budget` sectors have been crossed. Beginning a search counts as one.
    pub fn run(&mut self, map: &Map<'_>, budget: u32) {
        self.run_down_to(map, [budget; 2], 0);
    }

    /// Spends the `least` budget, and then up to the `most` while more than `backlog` requests are left. Returns what it
    /// has spent.
    #[doc(hidden)]
    pub fn run_down_to(&mut self, map: &Map<'_>, [least, most]: [u32; 2], backlog: usize) -> u32 {
        self.runs += 1;
        self.answers.retain(|_, (run, _)| *run + KEPT_RUNS > self.runs);
        let mut spent = 0;
        while spent < most && (spent < least || self.backlog() > backlog) {
            // Searches for one goal go one after another, so that each has the ways of those before it.
            let is_next =
                |(_, next): (&Ticket, &Request)| self.lanes.iter().all(|lane| lane.request.goal() != next.goal());
            if self.lanes.len() < LANES
                && self.waiting.first_key_value().is_some_and(is_next)
                && let Some((ticket, request)) = self.waiting.pop_first()
            {
                let search = self.idle.pop().unwrap_or_default();
                self.begin(map, Lane { ticket, request, search, is_loaded: false });
                spent += 1;
                continue;
            }
            let Some(lane) = self.lanes.pop_front() else { break };
            spent += self.resume(map, lane, SLICE.min(most - spent));
        }
        if self.backlog() == 0 {
            self.shared.clear();
        }
        spent
    }

    fn begin(&mut self, map: &Map<'_>, mut lane: Lane) {
        let Request { ends: [from, to], ref filter, allows_partial, stand_in, has_borrowed } = lane.request;
        let is_exploring = allows_partial && stand_in.is_none();
        let key = Key::new(map, filter, lane.request.goal());
        let is_shared = || self.waiting.values().take(LOOK_AHEAD).any(|other| other.goal() == lane.request.goal());
        if let Some(key) = key.filter(|_| self.shared.find(key).is_none() && is_shared()) {
            self.shared.open(key);
        }
        lane.search.set_joining(self.shared.find(key).is_some());
        if let Err(error) = lane.search.begin_for(map, [from, stand_in.unwrap_or(to)], filter, is_exploring) {
            return self.fail(map, lane, error, None);
        }
        // Beyond the loaded ground, there may be a way to one goal and none to another.
        let may_borrow = !(self.refusals.is_empty() || is_exploring && has_borrowed) && map.changes.unloaded == 0;
        let known = lane.search.end_sectors().filter(|_| may_borrow).and_then(|ends| {
            let terms = Terms::new(map, filter);
            self.refusals.iter().position(|refusal| refusal.refuses(terms, ends))
        });
        if known.is_none() {
            return self.lanes.push_back(lane);
        }
        lane.request.has_borrowed |= is_exploring;
        self.fail(map, lane, PathError::Unreachable, known);
    }

    /// Gives a lane its turn, and returns how much of the slice it has used.
    fn resume(&mut self, map: &Map<'_>, mut lane: Lane, slice: u32) -> u32 {
        let filter = &lane.request.filter;
        let mut left = slice;
        let is_loaded = core::mem::take(&mut lane.is_loaded);
        let mut trunk = self.shared.find(Key::new(map, filter, lane.request.goal()));
        lane.search.set_joining(trunk.is_some());
        trunk.iter_mut().for_each(|trunk| core::mem::swap(*trunk, &mut lane.search.trunk));
        let replayed = if is_loaded { lane.search.replay(map, filter, &mut self.route) } else { Ok(()) };
        let outcome = replayed.and_then(|()| lane.search.resume(map, filter, &mut left, &mut self.route));
        trunk.iter_mut().for_each(|trunk| core::mem::swap(*trunk, &mut lane.search.trunk));
        lane.search.trunk.clear();
        match outcome {
            Ok(false) => self.lanes.push_back(lane),
            Ok(true) => {
                self.route.is_partial |= lane.request.stand_in.is_some();
                self.finish(lane, Ok(self.route.clone()));
            }
            Err(error) => {
                let rules = filter.on(map).ok();
                let refusal = rules.and_then(|rules| Some(Refusal::new(map, filter, lane.search.exhausted(&rules)?)));
                let known = refusal.map(|refusal| {
                    lane.request.has_borrowed &= lane.request.stand_in.is_some();
                    self.refusals.truncate(REFUSALS - 1);
                    self.refusals.insert(0, refusal);
                    0
                });
                self.fail(map, lane, error, known);
            }
        }
        slice - left
    }

    /// Answers with an error, or else asks again for a stand-in. `refusal` is the place of the one that shows why.
    fn fail(&mut self, map: &Map<'_>, mut lane: Lane, error: PathError, refusal: Option<usize>) {
        let request = &mut lane.request;
        let asks_again = if request.stand_in.take().is_some() {
            request.has_borrowed
        } else {
            let refusal = refusal.filter(|_| request.allows_partial);
            request.stand_in = refusal.and_then(|index| self.refusals[index].nearest(map, request.ends[1]));
            request.stand_in.is_some()
        };
        if !asks_again {
            return self.finish(lane, Err(error));
        }
        self.waiting.insert(lane.ticket, lane.request);
        self.idle.push(lane.search);
    }

    fn finish(&mut self, lane: Lane, answer: Result<Route, PathError>) {
        self.idle.push(lane.search);
        self.answers.insert(lane.ticket, (self.runs, answer));
    }

    /// Whether a request is still waiting or under way.
    pub fn is_pending(&self, ticket: Ticket) -> bool {
        self.waiting.contains_key(&ticket) || self.lanes.iter().any(|lane| lane.ticket == ticket)
    }

    /// Takes a request's answer, once. An answer that is not taken within 1,024 runs is dropped.
    pub fn take(&mut self, ticket: Ticket) -> Option<Result<Route, PathError>> {
        self.answers.remove(&ticket).map(|(_, answer)| answer)
    }

    /// Forgets a request, answered or not.
    pub fn cancel(&mut self, ticket: Ticket) {
        self.waiting.remove(&ticket);
        self.answers.remove(&ticket);
        let lane = self.lanes.iter().position(|lane| lane.ticket == ticket).and_then(|lane| self.lanes.remove(lane));
        self.idle.extend(lane.map(|lane| lane.search));
    }
}

/// `navcrowd` shares these. All of its requests to one planner have one filter.
#[doc(hidden)]
impl Planner {
    /// How many requests are waiting or under way.
    pub fn backlog(&self) -> usize {
        self.waiting.len() + self.lanes.len()
    }

    /// The ways that its requests share, which [`Saved`] leaves out.
    #[inline]
    pub fn save_shared(&self, out: &mut Vec<u8>) {
        self.shared.save(out);
    }

    #[inline]
    pub fn load_shared(&mut self, input: &mut &[u8]) -> Option<()> {
        Shared::load(input).map(|shared| self.shared = shared)
    }

    /// Gives every request a filter. If that `is_new`, those under way begin again.
    pub fn set_filter(&mut self, filter: &Filter, is_new: bool) {
        self.waiting.values_mut().for_each(|request| request.filter.clone_from(filter));
        for lane in &mut self.lanes {
            lane.request.filter.clone_from(filter);
            lane.search.sliced.is_outdated |= is_new;
        }
    }
}

/// Filters and answers are left out.
impl Saved for Planner {
    #[inline]
    fn save(&self, out: &mut Vec<u8>) {
        Vec::from_iter(self.waiting.iter().map(|(&ticket, request)| (ticket, request.clone()))).save(out);
        Vec::from_iter(self.lanes.iter().map(|lane| ((lane.ticket, lane.request.clone()), lane.search.sliced)))
            .save(out);
        self.refusals.save(out);
        self.tickets.save(out);
    }

    #[inline]
    fn load(input: &mut &[u8]) -> Option<Self> {
        let lane = |((ticket, request), sliced)| {
            let mut search = Search::new();
            search.sliced = sliced;
            Lane { ticket, request, search, is_loaded: true }
        };
        Some(Self {
            waiting: Vec::load(input)?.into_iter().collect(),
            lanes: Vec::load(input)?.into_iter().map(lane).collect(),
            refusals: Saved::load(input)?,
            tickets: Saved::load(input)?,
            ..Self::default()
        })
    }
}
