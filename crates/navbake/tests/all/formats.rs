//! One level in each format and compression, which these tests write themselves.

use base64::Engine;
use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
use navbake::{Agent, Import, Level, LevelError, Settings, Up};
use navfixtures::keep;
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

fn read_as(name: &str, bytes: &[u8], import: &Import) -> Result<Level, LevelError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Level::read(folder.path().join(name), import)
}

fn corners() -> Vec<[f32; 3]> {
    keep::keep().triangles().into_flattened()
}

fn corner_bytes() -> Vec<u8> {
    corners().into_flattened().into_iter().flat_map(f32::to_le_bytes).collect()
}

/// A file with one primitive. `change` is given the document, whose two accessors have no views yet.
fn gltf(data: &[u8], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(data));
    let count = corners().len();
    let mut document = json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "buffers": [{"uri": uri}, {}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"componentType": 5126, "type": "VEC3", "count": count},
            {"componentType": 5125, "type": "SCALAR", "count": count},
        ],
    });
    change(&mut document);
    document.to_string().into_bytes()
}

fn plain_gltf() -> Vec<u8> {
    gltf(&corner_bytes(), |document| {
        document["bufferViews"] = json!([{"buffer": 0, "byteLength": corner_bytes().len()}]);
        document["accessors"][0]["bufferView"] = json!(0);
        document["meshes"][0]["primitives"][0]["indices"] = Value::Null;
    })
}

fn draco_stream() -> Vec<u8> {
    let count = corners().len();
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, count);
    positions.buffer_mut().write(0, &corner_bytes());
    let mut mesh = Mesh::new();
    mesh.set_num_points(count);
    mesh.add_attribute(positions);
    mesh.set_num_faces(count / 3);
    mesh.set_faces_from_flat_indices(&Vec::from_iter(0..count as u32));
    let mut encoder = MeshEncoder::new();
    encoder.set_mesh(mesh);
    let mut stream = EncoderBuffer::new();
    encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();
    stream.data().to_vec()
}

fn draco_gltf(stream: &[u8]) -> Vec<u8> {
    gltf(stream, |document| {
        document["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
        document["bufferViews"] = json!([{"buffer": 0, "byteLength": stream.len()}]);
        document["meshes"][0]["primitives"][0]["extensions"] =
            json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}});
    })
}

fn meshopt_streams() -> [Vec<u8>; 2] {
    let count = corners().len();
    let mut vertices = vec![0; vertexcodec::encode_vertex_buffer_bound(count, 12)];
    let length = vertexcodec::encode_vertex_buffer(&mut vertices, &corner_bytes(), count, 12);
    vertices.truncate(length);
    let mut indices = vec![0; indexcodec::encode_index_buffer_bound(count, count)];
    let length = indexcodec::encode_index_buffer(&mut indices, &Vec::from_iter(0..count as u32));
    indices.truncate(length);
    [vertices, indices]
}

