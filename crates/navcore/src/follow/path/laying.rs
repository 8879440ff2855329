//! Where a segment goes from its start, and how long that takes.

use super::segment::{Kind, Segment, Stance};
use super::track::{Cursor, Track, heading_between, turned};
use crate::filter::tempo;
use crate::format::arc_height;
use crate::geometry::{Vec2, between, distance, sqrt};
use crate::map::Stamped;
use crate::{BadInput, Hint, SectorId, Up};

/// A curve that is built by hand is this many straight pieces.
const CURVE_CHORDS: u32 = 32;
/// A flight's length is measured along this many.
const FLIGHT_CHORDS: u32 = 8;

impl Segment {
    pub(super) fn check(&self, start: [f32; 3]) -> Result<(), BadInput> {
        let check = |point: [f32; 3]| BadInput::check_place("segment's point", point);
        match self.kind {
            Kind::Line { via, to, .. } => via.into_iter().chain([to]).try_for_each(check)?,
            Kind::Flight { to, .. } | Kind::Turn { to, .. } | Kind::Teleport(to) => check(to)?,
            Kind::Custom { ref moves, .. } => (0..=FLIGHT_CHORDS)
                .try_for_each(|chord| check(moves.position(start, chord as f32 / FLIGHT_CHORDS as f32)))?,
            Kind::Pause { .. } | Kind::Laid(_) | Kind::Hold(_) => {}
        }
        self.check_amounts()
    }

    /// All that can be wrong with a segment whose points came from a map.
    pub(super) fn check_amounts(&self) -> Result<(), BadInput> {
        let amounts = match self.kind {
            Kind::Flight { gravity: ..=0.0, .. } => return Err(BadInput::OutOfRange("gravity")),
            Kind::Flight { clearance, gravity, .. } => [clearance, gravity],
            Kind::Turn { seconds, .. } | Kind::Pause { seconds, .. } | Kind::Custom { seconds, .. } => [seconds; 2],
            _ => return Ok(()),
        };
        amounts
            .into_iter()
            .try_for_each(|amount| BadInput::check_amount("segment's time, clearance or gravity", amount))
    }

    /// Joins it to the end of the segment before.
    pub(super) fn snap(&mut self, start: Stance, up: Up) {
        if let Kind::Laid(_) = self.kind {
            self.track.start_at(start.position, up);
        }
        self.lay(start, up);
    }

    /// The same, where any track that it has already starts there.
    pub(super) fn lay(&mut self, start: Stance, up: Up) {
        let toward = |to: [f32; 3]| heading_between(start.position, to, up);
        self.start = start;
        self.end = start;
        match self.kind {
            Kind::Line { via, to, .. } => self.track = bezier(start, via, to, up, self.sector),
            Kind::Flight { to, .. } => self.end = Stance { position: to, heading: toward(to).unwrap_or(start.heading) },
            Kind::Turn { to, .. } => self.end.heading = up.horizontal(to).unit().unwrap_or(start.heading),
            Kind::Teleport(to) => self.end.position = to,
            Kind::Custom { .. } => self.end = self.timed(1.0, up).0,
            _ => {}
        }
        if let (Some(knot), Some(&(_, heading))) = (self.track.knots.last(), self.track.headings.last()) {
            self.end = Stance { position: knot.position, heading };
            self.length = knot.distance;
        } else if matches!(self.kind, Kind::Flight { .. } | Kind::Custom { .. }) {
            self.length = self.timed_length(up);
        }
    }

    fn timed_length(&self, up: Up) -> f32 {
        let mut last = self.timed(0.0, up).0.position;
        let chords = (1..FLIGHT_CHORDS + 1).map(|chord| {
            let next = self.timed(chord as f32 / FLIGHT_CHORDS as f32, up).0.position;
            distance(core::mem::replace(&mut last, next), next)
        });
        chords.sum()
    }

    /// How long it takes, unless it is walked and so depends on the speed.
    #[inline]
    pub(super) fn seconds(&self, up: Up) -> Option<f32> {
        match self.kind {
            Kind::Line { .. } | Kind::Laid(_) => None,
            Kind::Flight { clearance, gravity, .. } => {
                Some(self.roots(clearance, up).iter().sum::<f32>() * sqrt(2.0 / gravity))
            }
            Kind::Turn { seconds, .. } | Kind::Pause { seconds, .. } | Kind::Custom { seconds, .. } => Some(seconds),
            Kind::Hold(_) | Kind::Teleport(_) => Some(0.0),
        }
    }

