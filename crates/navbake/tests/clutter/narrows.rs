//! Ground that the body only just fits.

use navbake::{Agent, Settings};
use navcore::{Advice, Filter, Location, Map, Steering};
use navfixtures::{Builder, Random, turn};

use crate::solid::distance;
use crate::{bake, level, seeds};

static OPEN: Filter = Filter::new();

fn walker() -> Settings {
    Settings::new(Agent::new().walking_only())
}

fn apart(a: [f32; 3], b: [f32; 3]) -> f32 {
    distance([a[0], a[2]], [b[0], b[2]])
}

/// An alley along X from 0 to `length`, with a yard at each end if it has `yards`.
fn alley(width: f32, length: f32, yards: bool) -> Builder {
    let end = if yards { 4.0 } else { 0.0 };
    let ground = Builder::new().floor([-end, -3.0], [length + end, 3.0], 0.0);
    ground.block([0.0, 0.0, width / 2.0], [length, 3.0, 3.0]).block([0.0, 0.0, -3.0], [length, 3.0, -width / 2.0])
}

#[test]
fn a_straight_alley_is_walked_straight_at_any_angle() {
    let mut crooked = Vec::new();
    for width in [0.65, 0.72, 0.8, 0.9, 0.95, 1.0, 1.05, 1.1, 1.2] {
        for degrees in [0.0, 2.0, 9.0, 17.0, 26.0, 33.0, 41.0, 45.0, 112.0] {
            for (yards, ends) in [(true, [-2.0, 22.0]), (false, [1.0, 19.0])] {
                let [from, to] = ends.map(|along| turn([along, 0.0, 0.0], degrees));
                let map = bake(&level(alley(width, 20.0, yards).turned(degrees)), &walker().seed(from));
                let excess = map.route(from, to).map_or(f32::INFINITY, |route| route.length() / apart(from, to) - 1.0);
                if excess > 0.005 {
                    crooked.push((width, degrees, yards, excess));
                }
            }
        }
    }
    assert_eq!(crooked, []);
}

#[test]
fn a_slanted_corridor_keeps_most_of_its_width_and_the_radius_from_its_walls() {
    // The body has 0.8 of the corridor's 1.4, and 0.76 of that can be proved at the default cell.
    for degrees in [4.0, 11.0, 18.0, 27.0, 33.0, 41.0, 45.0, 112.0] {
        for (yards, along) in [(true, 10.0), (false, 3.0), (false, 10.0), (false, 17.0)] {
            let middle = turn([along, 0.0, 0.0], degrees);
            let map = bake(&level(alley(1.4, 20.0, yards).turned(degrees)), &walker().seed(middle));
            assert_eq!(navbake::check_invariants(&map), []);
            let gap_to = |wall: f32| {
                let wall = turn([along, 0.0, wall], degrees);
                map.sectors().map(|sector| apart(sector.nearest(wall), wall)).fold(f32::MAX, f32::min)
            };
            let gaps = [-0.7, 0.7].map(gap_to);
            let case = format!("gaps of {gaps:?} at {degrees} degrees, {along} along, yards {yards}");
            assert!(gaps.iter().all(|&gap| gap >= 0.3), "{case}");
            assert!(1.4 - gaps[0] - gaps[1] >= 0.66, "{case}");
        }
    }
}

#[test]
fn a_widened_corridor_keeps_the_radius_from_a_stud_between_the_nodes() {
    for degrees in [11.0, 27.0, 41.0] {
        for along in (0..12).map(|place| 9.0 + 0.07 * place as f32) {
            let stud = Builder::new().block([along, 0.0, 0.62], [along + 0.01, 3.0, 0.7]);
            let corridor = level(alley(1.4, 20.0, false).with(stud).turned(degrees));
            let map = bake(&corridor, &walker().seed(turn([3.0, 0.0, 0.0], degrees)));
            let tip = turn([along, 0.0, 0.62], degrees);
            let gap = map.sectors().map(|sector| apart(sector.nearest(tip), tip)).fold(f32::MAX, f32::min);
            assert!(gap >= 0.3, "a gap of {gap} at {degrees} degrees, {along} along");
        }
    }
}

