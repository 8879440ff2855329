//! Jumps and drops that the flood finds. The default person clears 1 up, 2 across and 3 down.

use navbake::{Agent, PlainChecker, Settings};
use navcore::Map;
use navfixtures::{Builder, turn};
use proptest::prelude::*;

use crate::common::{Replay, apart, for_scenes, level, map};

const ANGLES: [f32; 7] = [0.0, 7.0, 30.0, 45.0, 101.0, 200.0, 313.0];

fn motions(map: &Map<'_>, from: [f32; 3], to: [f32; 3]) -> Option<String> {
    let legs = map.route(from, to).ok()?.legs(map).unwrap();
    Some(legs.iter().map(|leg| leg.motion()).collect::<Vec<_>>().join(" "))
}

/// Checks the way from (2, `heights[0]`, 2) to (9, `heights[1]`, 2) at every angle. Only the start is a seed.
#[track_caller]
fn expect(builder: Builder, agent: Agent, heights: [f32; 2], expected: Option<&str>) {
    for degrees in ANGLES {
        let [from, to] = [[2.0, heights[0], 2.0], [9.0, heights[1], 2.0]].map(|end| turn(end, degrees));
        let map = map(&level(&builder.clone().turned(degrees)), &Settings::new(agent.clone()).seed(from));
        assert_eq!(motions(&map, from, to).as_deref(), expected, "at {degrees} degrees");
    }
}

/// Two slabs with a gap that starts at x = 4.
fn gap(width: f32, [near, far]: [f32; 2]) -> Builder {
    Builder::new().block([0.0, -6.0, 0.0], [4.0, near, 4.0]).block([4.0 + width, -6.0, 0.0], [11.0, far, 4.0])
}

fn fence(height: f32) -> Builder {
    Builder::new().floor([0.0; 2], [11.0, 4.0], 0.0).block([5.0, 0.0, -1.0], [5.1, height, 5.0])
}

#[test]
fn a_gap_is_jumped_up_to_the_jump_distance_and_no_further() {
    expect(gap(1.97, [0.0; 2]), Agent::new(), [0.0; 2], Some("walk jump walk"));
    expect(gap(2.05, [0.0; 2]), Agent::new(), [0.0; 2], None);
}

#[test]
fn a_gap_is_jumped_up_to_higher_ground_and_down_to_lower() {
    expect(gap(1.5, [0.0, 0.8]), Agent::new(), [0.0, 0.8], Some("walk jump walk"));
    expect(gap(1.5, [0.0, -2.5]), Agent::new(), [0.0, -2.5], Some("walk jump walk"));
}

#[test]
fn a_fence_is_cleared_up_to_the_jump_height_and_no_higher() {
    expect(fence(0.98), Agent::new(), [0.0; 2], Some("walk jump walk"));
    expect(fence(1.05), Agent::new(), [0.0; 2], None);
}

#[test]
fn a_ledge_is_climbed_up_to_the_jump_height_and_no_higher() {
    expect(gap(0.0, [0.0, 1.0]), Agent::new(), [0.0, 1.0], Some("walk jump walk"));
    expect(gap(0.0, [0.0, 1.05]), Agent::new(), [0.0, 1.05], None);
}

#[test]
fn a_ledge_is_dropped_from_down_to_the_limit_even_by_a_body_that_cannot_jump() {
    for agent in [Agent::new(), Agent::new().jump_height(0.0).jump_distance(0.0)] {
        expect(gap(0.0, [3.0, 0.0]), agent.clone(), [3.0, 0.0], Some("walk drop walk"));
        expect(gap(0.0, [3.05, 0.0]), agent, [3.05, 0.0], None);
    }
    expect(gap(0.0, [8.0, 0.0]), Agent::new().drop(8.0), [8.0, 0.0], Some("walk drop walk"));
}

#[test]
fn a_drop_cannot_be_climbed_back() {
    let (top, bottom) = ([2.0, 2.0, 2.0], [9.0, 0.0, 2.0]);
    let map = map(&level(&gap(0.0, [2.0, 0.0])), &Settings::new(Agent::new()).seed(top));
    assert_eq!(map.route(bottom, top).err(), Some(navcore::PathError::Unreachable));
}

#[test]
fn a_low_ceiling_stops_a_jump_over_a_fence_but_not_across_a_gap() {
    let ceiling = |builder: Builder| builder.floor([-1.0; 2], [12.0, 5.0], 2.05);
    expect(ceiling(fence(0.7)), Agent::new(), [0.0; 2], None);
    expect(ceiling(gap(1.0, [0.0; 2])), Agent::new(), [0.0; 2], Some("walk jump walk"));
}

#[test]
fn a_thin_sheet_in_a_gap_stops_the_jump() {
    expect(gap(1.5, [0.0; 2]).wall([4.7, -3.0, -2.0], [4.7, -3.0, 6.0], 7.0, 0.0), Agent::new(), [0.0; 2], None);
}

