//! Reading glTF and GLB files, which these tests write themselves.

use std::fs;

use base64::Engine;
use navbake::{Import, Level, LevelError};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const FLOAT: u32 = 5126;
const BYTE: u32 = 5120;
pub(crate) const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;

/// A rectangle 2 along X and 3 along Z, with its corners in the order of a fan.
const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 0.0, 3.0], [2.0, 0.0, 3.0], [2.0, 0.0, 0.0]];

#[derive(Clone)]
pub(crate) struct Gltf {
    json: Value,
    data: Vec<u8>,
}

impl Gltf {
    /// One node with the rectangle: accessor 0 has its corners, and accessor 1 its indices.
    pub(crate) fn floor() -> Gltf {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"name": "slab", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
            "materials": [{"name": "béton"}], "images": [{"uri": "absent.png"}],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut file = Gltf { json, data: Vec::new() };
        file.accessor(&floats(CORNERS.as_flattened()), FLOAT, "VEC3", 4);
        file.accessor(&[0, 1, 2, 0, 2, 3], UNSIGNED_BYTE, "SCALAR", 6);
        file
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()}));
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        views.len() - 1
    }

    pub(crate) fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({"bufferView": view, "componentType": component, "type": shape, "count": count}));
        accessors.len() - 1
    }

    /// Sets the value at a path such as `nodes/0/mesh`.
    pub(crate) fn with(mut self, path: &str, value: Value) -> Gltf {
        *path.split('/').fold(&mut self.json, |json, key| match key.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[key],
        }) = value;
        self
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (total, data) = (word(28 + json.len() + self.data.len()), word(self.data.len()));
        [&b"glTF"[..], &word(2), &total, &word(json.len()), b"JSON", &json, &data, b"BIN\0", &self.data].concat()
    }

    fn text(&self, uri: &str) -> String {
        self.clone().with("buffers/0/uri", json!(uri)).json.to_string()
    }

    fn embedded(&self) -> String {
        self.text(&format!(
            "data:application/octet-stream;base64,{}",
            base64::prelude::BASE64_STANDARD.encode(&self.data)
        ))
    }

    pub(crate) fn read(&self) -> Result<Level, LevelError> {
        read_in(&TempDir::new().unwrap(), "level.glb", self.glb())
    }
}

