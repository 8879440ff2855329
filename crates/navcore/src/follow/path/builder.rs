//! Turns a route into a path.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::Path;
use super::crossing::{Crossing, Factory, Laying, Leap};
use super::track::{Knot, Track, halfway, heading_between};
use crate::filter::{Flying, LeapTiming};
use crate::geometry::{LocalPoint, Span, Vec2, distance};
use crate::map::{Stamped, Tables};
use crate::route::Trace;
use crate::{BadInput, Filter, Map, PortalId, Route, SectorId};

/// A turn is small enough to make on the move when its cosine is at least this: 70 degrees.
const GENTLE: f32 = 0.34;
/// A turn on the move takes at least this fraction of the time of one on the spot.
const ON_THE_MOVE: f32 = 0.5;
/// Few straight lines have more points than this, so the list of them seldom has to grow.
const USUAL_LINE_POINTS: usize = 32;

/// How one kind of unit moves: it turns [routes](Route) into [paths](Path). Values are checked when it builds.
#[derive(Clone)]
pub struct PathBuilder {
    pub(super) turning_radius: Option<f32>,
    margin: Option<f32>,
    half_turn: Option<f32>,
    pub(crate) flying: Flying,
    /// Each after the action that it is for.
    pub(super) factories: Vec<(String, Arc<Factory>)>,
}

/// All of a builder but its factories. Every later version reads this from a save, so its layout never changes.
#[derive(Clone, Copy)]
pub(crate) struct BuilderSettings {
    turning_radius: Option<f32>,
    margin: Option<f32>,
    half_turn: Option<f32>,
    gravity: Option<f32>,
    landing: f32,
    is_at_a_run: bool,
}

crate::saved!(BuilderSettings { turning_radius, margin, half_turn, gravity, landing, is_at_a_run });

impl PathBuilder {
    pub(crate) fn settings(&self) -> BuilderSettings {
        let Self { turning_radius, margin, half_turn, flying: Flying { gravity, landing, is_at_a_run }, .. } = *self;
        BuilderSettings { turning_radius, margin, half_turn, gravity, landing, is_at_a_run }
    }

    pub(crate) fn with_settings(self, settings: BuilderSettings) -> Result<Self, BadInput> {
        let BuilderSettings { turning_radius, margin, half_turn, gravity, landing, is_at_a_run } = settings;
        let flying = Flying { gravity, landing, is_at_a_run };
        flying.check().map(|()| Self { turning_radius, margin, half_turn, flying, ..self })
    }

    /// The actions that it has factories for.
    pub(crate) fn actions(&self) -> impl Iterator<Item = &str> {
        self.factories.iter().map(|(action, _)| action.as_str())
    }

    /// The last to be given has the say.
    pub(super) fn factory_for(&self, action: &str) -> Option<&Factory> {
        self.factories.iter().rfind(|(own, _)| own == action).map(|(_, factory)| &**factory)
    }
}

impl Default for PathBuilder {
    fn default() -> Self {
        let flying = Flying { gravity: None, landing: 0.15, is_at_a_run: false };
        Self { turning_radius: None, margin: None, half_turn: None, flying, factories: Vec::new() }
    }
}

impl PathBuilder {
    /// Makes linear paths: straight lines, with a sudden change of heading at each corner.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes curved paths, with a heading that never jumps. See [`Route::curve`].
    #[must_use]
    pub fn turning_radius(self, radius: f32) -> Self {
        Self { turning_radius: Some(radius), ..self }
    }

    /// Keeps this much further from walls than the agent must, where there is room. See [`Route::keep_margin`].
    #[must_use]
    pub fn margin(self, margin: f32) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// Turns on the spot where the way bends sharply, taking this many seconds to face about.
    ///
    /// By default a curved path takes 0.4 s, and a linear one does not stop to turn. In a tight curve, a unit slows so
    /// that it turns at most twice as fast as this.
    #[must_use]
    pub fn half_turn(self, seconds: f32) -> Self {
        Self { half_turn: Some(seconds), ..self }
    }

