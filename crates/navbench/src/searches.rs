//! What the other searches cost, in default queries: an exact one, a refusal, and many units with one goal.

use std::hint::black_box;

use navcore::behaviour::{Context, Flee, Walker};
use navcore::{Filter, LiveMaps, Map, PathBuilder, PathError, Planner, Route, Search, Volume};
use navfixtures::Point;
use serde::Serialize;

use crate::case::Case;
use crate::ours::{self, Navcore};
use crate::router::Trip;
use crate::{Result, timing, trips};

/// A map is large if it has more sectors than this.
const LARGE: usize = 2000;
/// The trips on a large map, and on another.
const TRIPS: [usize; 2] = [1000, 10_000];
const UNITS: usize = 1000;
/// How many places serve as the shared goal, and as the middle of a yard.
const GOALS: usize = 10;
/// The side of a yard, in the game's units.
const YARD: f32 = 12.0;
const SAFE_DISTANCE: f32 = 100.0;

#[derive(Serialize)]
struct Row<'a> {
    level: &'a str,
    query_us: f64,
    /// The default search's length over the exact one's.
    mean_length: f32,
    worst_length: f32,
    over_a_tenth: usize,
    trips: usize,
    /// These are in default queries. There is no refusal on a map that fits in the yard.
    exact: f64,
    refusal: Option<f64>,
    shared_goal: f64,
    longest_flee_ms: f64,
}

pub(crate) fn report(cases: &[Case], json: bool) -> Result<()> {
    if !json {
        println!("level               query, µs  mean length  worst  over 10%   exact  refusal  one goal  flee, ms");
    }
    for case in cases {
        let row = measure(case)?;
        if json {
            println!("{}", serde_json::to_string(&row)?);
            continue;
        }
        let Row { level, query_us, mean_length, worst_length, over_a_tenth, exact, shared_goal, .. } = row;
        let refusal = row.refusal.map_or_else(|| "-".to_owned(), |queries| format!("{queries:.1}"));
        print!("{level:<19} {query_us:>9.2} {mean_length:>12.4} {worst_length:>6.2} {over_a_tenth:>9} {exact:>7.1}");
        println!(" {refusal:>8} {shared_goal:>9.0} {:>9.2}", row.longest_flee_ms);
    }
    Ok(())
}

fn measure(case: &Case) -> Result<Row<'_>> {
    let baked = ours::bake(&case.triangles()?, case, 1)?;
    let map = Map::from_bytes(baked.bytes())?;
    let mut navcore = Navcore::open(&baked)?;
    let count = TRIPS[usize::from(map.sectors().len() <= LARGE)];
    let trips = trips::choose(count, &navcore.ground(), &mut [&mut navcore])?;
    let mut searches = [Search::new(), Search::new()];
    searches[1].set_exact(true);
    let goals = || trips[..GOALS].iter().map(|trip| trip[1]);
    let mut planner = Planner::new();
    let times = timing::race(3, |contender| match searches.get_mut(contender) {
        Some(search) => find_all(&map, search, &trips, |route| _ = black_box(route.corners().last())),
        None => {
            goals().for_each(|goal| send_all(&map, &mut planner, &trips[..UNITS], goal));
            Ok(())
        }
    })?;
    let query_ms = times[0] / count as f64;
    let mut lengths = [Vec::new(), Vec::new()];
    for (search, lengths) in searches.iter_mut().zip(&mut lengths) {
        find_all(&map, search, &trips, |route| lengths.push(plan_length(route)))?;
    }
    let ratios: Vec<f32> = lengths[0].iter().zip(&lengths[1]).map(|(own, least)| own / least.max(1e-3)).collect();
    Ok(Row {
        level: &case.name,
        query_us: query_ms * 1e3,
        mean_length: (ratios.iter().copied().map(f64::from).sum::<f64>() / count as f64) as f32,
        worst_length: ratios.iter().copied().fold(1.0, f32::max),
        over_a_tenth: ratios.iter().filter(|&&ratio| ratio > 1.1).count(),
        trips: count,
        exact: times[1] / times[0],
        refusal: refusal_ms(Map::from_bytes(baked.bytes())?, &trips[..UNITS])?.map(|time| time / query_ms),
        shared_goal: times[2] / GOALS as f64 / query_ms,
        longest_flee_ms: longest_flee_ms(&map, &trips[..10 * GOALS])?,
    })
}

fn plan_length(route: &Route) -> f32 {
    route.corners().zip(route.corners().skip(1)).map(|(from, to)| trips::plan_distance(from, to)).sum()
}

fn find_all(map: &Map<'_>, search: &mut Search, trips: &[Trip], mut take: impl FnMut(&Route)) -> Result<()> {
    let (filter, mut route) = (Filter::new(), Route::new());
    for &[from, to] in trips {
        search.find(map, from, to, &filter, &mut route)?;
        take(&route);
    }
    Ok(())
}

fn send_all(map: &Map<'_>, planner: &mut Planner, trips: &[Trip], goal: Point) {
    let filter = Filter::new();
    let tickets: Vec<_> = trips.iter().map(|trip| planner.request(trip[0], goal, &filter)).collect();
    planner.run(map, u32::MAX);
    tickets.into_iter().for_each(|ticket| _ = black_box(planner.take(ticket)));
}

/// The mean time to refuse a goal that a square of closed areas is round.
fn refusal_ms(map: Map<'_>, trips: &[Trip]) -> Result<Option<f64>> {
    let open = LiveMaps::new([map])?;
    let (mut search, mut route) = (Search::new(), Route::new());
    let (mut total, mut count) = (0.0, 0);
    for &[_, goal] in &trips[..GOALS] {
        let mut maps = open.clone();
        for [x, z] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
            let base = [goal[0] + x * YARD / 2.0, goal[1] - 500.0, goal[2] + z * YARD / 2.0];
            maps.add_area("fence", &Volume::cuboid(base, [x, 0.0, z], [0.2, YARD + 0.2], 1000.0), 1.0)?;
        }
        let mut filter = Filter::new();
        filter.close(&maps[0], "fence")?;
        let mut is_refused =
            |from| search.find(&maps[0], from, goal, &filter, &mut route) == Err(PathError::Unreachable);
        let outside = trips.iter().map(|trip| trip[0]).filter(|&from| trips::plan_distance(from, goal) > YARD);
        let starts: Vec<Point> = outside.filter(|&from| is_refused(from)).collect();
        total += timing::once(|| Result::Ok(starts.iter().filter(|&&from| is_refused(from)).count()))?.1;
        count += starts.len();
    }
    Ok((count > 0).then(|| total / count as f64))
}

/// The first update of a unit that stands with its threat, at the worst of some places.
fn longest_flee_ms(map: &Map<'_>, trips: &[Trip]) -> Result<f64> {
    let (filter, mut search) = (Filter::new(), Search::new());
    let mut longest: f64 = 0.0;
    for &[place, _] in trips {
        let mut unit = Walker::new(map, place, 2.0, PathBuilder::new())?;
        let context = &mut Context::new(map, &filter, &mut search, 0.1)?;
        longest = longest.max(timing::race(1, |_| Flee::new(SAFE_DISTANCE)?.update(&mut unit, context, &[place]))?[0]);
    }
    Ok(longest)
}
