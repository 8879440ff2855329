//! Sorts a scene into the lists of triangles and lines that the page draws. page/styles.js gives each kind its look.

use std::collections::BTreeMap;

use navcore::{Map, Sector};
use serde_json::{Value, json};

use super::drape::Drape;
use super::scene::{Axes, Scene};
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
    let drape = |sector| Drape::new(sector, map.agent_height());
    let mut layers = Layers { axes: scene.axes, points: BTreeMap::new() };
    for sector in map.sectors() {
        drape(sector).fill(layers.of("sectors", None));
        drape(sector).outline(layers.of("outlines", None));
        for area in sector.named_areas() {
            drape(sector).fill(layers.of("areas", Some(area.name())));
        }
    }
    for portal in map.portals() {
        let kind = match (portal.name(), portal.action()) {
            (Some(_), _) => "custom",
            (None, "walk") => {
                if let Some(sector) = map.sector(portal.sectors()[0]) {
                    drape(sector).line(portal.ends(), layers.of("portals", None));
                }
                continue;
            }
            (None, "drop") => "drops",
            (None, _) => "jumps",
        };
        layers.of(kind, portal.name()).extend(portal.crossing(0.5).windows(2).flatten());
    }
    for sector in
        navbake::traps(map, &scene.settings).iter().flat_map(navbake::Trap::sectors).filter_map(|&id| map.sector(id))
    {
        drape(sector).fill(layers.of("traps", None));
    }
    layers
}

/// The sectors of `whole`, a bake of everywhere, that the scene's own map lacks.
pub(super) fn unreached(scene: &Scene, whole: &Map<'_>) -> Layers {
    let mut layers = Layers { axes: scene.axes, points: BTreeMap::new() };
    for drape in whole.sectors().map(|sector: Sector<'_>| Drape::new(sector, whole.agent_height())) {
        if scene.map.locate_within(drape.middle(), whole.agent_radius()).is_err() {
            drape.fill(layers.of("unreached", None));
        }
    }
    layers
}
