//! What exporters put in a glTF file besides plain meshes: colliders, morph targets and skins.

use std::f64::consts::PI;

use navbake::{Import, Level, LevelError};
use serde_json::{Value, json};

use crate::gltf::{FLOAT, Gltf, UNSIGNED_BYTE, assert_covers, assert_is_the_floor, assert_refused, floats};

/// The floor, and a second node that has some extensions.
fn with_node(extensions: Value) -> Gltf {
    let nodes = json!([{"mesh": 0}, {"name": "Wall", "translation": [10, 0, 0], "extensions": extensions}]);
    Gltf::floor().with("nodes", nodes).with("scenes/0/nodes", json!([0, 1]))
}

fn omi(shape: Value) -> Gltf {
    with_node(json!({"OMI_physics_body": {"collider": {"shape": 0}}}))
        .with("extensions", json!({"OMI_physics_shape": {"shapes": [shape]}}))
}

fn khr(shape: Value) -> Gltf {
    with_node(json!({"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}}}))
        .with("extensions", json!({"KHR_implicit_shapes": {"shapes": [shape]}}))
}

fn colliders(file: &Gltf) -> Result<Level, LevelError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level.glb"), file.glb()).unwrap();
    Level::read(folder.path().join("level.glb"), &Import::new().colliders_only(true))
}

#[test]
fn a_collider_joins_the_meshes_or_stands_alone() {
    let cube = json!({"type": "box", "box": {"size": [2, 4, 6]}});
    for file in [omi(cube.clone()), khr(cube)] {
        assert_covers(file.read(), [[0.0, -2.0, -3.0], [11.0, 2.0, 3.0]], 94.0);
        assert_covers(colliders(&file), [[9.0, -2.0, -3.0], [11.0, 2.0, 3.0]], 88.0);
        assert_eq!(colliders(&file).unwrap().parts().next().unwrap().object(), Some("Wall"));
    }
    assert_refused(colliders(&Gltf::floor()), "nodes", "no collider");
}

#[test]
fn curved_colliders_have_the_size_that_their_family_means() {
    let capsule = |sizes: Value| json!({"type": "capsule", "capsule": sizes});
    let cone = json!({"type": "cylinder", "cylinder": {"height": 4, "radiusBottom": 3, "radiusTop": 0}});
    for (file, top, area) in [
        (omi(json!({"type": "sphere", "sphere": {"radius": 2}})), 2.0, 16.0 * PI),
        (omi(json!({"type": "cylinder"})), 1.0, 2.5 * PI),
        (omi(capsule(json!({"radius": 1, "height": 6}))), 3.0, 12.0 * PI),
        (omi(capsule(json!({"radiusBottom": 1, "radiusTop": 1, "height": 6}))), 4.0, 16.0 * PI),
        (khr(capsule(json!({}))), 0.5, 0.5 * PI),
        (khr(cone), 2.0, 24.0 * PI),
        (khr(json!({"type": "plane", "plane": {"sizeX": 3, "sizeZ": 5}})), 0.0, 15.0),
    ] {
        let level = colliders(&file).unwrap();
        assert!((level.bounds()[1][1] - top).abs() < 1e-4, "{level:?} should reach {top}");
        assert!((0.9999..1.02).contains(&(level.area() / area)), "{} should be {area}", level.area());
    }
}

#[test]
fn a_mesh_collider_is_its_triangles_or_their_hull() {
    let mut file = omi(json!({"type": "trimesh", "trimesh": {"mesh": 1}}));
    let corner = file.accessor(&floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]), FLOAT, "VEC3", 4);
    let two_faces = file.accessor(&[0, 1, 2, 0, 2, 3], UNSIGNED_BYTE, "SCALAR", 6);
    let mesh = json!({"primitives": [{"attributes": {"POSITION": corner}, "indices": two_faces}]});
    let file = file.with("meshes", json!([mesh, mesh]));
    let bounds = [[10.0, 0.0, 0.0], [11.0, 1.0, 1.0]];
    assert_covers(colliders(&file), bounds, 1.0);
    let hull = json!({"KHR_physics_rigid_bodies": {"collider": {"geometry": {"node": 0, "convexHull": true}}}});
    assert_covers(colliders(&file.with("nodes/1/extensions", hull)), bounds, 1.5 + 3f64.sqrt() / 2.0);
}

