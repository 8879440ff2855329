//! The readers of maps, and of their parts and saves. Whatever opens is then searched, walked on and changed.

use navcore::{LiveMaps, Map};
use navfixtures::Random;

use crate::{Outcome, as_from_another_version, change, question, sealed_tables};

/// The ends of the road in the golden world.
const ROAD: [[f32; 3]; 2] = [[6.0, 0.0, 3.0], [66.0, 0.0, 3.0]];

fn open(bytes: &[u8]) -> Result<Map<'static>, Box<dyn std::error::Error>> {
    Ok(Map::from_bytes(sealed_tables(bytes).ok_or("no tables")?)?)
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
    let mut random = choices(bytes);
    question(&map, &mut random);
    change(&mut LiveMaps::new([map])?, &mut random);
    Ok(())
}

pub(crate) fn chunk(bytes: &[u8]) -> Outcome {
    let chunk = open(bytes)?;
    let id = chunk.chunk_id().ok_or("no chunk")?;
    let mut maps = world();
    maps.unload(0, id)?;
    if maps.load(0, &chunk).is_err() {
        // It may be of the generated world, or of none that is here.
        maps = LiveMaps::new([open(golden!("generated/0_0.nav"))?])?;
        if maps.load(0, &chunk).is_err() {
            maps = LiveMaps::new([chunk])?;
        }
    }
    play(&mut maps, bytes);
    maps.unload(0, id)?;
    _ = maps[0].route(ROAD[0], ROAD[1]);
    Ok(())
}

pub(crate) fn overview(bytes: &[u8]) -> Outcome {
    let mut maps = LiveMaps::new([open(bytes)?])?;
    _ = maps[0].route(ROAD[0], ROAD[1]);
    maps.load(0, &open(golden!("world/0_0.nav"))?)?;
    play(&mut maps, bytes);
    maps.load(0, &open(golden!("world/1_0.nav"))?)?;
    question(&maps[0], &mut choices(bytes));
    Ok(())
}

pub(crate) fn patch(bytes: &[u8]) -> Outcome {
    let mut maps = world();
    maps.apply(0, &sealed_tables(bytes).ok_or("no tables")?)?;
    play(&mut maps, bytes);
    for chunk in Vec::from_iter(maps[0].loaded_chunks()) {
        maps.unload(0, chunk)?;
    }
    load_chunks(&mut maps)
}

/// The private part of the maps' save is trusted, so this has it dropped.
pub(crate) fn saved_maps(bytes: &[u8]) -> Outcome {
    let overview = open(golden!("world/world.overview"))?;
    let mut maps = LiveMaps::restore([overview], &as_from_another_version(bytes).ok_or("too short")?)?;
    load_chunks(&mut maps)?;
    play(&mut maps, bytes);
    Ok(())
}

/// The questions are chosen by the input's own checksum. Sealing replaces that, so the fuzzer is free to vary it.
fn choices(bytes: &[u8]) -> Random {
    Random::new(bytes.get(4).copied().unwrap_or(0).into())
}

fn play(maps: &mut LiveMaps, bytes: &[u8]) {
    let mut random = choices(bytes);
    _ = maps[0].route(ROAD[0], ROAD[1]).map(|route| route.chunks_ahead().len());
    _ = maps[0].chunks_near(ROAD[0], 500.0).map(|chunks| chunks.take(100).count());
    question(&maps[0], &mut random);
    change(maps, &mut random);
}
