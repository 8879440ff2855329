//! Units that a game's AI drives, and the planner that they share.

use navbake::{Agent, Area, Settings};
use navcore::behaviour::{Context, Flee, Follow, Hunt, Mover, Patrol, Status, Walker, Wander, Waypoint};
use navcore::{Filter, Hint, Map, PathBuilder, PathError, Planner, Search};
use navfixtures::Builder;

use crate::common::{apart, level, map, walker};

const FRAME: f32 = 1.0 / 30.0;

/// A macro, so that it borrows only some of the world.
macro_rules! context {
    ($world:ident) => {
        &mut Context::new(&$world.map, &$world.filter, &mut $world.search, FRAME).unwrap()
    };
}

struct World {
    map: Map<'static>,
    filter: Filter,
    planner: Planner,
    search: Search,
    unit: Walker,
    /// Where the unit has been, frame by frame.
    trail: Vec<[f32; 3]>,
}

impl World {
    fn new(map: Map<'static>, start: [f32; 3]) -> Self {
        let unit = Walker::new(&map, start, 3.0, PathBuilder::new().turning_radius(0.6)).unwrap();
        Self { map, filter: Filter::new(), planner: Planner::new(), search: Search::new(), unit, trail: vec![start] }
    }

    /// Runs a behaviour until it says other than moving, or for so many seconds.
    fn run(&mut self, seconds: f32, mut behave: impl FnMut(&mut Self) -> Status) -> Status {
        for _ in 0..(seconds / FRAME) as u32 {
            let status = behave(self);
            self.planner.run(&self.map, 3);
            let pose = self.unit.update(&self.map, &self.filter, &mut self.planner, FRAME).unwrap();
            assert!(
                pose.hint != Hint::Walk || apart(pose.position, self.here()) <= 3.01 * FRAME,
                "it leapt to {pose:?}"
            );
            self.trail.push(pose.position);
            if status != Status::Moving {
                return status;
            }
        }
        Status::Moving
    }

    fn go_to(&mut self, seconds: f32, goal: [f32; 3]) -> Status {
        self.run(seconds, |world| world.unit.go_to(goal).unwrap())
    }

    fn here(&self) -> [f32; 3] {
        self.trail[self.trail.len() - 1]
    }
}

/// A yard 20 m square. A wall along x = 10 has the door "near" at z = 3 and the door "far" at z = 15.
fn yard(start: [f32; 3]) -> World {
    let wall = |level: Builder, [from, to]: [f32; 2]| level.block([9.9, 0.0, from], [10.1, 3.0, to]);
    let yard =
        [[-1.0, 2.0], [4.0, 14.0], [16.0, 21.0]].into_iter().fold(Builder::new().floor([0.0; 2], [20.0; 2], 0.0), wall);
    let door = |name: &str, z: f32| Area::in_box(name, [9.8, -1.0, z - 1.0], [10.2, 2.0, z + 1.0]);
    let pen = Area::in_box("pen", [13.0, -1.0, 6.0], [18.0, 1.0, 11.0]);
    World::new(
        map(&level(&yard), &walker().seed([2.0, 0.0, 3.0]).area(door("near", 3.0)).area(door("far", 15.0)).area(pen)),
        start,
    )
}

#[test]
fn a_unit_plans_again_when_a_door_closes_and_waits_until_one_opens() {
    let (mut world, goal) = (yard([2.0, 0.0, 3.0]), [18.0, 0.0, 3.0]);
    assert_eq!(world.go_to(1.5, goal), Status::Moving);
    world.filter.close(&world.map, "near").unwrap();
    assert_eq!(world.go_to(2.0, goal), Status::Moving);
    world.filter.close(&world.map, "far").unwrap();
    assert_eq!(world.go_to(5.0, goal), Status::Blocked);
    assert!(world.trail.iter().all(|at| at[0] < 9.8) && world.here()[2] > 6.0);
    world.filter.open(&world.map, "far").unwrap();
    // It stays blocked until its search has found the way.
    assert!((0..30).any(|_| world.go_to(FRAME, goal) == Status::Moving));
    assert_eq!(world.go_to(20.0, goal), Status::Arrived);
    assert!(apart(world.here(), goal) < 0.01);
}

