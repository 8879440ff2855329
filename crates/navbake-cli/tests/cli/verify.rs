//! `verify`.

use crate::project::{Project, yard};

#[test]
fn a_new_bake_has_no_faults() {
    let report = &Project::new(yard()).json("verify level.obj --seed 0,0,0 --paths 20")[0];
    assert!(report["paths"] == 20 && report["faults"] == serde_json::json!([]), "{report}");
}

#[test]
fn a_wall_that_is_built_after_the_bake_is_found() {
    let project = Project::baked(yard(), "--seed 0,0,0");
    project.write("level.obj", &yard().block([2.0, 0.0, -5.0], [2.2, 3.0, 5.0]).obj());
    project.assert_refuses("verify level.obj --nav level.nav --paths 50", &["fault", "bake it again"]);
    let (out, _) = project.run("verify level.obj --nav level.nav --paths 50 --json", 1);
    let fault = &serde_json::from_str::<serde_json::Value>(&out).unwrap()["faults"][0];
    assert!(fault["kind"] == "collision" && (fault["position"][0].as_f64().unwrap() - 2.1).abs() < 0.5, "{fault}");
}
