//! Crowds in the places where they jam.

use navbake::{Agent, Level, Settings};
use navcore::behaviour::Status;
use navcore::{Filter, Map};
use navcrowd::{Crowd, CrowdError, Unit};
use navfixtures::{Builder, turn};

use crate::scene::{FRAME, RADIUS, Scene, apart};

#[test]
fn a_hundred_units_on_a_circle_swap_sides() {
    let (mut scene, place) = (Scene::field(), |index: usize, radius: f32| turn([radius, 0.0, 0.0], 3.6 * index as f32));
    (0..100).for_each(|index| scene.send(Unit::new(RADIUS, 2.0), place(index, 15.0), place(index, -15.0)));
    // One who has arrived may be nudged aside by three radii before it walks back.
    assert!(scene.finish(45.0).iter().enumerate().all(|(index, &at)| apart(at, place(index, -15.0)) < 1.5));
}

#[test]
fn two_groups_of_fifty_pass_each_other_through_a_door() {
    let mut scene = Scene::rooms();
    scene.send_groups();
    assert!(scene.finish(120.0).iter().enumerate().all(|(index, at)| if index < 50 {
        at[0] > 4.0
    } else {
        at[0] < -4.0
    }));
}

#[test]
fn two_hundred_units_settle_round_one_goal_and_stay_still() {
    let (mut scene, goal) = (Scene::field(), [10.0, 0.0, 0.0]);
    (0..200u8).for_each(|n| {
        scene.send(Unit::new(RADIUS, 2.0), [f32::from(n % 20) - 20.0, 0.0, f32::from(n / 20) - 5.0], goal)
    });
    // Packed tight, they would reach 4.5 from it.
    let furthest = scene.finish(45.0).iter().map(|&at| apart(at, goal)).fold(0.0, f32::max);
    assert!(furthest < 7.0, "{furthest}");
    let later = [0; 2].map(|_| (0..90).map(|_| scene.step()).last().unwrap());
    assert!(later[0].iter().zip(&later[1]).all(|(&a, &b)| apart(a, b) < 0.01));
}

