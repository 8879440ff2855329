//! Bakes a level again for agents with other limits, and finds their ways. Each bake serves every later question.

use std::collections::HashMap;
use std::rc::Rc;

use navcore::{Filter, Map, Route, Search};
use rapier3d::parry::math::Vec3;

use super::measure::{STRIDE, Step};
use super::windows::Window;
use crate::{Agent, Level, MeshChecker, Settings, driver};

/// What [`Progress::stage`](crate::Progress::stage) says meanwhile.
const STAGE: &str = "looking for the obstacle";
/// The most points along one straight line of a way.
const MOST_STRIDES: f32 = 1e6;

/// The default cell follows the radius, and a bake for a much thinner agent would be slow with it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Unchanged,
    /// What the user would get by changing only the agent.
    AsConfigured,
}

pub(super) struct Attempts<'a> {
    level: &'a Level,
    settings: &'a Settings,
    /// By all that a bake depends on. `None` is a bake that failed.
    maps: HashMap<String, Option<Rc<Map<'static>>>>,
}

impl<'a> Attempts<'a> {
    pub(super) fn new(level: &'a Level, settings: &'a Settings) -> Self {
        Self { level, settings, maps: HashMap::new() }
    }

    /// The real settings, for another agent in a window.
    pub(super) fn settings(&self, agent: Agent, window: &Window) -> Settings {
        let outer = self.settings.clone();
        let mut settings = outer.clone().on_progress(move |progress| outer.report(STAGE, progress.area()));
        settings.agent = agent;
        if window.bounds.is_some() {
            (settings.bounds, settings.seeds, settings.everywhere) = (window.bounds, window.starts.clone(), false);
            settings.portals.clear();
        }
        settings
    }

    pub(super) fn bake(&self, settings: &Settings) -> Option<Map<'static>> {
        let checker = match settings.bounds {
            Some(bounds) => MeshChecker::within(&[self.level], bounds, settings.up),
            None => MeshChecker::new(self.level),
        };
        let baked = driver::run_on_threads(&checker, Some(self.level), settings).ok()?;
        Map::from_bytes_without_search_tables(baked.bytes).ok()
    }

    /// How many bakes it has made.
    pub(super) fn count(&self) -> usize {
        self.maps.len()
    }

    fn map(&mut self, settings: &Settings) -> Option<Rc<Map<'static>>> {
        let key = format!("{settings:?}");
        if !self.maps.contains_key(&key) {
            self.maps.insert(key.clone(), self.bake(settings).map(Rc::new));
        }
        self.maps[&key].clone()
    }

    /// All the real agent's ground in a window, whether or not the start leads to it.
    pub(super) fn all_ground(&mut self, window: &Window) -> Option<Rc<Map<'static>>> {
        let mut settings = self.settings(self.settings.agent.clone(), window).everywhere(true);
        settings.seeds.extend(&window.goals);
        self.map(&settings)
    }

    /// The route across a window that a bake with some settings has, and its map.
    pub(super) fn route(
        &mut self,
        settings: &Settings,
        window: &Window,
        closed: &[String],
    ) -> Option<(Rc<Map<'static>>, Route)> {
        let map = self.map(settings)?;
        // The places are on ground already, so only rounding and the trimming of sectors may move them.
        let Agent { radius, step, .. } = self.settings.agent;
        let on_map = |&place: &[f32; 3]| {
            let found = map.locate_within(place, radius + self.settings.cell_size()).ok()?.position();
            let [height, wanted] = [found, place].map(|point| map.up().to_y_up(point)[1]);
            ((height - wanted).abs() <= step.max(radius)).then_some(found)
        };
        let goals: Vec<_> = window.goals.iter().filter_map(on_map).collect();
        let filter = closing(&map, closed);
        let mut search = Search::new();
        let mut route = Route::new();
        let mut starts = window.starts.iter().filter_map(on_map);
        starts.find(|&start| search.find_nearest(&map, start, &goals, &filter, &mut route).is_ok())?;
        Some((map, route))
    }

    /// The way that an agent finds across a window.
    pub(super) fn way(&mut self, agent: &Agent, cell: Cell, window: &Window, closed: &[String]) -> Option<Vec<Step>> {
        let mut settings = self.settings(agent.clone(), window);
        if cell == Cell::Unchanged && agent.radius != self.settings.agent.radius {
            settings = settings.cell(self.settings.cell_size().min(8.0 * agent.radius));
        }
        let stride = STRIDE * self.settings.agent.radius;
        let (map, route) = self.route(&settings, window, closed)?;
        let upright = |point: [f32; 3]| Vec3::from(map.up().to_y_up(point));
        let mut way = Vec::new();
        for leg in route.legs(&map).ok()? {
            let is_custom = leg.portal().and_then(|id| map.portal(id)?.name()).is_some();
            let mut points = leg.points().iter().map(|&point| upright(point));
            way.extend(points.clone().next().map(|at| Step { at, is_on_foot: true }));
            // A lift is taken on trust, so only its ends are part of the way.
            for (from, to) in points.clone().zip(points.clone().skip(1)).filter(|_| !is_custom) {
                let strides = (from.distance(to) / stride).ceil().clamp(1.0, MOST_STRIDES);
                let places = (1..=strides as u32).map(|count| from.lerp(to, count as f32 / strides));
                way.extend(places.map(|at| Step { at, is_on_foot: leg.portal().is_none() }));
            }
            way.extend(points.next_back().map(|at| Step { at, is_on_foot: true }));
        }
        Some(way)
    }
}

/// A window may lack some of the names.
pub(super) fn closing(map: &Map<'_>, closed: &[String]) -> Filter {
    let mut filter = Filter::new();
    closed.iter().for_each(|name| _ = filter.close(map, name));
    filter
}
