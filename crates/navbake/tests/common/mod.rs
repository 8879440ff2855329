//! What the tests of whole bakes share.

mod files;
mod replay;
mod scene;

use navbake::{Agent, Import, Level, Settings};
use navcore::{Filter, Map, PathError, Route, Search};
use navfixtures::Builder;

pub(crate) use files::{repaired, tables};
pub(crate) use replay::Replay;
pub(crate) use scene::{Scene, Shape, for_scenes};

pub(crate) fn level(builder: &Builder) -> Level {
    Level::from_triangles(&builder.triangles()).unwrap()
}

pub(crate) fn read(obj: &str) -> Level {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level.obj"), obj).unwrap();
    Level::read(folder.path().join("level.obj"), &Import::new()).unwrap()
}

/// Settings for the default person without jumps: radius 0.3, height 1.8, step 0.4, slope 45 and cell 0.15.
pub(crate) fn walker() -> Settings {
    Settings::new(Agent::new().walking_only())
}

pub(crate) fn map(level: &Level, settings: &Settings) -> Map<'static> {
    Map::from_bytes(navbake::bake(level, settings).unwrap().bytes().to_vec()).unwrap()
}

pub(crate) fn find(map: &Map<'_>, from: [f32; 3], to: [f32; 3], filter: &Filter) -> Result<Route, PathError> {
    let mut route = Route::new();
    Search::new().find(map, from, to, filter, &mut route).map(|()| route)
}

pub(crate) fn closing(map: &Map<'_>, name: &str) -> Filter {
    Filter::new().close(map, name).unwrap().clone()
}

/// A point inside a sector.
pub(crate) fn middle(sector: navcore::Sector<'_>) -> [f32; 3] {
    let count = sector.outline().len() as f32;
    sector.nearest([0, 1, 2].map(|axis| sector.outline().map(|corner| corner[axis]).sum::<f32>() / count))
}

/// Seeded routes between the sectors of a map, as many of `tries` as are found.
pub(crate) fn routes(map: &Map<'_>, tries: usize) -> Vec<navcore::Route> {
    let (mut random, places) = (navfixtures::Random::new(5), map.sectors().map(middle).collect::<Vec<_>>());
    (0..tries)
        .filter_map(|_| map.route(places[random.below(places.len())], places[random.below(places.len())]).ok())
        .collect()
}

/// The distance between two points as seen from above, with Y up.
pub(crate) fn apart(a: [f32; 3], b: [f32; 3]) -> f32 {
    (a[0] - b[0]).hypot(a[2] - b[2])
}

pub(crate) fn between(a: [f32; 3], b: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}
