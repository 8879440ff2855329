//! How the units of a crowd move: within bounds, steadily, and never stuck for ever.

use navbake::{Agent, Settings};
use navcore::behaviour::Status;
use navcore::{Handling, Hint};
use navcrowd::Unit;
use navfixtures::{Builder, Random};

use crate::scene::{FRAME, Point, RADIUS, Scene, apart, bake, person};

fn level_speed(velocity: Point) -> f32 {
    apart(velocity, [0.0; 3])
}

#[test]
fn nobody_in_a_crush_is_flung_and_velocities_are_true() {
    let mut scene = Scene::rooms();
    let mut random = Random::new(1);
    for number in 0..120 {
        let side = if number % 2 == 0 { 1.0 } else { -1.0 };
        let from = [side * random.between(1.0, 3.0), 0.0, random.between(-1.5, 1.5)];
        scene.send(Unit::new(if number % 10 < 2 { 0.6 } else { RADIUS }, 3.0), from, [-side * 9.0, 0.0, 0.0]);
    }
    let mut before = scene.step();
    for _ in 0..600 {
        let now = scene.step();
        for (index, (was, is)) in before.iter().zip(&now).enumerate() {
            let moved = [0, 1, 2].map(|axis| (is[axis] - was[axis]) / FRAME);
            assert!(level_speed(moved) <= 1.45 * 3.0, "{moved:?}");
            assert!(apart(moved, scene.member(index).velocity()) < 0.01);
        }
        before = now;
    }
}

#[test]
fn a_squad_sent_to_the_end_of_a_ledge_comes_to_rest() {
    for width in [0.8, 1.1, 1.6] {
        let level = Builder::new().floor([-10.0, -4.0], [0.0, 4.0], 0.0).floor([0.0, 0.0], [6.0, width], 0.0);
        let mut scene = Scene::new(level, |settings| settings);
        for number in 0..30u8 {
            let from = [f32::from(number / 6) - 8.0, 0.0, f32::from(number % 6) - 2.5];
            scene.send(Unit::new(RADIUS, 3.0), from, [5.6, 0.0, width / 2.0]);
        }
        scene.arrive(40.0);
        scene.play(10.0);
        assert!((0..150).all(|_| !scene.step().is_empty() && scene.all_are(Status::Arrived)), "{width}");
    }
}

/// A pier that ends 1.5 short of another floor.
fn pier() -> Scene {
    let level = Builder::new()
        .floor([-10.0, -3.0], [-3.0, 3.0], 0.0)
        .floor([-3.0, -0.5], [0.0, 0.5], 0.0)
        .floor([1.5, -0.5], [4.0, 0.5], 0.0)
        .floor([4.0, -4.0], [12.0, 4.0], 0.0);
    Scene::on(bake(&level, &Settings::new(Agent::new()).seed([-5.0, 0.0, 0.0])))
}

#[test]
fn a_large_unit_that_stands_on_a_take_off_holds_nobody_up() {
    let mut scene = pier();
    scene.send(Unit::new(0.6, 3.0), [-1.0, 0.0, 0.0], [-0.4, 0.0, 0.0]);
    scene.arrive(2.0);
    (0..6u8).for_each(|n| scene.send(Unit::new(RADIUS, 3.0), [-7.0, 0.0, f32::from(n) - 2.5], [10.0, 0.0, 0.0]));
    scene.arrive(30.0);
    assert!(scene.step()[1..].iter().all(|feet| feet[0] > 4.0));
}

#[test]
fn squads_that_jump_a_gap_from_both_sides_all_arrive() {
    let mut scene = pier();
    for number in 0..20u8 {
        let [x, z] = [f32::from(number / 5), f32::from(number % 5) - 2.0];
        scene.send(Unit::new(RADIUS, 3.0), [-5.0 - x, 0.0, z], [10.0, 0.0, 0.0]);
        scene.send(Unit::new(RADIUS, 3.0), [6.0 + x, 0.0, z], [-8.0, 0.0, 0.0]);
    }
    scene.arrive(120.0);
}

