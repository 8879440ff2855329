//! Moves a unit along a path in time.

mod inertia;

use alloc::boxed::Box;
use alloc::vec::Vec;

use inertia::Inertia;

use super::piece::Stride;
use super::segment::{Kind, Segment, Stance};
use super::track::{Cursor, heading_between};
use super::validity::are_valid;
use super::{Event, Hint, Path, PathBuilder, Pose};
use crate::format::Saved;
use crate::map::Stamped;
use crate::{BadInput, Filter, Map, PortalId, SectorId};

/// One step goes round a loop at most this many times. The rest of a longer step is dropped.
const MOST_LAPS: u32 = 1 << 16;

/// A unit on a [`Path`]. Advance it by each frame's time, and it says where the unit is and what it is doing.
///
/// Advancing allocates nothing. Unless the unit has [handling](Self::set_handling), where it is at a given time does not
/// depend on the size of the steps.
///
/// ```
/// use navcore::{Path, PathIterator, Segment, Up};
/// let mut path = Path::new([0.0, 0.0, 0.0], Up::Y)?;
/// path.push(Segment::line([6.0, 0.0, 0.0]))?;
/// let mut unit = PathIterator::new(path, 2.0)?;
/// assert_eq!(unit.advance(1.5)?.position, [3.0, 0.0, 0.0]);
/// # Ok::<(), navcore::BadInput>(())
/// ```
#[derive(Clone, Debug)]
// The usual frame reads only the first three fields, so they are kept together.
#[repr(C)]
pub struct PathIterator {
    /// How far into its segment it is: a distance if that is walked, and otherwise a time.
    done: f64,
    speed: f32,
    stride: Stride,
    path: Path,
    /// The segment that it is in. Past the last, it is at the end.
    index: usize,
    cursor: Cursor,
    /// Whether the event for this segment, or for the end, has been reported.
    is_announced: bool,
    is_released: bool,
    inertia: Option<Box<Inertia>>,
}

crate::saved!(PathIterator { done, speed, stride, path, index, cursor, is_announced, is_released, inertia });

impl PathIterator {
    /// A unit at the start of a path. `speed` is how fast it walks, in game units a second.
    pub fn new(path: Path, speed: f32) -> Result<Self, BadInput> {
        BadInput::check_amount("speed", speed)?;
        Ok(Self {
            path,
            speed,
            stride: Stride::none(),
            index: 0,
            done: 0.0,
            cursor: Cursor::default(),
            is_announced: false,
            is_released: false,
            inertia: None,
        })
    }

