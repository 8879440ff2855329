//! Sorts a scene into the lists of triangles and lines that the page draws. page/styles.js gives each kind its look.

use std::collections::{BTreeMap, HashSet};

use navbake::internal::middle;
use navcore::Map;
use navcore::draw::Layer;
use serde_json::{Value, json};

use super::scene::{Axes, Scene};
use crate::drawing::Drawing;
use crate::values::Point;

pub(super) struct Layers {
    axes: Axes,
    /// By kind, and by the name of the area or portal if it has one. In the game's axes.
    points: BTreeMap<(&'static str, Option<String>), Vec<Point>>,
}

impl Layers {
    fn of(&mut self, kind: &'static str, name: Option<&str>) -> &mut Vec<Point> {
        self.points.entry((kind, name.map(String::from))).or_default()
    }

    /// The length of a JSON header, the header, and then each layer's points in turn. Numbers are 32-bit little-endian.
    pub(super) fn pack(&self, about: &Value) -> Vec<u8> {
        let list =
            self.points.iter().map(|((kind, name), all)| json!({"kind": kind, "name": name, "count": all.len()}));
        let mut header = json!({"about": about, "layers": list.collect::<Value>()}).to_string().into_bytes();
        // The page reads the floats in place, so they must be aligned.
        header.resize(header.len().next_multiple_of(size_of::<f32>()), b' ');
        let mut bytes = (header.len() as u32).to_le_bytes().to_vec();
        bytes.extend(header);
        let coordinates = self.points.values().flatten().flat_map(|&point| self.axes.to_page(point));
        bytes.extend(coordinates.flat_map(f32::to_le_bytes));
        bytes
    }
}

pub(super) fn of_scene(scene: &Scene) -> Layers {
    let mut layers = of_map(scene, &scene.map);
    layers.of("level", None).extend(scene.level.triangles().flatten());
    layers
}

/// `map` is the scene's own, with or without crates.
pub(super) fn of_map(scene: &Scene, map: &Map<'_>) -> Layers {
    let mut layers = Layers { axes: scene.axes, points: BTreeMap::new() };
    let traps: HashSet<_> = navbake::traps(map, &scene.settings).iter().flat_map(|it| it.sectors()).copied().collect();
    for sector in map.sectors() {
        let Drawing { triangles, lines, .. } = Drawing::of(|canvas| sector.draw(canvas));
        layers.of("sectors", None).extend(triangles.as_flattened());
        layers.of("outlines", None).extend(lines.as_flattened());
        for area in sector.named_areas() {
            layers.of("areas", Some(area.name())).extend(triangles.as_flattened());
        }
        if traps.contains(&sector.id()) {
            layers.of("traps", None).extend(triangles.as_flattened());
        }
    }
    for portal in map.portals() {
        let drawing = Drawing::of(|canvas| portal.draw(canvas));
        let kind = match drawing.layer {
            Some(Layer::CustomPortal) => "custom",
            Some(Layer::Drop) => "drops",
            Some(Layer::Jump) => "jumps",
            _ => "portals",
        };
        layers.of(kind, portal.name()).extend(drawing.lines.as_flattened());
    }
    layers
}

/// The sectors of `whole`, a bake of everywhere, that the scene's own map lacks.
pub(super) fn unreached(scene: &Scene, whole: &Map<'_>) -> Layers {
    let mut layers = Layers { axes: scene.axes, points: BTreeMap::new() };
    for sector in whole.sectors() {
        if scene.map.locate_within(middle(sector), whole.agent_radius()).is_err() {
            layers.of("unreached", None).extend(Drawing::of(|canvas| sector.draw(canvas)).triangles.as_flattened());
        }
    }
    layers
}
