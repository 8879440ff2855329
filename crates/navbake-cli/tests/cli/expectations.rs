//! Level tests in a manifest.

use navfixtures::Builder;

use crate::project::{Project, yard};

/// Eleven lines. The gate spans the yard.
const MANIFEST: &str = r#"[agent.human]
[agent.ogre]
radius = 1
[[level]]
name = "a"
source = "level.obj"
seeds = [[-8, 0, 0]]
[[level.area]]
name = "gate"
min = [4, -1, -6]
max = [5, 3, 6]
"#;
const ACROSS: &str = "from = [-8, 0, 0]\nreaches = [8, 0, 0]";
const NEVER_ACROSS: &str = "from = [-8, 0, 0]\nnever_reaches = [8, 0, 0]";

fn expect(project: &Project, expectations: &[&str]) {
    let tables: Vec<_> = expectations.iter().map(|keys| format!("[[level.expect]]\n{keys}\n")).collect();
    project.write("navbake.toml", &(MANIFEST.to_owned() + &tables.concat()));
}

/// A wall across the yard, with a doorway that is too narrow for the ogre.
fn walled() -> Builder {
    yard().block([0.0, 0.0, -6.0], [1.0, 5.0, -0.6]).block([0.0, 0.0, 0.6], [1.0, 5.0, 6.0])
}

#[test]
fn expectations_are_for_the_chosen_agents_with_the_chosen_doors_closed() {
    let project = Project::new(walled());
    let human = format!("{ACROSS}\nagents = ['human']\nmax_length = 16.1");
    expect(
        &project,
        &[&human, &format!("{NEVER_ACROSS}\nagents = ['ogre']"), &format!("{NEVER_ACROSS}\nclose = ['gate']")],
    );
    project.run("bake", 0);
}

#[test]
fn every_broken_expectation_is_listed_though_the_bake_is_skipped() {
    let project = Project::new(walled());
    expect(&project, &[]);
    project.run("bake", 0);
    expect(&project, &[&format!("{ACROSS}\nmax_length = 15.9"), &format!("{NEVER_ACROSS}\nname = 'no thieves'")]);
    for command in ["bake", "bake --check"] {
        let failures =
            [":12: level \"a\", agent \"human\": the way", "16.00 long", "\"ogre\": (-8, 0, 0) does not reach"];
        project.assert_refuses(command, &failures);
        project.assert_refuses(command, &["3 failures", ":16: level \"a\", agent \"human\": \"no thieves\""]);
    }
}

#[test]
fn a_raised_step_is_named_and_the_last_good_file_is_kept() {
    let project = Project::new(yard());
    let walker = "[agent.human]\nstep = 0.4\njump_height = 0\njump_distance = 0\ndrop = 0";
    let manifest = format!("{MANIFEST}[[level.expect]]\n{ACROSS}\n");
    project.write("navbake.toml", &manifest.replace("[agent.human]\n[agent.ogre]\nradius = 1", walker));
    project.run("bake", 0);
    let good = project.read("baked/a.human.nav");
    project.write("level.obj", &yard().block([0.0, 0.0, -6.0], [2.0, 0.55, 6.0]).obj());
    project.assert_refuses("bake", &["does not reach", "step", "0.55"]);
    assert_eq!(project.read("baked/a.human.nav"), good);
}

#[test]
fn places_may_be_names_even_when_the_bake_is_skipped() {
    let project = Project::new(yard().object("Dais").block([5.5, 0.0, -2.0], [9.5, 0.1, 2.0]));
    expect(&project, &["from = [-8, 0, 0]\nreaches = 'Dais'"]);
    project.run("bake", 0);
    expect(&project, &["from = 'Dais'\nnever_reaches = [-8, 0, 0]", "from = [-8, 0, 0]\nnever_reaches = 'Dias'"]);
    project.assert_refuses("bake", &["\"Dais\" at", "never should", "\"Dias\" is not"]);
}

#[test]
fn a_trap_is_reported_with_its_area_and_a_point_on_it() {
    let project = Project::new(yard());
    expect(&project, &["no_traps = true\nagents = ['human']"]);
    project.run("bake", 0);
    project.write("level.obj", &yard().floor([10.0, -5.0], [20.0, 5.0], -2.0).obj());
    // The pit is 10 by 10, less a radius all round.
    project.assert_refuses("bake", &["never left", "a trap of area 8", ", -2, "]);
}

