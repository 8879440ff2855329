//! A whole level through Recast, in one piece or in tiles.

use navfixtures::{Point, Triangle};

use super::config::{BORDER_MARGIN, Config};
use super::tile::{Baker, Frame, Tile, check};
use crate::case::Case;

/// The side of a tile, in cells.
const TILE_CELLS: i32 = 128;
/// Recast numbers a tile's spans with 24 bits, so a tile with more columns than this cannot be trusted.
const MAX_COLUMNS: i64 = 1 << 24;
/// Detour shares 22 bits of a reference between the tile and the polygon.
const MAX_TILES: i64 = 1 << 22;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout {
    Solo,
    Tiled,
}

/// The finished bytes of every tile that has ground.
pub(crate) struct Mesh {
    pub(super) origin: Point,
    pub(super) tile_size: [f32; 2],
    pub(super) tiles: Vec<Tile>,
}

impl Mesh {
    pub(crate) fn bytes(&self) -> usize {
        self.tiles.iter().map(|tile| tile.bytes as usize).sum()
    }

    pub(crate) fn polygons(&self) -> usize {
        self.tiles.iter().map(|tile| tile.polygons as usize).sum()
    }
}

/// From triangles in memory to finished bytes.
pub(crate) fn bake(triangles: &[Triangle], case: &Case, layout: Layout) -> Result<Mesh, &'static str> {
    let config = Config::new(case);
    let baker = Baker::new(&config, triangles)?;
    let grid = Grid::new(triangles, &config, matches!(layout, Layout::Tiled).then_some(TILE_CELLS))?;
    let mut tiles = Vec::new();
    for (index, bin) in grid.bins(triangles).iter().enumerate().filter(|(_, bin)| !bin.is_empty()) {
        tiles.extend(baker.bake(&grid.frame(index as i32), bin)?);
    }
    check(!tiles.is_empty(), "it found no walkable ground")?;
    Ok(Mesh { origin: grid.min, tile_size: grid.tile_cells.map(|cells| cells as f32 * grid.cell), tiles })
}

/// The tiles over a level. Pairs run along X, then Z.
pub(super) struct Grid {
    pub(super) min: Point,
    top: f32,
    cell: f32,
    tile_cells: [i32; 2],
    tiles: [i32; 2],
    border: i32,
}

impl Grid {
    /// With no side for a tile, the level is in one piece.
    pub(super) fn new(triangles: &[Triangle], config: &Config, side: Option<i32>) -> Result<Self, &'static str> {
        let [min, max] = bounds(triangles.as_flattened());
        let cells = [0, 2].map(|axis| (((max[axis] - min[axis]) / config.cell).round() as i32).max(1));
        let (tile_cells, border) = match side {
            None => (cells, 0),
            Some(side) => ([side; 2], config.radius_cells + BORDER_MARGIN),
        };
        let tiles = [0, 1].map(|side| (cells[side] - 1) / tile_cells[side] + 1);
        let product = |[a, b]: [i32; 2]| i64::from(a) * i64::from(b);
        check(product(tile_cells) <= MAX_COLUMNS, "the level has too many cells for one tile")?;
        check(product(tiles) <= MAX_TILES, "the level has more tiles than Detour can number")?;
        Ok(Self { min, top: max[1], cell: config.cell, tile_cells, tiles, border })
    }

    /// For each tile, the numbers of the triangles whose bounds reach it or its border.
    pub(super) fn bins(&self, triangles: &[Triangle]) -> Vec<Vec<u32>> {
        if self.tiles == [1, 1] {
            return vec![(0..triangles.len() as u32).collect()];
        }
        let mut bins = vec![Vec::new(); (self.tiles[0] * self.tiles[1]) as usize];
        for (number, triangle) in (0..).zip(triangles) {
            let [low, high] = bounds(triangle);
            let [columns, rows] = [(0, 0), (1, 2)].map(|(side, axis)| {
                let tile_at = |value: f32, border: i32| {
                    let cell = ((value - self.min[axis]) / self.cell) as i32 + border;
                    (cell / self.tile_cells[side]).clamp(0, self.tiles[side] - 1)
                };
                tile_at(low[axis], -self.border)..=tile_at(high[axis], self.border)
            });
            for row in rows {
                for column in columns.clone() {
                    bins[(row * self.tiles[0] + column) as usize].push(number);
                }
            }
        }
        bins
    }

    /// A tile and those beside it.
    pub(super) fn around(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let [columns, rows] = self.tiles;
        let [x, z] = [index as i32 % columns, index as i32 / columns];
        let places = [[x, z], [x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]].into_iter();
        places
            .filter(move |[x, z]| (0..columns).contains(x) && (0..rows).contains(z))
            .map(move |[x, z]| (z * columns + x) as usize)
    }

    pub(super) fn frame(&self, index: i32) -> Frame {
        let place = [index % self.tiles[0], index / self.tiles[0]];
        let corner = |tiles_on: i32, border: i32, y: f32| {
            let [x, z] =
                [0, 1].map(|side| ((place[side] + tiles_on) * self.tile_cells[side] + border) as f32 * self.cell);
            [self.min[0] + x, y, self.min[2] + z]
        };
        Frame {
            place,
            min: corner(0, -self.border, self.min[1]),
            max: corner(1, self.border, self.top),
            cells: self.tile_cells.map(|cells| cells + 2 * self.border),
            border: self.border,
        }
    }
}

fn bounds(points: &[Point]) -> [Point; 2] {
    points.iter().fold([[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]], |[min, max], point| {
        [[0, 1, 2].map(|axis| min[axis].min(point[axis])), [0, 1, 2].map(|axis| max[axis].max(point[axis]))]
    })
}
