//! A manifest's portals and areas, and closing them.

use navfixtures::keep;

use crate::project::{Project, yard};

/// Five lines.
const LEVEL: &str = "[agent.human]\n[[level]]\nname = \"a\"\nsource = \"level.obj\"\nseeds = [[2, 0, 3]]\n";
const AREA: &str = "[[level.area]]\nname = \"pond\"\n";
const BOX: &str = "min = [0, 5, 0]\nmax = [1, 6, 1]\n";

#[test]
fn the_keep_has_a_lift_a_ladder_a_teleporter_a_gate_and_a_swamp() {
    let project = Project::new(yard());
    project.write("keep.obj", &keep::keep().obj());
    project.write("navbake.toml", include_str!("../../../../fixtures/navbake.toml"));
    assert!(project.json("bake").iter().all(|summary| summary["warnings"] == serde_json::json!([])));
    let path = |[a, b, c]: [f32; 3], [x, y, z]: [f32; 3]| {
        format!("path baked/keep.human.nav --from {a},{b},{c} --to {x},{y},{z}")
    };
    for (goal, action, name) in [
        (keep::LIFT_TOP, "lift", "tower-lift"),
        (keep::LADDER_TOP, "ladder", "lookout-ladder"),
        (keep::SHRINE, "teleport", "shrine-teleporter"),
    ] {
        assert!(project.run(&path(keep::COURTYARD, goal), 0).0.contains(action));
        project.run(&format!("{} --close gate {name}", path(keep::COURTYARD, goal)), 1);
    }
    let length = |command: String| project.json(&command)[0]["length"].as_f64().unwrap();
    let out = path(keep::COURTYARD, keep::OUTSIDE_GATE);
    assert!(length(out.clone()) < 14.0 && length(format!("{out} --close gate")) > 20.0);
    assert!(length(path(keep::WEST_OF_SWAMP, keep::EAST_OF_SWAMP)) > 17.0, "straight across is 14");
    project.assert_refuses(&format!("{out} --close gat"), &["\"gat\"", "gate, lookout-ladder"]);
    project.run("render baked/keep.human.nav -o open.png --size 300", 0);
    project.run("render baked/keep.human.nav -o closed.png --size 300 --close swamp", 0);
    assert_ne!(project.read("open.png"), project.read("closed.png"));
}

#[test]
fn a_bad_entry_is_refused_by_name_and_line() {
    let project = Project::new(yard());
    let portal = "[[level.portal]]\nname = \"pond\"\naction = \"dive\"\nfrom = [2, 0, 3]\nto = [50, 0, 0]\n";
    for (entries, line, cause) in [
        (portal.to_owned(), ":7:", "no ground"),
        (format!("{portal}{AREA}{BOX}"), ":12:", "twice"),
        (format!("{AREA}{BOX}cost = nan\n"), ":7:", "cost"),
        (format!("{AREA}group = \"water\"\n"), ":7:", "\"water\""),
        (format!("{AREA}{BOX}object = \"water\"\n"), ":7:", "just one of"),
    ] {
        project.write("navbake.toml", &format!("{LEVEL}{entries}"));
        project.assert_refuses("bake", &["\"pond\"", line, cause]);
    }
}

#[test]
fn an_area_in_the_air_is_warned_of() {
    let project = Project::new(yard());
    project.write("navbake.toml", &format!("{LEVEL}{AREA}{BOX}"));
    let (_, messages) = project.run("bake", 0);
    assert!(messages.contains("warning") && messages.contains("\"pond\""), "{messages}");
}
