//! What it costs to add and remove an obstacle, and to search a map that has many.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use navcore::{ChangeId, Filter, LiveMaps, Map, Route, Search, Volume};
use navfixtures::{Point, Random};
use serde::Serialize;

use crate::case::Case;
use crate::ours::{self, Navcore};
use crate::recast::TileCache;
use crate::router::Trip;
use crate::{Result, timing, trips};

/// Of the box, in the game's units.
pub(crate) const SIDE: f32 = 1.0;
pub(crate) const HEIGHT: f32 = 2.0;
const PLACES: usize = 400;
pub(crate) const AT_ONCE: usize = 100;
/// The sides of tile that the peer tries, in cells.
pub(crate) const TILE_SIDES: [i32; 5] = [16, 24, 32, 48, 64];
/// The contenders take turns this many times. The first warms them up, and each keeps its best median.
const ROUNDS: usize = 5;
/// The city is also searched with this many boxes in it.
const CLUTTER: usize = 1000;
const TRIPS: usize = 2000;

pub(crate) struct Crate {
    pub(crate) base: Point,
    pub(crate) radians: f32,
    along: Point,
}

/// A map that takes obstacles. It can be searched once a call returns.
pub(crate) trait Carver {
    fn add(&mut self, obstacle: &Crate) -> Result<()>;
    fn remove_oldest(&mut self) -> Result<()>;
}

struct Live {
    maps: LiveMaps,
    added: VecDeque<ChangeId>,
}

impl Carver for Live {
    fn add(&mut self, obstacle: &Crate) -> Result<()> {
        self.added.push_back(self.maps.add_obstacle(&Volume::cuboid(
            obstacle.base,
            obstacle.along,
            [SIDE; 2],
            HEIGHT,
        ))?);
        Ok(())
    }

