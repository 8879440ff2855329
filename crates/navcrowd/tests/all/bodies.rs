//! Units among bodies that stand still, and among things that the game moves.

use navbake::Area;
use navcore::behaviour::Status;
use navcrowd::{Blockage, Crowd, CrowdEvent, Unit};
use navfixtures::{Builder, turn};

use crate::scene::{FRAME, Point, RADIUS, Scene, apart, person};

impl Scene {
    fn post_guard(&mut self, feet: Point) {
        self.ids.push(self.crowd.add(&self.map, feet, person()).unwrap());
        self.member(self.ids.len() - 1).set_holding(true);
    }

    /// Two rooms that a corridor 10 long joins.
    fn corridor(width: f32, degrees: f32) -> Self {
        let level = Builder::new().floor([-14.0, -5.0], [14.0, 5.0], 0.0);
        let level = level.doorway([-5.0, 0.0, -6.0], [5.0, 3.0, 6.0], [-width / 2.0, width / 2.0], 2.5);
        Self::new(level.turned(degrees), |settings| settings.seed(turn([-9.0, 0.0, 0.0], degrees)))
    }
}

#[test]
fn a_unit_walks_round_a_cup_of_guards_and_touches_none() {
    let mut scene = Scene::field();
    scene.send(person(), [-10.0, 0.0, 0.3], [10.0, 0.0, 0.0]);
    (0..=20u8).for_each(|step| scene.post_guard(turn([0.0, 0.0, 4.0], 9.0 * f32::from(step))));
    let frames = scene.play(20.0);
    assert!(frames.iter().all(|feet| feet[1..].iter().all(|&guard| apart(feet[0], guard) > 1.8 * RADIUS)));
    assert!(scene.all_are(Status::Arrived) && apart(scene.member(0).position(), [10.0, 0.0, 0.0]) < RADIUS);
}

#[test]
fn guards_in_the_only_door_block_a_unit_until_one_leaves() {
    let mut scene = Scene::rooms();
    scene.send(person(), [-6.0, 0.0, 2.0], [6.0, 0.0, 0.0]);
    [-0.4, 0.4].into_iter().for_each(|z| scene.post_guard([0.0, 0.0, z]));
    scene.play(5.0);
    for _ in 0..300 {
        scene.step();
        assert_eq!((scene.member(0).status(), scene.member(0).blockage()), (Status::Blocked, Some(Blockage::Bodies)));
    }
    scene.member(2).go_to([4.0, 0.0, 5.0]).unwrap();
    scene.arrive(10.0);
    assert!(apart(scene.member(0).position(), [6.0, 0.0, 0.0]) < RADIUS);
}

#[test]
fn a_player_who_stands_in_a_corridor_blocks_it_and_is_never_walked_through() {
    let mut scene = Scene::corridor(1.2, 0.0);
    scene.send(person(), [-8.0, 0.0, 0.0], [9.0, 0.0, 0.0]);
    let mut blocked = 0;
    for _ in 0..2400 {
        scene.crowd.avoid([0.0; 3], [0.0; 3], 0.4).unwrap();
        assert!(scene.step()[0][0] < -0.5);
        blocked += scene.crowd.events().filter(|(_, event)| *event == CrowdEvent::Blocked).count();
    }
    assert_eq!((blocked, scene.member(0).blockage()), (1, Some(Blockage::Bodies)));
    scene.arrive(10.0);
}

/// The seconds until all have arrived, when two sides meet in a corridor and each is a crowd of its own.
fn seconds_for_two_crowds(width: f32, count: u8) -> f32 {
    let scene = Scene::corridor(width, 0.0);
    let mut crowds = [-1.0, 1.0].map(|side| {
        let mut crowd = Crowd::new();
        for place in 0..count {
            let feet = [side * f32::from(7 + place / 7), 0.0, f32::from((place + 3) % 7) - 3.0];
            let id = crowd.add(&scene.map, feet, person()).unwrap();
            crowd.member_mut(id).unwrap().go_to([-side * 11.0, 0.0, 0.0]).unwrap();
        }
        crowd
    });
    let has_ended = |_: &u32| {
        for side in 0..2 {
            let others = Vec::from_iter(crowds[1 - side].members().map(|(_, it)| (it.position(), it.velocity())));
            others.into_iter().for_each(|(feet, velocity)| crowds[side].avoid(feet, velocity, RADIUS).unwrap());
        }
        crowds.iter_mut().for_each(|crowd| crowd.update(&scene.map, &scene.filter, FRAME).unwrap());
        crowds.iter().flat_map(Crowd::members).all(|(_, member)| member.status() == Status::Arrived)
    };
    (1..6000).find(has_ended).map_or(f32::INFINITY, |frame| frame as f32 * FRAME)
}

#[test]
fn two_crowds_that_avoid_each_other_get_through_even_where_there_is_no_room_to_pass() {
    let seconds = [(0.9, 1), (0.9, 5), (1.5, 14), (3.0, 35), (2.0, 35)]
        .map(|(width, count)| seconds_for_two_crowds(width, count));
    assert!(seconds.iter().all(|&seconds| seconds < 70.0), "{seconds:?}");
}

#[test]
fn two_units_pass_in_a_turned_corridor_about_as_soon_as_in_a_square_one() {
    let seconds = [0.0, 9.0, 18.0, 33.0, 45.0, 71.0].map(|degrees| {
        let mut scene = Scene::corridor(1.45, degrees);
        for side in [-1.0, 1.0] {
            scene.send(person(), turn([8.0 * side, 0.0, 0.0], degrees), turn([-9.0 * side, 0.0, 0.0], degrees));
        }
        scene.arrive(60.0)
    });
    assert!(seconds.iter().all(|&turned| turned < 1.3 * seconds[0]), "{seconds:?}");
}

