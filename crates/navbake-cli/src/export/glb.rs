//! Binary glTF 2.0, which always has Y up.

use std::io;

use serde_json::{Value, json};

use super::GENERATOR;
use super::groups::{Group, Groups, Kind};

// The numbers that the glTF specification gives these.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LINES: u32 = 1;
const TRIANGLES: u32 = 4;
/// The file's header, and those of its two chunks.
const HEADER_BYTES: usize = 12 + 8 + 8;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

pub(super) fn encode(groups: &Groups) -> io::Result<Vec<u8>> {
    let (mut buffer, mut nodes, mut meshes, mut materials) = (Buffer::default(), Vec::new(), Vec::new(), Vec::new());
    for (index, ((kind, name), group)) in groups.iter().enumerate() {
        let surface = json!({"baseColorFactor": colour(*kind), "metallicFactor": 0});
        nodes.push(json!({"name": name, "mesh": index}));
        meshes.push(json!({"name": name, "primitives": buffer.primitives(group, index)}));
        materials.push(json!({"name": name, "doubleSided": true, "pbrMetallicRoughness": surface}));
    }
    let document = json!({
        "asset": {"version": "2.0", "generator": GENERATOR},
        "scene": 0,
        "scenes": [{"nodes": Vec::from_iter(0..nodes.len())}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": materials,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.bytes.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| {
        u32::try_from(number).map(u32::to_le_bytes).map_err(|_| io::Error::other("a GLB holds 4 GiB\n  export an OBJ"))
    };
    let header = [*b"glTF", word(2)?, word(HEADER_BYTES + text.len() + buffer.bytes.len())?];
    let [json_header, binary_header] = [[word(text.len())?, *b"JSON"], [word(buffer.bytes.len())?, *b"BIN\0"]];
    Ok([header.as_flattened(), json_header.as_flattened(), &text, binary_header.as_flattened(), &buffer.bytes].concat())
}

/// Linear red, green, blue and opacity, near to what `render` draws.
fn colour(kind: Kind) -> [f64; 4] {
    match kind {
        Kind::Ground => [0.03, 0.27, 0.33, 1.0],
        Kind::Area => [0.61, 0.11, 0.83, 1.0],
        Kind::Portals => [0.9, 0.9, 0.9, 1.0],
        Kind::Leaps => [1.0, 0.26, 0.01, 1.0],
        Kind::CustomPortal => [0.06, 0.83, 1.0, 1.0],
    }
}

impl Buffer {
    fn primitives(&mut self, group: &Group, material: usize) -> Vec<Value> {
        let [min, max] = [f32::min, f32::max]
            .map(|pick| [0, 1, 2].map(|axis| group.vertices.iter().map(|vertex| vertex[axis]).reduce(pick)));
        let accessor =
            json!({"type": "VEC3", "componentType": FLOAT, "count": group.vertices.len(), "min": min, "max": max});
        let positions = self.add(group.vertices.as_flattened().iter().map(|at| at.to_bits()), ARRAY_BUFFER, accessor);
        let lists = [(TRIANGLES, group.triangles.as_flattened()), (LINES, group.lines.as_flattened())];
        let primitives = lists.into_iter().filter(|(_, indices)| !indices.is_empty()).map(|(mode, indices)| {
            let accessor = json!({"type": "SCALAR", "componentType": UNSIGNED_INT, "count": indices.len()});
            let indices = self.add(indices.iter().copied(), ELEMENT_ARRAY_BUFFER, accessor);
            json!({"mode": mode, "attributes": {"POSITION": positions}, "indices": indices, "material": material})
        });
        primitives.collect()
    }

    /// Stores some words in a view of their own, and gives the index of their accessor.
    fn add(&mut self, words: impl Iterator<Item = u32>, target: u32, mut accessor: Value) -> usize {
        let (start, index) = (self.bytes.len(), self.views.len());
        self.bytes.extend(words.flat_map(u32::to_le_bytes));
        self.views
            .push(json!({"buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start, "target": target}));
        accessor["bufferView"] = index.into();
        self.accessors.push(accessor);
        index
    }
}
