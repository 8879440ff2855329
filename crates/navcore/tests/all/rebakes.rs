//! Patches, held to fresh bakes of the level as it has become.

use navbake::rapier::Scene;
use navbake::rapier::rapier3d::prelude::{ColliderBuilder, ColliderSet, Vector};
use navbake::{
    Agent, Area, BakeErrorKind, CustomPortal, Level, MeshChecker, PlainChecker, Rebake, Settings, Up, check_invariants,
};
use navcore::{ChangeError, LiveMaps, Map, OffMeshLink, OpenError, PathError, Route, Search, Volume};
use navfixtures::{Builder, Random, keep};

use crate::changes::contents;
use crate::chunks::{KEEP, World, keep_settings, road};
use crate::common::{closing, find, level, map, middle, walker};

const START: [f32; 3] = [2.0, 0.0, 3.0];

fn live(ground: &Level, settings: &Settings) -> LiveMaps {
    LiveMaps::new([map(ground, settings)]).unwrap()
}

/// The patch for when `part` has been added or removed, and the world is now `levels`.
pub(crate) fn patch(maps: &LiveMaps, settings: &Settings, part: &Level, levels: &[&Level]) -> Vec<u8> {
    let [min, max] = part.bounds();
    Rebake::new(maps, 0, settings, min, max).levels(levels).unwrap().bytes().into()
}

fn rebake(maps: &mut LiveMaps, settings: &Settings, part: &Level, levels: &[&Level]) {
    let patch = patch(maps, settings, part, levels);
    maps.apply(0, &patch).unwrap();
    assert_eq!(check_invariants(&maps[0]), []);
}

/// A road with a wall across it at x = 10, and the plug for the gap in that wall.
fn walled_road() -> [Level; 2] {
    let wall = |from: f32, to: f32| Builder::new().block([10.0, 0.0, from], [10.4, 3.0, to]);
    [level(&road().with(wall(-1.0, 2.0)).with(wall(4.0, 7.0))), level(&wall(2.0, 4.0))]
}

fn both(levels: &[&Level]) -> Level {
    Level::from_triangles(&Vec::from_iter(levels.iter().flat_map(|level| level.triangles()))).unwrap()
}

#[test]
fn a_breach_opens_all_the_ground_behind_it_with_its_areas_and_portals() {
    let [ground, plug] = walled_road();
    let ground = both(&[&ground, &level(&Builder::new().floor([300.0, 0.0], [306.0, 6.0], 9.0))]);
    let island = [303.0, 9.0, 3.0];
    let door = Area::in_box("door", [100.0, -1.0, -1.0], [101.0, 1.0, 7.0]);
    let settings =
        walker().seed(START).area(door).portal(CustomPortal::new("ferry", "sail", [195.0, 0.0, 3.0], island));
    let mut maps = live(&both(&[&ground, &plug]), &settings);
    assert!(matches!(maps[0].route(START, island), Err(PathError::OffMap { .. })));
    rebake(&mut maps, &settings, &plug, &[&ground]);
    let fresh = map(&ground, &settings).route(START, island).unwrap().length();
    assert!((maps[0].route(START, island).unwrap().length() - fresh).abs() < 0.05);
    assert_eq!(find(&maps[0], START, island, &closing(&maps[0], "door")).unwrap_err(), PathError::Unreachable);
    assert!(maps[0].bounds()[1][0] > 305.0);
    rebake(&mut maps, &settings, &plug, &[&ground, &plug]);
    assert_eq!(maps[0].route(START, [50.0, 0.0, 3.0]).unwrap_err(), PathError::Unreachable);
}

