//! A unit jumps off a ledge and rides a lift, in a Bevy app with no window.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use navcore::{Hint, Map, PathBuilder, PathIterator, Segment};

/// One map serves every unit that its agent stands for.
#[derive(Resource)]
struct Navigation {
    map: Map<'static>,
    builder: PathBuilder,
}

fn load(mut commands: Commands) -> Result {
    let map = Map::from_bytes(include_bytes!("../../../fixtures/golden/castle.nav"))?;
    let builder = PathBuilder::new()
        .turning_radius(0.9)
        .on_action("lift", |lift, path| path.push(Segment::ride("ride", lift.to, 4.0)).map(drop));
    commands.insert_resource(Navigation { map, builder });
    Ok(())
}

#[derive(Component)]
struct Walking(PathIterator);

/// What the game's animation system should show.
#[derive(Component, Default)]
struct Animation {
    clip: &'static str,
    /// From 0 to 1, for a clip that must keep in step with the motion.
    progress: Option<f32>,
}

fn spawn(mut commands: Commands, navigation: Res<Navigation>) -> Result {
    let Navigation { map, builder } = &*navigation;
    let (start, goal) = (Vec3::new(1.5, 0.8, 1.5), Vec3::new(15.0, 8.0, 8.0));
    let route = map.route(start.into(), goal.into())?;
    let unit = PathIterator::new(builder.build(map, &route)?, 3.0)?; // metres a second
    commands.spawn((Transform::from_translation(start), Walking(unit), Animation::default()));
    Ok(())
}

fn walk(time: Res<Time>, mut units: Query<(&mut Walking, &mut Transform, &mut Animation)>) -> Result {
    for (mut walking, mut transform, mut animation) in &mut units {
        let pose = walking.0.advance(time.delta_secs())?;
        transform.translation = pose.position.into();
        transform.look_to(Vec3::from(pose.heading), Vec3::Y);

        let (clip, progress) = match pose.hint {
            Hint::Walk => ("walk", None),
            Hint::Turn => ("turn", Some(pose.progress)),
            Hint::Rise => ("jump", Some(pose.progress)),
            Hint::Fall => ("fall", Some(pose.progress)),
            Hint::Land => ("land", Some(pose.progress)),
            Hint::Custom(name) => (name, Some(pose.progress)),
            _ => ("idle", None),
        };
        *animation = Animation { clip, progress };
    }
    Ok(())
}

fn report(unit: Single<(&Walking, &Transform, &Animation)>, mut exit: MessageWriter<AppExit>) {
    let (walking, transform, Animation { clip, progress }) = *unit;
    println!("{:.1} {clip} {progress:.2?}", transform.translation);
    if walking.0.has_arrived() {
        exit.write(AppExit::Success);
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)))
        .add_systems(Startup, (load, spawn).chain())
        .add_systems(Update, (walk, report).chain());
    while app.should_exit().is_none() {
        app.update();
    }
}
