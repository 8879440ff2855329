//! A route as lines that follow the ground and the arcs.

use alloc::vec::Vec;

use super::{Route, Trace};
use crate::format::WALK;
use crate::geometry::{LocalPoint, distance};
use crate::map::leap_points;
use crate::{Map, PathError, PortalId};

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

    /// The distance along its points, in game units.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| f64::from(distance(pair[0], pair[1]))).sum::<f64>() as f32
    }
}

impl Route {
    /// The route as walks and the leaps between them. Each leg starts where the one before ends.
    ///
    /// Fails if `map` is not the route's, or has changed so that the route is blocked.
    pub fn legs<'m>(&self, map: &'m Map<'_>) -> Result<Vec<Leg<'m>>, PathError> {
        Ok(self.relaid_if_stale(map)?.as_ref().unwrap_or(self).fresh_legs(map))
    }

    fn fresh_legs<'m>(&self, map: &'m Map<'_>) -> Vec<Leg<'m>> {
        let tables = map.tables();
        let mut legs = Vec::new();
        let mut points = Vec::new();
        let mut trace = Trace::new(map, LocalPoint::default());
        self.walks(|index, walk, corner| {
            let stage = self.corridor[index];
            let ground = tables.ground(stage.sector);
            if points.is_empty() {
                let start = ground.lift(walk.from);
                points.push(map.frame.game(start));
                trace = Trace::new(map, start);
            }
            trace.follow(&ground, walk, |point| points.push(map.frame.game(point)));
            let Some(corner) = corner else { return };
            let end = ground.lift(walk.to);
            points.push(map.frame.game(end));
            trace = Trace::new(map, end);
            if !self.corners[corner].takes_off && corner + 1 < self.corners.len() {
                return;
            }
            let points = core::mem::take(&mut points);
            if points.iter().any(|&point| point != points[0])
                || self.corridor.len() == 1
                || legs.is_empty() && stage.exit.is_none()
            {
                legs.push(Leg { motion: WALK, portal: None, points });
            }
            if let (Some(exit), Some(landing)) = (stage.exit, stage.landing) {
                let leap = tables.leap(exit.link.portal());
                let points = leap_points(map, exit.link.portal(), [end, tables.ground(leap.enters()).lift(landing)]);
                legs.push(Leg { motion: tables.action(leap.action.into()), portal: Some(exit.link.portal()), points });
            }
        });
        legs
    }
}
