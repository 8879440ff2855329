//! Floods one tile, from the places where the flood enters it.

mod checked;
mod context;
mod entry;
mod everywhere;
mod fill;
mod footprint;
mod grid;
mod seeds;
mod window;

pub(crate) use checked::CheckedTile;
pub(crate) use context::Context;
pub(crate) use entry::{Entry, TileIndex};
pub(crate) use fill::Flood;
pub(crate) use footprint::Footprint;
pub(crate) use grid::{Grid, Node, Way, flag};
pub(crate) use seeds::{DEEPEST, LEVEL};
pub(crate) use window::Window;
