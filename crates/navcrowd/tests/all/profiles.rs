//! Teams and bodies that differ, in one crowd.

use navbake::{Agent, Area, Settings};
use navcore::behaviour::Status;
use navcore::{Filter, Map};
use navcrowd::{Crowd, CrowdError, Profile, Unit};
use navfixtures::Builder;

use crate::scene::{FRAME, RADIUS, apart, bake, person};

/// A wall along x = 0, with a door 2 wide at z = -4 and one 3 wide at z = 4.
fn two_doors(radius: f32) -> Map<'static> {
    let level = Builder::new()
        .floor([-10.0, -8.0], [10.0, 8.0], 0.0)
        .doorway([-0.1, 0.0, -9.0], [0.1, 3.0, 0.0], [-5.0, -3.0], 2.5)
        .doorway([-0.1, 0.0, 0.0], [0.1, 3.0, 9.0], [2.5, 5.5], 2.5);
    let door = |name: &str, z: f32| Area::in_box(name, [-0.1, -1.0, z - 2.0], [0.1, 2.0, z + 2.0]);
    let settings = Settings::new(Agent::new().walking_only().radius(radius)).seed([-5.0, 0.0, 0.0]);
    bake(&level, &settings.area(door("north", -4.0)).area(door("south", 4.0)))
}

#[test]
fn two_teams_and_an_ogre_use_their_own_doors_and_avoid_each_other() {
    let [human, ogre] = [RADIUS, 1.1].map(two_doors);
    let [red, blue] = ["north", "south"].map(|door| Filter::new().close(&human, door).unwrap().clone());
    let open = Filter::new();
    let profiles = [Profile::new(&human, &red), Profile::new(&human, &blue), Profile::new(&ogre, &open)];
    let mut crowd = Crowd::new();
    // The radius, the profile, where it starts, and the z of its door.
    let units =
        [(RADIUS, 0, [6.0, 0.0, -1.0], 4.0), (RADIUS, 1, [6.0, 0.0, 1.0], -4.0), (1.1, 2, [-6.0, 0.0, -1.0], 4.0)];
    let ids = units.map(|(radius, profile, from, _)| {
        let map = if profile == 2 { &ogre } else { &human };
        let id = crowd.add(map, from, Unit::new(radius, 2.0).profile(profile)).unwrap();
        crowd.member_mut(id).unwrap().go_to([-from[0], 0.0, from[2]]).unwrap();
        id
    });
    for _ in 0..600 {
        crowd.update_with(&profiles, FRAME).unwrap();
        let feet = ids.map(|id| crowd.member(id).unwrap().position());
        for (index, (radius, _, _, door)) in units.into_iter().enumerate() {
            assert!(feet[index][0].abs() > 0.1 || (feet[index][2] - door).abs() <= 1.5 - radius + 0.01);
            assert!((0..index).all(|other| apart(feet[index], feet[other]) > radius + units[other].0 - 0.05));
        }
    }
    assert!(crowd.members().all(|(_, member)| member.status() == Status::Arrived));
}

#[test]
fn a_unit_that_changes_sides_takes_its_new_teams_door() {
    let map = two_doors(RADIUS);
    let [red, blue] = ["north", "south"].map(|door| Filter::new().close(&map, door).unwrap().clone());
    let profiles = [Profile::new(&map, &red), Profile::new(&map, &blue)];
    let mut crowd = Crowd::new();
    let id = crowd.add(&map, [-6.0, 0.0, 0.0], person()).unwrap();
    crowd.member_mut(id).unwrap().go_to([6.0, 0.0, 0.0]).unwrap();
    for (profile, side) in [(0, 1.0), (1, -1.0)] {
        crowd.set_profile(id, profile, &map).unwrap();
        crowd.update_with(&profiles, FRAME).unwrap();
        assert!(crowd.member(id).unwrap().next_corner().unwrap()[2] * side > 2.0);
    }
    assert_eq!(crowd.update(&map, &red, FRAME), Err(CrowdError::NoProfile(1)));
}
