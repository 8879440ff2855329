//! OBJ files, respelled and damaged.

use crate::reading::{assert_survives_mutation, read, spellings};

const YARD: &str = "mtllib yard.mtl\no Allée\nv 0 0 0\nv 4 0 0\nv 4 0 1,5\nv 1 0 1\nv 1 0 4\nv 0 0 4\nvn 0 1 0\n\
    usemtl béton\nf 3//1 4//1 5//1 \\\n6//1 1//1 2//1 # concave\ng roof\nv 0 3 0 1\nf -1 1/1 2/1/1\nl 1 2\n";

#[test]
fn accented_names_in_an_obj_file_survive_every_spelling() {
    for (spelling, content) in spellings(YARD) {
        let level = read("level.obj", content).unwrap_or_else(|error| panic!("{spelling}: {error}"));
        let names: Vec<_> = level.parts().map(|part| (part.object(), part.material())).collect();
        assert_eq!(names, [(Some("Allée"), Some("béton")); 2], "{spelling}");
        assert_eq!(level.area(), 7.75 + 6.0, "{spelling}");
    }
}

#[test]
fn mutated_obj_files_never_panic() {
    assert_survives_mutation("level.obj", &spellings(YARD).map(|(_, content)| content));
}
