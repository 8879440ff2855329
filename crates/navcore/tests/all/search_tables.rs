//! The default query and its tables, held to the exact search.

use navbake::{Agent, Area, Rebake, Settings};
use navcore::{BadInput, Filter, LiveMaps, Map, OffMeshLink, PathError, Route, Search, Volume};
use navfixtures::{Builder, Random};

use crate::common::{apart, closing, find, level, map, walker};
use crate::search_work::{WOOD, YARD, places, without_tables, work};

/// What `docs/search.md` promises: a route costs at most this many times the exact one, plus so many agent heights.
const BOUND: [f32; 2] = [1.2, 1.0];

/// Returns both costs, unless both searches refuse the trip.
fn compare(map: &Map<'_>, filter: &Filter, [from, to]: [[f32; 3]; 2], scene: &str) -> Option<[f32; 2]> {
    let [own, exact] = [false, true].map(|is_exact| {
        let mut route = Route::new();
        Search::new().set_exact(is_exact).find(map, from, to, filter, &mut route).map(|()| route)
    });
    assert_eq!(own.as_ref().err(), exact.as_ref().err(), "{scene}: {from:?} to {to:?}");
    let [own, exact] = [own.ok()?, exact.ok()?];
    let sectors: Vec<_> = own.sectors().collect();
    for (pair, portal) in sectors.windows(2).zip(own.portals()) {
        let is_exit = |sector| map.sector(sector).unwrap().portals().any(|exit| exit.id() == portal);
        assert!(is_exit(pair[0]), "{scene}: {from:?} to {to:?} takes a portal that its sector lacks");
    }
    let costs = [own.cost(map, filter), exact.cost(map, filter)];
    let most = BOUND[0] * costs[1] + BOUND[1] * map.agent_height();
    assert!(costs[0] <= most, "{scene}: {from:?} to {to:?} costs {costs:?}");
    Some(costs)
}

fn anywhere(random: &mut Random) -> [f32; 3] {
    [random.between(0.5, 39.5), 0.0, random.between(0.5, 39.5)]
}

fn wall(random: &mut Random) -> Builder {
    let wall = Builder::new().wall([0.0; 3], [random.between(3.0, 14.0), 0.0, 0.0], 3.0, 0.3);
    wall.turned(random.between(0.0, 360.0)).moved(anywhere(random))
}

#[test]
fn under_random_changes_it_agrees_with_the_exact_search() {
    for seed in 0..std::env::var("NAVBAKE_SCENES").map_or(12, |count| count.parse().unwrap()) {
        let mut random = Random::new(seed);
        // The two floors are joined only by jumps, if the body can make any, or by links.
        let floors = Builder::new().floor([0.0; 2], [40.0, 30.0], 0.0).floor([0.0, 31.0], [40.0; 2], 0.0);
        let mut parts: Vec<Builder> = (0..16).map(|_| wall(&mut random)).collect();
        let whole = |parts: &[Builder]| level(&parts.iter().cloned().fold(floors.clone(), Builder::with));
        let body = if seed % 2 == 0 { Agent::new() } else { Agent::new().walking_only() };
        let door = Area::in_box("door", [19.8, -1.0, 5.0], [20.2, 2.0, 35.0]);
        let settings = Settings::new(body).everywhere(true).threads(1).area(door);
        let mut maps = LiveMaps::new([map(&whole(&parts), &settings)]).unwrap();
        let (mut filter, mut added) = (Filter::new(), Vec::new());
        let (mut sums, mut found) = ([0.0; 2], 0);
        for step in 0..14 {
            let at = anywhere(&mut random);
            let below = [at[0], -0.5, at[2]];
            match random.below(9) {
                0 => _ = filter.close(&maps[0], "door").unwrap(),
                1 => _ = filter.open(&maps[0], "door").unwrap(),
                2 => added.push(maps.add_obstacle(&Volume::cylinder(at, random.between(0.3, 4.0), 2.0)).unwrap()),
                3 => {
                    let cost = [0.5, 3.0, 8.0][random.below(3)];
                    let ground = Volume::cuboid(below, [1.0, 0.0, 0.4], [9.0, 4.0], 2.0);
                    added.push(maps.add_area(&format!("costs {cost}"), &ground, cost).unwrap());
                }
                4 | 5 => {
                    let (name, to) = (format!("link {step}"), anywhere(&mut random));
                    let cost = apart(at, to) * [0.1, 1.0, 1.2][random.below(3)];
                    let link = OffMeshLink::new(&name, "fly", at, to).cost(cost).two_way(random.chance(0.5));
                    added.extend(maps.add_link(&link));
                }
                6 => {
                    let corners = parts.swap_remove(random.below(parts.len())).triangles().concat();
                    let [low, high] = [f32::min, f32::max].map(|pick| {
                        corners.iter().fold(corners[0], |most, at| [0, 1, 2].map(|axis| pick(most[axis], at[axis])))
                    });
                    let patch = Rebake::new(&maps, 0, &settings, low, high).levels(&[&whole(&parts)]).unwrap();
                    maps.apply(0, patch.bytes()).unwrap();
                }
                7 if !added.is_empty() => maps.remove(added.swap_remove(random.below(added.len()))).unwrap(),
                _ => maps.set_search_tables(0, maps[0].search_tables_builder().finish()).unwrap(),
            }
            for _ in 0..12 {
                let trip = [anywhere(&mut random), anywhere(&mut random)];
                if let Some(costs) = compare(&maps[0], &filter, trip, &format!("seed {seed}, step {step}")) {
                    sums = [sums[0] + costs[0], sums[1] + costs[1]];
                    found += 1;
                }
            }
        }
        assert!(found > 30 && sums[0] < 1.01 * sums[1], "seed {seed}: {sums:?} in {found} trips");
    }
}

