//! Levels from 3D Studio ASC files.

use crate::reading::{assert_refused, assert_survives_mutation, read, spellings};

const SCENE: &str = r#"Ambient light color: Red=0.1 Green=0.1 Blue=0.1
Named object: "Allée"
Tri-mesh, Vertices: 4     Faces: 2
Mapped
Vertex list:
Vertex 0:  X: 0  Y: 0  Z: 0  U: 0  V: 0
Vertex 1:  X: 4.5  Y: 0  Z: 0  U: 1  V: 0
          Page 1
Vertex 2:  X:4.5  Y:3  Z:0  U: 1  V: 1
Vertex 3:  X: 0  Y: 3  Z: 0  U: 0  V: 1
Face list:
Face 0:  A:0 B:1 C:2 AB:1 BC:1 CA:0
Material:"BÉTON"
Smoothing:  1, 2
Face 1:  A:0 B:2 C:3 AB:0 BC:1 CA:1
Named object: "Sun"
Direct light
Position:  X:9 Y:9 Z:9
Named object: "Roof"
Tri-mesh, Vertices: 3     Faces: 1
Vertex list:
Vertex 0:  X: 0  Y: 0  Z: 5
Vertex 1:  X: 1  Y: 0  Z: 5
Vertex 2:  X: 0  Y: -1  Z: 5
Face list:
Face 0:  A:2 B:1 C:0 AB:1 BC:1 CA:1
"#;

#[test]
fn every_spelling_of_an_asc_file_gives_the_same_triangles_and_names() {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [4.5, 0.0, 0.0], [4.5, 3.0, 0.0], [0.0, 3.0, 0.0]];
    let roof = [[0.0, -1.0, 5.0], [1.0, 0.0, 5.0], [0.0, 0.0, 5.0]];
    let names = [(Some("Allée"), Some("BÉTON")), (Some("Allée"), None), (Some("Roof"), None)];
    let commas = ("decimal commas", SCENE.replace('.', ",").into());
    for (spelling, content) in spellings(SCENE).into_iter().chain([commas]) {
        let level = read("level.ASC", content).unwrap_or_else(|error| panic!("{spelling}: {error}"));
        assert_eq!(level.triangles().collect::<Vec<_>>(), [[a, b, c], [a, c, d], roof], "{spelling}");
        assert_eq!(level.parts().map(|part| (part.object(), part.material())).collect::<Vec<_>>(), names);
    }
}

#[test]
fn a_fault_in_an_asc_file_is_reported_with_its_line_and_cause() {
    for (from, to, mentions) in [
        ("X: 4.5", "X: nan", ["level.asc:7:", "finite"]),
        ("Y:3 ", "", ["level.asc:9:", "`Y:`"]),
        ("Vertex 1:", "Vertx 1:", ["level.asc:9:", "vertex 1 was expected"]),
        ("C:3", "C:4", ["level.asc:15:", "vertex 4"]),
        ("Face 0:  A:2", "", ["level.asc:20:", "cut short"]),
        ("Faces: 2", "Faces: 4000000000", ["level.asc:3:", "but has 2"]),
        ("Tri-mesh", "", ["level.asc:6:", "Tri-mesh"]),
        (SCENE, "1 2 3\n4 5 6\n", ["level.asc:", "point clouds"]),
    ] {
        assert_refused("level.asc", SCENE.replacen(from, to, 1), &mentions);
    }
}

#[test]
fn mutated_asc_files_never_panic() {
    assert_survives_mutation("level.asc", &[SCENE]);
}
