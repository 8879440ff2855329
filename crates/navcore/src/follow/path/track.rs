//! A line along the ground, with the heading at each point of it.

use alloc::vec::Vec;
use core::ops::Deref;

use super::piece::Piece;
use crate::geometry::{Vec2, distance};
use crate::map::Stamped;
use crate::{PortalId, SectorId, Up};

/// A point where a track bends or changes sector, in the game's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Knot {
    pub position: [f32; 3],
    /// From the start of the track.
    pub distance: f32,
    /// The sector on the way here, and the portal that is crossed here. Each may be absent.
    pub sector: Option<Stamped<SectorId>>,
    pub portal: Option<PortalId>,
}

crate::saved!(Knot { position, distance, sector, portal });

/// At least two knots and one heading. Between two headings, the unit turns evenly.
#[derive(Clone, Debug, Default)]
pub(super) struct Track {
    pub knots: Vec<Knot>,
    pub headings: Headings,
    /// The least time in which a unit may face about as it walks, in seconds.
    pub half_turn: f32,
    /// Whether its first knot and first two headings are only a straight line to where it was laid from.
    has_lead_in: bool,
}

crate::saved!(Track { knots, headings, half_turn, has_lead_in });

/// A track's headings, each after its distance from the start. A straight walk has just one, which needs no allocation.
#[derive(Clone, Debug, Default)]
pub(super) struct Headings {
    /// While this is set, the list is empty.
    only: Option<(f32, Vec2)>,
    list: Vec<(f32, Vec2)>,
}

crate::saved!(Headings { only, list });

impl Headings {
    pub(super) fn to_mut(&mut self) -> &mut Vec<(f32, Vec2)> {
        self.list.extend(self.only.take());
        &mut self.list
    }
}

impl Deref for Headings {
    type Target = [(f32, Vec2)];

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.only.as_ref().map_or(&self.list, core::slice::from_ref)
    }
}

/// The knot and the heading that a unit last passed, so that finding its place takes no search.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    pub knot: usize,
    heading: usize,
}

crate::saved!(Cursor { knot, heading });

impl Track {
    /// Whether it has all the knots and headings that it must, and those that a cursor is at. A loaded one may not.
    pub(super) fn is_whole_at(&self, cursor: Cursor) -> bool {
        let [knots, headings] = if self.has_lead_in { [3, 3] } else { [2, 1] };
        self.knots.len() >= knots
            && self.headings.len() >= headings
            && cursor.knot < self.knots.len()
            && cursor.heading < self.headings.len()
    }

    pub(super) fn length(&self) -> f32 {
        self.knots.last().map_or(0.0, |knot| knot.distance)
    }

    pub(super) fn push(&mut self, position: [f32; 3], sector: Option<Stamped<SectorId>>) {
        let distance = self.knots.last().map_or(0.0, |last| last.distance + distance(last.position, position));
        self.knots.push(Knot { position, distance, sector, portal: None });
    }

    /// Adds a heading, at a distance.
    #[inline]
    pub(super) fn turn_at(&mut self, heading: (f32, Vec2)) {
        if self.headings.is_empty() {
            self.headings.only = Some(heading);
        } else {
            self.headings.to_mut().push(heading);
        }
    }

    /// Moves a cursor forward to `distance`, and tells `cross` of each portal that it passes.
    #[inline]
    pub(super) fn seek(&self, cursor: &mut Cursor, distance: f32, mut cross: impl FnMut(PortalId)) {
        while let Some(knot) = self.knots.get(cursor.knot + 1).filter(|knot| knot.distance <= distance) {
            cursor.knot += 1;
            if let Some(portal) = knot.portal {
                cross(portal);
            }
        }
        while self.headings.get(cursor.heading + 1).is_some_and(|next| next.0 <= distance) {
            cursor.heading += 1;
        }
    }

    /// The least distance at which a cursor moves or the track ends.
    #[inline]
    pub(super) fn next_change(&self, cursor: Cursor) -> f32 {
        let knot = self.knots.get(cursor.knot + 1).map_or(0.0, |next| next.distance);
        self.headings.get(cursor.heading + 1).map_or(knot, |next| next.0.min(knot))
    }

    /// The distance of the next heading after a cursor, and how fast a unit that would go at `speed` can walk till then.
    pub(super) fn pace(&self, cursor: Cursor, speed: f32) -> (f32, f32) {
        let Some(&[(start, from), (end, to)]) = self.headings.get(cursor.heading..cursor.heading + 2) else {
            return (f32::INFINITY, speed);
        };
        // The chord between two headings is as good as the angle, for the gentle turns that are made on the move.
        let least_seconds = self.half_turn * from.distance(to) / core::f32::consts::PI;
        (end, if start < end && speed * least_seconds > end - start { (end - start) / least_seconds } else { speed })
    }

