//! Obstacles through DetourTileCache, set up for speed: its layers are not compressed, and its scratch memory is linear.

use std::collections::BTreeSet;
use std::ffi::c_void;
use std::{ptr, slice};

use navfixtures::Triangle;
use recastnavigation_sys::*;

use super::config::{Config, MAX_EDGE_ERROR};
use super::detour::is_whole;
use super::mesh::Grid;
use super::owned::Owned;
use super::setup::Layout;
use super::tile::{Baker, WALK_FLAG, check};
use crate::Result;
use crate::block::Block;
use crate::case::Case;
use crate::obstacles::{AT_ONCE, Carver};

/// Far more than the largest tile needs.
const SCRATCH_BYTES: usize = 4 << 20;
/// Detour shares 22 bits of a reference between the tile and the polygon.
const REFERENCE_BITS: u32 = 22;
/// With fewer for the polygon, a tile with obstacles in it could not be numbered.
const LEAST_POLYGON_BITS: u32 = 6;

struct Scratch {
    words: Vec<u64>,
    used: usize,
}

pub(crate) struct TileCache {
    // Fields drop in order, and the cache points into those after it.
    cache: Owned<dtTileCache>,
    map: Owned<dtNavMesh>,
    _process: Owned<dtTileCacheMeshProcess>,
    _compressor: Owned<dtTileCacheCompressor>,
    _allocator: Owned<dtTileCacheAlloc>,
    _scratch: Box<Scratch>,
    /// DetourTileCache does not keep a body its radius from an obstacle, so each box is grown by this.
    radius: f32,
    added: Vec<dtObstacleRef>,
    cut_short: usize,
}

impl TileCache {
    /// With tiles of `side` cells. Only the tiles that `obstacles` will touch are built, with those beside them.
    pub(crate) fn new(triangles: &[Triangle], case: &Case, side: i32, obstacles: &[Block]) -> Result<Self> {
        let config = Config::new(case);
        let grid = Grid::new(triangles, &config, Layout::Tiles(side))?;
        let near = grid.tiles_near(&obstacles.iter().flat_map(Block::triangles).collect::<Vec<_>>());
        let mut scratch = Box::new(Scratch { words: vec![0; SCRATCH_BYTES / 8], used: 0 });
        // SAFETY: each object is new and paired with its destructor, and the result keeps all of them alive for as long
        // as the cache. The cache takes each layer's bytes over, with the flag that says so.
        unsafe {
            let allocator =
                CreateForwardedTileCacheAlloc((&raw mut *scratch).cast(), Some(reset), Some(allocate), Some(free));
            let allocator = Owned::new(allocator, DeleteTileCacheAlloc)?;
            let compressor =
                CreateForwardedTileCacheCompressor(ptr::null_mut(), Some(same_size), Some(copy), Some(copy));
            let compressor = Owned::new(compressor, DeleteTileCacheCompressor)?;
            let process = Owned::new(
                CreateForwardedTileCacheMeshProcess(ptr::null_mut(), Some(mark)),
                DeleteTileCacheMeshProcess,
            )?;
            let layers = layers(triangles, &config, &grid, &near, &compressor)?;

            let tile_bits = layers.len().next_power_of_two().trailing_zeros();
            check(tile_bits + LEAST_POLYGON_BITS <= REFERENCE_BITS, "Detour cannot number so many tiles")?;
            let parameters = dtTileCacheParams {
                orig: grid.min,
                cs: config.cell,
                ch: config.cell_height,
                width: side,
                height: side,
                walkableHeight: case.body.height,
                walkableRadius: case.body.radius,
                walkableClimb: case.body.step,
                maxSimplificationError: MAX_EDGE_ERROR,
                maxTiles: layers.len() as i32,
                maxObstacles: AT_ONCE as i32,
            };
            let cache = Owned::new(dtAllocTileCache(), dtFreeTileCache)?;
            let status = dtTileCache_init(cache.raw(), &parameters, allocator.raw(), compressor.raw(), process.raw());
            check(is_whole(status), "DetourTileCache refused its settings")?;
            let parameters = dtNavMeshParams {
                orig: grid.min,
                tileWidth: side as f32 * config.cell,
                tileHeight: side as f32 * config.cell,
                maxTiles: layers.len() as i32,
                maxPolys: 1 << (REFERENCE_BITS - tile_bits),
            };
            let map = Owned::new(dtAllocNavMesh(), dtFreeNavMesh)?;
            check(is_whole(dtNavMesh_init(map.raw(), &parameters)), "Detour cannot number so many tiles and polygons")?;
            for (data, bytes) in layers {
                let mut tile = 0;
                let owned = dtCompressedTileFlags_DT_COMPRESSEDTILE_FREE_DATA as u8;
                check(
                    is_whole(dtTileCache_addTile(cache.raw(), data.raw().cast(), bytes, owned, &mut tile)),
                    "DetourTileCache refused a layer",
                )?;
                std::mem::forget(data);
                check(
                    is_whole(dtTileCache_buildNavMeshTile(cache.raw(), tile, map.raw())),
                    "DetourTileCache could not build a tile",
                )?;
            }
            let radius = case.body.radius;
            Ok(Self {
                cache,
                map,
                _process: process,
                _compressor: compressor,
                _allocator: allocator,
                _scratch: scratch,
                radius,
                added: Vec::new(),
                cut_short: 0,
            })
        }
    }

    /// How many obstacles have reached its limit of tiles. It drops those past the limit, which spares it work.
    pub(crate) fn cut_short(&self) -> usize {
        self.cut_short
    }

