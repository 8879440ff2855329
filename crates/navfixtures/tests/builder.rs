//! The builder's shapes have the size and the facing that their arguments ask for.

use navfixtures::{Builder, turn};

/// The signed volume under the triangles. For closed solids it is what they enclose if they face
/// outwards, and for a surface it is what lies between it and y = 0 if it faces up.
fn volume(level: &Builder) -> f32 {
    let column = |[a, b, c]: &[[f32; 3]; 3]| {
        let plan_area = ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0;
        plan_area * (a[1] + b[1] + c[1]) / 3.0
    };
    level.triangles().iter().map(column).sum()
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "found {found}, expected {expected}");
}

#[test]
fn floors_ramps_and_terrain_face_up() {
    assert_near(volume(&Builder::new().floor([1.0, 1.0], [3.0, 4.0], 2.0)), 12.0);
    assert_near(volume(&Builder::new().ramp([0.0, 0.0, 0.0], [-3.0, 2.0, 4.0], 2.0)), 10.0);
    assert_near(volume(&Builder::new().terrain([0.0, 0.0], [4.0, 2.0], 0.5, |x, _| x)), 16.0);
}

#[test]
fn blocks_and_walls_enclose_their_volume() {
    assert_near(volume(&Builder::new().block([1.0, 1.0, 1.0], [2.0, 3.0, 4.0])), 6.0);
    assert_near(volume(&Builder::new().wall([0.0, 1.0, 0.0], [3.0, 1.0, -4.0], 2.0, 0.5)), 5.0);
}

#[test]
fn a_doorway_takes_its_opening_out_of_a_block() {
    for max in [[6.0, 3.0, 1.0], [1.0, 3.0, 6.0]] {
        assert_near(volume(&Builder::new().doorway([0.0; 3], max, [2.0, 3.5], 2.0)), 18.0 - 3.0);
    }
}

#[test]
fn each_stair_is_one_step_higher_than_the_last() {
    let flight = Builder::new().stairs([0.0, 1.0, 0.0], [4.0, 2.0, 0.0], 2.0, 4);
    assert_near(volume(&flight), 2.0 * (0.25 + 0.5 + 0.75 + 1.0));
}

#[test]
fn a_spiral_faces_outwards_whichever_way_it_turns() {
    // Four treads fill the ring between two squares with diagonals of 2 and 6, and are 0.3 thick.
    for degrees in [360.0, -360.0] {
        assert_near(volume(&Builder::new().spiral([5.0, 0.0, 5.0], [1.0, 3.0], 4.0, degrees, 4)), (18.0 - 2.0) * 0.3);
    }
}

#[test]
fn a_level_turns_and_moves_as_its_points_do() {
    let level = Builder::new().triangle([[0.0, 1.0, 2.0]; 3]).turned(90.0).moved([10.0, 20.0, 30.0]);
    for (found, expected) in level.triangles()[0][0].into_iter().zip([12.0, 21.0, 30.0]) {
        assert_near(found, expected);
    }
    assert_near(turn([0.0, 1.0, 2.0], 90.0)[0], 2.0);
}

#[test]
fn obj_text_names_objects_and_numbers_corners_across_them() {
    let sign = [[0.0, 0.0, -0.0], [0.0, 1.5, 0.0], [1.0, 0.0, 0.0]];
    let level = Builder::new().floor([0.0, 0.0], [1.0, 2.0], 0.0).object("sign").triangle(sign);
    let expected = "o level\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 0\nf 1 2 3\nf 1 3 4\n\
                    o sign\nv 0 0 0\nv 0 1.5 0\nv 1 0 0\nf 5 6 7\n";
    assert_eq!(level.obj(), expected);
}
