//! Jumps and drops in families of sizes, each at several angles.

use navbake::{Agent, Settings};
use navcore::{Hint, Map, PathBuilder, PathIterator};
use navfixtures::{Builder, Random, turn};

use crate::{bake, level};

const ANGLES: [f32; 6] = [0.0, 9.0, 22.0, 45.0, 112.0, 238.0];

fn motions(map: &Map<'_>, from: [f32; 3], to: [f32; 3]) -> Option<String> {
    let legs = map.route(from, to).ok()?.legs(map).unwrap();
    Some(legs.iter().map(|leg| leg.motion()).collect::<Vec<_>>().join(" "))
}

/// Checks the way between two points at every angle. Only the start is a seed.
#[track_caller]
fn expect(builder: &Builder, agent: &Agent, ends: [[f32; 3]; 2], expected: Option<&str>) {
    for degrees in ANGLES {
        let [from, to] = ends.map(|end| turn(end, degrees));
        let map = bake(&level(builder.clone().turned(degrees)), &Settings::new(agent.clone()).seed(from));
        assert_eq!(motions(&map, from, to).as_deref(), expected, "{ends:?} at {degrees} degrees");
    }
}

fn yard() -> Builder {
    Builder::new().floor([0.0; 2], [10.0, 4.0], 0.0)
}

const ACROSS: [[f32; 3]; 2] = [[2.0, 0.0, 2.0], [8.0, 0.0, 2.0]];
const JUMP: Option<&str> = Some("walk jump walk");
const DROP: Option<&str> = Some("walk drop walk");

#[test]
fn a_low_wall_of_any_thickness_is_crossed() {
    for thickness in [0.2, 0.59, 0.62, 0.66, 0.75, 0.85, 0.95, 1.3] {
        for degrees in ANGLES {
            let wall = yard().block([4.5, 0.0, -1.0], [4.5 + thickness, 0.8, 5.0]).turned(degrees);
            let [from, to] = ACROSS.map(|end| turn(end, degrees));
            let length =
                bake(&level(wall), &Settings::new(Agent::new()).seed(from)).route(from, to).map(|it| it.length());
            assert!(matches!(length, Ok(..8.0)), "{thickness} thick at {degrees} degrees: {length:?}");
        }
    }
}

#[test]
fn the_jump_height_holds_for_a_barrier_with_air_in_it() {
    for (top, expected) in [(0.97, JUMP), (1.05, None), (1.2, None), (1.4, None)] {
        let rail = yard().block([4.97, top - 0.04, -1.0], [5.03, top, 5.0]);
        expect(&rail, &Agent::new(), ACROSS, expected);
        let picket = |level: Builder, n: u8| {
            let z = 0.5 * f32::from(n) - 0.5;
            level.block([4.97, 0.0, z], [5.03, top, z + 0.05])
        };
        expect(&(0..11).fold(yard(), picket), &Agent::new(), ACROSS, expected);
    }
}

#[test]
fn a_cliff_is_dropped_from_down_to_the_limit_however_deep_that_is() {
    let only_drops = Agent::new().jump_height(0.0).jump_distance(0.0);
    for depth in [4.0, 14.0, 60.0] {
        let cliff = Builder::new().block([0.0; 3], [5.0, depth, 4.0]).floor([5.0, 0.0], [10.0, 4.0], 0.0);
        let ends = [[2.0, depth, 2.0], [8.0, 0.0, 2.0]];
        expect(&cliff, &only_drops.clone().drop(depth), ends, DROP);
        expect(&cliff, &only_drops.clone().drop(depth - 0.1), ends, None);
    }
}

#[test]
fn a_unit_that_steps_off_a_cliff_falls_only_once_it_is_clear_of_the_edge() {
    let cliff = Builder::new().block([0.0; 3], [5.0, 30.0, 4.0]).floor([5.0, 0.0], [10.0, 4.0], 0.0);
    let (from, to) = ([2.0, 30.0, 2.0], [8.0, 0.0, 2.0]);
    let map = bake(&level(cliff), &Settings::new(Agent::new().walking_only().drop(30.0)).seed(from));
    let path = PathBuilder::new().build(&map, &map.route(from, to).unwrap()).unwrap();
    let mut unit = PathIterator::new(path, 3.0).unwrap();
    let mut falling = 0;
    while !unit.has_arrived() {
        let pose = unit.advance(0.01).unwrap();
        assert!(pose.position[1] > 29.99 || pose.position[0] >= 5.3, "{pose:?}");
        falling += u32::from(pose.hint == Hint::Fall);
    }
    assert!(falling > 100, "it fell for {falling} frames");
}

