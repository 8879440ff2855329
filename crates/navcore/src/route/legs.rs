//! A route as lines that follow the ground and the arcs.

use alloc::vec::Vec;

use super::{Route, leap_points};
use crate::geometry::{Plan, Span};
use crate::map::Ground;
use crate::{Map, PathError, PortalId};

/// The motion of everything that is not a leap.
pub(crate) const WALK: &str = "walk";
/// A point is left out if the line without it stays this many agent heights from the stored ground.
const HEIGHT_TOLERANCE: f32 = 0.008;

/// A part of a route with one motion.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg<'m> {
    motion: &'m str,
    portal: Option<PortalId>,
    points: Vec<[f32; 3]>,
}

impl<'m> Leg<'m> {
    /// `walk`, `jump`, `drop`, or a custom portal's action.
    pub fn motion(&self) -> &'m str {
        self.motion
    }

    /// The portal that it takes, unless it is a walk.
    pub fn portal(&self) -> Option<PortalId> {
        self.portal
    }

    /// At least two points. Straight lines between them follow the ground or the arc.
    pub fn points(&self) -> &[[f32; 3]] {
        &self.points
    }
}

impl Route {
    /// The route as walks and the leaps between them. Each leg starts where the one before ends.
    pub fn legs<'m>(&self, map: &'m Map<'_>) -> Result<Vec<Leg<'m>>, PathError> {
        self.check_map(map)?;
        let (tables, mut legs) = (map.tables(), Vec::new());
        let mut trace = Trace::new(map);
        self.walks(|index, walk, corner| {
            let passage = self.corridor[index];
            let ground = tables.ground(passage.sector);
            trace.follow(&ground, walk);
            let Some(corner) = corner else { return };
            trace.turn();
            if !self.corners[corner].takes_off && corner + 1 < self.corners.len() {
                return;
            }
            let points: Vec<_> = trace.finish().map(|point| map.frame.to_game(point)).collect();
            if points.iter().any(|&point| point != points[0])
                || self.corridor.len() == 1
                || legs.is_empty() && passage.exit.is_none()
            {
                legs.push(Leg { motion: WALK, portal: None, points });
            }
            if let (Some(exit), Some(landing)) = (passage.exit, passage.landing) {
                let leap = tables.leap(exit.link.portal());
                let points =
                    leap_points(map, &leap, [ground.lift(walk.to), tables.ground(leap.sectors[1]).lift(landing)]);
                legs.push(Leg {
                    motion: tables.action(leap.action.into()),
                    portal: Some(PortalId(exit.link.portal())),
                    points,
                });
            }
        });
        Ok(legs)
    }
}

/// Collects points along the ground, keeping only those that a straight line would miss.
pub(crate) struct Trace {
    tolerance: f32,
    points: Vec<[f32; 3]>,
    /// The latest point, which is kept only if the next cannot stand for it.
    pending: Option<[f32; 3]>,
    /// The slopes from the last kept point that pass close to every point since.
    slopes: [f32; 2],
}

impl Trace {
    const ANY_SLOPE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

    pub(crate) fn new(map: &Map<'_>) -> Self {
        Self {
            tolerance: HEIGHT_TOLERANCE * map.meta.height,
            points: Vec::new(),
            pending: None,
            slopes: Self::ANY_SLOPE,
        }
    }

    pub(crate) fn follow(&mut self, ground: &Ground<'_>, walk: Span) {
        if self.points.is_empty() {
            self.points.push(ground.lift(walk.from));
        }
        ground.bends(walk, |share| self.add(ground.lift(walk.at(share))));
        self.add(ground.lift(walk.to));
    }

    fn add(&mut self, point: [f32; 3]) {
        let measure = |points: &[[f32; 3]]| {
            let kept = points.last().unwrap_or(&point);
            (point[1] - kept[1], Plan::of(*kept).distance(Plan::of(point)))
        };
        let (rise, run) = measure(&self.points);
        if rise < self.slopes[0] * run || rise > self.slopes[1] * run {
            self.turn();
        }
        let (rise, run) = measure(&self.points);
        if run > 0.0 {
            let [low, high] = self.slopes;
            self.slopes = [low.max((rise - self.tolerance) / run), high.min((rise + self.tolerance) / run)];
        }
        self.pending = Some(point);
    }

    /// Keeps the latest point.
    fn turn(&mut self) {
        self.points.extend(self.pending.take());
        self.slopes = Self::ANY_SLOPE;
    }

    pub(crate) fn finish(&mut self) -> impl Iterator<Item = [f32; 3]> + '_ {
        self.turn();
        self.points.drain(..)
    }
}
