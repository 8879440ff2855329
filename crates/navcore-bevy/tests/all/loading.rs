use std::fs;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, LoadContext};
use bevy_math::Vec3;
use bevy_reflect::TypePath;
use navcore_bevy::navcore::behaviour::Status;
use navcore_bevy::navcrowd::CrowdEvent;
use navcore_bevy::*;

use crate::game::{Game, INSIDE, OUTSIDE, golden};

#[derive(Asset, TypePath)]
struct Rival;

impl AssetLoader for Rival {
    type Asset = Rival;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, _: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<Rival, Self::Error> {
        Ok(Rival)
    }

    fn extensions(&self) -> &[&str] {
        &["nav"]
    }
}

#[test]
fn a_map_loads_though_another_loader_claims_its_extension() {
    let mut game = Game::new();
    game.app.init_asset::<Rival>().register_asset_loader(Rival);
    game.choose("castle.nav");
    let guard = game.walker(OUTSIDE, INSIDE);
    game.wait(|game| game.state(guard).status == Status::Arrived);
}

#[test]
fn a_reload_keeps_agents_obstacles_and_closed_doors() {
    let mut game = Game::on("castle.nav");
    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].close(&maps[0], "gate").unwrap();
    // Only a reload takes this away.
    maps.add_obstacle(&navcore::Volume::cylinder([4.0, 0.0, 7.0], 0.3, 1.0)).unwrap();
    game.spawn(Vec3::new(7.0, 0.5, 7.0), NavObstacle::cylinder(0.3, 1.0));
    let guard = game.walker(OUTSIDE, INSIDE);
    game.play(5);

    game.server().reload("castle.nav");
    game.wait(|game| game.has_ground([4.0, 0.0, 7.0]));
    game.play(5);
    assert!(!game.has_ground([7.0, 0.0, 7.0]));
    assert!(game.state(guard).member.is_some() && game.state(guard).status == Status::Blocked);
    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].open(&maps[0], "gate").unwrap();
    game.play(100);
    assert_eq!(game.state(guard).status, Status::Arrived);
}

#[test]
fn a_file_may_be_written_over_and_a_damaged_one_leaves_the_old_map() {
    let mut game = Game::on("castle.nav");
    let file = game.folder.path().join("castle.nav");
    fs::write(&file, b"half a file").unwrap();
    game.server().reload("castle.nav");
    game.wait(|game| !game.errors.is_empty());
    assert!(game.errors[0].message.contains("castle.nav"), "{:?}", game.errors);
    assert!(game.has_ground(OUTSIDE.into()));

    fs::copy(golden("world/world.overview"), &file).unwrap();
    game.server().reload("castle.nav");
    game.wait(|game| !game.has_ground(OUTSIDE.into()));
    assert_eq!(game.errors.len(), 1);
}

#[test]
fn emptying_the_level_takes_agents_off_the_map() {
    let mut game = Game::on("castle.nav");
    let guard = game.walker(OUTSIDE, INSIDE);
    game.play(5);
    game.app.insert_resource(NavLevel::default());
    game.play(1);
    let state = game.state(guard);
    assert_eq!((state.member, state.velocity), (None, Vec3::ZERO));
}

fn loaded(game: &mut Game) -> Vec<String> {
    game.navigation().maps[0].loaded_chunks().map(|chunk| chunk.to_string()).collect()
}

#[test]
fn chunks_come_and_go_round_a_traveller() {
    let mut game = Game::on("world/world.overview");
    let agent = NavAgent::new(0.3, 6.0).toward(Vec3::new(68.0, 0.0, 3.0));
    let traveller = game.spawn(Vec3::new(2.0, 0.0, 3.0), (agent, NavStreamer::new(8.0)));
    game.wait(|game| game.state(traveller).member.is_some());
    assert_eq!(loaded(&mut game), ["0_0"]);
    // Its way is through a teleporter, whose far end is out of its reach.
    game.wait(|game| game.state(traveller).status == Status::Arrived);
    game.play(1);
    assert_eq!(loaded(&mut game), ["1_0"]);
    assert!(game.errors.is_empty(), "{:?}", game.errors);
}

#[test]
fn a_missing_chunk_is_reported_once() {
    let mut game = Game::on("world/world.overview");
    fs::remove_file(game.folder.path().join("world/1_0.nav")).unwrap();
    game.spawn(Vec3::new(2.0, 0.0, 3.0), NavStreamer::new(100.0));
    game.wait(|game| !game.errors.is_empty() && loaded(game) == ["0_0"]);
    game.play(20);
    assert!(matches!(&game.errors[..], [error] if error.message.contains("1_0")), "{:?}", game.errors);
}

