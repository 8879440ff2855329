//! The body that is moved along a path, as cylinders that must or must not touch the level.
//!
//! Its underside is a cone, which clears any step and slope that the agent may take. So a collision is a real one.

use rapier3d::parry::glamx::DVec3;

use super::solids::{Probe, Solids};
use crate::Agent;

/// In radii: how deep the body may be in a wall.
const WALL_TOLERANCE: f64 = 0.1;
/// In agent heights. Stored heights are good to 1/22, and the lines of a leg stray a little further.
const HEIGHT_TOLERANCE: f64 = 1.0 / 12.0;
/// In radii: the cylinders that make the cone. The narrower one is, the lower it reaches.
const CONE_RADII: [f64; 3] = [1.0, 0.5, 0.3];
/// In radii. It is less than the narrowest cylinder's width, so no wall slips between two samples.
pub(super) const SAMPLE_SPACING: f64 = 1.0 / 3.0;
/// In radii: how near the ground must be to the feet, sideways.
const FOOT: f64 = 0.5;

/// An agent in a level.
pub(super) struct Body<'a> {
    pub solids: Solids<'a>,
    pub agent: &'a Agent,
    pub radius: f64,
    pub height: f64,
    pub step: f64,
    /// The tangent of the slope limit.
    pub gradient: f64,
    /// How far a path may be above or below its ground.
    pub slack: f64,
    /// These must touch nothing.
    pub cone: [Probe; 3],
    /// In flight, nor must this.
    pub shins: Probe,
    /// Unless in flight, this must touch something.
    foot: Probe,
}

impl<'a> Body<'a> {
    pub(super) fn new(solids: Solids<'a>, agent: &'a Agent) -> Self {
        let [radius, height, step, slope] = [agent.radius, agent.height, agent.step, agent.slope].map(f64::from);
        let gradient = libm::tan(slope.to_radians());
        let slack = HEIGHT_TOLERANCE * height;
        let solid = |radii: f64, bottom: f64| Probe {
            radius: (radii - WALL_TOLERANCE) * radius,
            heights: [bottom + slack, height - slack],
        };
        let cone = CONE_RADII.map(|radii| solid(radii, step + radii * radius * gradient));
        let shins = solid(FOOT, 0.0);
        let foot = Probe { radius: (FOOT + WALL_TOLERANCE) * radius, heights: [-step - slack, step + slack] };
        Self { solids, agent, radius, height, step, gradient, slack, cone, shins, foot }
    }

    pub(super) fn collides(&self, feet: DVec3) -> bool {
        self.cone.iter().any(|&probe| self.solids.touch(feet, probe))
    }

    pub(super) fn has_ground(&self, feet: DVec3) -> bool {
        self.solids.touch(feet, self.foot)
    }

    /// The places along some straight lines at which the body is tested.
    pub(super) fn samples(&self, points: &[DVec3]) -> impl Iterator<Item = DVec3> {
        let spacing = SAMPLE_SPACING * self.radius;
        let lines = points.windows(2).flat_map(move |line| {
            let count = (line[0].distance(line[1]) / spacing).ceil() as usize;
            (0..count).map(move |sample| line[0].lerp(line[1], sample as f64 / count as f64))
        });
        lines.chain(points.last().copied())
    }
}