    /// Sets how long jumps take, in game units per second squared. The default is the Earth's, for an agent 1.8 m tall.
    #[must_use]
    pub fn gravity(self, gravity: f32) -> Self {
        Self { flying: Flying { gravity: Some(gravity), ..self.flying }, ..self }
    }

    /// The pause after each jump or drop, in seconds. Default 0.15.
    #[must_use]
    pub fn landing(self, seconds: f32) -> Self {
        Self { flying: Flying { landing: seconds, ..self.flying }, ..self }
    }

    /// Makes a unit carry its speed through jumps and drops. A curved path also lines up for each, where there is room.
    ///
    /// The arc stays the same, and is flown up to one and a half times as fast as gravity would have it. There is no pause
    /// on landing, unless the fall is more than the agent's height.
    #[must_use]
    pub fn jumps_at_a_run(self, is_at_a_run: bool) -> Self {
        Self { flying: Flying { is_at_a_run, ..self.flying }, ..self }
    }

    /// Lets the game add the segments for each custom portal with this action.
    ///
    /// If they end short of [`Crossing::to`], the unit walks the rest. It finishes them all before changing course.
    /// If this builder turns on the spot, it adds a turn wherever they change heading at once.
    /// With no factory, `teleport` takes no time, and any other action is a straight move with [`Hint::Portal`](crate::Hint::Portal).
    #[must_use]
    pub fn on_action(
        mut self,
        action: impl Into<String>,
        factory: impl Fn(&Crossing<'_>, &mut Path) -> Result<(), BadInput> + Send + Sync + 'static,
    ) -> Self {
        self.factories.push((action.into(), Arc::new(factory)));
        self
    }

    /// The path along a route. A route that is empty, is from another map or has been blocked is an error.
    pub fn build(&self, map: &Map<'_>, route: &Route) -> Result<Path, BadInput> {
        self.build_from(map, route, None)
    }

    /// As [`build`](Self::build), for a unit that starts out facing along `heading`.
    pub fn build_facing(&self, map: &Map<'_>, route: &Route, heading: [f32; 3]) -> Result<Path, BadInput> {
        BadInput::check_point("heading", heading)?;
        self.build_from(map, route, Some(heading))
    }

    fn build_from(&self, map: &Map<'_>, route: &Route, facing: Option<[f32; 3]>) -> Result<Path, BadInput> {
        let mut reshaped = route.relaid_if_stale(map)?;
        if self.margin.is_some() || self.turning_radius.is_some() {
            reshaped = Some(self.reshape(reshaped.as_ref().unwrap_or(route), map, facing)?);
        }
        let route = reshaped.as_ref().unwrap_or(route);
        let start = route.corners().next().ok_or(BadInput::Empty("route"))?;
        let facing = facing.and_then(|facing| map.up().horizontal(facing).unit());
        let laying = self.begin(map, start, facing, route.is_curved)?;
        let line = Vec::with_capacity(USUAL_LINE_POINTS);
        RouteLayer { laying, route, line, track: Track::default(), straight: 0.0 }.lay()
    }

    pub(super) fn begin<'a>(
        &'a self,
        map: &'a Map<'a>,
        start: [f32; 3],
        facing: Option<Vec2>,
        is_curved: bool,
    ) -> Result<Laying<'a>, BadInput> {
        const HALF_TURN: f32 = 0.4;
        let mut path = Path::new(start, map.up())?;
        path.start.heading = facing.unwrap_or(path.start.heading);
        let half_turn = self.half_turn.or(is_curved.then_some(HALF_TURN));
        Ok(Laying { builder: self, map, path, half_turn, facing, seat: 0 })
    }

    fn reshape(&self, route: &Route, map: &Map<'_>, facing: Option<[f32; 3]>) -> Result<Route, BadInput> {
        let mut route = route.clone();
        if let Some(margin) = self.margin {
            route.keep_margin(map, margin)?;
        }
        if let Some(radius) = self.turning_radius {
            route.curve_with(map, radius, facing, self.flying.is_at_a_run)?;
        }
        Ok(route)
    }
}

