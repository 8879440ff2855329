//! Signs that a level is at the wrong scale, on its side, or too far from the origin.

use nalgebra::Vector3;
use navcore::Up;
use navcore::format::TILE_CELLS;

use super::spots::upright;
use crate::driver::MOST_TILES;
use crate::error::significant;
use crate::{Level, Settings, Warning};

/// A level this many agent heights across is a large one: 900 m for a person, or a 9 m room in centimetres.
const VAST_HEIGHTS: f64 = 500.0;
/// A level has some walls, kerbs or steps lower than this many agent heights, unless its unit is too small.
const TALL_HEIGHTS: f64 = 8.0;
/// The share of walls that may be lower all the same: slivers and trim.
const LOW_WALL_SHARE: f64 = 0.1;
/// The triangles of two boxes' sides. Fewer walls than this say nothing about the scale.
const FEWEST_WALLS: usize = 16;
/// With no walls to judge by: this many floors are terrain, and not a plain of a few triangles.
const FEWEST_FLOORS: usize = 128;
/// Terrain has triangles smaller than a square of this many agent heights, unless its unit is too small.
const COARSE_HEIGHTS: f64 = 25.0;
/// A face is a wall if the upward part of its unit normal is less than this.
const WALL_RISE: f64 = 0.05;
/// How many times taller than deep a level must be, and how many times more wall than floor, to seem on its side.
const SIDEWAYS_RATIO: f64 = 1.5;
/// Rounding coarser than this many radii opens cracks and moves edges enough to change a bake.
const COARSEST_RADII: f32 = 0.02;

impl Level {
    /// What looks wrong with the level for the agent, up axis and bounds of `settings`: a name pattern that matched
    /// nothing, an unlikely scale or up axis, coordinates too large for `f32`, or defaults in metres for an agent that
    /// is not. [`bake`](crate::bake) reports these.
    ///
    /// - A level is too small if its longest side is shorter than the agent's height.
    /// - It is too large if it is over 500 agent heights across, and nine tenths of its upright faces are over 8 heights
    ///   tall. If it has almost no upright faces and `settings` has no bounds, it is too large if its floor triangles
    ///   average more than a square of 25 heights, or if it would pass the limit on tiles.
    /// - It is on its side if it is 1.5 times thinner along the other of Y and Z than along both remaining axes, and its
    ///   faces point along that axis 1.5 times as much as they point up.
    /// - It is too far from the origin if `f32` values there are over a fiftieth of the agent's radius apart.
    pub fn warnings(&self, settings: &Settings) -> Vec<Warning> {
        let [a, b] = self.bounds().map(|corner| upright(corner, settings.up));
        let size = (b - a).abs();
        let doubts = [
            scale(self, size, settings),
            on_its_side(self, size, settings.up),
            far_away(self, settings),
            settings.agent.doubt(),
        ];
        self.reading_warnings().iter().cloned().chain(doubts.into_iter().flatten().map(Warning::new)).collect()
    }

    /// The one of those that is about a level too large for its agent.
    pub(crate) fn scale_warning(&self, settings: &Settings) -> Option<Warning> {
        let [a, b] = self.bounds().map(|corner| upright(corner, settings.up));
        let size = (b - a).abs();
        scale(self, size, settings).filter(|_| size.max() >= f64::from(settings.agent.height)).map(Warning::new)
    }
}

/// Each triangle's Y-up normal, as long as twice its area, and its height.
fn faces(level: &Level, up: Up) -> impl Iterator<Item = (Vector3<f64>, f64)> {
    level.triangles().map(move |triangle| {
        let [a, b, c] = triangle.map(|corner| upright(corner, up));
        ((b - a).cross(&(c - a)), a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y))
    })
}

fn scale(level: &Level, size: Vector3<f64>, settings: &Settings) -> Option<String> {
    let (across, height) = (size.max(), f64::from(settings.agent.height));
    let sizes = format!("it is {} across, and the agent is {} tall", significant(across as f32), settings.agent.height);
    if across < height {
        return Some(format!("the level looks too small: {sizes}; check the scale, and the agent's units"));
    }
    if across < VAST_HEIGHTS * height {
        return None;
    }
    let least_rise = libm::cos(f64::from(settings.agent.slope).to_radians());
    let (mut walls, mut low) = (0, 0);
    let (mut floors, mut floor_area) = (0, 0.0);
    for (normal, rise) in faces(level, settings.up) {
        if normal.y.abs() < WALL_RISE * normal.norm() {
            walls += 1;
            low += usize::from(rise < TALL_HEIGHTS * height);
        } else if normal.y.abs() >= least_rise * normal.norm() {
            floors += 1;
            floor_area += normal.y.abs() / 2.0;
        }
    }
    let tiles =
        (floor_area.min(size.x * size.z) / (f64::from(TILE_CELLS) * f64::from(settings.cell_size())).powi(2)).ceil();
    let has_giant_walls = walls >= FEWEST_WALLS && (low as f64) < LOW_WALL_SHARE * walls as f64;
    let is_coarse = floors >= FEWEST_FLOORS && floor_area > floors as f64 * (COARSE_HEIGHTS * height).powi(2);
    // A small level may stand on a vast plain, and is known by its low walls.
    let is_bare_and_vast =
        walls < FEWEST_WALLS && (is_coarse || tiles > MOST_TILES as f64) && settings.bounds.is_none();
    (has_giant_walls || is_bare_and_vast).then(|| {
        format!(
            "the level looks too large: {sizes}, so it may fill {tiles} tiles, and the limit is {MOST_TILES}; if it is in centimetres, set the scale to 0.01"
        )
    })
}

/// Tools differ only on whether Y or Z is up, and either mistake leaves the true up along the Y-up frame's Z.
fn on_its_side(level: &Level, size: Vector3<f64>, up: Up) -> Option<String> {
    if size.x.min(size.y) <= SIDEWAYS_RATIO * size.z {
        return None;
    }
    let facing: Vector3<f64> = faces(level, up).map(|(normal, _)| normal.abs()).sum();
    let other = if up == Up::Z { Up::Y } else { Up::Z };
    (facing.z > SIDEWAYS_RATIO * facing.y).then(|| {
        format!("the level looks to be on its side: it lies flat with {other} up, not {up}; check the game's up axis and the file's")
    })
}

fn far_away(level: &Level, settings: &Settings) -> Option<String> {
    let reach = |corners: [[f32; 3]; 2], axis: usize| corners[0][axis].abs().max(corners[1][axis].abs());
    let baked = |axis| reach(level.bounds(), axis).min(reach(settings.bounds.unwrap_or(level.bounds()), axis));
    let furthest = (0..3).map(baked).fold(0.0, f32::max);
    let spacing = furthest.next_up() - furthest;
    (spacing > COARSEST_RADII * settings.agent.radius).then(|| {
        let spacing = significant(spacing);
        format!("the level reaches {furthest} from the origin, where f32 coordinates are {spacing} apart; export it nearer to the origin")
    })
}
