//! Custom portals in a crowd.

use navbake::CustomPortal;
use navcore::behaviour::Status;
use navcore::{Hint, PathBuilder, Segment};
use navcrowd::{CrowdEvent, Profile};
use navfixtures::Builder;

use crate::scene::{FRAME, RADIUS, Scene, apart, person};

/// Each rider waits to be called, and then rides up for two seconds in a place of its own.
fn lift() -> PathBuilder {
    PathBuilder::new().on_action("ladder", |lift, path| {
        let top = [lift.to[0] + 0.1 * lift.seat as f32, lift.to[1], lift.to[2]];
        path.push(Segment::wait_for("lift"))?
            .push(Segment::ride("ride", top, 2.0).named(format!("ride {}", lift.seat)))
            .map(drop)
    })
}

fn step(scene: &mut Scene, builder: &PathBuilder) {
    scene.crowd.update_with(&[Profile::new(&scene.map, &scene.filter).crossing_with(builder)], FRAME).unwrap();
}

#[test]
fn a_lift_takes_six_at_once_when_the_game_says() {
    let mut scene = Scene::two_floors();
    let builder = lift();
    scene.crowd.set_capacity(&scene.map, "ladder", 6).unwrap();
    (0..10u8).for_each(|n| scene.send(person(), [f32::from(n) - 5.0, 0.0, 0.0], [f32::from(n) - 5.0, 2.0, 0.0]));
    for riders in [6, 4] {
        (0..450).for_each(|_| step(&mut scene, &builder));
        let paths = scene.crowd.members().filter_map(|(_, member)| member.portal_path());
        assert_eq!(Vec::from_iter(paths.map(|path| path.waiting_for())), vec![Some("lift"); riders]);
        (0..10).for_each(|index| scene.member(index).release());
        (0..30).for_each(|_| step(&mut scene, &builder));
        let mut names = Vec::new();
        for (_, member) in scene.crowd.members().filter(|(_, member)| member.portal().is_some()) {
            let path = member.portal_path().unwrap();
            assert!(member.hint() == Hint::Custom("ride") && (path.pose().progress - 0.5).abs() < 0.03);
            assert!((member.position()[1] - 1.0).abs() < 0.06);
            names.push(path.animation().unwrap().to_owned());
        }
        names.sort();
        assert_eq!(names, Vec::from_iter((0..riders).map(|seat| format!("ride {seat}"))));
    }
    (0..300).for_each(|_| step(&mut scene, &builder));
    assert!(scene.all_are(Status::Arrived));
}

#[test]
fn a_trip_up_a_ladder_tells_each_event_once_however_long_the_updates() {
    for seconds in [FRAME, 10.0] {
        let mut scene = Scene::two_floors();
        scene.send(person(), [0.0; 3], [0.0, 2.0, 0.0]);
        let mut events = Vec::new();
        for _ in 0..(20.0 / seconds) as u32 {
            scene.crowd.update(&scene.map, &scene.filter, seconds).unwrap();
            events.extend(scene.crowd.events().map(|(_, event)| event));
        }
        let ladder = scene.map.portals().find(|portal| portal.name().is_some()).unwrap().id();
        assert_eq!(events, [CrowdEvent::EnteredPortal(ladder), CrowdEvent::LeftPortal(ladder), CrowdEvent::Arrived]);
    }
}

/// A yard below a terrace, with a ladder up at each of some places along the wall.
fn terrace(ladders: &[f32]) -> Scene {
    let level = Builder::new().floor([-14.0, -8.0], [0.0, 8.0], 0.0).block([0.0, 0.0, -8.0], [14.0, 3.0, 8.0]);
    Scene::new(level, |settings| {
        let ladder =
            |z: f32| CustomPortal::new(format!("ladder {z}"), "climb", [-0.6, 0.0, z], [0.6, 3.0, z]).two_way(true);
        ladders.iter().fold(settings, |settings, &z| settings.portal(ladder(z)))
    })
}

#[test]
fn units_queue_at_both_ends_of_a_ladder_without_walking_through_each_other() {
    let mut scene = terrace(&[0.0]);
    for place in 0..24u8 {
        let (side, floors) = if place % 2 == 0 { (-1.0, [0.0, 3.0]) } else { (1.0, [3.0, 0.0]) };
        let [x, z] = [f32::from(4 + place / 8), f32::from(place / 2 % 4) - 1.5];
        scene.send(person(), [side * x, floors[0], z], [-side * (x + 5.0), floors[1], 3.0 * z]);
    }
    for _ in 0..3000 {
        let feet = scene.step();
        for (id, _) in scene.crowd.events().filter(|(_, event)| matches!(event, CrowdEvent::EnteredPortal(_))) {
            let at = scene.crowd.member(id).unwrap().position();
            assert!(apart([at[0].abs(), 0.0, at[2]], [0.6, 0.0, 0.0]) < 0.4, "it enters from {at:?}");
        }
        for (one, at) in feet.iter().enumerate() {
            let mut level = feet[..one].iter().filter(|other| (other[1] - at[1]).abs() < 0.02);
            assert!(level.all(|&other| apart(*at, other) > 1.4 * RADIUS), "{at:?}");
        }
    }
    assert!(scene.all_are(Status::Arrived));
}

#[test]
fn a_squad_shares_itself_out_over_ladders_that_stand_side_by_side() {
    let seconds = [&[0.0][..], &[0.0, 2.0, -2.5]].map(|ladders| {
        let mut scene = terrace(ladders);
        for place in 0..18u8 {
            let [x, z] = [f32::from(4 + place / 2), f32::from(place % 2) - 0.5];
            scene.send(person(), [-x, 0.0, z], [x, 3.0, z]);
        }
        scene.arrive(90.0)
    });
    assert!(seconds[1] < 0.6 * seconds[0], "{seconds:?}");
}

#[test]
fn a_unit_takes_another_ladder_if_a_guard_holds_the_top_and_waits_if_there_is_none() {
    for (ladders, status) in [(&[0.0, 5.0][..], Status::Arrived), (&[0.0], Status::Blocked)] {
        let mut scene = terrace(ladders);
        scene.send(person(), [-5.0, 0.0, 0.0], [6.0, 3.0, 0.0]);
        scene.send(person(), [0.7, 3.0, 0.1], [0.7, 3.0, 0.1]);
        scene.member(1).set_holding(true);
        assert!(scene.play(15.0).iter().all(|feet| apart(feet[0], feet[1]) > 1.8 * RADIUS));
        assert_eq!(scene.member(0).status(), status);
        scene.member(1).go_to([5.0, 3.0, -5.0]).unwrap();
        scene.arrive(12.0);
    }
}
