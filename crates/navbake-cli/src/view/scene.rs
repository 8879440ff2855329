//! One bake of a level, and the axes that the page sees it in.

use std::sync::{Arc, OnceLock};

use navbake::internal::{Standing, update};
use navbake::{Baked, Level, Settings, Warning};
use navcore::{BadInput, Filter, Map, Up};
use serde_json::{Value, json};

use super::crates::Crates;
use super::difference::changed_box;
use super::editing::describe;
use super::layers::{self, Layers};
use crate::source::Loaded;
use crate::values::Point;

/// A save is rebaked if its changes span at most this share of the map, as seen from above.
const MOST_REBAKED: f32 = 0.25;

/// The page's axes: Y is up, and the origin is amid the map, so that a far level does not shake in 32-bit floats.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub(super) up: Up,
    centre: Point,
}

impl Axes {
    fn of(map: &Map<'_>) -> Axes {
        let [min, max] = map.bounds().map(|corner| map.up().to_y_up(corner));
        Axes { up: map.up(), centre: std::array::from_fn(|axis| min[axis].midpoint(max[axis])) }
    }

    pub(super) fn to_page(self, point: Point) -> Point {
        let point = self.up.to_y_up(point);
        std::array::from_fn(|axis| point[axis] - self.centre[axis])
    }

    pub(super) fn to_game(self, point: Point) -> Point {
        self.up.from_y_up(std::array::from_fn(|axis| point[axis] + self.centre[axis]))
    }
}

pub(super) struct Scene {
    pub(super) level: Level,
    pub(super) settings: Settings,
    pub(super) map: Map<'static>,
    /// The map's file.
    pub(super) bytes: Arc<[u8]>,
    pub(super) axes: Axes,
    /// Which good bake this is, from 1.
    pub(super) version: u64,
    /// Whether only a part was baked, and the rest is the last scene's.
    pub(super) is_rebaked: bool,
    name: String,
    /// What there is to edit. It is null for a level that has no manifest.
    manifest: Value,
    warnings: Vec<Warning>,
    /// The expectations that are broken.
    failures: Vec<Warning>,
    unreached: OnceLock<Result<Vec<u8>, String>>,
}

impl Scene {
    pub(super) fn bake(
        Loaded { level, settings, name, entry, .. }: Loaded,
        version: u64,
        last: Option<&Scene>,
    ) -> Result<Scene, String> {
        let rebaked = last.and_then(|last| last.rebake(&level, &settings));
        let is_rebaked = rebaked.is_some();
        let (map, bytes, mut warnings) = rebaked.map_or_else(|| bake_map(&level, &settings), |baked| open(&baked))?;
        let mut failures = Vec::new();
        if let Some((manifest, [level_name, agent_name])) = &entry {
            for (remark, is_broken) in manifest.remarks([level_name, agent_name], &level, &settings, &map) {
                if is_broken { &mut failures } else { &mut warnings }.push(remark);
            }
        }
        let described =
            entry.as_ref().and_then(|(manifest, names)| describe(manifest.text(), names, &level, &settings));
        // By way of text, 0.3 does not become 0.30000001192092896.
        let manifest =
            serde_json::to_string(&described).and_then(|text| text.parse()).map_err(|error| error.to_string())?;
        Ok(Scene {
            manifest,
            axes: Axes::of(&map),
            level,
            settings,
            map,
            bytes,
            version,
            is_rebaked,
            name,
            warnings,
            failures,
            unreached: OnceLock::new(),
        })
    }

    /// Its map, with only what differs in another level baked again. A whole bake must serve if the settings or much of
    /// the level have changed, and must explain any failure.
    fn rebake(&self, level: &Level, settings: &Settings) -> Option<Baked> {
        let plan_area = |corners: [Point; 2]| {
            let [a, b] = corners.map(|corner| self.axes.up.to_y_up(corner));
            ((b[0] - a[0]) * (b[2] - a[2])).abs()
        };
        if format!("{settings:?}") != format!("{:?}", self.settings) {
            return None;
        }
        let changed = changed_box(&self.level, level).unwrap_or([self.map.bounds()[0]; 2]);
        let is_small = plan_area(changed) <= MOST_REBAKED * plan_area(self.map.bounds());
        update(
            Map::from_bytes_without_search_tables(self.bytes.clone()).ok().filter(|_| is_small)?,
            level,
            settings,
            changed,
        )
        .ok()
    }

    /// What a point in the page's axes stands for.
    pub(super) fn standing(&self, point: Point) -> Standing {
        Standing::of(self.axes.to_game(point), &self.level, &self.settings, &self.map)
    }

    pub(super) fn filter(&self, closed: &[String]) -> Result<Filter, BadInput> {
        let mut filter = Filter::new();
        for name in closed {
            filter.close(&self.map, name)?;
        }
        Ok(filter)
    }

    /// The level and its map, as [`Layers::pack`] writes them.
    pub(super) fn packed(&self) -> Vec<u8> {
        let Scene { map, axes, .. } = self;
        let [a, b] = map.bounds().map(|corner| axes.to_page(corner));
        let [low, high] = self.level.bounds().map(|corner| axes.to_page(corner)[1]);
        let problem = |warning: &Warning, is_failure: bool| {
            let position = warning.position().map(|position| axes.to_page(position));
            json!({"text": warning.to_string(), "position": position, "failed": is_failure})
        };
        let failures = self.failures.iter().map(|failure| problem(failure, true));
        let problems: Vec<_> = failures.chain(self.warnings.iter().map(|warning| problem(warning, false))).collect();
        layers::of_scene(self).pack(&json!({
            "name": self.name,
            "manifest": self.manifest,
            "version": self.version,
            "up": axes.up.to_string(),
            "centre": axes.centre,
            "extent": std::array::from_fn::<f32, 3, _>(|axis| (b[axis] - a[axis]).abs() / 2.0),
            "radius": map.agent_radius(),
            "height": map.agent_height(),
            "crate": Crates::size(map),
            "triangles": self.level.triangles().len(),
            "sectors": map.sectors().len(),
            "portals": map.portals().len(),
            "heights": [low.min(high), low.max(high)],
            "warnings": self.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "problems": problems,
        }))
    }

    /// Ground that the agent could stand on but no seed leads to. The first call bakes the whole level.
    pub(super) fn unreached(&self) -> Result<Vec<u8>, String> {
        let find = || {
            let (whole, ..) = bake_map(&self.level, &self.settings.clone().everywhere(true))?;
            let layers: Layers = layers::unreached(self, &whole);
            Ok(layers.pack(&json!({})))
        };
        self.unreached.get_or_init(find).clone()
    }
}

/// A map, its file, and the bake's warnings.
type Bake = (Map<'static>, Arc<[u8]>, Vec<Warning>);

fn bake_map(level: &Level, settings: &Settings) -> Result<Bake, String> {
    open(&navbake::bake(level, settings).map_err(|error| error.to_string())?)
}

fn open(baked: &Baked) -> Result<Bake, String> {
    let bytes: Arc<[u8]> = baked.bytes().into();
    let map = Map::from_bytes(bytes.clone()).map_err(|error| error.to_string())?;
    Ok((map, bytes, baked.warnings().to_vec()))
}
