//! A capsule that rapier's character controller moves. It runs through the keep, jumps its gaps, and is shoved on the way.

mod driver;

use driver::{Body, SKIN};
use navbake::{Agent, Import, Level, Settings};
use navcore::behaviour::Status;
use navcore::{Character, Filter, Map, Motor, Planner};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/keep.obj");
const START: [f32; 3] = [-8.0, 0.0, -5.0];
const GOAL: [f32; 3] = [26.0, 4.0, -18.0];
const FRAME: f32 = 1.0 / 60.0;
/// Those of the default agent.
const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 1.8;
const STEP: f32 = 0.4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let motor = Motor::new(5.0, 5.5, 9.81)?;
    let level = Level::read(LEVEL, &Import::new())?;
    let baked = navbake::bake(&level, &Settings::new(Agent::new().jumping_with(&motor)).seed(START))?;
    let map = Map::from_bytes(baked.bytes())?;

    // A game has these already, and gets its query pipeline from its broad phase.
    let bodies = &RigidBodySet::new();
    let mut colliders = ColliderSet::new();
    for [a, b, c] in level.triangles() {
        colliders.insert(ColliderBuilder::triangle(a.into(), b.into(), c.into()));
    }
    let boxes = Vec::from_iter(colliders.iter().map(|(_, collider)| collider.compute_aabb()));
    let bvh = &Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let world = QueryPipeline {
        dispatcher: &DefaultQueryDispatcher,
        bvh,
        bodies,
        colliders: &colliders,
        filter: QueryFilter::new(),
    };

    let shape = SharedShape::capsule_y(HEIGHT / 2.0 - RADIUS, RADIUS - 2.0 * SKIN);
    let mut body = Body { shape, feet: START.into(), is_grounded: true };
    let mut hero = Character::new(&map, START, motor)?;
    let mut planner = Planner::new();
    let filter = Filter::new();
    let mut shown = None;
    let mut frame = 0;
    hero.go_to(GOAL)?;
    while hero.status() == Status::Moving {
        planner.run(&map, 2000);
        let velocity = hero.update(&map, &filter, &mut planner, body.feet.into(), body.is_grounded, FRAME)?;
        body.advance(&world, velocity, [HEIGHT, STEP], FRAME);

        frame += 1;
        if frame == 30 {
            println!("something shoves it");
            body.advance(&world, [0.0, 0.0, 2.5 / FRAME], [HEIGHT, STEP], FRAME);
        }
        if shown.replace(hero.hint()) != Some(hero.hint()) {
            println!("{:5.2} s: {:?} at {:.1}", frame as f32 * FRAME, hero.hint(), body.feet);
        }
    }
    hero.blockage().map_or(Ok(()), |cause| Err(format!("it is blocked: {cause:?}").into()))
}
