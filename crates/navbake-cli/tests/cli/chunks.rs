//! `split`, the manifest's `chunk_size`, and `bake --update`.

use navfixtures::Builder;
use serde_json::json;

use crate::project::Project;

const TRIP: &str = "--from 1,0,3 --to 99,0,3";

/// Three tiles long.
fn road() -> Builder {
    Builder::new().floor([0.0; 2], [100.0, 6.0], 0.0)
}

#[test]
fn path_joins_the_chunks_that_it_is_given_and_names_one_that_is_missing() {
    let project = Project::baked(road(), "--seed 1,0,3");
    assert!(project.run("split level.nav --size 40 -o world", 0).1.contains("3 chunks"));
    let answer = &project.json(&format!("path world/2_0.nav world/0_0.nav world/1_0.nav {TRIP}"))[0];
    assert!((answer["length"].as_f64().unwrap() - 98.0).abs() < 0.01, "{answer}");
    project.write("trips.txt", "1 0 3 99 0 3");
    for files in ["world/0_0.nav", "world/2_0.nav world/0_0.nav", "world/0_0.nav world/world.overview"] {
        assert_eq!(
            project.json(&format!("path {files} --queries trips.txt")),
            [json!({"status": "not-loaded", "chunk": "1_0"})]
        );
    }
    project.assert_refuses(&format!("path world/0_0.nav world/0_0.nav {TRIP}"), &["0_0.nav", "already loaded"]);
    project.assert_refuses(&format!("path level.nav world/0_0.nav {TRIP}"), &["0_0.nav", "another level"]);
    project.assert_refuses("split level.nav --size -3 -o world", &["size"]);
    project.assert_refuses("split world/0_0.nav --size 3 -o other", &["0_0.nav", "whole map"]);
    project.assert_refuses("render world/world.overview -o a.png", &["world.overview", "no ground"]);
}

#[test]
fn a_manifest_keeps_its_chunks_up_to_date() {
    let project = Project::new(road());
    let manifest = |size: &str| {
        let text = format!(
            "[agent.human]\n[[level]]\nname = 'road'\nsource = 'level.obj'\nseeds = [[1, 0, 3]]\nchunk_size = {size}\n"
        );
        project.write("navbake.toml", &text);
    };
    let count = || std::fs::read_dir(project.path("baked/road.human")).unwrap().count();
    manifest("40");
    project.run("bake", 0);
    assert_eq!(count(), 4);
    project.run("bake --check", 0);
    manifest("80");
    project.assert_refuses("bake --check", &["road.human", "stale"]);
    project.run("bake", 0);
    assert_eq!(count(), 3);
    manifest("0");
    project.assert_refuses("bake", &["navbake.toml:6", "size"]);
}

#[test]
fn an_update_follows_the_level_in_place_and_refuses_other_settings() {
    let project = Project::baked(road(), "--seed 1,0,3");
    let update = "bake level.obj --seed 1,0,3 --update level.nav --changed 50,0,-1,51,3,7 -o level.nav";
    project.write("level.obj", &road().block([50.0, 0.0, -1.0], [51.0, 3.0, 7.0]).obj());
    project.run(update, 0);
    project.assert_refuses(&format!("path level.nav {TRIP}"), &["not near any baked ground"]);
    project.write("level.obj", &road().obj());
    let before = project.read("level.nav");
    project.assert_refuses(&format!("{update} --radius 0.5"), &["level.nav", "radius 0.3, not 0.5"]);
    project.assert_refuses(&format!("{update} --everywhere"), &["level.nav", "everywhere"]);
    project.assert_refuses(&update.replace("50,0,-1,51", "52,0,-1,51"), &["least corner first"]);
    project.run("bake level.obj --seed 1,0,3 --update level.nav -o level.nav", 2);
    assert_eq!(project.read("level.nav"), before);
    project.run(update, 0);
    assert_eq!(project.json(&format!("path level.nav {TRIP}"))[0]["status"], "reached");
}