pub(crate) fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn read_in(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> Result<Level, LevelError> {
    fs::write(folder.path().join(name), content).unwrap();
    Level::read(folder.path().join(name), &Import::new())
}

#[track_caller]
pub(crate) fn assert_covers(level: Result<Level, LevelError>, bounds: [[f32; 3]; 2], area: f64) {
    let level = level.unwrap();
    let is_near = level.bounds().as_flattened().iter().zip(bounds.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_near && (level.area() - area).abs() < 1e-3, "{level:?} of area {}", level.area());
}

#[track_caller]
pub(crate) fn assert_is_the_floor(level: Result<Level, LevelError>) {
    assert_covers(level, [[0.0; 3], [2.0, 0.0, 3.0]], 6.0);
}

#[track_caller]
pub(crate) fn assert_refused(level: Result<Level, LevelError>, place: &str, cause: &str) {
    let message = level.unwrap_err().to_string();
    assert!(["level.gl", place, cause].iter().all(|part| message.contains(part)), "{message}");
}

fn faces_up(level: &Level) -> bool {
    level.triangles().all(|[a, b, c]| (b[2] - a[2]) * (c[0] - a[0]) > (b[0] - a[0]) * (c[2] - a[2]))
}

/// The floor, and a copy twice its size, 10 along X and turned half round Y.
fn instanced() -> Gltf {
    let mut file = Gltf::floor();
    let moves = file.accessor(&floats(&[0.0, 0.0, 0.0, 10.0, 0.0, 0.0]), FLOAT, "VEC3", 2);
    let turns = file.accessor(&[0, 0, 0, 127, 0, 127, 0, 0], BYTE, "VEC4", 2);
    let sizes = file.accessor(&floats(&[1.0, 1.0, 1.0, 2.0, 2.0, 2.0]), FLOAT, "VEC3", 2);
    let attributes = json!({"TRANSLATION": moves, "ROTATION": turns, "SCALE": sizes});
    file.with("accessors/3/normalized", json!(true))
        .with("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes)
}

/// Replaces the corners at `positions` with the floor's last three.
fn sparse(mut file: Gltf, positions: [u8; 3]) -> Gltf {
    let indices = json!({"bufferView": file.view(&positions), "componentType": UNSIGNED_BYTE});
    file.with(
        "accessors/0/sparse",
        json!({"count": 3, "indices": indices, "values": {"bufferView": 0, "byteOffset": 12}}),
    )
}

fn chain(length: usize) -> Gltf {
    let links = (1..length).map(|next| json!({"children": [next]}));
    Gltf::floor().with("nodes", links.chain([json!({"mesh": 0})]).collect())
}

#[test]
fn binary_embedded_and_external_buffers_give_the_same_floor() {
    let (file, folder) = (Gltf::floor(), TempDir::new().unwrap());
    assert_is_the_floor(file.read());
    assert_is_the_floor(read_in(&folder, "level.GLTF", format!("\u{FEFF}{}", file.embedded())));
    fs::write(folder.path().join("é b.bin"), &file.data).unwrap();
    let external = read_in(&folder, "level.gltf", file.text("%C3%A9%20b.bin"));
    assert!(external.as_ref().unwrap().files().eq(["level.gltf", "é b.bin"].map(|name| folder.path().join(name))));
    assert_is_the_floor(external);
}

#[test]
fn a_buffer_comes_only_from_a_relative_path_or_a_data_uri() {
    let (file, folder) = (Gltf::floor(), TempDir::new().unwrap());
    let buffer = folder.path().join("floor.bin");
    fs::write(&buffer, &file.data).unwrap();
    let absolute = buffer.to_str().unwrap();
    for uri in [absolute, &format!("file://{absolute}"), &absolute.replace('/', "%2F"), &absolute.replace('/', "\\")] {
        assert_refused(read_in(&folder, "level.gltf", file.text(uri)), "buffers[0].uri", "relative file path");
    }
    fs::write(folder.path().join("lfs.bin"), "version https://git-lfs").unwrap();
    for (uri, cause) in [("gone.bin", "gone.bin"), (".", "regular"), ("lfs.bin", "LFS"), ("data:;base64,!", "base64")] {
        assert_refused(read_in(&folder, "level.gltf", file.text(uri)), "buffers[0].uri", cause);
    }
}

#[test]
fn transforms_and_names_pass_from_parent_to_child() {
    let half = 0.5_f64.sqrt();
    let nodes = json!([
        {"name": "house", "translation": [10, 1, 0], "rotation": [0, half, 0, half], "children": [1, 2]},
        {"name": "hall", "mesh": 0, "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 4, 0, 1]},
        {"name": "spawn", "translation": [0, 0, 2]},
        {"name": "in no scene", "mesh": 0},
    ]);
    let level = Gltf::floor().with("nodes", nodes).read().unwrap();
    let part = level.parts().next().unwrap();
    assert_eq!([part.object(), part.group(), part.material()], ["hall", "slab", "béton"].map(Some));
    assert!(part.ancestors().eq(["house", "hall"]));
    assert_eq!(level.nodes().find(|node| node.name() == "spawn").unwrap().position().map(f32::round), [12.0, 1.0, 0.0]);
    assert_covers(Ok(level), [[10.0, 5.0, -4.0], [13.0, 5.0, 0.0]], 12.0);
}

#[test]
fn a_shared_mesh_keeps_its_front_in_a_mirrored_node() {
    let file =
        Gltf::floor().with("nodes", json!([{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]}])).with("scenes", json!([]));
    assert!(faces_up(&file.read().unwrap()));
    assert_covers(file.read(), [[-2.0, 0.0, 0.0], [2.0, 0.0, 3.0]], 12.0);
}

#[test]
fn gpu_instances_are_placed_within_their_node() {
    let file = instanced().with("nodes/0/scale", json!([2, 1, 1]));
    assert_covers(file.read(), [[0.0, 0.0, -6.0], [20.0, 0.0, 3.0]], 60.0);
}

#[test]
fn strips_and_fans_are_triangles_and_lines_are_not() {
    let mut file = Gltf::floor();
    let zigzag = file.accessor(&[0, 1, 3, 2], UNSIGNED_BYTE, "SCALAR", 4);
    let lines = json!({"attributes": {"POSITION": 0}, "mode": 1});
    for (mode, indices) in [(5, json!(zigzag)), (6, Value::Null)] {
        let primitive = json!({"attributes": {"POSITION": 0}, "mode": mode, "indices": indices});
        let level = file.clone().with("meshes/0/primitives", json!([lines, primitive])).read();
        assert!(faces_up(level.as_ref().unwrap()));
        assert_is_the_floor(level);
    }
}

#[test]
fn a_primitive_takes_only_its_own_corners_from_a_shared_accessor() {
    let file = Gltf::floor().with("accessors/1/byteOffset", json!(3)).with("accessors/1/count", json!(3.0));
    assert!(file.read().unwrap().triangles().eq([[CORNERS[0], CORNERS[2], CORNERS[3]]]));
}

#[test]
fn sparse_values_replace_zeros() {
    assert_is_the_floor(sparse(Gltf::floor(), [1, 2, 3]).with("accessors/0/bufferView", Value::Null).read());
}

#[test]
fn quantised_corners_are_whole_numbers_or_fractions() {
    let mut file = Gltf::floor();
    let padded = [[0, 0, 0, 9], [0, 0, 32767, 9], [i16::MIN, 0, 32767, 9], [i16::MIN, 0, 0, 9]];
    let bytes: Vec<u8> = padded.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
    let corners = file.accessor(&bytes, SHORT, "VEC3", 4);
    let file = file
        .with("bufferViews/2/byteStride", json!(8))
        .with("meshes/0/primitives/0/attributes/POSITION", json!(corners));
    assert_covers(file.read(), [[-32768.0, 0.0, 0.0], [0.0, 0.0, 32767.0]], 32768.0 * 32767.0);
    let file = file.with("accessors/2/normalized", json!(true));
    assert_covers(file.read(), [[-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]], 1.0);
}

#[test]
fn only_extensions_that_may_change_geometry_are_refused() {
    let requiring = |name: &str| Gltf::floor().with("extensionsRequired", json!([name])).read();
    for name in
        ["KHR_materials_unlit", "KHR_texture_basisu", "MSFT_packing_normalRoughnessMetallic", "KHR_lights_punctual"]
    {
        assert_is_the_floor(requiring(name));
    }
    assert_refused(requiring("ACME_voxels"), "extensionsRequired", "ACME_voxels");
}

#[test]
fn a_broken_document_is_refused_with_its_place() {
    for (path, value, place, cause) in [
        ("asset/version", json!("1.0"), "asset.version", "glTF 2.0"),
        ("nodes/0/mesh", json!(7), "nodes[0].mesh", "meshes[7]"),
        ("nodes/0/mesh", json!(-1), "byte ", "whole number"),
        ("nodes/0/children", json!([0]), "nodes[0].children", "cycle"),
        ("nodes", json!([{"children": [1, 1]}, {}]), "nodes[0].children", "twice"),
        ("nodes/0/scale", json!([3e38, 1, 1]), "meshes[0].primitives[0]", "not finite"),
        ("accessors/0/count", json!(3), "meshes[0].primitives[0]", "vertex 3"),
        ("accessors/0/count", json!(5), "accessors[0]", "60 bytes"),
        ("accessors/0/type", json!("VEC2"), "POSITION", "type"),
        ("accessors/1/count", json!(5), "meshes[0].primitives[0]", "multiple of 3"),
        ("bufferViews/0/byteStride", json!(4), "accessors[0]", "byteStride"),
        ("bufferViews/1/byteLength", json!(99), "bufferViews[1]", "cut short"),
    ] {
        assert_refused(Gltf::floor().with(path, value).read(), place, cause);
    }
    assert_refused(sparse(Gltf::floor(), [1, 3, 2]).read(), "accessors[0].sparse", "increase");
    assert_refused(instanced().with("accessors/2/count", json!(1)).read(), "nodes[0].extensions", "differ");
    let folder = TempDir::new().unwrap();
    assert_refused(read_in(&folder, "level.glb", &Gltf::floor().glb()[..50]), "byte 8", "cut short");
    assert_refused(read_in(&folder, "level.gltf", "{\n\n?"), "line 3, column 1", "JSON");
    assert_refused(read_in(&folder, "level.gltf", "<html>"), "byte 0", "raw file");
}

#[test]
fn a_small_file_cannot_ask_for_more_than_the_limits() {
    assert_is_the_floor(chain(1024).read());
    assert_refused(chain(1025).read(), "nodes[1023].children", "limit of 1024");
    let zeros = |count: u32| json!({"componentType": FLOAT, "type": "VEC3", "count": count});
    let copies = |count| {
        let attributes = "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
        instanced().with("accessors/2", zeros(count)).with(attributes, json!({"TRANSLATION": 2}))
    };
    assert_refused(copies(u32::MAX).read(), "nodes[0]", "10000000 instances");
    let dense = copies(60_000).with("accessors/0", zeros(3000)).with("meshes/0/primitives/0/indices", Value::Null);
    assert_refused(dense.read(), "nodes[0]", "50000000 triangles");
}

#[test]
fn mutated_gltf_files_never_panic() {
    let (folder, file) = (TempDir::new().unwrap(), sparse(instanced(), [1, 2, 3]));
    let nodes = json!([{"name": "a", "children": [1], "rotation": [0, 1, 0, 0]}, {"mesh": 0, "scale": [-1, 1, 2]}]);
    let strip = Gltf::floor().with("nodes", nodes).with("meshes/0/primitives/0/mode", json!(5));
    let strip = strip.with("bufferViews/0/byteStride", json!(12));
    let seeds = [file.glb(), strip.glb(), file.embedded().into_bytes(), strip.embedded().into_bytes()];
    navfixtures::mutations(&seeds, |bytes| match read_in(&folder, "level.glb", bytes) {
        Ok(level) => assert!(level.area().is_finite()),
        Err(error) => assert!(error.to_string().contains("level.glb")),
    });
}
