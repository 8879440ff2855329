//! Random changes to random levels, held to the geometry of the obstacles themselves.

use navbake::check_invariants;
use navcore::{
    ChangeId, Filter, LiveMaps, Map, OffMeshLink, PathBuilder, PathError, PathIterator, Route, Search, Steering, Volume,
};
use navfixtures::{Random, turn};

use crate::common::{apart, between, for_scenes, map, middle};
use crate::shortest::{plan, shortest, walked, yard};

/// A convex outline, grown by a radius.
#[derive(Clone, Debug)]
struct Solid {
    corners: Vec<[f32; 3]>,
    radius: f32,
    height: f32,
}

impl Solid {
    /// One in three is square to the axes and on whole half metres, where many lines and corners meet exactly.
    fn random(random: &mut Random, at: [f32; 3]) -> Self {
        let height = random.between(0.1, 2.5);
        let at = [at[0], at[1] + if random.chance(0.25) { random.between(-2.0, 2.5) } else { 0.0 }, at[2]];
        let moved = |[x, _, z]: [f32; 3]| [at[0] + x, at[1], at[2] + z];
        let degrees = random.between(0.0, 360.0);
        let corners = match random.below(6) {
            0 => return Self { corners: vec![at], radius: random.between(0.0, 1.0), height },
            1 | 2 => {
                let size = 0.5 * (1 + random.below(3)) as f32;
                let [x, z] = [at[0], at[2]].map(|along| (2.0 * along).round() / 2.0);
                vec![[x, at[1], z], [x + size, at[1], z], [x + size, at[1], z + 0.5], [x, at[1], z + 0.5]]
            }
            3 => {
                let [x, z] = [random.between(0.2, 5.0), random.between(0.0, 0.3)];
                [[-x, 0.0, -z], [-x, 0.0, z], [x, 0.0, z], [x, 0.0, -z]]
                    .map(|corner| moved(turn(corner, degrees)))
                    .into()
            }
            _ => {
                let (sides, size) = (3 + random.below(5), random.between(0.05, 1.2));
                (0..sides)
                    .map(|side| moved(turn([size, 0.0, 0.0], degrees + 360.0 * side as f32 / sides as f32)))
                    .collect()
            }
        };
        Self { corners, radius: 0.0, height }
    }

    fn volume(&self) -> Volume<'_> {
        match self.corners[..] {
            [middle] => Volume::cylinder(middle, self.radius, self.height),
            _ => Volume::prism(&self.corners, self.height),
        }
    }

    fn sides(&self) -> impl Iterator<Item = [[f32; 3]; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    /// From a straight line, as seen from above.
    fn distance(&self, line: [[f32; 3]; 2]) -> f32 {
        let side = |[a, b]: [[f32; 3]; 2], p: [f32; 3]| (b[0] - a[0]) * (p[2] - a[2]) - (b[2] - a[2]) * (p[0] - a[0]);
        let to_point = |[a, b]: [[f32; 3]; 2], p: [f32; 3]| {
            let along = (p[0] - a[0]) * (b[0] - a[0]) + (p[2] - a[2]) * (b[2] - a[2]);
            apart(between(a, b, (along / apart(a, b).powi(2).max(1e-20)).clamp(0.0, 1.0)), p)
        };
        let straddles = |a, b: [[f32; 3]; 2]| side(a, b[0]) * side(a, b[1]) < 0.0;
        let is_inside = [1.0, -1.0].iter().any(|sign| self.sides().all(|own| sign * side(own, line[0]) > 0.0));
        if is_inside || self.sides().any(|own| straddles(own, line) && straddles(line, own)) {
            return -self.radius;
        }
        let gaps =
            self.sides().flat_map(|own| [to_point(own, line[0]), to_point(own, line[1]), to_point(line, own[0])]);
        gaps.fold(f32::MAX, f32::min) - self.radius
    }

    /// Whether it reaches between two heights above a point.
    fn spans(&self, feet: [f32; 3], [low, high]: [f32; 2]) -> bool {
        self.corners[0][1] + self.height > feet[1] + low && self.corners[0][1] < feet[1] + high
    }
}

