//! RecastDemo's settings, in the units that Recast takes them in.

use crate::case::{Body, Case};

/// Islands smaller than this many cells are dropped.
pub(super) const MIN_REGION_AREA: i32 = 8 * 8;
/// Regions smaller than this many cells are merged.
pub(super) const MERGE_REGION_AREA: i32 = 20 * 20;
/// How far an outline may stray, in cells.
pub(super) const MAX_EDGE_ERROR: f32 = 1.3;
/// The longest edge of an outline, in the game's units.
pub(super) const MAX_EDGE_LENGTH: f32 = 12.0;
pub(super) const CORNERS_PER_POLYGON: i32 = 6;
/// The spacing of height samples, in cells.
pub(super) const DETAIL_SPACING: f32 = 6.0;
/// How far the surface may stray, in cell heights.
pub(super) const DETAIL_ERROR: f32 = 1.0;
/// Cells of a tile's border beyond the body's radius.
pub(super) const BORDER_MARGIN: i32 = 3;

/// Keeps a length that is a whole number of cells from rounding to Recast's disadvantage. In cells.
const ROUNDING_SLACK: f32 = 1e-3;

/// The cells, and the body measured in them.
pub(super) struct Config {
    pub(super) body: Body,
    pub(super) cell: f32,
    pub(super) cell_height: f32,
    pub(super) radius_cells: i32,
    pub(super) height_cells: i32,
    pub(super) step_cells: i32,
}

impl Config {
    pub(super) fn new(&Case { body, cell, .. }: &Case) -> Self {
        let cell_height = cell / 2.0;
        Self {
            body,
            cell,
            cell_height,
            radius_cells: (body.radius / cell - ROUNDING_SLACK).ceil() as i32,
            height_cells: (body.height / cell_height - ROUNDING_SLACK).ceil() as i32,
            step_cells: (body.step / cell_height + ROUNDING_SLACK).floor() as i32,
        }
    }
}
