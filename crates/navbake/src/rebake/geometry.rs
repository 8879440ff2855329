//! Gives each attempt of a rebake checkers that prepare only what is near its window.

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::glamx::Vec3;

use super::Task;
use super::attempt::{Attempt, BAND_CELLS, Outcome};
use crate::driver::on_threads;
use crate::error::Refusal;
use crate::flood::{Entry, TileIndex, Window};
use crate::rapier::Scene;
use crate::{BakeError, Level, MeshChecker, StepChecker, Tile};

/// Higher than any level, and low enough for a box to be turned.
const SKY: f32 = 1e15;

#[derive(Clone, Copy)]
pub(super) enum Geometry<'a> {
    Levels(&'a [&'a Level]),
    Scene(&'a Scene<'a>),
    Checker(&'a dyn StepChecker),
}

impl Geometry<'_> {
    /// `landings` are places in the window that only a leap may lead to.
    pub(super) fn attempt(
        self,
        task: &Task<'_>,
        window: Window,
        landings: &[(TileIndex, Entry)],
    ) -> Result<Outcome, BakeError> {
        let run = |checkers: [&dyn StepChecker; 2], levels: Option<&[&Level]>| {
            on_threads(task.settings, || Attempt { task, window, checkers, levels }.run(landings, &[]))
        };
        let boxes = [BAND_CELLS, BAND_CELLS.max(task.flight_cells())]
            .map(|cells| window.grown(cells).in_game(task.frame, task.body.cell));
        let near;
        let (levels, named): (&[&Level], _) = match self {
            Self::Checker(checker) => return run([checker; 2], None),
            Self::Levels(levels) => (levels, Some(levels)),
            Self::Scene(scene) => {
                near = near_level(task, scene, boxes[1])?;
                (&Vec::from_iter(&near), None)
            }
        };
        let [flooding, leaping] = boxes.map(|bounds| MeshChecker::within(levels, bounds, task.frame.up));
        run([&flooding, &leaping], named)
    }
}

/// The colliders that bear on a box, if there are any.
fn near_level(task: &Task<'_>, scene: &Scene<'_>, [low, high]: [[f32; 3]; 2]) -> Result<Option<Level>, BakeError> {
    let reach = MeshChecker::reach(&Tile::new(task.frame, [0, 0], task.settings));
    let margin = Vec3::from(task.frame.up.from_y_up([reach, SKY, reach])).abs();
    // Only a whole mesh can prove that ground is inside it.
    let window =
        Some(Aabb::new(Vec3::from(low) - margin, Vec3::from(high) + margin)).filter(|_| !task.settings.everywhere);
    let triangles = scene.triangles(window).map_err(|error| Refusal::Scene(error.to_string()))?;
    let level = (!triangles.is_empty()).then(|| Level::from_triangles(&triangles));
    Ok(level.transpose().map_err(|error| Refusal::Scene(error.to_string()))?)
}
