//! Rays, slides, edges, picks and steering.

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::{Advice, BadInput, Filter, Location, Map, Route, Steering, Up};
use navfixtures::{Builder, Random, turn};
use proptest::prop_assert;

use crate::common::read;
use crate::common::{Scene, Shape, apart, between, closing, for_scenes, level, map, walker};

static OPEN: Filter = Filter::new();

#[track_caller]
fn assert_near(found: [f32; 3], expected: [f32; 3]) {
    assert!((0..3).all(|axis| (found[axis] - expected[axis]).abs() < 0.03), "{found:?} is not {expected:?}");
}

fn shifted(point: [f32; 3], way: [f32; 3], length: f32) -> [f32; 3] {
    [0, 1, 2].map(|axis| point[axis] + way[axis] * length)
}

/// A floor 10 m square, with a deck over its west end and an area named `door` across it from x = 6 to 7.
fn yard(up: Up) -> Map<'static> {
    let yard = Builder::new().floor([0.0; 2], [10.0; 2], 0.0).floor([0.0; 2], [4.0, 10.0], 3.0);
    let [a, b] = [[6.0, -1.0, -1.0], [7.0, 1.0, 11.0]].map(|corner| up.from_y_up(corner));
    let door = Area::in_box("door", [0, 1, 2].map(|n| a[n].min(b[n])), [0, 1, 2].map(|n| a[n].max(b[n])));
    map(&level(&yard.mapped(|point| up.from_y_up(point))), &walker().up(up).everywhere(true).area(door))
}

fn somewhere(map: &Map<'_>, random: &mut Random) -> Location {
    let corners: Vec<_> = map.sectors().nth(random.below(map.sectors().len())).unwrap().outline().collect();
    let [a, b] = [0, 1].map(|_| corners[random.below(corners.len())]);
    let share = if random.chance(0.3) { 0.0 } else { random.between(0.0, 1.0) };
    map.locate_within(between(a, b, share), 1.0).unwrap()
}

fn off_ground(map: &Map<'_>, point: [f32; 3]) -> f32 {
    map.sectors().map(|sector| apart(sector.nearest(point), point)).fold(f32::INFINITY, f32::min)
}

/// Moves a body by `slide` as the steering says, for as long as it says to walk.
fn walk(map: &Map<'_>, steering: &mut Steering, body: Location) -> (Advice, Location) {
    walk_by(map, steering, body, |_| 0.04)
}

/// `stride` is given how far the direction holds.
fn walk_by(map: &Map<'_>, steering: &mut Steering, mut body: Location, stride: fn(f32) -> f32) -> (Advice, Location) {
    for _ in 0..(2.0 * steering.route().length() / stride(f32::INFINITY)) as u32 + 50 {
        let steer = steering.steer(map, body.position()).unwrap();
        if steer.advice() != Advice::Walk {
            return (steer.advice(), body);
        }
        body = map.slide(&body, shifted(body.position(), steer.direction(), stride(steer.straight())), &OPEN).unwrap();
    }
    (Advice::Walk, body)
}

#[test]
fn closed_ground_is_a_wall_and_other_floors_are_not_whichever_way_is_up() {
    for up in [Up::Y, Up::Z, Up::NegY] {
        let (map, game) = (yard(up), |point| up.from_y_up(point));
        let (shut, from) = (closing(&map, "door"), map.locate(game([3.5, 0.0, 5.0])).unwrap());
        assert!(!map.cast_ray(&from, game([9.0, 0.0, 5.0]), &OPEN).unwrap().is_blocked());
        let cast = map.cast_ray(&from, game([1e12, 0.0, 5.0]), &shut).unwrap();
        assert_near(cast.end().position(), game([6.0, 0.0, 5.0]));
        assert_near(cast.normal().unwrap(), game([-1.0, 0.0, 0.0]));
        assert_near(map.slide(&from, game([8.0, 0.0, 8.0]), &shut).unwrap().position(), game([6.0, 0.0, 8.0]));
        assert_eq!(map.nearest_edge(&from, 3.0, &OPEN), Ok(None));
        let edge = map.nearest_edge(&from, 3.0, &shut).unwrap().unwrap();
        assert_near(edge.point(), game([6.0, 0.0, 5.0]));
        assert_near(edge.normal(), game([-1.0, 0.0, 0.0]));
        let pick = |origin, way| map.pick(game(origin), game(way)).unwrap().map(|hit| hit.position());
        assert_near(pick([2.0, 50.0, 5.0], [0.0, -1.0, 0.0]).unwrap(), game([2.0, 3.0, 5.0]));
        assert_near(pick([12.0, 5.0, 5.0], [-2.0, -1.0, 0.0]).unwrap(), game([2.0, 0.0, 5.0]));
        assert_eq!(pick([2.0, 1.0, 5.0], [0.0, 1.0, 0.0]), None);
    }
}

