//! Rounds a route's corners.
//!
//! A taut line touches what it goes round, so a curve cannot cut its corners. It swings wide instead, like a belt over
//! wheels: each wheel just holds some corners, and shrinks until the belt stays on the sectors.

use alloc::vec::Vec;

use super::{Corner, Exit, Route, Stage};
use crate::format::NONE;
use crate::geometry::{Span, Vec2, sqrt};
use crate::map::{Link, Stamp, Tables};
use crate::{BadInput, Map, SectorId};

/// An arc is chords, and the cosine of the turn from one to the next is at least this: 12 degrees.
const CHORD_TURN: f32 = 0.978;
/// A wheel holds its corners within this fraction of its radius, which keeps them inside the chords.
const HUB: f32 = 0.99;
/// What a wheel that does not fit is shrunk by.
const SHRINK: f32 = 0.7;
/// A wheel smaller than this many cells is a plain corner.
const LEAST_CELLS: f32 = 0.2;

impl Route {
    /// Rounds the corners to a turning radius, in game units, or to a smaller one where there is no room.
    ///
    /// With `facing`, the curve sets off in that direction. It stays on the sectors, and enters no named area that the
    /// route did not. A corner with no room at all stays as it is. Curving a route a second time does nothing.
    pub fn curve(&mut self, map: &Map<'_>, radius: f32, facing: Option<[f32; 3]>) -> Result<(), BadInput> {
        self.curve_with(map, radius, facing, false)
    }

    /// If it `lines_up`, it also comes to each jump, and leaves it, in line with the flight.
    pub(crate) fn curve_with(
        &mut self,
        map: &Map<'_>,
        radius: f32,
        facing: Option<[f32; 3]>,
        lines_up: bool,
    ) -> Result<(), BadInput> {
        self.check_map(map)?;
        BadInput::check_amount("turning radius", radius)?;
        facing.map_or(Ok(()), |facing| BadInput::check_point("facing", facing))?;
        if let Some(relaid) = self.relaid_if_stale(map)? {
            *self = relaid;
        }
        if core::mem::replace(&mut self.is_curved, true) {
            return Ok(());
        }
        let mut belt = Belt::new(map, self);
        let mut facing = facing.and_then(|facing| map.up().horizontal(facing).unit());
        for walk in self.corners.split_inclusive(|corner| corner.takes_off) {
            let longest = walk.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum::<f32>();
            let flight = walk.last().filter(|_| lines_up).and_then(|end| self.flight_from(&belt.tables, end));
            if belt.lay(&self.corridor, walk, radius.min(longest), [facing, flight]).is_none() {
                return Ok(());
            }
            facing = flight;
        }
        belt.replace(self);
        Ok(())
    }

    /// The heading of the jump or drop that takes off where a walk ends.
    fn flight_from(&self, tables: &Tables<'_>, end: &Corner) -> Option<Vec2> {
        let Stage { exit, landing, .. } = self.corridor[end.stage];
        (landing? - end.point.at)
            .unit()
            .filter(|_| exit.is_some_and(|exit| tables.leap(exit.link.portal()).name == NONE))
    }
}

/// A circle that the line goes round.
#[derive(Clone, Copy)]
struct Wheel {
    centre: Vec2,
    /// Positive for a turn to the left.
    radius: f32,
    /// The first and last corners that it stands for.
    corners: [usize; 2],
}

impl Wheel {
    fn rim(&self, heading: Vec2) -> Vec2 {
        self.centre - heading.left() * self.radius
    }

    /// The heading of the straight line from this wheel to the next.
    fn tangent(&self, next: &Self) -> Option<Vec2> {
        let apart = next.centre - self.centre;
        let offset = next.radius - self.radius;
        (apart * sqrt(apart.length_squared() - offset * offset) - apart.left() * offset).unit()
    }

    /// The wheel for the corners of a walk from `first` on. The walk's ends are wheels of no size.
    fn holding(walk: &[Corner], radii: &[f32], first: usize, slack: f32) -> Self {
        let at = |corner: usize| walk[corner].point.at;
        let point = Self { centre: at(first), radius: 0.0, corners: [first; 2] };
        if first == 0 || first + 1 == walk.len() || radii[first] == 0.0 {
            return point;
        }
        let heading = |corner: usize| (at(corner + 1) - at(corner)).unit().unwrap_or_default();
        let is_left = |corner: usize| heading(corner - 1).cross(heading(corner)) > 0.0;
        let belongs = |&next: &usize| {
            is_left(next) == is_left(first)
                && (heading(first - 1).cross(heading(next)) > 0.0) == is_left(first)
                && at(next).distance(at(first)) < radii[first].min(radii[next])
        };
        let last = (first + 1..walk.len() - 1).take_while(belongs).last().unwrap_or(first);
        let Some(inward) = (heading(last) - heading(first - 1)).unit() else { return point };
        let radius = radii[first..=last].iter().fold(f32::MAX, |a, &b| a.min(b));
        let middle = (at(first) + at(last)) * 0.5;
        let hub = HUB * radius - 4.0 * slack;
        let depth = |offset: Vec2| {
            offset.dot(inward) + sqrt((hub * hub - offset.cross(inward) * offset.cross(inward)).max(0.0))
        };
        let depth = (first..=last).map(|corner| depth(at(corner) - middle)).fold(f32::MAX, f32::min);
        Self {
            centre: middle + inward * depth,
            radius: if is_left(first) { radius } else { -radius },
            corners: [first, last],
        }
    }
}

