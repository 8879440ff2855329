//! The straight piece of a walk that a unit is on, copied out so that most frames need not read the path.

use super::segment::{Segment, Stance};
use super::track::Cursor;
use super::{Hint, Path, Pose};
use crate::geometry::{Vec2, between};
use crate::map::Stamped;
use crate::{SectorId, Up};

/// A part of a track with no knot or heading inside it. Each end comes with its distance along the track.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    pub positions: [(f32, [f32; 3]); 2],
    pub headings: [(f32, Vec2); 2],
    pub sector: Option<Stamped<SectorId>>,
}

crate::saved!(Piece { positions, headings, sector });

impl Piece {
    #[inline]
    pub(super) fn at(&self, distance: f32) -> Stance {
        let fraction = |start: f32, end: f32| ((distance - start) / (end - start)).max(0.0);
        let [(start, from), (end, to)] = self.headings;
        let turning = if from == to { None } else { (from + (to - from) * fraction(start, end)).unit() };
        let heading = turning.unwrap_or(from);
        let [(start, from), (end, to)] = self.positions;
        Stance { position: if start < end { between(from, to, fraction(start, end)) } else { from }, heading }
    }
}

/// All that a pose depends on while a unit walks along one piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    /// It holds at distances along the segment below this.
    pub until: f32,
    piece: Piece,
    /// The length of the segment, and of the path from the segment's start.
    length: f32,
    left: f32,
    up: Up,
}

crate::saved!(Stride { until, piece, length, left, up });

impl Stride {
    /// One that holds nowhere.
    pub(super) fn none() -> Self {
        Self { until: 0.0, piece: Piece::default(), length: 0.0, left: 0.0, up: Up::Y }
    }

    /// `segment` must be one that is walked.
    #[inline]
    pub(super) fn new(path: &Path, segment: &Segment, cursor: Cursor) -> Self {
        let piece = segment.track.piece(cursor);
        let until = segment.track.next_change(cursor);
        Self { until, piece, length: segment.length, left: path.length - segment.before, up: path.up }
    }

    #[inline]
    pub(super) fn pose(&self, distance: f32, hint: Hint) -> Pose {
        let progress = if self.length > 0.0 { (distance / self.length).min(1.0) } else { 0.0 };
        let still = Pose::still(self.piece.at(distance), self.piece.sector, self.up);
        Pose { distance_left: (self.left - distance).max(0.0), hint, progress, ..still }
    }
}