enum Kind {
    Obstacle(Solid),
    Area(Solid),
    Link,
}

/// Maps, and what has been put in them.
struct World {
    maps: LiveMaps,
    places: Vec<[f32; 3]>,
    changes: Vec<(ChangeId, Kind)>,
    random: Random,
}

impl World {
    fn new(map: &Map<'_>, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut places = Vec::new();
        for sector in map.sectors() {
            let corners: Vec<_> = sector.outline().collect();
            for _ in 0..2 + sector.area() as usize * 3 {
                let edge = between(
                    corners[random.below(corners.len())],
                    corners[random.below(corners.len())],
                    random.between(0.0, 1.0),
                );
                places.push(sector.nearest(between(middle(sector), edge, random.between(0.0, 0.95))));
            }
        }
        Self { maps: LiveMaps::new([copy(map)]).unwrap(), places, changes: Vec::new(), random }
    }

    fn place(&mut self) -> [f32; 3] {
        self.places[self.random.below(self.places.len())]
    }

    fn change(&mut self, has_links: bool) {
        let [at, other] = [self.place(), self.place()];
        let solid = Solid::random(&mut self.random, at);
        let chosen = self.random.below(self.changes.len().max(1));
        match (self.random.below(10), self.changes.get_mut(chosen)) {
            (0 | 1, Some(_)) => self.maps.remove(self.changes.remove(chosen).0).unwrap(),
            (2 | 3, Some((id, Kind::Obstacle(old) | Kind::Area(old)))) => {
                self.maps.move_to(*id, &solid.volume()).unwrap();
                *old = solid;
            }
            (4, _) => {
                let name = ["fire", "smoke"][self.random.below(2)];
                self.changes.push((self.maps.add_area(name, &solid.volume(), 2.0).unwrap(), Kind::Area(solid)));
            }
            (5, _) if has_links => {
                let link = OffMeshLink::new("ladder", "climb", at, other).cost(2.0).two_way(self.random.chance(0.5));
                self.changes.push((self.maps.add_link(&link).unwrap(), Kind::Link));
            }
            _ => self.changes.push((self.maps.add_obstacle(&solid.volume()).unwrap(), Kind::Obstacle(solid))),
        }
    }

    fn obstacles(&self) -> impl Iterator<Item = &Solid> {
        self.changes.iter().filter_map(|(_, kind)| if let Kind::Obstacle(solid) = kind { Some(solid) } else { None })
    }

    /// Panics if a body that follows a route, on foot or in the air, meets an obstacle.
    fn assert_clear(&self, route: &Route, step: f32) {
        let map = &self.maps[0];
        for leg in route.legs(map).unwrap().iter().filter(|leg| leg.motion() != "climb") {
            for pair in leg.points().windows(2) {
                let count = (apart(pair[0], pair[1]) / 0.05) as usize + 1;
                for feet in (0..=count).map(|n| between(pair[0], pair[1], n as f32 / count as f32)) {
                    let meets = |solid: &&Solid| {
                        solid.spans(feet, [step + 0.04, map.agent_height() - 0.04])
                            && solid.distance([feet; 2]) < map.agent_radius() - 1e-3
                    };
                    let met = self.obstacles().find(meets);
                    assert!(met.is_none(), "a {} at {feet:?} meets {met:?}", leg.motion());
                }
            }
        }
    }
}

