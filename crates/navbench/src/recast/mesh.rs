//! A whole level through Recast, in one piece or in tiles.

use std::collections::BTreeSet;
use std::ptr;

use navfixtures::{Point, Triangle};
use recastnavigation_sys::*;

use super::config::{BORDER_MARGIN, Config};
use super::detour::is_whole;
use super::owned::Owned;
use super::setup::{Layout, Setup};
use super::tile::{Baker, Frame, Tile, check};
use crate::block::Change;
use crate::case::Case;

/// Recast numbers a tile's spans with 24 bits, so a tile with more columns than this cannot be trusted.
const MAX_COLUMNS: i64 = 1 << 24;
/// Detour shares 22 bits of a reference between the tile and the polygon.
const MAX_TILES: i64 = 1 << 22;

/// The finished bytes of every tile that has ground.
pub(crate) struct Mesh {
    origin: Point,
    tile_size: [f32; 2],
    tiles: Vec<Tile>,
}

/// Detour's map of a mesh. It points into the mesh's bytes, so it must be dropped first.
pub(crate) struct Linked(pub(super) Owned<dtNavMesh>);

impl Mesh {
    pub(crate) fn bytes(&self) -> usize {
        self.tiles.iter().map(|tile| tile.bytes as usize).sum()
    }

    pub(crate) fn polygons(&self) -> usize {
        self.tiles.iter().map(|tile| tile.polygons as usize).sum()
    }

    /// Detour writes its links into the bytes, so each of its maps needs a copy.
    pub(crate) fn copy(&self) -> Result<Self, &'static str> {
        Ok(Self { tiles: self.tiles.iter().map(Tile::copy).collect::<Result<_, _>>()?, ..*self })
    }

    /// From the tiles' bytes to a map that can be searched.
    pub(crate) fn link(&mut self) -> Result<Linked, &'static str> {
        let parameters = dtNavMeshParams {
            orig: self.origin,
            tileWidth: self.tile_size[0],
            tileHeight: self.tile_size[1],
            maxTiles: self.tiles.len() as i32,
            maxPolys: self.tiles.iter().map(|tile| tile.polygons).max().unwrap_or(0),
        };
        // SAFETY: the map is new and paired with its destructor. With no flags it only borrows the tiles' bytes.
        unsafe {
            let map = Owned::new(dtAllocNavMesh(), dtFreeNavMesh)?;
            check(is_whole(dtNavMesh_init(map.raw(), &parameters)), "Detour cannot number so many tiles and polygons")?;
            for tile in &self.tiles {
                let added = dtNavMesh_addTile(map.raw(), tile.data.raw().cast(), tile.bytes, 0, 0, ptr::null_mut());
                check(is_whole(added), "Detour refused a tile")?;
            }
            Ok(Linked(map))
        }
    }
}

/// From triangles in memory to finished bytes. A change is marked into the cells, as RecastDemo's convex volumes are.
pub(crate) fn bake(
    triangles: &[Triangle],
    case: &Case,
    setup: Setup,
    change: Option<&Change>,
) -> Result<Mesh, &'static str> {
    let config = Config::new(case);
    let baker = Baker::new(&config, triangles)?;
    let grid = Grid::new(triangles, &config, setup.layout)?;
    let mut tiles = Vec::new();
    for (index, bin) in grid.bins(triangles).iter().enumerate().filter(|(_, bin)| !bin.is_empty()) {
        tiles.extend(baker.bake(&grid.frame(index as i32), bin, setup.partitioner, change)?);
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
    pub(super) fn new(triangles: &[Triangle], config: &Config, layout: Layout) -> Result<Self, &'static str> {
        let [min, max] = bounds(triangles.as_flattened());
        let cells = [0, 2].map(|axis| (((max[axis] - min[axis]) / config.cell).round() as i32).max(1));
        let (tile_cells, border) = match layout {
            Layout::Solo => (cells, 0),
            Layout::Tiles(side) => ([side; 2], config.radius_cells + BORDER_MARGIN),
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

    /// The tiles that some triangles touch and those beside them, in order.
    pub(super) fn tiles_near(&self, triangles: &[Triangle]) -> BTreeSet<usize> {
        let touched = self.bins(triangles).into_iter().enumerate().filter(|(_, bin)| !bin.is_empty());
        touched.flat_map(|(tile, _)| self.around(tile)).collect()
    }

    pub(super) fn tile_width(&self) -> f32 {
        self.tile_cells[0] as f32 * self.cell
    }

    /// A tile and those beside it.
    fn around(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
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

pub(super) fn bounds(points: &[Point]) -> [Point; 2] {
    points.iter().fold([[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]], |[min, max], point| {
        [[0, 1, 2].map(|axis| min[axis].min(point[axis])), [0, 1, 2].map(|axis| max[axis].max(point[axis]))]
    })
}
