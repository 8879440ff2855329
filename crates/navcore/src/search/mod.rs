//! Finds ways across a map.

mod enclosure;
mod estimate;
mod exact;
mod far;
mod heap;
mod led;
mod nearest;
mod priced;
mod quick;
mod sliced;
mod stamped;
mod surroundings;
mod trunk;
mod wedge;

use alloc::vec::Vec;

pub(crate) use enclosure::Encloses;
use enclosure::{Enclosure, SEARCH_TURN};
use exact::Exact;
pub(crate) use led::Lead;
use priced::Priced;
use quick::Quick;
pub(crate) use sliced::Sliced;
pub use surroundings::Surroundings;
pub(crate) use surroundings::random_fraction;
pub(crate) use trunk::Trunk;

use crate::filter::Rules;
use crate::locate::SectorPoint;
use crate::map::MapId;
use crate::route::Exit;
use crate::{BadInput, ChunkId, Filter, Location, Map, PathError, Route, SectorId};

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
    quick: Quick,
    priced: Priced,
    exact: Exact,
    enclosure: Enclosure,
    /// The budget that the quick search may use before the enclosure has a turn.
    until_flood: u32,
    pub(crate) trunk: Trunk,
    /// The portals of a way, last first.
    chain: Vec<Exit>,
    /// For [`Surroundings`]: the first node of each sector, after the area that it and those before it may have.
    areas: Vec<(f32, u32)>,
    /// Options are held as functions, so that a game which never sets one does not link its code.
    method: Option<&'static Method>,
    fallback: Option<fn(&Search, &Rules<'_>, &Task) -> SectorPoint>,
    task: Option<Task>,
    pub(crate) sliced: Sliced,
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
    /// `None` for the quick search.
    method: Option<&'static Method>,
    is_partial: bool,
}

