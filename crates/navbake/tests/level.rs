//! Levels from memory and from OBJ files.

use std::fmt::Write;

use navbake::{Import, Level, LevelError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FLOOR: &str = "v 0 0 0\nv 0 0 9\nv 9.5 0 9\nv 9.5 0 0\nf 1 2 3 4\n";
const FLOOR_AREA: f64 = 9.5 * 9.0;

fn read_as(name: &str, content: impl AsRef<[u8]>, import: &Import) -> Result<Level, LevelError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    Level::read(folder.path().join(name), import)
}

fn read(content: impl AsRef<[u8]>) -> Result<Level, LevelError> {
    read_as("level.OBJ", content, &Import::new())
}

#[test]
fn every_spelling_of_a_floor_gives_the_same_triangles() {
    let marked = format!("\u{FEFF}{FLOOR}");
    let spellings: [(&str, Vec<u8>); 18] = [
        ("byte order mark", marked.clone().into()),
        ("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Latin-1", [b"o Stra\xDFe\n", FLOOR.as_bytes()].concat()),
        ("CRLF", FLOOR.replace('\n', "\r\n").into()),
        ("CR", FLOOR.replace('\n', "\r").into()),
        ("odd spacing", FLOOR.replace(' ', "\t\u{A0}").replace('\n', " \n\n ").into()),
        ("comments", FLOOR.replace('\n', "# note\n").into()),
        ("paths that end in a backslash", format!("# C:\\art\\\nmtllib C:\\art\\\n{FLOOR}").into()),
        ("continued lines", FLOOR.replace("f 1 2 3", "f 1\\\n2 \\\n3").into()),
        ("decimal commas", FLOOR.replace('.', ",").into()),
        ("lines and points", format!("{FLOOR}v 0 5 0\nl 1 2 5\np 5\nf 1 5\n").into()),
        ("missing normals", FLOOR.replace("1 2 3 4", "1//1 2/7/1 3/7 4//1").into()),
        ("negative indices", (FLOOR.replace("1 2 3 4", "-4 -3 -2 -1") + "v 7 7 7\n").into()),
        ("faces first", format!("f 1 2 3 4\n{}", FLOOR.replace("f 1 2 3 4\n", "")).into()),
        ("weights and colours", FLOOR.replace("0 0 9", "0 0 9 2").replace("5 0 0", "5 0 0 1 1 1 1").into()),
        ("padding and a DOS end mark", format!("{FLOOR}\0\n\x1A").into()),
        ("no last line end", FLOOR.trim_end().into()),
    ];
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.5, 0.0, 9.0], [9.5, 0.0, 0.0]];
    for (name, content) in spellings {
        let level = read(content).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(level.triangles().collect::<Vec<_>>(), [[a, b, c], [a, c, d]], "{name}");
        assert_eq!(level.bounds(), [a, c], "{name}");
    }
}

#[test]
fn a_concave_face_gains_no_ground_whichever_way_it_faces_and_wherever_it_starts() {
    let u_shape = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    for (facing, start) in (0..3).flat_map(|facing| (0..u_shape.len()).map(move |start| (facing, start))) {
        let mut text = String::new();
        for [u, v] in u_shape.iter().cycle().skip(start).take(u_shape.len()) {
            let mut corner = [30_000, *u, *v];
            corner.rotate_left(facing);
            writeln!(text, "v {} {} {}", corner[0], corner[1], corner[2]).unwrap();
        }
        for face in ["f 1 2 3 4 5 6 7 8", "f 8 7 6 5 4 3 2 1"] {
            assert_eq!(read(text.clone() + face).unwrap().area(), 3.0 * 3.0 - 1.0 * 2.0);
        }
    }
}

#[test]
fn names_stay_with_their_triangles_without_a_material_file() {
    let many = "f 1 2 3\n".repeat(5000);
    let text = format!("mtllib gone.mtl\n{FLOOR}o Straße\ng a b # note\n{many}usemtl Material #25\nf 1 2 3 4\n");
    let level = read(text).unwrap();
    let parts: Vec<_> = level.parts().map(|p| (p.triangles(), p.object(), p.group(), p.material())).collect();
    let (object, group) = (Some("Straße"), Some("a b"));
    assert_eq!(parts, [(2..5002, object, group, None), (5002..5004, object, group, Some("Material #25"))]);
}

