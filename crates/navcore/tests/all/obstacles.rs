//! Obstacles, areas and links that are put in a running map.

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::{BadInput, ChangeError, Filter, LiveMaps, Map, OffMeshLink, PathError, Route, Search, Up, Volume};
use navfixtures::Builder;

use crate::common::{apart, closing, find, level, map, walker};

pub(crate) const WEST: [f32; 3] = [2.0, 0.0, 3.0];
pub(crate) const EAST: [f32; 3] = [18.0, 0.0, 3.0];

fn floor() -> Builder {
    Builder::new().floor([0.0; 2], [20.0, 6.0], 0.0)
}

pub(crate) fn live(builder: &Builder, settings: Settings) -> LiveMaps {
    LiveMaps::new([map(&level(builder), &settings.seed(WEST))]).unwrap()
}

pub(crate) fn yard() -> LiveMaps {
    live(&floor(), walker())
}

/// Two floors with a gap from 9.2 to 10.8.
pub(crate) fn chasm() -> Builder {
    Builder::new().floor([0.0; 2], [9.2, 6.0], 0.0).floor([10.8, 0.0], [20.0, 6.0], 0.0)
}

pub(crate) fn block(min: [f32; 3], max: [f32; 3]) -> Volume<'static> {
    let base = [(min[0] + max[0]) / 2.0, min[1], (min[2] + max[2]) / 2.0];
    Volume::cuboid(base, [1.0, 0.0, 0.0], [max[0] - min[0], max[2] - min[2]], max[1] - min[1])
}

/// Right across the yard, between two heights.
pub(crate) fn barrier([bottom, top]: [f32; 2]) -> Volume<'static> {
    block([9.95, bottom, -1.0], [10.05, top, 7.0])
}

fn passes(maps: &LiveMaps, volume: &Volume<'_>) -> bool {
    let mut maps = maps.clone();
    maps.add_obstacle(volume).unwrap();
    maps[0].route(WEST, EAST).is_ok()
}

#[test]
fn an_obstacle_blocks_only_between_a_step_above_the_feet_and_the_head() {
    let maps = yard();
    for (heights, expected) in [
        ([0.0, 0.4], true),
        ([0.0, 0.41], false),
        ([1.79, 3.0], false),
        ([1.8, 3.0], true),
        ([-3.0, -0.1], true),
        ([1.0, 1.0], false),
    ] {
        assert_eq!(passes(&maps, &barrier(heights)), expected, "{heights:?}");
    }
}

#[test]
fn a_way_round_a_barrel_is_as_long_as_its_tangents_and_arc() {
    let mut maps = yard();
    maps.add_obstacle(&Volume::cylinder([10.0, 0.0, 3.0], 1.5, 1.0)).unwrap();
    let round = |radius: f32| 2.0 * ((64.0 - radius * radius).sqrt() + radius * (radius / 8.0).asin());
    let mut route = Route::new();
    Search::new().set_exact(true).find(&maps[0], WEST, EAST, &Filter::new(), &mut route).unwrap();
    let length = route.length();
    assert!((round(1.8)..round(1.84)).contains(&length), "{length}");
}

#[test]
fn a_roof_over_a_ramp_takes_only_the_part_where_the_head_would_hit() {
    let mut maps = live(&Builder::new().ramp([0.0, 0.0, 3.0], [20.0, 4.0, 3.0], 6.0), walker().seed([1.0, 0.2, 3.0]));
    maps.add_obstacle(&block([0.0, 3.8, 0.0], [20.0, 6.0, 6.0])).unwrap();
    let furthest = maps[0].sectors().flat_map(|sector| sector.outline()).map(|corner| corner[0]).fold(0.0, f32::max);
    assert!((9.5..=10.0).contains(&furthest), "{furthest}");
}

