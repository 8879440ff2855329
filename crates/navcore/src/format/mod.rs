//! The bytes of a `.nav` file, as `docs/format.md` describes them.
//!
//! `navbake` encodes with this module, so that each row's encoder stands beside its decoder. It is not part of the
//! public API: the two crates are released together, and it may change with any release.

#![allow(missing_docs)]

mod checksum;
mod container;
mod draft;
mod islands;
mod name_list;
mod rows;
mod saved;
mod shape;
mod sides;
mod world;

pub use crate::geometry::Frame;
pub use checksum::{crc32, with_checksum, without_checksum};
pub use container::{HEADER_BYTES, REQUIRED, Table, entries, header};
pub(crate) use container::{Layout, read_layout, write_file};
pub use draft::{Draft, DraftSector, Excerpt, table};
pub use islands::{Islands, components};
pub use name_list::NameList;
pub use rows::*;
pub use saved::{MACHINERY, Saved};
pub(crate) use saved::{seal, unseal};
pub(crate) use shape::{Heights, ShapeView, write_piece};
pub use shape::{Patch, Shape, Surface};
pub use sides::{FIRST_SIDE, pack_sides};
pub(crate) use sides::{seam_of_side, unpack_sides};
pub use world::*;

/// Cells along each side of a tile.
pub const TILE_CELLS: i32 = 255;
/// Stored coordinates count ticks. A tile's width in ticks just fits an `i16`.
pub const TICKS_PER_CELL: i32 = 128;
pub const TILE_TICKS: i32 = TILE_CELLS * TICKS_PER_CELL;
/// A chunk with no more sectors than this needs no strips.
pub(crate) const MOST_UNINDEXED: usize = 32;
/// Strips across a tile in each direction, in the index that finds sectors by position.
pub const STRIPS: usize = 16;
/// Sectors that share one row of that index: one for each bit of a mask.
pub const SECTORS_PER_GROUP: usize = 32;
/// A map may use this many actions, so that a filter holds them in one word.
pub const MAX_ACTIONS: usize = 64;
/// The size of one portal's landmarks: distances that older files hold, and that nothing reads.
pub const LANDMARK_BYTES: usize = 32;
/// The first two actions of every map.
pub const JUMP: u32 = 0;
pub const DROP: u32 = 1;
/// The action of a border, which is in no table.
pub const WALK: &str = "walk";
/// The custom action that by default takes no time.
pub const TELEPORT: &str = "teleport";
/// Stands for no row.
pub const NONE: u32 = u32::MAX;

/// The strip that a tile-local coordinate lies in.
#[inline]
pub fn strip(ticks: i32) -> usize {
    (ticks >> 11).clamp(0, STRIPS as i32 - 1) as usize
}

/// The height of the feet `t` of the way through a leap: the parabola that peaks `clearance` above its higher end.
#[inline]
pub fn arc_height([from, to]: [f32; 2], clearance: f32, t: f32) -> f32 {
    let top = from.max(to) + clearance;
    let rising = crate::geometry::sqrt(top - from);
    let falling = crate::geometry::sqrt(top - to);
    from + t * (rising + falling) * (2.0 * rising - t * (rising + falling))
}

/// As [`arc_height`], for a leap that stays level for the first `step_off` of the way. That must be below 1.
#[inline]
pub fn flight_height(ends: [f32; 2], clearance: f32, step_off: f32, t: f32) -> f32 {
    arc_height(ends, clearance, (t - step_off).max(0.0) / (1.0 - step_off))
}