#[test]
fn a_fault_is_reported_with_its_file_line_and_cause() {
    let faults = [
        (FLOOR.replace("0 0 9", "0 nan 9"), Some(2), "\"nan\""),
        (FLOOR.replace("0 0 9", "0 1e99 9"), Some(2), "finite"),
        (FLOOR.replace("0 0 9", "0 0"), Some(2), "three coordinates"),
        (FLOOR.replace("v 0 0 9", "v0 0 9"), Some(2), "statement"),
        (FLOOR.replace("3 4", "3 40"), Some(5), "vertex 40"),
        (FLOOR.replace("3 4", "3 -5"), Some(5), "vertex -5"),
        (FLOOR.replace("3 4", "3 0").replace("0 0 9", "0 \\\n0 9").replace('\n', "\r\n"), Some(6), "from 1"),
        (format!("{FLOOR}surf 0 1 0 1 1 2 3 4\n"), Some(6), "free-form"),
        (format!("<<<<<<< HEAD\n{FLOOR}"), Some(1), "statement"),
        (String::new(), None, "no triangles"),
        ("<!DOCTYPE html>\n".into(), None, "HTML"),
        ("glTF\x02\0\0\0\x10".into(), None, "binary"),
        ("version https://git-lfs.github.com/spec/v1\n".into(), None, "LFS"),
    ];
    for (text, line, cause) in faults {
        let error = read(text).unwrap_err();
        assert_eq!(error.line(), line, "{error}");
        assert!(error.to_string().contains(cause) && error.to_string().contains("level.OBJ"), "{error}");
    }
}

#[test]
fn a_file_of_another_format_is_not_taken_for_obj() {
    assert!(read_as("level.blend", FLOOR, &Import::new()).unwrap_err().to_string().contains("extension"));
}

#[test]
fn scale_multiplies_coordinates_and_must_keep_them_finite() {
    let scaled = |scale| read_as("level.obj", FLOOR, &Import::new().scale(scale));
    assert_eq!(scaled(2.0).unwrap().area(), 4.0 * FLOOR_AREA);
    for scale in [0.0, -1.0, f32::NAN, f32::MAX] {
        assert!(scaled(scale).unwrap_err().to_string().contains("scale"));
    }
}

#[test]
fn triangles_from_memory_are_checked() {
    let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 3.0, 0.0], [f32::NAN; 3]];
    assert_eq!(Level::from_mesh(&corners, &[[0, 1, 2]]).unwrap().area(), 6.0);
    assert!(Level::from_mesh(&corners, &[[0, 1, 2], [0, 1, 3]]).unwrap_err().to_string().contains("triangle 1"));
    assert!(Level::from_mesh(&corners, &[[0, 1, 4]]).unwrap_err().to_string().contains("vertex 4"));
    assert!(Level::from_triangles(&[]).unwrap_err().to_string().contains("no triangles"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_gives_finite_triangles_or_an_error_that_names_it(
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"0159-+./,\\# \nvfe\xFF"[..])), 1..6),
    ) {
        let mut bytes = format!("{FLOOR}g l\nv 2 0 3\nf 1/1 -1 2 3 4\n").into_bytes();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        match read(bytes) {
            Ok(level) => prop_assert!(level.area().is_finite()),
            Err(error) => prop_assert!(error.to_string().contains("level.OBJ")),
        }
    }
}

#[test]
fn utf_32_and_unmarked_utf_16_are_refused_with_the_way_out() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.obj", FLOOR), ("a.asc", "Named object: \"a\""), ("a.gltf", "{}"), ("a.toml", "# a")] {
        let marked = format!("\u{FEFF}{text}");
        let encodings: [Vec<u8>; 4] = [
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(),
            marked.chars().flat_map(|letter| u32::from(letter).to_be_bytes()).collect(),
        ];
        for bytes in encodings {
            let file = folder.path().join(name);
            std::fs::write(&file, bytes).unwrap();
            let message = match name {
                "a.toml" => navbake::Manifest::read(&file).unwrap_err().to_string(),
                _ => Level::read(&file, &Import::new()).unwrap_err().to_string(),
            };
            assert!(message.contains("as UTF-8"), "{message}");
        }
    }
}
