//! `split`, the manifest's `chunk_size`, and `bake --update`.

use std::fs;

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
fn shares_of_a_world_that_are_baked_apart_are_the_same_chunks_and_join() {
    let project = Project::new(road());
    project.run("chunks level.obj --size 40 --bounds 0,-1,0,100,1,6 -o all", 0);
    for share in ["2/2", "1/2"] {
        project.run(&format!("chunks level.obj --size 40 --bounds 0,-1,0,100,1,6 --share {share} -o world"), 0);
    }
    assert_eq!(names(&project, "world"), ["0_0.nav", "1_0.nav", "2_0.nav"]);
    for name in names(&project, "all") {
        assert!(
            ["all", "world"]
                .map(|folder| fs::read(project.path(&format!("{folder}/{name}"))).unwrap())
                .is_sorted_by(|a, b| a == b)
        );
    }
    let answer = &project.json(&format!("path world/2_0.nav world/0_0.nav world/1_0.nav {TRIP}"))[0];
    assert!((answer["length"].as_f64().unwrap() - 98.0).abs() < 0.01, "{answer}");
    project.assert_refuses("chunks level.obj --size 0 -o world", &["size"]);
    assert!(project.run("chunks level.obj --size 40 --share 3/2 -o world", 2).1.contains("K from 1 to N"));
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
    let count = || names(&project, "baked/road.human").len();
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

fn names(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn copy(project: &Project, from: &str, to: &str) {
    fs::copy(project.path(from), project.path(to)).unwrap();
}

const CHUNKED: &str =
    "[agent.human]\n[[level]]\nname = 'road'\nsource = 'level.obj'\nseeds = [[1, 0, 3]]\nchunk_size = 40\n";

#[test]
fn a_chunk_of_an_earlier_split_fails_a_check_and_goes_with_any_bake() {
    let project = Project::new(road());
    project.write("navbake.toml", CHUNKED);
    project.run("bake", 0);
    copy(&project, "baked/road.human/2_0.nav", "far.nav");
    project.write("level.obj", &Builder::new().floor([0.0; 2], [60.0, 6.0], 0.0).obj());
    project.run("bake", 0);
    for command in ["bake", "bake --force"] {
        // As a merge or a restored cache would.
        copy(&project, "far.nav", "baked/road.human/2_0.nav");
        project.assert_refuses("bake --check", &["road.human is stale"]);
        project.run(command, 0);
        assert_eq!(names(&project, "baked/road.human"), ["0_0.nav", "1_0.nav", "world.overview"]);
        project.run("bake --check", 0);
    }
}

#[test]
fn chunks_go_with_their_chunk_size_and_the_users_files_stay() {
    let project = Project::new(road());
    project.write("navbake.toml", CHUNKED);
    project.run("bake", 0);
    copy(&project, "baked/road.human/1_0.nav", "chunk.nav");
    project.write("navbake.toml", &CHUNKED.replace("chunk_size = 40", ""));
    project.run("bake", 0);
    assert_eq!(names(&project, "baked"), ["road.human.nav"]);

    project.write("baked/road.human/7_7.nav", "not a map");
    project.write("baked/road.human/notes/todo.txt", "mine");
    copy(&project, "chunk.nav", "baked/road.human/1_0 copy.nav");
    copy(&project, "baked/road.human.nav", "baked/road.human/3_0.nav");
    project.run("bake --check", 0);
    copy(&project, "chunk.nav", "baked/road.human/1_0.nav");
    project.assert_refuses("bake --check", &["road.human is stale", "no chunk_size"]);
    project.run("bake --force", 0);
    assert_eq!(names(&project, "baked/road.human"), ["1_0 copy.nav", "3_0.nav", "7_7.nav", "notes"]);
}

#[test]
fn the_outputs_of_a_renamed_agent_go_but_not_copies_or_those_of_another_manifest() {
    let project = Project::new(road());
    project.write("navbake.toml", CHUNKED);
    project.write("other.toml", &CHUNKED.replace("'road'", "'lane'").replace("chunk_size = 40", ""));
    project.run("bake --manifest other.toml", 0);
    project.run("bake", 0);
    copy(&project, "baked/road.human.nav", "baked/road.backup.nav");
    project.write("navbake.toml", &CHUNKED.replace("human", "elf"));
    project.assert_refuses("bake --check", &["road.human.nav is stale", "no longer"]);
    project.run("bake --level road", 0);
    assert_eq!(names(&project, "baked"), ["lane.human.nav", "road.backup.nav", "road.elf", "road.elf.nav"]);
}

#[test]
fn what_a_killed_bake_left_goes_even_if_all_is_up_to_date() {
    let project = Project::new(road());
    project.write("navbake.toml", CHUNKED);
    project.run("bake", 0);
    project.write("baked/.navbake-a1B2c3.tmp", "half a map");
    project.write("baked/road.human/.navbake-split.tmp/new/0_0.nav", "half a chunk");
    project.run("bake", 0);
    assert_eq!(names(&project, "baked"), ["road.human", "road.human.nav"]);
    assert_eq!(names(&project, "baked/road.human"), ["0_0.nav", "1_0.nav", "2_0.nav", "world.overview"]);
}

#[test]
fn a_split_that_cannot_write_one_chunk_changes_none() {
    let project = Project::baked(road(), "--seed 1,0,3");
    project.run("split level.nav --size 80 -o .", 0);
    let before = project.read("0_0.nav");
    project.write("2_0.nav/mine.txt", "a folder is in the way");
    project.assert_refuses("split level.nav --size 40 -o .", &["2_0.nav", "folder"]);
    assert!(project.read("0_0.nav") == before);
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
