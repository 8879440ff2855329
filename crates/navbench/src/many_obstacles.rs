//! What thousands of obstacles in one open field cost: to move one, to load a chunk that has none, and in memory.

use navbake::{Agent, Level, Settings};
use navcore::{ChangeId, LiveMaps, Map, Volume};
use navfixtures::{Builder, Random};

use crate::table::{self, figure};
use crate::{Result, memory, timing};

const COUNTS: [usize; 4] = [0, 100, 1000, 10_000];
/// The field's side in metres. Its first column of chunks has no obstacles.
const SIDE: f32 = 400.0;
const CHUNK_SIDE: f32 = 40.0;
/// How many moves and loads are timed.
const SAMPLES: usize = 100;

fn crate_at(random: &mut Random) -> Volume<'static> {
    let foot = [random.between(2.0 * CHUNK_SIDE, SIDE), 0.0, random.between(0.0, SIDE)];
    Volume::cuboid(foot, [1.0, 0.0, random.between(-1.0, 1.0)], [1.0, 1.0], 2.0)
}

pub(crate) fn report() -> Result<()> {
    let field = Level::from_triangles(&Builder::new().floor([0.0; 2], [SIDE; 2], 0.0).triangles())?;
    let baked = navbake::bake(&field, &Settings::new(Agent::new().walking_only()).seed([1.0, 0.0, 1.0]))?;
    let split = navbake::split(&Map::from_bytes(baked.bytes())?, CHUNK_SIDE)?;
    let chunks: Vec<Map<'_>> =
        split.chunks().map(|(_, bytes)| Map::from_bytes(bytes)).collect::<std::result::Result<_, _>>()?;
    let bare_chunk = chunks[0].chunk_id().ok_or("a chunk has no id")?;
    let mut lines = Vec::new();
    for count in COUNTS {
        let mut maps = LiveMaps::new([Map::from_bytes(split.overview())?])?;
        chunks.iter().try_for_each(|chunk| maps.load(0, chunk).map(drop))?;
        let mut random = Random::new(1);
        let mut added: Vec<(ChangeId, f64)> = Vec::with_capacity(count);
        let (outcome, bytes) = memory::held_by(|| {
            (0..count).try_for_each(|_| {
                timing::once(|| maps.add_obstacle(&crate_at(&mut random))).map(|timed| added.push(timed))
            })
        });
        outcome?;
        let adding: Vec<f64> = added.iter().map(|&(_, time)| time).collect();
        let mut moving = Vec::new();
        for &(id, _) in added.iter().take(SAMPLES) {
            moving.push(timing::once(|| maps.move_to(id, &crate_at(&mut random)))?.1);
        }
        let mut loading = Vec::new();
        for _ in 0..SAMPLES {
            maps.unload(0, bare_chunk)?;
            loading.push(timing::once(|| maps.load(0, &chunks[0]))?.1);
        }
        let micros = |times: &[f64]| if times.is_empty() { String::new() } else { figure(timing::median(times) * 1e3) };
        let each = bytes.checked_div(count).map_or(String::new(), |each| figure(each as f64 / 1e3));
        lines.push(vec![count.to_string(), micros(&adding), micros(&moving), micros(&loading), each]);
    }
    let headings =
        ["Obstacles", "Add, µs", "Move one of the oldest, µs", "Load a chunk elsewhere, µs", "Memory for each, KB"];
    print!("{}", table::markdown(&headings, &lines));
    Ok(())
}