fn trips() -> impl Iterator<Item = [[f32; 3]; 2]> {
    places(60).zip(places(120).skip(60)).map(|(from, to)| [from, to])
}

fn total_work(map: &Map<'_>) -> u32 {
    trips().map(|trip| work(map, trip, &Filter::new()).1).sum()
}

#[test]
fn a_smaller_budget_gives_coarser_tables_and_routes_that_are_still_good() {
    let mut map = without_tables(&WOOD);
    assert!(map.search_tables().is_none());
    let full = WOOD.search_tables().unwrap().byte_len();
    for most_bytes in [0, 200_000, full * 9 / 10] {
        let tables = map.search_tables_builder().most_bytes(most_bytes.max(40_000)).finish();
        assert!(tables.byte_len() <= most_bytes.max(40_000), "{tables:?} for {most_bytes}");
        map.set_search_tables(tables).unwrap();
        assert!(trips().all(|trip| compare(&map, &Filter::new(), trip, "the wood").is_some()));
    }
}

#[test]
fn leaps_are_obeyed_by_tables_that_count_them_both_ways() {
    let mut random = Random::new(5);
    let mut ground = Builder::new().floor([0.0; 2], [40.0; 2], 0.0).block([5.0, 0.0, 5.0], [35.0, 2.5, 12.0]);
    ground = ground.ramp([20.0, 0.0, 20.0], [20.0, 2.5, 12.0], 2.0);
    ground =
        (0..14).fold(ground, |ground, _| ground.with(wall(&mut random).mapped(|[x, y, z]| [x, y, 24.0 + z / 3.0])));
    let mut map = map(&level(&ground), &Settings::new(Agent::new()).seed([1.0, 0.0, 1.0]));
    let mut most_bytes = map.search_tables().unwrap().byte_len();
    while most_bytes > 5_000 {
        most_bytes = most_bytes * 4 / 5;
        map.set_search_tables(map.search_tables_builder().most_bytes(most_bytes).finish()).unwrap();
        let [below, above] = [[8.0, 0.0, 2.0], [30.0, 2.5, 8.0]];
        let [up, down] = [[below, above], [above, below]].map(|trip| compare(&map, &Filter::new(), trip, "a ledge"));
        assert!(up.unwrap()[0] > 1.3 * down.unwrap()[0]);
    }
}

#[test]
fn tables_that_are_renewed_in_slices_or_on_a_thread_are_the_same_and_spare_work() {
    let mut maps = LiveMaps::new([&*WOOD]).unwrap();
    for [x, _, z] in places(200).skip(120) {
        maps.add_obstacle(&Volume::cylinder([x + 1.5, 0.0, z], 0.3, 2.0)).unwrap();
    }
    let before = total_work(&maps[0]);
    let (mut sliced, whole) = (maps[0].search_tables_builder(), maps[0].search_tables_builder());
    let whole = std::thread::spawn(|| whole.finish()).join().unwrap();
    assert!((0..).take_while(|_| !sliced.run(5_000)).count() > 10);
    let mut other = maps.clone();
    maps.set_search_tables(0, whole).unwrap();
    other.set_search_tables(0, sliced.finish()).unwrap();
    assert!(2 * total_work(&maps[0]) < before);
    for [from, to] in trips() {
        assert!(maps[0].route(from, to).unwrap().corners().eq(other[0].route(from, to).unwrap().corners()));
    }
}

#[test]
fn links_that_save_nothing_cost_no_search_and_one_that_does_is_taken() {
    let mut maps = LiveMaps::new([&*WOOD]).unwrap();
    for (n, [x, _, z]) in places(100).enumerate() {
        maps.add_link(&OffMeshLink::new(&n.to_string(), "vault", [x, 0.0, z], [x, 0.0, z + 2.0]).cost(3.0)).unwrap();
    }
    assert!(total_work(&maps[0]) < total_work(&WOOD) * 3 / 2);
    let far = [87.3, 0.0, 87.3];
    maps.add_link(&OffMeshLink::new("pad", "teleport", YARD, far).cost(50.0)).unwrap();
    let mut filter = Filter::new();
    let near = [45.3, 0.0, 60.3];
    assert!(find(&maps[0], YARD, near, &filter).unwrap().cost(&maps[0], &filter) > 70.0);
    filter.set_cost(&maps[0], "pad", 1.0).unwrap();
    assert!(find(&maps[0], YARD, near, &filter).unwrap().cost(&maps[0], &filter) < 55.0);
}