#[test]
fn other_storeys_are_untouched_and_a_covered_point_does_not_fall_to_them() {
    let mut maps = live(&floor().floor([0.0; 2], [20.0, 6.0], 2.2), walker().seed([2.0, 2.2, 3.0]));
    maps.add_obstacle(&block([8.0, 2.2, -1.0], [12.0, 4.0, 7.0])).unwrap();
    assert_eq!(maps[0].route(WEST, EAST).unwrap().corners().len(), 2);
    assert_eq!(maps[0].route([2.0, 2.2, 3.0], [18.0, 2.2, 3.0]).err(), Some(PathError::Unreachable));
    assert!(matches!(maps[0].locate([10.0, 2.2, 3.0]), Err(PathError::OffMap { .. })));
    assert_eq!(maps[0].pick([10.0, 9.0, 3.0], [0.0, -1.0, 0.0]).unwrap().unwrap().position()[1], 0.0);
}

#[test]
fn an_obstacle_closes_just_the_part_of_a_jump_whose_arc_it_blocks() {
    let maps = live(&chasm(), Settings::new(Agent::new()));
    for (heights, expected) in [([-1.0, 5.0], false), ([-3.0, -0.1], true), ([1.7, 5.0], false), ([4.0, 5.0], true)] {
        assert_eq!(passes(&maps, &barrier(heights)), expected, "{heights:?}");
    }
    let mut maps = maps;
    maps.add_obstacle(&block([9.95, -1.0, -1.0], [10.05, 5.0, 3.5])).unwrap();
    let jumps = maps[0].portals().filter(|portal| portal.action() == "jump");
    let nearest = jumps.flat_map(|jump| jump.ends()).map(|end| end[2]).fold(f32::MAX, f32::min);
    assert!((3.8..3.82).contains(&nearest), "{nearest}");
}

#[test]
fn one_change_keeps_each_body_its_own_radius_away() {
    let bodies = [0.3, 0.9]
        .map(|radius| map(&level(&floor()), &Settings::new(Agent::new().walking_only().radius(radius)).seed(WEST)));
    let mut maps = LiveMaps::new(bodies).unwrap();
    maps.add_obstacle(&block([9.0, 0.0, -1.0], [11.0, 2.0, 2.5])).unwrap();
    let gate = maps.add_obstacle(&block([9.0, 0.0, 3.5], [11.0, 2.0, 7.0])).unwrap();
    assert_eq!(Vec::from_iter(maps.iter().map(|map| map.route(WEST, EAST).is_ok())), [true, false]);
    maps.move_to(gate, &block([9.0, 0.0, 4.35], [11.0, 2.0, 7.0])).unwrap();
    assert!(maps[1].route(WEST, EAST).is_ok());
}

#[test]
fn obstacles_stand_along_the_games_own_up_axis() {
    let turned = |point| Up::Z.from_y_up(point);
    let baked = map(&level(&floor().mapped(turned)), &walker().up(Up::Z).seed(turned(WEST)));
    let mut maps = LiveMaps::new([baked]).unwrap();
    maps.add_obstacle(&Volume::cuboid(turned([10.0, 0.0, 3.0]), turned([0.0, 0.0, 1.0]), [8.0, 0.0], 1.0)).unwrap();
    assert_eq!(maps[0].route(turned(WEST), turned(EAST)).err(), Some(PathError::Unreachable));
    assert_eq!(
        LiveMaps::new([
            Map::from_bytes(maps[0].to_bytes().unwrap()).unwrap(),
            map(&level(&floor()), &walker().seed(WEST))
        ])
        .err(),
        Some(navcore::BadInput::OtherUp.into())
    );
}

#[test]
fn an_obstacle_may_cover_everything_or_nothing() {
    let mut maps = yard();
    maps.add_obstacle(&Volume::cylinder([1e12, 0.0, 0.0], 1.0, 1.0)).unwrap();
    assert_eq!(maps[0].route(WEST, EAST).unwrap().corners().len(), 2);
    let vast = maps.add_obstacle(&Volume::cylinder(WEST, 1e9, 2.0)).unwrap();
    assert_eq!((maps[0].sectors().len(), maps[0].to_bytes().err()), (0, Some(BadInput::Empty("map"))));
    assert_eq!(maps[0].way_out(WEST), Ok(None));
    maps.remove(vast).unwrap();
    assert!(maps[0].route(WEST, EAST).is_ok());
}

