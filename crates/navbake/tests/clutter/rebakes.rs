//! Solids come and go in random clutter, and the patched map is held to a fresh bake and to the oracle for false ways.

use navbake::{Level, Rebake, Settings, check_invariants};
use navcore::{LiveMaps, Map};
use navfixtures::Random;

use crate::scene::Scene;
use crate::{abler, seeds, solid, weaker};

/// A place of a fresh bake that the patched map does not reach, or come within two radii of.
fn lost(scene: &Scene, patched: &Map<'_>, fresh: &Map<'_>, seed: [f32; 3]) -> Option<[f32; 3]> {
    let start = patched.locate(seed).unwrap();
    let corners = fresh.sectors().flat_map(|sector| sector.outline());
    corners.into_iter().find(|&point| {
        !patched.sectors().map(|sector| sector.nearest(point)).any(|near| {
            solid::distance([near[0], near[2]], [point[0], point[2]]) <= 2.0 * scene.body.radius
                && (near[1] - point[1]).abs() <= 1.3 * scene.body.step
                && patched.connects(&start, &patched.locate(near).unwrap()).unwrap()
        })
    })
}

/// The first fault of a run of rebakes, and how many were made.
fn run(seed: u64) -> (Option<String>, usize) {
    let mut scene = Scene::random(seed);
    let mut random = Random::new(seed);
    let Some(start) = weaker::reached(&scene).first().map(|first| first.stands[first.stands.len() / 2]) else {
        return (None, 0);
    };
    let start = scene.in_level(start.at, start.height);
    let agent = if seed.is_multiple_of(3) { scene.body.agent().walking_only() } else { scene.body.agent() };
    let settings = Settings::new(agent).seed(start).threads(1);
    let bake = |level: &Level| Some(Map::from_bytes(navbake::bake(level, &settings).ok()?.bytes().to_vec()).unwrap());
    let mut maps = LiveMaps::new(bake(&scene.level())).unwrap();
    let mut absent = Vec::new();
    for count in 0..6 {
        let moved = if scene.solids.len() > 1 && (absent.is_empty() || random.chance(0.5)) {
            absent.push(scene.solids.remove(1 + random.below(scene.solids.len() - 1)));
            absent.last()
        } else {
            scene.solids.extend((!absent.is_empty()).then(|| absent.remove(random.below(absent.len()))));
            scene.solids.last()
        };
        let [min, max] = crate::level(moved.unwrap().build().turned(scene.degrees)).bounds();
        let level = scene.level();
        let Some(fresh) = bake(&level) else { return (None, count) };
        let patch = Rebake::new(&maps, 0, &settings, min, max).levels(&[&level]).unwrap();
        maps.apply(0, patch.bytes()).unwrap();
        let fault = (check_invariants(&maps[0]).first().map(ToString::to_string))
            .or_else(|| abler::false_way(&scene, &maps[0]))
            .or_else(|| lost(&scene, &maps[0], &fresh, start).map(|point| format!("lost {point:?}")));
        if let Some(fault) = fault {
            return (Some(format!("scene {seed}, rebake {count}, from {min:?} to {max:?}: {fault}")), count);
        }
    }
    (None, 6)
}

#[test]
fn a_run_of_rebakes_reaches_what_a_fresh_bake_does_and_makes_no_false_way() {
    let (faults, counts): (Vec<_>, Vec<_>) = seeds(30).map(run).unzip();
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(counts.iter().sum::<usize>() > 4 * counts.len());
}

fn assert_faultless(seeds: &[u64]) {
    seeds.iter().for_each(|&seed| assert_eq!(run(seed).0, None));
}

#[test]
fn a_leap_near_the_limit_outlasts_a_rebake_beside_it() {
    assert_faultless(&[92, 310, 514]);
}

#[test]
fn a_leap_that_starts_on_the_border_of_a_replaced_sector_is_kept() {
    assert_faultless(&[286, 520]);
}

#[test]
fn a_narrow_way_out_of_new_ground_is_followed_past_the_window() {
    assert_faultless(&[588]);
}