#[test]
fn an_advised_body_sets_out_for_ground_that_is_not_loaded() {
    let mut game = Game::on("world/world.overview");
    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].close(&maps[0], "circle").unwrap();
    let body = game.walker(Vec3::new(2.0, 0.0, 5.25), Vec3::new(68.0, 0.0, 5.25));
    game.app.world_mut().entity_mut(body).insert(NavStreamer::new(8.0));
    game.agent(body).is_advised = true;
    game.wait(|game| game.state(body).velocity.x > 2.9);
    assert_eq!(loaded(&mut game), ["0_0"]);
}

#[test]
fn a_reload_puts_an_agent_in_a_lift_at_the_top() {
    let mut game = Game::on("castle.nav");
    let guard = game.walker(Vec3::new(17.0, 0.0, 5.5), Vec3::new(15.0, 8.0, 8.0));
    game.wait(|game| game.state(guard).position.y > 4.0);
    reload(&mut game);
    assert!(game.state(guard).position.y > 7.9 && game.errors.is_empty(), "{:?}", game.errors);
    assert!(matches!(game.events[1].kind, CrowdEvent::LeftPortal(_)));
}

/// Replaces the castle with itself, and plays a frame.
fn reload(game: &mut Game) {
    let id = game.app.world().resource::<NavLevel>().maps[0].id();
    let again = NavMap::from_bytes(fs::read(golden("castle.nav")).unwrap()).unwrap();
    game.app.world_mut().resource_mut::<bevy_asset::Assets<NavMap>>().insert(id, again).unwrap();
    game.play(1);
}

#[test]
fn a_reload_repeats_no_event_and_swallows_no_new_one() {
    let mut game = Game::on("castle.nav");
    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].close(&maps[0], "gate").unwrap();
    let player = game.spawn(OUTSIDE + Vec3::Z * 2.0, ());
    let walker = game.walker(OUTSIDE, OUTSIDE + Vec3::X * 2.0);
    let follower = game.walker(OUTSIDE + Vec3::new(-2.0, 0.0, 2.0), player);
    let shut_out = game.walker(OUTSIDE - Vec3::Z, INSIDE);
    game.play(40);
    assert_eq!(game.events.len(), 3);
    for frames in [0, 0, 20] {
        reload(&mut game);
        let statuses = [walker, follower, shut_out].map(|it| game.state(it).status);
        assert_eq!(statuses, [Status::Arrived, Status::Arrived, Status::Blocked]);
        game.play(frames);
    }
    assert_eq!(game.events.len(), 3, "{:?}", game.events);

    game.agent(walker).target = (OUTSIDE - Vec3::X * 2.0).into();
    game.transform(player).translation.x += 2.0;
    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].open(&maps[0], "gate").unwrap();
    reload(&mut game);
    game.play(100);
    assert_eq!([walker, follower, shut_out].map(|it| game.count(it, CrowdEvent::Arrived)), [2, 2, 1]);
}

#[test]
fn a_reload_keeps_cost_functions_capacities_and_the_goals_of_behaviours() {
    let mut game = Game::on("castle.nav");
    let patrol = game.walker(OUTSIDE, NavTarget::None);
    game.play(1);
    let id = game.state(patrol).member.unwrap();
    let Navigation { maps, filters, crowd, .. } = game.navigation();
    filters[0].set_cost(&maps[0], "gate", 2.0).unwrap();
    filters[0].set_cost_function(|stretch| if stretch.ends()[1][0] > 12.0 { f32::INFINITY } else { 0.0 });
    let lift = maps[0].portals().find_map(|portal| portal.name()).unwrap().to_owned();
    crowd.set_capacity(&maps[0], &lift, 4).unwrap();
    crowd.member_mut(id).unwrap().go_to([4.0, 0.0, 7.0]).unwrap();
    reload(&mut game);
    let guard = game.walker(OUTSIDE + Vec3::X, INSIDE);
    game.play(40);
    assert_eq!(game.state(guard).status, Status::Blocked);
    assert!(game.state(patrol).position.distance(Vec3::new(4.0, 0.0, 7.0)) <= 0.15);
    assert!(game.navigation().crowd.capacities().eq([(lift.as_str(), 4)]));
}

#[test]
fn the_last_levels_map_and_doors_are_not_used_in_the_next() {
    let mut game = Game::on("castle.nav");
    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].close(&maps[0], "gate").unwrap();
    game.choose("missing.nav");
    let guard = game.walker(OUTSIDE, INSIDE);
    game.wait(|game| !game.errors.is_empty());
    assert_eq!(game.state(guard).member, None);
    game.choose("castle.nav");
    game.wait(|game| game.state(guard).status == Status::Arrived);
}