fn copy(map: &Map<'_>) -> Map<'static> {
    Map::from_bytes(map.to_bytes().unwrap()).unwrap()
}

fn is_ground(map: &Map<'_>, point: [f32; 3]) -> bool {
    map.locate(point)
        .is_ok_and(|found| apart(found.position(), point) < 4e-3 && (found.position()[1] - point[1]).abs() < 0.3)
}

/// The sectors and portals, whatever their ids.
pub(crate) fn contents(map: &Map<'_>) -> Vec<String> {
    let sectors = map.sectors().map(|sector| {
        let mut areas: Vec<_> = sector.named_areas().map(|area| area.name()).collect();
        areas.sort();
        format!("{:?} {areas:?} {}", Vec::from_iter(sector.outline()), sector.portals().len())
    });
    let portals =
        map.portals().map(|portal| format!("{} {:?} {:?}", portal.action(), portal.ends(), portal.far_ends()));
    let mut all: Vec<_> = sectors.chain(portals).collect();
    all.sort();
    all
}

#[test]
fn after_each_change_the_sectors_are_sound_and_are_just_the_ground_that_is_clear() {
    let counts = std::cell::Cell::new([0; 3]);
    for_scenes(14, |scene| {
        let baked = map(&scene.level(), &scene.jumping());
        let mut world = World::new(&baked, scene.radius.to_bits().into());
        let [mut covered, mut free, mut routes] = counts.get();
        for _ in 0..24 {
            world.change(true);
            assert_eq!(check_invariants(&world.maps[0]), []);
            for _ in 0..40 {
                let feet = world.place();
                let is_within = |radius: f32, heights| {
                    world.obstacles().any(|it| it.spans(feet, heights) && it.distance([feet; 2]) < radius)
                };
                // Heights are kept to a cell where the ground is uneven, and it may be as steep as 55 degrees.
                let doubt = 0.1 + 3.0 * scene.cell;
                if is_within(scene.radius - 5e-3, [scene.step + 0.01, scene.height - 0.01]) {
                    assert!(!is_ground(&world.maps[0], feet), "{feet:?} is in an obstacle");
                    covered += 1;
                } else if !is_within(1.09 * scene.radius + 0.03, [scene.step - doubt, scene.height + doubt]) {
                    assert!(is_ground(&world.maps[0], feet), "{feet:?} is lost");
                    free += 1;
                }
            }
            for _ in 0..4 {
                let [from, to] = [world.place(), world.place()];
                if let Ok(route) = world.maps[0].route(from, to) {
                    world.assert_clear(&route, scene.step);
                    routes += 1;
                }
            }
        }
        counts.set([covered, free, routes]);
        Ok(())
    });
    assert!(counts.get().iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn removing_a_change_leaves_what_the_others_alone_would_and_removing_all_gives_the_first_answers() {
    for_scenes(14, |scene| {
        let baked = map(&scene.level(), &scene.jumping());
        let mut world = World::new(&baked, scene.height.to_bits().into());
        (0..40).for_each(|_| world.change(true));

        let before = contents(&world.maps[0]);
        let at = world.place();
        let first = world.maps.add_obstacle(&Solid::random(&mut world.random, at).volume()).unwrap();
        let later = Solid::random(&mut world.random, at);
        let mut without = world.maps.clone();
        without.remove(first).unwrap();
        assert_eq!(contents(&without[0]), before);
        without.add_obstacle(&later.volume()).unwrap();
        world.changes.push((world.maps.add_obstacle(&later.volume()).unwrap(), Kind::Obstacle(later)));
        world.maps.remove(first).unwrap();
        assert_eq!(contents(&world.maps[0]), contents(&without[0]));

        while !world.changes.is_empty() {
            let (id, _) = world.changes.swap_remove(world.random.below(world.changes.len()));
            world.maps.remove(id).unwrap();
        }
        assert_eq!(contents(&world.maps[0]), contents(&baked));
        for _ in 0..20 {
            let [from, to] = [world.place(), world.place()];
            let answer = |map: &Map<'_>| {
                map.route(from, to).map(|route| (Vec::from_iter(route.corners()), Vec::from_iter(route.portals())))
            };
            assert_eq!(answer(&world.maps[0]), answer(&baked));
        }
        Ok(())
    });
}

/// The shortest walk that keeps `clearance` from the obstacles, through the baked corners and points round their own.
fn way_round(baked: &Map<'_>, obstacles: &[&Solid], clearance: f32, ends: [[f32; 3]; 2]) -> Option<f32> {
    let mut places = Vec::from(ends);
    places.extend(baked.sectors().flat_map(|sector| sector.outline()));
    for solid in obstacles {
        let ring = (0..12).map(|n| turn([1.04 * (clearance + solid.radius), 0.0, 0.0], 30.0 * n as f32));
        places.extend(
            ring.flat_map(|[x, _, z]| solid.corners.iter().map(move |corner| [corner[0] + x, 0.0, corner[2] + z])),
        );
    }
    let is_clear = |line| obstacles.iter().all(|solid| solid.distance(line) >= clearance);
    let is_free = |place: [f32; 3]| {
        is_clear([place; 2]) && baked.locate(place).is_ok_and(|found| apart(found.position(), place) < 1e-4)
    };
    if !ends.into_iter().all(is_free) {
        return None;
    }
    places.retain(|&place| is_free(place));
    let mut lengths = vec![f32::INFINITY; places.len()];
    let mut left = Vec::from_iter(0..places.len());
    lengths[0] = 0.0;
    // Two sectors may touch where no border joins them, so a place stays in the sector by which it was reached.
    let mut reached = vec![baked.locate(ends[0]).unwrap(); places.len()];
    loop {
        let promise = |place: usize| lengths[place] + apart(places[place], ends[1]);
        let here = left.swap_remove((0..left.len()).min_by(|&a, &b| promise(left[a]).total_cmp(&promise(left[b])))?);
        if here == 1 || lengths[here].is_infinite() {
            return Some(lengths[here]).filter(|length| length.is_finite());
        }
        let from = reached[here];
        for &other in &left {
            let length = lengths[here] + apart(places[here], places[other]);
            if length < lengths[other]
                && is_clear([places[here], places[other]])
                && let ray = baked.cast_ray(&from, places[other], &Filter::new()).unwrap()
                && !ray.is_blocked()
            {
                reached[other] = ray.end();
                lengths[other] = length;
            }
        }
    }
}

#[test]
fn reachability_and_the_exact_search_agree_with_visibility_graphs() {
    let mut search = Search::new();
    let mut route = Route::new();
    let [mut found, mut refused, mut bounded] = [0; 3];
    search.set_exact(true);
    for seed in 0..std::env::var("NAVBAKE_SCENES").map_or(10, |count| count.parse().unwrap()) {
        let baked = yard(&mut Random::new(seed), false);
        let mut world = World::new(&baked, seed);
        for round in 0..8 {
            (0..7).for_each(|_| world.change(false));
            if round == 6 {
                // A fence right across, so that some trips have no way.
                let corners =
                    [[-20.0, 0.0, 0.0], [20.0, 0.0, 0.0], [20.0, 0.0, 0.1]].map(|at| turn(at, 37.0 * seed as f32));
                let fence = Solid { corners: corners.into(), radius: 0.0, height: 2.0 };
                world.changes.push((world.maps.add_obstacle(&fence.volume()).unwrap(), Kind::Obstacle(fence)));
            }
            let sectors: Vec<_> = world.maps[0]
                .sectors()
                .filter(|sector| sector.area() > 0.05)
                .map(|sector| (sector.id(), middle(sector)))
                .collect();
            let [(first, from), (last, to)] = [0; 2].map(|_| sectors[world.random.below(sectors.len())]);
            let map = &world.maps[0];
            // The graphs measure plain length.
            let mut filter = Filter::new();
            for name in ["fire", "smoke"] {
                // It is refused only while the map has no such area.
                filter.set_cost(map, name, 1.0).ok();
            }
            let exact = search.find(map, from, to, &filter, &mut route).map(|()| walked(map, &route));
            assert_eq!(map.route(from, to).is_ok(), exact.is_ok());
            assert_eq!(map.connects(&map.locate(from).unwrap(), &map.locate(to).unwrap()), Ok(exact.is_ok()));
            match (&exact, shortest(map, |_| true, (first, plan(from)), (last, plan(to)))) {
                (Ok(length), Some(least)) if (length - least).abs() < 5e-3 => found += 1,
                (Err(PathError::Unreachable), None) => refused += 1,
                answers => {
                    panic!("seed {seed}, {from:?} to {to:?}: {answers:?} by {:?}", Vec::from_iter(route.corners()))
                }
            }
            // That graph trusts the sectors. This one knows only the baked map and the obstacles.
            let standing: Vec<_> = world.obstacles().filter(|solid| solid.spans([0.0; 3], [0.39, 1.81])).collect();
            if let Some(most) = way_round(&baked, &standing, 1.09 * map.agent_radius() + 0.01, [from, to]) {
                assert!(
                    exact.as_ref().is_ok_and(|&length| length <= f64::from(most) + 5e-3),
                    "seed {seed}: {exact:?}, {most}"
                );
                bounded += 1;
            }
            world.assert_clear(&route, 0.4);
        }
    }
    assert!(found > 40 && refused > 0 && bounded > 30, "{found}, {refused}, {bounded}");
}

#[test]
fn a_route_from_another_time_is_either_refused_or_clear_of_every_obstacle() {
    let counts = std::cell::Cell::new([0; 2]);
    for_scenes(14, |scene| {
        let mut world = World::new(&map(&scene.level(), &scene.jumping()), scene.step.to_bits().into());
        let filter = Filter::new();
        let [mut kept, mut blocked] = counts.get();
        let mut routes = Vec::new();
        let first = world.maps.clone();
        for _ in 0..25 {
            let [from, to] = [world.place(), world.place()];
            if let Ok(mut route) = world.maps[0].route(from, to) {
                if world.random.chance(0.3) {
                    route.curve(&world.maps[0], 0.8, None).unwrap();
                }
                let unit = PathIterator::new(PathBuilder::new().build(&world.maps[0], &route).unwrap(), 1.0).unwrap();
                routes.push((route, unit, world.maps[0].locate(from).unwrap()));
            }
            world.change(true);
            for (route, unit, start) in &routes {
                let map = &world.maps[0];
                assert_eq!(route.is_valid(map, &filter), route.legs(map).is_ok());
                assert_eq!(
                    route.is_valid(map, &filter),
                    PathBuilder::new().turning_radius(0.5).build(map, route).is_ok()
                );
                if route.is_valid(map, &filter) {
                    world.assert_clear(route, scene.step);
                    kept += 1;
                } else {
                    blocked += 1;
                }
                // The two are judged apart, and may differ only where a line grazes an obstacle.
                kept -= 20 * i32::from(route.is_valid(map, &filter) != unit.is_valid(map, &filter));
                // After a rollback, its ids may be past the end of the tables.
                for map in [map, &first[0]] {
                    _ = (
                        route.legs(map),
                        unit.is_valid(map, &filter),
                        Steering::new(route.clone()).unwrap().steer(map, start.position()),
                    );
                    map.slide(start, to, &filter).unwrap();
                    map.cast_ray(start, to, &filter).unwrap();
                    map.nearest_edge(start, 2.0, &filter).unwrap();
                }
            }
        }
        counts.set([kept, blocked]);
        Ok(())
    });
    assert!(counts.get().iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn a_map_that_is_written_out_has_the_same_sectors_and_answers() {
    for_scenes(10, |scene| {
        let baked = navbake::bake(&scene.level(), &scene.jumping()).unwrap();
        let map = Map::from_bytes(baked.bytes()).unwrap();
        assert!(map.to_bytes().unwrap() == baked.bytes(), "a map with no change is written as the baker wrote it");
        let mut world = World::new(&map, scene.slope.to_bits().into());
        (0..30).for_each(|_| world.change(true));
        let written = copy(&world.maps[0]);
        assert_eq!(check_invariants(&written), []);
        assert_eq!(contents(&written), contents(&world.maps[0]));
        Ok(())
    });
}
