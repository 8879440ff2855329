//! Lifts, teleporters and the like.

use navbake::{Area, CustomPortal, Level};
use navcore::{Filter, Map, PathError};
use navfixtures::Builder;

use crate::common::{apart, closing, find, level, map, walker};

/// One point on each of three storeys.
const FLOORS: [[f32; 3]; 3] = [[2.03, 0.0, 3.01], [5.07, 4.0, 3.02], [7.01, 8.0, 2.04]];

fn tower() -> Level {
    level(&FLOORS.iter().fold(Builder::new(), |tower, point| tower.floor([0.0; 2], [10.0, 6.0], point[1])))
}

fn lift(name: &str, from: usize, to: usize) -> CustomPortal {
    CustomPortal::new(name, "lift", FLOORS[from], FLOORS[to])
}

#[test]
fn the_bake_carries_on_through_one_portal_after_another() {
    let map = map(&tower(), &walker().seed(FLOORS[0]).portal(lift("b", 2, 1).two_way(true)).portal(lift("a", 0, 1)));
    assert!(map.route(FLOORS[0], FLOORS[2]).is_ok() && map.route(FLOORS[2], FLOORS[1]).is_ok());
    assert_eq!(map.route(FLOORS[1], FLOORS[0]).err(), Some(PathError::Unreachable));
}

#[test]
fn a_portal_keeps_its_ends_name_and_data_and_costs_its_length() {
    let map = map(&tower(), &walker().seed(FLOORS[0]).portal(lift("a", 0, 1).data(u64::MAX)));
    let portal = map.portals().next().unwrap();
    assert_eq!((portal.name(), portal.action(), portal.data()), (Some("a"), "lift", u64::MAX));
    assert!(apart(portal.ends()[0], FLOORS[0]) < 0.002 && apart(portal.far_ends()[0], FLOORS[1]) < 0.002);
    assert!((portal.cost() - 3.04f32.hypot(4.0)).abs() < 0.001);
}

#[test]
fn a_portal_that_is_never_reached_is_a_warning_and_its_ground_is_left_out() {
    let baked = navbake::bake(&tower(), &walker().seed(FLOORS[0]).portal(lift("down", 1, 0))).unwrap();
    assert!(matches!(baked.warnings(), [warning] if warning.to_string().contains("\"down\"")));
    let map = Map::from_bytes(baked.bytes()).unwrap();
    assert!(map.bounds()[1][1] < 0.1 && Filter::new().close(&map, "down").is_ok());
}

#[test]
fn a_teleporter_is_used_even_when_it_lies_behind_the_start() {
    let teleporter = CustomPortal::new("pad", "teleport", [2.0, 0.0, 3.0], [98.0, 0.0, 3.0]).cost(1.0);
    let road = level(&Builder::new().floor([0.0; 2], [100.0, 6.0], 0.0));
    let (from, to) = ([20.0, 0.0, 3.0], [90.0, 0.0, 3.0]);
    let map = map(&road, &walker().seed(from).portal(teleporter));
    let motions = |filter: &Filter| {
        let legs = find(&map, from, to, filter).unwrap().legs(&map).unwrap();
        legs.iter().map(|leg| leg.motion()).collect::<Vec<_>>()
    };
    assert_eq!(motions(&Filter::new()), ["walk", "teleport", "walk"]);
    assert_eq!(motions(&closing(&map, "pad")), ["walk"]);
    assert_eq!(motions(Filter::new().forbid(&map, "teleport").unwrap()), ["walk"]);
    // Walking is 70, and the way by the pad is 26 and its cost.
    for (cost, is_exact, legs) in [(43.0, true, 3), (45.0, true, 1), (41.0, false, 3), (47.0, false, 1)] {
        let (mut filter, mut route) = (Filter::new(), navcore::Route::new());
        filter.set_cost(&map, "pad", cost).unwrap();
        navcore::Search::new().set_exact(is_exact).find(&map, from, to, &filter, &mut route).unwrap();
        assert_eq!(route.legs(&map).unwrap().len(), legs, "at a cost of {cost}");
    }
}

#[test]
fn a_portal_whose_action_is_jump_is_forbidden_with_jumps() {
    let map = map(&tower(), &walker().seed(FLOORS[0]).portal(CustomPortal::new("a", "jump", FLOORS[0], FLOORS[1])));
    let route = map.route(FLOORS[0], FLOORS[1]).unwrap();
    assert!(!route.is_valid(&map, Filter::new().forbid(&map, "jump").unwrap()));
}

#[test]
fn a_bad_portal_is_refused_by_name() {
    let with = |portal| walker().seed(FLOORS[0]).portal(portal);
    let to = |point| with(CustomPortal::new("a", "lift", FLOORS[0], point));
    let actions = (0..62).map(|n| CustomPortal::new(n.to_string(), n.to_string(), FLOORS[0], FLOORS[1]));
    for (settings, cause) in [
        (to([50.0, 0.0, 3.0]), "`to` end (50, 0, 3) has no ground"),
        (to([f32::NAN; 3]), "not a finite point"),
        (to(FLOORS[1]).area(Area::in_box("b", [0.0, 3.0, 0.0], [10.0; 3]).unwalkable(true)), "unwalkable"),
        (to(FLOORS[1]).area(Area::in_box("a", [0.0; 3], [1.0; 3])), "twice"),
        (with(lift("a", 0, 1).cost(-2.0)), "cost is -2"),
        (with(CustomPortal::new("a", "walk", FLOORS[0], FLOORS[1])), "use an area"),
        (actions.fold(walker().seed(FLOORS[0]), navbake::Settings::portal).portal(lift("a", 0, 1)), "limit of 64"),
    ] {
        let message = navbake::bake(&tower(), &settings).unwrap_err().to_string();
        assert!(message.contains("\"a\": ") && message.contains(cause), "{message}");
    }
}
