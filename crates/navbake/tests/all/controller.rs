//! Rapier's character controller, driven through the keep by the steering alone.

use navcore::{Advice, Steering};
use navfixtures::keep::{self, COURTYARD, ROOF, WALL_WALK};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::math::{Pose, Vec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::parry::shape::Cylinder;
use rapier3d::prelude::{ColliderBuilder, ColliderSet, QueryFilter, QueryPipeline, RigidBodySet};

use crate::common::{apart, level, map, walker};

const FRAME: f32 = 1.0 / 60.0;
const SPEED: f32 = 3.0;
const GRAVITY: f32 = 9.8;
/// With the controller's skin, the cylinder is the agent's size.
const SKIN: f32 = 0.02;
const HALF_HEIGHT: f32 = 0.9;

#[test]
fn a_character_controller_is_steered_up_the_spiral_to_the_roof_and_on_to_the_wall_walk() {
    let map = map(&level(&keep::keep()), &walker().seed(COURTYARD));
    let (bodies, mut colliders, mut boxes) = (RigidBodySet::new(), ColliderSet::new(), Vec::new());
    for [a, b, c] in keep::keep().triangles() {
        let collider = ColliderBuilder::triangle(a.into(), b.into(), c.into()).build();
        boxes.push(collider.compute_aabb());
        colliders.insert(collider);
    }
    let bvh = &Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let world = QueryPipeline {
        dispatcher: &DefaultQueryDispatcher,
        bvh,
        bodies: &bodies,
        colliders: &colliders,
        filter: QueryFilter::new(),
    };
    let autostep = CharacterAutostep {
        max_height: CharacterLength::Absolute(0.4),
        min_width: CharacterLength::Absolute(0.05),
        include_dynamic_bodies: false,
    };
    let controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(SKIN),
        autostep: Some(autostep),
        ..Default::default()
    };
    let cylinder = Cylinder::new(HALF_HEIGHT - SKIN, 0.3 - SKIN);

    let (mut feet, mut falling) = (Vec3::from(COURTYARD) + Vec3::Y * SKIN, 0.0);
    for goal in [ROOF, WALL_WALK, COURTYARD] {
        let route = map.route(feet.into(), goal).unwrap();
        let frames = (2.0 * route.length() / SPEED / FRAME) as u32;
        let mut steering = Steering::new(route).unwrap();
        for _ in 0..frames {
            let steer = steering.steer(&map, feet.into()).unwrap();
            if steer.advice() != Advice::Walk {
                break;
            }
            let wish = (Vec3::from(steer.direction()) * SPEED - Vec3::Y * falling) * FRAME;
            let pose = Pose::from_translation(feet + Vec3::Y * HALF_HEIGHT);
            let moved = controller.move_shape(FRAME, &world, &cylinder, &pose, wish, |_| {});
            feet += moved.translation;
            falling = if moved.grounded { 0.0 } else { falling + GRAVITY * FRAME };
        }
        assert_eq!(steering.steer(&map, feet.into()).unwrap().advice(), Advice::Arrived, "at {feet}, for {goal:?}");
        assert!(apart(feet.into(), goal) < 0.2 && (feet.y - goal[1]).abs() < 0.1, "{feet} is not {goal:?}");
    }
}