    /// The piece that starts at a cursor. Past the last knot or heading, both its ends are that one.
    #[inline]
    pub(super) fn piece(&self, cursor: Cursor) -> Piece {
        let before = &self.knots[cursor.knot];
        let heading = self.headings[cursor.heading];
        let after = self.knots.get(cursor.knot + 1).unwrap_or(before);
        Piece {
            positions: [(before.distance, before.position), (after.distance, after.position)],
            headings: [heading, *self.headings.get(cursor.heading + 1).unwrap_or(&heading)],
            sector: after.sector,
        }
    }

    /// The position, heading and sector at `distance`, which the cursor has been moved to.
    pub(super) fn at(&self, cursor: Cursor, distance: f32) -> ([f32; 3], Vec2, Option<Stamped<SectorId>>) {
        let piece = self.piece(cursor);
        let stance = piece.at(distance);
        (stance.position, stance.heading, piece.sector)
    }

    /// The part between two distances.
    pub(super) fn part(&self, [start, end]: [f32; 2]) -> Self {
        let mut part = Self { half_turn: self.half_turn, ..Self::default() };
        let mut cursor = Cursor::default();
        self.seek(&mut cursor, start, |_| ());
        let first = cursor;
        let (position, heading, sector) = self.at(cursor, start);
        part.push(position, sector);
        part.turn_at((0.0, heading));
        self.seek(&mut cursor, end, |_| ());
        let knots = self.knots[first.knot + 1..=cursor.knot].iter();
        part.knots.extend(knots.map(|knot| Knot { distance: knot.distance - start, ..*knot }));
        part.headings
            .to_mut()
            .extend(self.headings[first.heading + 1..=cursor.heading].iter().map(|&(at, way)| (at - start, way)));
        let (position, heading, sector) = self.at(cursor, end);
        part.push(position, sector);
        part.turn_at((part.length(), heading));
        part
    }

    /// Makes it start at a point: by a straight line to where it was laid from, or in place of that if it is as near.
    pub(super) fn start_at(&mut self, start: [f32; 3], up: Up) {
        if self.knots[0].position == start {
            return;
        }
        let skipped = usize::from(self.has_lead_in);
        let mut old_lead = 0.0;
        let heading = heading_between(start, self.knots[skipped].position, up);
        if self.has_lead_in {
            old_lead = self.knots[1].distance;
            self.headings.to_mut().drain(..2);
        }
        match (self.has_lead_in, heading) {
            (false, Some(_)) => self.knots.insert(0, Knot { portal: None, ..self.knots[0] }),
            (true, None) => _ = self.knots.remove(0),
            _ => {}
        }
        self.knots[0].position = start;
        self.knots[0].distance = 0.0;
        self.has_lead_in = heading.is_some();
        let first = distance(start, self.knots[1].position);
        let longer = first - self.knots[1].distance;
        let lead = if self.has_lead_in { first } else { 0.0 };
        self.knots[1..].iter_mut().for_each(|knot| knot.distance += longer);
        self.headings.to_mut().iter_mut().for_each(|heading| heading.0 += lead - old_lead);
        if let Some(heading) = heading {
            [lead, 0.0].into_iter().for_each(|distance| self.headings.to_mut().insert(0, (distance, heading)));
        }
    }
}

/// The way from one game point to another, unless they are one place as seen from above.
#[inline]
pub(super) fn heading_between(from: [f32; 3], to: [f32; 3], up: Up) -> Option<Vec2> {
    /// Locating a point on a map may move it this many game units, and a few roundings more.
    const SAME_PLACE: f32 = 0.003;
    let from = up.horizontal(from);
    let to = up.horizontal(to);
    (to - from).unit().filter(|_| from.distance(to) > SAME_PLACE + 4.0 * f32::EPSILON * (from.x.abs() + from.z.abs()))
}

/// The heading half-way through the shorter turn from one to another.
pub(super) fn halfway(from: Vec2, to: Vec2) -> Vec2 {
    match from.dot(to) > 0.0 {
        true => (from + to).unit(),
        false => ((from - to).left() * 1f32.copysign(from.cross(to))).unit(),
    }
    .unwrap_or(to)
}

/// The heading a fraction of the way through the shorter turn. Halving it first keeps the rate even to within 2%.
pub(super) fn turned(mut from: Vec2, mut to: Vec2, mut t: f32) -> Vec2 {
    for _ in 0..3 {
        let middle = halfway(from, to);
        (from, to, t) = if t < 0.5 { (from, middle, 2.0 * t) } else { (middle, to, 2.0 * t - 1.0) };
    }
    (from + (to - from) * t).unit().unwrap_or(to)
}

/// The turn between two headings, as a fraction of a half turn. It is within 1% of the angle.
pub(super) fn half_turns(from: Vec2, to: Vec2) -> f32 {
    let eighth = (0..3).fold(to, |to, _| halfway(from, to));
    8.0 * from.distance(eighth) / core::f32::consts::PI
}
