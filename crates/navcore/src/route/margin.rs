//! Moves a route away from the walls.
//!
//! Each corner is pushed outward. Then each line is bent where it has most to gain, and so are its halves, as in Quickhull.
//! A push ends at the margin, or midway between two walls.

use alloc::vec::Vec;

use super::curve::Belt;
use super::{Corner, Route};
use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;
use crate::{BadInput, Map};

/// A line is bent only to gain this fraction of the margin.
const WORTHWHILE: f32 = 0.08;
/// A line is tried at points half a margin apart, or at this many.
const MOST_SAMPLES: f32 = 512.0;
/// The halves of a line are bent in turn, to this depth.
const DEPTH: u32 = 6;
/// The length of a push is found by halving this many times.
const HALVINGS: usize = 6;
/// From an end that is near a wall, the margin grows by this much for each unit of distance.
const FLARE: f32 = 0.5;
/// A wall is beside a line, and not ahead or behind, if the sine of its bearing is at least this.
const BESIDE: f32 = 0.3;

impl Route {
    /// Moves it `margin` game units further from walls and edges than the agent must be, to within about a tenth.
    ///
    /// Where there is less room, as in a door, it keeps to the middle. Its start, goal, take-offs and landings stay where
    /// they are, and it enters no named area that it did not. Call this before [`curve`](Self::curve): on a curved route
    /// it does nothing. Fails if the margin is negative or not finite, or the route is blocked or from another map.
    pub fn keep_margin(&mut self, map: &Map<'_>, margin: f32) -> Result<(), BadInput> {
        BadInput::check_size("margin", margin)?;
        if let Some(relaid) = self.relaid_if_stale(map)? {
            *self = relaid;
        }
        if self.is_curved || self.is_empty() || margin <= map.tick {
            return Ok(());
        }
        let mut belt = Belt::new(map, self);
        for walk in self.corners.split_inclusive(|corner| corner.takes_off) {
            let place =
                |corner: &Corner| SectorPoint::new(&belt.tables, self.corridor[corner.stage].sector, corner.point.at);
            let places = Vec::from_iter(walk.iter().map(place));
            let last = walk.len() - 1;
            let mut band = Band { belt: &belt, margin, step: map.meta.step, ends: Default::default() };
            band.ends = [places[0], places[last]].map(|end| (end.at, band.wall(end).map_or(margin, |wall| wall.0)));
            let mut corners = alloc::vec![walk[0]];
            corners.extend(band.bend_all(places).iter().map(|place| Corner { point: place.point(), ..walk[0] }));
            corners.push(walk[last]);
            if belt.lay(&self.corridor, &corners, 0.0, [None; 2]).is_none() {
                return Ok(());
            }
        }
        belt.replace(self);
        self.margin = margin;
        Ok(())
    }
}

/// One walk, as it is pushed from the walls.
struct Band<'a> {
    belt: &'a Belt<'a>,
    margin: f32,
    /// The agent's step.
    step: f32,
    /// Its two ends, each with its distance from a wall.
    ends: [(Vec2, f32); 2],
}

impl Band<'_> {
    /// The corners between the first and the last of some places.
    fn bend_all(&self, mut places: Vec<SectorPoint>) -> Vec<SectorPoint> {
        let taut = places.clone();
        for (index, three) in (1..).zip(taut.windows(3)) {
            let [behind, ahead] = [three[0], three[2]].map(|other| (three[1].at - other.at).unit().unwrap_or_default());
            let Some(outward) = (behind + ahead).unit() else { continue };
            let pushed = self.push(three[1], outward);
            if self.joins(places[index - 1], pushed) && self.joins(pushed, three[2]) {
                places[index] = pushed;
            }
        }
        let mut corners = Vec::new();
        for pair in places.windows(2) {
            self.bend([pair[0], pair[1]], DEPTH, &mut corners);
            corners.push(pair[1]);
        }
        corners.pop();
        corners
    }

    /// Adds the corners that a line needs between its ends.
    fn bend(&self, [from, to]: [SectorPoint; 2], depth: u32, corners: &mut Vec<SectorPoint>) {
        let line = Span::new(from.at, to.at);
        let Some(along) = line.vector().unit().filter(|_| depth > 0) else { return };
        let samples = (2.0 * from.at.distance(to.at) / self.margin).min(MOST_SAMPLES) as u32 + 2;
        let mut here = from;
        let mut best = None;
        let mut most = WORTHWHILE * self.margin;
        for sample in 1..samples {
            let Some(next) = self.walk(here, line.at(sample as f32 / samples as f32)) else { break };
            here = next;
            let Some((distance, away)) = self.wall(here) else { continue };
            let side = along.cross(away);
            if self.wanted(here.at) - distance > most && side.abs() >= BESIDE {
                let pushed = self.push(here, along.left() * side.signum());
                if pushed.at.distance(here.at) > most {
                    most = pushed.at.distance(here.at);
                    best = Some(pushed);
                }
            }
        }
        if let Some(corner) = best.filter(|&corner| self.joins(from, corner) && self.joins(corner, to)) {
            self.bend([from, corner], depth - 1, corners);
            corners.push(corner);
            self.bend([corner, to], depth - 1, corners);
        }
    }

    /// Moves a place in a direction, for as long as that takes it further from the nearest wall and it needs to be.
    fn push(&self, from: SectorPoint, direction: Vec2) -> SectorPoint {
        let mut best = from;
        let mut range = [0.0, self.wanted(from.at)];
        for _ in 0..HALVINGS {
            let length = (range[0] + range[1]) / 2.0;
            let wants_more = |place: &SectorPoint| {
                self.wall(*place)
                    .is_some_and(|(distance, away)| distance < self.wanted(place.at) && away.dot(direction) > 0.0)
            };
            let further = self.walk(from, from.at + direction * length).filter(wants_more);
            range[usize::from(further.is_none())] = length;
            best = further.unwrap_or(best);
        }
        best
    }

    fn wanted(&self, at: Vec2) -> f32 {
        self.ends.iter().fold(self.margin, |least, &(end, own)| least.min(own + FLARE * end.distance(at)))
    }

    /// The distance of the nearest wall within the margin, and the direction away from it.
    fn wall(&self, place: SectorPoint) -> Option<(f32, Vec2)> {
        let tables = &self.belt.tables;
        let mut nearest = None;
        tables.walls_near(place, self.margin, &|sector| self.belt.may_enter(sector), &mut |_, wall, inward| {
            let offset = place.at - wall.nearest(place.at);
            let away = if offset.length() > tables.slack(place.at) { offset } else { inward };
            nearest = away.unit().map(|away| (offset.length(), away));
            offset.length()
        });
        nearest
    }

    /// Where a straight walk ends, unless something stops it.
    fn walk(&self, from: SectorPoint, to: Vec2) -> Option<SectorPoint> {
        let tables = &self.belt.tables;
        let is_open = |sector| self.belt.may_enter(sector);
        let reach = tables.follow(from.sector, Span::new(from.at, to), &is_open, &mut |_| (), &mut |_| ());
        reach.inward.is_none().then(|| SectorPoint::new(tables, reach.sector, to))
    }

    fn joins(&self, from: SectorPoint, to: SectorPoint) -> bool {
        self.walk(from, to.at).is_some_and(|end| (end.height - to.height).abs() <= self.step + self.belt.tables.tick)
    }
}
