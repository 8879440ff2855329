//! `path`.

use navfixtures::Builder;
use serde_json::json;

use crate::project::{Project, yard};

fn yard_and_island() -> Project {
    Project::baked(yard().with(Builder::new().floor([30.0, -5.0], [40.0, 5.0], 0.0)), "--seed 0,0,0 --seed 35,0,0")
}

#[test]
fn a_path_over_open_ground_is_one_straight_walk() {
    let answer = &yard_and_island().json("path level.nav --from -4,0,-3 --to 4,0,3")[0];
    assert_eq!(answer["status"], "reached");
    assert!((answer["length"].as_f64().unwrap() - 10.0).abs() < 0.01, "{answer}");
    assert_eq!(answer["legs"].as_array().unwrap().len(), 1);
    assert_eq!(answer["legs"][0]["motion"], "walk");
}

#[test]
fn no_path_is_an_answer_in_a_file_of_queries_but_a_failure_alone() {
    let project = yard_and_island();
    project.write("trips.txt", "\u{FEFF}0 0 0\t35 0 0\r\n\r\n# far away\r0 0 0 0 0 90\n");
    let answers = project.json("path level.nav --queries trips.txt");
    assert_eq!(answers, [json!({"status": "unreachable"}), json!({"status": "off-map"})]);

    assert_eq!(project.run("path level.nav --from 0,0,0 --to 35,0,0 --json", 1).0, "{\"status\":\"unreachable\"}\n");
    project.assert_refuses("path level.nav --from 0,0,0 --to 0,0,90", &["(0, 0, 90)", "spans"]);
}

#[test]
fn a_bad_query_is_refused_by_line_before_any_is_answered() {
    let project = yard_and_island();
    project.write("trips.txt", "0 0 0 1 0 1\r\n\r\n0 0 0 1 0\r\n");
    let (out, message) = project.run("path level.nav --queries trips.txt", 1);
    assert!(out.is_empty() && message.contains("trips.txt:3"), "{out}{message}");
}

#[test]
fn a_damaged_map_is_refused_by_name() {
    let project = yard_and_island();
    let bytes = project.read("level.nav");
    std::fs::write(project.path("cut.nav"), &bytes[..bytes.len() - 5]).unwrap();
    for command in ["path cut.nav --from 0,0,0 --to 1,0,1", "inspect cut.nav", "render cut.nav -o cut.png"] {
        project.assert_refuses(command, &["cut.nav", "damaged"]);
    }
}

#[test]
fn obstacles_are_added_and_removed_in_order_before_the_queries() {
    let project = yard_and_island();
    let wall = json!({"add": "wall", "corners": [[0, 0, -50], [1, 0, -50], [1, 0, 50], [0, 0, 50]], "height": 2});
    let status = |lines: String| {
        project.write("changes.jsonl", &lines);
        project.write("trips.txt", "-4 0 0 4 0 0");
        project.json("path level.nav --queries trips.txt --obstacles changes.jsonl")[0]["status"].clone()
    };
    assert_eq!(status(format!("\u{FEFF}{wall}\r\n\r\n")), "unreachable");
    assert_eq!(status(format!("{wall}\n{}", json!({"remove": "wall"}))), "reached");

    let bow = json!({"add": "bow", "corners": [[0, 0, 0], [1, 0, 1], [1, 0, 0], [0, 0, 1]], "height": 2});
    for (line, words) in [
        (wall.to_string(), "already an obstacle named \"wall\""),
        (bow.to_string(), "not convex"),
        (json!({"remove": "cart"}).to_string(), "no obstacle named \"cart\""),
        (json!({"add": "cart"}).to_string(), "make no change"),
        (json!({"ad": "cart"}).to_string(), "unknown field `ad`"),
        ("{".into(), "column 1"),
    ] {
        project.write("changes.jsonl", &format!("{wall}\n\n{line}"));
        project.assert_refuses(
            "path level.nav --queries trips.txt --obstacles changes.jsonl",
            &["changes.jsonl:3:", words],
        );
    }
}

#[test]
fn an_end_that_is_moved_far_is_reported_and_can_be_refused() {
    let project = Project::baked(yard(), "--seed 0,0,0");
    assert_eq!(project.json("path level.nav --from 0,0,0 --to 5,0.1,0")[0].get("moved"), None);
    let upstairs = "path level.nav --from 0,0,0 --to 5,1.5,0";
    let moved = [0, 1].map(|end| project.json(upstairs)[0]["moved"][end].as_f64().unwrap());
    assert!(moved[0] < 1e-3 && (moved[1] - 1.5).abs() < 1e-3, "{moved:?}");
    assert!(project.run(upstairs, 0).1.contains("by 1.50"));
    assert_eq!(project.run("path level.nav --from 0,0,0 --to 5,2,0", 1).0, "off-map\n", "over the body's height");
    assert_eq!(project.run(&format!("{upstairs} --snap 1"), 1).0, "off-map\n");
}
