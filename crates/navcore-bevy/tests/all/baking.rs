use bevy_asset::{AssetApp, Assets, Handle, RenderAssetUsages};
use bevy_camera::visibility::{Visibility, VisibilityRange};
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::AppTypeRegistry;
use bevy_math::Vec3;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_transform::components::{GlobalTransform, Transform, TransformTreeChanged};
use bevy_world_serialization::{WorldAsset, WorldAssetRoot, WorldSerializationPlugin};
use navcore_bevy::navbake::{Agent, Settings};
use navcore_bevy::navcore::behaviour::Status;
use navcore_bevy::*;

use crate::game::Game;

const WEST: Vec3 = Vec3::new(2.0, 0.0, 3.0);
const EAST: Vec3 = Vec3::new(14.0, 0.0, 3.0);

fn sheet(topology: PrimitiveTopology, one: Vec3, other: Vec3) -> Mesh {
    let corners = vec![Vec3::ZERO, one, other, one + other];
    Mesh::new(topology, RenderAssetUsages::default()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}

fn floor(length: f32) -> Mesh {
    sheet(PrimitiveTopology::TriangleStrip, Vec3::Z * 6.0, Vec3::X * length)
}

fn wall() -> Mesh {
    sheet(PrimitiveTopology::TriangleList, Vec3::Z * 6.0, Vec3::Y * 4.0)
        .with_inserted_indices(bevy_mesh::Indices::U16(vec![0, 1, 2, 2, 1, 3]))
}

fn baker() -> Game {
    let mut game = Game::new();
    let bodies = [0.3, 0.8].map(|radius| Settings::new(Agent::new().radius(radius)).seed(WEST.into()));
    game.app.init_asset::<Mesh>().insert_resource(NavBaker::new(bodies));
    game
}

fn meshes(game: &mut Game) -> &mut Assets<Mesh> {
    game.app.world_mut().resource_mut::<Assets<Mesh>>().into_inner()
}

fn add(game: &mut Game, at: Vec3, mesh: Mesh, rest: impl Bundle) -> (Entity, Handle<Mesh>) {
    let handle = meshes(game).add(mesh);
    (game.spawn(at, (Mesh3d(handle.clone()), rest)), handle)
}

fn settle(game: &mut Game) {
    // An edited mesh is announced a frame late.
    game.play(1);
    game.wait(|game| !game.app.world().resource::<NavBaker>().is_busy());
}

#[test]
fn the_scene_is_baked_and_rebaked_as_a_wall_falls_and_rises() {
    let mut game = baker();
    let (root, _) = add(&mut game, Vec3::ZERO, floor(16.0), NavSource);
    let (barrier, _) = add(&mut game, Vec3::X * 8.0, wall(), ChildOf(root));
    add(&mut game, Vec3::X * 5.0, wall(), ());
    let (guard, ogre) = (game.walker(WEST, EAST), game.walker(WEST + Vec3::X * 2.0, EAST - Vec3::X * 2.0));
    game.agent(ogre).body = 1;
    settle(&mut game);
    game.play(5);
    assert!(game.has_ground([5.0, 0.0, 3.0]) && !game.has_ground([8.0, 0.0, 3.0]));
    assert!(game.state(guard).member.is_some() && game.state(guard).status == Status::Blocked);

    game.transform(barrier).translation.y = -10.0;
    game.wait(|game| [guard, ogre].iter().all(|&it| game.state(it).status == Status::Arrived));
    add(&mut game, Vec3::X * 6.0, wall(), NavSource);
    settle(&mut game);
    game.agent(guard).target = WEST.into();
    game.play(5);
    assert_eq!(game.state(guard).status, Status::Blocked);
    assert!(game.errors.is_empty(), "{:?}", game.errors);

    // A whole bake starts from the seed, and the new wall keeps it from the agents.
    game.app.insert_resource(NavLevel::default());
    settle(&mut game);
    game.play(5);
    assert!(game.has_ground([5.0, 0.0, 3.0]) && !game.has_ground([6.0, 0.0, 3.0]) && !game.has_ground(EAST.into()));
    let stranded: Vec<_> = game.errors.iter().map(|error| error.entity).collect();
    assert!(stranded.len() == 2 && [guard, ogre].iter().all(|&it| stranded.contains(&Some(it))), "{:?}", game.errors);
}

#[test]
fn it_waits_for_a_mesh_to_load_and_sees_it_edited() {
    let mut game = baker();
    add(&mut game, Vec3::ZERO, floor(8.0), NavSource);
    let late = meshes(&mut game).reserve_handle();
    game.spawn(Vec3::X * 8.0, (Mesh3d(late.clone()), NavSource));
    game.play(20);
    assert!(game.app.world().resource::<NavBaker>().is_busy() && !game.app.world().contains_resource::<Navigation>());
    for (length, reaches) in [(4.0, false), (8.0, true)] {
        meshes(&mut game).insert(&late, floor(length)).unwrap();
        settle(&mut game);
        assert_eq!((game.has_ground([10.0, 0.0, 3.0]), game.has_ground(EAST.into())), (true, reaches));
    }
}

#[test]
fn a_bad_mesh_and_a_failed_bake_are_reported_and_recovered_from() {
    let mut game = baker();
    let (lines, _) = add(&mut game, Vec3::ZERO, sheet(PrimitiveTopology::LineList, Vec3::X, Vec3::Z), NavSource);
    let (ground, _) = add(&mut game, Vec3::X * 100.0, floor(8.0), NavSource);
    settle(&mut game);
    assert_eq!(game.errors.iter().map(|error| error.entity).collect::<Vec<_>>(), [Some(lines), None]);
    game.transform(ground).translation.x = 0.0;
    settle(&mut game);
    assert!(game.has_ground(WEST.into()) && game.errors.len() == 2);
}

#[test]
fn a_mesh_that_fails_to_load_is_reported_and_left_out() {
    let mut game = baker();
    add(&mut game, Vec3::ZERO, floor(8.0), NavSource);
    let missing = Mesh3d(game.server().load("missing.mesh"));
    let missing = game.spawn(Vec3::ZERO, (missing, NavSource));
    settle(&mut game);
    assert!(game.has_ground(WEST.into()));
    assert_eq!(game.errors.iter().map(|error| error.entity).collect::<Vec<_>>(), [Some(missing)]);
}

fn is_busy(game: &Game) -> bool {
    game.app.world().resource::<NavBaker>().is_busy()
}

fn scene_baker() -> Game {
    let mut game = baker();
    game.app.add_plugins(WorldSerializationPlugin);
    let mut types = game.app.world().resource::<AppTypeRegistry>().write();
    types.register::<Mesh3d>();
    types.register::<Transform>();
    types.register::<GlobalTransform>();
    types.register::<TransformTreeChanged>();
    drop(types);
    game
}

#[test]
fn it_is_busy_until_it_has_a_source_and_every_scene_has_spawned() {
    let mut game = scene_baker();
    game.play(3);
    assert!(is_busy(&game));
    let (root, _) = add(&mut game, Vec3::ZERO, floor(16.0), NavSource);
    let late = game.app.world().resource::<Assets<WorldAsset>>().reserve_handle();
    game.spawn(Vec3::X * 8.0, (WorldAssetRoot(late.clone()), ChildOf(root)));
    let mut scene = World::new();
    scene.spawn(Mesh3d(meshes(&mut game).add(wall())));
    for _ in 0..20 {
        game.play(1);
        assert!(is_busy(&game) && !game.app.world().contains_resource::<Navigation>());
    }
    game.app.world_mut().resource_mut::<Assets<WorldAsset>>().insert(&late, WorldAsset::new(scene)).unwrap();
    settle(&mut game);
    assert!(game.has_ground(WEST.into()) && !game.has_ground([8.0, 0.0, 3.0]) && !game.has_ground(EAST.into()));

    let later = game.app.world().resource::<Assets<WorldAsset>>().reserve_handle();
    game.spawn(Vec3::ZERO, (WorldAssetRoot(later), NavSource));
    game.play(5);
    assert!(is_busy(&game) && game.errors.is_empty(), "{:?}", game.errors);
}

#[test]
fn a_scene_that_fails_to_load_is_reported_and_not_waited_for() {
    let mut game = scene_baker();
    let missing = WorldAssetRoot(game.server().load("missing.scn.ron"));
    let missing = game.spawn(Vec3::ZERO, (missing, NavSource));
    settle(&mut game);
    assert_eq!(game.errors.iter().map(|error| error.entity).collect::<Vec<_>>(), [Some(missing)]);
}

#[test]
fn compressed_meshes_are_baked_where_they_are_drawn() {
    let mut game = baker();
    for mut mesh in [floor(16.0).translated_by(Vec3::X), wall().translated_by(Vec3::X * 12.0)] {
        mesh.compress_positions().unwrap();
        add(&mut game, Vec3::NEG_X, mesh, NavSource);
    }
    settle(&mut game);
    // The floor starts at 0 and the wall is at 11. The feet keep 0.3 from each.
    assert_eq!([0.1, 0.6, 10.4, 10.9].map(|x| game.has_ground([x, 0.0, 3.0])), [false, true, true, false]);
    assert!(game.errors.is_empty(), "{:?}", game.errors);
}

/// Whether a wall is baked that has some components, under a parent that has others. Their source is hidden.
fn is_baked(parent: impl Bundle, own: impl Bundle) -> bool {
    let mut game = baker();
    let (root, _) = add(&mut game, Vec3::ZERO, floor(8.0), (NavSource, Visibility::Hidden));
    let parent = game.spawn(Vec3::ZERO, (parent, ChildOf(root)));
    add(&mut game, Vec3::X * 5.0, wall(), (own, ChildOf(parent)));
    settle(&mut game);
    assert!(game.has_ground(WEST.into()));
    !game.has_ground([5.0, 0.0, 3.0])
}

#[test]
fn hidden_low_detail_and_skinned_meshes_are_left_out_unless_they_are_sources() {
    assert!(is_baked(Visibility::Inherited, Visibility::Inherited));
    assert!(!is_baked((), Visibility::Hidden));
    assert!(!is_baked(Visibility::Hidden, Visibility::Inherited));
    assert!(is_baked(Visibility::Hidden, Visibility::Visible));
    assert!(is_baked(Visibility::Hidden, (Visibility::Hidden, NavSource)));
    assert!(is_baked((), VisibilityRange::abrupt(0.0, 20.0)));
    assert!(!is_baked((), VisibilityRange::abrupt(20.0, 90.0)));
    assert!(!is_baked((), SkinnedMesh::default()));
}

#[test]
fn a_wall_that_is_hidden_or_shown_is_rebaked() {
    let mut game = baker();
    let (root, _) = add(&mut game, Vec3::ZERO, floor(8.0), NavSource);
    let (door, _) = add(&mut game, Vec3::X * 5.0, wall(), ChildOf(root));
    for (visibility, is_open) in
        [(Visibility::Inherited, false), (Visibility::Hidden, true), (Visibility::Inherited, false)]
    {
        game.app.world_mut().entity_mut(door).insert(visibility);
        settle(&mut game);
        assert_eq!(game.has_ground([5.0, 0.0, 3.0]), is_open);
    }
}