#[test]
fn a_patch_joins_islands_and_its_short_cut_is_found() {
    // Two long combs, joined only at their far ends or not at all.
    let comb = |z: f32| {
        (0..20).fold(Builder::new().floor([0.0, z], [80.0, z + 6.0], 0.0), |comb, tooth| {
            comb.block([4.0 * tooth as f32 + 3.0, 0.0, z + 2.0], [4.0 * tooth as f32 + 3.5, 3.0, z + 4.0])
        })
    };
    let bridge = level(&Builder::new().floor([20.0, 6.0], [22.0, 10.0], 0.0));
    let goal = [2.0, 0.0, 13.0];
    for end in [Builder::new(), Builder::new().floor([76.0, 6.0], [80.0, 10.0], 0.0)] {
        let (ground, settings) = (level(&comb(0.0).with(comb(10.0)).with(end)), walker().seed(START).seed(goal));
        let mut maps = live(&ground, &settings);
        assert!(maps[0].route(START, goal).map_or(true, |route| route.length() > 140.0));
        rebake(&mut maps, &settings, &bridge, &[&ground, &bridge]);
        let route = maps[0].route(START, goal).unwrap();
        assert!(route.length() < 45.0, "{:?}", Vec::from_iter(route.corners()));
    }
}

#[test]
fn a_thousand_rebakes_of_one_place_leave_about_the_sectors_of_a_fresh_bake() {
    let pillars = (0..4).fold(Builder::new().floor([0.0; 2], [24.0; 2], 0.0), |yard, pillar| {
        let [x, z] = [4.0 + 5.0 * pillar as f32, [4.0, 18.0, 7.0, 15.0][pillar]];
        yard.block([x, 0.0, z], [x + 1.0, 3.0, z + 1.0])
    });
    let (ground, settings) = (level(&pillars), walker().seed(START));
    let mut maps = live(&ground, &settings);
    let mut random = Random::new(1);
    let place = level(&Builder::new().block([10.0, 0.0, 10.0], [13.0, 1.0, 13.0]));
    for count in 1..=1000 {
        let at = [random.between(11.0, 12.0), 0.0, random.between(11.0, 12.0)];
        let rock = level(
            &Builder::new().block([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]).turned(random.between(0.0, 90.0)).moved(at),
        );
        let levels = &[&ground, &rock][..1 + count % 2];
        let patch = patch(&maps, &settings, if count % 4 == 3 { &rock } else { &place }, levels);
        maps.apply(0, &patch).unwrap();
        if count % 100 >= 97 || count == 1000 {
            let [own, fresh] = [maps[0].sectors().len(), map(&both(levels), &settings).sectors().len()];
            assert!(own as f32 <= 1.2 * fresh as f32, "{own} sectors against {fresh}, after {count}");
            assert_eq!(check_invariants(&maps[0]), []);
        }
    }
}

#[test]
fn obstacles_areas_and_links_stay_through_a_patch_and_can_still_be_removed() {
    let [ground, plug] = walled_road();
    let settings = walker().seed(START);
    let add = |maps: &mut LiveMaps| {
        [
            maps.add_obstacle(&Volume::cylinder([10.5, 0.0, 3.0], 1.0, 2.0)),
            maps.add_area("fire", &Volume::cylinder([9.0, 0.0, 1.0], 4.0, 2.0), 2.0),
            maps.add_link(&OffMeshLink::new("rope", "climb", [9.0, 0.0, 5.0], START)),
        ]
        .map(Result::unwrap)
    };
    let [mut before, mut after] = [0; 2].map(|_| live(&both(&[&ground, &plug]), &settings));
    let ids = add(&mut before);
    rebake(&mut before, &settings, &plug, &[&ground]);
    rebake(&mut after, &settings, &plug, &[&ground]);
    let bare = contents(&after[0]);
    add(&mut after);
    assert_eq!(contents(&before[0]), contents(&after[0]));
    assert_eq!(before[0].route(START, [50.0, 0.0, 3.0]).unwrap_err(), PathError::Unreachable);
    ids.into_iter().for_each(|id| before.remove(id).unwrap());
    assert_eq!(contents(&before[0]), bare);
}

