//! Finds ways across a map. `docs/search.md` explains how.
//!
//! A query is first a `look_up`, in tables that the map already has. If their way has changed, it is one `a_star`, which
//! they `guide`. The `exact` search is for those who ask. The rest are for goals that are shut in or not loaded.

mod a_star;
mod additions;
mod bodies;
mod enclosure;
mod estimate;
mod exact;
pub(crate) mod far;
mod guide;
mod look_up;
mod nearest;
mod sliced;
mod stamped;
mod surroundings;
mod target;
mod wedge;

use alloc::vec::Vec;

use a_star::AStar;
use additions::Additions;
pub use bodies::Body;
pub(crate) use bodies::Trip;
use enclosure::{Enclosure, SEARCH_TURN};
use exact::Exact;
pub(crate) use sliced::Sliced;
pub use surroundings::Surroundings;
use surroundings::View;
pub(crate) use surroundings::random_fraction;
pub use target::Target;

use crate::filter::Rules;
use crate::locate::SectorPoint;
use crate::map::MapId;
use crate::route::Exit;
use crate::search_tables::Scratch;
use crate::{BadInput, ChunkId, Filter, Location, Map, PathError, Route, SectorId};

/// Reading so many sectors of a way from the tables takes about as long as searching one, and as much of a budget.
const LOOKED_UP_SECTORS: usize = 4;
/// Two sums of the same costs may differ by this fraction.
const ROUNDING: f32 = 1e-4;

/// The scratch memory of a search, and its options. Keep one for each thread: once warm, it allocates nothing.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let map = navcore::Map::open("baked/keep.human.nav")?;
/// let (mut search, mut route) = (navcore::Search::new(), navcore::Route::new());
/// search.find(&map, [2.0, 0.0, 3.0], [8.0, 0.0, 12.0], &navcore::Filter::new(), &mut route)?;
/// # Ok(()) }
/// ```
///
/// It holds one search at a time: any other question ends one that was [begun](Self::begin).
#[derive(Clone, Debug, Default)]
pub struct Search {
    is_exact: bool,
    allows_partial: bool,
    task: Option<Task>,
    pub(crate) sliced: Sliced,
    a_star: AStar,
    exact: Exact,
    enclosure: Enclosure,
    /// The budget that A* may use before the enclosure has a turn.
    until_flood: u32,
    additions: Additions,
    scratch: Scratch,
    /// The way that the tables give, and the portals of the way that a route is built from.
    links: Vec<u32>,
    chain: Vec<Exit>,
    /// The shortest route, while an exact search looks for one that costs less.
    shortest: Route,
    /// For [`Surroundings`]: its views, and the first of each sector after the area that it and those before it may have.
    views: Vec<View>,
    areas: Vec<(f32, u32)>,
    /// For the nearest of many goals: the least that each may cost, and its place in the caller's list.
    goals: Vec<(f32, usize, SectorPoint)>,
    /// The chunks that the way may go on through, once it has been looked for in vain on the loaded ground.
    ahead: Vec<ChunkId>,
}

/// A search that has begun.
#[derive(Clone, Copy, Debug)]
struct Task {
    map: MapId,
    start: SectorPoint,
    /// Its sector is `NONE` if it is off the map.
    goal: SectorPoint,
    method: Method,
    is_partial: bool,
}

/// A method that finds nothing hands over to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Exact,
    LookUp,
    /// Only this is sure to have visited all that can be reached.
    AStar,
}

impl Search {
    /// Scratch memory that grows to fit the maps that it is used with.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to find the very shortest way, as seen from above. By default a way is within 0.2% of that on average,
    /// and is found many times as quickly.
    ///
    /// It tries a jump at four points along its edge. Where areas or a cost function make the shortest way dear, or
    /// close it, the default search is made too, and the route is whichever costs less.
    pub fn set_exact(&mut self, is_exact: bool) -> &mut Self {
        self.is_exact = is_exact;
        self
    }

    /// Whether a goal that is unreachable or off the map gets a [partial](Route::is_partial) route, to the nearest point
    /// that can be reached. Finding that means visiting all that can be.
    pub fn set_partial(&mut self, allows_partial: bool) -> &mut Self {
        self.allows_partial = allows_partial;
        self
    }