#[test]
fn a_unit_that_is_spawned_or_pushed_off_the_map_walks_back_on() {
    let (mut world, goal) = (yard([-9.0, 0.0, 3.0]), [18.0, 0.0, 3.0]);
    assert_eq!(world.go_to(5.0, goal), Status::Moving);
    world.unit.place(&world.map, [5.0, 0.0, 26.0]).unwrap();
    world.trail.push([5.0, 0.0, 26.0]);
    assert_eq!(world.go_to(20.0, goal), Status::Arrived);
    assert!(apart(world.here(), goal) < 0.01);
}

#[test]
fn a_unit_takes_a_jump() {
    let slabs = Builder::new().floor([0.0; 2], [4.0; 2], 0.0).floor([5.5, 0.0], [10.0, 4.0], 0.0);
    let mut world =
        World::new(map(&level(&slabs), &Settings::new(Agent::new()).seed([2.0, 0.0, 2.0])), [2.0, 0.0, 2.0]);
    assert_eq!(world.go_to(9.0, [8.0, 0.0, 2.0]), Status::Arrived);
    assert!(world.trail.iter().any(|at| at[1] > 0.2));
}

/// Counts the times that a mover is sent somewhere new.
struct Counted<'a>(&'a mut Walker, &'a mut Vec<[f32; 3]>);

impl Mover for Counted<'_> {
    fn next_stop(&self) -> [f32; 3] {
        self.0.next_stop()
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, navcore::BadInput> {
        self.1.extend((self.1.last() != Some(&goal)).then_some(goal));
        self.0.go_to(goal)
    }

    fn stop(&mut self) {
        self.0.stop();
    }
}

#[test]
fn a_follower_catches_up_with_few_plans_and_does_not_stop_behind_a_wall() {
    let (mut world, mut follow, mut goals) = (yard([9.0, 0.0, 9.0]), Follow::new(3.0).unwrap(), Vec::new());
    let target = |world: &World| [11.0, 0.0, 9.0 + 0.3 * FRAME * world.trail.len() as f32];
    let status = world.run(20.0, |world| {
        let target = target(world);
        follow.update(&mut Counted(&mut world.unit, &mut goals), context!(world), target).unwrap()
    });
    assert!(status == Status::Arrived && world.here()[0] > 10.0 && goals.len() < 6, "{status:?} after {goals:?}");
    assert!((2.5..3.1).contains(&apart(world.here(), target(&world))));
}

#[test]
fn a_patrol_loops_or_turns_back_and_waits() {
    let waypoints = [([2.0, 0.0, 3.0], 0.0), ([18.0, 0.0, 3.0], 2.0), ([18.0, 0.0, 15.0], 0.0)];
    for (turns_back, expected) in [(false, [0, 1, 2, 0, 1]), (true, [0, 1, 2, 1, 0])] {
        let (mut world, patrol, mut visited) = (
            yard([2.0, 0.0, 9.0]),
            Patrol::new(waypoints.map(|(point, wait)| Waypoint::new(point).wait(wait))).unwrap(),
            Vec::new(),
        );
        let mut patrol = if turns_back { patrol.back_and_forth() } else { patrol };
        world.run(40.0, |world| {
            let waypoint = patrol.waypoint();
            visited.extend(
                (patrol.update(&mut world.unit, context!(world)).unwrap() == Status::Arrived).then_some(waypoint),
            );
            Status::Moving
        });
        assert!((60..=61).contains(&visited[1..].iter().take_while(|&&waypoint| waypoint == 1).count()));
        visited.dedup();
        assert_eq!(visited[..5], expected);
    }
}

