//! Bakes a level for an agent with other limits, and compares the way that it finds with the real map.

use navcore::{Filter, Map, Route, Search};
use rapier3d::parry::glamx::Vec3;

use super::{Obstacle, ObstacleKind};
use crate::error::Refusal;
use crate::{Agent, BakeError, Level, MeshChecker, Settings, driver};

/// A way is looked at this many radii apart.
const STRIDE: f32 = 0.25;
/// The most places that are looked at along one straight line.
const MOST_STRIDES: f32 = 1e5;
/// A small bake reaches this many radii past an obstacle, and round the way through it.
const ROOM: f32 = 5.0;

/// Points along a way, each with whether the feet are on the ground there.
pub(super) type Way = Vec<([f32; 3], bool)>;

/// Where a way leaves the ground that the real agent can reach.
pub(super) struct Breach {
    pub position: [f32; 3],
    /// A place on each side of it, and a box that holds the way between them.
    pub ends: [[f32; 3]; 2],
    pub bounds: [[f32; 3]; 2],
}

pub(super) struct Inquiry<'a> {
    level: &'a Level,
    checker: MeshChecker<'a>,
    settings: &'a Settings,
    ends: [[f32; 3]; 2],
    closed: &'a [String],
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(
        level: &'a Level,
        settings: &'a Settings,
        map: &Map<'_>,
        ends: [[f32; 3]; 2],
        closed: &'a [String],
    ) -> Result<Self, BakeError> {
        if let Some(name) = closed.iter().find(|name| Filter::new().close(map, name).is_err()) {
            return Err(Refusal::UnknownDoor(name.clone()).into());
        }
        Ok(Self { level, checker: MeshChecker::new(level), settings, ends, closed })
    }

    pub(super) fn route(&self, map: &Map<'_>, [from, to]: [[f32; 3]; 2], heeds_doors: bool) -> Option<Route> {
        let mut route = Route::new();
        Search::new()
            .find(map, from, to, &if heeds_doors { self.filter(map) } else { Filter::new() }, &mut route)
            .ok()?;
        Some(route)
    }

    fn filter(&self, map: &Map<'_>) -> Filter {
        let mut filter = Filter::new();
        self.closed.iter().for_each(|name| _ = filter.close(map, name));
        filter
    }

    fn settings_from(&self, agent: Agent, seed: [f32; 3]) -> Settings {
        let cell = self.settings.cell_size().min(8.0 * agent.radius);
        let mut settings = self.settings.clone().cell(cell).everywhere(false);
        (settings.agent, settings.seeds) = (agent, vec![seed]);
        settings
    }

    fn bake(&self, settings: &Settings) -> Result<Map<'static>, BakeError> {
        let baked = driver::run_on_threads(&self.checker, Some(self.level), settings)?;
        Map::from_bytes(baked.bytes().to_vec()).map_err(|error| BakeError::from(Refusal::Empty).advised(error))
    }

    /// All that the real agent can reach from the start, which the seeds may not have.
    pub(super) fn own_map(&self) -> Result<Map<'static>, BakeError> {
        self.bake(&self.settings_from(self.settings.agent.clone(), self.ends[0])).map_err(|mut error| {
            if let Refusal::NoGround { what, point, .. } = &mut error.refusal
                && *point == self.ends[0]
            {
                *what = "the start".into();
            }
            error
        })
    }

    /// The way that an agent finds between two places, in the whole level or within some bounds.
    pub(super) fn way(&self, agent: Agent, ends: [[f32; 3]; 2], bounds: Option<[[f32; 3]; 2]>) -> Option<Way> {
        let mut settings = self.settings_from(agent, ends[0]);
        if bounds.is_some() {
            settings.portals.clear();
            (settings.bounds, settings.threads) = (bounds, 1);
        }
        // An eased agent may find no ground at a portal's end. Then it does without the portals.
        let map = self.bake(&settings).or_else(|error| match std::mem::take(&mut settings.portals).is_empty() {
            true => Err(error),
            false => self.bake(&settings),
        });
        let map = map.ok()?;
        let (route, mut way) = (self.route(&map, ends, true)?, Way::new());
        for leg in route.legs(&map).ok()? {
            for [from, to] in leg.points().windows(2).map(|pair| [pair[0], pair[1]].map(Vec3::from)) {
                let strides =
                    (from.distance(to) / (STRIDE * self.settings.agent.radius)).ceil().clamp(1.0, MOST_STRIDES);
                way.extend(
                    (0..strides as u32).map(|n| (from.lerp(to, n as f32 / strides).into(), leg.portal().is_none())),
                );
            }
        }
        way.push((route.corners().next_back()?, true));
        Some(way)
    }

    /// The unwalkable area without which the two places would connect.
    pub(super) fn unwalkable_area(&self) -> Option<Obstacle> {
        let mut settings = self.settings_from(self.settings.agent.clone(), self.ends[0]);
        let unwalkable = settings.areas.iter_mut().filter(|area| area.unwalkable);
        let names: Vec<String> = unwalkable
            .map(|area| {
                area.unwalkable = false;
                area.name.clone()
            })
            .collect();
        let map = (!names.is_empty()).then(|| self.bake(&settings).ok()).flatten()?;
        let door = super::closed_door(&map, &self.route(&map, self.ends, true)?, &names)?;
        Some(Obstacle { kind: ObstacleKind::Unwalkable, ..door })
    }

    pub(super) fn breach(&self, own: &Map<'_>, way: &Way) -> Breach {
        let (agent, up, filter) = (&self.settings.agent, self.settings.up, self.filter(own));
        // An eased agent walks nearer to walls than the real one, so ground a little to the side still counts.
        let aside = agent.radius + crate::sectors::TRIM * self.settings.cell_size();
        let rise = agent.step.max(agent.radius);
        let on_own = |point: [f32; 3]| {
            let near = own.locate_within(point, aside.max(rise)).ok()?.position();
            ((up.to_y_up(near)[1] - up.to_y_up(point)[1]).abs() <= rise).then_some(near)
        };
        let is_open = |near: &[f32; 3]| {
            self.closed.is_empty() || Search::new().is_reachable(own, self.ends[0], *near, &filter) == Ok(true)
        };
        let reached = way.iter().enumerate().rev().filter(|(_, step)| step.1);
        let (last, before) = reached
            .filter_map(|(index, step)| Some((index, on_own(step.0)?)))
            .find(|(_, near)| is_open(near))
            .unwrap_or((0, way[0].0));
        let ahead = way[last..].iter().enumerate().skip((ROOM / STRIDE) as usize).find(|(_, step)| step.1);
        let part = &way[last..=ahead.map_or(way.len() - 1, |(index, _)| last + index)];
        let points = || part.iter().map(|step| Vec3::from(step.0)).chain([before.into()]);
        let room = ROOM * agent.radius + self.settings.cell_size();
        let bounds =
            [points().fold(Vec3::MAX, Vec3::min) - room, points().fold(Vec3::MIN, Vec3::max) + room].map(Vec3::into);
        // The body stops a radius short of what is in its way.
        let toward =
            Vec3::from(up.to_y_up((Vec3::from(part[part.len().min(5) - 1].0) - Vec3::from(before)).into())).with_y(0.0);
        let position = Vec3::from(before) + Vec3::from(up.from_y_up(toward.normalize_or_zero().into())) * agent.radius;
        Breach { position: position.into(), ends: [before, part[part.len() - 1].0], bounds }
    }

    /// The point nearest to the goal that the real agent can reach.
    pub(super) fn nearest_approach(&self, own: &Map<'_>) -> [f32; 3] {
        let mut route = Route::new();
        _ = Search::new().set_partial(true).find(own, self.ends[0], self.ends[1], &self.filter(own), &mut route);
        route.corners().next_back().unwrap_or(self.ends[0])
    }
}
