//! Paths that play out in time: segments end to end, and a unit's place on them.

mod builder;
mod crossing;
mod custom;
mod handling;
mod iterator;
mod laying;
mod piece;
mod pose;
mod saved;
mod segment;
mod track;
mod transit;
mod validity;

use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use builder::BuilderSettings;
pub use builder::PathBuilder;
pub use crossing::Crossing;
pub use custom::CustomSegment;
pub use handling::Handling;
pub use iterator::PathIterator;
pub use pose::{Event, Hint, Pose};
pub use segment::Segment;
use segment::{Kind, Stance};
pub use transit::{Approach, Transit};

use crate::geometry::Vec2;
use crate::{BadInput, Up};

/// Segments that join end to end. A [`PathBuilder`] makes one from a route, or a game builds one by hand.
///
/// Each segment starts where the one before ends, and still does after any edit. An edit is not checked against a map.
/// It fails, and changes nothing, if an index is past the end, a point is not finite or a time is negative.
///
/// ```
/// use navcore::{Path, Segment, Up};
/// let mut path = Path::new([0.0, 0.0, 0.0], Up::Y)?;
/// path.push(Segment::line([4.0, 0.0, 0.0]))?.push(Segment::jump([6.0, 0.0, 0.0], 0.5, 9.81))?;
/// assert_eq!(path.end(), [6.0, 0.0, 0.0]);
/// # Ok::<(), navcore::BadInput>(())
/// ```
#[derive(Clone, Debug)]
pub struct Path {
    up: Up,
    start: Stance,
    segments: Vec<Segment>,
    length: f32,
    /// The segment that follows the last, if it loops.
    loop_start: Option<usize>,
}

impl Path {
    /// A path with no segments yet, in a game with this up axis. A unit on it faces along +X.
    pub fn new(start: [f32; 3], up: Up) -> Result<Self, BadInput> {
        BadInput::check_place("start", start)?;
        let start = Stance { position: start, heading: Vec2::new(1.0, 0.0) };
        Ok(Self { up, start, segments: Vec::new(), length: 0.0, loop_start: None })
    }

    /// The same path with no segments, on which a unit faces some way.
    pub(crate) fn facing(mut self, heading: [f32; 3]) -> Self {
        self.start.heading = self.up.horizontal(heading).unit().unwrap_or(self.start.heading);
        self
    }

    /// Where it starts.
    pub fn start(&self) -> [f32; 3] {
        self.start.position
    }

    /// Where it ends.
    pub fn end(&self) -> [f32; 3] {
        self.stance_before(self.segments.len()).position
    }

    /// How far the feet travel.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Its segments, in order.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Adds a segment at the end.
    pub fn push(&mut self, segment: Segment) -> Result<&mut Self, BadInput> {
        self.insert(self.segments.len(), segment)
    }

    /// Puts a segment before the one with this index.
    pub fn insert(&mut self, index: usize, segment: Segment) -> Result<&mut Self, BadInput> {
        self.segments.get(..index).ok_or(BadInput::OutOfRange("segment's index"))?;
        segment.check(self.stance_before(index).position)?;
        self.segments.insert(index, segment);
        self.loop_start = None;
        self.snap_from(index);
        Ok(self)
    }

    /// Replaces some segments with others, or with none. On failure the path is as it was.
    pub fn replace(
        &mut self,
        range: Range<usize>,
        segments: impl IntoIterator<Item = Segment>,
    ) -> Result<&mut Self, BadInput> {
        self.segments.get(range.clone()).ok_or(BadInput::OutOfRange("segment's index"))?;
        let segments = Vec::from_iter(segments);
        let start = self.stance_before(range.start);
        segments.iter().try_for_each(|segment| segment.check(start.position))?;
        let first = range.start;
        self.loop_start = None;
        self.segments.splice(range, segments);
        self.snap_from(first);
        Ok(self)
    }

    /// Adds another path at the end, after a straight walk to its start if that is somewhere else.
    pub fn join(&mut self, other: Path) -> Result<&mut Self, BadInput> {
        if other.up != self.up {
            return Err(BadInput::OtherUp);
        }
        let walk = (other.start() != self.end()).then(|| Segment::line(other.start()));
        self.replace(self.segments.len()..self.segments.len(), walk.into_iter().chain(other.segments))
    }

    /// Keeps only the part between two distances from the start.
    ///
    /// Only a walk is cut part-way: a jump or a custom segment that reaches into the range is kept whole.
    pub fn cut(&mut self, range: Range<f32>) -> Result<&mut Self, BadInput> {
        BadInput::check_amount("distance", range.start)?;
        BadInput::check_amount("distance", range.end.clamp(-1.0, f32::MAX) - range.start)?;
        let ends_before =
            |segment: &Segment| segment.before + segment.length <= range.start && segment.before < range.start;
        let first = self.segments.partition_point(ends_before);
        self.start = self.stance_before(first);
        self.loop_start = None;
        self.segments.drain(..first);
        self.segments.retain(|segment| segment.before < range.end || segment.before + segment.length <= range.end);
        for (index, segment) in self.segments.iter_mut().enumerate() {
            let kept = [range.start, range.end].map(|end| (end - segment.before).max(0.0).min(segment.length));
            if let Some(hint) = segment.gait().filter(|_| kept != [0.0, segment.length]) {
                segment.track = segment.track.part(kept);
                segment.kind = Kind::Laid(hint);
                if index == 0 {
                    self.start = segment.walked(track::Cursor::default(), 0.0).0;
                }
            }
        }
        self.snap_from(0);
        Ok(self)
    }

    /// Makes it repeat for ever, after a straight walk back to its start if it ends somewhere else.
    ///
    /// Any later edit opens the loop again.
    pub fn close_loop(&mut self) -> &mut Self {
        if self.end() != self.start() {
            self.segments.push(Segment::line(self.start()));
            self.snap_from(self.segments.len() - 1);
        }
        self.start.heading = self.stance_before(self.segments.len()).heading;
        self.loop_start = (!self.segments.is_empty()).then_some(0);
        self.snap_from(0);
        self
    }

    fn stance_before(&self, index: usize) -> Stance {
        self.segments[..index].last().map_or(self.start, |segment| segment.end)
    }

    fn snap_from(&mut self, first: usize) {
        let mut stance = self.stance_before(first);
        self.length = self.segments[..first].last().map_or(0.0, |segment| segment.before + segment.length);
        for segment in &mut self.segments[first..] {
            segment.snap(stance, self.up);
            stance = segment.end;
            segment.before = self.length;
            self.length += segment.length;
        }
    }
}