#[test]
fn the_top_of_a_ring_of_wall_holds_a_seed_and_is_walked_the_short_way_round() {
    for degrees in [0.0, 13.0, 45.0] {
        let side = |level: Builder, quarter: u8| {
            level.with(Builder::new().block([-4.35, 0.0, 3.65], [4.35, 2.0, 4.35]).turned(90.0 * f32::from(quarter)))
        };
        let ring = level((0..4).fold(Builder::new(), side).turned(degrees));
        let middles = [0.0, 90.0, 180.0, 270.0].map(|quarter| turn([0.0, 2.0, 4.0], degrees + quarter));
        let map = bake(&ring, &walker().seed(middles[0]));
        for side in 0..4 {
            let length = map.route(middles[side], middles[(side + 1) % 4]).unwrap().length();
            assert!((7.7..8.3).contains(&length), "{length} at {degrees} degrees");
        }
    }
}

#[test]
fn a_seed_at_eye_height_stands_for_the_floor_under_it() {
    for (ceiling, eye) in [(1.85, 1.6), (2.0, 1.7), (2.1, 1.8)] {
        let storeys =
            Builder::new().floor([0.0; 2], [6.0; 2], 0.0).block([0.0, ceiling, 0.0], [6.0, ceiling + 0.05, 6.0]);
        let beside_a_crate = storeys.block([3.2, 0.0, 0.0], [6.0, 0.01, 6.0]);
        let [low, high] = bake(&level(beside_a_crate), &walker().seed([3.0, eye, 3.0])).bounds();
        assert!(low[1] > -0.1 && high[1] < 0.1, "{low:?} to {high:?} under a ceiling at {ceiling}");
    }
}

/// White noise, which is full of notches, steps and passages.
fn crags(seed: u64) -> Map<'static> {
    let mut random = Random::new(seed);
    let heights: Vec<f32> = (0..21 * 21).map(|_| random.between(0.0, 1.3)).collect();
    let ground =
        Builder::new().terrain([0.0; 2], [20.0; 2], 1.0, |x, z| heights[(x.round() * 21.0 + z.round()) as usize]);
    bake(&level(ground.turned(7.0 * seed as f32)), &walker().everywhere(true))
}

#[test]
fn every_sector_has_an_area_and_a_border_wherever_it_touches_another() {
    let mut touches = 0;
    for seed in seeds(6) {
        let map = crags(seed);
        assert_eq!(navbake::check_invariants(&map), [], "scene {seed}");
        for sector in map.sectors() {
            let corners: Vec<_> = sector.outline().collect();
            assert!(corners.len() > 2, "scene {seed}: {corners:?}");
            for other in map.sectors().filter(|other| other.id() != sector.id()) {
                let is_on_other = |&corner: &[f32; 3]| {
                    let near = other.nearest(corner);
                    apart(near, corner) < 0.0005 && (near[1] - corner[1]).abs() < 0.4
                };
                let shared: Vec<_> = corners.iter().copied().filter(is_on_other).collect();
                if shared.iter().any(|&corner| apart(corner, shared[0]) > 0.003) {
                    touches += 1;
                    let is_joined = sector.portals().any(|portal| portal.sectors().contains(&other.id()));
                    assert!(is_joined, "scene {seed}: no border at {shared:?}");
                }
            }
        }
    }
    assert!(touches > 100, "only {touches} pairs touch");
}

fn somewhere(map: &Map<'_>, random: &mut Random) -> Location {
    let corners: Vec<_> = map.sectors().nth(random.below(map.sectors().len())).unwrap().outline().collect();
    let [a, b] = [0, 1].map(|_| corners[random.below(corners.len())]);
    let share = if random.chance(0.3) { 0.0 } else { random.between(0.0, 1.0) };
    map.locate_within([0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * share), 1.0).unwrap()
}

