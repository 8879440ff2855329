//! The oracle itself, against answers that follow from geometry.

use navbake::{PlainChecker, bake_with};
use navcore::{Map, PathError};
use navfixtures::Builder;

use crate::common::{Replay, level, walker};

fn ground() -> Builder {
    Builder::new().floor([-4.0; 2], [4.0; 2], 0.0)
}

/// Whether the default person walks along X, from -2 on the ground to 2 at `height`, and back.
fn crosses(builder: Builder, height: f32) -> bool {
    let level = level(&builder);
    let plain = PlainChecker::new(&level);
    let (mut oracle, from, to) = (Replay::new(&plain, &walker()), [-2.0, 0.0, 0.0], [2.0, height, 0.0]);
    let there = oracle.walks(from, to);
    assert_eq!(there, oracle.walks(to, from), "a walk works both ways");
    there
}

#[test]
fn an_edge_is_walked_up_to_the_step_and_no_higher() {
    let kerb = |height: f32| crosses(ground().block([0.0, 0.0, -4.0], [4.0, height, 4.0]), height);
    assert!(kerb(0.4));
    assert!(!kerb(0.42));
}

#[test]
fn a_slope_is_walked_up_to_the_limit_and_a_low_steep_face_is_a_step() {
    let bank = |run: f32, rise: f32| {
        crosses(ground().ramp([0.0; 3], [run, rise, 0.0], 8.0).floor([run, -4.0], [4.0, 4.0], rise), rise)
    };
    assert!(bank(1.0, 1.0));
    assert!(!bank(1.0, 1.1));
    assert!(bank(0.2, 0.35));
}

#[test]
fn a_slot_narrower_than_half_the_radius_is_not_an_edge() {
    let slot =
        |width: f32| crosses(Builder::new().floor([-4.0; 2], [0.0, 4.0], 0.0).floor([width, -4.0], [4.0; 2], 0.0), 0.0);
    assert!(slot(0.14));
    assert!(!slot(0.2));
}

#[test]
fn the_body_keeps_its_radius_from_edges_and_thin_walls() {
    let ledge = |aside: f32| crosses(Builder::new().floor([-4.0; 2], [4.0, aside], 0.0), 0.0);
    let wall = |aside: f32| crosses(ground().wall([0.0, 0.0, aside], [0.0, 0.0, 4.0], 2.0, 0.0), 0.0);
    assert!(ledge(0.31) && wall(0.31));
    assert!(!ledge(0.29) && !wall(0.29));
}

#[test]
fn the_body_needs_its_headroom() {
    let beam = |height: f32| crosses(ground().floor([0.0, -4.0], [0.1, 4.0], height), 0.0);
    assert!(beam(1.81));
    assert!(!beam(1.79));
}

#[test]
fn triangles_kilometres_wide_are_ground() {
    assert!(crosses(Builder::new().floor([-2000.0; 2], [2000.0; 2], 0.0).turned(17.0), 0.0));
}

#[test]
fn a_bake_climbs_stairs_and_stops_at_a_wall() {
    let room = Builder::new().floor([0.0; 2], [6.0, 2.0], 0.0).wall([1.5, 0.0, 0.0], [1.5, 0.0, 2.0], 2.0, 0.0);
    let level = level(&room.stairs([3.0, 0.0, 1.0], [4.5, 1.0, 1.0], 2.0, 5).block([4.5, 0.0, 0.0], [6.0, 1.0, 2.0]));
    let baked = bake_with(&PlainChecker::new(&level), &walker().everywhere(true).seed([0.7, 0.0, 1.0])).unwrap();
    let map = Map::from_bytes(baked.bytes()).unwrap();
    assert!(map.route([2.2, 0.0, 1.0], [5.3, 1.0, 1.0]).is_ok());
    assert_eq!(map.route([2.2, 0.0, 1.0], [0.7, 0.0, 1.0]).err(), Some(PathError::Unreachable));
}
