//! What engines make of names and bodies. Each level is a floor and some sheets, whose areas tell what was kept.

use navbake::{Agent, Import, Level, LevelError, Settings};
use serde_json::{Value, json};

use crate::gltf::{FLOAT, Gltf, assert_is_the_floor, floats};

const FLOOR: f64 = 6.0;
/// Two faces of a tetrahedron at the origin, whose three short edges are 2 long.
const NOOK: [f32; 18] = [0., 0., 0., 2., 0., 0., 0., 2., 0., 0., 0., 0., 0., 2., 0., 0., 0., 2.];
const NOOK_AREA: f64 = 4.0;
const HULL_AREA: f64 = 6.0 + 2.0 * 1.732_050_8;

fn read(name: &str, content: &[u8], import: &Import) -> Result<Level, LevelError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    Level::read(folder.path().join(name), import)
}

/// The floor, as the last node, and some nodes for which mesh 1 is the nook.
fn scene(nodes: Value) -> Gltf {
    let mut nodes = nodes.as_array().unwrap().clone();
    nodes.push(json!({"name": "Ground", "mesh": 0}));
    let mut file = Gltf::floor();
    let nook = file.accessor(&floats(&NOOK), FLOAT, "VEC3", 6);
    let floor = json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]});
    let meshes = json!([floor, {"primitives": [{"attributes": {"POSITION": nook}}]}]);
    file.with("meshes", meshes).with("nodes", json!(nodes)).with("scenes", json!([]))
}

fn import(file: &Gltf, import: &Import) -> Level {
    read("level.glb", &file.glb(), import).unwrap()
}

/// The same level as glTF, as OBJ objects and groups, and as ASC: a floor, and a named nook at each place along X.
fn in_each_format(nooks: &[(&str, f32)], settings: &Import) -> [Level; 4] {
    let nodes = nooks.iter().map(|(name, x)| json!({"name": name, "mesh": 1, "translation": [x, 0, 0]}));
    let floor = [0., 0., 0., 0., 0., 3., 2., 0., 3., 0., 0., 0., 2., 0., 3., 2., 0., 0.];
    let sheets = nooks.iter().map(|&(name, x)| (name, x, NOOK)).chain([("Ground", 0.0, floor)]);
    let mut obj = String::new();
    let mut asc = String::new();
    for (name, shift, corners) in sheets {
        obj += &format!("o {name}\n");
        asc += &format!("Named object: \"{name}\"\nTri-mesh, Vertices: 6 Faces: 2\nVertex list:\n");
        for (index, [x, y, z]) in corners.as_chunks().0.iter().enumerate() {
            obj += &format!("v {} {y} {z}\n", x + shift);
            asc += &format!("Vertex {index}: X: {} Y: {y} Z: {z}\n", x + shift);
        }
        obj += "f -6 -5 -4\nf -3 -2 -1\n";
        asc += "Face list:\nFace 0: A:0 B:1 C:2\nFace 1: A:3 B:4 C:5\n";
    }
    let groups = format!("\n{obj}").replace("\no ", "\ng ");
    let text = |name: &str, text: &str| read(name, text.as_bytes(), settings).unwrap();
    [import(&scene(nodes.collect()), settings), text("a.obj", &obj), text("b.obj", &groups), text("c.asc", &asc)]
}

/// Checks the area besides the floor's, and the names that are reported.
#[track_caller]
fn assert_level(level: &Level, area: f64, adjusted: &[&str]) {
    let names: Vec<&str> = level.adjustments().iter().map(|adjustment| adjustment.name()).collect();
    assert_eq!(names, adjusted);
    assert!((level.area() - FLOOR - area).abs() < 1e-3, "{} should be {area}: {names:?}", level.area() - FLOOR);
}

#[track_caller]
fn assert_nooks(nooks: &[(&str, f32)], area: f64, adjusted: &[&str]) {
    for level in in_each_format(nooks, &Import::new()) {
        assert_level(&level, area, adjusted);
    }
}

