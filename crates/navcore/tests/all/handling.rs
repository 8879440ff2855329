//! Units on paths that move as characters do: turning, speeding up, keeping off walls and jumping at a run.

use navbake::{Agent, Settings};
use navcore::{Filter, Handling, Hint, Map, Path, PathBuilder, PathIterator, Pose, Segment, Up};
use navfixtures::{Builder, Random};

use crate::common::{apart, find, level, map, walker};
use crate::obstacles::{EAST, WEST, chasm};

const FRAME: f32 = 1.0 / 60.0;

fn unit(map: &Map<'_>, builder: &PathBuilder, [from, to]: [[f32; 3]; 2], speed: f32) -> PathIterator {
    PathIterator::new(builder.build(map, &map.route(from, to).unwrap()).unwrap(), speed).unwrap()
}

fn poses(mut unit: PathIterator) -> Vec<Pose> {
    unit.every(FRAME).unwrap().take(5000).collect()
}

fn retarget(unit: &mut PathIterator, map: &Map<'_>, builder: &PathBuilder, goal: [f32; 3]) {
    let stop = unit.next_stop();
    let route = map.route(stop.position, goal).unwrap();
    unit.change_course(builder.build_facing(map, &route, stop.heading).unwrap()).unwrap();
}

/// Two rooms with a door 1.4 wide at (10, 0, 3), and a wall to go round in the first.
fn rooms(offset: f32) -> Map<'static> {
    let rooms = Builder::new().floor([0.0; 2], [20.0, 12.0], 0.0).block([5.0, 0.0, -1.0], [5.5, 3.0, 7.0]).doorway(
        [9.9, 0.0, -1.0],
        [10.1, 3.0, 13.0],
        [2.3, 3.7],
        2.5,
    );
    map(&level(&rooms.moved([offset, 0.0, offset])), &walker().seed([2.0 + offset, 0.0, 3.0 + offset]))
}

#[test]
fn a_unit_that_is_retargeted_beside_walls_never_spins() {
    let map = rooms(0.0);
    let builder = PathBuilder::new().turning_radius(0.9);
    let mut random = Random::new(2);
    let mut unit = unit(&map, &builder, [WEST, EAST], 5.0);
    for _ in 0..1500 {
        let goal = map.locate_within([random.between(-3.0, 23.0), 0.0, random.between(-3.0, 15.0)], 9.0).unwrap();
        let mut heading = unit.pose().heading;
        retarget(&mut unit, &map, &builder, goal.position());
        for _ in 0..random.below(90) {
            let pose = unit.advance(FRAME).unwrap();
            // Twice the rate of a half turn in 0.4 s is 15 degrees a frame.
            assert!(apart(heading, pose.heading) < 20_f32.to_radians(), "{heading:?} to {pose:?}");
            heading = pose.heading;
        }
    }
}

#[test]
fn a_unit_far_from_the_origin_arrives_with_a_new_course_every_frame() {
    let far = 22_000.0;
    let map = rooms(far);
    let builder = PathBuilder::new().half_turn(0.4);
    let mut random = Random::new(4);
    for _ in 0..60 {
        let ends = [[0.5, 4.0], [11.0, 19.0]]
            .map(|[low, high]| [far + random.between(low, high), 0.0, far + random.between(0.6, 11.4)]);
        let mut unit = unit(&map, &builder, ends, 3.0);
        let arrives = (0..1500).any(|_| {
            retarget(&mut unit, &map, &builder, ends[1]);
            apart(unit.advance(FRAME).unwrap().position, ends[1]) < 0.3
        });
        assert!(arrives, "{ends:?}");
    }
}

