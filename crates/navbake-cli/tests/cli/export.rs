//! `export`.

use navbake::{Import, Level, Up};
use navfixtures::Builder;

use crate::project::{Project, yard};

const FILES: [&str; 2] = ["sectors.obj", "sectors.glb"];

fn exported(project: &Project, nav: &str, file: &str, up: Up) -> Level {
    project.run(&format!("export {nav} -o {file}"), 0);
    Level::read(project.path(file), &Import::new().up(up)).unwrap()
}

#[test]
fn an_export_lies_on_the_ground_and_faces_up_in_any_axes() {
    let height = |x: f32, z: f32| 3.0 + (x / 2.0).sin() * (z / 3.0).cos();
    for up in [Up::Y, Up::Z, Up::NegY] {
        let hills = Builder::new().terrain([-8.0, -6.0], [8.0, 6.0], 0.5, height).mapped(|point| up.from_y_up(point));
        let project = Project::baked(hills, &format!("--everywhere --up {up}"));
        let area = project.json("inspect level.nav")[0]["area"].as_f64().unwrap() as f32;
        for file in FILES {
            let mut covered = 0.0;
            for triangle in exported(&project, "level.nav", file, up).triangles() {
                let [a, b, c] = triangle.map(|corner| up.to_y_up(corner));
                let [x, y, z] = [0, 1, 2].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0);
                assert!((y - height(x, z)).abs() < 0.2, "{file} has ground at {x}, {y}, {z}");
                covered += ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0;
            }
            assert!((covered - area).abs() < 0.01 * area, "{file} covers {covered} of {area}");
        }
    }
}

#[test]
fn an_area_is_an_object_whose_name_stays_text() {
    let project = Project::new(yard());
    let manifest = r#"
        [agent.human]
        [[level]]
        name = "yard"
        source = "level.obj"
        seeds = [[0, 0, 0]]
        [[level.area]]
        name = "bog\nv 0 99 0 #\"\\"
        min = [2, -1, -2]
        max = [4, 1, 2]
    "#;
    project.write("navbake.toml", manifest);
    project.run("bake", 0);
    for (file, name) in FILES.into_iter().zip(["bog_v_0_99_0__\"_", "bog\nv 0 99 0 #\"\\"]) {
        let level = exported(&project, "baked/yard.human.nav", file, Up::Y);
        assert_eq!(Vec::from_iter(level.parts().map(|part| part.object().unwrap())), ["ground", name]);
    }
    assert!(String::from_utf8(project.read(FILES[0])).unwrap().contains("o portals\n"));
}

#[test]
fn an_export_replaces_an_earlier_one_but_never_a_level() {
    let project = Project::baked(yard(), "--seed 0,0,0");
    for file in [FILES, FILES].concat() {
        project.run(&format!("export level.nav -o {file}"), 0);
    }
    project.assert_refuses("export level.nav -o level.obj", &["may be a level"]);
    project.assert_refuses("export level.nav -o level.nav", &[".glb"]);
    assert_eq!(project.read("level.obj"), yard().obj().as_bytes());
}
