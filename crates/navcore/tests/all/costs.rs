//! Routes through costly ground, against the cheapest way over a dense graph of points on the areas' outlines.

use navbake::Area;
use navcore::behaviour::Status;
use navcore::{Filter, LiveMaps, Map, PathBuilder, Route, Volume};
use navcrowd::{Crowd, Unit};
use navfixtures::{Builder, Random};

use crate::common::{apart, between, find, level, map, walker};

type Point = [f32; 3];

/// A walk this near an outline is on its cheaper side.
const EDGE: f32 = 0.02;
/// Points along each side of an area.
const POINTS: usize = 16;

#[derive(Clone, Copy, Debug)]
struct Patch {
    low: Point,
    high: Point,
    rate: f32,
}

impl Patch {
    /// The sides of the four of a scene keep apart, so that [`EDGE`] opens no way between two of them.
    fn random(random: &mut Random, number: u8) -> Self {
        let [x, z] = [(); 2].map(|()| random.between(4.0, 22.0).round() + 0.23 * f32::from(number));
        let [length, width] = [(); 2].map(|()| random.between(3.0, 12.0).round());
        Self {
            low: [x, -1.0, z],
            high: [x + length, 2.0, z + width],
            rate: [1.5, 2.0, 3.0, 5.0, 10.0][random.below(5)],
        }
    }

    /// The fractions of a walk at which it enters and leaves. They are crossed if it misses.
    fn clip(&self, from: Point, to: Point) -> [f32; 2] {
        [0, 2].into_iter().fold([0.0, 1.0], |[enters, leaves], axis| {
            let run = if to[axis] == from[axis] { 1e-12 } else { to[axis] - from[axis] };
            let [a, b] = [self.low[axis] + EDGE, self.high[axis] - EDGE].map(|side| (side - from[axis]) / run);
            [enters.max(a.min(b)), leaves.min(a.max(b))]
        })
    }

    fn outline(&self) -> impl Iterator<Item = Point> {
        let (low, high) = (self.low, self.high);
        let corners = [(low, low), (high, low), (high, high), (low, high)].map(|(x, z)| [x[0], 0.0, z[2]]);
        (0..4 * POINTS).map(move |n| {
            between(corners[n / POINTS], corners[(n / POINTS + 1) % 4], (n % POINTS) as f32 / POINTS as f32)
        })
    }
}

fn cost(patches: &[Patch], from: Point, to: Point) -> f32 {
    let inside = patches.iter().map(|patch| (patch.clip(from, to), patch.rate));
    let inside: Vec<_> = inside.filter(|([enters, leaves], _)| enters < leaves).collect();
    let mut cuts: Vec<f32> = inside.iter().flat_map(|(ends, _)| *ends).chain([0.0, 1.0]).collect();
    cuts.sort_by(f32::total_cmp);
    let rate = |t: f32| inside.iter().filter(|(ends, _)| ends[0] < t && t < ends[1]).fold(1.0, |a, b| b.1.max(a));
    cuts.windows(2).map(|cut| (cut[1] - cut[0]) * rate((cut[0] + cut[1]) / 2.0)).sum::<f32>() * apart(from, to)
}

fn cost_along(patches: &[Patch], points: &[Point]) -> f32 {
    points.windows(2).map(|leg| cost(patches, leg[0], leg[1])).sum()
}

struct Oracle<'a> {
    patches: &'a [Patch],
    points: Vec<Point>,
    between: Vec<Vec<f32>>,
}

impl<'a> Oracle<'a> {
    fn new(patches: &'a [Patch]) -> Self {
        let points: Vec<Point> = patches.iter().flat_map(Patch::outline).collect();
        let between = points.iter().map(|&from| points.iter().map(|&to| cost(patches, from, to)).collect()).collect();
        Self { patches, points, between }
    }

    /// By Dijkstra's algorithm.
    fn cheapest(&self, start: Point, goal: Point) -> f32 {
        let mut open: Vec<_> = self.points.iter().map(|&to| cost(self.patches, start, to)).enumerate().collect();
        let mut least = cost(self.patches, start, goal);
        while let Some(next) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
            let (point, so_far) = open.swap_remove(next);
            least = least.min(so_far + cost(self.patches, self.points[point], goal));
            open.iter_mut().for_each(|(other, known)| *known = known.min(so_far + self.between[point][*other]));
        }
        least
    }
}