#[test]
fn crates_all_over_the_keep_leave_its_jumps_areas_and_portals_as_a_fresh_bake_has_them() {
    let (ground, settings) = (level(&keep::keep()), keep_settings().cell(0.15));
    let mut maps = live(&ground, &settings);
    let places = [
        keep::LIFT_BOTTOM,
        keep::TELEPORTER,
        keep::BEFORE_GAP,
        keep::BELOW_LEDGE,
        keep::OUTSIDE_GATE,
        keep::WEST_OF_SWAMP,
    ];
    let crates = places.map(|at| level(&Builder::new().block([0.7, 0.0, 0.7], [1.7, 0.9, 1.7]).moved(at)));
    let mut levels = vec![&ground];
    for added in &crates {
        levels.push(added);
        rebake(&mut maps, &settings, added, &levels);
    }
    let whole = both(&levels);
    let fresh = map(&whole, &settings);
    assert_eq!(navbake::replay_paths(&whole, &settings, &maps[0], &navbake::Replay::new()).unwrap().faults(), []);
    let length = |map: &Map<'_>, to: [f32; 3], door: &str| {
        let mut route = Route::new();
        Search::new()
            .set_exact(true)
            .find(map, keep::COURTYARD, to, &closing(map, door), &mut route)
            .map(|()| route.length())
    };
    for (number, to) in fresh.sectors().filter(|sector| sector.area() > 0.2).map(middle).enumerate() {
        let door = ["gate", "swamp", "lift", "circle"][number % 4];
        let [own, other] = [&maps[0], &fresh].map(|map| length(map, to, door).ok());
        assert!(
            own == other || own.zip(other).is_some_and(|(own, other)| own < 1.05 * other + 3.6),
            "{to:?}: {own:?}, {other:?}"
        );
    }
}

#[test]
fn a_patch_from_one_copy_of_a_world_fits_another_and_outlasts_the_unloading_of_its_chunks() {
    let ground = level(&keep::keep());
    let rock = level(&Builder::new().block([-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]).moved(keep::ROAD));
    let mut server = KEEP.with(KEEP.ids());
    let mut client = KEEP.with(KEEP.ids().into_iter().rev());
    let barrel = client.add_obstacle(&Volume::cylinder(keep::ROAD, 2.0, 1.0)).unwrap();
    let [bytes, again] = [&server, &client].map(|maps| patch(maps, &keep_settings(), &rock, &[&ground, &rock]));
    assert!(bytes == again);

    let id = KEEP.id_at(keep::ROAD);
    client.unload(0, id).unwrap();
    assert_eq!(client.apply(0, &bytes), Err(ChangeError::NotLoaded(id)));
    let [min, max] = rock.bounds();
    assert_eq!(
        Rebake::new(&client, 0, &keep_settings(), min, max).levels(&[&ground]).unwrap_err().kind(),
        BakeErrorKind::Map
    );
    client.load(0, &KEEP.chunk(id)).unwrap();
    [&mut server, &mut client].into_iter().for_each(|maps| maps.apply(0, &bytes).unwrap());
    client.remove(barrel).unwrap();
    KEEP.ids().into_iter().for_each(|id| _ = client.unload(0, id).unwrap());
    assert_eq!(client[0].sectors().len(), 0);
    KEEP.ids().into_iter().for_each(|id| _ = client.load(0, &KEEP.chunk(id)).unwrap());
    assert_eq!(contents(&client[0]), contents(&server[0]));
    assert!(client[0].locate(keep::ROAD).is_err());
}