    /// How many of its seconds pass in one, for a unit that comes to it at `speed`. It takes `whole` in all.
    pub(super) fn tempo(&self, whole: f32, speed: f32, up: Up) -> f32 {
        let Kind::Flight { is_at_a_run: true, .. } = self.kind else { return 1.0 };
        tempo(whole, up.horizontal(self.start.position).distance(up.horizontal(self.end.position)), speed)
    }

    /// The square roots of how far a flight rises and falls. The times that those take are in proportion to them.
    fn roots(&self, clearance: f32, up: Up) -> [f32; 2] {
        let [from, to] = [self.start, self.end].map(|end| up.to_y_up(end.position)[1]);
        [from, to].map(|end| sqrt(from.max(to) - end + clearance))
    }

    /// For a segment that is not walked: the stance, the hint and its progress, a fraction of the way through its time.
    pub(super) fn timed(&self, t: f32, up: Up) -> (Stance, Hint, f32) {
        let Self { start, end, .. } = *self;
        match &self.kind {
            &Kind::Flight { clearance, is_drop, .. } => {
                let [from, to] = [start, end].map(|end| up.to_y_up(end.position));
                let mut feet = between(from, to, t);
                let [rising, falling] = self.roots(clearance, up);
                if t < 1.0 {
                    feet[1] = from[1] + arc_height([0.0, to[1] - from[1]], clearance, t);
                }
                let stance = Stance { position: up.from_y_up(feet), ..end };
                let time = t * (rising + falling);
                match time < rising {
                    _ if is_drop => (stance, Hint::Fall, t),
                    true => (stance, Hint::Rise, time / rising),
                    false => {
                        (stance, Hint::Fall, if falling > 0.0 { ((time - rising) / falling).min(1.0) } else { 1.0 })
                    }
                }
            }
            Kind::Turn { .. } => (Stance { heading: turned(start.heading, end.heading, t), ..start }, Hint::Turn, t),
            Kind::Custom { moves, .. } => {
                let heading =
                    moves.heading(t).and_then(|heading| up.horizontal(heading).unit()).unwrap_or(start.heading);
                (Stance { position: moves.position(start.position, t), heading }, Hint::Custom(moves.name()), t)
            }
            &Kind::Pause { hint, .. } => (start, hint, t),
            _ => (start, Hint::Wait, 0.0),
        }
    }

    /// For one that is walked: the stance and the sector at a distance along it.
    #[inline]
    pub(super) fn walked(&self, cursor: Cursor, distance: f32) -> (Stance, Option<Stamped<SectorId>>) {
        let (position, heading, sector) = self.track.at(cursor, distance);
        (Stance { position, heading }, sector)
    }

    /// The way that a unit faces as it begins it.
    pub(super) fn first_heading(&self, up: Up) -> Vec2 {
        self.track.headings.first().map_or_else(|| self.timed(0.0, up).0.heading, |first| first.1)
    }

    /// The sector that it ends in, as far as it knows.
    pub(super) fn last_sector(&self) -> Option<Stamped<SectorId>> {
        self.track.knots.last().map_or(self.sector, |knot| knot.sector)
    }

    /// The hint of one that is walked.
    #[inline]
    pub(super) fn gait(&self) -> Option<Hint> {
        if let Kind::Line { hint, .. } | Kind::Laid(hint) = self.kind { Some(hint) } else { None }
    }
}

fn bezier(start: Stance, via: Option<[f32; 3]>, to: [f32; 3], up: Up, sector: Option<Stamped<SectorId>>) -> Track {
    let mut track = Track::default();
    let chords = if via.is_some() { CURVE_CHORDS } else { 1 };
    let via = via.unwrap_or(between(start.position, to, 0.5));
    let mut heading = start.heading;
    for chord in 0..chords + 1 {
        let t = chord as f32 / chords as f32;
        let near = between(start.position, via, t);
        let far = between(via, to, t);
        heading = direction(near, far, up).or_else(|| direction(start.position, to, up)).unwrap_or(heading);
        track.push(between(near, far, t), sector);
        track.turn_at((track.length(), heading));
    }
    track
}

fn direction(from: [f32; 3], to: [f32; 3], up: Up) -> Option<Vec2> {
    (up.horizontal(to) - up.horizontal(from)).unit()
}
