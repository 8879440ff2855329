//! Adds a jump, a drop or a custom portal to a path.

use super::segment::{Kind, Segment, Stance};
use super::track::{Track, half_turns, heading_between};
use super::{Hint, Path, PathBuilder};
use crate::format::{DROP, NONE, TELEPORT};
use crate::geometry::{Vec2, between};
use crate::map::{Stamped, Tables};
use crate::{BadInput, Map, Portal, PortalId, SectorId};

/// Two headings are as good as the same when their cosine is at least this: a quarter of a degree.
const ALIGNED: f32 = 0.99999;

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
    /// In a crowd, the least number that no other unit in the portal has, so that each can stand apart. Otherwise 0.
    pub seat: u32,
}

/// What it takes to cross a jump, a drop or a custom portal, even once that has left the map.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leap {
    pub portal: Stamped<PortalId>,
    /// The one that it leaves, and the one that it enters.
    pub sectors: [Stamped<SectorId>; 2],
    pub is_custom: bool,
    pub is_teleport: bool,
    pub is_drop: bool,
    pub clearance: f32,
    /// The fraction of the way that is walked before the arc begins.
    pub step_off: f32,
}

crate::saved!(Leap { portal, sectors, is_custom, is_teleport, is_drop, clearance, step_off });

impl Leap {
    pub(super) fn new(tables: &Tables<'_>, portal: PortalId) -> Self {
        let row = tables.leap(portal);
        Self {
            portal: tables.stamped_portal(portal),
            sectors: [row.leaves(), row.enters()].map(|sector| tables.stamped_sector(sector)),
            is_custom: row.name != NONE,
            is_teleport: tables.action(row.action.into()) == TELEPORT,
            is_drop: u32::from(row.action) == DROP,
            clearance: row.clearance,
            step_off: tables.step_off(portal),
        }
    }
}

/// The game's own way through the custom portals of one action.
pub(super) type Factory = dyn Fn(&Crossing<'_>, &mut Path) -> Result<(), BadInput> + Send + Sync;

/// A path that is being built.
pub(super) struct Laying<'a> {
    pub builder: &'a PathBuilder,
    pub map: &'a Map<'a>,
    pub path: Path,
    pub half_turn: Option<f32>,
    /// The heading so far, unless the unit may set off any way.
    pub facing: Option<Vec2>,
    pub seat: u32,
}

