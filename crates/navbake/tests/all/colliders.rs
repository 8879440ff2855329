//! Levels made from rapier scenes. Rapier's own support functions are the oracle for shapes.

use navbake::Level;
use navbake::rapier::rapier3d::parry::shape::HeightFieldCellStatus;
use navbake::rapier::rapier3d::parry::{math::IVector, utils::Array2};
use navbake::rapier::rapier3d::prelude::*;
use navbake::rapier::{Scene, SceneError};

use crate::common::{map, walker};

fn set(builders: impl IntoIterator<Item = ColliderBuilder>) -> ColliderSet {
    let mut colliders = ColliderSet::new();
    builders.into_iter().for_each(|builder| _ = colliders.insert(builder));
    colliders
}

fn level_of(builder: ColliderBuilder) -> Level {
    Scene::new(&set([builder])).level().unwrap()
}

#[test]
fn a_convex_shape_is_never_smaller_and_at_most_the_tolerance_larger() {
    let [a, b, c, d] = [Vector::ZERO, Vector::X * 2.0, Vector::Y, Vector::new(0.3, 0.2, 1.5)];
    let shapes = [
        ColliderBuilder::ball(1.3),
        ColliderBuilder::cuboid(1.0, 2.0, 0.5),
        ColliderBuilder::round_cuboid(1.0, 2.0, 0.5, 0.3),
        ColliderBuilder::capsule_from_endpoints(b, d, 0.4),
        ColliderBuilder::capsule_from_endpoints(c, a, 0.4),
        ColliderBuilder::cylinder(1.0, 2.0),
        ColliderBuilder::round_cylinder(1.0, 0.7, 0.2),
        ColliderBuilder::cone(1.0, 0.8),
        ColliderBuilder::round_cone(0.5, 1.5, 0.3),
        ColliderBuilder::round_triangle(a, b, d, 0.2),
        ColliderBuilder::convex_hull(&[a, b, c, d]).unwrap(),
        ColliderBuilder::round_convex_hull(&[a, b, c, d], 0.25).unwrap(),
    ];
    let mut random = navfixtures::Random::new(3);
    for builder in shapes {
        let builder = builder.translation(Vector::new(3.0, -2.0, 1.0)).rotation(Vector::new(0.3, 0.9, -0.4));
        let (collider, level) = (builder.build(), level_of(builder));
        let (shape, kind) = (collider.shape().as_support_map().unwrap(), collider.shape().shape_type());
        let surface = TriMesh::new(
            level.triangles().flatten().map(Vector::from).collect(),
            (0..level.triangles().len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect(),
        );
        let (surface, centre) = (SharedShape::new(surface.unwrap()), collider.compute_aabb().center());
        for _ in 0..300 {
            let way = Vector::from([(); 3].map(|()| random.below(2000) as f32 - 999.5)).normalize();
            let real = shape.support_point(collider.position(), way);
            let made = level.triangles().flatten().map(|corner| way.dot(corner.into())).fold(f32::MIN, f32::max);
            assert!((-1e-4..=0.0101).contains(&(made - real.dot(way))), "{kind:?} along {way}");
            // A hole in the surface would let a ray in.
            let inner = collider.position().transform_point(collider.shape().mass_properties(1.0).local_com);
            let ray = Ray::new(centre + way * 9.0, inner - centre - way * 9.0);
            let reach = collider.shape().cast_ray(collider.position(), &ray, 1.0, true).unwrap();
            assert!(surface.cast_local_ray(&ray, reach + 1e-3, false).is_some(), "{kind:?} is open along {way}");
        }
    }
}

#[test]
fn heightfields_lose_their_removed_cells_and_voxels_their_inner_faces() {
    let mut field = HeightField::new(Array2::zeros(4, 5), Vector::new(4.0, 1.0, 3.0));
    field.set_cell_status(0, 0, HeightFieldCellStatus::CELL_REMOVED);
    field.set_cell_status(2, 3, HeightFieldCellStatus::LEFT_TRIANGLE_REMOVED);
    assert!((level_of(ColliderBuilder::new(SharedShape::new(field))).area() - 10.5).abs() < 1e-4);
    let voxels = level_of(ColliderBuilder::voxels(Vector::ONE, &[IVector::ZERO, IVector::X]));
    assert_eq!((voxels.area(), voxels.bounds()), (10.0, [[0.0; 3], [2.0, 1.0, 1.0]]));
    assert!(voxels.triangles().all(|face| face.iter().any(|corner| corner[0] != 1.0)));
}

#[test]
fn a_compound_places_its_parts_and_then_itself() {
    let part = (Pose::from_translation(Vector::X * 5.0), SharedShape::cuboid(1.0, 1.0, 1.0));
    let turned = ColliderBuilder::compound(vec![part]).rotation(Vector::Z * std::f32::consts::FRAC_PI_2);
    assert!(Vector::from(level_of(turned).bounds()[1]).abs_diff_eq(Vector::new(1.0, 6.0, 1.0), 1e-4));
}

#[test]
fn only_what_collides_with_the_character_blocks_it() {
    let groups = |member| InteractionGroups::all().with_memberships(member);
    let passes = |wall: fn(ColliderBuilder) -> ColliderBuilder| {
        let wall = wall(ColliderBuilder::cuboid(0.1, 3.0, 9.0).collision_groups(groups(Group::GROUP_1)));
        let colliders = set([ColliderBuilder::new(SharedShape::halfspace(Vector::Y)), wall]);
        let scene = Scene::new(&colliders).groups(InteractionGroups::all().with_filter(Group::GROUP_1));
        let level = scene.filter(|_, it| it.user_data == 0).half_spaces_within([-3.0; 3], [3.0; 3]).level().unwrap();
        map(&level, &walker().seed([-2.0, 0.0, 0.0])).route([-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]).is_ok()
    };
    assert!(!passes(|wall| wall));
    assert!(passes(|wall| wall.sensor(true)) && passes(|wall| wall.enabled(false)) && passes(|wall| wall.user_data(1)));
    assert!(passes(|wall| wall.collision_groups(InteractionGroups::all().with_memberships(Group::GROUP_2))));
}

#[test]
fn bodies_that_move_are_left_out_unless_kept_and_fixed_ones_are_where_they_were_last_put() {
    let mut bodies = RigidBodySet::new();
    let mut colliders = ColliderSet::new();
    let kinds = [
        RigidBodyBuilder::fixed(),
        RigidBodyBuilder::dynamic(),
        RigidBodyBuilder::kinematic_position_based(),
        RigidBodyBuilder::kinematic_velocity_based(),
        RigidBodyBuilder::fixed(),
    ];
    let handles = kinds.map(|kind| bodies.insert(kind));
    for (number, body) in (0..).zip(handles) {
        colliders.insert_with_parent(ColliderBuilder::cuboid(0.5, 0.5, 0.5).user_data(number), body, &mut bodies);
    }
    bodies[handles[0]].set_translation(Vector::X * 7.0, false);
    bodies[handles[4]].set_enabled(false);

    let level = Scene::new(&colliders).bodies(&bodies).level().unwrap();
    assert_eq!(level.bounds(), [[6.5, -0.5, -0.5], [7.5, 0.5, 0.5]]);
    assert_eq!(level.adjustments().len(), 3);
    assert_eq!(Scene::new(&colliders).bodies(&bodies).keep(|_, it| it.user_data == 2).level().unwrap().area(), 12.0);
    assert!(Scene::new(&colliders).level().unwrap_err().to_string().contains("Scene::bodies"));
    assert_eq!(Scene::new(&colliders).filter(|_, it| it.user_data == 0).level().unwrap().area(), 6.0);
}

#[test]
fn a_half_space_covers_the_other_colliders_and_a_tenth_of_their_length_around() {
    let ground = || ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).translation(Vector::new(90.0, -3.0, 0.0));
    let level = Scene::new(&set([ground(), ColliderBuilder::cuboid(5.0, 1.0, 2.0)])).level().unwrap();
    assert_eq!(level.bounds(), [[-6.0, -3.0, -3.0], [6.0, 1.0, 3.0]]);
    assert!(Scene::new(&set([ground()])).level().unwrap_err().to_string().contains("half_spaces_within"));
}

