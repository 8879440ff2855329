//! Units that follow paths on baked maps.

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::{BadInput, Event, Filter, Hint, Map, PathBuilder, PathIterator, Route, Segment};
use navfixtures::{Builder, keep};
use proptest::prelude::*;

use crate::common::{apart, closing, for_scenes, level, map, routes, walker};

const SPEED: f32 = 3.0;

fn builders() -> [PathBuilder; 2] {
    [PathBuilder::new(), PathBuilder::new().turning_radius(1.0)]
}

fn unit(builder: &PathBuilder, map: &Map<'_>, route: &Route) -> PathIterator {
    PathIterator::new(builder.build(map, route).unwrap(), SPEED).unwrap()
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    apart(a, b).hypot(a[1] - b[1])
}

#[test]
fn the_position_at_a_time_and_the_events_do_not_depend_on_the_step() {
    for_scenes(16, |scene| {
        let map = map(&scene.level(), &scene.jumping());
        for (route, builder) in routes(&map, 8).iter().zip(builders().iter().cycle()) {
            let after_ten_seconds = |steps: u32| {
                let (mut unit, mut events) = (unit(builder, &map, route), Vec::new());
                unit.set_speed(0.7).unwrap();
                (0..steps)
                    .for_each(|_| _ = unit.advance_with(10.0 / steps as f32, |event| events.push(event)).unwrap());
                (unit.pose().position, events)
            };
            let (expected, events) = after_ten_seconds(1);
            for (position, others) in [7, 600, 2400].map(after_ten_seconds) {
                prop_assert!(distance(position, expected) <= 0.001, "{position:?} and {expected:?}");
                prop_assert_eq!(&others, &events);
            }
        }
        Ok(())
    });
}

#[test]
fn a_unit_moves_without_a_break_to_the_goal_and_crosses_each_portal_once() {
    /// In metres a second: more than a fall from the highest drop.
    const FASTEST: f32 = 12.0;
    for_scenes(24, |scene| {
        let map = map(&scene.level(), &scene.jumping());
        for (index, mut route) in routes(&map, 8).into_iter().enumerate() {
            route.curve(&map, index as f32 % 2.0, None).unwrap();
            let (mut unit, mut crossed) = (unit(&PathBuilder::new(), &map, &route), Vec::new());
            let mut last = unit.pose();
            while !unit.has_arrived() {
                let pose = unit
                    .advance_with(0.004, |event| {
                        if let Event::Crossed(portal) = event {
                            crossed.push(portal)
                        }
                    })
                    .unwrap();
                prop_assert!(distance(pose.position, last.position) <= FASTEST * 0.004, "{last:?} then {pose:?}");
                prop_assert!(pose.distance_left <= last.distance_left + 1e-4 && (0.0..=1.0).contains(&pose.progress));
                prop_assert_eq!(pose, unit.pose());
                last = pose;
            }
            prop_assert!(distance(last.position, route.corners().last().unwrap()) < 1e-4);
            prop_assert_eq!(crossed, route.portals().collect::<Vec<_>>());
        }
        Ok(())
    });
}

#[test]
fn a_unit_that_changes_course_every_frame_has_no_hitch_and_finishes_its_jump() {
    const FRAME: f32 = 1.0 / 60.0;
    let map = map(&level(&keep::keep()), &Settings::new(Agent::new()).seed(keep::COURTYARD));
    for (builder, goal) in
        builders().iter().flat_map(|builder| [keep::BEYOND_GAP, keep::ROOF].map(|goal| (builder, goal)))
    {
        let mut unit = unit(builder, &map, &map.route(keep::COURTYARD, goal).unwrap());
        let steady = unit.clone().every(FRAME).unwrap().count();
        let (mut frames, mut aloft, mut last) = (0, 0, unit.pose());
        while !unit.has_arrived() && frames < 2 * steady {
            let stop = unit.next_stop();
            let route = map.route(stop.position, goal).unwrap();
            unit.change_course(builder.build_facing(&map, &route, stop.heading).unwrap()).unwrap();
            assert_eq!(unit.pose().position, last.position);
            let pose = unit.advance(FRAME).unwrap();
            assert!(last.hint != Hint::Rise || matches!(pose.hint, Hint::Rise | Hint::Fall));
            (frames, aloft, last) = (frames + 1, aloft + usize::from(pose.hint == Hint::Fall), pose);
        }
        assert!(frames as f32 <= 1.03 * steady as f32, "{frames} frames, and {steady} with no change, to {goal:?}");
        assert_eq!(aloft > 0, goal == keep::BEYOND_GAP);
    }
}

