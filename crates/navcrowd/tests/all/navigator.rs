//! A `Walker` and a lone `Member` are built on one navigator, so they agree on everything but how they move.

use navbake::{Agent, Area, CustomPortal, Rebake, Settings};
use navcore::behaviour::{Status, Walker};
use navcore::{ChangeId, Filter, Handling, LiveMaps, OffMeshLink, PathBuilder, Planner, Volume};
use navcrowd::{Crowd, Member, MemberId, Unit};
use navfixtures::{Builder, Random};

use crate::scene::{FRAME, Point, RADIUS, apart, bake};

const SPEED: f32 = 4.0;
const WEST: Point = [-9.0, 0.0, 1.0];
const EAST: Point = [9.0, 0.0, 1.0];
const ISLET: Point = [41.0, 0.0, 2.0];

/// A field with a wall across it, which has the door "near" at z = 0 and the door "far" at z = 40. A pad leads to an islet.
fn field() -> (Builder, Settings) {
    let wall = |level: Builder, [from, to]: [f32; 2]| level.block([-0.5, 0.0, from], [0.5, 3.0, to]);
    let ground = Builder::new().floor([-12.0, -5.0], [12.0, 44.0], 0.0).floor([40.0, 0.0], [46.0, 4.0], 0.0);
    let door = |name: &str, z: f32| Area::in_box(name, [-0.2, -1.0, z - 1.5], [0.2, 2.0, z + 1.5]);
    let pad = CustomPortal::new("pad", "teleport", [11.0, 0.0, 8.0], ISLET).two_way(true);
    let settings = Settings::new(Agent::new().walking_only()).seed(WEST).portal(pad);
    let level = [[-5.0, -1.0], [1.0, 39.0], [41.0, 44.0]].into_iter().fold(ground, wall);
    (level, settings.area(door("near", 0.0)).area(door("far", 40.0)))
}

/// One unit of each kind, which take the same orders.
#[derive(Clone)]
struct Pair {
    maps: LiveMaps,
    filter: Filter,
    planner: Planner,
    walker: Walker,
    crowd: Crowd,
    id: MemberId,
}

impl Pair {
    fn on(level: &Builder, settings: &Settings) -> Self {
        let maps = LiveMaps::new([bake(level, settings)]).unwrap();
        let walker = Walker::new(&maps[0], WEST, SPEED, PathBuilder::new()).unwrap();
        let mut crowd = Crowd::new();
        let id = crowd.add(&maps[0], WEST, Unit::new(RADIUS, SPEED)).unwrap();
        Self { maps, filter: Filter::new(), planner: Planner::new(), walker, crowd, id }
    }

    fn new() -> Self {
        let (level, settings) = field();
        Self::on(&level, &settings)
    }

    fn member(&mut self) -> &mut Member {
        self.crowd.member_mut(self.id).unwrap()
    }

    fn go_to(&mut self, goal: Point) {
        self.walker.go_to(goal).unwrap();
        self.member().go_to(goal).unwrap();
    }

    fn set_door(&mut self, name: &str, is_open: bool) {
        let change = if is_open { Filter::open } else { Filter::close };
        change(&mut self.filter, &self.maps[0], name).unwrap();
    }

    fn play(&mut self, seconds: f32) -> [(Point, Status); 2] {
        for _ in 0..(seconds / FRAME).round() as u32 {
            self.planner.run(&self.maps[0], 1000);
            self.walker.update(&self.maps[0], &self.filter, &mut self.planner, FRAME).unwrap();
            self.crowd.update(&self.maps[0], &self.filter, FRAME).unwrap();
        }
        [(self.walker.path().pose().position, self.walker.status()), (self.member().position(), self.member().status())]
    }

    #[track_caller]
    fn assert_arrive(&mut self, seconds: f32, goal: Point, within: f32) {
        for (feet, status) in self.play(seconds) {
            assert!(apart(feet, goal) <= within && status == Status::Arrived, "{status:?} at {feet:?}");
        }
    }
}

#[test]
fn units_keep_up_with_a_goal_that_moves_in_every_frame() {
    let mut pair = Pair::new();
    for frame in 0..240 {
        pair.go_to([9.0, 0.0, frame as f32 / 24.0]);
        pair.play(FRAME);
    }
    assert!(pair.play(0.0).iter().all(|&(feet, _)| apart(feet, [9.0, 0.0, 10.0]) < 0.5));
}

#[test]
fn a_stopping_distance_counts_the_gap_of_a_teleporter() {
    let mut pair = Pair::new();
    let handling = Handling::new().stopping_distance(4.0);
    pair.walker.set_handling(handling).unwrap();
    pair.member().set_handling(handling).unwrap();
    pair.go_to([43.0, 0.0, 2.0]);
    pair.assert_arrive(10.0, ISLET, 0.3);
}

