//! Floods all the ground of a tile, but for what is inside a solid.

use navcore::format::TILE_CELLS;

use super::{Entry, Flood};
use crate::BakeError;

/// Ground is looked for at places this many radii apart, so that bodies at two of them touch.
const SURVEY_RADII: f32 = 2.0;
/// A solid is proved afresh in one row in this many, so that a hole in it is noticed.
const PROOF_ROWS: usize = 4;

/// A stretch of a row that is inside a solid.
struct Inside {
    /// The height of its floor.
    height: f32,
    /// Where it starts and ends along X.
    ends: [f32; 2],
}

impl Inside {
    fn holds(&self, x: f32, height: f32, climb: f32) -> bool {
        (self.ends[0]..self.ends[1]).contains(&x) && (self.height - height).abs() <= climb
    }
}

impl Flood<'_, '_> {
    pub(crate) fn spread_everywhere(&mut self) -> Result<(), BakeError> {
        let context = self.tile.context;
        let stride = ((SURVEY_RADII * context.body.radius / context.body.cell) as usize).max(1);
        let mut before = Vec::new();
        for (number, row) in (0..TILE_CELLS).step_by(stride).enumerate() {
            context.settings.check_cancelled()?;
            if number % PROOF_ROWS == 0 {
                before.clear();
            }
            before = self.spread_along(row, stride, &before)?;
        }
        Ok(())
    }

    /// Floods from the floors of one row. Returns its stretches inside solids, and is given those of the row `before`.
    fn spread_along(&mut self, row: i32, stride: usize, before: &[Inside]) -> Result<Vec<Inside>, BakeError> {
        let context = self.tile.context;
        let body = context.body;
        let mut floors = Vec::new();
        let mut solids: Vec<Inside> = Vec::new();
        for column in (0..TILE_CELLS).step_by(stride) {
            let [x, z] = [column, row].map(|along| along as f32 * body.cell);
            if self.tile.limits.is_some_and(|limits| !limits.hold_column([x, z])) {
                continue;
            }
            self.tile.floors_with_headroom([column, row], &mut floors);
            for &height in &floors {
                let is_known = self.holds([column, row], height);
                if is_known || solids.iter().any(|inside| inside.holds(x, height, body.climb)) {
                    continue;
                }
                let Some(entry) = self.tile.stand([column, row], height)? else { continue };
                let adjoins = self.adjoins_solid(&entry, stride, before)?;
                let waist = self.tile.tile.to_game([x, entry.height + body.height / 2.0, z]);
                match context.checker.solid_ahead(waist, context.frame.up, adjoins) {
                    Some(distance) => solids.push(Inside { height: entry.height, ends: [x, x + distance] }),
                    None => self.spread(&entry)?,
                }
            }
        }
        Ok(solids)
    }

    /// Whether the body also stands in the row before an entry, and is inside a solid there.
    fn adjoins_solid(&mut self, entry: &Entry, stride: usize, before: &[Inside]) -> Result<bool, BakeError> {
        let body = self.tile.context.body;
        let [column, row] = entry.cells;
        let is_inside = before.iter().any(|inside| inside.holds(column as f32 * body.cell, entry.height, body.climb));
        Ok(is_inside && self.tile.stand([column, row - stride as i32], entry.height)?.is_some())
    }
}
