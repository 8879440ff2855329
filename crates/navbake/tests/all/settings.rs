//! Axes, distance from the origin, bounds and threads.

use navbake::{Up, bake};
use navcore::PathError;
use navfixtures::{Builder, CITY_START, Point, city};

use crate::common::{level, map, walker};

/// Bakes a wall to walk round and a kerb to step onto, with every point passed through `place`.
fn assert_same_walk(up: Up, place: impl Fn(Point) -> Point) {
    let yard = Builder::new().floor([0.0; 2], [10.0; 2], 0.0).wall([5.0, 0.0, 0.0], [5.0, 0.0, 6.0], 3.0, 0.0);
    let yard = yard.block([7.0, 0.0, 0.0], [10.0, 0.3, 10.0]).mapped(&place);
    let (from, to) = (place([2.0, 0.0, 2.0]), place([8.0, 0.3, 2.0]));
    let route = map(&level(&yard), &walker().up(up).seed(from)).route(from, to).unwrap();
    // Each end is 5 m from the end of the wall, and keeping a radius from that adds 0.57 m.
    assert!((10.5..11.3).contains(&route.length()), "{}", route.length());
    let end = route.corners().next_back().unwrap();
    assert!((0..3).all(|axis| (end[axis] - to[axis]).abs() < 0.1), "{end:?} is not {to:?}");
}

#[test]
fn answers_are_in_the_games_axes() {
    assert_same_walk(Up::Y, |point| point);
    assert_same_walk(Up::Z, |[x, y, z]| [x, -z, y]);
    assert_same_walk(Up::NegY, |[x, y, z]| [x, -y, -z]);
}

#[test]
fn a_level_30_km_from_the_origin_bakes_as_well_as_one_on_it() {
    assert_same_walk(Up::Y, |[x, y, z]| [x + 30_000.0, y + 2_000.0, z - 30_000.0]);
}

#[test]
fn bounds_keep_the_feet_inside_them() {
    let level = level(&Builder::new().floor([-100.0; 2], [100.0; 2], 0.0));
    let map = map(&level, &walker().seed([0.0; 3]).bounds([-5.0, -1.0, -3.0], [5.0, 1.0, 3.0]));
    let [low, high] = map.bounds();
    for (reached, limit) in [(-low[0], 5.0), (high[0], 5.0), (-low[2], 3.0), (high[2], 3.0)] {
        assert!((limit - 0.16..=limit + 0.001).contains(&reached), "{reached} is not within a cell of {limit}");
    }
    assert!(matches!(map.locate([8.0, 0.0, 0.0]), Err(PathError::OffMap { .. })));
}

#[test]
fn the_bytes_are_the_same_on_one_thread_and_on_four() {
    let level = level(&city(90.0, 1));
    let [one, four] = [1, 4].map(|threads| bake(&level, &walker().seed(CITY_START).threads(threads)).unwrap());
    assert!(one.bytes() == four.bytes());
}

#[test]
fn a_level_is_read_once_for_all_of_a_manifests_agents() {
    let folder = tempfile::tempdir().unwrap();
    let (source, manifest) = (folder.path().join("a.obj"), folder.path().join("navbake.toml"));
    std::fs::write(&source, navfixtures::Builder::new().floor([0.0; 2], [6.0; 2], 0.0).obj()).unwrap();
    let text = "[agent.a]\n[agent.b]\n[[level]]\nname = 'a'\nsource = 'a.obj'\nseeds = [[2, 0, 3]]\n";
    std::fs::write(&manifest, text).unwrap();
    let spoil_the_level = navbake::Batch::new().on_output(move |_| std::fs::write(&source, "").unwrap());
    assert_eq!(navbake::Manifest::read(manifest).unwrap().bake(&spoil_the_level).unwrap().len(), 2);
}