/// Which of two wheels keeps the belt between them off the sectors.
#[derive(Clone, Copy, PartialEq)]
enum Blame {
    This,
    Next,
}

/// The belt as far as its arrival at a wheel.
#[derive(Clone, Copy)]
struct Checkpoint {
    wheel: Wheel,
    heading: Option<Vec2>,
    stages: usize,
    corners: usize,
}

/// The new line of a route, as it is laid.
pub(super) struct Belt<'a> {
    pub tables: Tables<'a>,
    /// The sectors of the taut line that are in areas. It may enter those areas, and plain ground.
    in_areas: Vec<SectorId>,
    least: f32,
    corridor: Vec<Stage>,
    corners: Vec<Corner>,
}

impl<'a> Belt<'a> {
    pub(super) fn new(map: &'a Map<'_>, route: &Route) -> Self {
        let tables = map.tables();
        let in_areas = route.sectors().filter(|&sector| tables.sector(sector).zone != 0).collect();
        Self { tables, in_areas, least: LEAST_CELLS * map.meta.cell, corridor: Vec::new(), corners: Vec::new() }
    }

    pub(super) fn may_enter(&self, sector: SectorId) -> bool {
        self.tables.is_plain_or_like(sector, self.in_areas.iter().copied())
    }

    pub(super) fn replace(self, route: &mut Route) {
        route.corridor = self.corridor;
        route.corners = self.corners;
        route.stamp(&self.tables);
    }

    /// Adds one walk, which may have a heading to start with and one to end with.
    ///
    /// `None` if even its plain corners cannot be followed, as in a damaged map.
    pub(super) fn lay(
        &mut self,
        taut: &[Stage],
        walk: &[Corner],
        radius: f32,
        [facing, leaving]: [Option<Vec2>; 2],
    ) -> Option<()> {
        let start = *walk.first()?;
        let end = *walk.last()?;
        let mut radii = alloc::vec![radius; walk.len()];
        let slack = self.tables.slack(start.point.at);
        self.corridor.push(Stage { exit: None, landing: None, ..taut[start.stage] });
        self.corners.push(Corner { stage: self.corridor.len() - 1, takes_off: false, ..start });
        let mut checkpoints = alloc::vec![self.checkpoint(Wheel::holding(walk, &radii, 0, slack), facing)];
        while let Some(&Checkpoint { mut wheel, heading, stages, corners }) =
            checkpoints.last().filter(|checkpoint| checkpoint.wheel.corners[1] + 1 < walk.len())
        {
            self.corridor.truncate(stages);
            self.corners.truncate(corners);
            self.corridor.last_mut()?.exit = None;
            let mut next = Wheel::holding(walk, &radii, wheel.corners[1] + 1, slack);
            if let (1, Some(facing), Some(toward)) = (checkpoints.len(), facing, wheel.tangent(&next)) {
                let radius = radii[0].copysign(facing.cross(toward));
                wheel = Wheel { centre: wheel.centre + facing.left() * radius, radius, ..wheel };
            }
            let leaving = leaving.filter(|_| next.corners[1] + 1 == walk.len());
            if let Some((leaving, toward)) = leaving.zip(wheel.tangent(&next)) {
                let radius = radii[next.corners[1]].copysign(toward.cross(leaving));
                next = Wheel { centre: next.centre + leaving.left() * radius, radius, ..next };
            }
            match self.join(wheel, heading, next).and_then(|heading| self.leave(next, heading, leaving)) {
                Ok(heading) => checkpoints.push(self.checkpoint(next, heading)),
                Err(blame) => {
                    let blames_next = next.radius != 0.0 && (blame == Blame::Next || wheel.radius == 0.0);
                    let Wheel { radius, corners: [first, last], .. } = if blames_next { next } else { wheel };
                    let smaller = Some(SHRINK * radius.abs()).filter(|&smaller| smaller >= self.least);
                    radii[first..=last].fill(smaller.unwrap_or(0.0));
                    if radius == 0.0 {
                        return None;
                    }
                    checkpoints.truncate((checkpoints.len() - usize::from(!blames_next)).max(1));
                }
            }
        }
        self.end_in(taut[end.stage], end)
    }

