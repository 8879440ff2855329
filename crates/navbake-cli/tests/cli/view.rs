//! The viewer's server. The page itself is tested in a browser, from .ci/viewer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use navfixtures::Builder;
use serde_json::{Value, json};

use crate::project::{Project, yard};

const GATED: &str = "[agent.human]\n[[level]]\nname = 'yard'\nsource = 'level.obj'\nseeds = [[-5, 0, 0]]\n\
    [[level.area]]\nname = 'gate'\nmin = [-1, -1, -6]\nmax = [1, 1, 6]\n";

type Sighting = (f64, f64, String);

struct Viewer {
    process: Child,
    host: String,
}

impl Viewer {
    fn start(project: &Project, arguments: &str) -> Viewer {
        let mut command = Command::new(env!("CARGO_BIN_EXE_navbake"));
        command.arg("view").args(arguments.split_whitespace()).current_dir(project.path(""));
        let process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut viewer = Viewer { process, host: String::new() };
        let mut address = String::new();
        BufReader::new(viewer.process.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "{address}");
        viewer.host = address.replace("http://", "").replace("/\n", "");
        viewer.wait_until(|status| status["version"] == 1);
        viewer
    }

    /// The head and the body of the answer.
    fn send(&self, request: &str) -> (String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let body = answer.split_off(answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8(answer).unwrap(), body)
    }

    fn ask(&self, line: &str, body: &str) -> (String, Vec<u8>) {
        self.send(&format!("{line} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n\r\n{body}", self.host, body.len()))
    }

    fn json(&self, line: &str, body: &Value) -> Value {
        serde_json::from_slice(&self.ask(line, &body.to_string()).1).unwrap()
    }

    fn wait_until(&self, is_done: impl Fn(&Value) -> bool) -> Value {
        let statuses = (0..3000).map(|_| {
            thread::sleep(Duration::from_millis(20));
            self.json("GET /status", &Value::Null)
        });
        statuses.into_iter().find(is_done).expect("the viewer never came to that state")
    }

    /// Steps crowd 1 for some seconds. Gives each unit's x, z and status.
    fn run_crowd(&self, seconds: usize, version: u64, goal: Option<[i32; 3]>, closed: &[&str]) -> Vec<Sighting> {
        let step = json!({"id": 1, "version": version, "seconds": seconds.min(1), "goal": goal, "closed": closed});
        let units = (0..seconds.max(1)).fold(Value::Null, |_, _| self.json("POST /crowd/step", &step));
        let sight = |unit: &Value| {
            let [x, z] = [0, 2].map(|axis| unit["position"][axis].as_f64().unwrap());
            (x, z, unit["status"].as_str().unwrap().to_owned())
        };
        units.as_array().unwrap().iter().map(sight).collect()
    }

