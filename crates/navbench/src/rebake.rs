//! What it costs to add a box to a level's triangles, until the running map can be searched.

use navbake::{Level, Rebake, Settings};
use navcore::{LiveMaps, Map};
use navfixtures::{Builder, Random, Triangle};
use serde::Serialize;

use crate::case::Case;
use crate::obstacles::{HEIGHT, SIDE, TILE_SIDES};
use crate::ours::{self, Navcore, Scope};
use crate::recast::Retiler;
use crate::{Result, timing, trips};

const PLACES: usize = 100;
/// The contenders take turns this many times, and each keeps its best median.
const ROUNDS: usize = 3;

/// A running map whose level can change.
pub(crate) trait Rebaker {
    /// Makes the map that of the level with one of the boxes, or once more that of the level without it.
    fn rebake(&mut self, number: usize, is_there: bool) -> Result<()>;
}

struct Live<'a> {
    maps: LiveMaps,
    level: &'a Level,
    settings: Settings,
    boxes: &'a [Vec<Triangle>],
}

impl<'a> Live<'a> {
    fn new(level: &'a Level, settings: Settings, boxes: &'a [Vec<Triangle>]) -> Result<Self> {
        let maps = LiveMaps::new([Map::from_bytes(navbake::bake(level, &settings)?.bytes())?])?;
        Ok(Self { maps, level, settings, boxes })
    }
}

impl Rebaker for Live<'_> {
    fn rebake(&mut self, number: usize, is_there: bool) -> Result<()> {
        let added = Level::from_triangles(&self.boxes[number])?;
        let [min, max] = added.bounds();
        let levels = [self.level, &added];
        let patch =
            Rebake::new(&self.maps, 0, &self.settings, min, max).levels(&levels[..1 + usize::from(is_there)])?;
        Ok(self.maps.apply(0, patch.bytes())?)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    level: &'a str,
    ours: Ours,
    recast: Peer,
}

#[derive(Serialize)]
struct Ours {
    rebake_ms: f64,
    /// With a jump of 1.3 by 3 and a drop of 5: the same, and a whole bake.
    jumps_rebake_ms: f64,
    jumps_bake_ms: f64,
}

#[derive(Serialize)]
struct Peer {
    rebake_ms: f64,
    tile_cells: i32,
}

pub(crate) fn report(cases: &[Case], is_json: bool) -> Result<()> {
    if !is_json {
        println!("{:18}| ours, ms  Recast  tile  speed | with jumps, ms  whole bake over that", "level");
    }
    let mut speeds = Vec::new();
    for case in cases {
        let row = measure(case).map_err(|error| format!("level {}: {error}", case.name))?;
        let Row { level, ours, recast } = &row;
        let speed = recast.rebake_ms / ours.rebake_ms;
        speeds.push(speed.ln());
        if is_json {
            println!("{}", serde_json::to_string(&row)?);
            continue;
        }
        let walking = format!("{:9.3}{:8.3}{:6}{speed:7.2}", ours.rebake_ms, recast.rebake_ms, recast.tile_cells);
        println!(
            "{level:18}|{walking} |{:15.2}{:22.0}",
            ours.jumps_rebake_ms,
            ours.jumps_bake_ms / ours.jumps_rebake_ms
        );
    }
    if !is_json {
        println!("{:18}|{:30.2} |", "geometric mean", (speeds.iter().sum::<f64>() / speeds.len() as f64).exp());
    }
    Ok(())
}

fn measure(case: &Case) -> Result<Row<'_>> {
    let triangles = case.triangles()?;
    let boxes = boxes(&triangles, case)?;
    let level = Level::from_triangles(&triangles)?;
    let mut live = Live::new(&level, ours::settings(case, 1, Scope::Seeds), &boxes)?;
    let mut peers = Vec::new();
    for tile_cells in TILE_SIDES {
        peers
            .push((Retiler::new(&triangles, &boxes, case, tile_cells)?, Peer { rebake_ms: f64::INFINITY, tile_cells }));
    }
    let mut rebake_ms = f64::INFINITY;
    for _ in 0..ROUNDS {
        rebake_ms = rebake_ms.min(median(&mut live)?);
        for (retiler, peer) in &mut peers {
            peer.rebake_ms = peer.rebake_ms.min(median(retiler)?);
        }
    }
    let recast = peers.into_iter().map(|(_, peer)| peer).min_by(|a, b| a.rebake_ms.total_cmp(&b.rebake_ms));
    let jumping = ours::settings(case, 1, Scope::Jumps);
    let (_, jumps_bake_ms) = timing::once(|| navbake::bake(&level, &jumping))?;
    let jumps_rebake_ms = median(&mut Live::new(&level, jumping, &boxes)?)?;
    let ours = Ours { rebake_ms, jumps_rebake_ms, jumps_bake_ms };
    Ok(Row { level: &case.name, ours, recast: recast.ok_or("nothing was timed")? })
}

/// Turned boxes at seeded places on the ground.
fn boxes(triangles: &[Triangle], case: &Case) -> Result<Vec<Vec<Triangle>>> {
    let baked = ours::bake(triangles, case, 1)?;
    let mut router = Navcore::open(&baked)?;
    let trips = trips::choose(PLACES, &router.ground(), &mut [&mut router])?;
    let mut random = Random::new(1);
    let block = || Builder::new().block([-SIDE / 2.0, 0.0, -SIDE / 2.0], [SIDE / 2.0, HEIGHT, SIDE / 2.0]);
    Ok(trips.iter().map(|&[base, _]| block().turned(random.between(0.0, 360.0)).moved(base).triangles()).collect())
}

/// Each box is added, and then taken away again untimed.
fn median(rebaker: &mut dyn Rebaker) -> Result<f64> {
    let mut times = Vec::new();
    for number in 0..PLACES {
        times.push(timing::once(|| rebaker.rebake(number, true))?.1);
        rebaker.rebake(number, false)?;
    }
    Ok(timing::median(times))
}
