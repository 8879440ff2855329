//! The default search, its bounds, and the other questions that a search answers.

use std::sync::LazyLock;

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::{Filter, Map, PathError, Route, Search};
use navfixtures::{Builder, Random};

use crate::common::{apart, between, closing, find, level, map, middle, walker};
use crate::shortest::walked;

const WEST: [f32; 3] = [-19.0, 0.0, -19.0];
const EAST: [f32; 3] = [19.0, 0.0, 19.0];

/// Scattered walls, cut in two by a gate, with a road, a teleporter and a one-way slide.
static TOWN: LazyLock<Map<'static>> = LazyLock::new(|| {
    let (mut random, mut town) = (Random::new(1), Builder::new().floor([-20.0; 2], [20.0; 2], 0.0));
    for _ in 0..40 {
        let wall = Builder::new().wall([0.0; 3], [4.0, 0.0, 0.0], 3.0, 0.4).turned(random.between(0.0, 360.0));
        town = town.with(wall.moved([random.between(-14.0, 14.0), 0.0, random.between(-14.0, 14.0)]));
    }
    let settings = (walker().seed(WEST))
        .area(Area::in_box("gate", [0.0, -1.0, -21.0], [0.3, 2.0, 21.0]))
        .area(Area::in_box("door", [-21.0, -1.0, 2.0], [12.0, 2.0, 2.3]))
        .area(Area::in_box("road", [-21.0, -1.0, -8.0], [21.0, 2.0, -5.0]))
        .portal(CustomPortal::new("pad", "teleport", [-19.0, 0.0, 19.0], [19.0, 0.0, -19.0]).cost(2.0).two_way(true))
        .portal(CustomPortal::new("slide", "slide", WEST, EAST).cost(5.0));
    let map = map(&level(&town), &settings);
    assert!(map.portals().len() > 100, "too small to test a search");
    map
});

/// Seeded trips, each with some things closed.
fn trips(count: usize) -> impl Iterator<Item = ([f32; 3], [f32; 3], Filter)> {
    let plain = TOWN.sectors().filter(|sector| sector.named_areas().next().is_none() && sector.area() > 0.05);
    let (mut random, places) = (Random::new(2), plain.map(middle).collect::<Vec<_>>());
    (0..count).map(move |_| {
        let mut filter = Filter::new();
        for name in ["gate", "door", "pad", "slide"].into_iter().filter(|_| random.chance(0.5)) {
            filter.close(&TOWN, name).unwrap();
        }
        (places[random.below(places.len())], places[random.below(places.len())], filter)
    })
}

fn exact(from: [f32; 3], to: [f32; 3], filter: &Filter) -> Result<Route, PathError> {
    let mut route = Route::new();
    Search::new().set_exact(true).find(&TOWN, from, to, filter, &mut route).map(|()| route)
}

fn corners(route: Result<Route, PathError>) -> Result<Vec<[f32; 3]>, PathError> {
    route.map(|route| route.corners().collect())
}

/// What a route costs when the road and the pad have these costs.
fn cost(route: &Route, road: f32, pad: f32) -> f32 {
    let leg_cost = |leg: &navcore::Leg<'_>| match leg.motion() {
        "teleport" => pad,
        "slide" => 5.0,
        _ => (leg.points().windows(2))
            .flat_map(|pair| (0..200).map(move |step| (between(pair[0], pair[1], (step as f32 + 0.5) / 200.0), pair)))
            .map(|(at, pair)| apart(pair[0], pair[1]) / 200.0 * if (-8.0..-5.0).contains(&at[2]) { road } else { 1.0 })
            .sum(),
    };
    route.legs(&TOWN).unwrap().iter().map(leg_cost).sum()
}