#[test]
fn a_wanderer_keeps_to_its_radius_or_its_area_and_repeats_with_its_seed() {
    let stroll = |make: &dyn Fn(&Map<'_>) -> Wander| {
        let mut world = yard([15.0, 0.0, 8.0]);
        let (mut wander, mut goals) = (make(&world.map).pause(0.5).unwrap(), Vec::new());
        world.run(40.0, |world| {
            wander.update(&mut Counted(&mut world.unit, &mut goals), context!(world)).unwrap();
            Status::Moving
        });
        assert!(goals.len() > 10);
        (goals, world.trail)
    };
    let round = |seed| stroll(&|_| Wander::around([11.0, 0.0, 9.0], 4.0, seed).unwrap());
    assert!(round(1).0.iter().all(|&goal| goal[0] > 10.0 && apart(goal, [11.0, 0.0, 9.0]) <= 4.01));
    assert!(round(1) == round(1) && round(1) != round(2));
    let (goals, _) = stroll(&|map| Wander::in_area(map, "pen", 3).unwrap());
    assert!(goals.iter().all(|goal| (12.99..18.01).contains(&goal[0]) && (5.99..11.01).contains(&goal[2])));
}

fn flee(world: &mut World, threats: &[[f32; 3]]) -> Status {
    let mut flee = Flee::new(8.0).unwrap();
    world.run(20.0, |world| flee.update(&mut world.unit, context!(world), threats).unwrap())
}

/// A road along z = 1 from x = 0 to 50, and an alley that leaves it at x = 10 and ends 9 m on.
fn road(start: [f32; 3]) -> World {
    let road = Builder::new().floor([0.0; 2], [50.0, 2.0], 0.0).floor([9.0, 2.0], [11.0, 11.0], 0.0);
    World::new(map(&level(&road), &walker().seed(start)), start)
}

#[test]
fn a_unit_flees_down_the_open_road_and_not_into_the_alley() {
    let mut world = road([10.0, 0.0, 1.5]);
    assert_eq!(flee(&mut world, &[[8.0, 0.0, 1.0]]), Status::Arrived);
    assert!(world.here()[0] >= 16.0 && world.trail.iter().all(|at| at[2] < 2.0));
}

#[test]
fn a_unit_takes_the_alley_before_it_runs_past_a_threat_and_is_blocked_when_cornered() {
    let mut world = road([10.0, 0.0, 1.0]);
    assert_eq!(flee(&mut world, &[[7.0, 0.0, 1.0], [13.0, 0.0, 1.0]]), Status::Arrived);
    assert!(world.here()[2] > 8.0);
    assert_eq!(flee(&mut world, &[[10.0, 0.0, 6.0]]), Status::Blocked);
    assert!(world.here()[2] > 9.0);
}

#[test]
fn a_search_goes_to_the_last_sighting_and_then_sees_all_the_ground_round_it() {
    let (mut world, centre) = (yard([2.0, 0.0, 9.0]), [12.0, 0.0, 3.0]);
    let (mut hunt, mut goals) = (Hunt::new(centre, 7.0, 2.0).unwrap(), Vec::new());
    let status =
        world.run(200.0, |world| hunt.update(&mut Counted(&mut world.unit, &mut goals), context!(world)).unwrap());
    assert!(status == Status::Arrived && apart(goals[0], centre) < 0.01);
    assert!(apart(goals[1], centre) < 4.0 && apart(goals[goals.len() - 1], centre) > 5.0);
    for place in [[7.0, 0.0, 3.0], [16.0, 0.0, 1.0], [12.0, 0.0, 8.0], [15.0, 0.0, 7.0]] {
        assert!(world.trail.iter().any(|&at| apart(at, place) < 3.0), "{place:?}");
    }
}

#[test]
fn the_planner_keeps_to_its_budget_and_a_long_search_does_not_hold_up_a_short_one() {
    let city = map(&level(&navfixtures::city(120.0, 1)), &walker().cell(0.3).seed(navfixtures::CITY_START));
    let city = crate::search_work::without_tables(&city);
    let (start, filter, mut planner) = (navfixtures::CITY_START, Filter::new(), Planner::new());
    let far =
        city.sectors().map(crate::common::middle).max_by(|a, b| apart(*a, start).total_cmp(&apart(*b, start))).unwrap();
    let [long, short, off, dropped] = [far, start, [1e6; 3], far].map(|goal| planner.request(start, goal, &filter));
    planner.cancel(dropped);
    (0..3).for_each(|_| planner.run(&city, 4));
    assert!(planner.is_pending(long) && planner.take(short).unwrap().is_ok() && planner.take(short).is_none());
    assert!(matches!(planner.take(off), Some(Err(PathError::OffMap { .. }))));
    planner.run(&city, u32::MAX);
    assert!(planner.take(long).unwrap().unwrap().corners().eq(city.route(start, far).unwrap().corners()));
    assert!(planner.take(dropped).is_none());
}

