//! Named areas: what ground they hold, and what is refused.

use navbake::{Agent, Area, MeshChecker, Settings, Up};
use navcore::{Map, PathError};
use navfixtures::{Builder, turn};

use crate::common::{closing, find, level, map, read, walker};

const WEST: [f32; 3] = [-8.0, 0.0, 0.0];
const EAST: [f32; 3] = [8.0, 0.0, 0.0];

fn yard() -> Builder {
    Builder::new().floor([-10.0; 2], [10.0; 2], 0.0)
}

fn with(area: Area) -> Settings {
    walker().seed(WEST).area(area)
}

/// The size of the ground in an area.
fn size(map: &Map<'_>, name: &str) -> f32 {
    let inside = map.sectors().filter(|sector| sector.named_areas().any(|area| area.name() == name));
    inside.map(|sector| sector.area()).sum()
}

fn is_in_an_area(map: &Map<'_>, point: [f32; 3]) -> bool {
    map.sector(map.locate(point).unwrap().sector()).unwrap().named_areas().next().is_some()
}

#[test]
fn a_turned_box_holds_just_its_own_ground_whichever_axis_is_up() {
    for up in [Up::Y, Up::Z, Up::NegY] {
        let half = up.from_y_up([3.0, 1.0, 0.5]).map(f32::abs);
        let area = Area::in_box("rug", half.map(|along| -along), half).turn(30.0).cost(2.0).data(7);
        let settings = walker().up(up).seed(up.from_y_up(WEST)).area(area);
        let map = map(&level(&yard().mapped(|point| up.from_y_up(point))), &settings);
        assert!((size(&map, "rug") - 6.0).abs() < 0.02);
        assert_eq!(map.sectors().len(), 5);
        // By the right-hand rule about Y, X turns towards -Z.
        assert!(is_in_an_area(&map, up.from_y_up([2.0, 0.0, -1.15])));
        assert!(!is_in_an_area(&map, up.from_y_up([2.0, 0.0, 1.15])));
        assert_eq!(map.areas().map(|area| (area.cost(), area.data())).collect::<Vec<_>>(), [(2.0, 7)]);
    }
}

#[test]
fn a_box_of_no_thickness_cuts_the_way_even_where_the_body_only_just_fits() {
    for (width, degrees) in [(3.0, 0.0), (3.0, 37.0), (0.66, 0.0), (0.66, 37.0)] {
        let rooms = yard().doorway([-11.0, 0.0, -1.0], [11.0, 3.0, 1.0], [-width / 2.0, width / 2.0], 2.5);
        let [from, to] = [-5.0, 5.0].map(|z| turn([0.0, 0.0, z], degrees));
        let door = Area::in_box("door", [-4.0, 0.0, 0.0], [4.0, 2.0, 0.0]).turn(degrees);
        let map = map(&level(&rooms.turned(degrees)), &walker().seed(from).area(door));
        assert!(map.route(from, to).unwrap().length() < 10.1);
        assert_eq!(find(&map, from, to, &closing(&map, "door")).err(), Some(PathError::Unreachable));
    }
}

#[test]
fn thin_areas_side_by_side_lose_no_ground() {
    let stripe = |n: u8| [0.0, 0.1].map(|edge| -10.0 + 0.2 * f32::from(n) + edge);
    let stripes = (0..20).map(stripe).map(|[a, b]| Area::in_box(a.to_string(), [a, -1.0, -11.0], [b, 1.0, 11.0]));
    let area = |settings: Settings| navbake::bake(&level(&yard()), &settings.seed(EAST)).unwrap().area();
    assert!((area(stripes.fold(walker(), Settings::area)) - area(walker())).abs() < 0.01);
}

#[test]
fn a_box_leaves_other_storeys_alone() {
    let storeys = level(&yard().floor([-10.0; 2], [10.0; 2], 3.0));
    let map = map(&storeys, &with(Area::in_box("attic", [-1.0, 2.5, -1.0], [1.0, 4.0, 1.0])).seed([0.0, 3.0, 0.0]));
    assert!(is_in_an_area(&map, [0.0, 3.0, 0.0]) && !is_in_an_area(&map, [0.0; 3]));
    assert_eq!(map.sectors().len(), 1 + 5);
}