#[test]
fn the_default_search_is_near_the_exact_one_and_agrees_on_what_can_be_reached() {
    let mut refused = 0;
    for (road, pad) in [(1.0, 2.0), (1.0, 0.0), (1.0, 30.0), (0.8, 2.0), (1.3, 2.0)] {
        for (from, to, mut filter) in trips(200) {
            filter.set_cost(&TOWN, "road", road).unwrap().set_cost(&TOWN, "pad", pad).unwrap();
            let (quick, exact) = (find(&TOWN, from, to, &filter), exact(from, to, &filter));
            assert_eq!(quick.as_ref().err(), exact.as_ref().err());
            assert_eq!(Search::new().is_reachable(&TOWN, from, to, &filter), Ok(exact.is_ok()));
            refused += usize::from(exact.is_err());
            let (Ok(quick), Ok(exact)) = (quick, exact) else { continue };
            let costs = [&quick, &exact].map(|route| cost(route, road, pad));
            assert!(quick.is_valid(&TOWN, &filter));
            assert!(costs[0] <= 1.15 * costs[1], "{from:?} to {to:?} at {road} and {pad}: {costs:?}");
        }
    }
    assert!(refused > 0);
}

#[test]
fn connects_is_a_breadth_first_search_and_a_trap_is_refused_before_any_search() {
    let (mut traps, mut search) = (0, Search::new());
    for seed in 0..4 {
        let (mut random, mut terraces) = (Random::new(seed), Builder::new());
        for [x, z] in (0..16).map(|n| [n % 4, n / 4].map(|cell| 3.0 * cell as f32)) {
            terraces = terraces.block([x, -1.0, z], [x + 3.0, 0.9 * random.below(6) as f32, z + 3.0]);
        }
        let map = map(&level(&terraces), &Settings::new(Agent::new()).everywhere(true));
        let places: Vec<_> = map.sectors().map(|sector| map.locate(middle(sector)).unwrap()).collect();
        for from in &places {
            let (mut reached, mut next) = (vec![from.sector()], 0);
            while let Some(&sector) = reached.get(next) {
                let beyond = map.sector(sector).unwrap().portals().flat_map(|portal| portal.sectors());
                beyond.for_each(|id| reached.extend((!reached.contains(&id)).then_some(id)));
                next += 1;
            }
            for to in &places {
                assert_eq!(map.connects(from, to), Ok(reached.contains(&to.sector())));
                if !reached.contains(&to.sector()) && map.connects(to, from) == Ok(true) {
                    // `begin` has no budget to spend.
                    let refusal = search.begin(&map, from.position(), to.position(), &Filter::new());
                    assert_eq!(refusal, Err(PathError::Unreachable));
                    traps += 1;
                }
            }
        }
    }
    assert!(traps > 0);
}

#[test]
fn slicing_at_any_budget_gives_the_same_route() {
    for (is_exact, allows_partial) in [(false, false), (false, true), (true, false), (true, true)] {
        let (mut search, mut route) = (Search::new(), Route::new());
        search.set_exact(is_exact).set_partial(allows_partial);
        for (from, to, filter) in trips(60) {
            let whole = corners(search.find(&TOWN, from, to, &filter, &mut route).map(|()| route.clone()));
            for budget in [1, 2, 7, 1000] {
                let sliced = search.begin(&TOWN, from, to, &filter).and_then(|()| {
                    while !search.resume(&TOWN, &filter, &mut { budget }, &mut route)? {}
                    Ok(route.clone())
                });
                assert_eq!(corners(sliced), whole);
            }
        }
    }
}

#[test]
fn a_partial_route_ends_as_near_as_can_be_reached() {
    let floors = Builder::new().floor([0.0; 2], [10.0; 2], 0.0).floor([20.0, 0.0], [30.0, 10.0], 0.0);
    let gate = Area::in_box("gate", [4.0, -1.0, -1.0], [8.0, 2.0, 11.0]);
    let map = map(&level(&floors), &walker().everywhere(true).area(gate));
    let (open, shut, edge) =
        (Filter::new(), closing(&map, "gate"), map.locate([10.0, 0.0, 5.0]).unwrap().position()[0]);
    let (mut search, mut route) = (Search::new(), Route::new());
    for is_exact in [false, true] {
        search.set_exact(is_exact).set_partial(true);
        for (x, filter, end) in
            [(25.0, &open, edge), (15.0, &open, edge), (9.0, &shut, 4.0), (6.0, &shut, 4.0), (9.0, &open, 9.0)]
        {
            search.find(&map, [1.0, 0.0, 1.0], [x, 0.0, 5.0], filter, &mut route).unwrap();
            assert!(apart(route.corners().last().unwrap(), [end, 0.0, 5.0]) < 0.02, "to {x}: {route:?}");
            assert_eq!(route.is_partial(), x != end);
        }
    }
}

