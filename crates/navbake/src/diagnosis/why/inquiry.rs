//! Answers questions about one map, from the cheapest explanation to the dearest.

use navcore::{Filter, Location, Map, Route, Search, Sector};
use rapier3d::parry::math::Vec3;

use super::attempts::{Attempts, closing};
use super::door::closed_door;
use super::easing::{Cure, Easing};
use super::limit::Limit;
use super::measure::Finding;
use super::sides::{Side, ground_at};
use super::windows::{self, Window};
use super::{Advice, Obstacle, ObstacleKind, Question, cliff};
use crate::diagnosis::gauge::Gauge;
use crate::diagnosis::standing::{LIFT, Standing};
use crate::diagnosis::ways::{Ways, place_of};
use crate::diagnosis::{middle, spread};
use crate::error::{Refusal, Shown};
use crate::flood::Context;
use crate::{Agent, BakeError, Level, MeshChecker, Settings};

/// No further window is begun once a question has taken this many bakes.
const MOST_BAKES: usize = 10;

pub(crate) struct Inquiry<'a> {
    level: &'a Level,
    settings: &'a Settings,
    map: &'a Map<'a>,
    gauge: Gauge<'a>,
    attempts: Attempts<'a>,
    /// For each goal so far, the ground that is joined to it on foot.
    islands: Vec<Map<'static>>,
}

