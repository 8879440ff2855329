//! Units that come to rest at goals which others stand on or share, and in range of targets.

use navcore::behaviour::{Context, Follow, Patrol, Status, Walker, Waypoint};
use navcore::{Filter, Handling, PathBuilder, Planner, Search, Target, Volume};
use navcrowd::{Blockage, CrowdEvent};
use navfixtures::{Builder, Random, turn};

use crate::scene::{FRAME, Point, RADIUS, Scene, apart, person};

/// Places in rows of ten, a metre apart, from a corner.
fn ranks(count: u8, [x, _, z]: Point) -> impl Iterator<Item = Point> {
    (0..count).map(move |place| [x + f32::from(place / 10), 0.0, z + f32::from(place % 10)])
}

fn least_gap(feet: &[Point]) -> f32 {
    (0..feet.len())
        .flat_map(|one| feet[..one].iter().map(move |&other| apart(feet[one], other)))
        .fold(f32::MAX, f32::min)
}

/// A field with a building 6 by 4 at the origin.
fn village() -> Scene {
    let level = Builder::new().floor([-25.0; 2], [25.0; 2], 0.0).block([-3.0, 0.0, -2.0], [3.0, 4.0, 2.0]);
    Scene::new(level, |settings| settings)
}

fn building(scene: &Scene, range: f32) -> Target {
    Target::volume(&scene.map, &Volume::cuboid([0.0; 3], [1.0, 0.0, 0.0], [6.0, 4.0], 4.0), range).unwrap()
}

fn from_building([x, _, z]: Point) -> f32 {
    apart([x, 0.0, z], [x.clamp(-3.0, 3.0), 0.0, z.clamp(-2.0, 2.0)])
}

#[test]
fn goals_that_are_nearly_the_same_settle_as_one() {
    for spread in [0.0, 0.05, 0.3, 0.8] {
        let mut scene = Scene::field();
        let mut random = Random::new(5);
        for feet in ranks(60, [-15.0, 0.0, -5.0]) {
            scene.send(person(), feet, [5.0 + random.between(0.0, spread), 0.0, random.between(0.0, spread)]);
        }
        let feet = scene.finish(25.0);
        assert!(feet.iter().all(|&at| apart(at, [5.0, 0.0, 0.0]) < 5.0), "{spread}");
    }
}

#[test]
fn a_squad_that_is_sent_to_where_the_player_stands_settles_round_them() {
    for radius in [0.4, 2.0] {
        let mut scene = Scene::field();
        ranks(20, [-12.0, 0.0, -5.0]).for_each(|feet| scene.send(person(), feet, [0.0; 3]));
        for _ in 0..600 {
            scene.crowd.avoid([0.0; 3], [0.0; 3], radius).unwrap();
            scene.step();
        }
        assert!(scene.all_are(Status::Arrived), "{radius}");
        assert!(scene.step().iter().all(|&at| (radius..radius + 3.5).contains(&apart(at, [0.0; 3]))));
    }
}

#[test]
fn all_of_many_followers_come_to_rest_round_a_player_who_stands() {
    let mut scene = Scene::field();
    ranks(150, [-22.0, 0.0, -5.0]).for_each(|feet| scene.send(person(), feet, feet));
    let mut follows = vec![Follow::new(1.5).unwrap(); 150];
    let mut search = Search::new();
    for frame in 0..1500 {
        let mut context = Context::new(&scene.map, &scene.filter, &mut search, FRAME).unwrap();
        for (follow, &id) in follows.iter_mut().zip(&scene.ids) {
            let status = follow.update(scene.crowd.member_mut(id).unwrap(), &mut context, [5.0, 0.0, 0.0]).unwrap();
            assert!(frame < 1200 || status == Status::Arrived, "in frame {frame}");
        }
        scene.crowd.avoid([5.0, 0.0, 0.0], [0.0; 3], 0.4).unwrap();
        scene.step();
    }
    assert!(scene.step().iter().all(|&at| apart(at, [5.0, 0.0, 0.0]) < 8.0));
}

#[test]
fn units_on_one_patrol_keep_going_round_without_walking_through_each_other() {
    let posts = [[-6.0, 0.0, -6.0], [6.0, 0.0, -6.0], [6.0, 0.0, 6.0], [-6.0, 0.0, 6.0]];
    for (count, stops, wait) in [(10, 4, 0.0), (10, 2, 0.0), (24, 3, 0.0), (12, 4, 2.0)] {
        let mut scene = Scene::field();
        ranks(count, [-14.0, 0.0, -5.0]).for_each(|feet| scene.send(person(), feet, feet));
        let patrol = Patrol::new(posts[..stops].iter().map(|&post| Waypoint::new(post).wait(wait))).unwrap();
        let mut patrols = vec![(patrol, 0); count.into()];
        let mut search = Search::new();
        for _ in 0..3600 {
            let mut context = Context::new(&scene.map, &scene.filter, &mut search, FRAME).unwrap();
            for ((patrol, passed), &id) in patrols.iter_mut().zip(&scene.ids) {
                let before = patrol.waypoint();
                patrol.update(scene.crowd.member_mut(id).unwrap(), &mut context).unwrap();
                *passed += u32::from(patrol.waypoint() != before);
            }
            assert!(least_gap(&scene.step()) > 1.5 * RADIUS, "{count} on {stops} stops");
        }
        assert!(patrols.iter().all(|&(_, passed)| passed >= 9), "{count} on {stops} stops: {patrols:?}");
    }
}