#[test]
fn the_edges_within_a_reach_are_the_walls_that_near_on_the_same_floor() {
    let map = yard(Up::Y);
    let (shut, from) = (closing(&map, "door"), map.locate([4.5, 0.0, 2.5]).unwrap());
    let normals = |reach, filter| {
        let mut normals = std::collections::BTreeSet::new();
        let visit = |edge: navcore::Edge| {
            assert!(edge.distance() <= reach && (edge.distance() - apart(edge.point(), from.position())).abs() < 0.01);
            normals.insert(edge.normal().map(|part| part.round() as i32));
        };
        map.edges_within(&from, reach, filter, visit).unwrap();
        Vec::from_iter(normals)
    };
    assert!(normals(1.0, &shut).is_empty());
    assert_eq!(normals(1.6, &shut), [[-1, 0, 0]]);
    assert_eq!(normals(3.0, &OPEN), [[0, 0, 1]]);
    assert_eq!(normals(20.0, &shut), [[-1, 0, 0], [0, 0, -1], [0, 0, 1], [1, 0, 0]]);
}

#[test]
fn bad_questions_are_errors() {
    let (map, other, nan) = (yard(Up::Y), yard(Up::Z), [f32::NAN; 3]);
    let from = map.locate([3.0, 0.0, 5.0]).unwrap();
    assert_eq!(map.slide(&from, nan, &OPEN), Err(BadInput::NotFinite("target")));
    assert_eq!(other.cast_ray(&from, [0.0; 3], &OPEN), Err(BadInput::OtherMap("location")));
    assert_eq!(map.nearest_edge(&from, -1.0, &OPEN), Err(BadInput::OutOfRange("reach")));
    assert_eq!(map.pick([0.0; 3], [0.0; 3]), Err(BadInput::OutOfRange("direction")));
    assert!(Steering::new(Route::new()).is_err());
    let mut steering = Steering::new(map.route(from.position(), from.position()).unwrap()).unwrap();
    assert_eq!(steering.steer(&map, nan), Err(BadInput::NotFinite("position")));
    assert_eq!(steering.steer(&other, [0.0; 3]), Err(BadInput::OtherMap("route")));
}

#[test]
fn a_slide_gets_round_a_small_step_in_a_wall_but_not_a_large_one() {
    for (depth, passes) in [(0.1, true), (1.0, false)] {
        let wall = Area::in_box("wall", [-1.0, -1.0, -1.0], [11.0, 1.0, 2.0]);
        let step = Area::in_box("step", [5.0, -1.0, -1.0], [11.0, 1.0, 2.0 + depth]);
        let map = map(
            &level(&Builder::new().floor([0.0; 2], [10.0; 2], 0.0)),
            &walker().everywhere(true).area(wall).area(step),
        );
        let shut = closing(&map, "wall").close(&map, "step").unwrap().clone();
        let mut body = map.locate([4.0, 0.0, 2.1]).unwrap();
        for _ in 0..150 {
            body = map.slide(&body, shifted(body.position(), [1.0, 0.0, -1.0], 0.02), &shut).unwrap();
        }
        assert_eq!(body.position()[0] > 6.0, passes, "{body:?}");
    }
}

