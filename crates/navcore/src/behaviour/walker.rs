//! A unit that plans its own paths and follows them in time.

use super::places::nearest_ground;
use super::{Mover, Status};
use crate::geometry::distance;
use crate::replanner::{Answer, Replanner, Stage};
use crate::{
    BadInput, ChunkId, Event, Filter, Handling, Map, Path, PathBuilder, PathError, PathIterator, Planner, Pose, Route,
    Segment,
};

/// With a cost function, which can close a way unseen, a path is checked this many seconds apart.
const CHECK_SECONDS: f32 = 0.5;

/// A [`Mover`] that follows [paths](Path), through jumps and custom portals.
///
/// It plans again when something closes or is put on its way, and tries again when something opens. If an obstacle lands
/// on it, it walks out by the nearest side.
#[derive(Clone, Debug)]
pub struct Walker {
    path: PathIterator,
    builder: PathBuilder,
    goal: Option<[f32; 3]>,
    plan: Replanner,
    /// The filter's fingerprint when the plan was last checked, and the seconds since.
    fingerprint: Option<u64>,
    unchecked: f32,
    /// Whether it is walking out from under an obstacle or off closed ground, and whether it may do the second.
    is_leaving: bool,
    escapes: bool,
}

impl Walker {
    /// A unit that stands at a point, and walks at `speed` game units a second.
    ///
    /// If the point is off the map, it first walks straight on.
    pub fn new(map: &Map<'_>, position: [f32; 3], speed: f32, builder: PathBuilder) -> Result<Self, BadInput> {
        let path = PathIterator::new(onto_ground(map, position)?, speed)?;
        Ok(Self {
            path,
            builder,
            goal: None,
            plan: Replanner::default(),
            fingerprint: None,
            unchecked: 0.0,
            is_leaving: map.way_out(position)?.is_some(),
            escapes: false,
        })
    }

    /// Puts it somewhere else, as after a push. It walks back onto the map if it must, and plans again.
    pub fn place(&mut self, map: &Map<'_>, position: [f32; 3]) -> Result<(), BadInput> {
        let mut path = PathIterator::new(onto_ground(map, position)?, self.path.speed())?;
        self.path.handling().map_or(Ok(()), |handling| path.set_handling(handling))?;
        self.path = path;
        self.is_leaving = map.way_out(position)?.is_some();
        self.fingerprint = None;
        self.replan();
        Ok(())
    }

    /// Its place on its path: its pose and speed, and what it is waiting for.
    pub fn path(&self) -> &PathIterator {
        &self.path
    }

