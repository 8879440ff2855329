//! Searches and their routes.

use navcore::{BadInput, Filter, Map, Route, Search};

use crate::changes::Chunk;
use crate::error::{Code, Outcome, guard};
use crate::filter::{optional, with_filter};
use crate::handles::{Kind, Table};
use crate::map::{MAPS, number_of};
use crate::pointers::{Buffer, DEFINED, definition, list, output};
use crate::types::{FilterId, MapId, SearchId, Vec3};

pub(crate) static SEARCHES: Table<OwnSearch> = Table::new(Kind::Search);

pub(crate) struct OwnSearch {
    pub(crate) map: MapId,
    pub(crate) filter: FilterId,
    search: Search,
    route: Route,
}

impl OwnSearch {
    pub(crate) fn route(&self) -> Result<&Route, BadInput> {
        if self.route.is_empty() { Err(BadInput::Empty("search's route")) } else { Ok(&self.route) }
    }
}

#[inline]
fn searching<T>(
    search: SearchId,
    work: impl FnOnce(&mut Search, &Map<'_>, &Filter, &mut Route) -> Outcome<T>,
) -> Outcome<T> {
    let own = &mut *SEARCHES.write(search.bits)?;
    let map = MAPS.read(own.map.bits)?;
    with_filter(own.filter, |filter| work(&mut own.search, map.get(), filter, &mut own.route))
}

/// How to search.
#[repr(C)]
pub struct SearchDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    pub map: MapId,
    /// Optional.
    pub filter: FilterId,
    /// Finds the very shortest route, and ignores costs. That takes many times as long.
    pub is_exact: bool,
    /// Settles for the nearest point to a goal that cannot be reached.
    pub allows_partial: bool,
}

/// The last route that a search found.
#[repr(C)]
pub struct RouteInfo {
    pub length: f32,
    pub corner_count: u32,
    /// Whether it ends short of its goal, or at the edge of the loaded chunks.
    pub is_partial: bool,
}

/// How a unit gets from one waypoint to the next.
#[repr(C)]
pub enum Motion {
    Walk = 0,
    Jump = 1,
    Drop = 2,
    /// By a custom portal, such as a ladder.
    Custom = 3,
    /// This is the last waypoint.
    End = 4,
}

/// A point of a route, and the stretch that starts there.
#[repr(C)]
pub struct Waypoint {
    pub position: Vec3,
    pub motion: Motion,
    /// The number of the jump, drop or custom portal, or -1.
    pub portal: i32,
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultSearchDef() -> SearchDef {
    SearchDef {
        mark: DEFINED,
        map: MapId::default(),
        filter: FilterId::default(),
        is_exact: false,
        allows_partial: false,
    }
}

/// Makes a search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCreateSearch(def: *const SearchDef, search: *mut SearchId) -> Code {
    guard(|| {
        let def = unsafe { definition(def) }?;
        let search = unsafe { output(search, "search") }?;
        MAPS.read(def.map.bits)?;
        optional(def.filter)?;
        let mut own = OwnSearch { map: def.map, filter: def.filter, search: Search::new(), route: Route::new() };
        own.search.set_exact(def.is_exact).set_partial(def.allows_partial);
        search.write(SearchId { bits: SEARCHES.add(own)? });
        Ok(())
    })
}

/// Frees a search.
#[unsafe(no_mangle)]
pub extern "C" fn navDestroySearch(search: SearchId) -> Code {
    guard(|| SEARCHES.remove(search.bits))
}

/// Gives it another filter, or none.
#[unsafe(no_mangle)]
pub extern "C" fn navSearch_SetFilter(search: SearchId, filter: FilterId) -> Code {
    guard(|| {
        optional(filter)?;
        SEARCHES.write(search.bits)?.filter = filter;
        Ok(())
    })
}

/// Finds a route, and keeps it. After a search that finds none, it has no route.
#[unsafe(no_mangle)]
pub extern "C" fn navSearch_Find(search: SearchId, from: Vec3, to: Vec3) -> Code {
    guard(|| {
        searching(search, |search, map, filter, route| Ok(search.find(map, from.into(), to.into(), filter, route)?))
    })
}

/// Finds the route to whichever goal costs least to reach, and gives that goal's place in the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_FindNearest(
    search: SearchId,
    from: Vec3,
    goals: *const Vec3,
    goal_count: usize,
    index: *mut usize,
) -> Code {
    guard(|| {
        let goals = unsafe { list(goals.cast::<[f32; 3]>(), goal_count, "goals") }?;
        let index = unsafe { output(index, "index") }?;
        index.write(searching(search, |search, map, filter, route| {
            Ok(search.find_nearest(map, from.into(), goals, filter, route)?)
        })?);
        Ok(())
    })
}