#[test]
fn bad_changes_are_errors_that_leave_the_map_as_it_was() {
    let mut maps = yard();
    let kept = maps.add_obstacle(&Volume::cylinder([5.0, 0.0, 3.0], 0.5, 1.0)).unwrap();
    let gone = maps.add_obstacle(&barrier([0.0, 2.0])).unwrap();
    maps.remove(gone).unwrap();
    let link = maps.add_link(&OffMeshLink::new("pad", "teleport", WEST, EAST)).unwrap();
    let before = maps[0].to_bytes().unwrap();
    let corners = |plan: &[[f32; 2]]| Vec::from_iter(plan.iter().map(|&[x, z]| [x, 0.0, z]));
    let dart = corners(&[[8.0, 1.0], [12.0, 3.0], [8.0, 5.0], [8.1, 3.0]]);
    let bow = corners(&[[8.0, 1.0], [12.0, 5.0], [12.0, 1.0], [8.0, 5.0]]);
    let bad = |cause| ChangeError::BadInput(cause);
    for (volume, error) in [
        (Volume::prism(&dart, 2.0), ChangeError::Concave),
        (Volume::prism(&bow, 2.0), ChangeError::Concave),
        (Volume::prism(&[], 2.0), bad(BadInput::Empty("outline"))),
        (Volume::prism(&[WEST; 3], 2.0), bad(BadInput::Empty("outline"))),
        (Volume::prism(&[WEST; 129], 2.0), bad(BadInput::OutOfRange("number of corners"))),
        (Volume::cylinder([f32::NAN; 3], 1.0, 1.0), bad(BadInput::NotFinite("volume's position"))),
        (Volume::cylinder(WEST, -1.0, 1.0), bad(BadInput::OutOfRange("radius"))),
        (Volume::cylinder(WEST, 1.0, -1.0), bad(BadInput::OutOfRange("height"))),
        (Volume::cuboid(WEST, [0.0, 1.0, 0.0], [1.0; 2], 1.0), bad(BadInput::OutOfRange("direction"))),
        (Volume::cuboid(WEST, [1.0, 0.0, 0.0], [1.0, f32::INFINITY], 1.0), bad(BadInput::NotFinite("width"))),
    ] {
        assert_eq!(maps.add_obstacle(&volume), Err(error.clone()));
        assert_eq!(maps.add_area("fire", &volume, 2.0), Err(error.clone()));
        assert_eq!(maps.move_to(kept, &volume), Err(error));
    }
    let good = barrier([0.0, 2.0]);
    assert_eq!([maps.remove(gone), maps.move_to(gone, &good)], [Err(ChangeError::StaleId), Err(ChangeError::StaleId)]);
    assert_eq!(maps.move_to(link, &good), Err(ChangeError::NotAVolume));
    assert_eq!(maps.add_area("pad", &good, 2.0), Err(ChangeError::NameTaken("pad".into())));
    assert_eq!(maps.add_area("", &good, 2.0), Err(bad(BadInput::Empty("name"))));
    assert_eq!(maps.add_area("fire", &good, -2.0), Err(bad(BadInput::OutOfRange("cost"))));
    assert_eq!(maps.add_link(&OffMeshLink::new("door", "walk", WEST, EAST)), Err(bad(BadInput::OutOfRange("action"))));
    assert!(matches!(
        maps.add_link(&OffMeshLink::new("up", "climb", WEST, [2.0, 9.0, 3.0])),
        Err(ChangeError::OffMap { .. })
    ));
    assert!(maps[0].to_bytes().unwrap() == before);
}

#[test]
fn a_clone_is_a_snapshot_that_handles_of_the_future_do_not_fit() {
    let mut maps = yard();
    let early = maps.add_obstacle(&Volume::cylinder([5.0, 0.0, 3.0], 0.5, 1.0)).unwrap();
    let mut saved = maps.clone();
    let late = maps.add_obstacle(&barrier([0.0, 2.0])).unwrap();
    std::thread::scope(|scope| _ = scope.spawn(|| assert!(saved[0].route(WEST, EAST).is_ok())));
    saved.add_obstacle(&Volume::cylinder([15.0, 0.0, 3.0], 0.5, 1.0)).unwrap();
    assert_eq!([saved.remove(late), saved.remove(early)], [Err(ChangeError::StaleId), Ok(())]);
}