    fn checkpoint(&self, wheel: Wheel, heading: Option<Vec2>) -> Checkpoint {
        Checkpoint { wheel, heading, stages: self.corridor.len(), corners: self.corners.len() }
    }

    /// Goes round a wheel and on to the next, and returns the heading.
    fn join(&mut self, wheel: Wheel, arriving: Option<Vec2>, next: Wheel) -> Result<Option<Vec2>, Blame> {
        let larger = if next.radius.abs() >= wheel.radius.abs() { Blame::Next } else { Blame::This };
        let Some(leaving) = wheel.tangent(&next) else {
            let is_one_point = wheel.radius == 0.0 && next.radius == 0.0;
            return if is_one_point {
                self.line_to(next.centre).map(|()| arriving).map_err(|_| Blame::This)
            } else {
                Err(larger)
            };
        };
        if let Some(arriving) = arriving.filter(|_| wheel.radius != 0.0) {
            let turn = arriving.cross(leaving) * wheel.radius.signum();
            if turn < -f32::EPSILON && arriving.dot(leaving) > 0.0 {
                return Err(larger);
            }
            self.arc(&wheel, [arriving, leaving]).map_err(|_| Blame::This)?;
        }
        self.line_to(next.rim(leaving))
            .map(|()| Some(leaving))
            .map_err(|t| if t > 0.5 { Blame::Next } else { Blame::This })
    }

    /// Goes round the last wheel to the heading that the walk must end with, if it has one. It never loops.
    fn leave(&mut self, wheel: Wheel, arriving: Option<Vec2>, leaving: Option<Vec2>) -> Result<Option<Vec2>, Blame> {
        let Some((from, to)) = arriving.zip(leaving).filter(|_| wheel.radius != 0.0) else { return Ok(arriving) };
        if from.cross(to) * wheel.radius < 0.0 && from.dot(to) < CHORD_TURN {
            return Err(Blame::Next);
        }
        self.arc(&wheel, [from, to]).map(|()| leaving).map_err(|_| Blame::Next)
    }

    fn arc(&mut self, wheel: &Wheel, [from, to]: [Vec2; 2]) -> Result<(), f32> {
        match ((from - to).left() * wheel.radius).unit().filter(|_| from.dot(to) < CHORD_TURN) {
            Some(middle) => self.arc(wheel, [from, middle]).and_then(|()| self.arc(wheel, [middle, to])),
            None => self.line_to(wheel.rim(to)),
        }
    }

    /// The error is the fraction of the way at which the line leaves the sectors.
    fn line_to(&mut self, to: Vec2) -> Result<(), f32> {
        let Self { tables, in_areas, corridor, corners, .. } = self;
        let from = corners[corners.len() - 1].point.at;
        let sector = corridor[corridor.len() - 1].sector;
        let is_open = |sector: SectorId| tables.is_plain_or_like(sector, in_areas.iter().copied());
        let reach = tables.follow(
            sector,
            Span::new(from, to),
            &is_open,
            &mut |link| cross(tables, corridor, link),
            &mut |_| (),
        );
        let point = tables.ground(reach.sector).lift(to);
        corners.push(Corner { point, stage: corridor.len() - 1, takes_off: false, on_border: false });
        reach.inward.map_or(Ok(()), |_| Err(reach.t))
    }

    /// Ends the walk in the stage that the taut line did. A point on a border is in two.
    fn end_in(&mut self, stage: Stage, end: Corner) -> Option<()> {
        let sector = self.corridor.last()?.sector;
        if sector != stage.sector {
            let (link, ..) = self.tables.borders_of(sector).find(|&(.., beyond)| beyond == stage.sector)?;
            cross(&self.tables, &mut self.corridor, link);
        }
        *self.corridor.last_mut()? = stage;
        *self.corners.last_mut()? = Corner { stage: self.corridor.len() - 1, ..end };
        Some(())
    }
}

pub(crate) fn cross(tables: &Tables<'_>, corridor: &mut Vec<Stage>, link: Link) {
    if let (Some((span, beyond)), Some(last)) = (tables.border(link), corridor.last_mut()) {
        last.exit = Some(Exit { link, t: 0.0 });
        last.span = span;
        corridor.push(Stage { sector: beyond, exit: None, span, landing: None, stamp: Stamp::default() });
    }
}