    /// Finds a way between two points, and puts it in `route`. On failure, `route` is left empty.
    ///
    /// The points are [located](Map::locate) on ground that the filter leaves open. A goal that nothing connects to
    /// the start is refused with no search. The [error](PathError) says whether a point is off the map, the goal is
    /// unreachable, or the question is wrong. In a streamed world, the route may end where the loaded ground does: see
    /// [`Route::chunks_ahead`].
    pub fn find(
        &mut self,
        map: &Map<'_>,
        from: [f32; 3],
        to: [f32; 3],
        filter: &Filter,
        route: &mut Route,
    ) -> Result<(), PathError> {
        route.clear();
        let rules = filter.on(map);
        self.set_task(&rules, from, to)?;
        self.work(&rules, &mut { u32::MAX }, route).map(drop)
    }

    /// Whether any open way leads from one point to another. For a quicker answer, see [`Map::connects`].
    pub fn is_reachable(
        &mut self,
        map: &Map<'_>,
        from: [f32; 3],
        to: [f32; 3],
        filter: &Filter,
    ) -> Result<bool, PathError> {
        let rules = filter.on(map);
        let (start, goal) = match open_place(&rules, from).and_then(|start| Ok((start, open_place(&rules, to)?))) {
            Err(PathError::Unreachable) => return Ok(false),
            ends => ends?,
        };
        Ok(rules.tables.leads(start.sector, goal.sector)
            && self.joins(&rules, start, goal).map_err(PathError::NotLoaded)?)
    }

    /// The error is a chunk that the answer depends on.
    fn joins(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: SectorPoint) -> Result<bool, ChunkId> {
        if self.cost_between(rules, [start, goal], f32::INFINITY, &mut { u32::MAX }).is_some() {
            return Ok(true);
        }
        self.look_beyond(rules, goal);
        self.ahead.first().map_or(Ok(false), |&chunk| Err(chunk))
    }

    /// What the way between two places costs, if there is one that costs less than `limit`.
    ///
    /// It takes its work from `budget`, but always finishes.
    fn cost_between(
        &mut self,
        rules: &Rules<'_>,
        [start, goal]: [SectorPoint; 2],
        limit: f32,
        budget: &mut u32,
    ) -> Option<f32> {
        self.task = None;
        let mut route = core::mem::take(&mut self.shortest);
        route.clear();
        self.look_up(rules, [start, goal], &mut route);
        let looked_up = (!route.is_empty()).then(|| route.cost_from(rules, 0));
        *budget = budget.saturating_sub(route.corridor.len().div_ceil(LOOKED_UP_SECTORS) as u32);
        route.clear();
        self.shortest = route;
        if looked_up.is_some() {
            return looked_up.filter(|&cost| cost < limit);
        }
        self.begin_a_star(rules, [start, goal], limit);
        let mut left = u32::MAX;
        self.a_star.run(rules, &mut left);
        *budget = budget.saturating_sub(u32::MAX - left);
        self.a_star.found().map(|(cost, _)| cost)
    }

    fn first_method(&self) -> Method {
        if self.is_exact { Method::Exact } else { Method::LookUp }
    }

    /// Whether it searches even for a goal that is known to be out of reach, to see what can be reached.
    fn takes_any_goal(&self) -> bool {
        self.allows_partial || self.sliced.takes_any_goal
    }

    #[inline]
    fn set_task(&mut self, rules: &Rules<'_>, from: [f32; 3], to: [f32; 3]) -> Result<(), PathError> {
        self.task = None;
        self.shortest.clear();
        let start = open_place(rules, from)?;
        let may_lead = |goal: SectorPoint| rules.tables.leads(start.sector, goal.sector).then_some(goal);
        let (goal, method) = match open_place(rules, to).and_then(|goal| may_lead(goal).ok_or(PathError::Unreachable)) {
            Ok(goal) => (goal, self.first_method()),
            Err(error @ PathError::BadInput(_)) => return Err(error),
            Err(error) if self.takes_any_goal() || matches!(error, PathError::NotLoaded(_)) => {
                BadInput::check_place("goal", to)?;
                let local = rules.map.frame.local(to);
                (SectorPoint { sector: SectorId::NONE, at: local.at, height: local.height }, Method::AStar)
            }
            Err(error) => return Err(error),
        };
        self.start_task(rules, Task { map: rules.map.identity(), start, goal, method, is_partial: false });
        Ok(())
    }