#[test]
fn a_small_unit_of_low_priority_does_the_giving_way() {
    let mut scene = Scene::field();
    scene.send(Unit::new(0.6, 2.0).priority(2), [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
    scene.send(Unit::new(RADIUS, 2.0), [5.0, 0.0, 0.05], [-5.0, 0.0, 0.05]);
    let frames: Vec<_> = (0..240).map(|_| scene.step()).collect();
    assert!(scene.all_are(Status::Arrived) && frames.iter().all(|feet| apart(feet[0], feet[1]) > 0.87));
    assert!(frames.iter().all(|feet| feet[0][2].abs() < 0.15));
}

#[test]
fn units_steer_round_a_moving_obstacle() {
    let mut scene = Scene::field();
    scene.send(Unit::new(RADIUS, 2.0), [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
    for frame in 0..240 {
        let player = [5.0 - FRAME * frame as f32, 0.0, 0.1];
        scene.crowd.avoid(player, [-1.0, 0.0, 0.0], 0.5).unwrap();
        assert!(apart(scene.step()[0], player) > 0.72);
    }
    assert!(scene.all_are(Status::Arrived));
}

#[test]
fn units_on_different_floors_ignore_each_other() {
    let mut scene = Scene::two_floors();
    scene.send(Unit::new(RADIUS, 2.0), [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
    scene.send(Unit::new(RADIUS, 2.0), [5.0, 2.0, 0.0], [-5.0, 2.0, 0.0]);
    assert!((0..180).all(|_| scene.step().iter().all(|at| at[2].abs() < 0.001)) && scene.all_are(Status::Arrived));
}

#[test]
fn units_climb_a_ladder_one_at_a_time() {
    let mut scene = Scene::two_floors();
    (0..8u8).for_each(|n| {
        scene.send(Unit::new(RADIUS, 2.0), [f32::from(n) - 4.0, 0.0, 0.0], [f32::from(n) - 4.0, 2.0, 0.0])
    });
    for _ in 0..1200 {
        assert!(scene.step().iter().filter(|at| (0.01..1.99).contains(&at[1])).count() <= 1);
    }
    assert!(scene.all_are(Status::Arrived) && scene.step().iter().all(|at| at[1] > 1.99));
}

#[test]
fn a_unit_is_blocked_by_a_door_that_closes_and_goes_on_when_it_opens() {
    let mut scene = Scene::rooms();
    scene.send(Unit::new(RADIUS, 2.0), [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
    (0..30).for_each(|_| _ = scene.step());
    scene.filter.close(&scene.map, "door").unwrap();
    assert!((0..20).all(|_| scene.step()[0][0] < -0.1) && scene.all_are(Status::Blocked));
    assert!((0..90).all(|_| scene.step()[0][0] < -0.1 && scene.all_are(Status::Blocked)));
    scene.filter.open(&scene.map, "door").unwrap();
    assert!(scene.finish(10.0)[0][0] > 4.5);
}

#[test]
fn two_units_spawned_on_one_point_move_apart() {
    let mut scene = Scene::field();
    scene.ids = [0; 2].map(|_| scene.crowd.add(&scene.map, [1.0, 0.0, 1.0], Unit::new(RADIUS, 2.0)).unwrap()).into();
    let feet = scene.play(0.3).pop().unwrap();
    assert!(apart(feet[0], feet[1]) > 1.9 * RADIUS);
}

#[test]
fn a_nan_position_and_a_stale_id_are_errors() {
    let (mut scene, unit) = (Scene::field(), Unit::new(RADIUS, 2.0));
    assert!(scene.crowd.add(&scene.map, [f32::NAN; 3], unit.clone()).is_err());
    assert!(scene.crowd.add(&scene.map, [0.0; 3], Unit::new(0.0, 1.0)).is_err());
    assert!(scene.crowd.update(&scene.map, &scene.filter, f32::NAN).is_err());
    let id = scene.crowd.add(&scene.map, [0.0; 3], unit.clone()).unwrap();
    scene.crowd.remove(id).unwrap();
    scene.crowd.add(&scene.map, [0.0; 3], unit.clone()).unwrap();
    assert_eq!(
        (scene.crowd.member(id).err(), scene.crowd.remove(id)),
        (Some(CrowdError::StaleId), Err(CrowdError::StaleId))
    );
}

#[test]
fn a_unit_that_is_pushed_off_its_goal_walks_back() {
    let mut scene = Scene::field();
    scene.send(Unit::new(RADIUS, 2.0), [1.0, 0.0, 0.0], [0.0; 3]);
    scene.finish(2.0);
    for frame in 0..120 {
        scene.crowd.avoid([FRAME * frame as f32 - 4.0, 0.0, 0.1], [1.0, 0.0, 0.0], 2.0).unwrap();
        scene.step();
    }
    assert!(apart(scene.step()[0], [0.0; 3]) > 2.0);
    assert!(apart(scene.finish(5.0)[0], [0.0; 3]) < RADIUS);
}

#[test]
fn a_unit_that_is_put_elsewhere_goes_on_to_its_goal_at_its_new_speed() {
    let mut scene = Scene::field();
    scene.send(Unit::new(RADIUS, 2.0), [0.0; 3], [20.0, 0.0, 0.0]);
    scene.step();
    let member = scene.crowd.member_mut(scene.ids[0]).unwrap();
    member.place(&scene.map, [20.0, 0.0, 10.0]).unwrap();
    member.set_speed(4.0).unwrap();
    assert!(apart((0..30).map(|_| scene.step()[0]).last().unwrap(), [20.0, 0.0, 6.0]) < 0.01);
}

#[test]
fn a_long_pause_loses_no_route() {
    let mut scene = Scene::rooms();
    scene.crowd.set_budget(Some(1));
    scene.send(Unit::new(RADIUS, 2.0), [-5.0, 0.0, 5.0], [5.0, 0.0, 5.0]);
    scene.step();
    (0..2000).for_each(|_| scene.crowd.update(&scene.map, &scene.filter, 0.0).unwrap());
    assert!(scene.finish(15.0)[0][0] > 4.5);
}

#[test]
fn ids_keep_their_units_when_others_are_removed() {
    let mut scene = Scene::field();
    (0..5u8).for_each(|n| scene.send(Unit::new(RADIUS, 2.0), [f32::from(n), 0.0, 0.0], [0.0; 3]));
    [1, 3].into_iter().for_each(|n| scene.crowd.remove(scene.ids[n]).unwrap());
    let places = scene.ids.iter().map(|&id| Some(scene.crowd.member(id).ok()?.position()[0].round()));
    assert!(places.eq([Some(0.0), None, Some(2.0), None, Some(4.0)]) && scene.crowd.members().count() == 3);
}

/// A fast unit's step is longer than the distance that counts as at a take-off.
#[test]
fn units_of_any_speed_arrive_from_anywhere_in_the_keep() {
    let settings = Settings::new(Agent::new()).seed(navfixtures::keep::COURTYARD);
    let baked = navbake::bake(&Level::from_triangles(&navfixtures::keep().triangles()).unwrap(), &settings).unwrap();
    let (map, filter) = (Map::from_bytes(baked.bytes()).unwrap(), Filter::new());
    let (mut search, mut seed) = (navcore::Search::new(), 1);
    let ground = search.surroundings(&map, navfixtures::keep::COURTYARD, 1000.0, &filter).unwrap();
    for speed in (0..300u16).map(|trip| f32::from(2 + trip % 12)) {
        let [from, to] = [0; 2].map(|_| ground.random_place(&mut seed).position());
        let (Ok(route), mut crowd) = (map.route(from, to), Crowd::new()) else { continue };
        let id = crowd.add(&map, from, Unit::new(RADIUS, speed)).unwrap();
        crowd.member_mut(id).unwrap().go_to(to).unwrap();
        let frames = (2.0 + 1.5 * route.length() / speed) / FRAME;
        (0..frames as u32).for_each(|_| crowd.update(&map, &filter, FRAME).unwrap());
        assert!(apart(crowd.member(id).unwrap().position(), to) < RADIUS, "{from:?} to {to:?} at {speed}");
    }
}

#[test]
fn two_units_that_meet_where_neither_can_give_way_still_get_past() {
    // The ledge has room for one, and a dead end behind each.
    let ledge = Builder::new().floor([-6.0, -0.5], [-3.0, 0.5], 0.0);
    let mut scene = Scene::new(ledge, |settings| settings);
    scene.send(Unit::new(RADIUS, 2.0), [-5.5, 0.0, 0.0], [-3.5, 0.0, 0.0]);
    scene.send(Unit::new(RADIUS, 2.0), [-3.5, 0.0, 0.0], [-5.5, 0.0, 0.0]);
    let feet = (0..900).map(|_| scene.step()).last().unwrap();
    assert!(scene.all_are(Status::Arrived) && feet[0][0] > feet[1][0], "{feet:?}");
}

#[test]
fn a_filter_that_names_what_another_map_has_serves_this_one() {
    let (mut scene, rooms) = (Scene::field(), Scene::rooms());
    scene.send(Unit::new(RADIUS, 2.0), [0.0; 3], [5.0, 0.0, 0.0]);
    scene.filter.close(&rooms.map, "door").unwrap();
    (0..300).for_each(|_| drop(scene.step()));
    assert!(scene.all_are(Status::Arrived));
}
