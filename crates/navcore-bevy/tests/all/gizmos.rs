use bevy_asset::Assets;
use bevy_gizmos::{GizmoAsset, GizmoPlugin};
use bevy_math::Vec3;
use navcore_bevy::navcore::draw::Layer;
use navcore_bevy::*;

use crate::game::{Game, INSIDE, OUTSIDE};

fn drawn(game: &mut Game, settings: NavGizmos) -> Vec<Vec3> {
    game.app.insert_resource(settings);
    game.play(2);
    let assets = game.app.world().resource::<Assets<GizmoAsset>>();
    assets.iter().flat_map(|(_, asset)| asset.buffer().list_positions.clone()).collect()
}

#[test]
fn gizmos_show_the_map_and_routes_but_not_hidden_layers() {
    let mut game = Game::on("castle.nav");
    game.app.add_plugins(GizmoPlugin);
    game.walker(OUTSIDE, INSIDE);
    let mut settings = NavGizmos::default();
    let has_goal = |points: &[Vec3]| points.iter().any(|point| point.distance(INSIDE) < 0.05);
    let all = drawn(&mut game, settings.clone());
    assert!(all.len() > 30 * 8 && has_goal(&all));
    settings.hidden.push(Layer::Route);
    let rest = drawn(&mut game, settings);
    assert!(rest.len() > 30 * 8 && !has_goal(&rest));
}