    /// The points of a kind of layer.
    fn layer(&self, path: &str, kind: &str) -> Vec<[f32; 3]> {
        let (_, bytes) = self.ask(&format!("GET {path}"), "");
        let (length, rest) = bytes.split_first_chunk().unwrap();
        let (header, floats) = rest.split_at(u32::from_le_bytes(*length) as usize);
        let mut floats = floats.chunks(4).map(|float| f32::from_le_bytes(float.try_into().unwrap()));
        let mut found = Vec::new();
        for layer in serde_json::from_slice::<Value>(header).unwrap()["layers"].as_array().unwrap() {
            for _ in 0..layer["count"].as_u64().unwrap() {
                let point = [(); 3].map(|()| floats.next().unwrap());
                found.extend((layer["kind"] == kind).then_some(point));
            }
        }
        found
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn across(closed: &[&str]) -> Value {
    json!({"ends": [[-5, 0, 0], [5, 0, 0]], "closed": closed})
}

#[test]
fn two_points_give_a_walk_until_the_gate_is_closed() {
    let project = Project::new(yard());
    project.write("navbake.toml", GATED);
    let viewer = Viewer::start(&project, "");
    let walk = viewer.json("POST /path", &across(&[]));
    assert!((walk["length"].as_f64().unwrap() - 10.0).abs() < 0.01, "{walk}");
    assert_eq!(walk["poses"][1]["hint"], "walk");
    assert_eq!(viewer.json("POST /path", &across(&["gate"]))["status"], "unreachable");
    let obstacle = viewer.json("POST /why", &across(&["gate"]));
    assert!(obstacle["text"].as_str().unwrap().contains("gate"), "{obstacle}");
}

#[test]
fn a_far_level_is_sent_about_the_origin_with_y_up_whatever_the_games_axes() {
    let project = Project::new(Builder::new().floor([4990.0, 4995.0], [5010.0, 5005.0], 30.0));
    let corners = [[4990, 4995], [5010, 4995], [5010, 5005], [4990, 5005]];
    let obj = |vertex: fn([i32; 2]) -> String| corners.map(vertex).concat() + "f 4 3 2 1\n";
    project.write("z.obj", &obj(|[x, z]| format!("v {x} {} 30\n", -z)));
    project.write("down.obj", &obj(|[x, z]| format!("v {x} -30 {}\n", -z)));
    for level in
        ["level.obj --seed 5000,30,5000", "z.obj --up z --seed 5000,-5000,30", "down.obj --up=-y --seed 5000,-30,-5000"]
    {
        let viewer = Viewer::start(&project, level);
        for kind in ["level", "sectors"] {
            let points = viewer.layer("/scene", kind);
            assert!(!points.is_empty());
            assert!(points.iter().all(|[x, y, z]| x.abs() < 10.5 && y.abs() < 0.1 && z.abs() < 5.5), "{level}");
        }
        let heading = &viewer.json("POST /path", &across(&[]))["poses"][1]["heading"];
        assert!(heading[0].as_f64().unwrap() > 0.99, "{level}");
    }
}

#[test]
fn a_pit_is_a_trap_and_an_island_is_not_reached() {
    let level = yard().floor([10.0, -5.0], [20.0, 5.0], -2.5).floor([40.0, -5.0], [50.0, 5.0], 0.0);
    let project = Project::new(level);
    let viewer = Viewer::start(&project, "level.obj --seed 0,0,0");
    // The map spans -10 to 20, so the page's x is the game's less 5.
    let [pit, island] = [viewer.layer("/scene", "traps"), viewer.layer("/unreached", "unreached")];
    assert!(!pit.is_empty() && pit.iter().all(|point| (4.5..15.5).contains(&point[0])), "{pit:?}");
    assert!(!island.is_empty() && island.iter().all(|point| point[0] > 34.5), "{island:?}");
}

#[test]
fn a_bad_save_shows_its_error_and_a_good_one_is_baked() {
    let project = Project::new(yard());
    project.write("navbake.toml", GATED);
    let viewer = Viewer::start(&project, "");
    project.write("navbake.toml", &GATED.replace("seeds", "sedes"));
    let status = viewer.wait_until(|status| status["error"].is_string());
    assert!(status["error"].as_str().unwrap().contains("sedes"), "{status}");
    assert_eq!(viewer.json("POST /path", &across(&[]))["status"], "reached");

    project.write("navbake.toml", GATED);
    viewer.wait_until(|status| status["version"] == 2 && status["error"].is_null());
    project.write("level.obj", &yard().floor([10.0, -5.0], [30.0, 5.0], 0.0).obj());
    viewer.wait_until(|status| status["version"] == 3);
    assert!(viewer.layer("/scene", "sectors").iter().any(|point| point[0] > 19.0));
}

#[test]
fn a_crowd_wanders_keeps_out_of_a_closed_gate_and_outlasts_a_bake() {
    let project = Project::new(yard());
    project.write("navbake.toml", GATED);
    let viewer = Viewer::start(&project, "");
    viewer.json("POST /crowd/start", &json!({"count": 12, "closed": ["gate"]}));
    let [first, later] = [1, 5].map(|seconds| viewer.run_crowd(seconds, 1, None, &["gate"]));
    let pairs = || first.iter().zip(&later);
    assert_eq!(first.iter().filter(|unit| unit.0 < 0.0).count(), 6, "the halves of the yard are alike");
    assert!(pairs().all(|(a, b)| a.0 * b.0 > 0.0 && b.0.abs() > 0.9), "{later:?}");
    assert!(pairs().filter(|(a, b)| (a.0 - b.0).hypot(a.1 - b.1) > 0.5).count() > 6, "{later:?}");

    let parted = viewer.run_crowd(15, 1, Some([5, 0, 0]), &["gate"]);
    assert!(parted.iter().all(|unit| unit.2 == if unit.0 > 0.0 { "arrived" } else { "blocked" }), "{parted:?}");

    // The map now spans -10 to 30, so the page's x is the game's less 10.
    project.write("level.obj", &yard().floor([10.0, -5.0], [30.0, 5.0], 0.0).obj());
    viewer.wait_until(|status| status["version"] == 2);
    assert_eq!(viewer.run_crowd(1, 1, Some([5, 0, 0]), &["gate"]).len(), 12, "the page is yet to see the new bake");
    let kept = viewer.run_crowd(0, 2, Some([-5, 0, 0]), &["gate"]);
    let shift = parted[0].0 - kept[0].0;
    assert!((shift - 10.0).abs() < 0.1, "the map ends on a cell, not at the floor's edge: {shift}");
    assert!(parted.iter().zip(&kept).all(|(a, b)| (a.0 - shift - b.0).hypot(a.1 - b.1) < 0.01), "{kept:?}");
    let met = viewer.run_crowd(25, 2, Some([-5, 0, 0]), &[]);
    assert!(met.len() == 12 && met.iter().all(|unit| (unit.0 + 5.0).hypot(unit.1) < 3.0), "{met:?}");

    // Those whose ground goes are put on what is left, which spans -10 to -2.
    project.write("navbake.toml", GATED.split("[[level.area]]").next().unwrap());
    viewer.wait_until(|status| status["version"] == 3);
    project.write("level.obj", &Builder::new().floor([-10.0, -5.0], [-2.0, 5.0], 0.0).obj());
    viewer.wait_until(|status| status["version"] == 4);
    let moved = viewer.run_crowd(1, 4, None, &[]);
    assert!(moved.len() == 12 && moved.iter().all(|unit| unit.0.abs() < 4.1), "{moved:?}");
}

#[test]
fn a_wrong_request_about_a_crowd_is_told_why() {
    let project = Project::new(yard());
    let viewer = Viewer::start(&project, "level.obj --seed 0,0,0");
    let refuses = |path: &str, body: Value, status: &str, words: &str| {
        let (head, cause) = viewer.ask(&format!("POST /crowd/{path}"), &body.to_string());
        let cause = String::from_utf8(cause).unwrap();
        assert!(head.contains(&format!(" {status} ")) && cause.contains(words), "{body}: {head}{cause}");
    };
    for count in [0.0, -1.0, 2.5, 10_001.0] {
        refuses("start", json!({"count": count, "closed": []}), "400", "from 1 to 10000");
    }
    refuses("start", json!({"count": 5000, "closed": []}), "400", "has room for");
    refuses("start", json!({"count": 5, "closed": ["moat"]}), "400", "moat");

    let step = |key: &str, value: Value| {
        let mut step = json!({"id": 2, "version": 1, "seconds": 0.1, "closed": []});
        step[key] = value;
        step
    };
    let crowds = [(); 2].map(|()| viewer.json("POST /crowd/start", &json!({"count": 5, "closed": []})));
    viewer.json("POST /crowd/stop", &crowds[0]);
    refuses("step", step("id", json!(1)), "409", "another page");
    refuses("step", step("seconds", json!(2)), "400", "from 0 to 1 seconds");
    refuses("step", step("version", json!(7)), "400", "no bake 7");
    refuses("step", step("goal", json!([1e39, 0, 0])), "400", "infinite");
    refuses("step", step("closed", json!(["moat"])), "400", "moat");
    viewer.json("POST /crowd/stop", &crowds[1]);
    refuses("step", step("id", json!(2)), "409", "stopped");
}

#[test]
fn the_server_gives_only_its_own_pages_and_only_to_its_own_host() {
    let project = Project::new(yard());
    let viewer = Viewer::start(&project, "level.obj --seed 0,0,0");
    let (head, _) = viewer.ask("GET /", "");
    assert!(head.contains(" 200 ") && head.contains("Content-Security-Policy: default-src 'none'"), "{head}");
    for line in ["GET /level.obj", "GET /../level.obj", "GET /path", "PUT /"] {
        assert!(viewer.ask(line, "").0.contains(" 404 "), "{line}");
    }
    let foreign_origin = format!("Host: {}\r\nOrigin: http://other.test\r\n", viewer.host);
    let foreign_host = format!("Host: {}\r\n", viewer.host.replace("127.0.0.1", "other.test"));
    for headers in ["", "Host: 127.0.0.1\r\n", &foreign_host, &foreign_origin] {
        assert!(viewer.send(&format!("GET /scene HTTP/1.1\r\n{headers}\r\n")).0.contains(" 403 "), "{headers}");
    }
}

#[test]
fn bad_requests_and_a_busy_port_are_refused() {
    let project = Project::new(yard());
    let viewer = Viewer::start(&project, "level.obj --seed 0,0,0");
    assert!(viewer.send("hello\r\n\r\n").0.contains(" 400 "));
    for body in ["{", &across(&["no such door"]).to_string(), r#"{"ends": [[1e39,0,0], [0,0,0]], "closed": []}"#] {
        assert!(viewer.ask("POST /path", body).0.contains(" 400 "), "{body}");
    }
    let huge = format!("POST /path HTTP/1.1\r\nHost: {}\r\nContent-Length: 999999999\r\n\r\n", viewer.host);
    assert!(viewer.send(&huge).0.contains(" 413 "));
    let (_, port) = viewer.host.split_once(':').unwrap();
    project.assert_refuses(&format!("view level.obj --seed 0,0,0 --port {port}"), &[port, "--port"]);
}

#[test]
fn a_small_change_is_rebaked_and_ground_that_it_cuts_off_is_gone_as_in_a_whole_bake() {
    let project = Project::new(yard());
    let viewer = Viewer::start(&project, "level.obj --seed -5,0,0");
    let sectors = || {
        let (_, scene) = viewer.ask("GET /scene", "");
        String::from_utf8_lossy(&scene).split_once("\"sectors\":").unwrap().1.chars().next()
    };
    project.write("level.obj", &yard().block([0.0, 0.0, -6.0], [0.5, 3.0, 6.0]).obj());
    assert_eq!(viewer.wait_until(|status| status["version"] == 2)["rebaked"], true);
    assert_eq!(sectors(), Some('1'));
    project.write("level.obj", &yard().moved([0.0, 0.125, 0.0]).obj());
    assert_eq!(viewer.wait_until(|status| status["version"] == 3)["rebaked"], false);
}

impl Viewer {
    /// The status line of the answer to an order from some origin.
    fn order(&self, origin: Option<&str>, path: &str, body: &Value) -> String {
        let origin = origin.map(|origin| format!("Origin: http://{origin}\r\n")).unwrap_or_default();
        let body = body.to_string();
        let head = format!("POST {path} HTTP/1.1\r\nHost: {}\r\n{origin}Content-Length: {}", self.host, body.len());
        self.send(&format!("{head}\r\n\r\n{body}")).0[9..12].to_owned()
    }

    fn edit(&self, path: &str, body: &Value) -> String {
        self.order(Some(&self.host), path, body)
    }
}

fn manifest_of(project: &Project) -> String {
    std::fs::read_to_string(project.path("navbake.toml")).unwrap()
}

#[test]
fn only_the_viewers_own_page_can_edit_or_save() {
    let project = Project::new(yard());
    project.write("navbake.toml", GATED);
    let viewer = Viewer::start(&project, "");
    let seed = json!({"do": "add-seed", "at": [4, 0, 0]});
    assert_eq!(viewer.edit("/edit", &seed), "200");
    for origin in [None, Some("example.com"), Some("127.0.0.1:1")] {
        ["/edit", "/undo", "/save"].iter().for_each(|path| assert_eq!(viewer.order(origin, path, &seed), "403"));
    }
    assert_eq!(viewer.edit("/edit", &json!({"do": "set-agent", "values": {"source": 1}})), "409");
    assert_eq!((manifest_of(&project).as_str(), &viewer.wait_until(|_| true)["unsaved"]), (GATED, &json!(1)));
}

#[test]
fn a_save_keeps_comments_line_ends_and_inline_tables() {
    let project = Project::new(yard());
    let text = |seeds: &str, areas: &str| {
        let level =
            format!("[[level]]\nname = 'yard'\nsource = 'level.obj'\nseeds = [{seeds}]\narea = [{areas}] # all\n");
        format!("\u{FEFF}# top\nagent.human = {{}}\n{level}").replace('\n', "\r\n")
    };
    project.write("navbake.toml", &text("\n    [-5, 0, 0], # west\n    [5.0, 0, 0], # east\n    # [1, 0, 1],\n", ""));
    let viewer = Viewer::start(&project, "");
    for edit in [
        json!({"do": "add-seed", "at": [4.1, 0, 0]}),
        json!({"do": "remove", "list": "seeds", "identity": "[5.0, 0.0, 0.0]"}),
        json!({"do": "add-area", "name": "a \"b\"", "corners": [[1, 1, 1], [0, -1, 2]], "cost": 2}),
    ] {
        assert_eq!(viewer.edit("/edit", &edit), "200");
    }
    assert_eq!(viewer.edit("/save", &Value::Null), "200");
    let area = "{ name = 'a \"b\"', min = [0, -1, 1], max = [1, 1, 2], cost = 2 }";
    assert_eq!(
        manifest_of(&project),
        text("\n    [-5, 0, 0], # west\n # east\n    # [1, 0, 1],\n    [4.1, 0, 0],\n", area)
    );
}

#[test]
fn an_edit_of_what_a_text_editor_has_removed_is_not_saved_over_it() {
    let project = Project::new(yard());
    project.write("navbake.toml", GATED);
    let viewer = Viewer::start(&project, "");
    let edit = json!({"do": "move", "list": "seeds", "identity": "[-5.0, 0.0, 0.0]", "places": {"": [4, 0, 0]}});
    assert_eq!(viewer.edit("/edit", &edit), "200");
    let by_hand = GATED.replace("-5, 0, 0", "-4, 0, 1");
    project.write("navbake.toml", &by_hand);
    assert_eq!((viewer.edit("/save", &Value::Null).as_str(), manifest_of(&project)), ("409", by_hand));
    viewer.wait_until(|status| status["error"].as_str().is_some_and(|error| error.contains("undo it")));
    assert_eq!(viewer.edit("/undo", &Value::Null), "200");
    viewer.wait_until(|status| status["error"].is_null());
}
