//! Routes with rounded corners.

use navcore::{Map, PathBuilder, PathIterator};
use navfixtures::Builder;
use proptest::prelude::*;

use crate::common::{apart, for_scenes, level, map, routes, walker};

/// A yard with a wall from (10, 0) to (10, 12), and another `room` beyond its tip.
fn hairpin(room: f32) -> Map<'static> {
    let yard =
        Builder::new().floor([0.0; 2], [20.0, 12.0 + room], 0.0).wall([10.0, 0.0, -1.0], [10.0, 0.0, 12.0], 3.0, 0.0);
    map(&level(&yard), &walker().seed([8.0, 0.0, 2.0]))
}

/// The least turning radius on the way round the hairpin, from the distance walked and the angle turned.
fn tightest(map: &Map<'_>, radius: f32) -> f32 {
    let route = map.route([8.0, 0.0, 2.0], [12.0, 0.0, 2.0]).unwrap();
    let mut unit =
        PathIterator::new(PathBuilder::new().turning_radius(radius).build(map, &route).unwrap(), 1.0).unwrap();
    let poses: Vec<_> = unit.every(0.25).unwrap().collect();
    poses.windows(2).map(|pair| 0.25 / apart(pair[0].heading, pair[1].heading)).fold(f32::MAX, f32::min)
}

#[test]
fn a_curve_has_the_chosen_radius_where_there_is_room() {
    for radius in [1.0, 2.0] {
        let found = tightest(&hairpin(8.0), radius);
        assert!((0.85 * radius..1.1 * radius).contains(&found), "{found} for {radius}");
    }
}

#[test]
fn a_curve_tightens_where_there_is_no_room() {
    let corridor = Builder::new().floor([0.0; 2], [10.0, 1.2], 0.0).floor([8.8, 1.2], [10.0, 10.0], 0.0);
    let map = map(&level(&corridor), &walker().seed([1.0, 0.0, 0.6]));
    let mut route = map.route([1.0, 0.0, 0.6], [9.4, 0.0, 9.0]).unwrap();
    route.curve(&map, 5.0, None).unwrap();
    assert!(route.corners().len() > 8 && route.corners().all(|[x, _, z]| z >= 0.3 && x <= 9.7));
}

#[test]
fn a_curve_sets_off_the_way_that_the_unit_faces() {
    let map = hairpin(8.0);
    let mut route = map.route([5.0, 0.0, 10.0], [5.0, 0.0, 2.0]).unwrap();
    route.curve(&map, 1.5, Some([0.0, 0.0, 1.0])).unwrap();
    let furthest = route.corners().map(|corner| corner[2]).fold(0.0, f32::max);
    assert!((furthest - 11.5).abs() < 0.02, "{furthest}");
}

#[test]
fn a_curve_stays_in_the_sectors_and_its_heading_never_jumps() {
    for_scenes(32, |scene| {
        let map = map(&scene.level(), &scene.jumping());
        for (index, route) in routes(&map, 12).iter().enumerate() {
            let builder = PathBuilder::new().turning_radius([0.5, 1.5, 6.0][index % 3]);
            let mut unit =
                PathIterator::new(builder.build_facing(&map, route, [0.6, 0.0, -0.8]).unwrap(), 1.0).unwrap();
            let mut last = unit.pose();
            prop_assert!(apart(last.heading, [0.6, 0.0, -0.8]) < 1e-5);
            for pose in unit.every(0.0005).unwrap().take(40_000) {
                prop_assert!(apart(pose.heading, last.heading) < 0.3, "{last:?} then {pose:?}");
                last = pose;
                if pose.hint == navcore::Hint::Walk {
                    let near = map.sector(pose.sector.unwrap()).unwrap().nearest(pose.position);
                    prop_assert!(apart(near, pose.position) < 0.01, "{pose:?} is beside {near:?}");
                    prop_assert!((near[1] - pose.position[1]).abs() < scene.step + 0.1, "{pose:?} is off {near:?}");
                }
            }
        }
        Ok(())
    });
}
