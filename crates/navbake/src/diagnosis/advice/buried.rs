//! Notices a seed that is inside a solid, and so bakes only the inside of it.

use rapier3d::parry::math::Vec3;

use crate::diagnosis::gauge::Gauge;
use crate::error::Shown;
use crate::flood::{DEEPEST, LEVEL};
use crate::{Level, MeshChecker, Settings, StepChecker, Warning};

/// Faces within this many agent heights of a floor are part of it.
const FLUSH: f32 = 0.01;

/// A warning for each such seed.
pub(crate) fn buried_seeds(level: &Level, checker: &MeshChecker<'_>, settings: &Settings) -> Vec<Warning> {
    let gauge = Gauge::new(level, settings.up);
    let height = settings.agent.height;
    let [low, high] = level.bounds().map(Vec3::from);
    let is_buried = |seed: &[f32; 3]| {
        let Some(floor) = gauge.floor(gauge.upright(*seed), LEVEL * height, DEEPEST * height) else { return false };
        let waist = floor.point + Vec3::Y * height / 2.0;
        let Some(roof) = gauge.cast(waist, Vec3::Y, low.distance(high)) else { return false };
        let underside = gauge.cast(floor.point - Vec3::Y * FLUSH * height, Vec3::Y, 2.0 * FLUSH * height);
        // The proof needs an index of its own, so it is skipped where floor and ceiling both face the seed.
        let is_room = roof.normal.y < 0.0 && underside.is_none_or(|face| face.normal.y > 0.0);
        !is_room && checker.solid_ahead(gauge.in_game(waist), settings.up, false).is_some()
    };
    let warning = |seed: [f32; 3]| {
        let cure = "move it to open ground, or, if this is a room, turn its faces inward";
        Warning::new(format!("seed {} is inside a solid, so it leads nowhere else: {cure}", Shown(seed))).at(seed)
    };
    settings.seeds.iter().copied().filter(is_buried).map(warning).collect()
}
