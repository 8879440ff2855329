//! What fuzzing has found. Each find is a golden file with a few bytes changed, and must neither panic nor hang.

use std::path::Path;

use navcore::format::Saved;

/// Places in a map's first table.
const CELL_AT: usize = 28;
const HEIGHT_AT: usize = 36;

fn golden(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/golden").join(name)).unwrap()
}

/// A golden file with one number of its first table changed.
fn forged(name: &str, at: usize, value: f32) -> Vec<u8> {
    let mut file = golden(name);
    file[navcore::format::HEADER_BYTES + at..][..4].copy_from_slice(&value.to_le_bytes());
    navfuzz::sealed_tables(&file).unwrap()
}

#[test]
fn each_target_gets_to_its_end_with_a_sound_file() {
    let files = [
        ("map", "castle.nav"),
        ("chunk", "world/1_0.nav"),
        ("chunk", "generated/1_0.nav"),
        ("overview", "world/world.overview"),
        ("patch", "world/wall.patch"),
        ("saved-maps", "saves/maps.saved"),
        ("saved-units", "../../crates/navcrowd/tests/data/castle-3.saved"),
        ("obj", "levels/yard.obj"),
    ];
    for (target, name) in files {
        let mut file = golden(name);
        // A target must get past a wrong checksum.
        file[4] ^= u8::from(target != "obj");
        navfuzz::run(target, &file).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
    navfuzz::running_saves().iter().for_each(|save| navfuzz::run("saved-units", save).unwrap());
}

#[test]
fn a_map_for_a_body_of_no_height_opens_without_hanging() {
    for height in [0.0, f32::from_bits(1)] {
        assert_eq!(navcore::Map::from_bytes(forged("castle.nav", HEIGHT_AT, height)).unwrap().agent_height(), height);
    }
}

#[test]
fn an_overview_with_a_tiny_cell_answers_without_hanging() {
    for cell in [2e-6, 2e-7, 2e-8] {
        let overview = navcore::Map::from_bytes(forged("world/world.overview", CELL_AT, cell)).unwrap();
        assert!(overview.chunks_near([6.0, 0.0, 3.0], 500.0).unwrap().count() <= 2);
        let maps = navcore::LiveMaps::new([overview]).unwrap();
        assert!(maps[0].route([6.0, 0.0, 3.0], [66.0, 0.0, 3.0]).is_err());
    }
}

#[test]
fn a_border_that_sends_a_line_of_sight_round_in_circles_does_not_hang_a_search() {
    const BORDER_END_AT: usize = 1926;
    let mut file = golden("castle.nav");
    file[BORDER_END_AT] = 0x21;
    let map = navcore::Map::from_bytes(navfuzz::sealed_tables(&file).unwrap()).unwrap();
    let mut search = navcore::Search::new();
    for corner in map.sectors().filter_map(|sector| sector.outline().next()) {
        assert!(search.surroundings(&map, corner, 15.0, &navcore::Filter::new()).is_ok());
    }
}

/// The finds were a walker's place on its path, and a portal in a route that a planner still held. Only this version
/// reads those parts, so this makes its own saves, and spoils each of their bytes in turn.
#[test]
fn no_byte_of_a_saved_unit_is_trusted() {
    let mut sizes = std::collections::BTreeSet::new();
    let saves = navfuzz::running_saves().into_iter().filter(|save| save.len() < 2600 && sizes.insert(save.len() / 128));
    let mut refused = 0;
    for save in saves {
        for at in 0..save.len() {
            let mut forged = save.clone();
            forged[at] ^= 0x40;
            refused += usize::from(navfuzz::run("saved-units", &forged).is_err());
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn a_saved_target_with_a_negative_size_is_refused() {
    let mut bytes = Vec::new();
    navcore::Target::point([0.0; 3], 1.0).unwrap().save(&mut bytes);
    assert!(navcore::Target::load(&mut &bytes[..]).is_some());
    // It ends with its radius, its height and its range.
    for place in 1..=3 {
        let mut forged = bytes.clone();
        forged[bytes.len() - 4 * place..][..4].copy_from_slice(&(-5.0_f32).to_le_bytes());
        assert_eq!(navcore::Target::load(&mut &forged[..]), None);
    }
}

#[test]
fn a_planner_whose_count_of_runs_is_at_its_greatest_runs_again() {
    // That count is the last thing in an idle planner's save.
    let mut save = navcore::save_units(navcore::Planner::new());
    let count_at = save.len() - size_of::<u64>();
    save[count_at..].fill(u8::MAX);
    let mut planner: navcore::Planner = navcore::load_units(&navfuzz::sealed_save(&save).unwrap(), &[]).unwrap();
    planner.run(&navcore::Map::from_bytes(golden("yard.nav")).unwrap(), 1);
    assert!(navcore::save_units(planner).ends_with(&[0; size_of::<u64>()]));
}