#[test]
fn a_bridge_that_a_patch_has_built_is_known_whether_or_not_its_chunk_is_loaded() {
    let banks = Builder::new().floor([0.0; 2], [133.0, 6.0], 0.0).floor([137.0, 0.0], [200.0, 6.0], 0.0);
    let (goal, bridge) = ([198.0, 0.0, 3.0], level(&Builder::new().floor([133.0, 2.0], [137.0, 4.0], 0.0)));
    let settings = walker().seed(START).seed(goal);
    let world = World::new(&banks, &settings);
    let ids = world.ids();
    let mut maps = world.with([ids[0], ids[2], ids[3]]);
    // The far bank reaches the next chunk, and a patch that did not know what is there would cut it off.
    let [min, max] = bridge.bounds();
    let refusal = Rebake::new(&maps, 0, &settings, min, max).levels(&[&bridge]).unwrap_err();
    assert!(refusal.to_string().contains("chunk 4_0 is not loaded"), "{refusal}");
    assert_eq!(refusal.missing_chunk(), Some(ids[4]));
    maps.load(0, &world.chunk(ids[4])).unwrap();
    assert_eq!(maps[0].route(START, goal).unwrap_err(), PathError::Unreachable);
    rebake(&mut maps, &settings, &bridge, &[&level(&banks), &bridge]);
    assert_eq!(maps[0].route(START, goal).unwrap().chunks_ahead(), [ids[1], ids[5]]);
    maps.load(0, &world.chunk(ids[1])).unwrap();
    assert_eq!(maps[0].route(START, goal).unwrap().chunks_ahead(), &ids[5..]);
    ids[1..5].iter().for_each(|&id| _ = maps.unload(0, id).unwrap());
    assert_eq!(maps[0].route(START, goal).unwrap().chunks_ahead(), &ids[1..]);
}

#[test]
fn a_storey_that_a_patch_only_cuts_off_stays_in_the_map() {
    let landing = [10.0, 6.0, 3.0];
    let tower = road().floor([9.0, 2.0], [11.0, 4.0], 6.0).ramp([25.0, 0.0, 3.0], [11.0, 6.0, 3.0], 1.2);
    let (ground, settings) = (level(&tower), walker().seed(START));
    let mut maps = live(&ground, &settings);
    let crates = [13.0, 11.5].map(|x| level(&Builder::new().block([x, 5.0, 2.0], [x + 0.5, 8.0, 4.0])));
    rebake(&mut maps, &settings, &crates[0], &[&ground, &crates[0]]);
    rebake(&mut maps, &settings, &crates[1], &[&ground, &crates[0], &crates[1]]);
    assert!((maps[0].locate(landing).unwrap().position()[1] - 6.0).abs() < 0.1);
    assert_eq!(maps[0].route(START, landing).unwrap_err(), PathError::Unreachable);
}

