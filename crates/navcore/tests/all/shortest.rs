//! The exact search against a visibility graph that is built by brute force.

use navbake::{Area, CustomPortal};
use navcore::{Filter, Map, PathError, Route, Search, SectorId};
use navfixtures::{Builder, Random, turn};

use crate::common::{level, map, middle, walker};

type Point = [f64; 2];
type Place = (SectorId, Point);

/// A line that passes within this many metres of a portal goes through it. Corners are rounded to `f32`.
const TOUCH: f64 = 2e-5;
const DOORS: [&str; 5] = ["a", "b", "c", "d", "e"];

pub(crate) fn plan([x, _, z]: [f32; 3]) -> Point {
    [x.into(), z.into()]
}

fn apart(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

fn touches(a: [Point; 2], b: [Point; 2]) -> bool {
    let is_before = |a: [Point; 2], b: [Point; 2], n: usize| a[0][n].max(a[1][n]) + TOUCH < b[0][n].min(b[1][n]);
    if is_before(a, b, 0) || is_before(b, a, 0) || is_before(a, b, 1) || is_before(b, a, 1) {
        return false;
    }
    let side = |[p, q]: [Point; 2], r: Point| (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
    let is_on = |[p, q]: [Point; 2], r: Point| {
        let along = (q[0] - p[0]) * (r[0] - p[0]) + (q[1] - p[1]) * (r[1] - p[1]);
        let share = (along / apart(p, q).powi(2).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        apart([0, 1].map(|axis| p[axis] + (q[axis] - p[axis]) * share), r) < TOUCH
    };
    let straddles =
        |a, b: [Point; 2]| side(a, b[0]).min(side(a, b[1])) < -1e-9 && side(a, b[0]).max(side(a, b[1])) > 1e-9;
    straddles(a, b) && straddles(b, a) || b.iter().any(|&end| is_on(a, end)) || a.iter().any(|&end| is_on(b, end))
}

/// A* over every corner of every open sector.
pub(crate) fn shortest(map: &Map<'_>, is_open: impl Fn(SectorId) -> bool, start: Place, goal: Place) -> Option<f64> {
    let (mut places, mut leaps, mut borders) =
        (vec![start, goal], Vec::new(), vec![Vec::new(); map.sectors().last()?.id().index() + 1]);
    for sector in map.sectors().filter(|sector| is_open(sector.id())) {
        places.extend(sector.outline().map(|corner| (sector.id(), plan(corner))));
    }
    for portal in map.portals().filter(|portal| portal.sectors().into_iter().all(&is_open)) {
        let ([a, b], ends) = (portal.sectors(), portal.ends().map(plan));
        places.extend(ends.map(|end| (a, end)));
        if portal.action() == "walk" {
            borders[a.index()].push((b, ends));
            borders[b.index()].push((a, ends));
        } else {
            leaps.push((places.len() - 1, places.len(), f64::from(portal.cost())));
            places.push((b, plan(portal.far_ends()[0])));
        }
    }
    // Sectors are convex, so they cover a line if it touches a chain of portals from its first to its last.
    let sees = |from: Place, to: Place| {
        let (mut chain, mut next) = (vec![from.0], 0);
        while let Some(sector) = chain.get(next) {
            for &(beyond, ends) in &borders[sector.index()] {
                if !chain.contains(&beyond) && touches([from.1, to.1], ends) {
                    chain.push(beyond);
                }
            }
            next += 1;
        }
        chain.contains(&to.0)
    };
    // A leap may be shorter than the straight line.
    let rest = Vec::from_iter(places.iter().map(|place| if leaps.is_empty() { apart(place.1, goal.1) } else { 0.0 }));
    let (mut lengths, mut left) = (vec![f64::INFINITY; places.len()], Vec::from_iter(0..places.len()));
    lengths[0] = 0.0;
    loop {
        let promise = |place: usize| lengths[place] + rest[place];
        let here = left.swap_remove((0..left.len()).min_by(|&a, &b| promise(left[a]).total_cmp(&promise(left[b])))?);
        if here == 1 || lengths[here].is_infinite() {
            return Some(lengths[here]).filter(|length| length.is_finite());
        }
        for &other in &left {
            let length = lengths[here] + apart(places[here].1, places[other].1);
            if length < lengths[other] && sees(places[here], places[other]) {
                lengths[other] = length;
            }
        }
        for &(_, exit, cost) in leaps.iter().filter(|leap| leap.0 == here) {
            lengths[exit] = lengths[exit].min(lengths[here] + cost);
        }
    }
}

/// A yard of walls and doors. One in three is square to the axes, where many corners are in line.
pub(crate) fn yard(random: &mut Random, has_teleporter: bool) -> Map<'static> {
    let is_square = random.below(3) == 0;
    let angle =
        |random: &mut Random| if is_square { 90.0 * random.below(4) as f32 } else { random.between(0.0, 360.0) };
    let (degrees, mut yard) = (angle(random), Builder::new().floor([-9.0; 2], [9.0; 2], 0.0));
    for _ in 0..9 {
        let wall = Builder::new().wall([0.0; 3], [random.between(1.0, 4.5), 0.0, 0.0], 3.0, random.between(0.1, 0.5));
        yard = yard.with(wall.turned(angle(random)).moved([random.between(-6.0, 6.0), 0.0, random.between(-6.0, 6.0)]));
    }
    let [near, far] = [-8.5, 8.5].map(|along| turn([along, 0.0, along], degrees));
    let mut settings = walker().seed(near).threads(1);
    for name in DOORS {
        let ([x, z], half) = ([0; 2].map(|_| random.between(-6.0, 6.0)), random.between(1.0, 9.0));
        settings = settings.area(Area::in_box(name, [x - half, -1.0, z], [x + half, 2.0, z + 0.3]).turn(angle(random)));
    }
    if has_teleporter {
        settings =
            settings.portal(CustomPortal::new("pad", "teleport", near, far).cost(1.0).two_way(random.chance(0.5)));
    }
    map(&level(&yard.turned(degrees)), &settings)
}

/// The length of a route's walks as seen from above, with the costs of its custom portals.
pub(crate) fn walked(map: &Map<'_>, route: &Route) -> f64 {
    let corners: Vec<_> = route.corners().map(plan).collect();
    let leaps = route.portals().map(|id| map.portal(id).unwrap()).filter(|portal| portal.name().is_some());
    corners.windows(2).map(|pair| apart(pair[0], pair[1])).sum::<f64>()
        + leaps.map(|leap| f64::from(leap.cost()) - apart(plan(leap.ends()[0]), plan(leap.far_ends()[0]))).sum::<f64>()
}

#[test]
fn the_exact_search_is_as_short_as_a_visibility_graph_with_doors_closed_at_random() {
    let (mut search, mut route, mut found, mut refused, mut teleported) = (Search::new(), Route::new(), 0, 0, 0);
    search.set_exact(true);
    for seed in 0..24 {
        let mut random = Random::new(seed);
        let map = yard(&mut random, seed % 2 == 0);
        for _ in 0..10 {
            let (closed, mut filter) =
                (Vec::from_iter(DOORS.into_iter().filter(|_| random.chance(0.5))), Filter::new());
            for name in &closed {
                filter.close(&map, name).unwrap();
            }
            let is_open = |id| map.sector(id).unwrap().named_areas().all(|area| !closed.contains(&area.name()));
            let open: Vec<_> = map.sectors().filter(|sector| is_open(sector.id()) && sector.area() > 0.05).collect();
            let [from, to] = [0; 2].map(|_| open[random.below(open.len())]);
            let [start, goal] = [from, to].map(|sector| (sector.id(), plan(middle(sector))));
            let result =
                search.find(&map, middle(from), middle(to), &filter, &mut route).map(|()| walked(&map, &route));
            match (result, shortest(&map, is_open, start, goal)) {
                (Ok(length), Some(least)) if (length - least).abs() < 2e-3 && route.is_valid(&map, &filter) => {
                    found += 1
                }
                (Err(PathError::Unreachable), None) => refused += 1,
                answers => panic!("seed {seed}, {start:?} to {goal:?}, closing {closed:?}: {answers:?}"),
            }
            teleported += route.portals().filter(|&id| map.portal(id).unwrap().name().is_some()).count();
        }
    }
    assert!(found > 100 && refused > 0 && teleported > 0, "{found}, {refused}, {teleported}");
}