/// Whether any open way leads from one point to another. The search keeps the route that it had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_IsReachable(
    search: SearchId,
    from: Vec3,
    to: Vec3,
    is_reachable: *mut bool,
) -> Code {
    guard(|| {
        let is_reachable = unsafe { output(is_reachable, "isReachable") }?;
        is_reachable.write(searching(search, |search, map, filter, _| {
            Ok(search.is_reachable(map, from.into(), to.into(), filter)?)
        })?);
        Ok(())
    })
}

/// Begins a search that `navSearch_Resume` spreads over several frames. The last route is forgotten.
#[unsafe(no_mangle)]
pub extern "C" fn navSearch_Begin(search: SearchId, from: Vec3, to: Vec3) -> Code {
    guard(|| {
        searching(search, |search, map, filter, route| {
            *route = Route::new();
            Ok(search.begin(map, from.into(), to.into(), filter)?)
        })
    })
}

/// Goes on for at most `budget` sectors. Once it is done, it has the route, and more calls change nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_Resume(search: SearchId, budget: u32, is_done: *mut bool) -> Code {
    guard(|| {
        let is_done = unsafe { output(is_done, "isDone") }?;
        let mut left = budget;
        is_done.write(searching(search, |search, map, filter, route| {
            Ok(!route.is_empty() || search.resume(map, filter, &mut left, route)?)
        })?);
        Ok(())
    })
}

/// Describes its route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_GetRoute(search: SearchId, info: *mut RouteInfo) -> Code {
    guard(|| {
        let info = unsafe { output(info, "info") }?;
        let own = SEARCHES.read(search.bits)?;
        let route = own.route()?;
        info.write(RouteInfo {
            length: route.length(),
            corner_count: route.corners().len() as u32,
            is_partial: route.is_partial(),
        });
        Ok(())
    })
}

/// Its route's corners, from the start to the goal: Detour's straight path. A stretch may be a jump, a drop or a
/// custom portal, unless the filter forbids those: `navSearch_GetWaypoints` says which.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_GetCorners(
    search: SearchId,
    corners: *mut Vec3,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let corners = unsafe { Buffer::new(corners, capacity, count) }?;
        corners.fill(SEARCHES.read(search.bits)?.route()?.corners().map(Vec3::from))
    })
}

/// Its route as points that say how to get to the next. Beside the corners, it has a point wherever the ground bends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_GetWaypoints(
    search: SearchId,
    waypoints: *mut Waypoint,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let mut waypoints = unsafe { Buffer::new(waypoints, capacity, count) }?;
        let own = SEARCHES.read(search.bits)?;
        let map = MAPS.read(own.map.bits)?;
        let legs = own.route()?.legs(map.get())?;
        for leg in &legs {
            let is_custom = leg.portal().and_then(|id| map.get().portal(id)?.name()).is_some();
            let starts = if leg.portal().is_some() { 1 } else { leg.points().len() - 1 };
            for &point in &leg.points()[..starts] {
                let motion = match leg.motion() {
                    _ if is_custom => Motion::Custom,
                    "jump" => Motion::Jump,
                    "drop" => Motion::Drop,
                    _ => Motion::Walk,
                };
                waypoints.push(Waypoint { position: point.into(), motion, portal: number_of(leg.portal()) });
            }
        }
        let end = legs.last().and_then(|leg| leg.points().last());
        waypoints.fill(end.map(|&end| Waypoint { position: end.into(), motion: Motion::End, portal: -1 }))
    })
}

/// The chunks that its route needs to go on, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_GetChunksAhead(
    search: SearchId,
    chunks: *mut Chunk,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let chunks = unsafe { Buffer::new(chunks, capacity, count) }?;
        chunks.fill(SEARCHES.read(search.bits)?.route()?.chunks_ahead().iter().copied().map(Chunk::from))
    })
}

/// A random place within a walking distance. The same seed gives the same place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSearch_RandomPlace(
    search: SearchId,
    centre: Vec3,
    distance: f32,
    seed: u64,
    place: *mut Vec3,
) -> Code {
    guard(|| {
        let place = unsafe { output(place, "place") }?;
        let mut seed = seed;
        searching(search, |search, map, filter, _| {
            place.write(
                search.surroundings(map, centre.into(), distance, filter)?.random_place(&mut seed).position().into(),
            );
            Ok(())
        })
    })
}