    /// Changes how fast it walks, as [`PathIterator::set_speed`] does.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), BadInput> {
        self.path.set_speed(speed)
    }

    /// Limits its acceleration, braking and turning, as [`PathIterator::set_handling`] does.
    pub fn set_handling(&mut self, handling: Handling) -> Result<(), BadInput> {
        self.path.set_handling(handling)
    }

    /// Whether it goes as near as it can to a goal that is unreachable or off the map. It is blocked once it is there.
    pub fn set_partial(&mut self, allows_partial: bool) {
        if core::mem::replace(&mut self.plan.allows_partial, allows_partial) != allows_partial && self.goal.is_some() {
            self.replan();
        }
    }

    /// Whether it walks off ground that closes under it. By default it stays, and is blocked.
    pub fn set_escaping(&mut self, escapes: bool) {
        self.escapes = escapes;
        self.fingerprint = None;
    }

    /// Ends the wait that it is in, as [`PathIterator::release`] does.
    pub fn release(&mut self) {
        self.path.release();
    }

    /// How it is getting on. With no goal, it has arrived once it stands.
    pub fn status(&self) -> Status {
        match self.plan.stage() {
            _ if !self.chunks_ahead().is_empty() => Status::Moving,
            Stage::Failed => Status::Blocked,
            Stage::Ready if self.path.has_arrived() && self.plan.is_partial() => Status::Blocked,
            Stage::Ready if self.path.has_arrived() => Status::Arrived,
            _ => Status::Moving,
        }
    }

    /// The chunks that it needs to go on, as [`Route::chunks_ahead`] gives them. It waits for them, and is not blocked.
    pub fn chunks_ahead(&self) -> &[ChunkId] {
        self.plan.chunks_ahead()
    }

    /// Moves it on by a time in seconds. Give it the same planner each time.
    pub fn update(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        seconds: f32,
    ) -> Result<Pose, BadInput> {
        self.update_with(map, filter, planner, seconds, |_| ())
    }

    /// As [`update`](Self::update), and tells `on_event` of all that happens on its path.
    pub fn update_with(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        seconds: f32,
        on_event: impl FnMut(Event),
    ) -> Result<Pose, BadInput> {
        BadInput::check_amount("time step", seconds)?;
        if self.status() == Status::Arrived {
            self.plan.rest();
        }
        self.watch_map(map, filter, seconds)?;
        match self.plan.answer(planner)? {
            Answer::Found(route) => self.set_off(map, route, filter)?,
            Answer::NoWay => self.halt(map, Stage::Failed)?,
            Answer::Pending => {}
        }
        self.watch_filter(map, filter, seconds)?;
        self.plan.tidy(planner);
        let is_getting_clear = self.is_leaving || self.is_off_map(map);
        if is_getting_clear {
            self.path.go_all_the_way();
        } else if self.plan.is_due() {
            match self.goal {
                Some(goal) => self.plan.ask(planner, self.next_stop(), goal, filter),
                None => {
                    self.halt(map, Stage::Ready)?;
                    self.plan.rest();
                }
            }
        }
        self.path.advance_with(seconds, on_event)
    }

    /// Whether it is still on the straight walk onto the ground, the only one that is in no sector.
    fn is_off_map(&self, map: &Map<'_>) -> bool {
        !self.path.has_arrived() && self.path.pose().sector.is_none() && map.locate(self.next_stop()).is_err()
    }

    /// Looks at its way again if the map has changed, and leads it out from under any obstacle.
    fn watch_map(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32) -> Result<(), BadInput> {
        let has_changed = self.plan.watch(map, seconds);
        if !(has_changed || self.is_leaving && self.path.has_arrived()) {
            return Ok(());
        }
        if !self.lead_out(map, filter)? && self.plan.review(self.path.validity(map, filter)) {
            self.halt(map, Stage::Needed)?;
        }
        Ok(())
    }

    /// Sets it on the next stretch of any way out. Returns whether it has a new path.
    fn lead_out(&mut self, map: &Map<'_>, filter: &Filter) -> Result<bool, BadInput> {
        let feet = self.next_stop();
        let mut waypoint = map.way_out(feet)?;
        if self.escapes && waypoint.is_none() {
            waypoint = map.way_out_of_closed(feet, filter)?;
        }
        // A patch may have taken its ground away.
        if waypoint.is_none() && map.changes.is_patched && matches!(map.locate(feet), Err(PathError::OffMap { .. })) {
            waypoint = nearest_ground(map, feet).ok().map(|ground| ground.position());
        }
        let was_leaving = core::mem::replace(&mut self.is_leaving, waypoint.is_some());
        if let Some(waypoint) = waypoint {
            let mut path = Path::new(feet, map.up())?;
            path.push(Segment::line(waypoint))?;
            self.replan();
            self.path.change_course(path)?;
        } else if was_leaving {
            self.halt(map, Stage::Needed)?;
        }
        Ok(was_leaving || self.is_leaving)
    }

    /// Looks at its way again if the filter may have changed.
    fn watch_filter(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32) -> Result<(), BadInput> {
        let fingerprint = filter.fingerprint();
        let is_new = fingerprint != self.fingerprint;
        self.unchecked += seconds;
        if !is_new && (fingerprint.is_some() || self.unchecked < CHECK_SECONDS) {
            return Ok(());
        }
        self.fingerprint = fingerprint;
        self.unchecked = 0.0;
        if self.escapes && self.lead_out(map, filter)? {
            return Ok(());
        }
        if !self.path.is_valid(map, filter) {
            self.halt(map, Stage::Needed)?;
        } else if self.plan.stage() == Stage::Failed || (is_new && self.plan.stage() == Stage::Asked) {
            self.replan();
        } else if self.plan.is_partial() {
            self.plan.retry();
        }
        Ok(())
    }

    fn set_off(&mut self, map: &Map<'_>, route: Route, filter: &Filter) -> Result<(), BadInput> {
        // The map may have changed since the planner ran.
        let is_fresh = route.map != map.identity() || route.is_fresh(&map.tables(), 0);
        let Some(mut route) = (if is_fresh { Some(route) } else { route.relaid(map) }) else {
            return self.halt(map, Stage::Needed);
        };
        let stop = self.path.next_stop();
        let has_moved = |start: [f32; 3]| distance(start, stop.position) > map.meta.cell / 16.0;
        // It has walked on since it asked. If that took it off the new route, it stands and asks again.
        if !self.path.has_arrived() && route.corners().next().is_some_and(has_moved) {
            let here = map.locate(stop.position).ok();
            if !here.is_some_and(|here| route.restart_at(&map.tables(), here.local)) {
                return self.halt(map, Stage::Needed);
            }
        }
        if !route.is_valid(map, filter) {
            return self.halt(map, Stage::Needed);
        }
        let path = self.builder.build_facing(map, &route, stop.heading);
        if path.is_err() {
            self.plan.set_stage(Stage::Failed);
        }
        self.path.change_course(path?)
    }

    fn halt(&mut self, map: &Map<'_>, stage: Stage) -> Result<(), BadInput> {
        self.plan.set_stage(stage);
        self.path.change_course(Path::new(self.next_stop(), map.up())?)
    }

    fn replan(&mut self) {
        self.plan.set_stage(Stage::Needed);
    }
}

impl Mover for Walker {
    fn next_stop(&self) -> [f32; 3] {
        self.path.next_stop().position
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        BadInput::check_place("goal", goal)?;
        if self.goal.replace(goal) != Some(goal) {
            self.replan();
        }
        Ok(self.status())
    }

    fn stop(&mut self) {
        if self.goal.take().is_some() {
            self.plan.forget_chunks();
            self.replan();
        }
    }
}

/// A path from a point to the ground that it stands for, which is empty if it is already there.
fn onto_ground(map: &Map<'_>, position: [f32; 3]) -> Result<Path, BadInput> {
    let ground = nearest_ground(map, position)?.position();
    let way_out = map.way_out(position)?;
    if way_out.is_none() && map.locate(position).is_ok() {
        return Path::new(ground, map.up());
    }
    let mut path = Path::new(position, map.up())?;
    path.push(Segment::line(way_out.unwrap_or(ground)))?;
    Ok(path)
}
