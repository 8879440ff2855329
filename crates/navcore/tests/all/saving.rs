//! Saved games: the maps, and the units that are not in a crowd.

use navbake::{Agent, Settings};
use navcore::behaviour::{Context, Flee, Follow, Hunt, Patrol, Status, Walker, Wander, Waypoint};
use navcore::{
    Filter, Handling, LiveMaps, LoadError, Map, OffMeshLink, PathBuilder, Planner, Profile, Search, Volume, load_units,
    save_units,
};
use navfixtures::{Builder, keep};

use crate::changes::contents;
use crate::chunks::{KEEP, World, keep_settings, road};
use crate::common::{apart, level, map, walker};
use crate::rebakes::patch;

type Minds = (Patrol, Wander, Follow, Flee, Hunt);
type Units = (Planner, Vec<Walker>, Minds);

fn units(map: &Map<'_>) -> Units {
    let builder = PathBuilder::new().turning_radius(0.6);
    let mut walkers = vec![Walker::new(map, keep::COURTYARD, 3.0, builder).unwrap(); 5];
    walkers[0].set_handling(Handling::new().acceleration(4.0)).unwrap();
    let stops = [keep::ROOF, keep::SHRINE, keep::BEFORE_GAP, keep::BELOW_LEDGE].map(|at| Waypoint::new(at).wait(0.5));
    let minds = (
        Patrol::new(stops).unwrap(),
        Wander::around(keep::COURTYARD, 9.0, 7).unwrap(),
        Follow::new(2.0).unwrap(),
        Flee::new(12.0).unwrap(),
        Hunt::new(keep::ROAD, 10.0, 3.0).unwrap(),
    );
    (Planner::new(), walkers, minds)
}

/// Returns where each unit was in each frame.
fn play(map: &Map<'_>, (planner, walkers, minds): &mut Units, frames: usize) -> Vec<[f32; 3]> {
    let (filter, mut search) = (Filter::new(), Search::new());
    let mut tracks = Vec::new();
    for _ in 0..frames {
        let context = &mut Context::new(map, &filter, &mut search, 0.1).unwrap();
        let guard = walkers[0].path().pose().position;
        minds.0.update(&mut walkers[0], context).unwrap();
        minds.1.update(&mut walkers[1], context).unwrap();
        minds.2.update(&mut walkers[2], context, guard).unwrap();
        minds.3.update(&mut walkers[3], context, &[guard]).unwrap();
        minds.4.update(&mut walkers[4], context).unwrap();
        planner.run(map, 40);
        tracks.extend(walkers.iter_mut().map(|walker| walker.update(map, &filter, planner, 0.1).unwrap().position));
    }
    tracks
}

/// The keep, with one change of each kind.
fn changed(mut maps: LiveMaps) -> LiveMaps {
    let rock = level(&Builder::new().block([1.0, 0.0, 1.0], [2.0, 3.0, 2.0]).moved(keep::COURTYARD));
    let gone = maps.add_obstacle(&Volume::cylinder(keep::ROAD, 1.0, 2.0)).unwrap();
    maps.add_obstacle(&Volume::cylinder(keep::WEST_OF_SWAMP, 1.0, 2.0)).unwrap();
    maps.add_area("fire", &Volume::cylinder(keep::COURTYARD, 3.0, 2.0), 2.0).unwrap();
    maps.add_link(&OffMeshLink::new("rope", "climb", keep::ROAD, keep::ROOF)).unwrap();
    maps.remove(gone).unwrap();
    maps.apply(0, &patch(&maps, &keep_settings(), &rock, &[&level(&keep::keep()), &rock])).unwrap();
    maps
}

#[test]
fn walkers_and_behaviours_go_on_bit_for_bit_from_a_save_at_any_moment() {
    let maps = changed(LiveMaps::new([&KEEP.whole]).unwrap());
    let restored = LiveMaps::restore([&KEEP.whole], &maps.save().unwrap()).unwrap();
    let mut game = units(&maps[0]);
    let mut farthest = 0.0_f32;
    for frames in 0..40 {
        let mut loaded: Units = load_units(&save_units(&game), &[Profile::new(&restored[0], &Filter::new())]).unwrap();
        let tracks = play(&maps[0], &mut game, frames);
        assert!(play(&restored[0], &mut loaded, frames) == tracks, "the save before {frames} frames");
        farthest = tracks.iter().map(|&feet| apart(feet, keep::COURTYARD)).fold(farthest, f32::max);
    }
    assert!(farthest > 10.0);
}

