//! Manifests, respelled and damaged.

use std::fs;

use navbake::{Batch, Manifest};
use navfixtures::Builder;

use crate::reading::spellings;

const MANIFEST: &str = r#"# Château
[agent."géant"]
radius = 0.5
height = 2.5

[[level]]
name = "allée"
source = "yard.obj"
seeds = [[2, 0, 2]]

[[level.portal]]
name = "téléporteur"
action = "teleport"
from = [1, 0, 1]
to = [4, 0, 4]
cost = 1
two_way = true

[[level.area]]
name = "marécage"
min = [2, -1, 2]
max = [3, 1, 3]
cost = 5
"#;

#[test]
fn every_spelling_of_a_manifest_bakes_the_same_file() {
    let bake = |content: &[u8]| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("yard.obj"), Builder::new().floor([0.0, 0.0], [5.0, 5.0], 0.0).obj()).unwrap();
        fs::write(folder.path().join("navbake.toml"), content).unwrap();
        Manifest::read(folder.path().join("navbake.toml")).unwrap().bake(&Batch::new()).unwrap();
        fs::read(folder.path().join("baked/allée.géant.nav")).unwrap()
    };
    let plain = bake(MANIFEST.as_bytes());
    for (spelling, content) in spellings(MANIFEST) {
        assert!(bake(&content) == plain, "{spelling}");
    }
}

#[test]
fn a_manifest_that_is_not_utf8_is_refused_by_line_unless_only_a_comment_is_affected() {
    let folder = tempfile::tempdir().unwrap();
    let read = |first_lines: &[u8]| {
        let path = folder.path().join("navbake.toml");
        fs::write(&path, [first_lines, b"[[level]]\nname = 'a'\nsource = 'a.obj'\neverywhere = true\n"].concat())
            .unwrap();
        navbake::Manifest::read(path).map(drop)
    };
    read(b"[agent.giant] # g\xE9ant\n").unwrap();
    assert_eq!(read(b"\n[agent.'g\xE9ant']\n").unwrap_err().line(), Some(2));
}

#[test]
fn mutated_manifests_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("navbake.toml");
    navfixtures::mutations(&[MANIFEST], |bytes| {
        fs::write(&file, bytes).unwrap();
        if let Err(error) = Manifest::read(&file) {
            assert!(error.to_string().contains("navbake.toml"), "{error}");
        }
    });
}
