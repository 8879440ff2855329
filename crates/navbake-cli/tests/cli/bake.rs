//! `bake` on one level, and `inspect`.

use serde_json::json;

use crate::project::{Project, yard};

#[test]
fn a_bake_reports_what_inspect_then_finds() {
    let project = Project::new(yard());
    let summary = &project.json("bake level.obj --seed -6,0,-1 --radius 0.5 -o level.nav")[0];
    let seen = &project.json("inspect level.nav")[0];
    assert_eq!(seen["bytes"], project.read("level.nav").len());
    for figure in ["sectors", "portals", "bytes"] {
        assert_eq!(summary[figure], seen[figure], "{figure}");
    }
    // The feet keep a radius from each edge, and the grid may cost as much again.
    assert!((18.0 * 8.0..=20.0 * 10.0).contains(&summary["area"].as_f64().unwrap()), "{summary}");
}

#[test]
fn the_summary_for_people_goes_to_standard_error() {
    let (out, summary) = Project::new(yard()).run("bake level.obj --everywhere -o level.nav", 0);
    assert_eq!(out, "");
    assert!(["area", "sectors", "portals", "bytes"].iter().all(|word| summary.contains(word)), "{summary}");
}

#[test]
fn inspect_measures_a_level_at_its_scale() {
    let seen = Project::new(yard()).json("inspect level.obj --scale 2");
    let figures = ["triangles", "area", "bounds"].map(|figure| seen[0][figure].clone());
    assert_eq!(figures, [json!(2), json!(800.0), json!([[-20.0, 0.0, -10.0], [20.0, 0.0, 10.0]])]);
}

#[test]
fn inspect_measures_the_colliders_alone_on_request() {
    let project = Project::baked(yard(), "--seed 0,0,0");
    let corners = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/";
    let file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": format!("data:application/octet-stream;base64,{corners}")}],
        "extensions": {"OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [2, 4, 6]}}]}},
    });
    project.write("level.gltf", &file.to_string());
    assert_eq!(project.json("inspect level.gltf")[0]["area"], 88.5);
    assert_eq!(project.json("inspect level.gltf --colliders-only")[0]["area"], 88.0);
    assert!(project.run("inspect level.nav --colliders-only", 2).1.contains("--colliders-only"));
}

#[test]
fn negative_values_work_with_and_without_an_equals_sign() {
    let spaced = Project::baked(yard(), "--seed -6,0,-1 --up -y --bounds -9,-1,-3,0,5,3");
    let joined = Project::baked(yard(), "--seed=-6,0,-1 --up=-y --bounds=-9,-1,-3,0,5,3");
    assert_eq!(spaced.read("level.nav"), joined.read("level.nav"));
    let seen = &spaced.json("inspect level.nav")[0];
    assert_eq!(seen["up"], "-y");
    assert!(seen["bounds"][1][0].as_f64().unwrap() < 0.5, "{seen}");
}

#[test]
fn a_refused_bake_names_its_cause_and_keeps_the_last_good_file() {
    let project = Project::baked(yard(), "--seed 0,0,0");
    let before = [project.read("level.nav"), project.read("level.obj")];
    project.write("bad.obj", "v 0 0 0\nv 0 nan 0\n");
    project.assert_refuses("bake level.obj --seed 50,0,50 -o level.nav", &["seed"]);
    project.assert_refuses("bake level.obj --seed 0,0,0 --radius -1 -o level.nav", &["radius"]);
    project.assert_refuses("bake gone.obj --seed 0,0,0 -o level.nav", &["gone.obj"]);
    project.assert_refuses("bake bad.obj --seed 0,0,0 -o level.nav", &["bad.obj:2"]);
    project.assert_refuses("bake level.obj --seed 0,0,0 -o ./level.obj", &["replace the level"]);
    project.assert_refuses("bake level.obj --seed 0,0,0 -o .", &["folder"]);
    assert_eq!([project.read("level.nav"), project.read("level.obj")], before);
}

