//! Floods one tile, from the places where the flood enters it.
//!
//! The nodes are kept in [pages](crate::checker::page). Where the checker gives a page's floor in bulk, it is flooded
//! [by masks](by_masks). Every other node is asked about and [linked](fill) on its own.

mod by_masks;
mod cells;
mod checked;
mod context;
mod entry;
mod everywhere;
mod fill;
mod footprint;
mod grid;
mod limits;
mod seeds;
mod way;
mod window;

pub(crate) use checked::CheckedTile;
pub(crate) use context::Context;
pub(crate) use entry::{Entry, TileIndex};
pub(crate) use fill::Flood;
pub(crate) use footprint::Footprint;
pub(crate) use grid::{Grid, Node, flag};
pub(crate) use seeds::{DEEPEST, LEVEL};
pub(crate) use way::Way;
pub(crate) use window::Window;