    fn remove_oldest(&mut self) -> Result<()> {
        Ok(self.maps.remove(self.added.pop_front().ok_or("there is no obstacle to remove")?)?)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    level: &'a str,
    ours: Times,
    recast: Option<Times>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
struct Times {
    add_us: f64,
    add_p99_us: f64,
    remove_us: f64,
    /// The peer's best.
    #[serde(skip_serializing_if = "Option::is_none")]
    tile_cells: Option<i32>,
    /// Ours, in the city: the time of a query among 1,000 boxes over its time on the baked map.
    #[serde(skip_serializing_if = "Option::is_none")]
    cluttered_query_ratio: Option<f64>,
}

pub(crate) fn report(cases: &[Case], is_json: bool) -> Result<()> {
    if !is_json {
        println!("{:18}|{:^24}|{:^24}|{:^24}|", "", "add, µs", "99th percentile, µs", "remove, µs");
        println!("{:18}|{} tile", "level", "    ours  Detour  speed |".repeat(3));
    }
    let mut speeds = Vec::new();
    for case in cases {
        let row = measure(case).map_err(|error| format!("level {}: {error}", case.name))?;
        let pairs = row.recast.map(|peer| {
            [
                [row.ours.add_us, peer.add_us],
                [row.ours.add_p99_us, peer.add_p99_us],
                [row.ours.remove_us, peer.remove_us],
            ]
        });
        speeds.extend(pairs.map(|pairs| pairs.map(|[ours, peer]| (peer / ours).ln())));
        if is_json {
            println!("{}", serde_json::to_string(&row)?);
            continue;
        }
        let columns =
            pairs.into_iter().flatten().map(|[ours, peer]| format!("{ours:8.1}{peer:8.1}{:7.2} |", peer / ours));
        let last = row.recast.and_then(|peer| peer.tile_cells).map(|side| side.to_string()).or(row.reason);
        println!("{:18}|{} {}", row.level, columns.collect::<String>(), last.unwrap_or_default());
        if let Some(ratio) = row.ours.cluttered_query_ratio {
            println!("  with {CLUTTER} boxes, a query takes {ratio:.2} times as long as on the baked map");
        }
    }
    if !is_json && !speeds.is_empty() {
        let mean = |column: usize| (speeds.iter().map(|row| row[column]).sum::<f64>() / speeds.len() as f64).exp();
        println!("{:18}|{:23.2} |{:23.2} |{:23.2} |", "geometric mean", mean(0), mean(1), mean(2));
    }
    Ok(())
}

fn measure(case: &Case) -> Result<Row<'_>> {
    let triangles = case.triangles()?;
    let baked = ours::bake(&triangles, case, 1)?;
    let mut router = Navcore::open(&baked)?;
    let ground = router.ground();
    let trips = trips::choose(TRIPS + CLUTTER, &ground, &mut [&mut router])?;
    let mut random = Random::new(1);
    let turned = |&[base, _]: &Trip| {
        let radians = random.between(0.0, TAU);
        Crate { base, radians, along: [radians.cos(), 0.0, -radians.sin()] }
    };
    let crates: Vec<Crate> = trips[..CLUTTER].iter().map(turned).collect();

    let mut live = Live { maps: LiveMaps::new([Map::from_bytes(baked.bytes())?])?, added: VecDeque::new() };
    let mut peers: Vec<_> = TILE_SIDES.map(|side| (side, TileCache::new(&triangles, case, side), None)).into();
    let mut ours = None;
    for _ in 0..ROUNDS {
        ours = best([ours, Some(times(&mut live, &crates[..PLACES])?)]);
        for (side, peer, kept) in &mut peers {
            let Ok(cache) = peer else { continue };
            match times(cache, &crates[..PLACES]) {
                Ok(times) => *kept = best([*kept, Some(Times { tile_cells: Some(*side), ..times })]),
                Err(error) => *peer = Err(error),
            }
        }
    }
    let mut ours = ours.ok_or("nothing was timed")?;
    if case.name == "city" {
        crates.iter().try_for_each(|obstacle| live.add(obstacle))?;
        ours.cluttered_query_ratio =
            Some(query_ratio([&Map::from_bytes(baked.bytes())?, &live.maps[0]], &trips[CLUTTER..])?);
    }
    let recast = best(peers.iter().map(|&(.., times)| times));
    let reason = peers.pop().and_then(|(_, peer, _)| peer.err()).filter(|_| recast.is_none());
    Ok(Row { level: &case.name, ours, recast, reason: reason.map(|error| error.to_string()) })
}

fn best(times: impl IntoIterator<Item = Option<Times>>) -> Option<Times> {
    times.into_iter().flatten().min_by(|a, b| a.add_us.total_cmp(&b.add_us))
}

/// Adds the boxes a batch at a time, and removes each batch in the order added.
fn times(carver: &mut dyn Carver, crates: &[Crate]) -> Result<Times> {
    let mut adding = Vec::new();
    let mut removing = Vec::new();
    for batch in crates.chunks(AT_ONCE) {
        for obstacle in batch {
            adding.push(timing::once(|| carver.add(obstacle))?.1 * 1e3);
        }
        for _ in batch {
            removing.push(timing::once(|| carver.remove_oldest())?.1 * 1e3);
        }
    }
    adding.sort_by(f64::total_cmp);
    removing.sort_by(f64::total_cmp);
    let count = crates.len();
    Ok(Times {
        add_us: adding[count / 2],
        add_p99_us: adding[count * 99 / 100],
        remove_us: removing[count / 2],
        tile_cells: None,
        cluttered_query_ratio: None,
    })
}

/// The second map's time over the first's, for the trips that both can make.
fn query_ratio(maps: [&Map<'_>; 2], trips: &[Trip]) -> Result<f64> {
    let mut search = Search::new();
    let mut route = Route::new();
    let filter = Filter::new();
    let mut find = |map: usize, [from, to]: Trip| search.find(maps[map], from, to, &filter, &mut route);
    let shared: Vec<Trip> = trips.iter().copied().filter(|&trip| find(1, trip).is_ok()).collect();
    let times = timing::race(2, |map| shared.iter().try_for_each(|&trip| find(map, trip)))?;
    Ok(times[1] / times[0])
}