#[test]
fn a_unit_falls_as_fast_as_gravity_has_it() {
    let level = Builder::new().block([-8.0, 0.0, -2.0], [0.0, 4.5, 2.0]).floor([0.0, -2.0], [8.0, 2.0], 0.0);
    let mut scene = Scene::on(bake(&level, &Settings::new(Agent::new().drop(5.0)).seed([-5.0, 4.5, 0.0])));
    scene.send(Unit::new(RADIUS, 1.0), [-2.0, 4.5, 0.0], [4.0, 0.0, 0.0]);
    let in_air = scene.play(9.0).iter().filter(|feet| (0.01..4.49).contains(&feet[0][1])).count() as f32 * FRAME;
    // From rest it takes 0.96 s. A hop at the top has given it some speed by the time that it passes the edge.
    assert!((0.6..1.05).contains(&in_air) && scene.all_are(Status::Arrived), "{in_air}");
}

#[test]
fn two_groups_that_meet_head_on_seldom_reverse() {
    let mut scene = Scene::field();
    scene.send_groups();
    let mut frames = vec![scene.step()];
    while !scene.all_are(Status::Arrived) {
        frames.push(scene.step());
        assert!(frames.len() < 900);
    }
    let turns_back = |three: &[Vec<Point>], unit: usize| {
        let [a, b, c] = [0, 1, 2].map(|frame| three[frame][unit]);
        (b[0] - a[0]) * (c[0] - b[0]) + (b[2] - a[2]) * (c[2] - b[2]) < 0.0
    };
    let reversals: usize = frames.windows(3).map(|three| (0..100).filter(|&n| turns_back(three, n)).count()).sum();
    let rate = reversals as f32 / 100.0 / (frames.len() as f32 * FRAME);
    assert!(rate < 0.3, "{rate}");
}

#[test]
fn a_unit_turns_speeds_up_brakes_and_stops_short_as_its_handling_says() {
    let mut scene = Scene::field();
    let handling = Handling::new().acceleration(2.0).braking(4.0).turn_rate(3.0).stopping_distance(1.5);
    scene.send(Unit::new(RADIUS, 4.0).handling(handling), [10.0, 0.0, 0.0], [-10.0, 0.0, 0.1]);
    let mut speeds = vec![0.0];
    let mut hints = Vec::new();
    for _ in 0..300 {
        let heading = scene.member(0).heading();
        scene.step();
        let member = scene.member(0);
        assert!(apart(heading, member.heading()) <= 3.0 * FRAME + 1e-4);
        speeds.push(level_speed(member.velocity()));
        hints.push(member.hint());
    }
    let changes = || speeds.windows(2).map(|pair| (pair[1] - pair[0]) / FRAME);
    assert!(changes().all(|change| (-4.05..2.05).contains(&change)), "{:?}", changes().collect::<Vec<_>>());
    assert!(speeds.iter().any(|speed| (speed - 4.0).abs() < 1e-3));
    hints.dedup();
    assert_eq!([hints[0], hints[hints.len() - 2], hints[hints.len() - 1]], [Hint::Turn, Hint::Walk, Hint::Wait]);
    assert!((scene.step()[0][0] + 8.5).abs() < 0.15 && scene.all_are(Status::Arrived));
}

#[test]
fn bodies_that_the_game_moves_pass_each_other_on_advice() {
    let mut scene = Scene::field();
    let mut feet = [[-5.0, 0.0, 0.0], [5.0, 0.0, 0.02]];
    scene.ids = feet.map(|at| scene.crowd.add(&scene.map, at, person()).unwrap()).into();
    for _ in 0..200 {
        for (index, wanted) in [2.0, -2.0].into_iter().enumerate() {
            let member = scene.crowd.member_mut(scene.ids[index]).unwrap();
            member.drive(&scene.map, feet[index], [wanted, 0.0, 0.0]).unwrap();
        }
        scene.step();
        for (index, at) in feet.iter_mut().enumerate() {
            // Friction takes a tenth.
            let safe = scene.member(index).velocity();
            *at = [0, 1, 2].map(|axis| at[axis] + 0.9 * safe[axis] * FRAME);
        }
        assert!(apart(feet[0], feet[1]) > 1.9 * RADIUS);
    }
    assert!(feet[0][0] > 5.0 && feet[1][0] < -5.0, "{feet:?}");
}