fn two_floors(action: &str) -> Map<'static> {
    let floors = Builder::new().floor([0.0; 2], [10.0; 2], 0.0).floor([0.0; 2], [10.0; 2], 4.0);
    map(
        &level(&floors),
        &walker().seed([1.0, 0.0, 5.0]).portal(CustomPortal::new("up", action, [5.0, 0.0, 5.0], [5.0, 4.0, 5.0])),
    )
}

fn hints(unit: &mut PathIterator) -> Vec<Hint> {
    let mut hints: Vec<Hint> = unit.every(0.01).unwrap().map(|pose| pose.hint).collect();
    hints.dedup();
    hints
}

#[test]
fn a_custom_portal_with_no_factory_is_a_straight_move_and_a_teleporter_takes_no_time() {
    for (action, length) in [("ladder", 12.0), ("teleport", 8.0)] {
        let map = two_floors(action);
        let mut unit = unit(&PathBuilder::new(), &map, &map.route([1.0, 0.0, 5.0], [9.0, 4.0, 5.0]).unwrap());
        assert!((unit.pose().distance_left - length).abs() < 0.01);
        assert_eq!(hints(&mut unit).iter().any(|hint| matches!(hint, Hint::Portal(_))), action == "ladder");
    }
}

#[test]
fn a_factory_turns_a_lift_into_segments_that_a_change_of_course_does_not_cut_short() {
    let map = two_floors("lift");
    let builder = PathBuilder::new().on_action("lift", |crossing, path| {
        path.push(Segment::play("press", 0.5))?.push(Segment::wait_for("car"))?.push(Segment::ride(
            "ride",
            crossing.to,
            2.0,
        ))?;
        Ok(())
    });
    let mut unit = unit(&builder, &map, &map.route([1.0, 0.0, 5.0], [9.0, 4.0, 5.0]).unwrap());
    assert_eq!(hints(&mut unit), [Hint::Walk, Hint::Custom("press"), Hint::Wait]);
    let onward = map.route(unit.next_stop().position, [1.0, 4.0, 5.0]).unwrap();
    unit.change_course(builder.build(&map, &onward).unwrap()).unwrap();
    assert_eq!(unit.waiting_for(), Some("car"));
    unit.release();
    assert_eq!(hints(&mut unit), [Hint::Custom("ride"), Hint::Walk, Hint::Wait]);
    assert!(distance(unit.pose().position, [1.0, 4.0, 5.0]) < 0.01);
}

#[test]
fn a_start_at_the_goal_finishes_at_once_with_a_heading() {
    let map = two_floors("lift");
    for builder in builders() {
        let unit = unit(&builder, &map, &map.route([1.0, 0.0, 5.0], [1.0, 0.0, 5.0]).unwrap());
        assert!(unit.has_arrived() && apart(unit.pose().heading, [0.0; 3]) == 1.0);
    }
}

#[test]
fn a_route_or_a_location_from_another_map_is_an_error() {
    let (one, other) = (two_floors("lift"), two_floors("ladder"));
    let route = one.route([1.0, 0.0, 5.0], [2.0, 0.0, 5.0]).unwrap();
    assert_eq!(PathBuilder::new().build(&other, &route).err(), Some(BadInput::OtherMap("route")));
    let location = one.locate([1.0, 0.0, 5.0]).unwrap();
    assert_eq!(other.track(&location, [1.0, 0.0, 5.0]), Err(BadInput::OtherMap("location").into()));
}