#[test]
fn a_link_joins_islands_and_filters_treat_it_as_a_baked_one() {
    let mut maps = live(&chasm(), walker().seed(EAST));
    let mut cannot_climb = Filter::new();
    cannot_climb.forbid(&maps[0], "climb").unwrap();
    let plank = maps.add_link(&OffMeshLink::new("plank", "climb", [8.5, 0.0, 1.0], [11.5, 0.0, 1.0]).data(7)).unwrap();
    let route = maps[0].route(WEST, EAST).unwrap();
    assert_eq!(Vec::from_iter(route.legs(&maps[0]).unwrap().iter().map(|leg| leg.motion())), ["walk", "climb", "walk"]);
    assert!(
        maps[0].portals().any(|portal| portal.name() == Some("plank") && portal.data() == 7 && portal.cost() == 3.0)
    );
    assert_eq!(maps[0].route(EAST, WEST).err(), Some(PathError::Unreachable));
    for filter in [cannot_climb, closing(&maps[0], "plank")] {
        assert_eq!(find(&maps[0], WEST, EAST, &filter).err(), Some(PathError::Unreachable));
        assert!(!route.is_valid(&maps[0], &filter));
    }
    let on_its_end = maps.add_obstacle(&Volume::cylinder([11.5, 0.0, 1.0], 0.2, 1.0)).unwrap();
    assert!(maps[0].route(WEST, EAST).is_err());
    maps.remove(on_its_end).unwrap();
    assert!(route.is_valid(&maps[0], &Filter::new()));
    maps.remove(plank).unwrap();
    assert!(!route.is_valid(&maps[0], &Filter::new()) && maps[0].route(WEST, EAST).is_err());
}

#[test]
fn a_search_takes_an_added_short_cut_through_a_maze() {
    let wall = |n: usize| {
        Builder::new().wall(
            [4.0 * n as f32, 0.0, 3.0 * (n % 2) as f32],
            [4.0 * n as f32, 0.0, 17.0 + 3.0 * (n % 2) as f32],
            3.0,
            0.2,
        )
    };
    let maze = (1..30).fold(Builder::new().floor([0.0; 2], [120.0, 20.0], 0.0), |maze, n| maze.with(wall(n)));
    let mut maps = live(&maze, walker());
    maps.add_link(&OffMeshLink::new("tunnel", "crawl", [6.0, 0.0, 10.0], [50.0, 0.0, 10.0])).unwrap();
    let route = maps[0].route([14.0, 0.0, 10.0], [54.0, 0.0, 10.0]).unwrap();
    assert!(route.legs(&maps[0]).unwrap().iter().any(|leg| leg.motion() == "crawl"), "{}", route.length());
}

#[test]
fn an_area_costs_and_closes_as_a_baked_one_does() {
    let [min, max] = [[8.0, -0.5, -1.0], [12.0, 2.0, 4.0]];
    let baked = map(&level(&floor()), &walker().seed(WEST).area(Area::in_box("fire", min, max).cost(5.0)));
    let mut maps = yard();
    maps.add_area("fire", &block(min, max), 5.0).unwrap();
    let lengths = |map: &Map<'_>| {
        let cheap = Filter::new().set_cost(map, "fire", 1.0).unwrap().clone();
        [Filter::new(), cheap, closing(map, "fire")].map(|filter| find(map, WEST, EAST, &filter).unwrap().length())
    };
    for (added, baked) in lengths(&maps[0]).into_iter().zip(lengths(&baked)) {
        assert!((added - baked).abs() < 0.01, "{added}, {baked}");
    }
}

