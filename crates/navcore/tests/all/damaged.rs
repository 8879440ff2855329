//! No `.nav` file, however damaged, makes navcore panic or hang, even with its checksums repaired.

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::{LiveMaps, Map, OffMeshLink, Volume};
use navfixtures::{Random, keep};
use navfuzz::{change, question};

use crate::chunks::{World, keep_settings};
use crate::common::level;
use crate::common::{repaired, tables};

/// Bit patterns that are awkward as an integer or as a float.
const AWKWARD: [u32; 10] =
    [0, 1, 0x7FFF, 0x8000, 0x7FFF_7FFF, 0x4E6E_6B28, 0x7F80_0000, 0x7FC0_0000, 0x8000_0000, u32::MAX];

/// A file that has every table.
fn whole_file() -> Vec<u8> {
    let settings = Settings::new(Agent::new()).cell(0.3).seed(keep::COURTYARD);
    let settings = settings.portal(CustomPortal::new("lift", "lift", keep::LIFT_BOTTOM, keep::LIFT_TOP));
    let settings = settings.area(Area::in_box("gate", keep::GATE[0], keep::GATE[1]).cost(0.5));
    navbake::bake(&level(&keep::keep()), &settings).unwrap().bytes().to_vec()
}

fn damaged(whole: &[u8], random: &mut Random) -> Vec<u8> {
    let (mut file, tables) = (whole.to_vec(), tables(whole));
    let end = tables[tables.len() - 1].1.end;
    for _ in 0..1 << random.below(5) {
        let part = tables.get(random.below(tables.len() + 1)).map_or(end..file.len() - 4, |(_, data)| data.clone());
        let [at, other] = [0; 2].map(|_| part.start + random.below(part.len()));
        match random.below(4) {
            0 => file[at] ^= 1 << random.below(8),
            1 => file[at & !1..][..4].copy_from_slice(&AWKWARD[random.below(AWKWARD.len())].to_le_bytes()),
            2 => file[at] = file[at].wrapping_add([1, 255][random.below(2)]),
            _ => file[at & !3..][..4].copy_from_slice(&whole[other & !3..][..4]),
        }
    }
    repaired(file, whole)
}

#[test]
fn mutated_nav_files_never_panic() {
    let whole = whole_file();
    let mut answered = 0;
    for seed in 0..2000 {
        let mut random = Random::new(seed);
        let Ok(map) = Map::from_bytes(damaged(&whole, &mut random)) else { continue };
        let ask = || {
            question(&map, &mut random).and(if seed % 4 == 0 {
                change(&mut LiveMaps::new([map]).unwrap(), &mut random)
            } else {
                Some(())
            })
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(ask));
        answered += usize::from(outcome.unwrap_or_else(|_| panic!("with seed {seed}")).is_some());
    }
    assert!(answered > 300, "only {answered} damaged files opened and gave a path");
}

/// Plays with a world whose overview, chunk or patch may be damaged. Returns `Some` if it took the patch.
fn stream(overview: &[u8], chunks: &[&[u8]], patch: &[u8], random: &mut Random) -> Option<()> {
    let first = if random.chance(0.8) { overview } else { chunks[random.below(chunks.len())] };
    let mut maps = LiveMaps::new([Map::from_bytes(first).ok()?]).ok()?;
    _ = maps[0].chunks_near(keep::ROAD, 500.0).map(|chunks| chunks.take(100).count());
    maps.add_obstacle(&Volume::cylinder(keep::ROAD, 3.0, 2.0)).unwrap();
    _ = maps.add_link(&OffMeshLink::new("rope", "climb", keep::ROAD, keep::ROOF).two_way(true));
    let ask = |maps: &LiveMaps, random: &mut Random| {
        let goals = [keep::HILLTOP, keep::SHRINE, keep::COURTYARD];
        goals.into_iter().for_each(|goal| _ = maps[0].route(keep::ROAD, goal).map(|route| route.chunks_ahead().len()));
        maps[0].to_bytes().ok().and_then(|_| question(&maps[0], random))
    };
    for chunk in chunks.iter().filter_map(|&chunk| Map::from_bytes(chunk).ok()) {
        let before = maps[0].to_bytes();
        assert!(maps.load(0, &chunk).is_ok() || maps[0].to_bytes() == before);
        random.chance(0.2).then(|| ask(&maps, random));
    }
    let before = maps[0].to_bytes();
    let applied = maps.apply(0, patch).ok();
    assert!(applied.is_some() || maps[0].to_bytes() == before);
    ask(&maps, random);
    Vec::from_iter(maps[0].loaded_chunks()).into_iter().for_each(|id| _ = maps.unload(0, id).unwrap());
    ask(&maps, random);
    applied
}

#[test]
fn mutated_chunks_overviews_and_patches_never_panic_and_a_refusal_changes_nothing() {
    let settings = keep_settings().cell(0.15);
    let world = World::new(&keep::keep(), &settings);
    let rock = level(&navfixtures::Builder::new().block([0.0; 3], [1.0; 3]).moved(keep::OUTSIDE_GATE));
    let patch = crate::rebakes::patch(&world.with(world.ids()), &settings, &rock, &[&level(&keep::keep()), &rock]);
    let mut taken = 0;
    for seed in 0..900 {
        let mut random = Random::new(seed);
        let mut files: Vec<&[u8]> =
            [world.split.overview(), &patch].into_iter().chain(world.split.chunks().map(|(_, bytes)| bytes)).collect();
        let victim = [0, 1, 2 + random.below(files.len() - 2)][seed as usize % 3];
        let bytes = damaged(files[victim], &mut random);
        files[victim] = &bytes;
        let play = || stream(files[0], &files[2..], files[1], &mut random);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(play));
        taken += usize::from(outcome.unwrap_or_else(|_| panic!("with seed {seed}")).is_some());
    }
    assert!(taken > 100, "only {taken} damaged worlds took their patch");
}

#[test]
fn any_change_to_a_file_is_refused_unless_its_checksums_are_repaired() {
    let whole = whole_file();
    for at in (0..whole.len()).step_by(7) {
        let mut file = whole.clone();
        file[at] ^= 0x10;
        assert!(Map::from_bytes(file).is_err() && Map::from_bytes(&whole[..at]).is_err(), "at byte {at}");
    }
}
