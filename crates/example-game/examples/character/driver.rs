//! All that it takes to drive rapier's character controller. `docs/physics.md` quotes it, and the benchmark runs it.

use rapier3d::control::{CharacterLength::Absolute, *};
use rapier3d::prelude::*;

/// The gap that the controller keeps. Make the shape two of these smaller than the agent all round.
pub(crate) const SKIN: f32 = 0.01;

pub(crate) struct Body {
    pub shape: SharedShape,
    pub feet: Vector,
    pub is_grounded: bool,
}

impl Body {
    pub(crate) fn advance(&mut self, world: &QueryPipeline, velocity: [f32; 3], [height, step]: [f32; 2], dt: f32) {
        let stairs =
            CharacterAutostep { max_height: Absolute(step), min_width: Absolute(step / 3.0), ..Default::default() };
        let controller = KinematicCharacterController {
            offset: Absolute(SKIN),
            autostep: Some(stairs),
            snap_to_ground: Some(Absolute(step)),
            max_slope_climb_angle: 50_f32.to_radians(), // a little over the agent's slope
            ..Default::default()
        };
        let middle = Pose::from_translation(self.feet + Vector::Y * height / 2.0);
        let moved = controller.move_shape(dt, world, &*self.shape, &middle, Vector::from(velocity) * dt, |_| {});
        (self.feet, self.is_grounded) = (self.feet + moved.translation, moved.grounded);
    }
}