    #[inline]
    fn start_task(&mut self, rules: &Rules<'_>, task: Task) {
        match task.method {
            Method::Exact => self.exact.begin(rules, task.start, Some(task.goal), f32::INFINITY),
            Method::LookUp => {}
            Method::AStar => self.begin_a_star(rules, [task.start, task.goal], f32::INFINITY),
        }
        self.task = Some(task);
    }

    fn begin_a_star(&mut self, rules: &Rules<'_>, ends: [SectorPoint; 2], limit: f32) {
        self.a_star.guide.aim(rules, ends, &mut self.additions, &mut self.scratch);
        self.a_star.begin(rules, ends[0], Some(ends[1]), limit);
        self.enclosure.sectors.clear();
        // What goes on from a failure needs all that can be reached.
        self.enclosure.has_met =
            self.takes_any_goal() || ends[1].sector == SectorId::NONE && rules.map.changes.unloaded > 0;
        self.until_flood = SEARCH_TURN;
    }

    /// Works while the budget lasts, and returns whether it has filled the route.
    #[inline]
    fn work(&mut self, rules: &Rules<'_>, budget: &mut u32, route: &mut Route) -> Result<bool, PathError> {
        loop {
            let task = self.task.ok_or(BadInput::NotBegun)?;
            rules.map.check_owns("search", task.map)?;
            let is_over = match task.method {
                _ if *budget == 0 => false,
                Method::Exact => self.run_exact(rules, &task, budget, route),
                Method::LookUp => {
                    self.look_up(rules, [task.start, task.goal], route);
                    *budget = budget.saturating_sub(route.corridor.len().div_ceil(LOOKED_UP_SECTORS) as u32);
                    true
                }
                Method::AStar => self.run_a_star(rules, &task, budget, route),
            };
            if !is_over {
                return Ok(false);
            }
            self.task = None;
            let is_last_word = task.method == Method::AStar || !route.is_empty();
            if is_last_word && !self.shortest.is_empty() {
                self.take_cheaper(rules, route);
            }
            if !route.is_empty() {
                route.is_partial = task.is_partial;
                if task.is_partial {
                    core::mem::swap(&mut route.chunks_ahead, &mut self.ahead);
                }
                return Ok(true);
            }
            let next = match task.method {
                Method::Exact => Task { method: Method::LookUp, ..task },
                Method::LookUp => Task { method: Method::AStar, ..task },
                Method::AStar => {
                    Task { goal: self.stand_in(rules, &task)?, method: self.first_method(), is_partial: true, ..task }
                }
            };
            self.start_task(rules, next);
        }
    }

    /// Returns whether it is over. It sets its route aside if another may cost less.
    fn run_exact(&mut self, rules: &Rules<'_>, task: &Task, budget: &mut u32, route: &mut Route) -> bool {
        let is_over = self.exact.run(rules, budget);
        if let Some((_, chain)) = self.exact.found().filter(|_| is_over) {
            reverse_into(chain, &mut self.chain);
            route.build(rules, task.start, task.goal, &self.chain);
            if rules.has_cheap_areas() || rules.has_cost_function() || crosses_costs(rules, route) {
                core::mem::swap(route, &mut self.shortest);
            }
        }
        is_over
    }

    /// Brings back the exact search's route, unless the one in hand costs less.
    fn take_cheaper(&mut self, rules: &Rules<'_>, route: &mut Route) {
        let rival = if route.is_empty() { f32::INFINITY } else { route.cost_from(rules, 0) };
        if self.shortest.cost_from(rules, 0) < rival {
            core::mem::swap(route, &mut self.shortest);
        }
        self.shortest.clear();
    }

    /// Where to go instead of a goal that A* has not found.
    #[cold]
    fn stand_in(&mut self, rules: &Rules<'_>, task: &Task) -> Result<SectorPoint, PathError> {
        if !task.is_partial {
            let edge = self.look_beyond(rules, task.goal);
            if let Some(place) = edge.or_else(|| self.allows_partial.then(|| self.nearest_visited(rules, task))) {
                return Ok(place);
            }
        }
        self.sliced.is_exhausted = true;
        Err(self.ahead.first().map_or(PathError::Unreachable, |&chunk| PathError::NotLoaded(chunk)))
    }

