//! What a game can tell a member, and what it can see of one.

use navcore::behaviour::Status;
use navcore::{Filter, Handling};
use navcrowd::{Blockage, CrowdEvent, MemberId};
use navfixtures::Builder;

use crate::scene::{RADIUS, Scene, apart, person};

const WEST: [f32; 3] = [-5.0, 0.0, 0.0];
const EAST: [f32; 3] = [5.0, 0.0, 0.0];

fn shut_rooms() -> Scene {
    let mut scene = Scene::rooms();
    scene.filter.close(&scene.map, "door").unwrap();
    scene
}

#[test]
fn a_guard_who_holds_is_not_shoved_out_of_a_doorway() {
    for is_holding in [true, false] {
        let mut scene = Scene::rooms();
        scene.ids.push(scene.crowd.add(&scene.map, [0.0; 3], person()).unwrap());
        scene.member(0).set_holding(is_holding);
        (0..12u8).for_each(|n| scene.send(person(), [-4.0, 0.0, f32::from(n) - 5.5], [9.0, 0.0, 0.0]));
        let post = scene.member(0).position();
        assert_eq!(scene.play(20.0).iter().all(|feet| feet[0] == post), is_holding);
    }
}

#[test]
fn a_paused_unit_stands_and_keeps_its_route() {
    let mut scene = Scene::field();
    scene.send(person(), WEST, EAST);
    let feet = scene.play(1.0).pop().unwrap();
    scene.member(0).set_paused(true);
    assert!(scene.play(10.0).iter().all(|now| *now == feet) && scene.member(0).route().is_some());
    scene.member(0).set_paused(false);
    assert!((scene.arrive(5.0) - 4.0).abs() < 0.15);
}

#[test]
fn a_unit_that_grows_pushes_one_of_lower_priority_away() {
    let mut scene = Scene::field();
    scene.ids = [0.0, 0.7].map(|x| scene.crowd.add(&scene.map, [x, 0.0, 0.0], person()).unwrap()).into();
    scene.member(0).set_radius(1.0).unwrap();
    scene.member(0).set_priority(3).unwrap();
    let feet = scene.play(2.0).pop().unwrap();
    assert!(apart(feet[0], feet[1]) > 1.25 && feet[0][0].abs() < 0.15, "{feet:?}");
}

#[test]
fn a_wrong_setting_is_an_error_that_changes_nothing() {
    let mut scene = Scene::two_floors();
    scene.send(person(), WEST, EAST);
    scene.step();
    let before = scene.crowd.to_bytes();
    let member = scene.crowd.member_mut(scene.ids[0]).unwrap();
    for wrong in [f32::NAN, -1.0] {
        assert!(member.set_speed(wrong).is_err() && member.set_radius(wrong).is_err());
        for setting in [Handling::acceleration, Handling::braking, Handling::turn_rate, Handling::stopping_distance] {
            assert!(member.set_handling(setting(Handling::new(), wrong)).is_err());
        }
    }
    assert!(member.set_priority(9).is_err() && member.face([0.0, 1.0, 0.0]).is_err());
    assert!(member.drive(&scene.map, WEST, [f32::NAN; 3]).is_err());
    assert!(scene.crowd.set_capacity(&scene.map, "ladder", 0).is_err());
    assert!(scene.crowd.set_capacity(&scene.map, "lift", 2).is_err());
    assert!(scene.crowd.update_with(&[], 0.1).is_err());
    assert_eq!(scene.crowd.to_bytes(), before);
}

#[test]
fn blocked_units_ask_again_only_when_something_changes() {
    let mut scene = shut_rooms();
    for number in 0..200u8 {
        scene.send(person(), [f32::from(number / 15) - 14.0, 0.0, f32::from(number % 15) - 7.0], EAST);
    }
    scene.play(1.0);
    assert!(scene.all_are(Status::Blocked));
    // Were the others still asking, a bystander would wait behind them for hundreds of updates.
    scene.crowd.set_budget(Some(2));
    scene.play(3.0);
    scene.send(person(), EAST, [9.0, 0.0, 5.0]);
    scene.play(0.1);
    assert!(scene.member(200).route().is_some());
    scene.crowd.set_budget(None);
    scene.filter.open(&scene.map, "door").unwrap();
    scene.play(1.0);
    assert!(scene.all_are(Status::Moving));
}

