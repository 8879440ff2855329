//! Runs the game on a fresh bake of the keep.

use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;

use navbake::{Batch, Manifest};

static STORY: LazyLock<String> = LazyLock::new(|| {
    let (folder, fixtures) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures"));
    for file in ["navbake.toml", "keep.obj"] {
        std::fs::copy(fixtures.join(file), folder.path().join(file)).unwrap();
    }
    Manifest::read(folder.path().join("navbake.toml")).unwrap().bake(&Batch::new()).unwrap();
    let output = play(&folder.path().join("baked/keep.human.nav"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
});

fn play(map: &Path) -> Output {
    Command::new(env!("CARGO_BIN_EXE_example-game")).arg(map).output().unwrap()
}

/// The time of each piece of news in a scene, which must tell them in this order.
fn times<const N: usize>(title: &str, news: [&str; N]) -> [f32; N] {
    let scene = STORY.split("== ").find(|scene| scene.starts_with(title)).unwrap();
    let mut lines = scene.lines().skip(1);
    news.map(|news| {
        let line = lines.find(|line| line.contains(news)).unwrap_or_else(|| panic!("no {news:?} in turn in\n{scene}"));
        line.split_whitespace().next().unwrap().parse().unwrap()
    })
}

#[test]
fn the_page_jumps_the_gap() {
    times("The gap", ["jumps", "falls", "lands", "arrives at (26.0, 4.0, -18.0)"]);
}

#[test]
fn the_page_waits_for_the_car_to_come_down_and_rides_it_up() {
    let news =
        ["presses", "waits for", "the lift arrives", "turns", "rides", "turns", "arrives at (-19.5, 12.0, -2.0)"];
    let [_, waits, _, turns_in, rides, turns_out, _] = times("The lift", news);
    // The car goes 12 m at 3 m/s, each way.
    assert!((turns_in - waits - 4.0).abs() < 0.1 && (turns_out - rides - 4.0).abs() < 0.1);
}

#[test]
fn the_page_stands_while_the_door_opens() {
    let [opens, walks, _] = times("The armoury door", ["opens the door", "walks", "arrives at (2.5, 0.0, -22.5)"]);
    assert!((walks - opens - 1.2).abs() < 0.05);
}

#[test]
fn the_page_goes_the_long_way_when_the_gate_shuts() {
    let news = ["the gate shuts", "finds the way shut", "sets off", "arrives at (-10.0, 0.0, 8.5)"];
    let [shuts, finds, _, arrives] = times("The gate", news);
    // Through the gate, the last 8.5 m would take under 3 s.
    assert!(finds - shuts < 0.05 && arrives - shuts > 6.0);
}

#[test]
fn the_guard_patrols_gives_chase_searches_and_gives_up() {
    let [_, chases, searches, gives_up] = times("The guard", ["patrols", "gives chase", "searches", "gives up"]);
    assert!(chases > 2.0 && searches - chases > 1.0 && gives_up - searches > 3.0);
}

#[test]
fn a_missing_map_says_how_to_bake_it() {
    let output = play(&tempfile::tempdir().unwrap().path().join("keep.human.nav"));
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("cargo xtask bake"));
}
