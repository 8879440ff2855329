//! No ground is baked, suggested or named inside a solid, and none is lost from a room.

use navbake::rapier::Scene;
use navbake::rapier::rapier3d::prelude::{ColliderBuilder, ColliderSet, Vector};
use navbake::{Import, Level, Up, bake};
use navfixtures::{Builder, turn};

use crate::common::{level, map, walker};

/// Whether baking everywhere puts ground at the origin. Every level here has open ground at (13, 0, 13).
fn has_ground_at_origin(whole: &Builder) -> bool {
    let found = [(0.0, Up::Y), (33.0, Up::Z)].map(|(degrees, up)| {
        let placed = whole.clone().turned(degrees).mapped(|point| up.from_y_up(point));
        let map = map(&level(&placed), &walker().up(up).everywhere(true));
        assert!(map.locate(up.from_y_up(turn([13.0, 0.0, 13.0], degrees))).is_ok());
        map.locate([0.0; 3]).is_ok_and(|place| up.to_y_up(place.position())[1].abs() < 0.1)
    });
    assert_eq!(found[0], found[1]);
    found[0]
}

fn sheet() -> Builder {
    Builder::new().floor([-15.0; 2], [15.0; 2], 0.0)
}

fn slab(depth: f32) -> Builder {
    Builder::new().block([-15.0, -depth, -15.0], [15.0, 0.0, 15.0])
}

fn block() -> Builder {
    Builder::new().block([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0])
}

fn has_ground_inside(shell: Builder) -> bool {
    has_ground_at_origin(&sheet().with(shell))
}

fn from_triangles(triangles: impl Iterator<Item = navfixtures::Triangle>) -> Builder {
    triangles.fold(Builder::new(), Builder::triangle)
}

fn inside_out(shape: &Builder) -> Builder {
    from_triangles(shape.triangles().into_iter().map(|[a, b, c]| [a, c, b]))
}

fn thick_walled_room() -> Builder {
    inside_out(&block()).block([-3.5, -1.0, -3.5], [3.5, 4.5, 3.5])
}