/// How a trip fails, if a ray along its route stops early or a steered body does not arrive.
fn sticks(map: &Map<'_>, start: Location, route: navcore::Route, stride: fn(f32) -> f32) -> Option<String> {
    let mut here = start;
    for corner in route.corners() {
        let end = map.cast_ray(&here, corner, &OPEN).unwrap().end();
        if apart(end.position(), corner) > 0.01 {
            return Some(format!("a ray from {:?} to {corner:?} stops at {:?}", here.position(), end.position()));
        }
        here = end;
    }
    let mut steering = Steering::new(route).unwrap();
    let mut body = start;
    for _ in 0..(2.0 * steering.route().length() / stride(f32::INFINITY)) as u32 + 100 {
        let steer = steering.steer(map, body.position()).unwrap();
        if steer.advice() != Advice::Walk {
            return (steer.advice() != Advice::Arrived).then(|| format!("the body is lost at {:?}", body.position()));
        }
        let to = [0, 1, 2].map(|axis| body.position()[axis] + steer.direction()[axis] * stride(steer.straight()));
        body = map.slide(&body, to, &OPEN).unwrap();
    }
    Some(format!("the body sticks at {:?}", body.position()))
}

#[test]
fn no_steered_body_or_ray_sticks_on_rough_ground() {
    const TRIPS_IN_A_SCENE: usize = 500;
    let strides: [fn(f32) -> f32; 3] = [|_| 0.04, |straight| straight.min(0.04), |straight| straight.min(0.02)];
    let mut trips = 0;
    let mut stuck = 0;
    for seed in seeds(4) {
        let (map, mut random) = (crags(seed), Random::new(seed));
        let ends = std::iter::repeat_with(|| [0, 1].map(|_| somewhere(&map, &mut random))).take(100 * TRIPS_IN_A_SCENE);
        let routes = ends.filter_map(|[from, to]| Some((from, to, map.route(from.position(), to.position()).ok()?)));
        for (from, to, route) in routes.take(TRIPS_IN_A_SCENE) {
            trips += 1;
            let start = map.locate(from.position()).unwrap();
            if let Some(fault) = sticks(&map, start, route, strides[trips % strides.len()]) {
                stuck += 1;
                println!("scene {seed}, {:?} to {:?}, stride {}: {fault}", from.position(), to.position(), trips % 3);
            }
        }
    }
    println!("{stuck} of {trips} trips stuck");
    assert_eq!((stuck, trips), (0, seeds(4).count() * TRIPS_IN_A_SCENE));
}

#[test]
fn a_ceiling_at_exactly_the_bodys_height_is_walked_under() {
    for (floor, spare, passes) in [(0.0, 0.0, true), (4.2, 0.0, true), (-37.3, 0.0, true), (4.2, -0.01, false)] {
        let hall = Builder::new().floor([0.0; 2], [9.0, 3.0], floor);
        let hall = level(hall.block([4.0, floor + 1.8 + spare, -1.0], [5.0, floor + 3.0, 4.0]));
        let (from, to) = ([1.0, floor, 1.5], [8.0, floor, 1.5]);
        assert_eq!(bake(&hall, &walker().seed(from)).route(from, to).is_ok(), passes, "{floor} {spare}");
    }
}

/// Each start is on a slanted border, and the route's next border lies along the same side of a sector. That
/// holds only for those very sectors, so the maps are stored.
#[test]
fn a_route_from_a_border_does_not_cut_across_the_crags() {
    let trips = [
        (114, [4.4957275, 0.061117172, -1.9520028], [1.0500001, 0.7394615, -0.3000004]),
        (143, [-9.596564, 0.15430069, 7.059764], [-9.0, 0.48133755, 18.900002]),
    ];
    for (seed, from, to) in trips {
        let map = Map::open(format!("{}/tests/clutter/crags/{seed}.nav", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(sticks(&map, map.locate(from).unwrap(), map.route(from, to).unwrap(), |_| 0.04), None);
    }
}