#[test]
fn a_unit_goes_as_near_as_it_can_and_on_when_the_way_opens() {
    let mut scene = shut_rooms();
    scene.send(person(), [-5.0, 0.0, 4.0], EAST);
    scene.send(person(), [-5.0, 0.0, -4.0], [-40.0, 0.0, -4.0]);
    (0..2).for_each(|index| scene.member(index).set_partial(true));
    let feet = scene.play(8.0).pop().unwrap();
    assert!(apart(feet[0], [-0.1, 0.0, 0.0]) < 0.2 && apart(feet[1], [-14.6, 0.0, -4.0]) < 0.3, "{feet:?}");
    assert!(scene.all_are(Status::Blocked));
    scene.filter.open(&scene.map, "door").unwrap();
    assert!(apart(scene.play(4.0).pop().unwrap()[0], EAST) < 0.2);
}

#[test]
fn a_unit_that_a_door_shuts_on_leaves_by_the_near_side_only_if_asked() {
    for escapes in [true, false] {
        let mut scene = shut_rooms();
        scene.send(person(), [-0.04, 0.0, 0.0], EAST);
        if !escapes {
            scene.member(0).set_escaping(false);
        }
        let feet = scene.play(2.0).pop().unwrap()[0];
        assert!(feet[0] < 0.0 && (feet[0] < -0.098) == escapes, "{feet:?}");
        assert_eq!(scene.member(0).blockage(), Some(if escapes { Blockage::Closed } else { Blockage::OnClosedGround }));
    }
}

#[test]
fn a_blocked_unit_says_why() {
    let islands = Builder::new().floor([-8.0, -2.0], [-2.0, 2.0], 0.0).floor([2.0, -2.0], [8.0, 2.0], 0.0);
    let mut scene = Scene::new(islands, |settings| settings.seed(EAST));
    scene.send(person(), WEST, EAST);
    scene.send(person(), [-3.0, 0.0, 0.0], [50.0, 0.0, 0.0]);
    scene.step();
    assert_eq!([0, 1].map(|n| scene.member(n).blockage()), [Some(Blockage::Disconnected), Some(Blockage::GoalOffMap)]);
    assert_eq!(scene.crowd.events().filter(|(_, event)| *event == CrowdEvent::Blocked).count(), 2);
    scene.step();
    assert_eq!(scene.crowd.events().count(), 0);
}

#[test]
fn a_member_shows_its_goal_route_next_corner_and_neighbours() {
    let mut scene = Scene::rooms();
    let goal = [5.0, 0.0, 6.0];
    scene.send(person(), [-5.0, 0.0, 6.0], goal);
    scene.ids.extend([-6.0, -14.0].map(|x| scene.crowd.add(&scene.map, [x, 0.0, 6.0], person()).unwrap()));
    let feet = scene.step()[0];
    let member = scene.member(0);
    let jamb = [-0.1 - RADIUS, 0.0, 1.0 - RADIUS];
    assert_eq!(member.goal(), Some(goal));
    assert!(apart(member.next_corner().unwrap(), jamb) < 0.5);
    assert!(apart(member.route().unwrap().corners().last().unwrap(), goal) < 0.01);
    assert!((member.distance_left().unwrap() - apart(feet, jamb) - 0.4 - apart(jamb, goal) + 0.3).abs() < 0.6);
    assert_eq!(Vec::from_iter(scene.crowd.neighbours(scene.ids[0]).unwrap()), [scene.ids[1]]);
    assert_eq!(MemberId::from_bits(scene.ids[2].to_bits()), scene.ids[2]);
    scene.member(0).stop();
    assert!(scene.member(0).route().is_none() && scene.member(0).goal().is_none());
}

#[test]
fn a_filter_shows_what_it_holds() {
    let scene = Scene::rooms();
    let map = &scene.map;
    let mut filter = Filter::new();
    filter.close(map, "door").unwrap().set_cost(map, "door", 3.0).unwrap();
    filter.forbid(map, "jump").unwrap().forbid(map, "swim").unwrap();
    assert!(filter.closed(map).unwrap().eq(["door"]) && filter.costs(map).unwrap().eq([("door", 3.0)]));
    assert!(filter.forbidden(map).unwrap().eq(["jump", "swim"]));
    assert_eq!(filter.open(map, "door").unwrap().closed(map).unwrap().count(), 0);
}
