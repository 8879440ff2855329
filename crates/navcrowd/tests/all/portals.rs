//! Custom portals in a crowd.

use navcore::behaviour::Status;
use navcore::{Hint, PathBuilder, Segment};
use navcrowd::{CrowdEvent, Profile};

use crate::scene::{FRAME, Scene, person};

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