/// One question, once both its ends are known to be on ground.
struct Case<'q> {
    start: Location,
    goal: [f32; 3],
    closed: &'q [String],
    /// All that the start leads to.
    near: Side<'q>,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(level: &'a Level, settings: &'a Settings, map: &'a Map<'a>) -> Self {
        let (gauge, attempts) = (Gauge::new(level, settings.up), Attempts::new(level, settings));
        Self { level, settings, map, gauge, attempts, islands: Vec::new() }
    }

    pub(crate) fn ask(&mut self, Question { ends, closed }: &Question) -> Result<Option<Obstacle>, BakeError> {
        let Self { level, settings, map, .. } = *self;
        settings.check_up_axis(level)?;
        settings.agent.validate()?;
        ends.iter().try_for_each(|&end| BakeError::check_point("the place", end))?;
        if let Some(name) = closed.iter().find(|name| Filter::new().close(map, name).is_err()) {
            return Err(Refusal::UnknownDoor(name.clone()).into());
        }
        let [start, goal] = ends.map(|end| Standing::of(end, level, settings, map));
        let start = match start {
            Standing::Baked(start) => start,
            Standing::Unreached(at) => {
                let advice = Some(Advice::Seed(Shown(at).rounded()));
                return Ok(Some(Obstacle { advice, ..Obstacle::at(ObstacleKind::Unreached, at) }));
            }
            Standing::OutOfBounds(at) => return Ok(Some(Obstacle::at(ObstacleKind::OutOfBounds, at))),
            Standing::NoRoom(_) => {
                return Err(Context::new(&MeshChecker::new(level), settings)?.no_ground("the start", ends[0]));
            }
        };
        match goal {
            Standing::OutOfBounds(at) => return Ok(Some(Obstacle::at(ObstacleKind::OutOfBounds, at))),
            Standing::NoRoom(at) => return Ok(Some(self.no_room(at))),
            Standing::Unreached(_) => {}
            Standing::Baked(goal) => {
                let ends = [start.position(), goal.position()];
                if Search::new().is_reachable(map, ends[0], ends[1], &closing(map, closed)) == Ok(true) {
                    return Ok(None);
                }
                if let Ok(route) = map.route(ends[0], ends[1]) {
                    return Ok(closed_door(map, &route, closed).or(Some(Obstacle::at(ObstacleKind::Unknown, ends[0]))));
                }
            }
        }
        let obstacle =
            self.solve(&Case { start, goal: goal.position(), closed, near: Side::from(map, start.sector()) });
        settings.check_cancelled()?;
        Ok(Some(obstacle))
    }

    fn no_room(&self, goal: [f32; 3]) -> Obstacle {
        let Agent { radius, height, .. } = self.settings.agent;
        let (floor, lift) = (self.gauge.upright(goal), LIFT * radius);
        // The back of a face overhead is the top of a solid that the goal is in.
        let ceiling = self.gauge.cast(floor + Vec3::Y * lift, Vec3::Y, height - lift).filter(|hit| hit.normal.y < 0.0);
        match ceiling.filter(|_| self.gauge.floor(floor, lift, lift).is_some()) {
            Some(ceiling) => {
                self.obstacle(Finding { limit: Limit::Height, size: ceiling.distance + lift, at: floor, order: 0 })
            }
            None => Obstacle::at(ObstacleKind::NoRoom, goal),
        }
    }

    fn obstacle(&self, finding: Finding) -> Obstacle {
        let Finding { limit, size, at, .. } = finding;
        let sizes =
            (!finding.is_too_tight(&self.settings.agent)).then_some([size, limit.range(&self.settings.agent)[0]]);
        Obstacle { sizes, ..Obstacle::at(limit.kind(), self.gauge.in_game(at)) }
    }

    /// The first obstacle of a cure, with the rest after it.
    fn cured_by(&self, Cure { eased, causes }: &Cure) -> Obstacle {
        let later = causes[1..].iter().map(|causes| self.obstacle(causes[0])).collect();
        let advice = Some(Advice::to_become(&self.settings.agent, eased));
        Obstacle { later, advice, ..self.obstacle(causes[0][0]) }
    }

    fn solve(&mut self, case: &Case<'_>) -> Obstacle {
        let bakes_before = self.attempts.count();
        let (windows, mut is_sealed) = self.windows(case);
        for window in &windows {
            if self.attempts.count() >= bakes_before + MOST_BAKES {
                is_sealed = false;
                break;
            }
            if let Some(obstacle) =
                self.unwalkable_area(case, window).or_else(|| self.solve_in(case, window, &mut is_sealed))
            {
                return obstacle;
            }
        }
        // A way may lead round, outside the bounds.
        let kind =
            if is_sealed && self.settings.bounds.is_none() { ObstacleKind::Sealed } else { ObstacleKind::Unknown };
        let (from, mut route) = (case.start.position(), Route::new());
        _ = Search::new().set_partial(true).find(
            self.map,
            from,
            case.goal,
            &closing(self.map, case.closed),
            &mut route,
        );
        Obstacle::at(kind, route.corners().next_back().unwrap_or(from))
    }

    /// Where to look, and whether that is everywhere that the two sides meet.
    fn windows(&mut self, case: &Case<'_>) -> (Vec<Window>, bool) {
        let whole = Window { bounds: None, starts: vec![case.start.position()], goals: vec![case.goal] };
        if windows::is_small(self.level.bounds(), self.settings) {
            return (vec![whole], true);
        }
        let holds_goal = |island: &Map<'_>| island.locate_within(case.goal, self.settings.agent.radius).is_ok();
        let known = self.islands.iter().position(holds_goal).unwrap_or_else(|| {
            let mut on_foot = self.attempts.settings(self.settings.agent.clone().walking_only(), &whole);
            (on_foot.seeds, on_foot.everywhere, on_foot.portals) = (vec![case.goal], false, Vec::new());
            // The goal may be in an unwalkable area.
            on_foot.areas.clear();
            let count = self.islands.len();
            self.islands.extend(self.attempts.bake(&on_foot));
            count
        });
        let near: Vec<_> = self.map.sectors().filter(|sector| case.near.has_sector[sector.id().index()]).collect();
        let island = self.islands.get(known).into_iter().flat_map(Map::sectors);
        let is_far = |sector: &Sector<'_>| {
            case.near.place(self.gauge.upright(middle(*sector)), self.gauge, &self.settings.agent).is_none()
        };
        let far: Vec<_> = island.filter(is_far).collect();
        let (mut windows, is_all) = windows::between([&near, &far], case.goal, self.settings);
        if windows.is_empty() && self.settings.areas.iter().any(|area| area.unwalkable) {
            windows.extend(windows::between([&near, &near], case.goal, self.settings).0.into_iter().take(1));
            windows.iter_mut().for_each(|window| window.goals = vec![case.goal]);
        }
        (windows, is_all)
    }

    /// The unwalkable area without which the two places would connect.
    fn unwalkable_area(&mut self, case: &Case<'_>, window: &Window) -> Option<Obstacle> {
        let mut settings = self.attempts.settings(self.settings.agent.clone(), window);
        let names: Vec<_> =
            settings.areas.iter().filter(|area| area.unwalkable).map(|area| area.name.clone()).collect();
        if names.is_empty() {
            return None;
        }
        settings.areas.iter_mut().for_each(|area| area.unwalkable = false);
        let (map, route) = self.attempts.route(&settings, window, case.closed)?;
        Some(Obstacle { kind: ObstacleKind::Unwalkable, ..closed_door(&map, &route, &names)? })
    }

    /// One obstacle is preferred to several, and then the one that is nearest to the agent's limit.
    fn solve_in(&mut self, case: &Case<'_>, window: &Window, is_sealed: &mut bool) -> Option<Obstacle> {
        let Self { gauge, settings, .. } = *self;
        let agent = &settings.agent;
        let ground = self.attempts.all_ground(window);
        let far = ground.as_deref().and_then(|ground| self.side_of_goals(ground, window));
        let cliff = far.and_then(|far| cliff::least([&case.near, &far], gauge.upright(case.goal), gauge, agent));

        let Case { closed, near, .. } = case;
        let mut easing = Easing {
            attempts: &mut self.attempts,
            window,
            closed,
            near,
            ground: ground.as_deref(),
            gauge,
            agent,
            has_seen_a_way: false,
        };
        let rise = gauge.upright(case.goal).y - gauge.upright(case.start.position()).y;
        let cure = easing.nearest_miss().or_else(|| cliff.is_none().then(|| easing.last_resort(rise)).flatten());
        let cure = cure.filter(|cure| cure.causes.len() == 1 || cliff.is_none());
        *is_sealed &= !easing.has_seen_a_way;
        cure.map(|cure| self.cured_by(&cure)).or_else(|| {
            let cliff = cliff?;
            let advice = Some(Advice::Portal(cliff.ends.map(|end| Shown(end).rounded())));
            Some(Obstacle { advice, ..self.obstacle(cliff.finding) })
        })
    }

    /// All that leads to a window's goals.
    fn side_of_goals<'m>(&self, map: &'m Map<'m>, window: &Window) -> Option<Side<'m>> {
        let sectors = Vec::from_iter(map.sectors());
        let place = |&goal: &[f32; 3]| ground_at(map, self.gauge.upright(goal), self.gauge, &self.settings.agent);
        let goals = Vec::from_iter(window.goals.iter().filter_map(place).map(|goal| place_of(&sectors, goal.sector())));
        let mut has_sector = vec![false; sectors.len()];
        spread(&goals, &[&Ways::new(&sectors).back], &mut has_sector);
        (!goals.is_empty()).then_some(Side { map, has_sector })
    }
}