/// A way to search other than the quick one.
#[derive(Debug)]
struct Method {
    /// Whether it is the quick search with some help.
    is_quick: bool,
    begin: fn(&mut Search, &Rules<'_>, &Task),
    /// Works while the budget lasts, and returns whether it is over. If it found a way, it fills the route.
    run: fn(&mut Search, &Rules<'_>, &Task, &mut u32, &mut Route) -> bool,
}

static EXACT: Method = Method {
    is_quick: false,
    begin: |search, rules, task| search.exact.begin(rules, task.start, Some(task.goal), f32::INFINITY),
    run: |search, rules, task, budget, route| {
        let is_over = search.exact.run(rules, budget);
        if let Some((_, chain)) = search.exact.found().filter(|_| is_over) {
            search.chain.clear();
            search.chain.extend(chain);
            route.build(rules, task.start, task.goal, &search.chain);
        }
        is_over
    },
};

/// It follows a quick search that has found a way and met costly ground.
static PRICED: Method = Method {
    is_quick: false,
    begin: |search, rules, task| search.priced.begin(rules, [task.start, task.goal], search.quick.estimate),
    run: |search, rules, task, budget, route| {
        let is_over = search.priced.run(rules, budget);
        if let Some(chain) = search.priced.found().filter(|_| is_over) {
            search.chain.clear();
            search.chain.extend(chain);
            route.build(rules, task.start, task.goal, &search.chain);
            route.refract(rules, task.start, task.goal);
        }
        is_over
    },
};

impl Search {
    /// Scratch memory that grows to fit the maps that it is used with.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to find the very shortest way, as seen from above. By default a way is within 1% of that on average,
    /// and is found several times as quickly.
    ///
    /// An exact search keeps out of what is closed or forbidden, and counts each portal's cost. It takes no notice of
    /// what areas cost, nor of a cost function. It tries a jump at four points along its edge.
    pub fn set_exact(&mut self, is_exact: bool) -> &mut Self {
        self.method = is_exact.then_some(&EXACT);
        self
    }

    /// Whether a goal that is unreachable or off the map gets a [partial](Route::is_partial) route, to the nearest point
    /// that can be reached. Finding that means visiting all that can be.
    pub fn set_partial(&mut self, allows_partial: bool) -> &mut Self {
        self.fallback = allows_partial.then_some(Self::nearest_visited);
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
        let rules = filter.on(map)?;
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
        let rules = filter.on(map)?;
        let (start, goal) = match open_place(&rules, from).and_then(|start| Ok((start, open_place(&rules, to)?))) {
            Err(PathError::Unreachable) => return Ok(false),
            ends => ends?,
        };
        Ok(rules.tables.leads(start.sector, goal.sector)
            && self.joins(&rules, start, goal).map_err(PathError::NotLoaded)?)
    }

    /// The error is a chunk that the answer depends on.
    fn joins(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: SectorPoint) -> Result<bool, ChunkId> {
        if self.cost_between(rules, start, goal, f32::INFINITY).is_some() {
            return Ok(true);
        }
        self.edge_toward(rules, [start, goal]);
        self.ahead.first().map_or(Ok(false), |&chunk| Err(chunk))
    }

    /// After a quick search in vain: where to leave the loaded ground, if an overview has a way on from there.
    fn edge_toward(&mut self, rules: &Rules<'_>, ends: [SectorPoint; 2]) -> Option<SectorPoint> {
        self.ahead.clear();
        (rules.map.changes.recovery?.look_beyond)(self, rules, ends)
    }

    fn cost_between(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: SectorPoint, limit: f32) -> Option<f32> {
        self.task = None;
        self.quick.begin(rules, start, goal, limit);
        self.quick.run(rules, &mut { u32::MAX });
        self.quick.found().map(|(cost, _)| cost)
    }

    #[inline]
    fn set_task(&mut self, rules: &Rules<'_>, from: [f32; 3], to: [f32; 3]) -> Result<(), PathError> {
        self.task = None;
        let start = open_place(rules, from)?;
        let goal = open_place(rules, to);
        let goal = match goal.and_then(|goal| {
            rules.tables.leads(start.sector, goal.sector).then_some(goal).ok_or(PathError::Unreachable)
        }) {
            Err(error @ PathError::BadInput(_)) => return Err(error),
            Err(error)
                if self.fallback.is_some()
                    || self.sliced.takes_any_goal
                    || matches!(error, PathError::NotLoaded(_)) =>
            {
                BadInput::check_place("goal", to)?;
                let local = rules.map.frame.local(to);
                SectorPoint { sector: SectorId::NONE, at: local.at, height: local.height }
            }
            goal => goal?,
        };
        let method = self.method.filter(|_| goal.sector != SectorId::NONE);
        self.start_task(rules, Task { map: rules.map.identity(), start, goal, method, is_partial: false });
        Ok(())
    }

    fn start_task(&mut self, rules: &Rules<'_>, task: Task) {
        match task.method {
            Some(method) => (method.begin)(self, rules, &task),
            None => self.begin_quick(rules, &task),
        }
        self.task = Some(task);
    }

    #[inline]
    fn begin_quick(&mut self, rules: &Rules<'_>, task: &Task) {
        self.quick.begin(rules, task.start, task.goal, f32::INFINITY);
        self.enclosure.sectors.clear();
        // What goes on from a failure needs all that can be reached.
        let must_exhaust = self.fallback.is_some() || self.sliced.takes_any_goal || rules.map.changes.unloaded > 0;
        self.enclosure.has_met = must_exhaust;
        self.until_flood = SEARCH_TURN;
    }

    fn work(&mut self, rules: &Rules<'_>, budget: &mut u32, route: &mut Route) -> Result<bool, PathError> {
        loop {
            let task = self.task.ok_or(BadInput::NotBegun)?;
            rules.map.check_owns("search", task.map)?;
            let is_over = match task.method {
                Some(method) => (method.run)(self, rules, &task, budget, route),
                None => self.run_quick(rules, &task, budget, route),
            };
            if !is_over {
                return Ok(false);
            }
            self.task = None;
            if !route.is_empty() {
                route.is_partial = task.is_partial;
                if task.is_partial {
                    core::mem::swap(&mut route.chunks_ahead, &mut self.ahead);
                }
                return Ok(true);
            }
            let is_quick = task.method.is_none_or(|method| method.is_quick);
            let is_found = self.quick.found().is_some();
            let next = match is_found {
                _ if task.method.is_some_and(|own| core::ptr::eq(own, &PRICED)) => return Err(PathError::Unreachable),
                // Only the quick search is sure to have visited all that can be reached.
                _ if !is_quick => Task { method: None, ..task },
                true => Task { method: Some(&PRICED), ..task },
                false => Task { goal: self.stand_in(rules, &task)?, method: self.method, is_partial: true, ..task },
            };
            self.start_task(rules, next);
        }
    }

    /// Where to go instead of a goal that the quick search has not found.
    #[inline(never)]
    fn stand_in(&mut self, rules: &Rules<'_>, task: &Task) -> Result<SectorPoint, PathError> {
        if !task.is_partial {
            let edge = self.edge_toward(rules, [task.start, task.goal]);
            if let Some(place) = edge.or_else(|| Some(self.fallback?(self, rules, task))) {
                return Ok(place);
            }
        }
        self.sliced.exhausted_from = Some(task.start.sector);
        Err(self.ahead.first().map_or(PathError::Unreachable, |&chunk| PathError::NotLoaded(chunk)))
    }

    fn run_quick(&mut self, rules: &Rules<'_>, task: &Task, budget: &mut u32, route: &mut Route) -> bool {
        while let Some(encloses) = rules.encloses().filter(|_| !self.enclosure.has_met) {
            let mut turn = self.until_flood.min(*budget);
            let allowed = turn;
            let is_over = self.quick.run(rules, &mut turn);
            *budget -= allowed - turn;
            self.until_flood -= allowed - turn;
            if is_over {
                self.enclosure.has_met = true;
            } else if self.until_flood > 0 {
                return false;
            } else if encloses(self, rules, [task.start.sector, task.goal.sector]) {
                return true;
            }
            self.until_flood = SEARCH_TURN;
        }
        let is_over = self.quick.run(rules, budget);
        let is_final = is_over && (!self.quick.has_met_costs || rules.has_cost_function());
        if let Some((_, chain)) = self.quick.found().filter(|_| is_final) {
            self.chain.clear();
            self.chain.extend(chain);
            route.build(rules, task.start, task.goal, &self.chain);
        }
        is_over
    }

    fn nearest_visited(&self, rules: &Rules<'_>, task: &Task) -> SectorPoint {
        let places = self.quick.sectors(rules).chain([task.start.sector]).map(|sector| {
            let place = SectorPoint::new(&rules.tables, sector, rules.tables.ground(sector).nearest(task.goal.at));
            (place.point().distance(task.goal.point()), place)
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(task.start, |(_, place)| place)
    }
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

    /// As [`connects`](Self::connects) would say with every obstacle gone. It never searches.
    #[doc(hidden)]
    pub fn may_connect(&self, from: &Location, to: &Location) -> Result<bool, BadInput> {
        let tables = self.tables();
        Ok(tables.leads(self.place_of(&tables, from)?.sector, self.place_of(&tables, to)?.sector))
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
        Ok(is_free && Search::new().joins(&filter.on(self)?, from, to).map_err(BadInput::NotLoaded)?)
    }
}