#[test]
fn the_nearest_of_many_goals_is_the_one_that_trying_each_gives() {
    let (mut search, mut route, places) =
        (Search::new(), Route::new(), trips(64).map(|trip| trip.1).collect::<Vec<_>>());
    for (index, (from, _, filter)) in trips(60).enumerate() {
        let goals = [&[[99.0; 3]], &places[index..index + 4]].concat();
        let each = goals.iter().filter_map(|&goal| exact(from, goal, &filter).ok());
        let least = each.map(|route| walked(&TOWN, &route)).reduce(f64::min);
        match (search.find_nearest(&TOWN, from, &goals, &filter, &mut route), least) {
            (Ok(goal), Some(least)) => {
                assert!(apart(route.corners().last().unwrap(), goals[goal]) < 1e-3);
                assert!(walked(&TOWN, &route) <= 1.15 * least, "from {from:?}");
            }
            answers => assert_eq!(answers, (Err(PathError::Unreachable), None)),
        }
    }
}

#[test]
fn surroundings_have_the_distances_of_exact_routes() {
    let mut search = Search::new();
    for (from, _, filter) in trips(12) {
        let around = search.surroundings(&TOWN, from, 18.0, &filter).unwrap();
        for (_, to, _) in trips(60) {
            let (place, route) = (TOWN.locate(to).unwrap(), exact(from, to, &filter));
            match (around.distance_to(&place), route.map_or(f32::INFINITY, |route| walked(&TOWN, &route) as f32)) {
                (None, length) => assert!(length > 17.998, "{from:?} to {to:?} is {length}"),
                (Some(distance), length) => {
                    assert!((distance - length).abs() < 2e-3, "{from:?} to {to:?}: {distance}, {length}");
                    assert!(around.sectors().any(|(id, least)| id == place.sector() && least <= distance + 1e-3));
                }
            }
        }
        let mut seed = 1;
        for to in (0..20).map(|_| around.random_place(&mut seed).position()) {
            assert!(walked(&TOWN, &exact(from, to, &filter).unwrap()) < 18.002);
        }
    }
}

#[test]
fn random_places_are_even_by_area() {
    // The rug cuts the disc into sectors of unlike sizes.
    let rug = Area::in_box("rug", [1.0, -1.0, -1.0], [1.5, 1.0, 3.0]).turn(25.0);
    let map = map(&level(&Builder::new().floor([-9.0; 2], [9.0; 2], 0.0)), &walker().seed([0.0; 3]).area(rug));
    let (mut search, mut seed, mut counts) = (Search::new(), 7, [[0.0f32; 8]; 4]);
    let around = search.surroundings(&map, [0.0; 3], 5.0, &Filter::new()).unwrap();
    for [x, _, z] in (0..16_000).map(|_| around.random_place(&mut seed).position()) {
        assert!(x.hypot(z) < 5.001);
        let (ring, wedge) = ((x * x + z * z) / 25.0 * 4.0, z.atan2(x) / std::f32::consts::TAU * 8.0 + 4.0);
        counts[(ring as usize).min(3)][wedge as usize % 8] += 1.0;
    }
    // With 31 degrees of freedom, chance passes 61.1 once in a thousand times.
    let chi_square: f32 = counts.as_flattened().iter().map(|count| (count - 500.0).powi(2) / 500.0).sum();
    assert!(chi_square < 61.1, "{counts:?}");
}

#[test]
fn many_threads_share_one_map() {
    let answers = || Vec::from_iter(trips(100).map(|(from, to, filter)| corners(find(&TOWN, from, to, &filter))));
    let alone = answers();
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| assert_eq!(answers(), alone)))));
}

