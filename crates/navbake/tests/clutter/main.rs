//! Tight places and jumps: families of sizes and angles, and random clutter held to slow oracles.
//!
//! `NAVBAKE_SCENES` asks for more scenes or trips than the quick run has, and `NAVBAKE_FIRST_SCENE` for others.

mod abler;
mod everywhere;
mod leaps;
mod narrows;
mod rebakes;
mod scaled;
mod scene;
mod solid;
mod weaker;
mod why;

use navbake::{Level, Settings};
use navcore::Map;
use navfixtures::Builder;

use scene::Scene;

/// The seeds of the scenes to try, of which there are `quick` unless more are asked for.
fn seeds(quick: u64) -> std::ops::Range<u64> {
    let setting = |name: &str| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let first = setting("NAVBAKE_FIRST_SCENE").unwrap_or(0);
    first..first + setting("NAVBAKE_SCENES").unwrap_or(quick)
}

fn bake(level: &Level, settings: &Settings) -> Map<'static> {
    let baked = navbake::bake(level, &settings.clone().threads(1)).unwrap();
    Map::from_bytes(baked.bytes().to_vec()).unwrap()
}

fn level(builder: Builder) -> Level {
    Level::from_triangles(&builder.triangles()).unwrap()
}

/// What is wrong with the bake of a scene, and how many islands the oracle leapt to.
fn faults(scene: &Scene) -> (Vec<String>, usize) {
    let islands = weaker::reached(scene);
    let Some(start) = islands.first().map(|first| first.stands[first.stands.len() / 2]) else { return (Vec::new(), 0) };
    let seed = scene.in_level(start.at, start.height);
    let map = match navbake::bake(&scene.level(), &Settings::new(scene.body.agent()).seed(seed).threads(1)) {
        Ok(baked) => Map::from_bytes(baked.bytes().to_vec()).unwrap(),
        Err(error) => return (vec![format!("lost the start, {start:?}: {error}")], 0),
    };
    let start = map.locate(seed).unwrap();
    let is_lost = |stand: &weaker::Stand| {
        let point = scene.in_level(stand.at, stand.height);
        !map.sectors().map(|sector| sector.nearest(point)).any(|near| {
            solid::distance([near[0], near[2]], [point[0], point[2]]) <= 2.0 * scene.body.radius
                && (near[1] - point[1]).abs() <= 1.3 * scene.body.step
                && map.connects(&start, &map.locate(near).unwrap()).unwrap()
        })
    };
    let lost = islands.iter().find_map(|island| {
        let stand = weaker::sparse(&island.stands).into_iter().step_by(3).find(is_lost)?;
        Some(format!("lost {stand:?} of {} places, by way of {:?}", island.stands.len(), island.leap))
    });
    let broken = navbake::check_invariants(&map).first().map(ToString::to_string);
    ([lost, abler::false_way(scene, &map), broken].into_iter().flatten().collect(), islands.len() - 1)
}

#[test]
fn a_bake_reaches_all_that_a_weaker_body_can_and_nothing_that_an_abler_one_cannot() {
    let mut leaps = 0;
    let mut failures = 0;
    for seed in seeds(120) {
        let scene = Scene::random(seed);
        let (faults, islands) = faults(&scene);
        leaps += islands;
        failures += usize::from(!faults.is_empty());
        faults.iter().for_each(|fault| println!("scene {seed}: {fault}\n  {:?}", scene.body));
        if seeds(120).count() == 1 {
            println!("turned {}", scene.degrees);
            scene.solids.iter().for_each(|solid| println!("{solid:?}"));
        }
    }
    println!("{} scenes, {leaps} islands leapt to, {failures} scenes with a fault", seeds(120).count());
    assert_eq!(failures, 0);
    assert!(leaps >= seeds(120).count(), "the oracle made only {leaps} leaps");
}

fn assert_faultless(seeds: &[u64]) {
    for &seed in seeds {
        assert_eq!(faults(&Scene::random(seed)).0, [""; 0], "scene {seed}");
    }
}

#[test]
fn ground_behind_a_pinch_that_no_passage_fits_is_reached_by_a_leap() {
    assert_faultless(&[400, 1058, 2692, 3025, 3994, 4088, 4915]);
}

#[test]
fn a_landing_that_only_a_few_slanting_lines_lead_to_is_found() {
    assert_faultless(&[210, 479, 1230, 1534, 2173, 2937, 3959, 4792]);
}

#[test]
fn a_jump_that_must_start_on_a_kerb_or_a_bump_is_found() {
    assert_faultless(&[702, 2042, 4479]);
}

#[test]
fn a_leap_aslant_past_a_wall_is_found() {
    assert_faultless(&[1328, 1652, 2797]);
}
