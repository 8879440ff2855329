//! Orders that cannot be met, for a planner and a walker.

use navbake::Area;
use navcore::behaviour::{Status, Walker};
use navcore::{Character, Filter, Map, Motor, PathBuilder, PathError, Planner};
use navfixtures::Builder;

use crate::common::{apart, closing, level, map, walker};
use crate::obstacles::{EAST, WEST};

/// A yard with a gate right across it, from x = 9 to 11.
fn gated() -> Map<'static> {
    let gate = Area::in_box("gate", [9.0, -1.0, -1.0], [11.0, 2.0, 7.0]);
    map(&level(&Builder::new().floor([0.0; 2], [20.0, 6.0], 0.0)), &walker().seed(WEST).area(gate))
}

/// Where it is after some seconds.
fn play(unit: &mut Walker, map: &Map<'_>, filter: &Filter, seconds: u32) -> [f32; 3] {
    let mut planner = Planner::new();
    for _ in 0..30 * seconds {
        planner.run(map, 100);
        unit.update(map, filter, &mut planner, 1.0 / 30.0).unwrap();
    }
    unit.path().pose().position
}

#[test]
fn a_planner_gives_each_request_the_nearest_point_on_its_own_side() {
    let map = gated();
    let shut = closing(&map, "gate");
    let mut planner = Planner::new();
    let whole = planner.request(WEST, EAST, &shut);
    let partial = [(WEST, EAST, 9.0), (EAST, WEST, 11.0), ([3.0, 0.0, 1.0], EAST, 9.0)]
        .map(|(from, to, end)| (planner.request_partial(from, to, &shut), end));
    let open = planner.request_partial(WEST, EAST, &Filter::new());
    planner.run(&map, 1000);
    assert!(matches!(planner.take(whole), Some(Err(PathError::Unreachable))));
    assert!(!planner.take(open).unwrap().unwrap().is_partial());
    for (ticket, end) in partial {
        let route = planner.take(ticket).unwrap().unwrap();
        assert!(route.is_partial() && apart(route.corners().last().unwrap(), [end, 0.0, 3.0]) < 0.05);
    }
}

#[test]
fn a_walker_goes_as_near_as_it_can_and_on_when_the_gate_opens() {
    let map = gated();
    let mut unit = Walker::new(&map, WEST, 3.0, PathBuilder::new()).unwrap();
    unit.set_partial(true);
    unit.go_to(EAST).unwrap();
    assert!(apart(play(&mut unit, &map, &closing(&map, "gate"), 4), [9.0, 0.0, 3.0]) < 0.05);
    assert_eq!(unit.status(), Status::Blocked);
    assert!(apart(play(&mut unit, &map, &Filter::new(), 4), EAST) < 0.01);
}

#[test]
fn a_walker_that_a_gate_shuts_on_leaves_by_the_near_side_unless_told_to_stay() {
    let map = gated();
    for (escapes, end) in [(true, 9.0), (false, 9.8)] {
        let mut unit = Walker::new(&map, [9.8, 0.0, 3.0], 3.0, PathBuilder::new()).unwrap();
        if !escapes {
            unit.set_escaping(false);
        }
        unit.go_to(EAST).unwrap();
        assert!((play(&mut unit, &map, &closing(&map, "gate"), 4)[0] - end).abs() < 0.1);
        assert_eq!(unit.status(), Status::Blocked);
    }
}

#[test]
fn a_character_that_a_gate_shuts_on_heads_out_unless_told_to_stay() {
    let map = gated();
    let shut = closing(&map, "gate");
    for escapes in [true, false] {
        let mut feet = [9.8, 0.0, 3.0];
        let mut unit = Character::new(&map, feet, Motor::new(3.0, 5.0, 9.81).unwrap()).unwrap();
        unit.set_escaping(escapes);
        let mut planner = Planner::new();
        for _ in 0..60 {
            feet[0] += unit.update(&map, &shut, &mut planner, feet, true, 0.05).unwrap()[0] * 0.05;
            planner.run(&map, 100);
        }
        assert!(if escapes { feet[0] < 9.05 } else { feet[0] == 9.8 }, "{feet:?}");
    }
}
