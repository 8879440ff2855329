//! Paths that are built by hand, against answers that follow from geometry.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use navcore::{BadInput, CustomSegment, Event, Hint, Path, PathIterator, Segment, Up};

fn path(segments: impl IntoIterator<Item = Segment>) -> Path {
    let mut path = Path::new([0.0; 3], Up::Y).unwrap();
    path.replace(0..0, segments).unwrap();
    path
}

fn unit(segments: impl IntoIterator<Item = Segment>) -> PathIterator {
    PathIterator::new(path(segments), 1.0).unwrap()
}

fn events(unit: &mut PathIterator, seconds: f32) -> Vec<Event> {
    let mut events = Vec::new();
    unit.advance_with(seconds, |event| events.push(event)).unwrap();
    events
}

#[track_caller]
fn assert_near(found: [f32; 3], expected: [f32; 3]) {
    assert!((0..3).all(|axis| (found[axis] - expected[axis]).abs() < 2e-3), "{found:?} is not {expected:?}");
}

#[test]
fn a_change_of_speed_applies_from_then_on() {
    let mut unit = unit([Segment::line([0.0, 0.0, 10.0])]);
    unit.advance(2.0).unwrap();
    unit.set_speed(3.0).unwrap();
    let pose = unit.advance(1.0).unwrap();
    assert_eq!((pose.position, pose.heading, pose.distance_left), ([0.0, 0.0, 5.0], [0.0, 0.0, 1.0], 5.0));
}

#[test]
fn a_jump_rises_and_falls_under_gravity_in_any_axes() {
    for up in [Up::Y, Up::Z, Up::NegY] {
        // It rises 2 in one second, and falls 8 in two.
        let mut path = Path::new([0.0; 3], up).unwrap();
        path.push(Segment::jump(up.from_y_up([3.0, -6.0, 0.0]), 2.0, 4.0)).unwrap().push(Segment::land(1.0)).unwrap();
        let mut unit = PathIterator::new(path, 1.0).unwrap();
        for (step, feet, hint, progress) in [
            (0.5, [0.5, 1.5, 0.0], Hint::Rise, 0.5),
            (1.5, [2.0, 0.0, 0.0], Hint::Fall, 0.5),
            (1.25, [3.0, -6.0, 0.0], Hint::Land, 0.25),
        ] {
            let pose = unit.advance(step).unwrap();
            assert_near(pose.position, up.from_y_up(feet));
            assert!(pose.hint == hint && (pose.progress - progress).abs() < 1e-4, "{pose:?}");
        }
    }
}

#[test]
fn a_drop_only_falls() {
    let pose = unit([Segment::drop([2.0, -8.0, 0.0], 4.0)]).advance(1.0).unwrap();
    assert_near(pose.position, [1.0, -2.0, 0.0]);
    assert_eq!(pose.hint, Hint::Fall);
}

#[test]
fn a_turn_on_the_spot_is_even_all_the_way_about() {
    let mut unit = unit([Segment::turn([-1.0, 0.0, 0.0], 1.0)]);
    for (tenth, pose) in (1..10).zip(unit.every(0.1).unwrap()) {
        let degrees = pose.heading[2].abs().atan2(pose.heading[0]).to_degrees();
        assert!(pose.hint == Hint::Turn && (degrees - 18.0 * tenth as f32).abs() < 0.2, "{degrees} at {tenth}");
    }
}

#[test]
fn a_curve_is_walked_at_even_speed_from_one_heading_to_the_other() {
    let mut unit = unit([Segment::curve([9.0, 0.0, 0.0], [9.0, 0.0, 2.0])]);
    let poses: Vec<_> = unit.every(0.1).unwrap().collect();
    for pair in poses[..poses.len() - 1].windows(2) {
        let (a, b) = (pair[0].position, pair[1].position);
        assert!(((a[0] - b[0]).hypot(a[2] - b[2]) - 0.1).abs() < 1e-3);
    }
    assert_near(poses[poses.len() - 1].heading, [0.0, 0.0, 1.0]);
}

#[test]
fn one_huge_step_reports_each_event_once() {
    let mut unit = unit([Segment::line([1.0, 0.0, 0.0]), Segment::teleport([50.0; 3]), Segment::wait(2.0)]);
    assert_eq!(events(&mut unit, 1e30), [Event::Entered(0), Event::Entered(1), Event::Entered(2), Event::Arrived]);
    assert_eq!((events(&mut unit, 1.0), unit.pose().position), (vec![], [50.0; 3]));
}

#[test]
fn a_step_of_zero_changes_nothing() {
    let mut unit = unit([Segment::teleport([5.0; 3])]);
    let before = unit.pose();
    assert_eq!((events(&mut unit, 0.0), unit.pose()), (vec![], before));
}

#[test]
fn a_bad_number_is_an_error_and_changes_nothing() {
    let mut unit = unit([Segment::line([5.0, 0.0, 0.0])]);
    assert_eq!(unit.advance(f32::NAN), Err(BadInput::NotFinite("time step")));
    assert_eq!(unit.advance(-1.0), Err(BadInput::OutOfRange("time step")));
    assert_eq!(unit.set_speed(-1.0), Err(BadInput::OutOfRange("speed")));
    assert!(PathIterator::new(path([]), f32::NAN).is_err() && unit.every(0.0).is_err());
    let mut path = path([]);
    for bad in [Segment::line([f32::NAN; 3]), Segment::wait(-1.0), Segment::jump([1.0; 3], 1.0, 0.0)] {
        assert!(path.push(bad).is_err());
    }
    assert!(
        path.insert(1, Segment::wait(1.0)).is_err()
            && path.cut(f32::NAN..1.0).is_err()
            && path.cut(0.0..f32::NAN).is_err()
    );
    assert_eq!((path.segments().len(), unit.advance(1.0).unwrap().position), (0, [1.0, 0.0, 0.0]));
}

