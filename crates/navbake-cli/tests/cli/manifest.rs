//! `bake` on a manifest.

use crate::project::{Project, yard};

const AGENTS: &str = "[agent.human]\n[agent.ogre]\nradius = 1\n";

fn level(name: &str) -> String {
    format!("[[level]]\nname = \"{name}\"\nsource = \"level.obj\"\nseeds = [[2, 0, 3]]\n")
}

#[test]
fn every_level_is_baked_for_every_agent_beside_the_manifest() {
    let project = Project::new(yard());
    let levels = (level("a") + &level("b")).replace("level.obj", "../level.obj");
    project.write("game/navbake.toml", &format!("\u{FEFF}{AGENTS}{levels}").replace('\n', "\r\n"));
    let summaries = project.json("bake --manifest game/navbake.toml");
    assert_eq!(summaries.len(), 4);
    for (summary, name) in summaries.iter().zip(["a.human", "a.ogre", "b.human", "b.ogre"]) {
        assert_eq!(summary["bytes"], project.read(&format!("game/baked/{name}.nav")).len());
    }
    assert!(summaries[1]["area"].as_f64() < summaries[0]["area"].as_f64(), "a wider body has less ground");
}

#[test]
fn a_manifest_gives_the_same_map_as_the_same_flags() {
    let body = "--radius 0.4 --height 1.5 --step 0.3 --slope 40 --jump-height 0.5 --jump-distance 1 --drop 2";
    let project =
        Project::baked(yard(), &format!("{body} --seed 2,0,3 --cell 0.25 --scale 2 --up -y --bounds -15,-1,-8,5,4,8"));
    let agent = "radius = 0.4\nheight = 1.5\nstep = 0.3\nslope = 40\njump_height = 0.5\njump_distance = 1\ndrop = 2\n";
    for bounds in ["[[-15, -1, -8], [5, 4, 8]]", "[-15, -1, -8, 5, 4, 8]"] {
        let settings = format!("cell = 0.25\nscale = 2\nup = \"-y\"\nbounds = {bounds}\n");
        project.write("navbake.toml", &format!("[agent.imp]\n{agent}{}{settings}", level("a")));
        project.run("bake", 0);
        // The manifest's file has one more table, after the others, so the headers differ too.
        let (plain, stamped) = (project.read("level.nav"), project.read("baked/a.imp.nav"));
        let list = plain.windows(4).rposition(|tag| tag == b"META").unwrap();
        let tables = navcore::format::HEADER_BYTES..list - size_of::<u32>();
        assert_eq!(stamped[tables.clone()], plain[tables]);
    }
}

#[test]
fn levels_can_be_chosen_by_name() {
    let project = Project::new(yard());
    project.write("navbake.toml", &format!("{AGENTS}{}{}", level("a"), level("b")));
    project.assert_refuses("bake --level a --level c", &["\"c\"", "a, b"]);
    project.run("bake --level b", 0);
    assert!(project.path("baked/b.ogre.nav").exists() && !project.path("baked/a.ogre.nav").exists());
}

#[test]
fn every_failure_is_listed_and_the_other_levels_are_still_baked() {
    let project = Project::new(yard());
    let levels = level("a").replace("level.obj", "gone.obj") + &level("b").replace("2, 0", "50, 0") + &level("c");
    project.write("navbake.toml", &format!("[agent.human]\n{levels}"));
    project.assert_refuses("bake", &["navbake.toml:3", "gone.obj", "navbake.toml:7", "seed"]);
    assert!(project.path("baked/c.human.nav").exists() && !project.path("baked/b.human.nav").exists());
}

#[test]
fn a_fault_in_the_manifest_is_refused_with_its_line() {
    let project = Project::new(yard());
    project.assert_refuses("bake", &["no navbake.toml"]);
    let good = format!("{AGENTS}{}", level("a"));
    for (text, mentions) in [
        (format!("{good}cel = 0.2\n"), [":8:", "`cel`"]),
        (good.replace("radius", "radios"), [":3:", "`radios`"]),
        (format!("{good}up = \"x\"\n"), [":8:", "up is"]),
        (format!("{good}bounds = [1, 2, 3]\n"), [":8:", "two corners"]),
        (good.replace("2, 0, 3", "2, 0, 3, 4"), [":7:", "three"]),
        (good.replace("[[2, 0, 3]]", "[]"), [":5:", "no seed"]),
        (good.replace("\"a\"", "\"../a\""), [":5:", "file's name"]),
        (good.clone() + &level("A"), [":9:", "twice"]),
        (level("a"), ["navbake.toml", "no agent"]),
        (AGENTS.to_owned(), ["navbake.toml", "no level"]),
    ] {
        project.write("navbake.toml", &text);
        project.assert_refuses("bake", &mentions);
    }
    assert!(!project.path("baked").exists());
}

#[test]
#[cfg(unix)]
fn a_backslash_in_a_path_gets_a_hint() {
    let project = Project::new(yard());
    for source in [r#""levels\keep.obj""#, r#""levels\tower.obj""#, r"'levels\keep.obj'"] {
        project.write("navbake.toml", &format!("[agent.a]\n[[level]]\nname = 'a'\nsource = {source}\n"));
        project.assert_refuses("bake", &["backslash"]);
    }
}

#[test]
fn the_bytes_do_not_depend_on_how_the_manifests_path_was_typed() {
    let project = Project::new(yard());
    project.write("sub/note", "");
    let level = project.path("level.obj").canonicalize().unwrap();
    for source in ["./level.obj".to_owned(), level.display().to_string()] {
        project.write(
            "navbake.toml",
            &format!("[agent.a]\n[[level]]\nname = 'a'\nsource = '{source}'\neverywhere = true"),
        );
        let files = ["navbake.toml", "./navbake.toml", "sub/../navbake.toml"].map(|typed| {
            project.run(&format!("bake --force --manifest {typed}"), 0);
            project.read("baked/a.a.nav")
        });
        assert!(files.iter().all(|file| *file == files[0]), "{source}");
    }
}
