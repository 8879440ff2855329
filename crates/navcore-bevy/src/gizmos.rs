//! Draws the level and its agents.

use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::gizmos::Gizmos;
use bevy_math::Vec3;
use navcore::draw::{Canvas, Layer};

use crate::Navigation;

/// While this resource is there, gizmos show a map, its obstacles, the agents and their routes.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct NavGizmos {
    /// Whose map and routes to draw. The default is 0.
    pub body: usize,
    /// What to leave out. On a large map, the outlines and borders are most of the work.
    pub hidden: Vec<Layer>,
}

struct Pen<'a, 'w, 's> {
    gizmos: Gizmos<'w, 's>,
    hidden: &'a [Layer],
    /// Keeps lines out of the floor.
    lift: Vec3,
}

impl Canvas for Pen<'_, '_, '_> {
    fn shows(&self, layer: Layer) -> bool {
        layer != Layer::Ground && !self.hidden.contains(&layer)
    }

    fn line(&mut self, layer: Layer, ends: [[f32; 3]; 2]) {
        let hue = match layer {
            Layer::Outline => 200.0,
            Layer::Border => 170.0,
            Layer::Jump | Layer::Drop => 30.0,
            Layer::CustomPortal => 290.0,
            Layer::Obstacle => 0.0,
            Layer::Area => 90.0,
            _ => 55.0,
        };
        let [from, to] = ends.map(|end| Vec3::from(end) + self.lift);
        self.gizmos.line(from, to, Color::hsl(hue, 0.9, 0.55));
    }
}

pub(crate) fn draw(navigation: Res<Navigation>, settings: Res<NavGizmos>, gizmos: Gizmos) {
    let Some(map) = navigation.maps.iter().nth(settings.body) else { return };
    let mut pen = Pen { gizmos, hidden: &settings.hidden, lift: navigation.up() * map.agent_radius() / 10.0 };
    map.draw(&mut pen);
    navigation.maps.draw_volumes(&mut pen);
    navigation.crowd.draw(&mut pen);
    for route in navigation.crowd.members().filter_map(|(_, member)| member.route()) {
        // It refuses another body's route, and one that a change has just outdated.
        let _ = route.draw(map, &mut pen);
    }
}
