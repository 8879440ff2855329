//! Skipping outputs that are up to date, and `--check`.

use std::fs;

use crate::project::{Project, yard};

const MANIFEST: &str =
    "[agent.human]\n[agent.ogre]\nradius = 1\n[[level]]\nname = 'a'\nsource = 'level.obj'\nseeds = [[2, 0, 3]]\n";
const HUMAN: &str = "baked/a.human.nav";

fn baked() -> Project {
    let project = Project::new(yard());
    project.write("navbake.toml", MANIFEST);
    assert_eq!(skipped(&project, "bake"), [false, false]);
    project
}

fn skipped(project: &Project, command: &str) -> Vec<bool> {
    project.json(command).iter().map(|summary| summary["status"] == "up-to-date").collect()
}

#[test]
fn saving_the_same_content_again_bakes_nothing_unless_forced() {
    let project = baked();
    project.write("level.obj", &yard().obj());
    project.write("navbake.toml", &format!("# A note.\n{MANIFEST}[[level.expect]]\nno_traps = true\n"));
    assert_eq!(skipped(&project, "bake"), [true, true]);
    assert_eq!(skipped(&project, "bake --check"), [true, true]);
    assert_eq!(skipped(&project, "bake --force"), [false, false]);
}

#[test]
fn a_changed_setting_makes_stale_only_what_it_touches() {
    let project = baked();
    let mut manifest = MANIFEST.replace("radius = 1", "radius = 0.9");
    project.write("navbake.toml", &manifest);
    project.assert_refuses("bake --check", &["a.ogre.nav is stale", "settings"]);
    assert_eq!(skipped(&project, "bake"), [true, false]);
    let area = "[[level.area]]\nname = 'mud'\nmin = [0, -1, 0]\nmax = [2, 1, 2]";
    let portal = "[[level.portal]]\nname = 'p'\naction = 'hop'\nfrom = [-5, 0, 0]\nto = [5, 0, 0]";
    for keys in ["cell = 0.2", "scale = 2", "exclude = ['x']", area, "cost = 3", portal, "data = 18446744073709551615"]
    {
        manifest += &format!("{keys}\n");
        project.write("navbake.toml", &manifest);
        assert_eq!(skipped(&project, "bake"), [false, false], "{keys}");
    }
}

#[test]
fn a_check_names_the_changed_file_and_writes_nothing() {
    let project = baked();
    let before = project.read(HUMAN);
    fs::remove_file(project.path("baked/a.ogre.nav")).unwrap();
    project.write("level.obj", &yard().moved([1.0, 0.0, 0.0]).obj());
    project.assert_refuses("bake --check", &["\"level.obj\" has changed", "a.ogre.nav is missing"]);
    assert!(project.read(HUMAN) == before && !project.path("baked/a.ogre.nav").exists());
}

#[test]
fn a_damaged_or_replaced_output_is_baked_again() {
    let project = baked();
    project.run("bake level.obj --seed 2,0,3 -o plain.nav", 0);
    let good = project.read(HUMAN);
    let mut flipped = good.clone();
    flipped[40] ^= 1;
    for bytes in [flipped, good[..30].to_vec(), vec![], project.read("baked/a.ogre.nav"), project.read("plain.nav")] {
        fs::write(project.path(HUMAN), bytes).unwrap();
        project.assert_refuses("bake --check", &["a.human.nav"]);
        assert_eq!(skipped(&project, "bake"), [false, true]);
        assert_eq!(project.read(HUMAN), good);
    }
}

#[test]
fn another_checkout_bakes_the_same_bytes() {
    let project = baked();
    project.write("copy/navbake.toml", MANIFEST);
    project.write("copy/level.obj", &yard().obj());
    project.run("bake --manifest copy/navbake.toml", 0);
    assert_eq!(project.read(&format!("copy/{HUMAN}")), project.read(HUMAN));
}

#[test]
fn a_gltf_buffer_counts_as_part_of_the_level() {
    let project = Project::new(yard());
    let write_triangle = |side: f32| {
        let corners = [0.0, 0.0, 0.0, 0.0, 0.0, side, side, 0.0, 0.0];
        fs::write(project.path("art/floor.bin"), corners.map(f32::to_le_bytes).concat()).unwrap();
    };
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "floor.bin", "byteLength": 36}]}"#;
    project.write("art/floor.gltf", gltf);
    project.write("navbake.toml", &MANIFEST.replace("level.obj", "art/floor.gltf"));
    write_triangle(20.0);
    project.run("bake", 0);
    project.run("bake --check", 0);
    write_triangle(21.0);
    project.assert_refuses("bake --check", &["\"art/floor.bin\" has changed"]);
}

#[test]
fn an_output_that_is_up_to_date_has_the_area_and_the_warnings_of_its_bake() {
    let project = Project::new(yard().turned(20.0));
    let manifest = MANIFEST.replace("'level.obj'", "{ file = 'level.obj', exclude = ['Tree*'] }");
    project.write("navbake.toml", &manifest);
    let [fresh, skipped, checked] = ["bake", "bake", "bake --check"].map(|command| project.json(command).remove(0));
    assert!(fresh["warnings"][0]["message"].as_str().unwrap().starts_with("level.obj: "), "{fresh}");
    for later in [skipped, checked] {
        assert_eq!((&later["area"], &later["warnings"]), (&fresh["area"], &fresh["warnings"]));
    }
    // The warning names a file, and that must not tie the bytes to a folder.
    project.write("copy/navbake.toml", &manifest);
    project.write("copy/level.obj", &yard().turned(20.0).obj());
    project.run("bake --manifest copy/navbake.toml", 0);
    assert_eq!(project.read(&format!("copy/{HUMAN}")), project.read(HUMAN));
}