    /// The path that it is on.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How fast it walks.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Changes how fast it walks from now on. Jumps, waits and custom segments keep their own times.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), BadInput> {
        BadInput::check_amount("speed", speed)?;
        self.speed = speed;
        self.stride.until = 0.0;
        Ok(())
    }

    /// Whether it is at the end of the path, or has stopped at its [stopping distance](crate::Handling::stopping_distance).
    pub fn has_arrived(&self) -> bool {
        self.index == self.path.segments.len() || self.inertia.as_ref().is_some_and(|it| it.hint == Some(Hint::Wait))
    }

    /// Moves on by a time in seconds. A step of zero changes nothing. Fails if the time is negative or not finite.
    ///
    /// One step goes round a looping path at most 65,536 times, and the rest of a longer step is dropped.
    #[inline]
    pub fn advance(&mut self, seconds: f32) -> Result<Pose, BadInput> {
        self.advance_with(seconds, |_| ())
    }

    /// As [`advance`](Self::advance), and tells `on_event` of all that happens on the way.
    #[inline]
    pub fn advance_with(&mut self, seconds: f32, mut on_event: impl FnMut(Event)) -> Result<Pose, BadInput> {
        BadInput::check_amount("time step", seconds)?;
        let done = self.done + f64::from(seconds) * f64::from(self.speed);
        if (done as f32) < self.stride.until {
            self.done = done;
            return Ok(self.stride.pose(done as f32, Hint::Walk));
        }
        if seconds > 0.0 && self.inertia.is_some() {
            self.advance_with_inertia(seconds, &mut on_event);
        } else if seconds > 0.0 {
            self.run(seconds.into(), self.speed, &mut on_event);
            let walk = self.path.segments.get(self.index).filter(|segment| segment.gait() == Some(Hint::Walk));
            self.stride = walk
                .filter(|walk| self.is_announced && walk.track.pace(self.cursor, self.speed).1 == self.speed)
                .map_or(Stride::none(), |walk| Stride::new(&self.path, walk, self.cursor));
        }
        Ok(self.pose())
    }

    /// Its poses at a fixed time step, up to the one in which it arrives or begins to wait for the game.
    ///
    /// On a path that loops and has no such wait, this never ends. Fails if the step or the speed is zero.
    pub fn every(&mut self, seconds: f32) -> Result<impl Iterator<Item = Pose> + '_, BadInput> {
        BadInput::check_amount("time step", seconds)?;
        if seconds == 0.0 || self.speed == 0.0 {
            return Err(BadInput::OutOfRange(if seconds == 0.0 { "time step" } else { "speed" }));
        }
        Ok(core::iter::from_fn(
            move || {
                if self.has_arrived() || self.is_held() { None } else { self.advance(seconds).ok() }
            },
        ))
    }

    /// The name of the [`Segment::wait_for`] that it is in.
    pub fn waiting_for(&self) -> Option<&'static str> {
        match self.path.segments.get(self.index)?.kind {
            Kind::Hold(name) if !self.is_released => Some(name),
            _ => None,
        }
    }

    /// The name of the segment that it is in: the one [given to it](Segment::named), or else that of its hint or wait.
    pub fn animation(&self) -> Option<&str> {
        let segment = self.path.segments.get(self.index)?;
        match (&segment.name, &segment.kind) {
            (Some(name), _) => Some(name),
            (None, Kind::Custom { moves, .. }) => Some(moves.name()),
            _ => self.waiting_for(),
        }
    }

    /// The jump, drop or custom portal that it is in, from the first of its segments to the last.
    pub fn portal(&self) -> Option<PortalId> {
        Some(self.path.segments.get(self.index)?.leap?.id)
    }

    /// Whether the path from the [`next_stop`](Self::next_stop) on uses nothing that `filter` closes or forbids, and
    /// has had nothing put in its way.
    ///
    /// All of a loop counts. Segments that were made by hand do not. It is false if a segment that is
    /// still to come is from another map. This does not search, so a better way may have opened.
    pub fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool {
        let rules = filter.on(map);
        let segments = &self.path.segments;
        let first = self.bound_until();
        let (cursor, done) = if first == self.index { (self.cursor, self.done as f32) } else { Default::default() };
        let is_lap_valid = |start: usize| are_valid(&rules, &segments[start..], Cursor::default(), 0.0);
        are_valid(&rules, &segments[first..], cursor, done) && self.path.loop_start.is_none_or(is_lap_valid)
    }

    /// Ends the [`Segment::wait_for`] that it is in. At any other time this does nothing.
    pub fn release(&mut self) {
        self.is_released |= self.waiting_for().is_some();
    }

    /// Where it is now.
    pub fn pose(&self) -> Pose {
        let mut pose = self.pose_on_path();
        if let Some(inertia) = &self.inertia {
            pose.heading = self.path.up.level(inertia.heading);
            pose.hint = inertia.hint.unwrap_or(pose.hint);
        }
        pose
    }

    fn pose_on_path(&self) -> Pose {
        let path = &self.path;
        let done = self.done as f32;
        let Some(segment) = path.segments.get(self.index) else {
            return self.standing(path.segments.len(), path.segments.last().and_then(Segment::last_sector));
        };
        if let Some(hint) = segment.gait() {
            return Stride::new(path, segment, self.cursor).pose(done, hint);
        }
        let t = segment.seconds(path.up).filter(|&whole| whole > 0.0).map_or(0.0, |whole| (done / whole).min(1.0));
        let (stance, hint, progress) = segment.timed(t, path.up);
        let distance_left = (path.length - segment.before - t * segment.length).max(0.0);
        Pose { distance_left, hint, progress, ..Pose::still(stance, segment.sector, path.up) }
    }

    /// Where a new path should start: here, or else at the end of the jump or custom portal that it is in.
    pub fn next_stop(&self) -> Pose {
        match self.bound_until() {
            end if end > self.index => self.standing(end, self.path.segments[end - 1].last_sector()),
            _ => self.pose(),
        }
    }

    /// Follows a new path from the [`next_stop`](Self::next_stop). A jump or a custom portal is finished first.
    ///
    /// If the new path starts somewhere else, the unit walks straight there. Segments are numbered afresh. For a curve
    /// with no hitch, build the path [facing](crate::PathBuilder::build_facing) the way that the next stop does.
    pub fn change_course(&mut self, path: Path) -> Result<(), BadInput> {
        if path.up != self.path.up {
            return Err(BadInput::OtherUp);
        }
        self.take_path(path);
        Ok(())
    }

    /// Ends its path at the [`next_stop`](Self::next_stop).
    pub(crate) fn halt(&mut self) {
        let start = Stance { position: self.next_stop().position, ..self.path.start };
        self.take_path(Path { up: self.path.up, start, segments: Vec::new(), length: 0.0, loop_start: None });
    }

    fn take_path(&mut self, path: Path) {
        let end = self.bound_until();
        let here = self.pose();
        let lead_in = if end > self.index { self.path.stance_before(end).position } else { here.position };
        let first = self.path.stance_before(self.index);
        let is_bound = end > self.index;
        let own = path.segments.len();
        let mut segments = path.segments;
        let is_laid = segments
            .iter()
            .find(|segment| segment.length > 0.0)
            .is_some_and(|first| matches!(first.kind, Kind::Laid(_)));
        if path.start.position != lead_in
            && (!is_laid || heading_between(lead_in, path.start.position, path.up).is_some())
        {
            segments.insert(0, Segment::line(path.start.position));
        }
        segments.splice(..0, self.path.segments.drain(self.index..end));
        let start = if is_bound {
            first
        } else {
            Stance { position: here.position, heading: path.up.horizontal(here.heading) }
        };
        let loop_start = path.loop_start.map(|first| first + segments.len() - own);
        self.path = Path { start, segments, loop_start, ..path };
        self.path.snap_from(0);
        self.stride = Stride::none();
        if let Some(inertia) = &mut self.inertia {
            inertia.hint = None;
            inertia.goes_all_the_way = false;
        }
        if is_bound {
            self.index = 0;
        } else {
            self.begin(0);
        }
    }

    pub(super) fn save_progress(&self, out: &mut Vec<u8>) {
        ((self.index, self.done), [self.is_announced, self.is_released]).save(out);
    }

    /// Moves a unit at the start of a path to where one on the same path was.
    pub(super) fn load_progress(&mut self, input: &mut &[u8]) -> Option<()> {
        let ((index, done), flags): ((usize, f64), [bool; 2]) = Saved::load(input)?;
        self.index = index.min(self.path.segments.len());
        self.done = Some(done).filter(|done| (0.0..f64::from(f32::MAX)).contains(done))?;
        [self.is_announced, self.is_released] = flags;
        if let Some(segment) = self.path.segments.get(self.index).filter(|_| self.is_announced) {
            segment.track.seek(&mut self.cursor, done as f32, |_| ());
        }
        Some(())
    }

    /// Takes one from the front of some bytes, and calls its factories again.
    pub(crate) fn load_on(input: &mut &[u8], map: &Map<'_>, builder: &PathBuilder) -> Option<Self> {
        let mut loaded = Self::load(input).filter(Self::is_well_formed)?;
        loaded.path.call_factories(map, builder);
        Some(loaded)
    }

    fn is_well_formed(&self) -> bool {
        self.path.is_well_formed()
            && self.index <= self.path.segments.len()
            && self.walk().is_none_or(|walk| walk.track.is_whole_at(self.cursor))
            && BadInput::check_amount("speed", self.speed).is_ok()
            && self.handling().is_none_or(|handling| handling.check().is_ok())
    }

    /// The index after the segments that it must finish.
    fn bound_until(&self) -> usize {
        let rest = &self.path.segments[self.index..];
        let mut count = rest.iter().take_while(|segment| segment.is_binding).count();
        count = count.min(rest.iter().position(|segment| segment.portal.is_some()).map_or(count, |last| last + 1));
        self.index + if self.is_announced { count } else { 0 }
    }

    /// Its pose between two segments.
    fn standing(&self, index: usize, sector: Option<Stamped<SectorId>>) -> Pose {
        let distance_left = self.path.segments.get(index).map_or(0.0, |next| self.path.length - next.before);
        Pose { distance_left, ..Pose::still(self.path.stance_before(index), sector, self.path.up) }
    }

    fn is_held(&self) -> bool {
        match self.path.segments.get(self.index).map(|segment| &segment.kind) {
            Some(Kind::Custom { moves, seconds }) => self.done >= f64::from(*seconds) && !moves.may_end(),
            _ => self.waiting_for().is_some(),
        }
    }

    fn begin(&mut self, index: usize) {
        self.index = index;
        self.done = 0.0;
        self.cursor = Cursor::default();
        self.is_announced = false;
        self.is_released = false;
    }

    fn run(&mut self, mut seconds: f64, speed: f32, on_event: &mut impl FnMut(Event)) {
        let mut laps = 0;
        let mut at_last_lap = f64::INFINITY;
        loop {
            let segment = self.path.segments.get(self.index);
            if !core::mem::replace(&mut self.is_announced, true) {
                on_event(segment.map_or(Event::Arrived, |_| Event::Entered(self.index)));
            }
            let Some(segment) = segment else { return };
            let (whole, (until, rate)) = match segment.seconds(self.path.up) {
                Some(whole) => (whole, (whole, segment.tempo(whole, speed, self.path.up))),
                None => (segment.length, segment.track.pace(self.cursor, speed)),
            };
            let until = until.min(whole);
            let left = f64::from(until) - self.done;
            let rate = f64::from(rate);
            let is_over = seconds * rate >= left;
            self.done = if is_over { until.into() } else { self.done + seconds * rate };
            segment.track.seek(&mut self.cursor, self.done as f32, |portal| on_event(Event::Crossed(portal)));
            if !is_over || self.is_held() {
                return;
            }
            seconds = if left > 0.0 { (seconds - left / rate).max(0.0) } else { seconds };
            if until < whole {
                continue;
            }
            if let Some(portal) = segment.portal {
                on_event(Event::Crossed(portal));
            }
            self.begin(self.index + 1);
            if let Some(start) = self.path.loop_start.filter(|_| self.has_arrived()) {
                self.begin(start);
                laps += 1;
                // A loop that takes no time would never end.
                if laps == MOST_LAPS || core::mem::replace(&mut at_last_lap, seconds) == seconds {
                    return;
                }
            }
        }
    }
}
