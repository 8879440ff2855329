//! Bakes through a tiny collision engine that has only boxes, a ray cast and a sphere cast. Z is up.
//!
//! Run it with `cargo run --example own_engine`. The path goes round a pillar and jumps a gap.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use navbake::{Agent, Collision, CollisionChecker, RayHit, Settings, Up};
use navcore::Map;

type Point = [f32; 3];

/// Solid boxes, each as its least and greatest corner.
const BOXES: [[Point; 2]; 3] =
    [[[0.0, 0.0, -1.0], [10.0, 10.0, 0.0]], [[11.0, 0.0, -1.0], [20.0, 10.0, 0.0]], [[4.0, 3.0, 0.0], [5.0, 7.0, 3.0]]];

/// Counts its casts, to show what a bake asks for.
#[derive(Default)]
struct Engine {
    rays: AtomicU64,
    spheres: AtomicU64,
}

/// Where a ray enters a box. One that starts inside hits at distance 0.
fn enter([min, max]: [Point; 2], from: Point, direction: Point, length: f32) -> Option<(f32, Point)> {
    let (mut near, mut far, mut normal) = (0.0, length, [0.0; 3]);
    for axis in 0..3 {
        if direction[axis] == 0.0 {
            if from[axis] < min[axis] || from[axis] > max[axis] {
                return None;
            }
            continue;
        }
        let [a, b] = [min, max].map(|side| (side[axis] - from[axis]) / direction[axis]);
        if a.min(b) > near {
            (near, normal) = (a.min(b), [0.0; 3]);
            normal[axis] = -direction[axis].signum();
        }
        far = far.min(a.max(b));
    }
    (near <= far).then_some((near, normal))
}

/// The distance from a box to a segment. It has one minimum along the segment, which a ternary search finds.
fn distance([min, max]: [Point; 2], from: Point, to: Point) -> f32 {
    let at = |share: f32| {
        let point = [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
        (0..3).map(|axis| (point[axis] - point[axis].clamp(min[axis], max[axis])).powi(2)).sum::<f32>().sqrt()
    };
    let (mut low, mut high) = (0.0, if from == to { 0.0 } else { 1.0 });
    while high - low > 1e-4 {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) { high -= third } else { low += third }
    }
    at(low)
}

impl Collision for Engine {
    fn bounds(&self) -> [Point; 2] {
        [[0.0, 0.0, -1.0], [20.0, 10.0, 3.0]]
    }

    fn cast_ray(&self, from: Point, direction: Point, length: f32) -> Option<RayHit> {
        self.rays.fetch_add(1, Relaxed);
        let hits = BOXES.into_iter().filter_map(|solid| enter(solid, from, direction, length));
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(distance, normal)| RayHit::new(distance, normal))
    }

    fn cast_sphere(&self, from: Point, to: Point, radius: f32) -> bool {
        self.spheres.fetch_add(1, Relaxed);
        BOXES.into_iter().any(|solid| distance(solid, from, to) <= radius)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (engine, start, goal) = (Engine::default(), [2.0, 5.0, 0.0], [18.0, 5.0, 0.0]);
    let settings = Settings::new(Agent::new()).up(Up::Z).seed(start);
    let baked = navbake::bake_with(&CollisionChecker::new(&engine), &settings)?;
    println!("{:.0} m² from {:?} rays and {:?} spheres", baked.area(), engine.rays, engine.spheres);

    let map = Map::from_bytes(baked.bytes())?;
    let legs = map.route(start, goal)?.legs(&map)?;
    for leg in &legs {
        println!("{} {:.2?}", leg.motion(), leg.points());
    }
    assert!(legs.iter().any(|leg| leg.motion() == "jump"), "only a jump crosses the gap");
    Ok(())
}
