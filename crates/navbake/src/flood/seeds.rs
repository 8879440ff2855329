//! Finds the ground at the points that the designer gives.

use super::{CheckedTile, Context, Entry, TileIndex};
use crate::BakeError;
use crate::error::{Refusal, Shown};

/// A point's ground may be this many agent heights below it, as it may be when a game locates the point.
pub(crate) const DEEPEST: f32 = 1.5;
/// Ground up to this many agent heights above a point is level with it, as it is when a game locates the point.
pub(crate) const LEVEL: f32 = 0.125;

impl Context<'_> {
    /// The tile that a game point is in, unless the point is too far from the level to have ground.
    pub(crate) fn tile_of(&self, point: [f32; 3]) -> Option<TileIndex> {
        let (level, [x, _, z]) = (self.checker.bounds(), self.frame.to_local(point));
        let reach = self.body.snap() + DEEPEST * self.body.height;
        let is_near = (0..3).all(|axis| (level[0][axis] - reach..=level[1][axis] + reach).contains(&point[axis]));
        is_near.then(|| [x, z].map(|along| (along / self.tile_size()).floor() as i32))
    }

    /// The error for a game point that has no ground. `what` names the point.
    pub(crate) fn no_ground(&self, what: &str, point: [f32; 3]) -> BakeError {
        let level = self.checker.bounds();
        let outside = |[low, high]: &[[f32; 3]; 2]| !(0..3).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]));
        let [low, high] = level.map(|corner| self.settings.up.to_y_up(corner));
        let is_roomy = [0, 2].into_iter().all(|axis| (high[axis] - low[axis]).abs() > self.body.height);
        let hint = match self.settings.bounds.filter(outside) {
            Some([low, high]) => format!("it is outside the bounds, {} to {}", Shown(low), Shown(high)),
            None if is_roomy && !outside(&level) => {
                "it is in a wall, in the air, or on ground that is too narrow, low or steep; move it to open ground"
                    .into()
            }
            None => format!(
                "the level spans {} to {}; is the scale or the up axis wrong?",
                Shown(level[0]),
                Shown(level[1])
            ),
        };
        Refusal::NoGround { what: what.into(), point, hint }.into()
    }
}

impl CheckedTile<'_> {
    /// The node nearest to a game point, preferring the floor under it to a nearer one above.
    pub(crate) fn nearest_ground(&mut self, point: [f32; 3]) -> Result<Option<Entry>, BakeError> {
        let (body, [x, y, z]) = (*self.tile.body(), self.tile.from_game(point));
        let (centre, rings) =
            ([x, z].map(|along| (along / body.cell).round() as i32), (body.snap() / body.cell) as i32);
        let aside = |cells: [i32; 2]| libm::hypotf(cells[0] as f32 * body.cell - x, cells[1] as f32 * body.cell - z);
        let square = (-rings..=rings).flat_map(|dz| (-rings..=rings).map(move |dx| [centre[0] + dx, centre[1] + dz]));
        let mut around: Vec<[i32; 2]> = square.filter(|&cells| aside(cells) <= body.snap()).collect();
        around.sort_by(|&a, &b| aside(a).total_cmp(&aside(b)));
        let floor = self.floor_under([x, y, z]);
        let mut best = None;
        let mut least = f32::INFINITY;
        for cells in around {
            if aside(cells) >= least {
                break;
            }
            for level in 0..=(DEEPEST * body.height / body.climb) as u32 {
                let Some(entry) = self.stand(cells, y - level as f32 * body.climb)? else { continue };
                let is_overhead = entry.height - y > LEVEL * body.height + aside(cells);
                let penalty = if is_overhead { DEEPEST * body.height } else { 0.0 };
                let score = aside(cells) + (entry.height - floor).abs() + penalty;
                if score < least {
                    (best, least) = (Some(entry), score);
                }
                if entry.height <= floor + LEVEL * body.height {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// The height of the first floor under a point of the tile, or the point's own if there is none within reach.
    fn floor_under(&mut self, [x, y, z]: [f32; 3]) -> f32 {
        let height = self.tile.body().height;
        let mut floors = Vec::new();
        self.floors([x, z], [y - DEEPEST * height, y + LEVEL * height], &mut floors);
        floors.into_iter().reduce(f32::max).unwrap_or(y)
    }
}
