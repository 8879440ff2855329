//! Seeded trips that every router can make, so that all are timed on the same work.

use navcore::Map;
use navfixtures::{Point, Random, Triangle};

use crate::Result;
use crate::ours::{self, Navcore};
use crate::recast::{Detour, Setup};
use crate::router::{Router, Trip};

const SEED: u64 = 1;
/// Tries for each trip wanted, before giving up on sides that share next to no connected ground.
const TRIES_PER_TRIP: usize = 200;
/// How far sideways a router may move a point and still count as having ground there, in the game's units.
const SAME_PLACE: f32 = 0.01;

/// A map with more sectors than this has long queries, so fewer trips give as steady a mean.
const LARGE_MAP: usize = 2000;
const TRIPS_ON_LARGE_MAP: usize = 1000;
const TRIPS: usize = 10_000;

/// How many trips to time on a map.
pub(crate) fn count_for(map: &Map<'_>) -> usize {
    if map.sectors().len() > LARGE_MAP { TRIPS_ON_LARGE_MAP } else { TRIPS }
}

/// Trips over all of one of our maps.
pub(crate) fn on(map: &Map<'_>, count: usize) -> Result<Vec<Trip>> {
    choose(count, &ours::ground(map), &mut [&mut Navcore::new(map)])
}

/// Trips that both our map and each of Recast's can make.
pub(crate) fn shared(
    count: usize,
    ground: &[Triangle],
    navcore: &mut Navcore,
    detours: &mut [(Setup, Detour)],
) -> Result<Vec<Trip>> {
    let mut routers: Vec<&mut dyn Router> = vec![navcore];
    routers.extend(detours.iter_mut().map(|(_, detour)| detour as &mut dyn Router));
    choose(count, ground, &mut routers)
}

/// Trips whose ends are spread evenly over `ground`. The first router gives the ends their heights.
fn choose(count: usize, ground: &[Triangle], routers: &mut [&mut dyn Router]) -> Result<Vec<Trip>> {
    let mut scatter = Scatter::new(ground);
    let mut trips = Vec::with_capacity(count);
    for _ in 0..count * TRIES_PER_TRIP {
        let mut shared_point = || on_shared_ground(scatter.point()?, routers);
        let Some((start, end)) = shared_point().and_then(|start| Some((start, shared_point()?))) else { continue };
        if routers.iter_mut().all(|router| router.corners([start, end]).is_some()) {
            trips.push([start, end]);
            if trips.len() == count {
                return Ok(trips);
            }
        }
    }
    Err(format!(
        "found only {} of {count} trips that both sides can make\n  \
         do the level's floors face up, as Recast needs? --bake-only leaves out the queries",
        trips.len()
    )
    .into())
}

/// The distance between two points as seen from above.
pub(crate) fn plan_distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[2] - b[2])
}

/// The length of the lines between some corners, as seen from above.
pub(crate) fn plan_length(corners: &[Point]) -> f32 {
    corners.windows(2).map(|leg| plan_distance(leg[0], leg[1])).sum()
}

fn on_shared_ground(point: Point, routers: &[&mut dyn Router]) -> Option<Point> {
    let point = routers.first()?.ground_near(point)?;
    let has_it = |router: &&mut dyn Router| {
        router.ground_near(point).is_some_and(|near| plan_distance(near, point) <= SAME_PLACE)
    };
    routers.iter().all(has_it).then_some(point)
}

/// Random points on triangles, even by area as seen from above.
struct Scatter<'a> {
    triangles: &'a [Triangle],
    /// The area of each triangle and all before it.
    running_area: Vec<f64>,
    random: Random,
}

impl<'a> Scatter<'a> {
    fn new(triangles: &'a [Triangle]) -> Self {
        let mut total = 0.0;
        let add = |[a, b, c]: &Triangle| {
            total += f64::from((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])).abs() / 2.0;
            total
        };
        Self { triangles, running_area: triangles.iter().map(add).collect(), random: Random::new(SEED) }
    }

    fn point(&mut self) -> Option<Point> {
        let share = self.random.fraction() * self.running_area.last()?;
        let [a, b, c] = self.triangles.get(self.running_area.partition_point(|&area| area <= share))?;
        let [u, v] = [(); 2].map(|()| self.random.between(0.0, 1.0));
        // The far half of the parallelogram folds back onto the triangle.
        let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
        Some([0, 1, 2].map(|axis| a[axis] + u * (b[axis] - a[axis]) + v * (c[axis] - a[axis])))
    }
}

#[cfg(test)]
mod tests {
    use navfixtures::Builder;

    use super::*;
    use crate::case::Case;
    use crate::recast;

    fn detour(level: &Builder) -> Detour {
        Detour::open(recast::bake(&level.triangles(), &Case::keep(), Setup::SOLO, None).unwrap()).unwrap()
    }

    #[test]
    fn trips_keep_to_ground_that_every_router_has_and_connects() {
        let whole = Builder::new().floor([0.0, 0.0], [30.0, 10.0], 0.0);
        let halves = Builder::new().floor([0.0, 0.0], [9.0, 10.0], 0.0).floor([11.0, 0.0], [20.0, 10.0], 0.0);
        let trips = choose(200, &whole.triangles(), &mut [&mut detour(&whole), &mut detour(&halves)]).unwrap();
        let count_within = |low: f32, high: f32| {
            trips.iter().filter(|trip| trip.iter().all(|end| (low..high).contains(&end[0]))).count()
        };
        let (west, east) = (count_within(0.0, 9.0), count_within(11.0, 20.0));
        assert_eq!(west + east, 200);
        assert!(west > 70 && east > 70, "equal halves got {west} and {east} trips");
    }

    #[test]
    fn routers_with_no_ground_in_common_are_an_error() {
        let here = Builder::new().floor([0.0, 0.0], [9.0, 9.0], 0.0);
        let there = here.clone().moved([50.0, 0.0, 0.0]);
        let error = choose(5, &here.triangles(), &mut [&mut detour(&here), &mut detour(&there)]).unwrap_err();
        assert!(error.to_string().contains("only 0 of 5 trips"), "{error}");
    }
}