#[test]
fn a_nan_position_and_an_empty_patrol_are_errors() {
    let mut world = yard([2.0, 0.0, 3.0]);
    assert!(Walker::new(&world.map, [f32::NAN; 3], 1.0, PathBuilder::new()).is_err() && Patrol::new([]).is_err());
    assert!(world.unit.go_to([f32::NAN; 3]).is_err() && world.unit.place(&world.map, [f32::NAN; 3]).is_err());
    assert!(Wander::in_area(&world.map, "nowhere", 1).is_err() && Flee::new(-1.0).is_err());
}

/// A slab with a gate across it, and a lower one beyond a gap.
fn gate_and_gap(start: [f32; 3]) -> World {
    let slabs = Builder::new().floor([0.0; 2], [12.0, 4.0], 0.0).floor([12.5, 0.0], [18.0, 4.0], -2.5);
    let gate = Area::in_box("gate", [6.0, -1.0, -1.0], [6.5, 2.0, 5.0]);
    World::new(map(&level(&slabs), &Settings::new(Agent::new()).seed(start).area(gate)), start)
}

#[test]
fn a_unit_notices_a_door_that_closes_just_as_jumps_are_allowed() {
    let (mut world, goal) = (gate_and_gap([1.0, 0.0, 2.0]), [11.0, 0.0, 2.0]);
    world.filter.open(&world.map, "gate").unwrap().forbid(&world.map, "jump").unwrap();
    world.go_to(0.5, goal);
    world.filter.close(&world.map, "gate").unwrap().allow(&world.map, "jump").unwrap();
    assert!(world.go_to(9.0, goal) == Status::Blocked && world.here()[0] < 6.0);
}

#[test]
fn a_unit_whose_path_cannot_be_built_has_not_arrived() {
    let mut world = gate_and_gap([11.0, 0.0, 2.0]);
    let mut unit = Walker::new(&world.map, [11.0, 0.0, 2.0], 2.0, PathBuilder::new().gravity(-1.0)).unwrap();
    unit.go_to([16.0, -2.5, 2.0]).unwrap();
    unit.update(&world.map, &world.filter, &mut world.planner, FRAME).unwrap();
    world.planner.run(&world.map, u32::MAX);
    assert!(unit.update(&world.map, &world.filter, &mut world.planner, FRAME).is_err());
    assert_eq!(unit.status(), Status::Blocked);
}

#[test]
fn a_wanderer_never_drops_to_where_there_is_no_way_back() {
    let (mut world, mut wander) = (gate_and_gap([11.0, 0.0, 2.0]), Wander::around([11.0, 0.0, 2.0], 12.0, 1).unwrap());
    world.run(60.0, |world| wander.update(&mut world.unit, context!(world)).map(|_| Status::Moving).unwrap());
    assert!(world.trail.iter().all(|at| at[1] > -0.1) && world.trail.iter().any(|at| at[0] < 6.0));
}

#[test]
fn a_detour_that_is_taken_out_of_a_built_path_is_not_walked() {
    let map = yard([2.0, 0.0, 3.0]).map;
    let mut path = PathBuilder::new().build(&map, &map.route([2.0, 0.0, 3.0], [8.0, 0.0, 3.0]).unwrap()).unwrap();
    for aside in [4.0, 1.0] {
        path.insert(0, navcore::Segment::line([2.0, 0.0, 3.0 + aside])).unwrap();
    }
    assert!((path.length() - (1.0 + 3.0 + 4.0 + 6.0)).abs() < 0.01, "{}", path.length());
    path.replace(1..2, []).unwrap();
    assert!((path.length() - (1.0 + 1.0 + 6.0)).abs() < 0.01, "{}", path.length());
    path.replace(0..1, []).unwrap();
    let pose = navcore::PathIterator::new(path, 1.0).unwrap().advance(3.0).unwrap();
    assert!(apart(pose.position, [5.0, 0.0, 3.0]) < 0.01 && pose.heading[0] > 0.999, "{pose:?}");
}
