//! A unit that crosses a world while only the chunks round it are loaded, and what loading a chunk costs.

use std::collections::BTreeMap;

use navbake::{Agent, Level, Settings};
use navcore::behaviour::{Status, Walker};
use navcore::{ChunkId, Filter, LiveMaps, Map, PathBuilder, Planner};
use navfixtures::{Builder, Point, Random};
use serde::Serialize;

use crate::table::{self, figure};
use crate::trips::{plan_distance, plan_length};
use crate::{Result, timing};

/// The sides of the worlds and of a chunk, in metres.
const WORLD_SIDES: [f32; 2] = [1000.0, 4000.0];
const CHUNK_SIDE: f32 = 150.0;
/// The chunks within this many sides of the unit are loaded, which is at most five by five.
const LOADED_SIDES: f32 = 1.99;
const WALLS_IN_SQUARE_KM: f32 = 150.0;
const HOUSES_IN_SQUARE_KM: f32 = 600.0;
/// In shares of the world's side.
const TRIPS: [[[f32; 2]; 2]; 4] = [
    [[0.01, 0.01], [0.99, 0.99]],
    [[0.99, 0.01], [0.01, 0.99]],
    [[0.01, 0.4], [0.99, 0.6]],
    [[0.7, 0.99], [0.4, 0.01]],
];
/// How far a unit goes in each frame, in metres.
const STRIDE: f32 = 5.0;

#[derive(Default, Serialize)]
struct Row {
    square_km: f32,
    chunks: usize,
    map_bytes: usize,
    overview_bytes: usize,
    most_loaded: usize,
    /// The greatest of the walks' lengths over those of the whole map's routes, as seen from above.
    length_ratio: f32,
    /// Medians: to open a chunk's file, to load the chunk once it is open, and to search from the unit to its goal.
    open_us: f64,
    load_us: f64,
    search_us: f64,
}

pub(crate) fn report(is_json: bool) -> Result<()> {
    let mut lines = Vec::new();
    for side in WORLD_SIDES {
        let row = measure(side)?;
        if is_json {
            println!("{}", serde_json::to_string(&row)?);
        }
        lines.push(vec![
            format!("{} km²", row.square_km),
            row.chunks.to_string(),
            (row.map_bytes / 1000).to_string(),
            (row.overview_bytes / 1000).to_string(),
            format!("{:.3}", row.length_ratio),
            figure(row.open_us),
            figure(row.load_us),
            figure(row.search_us / 1e3),
        ]);
    }
    if !is_json {
        let walk = "Walk over the whole map's route";
        let headings = ["World", "Chunks", "Map, KB", "Overview, KB", walk, "Open, µs", "Load, µs", "Far search, ms"];
        print!("{}", table::markdown(&headings, &lines));
    }
    Ok(())
}

fn height(x: f32, z: f32) -> f32 {
    8.0 * (x / 90.0).sin() * (z / 70.0).cos() + 2.0 * ((x + z) / 31.0).sin()
}

/// Hills, with long walls and houses on them.
fn world(side: f32) -> Result<Level> {
    let mut random = Random::new(1);
    let mut level = Builder::new().terrain([0.0; 2], [side; 2], 8.0, height);
    for (density, lengths, thickness) in
        [(WALLS_IN_SQUARE_KM, [20.0, 140.0], 1.0), (HOUSES_IN_SQUARE_KM, [6.0, 14.0], 7.0)]
    {
        for _ in 0..(density * side * side / 1e6) as usize {
            let [x, z] = [0; 2].map(|_| random.between(0.08 * side, 0.92 * side));
            let half = random.between(lengths[0], lengths[1]) / 2.0;
            let solid = Builder::new().block([-half, -12.0, -thickness / 2.0], [half, 16.0, thickness / 2.0]);
            level = level.with(solid.turned(random.between(0.0, 180.0)).moved([x, 0.0, z]));
        }
    }
    Ok(Level::from_triangles(&level.triangles())?)
}

