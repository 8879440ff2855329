//! Bakes a level's triangles into a `.nav` file for [`navcore`].
//!
//! Read a [`Level`], describe the [`Agent`] and the seeds in [`Settings`], and call [`bake`]. Data then goes one way:
//!
//! ```text
//! level > step checker > flood > sectors > portals > areas > jumps > tables > .nav
//! ```

mod advice;
mod agent;
mod areas;
mod bake;
mod checker;
#[cfg(test)]
mod connectivity_tests;
mod error;
mod flood;
mod jumps;
mod level;
mod manifest;
mod output;
mod portals;
mod prune;
pub mod rapier;
mod sectors;
mod settings;
mod tables;
mod traps;
mod verify;
mod why;

pub use agent::Agent;
pub use areas::Area;
pub use bake::{Baked, bake, bake_with};
pub use checker::{
    Body, Collision, CollisionChecker, Footing, MeshChecker, PlainChecker, RayHit, StepChecker, Sweep, Tile,
    TileChecker,
};
pub use error::BakeError;
pub use level::{Composition, Import, Level, LevelError, Node, Part};
pub use manifest::{Batch, Job, Manifest, ManifestError, Output};
pub use navcore::Up;
pub use output::WriteError;
pub use portals::CustomPortal;
pub use settings::{Progress, Settings};
pub use traps::traps;
pub use verify::{Fault, FaultKind, Replayed, check_invariants, replay_paths};
pub use why::{Obstacle, ObstacleKind, why};
