//! What every stage of a bake reads, and none changes.

use navcore::format::{Frame, TILE_CELLS};

use super::{TileIndex, Window};
use crate::{BakeError, Body, Settings, StepChecker, Tile};

/// Within this many tiles of the origin, an `f32` is finer than a stored coordinate.
const NEAR_TILES: f64 = 128.0;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub checker: &'a dyn StepChecker,
    pub settings: &'a Settings,
    pub body: Body,
    /// The map's coordinates: Y is up, and the origin is a corner of a tile.
    pub frame: Frame,
    /// For a rebake: the only ground that is flooded, and the only ground that leaps are looked for from.
    pub flooded: Option<Window>,
    pub scouted: Option<Window>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(checker: &'a dyn StepChecker, settings: &'a Settings) -> Result<Self, BakeError> {
        let bounds = checker.bounds();
        bounds.iter().try_for_each(|&corner| BakeError::check_point("the level's corner", corner))?;
        let body = Body::new(settings);
        Ok(Self { checker, settings, body, frame: frame(bounds, settings, body.cell), flooded: None, scouted: None })
    }

    /// The length of a tile's side.
    pub(crate) fn tile_size(&self) -> f32 {
        TILE_CELLS as f32 * self.body.cell
    }

    pub(super) fn tile(&self, index: TileIndex) -> Tile {
        Tile::new(self.frame, index, self.settings)
    }

    /// The first and last tile of the part of the level that may be baked.
    pub(crate) fn tile_range(&self) -> [TileIndex; 2] {
        if let Some(window) = self.flooded {
            return window.tiles();
        }
        let size = f64::from(self.tile_size());
        let corners = extent(self.checker.bounds(), self.settings);
        corners.map(|corner| [0, 2].map(|axis| ((corner[axis] - self.frame.origin[axis]) / size).floor() as i32))
    }

    /// The number of tiles in that range.
    pub(crate) fn tile_count(&self) -> f64 {
        let [first, last] = self.tile_range();
        (0..2).map(|axis| (f64::from(last[axis]) - f64::from(first[axis]) + 1.0).max(0.0)).product()
    }
}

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
fn frame(level: [[f32; 3]; 2], settings: &Settings, cell: f32) -> Frame {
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