#[test]
fn bad_input_is_refused_and_the_search_still_works() {
    let (mut search, mut route, open) = (Search::new(), Route::new(), Filter::new());
    let is_bad = |error| matches!(error, Some(PathError::BadInput(_)));
    assert!(is_bad(search.resume(&TOWN, &open, &mut 9, &mut route).err()));
    for bad in [f32::NAN, f32::INFINITY].map(|x| [x, 0.0, 0.0]) {
        for (from, to, allows_partial) in [(bad, EAST, false), (WEST, bad, false), (WEST, bad, true)] {
            assert!(is_bad(search.set_partial(allows_partial).find(&TOWN, from, to, &open, &mut route).err()));
            assert!(is_bad(search.is_reachable(&TOWN, from, to, &open).err()));
            assert!(is_bad(search.find_nearest(&TOWN, from, &[EAST, to], &open, &mut route).err()));
        }
    }
    for distance in [-1.0, f32::NAN] {
        assert!(is_bad(search.surroundings(&TOWN, WEST, distance, &open).err()));
    }
    assert_eq!(search.find_nearest(&TOWN, WEST, &[], &open, &mut route), Err(PathError::Unreachable));
    let other = map(&level(&Builder::new().floor([0.0; 2], [4.0; 2], 0.0)), &walker().everywhere(true));
    search.begin(&TOWN, WEST, EAST, &open).unwrap();
    assert!(is_bad(search.resume(&other, &open, &mut 9, &mut route).err()));
    assert!(other.connects(&TOWN.locate(WEST).unwrap(), &TOWN.locate(EAST).unwrap()).is_err());
    assert_eq!(search.find(&TOWN, WEST, EAST, &open, &mut route), Ok(()));
}

#[test]
fn a_way_that_can_be_straight_is() {
    let pillar = |yard: Builder, n: u8| {
        let (x, z) = (5.0 + 7.0 * f32::from(n % 8), 4.0 + 7.0 * f32::from(n / 8));
        yard.block([x, 0.0, z], [x + 0.6, 3.0, z + 0.6])
    };
    let yard = (0..48).fold(Builder::new().floor([0.0; 2], [60.0, 44.0], 0.0), pillar).turned(45.0);
    let turned = |x: f32, z: f32| navfixtures::turn([x, 0.0, z], 45.0);
    let (map, mut random) = (map(&level(&yard), &walker().seed(turned(1.0, 2.0))), Random::new(1));
    let long = (1..430u16).map(|n| [turned(1.0, 2.0), turned(59.0, 0.5 + f32::from(n) / 10.0)]);
    // Along lanes that have no pillars, so that both ends are on the ground.
    let short = (0..2000).map(|_| [8.5, 22.5].map(|x| turned(x, random.between(10.0, 25.0))));
    for trips in [long.collect::<Vec<_>>(), short.collect()] {
        let mut clear = 0;
        for [start, goal] in trips {
            if !map.cast_ray(&map.locate(start).unwrap(), goal, &Filter::new()).unwrap().is_blocked() {
                assert!(map.route(start, goal).unwrap().length() < apart(start, goal) + 0.005, "{start:?} to {goal:?}");
                clear += 1;
            }
        }
        assert!(clear > 10);
    }
}

#[test]
fn a_sliced_search_heeds_a_door_that_shuts_while_it_is_under_way() {
    let gate = navbake::Area::in_box("gate", [3.0, -1.0, -1.0], [4.0, 2.0, 7.0]);
    let hall = navfixtures::Builder::new().floor([0.0; 2], [30.0, 6.0], 0.0).block([14.0, 0.0, 1.5], [16.0, 3.0, 4.5]);
    let map = crate::search_work::without_tables(&map(&level(&hall), &walker().seed([1.0, 0.0, 3.0]).area(gate)));
    let mut search = Search::new();
    let mut route = Route::new();
    search.begin(&map, [1.0, 0.0, 3.0], [28.0, 0.0, 3.0], &Filter::new()).unwrap();
    assert_eq!(search.resume(&map, &Filter::new(), &mut 3, &mut route), Ok(false));
    let shut = crate::common::closing(&map, "gate");
    assert_eq!(search.resume(&map, &shut, &mut 1000, &mut route), Err(PathError::Unreachable));
}