#[test]
fn a_wait_for_the_game_lasts_until_it_is_released() {
    let mut unit = unit([Segment::line([1.0, 0.0, 0.0]), Segment::wait_for("lift"), Segment::line([9.0, 0.0, 0.0])]);
    unit.release();
    assert_eq!((unit.advance(1e6).unwrap().hint, unit.waiting_for()), (Hint::Wait, Some("lift")));
    unit.release();
    assert_eq!(unit.advance(2.0).unwrap().position, [3.0, 0.0, 0.0]);
}

struct Vault(Arc<AtomicBool>);

impl CustomSegment for Vault {
    fn name(&self) -> &'static str {
        "vault"
    }

    fn duration(&self) -> f32 {
        2.0
    }

    fn position(&self, [x, y, z]: [f32; 3], progress: f32) -> [f32; 3] {
        [x + 4.0 * progress, y, z]
    }

    fn may_end(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[test]
fn a_segment_of_the_games_own_moves_the_unit_and_may_hold_it() {
    let is_over = Arc::new(AtomicBool::new(false));
    let mut unit = unit([Segment::custom(Vault(is_over.clone())), Segment::line([4.0, 0.0, 9.0])]);
    let pose = unit.advance(0.5).unwrap();
    assert_eq!((pose.position, pose.hint, pose.progress), ([1.0, 0.0, 0.0], Hint::Custom("vault"), 0.25));
    assert_eq!(unit.advance(99.0).unwrap().position, [4.0, 0.0, 0.0]);
    is_over.store(true, Ordering::Relaxed);
    assert_eq!(unit.advance(1.0).unwrap().position, [4.0, 0.0, 1.0]);
}

#[test]
fn segments_still_join_after_an_insertion_a_replacement_and_a_join() {
    let mut edited = path([Segment::line([3.0, 0.0, 0.0]), Segment::line([3.0, 0.0, 4.0])]);
    edited.replace(0..1, []).unwrap();
    assert_eq!(edited.length(), 5.0);
    edited.insert(0, Segment::line([0.0, 0.0, 4.0])).unwrap();
    assert_eq!((edited.length(), edited.segments()[1].start()), (7.0, [0.0, 0.0, 4.0]));
    edited.join(path([Segment::line([0.0, 0.0, -2.0])])).unwrap();
    assert_eq!((edited.length(), edited.end()), (14.0, [0.0, 0.0, -2.0]));
}

#[test]
fn a_cut_splits_a_walk_but_keeps_a_jump_whole() {
    let whole = path([
        Segment::line([4.0, 0.0, 0.0]),
        Segment::jump([6.0, 0.0, 0.0], 0.0, 9.0),
        Segment::line([9.0, 0.0, 0.0]),
    ]);
    for (range, ends) in [
        (1.0..3.0, [1.0, 3.0]),
        (1.0..5.0, [1.0, 6.0]),
        (5.0..8.0, [4.0, 8.0]),
        (7.0..f32::INFINITY, [7.0, 9.0]),
        (20.0..30.0, [9.0; 2]),
    ] {
        let mut part = whole.clone();
        part.cut(range).unwrap();
        assert_eq!(([part.start()[0], part.end()[0]], part.length()), (ends, ends[1] - ends[0]));
    }
}

#[test]
fn a_loop_goes_round_for_ever_and_one_that_takes_no_time_does_not_hang() {
    let mut lap = path([Segment::line([3.0, 0.0, 0.0])]);
    lap.close_loop();
    let mut unit = PathIterator::new(lap, 1.0).unwrap();
    assert_eq!(events(&mut unit, 64.0).iter().filter(|&&event| event == Event::Entered(1)).count(), 11);
    assert_eq!((unit.pose().position, unit.has_arrived()), ([2.0, 0.0, 0.0], false));
    assert!(unit.advance(1e30).is_ok());
    let mut idle = path([Segment::wait(0.0)]);
    idle.close_loop();
    assert_eq!(PathIterator::new(idle, 1.0).unwrap().advance(1.0).unwrap().position, [0.0; 3]);
}

#[test]
fn a_change_of_course_in_the_air_waits_for_the_landing() {
    let mut unit = unit([Segment::jump([4.0, 0.0, 0.0], 2.0, 4.0), Segment::line([9.0, 0.0, 0.0])]);
    let before = unit.advance(0.5).unwrap();
    let mut turn_off = Path::new(unit.next_stop().position, Up::Y).unwrap();
    turn_off.push(Segment::line([4.0, 0.0, 5.0])).unwrap();
    unit.change_course(turn_off).unwrap();
    assert_eq!(unit.pose().position, before.position);
    assert_near(unit.advance(0.5).unwrap().position, [2.0, 2.0, 0.0]);
    assert_near(unit.advance(2.0).unwrap().position, [4.0, 0.0, 1.0]);
}