impl Laying<'_> {
    /// Adds a walk along a track that starts at the path's end.
    #[inline]
    pub(super) fn push_walk(&mut self, track: Track) {
        let last = track.knots[track.knots.len() - 1];
        let (_, heading) = track.headings[track.headings.len() - 1];
        self.path.segments.push(Segment {
            start: self.path.stance_before(self.path.segments.len()),
            end: Stance { position: last.position, heading },
            length: last.distance,
            before: self.path.length,
            sector: track.knots[0].sector,
            map: Some(self.map.identity()),
            track,
            ..Segment::new(Kind::Laid(Hint::Walk))
        });
        self.path.length += last.distance;
    }

    fn add(&mut self, kind: Kind, sector: Option<Stamped<SectorId>>) -> Result<(), BadInput> {
        let mut segment = Segment::new(kind);
        let Path { up, length, .. } = self.path;
        let start = self.path.stance_before(self.path.segments.len());
        segment.check_amounts()?;
        segment.sector = sector;
        segment.map = Some(self.map.identity());
        segment.before = length;
        segment.lay(start, up);
        self.path.length += segment.length;
        self.path.segments.push(segment);
        Ok(())
    }

    pub(super) fn turn_on_the_spot(
        &mut self,
        [from, to]: [Vec2; 2],
        sector: Option<Stamped<SectorId>>,
    ) -> Result<(), BadInput> {
        let Some(seconds) = self.half_turn.filter(|_| from != to) else { return Ok(()) };
        self.add(Kind::Turn { to: self.map.up().level(to), seconds: seconds * half_turns(from, to) }, sector)
    }

    /// Adds a leap that leads from the path's end to a point.
    pub(super) fn cross(&mut self, leap: &Leap, to: [f32; 3]) -> Result<(), BadInput> {
        let map = self.map;
        let from = self.path.end();
        let id = leap.portal.id;
        let [leaves, enters] = leap.sectors.map(Some);
        let crossing = Crossing { portal: Portal { map, id }, from, to, seat: self.seat };
        let mut first = self.path.segments.len();
        // The crossing ends with a pause on the far side, if only one of no length.
        let mut pause = Kind::Pause { hint: Hint::Wait, seconds: 0.0 };
        if !leap.is_custom || !self.ask_factories(&crossing)? {
            let toward = heading_between(from, to, map.up()).filter(|_| !leap.is_teleport);
            if let Some(turn) = self.facing.zip(toward) {
                self.turn_on_the_spot(turn.into(), leaves)?;
            }
            first = self.path.segments.len();
            if !leap.is_custom {
                self.fly(leap, [from, to])?;
                let fall = map.up().to_y_up(from)[1] - map.up().to_y_up(to)[1];
                pause = Kind::Pause { hint: Hint::Land, seconds: self.builder.flying.landing_after(fall, map) };
            } else if leap.is_teleport {
                self.add(Kind::Teleport(to), None)?;
            } else {
                self.add(Kind::Line { via: None, to, hint: Hint::Portal(id) }, None)?;
            }
        }
        self.add(pause, None)?;
        let last = self.path.segments.len() - 1;
        for (index, segment) in self.path.segments.iter_mut().enumerate().skip(first.min(last)) {
            segment.sector = if index == last { enters } else { leaves };
            segment.portal = if index == last { Some(id) } else { segment.portal };
            segment.is_binding = true;
            segment.leap = Some(leap.portal);
            segment.map = Some(map.identity());
            segment.track.knots.iter_mut().for_each(|knot| knot.sector = leaves);
            self.facing = Some(segment.end.heading);
        }
        Ok(())
    }

    /// Returns whether one has added the segments.
    fn ask_factories(&mut self, crossing: &Crossing<'_>) -> Result<bool, BadInput> {
        // A saved unit may be in a portal that the map no longer has. It is then laid with no factories.
        if self.builder.factories.is_empty() {
            return Ok(false);
        }
        let Some(factory) = self.builder.factory_for(crossing.portal.action()) else { return Ok(false) };
        let first = self.path.segments.len();
        factory(crossing, &mut self.path)?;
        self.walk_to(crossing.to)?;
        self.turn_between(first)?;
        Ok(true)
    }

    fn fly(&mut self, leap: &Leap, [from, to]: [[f32; 3]; 2]) -> Result<(), BadInput> {
        let up = self.map.up();
        let Leap { clearance, step_off, is_drop, .. } = *leap;
        if step_off > 0.0 {
            let [start, end] = [from, to].map(|end| up.to_y_up(end));
            self.walk_to(up.from_y_up(between(start, [end[0], start[1], end[2]], step_off)))?;
        }
        let flying = &self.builder.flying;
        let gravity = flying.gravity_on(self.map);
        self.add(Kind::Flight { to, clearance, gravity, is_drop, is_at_a_run: flying.is_at_a_run }, None)
    }

    pub(super) fn walk_to(&mut self, to: [f32; 3]) -> Result<(), BadInput> {
        if self.path.end() == to { Ok(()) } else { self.add(Kind::Line { via: None, to, hint: Hint::Walk }, None) }
    }

    /// Puts a turn before each segment from `first` on that sets off another way than the unit faces.
    fn turn_between(&mut self, first: usize) -> Result<(), BadInput> {
        for segment in self.path.segments.split_off(first.min(self.path.segments.len())) {
            let count = self.path.segments.len();
            let facing = if count == 0 { self.facing } else { Some(self.path.stance_before(count).heading) };
            let heading = segment.first_heading(self.path.up);
            if let Some(facing) = facing.filter(|facing| facing.dot(heading) < ALIGNED) {
                self.turn_on_the_spot([facing, heading], None)?;
            }
            self.path.push(segment)?;
        }
        Ok(())
    }
}