#[test]
fn an_edge_is_one_portal_each_way_which_a_route_crosses_at_its_best_point() {
    let slabs = Builder::new().floor([0.0; 2], [4.0, 20.0], 0.0).floor([5.5, 0.0], [10.0, 20.0], 0.0);
    let map = map(&level(&slabs), &Settings::new(Agent::new()).seed([2.0, 0.0, 2.0]));
    assert_eq!(map.portals().len(), 2);
    for z in [1.0, 7.0, 19.0] {
        assert!(map.route([2.0, 0.0, z], [8.0, 0.0, z]).unwrap().length() < 6.01);
    }
}

#[test]
fn the_flood_carries_on_from_stone_to_stone() {
    let stone = |level: Builder, n: u8| {
        level.floor([3.0 * f32::from(n), 0.0], [3.0 * f32::from(n) + 1.6, 1.6], 0.5 * f32::from(n))
    };
    let map = map(&level(&(0..20).fold(Builder::new(), stone)), &Settings::new(Agent::new()).seed([0.8, 0.0, 0.8]));
    assert_eq!(motions(&map, [0.8, 0.0, 0.8], [57.8, 9.5, 0.8]).unwrap().matches("jump").count(), 19);
}

#[test]
fn nobody_jumps_a_thing_that_is_as_easily_walked_round() {
    let yard = Builder::new().floor([0.0; 2], [11.0, 4.0], 0.0).block([5.0, 0.0, 1.8], [5.4, 0.7, 2.2]);
    expect(yard, Agent::new(), [0.0; 2], Some("walk"));
}

#[test]
fn a_jump_beside_a_gate_is_kept_for_when_the_gate_is_closed() {
    let yard = Builder::new().floor([0.0; 2], [11.0, 3.0], 0.0).block([5.0, 0.0, 1.2], [5.1, 0.7, 4.0]);
    let gate = navbake::Area::in_box("gate", [4.9, -0.5, 0.0], [5.2, 2.0, 1.2]);
    let map = map(&level(&yard), &Settings::new(Agent::new()).seed([2.0, 0.0, 2.0]).area(gate));
    let (mut closed, mut route) = (navcore::Filter::new(), navcore::Route::new());
    closed.close(&map, "gate").unwrap();
    navcore::Search::new().find(&map, [2.0, 0.0, 2.0], [9.0, 0.0, 2.0], &closed, &mut route).unwrap();
    assert_eq!(route.legs(&map).unwrap()[1].motion(), "jump");
}

#[test]
fn every_baked_arc_is_clear_and_within_the_bodys_ability() {
    /// In metres: how far stored heights may be from the ground.
    const STORED: f32 = 0.09;
    let arcs = std::cell::Cell::new(0);
    for_scenes(48, |scene| {
        let (jump_height, jump_distance, drop) = (2.5 * scene.step, 5.0 * scene.radius, 1.5 * scene.height);
        let agent = scene.agent().jump_height(jump_height).jump_distance(jump_distance).drop(drop);
        let (level, settings) = (scene.level(), Settings::new(agent).cell(scene.cell).everywhere(true).threads(1));
        let (map, plain) = (map(&level, &settings), PlainChecker::new(&level));
        let mut oracle = Replay::new(&plain, &settings);
        let leaps = map.portals().filter(|portal| portal.action() != "walk");
        for (portal, share) in leaps.flat_map(|portal| [0.0, 0.137, 0.5, 0.811, 1.0].map(|share| (portal, share))) {
            let arc = portal.crossing(share);
            let (from, to) = (arc[0], arc[arc.len() - 1]);
            prop_assert!((-drop - STORED..=jump_height + STORED).contains(&(to[1] - from[1])), "{arc:?}");
            prop_assert!(arc.iter().all(|point| point[1] - from[1] <= jump_height + 0.5), "{arc:?}");
            prop_assert!(apart(from, to) <= jump_distance + 2.0 * scene.radius + 1.0, "{arc:?}");
            prop_assert!(portal.cost() > apart(from, to));
            for feet in arc.windows(2).map(|pair| [pair[0], pair[1]]) {
                let trunk = [scene.step.max(scene.radius / 2.0) + STORED, scene.height - STORED];
                prop_assert!(oracle.is_clear(feet, scene.radius, trunk), "the trunk, at {feet:?} of {arc:?}");
                let is_aloft = feet.iter().all(|&at| apart(at, from).min(apart(at, to)) > 2.0 * scene.radius);
                let legs = [STORED, scene.height / 2.0];
                prop_assert!(!is_aloft || oracle.is_clear(feet, scene.radius / 2.0, legs), "the legs, at {feet:?}");
            }
            arcs.set(arcs.get() + 1);
        }
        Ok(())
    });
    assert!(arcs.get() > 500, "only {} arcs were tried", arcs.get());
}

#[test]
fn jumps_give_the_same_bytes_on_any_number_of_threads() {
    let level = level(&navfixtures::city(90.0, 1));
    let bake = |threads| {
        navbake::bake(&level, &Settings::new(Agent::new()).seed(navfixtures::CITY_START).threads(threads)).unwrap()
    };
    assert!(bake(1).bytes() == bake(3).bytes());
}