#[test]
fn colliders_and_checkers_give_patches_too() {
    let cuboid = |[x, y, z]: [f32; 3], half: [f32; 3]| {
        ColliderBuilder::cuboid(half[0], half[1], half[2]).translation(Vector::new(x, y, z))
    };
    let corners = [[0.0, 0.0], [0.0, 6.0], [60.0, 6.0], [60.0, 0.0]].map(|[x, z]| Vector::new(x, 0.0, z));
    let mut colliders = ColliderSet::new();
    colliders.insert(ColliderBuilder::trimesh(corners.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap());
    let wall = colliders.insert(cuboid([10.0, 1.5, 3.0], [0.2, 1.5, 4.0]));
    let settings = walker().seed(START);
    let maps = live(&Scene::new(&colliders).level().unwrap(), &settings);
    colliders[wall].set_translation(Vector::new(10.0, 1.5, 6.0));
    let now = Scene::new(&colliders).level().unwrap();
    let rebake = Rebake::new(&maps, 0, &settings, [9.8, 0.0, -1.0], [10.2, 3.0, 10.0]);
    for patch in [
        rebake.scene(&Scene::new(&colliders)),
        rebake.checker(&MeshChecker::new(&now)),
        rebake.checker(&PlainChecker::new(&now)),
    ] {
        let mut maps = maps.clone();
        maps.apply(0, patch.unwrap().bytes()).unwrap();
        let route = maps[0].route(START, [58.0, 0.0, 3.0]).unwrap();
        assert!(route.corners().any(|corner| corner[2] < 1.71) && route.length() < 56.5);
    }
}

#[test]
fn a_rebake_works_with_any_up_axis_far_from_the_origin_and_everywhere() {
    let [ground, plug] = walled_road();
    for (up, is_everywhere) in [(Up::Z, false), (Up::NegY, true)] {
        let place = |[x, y, z]: [f32; 3]| up.from_y_up([x + 5000.0, y + 70.0, z - 3000.0]);
        let moved = |level: &Level| {
            Level::from_triangles(&Vec::from_iter(level.triangles().map(|corners| corners.map(place)))).unwrap()
        };
        let [ground, plug] = [&ground, &plug].map(moved);
        let settings = walker().up(up).seed(place(START)).everywhere(is_everywhere);
        let mut maps = live(&both(&[&ground, &plug]), &settings);
        rebake(&mut maps, &settings, &plug, &[&ground]);
        assert!((maps[0].route(place(START), place([102.0, 0.0, 3.0])).unwrap().length() - 100.0).abs() < 0.05);
    }
}

#[test]
fn a_patch_may_take_away_all_the_ground_or_change_none() {
    let (ground, settings) = (level(&road()), walker().seed(START));
    let mut maps = live(&ground, &settings);
    let before = contents(&maps[0]);
    rebake(&mut maps, &settings, &level(&Builder::new().block([1e8; 3], [2e8; 3])), &[&ground]);
    assert_eq!(contents(&maps[0]), before);
    rebake(&mut maps, &settings, &level(&Builder::new().block([-1e9; 3], [1e9; 3])), &[]);
    assert_eq!(maps[0].sectors().len(), 0);
    rebake(&mut maps, &settings, &ground, &[&ground]);
    assert!(maps[0].route(START, [198.0, 0.0, 3.0]).is_ok());
}

#[test]
fn a_wrong_patch_is_refused_and_leaves_the_map_as_it_was() {
    let [ground, plug] = walled_road();
    let settings = walker().seed(START);
    let mut maps = live(&ground, &settings);
    let mut ahead = maps.clone();
    let first = patch(&ahead, &settings, &plug, &[&ground, &plug]);
    ahead.apply(0, &first).unwrap();
    let second = patch(&ahead, &settings, &plug, &[&ground]);
    let before = maps[0].to_bytes().unwrap();
    assert_eq!(ahead.apply(0, &first), Err(ChangeError::OtherState));
    assert_eq!(maps.apply(0, &second), Err(ChangeError::OtherState));
    assert_eq!(live(&level(&road()), &settings).apply(0, &first), Err(ChangeError::OtherWorld));
    assert_eq!(
        [maps.apply(0, &before), maps.apply(0, b"")],
        [Err(ChangeError::NotAPatch), Err(ChangeError::NotAPatch)]
    );
    assert!(matches!(maps.apply(0, &first[..first.len() - 1]), Err(ChangeError::Damaged(_))));
    assert!(matches!(Map::from_bytes(&first), Err(OpenError::Patch)));
    assert_eq!(maps[0].to_bytes().unwrap(), before);
}

#[test]
fn other_settings_than_the_maps_and_a_bad_box_are_refused() {
    let (ground, settings) = (level(&road()), walker().seed(START));
    let maps = live(&ground, &settings);
    let refusal = |settings: &Settings, body: usize, min: [f32; 3]| {
        Rebake::new(&maps, body, settings, min, [5.0; 3]).levels(&[&ground]).unwrap_err()
    };
    let wide = Settings::new(Agent::new().walking_only().radius(0.4)).seed(START);
    assert!(refusal(&wide, 0, [0.0; 3]).to_string().contains("radius 0.3, not 0.4"));
    let others = [
        settings.clone().cell(0.2),
        settings.clone().up(Up::Z),
        settings.clone().everywhere(true),
        settings.clone().bounds([-1.0; 3], [50.0; 3]),
        settings.clone().area(Area::in_box("door", [0.0; 3], [1.0; 3])),
        Settings::new(Agent::new()).seed(START),
    ];
    others.iter().for_each(|other| assert_eq!(refusal(other, 0, [0.0; 3]).kind(), BakeErrorKind::Map));
    assert_eq!(refusal(&settings, 1, [0.0; 3]).kind(), BakeErrorKind::Map);
    for min in [[6.0, 0.0, 0.0], [f32::NAN; 3]] {
        assert_eq!(refusal(&settings, 0, min).kind(), BakeErrorKind::Setting);
    }
}