#[test]
fn units_turn_back_for_a_way_that_opens_off_their_route() {
    let plug = Volume::cylinder([0.0; 3], 1.0, 2.0);
    for way in ["door", "obstacle", "link", "patch"] {
        let (level, settings) = field();
        let walled = level.clone().block([-0.5, 0.0, -1.0], [0.5, 3.0, 1.0]);
        let mut pair = Pair::on(if way == "patch" { &walled } else { &level }, &settings);
        let obstacle = ["obstacle", "link"].contains(&way).then(|| pair.maps.add_obstacle(&plug).unwrap());
        pair.set_door("near", way != "door");
        pair.go_to(EAST);
        pair.play(1.5);
        match way {
            "door" => pair.set_door("near", true),
            "obstacle" => pair.maps.remove(obstacle.unwrap()).unwrap(),
            "link" => _ = pair.maps.add_link(&OffMeshLink::new("hatch", "crawl", [-2.0, 0.0, 3.0], [2.0, 0.0, 3.0])),
            _ => {
                let level = navbake::Level::from_triangles(&level.triangles()).unwrap();
                let rebake = Rebake::new(&pair.maps, 0, &settings, [-1.0, 0.0, -1.5], [1.0, 3.0, 1.5]);
                let patch = rebake.levels(&[&level]).unwrap();
                pair.maps.apply(0, patch.bytes()).unwrap();
            }
        }
        // By the far door it would take 18 s more.
        pair.assert_arrive(7.0, EAST, 0.2);
    }
}

#[test]
fn a_unit_that_ends_a_partial_route_while_its_search_waits_still_goes_on() {
    let mut pair = Pair::new();
    ["near", "far"].into_iter().for_each(|door| pair.set_door(door, false));
    pair.member().set_partial(true);
    pair.go_to(EAST);
    pair.play(1.9);
    pair.crowd.set_budget(Some(0));
    pair.set_door("near", true);
    assert!(pair.play(2.0)[1].0[0] < 0.0);
    pair.crowd.set_budget(None);
    pair.assert_arrive(4.0, EAST, 0.2);
}

#[test]
fn a_filter_closes_its_door_on_another_bake_and_for_another_body() {
    let mut pair = Pair::new();
    pair.set_door("near", false);
    let (level, _) = field();
    let doors = [("a-new-name", 20.0), ("near", 0.0)]
        .map(|(name, z)| Area::in_box(name, [-0.2, -1.0, z - 1.5], [0.2, 2.0, z + 1.5]));
    let ogre =
        doors.into_iter().fold(Settings::new(Agent::new().radius(0.5).walking_only()).seed(WEST), Settings::area);
    let mut route = navcore::Route::new();
    navcore::Search::new().find(&bake(&level, &ogre), WEST, EAST, &pair.filter, &mut route).unwrap();
    assert!(route.length() > 76.0);
}

#[test]
fn the_same_orders_and_changes_leave_both_in_one_place_with_one_status() {
    let start = Pair::new();
    let mut blocked = 0;
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut pair = start.clone();
        let mut changes: Vec<ChangeId> = Vec::new();
        for turn in 0..12 {
            let place = [random.between(-13.0, 13.0), 0.0, random.between(-5.0, 44.0)];
            match random.below(9) {
                0 => pair.set_door(["near", "far", "pad"][random.below(3)], false),
                1 => pair.set_door(["near", "far", "pad"][random.below(3)], true),
                2 => changes.push(pair.maps.add_obstacle(&Volume::cylinder(place, 1.5, 2.0)).unwrap()),
                3 => changes.push(pair.maps.add_area("mud", &Volume::cylinder(place, 4.0, 2.0), 3.0).unwrap()),
                4 => changes.extend(pair.maps.add_link(&OffMeshLink::new("hop", "teleport", WEST, place).cost(9.0))),
                5 => _ = changes.pop().map(|change| pair.maps.remove(change).unwrap()),
                6 => pair.go_to(ISLET),
                _ => pair.go_to(place),
            }
            // Two changes in a row catch them on their way, where they may not be in quite the same place.
            let [(walker, status), (member, other)] = pair.play(if turn % 2 == 0 { 0.4 } else { 40.0 });
            if turn % 2 == 1 {
                let seen = format!("seed {seed}, turn {turn}: {status:?} at {walker:?}, {other:?} at {member:?}");
                assert!(status == other && status != Status::Moving, "{seen}");
                // One that is blocked on its way stops wherever it had got to, and a member starts a frame sooner.
                assert!(apart(walker, member) < if status == Status::Arrived { 0.2 } else { 0.6 }, "{seen}");
                assert_eq!(pair.walker.blockage(), pair.member().blockage(), "{seen}");
                blocked += usize::from(status == Status::Blocked);
            }
        }
    }
    assert!(blocked > 20, "{blocked}");
}
