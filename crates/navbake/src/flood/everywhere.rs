//! Floods all the ground of a tile, but for what is inside a solid.

use navcore::format::TILE_CELLS;

use super::Flood;
use crate::BakeError;

/// Ground is looked for at places this many radii apart.
const SURVEY_RADII: f32 = 2.0;

impl Flood<'_, '_> {
    pub(crate) fn spread_everywhere(&mut self) -> Result<(), BakeError> {
        let context = self.tile.context;
        let stride = ((SURVEY_RADII * context.body.radius / context.body.cell) as usize).max(1);
        for row in (0..TILE_CELLS).step_by(stride) {
            context.settings.check_cancelled()?;
            self.spread_along(row, stride)?;
        }
        Ok(())
    }

    fn spread_along(&mut self, row: i32, stride: usize) -> Result<(), BakeError> {
        let context = self.tile.context;
        let body = context.body;
        let mut floors = Vec::new();
        // For each solid that the row is in: the height of its floor, and the place along X where it ends.
        let mut solids: Vec<(f32, f32)> = Vec::new();
        for column in (0..TILE_CELLS).step_by(stride) {
            let [x, z] = [column, row].map(|along| along as f32 * body.cell);
            self.tile.floors([x, z], [f32::MIN, f32::MAX], &mut floors);
            floors.sort_unstable_by(f32::total_cmp);
            solids.retain(|&(_, end)| x < end);
            for (floor, &height) in floors.iter().enumerate() {
                let is_in_solid = solids.iter().any(|(inside, _)| (inside - height).abs() <= body.climb);
                if is_in_solid || self.tile.is_roofed(&floors, floor) || self.holds([column, row], height) {
                    continue;
                }
                let Some(entry) = self.tile.stand([column, row], height)? else { continue };
                let waist = self.tile.tile.to_game([x, entry.height + body.height / 2.0, z]);
                match context.checker.solid_ahead(waist, context.frame.up) {
                    Some(distance) => solids.push((entry.height, x + distance)),
                    None => self.spread(&entry)?,
                }
            }
        }
        Ok(())
    }
}
