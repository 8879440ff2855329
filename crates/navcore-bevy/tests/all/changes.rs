use std::f32::consts::FRAC_PI_2;

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use navcore_bevy::navcore::behaviour::Status;
use navcore_bevy::navcrowd::CrowdEvent;
use navcore_bevy::*;

use crate::game::{Game, INSIDE, OUTSIDE};

#[test]
fn an_obstacle_moves_turns_and_scales_with_its_parent() {
    let mut game = Game::on("castle.nav");
    let cart = game.spawn(OUTSIDE, ());
    game.spawn(Vec3::Y * 0.5, (NavObstacle::cuboid(3.0, 1.0, 0.2), ChildOf(cart)));
    let probes = |game: &mut Game| [[7.3, 0.0, 5.0], [6.0, 0.0, 6.3], [6.0, 0.0, 7.3]].map(|at| game.has_ground(at));
    game.play(1);
    assert_eq!(probes(&mut game), [false, true, true]);
    game.transform(cart).rotation = Quat::from_rotation_y(FRAC_PI_2);
    game.play(1);
    assert_eq!(probes(&mut game), [true, false, true]);
    game.transform(cart).scale.x = 1.6;
    game.play(1);
    assert_eq!(probes(&mut game), [true, false, false]);
    game.transform(cart).translation.y = 2.5;
    game.play(1);
    assert_eq!(probes(&mut game), [true; 3]);
    game.transform(cart).translation.y = 0.0;
    game.play(1);
    game.despawn(cart);
    game.play(1);
    assert_eq!(probes(&mut game), [true; 3]);
}

#[test]
fn a_cylinder_is_round_until_it_falls_over() {
    let mut game = Game::on("castle.nav");
    let pillar = game.spawn(OUTSIDE + Vec3::Y, NavObstacle::cylinder(1.0, 4.0));
    let probes = |game: &mut Game| [[7.1, 0.0, 5.0], [7.15, 0.0, 6.15], [6.0, 0.0, 6.9]].map(|at| game.has_ground(at));
    game.play(1);
    assert_eq!(probes(&mut game), [false, true, true]);
    game.transform(pillar).rotation = Quat::from_rotation_x(FRAC_PI_2);
    game.play(1);
    assert_eq!(probes(&mut game), [false; 3]);
}

#[test]
fn a_chaser_never_touches_a_crate_that_slides_into_its_way() {
    let mut game = Game::on("castle.nav");
    let player = game.spawn(INSIDE, ());
    let guard = game.walker(Vec3::new(3.5, 0.0, 5.0), player);
    let slider = game.spawn(Vec3::new(7.0, 0.5, 7.0), NavObstacle::cuboid(1.0, 1.0, 1.0));
    for frame in 0..120 {
        game.transform(slider).translation.z = (7.0 - frame as f32 * 0.15).max(5.0);
        game.play(1);
        let apart = (game.state(guard).position - game.transform(slider).translation).abs();
        assert!(apart.x.max(apart.z) > 0.7, "frame {frame}: {apart}");
    }
    assert_eq!(game.state(guard).status, Status::Arrived);
}

#[test]
fn a_link_follows_its_entity_and_stays_closed_as_it_moves() {
    let mut game = Game::on("castle.nav");
    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].close(&maps[0], "gate").unwrap();
    let guard = game.walker(OUTSIDE, INSIDE);
    let tunnel = game.spawn(Vec3::new(8.0, 0.0, 50.0), NavLink::new("tunnel", "crawl", Vec3::ZERO, Vec3::X * 6.0));
    game.play(10);
    assert_eq!((game.count(guard, CrowdEvent::Blocked), game.errors.len()), (1, 1), "{:?}", game.errors);

    game.transform(tunnel).translation.z = 4.0;
    game.play(120);
    assert_eq!(game.state(guard).status, Status::Arrived);
    let entered = game.events.iter().find_map(|event| match event.kind {
        CrowdEvent::EnteredPortal(portal) => Some(portal),
        _ => None,
    });
    assert_eq!(game.navigation().maps[0].portal(entered.unwrap()).unwrap().data(), tunnel.to_bits());

    let Navigation { maps, filters, .. } = game.navigation();
    filters[0].close(&maps[0], "tunnel").unwrap();
    game.transform(tunnel).translation.z = 4.5;
    game.transform(tunnel).scale.x = 1.05;
    let late = game.walker(OUTSIDE, INSIDE);
    game.play(10);
    assert_eq!((game.state(late).status, game.errors.len()), (Status::Blocked, 1), "{:?}", game.errors);
}