#[test]
fn a_drop_is_one_fall_from_start_to_end() {
    let floors = Builder::new().floor([0.0; 2], [5.0; 2], 2.0).floor([5.0, 0.0], [12.0, 5.0], 0.0);
    let map = map(&level(&floors), &Settings::new(Agent::new()).seed([1.0, 2.0, 2.5]));
    let mut unit = unit(&PathBuilder::new(), &map, &map.route([1.0, 2.0, 2.5], [11.0, 0.0, 2.5]).unwrap());
    assert_eq!(hints(&mut unit.clone()), [Hint::Walk, Hint::Fall, Hint::Land, Hint::Walk, Hint::Wait]);
    let fall: Vec<_> =
        unit.every(0.01).unwrap().filter(|pose| pose.hint == Hint::Fall).map(|pose| pose.progress).collect();
    assert!(fall.is_sorted() && fall[0] < 0.05 && fall[fall.len() - 1] > 0.95);
}

#[test]
fn a_unit_turns_between_the_segments_of_a_factory_and_knows_their_portal() {
    let map = two_floors("lift");
    let builder = PathBuilder::new().turning_radius(1.0).on_action("lift", |lift, path| {
        path.push(Segment::line([5.0, 0.0, 7.0]))?.push(Segment::ride("ride", [5.0, lift.to[1], 7.0], 1.0)).map(drop)
    });
    let route = map.route([1.0, 0.0, 5.0], [9.0, 4.0, 5.0]).unwrap();
    let (mut unit, shut) = (unit(&builder, &map, &route), closing(&map, "up"));
    let lift = map.portals().find(|portal| portal.action() == "lift" && route.portals().any(|id| id == portal.id()));
    let lift = lift.map(|portal| portal.id());
    let mut last = unit.pose();
    while !unit.has_arrived() {
        let pose = unit.advance(0.01).unwrap();
        assert!(apart(pose.heading, last.heading) < 0.1, "{last:?} then {pose:?}");
        let [x, _, z] = pose.position;
        if z > 5.1 || (x - 5.0).abs() > 0.1 {
            assert_eq!(unit.portal(), lift.filter(|_| z > 5.1));
            assert_eq!(unit.is_valid(&map, &shut), x > 4.95, "{pose:?}");
        }
        last = pose;
    }
}

#[test]
fn a_path_is_valid_once_the_closed_ground_is_behind_the_unit() {
    let door = Area::in_box("door", [4.0, -1.0, -1.0], [5.0, 1.0, 11.0]);
    let map = map(&level(&Builder::new().floor([0.0; 2], [10.0; 2], 0.0)), &walker().everywhere(true).area(door));
    let mut unit = unit(&PathBuilder::new(), &map, &map.route([1.0, 0.0, 5.0], [9.0, 0.0, 5.0]).unwrap());
    let (shut, mut barred) = (closing(&map, "door"), Filter::new());
    barred.set_cost_function(|stretch| if stretch.ends()[0][0] < 2.0 { f32::INFINITY } else { 0.0 });
    assert!(unit.is_valid(&map, &Filter::new()) && !unit.is_valid(&two_floors("lift"), &Filter::new()));
    assert!(!unit.is_valid(&map, &shut) && !unit.is_valid(&map, &barred));
    unit.advance(4.5 / SPEED).unwrap();
    assert!(unit.is_valid(&map, &shut) && unit.is_valid(&map, &barred));
    let mut lap = unit.path().clone();
    lap.close_loop();
    let mut guard = PathIterator::new(lap, 1.0).unwrap();
    guard.advance(7.0).unwrap();
    assert!(!guard.is_valid(&map, &shut));
}
