//! Levels from several files, patterns, named places, suggested seeds and hints.

use navfixtures::Builder;
use serde_json::json;

use crate::project::{Project, yard};

fn marked_yard() -> Builder {
    yard()
        .object("Spawn")
        .block([3.9, 0.0, 0.9], [4.1, 1.0, 1.1])
        .object("Fence")
        .block([0.0, 0.0, -5.0], [0.2, 4.0, 5.0])
}

fn with_manifest(level_keys: &str) -> Project {
    let project = Project::new(marked_yard());
    project.write("deck.obj", &Builder::new().object("Deck").floor([0.0, 0.0], [4.0, 2.0], 0.0).obj());
    project.write("navbake.toml", &format!("[agent.human]\n[[level]]\nname = 'yard'\n{level_keys}"));
    project
}

#[test]
fn a_manifest_composes_files_and_joins_them_by_name() {
    let project = with_manifest(
        "seeds = ['Spawn']\nexclude = ['Spawn', 'Fen?e', 'Tree*']
        [[level.source]]\nfile = 'level.obj'
        [[level.source]]\nfile = 'deck.obj'\nscale = 2\nrotation = [0, 90, 0]\noffset = [30, 10, 0]
        [[level.portal]]\nname = 'lift'\naction = 'lift'\nfrom = 'Spawn'\nto = 'Deck'",
    );
    let warnings = project.json("bake")[0]["warnings"].clone();
    assert!(
        warnings.as_array().unwrap().len() == 1 && warnings[0]["message"].as_str().unwrap().contains("Tree*"),
        "{warnings}"
    );
    let path = &project.json("path baked/yard.human.nav --from -8,0,0 --to 31,10,-7")[0];
    assert_eq!(path["legs"][1]["motion"], "lift");
}

#[test]
fn a_manifest_names_the_line_of_a_bad_source_or_place() {
    for (keys, mentions) in [
        ("source = ['level.obj']\nseeds = ['spawn']", [":5:", "\"Spawn\""]),
        (
            "source = ['level.obj', { file = 'level.obj', offset = [50, 0, 0] }]\nseeds = ['Spawn']",
            [":5:", "ambiguous"],
        ),
        ("everywhere = true\n[[level.source]]\nfile = 'level.obj'\nofset = [1, 2, 3]", [":7:", "ofset"]),
        ("source = []", [":4:", "at least one"]),
        ("source = 'level.obj'", ["no seed", "seeds that work"]),
    ] {
        with_manifest(keys).assert_refuses("bake", &mentions);
    }
}

#[test]
fn a_seed_may_be_a_name_and_parts_may_be_left_out() {
    let project = Project::baked(marked_yard(), "--seed Spawn --exclude Fence");
    assert_eq!(project.json("path level.nav --from -8,0,0 --to 8,0,0")[0]["status"], "reached");
    project.assert_refuses("bake level.obj --seed Spwan -o level.nav", &["\"Spwan\"", "\"Spawn\""]);
}

#[test]
fn inspect_and_a_bake_without_a_seed_suggest_seeds_that_work() {
    let project = Project::new(marked_yard());
    assert!(project.run("bake level.obj -o level.nav", 2).1.contains("seeds that work"));
    let seeds = project.json("inspect level.obj")[0]["seeds"].clone();
    assert_ne!(seeds, json!([]));
    for seed in seeds.as_array().unwrap() {
        project.run(&format!("bake level.obj -o level.nav --seed {},{},{}", seed[0], seed[1], seed[2]), 0);
    }
}

#[test]
fn a_level_on_its_side_gets_a_hint_that_the_files_axis_answers() {
    let project = Project::new(yard().mapped(|[x, y, z]| [x, -z, y]));
    project.assert_refuses("bake level.obj --everywhere -o level.nav", &["on its side"]);
    assert!(project.run("inspect level.obj", 0).1.contains("on its side"));
    for flags in ["--file-up z", "--up z"] {
        assert_eq!(project.json(&format!("inspect level.obj {flags}"))[0]["warnings"], json!([]));
        project.run(&format!("bake level.obj --seed 0,0,0 -o level.nav {flags}"), 0);
    }
}

#[test]
fn a_bake_names_what_it_left_out_and_keep_takes_it_back() {
    let project = Project::new(yard().object("Gate-rigid").block([0.0, 0.0, -6.0], [0.2, 4.0, 6.0]));
    let bake = "bake level.obj --seed 5,0,0 -o level.nav";
    let (_, text) = project.run(bake, 0);
    assert!(text.contains("left out \"Gate-rigid\": a body that moves"), "{text}");
    let area_and_names = |arguments: &str| {
        let summary = project.json(arguments).remove(0);
        let names = summary["adjustments"].as_array().unwrap().iter().map(|entry| entry["name"].clone());
        (summary["area"].as_f64().unwrap(), Vec::from_iter(names))
    };
    let from_manifest = |keys: &str| {
        project.write("navbake.toml", &format!("[agent.a]\n[[level]]\nname = 'a'\nseeds = [[5, 0, 0]]\n{keys}"));
        area_and_names("bake")
    };
    for (area, names) in [area_and_names(bake), from_manifest("source = 'level.obj'")] {
        assert!(area > 150.0 && names == [json!("Gate-rigid")], "{area}, {names:?}");
    }
    for (area, names) in [
        area_and_names(&format!("{bake} --keep Gate*")),
        from_manifest("source = 'level.obj'\nkeep = ['Gate*']"),
        from_manifest("source = { file = 'level.obj', keep = ['Gate-rigid'] }"),
    ] {
        assert!(area < 100.0 && names.is_empty(), "{area}, {names:?}");
    }
}
