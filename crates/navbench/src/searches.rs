//! What the other searches cost, in default queries: an exact one, a refusal, and many units with one goal.

use std::hint::black_box;

use navcore::behaviour::{Context, Flee, Walker};
use navcore::{Filter, LiveMaps, Map, PathBuilder, PathError, Planner, Route, Search, Volume};
use navfixtures::Point;

use crate::router::Trip;
use crate::row::Row;
use crate::subject::Subject;
use crate::table::Column::{Cost, Ours};
use crate::table::Table;
use crate::{Result, timing, trips};

pub(crate) const TABLES: &[Table] = &[Table {
    title: "Other searches",
    columns: &[
        ("Mean excess over the exact search, %", Ours("mean_excess_percent")),
        ("Worst, %", Ours("worst_excess_percent")),
        ("Trips over 10%", Ours("over_a_tenth")),
        ("Of", Ours("trips")),
        ("Exact search, in queries", Cost { of: "exact_us", over: "query_us" }),
        ("Refusal, in queries", Cost { of: "refusal_us", over: "query_us" }),
        ("1,000 requests for one goal, in queries", Cost { of: "shared_goal_us", over: "query_us" }),
        ("Longest `Flee`, ms", Ours("longest_flee_ms")),
    ],
}];

const UNITS: usize = 1000;
/// How many places serve as the shared goal, and as the middle of a yard.
const GOALS: usize = 10;
/// The side of a yard, in the game's units.
const YARD: f32 = 12.0;
const SAFE_DISTANCE: f32 = 100.0;

pub(crate) fn measure(subject: &Subject, row: &mut Row) -> Result<()> {
    let map = &subject.seeded;
    let count = trips::count_for(map);
    let trips = trips::on(map, count)?;
    let mut searches = [Search::new(), Search::new()];
    searches[1].set_exact(true);
    let goals = || trips[..GOALS].iter().map(|trip| trip[1]);
    let mut planner = Planner::new();
    let times = timing::race(3, |contender| match searches.get_mut(contender) {
        Some(search) => find_all(map, search, &trips, |route| _ = black_box(route.corners().last())),
        None => {
            goals().for_each(|goal| send_all(map, &mut planner, &trips[..UNITS], goal));
            Ok(())
        }
    })?;
    let mut lengths = [Vec::new(), Vec::new()];
    for (search, lengths) in searches.iter_mut().zip(&mut lengths) {
        find_all(map, search, &trips, |route| lengths.push(plan_length(route)))?;
    }
    let ratios: Vec<f32> = lengths[0].iter().zip(&lengths[1]).map(|(own, least)| own / least.max(1e-3)).collect();
    let mean_ratio = ratios.iter().copied().map(f64::from).sum::<f64>() / count as f64;
    row.set_ours("trips", count);
    row.set_ours("mean_excess_percent", (mean_ratio - 1.0) * 100.0);
    row.set_ours("worst_excess_percent", (ratios.iter().copied().fold(1.0, f32::max) - 1.0) * 100.0);
    row.set_ours("over_a_tenth", ratios.iter().filter(|&&ratio| ratio > 1.1).count());
    row.set_ours("query_us", times[0] * 1e3 / count as f64);
    row.set_ours("exact_us", times[1] * 1e3 / count as f64);
    row.set_ours("shared_goal_us", times[2] * 1e3 / GOALS as f64);
    // There is no refusal on a map that fits in the yard.
    row.set_ours("refusal_us", refusal_ms(map, &trips[..UNITS])?.map(|time| time * 1e3));
    row.set_ours("longest_flee_ms", longest_flee_ms(map, &trips[..10 * GOALS])?);
    Ok(())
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
fn refusal_ms(map: &Map<'_>, trips: &[Trip]) -> Result<Option<f64>> {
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