    /// Returns whether it is over.
    fn run_a_star(&mut self, rules: &Rules<'_>, task: &Task, budget: &mut u32, route: &mut Route) -> bool {
        let mut is_over = false;
        while !is_over && rules.may_enclose() && !self.enclosure.has_met {
            let mut turn = self.until_flood.min(*budget);
            let allowed = turn;
            is_over = self.a_star.run(rules, &mut turn);
            *budget -= allowed - turn;
            self.until_flood -= allowed - turn;
            if is_over {
                self.enclosure.has_met = true;
            } else if self.until_flood > 0 {
                return false;
            } else if self.encloses(rules, [task.start.sector, task.goal.sector]) {
                return true;
            }
            self.until_flood = SEARCH_TURN;
        }
        is_over = is_over || self.a_star.run(rules, budget);
        let Some((cost, chain)) = self.a_star.found().filter(|_| is_over) else { return is_over };
        reverse_into(chain, &mut self.chain);
        route.build(rules, task.start, task.goal, &self.chain);
        if rules.has_cost_function() {
            // The taut line is not the one that the cost function was asked about, and may cross what it closes.
            if route.cost_from(rules, 0) > cost * (1.0 + ROUNDING) {
                route.keep_crossings(&rules.tables, [task.start, task.goal], &self.chain);
            }
        } else if crosses_costs(rules, route) {
            route.refract(rules, task.start, task.goal);
        }
        true
    }

    fn nearest_visited(&self, rules: &Rules<'_>, task: &Task) -> SectorPoint {
        let places = self.a_star.sectors().map(|sector| {
            let place = SectorPoint::new(&rules.tables, sector, rules.tables.ground(sector).nearest(task.goal.at));
            (place.point().distance(task.goal.point()), place)
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(task.start, |(_, place)| place)
    }
}

fn reverse_into(last_first: impl Iterator<Item = Exit>, chain: &mut Vec<Exit>) {
    chain.clear();
    chain.extend(last_first);
    chain.reverse();
}

/// Whether any of a route's ground costs other than plain walking.
fn crosses_costs(rules: &Rules<'_>, route: &Route) -> bool {
    route.sectors().any(|sector| rules.rate(sector) != 1.0)
}

/// Locates a point on open ground. One that is deep in a closed area is on the map, but cannot be reached.
#[inline]
fn open_place(rules: &Rules<'_>, point: [f32; 3]) -> Result<SectorPoint, PathError> {
    let map = rules.map;
    if let Some(place) =
        map.level_place(&rules.tables, map.frame.local(point)).filter(|place| rules.is_open(place.sector))
    {
        return Ok(place);
    }
    map.place_under(&rules.tables, point, map.snap, &|sector| rules.is_open(sector))
        .map_err(|error| if map.locate(point).is_ok() { PathError::Unreachable } else { error })
}

impl Map<'_> {
    /// Finds a way between two points, with everything open.
    ///
    /// This allocates. A game that searches often keeps a [`Search`] and a [`Route`], and calls [`Search::find`].
    pub fn route(&self, from: [f32; 3], to: [f32; 3]) -> Result<Route, PathError> {
        let mut route = Route::new();
        Search::new().find(self, from, to, &Filter::new(), &mut route)?;
        Ok(route)
    }

    /// Whether any way leads from one place to another with everything open.
    ///
    /// It is a look-up, not a search. But while a map holds anything but its file, it takes a search to be sure of a
    /// yes, and that allocates. Fails if the answer depends on a chunk that is not loaded.
    pub fn connects(&self, from: &Location, to: &Location) -> Result<bool, BadInput> {
        let tables = self.tables();
        let from = self.place_of(&tables, from)?;
        let to = self.place_of(&tables, to)?;
        let may_lead = tables.leads(from.sector, to.sector);
        if !may_lead || self.changes.count == 0 {
            return Ok(may_lead);
        }
        let filter = Filter::new();
        let is_free = !tables.is_covered(from.sector) && !tables.is_covered(to.sector);
        Ok(is_free && Search::new().joins(&filter.on(self), from, to).map_err(BadInput::NotLoaded)?)
    }
}
