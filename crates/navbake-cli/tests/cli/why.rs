//! `why`.

use crate::project::{Project, yard};

#[test]
fn a_step_that_is_too_high_is_named_until_the_agent_can_take_it() {
    let project = Project::new(yard().block([2.0, 0.0, -5.0], [10.0, 0.55, 5.0]));
    let question = "why level.obj --seed -5,0,0 --jump-height 0 --jump-distance 0 --drop 0 --from -5,0,0 --to 6,0.55,0";
    assert!(project.run(question, 1).0.contains("step of 0.55"));
    let answer: serde_json::Value = serde_json::from_str(&project.run(&format!("{question} --json"), 1).0).unwrap();
    assert!((answer["obstacle"]["measured"].as_f64().unwrap() - 0.55).abs() < 0.02, "{answer}");
    assert_eq!(project.json(&format!("{question} --step 0.6"))[0]["connects"], true);
    project.assert_refuses(&format!("{question} --close gate"), &["--close", "it has none"]);
}

#[test]
fn a_closed_door_has_its_name_in_json() {
    let project = Project::new(yard());
    let gate = "[[level.area]]\nname = 'gate'\nmin = [4, -1, -6]\nmax = [5, 3, 6]";
    project.write(
        "navbake.toml",
        &format!("[agent.a]\n[[level]]\nname = 'a'\nsource = 'level.obj'\neverywhere = true\n{gate}"),
    );
    let (out, _) = project.run("why --from 0,0,0 --to 8,0,0 --close gate --json", 1);
    let obstacle = &serde_json::from_str::<serde_json::Value>(&out).unwrap()["obstacle"];
    assert!(obstacle["kind"] == "closed" && obstacle["name"] == "gate", "{obstacle}");
}

#[test]
fn a_shut_door_is_found_and_left_out_with_no_seed_given() {
    let project = Project::new(yard().object("Door").block([0.0, 0.0, -9.0], [0.2, 30.0, 9.0]));
    let question = "why level.obj --from -5,0,0 --to 5,0,0";
    assert!(project.run(question, 1).0.contains("shut doors"));
    assert!(project.run("inspect level.obj", 0).0.contains("objects    Door"));
    assert!(project.run(&format!("{question} --exclude Door"), 0).0.contains("connects"));
}