fn warnings(whole: &Builder, seed: [f32; 3]) -> Vec<String> {
    bake(&level(whole), &walker().seed(seed)).unwrap().warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn baking_everywhere_leaves_out_the_inside_of_a_solid() {
    assert!(!has_ground_inside(block()));
    assert!(!has_ground_inside(block().with(block())), "doubled faces");
    assert!(!has_ground_inside(block().block([2.0, -1.0, -9.0], [9.0, 7.0, 9.0])), "two that overlap");
    assert!(!has_ground_inside(block().block([-3.0, 4.0, -3.0], [3.0, 8.0, 3.0])), "one on another");
    assert!(!has_ground_inside(block().block([-2.0, 3.0, -2.0], [2.0, 4.0, 2.0])), "flush tops");
    assert!(!has_ground_inside(block().block([2.0, 0.0, -2.0], [3.0, 3.0, 2.0])), "flush sides");
    assert!(!has_ground_inside(block().moved([0.0, -1.5, 0.0])), "sunk in the floor");
}

#[test]
fn baking_everywhere_leaves_out_the_inside_of_every_curved_collider() {
    let shapes = [
        ColliderBuilder::ball(3.5),
        ColliderBuilder::capsule_y(1.0, 3.0),
        ColliderBuilder::capsule_x(2.0, 3.0),
        ColliderBuilder::cylinder(2.0, 2.5),
        ColliderBuilder::round_cylinder(2.0, 2.5, 0.4),
        ColliderBuilder::cone(4.0, 6.0),
        ColliderBuilder::round_cone(4.0, 6.0, 0.3),
        ColliderBuilder::round_cuboid(2.0, 2.0, 2.0, 0.5),
    ];
    for shape in shapes {
        let kind = shape.shape.shape_type();
        let mut colliders = ColliderSet::new();
        colliders.insert(shape.translation(Vector::Y * 1.5));
        assert!(!has_ground_inside(from_triangles(Scene::new(&colliders).level().unwrap().triangles())), "{kind:?}");
    }
}

#[test]
fn a_clockwise_level_has_the_same_solids_and_rooms() {
    let hills = Builder::new().terrain([-15.0; 2], [15.0; 2], 1.0, |_, _| 0.0);
    for (name, ground) in [("sheet", sheet()), ("terrain", hills), ("thin", slab(0.3)), ("thick", slab(6.0))] {
        let is_kept = |shell: Builder| has_ground_at_origin(&inside_out(&ground.clone().with(shell)));
        assert!(!is_kept(block()), "{name}");
        assert!(!is_kept(block().moved([0.0, -0.2, 0.0])), "{name}, sunk");
    }
    let yard = sheet().block([6.0, 0.0, -9.0], [9.0, 3.0, -5.0]).block([-9.0, 0.0, 6.0], [-6.0, 3.0, 9.0]);
    assert!(has_ground_at_origin(&inside_out(&yard.clone().with(thick_walled_room()))), "a room");
    assert!(!has_ground_at_origin(&inside_out(&yard).with(block())), "an anticlockwise box among them");
}

#[test]
fn baking_everywhere_keeps_a_sealed_room_and_whatever_is_in_doubt() {
    let room = inside_out(&block());
    assert!(has_ground_inside(room.clone()), "faces that look in");
    assert!(has_ground_inside(thick_walled_room()), "thick walls");
    assert!(has_ground_inside(room.with(block())), "faces with two sides");
    assert!(has_ground_inside(from_triangles(block().triangles().into_iter().take(10))), "a wall is missing");
    assert!(has_ground_inside(Builder::new().floor([-4.0; 2], [4.0; 2], 3.0)), "under a deck");
}

#[test]
fn a_level_that_is_all_one_inward_room_is_not_taken_for_a_clockwise_solid() {
    let hall = inside_out(&Builder::new().block([-15.0, 0.0, -15.0], [15.0, 7.0, 15.0]));
    let deck = Builder::new().floor([-15.0, -6.0], [4.0, 6.0], 3.0);
    assert!(has_ground_at_origin(&hall));
    assert!(has_ground_at_origin(&hall.clone().with(inside_out(&deck))), "a panel that faces down");
    assert!(has_ground_at_origin(&hall.clone().with(inside_out(&deck)).with(deck)), "a grating");
    let sky = inside_out(&Builder::new().block([-20.0, -1.0, -20.0], [20.0, 9.0, 20.0]));
    assert!(has_ground_at_origin(&hall.with(sky)), "a sky box round it");
}

#[test]
fn rooms_whose_ceilings_overlap_are_not_taken_for_clockwise_solids() {
    let hall = inside_out(&Builder::new().block([-15.0, 0.0, -15.0], [15.0, 7.0, 15.0]));
    let ceiling = |low, high| inside_out(&Builder::new().floor(low, high, 4.0));
    let porch = ceiling([5.0, -2.0], [17.0, 2.0]).floor([15.0, -2.0], [17.0, 2.0], 0.0);
    let panels = [-12.0, -8.0, 6.0].map(|z| ceiling([-12.0, z], [-9.0, z + 2.0]));
    assert!(has_ground_at_origin(&panels.into_iter().fold(hall.with(porch), Builder::with)));
}

#[test]
fn a_sky_box_that_faces_outward_keeps_the_level_in_it() {
    let sky = sheet().block([-15.0, -1.0, -15.0], [15.0, 20.0, 15.0]);
    let is_kept = |whole: Builder| map(&level(&whole), &walker().everywhere(true)).locate([0.0; 3]).is_ok();
    let huts = sky.clone().block([5.0, 0.0, 5.0], [9.0, 3.0, 9.0]).block([-9.0, 0.0, 5.0], [-5.0, 3.0, 9.0]);
    assert!(is_kept(sky), "bare ground");
    assert!(is_kept(huts.clone()));
    assert!(is_kept(huts.block([5.0, 0.0, -9.0], [7.0, 25.0, -7.0])), "a mast through its top");
}

#[test]
fn no_seed_is_suggested_inside_the_ground_or_a_building() {
    let town = slab(7.0).with(slab(0.25)).with(block());
    for whole in [inside_out(&town), town] {
        let seeds = level(&whole).suggest_seeds(&walker());
        let is_on_street = |seed: &[f32; 3]| seed[1] == 0.0 && seed[0].abs().max(seed[2].abs()) > 3.0;
        assert!(is_on_street(&seeds[0]), "{seeds:?}");
        assert!(seeds.iter().all(|seed| is_on_street(seed) || seed[1] == 4.0), "{seeds:?}");
    }
}

#[test]
fn the_place_of_a_named_floor_is_not_inside_what_stands_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("yard.obj");
    let yard = Builder::new().object("yard").floor([-15.0; 2], [15.0; 2], 0.0);
    std::fs::write(&file, yard.object("keep").block([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0]).obj()).unwrap();
    let [x, _, z] = Level::read(&file, &Import::new()).unwrap().locate("yard", &walker()).unwrap();
    assert!(x.abs().max(z.abs()) > 3.0, "{x}, {z}");
}

#[test]
fn a_seed_inside_a_solid_is_warned_of() {
    let yard = sheet().with(block());
    for whole in [inside_out(&yard), yard] {
        assert!(matches!(&warnings(&whole, [0.0; 3])[..], [only] if only.contains("inside a solid")));
        assert_eq!(warnings(&whole, [9.0, 0.0, 9.0]), [""; 0]);
        assert_eq!(warnings(&whole, [0.0, 4.0, 0.0]), [""; 0]);
    }
    assert_eq!(warnings(&sheet().with(thick_walled_room()), [0.0; 3]), [""; 0]);
}

#[test]
fn a_seed_that_leads_to_almost_no_ground_is_warned_of() {
    // The feet of a body 0.6 wide have at most 0.5 by 0.5 on a top of 1.1, and 1.4 by 1.4 on one of 2.
    let perch = |half: f32| warnings(&sheet().block([-half, 0.0, -half], [half, 3.0, half]), [0.0, 3.0, 0.0]);
    assert!(matches!(&perch(0.55)[..], [only] if only.contains("almost no ground")));
    assert_eq!(perch(1.0), [""; 0]);
}