#[test]
fn restored_maps_take_further_changes_as_the_saved_ones_do() {
    let overview = Map::from_bytes(KEEP.split.overview()).unwrap();
    for (baked, maps) in [(&KEEP.whole, LiveMaps::new([&KEEP.whole]).unwrap()), (&overview, KEEP.with(KEEP.ids()))] {
        let mut maps = changed(maps);
        let barrel = maps.add_obstacle(&Volume::cylinder(keep::OUTSIDE_GATE, 0.5, 2.0)).unwrap();
        let mut restored = LiveMaps::restore([baked], &maps.save().unwrap()).unwrap();
        let ids = [&mut maps, &mut restored].map(|maps| {
            maps.move_to(barrel, &Volume::cylinder(keep::ROAD, 0.5, 2.0)).unwrap();
            maps.add_obstacle(&Volume::cylinder(keep::COURTYARD, 0.5, 2.0)).unwrap()
        });
        assert_eq!(ids[0], ids[1]);
        assert_eq!(contents(&restored[0]), contents(&maps[0]));
        assert!(restored.save() == maps.save());
    }
}

#[test]
fn a_world_that_is_partly_loaded_is_not_written_as_a_map() {
    let world = World::new(&road(), &walker().seed([1.0, 0.0, 3.0]));
    let ids = world.ids();
    assert_eq!(world.with(ids[..5].to_vec())[0].to_bytes(), Err(navcore::BadInput::NotLoaded(ids[5])));
    let written = Map::from_bytes(world.with(ids)[0].to_bytes().unwrap()).unwrap();
    assert!(written.route([1.0, 0.0, 3.0], [199.0, 0.0, 3.0]).is_ok());
}

#[test]
fn a_walker_that_is_loaded_on_a_written_map_plans_again_and_arrives() {
    let maps = changed(LiveMaps::new([&KEEP.whole]).unwrap());
    let mut unit = Walker::new(&maps[0], keep::COURTYARD, 5.0, PathBuilder::new()).unwrap();
    unit.go_to(keep::ROOF).unwrap();
    let written = Map::from_bytes(maps[0].to_bytes().unwrap()).unwrap();
    let filter = Filter::new();
    let mut unit: Walker = load_units(&save_units(&unit), &[Profile::new(&written, &filter)]).unwrap();
    let mut planner = Planner::new();
    for _ in 0..600 {
        planner.run(&written, 2000);
        unit.update(&written, &filter, &mut planner, 0.1).unwrap();
    }
    assert!(unit.status() == Status::Arrived && apart(unit.path().pose().position, keep::ROOF) < 0.1);
}

#[test]
fn damaged_cut_off_and_mismatched_saves_are_refused() {
    let maps = changed(LiveMaps::new([&KEEP.whole]).unwrap());
    let filter = Filter::new();
    let profiles = [Profile::new(&maps[0], &filter)];
    let saves = [maps.save().unwrap(), save_units(units(&maps[0]))];
    let refusals = |bytes: &[u8]| {
        [LiveMaps::restore([&KEEP.whole], bytes).map(drop), load_units::<Units>(bytes, &profiles).map(drop)]
    };
    for (kind, save) in saves.iter().enumerate() {
        assert_eq!(refusals(save).map(|outcome| outcome.is_ok()), [kind == 0, kind == 1]);
        for place in (0..16).chain((16..save.len()).step_by(save.len() / 40)) {
            let mut flipped = save.clone();
            flipped[place] ^= 4;
            for bytes in [&flipped[..], &save[..place]] {
                assert!(refusals(bytes).iter().all(|outcome| matches!(outcome, Err(LoadError::Damaged(_)))));
            }
        }
    }
    let other = map(&level(&road()), &Settings::new(Agent::new()).seed([1.0, 0.0, 3.0]));
    assert_eq!(LiveMaps::restore([&other], &saves[0]).unwrap_err(), LoadError::OtherMap);
    assert_eq!(LiveMaps::restore([&KEEP.whole; 2], &saves[0]).unwrap_err(), LoadError::OtherMap);
    assert_eq!(load_units::<Units>(&saves[1], &[Profile::new(&other, &filter)]).unwrap_err(), LoadError::OtherMap);
    assert_eq!(load_units::<Planner>(&saves[1], &profiles).unwrap_err(), LoadError::OtherTypes);
    assert_eq!(load_units::<Vec<Walker>>(&saves[1], &profiles).unwrap_err(), LoadError::OtherTypes);
}
