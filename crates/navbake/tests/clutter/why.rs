//! Asks `why` about random places in random clutter, and measures what it names with rapier's own rays.

use navbake::rapier::rapier3d::prelude::{Ray, SharedShape, Vector};
use navbake::{Advice, Level, Obstacle, ObstacleKind, Question, Settings};
use navcore::Map;
use navfixtures::Random;

use crate::scene::{Body, Scene};
use crate::{bake, seeds};

/// Further than anything in a scene.
const FAR: f32 = 500.0;

struct Rays {
    shape: SharedShape,
    body: Body,
}

impl Rays {
    fn new(level: &Level, body: Body) -> Rays {
        let faces = (0..level.triangles().len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
        let shape = SharedShape::trimesh(level.triangles().flatten().map(Vector::from).collect(), faces.collect());
        Rays { shape: shape.unwrap(), body }
    }

    fn cast(&self, from: Vector, way: Vector) -> f32 {
        self.shape.cast_local_ray(&Ray::new(from, way), FAR, false).unwrap_or(FAR)
    }

    /// The height of the first face below a point, above that point.
    fn below(&self, at: Vector, above: f32) -> f32 {
        above - self.cast(at + Vector::Y * above, Vector::NEG_Y)
    }

    /// Whether a thing of some kind and size, which is too much for the body, is at a place.
    fn confirms(&self, obstacle: &Obstacle) -> bool {
        let Body { radius, height, step, jump_height, jump_distance, drop } = self.body;
        let (at, size) = (Vector::from(obstacle.position()), obstacle.measured().unwrap());
        let (hair, stride) = (0.02 * radius, radius / 20.0);
        let is_size = |found: f32| (found - size).abs() <= 0.04 * size + stride;
        let ways = || (0..180).map(|n| (2.0 * n as f32).to_radians()).map(|it| Vector::new(it.cos(), 0.0, it.sin()));
        let along = |way: Vector, reach: f32| (0..(reach / stride) as u32).map(move |n| at + way * stride * n as f32);
        let has_floor = self.below(at, hair).abs() < hair;
        let finds = |rise: f32, reach: f32| {
            let is_there = |at: Vector| (self.below(at + Vector::Y * rise, 0.1 * radius)).abs() < hair;
            has_floor && ways().any(|way| along(way, reach).any(is_there))
        };
        let flight = jump_distance + 4.0 * height;
        match obstacle.kind() {
            ObstacleKind::Step => size > step && (finds(size, flight) || finds(-size, radius)),
            ObstacleKind::Ledge => size > jump_height && finds(size, flight),
            ObstacleKind::Drop => size > drop && finds(-size, flight),
            ObstacleKind::Ceiling => size < height && has_floor && is_size(self.cast(at + Vector::Y * hair, Vector::Y)),
            ObstacleKind::Gap => {
                let spans = |way: Vector| {
                    let floors: Vec<_> = along(way, 2.0 * size + flight).map(|at| self.below(at, height)).collect();
                    // The far side of a gap is higher than all that is in it, and so is the near one.
                    let [least, most] = [0.96, 1.04].map(|share| (share * size / stride) as usize + 2);
                    (0..floors.len().saturating_sub(most + 2)).any(|first| {
                        let lips = floors[first].min(floors[first + most + 1]);
                        lips > -FAR / 2.0 && floors[first + 2..first + least - 2].iter().all(|&it| it < lips - step)
                    })
                };
                size > jump_distance && has_floor && ways().any(spans)
            }
            ObstacleKind::Narrow => {
                let room = |way: Vector| {
                    let heights = (1..40).map(|n| step.min(height / 4.0) + n as f32 / 40.0 * (height - step));
                    let wall = heights.map(|up| self.cast(at + Vector::Y * up, way)).fold(FAR, f32::min);
                    let edge = along(way, 2.0 * radius).find(|&at| has_floor && self.below(at, step) < -step);
                    edge.map_or(wall, |edge| wall.min(edge.distance(at)))
                };
                size < 2.0 * radius && ways().any(|way| room(way) + room(-way) <= 1.04 * size + 2.0 * stride)
            }
            // The scenes have no slopes.
            _ => false,
        }
    }
}

fn random_place(map: &Map<'_>, random: &mut Random) -> [f32; 3] {
    let sector = map.sectors().nth(random.below(map.sectors().len())).unwrap();
    let corners = sector.outline().map(Vector::from);
    sector.nearest((corners.sum::<Vector>() / sector.outline().len() as f32).into())
}

#[test]
fn every_obstacle_that_is_named_is_there_and_following_the_advice_works() {
    let (mut asked, mut named, mut false_ones) = (0, 0, 0);
    let mut joined = 0;
    for seed in seeds(60) {
        let (scene, mut random) = (Scene::random(seed), Random::new(seed));
        let (level, everywhere) = (scene.level(), Settings::new(scene.body.agent()).everywhere(true).threads(1));
        let Ok(whole) = navbake::bake(&level, &everywhere) else { continue };
        let (whole, rays) = (Map::from_bytes(whole.bytes()).unwrap(), Rays::new(&level, scene.body));
        for _ in 0..4 {
            let [from, to] = [(); 2].map(|()| random_place(&whole, &mut random));
            let settings = Settings::new(scene.body.agent()).seed(from).threads(1);
            let found = navbake::why(&level, &settings, &bake(&level, &settings), &Question::new(from, to));
            let Some(obstacle) = found.unwrap() else { continue };
            let is_true = obstacle.measured().map(|_| rays.confirms(&obstacle));
            if is_true == Some(false) {
                println!("scene {seed}, {from:?} to {to:?}, confirmed {is_true:?}: {obstacle}\n  {:?}", scene.body);
            }
            let advised = obstacle.advice().map(|advice| advice.applied_to(settings.clone()));
            let advised = advised.and_then(|advised| navbake::bake(&level, &advised).ok());
            let joins = advised.is_some_and(|baked| Map::from_bytes(baked.bytes()).unwrap().route(from, to).is_ok());
            if !joins {
                println!("scene {seed}, {from:?} to {to:?}, not joined by {:?}: {obstacle}", obstacle.advice());
            }
            joined += usize::from(joins);
            asked += 1;
            // A way that is only too tight has no size to measure. A smaller body must get through it.
            let is_smaller = |values: &[(&str, f32)]| values.iter().any(|(key, _)| ["radius", "height"].contains(key));
            let is_tight = obstacle.kind() == ObstacleKind::Narrow
                && matches!(obstacle.advice(), Some(Advice::Agent(values)) if is_smaller(values));
            named += usize::from(is_true.is_some() || is_tight && joins);
            false_ones += usize::from(is_true == Some(false));
        }
    }
    println!("{asked} pairs did not connect; {named} obstacles were named, and {false_ones} of those are false");
    println!("the advice joined {joined}");
    assert!(100 * joined >= 95 * asked);
    assert!(false_ones == 0 && 10 * named >= 9 * asked && 3 * asked >= seeds(60).count());
}