/// A field 40 m square. The first few patches are baked, and the rest are added to the running map.
fn field(patches: &[Patch], baked: usize) -> LiveMaps {
    let settings = patches[..baked].iter().enumerate().fold(walker().seed([1.0, 0.0, 1.0]), |settings, (n, patch)| {
        settings.area(Area::in_box(format!("baked {n}"), patch.low, patch.high).cost(patch.rate))
    });
    let mut maps = LiveMaps::new([map(&level(&Builder::new().floor([0.0; 2], [40.0; 2], 0.0)), &settings)]).unwrap();
    for (n, &Patch { low, high, rate }) in patches[baked..].iter().enumerate() {
        let base = [(low[0] + high[0]) / 2.0, -1.0, (low[2] + high[2]) / 2.0];
        let volume = Volume::cuboid(base, [1.0, 0.0, 0.0], [high[0] - low[0], high[2] - low[2]], 3.0);
        maps.add_area(&format!("added {n}"), &volume, rate).unwrap();
    }
    maps
}

fn trip(map: &Map<'_>, random: &mut Random) -> ([Point; 2], Route) {
    let ends = [(); 2].map(|()| [random.between(2.0, 36.0), 0.0, random.between(2.0, 36.0)]);
    (ends, find(map, ends[0], ends[1], &Filter::new()).unwrap())
}

#[test]
fn a_route_through_overlapping_areas_costs_little_more_than_the_cheapest_way() {
    let mut ratios = Vec::new();
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let patches = [0, 1, 2, 3].map(|number| Patch::random(&mut random, number));
        let (maps, oracle) = (field(&patches, seed as usize % 5), Oracle::new(&patches));
        for _ in 0..60 {
            let ([from, to], route) = trip(&maps[0], &mut random);
            let ratio = cost_along(&patches, &Vec::from_iter(route.corners())) / oracle.cheapest(from, to);
            assert!(route.is_valid(&maps[0], &Filter::new()));
            assert!(ratio < 1.1, "scene {seed}, {from:?} to {to:?}: {ratio}");
            ratios.push(ratio);
        }
    }
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    println!("mean {mean}, worst {}", ratios.iter().fold(0.0, |a: f32, &b| a.max(b)));
    assert!((0.98..1.005).contains(&mean), "{mean}");
}

const SWAMP: [Patch; 1] = [Patch { low: [14.0, -1.0, 12.0], high: [26.0, 2.0, 24.0], rate: 5.0 }];
/// Both are half a metre inside one side of the swamp.
const WADE: [Point; 2] = [[25.5, 0.0, 13.3], [25.5, 0.0, 23.0]];

#[test]
fn a_unit_just_inside_a_swamp_steps_out_and_walks_along_its_edge() {
    let cheapest = Oracle::new(&SWAMP).cheapest(WADE[0], WADE[1]);
    assert!(cheapest < 0.4 * cost(&SWAMP, WADE[0], WADE[1]));
    for baked in [0, 1] {
        let maps = field(&SWAMP, baked);
        let route = find(&maps[0], WADE[0], WADE[1], &Filter::new()).unwrap();
        assert!(cost_along(&SWAMP, &Vec::from_iter(route.corners())) < 1.01 * cheapest);
        for builder in [PathBuilder::new(), PathBuilder::new().turning_radius(0.3)] {
            let mut unit = navcore::PathIterator::new(builder.build(&maps[0], &route).unwrap(), 1.0).unwrap();
            let trail: Vec<Point> = (0..300).map(|_| unit.advance(0.1).unwrap().position).collect();
            assert!(apart(trail[299], WADE[1]) < 0.01 && cost_along(&SWAMP, &trail) < 1.3 * cheapest);
        }
    }
}

