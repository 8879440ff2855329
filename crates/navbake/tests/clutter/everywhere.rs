//! Baking everywhere puts no ground inside a scene's boxes, and keeps what a seed on one of them gives.

use navbake::{Level, Settings};
use navcore::Map;

use crate::scene::Scene;
use crate::seeds;

/// The middle of each sector, in the level.
fn middles(map: &Map<'_>) -> Vec<[f32; 3]> {
    let middle = |sector: navcore::Sector<'_>| {
        let count = sector.outline().len() as f32;
        sector.nearest([0, 1, 2].map(|axis| sector.outline().map(|corner| corner[axis]).sum::<f32>() / count))
    };
    map.sectors().map(middle).collect()
}

/// Whether the waist of a body that stands at a point of the level is in one of the boxes.
fn is_buried(scene: &Scene, point: [f32; 3]) -> bool {
    let (at, feet) = scene.in_scene(point);
    let waist = feet + scene.body.height / 2.0;
    scene.solids.iter().any(|solid| solid.distance(at) == 0.0 && (solid.bottom..solid.top).contains(&waist))
}

/// What is wrong with a bake of all the ground of a scene, whichever way its level is wound.
fn fault(scene: &Scene, level: &Level) -> Option<String> {
    let settings = Settings::new(scene.body.agent()).threads(1);
    let open = |baked: navbake::Baked| Map::from_bytes(baked.bytes().to_vec()).unwrap();
    let whole = navbake::bake(level, &settings.clone().everywhere(true)).ok().map(open);
    if let Some(point) = whole.iter().flat_map(middles).find(|&point| is_buried(scene, point)) {
        return Some(format!("ground inside a box, at {point:?}"));
    }
    let first = scene.solids[0];
    let seed = scene.in_level(first.centre, first.top);
    let walker = Settings::new(scene.body.agent().walking_only()).threads(1);
    // Baking everywhere leaves out islands of less than 16 square radii.
    let is_sizeable = |baked: &navbake::Baked| baked.area() > 20.0 * f64::from(scene.body.radius).powi(2);
    let seeded = open(navbake::bake(level, &walker.seed(seed)).ok().filter(is_sizeable)?);
    let is_kept = |point: [f32; 3]| whole.as_ref().is_some_and(|map| map.locate(point).is_ok());
    let lost = middles(&seeded).into_iter().find(|&point| !is_buried(scene, point) && !is_kept(point))?;
    Some(format!("lost the ground at {lost:?}"))
}

#[test]
fn baking_everywhere_keeps_the_ground_on_boxes_and_none_inside_them() {
    let mut failures = 0;
    for seed in seeds(150) {
        let scene = Scene::random(seed);
        if let Some(fault) = fault(&scene, &scene.level()) {
            println!("scene {seed}: {fault}");
            failures += 1;
        }
    }
    println!("{} scenes, {failures} with a fault", seeds(150).count());
    assert_eq!(failures, 0);
}

#[test]
fn so_does_baking_everywhere_with_clockwise_boxes() {
    let mut failures = 0;
    for seed in seeds(60) {
        let scene = Scene::random(seed);
        let reversed: Vec<_> = scene.level().triangles().map(|[a, b, c]| [a, c, b]).collect();
        if let Some(fault) = fault(&scene, &Level::from_triangles(&reversed).unwrap()) {
            println!("scene {seed}: {fault}\n{scene:?}");
            failures += 1;
        }
    }
    println!("{} clockwise scenes, {failures} with a fault", seeds(60).count());
    assert_eq!(failures, 0);
}
