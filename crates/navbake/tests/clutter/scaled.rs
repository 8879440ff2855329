//! A level and its body in other units.

use navbake::{Agent, Baked, Level, Settings};
use navfixtures::Builder;

use crate::scene::{Body, Scene};

/// Bakes a scene, and a bumpy field beside it, with every length multiplied by `scale`.
fn bake_scaled(scene: &Scene, scale: f32) -> Baked {
    let Body { radius, height, step, jump_height, jump_distance, drop } = scene.body;
    let bumps = |x: f32, z: f32| 0.1 * height * (x / radius / 3.0).sin() * (z / radius / 4.0).cos();
    let field = Builder::new().terrain([25.0 * radius, 0.0], [45.0 * radius, 20.0 * radius], radius, bumps);
    let triangles = scene.level().triangles().chain(field.triangles()).collect::<Vec<_>>();
    let triangles: Vec<_> = triangles.iter().map(|it| it.map(|corner| corner.map(|along| along * scale))).collect();
    let walker = Agent::new().radius(radius * scale).height(height * scale).step(step * scale);
    let agent = walker.jump_height(jump_height * scale).jump_distance(jump_distance * scale).drop(drop * scale);
    let settings = Settings::new(agent).everywhere(true).threads(1);
    navbake::bake(&Level::from_triangles(&triangles).unwrap(), &settings).unwrap()
}

/// The outline of every sector and the ends of the middle flight of every leap, divided by `scale`.
fn shapes(baked: &Baked, scale: f32) -> [Vec<Vec<[f32; 3]>>; 2] {
    let map = navcore::Map::from_bytes(baked.bytes().to_vec()).unwrap();
    let unscaled = |point: [f32; 3]| point.map(|along| along / scale);
    let outlines = map.sectors().map(|sector| sector.outline().map(unscaled).collect());
    let leaps = map.portals().filter(|portal| portal.action() != "walk");
    let ends = |arc: Vec<[f32; 3]>| vec![unscaled(arc[0]), unscaled(arc[arc.len() - 1])];
    [outlines.collect(), leaps.map(|leap| ends(leap.crossing(0.5))).collect()]
}

/// A power of two changes no rounding, so any difference comes from a length that is not the agent's.
#[test]
fn scaling_by_a_power_of_two_gives_exactly_the_same_sectors_and_leaps() {
    let mut leaps = 0;
    for seed in crate::seeds(30) {
        let scene = Scene::random(seed);
        let expected = shapes(&bake_scaled(&scene, 1.0), 1.0);
        leaps += expected[1].len();
        for scale in [1.0 / 128.0, 128.0] {
            assert!(shapes(&bake_scaled(&scene, scale), scale) == expected, "scene {seed}, scaled by {scale}");
        }
    }
    assert!(leaps > 0);
}

#[test]
fn centimetres_give_the_same_ground_and_about_as_many_portals_as_metres() {
    let mut portals = [0; 2];
    for seed in crate::seeds(30) {
        let scene = Scene::random(seed);
        let metres = bake_scaled(&scene, 1.0);
        let centimetres = bake_scaled(&scene, 100.0);
        let ratio = centimetres.area() / metres.area() / 1e4;
        assert!((0.99..1.01).contains(&ratio), "scene {seed} has {ratio} times the area");
        portals[0] += metres.portal_count();
        portals[1] += centimetres.portal_count();
    }
    assert!(portals[0].abs_diff(portals[1]) <= portals[0] / 50, "{portals:?}");
}