#[test]
fn a_crowd_member_follows_routes_that_bend_at_costs_to_their_ends() {
    for seed in 0..10 {
        let mut random = Random::new(seed);
        let patches =
            if seed == 0 { SWAMP.to_vec() } else { (0..4).map(|number| Patch::random(&mut random, number)).collect() };
        let maps = field(&patches, 1);
        for turn in 0..20 {
            let [from, to] = if seed + turn == 0 { WADE } else { trip(&maps[0], &mut random).0 };
            let route = find(&maps[0], from, to, &Filter::new()).unwrap();
            let mut crowd = Crowd::new();
            let id = crowd.add(&maps[0], from, Unit::new(0.3, 2.0)).unwrap();
            crowd.member_mut(id).unwrap().go_to(to).unwrap();
            let mut trail = vec![from];
            for _ in 0..(route.length() * 20.0) as u32 + 60 {
                crowd.update(&maps[0], &Filter::new(), 1.0 / 30.0).unwrap();
                trail.push(crowd.member(id).unwrap().position());
            }
            assert_eq!(crowd.member(id).unwrap().status(), Status::Arrived, "scene {seed}, {from:?} to {to:?}");
            // A body cuts corners by up to half its radius.
            let inset = |point: Point, by: f32| point.map(|along| along + by);
            let cores = patches.iter().map(|&Patch { low, high, rate }| Patch {
                low: inset(low, 0.15),
                high: inset(high, -0.15),
                rate,
            });
            let costs =
                [cost_along(&Vec::from_iter(cores), &trail), cost_along(&patches, &Vec::from_iter(route.corners()))];
            assert!(costs[0] < 1.15 * costs[1] + 2.0, "scene {seed}, {from:?} to {to:?}: {costs:?}");
        }
    }
}

#[test]
fn an_exact_route_costs_no_more_than_the_default_one_and_little_more_than_the_cheapest() {
    let mut search = navcore::Search::new();
    search.set_exact(true);
    let mut exact = Route::new();
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let patches = [0, 1, 2, 3].map(|number| Patch::random(&mut random, number));
        let maps = field(&patches, seed as usize % 5);
        let oracle = Oracle::new(&patches);
        for _ in 0..40 {
            let ([from, to], default) = trip(&maps[0], &mut random);
            search.find(&maps[0], from, to, &Filter::new(), &mut exact).unwrap();
            let [exact, default] =
                [&exact, &default].map(|route| cost_along(&patches, &Vec::from_iter(route.corners())));
            assert!(exact <= 1.01 * default, "scene {seed}, {from:?} to {to:?}: {exact} and {default}");
            assert!(exact < 1.1 * oracle.cheapest(from, to), "scene {seed}, {from:?} to {to:?}");
        }
    }
}

#[test]
fn no_search_walks_through_a_disc_that_a_cost_function_closes() {
    let centre = [20.0, 0.0, 18.0];
    let is_clear =
        move |from: Point, to: Point| (0..=200).all(|n| apart(between(from, to, n as f32 / 200.0), centre) > 3.0);
    let mut filter = Filter::new();
    filter.set_cost_function(move |stretch| {
        let [from, to] = stretch.ends();
        if is_clear(from, to) { stretch.cost() } else { f32::INFINITY }
    });
    let mut found = 0;
    let mut route = Route::new();
    for seed in 0..8 {
        let mut random = Random::new(seed);
        // They cost nothing extra, and only cut the field into sectors.
        let patches = [0, 1, 2, 3].map(|number| Patch { rate: 1.0, ..Patch::random(&mut random, number) });
        let maps = field(&patches, 2);
        for turn in 0..60 {
            let [from, to] = trip(&maps[0], &mut random).0;
            if navcore::Search::new().set_exact(turn % 2 == 0).find(&maps[0], from, to, &filter, &mut route).is_ok() {
                let corners = Vec::from_iter(route.corners());
                let nearest =
                    corners.windows(2).flat_map(|leg| (0..=200).map(|n| between(leg[0], leg[1], n as f32 / 200.0)));
                assert!(
                    nearest.into_iter().all(|point| apart(point, centre) > 2.9),
                    "scene {seed}, {from:?} to {to:?}"
                );
                found += usize::from(!is_clear(from, to));
            }
        }
    }
    assert!(found > 20, "only {found} routes went round the disc");
}