impl Filter {
    /// Prices each jump and drop by the time that it takes: as the distance that a unit of this `speed` walks meanwhile.
    ///
    /// The time is that of a path from `builder`, with its pause on landing. A leap never costs less than it was baked
    /// to. Fails if the speed, or the builder's gravity or landing, is out of range.
    pub fn time_leaps(&mut self, builder: &PathBuilder, speed: f32) -> Result<&mut Self, BadInput> {
        BadInput::check_size("speed", speed)?;
        builder.flying.check()?;
        self.leap_timing = Some(LeapTiming { flying: builder.flying, speed });
        Ok(self)
    }
}

/// A path on its way from a route.
struct RouteLayer<'a> {
    laying: Laying<'a>,
    route: &'a Route,
    /// The straight line from the last corner, without its start.
    line: Vec<LinePoint>,
    /// The walk that is not yet a segment, and how far along it the last straight began.
    track: Track,
    straight: f32,
}

/// A point where a straight line changes slope or sector.
#[derive(Clone, Copy)]
struct LinePoint {
    point: LocalPoint,
    /// The sector on the way here, and the portal that is crossed here.
    sector: Stamped<SectorId>,
    portal: Option<PortalId>,
}

impl RouteLayer<'_> {
    fn lay(mut self) -> Result<Path, BadInput> {
        let route = self.route;
        let tables = self.laying.map.tables();
        if !route.is_curved {
            // Each straight line is a segment. A leap is at most three: a step off, a flight and a landing.
            let leaps = route.corners.iter().filter(|corner| corner.takes_off).count();
            self.laying.path.segments = Vec::with_capacity(route.corners.len() - 1 + 2 * leaps);
        }
        let mut outcome = Ok(());
        route.walks(|stage, walk, corner| {
            let ends_on_border = corner.is_none_or(|corner| route.corners[corner].on_border);
            self.extend_line(&tables, stage, walk, ends_on_border);
            if let Some(corner) = corner.filter(|_| outcome.is_ok()) {
                outcome = self.reach(corner);
                self.line.clear();
            }
        });
        outcome?;
        self.end_walk();
        Ok(self.laying.path)
    }

    /// Adds the part of the line that is in one stage of the route.
    fn extend_line(&mut self, tables: &Tables<'_>, stage: usize, walk: Span, ends_on_border: bool) {
        let stage = &self.route.corridor[stage];
        let sector = tables.stamped_sector(stage.sector);
        let ground = tables.ground(stage.sector);
        let keep = |point| self.line.push(LinePoint { point, sector, portal: None });
        let end = Trace::across(self.laying.map, &ground, walk, keep);
        // A traced height may be a rounding away from the route's own, which a goal or a take-off must match.
        let point = if ends_on_border { end } else { ground.lift(walk.to) };
        let portal = stage.exit.filter(|_| ends_on_border).map(|exit| exit.link.portal());
        self.line.push(LinePoint { point, sector, portal });
    }

    /// Adds the straight line to a corner, and the leap from there if there is one.
    fn reach(&mut self, corner: usize) -> Result<(), BadInput> {
        let from = self.route.corners[corner - 1].point.at;
        let to = self.route.corners[corner].point.at;
        // A sliver of a line has no heading worth turning to. Far from the origin, a unit could not even move along it.
        let map = self.laying.map;
        let start = map.frame.game(LocalPoint::new(from, 0.0));
        let end = map.frame.game(LocalPoint::new(to, 0.0));
        let is_sliver = from.distance(to) <= map.tick || heading_between(start, end, map.up()).is_none();
        if let Some(heading) = (to - from).unit().filter(|_| !is_sliver) {
            self.turn_to(heading, from)?;
        }
        if self.track.knots.is_empty() {
            self.track.knots = Vec::with_capacity(1 + self.line.len());
            self.track.push(self.laying.path.end(), Some(self.line[0].sector));
        }
        let mut last = self.track.knots[self.track.knots.len() - 1];
        self.track.knots.extend(self.line.iter().map(|next| {
            let position = map.frame.game(next.point);
            let distance = last.distance + distance(last.position, position);
            last = Knot { position, distance, sector: Some(next.sector), portal: next.portal };
            last
        }));
        if self.route.corners[corner].takes_off { self.leap(corner) } else { Ok(()) }
    }

    /// The length of the line over the ground, given its start.
    fn line_length(&self, from: Vec2) -> f32 {
        let map = self.laying.map;
        let mut last = map.frame.game(map.tables().lift(self.line[0].sector.id, from));
        let positions = self.line.iter().map(|next| map.frame.game(next.point));
        positions.map(|next| distance(core::mem::replace(&mut last, next), next)).sum()
    }

    /// Gets ready to go along the line, which starts at `from`: by turning on the move, on the spot, or at once.
    fn turn_to(&mut self, heading: Vec2, from: Vec2) -> Result<(), BadInput> {
        let before = self.laying.facing.replace(heading).unwrap_or(heading);
        let here = self.track.length();
        if self.route.is_curved && before.dot(heading) >= GENTLE {
            // The turn is spread over a little of each line. Where there is none behind, it all comes after.
            let behind = here - self.straight;
            let radius = self.laying.map.meta.radius;
            let at_corner = if behind > 0.0 { halfway(before, heading) } else { before };
            let blend = [
                (here - radius.min(behind / 2.0), before),
                (here, at_corner),
                (here + radius.min(self.line_length(from) / 2.0), heading),
            ];
            self.track.headings.to_mut().extend(blend);
            self.straight = here;
            return Ok(());
        }
        self.end_walk();
        self.laying.turn_on_the_spot([before, heading], Some(self.line[0].sector))?;
        self.track.turn_at((0.0, heading));
        Ok(())
    }

    fn end_walk(&mut self) {
        let mut track = core::mem::take(&mut self.track);
        self.straight = 0.0;
        if track.length() == 0.0 && track.knots.iter().all(|knot| knot.portal.is_none()) {
            return;
        }
        if track.headings.is_empty() {
            track.turn_at((0.0, self.laying.path.stance_before(self.laying.path.segments.len()).heading));
        }
        track.half_turn = self.laying.half_turn.unwrap_or(0.0) * ON_THE_MOVE;
        self.laying.push_walk(track);
    }

    /// Adds the jump, drop or custom portal that takes off at a corner.
    fn leap(&mut self, corner: usize) -> Result<(), BadInput> {
        let Some(exit) = self.route.corridor[self.route.corners[corner].stage].exit else { return Ok(()) };
        let map = self.laying.map;
        let leap = Leap::new(&map.tables(), exit.link.portal());
        let to = map.frame.game(self.route.corners[corner + 1].point);
        if self.laying.builder.flying.is_at_a_run && self.route.is_curved && !leap.is_custom {
            self.line_up(to);
        }
        self.end_walk();
        self.laying.cross(&leap, to)
    }

    /// Ends the walk facing a landing, if that is a gentle turn.
    fn line_up(&mut self, landing: [f32; 3]) -> Option<()> {
        let map = self.laying.map;
        let before = self.laying.facing?;
        let toward = heading_between(self.track.knots.last()?.position, landing, map.up())?;
        let here = self.track.length();
        if here > self.straight && before.dot(toward) >= GENTLE {
            self.track.turn_at((here - map.meta.radius.min((here - self.straight) / 2.0), before));
            self.track.turn_at((here, toward));
            self.laying.facing = Some(toward);
        }
        Some(())
    }
}

impl fmt::Debug for PathBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PathBuilder").field("turning_radius", &self.turning_radius).finish_non_exhaustive()
    }
}