#[test]
fn a_collider_that_cannot_be_used_is_named() {
    for bad in [
        ColliderBuilder::segment(Vector::ZERO, Vector::X),
        ColliderBuilder::ball(f32::NAN),
        ColliderBuilder::ball(1.0).translation(Vector::INFINITY),
    ] {
        let error = Scene::new(&set([ColliderBuilder::ball(1.0), bad])).level().unwrap_err();
        assert!(error.to_string().starts_with("collider 1 "), "{error}");
    }
    assert!(matches!(Scene::new(&set([])).level(), Err(SceneError::Level { .. })));
    assert!(matches!(Scene::new(&set([])).tolerance(0.0).level(), Err(SceneError::Tolerance { .. })));
}

#[test]
fn every_shape_is_where_rapiers_own_rays_find_it() {
    // An arched bridge 20 long, whose 64 segments are each nearly in line with the next.
    let arch = (0..=64).map(|n| n as f32 / 32.0 - 1.0).map(|x| (10.0 * x, 2.58 * (1.0 - x * x)));
    let arch: Vec<_> = arch.flat_map(|(x, y)| [-2.0, 2.0].map(|z| Vector::new(x, y, z))).collect();
    let hills = Array2::new(4, 4, (0..16).map(|n| (n * 7 % 5) as f32 / 5.0).collect());
    let part = (Pose::from_translation(Vector::X), SharedShape::convex_hull(&arch).unwrap());
    let shapes = [
        ColliderBuilder::convex_hull(&arch).unwrap(),
        ColliderBuilder::round_convex_hull(&arch, 0.05).unwrap(),
        ColliderBuilder::compound(vec![part]),
        ColliderBuilder::heightfield(hills, Vector::new(8.0, 1.0, 8.0)),
        ColliderBuilder::voxels(Vector::ONE, &[IVector::ZERO, IVector::X, IVector::ONE]),
        ColliderBuilder::trimesh(arch.clone(), vec![[0, 1, 64], [1, 65, 64]]).unwrap(),
        ColliderBuilder::triangle(arch[0], arch[1], arch[64]),
        ColliderBuilder::round_triangle(arch[0], arch[1], arch[64], 0.2),
        ColliderBuilder::ball(2.0),
        ColliderBuilder::capsule_x(2.0, 1.0),
        ColliderBuilder::cuboid(1.0, 2.0, 3.0),
        ColliderBuilder::round_cuboid(1.0, 2.0, 3.0, 0.3),
        ColliderBuilder::cylinder(1.0, 2.0),
        ColliderBuilder::round_cylinder(1.0, 2.0, 0.3),
        ColliderBuilder::cone(1.0, 2.0),
        ColliderBuilder::round_cone(1.0, 2.0, 0.3),
    ];
    let mut random = navfixtures::Random::new(5);
    for builder in shapes {
        let builder = builder.translation(Vector::new(3.0, -2.0, 1.0)).rotation(Vector::new(0.1, 0.9, 0.0));
        let (collider, level) = (builder.build(), level_of(builder));
        let faces = (0..level.triangles().len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
        let surface = SharedShape::trimesh(level.triangles().flatten().map(Vector::from).collect(), faces.collect());
        let (surface, around) = (surface.unwrap(), collider.compute_aabb());
        let mut hits = 0;
        for _ in 0..600 {
            let [x, z] = [0, 2].map(|axis| random.between(around.mins[axis], around.maxs[axis]));
            let ray = Ray::new(Vector::new(x, 9.0, z), Vector::NEG_Y);
            let Some(depth) = collider.shape().cast_ray(collider.position(), &ray, 99.0, true) else { continue };
            let apart = surface.distance_to_local_point(ray.point_at(depth), false);
            assert!(apart < 0.015, "{:?} is {apart} out at {x}, {z}", collider.shape().shape_type());
            hits += 1;
        }
        assert!(hits > 10, "{:?}", collider.shape().shape_type());
    }
}