#[test]
fn the_top_of_a_box_cuts_a_hill_along_its_contour() {
    let height = |x: f32, z: f32| 0.02 * (x * x + z * z);
    let bowl = level(&Builder::new().terrain([-10.0; 2], [10.0; 2], 0.5, height));
    let map = map(&bowl, &walker().seed([0.0; 3]).area(Area::in_box("lake", [-20.0; 3], [20.0, 1.0, 20.0])));
    for degrees in (0..360).step_by(10) {
        // The water is 1 deep, so its shore is 7.07 from the middle.
        let [wet, dry] = [6.8, 8.2].map(|radius| turn([radius, height(radius, 0.0), 0.0], degrees as f32));
        assert!(is_in_an_area(&map, wet) && !is_in_an_area(&map, dry), "at {degrees} degrees");
    }
    assert!(map.sectors().len() < 150, "{}", map.sectors().len());
}

#[test]
fn an_object_is_cut_out_by_its_outline_not_by_its_triangles() {
    let mud = Builder::new().object("mud").terrain([-2.0, -3.0], [2.0, 3.0], 0.5, |_, _| 0.01);
    let map = map(&read(&yard().with(mud.turned(20.0)).obj()), &with(Area::of_object("swamp", "mud")));
    assert!((size(&map, "swamp") - 24.0).abs() < 0.1, "{}", size(&map, "swamp"));
    assert!(map.sectors().len() < 30, "{}", map.sectors().len());
}

#[test]
fn groups_and_materials_name_areas() {
    let corners = "v -10 0 -5\nv -10 0 5\nv 0 0 5\nv 0 0 -5\nv 10 0 5\nv 10 0 -5\n";
    let level = read(&format!("{corners}g low wet\nusemtl mud\nf 1 2 3 4\ng high\nusemtl stone\nf 4 3 5 6\n"));
    let by_group = map(&level, &with(Area::of_group("a", "wet")));
    assert!(is_in_an_area(&by_group, [-0.01, 0.0, 0.0]) && !is_in_an_area(&by_group, [0.01, 0.0, 0.0]));
    let by_material = map(&level, &with(Area::of_material("a", "stone")));
    assert!(is_in_an_area(&by_material, EAST) && !is_in_an_area(&by_material, WEST));
    let unknown = navbake::bake(&level, &with(Area::of_material("a", "moss"))).unwrap_err().to_string();
    assert!(unknown.contains("\"moss\"") && unknown.contains("mud, stone"), "{unknown}");
    let unnamed = navbake::bake_with(&MeshChecker::new(&level), &with(Area::of_group("a", "wet"))).unwrap_err();
    assert!(unnamed.to_string().contains("step checker"), "{unnamed}");
}

#[test]
fn what_lies_only_behind_an_unwalkable_area_is_left_out() {
    let fence = Area::in_box("fence", [0.0, -1.0, -11.0], [0.0, 1.0, 11.0]).unwalkable(true);
    let baked = navbake::bake(&level(&yard()), &with(fence)).unwrap();
    assert!(baked.warnings().is_empty());
    assert!(Map::from_bytes(baked.bytes()).unwrap().bounds()[1][0].abs() < 0.01);
}

/// Two floors with a gap from x = -0.5 to 0.5, and an area that touches neither.
fn gap_with(area: Area) -> Map<'static> {
    let floors = Builder::new().floor([-10.0; 2], [-0.5, 10.0], 0.0).floor([0.5, -10.0], [10.0; 2], 0.0);
    map(&level(&floors), &Settings::new(Agent::new()).seed(WEST).area(area))
}