/// A world that follows a unit.
struct Stream {
    maps: LiveMaps,
    folder: tempfile::TempDir,
    reach: f32,
    most_loaded: usize,
    times: BTreeMap<&'static str, Vec<f64>>,
}

impl Stream {
    fn follow(&mut self, feet: Point) -> Result<()> {
        let wanted: Vec<ChunkId> = self.maps[0].chunks_near(feet, self.reach)?.collect();
        let loaded: Vec<ChunkId> = self.maps[0].loaded_chunks().collect();
        for &chunk in loaded.iter().filter(|chunk| !wanted.contains(chunk)) {
            self.maps.unload(0, chunk)?;
        }
        for chunk in wanted.iter().filter(|chunk| !loaded.contains(chunk)) {
            let (file, opening) = timing::once(|| Map::open(self.folder.path().join(format!("{chunk}.nav"))))?;
            let (_, loading) = timing::once(|| self.maps.load(0, &file))?;
            self.times.entry("open").or_default().push(opening * 1e3);
            self.times.entry("load").or_default().push(loading * 1e3);
        }
        self.most_loaded = self.most_loaded.max(self.maps[0].loaded_chunks().len());
        Ok(())
    }

    /// The length of a unit's walk, as seen from above.
    fn walk(&mut self, from: Point, to: Point, limit: f32) -> Result<f32> {
        self.follow(from)?;
        let filter = Filter::new();
        let mut planner = Planner::new();
        let mut unit = Walker::new(&self.maps[0], from, STRIDE, PathBuilder::new())?;
        unit.go_to(to)?;
        let mut feet = from;
        let mut length = 0.0;
        for _ in 0..(limit / STRIDE) as usize {
            if unit.status() == Status::Arrived {
                return Ok(length);
            }
            let (_, searching) = timing::once(|| {
                planner.run(&self.maps[0], u32::MAX);
                Result::Ok(())
            })?;
            // Short steps keep the corners of the walk.
            for _ in 0..16 {
                let next = unit.update(&self.maps[0], &filter, &mut planner, 1.0 / 16.0)?.position;
                length += plan_distance(std::mem::replace(&mut feet, next), next);
            }
            self.times.entry("search").or_default().extend(Some(searching * 1e3).filter(|&time| time > 20.0));
            self.follow(feet)?;
        }
        Err(format!("the unit from {from:?} has not arrived, and is at {feet:?}").into())
    }
}

fn measure(side: f32) -> Result<Row> {
    let place = |[x, z]: [f32; 2]| [x * side, height(x * side, z * side), z * side];
    let baked = navbake::bake(&world(side)?, &Settings::new(Agent::new().walking_only()).seed(place(TRIPS[0][0])))?;
    let whole = Map::from_bytes(baked.bytes())?;
    let split = navbake::split(&whole, CHUNK_SIDE)?;
    let folder = tempfile::tempdir()?;
    split.write(folder.path())?;
    let maps = LiveMaps::new([Map::from_bytes(split.overview())?])?;
    let mut stream =
        Stream { maps, folder, reach: LOADED_SIDES * split.side(), most_loaded: 0, times: BTreeMap::new() };
    let mut length_ratio: f32 = 0.0;
    for [from, to] in TRIPS.map(|trip| trip.map(place)) {
        let corners: Vec<Point> = whole.route(from, to)?.corners().collect();
        let shortest = plan_length(&corners);
        length_ratio = length_ratio.max(stream.walk(from, to, 3.0 * shortest)? / shortest);
    }
    let [open_us, load_us, search_us] =
        ["open", "load", "search"].map(|what| stream.times.get(what).map_or(0.0, |times| timing::median(times)));
    Ok(Row {
        square_km: side * side / 1e6,
        chunks: split.chunks().len(),
        map_bytes: whole.byte_len(),
        overview_bytes: split.overview().len(),
        most_loaded: stream.most_loaded,
        length_ratio,
        open_us,
        load_us,
        search_us,
    })
}