#[test]
fn a_body_that_brushes_a_fence_is_not_drawn_back_round_its_end() {
    let fence = Area::in_box("fence", [2.0, -1.0, 4.95], [5.0, 1.0, 5.0]);
    let map = map(&level(&Builder::new().floor([0.0; 2], [10.0; 2], 0.0)), &walker().everywhere(true).area(fence));
    let (shut, mut body) = (closing(&map, "fence"), map.locate([4.9, 0.0, 5.001]).unwrap());
    for _ in 0..50 {
        body = map.slide(&body, shifted(body.position(), [1.0, 0.0, 0.2], -0.02), &shut).unwrap();
    }
    assert_near(body.position(), [3.9, 0.0, 5.0]);
}

#[test]
fn a_ray_from_a_corner_passes_close_beside_a_closed_wedge() {
    // The wedge's tip is at the origin. The ray starts on one side of it, and leaves along the other.
    let wedge = Builder::new().object("wedge").triangle([[0.0; 3], [0.6, 0.0, -4.8], [0.0, 0.0, -4.8]]);
    let ground = Builder::new().floor([-6.0; 2], [6.0; 2], 0.0).with(wedge);
    let west = Area::in_box("west", [-7.0, -1.0, -7.0], [0.0, 1.0, 0.0]);
    let map = map(&read(&ground.obj()), &walker().everywhere(true).area(west).area(Area::of_object("wedge", "wedge")));
    let shut = closing(&map, "wedge");
    let corner = map.cast_ray(&map.locate([-1.0, 0.0, -1.0]).unwrap(), [0.0; 3], &shut).unwrap().end();
    assert_near(map.cast_ray(&corner, [0.7, 0.0, -4.0], &shut).unwrap().end().position(), [0.7, 0.0, -4.0]);
    assert!(map.cast_ray(&corner, [0.3, 0.0, -4.0], &shut).unwrap().is_blocked());
}

#[test]
fn a_body_on_a_step_arrives_at_a_goal_on_the_border_below_it() {
    let ground = Builder::new().floor([0.0; 2], [10.0; 2], 0.0).block([5.0, 0.0, 0.0], [10.0, 0.3, 10.0]);
    let map = map(&level(&ground), &walker().everywhere(true));
    let from = map.locate([8.0, 0.3, 5.0]).unwrap();
    let below = map.sector(map.locate([2.0, 0.0, 5.0]).unwrap().sector()).unwrap();
    let mut steering = Steering::new(map.route(from.position(), below.nearest([8.0, 0.0, 5.0])).unwrap()).unwrap();
    assert_eq!(walk(&map, &mut steering, from).0, Advice::Arrived);
}

