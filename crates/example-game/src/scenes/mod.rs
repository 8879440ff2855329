//! The scenes. Each has a world of its own.

mod errands;
mod guard;

use crate::Result;
use crate::world::World;

type Scene = fn(&mut World) -> Result<()>;

/// Each scene with its title, in the order of play.
pub(crate) const ALL: &[(&str, Scene)] = &[
    ("The gap", errands::gap),
    ("The lift", errands::lift),
    ("The armoury door", errands::door),
    ("The gate", errands::gate),
    ("The cart", errands::cart),
    ("The guard", guard::play),
];
