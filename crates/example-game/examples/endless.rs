//! Walks a unit for 10 km through terrain that is made as it goes. Each chunk is baked on its own, and dropped again.
//!
//!     cargo run --example endless

use navbake::{Agent, ChunkGrid, Level, Settings};
use navcore::behaviour::{Status, Walker};
use navcore::{ChunkId, Filter, LiveMaps, Map, PathBuilder, Planner};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FRAME: f32 = 0.1;
const JOURNEY: f32 = 10_000.0;
/// Chunks are loaded within this many metres of the unit, and unloaded beyond the second distance.
const SIGHT: [f32; 2] = [12.0, 60.0];
/// The terrain has a vertex every so many metres.
const SPACING: f32 = 3.0;

/// Rolling hills, with crags that are too steep to walk on.
fn height(x: f32, z: f32) -> f32 {
    let hills = 3.0 * (x / 31.0).sin() * (z / 23.0).cos();
    let crags = (x / 9.0).sin() * (z / 7.0 + x / 50.0).sin();
    hills + 30.0 * (crags - 0.8).max(0.0)
}

/// The triangles that cover a box, as seen from above.
fn terrain([min, max]: [[f32; 3]; 2]) -> Result<Level> {
    let squares = |axis: usize| (min[axis] / SPACING).floor() as i32..(max[axis] / SPACING).ceil() as i32;
    let vertex = |column: i32, row: i32| {
        let [x, z] = [column, row].map(|line| line as f32 * SPACING);
        [x, height(x, z), z]
    };
    let mut triangles = Vec::new();
    for row in squares(2) {
        for column in squares(0) {
            triangles.push([vertex(column, row), vertex(column, row + 1), vertex(column + 1, row + 1)]);
            triangles.push([vertex(column, row), vertex(column + 1, row + 1), vertex(column + 1, row)]);
        }
    }
    Ok(Level::from_triangles(&triangles)?)
}

/// A game would do this on another thread, and load the result between two frames.
fn bake(grid: &ChunkGrid, chunk: ChunkId) -> Result<Map<'static>> {
    let baked = grid.bake(chunk, &[&terrain(grid.geometry_needed(chunk))?])?;
    Ok(Map::from_bytes(baked.bytes().to_vec())?)
}

/// Keeps the chunks round the unit loaded, and the next that it asks for. Returns how many it has baked.
fn stream(maps: &mut LiveMaps, grid: &ChunkGrid, unit: &Walker) -> Result<usize> {
    let feet = unit.path().pose().position;
    let next = unit.chunks_ahead().first().copied();
    let kept: Vec<ChunkId> = maps[0].chunks_near(feet, SIGHT[1])?.collect();
    let loaded: Vec<ChunkId> = maps[0].loaded_chunks().collect();
    for &chunk in loaded.iter().filter(|chunk| !kept.contains(chunk)) {
        maps.unload(0, chunk)?;
    }
    let mut wanted: Vec<ChunkId> = maps[0].chunks_near(feet, SIGHT[0])?.collect();
    wanted.extend(next.filter(|chunk| kept.contains(chunk) && !wanted.contains(chunk)));
    wanted.retain(|chunk| !loaded.contains(chunk));
    for &chunk in &wanted {
        maps.load(0, &bake(grid, chunk)?)?;
    }
    Ok(wanted.len())
}

fn main() -> Result<()> {
    let grid = ChunkGrid::new(&Settings::new(Agent::new()), 40.0)?;
    // At these two places the crags' pattern is at its lowest.
    let [start, goal] = [0.0, 354.0 * 9.0 * std::f32::consts::PI].map(|x| [x, height(x, 15.0), 15.0]);
    let mut maps = LiveMaps::new([bake(&grid, grid.chunk_at(start).ok_or("the start is outside the world")?)?])?;
    let mut unit = Walker::new(&maps[0], start, 6.0, PathBuilder::new())?;
    let mut planner = Planner::new();
    unit.go_to(goal)?;

    let mut baked = 1;
    let mut sizes: Vec<usize> = Vec::new();
    for _ in 0..(JOURNEY / FRAME) as usize {
        baked += stream(&mut maps, &grid, &unit)?;
        planner.run(&maps[0], 2000);
        let feet = unit.update(&maps[0], &Filter::new(), &mut planner, FRAME)?.position;
        if feet[0] >= 1000.0 * (sizes.len() + 1) as f32 {
            // A save holds all that the maps do.
            let size = maps.save()?.len();
            sizes.push(size);
            println!("{:2} km: {baked} chunks baked, and the maps hold {} KB", sizes.len(), size / 1000);
        }
        if unit.status() != Status::Moving {
            break;
        }
    }
    if unit.status() != Status::Arrived {
        return Err(format!("the unit is {:?} at {:?}", unit.status(), unit.path().pose().position).into());
    }
    let (first, last) = sizes.split_at(sizes.len() / 2);
    if last.iter().max() > first.iter().max().map(|size| size + size / 4).as_ref() {
        return Err("the maps have kept growing".into());
    }
    Ok(())
}
