//! The readers of what a game loads. Whatever opens is then searched, walked on and changed.

use navcore::behaviour::{Flee, Follow, Hunt, Patrol, Walker, Wander};
use navcore::format::MACHINERY;
use navcore::{
    ChangeId, Character, Filter, LiveMaps, Map, PathBuilder, PathIterator, Planner, Profile, Route, Search, Volume,
    load_units,
};
use navcrowd::Crowd;

use crate::{Outcome, sealing};

macro_rules! golden {
    ($name:literal) => {
        &include_bytes!(concat!("../../../fixtures/golden/", $name))[..]
    };
}

/// The ends of the road in the golden world.
const ROAD: [[f32; 3]; 2] = [[6.0, 0.0, 3.0], [66.0, 0.0, 3.0]];
/// So many sectors of a map are asked about.
const PLACES: usize = 4;
const SECONDS: f32 = 0.25;

/// What the golden `units.saved` holds.
type Units = (Vec<ChangeId>, Planner, Walker, Character, (Patrol, Wander, Follow, Flee, Hunt));

fn open(bytes: &[u8]) -> Result<Map<'static>, Box<dyn std::error::Error>> {
    Ok(Map::from_bytes(sealing::tables(bytes).ok_or("no tables")?)?)
}

fn world() -> LiveMaps {
    let mut maps = LiveMaps::new([open(golden!("world/world.overview")).unwrap()]).unwrap();
    load_chunks(&mut maps).unwrap();
    maps
}

fn load_chunks(maps: &mut LiveMaps) -> Outcome {
    maps.load(0, &open(golden!("world/0_0.nav"))?)?;
    maps.load(0, &open(golden!("world/1_0.nav"))?)?;
    Ok(())
}

pub(crate) fn map(bytes: &[u8]) -> Outcome {
    let map = open(bytes)?;
    query(&map);
    change(&mut LiveMaps::new([map])?)
}

pub(crate) fn chunk(bytes: &[u8]) -> Outcome {
    let chunk = open(bytes)?;
    let mut maps = world();
    let id = chunk.chunk_id().ok_or("no chunk")?;
    maps.unload(0, id)?;
    if maps.load(0, &chunk).is_err() {
        // It may be of another world, such as a generated one.
        maps = LiveMaps::new([chunk])?;
    }
    query(&maps[0]);
    change(&mut maps)?;
    Ok(maps.unload(0, id).map(drop)?)
}

pub(crate) fn overview(bytes: &[u8]) -> Outcome {
    let mut maps = LiveMaps::new([open(bytes)?])?;
    _ = maps[0].route(ROAD[0], ROAD[1]);
    maps.load(0, &open(golden!("world/0_0.nav"))?)?;
    _ = maps[0].route(ROAD[0], ROAD[1]);
    change(&mut maps)?;
    maps.load(0, &open(golden!("world/1_0.nav"))?)?;
    query(&maps[0]);
    Ok(())
}

pub(crate) fn patch(bytes: &[u8]) -> Outcome {
    let mut maps = world();
    maps.apply(0, &sealing::tables(bytes).ok_or("no tables")?)?;
    query(&maps[0]);
    change(&mut maps)?;
    for chunk in Vec::from_iter(maps[0].loaded_chunks()) {
        maps.unload(0, chunk)?;
    }
    load_chunks(&mut maps)
}

pub(crate) fn save(bytes: &[u8]) -> Outcome {
    let filter = Filter::new();
    let sealed = sealing::save(bytes).ok_or("too short")?;
    if bytes.starts_with(b"CRW") {
        let castle = open(golden!("castle.nav"))?;
        let profiles = [Profile::new(&castle, &filter), Profile::new(&castle, &filter)];
        let mut crowd = Crowd::from_bytes(&sealed, &profiles)?;
        return Ok((0..4).try_for_each(|_| crowd.update_with(&profiles, SECONDS))?);
    }
    let overview = open(golden!("world/world.overview"))?;
    if bytes.starts_with(&golden!("saves/maps.saved")[..4]) {
        // The private part of this save is trusted. Under another version's name, it is dropped.
        let mut renamed = bytes.to_vec();
        while let Some(at) = renamed.windows(MACHINERY.len()).position(|name| name == MACHINERY.as_bytes()) {
            renamed[at] = b'x';
        }
        let mut maps = LiveMaps::restore([overview], &sealing::save(&renamed).ok_or("too short")?)?;
        load_chunks(&mut maps)?;
        query(&maps[0]);
        return Ok(());
    }
    let maps = LiveMaps::restore([overview], golden!("saves/maps.saved"))?;
    let map = &maps[0];
    let (_, mut planner, mut walker, mut character, _): Units = load_units(&sealed, &[Profile::new(map, &filter)])?;
    for _ in 0..4 {
        planner.run(map, 1000);
        walker.update(map, &filter, &mut planner, SECONDS)?;
        character.update(map, &filter, &mut planner, ROAD[0], true, SECONDS)?;
    }
    Ok(())
}

fn places(map: &Map<'_>) -> Vec<[f32; 3]> {
    let spread = map.sectors().step_by(map.sectors().len().div_ceil(PLACES).max(1));
    spread.filter_map(|sector| Some(sector.nearest(sector.outline().next()?))).collect()
}

fn query(map: &Map<'_>) {
    let places = places(map);
    for (&from, &to) in places.iter().zip(places.iter().rev()) {
        _ = travel(map, from, to);
    }
    _ = map.to_bytes();
}

fn travel(map: &Map<'_>, from: [f32; 3], to: [f32; 3]) -> Outcome {
    let filter = Filter::new();
    let start = map.locate(from)?;
    map.cast_ray(&start, to, &filter)?;
    map.slide(&start, to, &filter)?;
    map.nearest_edge(&start, 2.0, &filter)?;
    let mut route = Route::new();
    Search::new().set_partial(true).find(map, from, to, &filter, &mut route)?;
    route.legs(map)?;
    PathIterator::new(PathBuilder::new().turning_radius(0.5).build(map, &route)?, 3.0)?.advance(10.0)?;
    Ok(())
}

fn change(maps: &mut LiveMaps) -> Outcome {
    let place = *places(&maps[0]).last().ok_or("no ground")?;
    let obstacle = maps.add_obstacle(&Volume::cylinder(place, 0.5, 1.0))?;
    query(&maps[0]);
    Ok(maps.remove(obstacle)?)
}
