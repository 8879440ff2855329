//! An accelerated query gives as good an answer as an ordinary one, whatever has happened since it was built.

use std::sync::LazyLock;

use navbake::{Agent, Settings};
use navcore::{Accelerator, BadInput, Filter, LiveMaps, Map, OffMeshLink, PathError, Route, Search, Volume};
use navfixtures::{Builder, keep};

use crate::common::{closing, level, map, walker};
use crate::search_work::{WOOD, YARD, places};

const BUDGET: usize = 4_000_000;
static ACCELERATOR: LazyLock<Accelerator> = LazyLock::new(|| Accelerator::new(&WOOD, BUDGET).unwrap());

/// Checks each answer against the ordinary one, and counts the routes that go through other sectors.
fn compare(accelerator: &Accelerator, map: &Map<'_>, filter: &Filter, places: &[[f32; 3]]) -> usize {
    let (mut search, mut own, mut ordinary) = (Search::new(), Route::new(), Route::new());
    let mut differing = 0;
    for (&from, &to) in places.iter().zip(&places[1..]) {
        let answer = accelerator.find(&mut search, map, from, to, filter, &mut own);
        assert_eq!(answer, search.find(map, from, to, filter, &mut ordinary), "{from:?} to {to:?}");
        if answer.is_ok() {
            assert!(own.is_valid(map, filter), "{from:?} to {to:?}");
            assert!(own.length() <= 1.2 * ordinary.length(), "{from:?} to {to:?}: {own:?}");
            assert_eq!(own.corners().last(), ordinary.corners().last());
            let sectors: Vec<_> = own.sectors().collect();
            for (portal, pair) in own.portals().zip(sectors.windows(2)) {
                assert!(map.sector(pair[0]).unwrap().portals().any(|exit| exit.id() == portal));
                assert!(map.portal(portal).unwrap().sectors().contains(&pair[1]));
            }
            differing += usize::from(!own.sectors().eq(ordinary.sectors()));
        }
    }
    differing
}

fn live_wood() -> LiveMaps {
    LiveMaps::new([Map::from_bytes(WOOD.to_bytes().unwrap()).unwrap()]).unwrap()
}

#[test]
fn long_routes_come_from_the_fields_and_are_near_the_shortest() {
    assert!((BUDGET / 2..=BUDGET).contains(&ACCELERATOR.byte_len()));
    assert!(compare(&ACCELERATOR, &WOOD, &Filter::new(), &places(400).collect::<Vec<_>>()) > 50);
}

#[test]
fn a_door_that_closes_later_is_obeyed() {
    let trips: Vec<_> = places(50).flat_map(|place| [place, YARD]).collect();
    compare(&ACCELERATOR, &WOOD, &closing(&WOOD, "gate"), &trips);
}

#[test]
fn obstacles_and_costly_ground_that_come_later_are_gone_round() {
    let trips: Vec<_> = places(300).collect();
    let wall = Volume::cuboid([45.0, 0.0, 38.0], [1.0, 0.0, 0.0], [0.4, 80.0], 2.0);
    let mut maps = live_wood();
    for [x, y, z] in places(40) {
        maps.add_obstacle(&Volume::cuboid([x + 1.0, y, z], [1.0, 0.0, 1.0], [1.0, 1.0], 2.0)).unwrap();
    }
    assert!(compare(&ACCELERATOR, &maps[0], &Filter::new(), &trips) > 10);
    maps.add_obstacle(&wall).unwrap();
    compare(&ACCELERATOR, &maps[0], &Filter::new(), &trips);
    let mut maps = live_wood();
    maps.add_area("fire", &wall, 1.0).unwrap();
    compare(&ACCELERATOR, &maps[0], &closing(&maps[0], "fire"), &trips);
}

#[test]
fn a_short_cut_that_comes_later_is_taken() {
    let mut maps = live_wood();
    maps.add_link(&OffMeshLink::new("gate of the sky", "teleport", [3.3, 0.0, 3.3], [87.3, 0.0, 87.3]).cost(1.0))
        .unwrap();
    let mut route = Route::new();
    ACCELERATOR
        .find(&mut Search::new(), &maps[0], [0.3, 0.0, 9.3], [81.3, 0.0, 87.3], &Filter::new(), &mut route)
        .unwrap();
    assert!(route.portals().any(|portal| maps[0].portal(portal).unwrap().action() == "teleport"));
}

#[test]
fn one_way_leaps_and_forbidden_actions_are_obeyed() {
    let keep = map(&level(&navfixtures::keep()), &Settings::new(Agent::new()).seed(keep::COURTYARD));
    let corners: Vec<_> = keep.sectors().map(|sector| sector.outline().next().unwrap()).collect();
    let trips: Vec<_> = (0..2000).map(|n| corners[n * n % 9973 % corners.len()]).collect();
    let accelerator = Accelerator::new(&keep, BUDGET).unwrap();
    let mut grounded = Filter::new();
    grounded.forbid(&keep, "jump").unwrap();
    for filter in [Filter::new(), grounded] {
        compare(&accelerator, &keep, &filter, &trips);
    }
}

#[test]
fn with_no_memory_it_is_an_ordinary_search() {
    let empty = Accelerator::new(&WOOD, 0).unwrap();
    assert_eq!((empty.byte_len(), compare(&empty, &WOOD, &Filter::new(), &places(20).collect::<Vec<_>>())), (0, 0));
}

#[test]
fn another_map_is_refused_and_so_is_building_on_a_changed_one() {
    let floor = map(&level(&Builder::new().floor([0.0; 2], [9.0; 2], 0.0)), &walker().seed([1.0, 0.0, 1.0]));
    let answer = ACCELERATOR.find(&mut Search::new(), &floor, [1.0; 3], [2.0; 3], &Filter::new(), &mut Route::new());
    assert_eq!(answer, Err(PathError::BadInput(BadInput::OtherMap("accelerator"))));
    let mut maps = live_wood();
    maps.add_obstacle(&Volume::cuboid([6.3, 0.0, 6.3], [1.0, 0.0, 0.0], [1.0, 1.0], 2.0)).unwrap();
    assert!(Accelerator::new(&maps[0], BUDGET).is_err());
}
