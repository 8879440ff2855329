//! Turns a route into a path.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::segment::{Kind, Segment};
use super::track::{Track, half_turns, halfway, heading_between};
use super::{Hint, Path};
use crate::format::{DROP, NONE, TELEPORT};
use crate::geometry::{Vec2, between};
use crate::map::Stamped;
use crate::route::Trace;
use crate::{BadInput, Map, Portal, Route, SectorId};

/// The default gravity, in agent heights per second squared: 9.81 m/s² for a person of 1.8 m.
const GRAVITY: f32 = 5.45;

/// Two headings are as good as the same when their cosine is at least this: a quarter of a degree.
const ALIGNED: f32 = 0.99999;
/// A turn is small enough to make on the move when its cosine is at least this: 70 degrees.
const GENTLE: f32 = 0.34;

type Curve = fn(&Route, &Map<'_>, f32, Option<[f32; 3]>) -> Result<Route, BadInput>;
type Factory = dyn Fn(&Crossing<'_>, &mut Path) -> Result<(), BadInput> + Send + Sync;

/// A custom portal that a path is about to take, as a [factory](PathBuilder::on_action) is told of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Crossing<'m> {
    /// The portal, with its name and data.
    pub portal: Portal<'m>,
    /// Where it is entered, which is where the path so far ends.
    pub from: [f32; 3],
    /// Where it is left.
    pub to: [f32; 3],
}

/// How one kind of unit moves: it turns [routes](Route) into [paths](Path). Values are checked when it builds.
#[derive(Clone)]
pub struct PathBuilder {
    /// With the function that curves a route, so that a game with no curves does not link it.
    turning_radius: Option<(f32, Curve)>,
    half_turn: Option<f32>,
    gravity: Option<f32>,
    landing: f32,
    factories: Vec<(String, Arc<Factory>)>,
}

impl Default for PathBuilder {
    fn default() -> Self {
        Self { turning_radius: None, half_turn: None, gravity: None, landing: 0.15, factories: Vec::new() }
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
        let curve: Curve = |route, map, radius, facing| {
            let mut curved = route.clone();
            curved.curve(map, radius, facing).map(|()| curved)
        };
        Self { turning_radius: Some((radius, curve)), ..self }
    }

    /// Turns on the spot where the way bends sharply, taking this many seconds to face about.
    ///
    /// By default a curved path takes 0.4 s, and a linear one does not stop to turn.
    #[must_use]
    pub fn half_turn(self, seconds: f32) -> Self {
        Self { half_turn: Some(seconds), ..self }
    }

    /// Sets how long jumps take, in game units per second squared. The default is the Earth's, for an agent 1.8 m tall.
    #[must_use]
    pub fn gravity(self, gravity: f32) -> Self {
        Self { gravity: Some(gravity), ..self }
    }

    /// The pause after each jump or drop, in seconds. Default 0.15.
    #[must_use]
    pub fn landing(self, seconds: f32) -> Self {
        Self { landing: seconds, ..self }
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
        const HALF_TURN: f32 = 0.4;
        let route = &*route.on(map)?;
        let curved = self.turning_radius.map(|(radius, curve)| curve(route, map, radius, facing)).transpose()?;
        let route = curved.as_ref().unwrap_or(route);
        let mut path = Path::new(route.corners().next().ok_or(BadInput::Empty("route"))?, map.up())?;
        let facing = facing.and_then(|facing| map.up().horizontal(facing).unit());
        path.start.heading = facing.unwrap_or(path.start.heading);
        let half_turn = self.half_turn.or(route.is_curved.then_some(HALF_TURN));
        let layer =
            Layer { builder: self, map, route, path, half_turn, facing, track: Track::default(), straight: 0.0 };
        layer.lay()
    }
}

/// A path on its way from a route.
struct Layer<'a> {
    builder: &'a PathBuilder,
    map: &'a Map<'a>,
    route: &'a Route,
    path: Path,
    half_turn: Option<f32>,
    /// The heading so far, unless the unit may set off any way.
    facing: Option<Vec2>,
    /// The walk that is not yet a segment, and how far along it the last straight began.
    track: Track,
    straight: f32,
}

