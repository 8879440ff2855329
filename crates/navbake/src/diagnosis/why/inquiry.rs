//! Answers questions about one map, from the cheapest explanation to the dearest.

use navcore::{Filter, Location, Map, Route, Search};
use rapier3d::parry::math::Vec3;

use super::attempts::{Attempts, closing};
use super::door::closed_door;
use super::limit::Limit;
use super::measure::{Finding, Measure, STRIDE, Step};
use super::windows::{self, Window};
use super::{Obstacle, ObstacleKind, Question};
use crate::diagnosis::gauge::Gauge;
use crate::diagnosis::reached;
use crate::diagnosis::standing::{LIFT, Standing};
use crate::error::Refusal;
use crate::flood::Context;
use crate::{Agent, BakeError, Level, MeshChecker, Settings};

/// A limit's range is halved this many times, to find the way that needs it eased least.
const HALVINGS: usize = 4;
/// A way is measured from this many radii before it leaves the real map, to as many after.
const ROOM: f32 = 5.0;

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
    /// For each sector's index, whether the start leads to it.
    is_reached: Vec<bool>,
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
            Standing::Unreached(at) => return Ok(Some(Obstacle::at(ObstacleKind::Unreached, at))),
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
            self.solve(&Case { start, goal: goal.position(), closed, is_reached: reached(map, [start.sector()]) });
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

    fn obstacle(&self, Finding { limit, size, at, .. }: Finding) -> Obstacle {
        let sizes = Some([size, limit.range(&self.settings.agent)[0]]);
        Obstacle { sizes, ..Obstacle::at(limit.kind(), self.gauge.in_game(at)) }
    }

    fn solve(&mut self, case: &Case<'_>) -> Obstacle {
        let (windows, mut is_sealed) = self.windows(case);
        let ablest = Limit::ease_all(&self.settings.agent, 1.0);
        for window in &windows {
            if let Some(obstacle) = self.unwalkable_area(case, window) {
                return obstacle;
            }
            // A window with no way at all is passed over at the cost of one bake.
            let is_open = window.bounds.is_none() || self.attempts.way(&ablest, window, case.closed).is_some();
            let found = is_open.then(|| self.by_one_limit(case, window).or_else(|| self.by_all_limits(case, window)));
            if let Some(finding) = found.flatten().or_else(|| self.by_cliff(case, window)) {
                return self.obstacle(finding);
            }
            is_sealed &= self.attempts.way(&ablest, window, case.closed).is_none();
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
        let near: Vec<_> = self.map.sectors().filter(|sector| case.is_reached[sector.id().index()]).collect();
        let island = self.islands.get(known).into_iter().flat_map(Map::sectors);
        let is_far = |sector: &navcore::Sector<'_>| {
            !self.is_reached(case, self.gauge.upright(crate::diagnosis::middle(*sector)))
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
        Some(Obstacle { kind: ObstacleKind::Unwalkable, ..closed_door(map, &route, &names)? })
    }

    /// Of the ways that one eased limit opens, what is on the one that comes nearest to working.
    fn by_one_limit(&mut self, case: &Case<'_>, window: &Window) -> Option<Finding> {
        let agent = &self.settings.agent;
        let findings = Limit::ALL.into_iter().filter_map(|limit| {
            let eased = |value: f32| limit.set(agent.clone(), value);
            let (value, way) =
                least_eased(limit.range(agent), |it| self.attempts.way(&eased(it), window, case.closed))?;
            let measure = Measure::new(self.gauge, agent, &eased(value), self.breach(case, &way));
            measure.first(limit).or_else(|| first_of_any(&measure, agent))
        });
        findings.min_by(|a, b| a.limit.excess(agent, a.size).total_cmp(&b.limit.excess(agent, b.size)))
    }

    /// The first thing on a way that only several eased limits open.
    fn by_all_limits(&mut self, case: &Case<'_>, window: &Window) -> Option<Finding> {
        let agent = &self.settings.agent;
        let mut way = |share: f32| self.attempts.way(&Limit::ease_all(agent, share), window, case.closed);
        let (share, way) = least_eased([0.0, 1.0], &mut way)?;
        first_of_any(&Measure::new(self.gauge, agent, &Limit::ease_all(agent, share), self.breach(case, &way)), agent)
    }

    /// For a goal that is further above or below the start than any limit is eased: what is on a way straight there.
    fn by_cliff(&mut self, case: &Case<'_>, window: &Window) -> Option<Finding> {
        let (agent, ablest) = (&self.settings.agent, Limit::ease_all(&self.settings.agent, 1.0));
        let rise = self.gauge.upright(case.goal).y - self.gauge.upright(case.start.position()).y;
        let limit = if rise > 0.0 { Limit::JumpHeight } else { Limit::Drop };
        let needed = rise.abs() + agent.height;
        if needed <= limit.range(&ablest)[0] {
            return None;
        }
        [agent.clone(), ablest].into_iter().find_map(|base| {
            let climber = limit.set(base, needed);
            let way = self.attempts.way(&climber, window, case.closed)?;
            first_of_any(&Measure::new(self.gauge, agent, &climber, self.breach(case, &way)), agent)
        })
    }

    /// Whether the real agent gets to a point. An eased one walks nearer to walls, so ground a little aside counts.
    fn is_reached(&self, case: &Case<'_>, at: Vec3) -> bool {
        let Agent { radius, step, .. } = self.settings.agent;
        self.map.locate_within(self.gauge.in_game(at), radius).is_ok_and(|near| {
            case.is_reached[near.sector().index()] && (self.gauge.upright(near.position()).y - at.y).abs() <= step
        })
    }

    /// The part of a way where it leaves the real agent's ground for the last time, with all of any leap.
    fn breach<'w>(&self, case: &Case<'_>, way: &'w [Step]) -> &'w [Step] {
        let room = (ROOM / STRIDE) as usize;
        let last = way.iter().rposition(|step| step.is_on_foot && self.is_reached(case, step.at)).unwrap_or(0);
        let before = way[..last].iter().rev().take(room / 2).take_while(|step| step.is_on_foot).count();
        let after = way[last..].iter().enumerate().filter(|(_, step)| step.is_on_foot).nth(2 * room);
        &way[last - before..after.map_or(way.len(), |(count, _)| last + count)]
    }
}

/// A step that the agent could jump is not what stops it.
fn first_of_any(measure: &Measure<'_>, agent: &Agent) -> Option<Finding> {
    let findings = Limit::ALL.into_iter().filter_map(|limit| measure.first(limit));
    findings.min_by_key(|it| (it.limit == Limit::Step && it.size <= agent.jump_height.max(agent.drop), it.order))
}

/// The value nearest to the first of a range at which `attempt` succeeds, and what it gives there.
fn least_eased<T>([mut fails, mut passes]: [f32; 2], mut attempt: impl FnMut(f32) -> Option<T>) -> Option<(f32, T)> {
    let mut outcome = (fails != passes).then(|| attempt(passes)).flatten()?;
    for _ in 0..HALVINGS {
        let middle = (fails + passes) / 2.0;
        match attempt(middle) {
            Some(better) => (passes, outcome) = (middle, better),
            None => fails = middle,
        }
    }
    Some((passes, outcome))
}
