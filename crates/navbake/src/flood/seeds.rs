//! Where the flood starts: at the points that the designer gives, or on all the ground there is.

use navcore::format::{Frame, TILE_CELLS};

use super::{Entry, Flood, FloodTile, MOST_TILES};
use crate::error::Refusal;
use crate::error::Shown;
use crate::{BakeError, Settings};

/// A point's ground may be this many agent heights below it, as it may be when a game locates the point.
const DEEPEST: f32 = 1.5;
/// Ground up to this many agent heights above a point is level with it, as it is when a game locates the point.
const LEVEL: f32 = 0.125;
/// When baking everywhere, ground is looked for at places this many radii apart.
const SURVEY_RADII: f32 = 2.0;

/// A box in Y-up axes.
fn upright(corners: [[f32; 3]; 2], settings: &Settings) -> [[f64; 3]; 2] {
    let [a, b] = corners.map(|corner| settings.up.to_y_up(corner).map(f64::from));
    [[0, 1, 2].map(|axis| a[axis].min(b[axis])), [0, 1, 2].map(|axis| a[axis].max(b[axis]))]
}

/// The part of the level that may be baked, in Y-up axes.
fn extent(level: [[f32; 3]; 2], settings: &Settings) -> [[f64; 3]; 2] {
    let ([low, high], [least, most]) = (upright(level, settings), upright(settings.bounds.unwrap_or(level), settings));
    [[0, 1, 2].map(|axis| low[axis].max(least[axis])), [0, 1, 2].map(|axis| high[axis].min(most[axis]))]
}

/// Puts nodes at whole cells from the game's origin, and tiles at whole tiles from the level's corner, so that a small
/// level has few seams. The origin is the corner of the tile in the middle of the level, or near a seed if that is far.
pub(super) fn frame(level: [[f32; 3]; 2], settings: &Settings, cell: f32) -> Frame {
    /// Within this many tiles of the origin, an `f32` is finer than a stored coordinate.
    const NEAR_TILES: f64 = 128.0;
    let ([low, high], cell) = (extent(level, settings), f64::from(cell));
    let tile = f64::from(TILE_CELLS) * cell;
    let origin = [0, 1, 2].map(|axis| {
        let middle = (low[axis] + high[axis]) / 2.0;
        let seed = settings.seeds.first().map(|&seed| f64::from(settings.up.to_y_up(seed)[axis]));
        let anchor = seed.filter(|seed| (seed - middle).abs() > NEAR_TILES * tile).unwrap_or(middle);
        let corner = if axis == 1 { 0.0 } else { (low[axis] / cell).floor() * cell };
        corner + ((anchor - corner) / tile + if axis == 1 { 0.5 } else { 0.0 }).floor() * tile
    });
    Frame { up: settings.up, origin }
}

impl Flood<'_> {
    /// Finds the ground at a game point, and the tile that it was found from. `what` names the point in an error.
    pub(crate) fn ground_at(&mut self, what: &str, point: [f32; 3]) -> Result<([i32; 2], Entry), BakeError> {
        let (level, local) = (self.checker.bounds(), self.frame.to_local(point));
        let reach = self.body.snap() + DEEPEST * self.body.height;
        let near_level = (0..3).all(|axis| (level[0][axis] - reach..=level[1][axis] + reach).contains(&point[axis]));
        if near_level {
            let index = [local[0], local[2]].map(|along| (along / self.tile_size()).floor() as i32);
            let place = self.place(index)?;
            let ground = self.tiles[place].nearest_ground(point);
            self.tiles[place].check_answers()?;
            if let Some(entry) = ground? {
                return Ok((index, entry));
            }
        }
        let outside = |[low, high]: &[[f32; 3]; 2]| !(0..3).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]));
        let hint = match self.settings.bounds.filter(outside) {
            Some([low, high]) => format!("it is outside the bounds, {} to {}", Shown(low), Shown(high)),
            None => format!(
                "the level spans {} to {}; is the scale or the up axis wrong?",
                Shown(level[0]),
                Shown(level[1])
            ),
        };
        Err(Refusal::NoGround { what: what.into(), point, hint }.into())
    }

    /// Queues an entry on every floor of the level.
    pub(crate) fn enter_everywhere(&mut self) -> Result<(), BakeError> {
        let (corners, size) = (extent(self.checker.bounds(), self.settings), f64::from(self.tile_size()));
        let [first, last] =
            corners.map(|corner| [0, 2].map(|axis| ((corner[axis] - self.frame.origin[axis]) / size).floor()));
        if (last[0] - first[0] + 1.0) * (last[1] - first[1] + 1.0) > MOST_TILES as f64 {
            return Err(Refusal::TooLarge { what: "tiles of 255 by 255 cells", limit: MOST_TILES as u64 }.into());
        }
        for z in first[1] as i32..=last[1] as i32 {
            for x in first[0] as i32..=last[0] as i32 {
                self.place([x, z])?;
            }
        }
        let places: Vec<usize> = (0..self.tiles.len()).collect();
        for (place, entries) in self.on_tiles(&places, FloodTile::survey)?.into_iter().enumerate() {
            entries?.into_iter().try_for_each(|entry| self.enter(self.tiles[place].index, entry))?;
        }
        Ok(())
    }
}

impl FloodTile<'_> {
    /// The node nearest to a game point, preferring the floor under it to a nearer one above.
    fn nearest_ground(&mut self, point: [f32; 3]) -> Result<Option<Entry>, BakeError> {
        let (body, [x, y, z]) = (*self.tile.body(), self.tile.from_game(point));
        let (centre, rings) =
            ([x, z].map(|along| (along / body.cell).round() as i32), (body.snap() / body.cell) as i32);
        let aside = |cells: [i32; 2]| (cells[0] as f32 * body.cell - x).hypot(cells[1] as f32 * body.cell - z);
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
        self.floors([x, z], &mut floors);
        let window = y - DEEPEST * height..=y + LEVEL * height;
        floors.into_iter().filter(|floor| window.contains(floor)).reduce(f32::max).unwrap_or(y)
    }

    /// Places to stand on every floor of the tile.
    fn survey(&mut self) -> Result<Vec<Entry>, BakeError> {
        let body = *self.tile.body();
        let stride = ((SURVEY_RADII * body.radius / body.cell) as usize).max(1);
        let (mut entries, mut heights, mut plains) = (Vec::new(), Vec::new(), Vec::<[f32; 3]>::new());
        for cells in (0..TILE_CELLS).step_by(stride).flat_map(|z| (0..TILE_CELLS).step_by(stride).map(move |x| [x, z]))
        {
            let [x, z] = cells.map(|along| along as f32 * body.cell);
            if cells[0] == 0 {
                self.settings.check_cancelled()?;
            }
            self.floors([x, z], &mut heights);
            for height in heights.drain(..) {
                let on_plain =
                    plains.iter().any(|[base, dx, dz]| (base + dx * x + dz * z - height).abs() <= body.climb);
                if !on_plain && let Some(entry) = self.stand(cells, height)? {
                    // One entry floods a plain. A plain covers the first place too, so only that is asked about.
                    let plane = entries.is_empty().then(|| self.checker().plane([x, entry.height, z])).flatten();
                    plains.extend(plane.map(|[dx, dz]| [entry.height - dx * x - dz * z, dx, dz]));
                    entries.push(entry);
                }
            }
        }
        Ok(entries)
    }
}
