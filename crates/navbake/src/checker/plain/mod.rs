//! The plain step checker: rules that need only ray casts and shape casts, and rapier or the game's engine to answer those.

mod adapter;
mod collision;
mod edges;
mod flats;
mod queries;
mod rapier;
mod rules;
mod spheres;

pub use adapter::CollisionChecker;
pub use collision::{Collision, RayHit};

use super::{StepChecker, Tile, TileChecker};
use crate::Level;

/// A [`StepChecker`] that asks rapier about every stand and step. Triangles count as two-sided.
///
/// It is thousands of times slower than [`MeshChecker`](crate::MeshChecker). The two share only the body's sizes and the
/// rule for which faces count as a step, so this one serves as a second opinion. It never
/// [nudges](crate::Footing::Nudged), so a bake with it can lose a door that has less than two cells to spare.
///
/// The tests compare the two checkers. In 500 random scenes, each tried at 250 places on every floor, they disagree
/// somewhere in 29:
///
/// | Scenes | Disagreement | Where |
/// |--:|---|---|
/// | 10 | Only `MeshChecker` accepts a place | Beside a steep hillside that is a step in some places and a cliff in others |
/// | 14 | Only `MeshChecker` accepts a place | Beside the edge of a ramp, a stair or a low wall that is higher than `step`, usually by a little |
/// | 5 | `MeshChecker` refuses a place that this checker accepts for a body one cell wider | Beside a stair, a ramp or a slot |
///
/// This command runs the comparison. Each of its two tests stops at its first such scene.
///
/// ```sh
/// PROPTEST_CASES=500 cargo test --release -p navbake --test all accepts_whatever
/// ```
///
/// ```
/// use navbake::{Agent, Level, PlainChecker, Settings};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [2.0, 0.0, 0.0]];
/// let level = Level::from_mesh(&floor, &[[0, 1, 2], [0, 2, 3]])?;
/// let settings = Settings::new(Agent::new()).seed([1.0, 0.0, 1.0]);
/// assert_eq!(navbake::bake_with(&PlainChecker::new(&level), &settings)?.sector_count(), 1);
/// # Ok(()) }
/// ```
pub struct PlainChecker<'a> {
    level: &'a Level,
}

impl<'a> PlainChecker<'a> {
    /// A checker for a level. One serves any number of agents.
    pub fn new(level: &'a Level) -> Self {
        Self { level }
    }
}

impl StepChecker for PlainChecker<'_> {
    fn bounds(&self) -> [[f32; 3]; 2] {
        self.level.bounds()
    }

    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a> {
        let [a, b] = self.bounds().map(|corner| tile.from_game(corner)[1]);
        let heights = [a.min(b), a.max(b)];
        let margin = tile.margin() + rules::reach(tile.body());
        Box::new(rules::Rules::new(rapier::World::new(self.level, tile, margin, heights), *tile.body(), heights))
    }
}