#[test]
fn a_pit_is_jumped_along_a_corridor_that_the_body_only_just_fits() {
    for width in [0.72, 0.85, 1.0, 1.3] {
        let floors = Builder::new().floor([0.0, -2.0], [5.0, 2.0], 0.0).floor([6.6, -2.0], [12.0, 2.0], 0.0);
        let walls = floors
            .block([2.0, -3.0, width / 2.0], [10.0, 5.0, 2.0])
            .block([2.0, -3.0, -2.0], [10.0, 5.0, -width / 2.0]);
        expect(&walls, &Agent::new(), [[1.0, 0.0, 0.0], [11.0, 0.0, 0.0]], JUMP);
    }
}

#[test]
fn a_body_jumps_from_corner_to_corner() {
    for (apart, expected) in [(0.5, JUMP), (1.3, JUMP), (1.5, None)] {
        let slabs = Builder::new().floor([0.0; 2], [4.0; 2], 0.0).floor([4.0 + apart; 2], [9.0; 2], 0.0);
        expect(&slabs, &Agent::new(), [[2.0, 0.0, 2.0], [7.0, 0.0, 7.0]], expected);
    }
}

#[test]
fn a_cat_jumps_from_open_floor_onto_a_table_that_is_low_enough() {
    let cat = Agent::new().radius(0.12).height(0.35).step(0.1).jump_height(1.0).jump_distance(1.0).drop(2.0);
    for (side, top, expected) in [(2.0, 0.5, JUMP), (0.4, 0.75, JUMP), (1.0, 0.98, JUMP), (1.0, 1.05, None)] {
        let table = Builder::new().floor([-2.5; 2], [2.5; 2], 0.0).floor([-side / 2.0; 2], [side / 2.0; 2], top);
        expect(&table, &cat, [[-2.0, 0.0, 0.0], [0.0, top, 0.0]], expected);
    }
}

#[test]
fn a_person_jumps_from_the_middle_of_a_slope_onto_a_balcony() {
    let slope = Builder::new().ramp([0.0; 3], [12.0, 9.0, 0.0], 12.0).floor([1.0, -1.0], [3.0, 1.0], 4.3);
    expect(&slope, &Agent::new(), [[8.0, 6.0, 0.0], [2.0, 4.3, 0.0]], JUMP);
}

#[test]
fn a_body_lands_under_a_ledge_that_it_could_also_land_on() {
    let start = Builder::new().block([0.0, -4.0, 0.0], [4.0, 0.0, 4.0]);
    let ledges = start.floor([5.9, 0.0], [10.0, 4.0], 0.5).floor([5.7, 0.0], [10.0, 4.0], -2.8);
    expect(&ledges, &Agent::new(), [[2.0, 0.0, 2.0], [8.0, -2.8, 2.0]], JUMP);
}

#[test]
fn nobody_hops_beside_a_doorway() {
    let mut random = Random::new(3);
    for _ in 0..200 {
        let (width, depth, degrees) =
            (random.between(0.65, 1.6), random.between(0.05, 1.5), random.between(0.0, 360.0));
        let lintel = if random.chance(0.5) { 2.1 } else { 3.9 };
        let rooms = Builder::new().floor([-4.0; 2], [4.0; 2], 0.0);
        let mut rooms = rooms.doorway([-4.0, 0.0, 0.0], [4.0, 4.0, depth], [0.0, width], lintel);
        if random.chance(0.5) {
            // The door is in a corner.
            rooms = rooms.wall([width + 0.05, 0.0, -4.0], [width + 0.05, 0.0, 4.0], 4.0, 0.0);
        }
        let map =
            bake(&level(rooms.turned(degrees)), &Settings::new(Agent::new()).seed(turn([0.0, 0.0, -2.0], degrees)));
        let leaps = map.portals().filter(|portal| portal.action() != "walk").count();
        assert_eq!(leaps, 0, "a door {width} wide and {depth} deep at {degrees} degrees");
    }
}