#[test]
fn a_walker_and_a_member_each_stop_at_the_first_place_in_range_on_their_own_side() {
    for (degrees, range) in [(0.0, 0.0), (90.0, 3.0), (200.0, 0.0), (310.0, 5.0)] {
        let mut scene = village();
        let target = building(&scene, range);
        let start = turn([14.0, 0.0, 0.0], degrees);
        scene.send(person().handling(Handling::new().stopping_distance(2.0)), start, start);
        scene.member(0).approach(&target);
        let mut walker = Walker::new(&scene.map, start, 2.0, PathBuilder::new()).unwrap();
        walker.set_handling(Handling::new().braking(4.0).stopping_distance(2.0)).unwrap();
        let mut planner = Planner::new();
        for _ in 0..300 {
            walker.approach(&target);
            walker.update(&scene.map, &scene.filter, &mut planner, FRAME).unwrap();
            planner.run(&scene.map, 100);
            scene.step();
        }
        assert!(walker.status() == Status::Arrived && scene.all_are(Status::Arrived));
        for feet in [walker.path().pose().position, scene.member(0).position()] {
            let expected = range.max(0.6);
            assert!((from_building(feet) - expected).abs() < 0.25, "{feet:?}");
            assert!(apart(start, feet) < from_building(start) - expected + 0.3, "{feet:?}");
        }
    }
}

#[test]
fn a_squad_spreads_round_a_building_and_those_who_find_no_room_say_so() {
    for (count, range, least_arrived) in [(24, 0.0, 24), (90, 4.0, 90), (60, 0.0, 28)] {
        let mut scene = village();
        let target = building(&scene, range);
        for (index, feet) in ranks(count, [-20.0, 0.0, -5.0]).enumerate() {
            scene.send(person(), feet, feet);
            scene.member(index).approach(&target);
        }
        let feet = scene.play(60.0).pop().unwrap();
        let mut arrived = 0;
        for (_, member) in scene.crowd.members() {
            match member.status() {
                Status::Arrived => assert!(from_building(member.position()) <= range.max(0.75)),
                status => assert_eq!((status, member.blockage()), (Status::Blocked, Some(Blockage::Bodies)), "{count}"),
            }
            arrived += u8::from(member.status() == Status::Arrived);
        }
        assert!(arrived >= least_arrived && least_gap(&feet) > 1.8 * RADIUS, "{arrived} of {count}");
    }
}

#[test]
fn a_stopping_distance_is_a_range_for_a_goal_that_cannot_be_reached() {
    let mut scene = village();
    let handling = Handling::new().stopping_distance(4.5);
    for (index, feet) in ranks(30, [-20.0, 0.0, -5.0]).enumerate() {
        scene.send(person().handling(handling), feet, [0.0; 3]);
        scene.member(index).set_partial(true);
    }
    scene.arrive(30.0);
    assert!(scene.step().iter().all(|&at| apart(at, [0.0; 3]) < 4.7));

    let mut walker = Walker::new(&scene.map, [15.0, 0.0, 0.0], 3.0, PathBuilder::new()).unwrap();
    walker.set_handling(handling).unwrap();
    walker.set_partial(true);
    let mut planner = Planner::new();
    for _ in 0..200 {
        walker.go_to([0.0; 3]).unwrap();
        walker.update(&scene.map, &scene.filter, &mut planner, FRAME).unwrap();
        planner.run(&scene.map, 100);
    }
    assert!(walker.status() == Status::Arrived && apart(walker.path().pose().position, [4.4, 0.0, 0.0]) < 0.2);
}

#[test]
fn a_unit_keeps_up_with_a_target_that_moves_and_is_told_once_when_it_has_caught_it() {
    let mut scene = Scene::field();
    scene.send(person(), [-12.0, 0.0, 0.0], [-12.0, 0.0, 0.0]);
    let mut arrivals = 0;
    for frame in 0..600u16 {
        let gone = f32::from(frame) * FRAME;
        let prey = [gone.min(5.0), 0.0, gone * 0.01];
        scene.member(0).approach(&Target::point(prey, 3.0).unwrap());
        scene.step();
        arrivals += scene.crowd.events().filter(|(_, event)| *event == CrowdEvent::Arrived).count();
    }
    assert!(arrivals == 1 && (2.6..3.0).contains(&apart(scene.member(0).position(), [5.0, 0.0, 0.2])), "{arrivals}");
}

#[test]
fn a_unit_that_cannot_get_in_range_says_why_and_goes_on_when_it_can() {
    let mut scene = Scene::rooms();
    let chest = Volume::cylinder([8.0, 0.0, 0.0], 1.0, 1.0);
    scene.filter.close(&scene.map, "door").unwrap();
    let targets = [Target::volume(&scene.map, &chest, 0.0).unwrap(), Target::point([-8.0, 9.0, 0.0], 2.0).unwrap()];
    for (index, target) in targets.iter().enumerate() {
        scene.send(person(), [-5.0, 0.0, index as f32], [0.0; 3]);
        scene.member(index).approach(target);
    }
    scene.play(1.0);
    assert_eq!(
        [0, 1].map(|index| scene.member(index).blockage()),
        [Some(Blockage::Closed), Some(Blockage::GoalOffMap)]
    );
    scene.filter = Filter::new();
    let feet = scene.play(10.0).pop().unwrap();
    assert!(scene.member(0).status() == Status::Arrived && apart(feet[0], [6.5, 0.0, 0.0]) < 0.3);
    assert!(Target::point([0.0; 3], -1.0).is_err() && Target::point([f32::NAN; 3], 1.0).is_err());
}