fn warnings(level: &Level) -> String {
    level.warnings(&Settings::new(Agent::new())).iter().map(|warning| format!("{warning}\n")).collect()
}

#[test]
fn godots_suffixes_count_in_every_spelling_and_format() {
    for name in
        ["Guide_NoImp", "a$noimp b", "Fog-OCCONLY.012", "Old_navmesh2", "Keg-rigid_03", "Van$vehicle", "L-wheel"]
    {
        assert_nooks(&[(name, 5.0)], 0.0, &[name]);
    }
    for name in ["Rock_ConvCol", "Rock$convcolonly", "Rock-convcolonly.004"] {
        assert_nooks(&[(name, 5.0)], HULL_AREA, &[name]);
    }
    for name in ["noimp", "Pier-noimport", "-rigid-beam", "Rigid", "Mill_Wheel", "Pier-col", "Pier_colonly", "Pier-occ"]
    {
        assert_nooks(&[(name, 5.0)], NOOK_AREA, &[]);
    }
}

#[test]
fn a_suffix_reaches_a_nodes_children_only_where_godot_takes_them_along() {
    let under = |parent: Value| import(&scene(json!([parent, {"name": "Child", "mesh": 1}])), &Import::new());
    for name in ["Sketch-noimp", "Bus_vehicle"] {
        assert_level(&under(json!({"name": name, "children": [1]})), 0.0, &[name]);
    }
    assert_level(&under(json!({"name": "Keg-rigid", "children": [1], "mesh": 1})), 0.0, &["Keg-rigid"]);
    assert_level(&under(json!({"name": "Props_rigid", "children": [1]})), NOOK_AREA, &[]);
    assert_level(&under(json!({"name": "Way-navmesh", "children": [1], "mesh": 1})), NOOK_AREA, &["Way-navmesh"]);
}

#[test]
fn a_meshs_own_name_can_make_a_hull_but_cannot_leave_its_node_out() {
    let named = |name: &str| scene(json!([{"name": "Pier", "mesh": 1}])).with("meshes/1/name", json!(name));
    assert_level(&import(&named("Block-convcol"), &Import::new()), HULL_AREA, &["Block-convcol"]);
    assert_level(&import(&named("Block-noimp"), &Import::new()), NOOK_AREA, &[]);
}

#[test]
fn a_collision_mesh_stands_for_the_mesh_that_it_names_in_the_same_place() {
    for name in ["UCX_Pier", "UBX_Pier_07", "usp_pier_1", "UCP_Pier.002", "MCDCX_Pier", "Pier-convcolonly"] {
        assert_nooks(&[("Pier", 5.0), (name, 5.0)], HULL_AREA, &["Pier", name]);
        assert_nooks(&[("Pier", 7.0), (name, 5.0)], HULL_AREA + NOOK_AREA, &[name]);
    }
    let numbered = [("Pier", 5.0), ("Pier_02", 5.0), ("UCX_Pier_02", 5.0)];
    assert_nooks(&numbered, HULL_AREA + NOOK_AREA, &["Pier_02", "UCX_Pier_02"]);
    for level in in_each_format(&[("Pier", 5.0), ("UCX_Pier", 5.0)], &Import::new().exclude("UCX_*")) {
        assert_level(&level, NOOK_AREA, &[]);
    }
}

#[test]
fn each_node_and_each_instance_has_a_hull_of_its_own() {
    let twins = scene(json!([{"name": "UCX_A", "mesh": 1}, {"name": "UCX_A", "mesh": 1, "translation": [9, 0, 0]}]));
    assert_level(&import(&twins, &Import::new()), 2.0 * HULL_AREA, &["UCX_A"]);
    let mut file = scene(json!([{"name": "UCX_A", "mesh": 1}]));
    let moves = file.accessor(&floats(&[0., 0., 0., 9., 0., 0., 0., 0., 9.]), FLOAT, "VEC3", 3);
    let file = file.with("nodes/0/extensions/EXT_mesh_gpu_instancing", json!({"attributes": {"TRANSLATION": moves}}));
    assert_level(&import(&file, &Import::new()), 3.0 * HULL_AREA, &["UCX_A"]);
}