    /// Rebuilds tiles until the map can be searched.
    fn update(&mut self) -> Result<()> {
        let mut is_up_to_date = false;
        while !is_up_to_date {
            // SAFETY: the cache and the map are initialised, and belong together.
            let status = unsafe { dtTileCache_update(self.cache.raw(), 0.0, self.map.raw(), &mut is_up_to_date) };
            check(is_whole(status), "DetourTileCache could not rebuild a tile")?;
        }
        Ok(())
    }
}

impl Carver for TileCache {
    fn add(&mut self, &Block { base: [x, y, z], radians, length, width, height }: &Block) -> Result<()> {
        let centre = [x, y + height / 2.0, z];
        let half = [length / 2.0 + self.radius, height / 2.0, width / 2.0 + self.radius];
        let mut obstacle = 0;
        // SAFETY: the cache is initialised, and each point is three floats.
        let status = unsafe {
            dtTileCache_addBoxObstacle1(self.cache.raw(), centre.as_ptr(), half.as_ptr(), radians, &mut obstacle)
        };
        check(is_whole(status), "DetourTileCache refused an obstacle")?;
        self.added.push(obstacle);
        self.update()?;
        // SAFETY: the reference is that of a live obstacle.
        let touched = unsafe { (*dtTileCache_getObstacleByRef(self.cache.raw(), obstacle)).ntouched };
        self.cut_short += usize::from(i32::from(touched) >= DT_MAX_TOUCHED_TILES);
        Ok(())
    }

    fn remove_oldest(&mut self) -> Result<()> {
        // SAFETY: the cache is initialised.
        let status = unsafe { dtTileCache_removeObstacle(self.cache.raw(), self.added.remove(0)) };
        check(is_whole(status), "DetourTileCache refused to remove an obstacle")?;
        self.update()
    }
}

/// The bytes of every layer of some tiles.
fn layers(
    triangles: &[Triangle],
    config: &Config,
    grid: &Grid,
    tiles: &BTreeSet<usize>,
    compressor: &Owned<dtTileCacheCompressor>,
) -> Result<Vec<(Owned<c_void>, i32)>> {
    let baker = Baker::new(config, triangles)?;
    let mut all = Vec::new();
    for (index, bin) in
        grid.bins(triangles).iter().enumerate().filter(|(tile, bin)| tiles.contains(tile) && !bin.is_empty())
    {
        let frame = grid.frame(index as i32);
        let set = baker.layers(&frame, bin)?;
        // SAFETY: the set has as many layers as it says, each with its three grids. Detour allocates the bytes.
        unsafe {
            for number in 0..(*set.raw()).nlayers {
                let layer = &*(*set.raw()).layers.add(number as usize);
                let mut header = dtTileCacheLayerHeader {
                    magic: DT_TILECACHE_MAGIC,
                    version: DT_TILECACHE_VERSION,
                    tx: frame.place[0],
                    ty: frame.place[1],
                    tlayer: number,
                    bmin: layer.bmin,
                    bmax: layer.bmax,
                    hmin: layer.hmin as u16,
                    hmax: layer.hmax as u16,
                    width: layer.width as u8,
                    height: layer.height as u8,
                    minx: layer.minx as u8,
                    maxx: layer.maxx as u8,
                    miny: layer.miny as u8,
                    maxy: layer.maxy as u8,
                };
                let mut data = ptr::null_mut();
                let mut bytes = 0;
                let status = dtBuildTileCacheLayer(
                    compressor.raw(),
                    &mut header,
                    layer.heights,
                    layer.areas,
                    layer.cons,
                    &mut data,
                    &mut bytes,
                );
                check(is_whole(status), "dtBuildTileCacheLayer failed")?;
                all.push((Owned::new(data.cast(), dtFree)?, bytes));
            }
        }
    }
    Ok(all)
}

unsafe extern "C" fn reset(scratch: *mut c_void) {
    // SAFETY: the pointer is the one that the allocator was made with, and nothing else uses it.
    unsafe { (*scratch.cast::<Scratch>()).used = 0 };
}

unsafe extern "C" fn allocate(scratch: *mut c_void, bytes: usize) -> *mut c_void {
    // SAFETY: as for `reset`.
    let scratch = unsafe { &mut *scratch.cast::<Scratch>() };
    let start = scratch.used;
    scratch.used += bytes.div_ceil(8);
    if scratch.used > scratch.words.len() {
        ptr::null_mut()
    } else {
        scratch.words.as_mut_ptr().wrapping_add(start).cast()
    }
}

unsafe extern "C" fn free(_: *mut c_void, _: *mut c_void) {}

unsafe extern "C" fn same_size(_: *mut c_void, bytes: i32) -> i32 {
    bytes
}

unsafe extern "C" fn copy(
    _: *mut c_void,
    from: *const u8,
    bytes: i32,
    to: *mut u8,
    room: i32,
    written: *mut i32,
) -> dtStatus {
    // SAFETY: Detour gives two buffers that are apart, each with its length.
    unsafe {
        *written = bytes.min(room);
        ptr::copy_nonoverlapping(from, to, *written as usize);
    }
    DT_SUCCESS
}

unsafe extern "C" fn mark(_: *mut c_void, mesh: *mut dtNavMeshCreateParams, _: *mut u8, flags: *mut u16) {
    // SAFETY: Detour gives a flag for each polygon.
    unsafe { slice::from_raw_parts_mut(flags, (*mesh).polyCount as usize).fill(WALK_FLAG) };
}
