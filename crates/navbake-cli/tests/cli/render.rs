//! `render`.

use navfixtures::Builder;
use tiny_skia::Pixmap;

use crate::project::{Project, yard};

fn picture(project: &Project, flags: &str) -> Pixmap {
    project.run(&format!("render level.nav -o level.png --size 200 {flags}"), 0);
    Pixmap::decode_png(&project.read("level.png")).unwrap()
}

/// The colour at a share of the width and a share of the height.
fn colour(picture: &Pixmap, across: f32, down: f32) -> [u8; 3] {
    let pixel =
        picture.pixel((across * picture.width() as f32) as u32, (down * picture.height() as f32) as u32).unwrap();
    [pixel.red(), pixel.green(), pixel.blue()]
}

#[test]
fn a_picture_has_the_shape_of_the_ground_and_shows_the_path() {
    let project = Project::baked(yard(), "--seed 0,0,0");
    let (plain, with_path) = (picture(&project, ""), picture(&project, "--from -8,0,0 --to 8,0,0"));
    assert!(plain.width() == 200 && plain.height().abs_diff(100) < 8, "{plain:?}");
    assert_ne!(colour(&plain, 0.3, 0.5), colour(&with_path, 0.3, 0.5));
    assert_eq!(colour(&plain, 0.3, 0.2), colour(&with_path, 0.3, 0.2));
    assert_ne!(colour(&plain, 0.3, 0.2), colour(&plain, 0.0, 0.0));
}

#[test]
fn a_higher_floor_hides_a_lower_one_unless_it_is_left_out() {
    let level = yard().with(Builder::new().floor([2.0, -5.0], [10.0, 5.0], 5.0));
    let project = Project::baked(level.mapped(|[x, y, z]| [x, -z, y]), "--up z --seed 0,0,0 --seed 6,0,5");
    let brightness = |picture: &Pixmap| colour(picture, 0.8, 0.3).map(u32::from).iter().sum::<u32>();
    assert!(brightness(&picture(&project, "")) > brightness(&picture(&project, "--heights -1,1")) + 50);
    project.assert_refuses("render level.nav -o level.png --heights 20,30", &["no ground"]);
}

#[test]
fn a_picture_never_replaces_its_map() {
    Project::baked(yard(), "--seed 0,0,0").assert_refuses("render level.nav -o level.nav", &[".png"]);
}

#[test]
fn a_ramp_grows_lighter_as_it_rises() {
    let project = Project::baked(Builder::new().ramp([0.0; 3], [12.0, 4.0, 0.0], 6.0), "--seed 6,2,0");
    let picture = picture(&project, "");
    let green = [0.2, 0.5, 0.8].map(|across| colour(&picture, across, 0.4)[1]);
    assert!(green[0] < green[1] && green[1] < green[2], "{green:?}");
}

#[test]
fn the_map_is_drawn_even_if_there_is_no_path() {
    let project = Project::baked(yard().with(yard().moved([60.0, 0.0, 0.0])), "--everywhere");
    let plain = picture(&project, "");
    for (goal, way_out) in [("60,0,0", "navbake why"), ("30,0,0", "seed")] {
        project.write("lost.png", "");
        project
            .assert_refuses(&format!("render level.nav -o lost.png --size 200 --from 0,0,0 --to {goal}"), &[way_out]);
        assert!(Pixmap::decode_png(&project.read("lost.png")).unwrap() == plain);
    }
}
