//! How much work a search does, counted in its own budget.

use std::sync::LazyLock;

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::behaviour::{Context, Flee, Status, Walker};
use navcore::{Filter, LiveMaps, Map, PathBuilder, PathError, Planner, Route, Search, Volume};
use navfixtures::{Builder, Random};

use crate::common::{apart, closing, find, level, map, walker};

pub(crate) const YARD: [f32; 3] = [-6.0, 0.0, 3.0];

/// A yard with the gate "gate", west of a wood of 900 pillars.
pub(crate) static WOOD: LazyLock<Map<'static>> = LazyLock::new(|| {
    let mut random = Random::new(1);
    let mut wood = Builder::new().floor([0.0; 2], [90.0; 2], 0.0).floor([-8.0, 1.0], [0.0, 5.0], 0.0);
    for n in 0..900 {
        let [x, z] = [n % 30, n / 30].map(|cell| 3.0 * cell as f32 + random.between(1.0, 1.8));
        wood = wood.block([x, 0.0, z], [x + 0.8, 3.0, z + 0.8]);
    }
    map(&level(&wood), &walker().seed(YARD).area(Area::in_box("gate", [-2.0, -1.0, 0.0], [-1.5, 2.0, 6.0])))
});

pub(crate) fn places(count: usize) -> impl Iterator<Item = [f32; 3]> {
    let mut random = Random::new(2);
    let mut along = move || 3.0 * (1 + random.below(29)) as f32 + 0.3;
    (0..count).map(move |_| [along(), 0.0, along()])
}

/// A copy on which every query that is not straight takes a search.
pub(crate) fn without_tables(map: &Map<'_>) -> Map<'static> {
    Map::from_bytes_without_search_tables(map.to_bytes().unwrap()).unwrap()
}

pub(crate) fn work(map: &Map<'_>, [from, to]: [[f32; 3]; 2], filter: &Filter) -> (Result<bool, PathError>, u32) {
    let (mut search, mut left) = (Search::new(), u32::MAX);
    search.begin(map, from, to, filter).unwrap();
    (search.resume(map, filter, &mut left, &mut Route::new()), u32::MAX - left)
}

#[test]
fn a_refusal_costs_as_much_as_the_smaller_side() {
    assert!(WOOD.sectors().len() > 2000);
    let mut blocked = LiveMaps::new([Map::from_bytes(WOOD.to_bytes().unwrap()).unwrap()]).unwrap();
    blocked.add_obstacle(&Volume::cuboid([-2.0, 0.0, 3.0], [1.0, 0.0, 0.0], [0.5, 6.0], 2.0)).unwrap();
    for (map, filter) in [(&*WOOD, closing(&WOOD, "gate")), (&blocked[0], Filter::new())] {
        for ends in places(20).flat_map(|place| [[place, YARD], [YARD, place]]) {
            let (answer, spent) = work(map, ends, &filter);
            assert!(answer == Err(PathError::Unreachable) && spent < 200, "{ends:?}: {answer:?} after {spent}");
        }
    }
}

#[test]
fn a_yard_whose_gate_is_closed_is_still_reached_by_a_leap_into_it() {
    // The way round the pillars is long enough for the flood from the goal to run out of ground.
    let mut wood = Builder::new().floor([0.0; 2], [60.0; 2], 0.0).floor([-8.0, 1.0], [0.0, 5.0], 0.0);
    for [x, z] in (0..361).map(|n| [n % 19, n / 19].map(|cell| 3.0 * cell as f32 + 2.0 + 0.1 * (n % 7) as f32)) {
        wood = wood.block([x, 0.0, z], [x + 0.8, 3.0, z + 0.8]);
    }
    let wood = level(&wood.floor([-6.0, 6.5], [0.0, 9.0], 0.0));
    let gate = || Area::in_box("gate", [-1.0, -1.0, 0.0], [0.3, 2.0, 5.5]);
    let hatch = CustomPortal::new("hatch", "crawl", [59.0, 0.0, 1.0], YARD).cost(500.0);
    for (settings, action) in [(Settings::new(Agent::new()), "jump"), (walker().portal(hatch), "crawl")] {
        let map = map(&wood, &settings.seed(YARD).area(gate()));
        let mut filter = closing(&map, "gate");
        let route = find(&map, [59.0, 0.0, 59.0], YARD, &filter).unwrap();
        assert!(route.legs(&map).unwrap().iter().any(|leg| leg.motion() == action));
        filter.forbid(&map, action).unwrap();
        assert_eq!(find(&map, [59.0, 0.0, 59.0], YARD, &filter).unwrap_err(), PathError::Unreachable);
    }
}

#[test]
fn requests_take_little_work_with_tables_and_get_good_routes() {
    let (mut planner, filter) = (Planner::new(), Filter::new());
    let tickets: Vec<_> = places(500).map(|place| planner.request(place, YARD, &filter)).collect();
    let shared = planner.run_down_to(&WOOD, [u32::MAX; 2], 0);
    let bare = without_tables(&WOOD);
    let alone: u32 = places(500).map(|place| work(&bare, [place, YARD], &filter).1).sum();
    assert!(4 * shared < alone, "{shared} against {alone}");
    for (place, ticket) in places(500).zip(tickets) {
        let route = planner.take(ticket).unwrap().unwrap();
        let corners: Vec<_> = route.corners().collect();
        assert!(
            route.is_valid(&WOOD, &filter) && apart(corners[0], place) + apart(corners[corners.len() - 1], YARD) < 0.3
        );
        assert!(route.length() < 1.1 * bare.route(place, YARD).unwrap().length());
    }
}

#[test]
fn a_request_never_joins_a_way_that_its_own_filter_closes() {
    let (mut planner, filters) = (Planner::new(), [Filter::new(), closing(&WOOD, "gate")]);
    let tickets: Vec<_> = places(40).enumerate().map(|(n, at)| planner.request(at, YARD, &filters[n % 2])).collect();
    planner.run(&WOOD, u32::MAX);
    for (n, ticket) in tickets.into_iter().enumerate() {
        assert_eq!(planner.take(ticket).unwrap().err(), (n % 2 == 1).then_some(PathError::Unreachable));
    }
}

#[test]
fn a_unit_flees_to_a_safe_distance_that_is_more_than_its_budget_can_see() {
    let (mut planner, mut search, filter) = (Planner::new(), Search::new(), Filter::new());
    let threat = [12.3, 0.0, 12.3];
    let mut unit = Walker::new(&WOOD, [15.3, 0.0, 15.3], 5.0, PathBuilder::new()).unwrap();
    let mut flee = Flee::new(70.0).unwrap();
    let mut position = [0.0; 3];
    let is_safe = (0..400).any(|_| {
        let context = &mut Context::new(&WOOD, &filter, &mut search, 0.1).unwrap();
        let status = flee.update(&mut unit, context, &[threat]).unwrap();
        planner.run(&WOOD, 1000);
        position = unit.update(&WOOD, &filter, &mut planner, 0.1).unwrap().position;
        status == Status::Arrived
    });
    assert!(is_safe && WOOD.route(threat, position).unwrap().length() > 63.0, "{position:?}");
}