#[test]
fn triggers_are_left_out_in_every_draft() {
    let file = omi(json!({"type": "box"}));
    for trigger in [
        json!({"OMI_physics_body": {"trigger": {"shape": 0}}}),
        json!({"OMI_physics_body": {"type": "trigger"}, "OMI_physics_shape": {"shape": 0}}),
        json!({"KHR_physics_rigid_bodies": {"trigger": {"geometry": {"shape": 0}}}}),
    ] {
        assert_is_the_floor(file.clone().with("nodes/1/extensions", trigger).read());
    }
    let child = file.with("nodes/1/extensions", json!({"OMI_physics_shape": {"shape": 0}}));
    let child = child.with("nodes/0/children", json!([1])).with("scenes/0/nodes", json!([0]));
    let under = |kind: &str| child.clone().with("nodes/0/extensions", json!({"OMI_physics_body": {"type": kind}}));
    assert_is_the_floor(under("trigger").read());
    assert!((under("static").read().unwrap().area() - 12.0).abs() < 1e-4);
}

#[test]
fn a_collider_whose_shape_is_missing_is_refused() {
    assert_refused(omi(json!({"type": "box"})).with("extensions", json!({})).read(), "nodes[1]", "shapes[0]");
}

#[test]
fn default_morph_weights_move_a_mesh_and_a_nodes_own_come_first() {
    let mut file = Gltf::floor();
    let lift = file.accessor(&floats(&[0.0, 4.0, 0.0].repeat(4)), FLOAT, "VEC3", 4);
    let file = file.with("meshes/0/primitives/0/targets", json!([{"POSITION": lift}]));
    assert_is_the_floor(file.read());
    let file = file.with("meshes/0/weights", json!([0.5]));
    assert_covers(file.read(), [[0.0, 2.0, 0.0], [2.0, 2.0, 3.0]], 6.0);
    assert_covers(file.clone().with("nodes/0/weights", json!([1])).read(), [[0.0, 4.0, 0.0], [2.0, 4.0, 3.0]], 6.0);
    assert_refused(file.with("accessors/2/count", json!(3)).read(), "primitives[0]", "too few");
}

#[test]
fn joints_place_a_skinned_mesh_and_its_node_does_not() {
    let mut file = Gltf::floor();
    let joints = file.accessor(&[0, 1, 0, 0].repeat(4), UNSIGNED_BYTE, "VEC4", 4);
    let weights = file.accessor(&floats(&[0.75, 0.25, 0.0, 0.0].repeat(4)), FLOAT, "VEC4", 4);
    let doubling = [2., 0., 0., 0., 0., 2., 0., 0., 0., 0., 2., 0., 0., 0., 0., 1.];
    let binds = file.accessor(&floats(&doubling.repeat(2)), FLOAT, "MAT4", 2);
    let nodes = json!([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {}, {"translation": [0, 8, 0]}]);
    let file = (file.with("nodes", nodes).with("scenes/0/nodes", json!([0, 1, 2])))
        .with("meshes/0/primitives/0/attributes", json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights}))
        .with("skins", json!([{"joints": [1, 2], "inverseBindMatrices": binds}]));
    assert_covers(file.read(), [[0.0, 2.0, 0.0], [4.0, 2.0, 6.0]], 24.0);
    assert_refused(file.with("skins/0/joints", json!([1])).read(), "primitives[0]", "joints[1]");
}

#[test]
fn a_node_that_is_scaled_to_nothing_is_left_out_but_a_flattened_one_is_not() {
    let file = with_node(json!({})).with("nodes/1/mesh", json!(0));
    assert_is_the_floor(file.clone().with("nodes/1/scale", json!([0, 0, 0])).read());
    assert_covers(file.with("nodes/1/scale", json!([1, 0, 1])).read(), [[0.0; 3], [12.0, 0.0, 3.0]], 12.0);
}

#[test]
fn a_file_that_needs_a_later_version_is_refused() {
    assert_is_the_floor(Gltf::floor().with("asset", json!({"version": "2.1", "minVersion": "2.0"})).read());
    assert_refused(Gltf::floor().with("asset/minVersion", json!("2.1")).read(), "minVersion", "2.1");
}

#[test]
fn damaged_colliders_never_panic() {
    let files = [omi(json!({"type": "capsule", "capsule": {"radius": 1}})), khr(json!({"type": "convex", "mesh": 0}))];
    crate::reading::assert_survives_mutation("level.glb", &files.map(|file| file.glb()));
}
