//! A crowd through DetourCrowd.

use std::ptr;

use navfixtures::Point;
use recastnavigation_sys::*;

use super::Detour;
use super::owned::Owned;
use super::tile::check;
use crate::Result;
use crate::case::Body;
use crate::crowd::{SPEED, Simulation};
use crate::router::Trip;

/// RecastDemo's, in metres a second squared.
const ACCELERATION: f32 = 8.0;
/// How far ahead a unit looks, in seconds. It is as far as navcrowd's do, and nearer, so quicker, than RecastDemo's.
const HORIZON: f32 = 1.0;

pub(crate) struct DetourCrowd<'a> {
    crowd: Owned<dtCrowd>,
    units: i32,
    /// The crowd points into its map.
    _map: &'a Detour,
}

impl<'a> DetourCrowd<'a> {
    /// Units that avoid each other at RecastDemo's high quality. What shortens their paths is left off, as it takes time.
    pub(crate) fn new(map: &'a Detour, body: Body, trips: &[Trip]) -> Result<Self> {
        let agent = dtCrowdAgentParams {
            radius: body.radius,
            height: body.height,
            maxAcceleration: ACCELERATION,
            maxSpeed: SPEED,
            collisionQueryRange: 2.0 * body.radius + SPEED * HORIZON,
            pathOptimizationRange: body.radius,
            separationWeight: 0.0,
            updateFlags: UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE as u8,
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: ptr::null_mut(),
        };
        let units = i32::try_from(trips.len())?;
        // SAFETY: the crowd is new, is paired with its destructor, and lives no longer than the map. Detour copies the
        // settings and points that it is given, and has settings numbered 0.
        unsafe {
            let crowd = Owned::new(dtAllocCrowd(), dtFreeCrowd)?;
            check(dtCrowd_init(crowd.raw(), units, body.radius, map.raw()), "DetourCrowd refused the map")?;
            let defaults = ptr::read(dtCrowd_getObstacleAvoidanceParams(crowd.raw(), 0));
            let high = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: 7,
                adaptiveRings: 3,
                adaptiveDepth: 3,
                ..defaults
            };
            dtCrowd_setObstacleAvoidanceParams(crowd.raw(), 0, &high);
            for &[from, to] in trips {
                let (polygon, to) = map.locate(to).ok_or("Detour has no ground at a goal")?;
                let unit = dtCrowd_addAgent(crowd.raw(), from.as_ptr(), &agent);
                check(
                    dtCrowd_requestMoveTarget(crowd.raw(), unit, polygon, to.as_ptr()),
                    "DetourCrowd refused a unit",
                )?;
            }
            Ok(Self { crowd, units, _map: map })
        }
    }

    fn agents(&self) -> impl Iterator<Item = &dtCrowdAgent> {
        // SAFETY: each number is that of an agent, which changes only in `update`.
        (0..self.units).map(|unit| unsafe { &*dtCrowd_getAgent(self.crowd.raw(), unit) })
    }
}

impl Simulation for DetourCrowd<'_> {
    fn update(&mut self, seconds: f32) -> Result<()> {
        // SAFETY: the crowd is initialised, and the debugging record is optional.
        unsafe { dtCrowd_update(self.crowd.raw(), seconds, ptr::null_mut()) };
        Ok(())
    }

    fn feet(&self) -> Vec<Point> {
        self.agents().map(|agent| agent.npos).collect()
    }

    fn with_full_paths(&self) -> usize {
        let is_valid = |agent: &dtCrowdAgent| agent.targetState == MoveRequestState_DT_CROWDAGENT_TARGET_VALID as u8;
        self.agents().filter(|agent| is_valid(agent) && !agent.partial).count()
    }
}