fn meshopt_gltf([vertices, indices]: [&[u8]; 2]) -> Vec<u8> {
    let count = corners().len();
    let view = |offset: usize, length: usize, stride: usize, mode: &str| {
        let compressed = json!({
            "buffer": 0, "byteOffset": offset, "byteLength": length, "byteStride": stride, "count": count, "mode": mode,
        });
        json!({"buffer": 1, "byteLength": count * stride, "extensions": {"EXT_meshopt_compression": compressed}})
    };
    gltf(&[vertices, indices].concat(), |document| {
        document["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
        document["bufferViews"] =
            json!([view(0, vertices.len(), 12, "ATTRIBUTES"), view(vertices.len(), indices.len(), 4, "TRIANGLES")]);
        (0..2).for_each(|accessor| document["accessors"][accessor]["bufferView"] = json!(accessor));
    })
}

/// One record of an FBX file.
struct Record(&'static str, Vec<Field>, Vec<Record>);

enum Field {
    Id(i64),
    Whole(i32),
    Number(f64),
    Text(&'static str),
    /// An object's class and name.
    Name(&'static str, &'static str),
    Numbers(Vec<f64>),
    Wholes(Vec<i32>),
}

impl Record {
    fn text(&self) -> String {
        fn array<T: ToString>(items: &[T]) -> String {
            format!("*{} {{\na: {}\n}}", items.len(), Vec::from_iter(items.iter().map(T::to_string)).join(","))
        }
        let field = |field: &Field| match field {
            Field::Id(id) => id.to_string(),
            Field::Whole(number) => number.to_string(),
            Field::Number(number) => number.to_string(),
            Field::Text(text) => format!("\"{text}\""),
            Field::Name(class, name) => format!("\"{class}::{name}\""),
            Field::Numbers(numbers) => array(numbers),
            Field::Wholes(numbers) => array(numbers),
        };
        let children: String = self.2.iter().map(Record::text).collect();
        let children = if children.is_empty() { children } else { format!(" {{\n{children}}}") };
        format!("{}: {}{children}\n", self.0, Vec::from_iter(self.1.iter().map(field)).join(", "))
    }

    fn append_binary(&self, file: &mut Vec<u8>) {
        let word = |number: usize| (number as u32).to_le_bytes();
        let text = |text: &str| [&b"S"[..], &word(text.len()), text.as_bytes()].concat();
        let array =
            |kind: &[u8], count, bytes: Vec<u8>| [kind, &word(count), &word(0), &word(bytes.len()), &bytes].concat();
        let field = |field: &Field| match field {
            Field::Id(id) => [&b"L"[..], &id.to_le_bytes()].concat(),
            Field::Whole(number) => [&b"I"[..], &number.to_le_bytes()].concat(),
            Field::Number(number) => [&b"D"[..], &number.to_le_bytes()].concat(),
            Field::Text(own) => text(own),
            Field::Name(class, name) => text(&format!("{name}\0\x01{class}")),
            Field::Numbers(all) => array(b"d", all.len(), all.iter().flat_map(|it| it.to_le_bytes()).collect()),
            Field::Wholes(all) => array(b"i", all.len(), all.iter().flat_map(|it| it.to_le_bytes()).collect()),
        };
        let fields = Vec::from_iter(self.1.iter().flat_map(field));
        let start = file.len();
        file.extend([word(0), word(self.1.len()), word(fields.len())].as_flattened());
        file.extend([&[self.0.len() as u8], self.0.as_bytes(), &fields].concat());
        self.2.iter().for_each(|child| child.append_binary(file));
        file.extend(if self.2.is_empty() { &[][..] } else { &[0; 13] });
        let end = word(file.len());
        file[start..start + 4].copy_from_slice(&end);
    }
}

fn property(name: &'static str, values: impl IntoIterator<Item = Field>) -> Record {
    Record("P", [name, "", "", ""].map(Field::Text).into_iter().chain(values).collect(), vec![])
}

/// A node with the mesh, and its properties.
type Model = (&'static str, Vec<(&'static str, [f64; 3])>);

/// A text file and a binary one, in centimetres with Z up, as 3ds Max and Unreal write them.
fn fbx(corners: &[[f32; 3]], models: Vec<Model>) -> [Vec<u8>; 2] {
    let leaf = |name, field| Record(name, vec![field], vec![]);
    let axes = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    let mut settings = Vec::from_iter(axes.map(|(name, value)| property(name, [Field::Whole(value)])));
    settings.push(property("UnitScaleFactor", [Field::Number(1.0)]));
    let vertices = corners.iter().flat_map(|&corner| Up::Z.from_y_up(corner)).map(|along| 100.0 * f64::from(along));
    let indices = (0..corners.len() as i32).map(|index| if index % 3 == 2 { !index } else { index });
    let mesh = vec![
        leaf("Vertices", Field::Numbers(vertices.collect())),
        leaf("PolygonVertexIndex", Field::Wholes(indices.collect())),
    ];
    let mut objects =
        vec![Record("Geometry", vec![Field::Id(1), Field::Name("Geometry", "Shape"), Field::Text("Mesh")], mesh)];
    let mut connections = Vec::new();
    for (id, (name, properties)) in (2..).zip(models) {
        let properties = properties.into_iter().map(|(name, vector)| property(name, vector.map(Field::Number)));
        let children = vec![Record("Properties70", vec![], properties.collect())];
        objects.push(Record("Model", vec![Field::Id(id), Field::Name("Model", name), Field::Text("Mesh")], children));
        for [child, parent] in [[id, 0], [1, id]] {
            connections.push(Record("C", vec![Field::Text("OO"), Field::Id(child), Field::Id(parent)], vec![]));
        }
    }
    let records = [
        Record("FBXHeaderExtension", vec![], vec![leaf("FBXVersion", Field::Whole(7400))]),
        Record("GlobalSettings", vec![], vec![Record("Properties70", vec![], settings)]),
        Record("Objects", vec![], objects),
        Record("Connections", vec![], connections),
    ];
    let mut binary = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400_u32.to_le_bytes()].concat();
    records.iter().for_each(|record| record.append_binary(&mut binary));
    binary.extend([0; 13]);
    [records.iter().fold("; FBX 7.4.0 project file\n".to_owned(), |text, record| text + &record.text()).into(), binary]
}

const TRIANGLE: [[f32; 3]; 3] = [[0.0; 3], [0.0, 0.0, 1.0], [2.0, 0.0, 0.0]];

fn unmoved(name: &'static str) -> Model {
    (name, vec![("Lcl Translation", [0.0; 3])])
}

#[test]
fn the_keep_gives_the_same_ground_in_every_format() {
    let ground = |name: &str, bytes: &[u8]| {
        let level = read_as(name, bytes, &Import::new()).unwrap();
        navbake::bake(&level, &Settings::new(Agent::new()).seed(keep::COURTYARD)).unwrap().area()
    };
    let expected = ground("keep.obj", keep::keep().obj().as_bytes());
    let [text, binary] = fbx(&corners(), vec![unmoved("Keep")]);
    let [vertices, indices] = meshopt_streams();
    let files = [
        ("plain.gltf", plain_gltf()),
        ("draco.gltf", draco_gltf(&draco_stream())),
        ("meshopt.gltf", meshopt_gltf([&vertices, &indices])),
        ("text.fbx", text),
        ("binary.FBX", binary),
    ];
    for (name, bytes) in files {
        let area = ground(name, &bytes);
        assert!((area / expected - 1.0).abs() < 1e-3, "{name}: {area}, not {expected}");
    }
}

#[test]
fn an_fbx_instance_turns_about_its_pivot_and_the_rules_on_names_apply() {
    let turned = vec![
        ("RotationPivot", [200.0, 0.0, 0.0]),
        ("Lcl Rotation", [0.0, 0.0, 90.0]),
        ("Lcl Translation", [0.0, 0.0, 500.0]),
    ];
    let mirrored = vec![("Lcl Scaling", [-1.0, 1.0, 1.0]), ("GeometricTranslation", [1000.0, 0.0, 0.0])];
    let models = vec![
        ("Turned", turned),
        ("Mirrored", mirrored),
        unmoved("Rock_LOD0"),
        unmoved("Rock_LOD1"),
        unmoved("Guide-noimp"),
    ];
    for bytes in fbx(&TRIANGLE, models) {
        let level = read_as("level.fbx", &bytes, &Import::new()).unwrap();
        let triangles =
            Vec::from_iter(level.triangles().map(|it| it.map(|at| at.map(|along| (along * 1e3).round() / 1e3))));
        assert_eq!(triangles[0], [[2.0, 5.0, 2.0], [3.0, 5.0, 2.0], [2.0, 5.0, 0.0]]);
        assert_eq!(triangles[1], [[-12.0, 0.0, 0.0], [-10.0, 0.0, 1.0], [-10.0, 0.0, 0.0]]);
        let names = Vec::from_iter(level.parts().map(|part| (part.object().unwrap(), part.group().unwrap())));
        assert_eq!(names, [("Turned", "Shape"), ("Mirrored", "Shape"), ("Rock_LOD0", "Shape")]);
        assert_eq!(level.adjustments().len(), 2);
    }
}

#[test]
fn an_fbx_takes_a_scale_and_an_up_axis_and_may_be_saved_as_windows_does() {
    let [text, _] = fbx(&TRIANGLE, vec![unmoved("Floor")]);
    let top = |bytes: &[u8], import: Import| read_as("level.fbx", bytes, &import).unwrap().bounds()[1].map(f32::round);
    assert_eq!(top(&text, Import::new().scale(100.0)), [200.0, 0.0, 100.0]);
    assert_eq!(top(&text, Import::new().file_up(Up::Z)), [2.0, 0.0, 1.0]);
    assert_eq!(top(&text, Import::new().file_up(Up::NegY)), [2.0, 1.0, 0.0]);
    let windows = format!("\u{FEFF}{}", String::from_utf8(text).unwrap().replace('\n', "\r\n"));
    assert_eq!(top(windows.as_bytes(), Import::new()), [2.0, 0.0, 1.0]);
    assert_eq!(top(&Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes)), Import::new()), [2.0, 0.0, 1.0]);
}

