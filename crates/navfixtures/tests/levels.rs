//! The keep and the city are what their documentation says.

use navfixtures::keep::*;
use navfixtures::{CITY_START, Point, Triangle, city};

/// The heights at which an upright line through a point meets the triangles.
fn surfaces(triangles: &[Triangle], [x, _, z]: Point) -> Vec<f32> {
    let area = |a: Point, b: Point| (a[2] - z) * (b[0] - x) - (a[0] - x) * (b[2] - z);
    let height = |&[a, b, c]: &Triangle| {
        let parts = [area(b, c), area(c, a), area(a, b)];
        let whole: f32 = parts.iter().sum();
        let inside = whole.abs() > 1e-4 && parts.iter().all(|part| part / whole >= 0.0);
        inside.then(|| (parts[0] * a[1] + parts[1] * b[1] + parts[2] * c[1]) / whole)
    };
    triangles.iter().filter_map(height).collect()
}

fn has_ground_and_headroom(triangles: &[Triangle], place: Point) -> bool {
    let above: Vec<f32> = surfaces(triangles, place).iter().map(|y| y - place[1]).collect();
    above.iter().any(|y| y.abs() < 0.01) && !above.iter().any(|y| (0.01..1.8).contains(y))
}

#[test]
fn the_keep_on_disk_is_the_one_that_the_builder_makes() {
    let on_disk = include_str!("../../../fixtures/keep.obj");
    assert!(on_disk.lines().eq(keep().obj().lines()), "fixtures/keep.obj is stale; run `cargo run -p navfixtures`");
}

#[test]
fn every_named_place_in_the_keep_has_ground_and_headroom() {
    let triangles = keep().triangles();
    let castle = [COURTYARD, HALL, CHAMBER, ROOF, SPIRAL_FOOT, WALL_WALK, OUTSIDE_GATE, POSTERN];
    let country = [BRIDGE, ROAD, TUNNEL, HILLTOP, WEST_OF_SWAMP, EAST_OF_SWAMP];
    let leaps = [BEFORE_GAP, BEYOND_GAP, LEDGE, BELOW_LEDGE];
    let portals = [LIFT_BOTTOM, LIFT_SHAFT, LIFT_TOP, LADDER_FOOT, LADDER_TOP, TELEPORTER, SHRINE];
    for place in [&castle[..], &country, &leaps, &portals].concat() {
        assert!(has_ground_and_headroom(&triangles, place), "{place:?}");
    }
}

#[test]
fn the_gap_is_a_metre_and_a_half_wide() {
    let triangles = keep().triangles();
    let [x, y, z] = BEFORE_GAP;
    let decimetres = (0..50).map(|index| [x, y, z - 0.05 - 0.1 * index as f32]);
    assert_eq!(decimetres.filter(|&place| !has_ground_and_headroom(&triangles, place)).count(), 15);
}

#[test]
fn a_city_of_any_size_fills_its_square_and_no_more() {
    for side in [12.0, 30.0, 77.0, 158.0] {
        let triangles = city(side, 1).triangles();
        for axis in [0, 2] {
            let values = triangles.iter().flatten().map(|corner| corner[axis]);
            assert_eq!((values.clone().reduce(f32::min), values.reduce(f32::max)), (Some(0.0), Some(side)));
        }
        assert!(has_ground_and_headroom(&triangles, CITY_START));
    }
}

#[test]
fn a_city_has_about_eleven_triangles_to_ten_square_metres() {
    let density = city(500.0, 1).triangles().len() as f32 / (500.0 * 500.0);
    assert!((1.0..1.2).contains(&density), "{density}");
}

#[test]
fn a_city_depends_on_its_seed_alone() {
    assert!(city(100.0, 1) == city(100.0, 1));
    assert!(city(100.0, 1) != city(100.0, 2));
}
