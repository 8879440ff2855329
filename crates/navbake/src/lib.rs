//! Bakes a level's triangles into a `.nav` file for [`navcore`].
//!
//! Read a [`Level`], describe the [`Agent`] and the seeds in [`Settings`], and call [`bake`]. Data then goes one way,
//! and each module uses only those before it:
//!
//! ```text
//! what is given   angle > error > warning > level > rapier > settings
//! the stages      checker > flood > sectors > network > portals > region > areas > jumps > prune > tables
//! a bake          write > baked > driver > diagnosis > bake
//! a map           rebake > split > generate
//! many bakes      manifest
//! ```
//!
//! The driver bakes regions, and scouts from them, for as long as jumps lead to new ground.

mod angle;
mod areas;
mod bake;
mod baked;
mod checker;
mod diagnosis;
mod driver;
mod error;
mod flood;
mod generate;
mod jumps;
mod level;
mod manifest;
mod network;
mod portals;
mod prune;
pub mod rapier;
mod rebake;
mod region;
mod sectors;
mod settings;
mod split;
mod tables;
mod warning;
mod write;

pub use bake::{bake, bake_with};
pub use baked::Baked;
pub use checker::{
    Body, Collision, CollisionChecker, Footing, MeshChecker, PlainChecker, RayHit, StepChecker, Sweep, Tile,
    TileChecker,
};
pub use diagnosis::traps::{Trap, traps};
pub use diagnosis::verify::{Fault, FaultKind, Replay, Replayed, check_invariants, replay_paths};
pub use diagnosis::why::{Advice, Obstacle, ObstacleKind, Question, why};
pub use error::{BakeError, BakeErrorKind};
pub use generate::ChunkGrid;
pub use level::{Adjustment, Composition, Import, Level, LevelError, Node, Part};
pub use manifest::{Batch, FailedOutput, Job, Manifest, ManifestError, Output};
pub use navcore::Up;
pub use rebake::Rebake;
pub use settings::{Agent, Area, CustomPortal, Progress, Settings};
pub use split::{Split, split};
pub use warning::Warning;
pub use write::WriteError;

/// What the `navbake` command of this same version shares with the library. It is no part of the API.
#[doc(hidden)]
pub mod internal {
    pub use crate::diagnosis::advice::{Suggestion, proportion_hints, suggestions};
    pub use crate::diagnosis::middle;
    pub use crate::diagnosis::standing::Standing;
    pub use crate::level::text::{WrongEncoding, check_encoding, decode};
    pub use crate::rebake::update;
    pub use crate::settings::keys::{AgentKeys, set};
    pub use crate::write::{check_nav_path, write_atomically};
}