#[test]
fn an_expectation_that_would_test_nothing_is_refused() {
    let project = Project::new(yard());
    for (keys, mention) in [
        ("from = [50, 0, 0]\nnever_reaches = [8, 0, 0]".into(), "the start (50, 0, 0) is off the map"),
        ("from = [-8, 0, 0]\nnever_reaches = [4, 400, 4]".into(), "the goal (4, 400, 4) is not on ground"),
        ("from = [-8, 0, 0]\nnever_reaches = [2, 2.5, 2]".into(), "never should"),
        (format!("{NEVER_ACROSS}\nclose = ['gat']"), "gat"),
        (format!("{ACROSS}\nagents = ['orc']"), "no agent named \"orc\""),
        (format!("{ACROSS}\nagents = []"), "empty list"),
        (format!("{ACROSS}\nmax_length = nan"), "finite"),
        (format!("{NEVER_ACROSS}\nmax_length = 3"), "only with reaches"),
        (format!("{ACROSS}\nno_traps = true"), "just one of"),
        ("no_traps = false".into(), "just one of"),
        ("no_traps = true\nclose = ['gate']".into(), "everything open"),
    ] {
        expect(&project, &[&keys]);
        project.assert_refuses("bake", &[mention]);
    }
    assert!(!project.path("baked").exists());
}

#[test]
fn a_place_that_is_too_low_for_one_agent_is_one_that_it_never_reaches() {
    let project = Project::new(yard().block([6.0, 2.0, -6.0], [11.0, 9.0, 6.0]));
    let manifest = MANIFEST.replace("radius = 1", "height = 3");
    project.write("navbake.toml", &format!("{manifest}[[level.expect]]\n{NEVER_ACROSS}\nagents = ['ogre']\n"));
    project.run("bake", 0);
}

#[test]
fn a_start_that_is_parted_from_the_seed_names_what_parts_them() {
    let project = Project::new(walled());
    expect(&project, &["from = [8, 0, 0]\nreaches = [-8, 0, 0]"]);
    project.assert_refuses("bake", &["\"ogre\": the start (8, 0, 0) is off the map", "the seed (-8, 0, 0)", "wide"]);
}

#[test]
fn an_upper_floor_with_no_stair_is_not_the_floor_beneath_it() {
    let project = Project::new(yard().object("Upstairs").block([6.0, 2.0, -5.0], [10.0, 2.2, 5.0]));
    expect(&project, &["from = [-8, 0, 0]\nnever_reaches = 'Upstairs'", "from = [-8, 0, 0]\nreaches = [8, 1.6, 0]"]);
    assert!(!project.run("bake", 0).1.contains("warning"));
    expect(&project, &["from = [-8, 0, 0]\nreaches = 'Upstairs'"]);
    project.assert_refuses("bake", &["does not reach", "ledge of 2.2"]);
}

#[test]
fn an_expectation_that_holds_by_testing_nothing_fails_or_is_warned_of() {
    let project = Project::new(yard().object("Throne").block([-3.0, 0.0, -1.0], [-1.8, 1.4, 0.2]));
    expect(&project, &["from = [4.5, 0, 0]\nnever_reaches = [8, 0, 0]\nclose = ['gate']"]);
    project.assert_refuses("bake", &["the start is inside \"gate\""]);
    expect(&project, &["from = [-8, 0, 0]\nnever_reaches = 'Throne'"]);
    assert!(project.run("bake", 0).1.contains("walks right up to it"));

    let changed = |from: &str, to: &str, keys: &str| {
        project.write("navbake.toml", &format!("{}[[level.expect]]\n{keys}", MANIFEST.replace(from, to)));
    };
    changed("seeds", "bounds = [[-10, -1, -5], [6, 3, 5]]\nseeds", NEVER_ACROSS);
    assert!(project.run("bake", 0).1.contains("outside the bounds"));
    changed("min = [4, -1", "min = [4, 1", &format!("{ACROSS}\nclose = ['gate']"));
    project.assert_refuses("bake", &["closing \"gate\" tests nothing"]);
}
