use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use navcore_bevy::navcore::behaviour::Status;
use navcore_bevy::navcore::{Handling, Hint, PathBuilder, Segment};
use navcore_bevy::navcrowd::CrowdEvent;
use navcore_bevy::*;

use crate::game::{Game, INSIDE, OUTSIDE};

#[test]
fn an_agent_walks_to_a_point_facing_its_way_and_says_so_once() {
    for plugin in [NavPlugin::default(), NavPlugin::in_schedule(FixedUpdate)] {
        let mut game = Game::with(plugin);
        game.choose("castle.nav");
        let guard = game.walker(OUTSIDE, INSIDE);
        game.wait(|game| game.state(guard).member.is_some());
        game.play(20);
        let state = game.state(guard);
        assert_eq!((state.status, state.hint, state.progress), (Status::Moving, Hint::Walk, None));
        assert!(state.velocity.distance(Vec3::X * 3.0) < 0.01 && (state.position.x - 9.0).abs() < 0.2, "{state:?}");
        assert!(game.transform(guard).forward().dot(Vec3::X) > 0.999);
        game.play(60);
        assert!(game.transform(guard).translation.distance(INSIDE) <= 0.15);
        assert_eq!((game.state(guard).status, game.count(guard, CrowdEvent::Arrived)), (Status::Arrived, 1));
        assert!(game.errors.is_empty(), "{:?}", game.errors);
    }
}

#[test]
fn an_agent_follows_a_child_entity_and_stands_when_that_is_gone() {
    let mut game = Game::on("castle.nav");
    let cart = game.spawn(INSIDE, ());
    let player = game.spawn(Vec3::new(0.0, 1.0, -1.0), ChildOf(cart));
    let guard = game.walker(OUTSIDE, player);
    game.play(100);
    let apart = game.state(guard).position.distance(INSIDE - Vec3::Z);
    assert!((0.6..=0.9).contains(&apart), "{apart}");
    assert_eq!(game.count(guard, CrowdEvent::Arrived), 1);

    game.transform(cart).translation = OUTSIDE;
    game.play(20);
    assert_eq!(game.state(guard).status, Status::Moving);
    game.despawn(cart);
    game.play(2);
    let stood = game.state(guard).position;
    game.play(20);
    assert_eq!(game.state(guard).position, stood);
    assert!(game.errors.is_empty(), "{:?}", game.errors);
}

#[test]
fn agents_stop_in_range_of_a_point_or_of_an_obstacles_surface() {
    let mut game = Game::on("castle.nav");
    let well = game.spawn(Vec3::new(14.0, 0.5, 3.0), NavObstacle::cylinder(1.0, 1.0));
    let worker = game.walker(Vec3::new(10.5, 0.0, 3.0), NavTarget::NearEntity(well, 0.0));
    let archer = game.walker(Vec3::new(4.0, 0.0, 5.0), NavTarget::NearPoint(Vec3::new(9.0, 0.0, 5.0), 3.0));
    game.play(60);
    for (agent, x) in [(worker, 12.45), (archer, 6.1)] {
        let state = game.state(agent);
        assert!(state.status == Status::Arrived && (state.position.x - x).abs() < 0.25, "{state:?}");
        assert_eq!(game.count(agent, CrowdEvent::Arrived), 1);
    }
    game.transform(well).translation.y = 30.0;
    game.play(10);
    assert_eq!(game.state(worker).blockage, Some(navcore::Blockage::GoalOffMap));
    game.despawn(well);
    game.play(10);
    assert!(game.state(worker).blockage.is_none() && game.errors.is_empty(), "{:?}", game.errors);
}

#[test]
fn agents_keep_apart_and_leave_the_crowd_with_their_entities() {
    let mut game = Game::on("castle.nav");
    let (west, east) = (Vec3::new(3.5, 0.0, 5.0), Vec3::new(8.5, 0.0, 5.0));
    let pair = [game.walker(west, east), game.walker(east, west)];
    for _ in 0..80 {
        game.play(1);
        assert!(game.state(pair[0]).position.distance(game.state(pair[1]).position) > 0.55);
    }
    assert!(game.state(pair[0]).position.distance(east) <= 0.15);
    game.despawn(pair[0]);
    game.play(1);
    assert_eq!(game.navigation().crowd.members().count(), 1);
}

