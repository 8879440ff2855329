//! `navbake init`.

use std::path::Path;
use std::process::Command;

use navfixtures::Builder;

use crate::project::{Project, yard};

fn manifest(project: &Project) -> String {
    String::from_utf8(project.read("navbake.toml")).unwrap()
}

/// For a path that `Project::run` would split at its spaces.
fn init(project: &Project, level: impl AsRef<Path>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_navbake"));
    let done = command.args(["init", "--"]).arg(level.as_ref()).current_dir(project.path("")).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[test]
fn a_new_manifest_bakes_the_level_at_once() {
    let project = Project::new(yard());
    project.run("init level.obj", 0);
    project.run("bake", 0);
    let path = &project.json("path baked/level.human.nav --from -9,0,0 --to 9,0,0")[0];
    assert!((path["length"].as_f64().unwrap() - 18.0).abs() < 0.01);
}

#[test]
fn the_agent_that_is_written_out_is_the_default_one() {
    let project = Project::new(yard());
    project.run("init level.obj", 0);
    let (text, default) = (manifest(&project), format!("{:?}", navbake::Agent::new()));
    let keys: Vec<&str> =
        text.lines().skip_while(|line| *line != "[agent.human]").skip(1).take_while(|line| !line.is_empty()).collect();
    assert_eq!(keys.len(), 7);
    for line in keys {
        let words: Vec<&str> = line.split(' ').collect();
        assert!(default.contains(&format!(" {}: {:?}", words[0], words[2].parse::<f32>().unwrap())), "{line}");
    }
}

#[test]
fn the_examples_bake_once_they_are_no_longer_comments() {
    for level in [yard(), Builder::new().floor([0.0, 0.0], [3.0, 3.0], 0.0)] {
        let project = Project::new(level);
        project.run("init level.obj", 0);
        let is_key = |line: &&str| line.starts_with("[[") || line.contains(" = ");
        let text = manifest(&project);
        let lines: Vec<&str> =
            text.lines().map(|line| line.strip_prefix("# ").filter(is_key).unwrap_or(line)).collect();
        assert!(lines.contains(&"[[level.expect]]"));
        project.write("navbake.toml", &lines.join("\n"));
        project.run("bake", 0);
        project.run("path baked/level.human.nav --from 0.5,0,0.5 --to 0.5,0,0.5 --close tower-lift", 0);
    }
}

#[test]
fn every_flag_bakes_as_it_does_without_a_manifest() {
    let flags = [
        "--scale 2 --up z --file-up y --radius 0.5 --height 2 --cell 0.2 --seed 0,0,0",
        "--step 0.2 --slope 30 --jump-height 0 --jump-distance 0 --drop 0 --bounds -4,-1,-4,4,3,4 --everywhere",
        "--include * --exclude roof --seed 1,0,1 --seed -1,0,-1",
    ];
    for flags in flags {
        let project = Project::baked(yard(), flags);
        project.run(&format!("init level.obj {flags}"), 0);
        project.run("bake", 0);
        let [direct, listed] =
            ["level.nav", "baked/level.human.nav"].map(|file| project.json(&format!("inspect {file}")));
        for fact in ["area", "bounds", "sectors", "up"] {
            assert_eq!(direct[0][fact], listed[0][fact], "{fact} with {flags}");
        }
    }
}

#[test]
fn the_suggested_seed_is_in_the_games_units_and_axes() {
    let project = Project::new(Builder::new().floor([1000.0, 1000.0], [2000.0, 2000.0], 500.0));
    project.run("init level.obj --scale 0.01 --up z --file-up y", 0);
    project.run("bake", 0);
    project.run("path baked/level.human.nav --from 11,-11,5 --to 19,-19,5", 0);
}

#[test]
fn odd_paths_are_quoted_and_give_plain_names() {
    let long = "é".repeat(120);
    let mut files = vec![
        ("my levels/Bob's keep v1.2.obj".to_owned(), "Bob-s-keep-v1-2"),
        ("-château #2.obj".into(), "château-2"),
        ("[!].obj".into(), "level"),
        (format!("{long}.obj"), &long[..96]),
    ];
    if cfg!(unix) {
        files.push(("a\\b/\"new\"\n\\u0041\u{7F}.obj".into(), "new-u0041"));
    }
    for (file, name) in files {
        let project = Project::new(yard());
        project.write(&file, &yard().obj());
        init(&project, &file);
        project.run(&format!("bake --level {name}"), 0);
        assert!(project.path(&format!("baked/{name}.human.nav")).exists());
    }
}

#[test]
fn an_absolute_path_inside_the_folder_is_written_as_a_relative_one() {
    let project = Project::new(yard());
    init(&project, project.path("level.obj").canonicalize().unwrap());
    assert!(manifest(&project).contains("source = \"level.obj\""));
}

#[test]
fn an_existing_manifest_is_never_replaced() {
    let project = Project::new(yard());
    project.write("navbake.toml", "# mine");
    project.assert_refuses("init level.obj", &["navbake.toml", "exists already"]);
    assert_eq!(manifest(&project), "# mine");
}

#[test]
fn nothing_is_written_for_a_level_that_cannot_be_baked() {
    let project = Project::new(yard());
    project.assert_refuses("init missing.obj", &["missing.obj"]);
    project.assert_refuses("init level.obj --scale 0.01", &["no ground", "--scale"]);
    project.assert_refuses("init level.obj --radius -1", &["radius"]);
    project.assert_refuses("init level.obj --seed 0,0,0 --slope 90", &["slope"]);
    project.assert_refuses("init level.obj --seed Spawn", &["Spawn"]);
    assert!(!project.path("navbake.toml").exists());
}

#[test]
fn other_large_ground_is_listed_with_its_area_as_a_seed_to_uncomment() {
    let project = Project::new(yard().floor([30.0, 0.0], [34.6, 4.6], 0.0));
    let (_, said) = project.run("init level.obj", 0);
    assert_eq!([said.matches("is seeded").count(), said.matches("is left out").count()], [1, 1], "{said}");
    let text = manifest(&project);
    let other = text.lines().find(|line| line.starts_with("    # [")).unwrap();
    assert!((14..=16).contains(&other.rsplit(' ').next().unwrap().parse().unwrap()), "{other}");
    project.write("navbake.toml", &text.replace("    # [", "    ["));
    project.run("bake", 0);
    project.run("path baked/level.human.nav --from 31,0,1 --to 33,0,3", 0);
}

#[test]
fn two_like_pieces_of_ground_are_both_seeded() {
    let project = Project::new(yard().with(yard().moved([60.0, 0.0, 0.0])));
    project.run("init level.obj", 0);
    project.run("bake", 0);
    project.run("path baked/level.human.nav --from -9,0,0 --to 9,0,0", 0);
    project.run("path baked/level.human.nav --from 51,0,0 --to 69,0,0", 0);
}

fn warnings(level: Builder, flags: &str) -> String {
    Project::new(level).run(format!("init level.obj {flags}").trim(), 0).1
}

#[test]
fn stairs_give_away_a_level_that_is_too_large() {
    assert!(!warnings(navfixtures::keep(), "").contains("warning"));
    let said = warnings(navfixtures::keep(), "--scale 8");
    assert!(said.contains("times too large: its stairs"), "{said}");
}

#[test]
fn doors_give_away_a_level_that_is_too_large() {
    let with_door = |level: Builder, x: f32| level.doorway([x, 0.0, -3.0], [x + 0.3, 3.0, 3.0], [-0.5, 0.5], 2.1);
    let rooms =
        || [-4.0, -2.0, 0.0, 2.0].into_iter().fold(Builder::new().floor([-6.0, -3.0], [6.0, 3.0], 0.0), with_door);
    assert!(!warnings(rooms(), "").contains("warning"));
    let said = warnings(rooms(), "--scale 8");
    assert!(said.contains("about 8 times too large: its doors"), "{said}");
}

#[test]
fn risers_just_over_the_step_are_named() {
    let level = || Builder::new().floor([-6.0, -3.0], [6.0, 3.0], 0.0).stairs([0.0; 3], [5.0, 2.7, 0.0], 2.0, 6);
    let said = warnings(level(), "--step 0.4");
    assert!(said.contains("risers of 0.45, but step is 0.4"), "{said}");
    assert!(!warnings(level(), "--step 0.5").contains("warning"));
}
