//! A guard chases the player round a sliding crate, in an app with no window.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use navcore_bevy::navcore::behaviour::Status;
use navcore_bevy::{NavAgent, NavLevel, NavObstacle, NavPlugin, NavState};

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(NavLevel::new(assets.load("castle.nav")));
    let player = commands.spawn(Transform::from_xyz(16.0, 0.0, 3.0)).id();
    commands.spawn((NavAgent::new(0.3, 3.0).toward(player), Transform::from_xyz(4.0, 0.0, 5.0)));
    commands.spawn((NavObstacle::cuboid(1.0, 1.0, 1.0), Transform::from_xyz(7.0, 0.5, 5.0)));
}

fn slide(time: Res<Time>, mut moved: Single<&mut Transform, With<NavObstacle>>) {
    moved.translation.z = 5.0 + time.elapsed_secs().sin() / 2.0;
}

fn watch(guard: Single<&NavState>, mut exit: MessageWriter<AppExit>) {
    if guard.member.is_some() {
        println!("{:.1} {:?}", guard.position, guard.hint);
    }
    if guard.status == Status::Arrived {
        exit.write(AppExit::Success);
    }
}

fn main() {
    let mut app = App::new();
    // A game has `DefaultPlugins` in place of these.
    let assets = AssetPlugin { file_path: "../../fixtures/golden".into(), ..Default::default() };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)));

    app.add_plugins(NavPlugin::default()).add_systems(Startup, spawn).add_systems(Update, (slide, watch));
    while app.should_exit().is_none() {
        app.update();
    }
}
