//! Turns a route into a path.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::crossing::{Crossing, Factory, ForAction, Laying, Leap};
use super::segment::{Kind, Segment};
use super::track::{Track, halfway, heading_between};
use super::{Flying, Hint, Path};
use crate::geometry::{LocalPoint, Vec2};
use crate::map::Stamped;
use crate::route::Trace;
use crate::trusted::Items;
use crate::{BadInput, Map, Route, SectorId};

/// A turn is small enough to make on the move when its cosine is at least this: 70 degrees.
const GENTLE: f32 = 0.34;
/// A turn on the move takes at least this fraction of the time of one on the spot.
const ON_THE_MOVE: f32 = 0.5;

type Reshape = fn(&PathBuilder, &Route, &Map<'_>, Option<[f32; 3]>) -> Result<Route, BadInput>;

/// How one kind of unit moves: it turns [routes](Route) into [paths](Path). Values are checked when it builds.
#[derive(Clone)]
pub struct PathBuilder {
    pub(super) turning_radius: Option<f32>,
    margin: Option<f32>,
    /// Applies those two. It is held as a function, so that a game with neither does not link it.
    reshape: Option<Reshape>,
    half_turn: Option<f32>,
    pub(crate) flying: Flying,
    pub(super) factories: Vec<Arc<dyn Factory>>,
}

impl Default for PathBuilder {
    fn default() -> Self {
        let flying = Flying { gravity: None, landing: 0.15, is_at_a_run: false };
        Self { turning_radius: None, margin: None, reshape: None, half_turn: None, flying, factories: Vec::new() }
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
        Self { turning_radius: Some(radius), reshape: Some(Self::reshape), ..self }
    }

    /// Keeps this much further from walls than the agent must, where there is room. See [`Route::keep_margin`].
    #[must_use]
    pub fn margin(self, margin: f32) -> Self {
        Self { margin: Some(margin), reshape: Some(Self::reshape), ..self }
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
    /// With no factory, `teleport` takes no time, and any other action is a straight move with [`Hint::Portal`].
    #[must_use]
    pub fn on_action(
        mut self,
        action: impl Into<String>,
        factory: impl Fn(&Crossing<'_>, &mut Path) -> Result<(), BadInput> + Send + Sync + 'static,
    ) -> Self {
        self.factories.push(Arc::new(ForAction { action: action.into(), factory }));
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
        if let Some(reshape) = self.reshape {
            reshaped = Some(reshape(self, reshaped.as_ref().unwrap_or(route), map, facing)?);
        }
        let route = reshaped.as_ref().unwrap_or(route);
        let start = route.corners().next().ok_or(BadInput::Empty("route"))?;
        let facing = facing.and_then(|facing| map.up().horizontal(facing).unit());
        let laying = self.begin(map, start, facing, route.is_curved)?;
        RouteLayer { laying, route, track: Track::default(), straight: 0.0 }.lay()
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

/// A path on its way from a route.
struct RouteLayer<'a> {
    laying: Laying<'a>,
    route: &'a Route,
    /// The walk that is not yet a segment, and how far along it the last straight began.
    track: Track,
    straight: f32,
}

impl RouteLayer<'_> {
    #[inline(never)]
    fn lay(mut self) -> Result<Path, BadInput> {
        let map = self.laying.map;
        let route = self.route;
        let tables = self.laying.map.tables();
        let mut trace = Trace::new(map);
        let mut line = Track::default();
        let mut outcome = Ok(());
        route.walks(|index, walk, corner| {
            let passage = route.corridor.item(index);
            trace.follow(&tables.ground(passage.sector), walk);
            let points = trace.finish().map(|point| map.frame.game(point));
            points
                .skip(usize::from(!line.knots.is_empty()))
                .for_each(|point| line.push(point, Some(tables.stamped_sector(passage.sector))));
            if corner.is_none_or(|corner| route.corners.item(corner).on_border)
                && let (Some(knot), Some(exit)) = (line.knots.last_mut(), passage.exit)
            {
                knot.portal = Some(exit.link.portal());
            }
            if let Some(corner) = corner.filter(|_| outcome.is_ok()) {
                outcome = self.reach(corner, &line);
                line.knots.clear();
            }
        });
        outcome?;
        self.end_walk()?;
        Ok(self.laying.path)
    }

    /// Adds the straight line to a corner, and the leap from there if there is one.
    #[inline(never)]
    fn reach(&mut self, corner: usize, line: &Track) -> Result<(), BadInput> {
        let [from, to] = [corner - 1, corner].map(|corner| self.route.corners.item(corner).point.at);
        // A sliver of a line has no heading worth turning to. Far from the origin, a unit could not even move along it.
        let map = self.laying.map;
        let [start, end] = [from, to].map(|at| map.frame.game(LocalPoint::new(at, 0.0)));
        let is_sliver = from.distance(to) <= map.tick || heading_between(start, end, map.up()).is_none();
        let heading = (to - from).unit().filter(|_| !is_sliver);
        if let Some(heading) = heading {
            self.turn_to(heading, line.length(), line.knots.item(0).sector)?;
        }
        if self.track.knots.is_empty() {
            self.track.push(self.laying.path.end(), line.knots.item(0).sector);
        }
        for knot in line.knots.iter().skip(1) {
            self.track.push(knot.position, knot.sector);
            self.track.knots.last_mut().into_iter().for_each(|last| last.portal = knot.portal);
        }
        if self.route.corners.item(corner).takes_off { self.leap(corner) } else { Ok(()) }
    }

    /// Gets ready to go straight along `heading` for `length`: by turning on the move, on the spot, or at once.
    fn turn_to(&mut self, heading: Vec2, length: f32, sector: Option<Stamped<SectorId>>) -> Result<(), BadInput> {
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
                (here + radius.min(length / 2.0), heading),
            ];
            self.track.headings.extend(blend);
            self.straight = here;
            return Ok(());
        }
        self.end_walk()?;
        self.laying.turn_on_the_spot([before, heading], sector)?;
        self.track.turn_at((0.0, heading));
        Ok(())
    }

    fn end_walk(&mut self) -> Result<(), BadInput> {
        let mut track = core::mem::take(&mut self.track);
        self.straight = 0.0;
        if track.length() == 0.0 && track.knots.iter().all(|knot| knot.portal.is_none()) {
            return Ok(());
        }
        if track.headings.is_empty() {
            track.turn_at((0.0, self.laying.path.stance_before(self.laying.path.segments.len()).heading));
        }
        track.half_turn = self.laying.half_turn.unwrap_or(0.0) * ON_THE_MOVE;
        let sector = track.knots.item(0).sector;
        self.laying.push(Segment { track, ..Segment::new(Kind::Laid(Hint::Walk)) }, sector)
    }

    /// Adds the jump, drop or custom portal that takes off at a corner.
    fn leap(&mut self, corner: usize) -> Result<(), BadInput> {
        let Some(exit) = self.route.corridor.item(self.route.corners.item(corner).passage).exit else { return Ok(()) };
        let map = self.laying.map;
        let leap = Leap::new(&map.tables(), exit.link.portal());
        let to = map.frame.game(self.route.corners.item(corner + 1).point);
        if self.laying.builder.flying.is_at_a_run && self.route.is_curved && !leap.is_custom {
            self.line_up(to);
        }
        self.end_walk()?;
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
