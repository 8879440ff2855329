//! A running Detour map whose tiles Recast builds again from triangles, as RecastDemo's tile mesh does.

use std::collections::BTreeMap;
use std::ptr;

use navfixtures::Triangle;
use recastnavigation_sys::*;

use super::config::Config;
use super::detour::is_whole;
use super::mesh::Grid;
use super::owned::Owned;
use super::setup::{Partitioner, Setup};
use super::tile::{Baker, Tile, check};
use crate::case::Case;
use crate::rebake::Rebaker;

/// Detour shares 22 bits of a reference between the tile and the polygon.
const MOST_TILES: i32 = 1 << 12;
const MOST_POLYGONS: i32 = 1 << 10;

pub(crate) struct Retiler {
    // Fields drop in order, and the map points into the tiles.
    map: Owned<dtNavMesh>,
    tiles: BTreeMap<usize, (dtTileRef, Tile)>,
    config: Config,
    partitioner: Partitioner,
    grid: Grid,
    /// The level's, and then those of each box.
    triangles: Vec<Triangle>,
    /// For each tile, the level's triangles.
    bins: Vec<Vec<u32>>,
    /// For each box, each tile that it touches, with its triangles there.
    boxes: Vec<Vec<(usize, Vec<u32>)>>,
}

impl Retiler {
    /// Only the tiles that a box touches are built, with those beside them that they must be linked to.
    pub(crate) fn new(level: &[Triangle], boxes: &[Vec<Triangle>], case: &Case, setup: Setup) -> crate::Result<Self> {
        let config = Config::new(case);
        let triangles = [level, &boxes.concat()].concat();
        let grid = Grid::new(&triangles, &config, setup.layout)?;
        let near = grid.tiles_near(&triangles[level.len()..]);
        let mut first = level.len() as u32;
        let touched = |own: &Vec<Triangle>| {
            let bins = grid.bins(own).into_iter().enumerate().filter(|(_, bin)| !bin.is_empty());
            let tiles =
                bins.map(|(tile, bin)| (tile, bin.into_iter().map(|number| first + number).collect())).collect();
            first += own.len() as u32;
            tiles
        };
        let boxes: Vec<Vec<(usize, Vec<u32>)>> = boxes.iter().map(touched).collect();
        let width = grid.tile_width();
        let parameters = dtNavMeshParams {
            orig: grid.min,
            tileWidth: width,
            tileHeight: width,
            maxTiles: MOST_TILES,
            maxPolys: MOST_POLYGONS,
        };
        // SAFETY: the map is new and paired with its destructor.
        let map = unsafe {
            let map = Owned::new(dtAllocNavMesh(), dtFreeNavMesh)?;
            check(is_whole(dtNavMesh_init(map.raw(), &parameters)), "Detour refused its parameters")?;
            map
        };
        let bins = grid.bins(level);
        let mut retiler =
            Self { map, tiles: BTreeMap::new(), config, partitioner: setup.partitioner, grid, triangles, bins, boxes };
        near.into_iter().try_for_each(|tile| retiler.build(tile, &[]))?;
        Ok(retiler)
    }

    fn build(&mut self, index: usize, more: &[u32]) -> Result<(), &'static str> {
        let triangles = [&self.bins[index], more].concat();
        let frame = self.grid.frame(index as i32);
        let built = Baker::new(&self.config, &self.triangles)?.bake(&frame, &triangles, self.partitioner, None)?;
        // SAFETY: with no flags the map only borrows a tile's bytes, which are kept until it has let go of them.
        unsafe {
            if let Some((reference, _bytes)) = self.tiles.remove(&index) {
                let removed = dtNavMesh_removeTile(self.map.raw(), reference, ptr::null_mut(), ptr::null_mut());
                check(is_whole(removed), "Detour kept a tile")?;
            }
            if let Some(tile) = built {
                let mut reference = 0;
                let added = dtNavMesh_addTile(self.map.raw(), tile.data.raw().cast(), tile.bytes, 0, 0, &mut reference);
                check(is_whole(added), "Detour refused a tile")?;
                self.tiles.insert(index, (reference, tile));
            }
        }
        Ok(())
    }
}

impl Rebaker for Retiler {
    fn add(&mut self, number: usize) -> crate::Result<()> {
        for (tile, own) in self.boxes[number].clone() {
            self.build(tile, &own)?;
        }
        Ok(())
    }

    /// Each tile is built from the level's triangles alone and those of one box, whatever it held before.
    fn forget(&mut self, _: usize) -> crate::Result<()> {
        Ok(())
    }
}
