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
