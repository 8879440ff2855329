//! The golden saves, as they are and as a later version reads them. `fixtures/golden/README.md` says what they hold.

use navcore::behaviour::{Flee, Follow, Hunt, Patrol, Status, Walker, Wander};
use navcore::{ChangeId, Character, ChunkId, Filter, LiveMaps, Map, PathError, Planner, Profile, load_units};

use crate::golden_file;
use crate::reader::crc32;

const WEST: [f32; 3] = [2.0, 0.0, 3.0];
const EAST: [f32; 3] = [66.0, 0.0, 3.0];

type Units = (Vec<ChangeId>, Planner, Walker, Character, (Patrol, Wander, Follow, Flee, Hunt));

fn open(name: &str) -> Map<'static> {
    Map::from_bytes(golden_file(name)).unwrap()
}

/// The same bytes, but with another name for the layout of their private part.
fn from_another_version(mut bytes: Vec<u8>) -> Vec<u8> {
    let name = bytes.windows(6).position(|text| text == b"0.1.0/").unwrap();
    bytes[name] = b'x';
    let checksum = crc32(&bytes[8..]);
    bytes[4..8].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_saved_game_keeps_its_changes_their_ids_and_its_units_orders() {
    for read in [golden_file, |name: &str| from_another_version(golden_file(name))] {
        let mut maps = LiveMaps::restore([open("world/world.overview")], &read("saves/maps.saved")).unwrap();
        for chunk in [ChunkId::new([0, 0]), ChunkId::new([1, 0])] {
            if !maps[0].loaded_chunks().any(|loaded| loaded == chunk) {
                maps.load(0, &open(&format!("world/{chunk}.nav"))).unwrap();
            }
        }
        let filter = Filter::new().close(&maps[0], "circle").unwrap().close(&maps[0], "rope").unwrap().clone();
        let (changes, mut planner, mut walker, character, (patrol, ..)): Units =
            load_units(&read("saves/units.saved"), &[Profile::new(&maps[0], &filter)]).unwrap();
        assert_eq!((character.status(), patrol.waypoint()), (Status::Moving, 0));
        assert!((walker.path().pose().position[0] - 6.0).abs() < 0.5);
        assert_eq!(maps[0].cost_at(&maps[0].locate([20.0, 0.0, 3.0]).unwrap(), &filter), Ok(3.0));
        assert!(maps[0].locate([38.25, 0.0, 5.25]).is_err(), "the patch has put a wall on the walkway");

        let mut play = |maps: &LiveMaps| {
            for _ in 0..600 {
                planner.run(&maps[0], 1000);
                walker.update(&maps[0], &filter, &mut planner, 0.1).unwrap();
            }
            walker.status()
        };
        assert_eq!(play(&maps), Status::Blocked);
        changes.iter().for_each(|&id| maps.remove(id).unwrap());
        assert_eq!(play(&maps), Status::Arrived);
        assert!((walker.path().pose().position[0] - EAST[0]).abs() < 0.01);
    }
}

#[test]
fn generated_chunks_join_on_foot_and_by_a_jump() {
    let mut maps = LiveMaps::new([open("generated/0_0.nav")]).unwrap();
    assert_eq!(maps[0].route(WEST, EAST).unwrap().chunks_ahead(), [ChunkId::new([1, 0])]);
    maps.load(0, &open("generated/1_0.nav")).unwrap();
    for (z, motions) in [(5.25, &["walk"][..]), (1.0, &["walk", "jump", "walk"])] {
        let route = maps[0].route([36.0, 0.0, z], [41.0, 0.0, z]).unwrap();
        assert_eq!(Vec::from_iter(route.legs(&maps[0]).unwrap().iter().map(|leg| leg.motion())), motions);
    }
}

#[test]
fn a_written_map_knows_the_map_that_it_came_from() {
    let written = open("saves/written.nav");
    assert!(written.comes_from(open("yard.nav").bake_id()) && !written.comes_from(open("hall.nav").bake_id()));
    assert!(matches!(written.locate([5.0, 0.0, 4.0]), Err(PathError::OffMap { .. })));
}