#[test]
fn only_the_finest_level_of_detail_in_a_place_counts() {
    assert_nooks(&[("Fir_LOD3", 5.0), ("Fir_lod1", 5.0), ("Fir_LOD10", 5.0)], NOOK_AREA, &["Fir_LOD10", "Fir_LOD3"]);
    assert_nooks(&[("Fir_LOD0.001", 5.0), ("Fir_LOD2.001", 5.0)], NOOK_AREA, &["Fir_LOD2.001"]);
    assert_nooks(&[("LOD0_Fir", 5.0), ("LOD1_Fir", 5.0)], NOOK_AREA, &["LOD1_Fir"]);
    assert_nooks(&[("Fir_LOD0", 5.0), ("Fir_LOD1", 7.0), ("Oak_LOD1", 5.0)], 3.0 * NOOK_AREA, &[]);
    let with_collider = [("Fir_LOD0", 5.0), ("Fir_LOD1", 5.0), ("UCX_Fir_00", 5.0)];
    assert_nooks(&with_collider, HULL_AREA, &["Fir_LOD1", "Fir_LOD0", "UCX_Fir_00"]);
}

/// A lift, with a platform that is drawn and a unit box for a collider.
fn lift(body: Value) -> Gltf {
    let shape = json!({"name": "Shape", "extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}});
    scene(json!([{"name": "Lift", "children": [1, 2], "extensions": body}, {"name": "Deck", "mesh": 1}, shape]))
        .with("extensions", json!({"OMI_physics_shape": {"shapes": [{"type": "box"}]}}))
}

#[test]
fn a_body_that_moves_is_left_out_with_all_that_hangs_from_it_unless_it_is_kept() {
    let omi = ["kinematic", "dynamic"].map(|kind| json!({"OMI_physics_body": {"motion": {"type": kind}}}));
    let draft = ["character", "rigid", "vehicle"].map(|kind| json!({"OMI_physics_body": {"type": kind}}));
    let khr = [json!({}), json!({"isKinematic": true})].map(|it| json!({"KHR_physics_rigid_bodies": {"motion": it}}));
    for body in omi.into_iter().chain(draft).chain(khr) {
        let file = lift(body);
        assert_level(&import(&file, &Import::new()), 0.0, &["Lift"]);
        assert_level(&import(&file, &Import::new().keep("Li*")), NOOK_AREA + 6.0, &[]);
        assert_level(&import(&file, &Import::new().keep("Deck")), NOOK_AREA, &["Lift"]);
        assert!(warnings(&import(&file, &Import::new().keep("Lfit"))).contains("nearest names are \"Lift\""));
    }
    let fixed = lift(json!({"OMI_physics_body": {"motion": {"type": "static"}}}));
    assert_level(&import(&fixed, &Import::new()), NOOK_AREA + 6.0, &[]);
}

#[test]
fn a_level_of_which_nothing_is_left_says_why() {
    let error = read("a.obj", b"o Way-navmesh\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n", &Import::new()).unwrap_err();
    assert!(error.to_string().contains("left out \"Way-navmesh\""), "{error}");
}

fn with_shape(shape: Value) -> Gltf {
    let body = json!({"KHR_physics_rigid_bodies": {"collider": {"shape": 0}}});
    scene(json!([{"name": "Odd", "translation": [70, -4, 0], "extensions": body}]))
        .with("extensions", json!({"KHR_collision_shapes": {"shapes": [shape]}}))
}

#[test]
fn a_collider_that_cannot_be_read_is_named_and_the_rest_is_baked() {
    for shape in [json!({"type": ""}), json!({}), json!({"type": "torus"}), json!({"type": "sphere", "radius": -1})] {
        let file = with_shape(shape);
        assert_is_the_floor(file.read());
        assert!(warnings(&file.read().unwrap()).contains("collider of \"Odd\""));
    }
}

#[test]
fn an_endless_plane_covers_the_level_and_a_tenth_of_its_length_around() {
    let level = with_shape(json!({"type": "plane"})).read().unwrap();
    assert_level(&level, 2.6 * 3.6, &["Odd"]);
    assert!((level.bounds()[0][0] + 0.3).abs() < 1e-4 && level.bounds()[0][1] == -4.0, "{level:?}");
    let strip = with_shape(json!({"type": "plane", "plane": {"sizeX": 5}})).read().unwrap();
    assert_level(&strip, 5.0 * 3.6, &["Odd"]);
    assert_eq!(strip.bounds()[1][0], 72.5);
}

#[test]
fn the_earlier_mesh_shape_is_its_triangles_or_their_hull() {
    let mesh = json!({"type": "mesh", "mesh": {"mesh": 1}});
    assert_level(&with_shape(mesh.clone()).read().unwrap(), NOOK_AREA, &[]);
    let mut marked = mesh;
    marked["extensions"] = json!({"KHR_physics_rigid_bodies": {"convexHull": true}});
    for hull in [marked, json!({"type": "mesh", "mesh": {"mesh": 1, "convexHull": true}})] {
        assert_level(&with_shape(hull).read().unwrap(), HULL_AREA, &[]);
    }
}

#[test]
fn a_node_lends_a_collider_its_childrens_meshes_too() {
    let body = json!({"KHR_physics_rigid_bodies": {"collider": {"geometry": {"node": 1}}}});
    let nodes = json!([{"extensions": body}, {"mesh": 1, "children": [2]}, {"mesh": 1, "translation": [6, 0, 0]}]);
    let level = scene(nodes).with("scenes", json!([{"nodes": [0, 3]}])).read().unwrap();
    assert_level(&level, 2.0 * NOOK_AREA, &[]);
    assert_eq!(level.bounds()[1][0], 8.0);
}

#[test]
fn with_colliders_only_what_is_drawn_and_has_none_is_named_and_can_be_kept() {
    let slab = json!({"translation": [1, -0.5, 1.5], "extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}});
    let body = json!({"children": [1, 2], "extensions": {"OMI_physics_body": {"motion": {"type": "static"}}}});
    let rail = json!({"name": "Rail-col", "mesh": 1, "translation": [9, 0, 0]});
    let file = scene(json!([body, slab, {"name": "CSGBox3D", "mesh": 1}, rail]))
        .with("extensions", json!({"OMI_physics_shape": {"shapes": [{"type": "box", "size": [2, 1, 3]}]}}));
    let colliders = 22.0 + NOOK_AREA - FLOOR;
    let level = import(&file, &Import::new().colliders_only(true));
    assert_level(&level, colliders, &["CSGBox3D"]);
    assert!(warnings(&level).contains("no collider: \"CSGBox3D\";"));
    assert_level(&import(&file, &Import::new().colliders_only(true).keep("CSG*")), colliders + NOOK_AREA, &[]);
}

#[test]
fn a_name_that_is_not_utf8_gets_a_warning() {
    let level = read("a.obj", b"o All\xE9e\nv 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n", &Import::new()).unwrap();
    assert!(warnings(&level).contains("not UTF-8"));
}

#[test]
fn damaged_files_with_these_rules_never_panic() {
    let nodes = ["Fir_LOD0", "Fir_LOD1", "UCX_Fir", "A-convcol"].map(|name| json!({"name": name, "mesh": 1}));
    let files = [scene(json!(nodes)), with_shape(json!({"type": "plane"}))];
    crate::reading::assert_survives_mutation("level.glb", &files.map(|file| file.glb()));
}