#[test]
fn units_step_out_of_the_way_of_a_fast_vehicle_whether_they_stand_or_walk() {
    for (speed, radius, goal) in [(8.0, 1.0, [0.0; 3]), (25.0, 2.5, [0.0; 3]), (15.0, 1.5, [-20.0, 0.0, 0.0])] {
        let mut scene = Scene::field();
        scene.send(person(), [0.0; 3], goal);
        for frame in 0..240u8 {
            let vehicle = [speed * (f32::from(frame) * FRAME - 5.0), 0.0, 0.0];
            assert!(apart(scene.member(0).position(), vehicle) > radius + RADIUS - 0.1, "at {speed}");
            scene.crowd.avoid(vehicle, [speed, 0.0, 0.0], radius).unwrap();
            scene.step();
        }
    }
}

#[test]
fn a_throng_on_a_causeway_pushes_nobody_deep_into_the_swamp_beside_it() {
    let mut scene = Scene::new(Builder::new().floor([-20.0, -10.0], [20.0, 10.0], 0.0), |settings| {
        let swamp = |name: &str, z: [f32; 2]| Area::in_box(name, [-4.0, -1.0, z[0]], [4.0, 1.0, z[1]]).cost(20.0);
        settings.area(swamp("north", [-11.0, -1.0])).area(swamp("south", [1.0, 11.0]))
    });
    for place in 0..80u8 {
        let side = if place % 2 == 0 { -1.0 } else { 1.0 };
        let feet = [side * f32::from(7 + place / 16), 0.0, f32::from(place / 2 % 8) - 3.5];
        scene.send(Unit::new(RADIUS, 3.0), feet, [-side * 16.0, 0.0, 0.0]);
    }
    let depth = |[x, _, z]: Point| (4.0 - x.abs()).min(z.abs() - 1.0);
    let deepest = scene.play(70.0).into_iter().flatten().map(depth).fold(0.0, f32::max);
    assert!(deepest < 2.5 * RADIUS && scene.all_are(Status::Arrived), "{deepest}");
}

#[test]
fn a_unit_steps_through_costly_ground_to_pass_a_guard_who_fills_a_causeway() {
    for step in 0..24u8 {
        let (half, cost) = (0.55 + 0.002 * f32::from(step), 10.0 + 2.0 * f32::from(step));
        let mud = |name, sides: [f32; 2]| Area::in_box(name, [-3.0, -1.0, sides[0]], [3.0, 2.0, sides[1]]).cost(cost);
        let field = Builder::new().floor([-9.0; 2], [9.0; 2], 0.0);
        let mut scene =
            Scene::new(field, |settings| settings.area(mud("north", [-10.0, -half])).area(mud("south", [half, 10.0])));
        scene.send(person(), [-6.0, 0.0, 0.2 * f32::from(step) - 2.0], [6.0, 0.0, 1.0]);
        scene.post_guard([0.0; 3]);
        scene.arrive(20.0);
    }
}

#[test]
fn a_unit_that_only_just_fits_beside_a_body_gets_past_or_soon_says_that_it_cannot() {
    for step in 0..40u8 {
        let mut scene = Scene::corridor(2.4, 7.0 * f32::from(step));
        let [from, to] = [-8.0, 8.0].map(|x| turn([x, 0.0, 1.0], 7.0 * f32::from(step)));
        scene.send(Unit::new(RADIUS, 3.0), from, to);
        for _ in 0..(40.0 / FRAME) as u32 {
            scene.crowd.avoid([0.0; 3], [0.0; 3], 0.45 + 0.004 * f32::from(step)).unwrap();
            scene.step();
        }
        assert_ne!(scene.member(0).status(), Status::Moving, "{step}");
    }
}

#[test]
fn a_unit_beside_a_wall_leaves_the_way_of_a_vehicle_on_the_side_that_has_room() {
    for (lane, speed) in [(23.6, 8.0), (-23.4, 16.0)] {
        let mut scene = Scene::field();
        scene.send(Unit::new(RADIUS, 3.5), [0.0, 0.0, 1.01 * lane], [0.0, 0.0, 1.01 * lane]);
        for frame in 0..(7.0 / FRAME) as u32 {
            let vehicle = [speed * (FRAME * frame as f32 - 5.0), 0.0, lane];
            assert!(apart(scene.member(0).position(), vehicle) > 1.6, "{lane}");
            scene.crowd.avoid(vehicle, [speed, 0.0, 0.0], 1.5).unwrap();
            scene.step();
        }
    }
}

#[test]
fn a_fast_driven_body_does_not_circle_its_goal() {
    for step in 0..30u8 {
        let (mut scene, mut feet) = (Scene::field(), [-3.0, 0.0, 0.0]);
        scene.send(Unit::new(RADIUS, 8.0 + 0.2 * f32::from(step)), feet, [0.0; 3]);
        for frame in 0..100 {
            feet[2] += if frame == 8 { 0.02 * f32::from(step) } else { 0.0 };
            let member = scene.crowd.member_mut(scene.ids[0]).unwrap();
            member.drive(&scene.map, feet, member.wanted_velocity()).unwrap();
            scene.crowd.update(&scene.map, &scene.filter, 0.05).unwrap();
            let velocity = scene.member(0).velocity();
            feet = [0, 1, 2].map(|axis| feet[axis] + 0.05 * velocity[axis]);
        }
        assert!(scene.all_are(Status::Arrived), "{step}: {feet:?}");
    }
}
