//! Ground that lies over other ground.

use navcore::{Map, PathError};
use navfixtures::{Builder, turn};

use crate::common::{apart, level, map, walker};

/// Ground, and a deck 2 m over its far half, with a ramp up from (2, 0, 1) to (6, 2, 1).
fn deck() -> Builder {
    let ground = Builder::new().floor([0.0; 2], [12.0, 8.0], 0.0);
    ground.floor([6.0, 0.0], [12.0, 8.0], 2.0).ramp([2.0, 0.0, 1.0], [6.0, 2.0, 1.0], 2.0)
}

fn deck_map() -> Map<'static> {
    map(&level(&deck()), &walker().seed([1.0, 0.0, 5.0]))
}

#[test]
fn a_point_is_located_on_the_floor_under_it_even_when_the_one_above_is_nearer() {
    let map = deck_map();
    for (height, floor) in [(0.0, 0.0), (1.4, 0.0), (2.0, 2.0), (3.0, 2.0)] {
        let found = map.locate([9.0, height, 5.0]).unwrap().position();
        assert!((found[1] - floor).abs() < 0.05, "from {height}: {found:?}");
    }
}

#[test]
fn the_way_to_the_storey_above_is_by_the_ramp() {
    let route = deck_map().route([9.0, 0.0, 5.0], [9.0, 2.0, 5.0]).unwrap();
    // The ramp's side is low enough to step onto only where x is under 2.8.
    assert!(route.corners().any(|corner| corner[0] < 2.8));
}

#[test]
fn a_unit_tracked_by_its_head_stays_on_its_own_storey() {
    let map = deck_map();
    let mut unit = map.locate([1.0, 0.0, 5.0]).unwrap();
    for tick in 0..100 {
        unit = map.track(&unit, [1.0 + 0.1 * tick as f32, 1.95, 5.0]).unwrap();
        assert!(unit.position()[1].abs() < 0.05, "{:?}", unit.position());
    }
}

#[test]
fn a_unit_is_tracked_up_every_turn_of_a_spiral() {
    // Three turns, of 2.4 m and 16 treads each.
    let tower = Builder::new().floor([-5.0; 2], [5.0; 2], 0.0).spiral([0.0; 3], [0.8, 3.0], 7.2, 1080.0, 48);
    let map = map(&level(&tower), &walker().seed([4.0, 0.0, 4.0]));
    let mut unit = map.locate(turn([2.0, 0.0, 0.0], -20.0)).unwrap();
    for degrees in (1..1060).step_by(4).map(|degrees| degrees as f32) {
        let tread = (degrees / 22.5).ceil() * 0.15;
        let head = turn([2.0, tread + 1.8, 0.0], degrees);
        unit = map.track(&unit, head).unwrap();
        let feet = unit.position();
        assert!(apart(feet, head) < 0.01 && (feet[1] - tread).abs() < 0.2, "at {degrees} degrees: {feet:?}");
    }
}

#[test]
fn a_roof_that_no_seed_reaches_is_baked_only_with_everywhere() {
    let level = level(&Builder::new().floor([0.0; 2], [12.0; 2], 0.0).block([4.0, 0.0, 4.0], [8.0, 5.0, 8.0]));
    let (street, roof) = ([1.0, 0.0, 1.0], [6.0, 5.0, 6.0]);
    assert!(matches!(map(&level, &walker().seed(street)).route(street, roof), Err(PathError::OffMap { .. })));
    let everywhere = map(&level, &walker().everywhere(true));
    assert_eq!(everywhere.route(street, roof).err(), Some(PathError::Unreachable));
    assert!(everywhere.route([5.0, 5.0, 5.0], roof).is_ok());
}

#[test]
fn the_feet_keep_their_radius_from_the_eaves_of_a_steep_roof() {
    let roof = level(&Builder::new().ramp([0.0, 3.0, 0.0], [4.0, 6.5, 0.0], 6.0));
    let [low, _] = map(&roof, &walker().seed([2.0, 4.75, 0.0])).bounds();
    assert!(low[0] >= 0.3, "{low:?}");
}

#[test]
fn a_point_over_the_head_is_not_taken_for_the_floor_beneath() {
    for height in [0.9, 1.8, 180.0] {
        let scale = height / 1.8;
        let agent = navbake::Agent::new().walking_only().height(height).radius(0.3 * scale).step(0.4 * scale);
        let yard = Builder::new().floor([0.0; 2], [8.0 * scale; 2], 0.0);
        let above = |heights: f32| [4.0 * scale, heights * height, 4.0 * scale];
        let map = map(&level(&yard), &navbake::Settings::new(agent).seed(above(0.0)));
        assert!(map.locate(above(0.98)).is_ok());
        assert!(matches!(map.locate(above(1.02)), Err(PathError::OffMap { .. })));
    }
}