#[test]
fn an_fbx_that_is_cut_off_anywhere_is_refused_or_has_lost_nothing() {
    for bytes in fbx(&TRIANGLE, vec![unmoved("One"), unmoved("Two")]) {
        for length in 0..bytes.len() {
            match read_as("level.fbx", &bytes[..length], &Import::new()) {
                Ok(level) => assert_eq!(level.triangles().len(), 2, "at {length} of {} bytes", bytes.len()),
                Err(error) => assert!(error.to_string().contains("level.fbx: "), "{error}"),
            }
        }
    }
    let [text, binary] = fbx(&TRIANGLE, vec![unmoved("One")]);
    let message = |bytes: &[u8]| read_as("level.fbx", bytes, &Import::new()).unwrap_err().to_string();
    assert!(message(&binary[..binary.len() / 2]).contains("ends too soon"));
    assert!(message(b"<html>").contains("not an FBX"));
    assert!(message(String::from_utf8(text).unwrap().replace("0,1,-3", "0,1,-9").as_bytes()).contains("damaged"));
}

#[test]
fn compressed_data_that_is_cut_off_is_refused_with_its_place() {
    let (draco, [vertices, indices]) = (draco_stream(), meshopt_streams());
    for share in [0, 1, 5, 9] {
        let cut = |stream: &[u8]| stream[..stream.len() * share / 10].to_vec();
        let files = [
            draco_gltf(&cut(&draco)),
            meshopt_gltf([&cut(&vertices), &indices]),
            meshopt_gltf([&vertices, &cut(&indices)]),
        ];
        for (bytes, name) in files.iter().zip(["Draco", "meshopt", "meshopt"]) {
            let message = read_as("level.gltf", bytes, &Import::new()).unwrap_err().to_string();
            assert!(message.contains("bufferViews[") && message.contains(name), "{message}");
        }
    }
}

#[test]
fn damaged_fbx_and_compressed_data_never_panic() {
    let read = |name: &str, bytes: &[u8]| _ = read_as(name, bytes, &Import::new());
    navfixtures::mutations(&fbx(&TRIANGLE, vec![unmoved("One"), unmoved("Two")]), |bytes| read("level.fbx", bytes));
    let mut random = navfixtures::Random::new(1);
    let (draco, [vertices, indices]) = (draco_stream(), meshopt_streams());
    for _ in 0..60 {
        let mut damaged = |stream: &[u8]| {
            let mut stream = stream.to_vec();
            let place = random.below(stream.len()) >> random.below(10);
            stream[place] = random.below(256) as u8;
            stream
        };
        read("level.gltf", &draco_gltf(&damaged(&draco)));
        read("level.gltf", &meshopt_gltf([&damaged(&vertices), &damaged(&indices)]));
    }
}
