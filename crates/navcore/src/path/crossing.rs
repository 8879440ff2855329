//! Adds a jump, a drop or a custom portal to a path.

use alloc::string::String;

use super::segment::{Kind, Segment};
use super::track::{half_turns, heading_between};
use super::{Hint, Path, PathBuilder};
use crate::format::{DROP, LeapRow, NONE, TELEPORT};
use crate::geometry::{Vec2, between};
use crate::map::Stamped;
use crate::{BadInput, Map, Portal, PortalId, SectorId};

/// The default gravity, in agent heights per second squared: 9.81 m/s² for a person of 1.8 m.
const GRAVITY: f32 = 5.45;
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
}

/// The game's own way through some custom portals. It is a trait, so that a game with none links none of this.
pub(super) trait Factory: Send + Sync {
    /// Adds the segments, if the portal is one of its own, and returns whether it is.
    fn play(&self, laying: &mut Laying<'_>, crossing: &Crossing<'_>) -> Result<bool, BadInput>;
}

pub(super) struct ForAction<F> {
    pub action: String,
    pub factory: F,
}

impl<F: Fn(&Crossing<'_>, &mut Path) -> Result<(), BadInput> + Send + Sync> Factory for ForAction<F> {
    fn play(&self, laying: &mut Laying<'_>, crossing: &Crossing<'_>) -> Result<bool, BadInput> {
        if self.action != crossing.portal.action() {
            return Ok(false);
        }
        let first = laying.path.segments.len();
        (self.factory)(crossing, &mut laying.path)?;
        laying.walk_to(crossing.to)?;
        laying.turn_between(first)?;
        Ok(true)
    }
}

/// A path that is being built.
pub(super) struct Laying<'a> {
    pub builder: &'a PathBuilder,
    pub map: &'a Map<'a>,
    pub path: Path,
    pub half_turn: Option<f32>,
    /// The heading so far, unless the unit may set off any way.
    pub facing: Option<Vec2>,
}

impl Laying<'_> {
    pub(super) fn push(&mut self, segment: Segment, sector: Option<Stamped<SectorId>>) -> Result<(), BadInput> {
        self.path.push(Segment { sector, map: Some(self.map.identity()), ..segment }).map(drop)
    }

    #[inline(never)]
    fn add(&mut self, kind: Kind, sector: Option<Stamped<SectorId>>) -> Result<(), BadInput> {
        self.push(Segment::new(kind), sector)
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
    pub(super) fn cross(&mut self, id: PortalId, to: [f32; 3]) -> Result<(), BadInput> {
        let map = self.map;
        let tables = map.tables();
        let leap = tables.leap(id);
        let [leaves, enters] = [leap.leaves(), leap.enters()].map(|sector| Some(tables.stamped_sector(sector)));
        let crossing = Crossing { portal: Portal { map, id }, from: self.path.end(), to };
        let mut first = self.path.segments.len();
        if leap.name == NONE || !self.ask_factories(&crossing)? {
            let is_teleport = tables.action(leap.action.into()) == TELEPORT;
            let toward = heading_between(crossing.from, to, map.up()).filter(|_| !is_teleport);
            if let Some(turn) = self.facing.zip(toward) {
                self.turn_on_the_spot(turn.into(), leaves)?;
            }
            first = self.path.segments.len();
            match leap.name {
                NONE => self.fly(&crossing, &leap, tables.step_off(id))?,
                _ if is_teleport => self.add(Kind::Teleport(to), None)?,
                _ => self.add(Kind::Line { via: None, to, hint: Hint::Portal(id) }, None)?,
            }
        }
        // The crossing ends with a pause on the far side, if only one of no length.
        let (hint, seconds) = if leap.name == NONE { (Hint::Land, self.builder.landing) } else { (Hint::Wait, 0.0) };
        self.add(Kind::Pause { hint, seconds }, None)?;
        let last = self.path.segments.len() - 1;
        for (index, segment) in self.path.segments.iter_mut().enumerate().skip(first.min(last)) {
            segment.sector = if index == last { enters } else { leaves };
            segment.portal = if index == last { Some(id) } else { segment.portal };
            segment.is_binding = true;
            segment.leap = Some(tables.stamped_portal(id));
            segment.map = Some(map.identity());
            segment.track.knots.iter_mut().for_each(|knot| knot.sector = leaves);
            self.facing = Some(segment.end.heading);
        }
        Ok(())
    }

    /// Returns whether one has added the segments. The last to be given has the first say.
    fn ask_factories(&mut self, crossing: &Crossing<'_>) -> Result<bool, BadInput> {
        for factory in self.builder.factories.iter().rev() {
            if factory.play(self, crossing)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `step_off` is the fraction of the way that is walked.
    fn fly(&mut self, crossing: &Crossing<'_>, leap: &LeapRow, step_off: f32) -> Result<(), BadInput> {
        let up = self.map.up();
        if step_off > 0.0 {
            let [start, end] = [crossing.from, crossing.to].map(|end| up.to_y_up(end));
            self.walk_to(up.from_y_up(between(start, [end[0], start[1], end[2]], step_off)))?;
        }
        let gravity = self.builder.gravity.unwrap_or(GRAVITY * self.map.meta.height);
        let is_drop = u32::from(leap.action) == DROP;
        self.add(Kind::Flight { to: crossing.to, clearance: leap.clearance, gravity, is_drop }, None)
    }

    fn walk_to(&mut self, to: [f32; 3]) -> Result<(), BadInput> {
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