#[test]
fn a_filter_follows_a_name_and_not_its_row() {
    let mut maps =
        live(&chasm(), Settings::new(Agent::new()).portal(CustomPortal::new("stool", "sit", WEST, [3.0, 0.0, 3.0])));
    let fire = maps.add_area("fire", &barrier([0.0, 3.0]), 2.0).unwrap();
    let no_fire = closing(&maps[0], "fire");
    assert!(find(&maps[0], WEST, EAST, &no_fire).is_err(), "the jump passes through it");
    maps.remove(fire).unwrap();
    maps.add_area("smoke", &barrier([0.0, 3.0]), 2.0).unwrap();
    assert!(find(&maps[0], WEST, EAST, &no_fire).is_ok());
    assert_eq!(Vec::from_iter(maps[0].areas().map(|area| area.name())), ["smoke"]);
    maps.add_area("fire", &barrier([0.0, 3.0]), 2.0).unwrap();
    assert!(find(&maps[0], WEST, EAST, &no_fire).is_err());
}

#[test]
fn a_route_stays_valid_until_something_is_put_in_its_way() {
    let mut maps = yard();
    let route = maps[0].route(WEST, EAST).unwrap();
    let barrel = maps.add_obstacle(&Volume::cylinder([10.0, 0.0, 4.0], 0.5, 1.0)).unwrap();
    assert!(route.is_valid(&maps[0], &Filter::new()));
    assert!((route.legs(&maps[0]).unwrap()[0].length() - 16.0).abs() < 1e-3);
    maps.move_to(barrel, &Volume::cylinder([10.0, 0.0, 3.75], 0.5, 1.0)).unwrap();
    assert!(!route.is_valid(&maps[0], &Filter::new()));
    assert_eq!(route.legs(&maps[0]).err(), Some(BadInput::Stale("route").into()));
}

#[test]
fn an_old_location_is_stopped_by_a_new_obstacle_and_slides_out_from_under_one() {
    let mut maps = yard();
    let [before, under] = [WEST, [9.5, 0.0, 3.0]].map(|point| maps[0].locate(point).unwrap());
    maps.add_obstacle(&block([9.0, 0.0, -1.0], [12.0, 2.0, 7.0])).unwrap();
    let (map, filter) = (&maps[0], Filter::new());
    let side = [8.7, 0.0, 3.0];
    assert!(apart(map.cast_ray(&before, EAST, &filter).unwrap().end().position(), side) < 0.01);
    assert!(apart(map.nearest_edge(&under, 2.0, &filter).unwrap().unwrap().point(), side) < 0.01);
    assert!(map.cast_ray(&under, EAST, &filter).unwrap().is_blocked());
    assert!(apart(map.slide(&under, [9.6, 0.0, 3.0], &filter).unwrap().position(), [9.4, 0.0, 3.0]) < 0.01);
    assert!(apart(map.slide(&under, EAST, &filter).unwrap().position(), side) < 0.01);
}

#[test]
fn the_way_out_is_not_through_a_wall_or_an_older_obstacle() {
    let wall = Builder::new().wall([10.0, 0.0, -1.0], [10.0, 0.0, 7.0], 3.0, 0.05);
    let mut fenced = yard();
    fenced.add_obstacle(&barrier([0.0, 2.0])).unwrap();
    for mut maps in [live(&floor().with(wall), walker().seed(EAST)), fenced] {
        maps.add_obstacle(&block([6.0, 0.0, -1.0], [9.9, 2.0, 7.0])).unwrap();
        assert!(apart(maps[0].way_out([9.4, 0.0, 3.0]).unwrap().unwrap(), [5.7, 0.0, 3.0]) < 0.01);
    }
}

#[test]
fn a_sliced_search_answers_for_the_map_as_it_is_though_that_changes_at_every_slice() {
    let mut maps = yard();
    let barrels = [6.0, 10.0, 14.0].map(|x| maps.add_obstacle(&Volume::cylinder([x, 0.0, 3.0], 0.8, 1.0)).unwrap());
    let (mut search, mut route, filter) = (Search::new(), Route::new(), Filter::new());
    search.begin(&maps[0], WEST, EAST, &filter).unwrap();
    let slices = (1..10).find(|&slice| {
        maps.move_to(barrels[1], &Volume::cylinder([10.0, 0.0, 3.0 + 0.1 * slice as f32], 0.8, 1.0)).unwrap();
        search.resume(&maps[0], &filter, &mut 1, &mut route).unwrap()
    });
    assert_eq!(slices, Some(2));
    assert!(route.corners().eq(maps[0].route(WEST, EAST).unwrap().corners()));
}
