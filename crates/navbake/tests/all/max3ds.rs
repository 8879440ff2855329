//! Levels from 3DS files, which are written here chunk by chunk.

use std::f32::consts::FRAC_PI_2;

use crate::reading::{assert_refused, assert_survives_mutation, read};

type Triangle = [[f32; 3]; 3];

const TILE: Triangle = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const WORLD_AXES: [[f32; 3]; 4] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
const ROOT: u16 = 0xFFFF;

fn chunk(id: u16, pieces: &[Vec<u8>]) -> Vec<u8> {
    let body = pieces.concat();
    [&id.to_le_bytes()[..], &(body.len() as u32 + 6).to_le_bytes(), &body].concat()
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn name(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).chain([0]).collect()
}

fn object(called: &str, vertices: &[[f32; 3]], axes: [[f32; 3]; 4]) -> Vec<u8> {
    let vertices = chunk(0x4110, &[words(&[vertices.len() as u16]), floats(vertices.as_flattened())]);
    let faces = chunk(0x4120, &[words(&[1, 0, 1, 2, 7]), chunk(0x4130, &[name("béton"), words(&[1, 0])])]);
    chunk(0x4000, &[name(called), chunk(0x4100, &[vertices, chunk(0x4160, &[floats(axes.as_flattened())]), faces])])
}

fn node(object: &str, parent: u16, details: &[Vec<u8>]) -> Vec<u8> {
    chunk(0xB002, &[chunk(0xB010, &[name(object), words(&[0, 0, parent])]), details.concat()])
}

/// One key, with a tension before its value.
fn track(id: u16, value: &[f32]) -> Vec<u8> {
    chunk(id, &[vec![0; 10], words(&[1, 0, 0, 0, 1]), floats(&[0.5]), floats(value)])
}

fn at(position: [f32; 3]) -> Vec<u8> {
    track(0xB020, &position)
}

fn file(objects: &[Vec<u8>], nodes: &[Vec<u8>]) -> Vec<u8> {
    chunk(0x4D4D, &[chunk(0x3D3D, objects), chunk(0xB000, nodes)])
}

fn tiles(nodes: &[Vec<u8>]) -> Vec<u8> {
    file(&[object("tile", &TILE, WORLD_AXES)], nodes)
}

/// A tile in place, and a second one under a later dummy that is raised, doubled and turned a quarter clockwise.
fn family() -> Vec<u8> {
    let id = chunk(0xB030, &[words(&[40])]);
    let dummy = [
        id,
        chunk(0xB011, &[name("loft")]),
        at([0.0, 0.0, 5.0]),
        track(0xB021, &[FRAC_PI_2, 0.0, 0.0, 1.0]),
        track(0xB022, &[2.0; 3]),
    ];
    let child = [chunk(0xB011, &[name("upper")]), at([3.0, 0.0, 0.0]), chunk(0xB013, &[floats(&[2.0, 0.0, 0.0])])];
    tiles(&[node("tile", ROOT, &[]), node("tile", 40, &child), node("$$$DUMMY", ROOT, &dummy)])
}

#[track_caller]
fn assert_reads_as(content: Vec<u8>, expected: &[Triangle]) {
    let found: Vec<Triangle> = read("level.3DS", content).unwrap().triangles().collect();
    let mut pairs = found.as_flattened().as_flattened().iter().zip(expected.as_flattened().as_flattened());
    assert!(found.len() == expected.len() && pairs.all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
}

#[test]
fn an_instance_follows_its_pivot_its_keys_and_its_parent() {
    assert_reads_as(family(), &[TILE, [[0.0, -2.0, 5.0], [0.0, -6.0, 5.0], [2.0, -2.0, 5.0]]]);
}

#[test]
fn an_instance_keeps_its_names() {
    let level = read("level.3ds", family()).unwrap();
    let upper = level.parts().last().unwrap();
    assert_eq!([upper.object(), upper.material()], [Some("tile"), Some("béton")]);
    assert_eq!(upper.ancestors().collect::<Vec<_>>(), ["loft", "tile.upper"]);
    assert_eq!(level.nodes().find(|node| node.name() == "loft").unwrap().position(), [0.0, 0.0, 5.0]);
}

#[test]
fn a_mirrored_object_is_not_mirrored_back() {
    let stored = [[7.0, 0.0, 0.0], [5.0, 0.0, 0.0], [7.0, 1.0, 0.0]];
    let axes = [[-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [7.0, 0.0, 0.0]];
    assert_reads_as(file(&[object("tile", &stored, axes)], &[node("tile", ROOT, &[at(axes[3])])]), &[stored]);
}

#[test]
fn objects_that_no_node_can_place_stay_where_the_editor_has_them() {
    assert_reads_as(tiles(&[]), &[TILE]);
    let raised = TILE.map(|[x, y, _]| [x, y, 4.0]);
    let namesakes = [object("tile", &TILE, WORLD_AXES), object("tile", &raised, WORLD_AXES)];
    assert_reads_as(file(&namesakes, &vec![node("tile", ROOT, &[]); 2]), &[TILE, raised]);
    assert_refused("level.3ds", file(&namesakes, &vec![node("tile", ROOT, &[]); 3]), &["its own name"]);
}

#[test]
fn a_fault_in_a_3ds_file_is_reported_with_its_byte_and_cause() {
    let alone = |vertices: &[[f32; 3]]| file(&[object("tile", vertices, WORLD_AXES)], &[]);
    let flat = [object("tile", &TILE, [[0.0; 3]; 4])];
    for (content, mentions) in [
        (b"v 0 0 0\n".to_vec(), ["level.3ds: byte 0:", "not a 3D Studio file"]),
        (family()[..100].to_vec(), ["byte 0:", "cut short"]),
        (alone(&[[f32::NAN; 3]; 3]), ["byte 37:", "not finite"]),
        (alone(&TILE[..2]), ["byte 115:", "uses vertex 2"]),
        (tiles(&[node("tile", 9, &[])]), ["byte", "parent 9"]),
        (tiles(&[node("tile", 1, &[]), node("tile", 0, &[])]), ["byte", "own ancestor"]),
        (file(&flat, &vec![node("tile", ROOT, &[]); 2]), ["byte", "scaled to nothing"]),
    ] {
        assert_refused("level.3ds", content, &mentions);
    }
}

#[test]
fn a_small_file_of_too_many_instances_is_refused() {
    let content = file(&[object("tile", &vec![[0.0; 3]; 60_000], WORLD_AXES)], &vec![node("tile", ROOT, &[]); 1000]);
    assert_refused("level.3ds", content, &["instances", "limit", "split the level"]);
}

#[test]
fn mutated_3ds_files_never_panic() {
    assert_survives_mutation("level.3ds", &[family(), tiles(&[])]);
}

#[test]
fn a_parent_may_be_given_by_name_as_blender_gives_it() {
    let child = |parent: &str| node("tile", ROOT, &[chunk(0x80F0, &[name(parent)]), at([3.0, 0.0, 0.0])]);
    let loft = node("$$$DUMMY", ROOT, &[chunk(0xB011, &[name("loft")]), at([0.0, 0.0, 5.0])]);
    assert_reads_as(tiles(&[child("loft"), loft]), &[TILE.map(|[x, y, z]| [x + 3.0, y, z + 5.0])]);
    assert_refused("level.3ds", tiles(&[child("attic")]), &["\"attic\"", "not in the file"]);
}