#[test]
fn a_jump_goes_beside_a_closed_or_unwalkable_box_not_through_it() {
    let screen = || Area::in_box("screen", [0.0, -1.0, -11.0], [0.0, 3.0, 6.0]);
    let (closable, solid) = (gap_with(screen()), gap_with(screen().unwalkable(true)));
    assert!(closable.route(WEST, EAST).unwrap().length() < 16.5);
    for route in [find(&closable, WEST, EAST, &closing(&closable, "screen")), solid.route(WEST, EAST)] {
        // By the screen's end at (0, 6), the way is 20.
        assert!((19.9..21.0).contains(&route.unwrap().length()));
    }
}

#[test]
fn a_jump_is_closed_by_a_box_that_only_the_head_meets() {
    let at_height = |low: f32| gap_with(Area::in_box("bar", [0.0, low, -11.0], [0.0, low + 0.1, 11.0]));
    let (low, high) = (at_height(1.7), at_height(4.0));
    assert!(find(&low, WEST, EAST, &closing(&low, "bar")).is_err());
    assert!(find(&high, WEST, EAST, &closing(&high, "bar")).is_ok());
}

#[test]
fn an_area_that_touches_no_ground_is_a_warning_and_can_still_be_closed() {
    let baked = navbake::bake(&level(&yard()), &with(Area::in_box("cloud", [5.0; 3], [6.0; 3]))).unwrap();
    assert!(matches!(baked.warnings(), [warning] if warning.to_string().contains("\"cloud\"")));
    let map = Map::from_bytes(baked.bytes()).unwrap();
    assert!(find(&map, WEST, EAST, &closing(&map, "cloud")).is_ok());
}

#[test]
fn a_bad_area_is_refused_by_name() {
    let good = || Area::in_box("pond", [0.0; 3], [1.0; 3]);
    for (settings, cause) in [
        (with(good().cost(-1.0)), "cost is -1"),
        (with(good().cost(f32::NAN)), "cost is NaN"),
        (with(good().turn(f32::INFINITY)), "angle"),
        (with(good()).area(good()), "twice"),
        (with(Area::in_box("pond", [1.0; 3], [0.0; 3])), "least corner"),
        (with(Area::in_box("pond", [f32::NAN; 3], [0.0; 3])), "corners"),
        (with(Area::of_object("pond", "water").turn(5.0)), "only a box"),
    ] {
        let message = navbake::bake(&level(&yard()), &settings).unwrap_err().to_string();
        assert!(message.starts_with("area \"pond\"") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_door_that_leaves_a_gap_beside_it_is_warned_of() {
    let rooms =
        Builder::new().floor([0.0; 2], [10.0, 8.0], 0.0).doorway([5.0, 0.0, -1.0], [5.2, 4.0, 9.0], [3.0, 5.0], 2.5);
    for degrees in [0.0, 30.0] {
        let level = crate::common::level(&rooms.clone().turned(degrees));
        let leaks = |spans: &[[f32; 2]], x: f32| {
            let seeded = crate::common::walker().seed(navfixtures::turn([2.0, 0.0, 4.0], degrees));
            let settings = spans.iter().fold(seeded, |settings, &[low, high]| {
                let [x, _, z] = navfixtures::turn([x, 0.0, low.midpoint(high)], degrees);
                let half = (high - low) / 2.0;
                let door = Area::in_box(format!("door {low}"), [x - 0.1, -1.0, z - half], [x + 0.1, 2.0, z + half]);
                settings.area(door.turn(degrees))
            });
            let baked = navbake::bake(&level, &settings).unwrap();
            let places = baked.warnings().iter().map(|it| navfixtures::turn(it.position().unwrap(), -degrees)[2]);
            places.collect::<Vec<_>>()
        };
        assert!(matches!(leaks(&[[3.0, 4.3]], 5.1)[..], [z] if (4.3..4.7).contains(&z)), "at {degrees}");
        assert_eq!(leaks(&[[3.0, 5.0]], 5.1), [0.0; 0], "a door that fits");
        assert_eq!(leaks(&[[3.0, 4.2], [4.15, 5.0]], 5.1), [0.0; 0], "a double door");
        assert_eq!(leaks(&[[3.0, 4.3]], 2.5), [0.0; 0], "a mat in the open");
    }
}