#[test]
fn with_only_landmarks_links_that_save_little_slow_no_search_and_a_teleporter_is_still_taken() {
    let mut map = without_tables(&WOOD);
    map.set_search_tables(map.search_tables_builder().most_bytes(200_000).finish()).unwrap();
    let mut maps = LiveMaps::new([&map]).unwrap();
    for (n, [x, _, z]) in places(30).enumerate() {
        maps.add_link(&OffMeshLink::new(&n.to_string(), "vault", [x, 0.0, z], [x, 0.0, z + 2.0]).cost(1.95)).unwrap();
    }
    let [before, after] = [&map, &maps[0]].map(total_work);
    assert!(after < 3 * before, "{after} against {before}");
    maps.add_link(&OffMeshLink::new("pad", "teleport", YARD, [87.3, 0.0, 87.3]).cost(1.0)).unwrap();
    assert!(trips().all(|trip| compare(&maps[0], &Filter::new(), trip, "a teleporter").is_some()));
    assert!(compare(&maps[0], &Filter::new(), [YARD, [45.3, 0.0, 60.3]], "a teleporter").unwrap()[0] < 55.0);
}

#[test]
fn the_tables_of_another_bake_are_refused() {
    let mut other = map(&level(&Builder::new().floor([0.0; 2], [4.0; 2], 0.0)), &walker().seed([2.0, 0.0, 2.0]));
    let tables = WOOD.search_tables().unwrap().clone();
    assert_eq!(other.set_search_tables(tables), Err(BadInput::OtherMap("search tables")));
}

/// A strip 40 m long, where 10 to 20 m is a swamp that costs 10, and a gate is at 30 m.
fn swamp() -> Map<'static> {
    let swamp = Area::in_box("swamp", [10.0, -1.0, -1.0], [20.0, 2.0, 9.0]).cost(10.0);
    let gate = Area::in_box("gate", [30.0, -1.0, -1.0], [30.5, 2.0, 9.0]);
    map(
        &level(&Builder::new().floor([0.0; 2], [40.0, 8.0], 0.0)),
        &walker().seed([2.0, 0.0, 4.0]).area(swamp).area(gate),
    )
}

#[test]
fn a_route_knows_its_cost() {
    let (map, mut filter) = (swamp(), Filter::new());
    let route = map.route([8.0, 0.0, 4.0], [35.0, 0.0, 4.0]).unwrap();
    assert!((route.cost(&map, &filter) - 117.0).abs() < 3.0);
    filter.set_cost(&map, "swamp", 1.0).unwrap();
    assert!((route.cost(&map, &filter) - 27.0).abs() < 1e-3);
    let mut maps = LiveMaps::new([&map]).unwrap();
    maps.add_obstacle(&Volume::cylinder([25.0, 0.0, 7.0], 0.3, 2.0)).unwrap();
    assert!((route.cost(&maps[0], &filter) - 27.0).abs() < 1e-3);
    maps.add_obstacle(&Volume::cylinder([25.0, 0.0, 4.0], 0.3, 2.0)).unwrap();
    let invalid =
        [route.cost(&maps[0], &filter), route.cost(&map, &closing(&map, "gate")), Route::new().cost(&map, &filter)];
    assert_eq!(invalid, [f32::INFINITY; 3]);
}

#[test]
fn a_range_by_cost_holds_just_the_places_whose_routes_cost_no_more() {
    let (map, mut random, centre) = (swamp(), Random::new(3), [8.0, 0.0, 4.0]);
    let mut doubled = Filter::new();
    doubled.set_cost(&map, "swamp", 1.0).unwrap().set_cost_function(|stretch| 2.0 * stretch.cost());
    for (filter, points) in
        [(Filter::new(), 12.0), (Filter::new(), 110.0), (closing(&map, "gate"), 500.0), (doubled, 30.0)]
    {
        let mut search = Search::new();
        let range = search.surroundings_by_cost(&map, centre, points, &filter).unwrap();
        for _ in 0..300 {
            let place = map.locate([random.between(0.5, 39.5), 0.0, random.between(0.5, 7.5)]).unwrap();
            let cost = find(&map, centre, place.position(), &filter).map(|route| route.cost(&map, &filter));
            match (range.distance_to(&place), cost) {
                (Some(own), Ok(cost)) => {
                    assert!(own <= points && (own - cost).abs() < 0.1 * cost + 0.1, "{own} {cost}")
                }
                (None, Ok(cost)) => assert!(1.1 * cost + 0.1 > points, "{place:?} costs {cost}"),
                (own, Err(error)) => assert_eq!((own, error), (None, PathError::Unreachable)),
            }
        }
        let mut seed = 1;
        assert!((0..50).all(|_| range.distance_to(&range.random_place(&mut seed)).is_some()));
    }
}
