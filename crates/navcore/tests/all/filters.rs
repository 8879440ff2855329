//! Closing and re-costing at run time.

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::{BadInput, Filter, Map, Route};
use navfixtures::{Builder, Random, turn};
use proptest::{prop_assert, prop_assert_eq};

use crate::common::{apart, between, closing, find, for_scenes, level, map, walker};

const FROM: [f32; 3] = [2.0, 0.0, 3.0];
const TO: [f32; 3] = [18.0, 0.0, 3.0];
const STRAIGHT: f32 = 16.0;
/// By the swamp's corners at (6, 8) and (14, 8).
const ROUND: f32 = 20.806;

fn swamp() -> Map<'static> {
    let swamp = Area::in_box("swamp", [6.0, -0.5, -1.0], [14.0, 2.0, 8.0]);
    map(&level(&Builder::new().floor([0.0; 2], [20.0; 2], 0.0)), &walker().seed(FROM).area(swamp))
}

#[track_caller]
fn assert_length(map: &Map<'_>, filter: &Filter, expected: f32) {
    let length = find(map, FROM, TO, filter).unwrap().length();
    assert!((length - expected).abs() < 0.02, "{length} is not {expected}");
}

#[test]
fn a_closed_area_is_walked_round_until_it_is_opened() {
    let map = swamp();
    let mut filter = closing(&map, "swamp");
    assert_length(&map, &filter, ROUND);
    assert_length(&map, filter.open(&map, "swamp").unwrap(), STRAIGHT);
    assert_eq!(filter.close(&map, "swam").err(), Some(BadInput::UnknownName("swam".into())));
}

#[test]
fn a_dear_area_is_crossed_only_while_that_is_cheaper() {
    let map = swamp();
    assert_length(&map, Filter::new().set_cost(&map, "swamp", 1.2).unwrap(), STRAIGHT);
    assert_length(&map, Filter::new().set_cost(&map, "swamp", 10.0).unwrap(), ROUND);
    assert!(Filter::new().set_cost(&map, "swamp", f32::NAN).is_err());
}

#[test]
fn a_cost_function_steers_routes() {
    let mut filter = Filter::new();
    filter.set_cost_function(|stretch| stretch.cost() * (1 + 9 * stretch.sector().named_areas().count()) as f32);
    assert_length(&swamp(), &filter, ROUND);
}

#[test]
fn a_route_is_valid_until_something_ahead_on_it_closes() {
    let map = swamp();
    let (route, closed) = (map.route(FROM, TO).unwrap(), closing(&map, "swamp"));
    assert!(route.is_valid(&map, Filter::new().set_cost(&map, "swamp", 99.0).unwrap()));
    assert!(!route.is_valid(&map, &closed));
    let mut steering = navcore::Steering::new(route).unwrap();
    assert!(!steering.is_valid(&map, &closed));
    steering.steer(&map, TO).unwrap();
    assert!(steering.is_valid(&map, &closed));
}

/// Points no more than a centimetre apart along a route, but not along its custom portals.
fn samples(map: &Map<'_>, route: &Route) -> Vec<[f32; 3]> {
    let mut legs = route.legs(map).unwrap();
    legs.retain(|leg| leg.motion() != "teleport");
    let along = |pair: &[[f32; 3]]| {
        let (from, to, count) = (pair[0], pair[1], (apart(pair[0], pair[1]) * 100.0) as u32 + 1);
        (0..=count).map(move |n| between(from, to, n as f32 / count as f32))
    };
    legs.iter().flat_map(|leg| leg.points().windows(2).flat_map(along)).collect()
}

/// A box as a centre, half its size and an angle.
type Block = ([f32; 3], [f32; 3], f32);

/// Whether a point is inside by more than corners and heights are rounded.
fn holds((centre, half, degrees): Block, point: [f32; 3]) -> bool {
    let local = turn([0, 1, 2].map(|axis| point[axis] - centre[axis]), -degrees);
    (0..3).all(|axis| local[axis].abs() < half[axis] - [0.01, 0.03, 0.01][axis])
}

#[test]
fn no_path_uses_anything_that_its_filter_has_closed() {
    for_scenes(24, |scene| {
        let (level, mut random) = (scene.level(), Random::new(scene.cell.to_bits().into()));
        let plain = map(&level, &scene.settings());
        let place = |random: &mut Random| {
            let sector = plain.sectors().nth(random.below(plain.sectors().len())).unwrap();
            sector.nearest([random.between(-5.0, 5.0), 0.0, random.between(-5.0, 5.0)])
        };
        let agent = Agent::new().radius(scene.radius).height(scene.height).step(scene.step).slope(scene.slope);
        let mut settings = Settings::new(agent).cell(scene.cell).everywhere(true).threads(1);
        let mut blocks = Vec::<Block>::new();
        for name in 0..5 {
            let (centre, degrees) = (place(&mut random), random.between(0.0, 360.0));
            let half = [random.between(0.2, 4.0), random.between(0.1, 2.0), random.between(0.0, 1.0).powi(2)];
            let [min, max] = [-1.0, 1.0].map(|sign| [0, 1, 2].map(|axis| centre[axis] + sign * half[axis]));
            let area = Area::in_box(name.to_string(), min, max).turn(degrees);
            settings = settings.area(area.cost(random.between(0.5, 3.0)));
            blocks.push((centre, half, degrees));
        }
        // The tip of a narrow passage may be too tight for an end, so a teleporter that is refused is left out.
        for name in 5..7 {
            let portal = CustomPortal::new(name.to_string(), "teleport", place(&mut random), place(&mut random));
            let tried = settings.clone().portal(portal.cost(1.0).two_way(random.chance(0.5)));
            settings = if navbake::bake(&level, &tried).is_ok() { tried } else { settings };
        }
        let map = map(&level, &settings);
        for _ in 0..30 {
            let (from, to, mut filter) = (place(&mut random), place(&mut random), Filter::new());
            prop_assert!(plain.route(from, to).is_err() || map.route(from, to).is_ok(), "{from:?} to {to:?} is cut");
            let closed: Vec<usize> =
                (0..7).filter(|name| random.chance(0.4) && filter.close(&map, &name.to_string()).is_ok()).collect();
            let forbidden = ["jump", "drop", "teleport", "nothing"][random.below(4)];
            let Ok(route) = find(&map, from, to, filter.forbid(&map, forbidden).unwrap()) else { continue };
            prop_assert!(route.is_valid(&map, &filter));
            for portal in route.portals().filter_map(|portal| map.portal(portal)) {
                prop_assert!(portal.action() != forbidden);
                prop_assert!(portal.name().is_none_or(|name| !closed.contains(&name.parse().unwrap())));
            }
            let is_closed =
                |point| closed.iter().filter_map(|&name| blocks.get(name)).any(|&block| holds(block, point));
            let trespass = samples(&map, &route).into_iter().find(|&point| is_closed(point));
            prop_assert_eq!(trespass, None, "from {:?} to {:?}, closing {:?} of {:?}", from, to, closed, blocks);
        }
        Ok(())
    });
}
