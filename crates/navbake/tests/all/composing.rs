//! Reading a level through transforms and patterns, and what it says about places and mistakes.

use std::path::PathBuf;

use navbake::{Composition, Import, Level, Up, bake};
use navfixtures::Builder;
use tempfile::TempDir;

use crate::common::{level, walker};

fn saved(text: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.obj");
    std::fs::write(&path, text).unwrap();
    (folder, path)
}

/// Triangles of area 1, 2 and 4, so that a sum says which are there.
const THREE_PARTS: &str = "v 0 0 0\nv 0 0 2\nv 1 0 0\nv 2 0 0\nv 4 0 0\nf 1 2 3
o Hall\ng walls north\nusemtl stone\nf 1 2 4\no Moat\ng ditch\nusemtl water\nf 1 2 5\n";

#[test]
fn a_file_is_turned_upright_then_scaled_rotated_and_moved() {
    let (_folder, path) = saved("v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3\n");
    for (import, corner) in [
        (Import::new().up(Up::Z), [1.0, 2.0, 3.0]),
        (Import::new().file_up(Up::Z), [1.0, 3.0, -2.0]),
        (Import::new().file_up(Up::Y).up(Up::Z), [1.0, -3.0, 2.0]),
        (Import::new().file_up(Up::Y).up(Up::NegY), [1.0, -2.0, -3.0]),
        (Import::new().rotation([90.0, 90.0, 0.0]), [2.0, -3.0, -1.0]),
        (Import::new().file_up(Up::Z).scale(2.0).rotation([0.0, 90.0, 0.0]).offset([10.0, 0.0, 0.0]), [6.0, 6.0, -2.0]),
    ] {
        assert_eq!(Level::read(&path, &import).unwrap().triangles().next().unwrap()[0], corner, "{import:?}");
    }
    let error = Level::read(&path, &Import::new().offset([f32::NAN; 3])).unwrap_err();
    assert!(error.to_string().contains("offset"), "{error}");
}

#[test]
fn patterns_choose_among_objects_groups_and_materials() {
    let (_folder, path) = saved(THREE_PARTS);
    for (import, area) in [
        (Import::new().exclude("wat*"), 3.0),
        (Import::new().exclude("north"), 5.0),
        (Import::new().include("H?ll"), 2.0),
        (Import::new().include("Hall").include("Moat").exclude("stone"), 4.0),
    ] {
        assert_eq!(Level::read(&path, &import).unwrap().area(), area, "{import:?}");
    }
    let error = Level::read(&path, &Import::new().include("hall")).unwrap_err().to_string();
    assert!(error.contains("\"hall\" matches no") && error.contains("are \"Hall\""), "{error}");
}

#[test]
fn a_composed_level_keeps_each_files_parts_and_lists_each_file_once() {
    let ((_a, path), (_b, empty)) = (saved(THREE_PARTS), saved("v 0 0 0\n"));
    let files = Composition::new().file(&empty, Import::new()).file(&path, Import::new());
    let level = files.file(&path, Import::new().offset([0.0, 5.0, 0.0])).include("Moat").read().unwrap();
    assert_eq!(level.files().collect::<Vec<_>>(), [&empty, &path]);
    assert_eq!(level.parts().map(|part| part.triangles()).collect::<Vec<_>>(), [0..1, 1..2]);
    assert_eq!(level.bounds(), [[0.0; 3], [4.0, 5.0, 2.0]]);
}

#[test]
fn an_object_stands_for_its_top_and_a_marker_that_is_left_out_for_its_foot() {
    let scene =
        Builder::new().floor([0.0, 0.0], [20.0, 20.0], 0.0).object("Stage").block([2.0, 0.0, 2.0], [8.0, 5.0, 6.0]);
    let (_folder, path) = saved(&scene.obj());
    let place = |import| Level::read(&path, &import).unwrap().locate("Stage", &walker()).unwrap();
    assert_eq!(place(Import::new()), [5.0, 5.0, 4.0]);
    assert_eq!(place(Import::new().exclude("Stage")), [5.0, 0.0, 4.0]);
}

#[test]
fn suggested_seeds_work_in_any_bounds_and_with_either_winding() {
    let floor = Builder::new().floor([0.0, 0.0], [60.0, 60.0], 0.0);
    let flipped: Vec<_> = floor.triangles().into_iter().map(|[a, b, c]| [a, c, b]).collect();
    for level in [level(&floor), Level::from_triangles(&flipped).unwrap(), level(&navfixtures::keep())] {
        for settings in [walker(), walker().bounds([1.0, -1.0, 1.0], [9.0, 1.0, 9.0])] {
            let seeds = level.suggest_seeds(&settings);
            assert!(!seeds.is_empty(), "{level:?} {settings:?}");
            assert!(seeds.into_iter().all(|seed| bake(&level, &settings.clone().seed(seed)).is_ok()));
        }
    }
}

#[test]
fn a_level_that_is_misscaled_on_its_side_or_far_away_is_told_so() {
    let warnings = |place: fn([f32; 3]) -> [f32; 3]| {
        level(&navfixtures::keep().mapped(place))
            .warnings(&walker())
            .iter()
            .map(ToString::to_string)
            .collect::<String>()
    };
    assert_eq!(warnings(|point| point), "");
    assert!(warnings(|point| point.map(|c| c * 0.01)).contains("too small"));
    assert!(warnings(|point| point.map(|c| c * 100.0)).contains("too large"));
    assert!(warnings(|[x, y, z]| [x, -z, y]).contains("on its side"));
    assert!(warnings(|[x, y, z]| [x + 1e6, y, z]).contains("from the origin"));
    assert!(level(&Builder::new().floor([0.0, 0.0], [5000.0, 5000.0], 0.0)).warnings(&walker()).is_empty());
}

#[test]
fn the_first_seed_is_where_the_game_is_played_and_not_on_the_roof_or_the_sky_box() {
    let inside_out = |builder: Builder| builder.triangles().into_iter().map(|[a, b, c]| [a, c, b]);
    let pillar =
        |hall: Builder, n: u8| hall.block([3.0 + 4.0 * f32::from(n), 0.0, 9.0], [4.0 + 4.0 * f32::from(n), 4.0, 11.0]);
    let mut triangles = (0..4).fold(Builder::new(), pillar).triangles();
    triangles.extend(inside_out(Builder::new().block([0.0; 3], [20.0, 6.0, 20.0])));
    triangles.extend(inside_out(Builder::new().block([-30.0, -20.0, -30.0], [50.0, 30.0, 50.0])));
    assert_eq!(Level::from_triangles(&triangles).unwrap().suggest_seeds(&walker())[0][1], 0.0);
}

#[test]
fn ground_with_a_spawn_point_comes_before_larger_ground() {
    let yards = Builder::new().floor([0.0; 2], [30.0; 2], 0.0).floor([50.0, 0.0], [56.0, 6.0], 0.0);
    let (_folder, path) = saved(&yards.object("Player_Start.001").block([52.0, 0.0, 2.0], [52.2, 0.1, 2.2]).obj());
    let seeds = Level::read(path, &Import::new()).unwrap().suggest_seeds(&walker());
    assert!(seeds.len() == 2 && (seeds[0][0] - 52.1).abs() < 0.5 && seeds[1][0] < 30.0, "{seeds:?}");
}