#[test]
fn an_advised_body_is_moved_only_by_the_game() {
    let mut game = Game::on("castle.nav");
    let body = game.walker(OUTSIDE + Vec3::Y * 0.9, INSIDE);
    (game.agent(body).is_advised, game.agent(body).origin_height) = (true, 0.9);
    game.play(10);
    assert_eq!(game.transform(body).translation, OUTSIDE + Vec3::Y * 0.9);
    for _ in 0..200 {
        // It slips, and makes half of the speed that it is advised.
        let step = game.state(body).velocity * 0.025;
        game.transform(body).translation += step;
        game.play(1);
    }
    assert!(game.transform(body).translation.distance(INSIDE + Vec3::Y * 0.9) < 0.2);
    assert_eq!(game.state(body).status, Status::Arrived);
}

#[test]
fn the_game_may_teleport_an_agent_and_change_its_speed() {
    let mut game = Game::on("castle.nav");
    let guard = game.walker(OUTSIDE, INSIDE);
    game.play(5);
    game.transform(guard).translation = INSIDE - Vec3::X * 2.0;
    game.agent(guard).speed = 1.0;
    game.play(20);
    assert!((game.state(guard).position.x - 14.0).abs() < 0.11, "{:?}", game.state(guard));
}

#[test]
fn a_lift_is_ridden_as_the_levels_builder_says() {
    let mut game = Game::on("castle.nav");
    game.app.world_mut().resource_mut::<NavLevel>().builder =
        PathBuilder::new().on_action("lift", |lift, path| path.push(Segment::ride("ride", lift.to, 4.0)).map(drop));
    let guard = game.walker(Vec3::new(17.0, 0.0, 5.5), Vec3::new(15.0, 8.0, 8.0));
    game.wait(|game| game.state(guard).hint == Hint::Custom("ride"));
    game.play(40);
    let state = game.state(guard);
    assert!((state.progress.unwrap() - 0.5).abs() < 0.03 && (state.position.y - 4.0).abs() < 0.2, "{state:?}");
    game.play(100);
    let kinds: Vec<_> = game.events.iter().map(|event| event.kind).collect();
    assert!(matches!(kinds[..], [CrowdEvent::EnteredPortal(_), CrowdEvent::LeftPortal(_), CrowdEvent::Arrived]));
}

#[test]
fn a_bad_agent_is_reported_once_and_works_when_mended() {
    let spoilers: [fn(&mut Game, Entity); 6] = [
        |game, it| game.transform(it).translation.x = 500.0,
        |game, it| game.transform(it).translation.x = f32::NAN,
        |game, it| game.agent(it).speed = f32::NAN,
        |game, it| game.agent(it).priority = 200,
        |game, it| game.agent(it).body = 3,
        |game, it| game.agent(it).target = Vec3::NAN.into(),
    ];
    for (spoil, frames_before) in spoilers.into_iter().flat_map(|spoil| [(spoil, 0), (spoil, 3)]) {
        let mut game = Game::on("castle.nav");
        let guard = game.walker(OUTSIDE, INSIDE);
        game.play(frames_before);
        spoil(&mut game, guard);
        game.play(10);
        assert_eq!(
            game.errors.iter().map(|error| error.entity).collect::<Vec<_>>(),
            [Some(guard)],
            "{:?}",
            game.errors
        );

        *game.agent(guard) = NavAgent::new(0.3, 3.0).toward(INSIDE);
        game.transform(guard).translation = OUTSIDE;
        game.play(80);
        assert!(game.transform(guard).translation.distance(INSIDE) <= 0.15);
    }
}

#[test]
fn each_new_target_that_is_already_near_is_arrived_at() {
    let mut game = Game::on("castle.nav");
    let guard = game.walker(OUTSIDE, NavTarget::None);
    for (side, arrivals) in [(0.7, 1), (-0.7, 2)] {
        game.play(3);
        game.agent(guard).target = game.spawn(OUTSIDE + Vec3::X * side, ()).into();
        game.play(3);
        assert_eq!(game.count(guard, CrowdEvent::Arrived), arrivals);
    }
}