#[test]
fn wrong_usage_has_status_2_and_names_the_flag() {
    let project = Project::new(yard());
    for (arguments, flag) in [
        ("bake level.obj -o level.nav", "--seed"),
        ("bake level.obj --everywhere", "--output"),
        ("bake level.obj --seed 1,2 -o level.nav", "--seed"),
        ("bake level.obj --everywhere --up x -o level.nav", "--up"),
        ("bake level.obj --everywhere -o level.nav --manifest navbake.toml", "--manifest"),
        ("bake --manifest navbake.toml --radius 1", "--radius"),
        ("bake --radius 1", "LEVEL"),
        ("path level.nav", "--from"),
        ("path level.nav --from 0,0,0", "--to"),
        ("path level.nav --to 0,0,0 --queries trips.txt", "--to"),
        ("path level.nav --from nan,0,0 --to 0,0,0", "--from"),
        ("render level.nav -o level.png --size 0", "--size"),
    ] {
        let (_, message) = project.run(arguments, 2);
        assert!(message.split("Usage").next().unwrap().contains(flag), "{arguments}: {message}");
    }
}

#[test]
fn another_level_is_never_replaced_by_a_map() {
    let project = Project::new(yard());
    project.write("other.obj", "v 0 0 0");
    project.assert_refuses("bake level.obj --seed 2,0,2 -o other.obj", &["other.obj", "level file"]);
    assert_eq!(project.read("other.obj"), b"v 0 0 0");
}

#[test]
fn every_output_has_a_line_of_json_with_its_status() {
    let project = Project::new(yard());
    let lines = |command: &str| -> Vec<serde_json::Value> {
        project.run(command, 1).0.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let level = |name: &str| format!("[[level]]\nname = '{name}'\nsource = '{name}.obj'\neverywhere = true\n");
    project.write("navbake.toml", &format!("[agent.a]\n[agent.b]\nslope = 99\n{}{}", level("level"), level("gone")));
    for first in ["baked", "up-to-date"] {
        let lines = lines("bake --json");
        assert_eq!(Vec::from_iter(lines.iter().map(|line| &line["status"])), [first, "failed", "failed", "failed"]);
        assert!(lines[1]["error"]["message"].as_str().unwrap().contains("slope"), "{}", lines[1]);
        assert!(lines[3]["level"] == "gone" && lines[3]["agent"] == "b", "{}", lines[3]);
    }
    let single = &lines("bake level.obj --seed 50,0,50 -o level.nav --json")[0];
    assert!(single["status"] == "failed" && single["file"] == "level.nav", "{single}");
}

#[test]
fn a_bad_setting_is_blamed_on_the_table_that_has_it() {
    let project = Project::new(yard());
    let level = "[[level]]\nname = 'a'\nsource = 'level.obj'\neverywhere = true\ncell = 99";
    project.write("navbake.toml", &format!("[agent.a]\n[agent.b]\nslope = 99\n{level}"));
    project.assert_refuses("bake", &[":5: level \"a\", agent \"a\": cell", ":2: level \"a\", agent \"b\": slope"]);
}

#[test]
fn inspect_knows_a_map_by_its_content_even_when_it_is_damaged() {
    let project = Project::baked(yard(), "--seed 0,0,0");
    let bytes = project.read("level.nav");
    std::fs::write(project.path("y.bytes"), &bytes[..bytes.len() - 9]).unwrap();
    project.assert_refuses("inspect y.bytes", &["y.bytes", "damaged"]);
    for (flag, value) in [("--scale", "2"), ("--up", "z"), ("--file-up", "z")] {
        assert!(project.run(&format!("inspect level.nav {flag} {value}"), 2).1.contains(flag));
    }
}

#[test]
fn an_output_replaces_only_a_map_or_an_empty_file() {
    let project = Project::baked(yard(), "--seed 0,0,0");
    let map = project.read("level.nav");
    project.write("navbake.toml", "# mine");
    project.assert_refuses("bake level.obj --seed 0,0,0 -o navbake.toml", &["navbake.toml", "not a map"]);
    assert_eq!(project.read("navbake.toml"), b"# mine");
    for (file, before) in [("empty.bytes", &[][..]), ("cut.bytes", &map[..map.len() / 2]), ("junk.nav", b"junk")] {
        std::fs::write(project.path(file), before).unwrap();
        project.run(&format!("bake level.obj --seed 0,0,0 -o {file}"), 0);
        assert_eq!(project.read(file), map);
    }
}

#[test]
fn a_closed_standard_error_changes_no_status() {
    let project = Project::new(yard());
    for (seed, status) in [("0,0,0", 0), ("99,0,0", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_navbake"));
        command.args(["bake", "level.obj", "-o", "level.nav", "--seed", seed]).current_dir(project.path(""));
        assert_eq!(command.stderr(writer).status().unwrap().code(), Some(status));
    }
}