#[test]
fn a_unit_on_a_path_speeds_up_brakes_and_stops_short() {
    let mut path = Path::new([0.0; 3], Up::Y).unwrap();
    path.push(Segment::line([21.0, 0.0, 0.0])).unwrap();
    let mut unit = PathIterator::new(path, 4.0).unwrap();
    assert!(unit.set_handling(Handling::new().braking(-1.0)).is_err());
    unit.set_handling(Handling::new().acceleration(2.0).braking(4.0).stopping_distance(1.0)).unwrap();
    assert!((unit.advance(1.0).unwrap().position[0] - 1.0).abs() < 0.03 && (unit.current_speed() - 2.0).abs() < 0.01);
    // It takes 2 s and 4 m to reach its speed, 1 s and 2 m to stop, and 3.5 s for the 14 m between.
    let rest = poses(unit);
    assert!((rest.len() as f32 * FRAME - 5.5).abs() < 0.1, "{}", rest.len());
    assert!((rest[rest.len() - 1].position[0] - 20.0).abs() < 0.01);
}

#[test]
fn a_unit_on_a_linear_path_keeps_to_its_turn_rate() {
    let mut unit = unit(&rooms(0.0), &PathBuilder::new(), [WEST, EAST], 4.0);
    unit.set_handling(Handling::new().turn_rate(2.0)).unwrap();
    let poses = poses(unit);
    assert!(poses.windows(2).all(|pair| apart(pair[0].heading, pair[1].heading) <= 2.0 * FRAME + 1e-4));
    assert!(apart(poses[poses.len() - 1].position, EAST) < 0.01);
}

#[test]
fn a_path_keeps_its_margin_round_a_wall_and_gives_it_up_in_a_door() {
    let map = rooms(0.0);
    for builder in [PathBuilder::new().margin(1.0), PathBuilder::new().margin(1.0).turning_radius(0.8)] {
        let poses = poses(unit(&map, &builder, [WEST, EAST], 3.0));
        for [x, _, z] in poses.iter().map(|pose| pose.position) {
            let from_wall = (x - x.clamp(5.0, 5.5)).hypot(z - z.min(7.0));
            assert!(from_wall > 0.3 + 0.75, "{x} {z}");
            assert!((x - 10.0).abs() > 0.1 || (z - 3.0).abs() < 0.25, "{x} {z}");
        }
        assert!(apart(poses[poses.len() - 1].position, EAST) < 0.01);
    }
}

#[test]
fn a_running_unit_carries_its_speed_through_a_jump() {
    let map = map(&level(&chasm()), &Settings::new(Agent::new()).seed(WEST));
    let ends = [[2.0, 0.0, 1.0], [18.0, 0.0, 5.0]];
    let slowest = |builder: PathBuilder| {
        let poses = poses(unit(&map, &builder.turning_radius(1.0), ends, 4.0));
        assert!(poses.iter().any(|pose| pose.hint == Hint::Rise));
        let moves = poses[..poses.len() - 1].windows(2).map(|pair| apart(pair[0].position, pair[1].position));
        moves.fold(f32::INFINITY, f32::min) / FRAME
    };
    assert!(slowest(PathBuilder::new()) < 0.01);
    assert!(slowest(PathBuilder::new().jumps_at_a_run(true)) > 3.8);
}

#[test]
fn a_filter_that_times_leaps_walks_round_when_that_is_quicker() {
    let bridged = chasm().floor([9.2, 4.5], [10.8, 6.0], 0.0);
    let map = map(&level(&bridged), &Settings::new(Agent::new()).seed(WEST));
    let leaps = |speed: f32| {
        let mut filter = Filter::new();
        filter.time_leaps(&PathBuilder::new(), speed).unwrap();
        let route = find(&map, [8.0, 0.0, 0.6], [12.0, 0.0, 0.6], &filter).unwrap();
        route.corners().all(|corner| corner[2] < 4.0)
    };
    // Round is about 6.5 further, and the jump with its landing takes from half a second to a second.
    assert!(leaps(2.0) && !leaps(20.0));
    assert!(Filter::new().time_leaps(&PathBuilder::new(), f32::NAN).is_err());
}