impl Layer<'_> {
    fn lay(mut self) -> Result<Path, BadInput> {
        let map = self.map;
        let route = self.route;
        let tables = self.map.tables();
        let mut trace = Trace::new(map);
        let mut line = Track::default();
        let mut outcome = Ok(());
        route.walks(|index, walk, corner| {
            let passage = route.corridor[index];
            trace.follow(&tables.ground(passage.sector), walk);
            let points = trace.finish().map(|point| map.frame.game(point));
            points
                .skip(usize::from(!line.knots.is_empty()))
                .for_each(|point| line.push(point, Some(tables.stamped_sector(passage.sector))));
            if corner.is_none_or(|corner| route.corners[corner].on_border)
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
        Ok(self.path)
    }

    /// Adds the straight line to a corner, and the leap from there if there is one.
    fn reach(&mut self, corner: usize, line: &Track) -> Result<(), BadInput> {
        let [from, to] = [corner - 1, corner].map(|corner| self.route.corners[corner].point.at);
        // A sliver of a line has no heading worth turning to.
        let heading = (to - from).unit().filter(|_| from.distance(to) > self.map.tables().tick);
        if let Some(heading) = heading {
            self.turn_to(heading, line.length(), line.knots[0].sector)?;
        }
        if self.track.knots.is_empty() {
            self.track.push(self.path.end(), line.knots[0].sector);
        }
        for knot in &line.knots[1..] {
            self.track.push(knot.position, knot.sector);
            self.track.knots.last_mut().into_iter().for_each(|last| last.portal = knot.portal);
        }
        if self.route.corners[corner].takes_off { self.leap(corner) } else { Ok(()) }
    }

    /// Gets ready to go straight along `heading` for `length`: by turning on the move, on the spot, or at once.
    fn turn_to(&mut self, heading: Vec2, length: f32, sector: Option<Stamped<SectorId>>) -> Result<(), BadInput> {
        let before = self.facing.replace(heading).unwrap_or(heading);
        let here = self.track.length();
        if self.route.is_curved && before.dot(heading) >= GENTLE {
            // The turn is spread over a little of each line. Where there is none behind, it all comes after.
            let behind = here - self.straight;
            let radius = self.map.meta.radius;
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
        self.turn_on_the_spot([before, heading], sector)?;
        self.track.headings.push((0.0, heading));
        Ok(())
    }

    fn turn_on_the_spot(&mut self, [from, to]: [Vec2; 2], sector: Option<Stamped<SectorId>>) -> Result<(), BadInput> {
        match self.half_turn.filter(|_| from != to) {
            Some(seconds) => self.push(Segment::turn(self.map.up().level(to), seconds * half_turns(from, to)), sector),
            None => Ok(()),
        }
    }

    fn end_walk(&mut self) -> Result<(), BadInput> {
        let mut track = core::mem::take(&mut self.track);
        self.straight = 0.0;
        if track.length() == 0.0 && track.knots.iter().all(|knot| knot.portal.is_none()) {
            return Ok(());
        }
        if track.headings.is_empty() {
            track.headings.push((0.0, self.path.stance_before(self.path.segments.len()).heading));
        }
        let sector = track.knots[0].sector;
        self.push(Segment { track, ..Segment::new(Kind::Laid(Hint::Walk)) }, sector)
    }

    fn push(&mut self, segment: Segment, sector: Option<Stamped<SectorId>>) -> Result<(), BadInput> {
        self.path.push(Segment { sector, map: Some(self.map.identity()), ..segment }).map(drop)
    }

    /// Puts a turn before each segment from `first` on that sets off another way than the unit faces.
    fn turn_between(&mut self, first: usize, sector: Option<Stamped<SectorId>>) -> Result<(), BadInput> {
        for segment in self.path.segments.split_off(first.min(self.path.segments.len())) {
            let count = self.path.segments.len();
            let facing = if count == 0 { self.facing } else { Some(self.path.stance_before(count).heading) };
            let heading = segment.first_heading(self.path.up);
            if let Some(facing) = facing.filter(|facing| facing.dot(heading) < ALIGNED) {
                self.turn_on_the_spot([facing, heading], sector)?;
            }
            self.path.push(segment)?;
        }
        Ok(())
    }

    /// Adds the jump, drop or custom portal that takes off at a corner.
    fn leap(&mut self, corner: usize) -> Result<(), BadInput> {
        let map = self.map;
        let up = self.map.up();
        let passage = self.route.corridor[self.route.corners[corner].passage];
        let Some(portal) = passage.exit.map(|exit| Portal { map, id: exit.link.portal() }) else { return Ok(()) };
        self.end_walk()?;
        let leap = map.tables().leap(portal.id);
        let [leaves, enters] = [leap.leaves(), leap.enters()].map(|sector| Some(map.tables().stamped_sector(sector)));
        let stamped = Some(map.tables().stamped_portal(portal.id));
        let from = self.path.end();
        let to = map.frame.game(self.route.corners[corner + 1].point);
        let factory =
            self.builder.factories.iter().rev().find(|(action, _)| leap.name != NONE && action == portal.action());
        let toward = heading_between(from, to, up).filter(|_| factory.is_none() && portal.action() != TELEPORT);
        if let Some(turn) = self.facing.zip(toward) {
            self.turn_on_the_spot(turn.into(), leaves)?;
        }
        let first = self.path.segments.len();
        let straight = |hint: Hint| Segment::new(Kind::Line { via: None, to, hint });
        match factory {
            Some((_, factory)) => factory(&Crossing { portal, from, to }, &mut self.path)?,
            None if leap.name == NONE => {
                let gravity = self.builder.gravity.unwrap_or(GRAVITY * map.meta.height);
                let is_drop = u32::from(leap.action) == DROP;
                let step_off = map.tables().step_off(portal.id);
                if step_off > 0.0 {
                    let [start, end] = [from, to].map(|end| up.to_y_up(end));
                    let brink = between(start, [end[0], start[1], end[2]], step_off);
                    self.path.push(Segment::line(up.from_y_up(brink)))?;
                }
                self.path.push(Segment::new(Kind::Flight { to, clearance: leap.clearance, gravity, is_drop }))?;
            }
            None if portal.action() == TELEPORT => _ = self.path.push(Segment::teleport(to))?,
            None => _ = self.path.push(straight(Hint::Portal(portal.id())))?,
        }
        if self.path.end() != to {
            self.path.push(straight(Hint::Walk))?;
        }
        if factory.is_some() && self.half_turn.is_some() {
            self.turn_between(first, leaves)?;
        }
        // The crossing ends with a pause on the far side, if only one of no length.
        let pause = if leap.name == NONE { Segment::land(self.builder.landing) } else { Segment::wait(0.0) };
        for segment in self.path.segments.iter_mut().skip(first) {
            segment.sector = leaves;
            segment.is_binding = true;
            segment.leap = stamped;
            segment.map = Some(map.identity());
            segment.track.knots.iter_mut().for_each(|knot| knot.sector = leaves);
        }
        self.push(Segment { portal: Some(portal.id), leap: stamped, is_binding: true, ..pause }, enters)?;
        self.facing = Some(self.path.stance_before(self.path.segments.len()).heading);
        Ok(())
    }
}

impl fmt::Debug for PathBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PathBuilder")
            .field("turning_radius", &self.turning_radius.map(|(radius, _)| radius))
            .finish_non_exhaustive()
    }
}
