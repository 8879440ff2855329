//! The golden chunks, with their overview and a patch. The answers follow from `chunked.toml` and its level.

use navcore::{ChunkId, Filter, LiveMaps, Map, PathError, Route, Search};

use crate::golden_file;

const WEST: [f32; 3] = [2.0, 0.0, 5.25];
const EAST: [f32; 3] = [68.0, 0.0, 5.25];

fn open(name: &str) -> Map<'static> {
    Map::from_bytes(golden_file(&format!("world/{name}"))).unwrap()
}

fn find(maps: &LiveMaps, closed: &[&str], forbidden: &[&str]) -> Result<Route, PathError> {
    let mut filter = Filter::new();
    closed.iter().for_each(|name| _ = filter.close(&maps[0], name).unwrap());
    forbidden.iter().for_each(|action| _ = filter.forbid(&maps[0], action).unwrap());
    let mut route = Route::new();
    Search::new().find(&maps[0], WEST, EAST, &filter, &mut route).map(|()| route)
}

fn motions(maps: &LiveMaps, closed: &[&str]) -> Vec<String> {
    let route = find(maps, closed, &[]).unwrap();
    route.legs(&maps[0]).unwrap().iter().map(|leg| leg.motion().into()).collect()
}

#[test]
fn the_overview_routes_past_the_first_chunk_and_knows_the_gate_in_the_second() {
    let mut maps = LiveMaps::new([open("world.overview")]).unwrap();
    maps.load(0, &open("0_0.nav")).unwrap();
    let route = find(&maps, &["circle"], &[]).unwrap();
    assert_eq!(route.chunks_ahead(), [ChunkId::new([1, 0])]);
    assert!((route.length() - 36.25).abs() < 0.1);
    assert!((find(&maps, &[], &[]).unwrap().length() - 4.25).abs() < 0.1);
    assert_eq!(find(&maps, &["circle", "gate"], &[]).unwrap_err(), PathError::Unreachable);
}

#[test]
fn the_chunks_join_and_the_patch_puts_a_wall_on_the_walkway() {
    let mut maps = LiveMaps::new([open("1_0.nav")]).unwrap();
    maps.load(0, &open("0_0.nav")).unwrap();
    assert_eq!(motions(&maps, &[]), ["walk", "teleport", "walk"]);
    assert_eq!(motions(&maps, &["circle"]), ["walk"]);
    maps.apply(0, &golden_file("world/wall.patch")).unwrap();
    assert_eq!(motions(&maps, &["circle"]), ["walk", "jump", "walk"]);
    assert_eq!(find(&maps, &["circle"], &["jump", "drop"]).unwrap_err(), PathError::Unreachable);
}

#[test]
fn a_chunk_by_itself_is_a_map_of_its_own_square() {
    let chunk = open("0_0.nav");
    assert!((chunk.route(WEST, [32.0, 0.0, 5.25]).unwrap().length() - 30.0).abs() < 0.01);
    assert!(chunk.route(WEST, EAST).is_err() && chunk.portals().all(|portal| portal.name().is_none()));
}

#[test]
fn small_chunks_have_no_strips_and_join_by_their_rims_or_packed_sides() {
    for (folder, table) in [("small-chunks", b"RIMS"), ("packed-chunks", b"SIDE")] {
        let files = ["0_0.nav", "1_0.nav"].map(|name| golden_file(&format!("{folder}/{name}")));
        let has = |tag: &[u8]| files.iter().flat_map(|file| file.windows(4)).any(|bytes| bytes == tag);
        assert!(has(table) && !has(b"STRP"));
        let [west, east] = files.map(|file| Map::from_bytes(file).unwrap());
        assert!((west.route(WEST, [32.0, 0.0, 5.25]).unwrap().length() - 30.0).abs() < 0.01);
        let mut maps = LiveMaps::new([west]).unwrap();
        maps.load(0, &east).unwrap();
        assert_eq!(motions(&maps, &[]), ["walk", "teleport", "walk"]);
        assert!((find(&maps, &["circle"], &[]).unwrap().length() - 66.0).abs() < 0.01);
    }
}