/// Such ground is full of notches, steps, and thin sectors that run along other sectors' edges. The maps are bakes of
/// white noise. They are stored, because each trip is hard only on those very sectors.
#[test]
fn a_steered_body_arrives_across_crags() {
    let trips = [
        (23, [1.5, 0.545, -14.666], [-9.300001, 0.187, -14.700001]),
        (32, [-20.25, 0.877, -0.6000004], [-21.6, 1.027, 1.5]),
        (41, [-3.75, 0.964, 3.9], [1.0499992, 0.279, 5.55]),
        (41, [0.0, 0.196, 6.4500003], [-12.155414, 0.702, 6.6000004]),
        (64, [12.767469, 1.001, -9.6], [8.700001, 0.663, -8.55]),
        (5, [20.01792, 0.645, -0.1160405], [9.0234375, 0.489, 1.8351562]),
        (5, [19.875, 0.738, 0.22500011], [5.4, 0.762, 1.9500005]),
        (49, [6.1499996, 0.214, 3.15], [5.848052, 0.556, 4.3500004]),
        (93, [-14.85, 0.2206, 8.792254], [-10.650001, 0.27, 10.950001]),
    ];
    for (seed, from, to) in trips {
        let map = Map::open(format!("{}/tests/all/crags/{seed}.nav", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for stride in [|_| 0.04, |straight: f32| straight.min(0.04), |straight: f32| straight.min(0.02)] {
            let mut steering = Steering::new(map.route(from, to).unwrap()).unwrap();
            let (advice, body) = walk_by(&map, &mut steering, map.locate(from).unwrap(), stride);
            assert_eq!(advice, Advice::Arrived, "{from:?} to {to:?}: {body:?}");
        }
    }
}

#[test]
fn a_body_is_steered_through_a_door_that_it_only_just_fits() {
    let (mut random, mut thin) = (Random::new(5), 0);
    for _ in 0..24 {
        let (start, degrees) = (random.between(-1.0, 0.0), random.between(0.0, 360.0));
        let rooms = Builder::new().floor([-3.0; 2], [3.0; 2], 0.0);
        let rooms = rooms.doorway([-3.0, 0.0, 0.0], [3.0, 3.0, 1.0], [start, start + 0.9], 2.2).turned(degrees);
        let [from, to] = [[-2.0, 0.0, -2.0], [2.0, 0.0, 2.0]].map(|end| turn(end, degrees));
        let map = map(&level(&rooms), &Settings::new(Agent::new().radius(0.4).walking_only()).cell(0.2).seed(from));
        thin += map.portals().filter(|portal| apart(portal.ends()[0], portal.ends()[1]) < 0.03).count();
        let mut steering = Steering::new(map.route(from, to).unwrap()).unwrap();
        assert_eq!(walk(&map, &mut steering, map.locate(from).unwrap()).0, Advice::Arrived, "{start} {degrees}");
    }
    assert!(thin > 0, "no door was a thin sector");
}

#[test]
fn a_steered_body_is_not_caught_in_the_notch_beside_a_thin_sector() {
    let shapes = vec![
        (Shape::Block { length: 0.3, width: 2.5970623, height: 0.4925879 }, [-2.0837493, 2.5539315], 50.677326),
        (Shape::Block { length: 2.4813597, width: 0.3, height: 1.2477746 }, [-2.705328, 1.3785073], 101.86912),
    ];
    let scene =
        Scene { shapes, degrees: 235.51749, radius: 0.3527476, height: 1.2, step: 0.15, slope: 25.0, cell: 0.31521896 };
    let map = map(&scene.level(), &scene.settings());
    let [from, to] = [[-0.31521606, 0.0, -3.940239], [-0.31521606, 0.0, -2.2065353]];
    let mut steering = Steering::new(map.route(from, to).unwrap()).unwrap();
    assert_eq!(walk(&map, &mut steering, map.locate(from).unwrap()).0, Advice::Arrived);
}

#[test]
fn steering_waits_at_a_lift_and_knows_when_the_body_is_on_the_wrong_floor() {
    let floors = Builder::new().floor([0.0; 2], [10.0; 2], 0.0).floor([0.0; 2], [10.0; 2], 3.0);
    let [from, bottom, top, to] = [[2.0, 0.0, 5.0], [8.0, 0.0, 5.0], [8.0, 3.0, 5.0], [2.0, 3.0, 5.0]];
    let map = map(&level(&floors), &walker().seed(from).portal(CustomPortal::new("lift", "lift", bottom, top)));
    let mut steering = Steering::new(map.route(from, to).unwrap()).unwrap();
    assert!((steering.steer(&map, from).unwrap().distance_left() - 15.0).abs() < 0.05);
    let (advice, body) = walk(&map, &mut steering, map.locate(from).unwrap());
    let Advice::Cross { landing, .. } = advice else { panic!("{advice:?}") };
    assert!(apart(body.position(), bottom) < 0.2);
    assert_near(landing, top);
    assert_eq!(steering.steer(&map, between(bottom, top, 0.5)).unwrap().advice(), advice);
    steering.crossed();
    assert_eq!(steering.clone().steer(&map, from).unwrap().advice(), Advice::Lost);
    assert_eq!(walk(&map, &mut steering, map.locate(top).unwrap()).0, Advice::Arrived);
}

#[test]
fn a_ray_passes_along_every_taut_line_and_a_steered_body_arrives() {
    for_scenes(24, |scene| {
        let (map, mut random) = (map(&scene.level(), &scene.settings()), Random::new(1));
        for _ in 0..if map.sectors().len() > 0 { 40 } else { 0 } {
            let [from, to] = [0, 1].map(|_| somewhere(&map, &mut random).position());
            let Ok(route) = map.route(from, to) else { continue };
            let start = map.locate(from).unwrap();
            let mut here = start;
            for corner in route.corners() {
                here = map.cast_ray(&here, corner, &OPEN).unwrap().end();
                prop_assert!(apart(here.position(), corner) < 0.01, "{from:?} to {to:?}: {here:?} is not {corner:?}");
            }
            let (advice, body) = walk(&map, &mut Steering::new(route).unwrap(), start);
            prop_assert!(advice == Advice::Arrived, "{from:?} to {to:?}: {advice:?} at {body:?}");
        }
        Ok(())
    });
}

#[test]
fn rays_slides_edges_and_picks_agree_with_the_sectors() {
    for_scenes(24, |scene| {
        let (map, mut random) = (map(&scene.level(), &scene.settings()), Random::new(2));
        for _ in 0..if map.sectors().len() > 0 { 60 } else { 0 } {
            let (from, length) = (somewhere(&map, &mut random), random.between(0.0, 2.0).powi(3));
            let (start, way) = (from.position(), turn([1.0, 0.0, 0.0], random.between(0.0, 360.0)));
            let to = shifted(start, way, length);
            let cast = map.cast_ray(&from, to, &OPEN).unwrap();
            let end = cast.end().position();
            prop_assert!((0..=20).all(|n| off_ground(&map, between(start, end, n as f32 / 20.0)) < 0.01));
            let edge = map.nearest_edge(&from, 50.0, &OPEN).unwrap().unwrap();
            prop_assert!(
                !cast.is_blocked() || edge.distance() < apart(start, end) + 0.01,
                "{from:?} {cast:?} {edge:?}"
            );
            if edge.distance() > 0.01 {
                let beyond = between(start, edge.point(), 1.0 + 0.05 / edge.distance());
                let stop = map.cast_ray(&from, beyond, &OPEN).unwrap().end();
                prop_assert!(map.nearest_edge(&stop, 0.06, &OPEN).unwrap().is_some(), "{from:?} {edge:?}");
            }
            let slid = map.slide(&from, to, &OPEN).unwrap().position();
            prop_assert!(
                off_ground(&map, slid) < 0.001 && apart(start, slid) < length + 0.01,
                "{from:?} {to:?} {slid:?}"
            );
            let eye = shifted(shifted(start, way, length), [0.0, 1.0, 0.0], 20.0);
            if edge.distance() > 0.05 {
                let hit = map.pick(eye, shifted(start, eye, -1.0)).unwrap();
                let is_first = |hit: Location| hit.position()[1] > start[1] - scene.step;
                prop_assert!(hit.is_some_and(is_first), "{eye:?} to {start:?}: {hit:?}");
            }
        }
        Ok(())
    });
}

#[test]
fn a_body_that_is_located_afresh_after_each_slide_stays_outside_a_closed_door() {
    for degrees in [0.0, 17.0, 90.0, 131.0, 180.0, 270.0] {
        let hall = Builder::new().floor([-5.0; 2], [5.0; 2], 0.0);
        let mut maps = navcore::LiveMaps::new([map(&level(&hall), &walker().seed([0.0; 3]))]).unwrap();
        let way = turn([1.0, 0.0, 0.0], degrees);
        maps.add_area("door", &navcore::Volume::cuboid([0.0, -1.0, 0.0], way, [0.5, 20.0], 3.0), 1.0).unwrap();
        let (map, mut feet) = (&maps[0], turn([-2.0, 0.0, 0.3], degrees));
        let shut = closing(map, "door");
        for _ in 0..40 {
            let (from, to) = (map.locate(feet).unwrap(), shifted(feet, way, 0.1));
            feet = map.slide(&from, to, &shut).unwrap().position();
            assert!(turn(feet, -degrees)[0] < -0.2, "{degrees}: {feet:?}");
        }
        assert!(map.cast_ray(&map.locate(feet).unwrap(), shifted(feet, way, 2.0), &shut).unwrap().is_blocked());
    }
}