#[test]
fn an_agent_that_is_carried_off_or_retired_leaves_no_ghost() {
    let mut game = Game::on("castle.nav");
    let [carried, retired] = [0.0, 1.0].map(|aside| game.walker(OUTSIDE + Vec3::Z * aside, INSIDE));
    game.play(5);
    game.transform(carried).translation.x = 500.0;
    game.app.world_mut().entity_mut(retired).remove::<NavAgent>();
    game.play(100);
    assert_eq!((game.navigation().crowd.members().count(), game.events.len()), (0, 0));
    assert_eq!([carried, retired].map(|it| game.state(it).hint), [Hint::Wait; 2]);
}

#[test]
fn an_agent_that_is_nudged_in_every_frame_gathers_speed_and_arrives() {
    for nudge in [Vec3::Y * 0.01, Vec3::Y * -0.2, Vec3::Z * 0.01, Vec3::X * -0.01] {
        let mut game = Game::on("castle.nav");
        let guard = game.walker(OUTSIDE, INSIDE);
        game.agent(guard).handling = Handling::new().acceleration(3.0);
        for frame in 0..120 {
            game.play(1);
            game.transform(guard).translation += nudge;
            // It takes a second to reach its speed.
            assert!(frame != 25 || game.state(guard).velocity.length() > 2.9, "{nudge}: {:?}", game.state(guard));
        }
        assert_eq!(game.count(guard, CrowdEvent::Arrived), 1, "{nudge}: {:?}", game.state(guard));
        assert!(game.errors.is_empty(), "{:?}", game.errors);
    }
}

#[test]
fn pushes_move_an_agent_but_not_through_a_closed_gate() {
    let mut game = Game::on("castle.nav");
    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].close(&maps[0], "gate").unwrap();
    let guard = game.walker(OUTSIDE, NavTarget::None);
    game.play(1);
    for pushes in 1..=90 {
        game.transform(guard).translation.x += 0.1;
        game.play(1);
        assert!(pushes != 10 || game.state(guard).position.distance(OUTSIDE + Vec3::X) < 0.01);
    }
    assert!(game.state(guard).position.x < 11.0 && game.errors.is_empty(), "{:?}", game.state(guard));
}

#[test]
fn a_nudge_does_not_take_an_agent_out_of_a_portal() {
    let mut game = Game::on("castle.nav");
    let guard = game.walker(Vec3::new(17.0, 0.0, 5.5), Vec3::new(15.0, 8.0, 8.0));
    for _ in 0..200 {
        game.play(1);
        game.transform(guard).translation += Vec3::new(0.004, 0.01, 0.0);
    }
    let kinds: Vec<_> = game.events.iter().map(|event| event.kind).take(3).collect();
    let is_one_ride =
        matches!(kinds[..], [CrowdEvent::EnteredPortal(_), CrowdEvent::LeftPortal(_), CrowdEvent::Arrived]);
    assert!(is_one_ride && game.errors.is_empty(), "{kinds:?} {:?}", game.errors);
}

#[test]
fn an_agent_under_a_moved_and_turned_parent_walks_in_the_worlds_frame() {
    let mut game = Game::on("castle.nav");
    let frame =
        Transform::from_xyz(40.0, 3.0, -7.0).with_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0));
    let squad = game.app.world_mut().spawn(frame).id();
    let start = frame.compute_affine().inverse().transform_point3(OUTSIDE);
    let guard = game.spawn(start, (NavAgent::new(0.3, 3.0).toward(INSIDE), ChildOf(squad)));
    game.play(80);
    let in_the_world = frame * *game.transform(guard);
    assert!(in_the_world.translation.distance(INSIDE) <= 0.15 && in_the_world.forward().dot(Vec3::X) > 0.99);
    assert_eq!((game.count(guard, CrowdEvent::Arrived), game.errors.len()), (1, 0));
}
