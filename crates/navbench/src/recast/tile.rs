//! Recast's stages for one tile, in RecastDemo's order.

use std::ffi::c_void;
use std::{mem, ptr, slice};

use navfixtures::{Point, Triangle};
use recastnavigation_sys::*;

use super::config::*;
use super::owned::Owned;
use super::setup::Partitioner;
use crate::block::{Change, Effect};

/// The polygon flag that Detour's default filter lets through.
pub(super) const WALK_FLAG: u16 = 1;
/// The areas of a change. Polygons of the closed one have no flag, so no filter lets them through.
const CLOSED_AREA: u8 = 1;
pub(super) const COSTLY_AREA: u8 = 2;
/// Detour marks a link to another tile with the top bit of a 16-bit polygon number.
const MAX_POLYGONS: i32 = 0x8000;
/// `rcBuildPolyMesh` takes time as the cube of a region's corners. With more than this, a set-up would bake for minutes.
const MAX_OUTLINE: i32 = 2000;

/// Where a tile lies. Its bounds and its size in cells include its border.
pub(super) struct Frame {
    pub(super) place: [i32; 2],
    pub(super) min: Point,
    pub(super) max: Point,
    pub(super) cells: [i32; 2],
    pub(super) border: i32,
}

/// A tile's finished bytes, as Detour loads them.
pub(super) struct Tile {
    pub(super) data: Owned<c_void>,
    pub(super) bytes: i32,
    pub(super) polygons: i32,
}

// SAFETY: a tile is the only owner of its bytes, which any thread may free.
unsafe impl Send for Tile {}

impl Tile {
    pub(super) fn copy(&self) -> Result<Self, &'static str> {
        let bytes = self.bytes as usize;
        // SAFETY: both buffers have that many bytes, and the new one is paired with its destructor.
        unsafe {
            let data = Owned::new(dtAlloc(bytes, dtAllocHint_DT_ALLOC_PERM), dtFree)?;
            ptr::copy_nonoverlapping(self.data.raw().cast::<u8>(), data.raw().cast(), bytes);
            Ok(Self { data, ..*self })
        }
    }
}

pub(super) struct Baker<'a> {
    context: Owned<rcContext>,
    config: &'a Config,
    corners: &'a [Point],
}

impl<'a> Baker<'a> {
    pub(super) fn new(config: &'a Config, triangles: &'a [Triangle]) -> Result<Self, &'static str> {
        let corners = triangles.as_flattened();
        check(i32::try_from(corners.as_flattened().len()).is_ok(), "the level has too many triangles")?;
        // SAFETY: a new object and its destructor. `false` turns off its log and timers.
        let context = unsafe { Owned::new(CreateContext(false), DeleteContext)? };
        Ok(Self { context, config, corners })
    }

    /// Bakes the triangles with the given numbers. `None` if they have no walkable ground.
    pub(super) fn bake(
        &self,
        frame: &Frame,
        triangles: &[u32],
        partitioner: Partitioner,
        change: Option<&Change>,
    ) -> Result<Option<Tile>, &'static str> {
        let open = self.erode(self.rasterize(frame, triangles)?)?;
        if let Some(change) = change {
            self.mark(&open, change);
        }
        self.partition(frame, &open, partitioner)?;
        let Some(polygons) = self.polygons(&open)? else { return Ok(None) };
        let detail = self.detail(&polygons, &open)?;
        self.pack(frame, &polygons, &detail).map(Some)
    }

    fn rasterize(&self, frame: &Frame, triangles: &[u32]) -> Result<Owned<rcHeightfield>, &'static str> {
        let (context, config) = (self.context.raw(), self.config);
        assert!(triangles.iter().all(|&triangle| (triangle as usize) < self.corners.len() / 3));
        let numbers: Vec<[i32; 3]> =
            triangles.iter().map(|&triangle| [0, 1, 2].map(|corner| 3 * triangle as i32 + corner)).collect();
        let mut areas = vec![0; numbers.len()];
        let (corners, corner_count) = (self.corners.as_ptr().cast(), self.corners.len() as i32);
        let (indices, count) = (numbers.as_ptr().cast(), numbers.len() as i32);
        let ([width, depth], min, max) = (frame.cells, frame.min.as_ptr(), frame.max.as_ptr());
        // SAFETY: each count is its array's length, and every index is of a corner, as asserted above.
        unsafe {
            let solid = Owned::new(rcAllocHeightfield(), rcFreeHeightField)?;
            let field = solid.raw();
            check(
                rcCreateHeightfield(context, field, width, depth, min, max, config.cell, config.cell_height),
                "rcCreateHeightfield failed",
            )?;
            rcMarkWalkableTriangles(
                context,
                config.body.slope,
                corners,
                corner_count,
                indices,
                count,
                areas.as_mut_ptr(),
            );
            let drawn = rcRasterizeTriangles(
                context,
                corners,
                corner_count,
                indices,
                areas.as_ptr(),
                count,
                field,
                config.step_cells,
            );
            check(drawn, "rcRasterizeTriangles failed")?;
            rcFilterLowHangingWalkableObstacles(context, config.step_cells, field);
            rcFilterLedgeSpans(context, config.height_cells, config.step_cells, field);
            rcFilterWalkableLowHeightSpans(context, config.height_cells, field);
            Ok(solid)
        }
    }

    /// The storeys of a tile, as DetourTileCache keeps them.
    pub(super) fn layers(
        &self,
        frame: &Frame,
        triangles: &[u32],
    ) -> Result<Owned<rcHeightfieldLayerSet>, &'static str> {
        let open = self.erode(self.rasterize(frame, triangles)?)?;
        // SAFETY: every object is alive, and the set is new and paired with its destructor.
        unsafe {
            let layers = Owned::new(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet)?;
            let built = rcBuildHeightfieldLayers(
                self.context.raw(),
                open.raw(),
                frame.border,
                self.config.height_cells,
                layers.raw(),
            );
            check(built, "rcBuildHeightfieldLayers failed")?;
            Ok(layers)
        }
    }

    fn erode(&self, solid: Owned<rcHeightfield>) -> Result<Owned<rcCompactHeightfield>, &'static str> {
        let (context, config) = (self.context.raw(), self.config);
        // SAFETY: every object is alive, and each stage runs only after the one before it succeeded.
        unsafe {
            let open = Owned::new(rcAllocCompactHeightfield(), rcFreeCompactHeightfield)?;
            let compacted =
                rcBuildCompactHeightfield(context, config.height_cells, config.step_cells, solid.raw(), open.raw());
            check(compacted, "rcBuildCompactHeightfield failed")?;
            drop(solid);
            check(rcErodeWalkableArea(context, config.radius_cells, open.raw()), "rcErodeWalkableArea failed")?;
            Ok(open)
        }
    }

    fn mark(&self, open: &Owned<rcCompactHeightfield>, change: &Change) {
        let body = self.config.body;
        for block in &change.blocks {
            let bottom = block.base[1];
            let top = bottom + block.height;
            // An obstacle keeps a body its radius away, wherever it lies between a step above the feet and the head.
            let (outline, [low, high], area) = match change.effect {
                Effect::Solid => (block.outline(body.radius), [bottom - body.height, top - body.step], RC_NULL_AREA),
                Effect::Closed => (block.outline(0.0), [bottom, top], CLOSED_AREA),
                Effect::Costly => (block.outline(0.0), [bottom, top], COSTLY_AREA),
            };
            let corners = outline.as_ptr().cast();
            // SAFETY: every object is alive, and the count is the outline's length.
            unsafe {
                rcMarkConvexPolyArea(self.context.raw(), corners, outline.len() as i32, low, high, area, open.raw());
            }
        }
    }

    fn partition(
        &self,
        frame: &Frame,
        open: &Owned<rcCompactHeightfield>,
        partitioner: Partitioner,
    ) -> Result<(), &'static str> {
        let context = self.context.raw();
        // SAFETY: every object is alive, and the watershed runs only once it has its distances.
        let built = unsafe {
            match partitioner {
                Partitioner::Watershed => {
                    rcBuildDistanceField(context, open.raw())
                        && rcBuildRegions(context, open.raw(), frame.border, MIN_REGION_AREA, MERGE_REGION_AREA)
                }
                Partitioner::Monotone => {
                    rcBuildRegionsMonotone(context, open.raw(), frame.border, MIN_REGION_AREA, MERGE_REGION_AREA)
                }
                Partitioner::Layers => rcBuildLayerRegions(context, open.raw(), frame.border, MIN_REGION_AREA),
            }
        };
        check(built, "Recast could not make regions")
    }

    fn polygons(&self, open: &Owned<rcCompactHeightfield>) -> Result<Option<Owned<rcPolyMesh>>, &'static str> {
        let context = self.context.raw();
        let longest_edge = (MAX_EDGE_LENGTH / self.config.cell) as i32;
        let flags = rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as _;
        // SAFETY: every object is alive, and each stage runs only after the one before it succeeded.
        unsafe {
            let contours = Owned::new(rcAllocContourSet(), rcFreeContourSet)?;
            check(
                rcBuildContours(context, open.raw(), MAX_EDGE_ERROR, longest_edge, contours.raw(), flags),
                "rcBuildContours failed",
            )?;
            if (*contours.raw()).nconts == 0 {
                return Ok(None);
            }
            let outlines = slice::from_raw_parts((*contours.raw()).conts, (*contours.raw()).nconts as usize);
            check(outlines.iter().all(|outline| outline.nverts <= MAX_OUTLINE), "a region has too many corners")?;
            let polygons = Owned::new(rcAllocPolyMesh(), rcFreePolyMesh)?;
            let built = rcBuildPolyMesh(context, contours.raw(), CORNERS_PER_POLYGON, polygons.raw());
            check(built, "rcBuildPolyMesh failed, as it does past 65,533 corners in a tile")?;
            let count = (*polygons.raw()).npolys;
            check(count < MAX_POLYGONS, "a tile has more polygons than Detour can number")?;
            Ok((count > 0).then_some(polygons))
        }
    }

    fn detail(
        &self,
        polygons: &Owned<rcPolyMesh>,
        open: &Owned<rcCompactHeightfield>,
    ) -> Result<Owned<rcPolyMeshDetail>, &'static str> {
        let (spacing, error) = (DETAIL_SPACING * self.config.cell, DETAIL_ERROR * self.config.cell_height);
        // SAFETY: every object is alive, and the polygons were made from this heightfield.
        unsafe {
            let detail = Owned::new(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail)?;
            let built =
                rcBuildPolyMeshDetail(self.context.raw(), polygons.raw(), open.raw(), spacing, error, detail.raw());
            check(built, "rcBuildPolyMeshDetail failed")?;
            Ok(detail)
        }
    }

    fn pack(
        &self,
        frame: &Frame,
        polygons: &Owned<rcPolyMesh>,
        detail: &Owned<rcPolyMeshDetail>,
    ) -> Result<Tile, &'static str> {
        // SAFETY: both meshes are finished, and Recast gives each polygon a flag and an area. The parameters are
        // plain data, in which zero means no off-mesh links. Detour allocates the bytes that it returns.
        unsafe {
            let (mesh, detail) = (&*polygons.raw(), &*detail.raw());
            let flags = slice::from_raw_parts_mut(mesh.flags, mesh.npolys as usize);
            for (flag, &area) in flags.iter_mut().zip(slice::from_raw_parts(mesh.areas, mesh.npolys as usize)) {
                *flag = if area == CLOSED_AREA { 0 } else { WALK_FLAG };
            }
            let mut parameters = dtNavMeshCreateParams {
                verts: mesh.verts,
                vertCount: mesh.nverts,
                polys: mesh.polys,
                polyFlags: mesh.flags,
                polyAreas: mesh.areas,
                polyCount: mesh.npolys,
                nvp: mesh.nvp,
                detailMeshes: detail.meshes,
                detailVerts: detail.verts,
                detailVertsCount: detail.nverts,
                detailTris: detail.tris,
                detailTriCount: detail.ntris,
                tileX: frame.place[0],
                tileY: frame.place[1],
                bmin: mesh.bmin,
                bmax: mesh.bmax,
                walkableHeight: self.config.body.height,
                walkableRadius: self.config.body.radius,
                walkableClimb: self.config.body.step,
                cs: mesh.cs,
                ch: mesh.ch,
                buildBvTree: true,
                ..mem::zeroed()
            };
            let (mut data, mut bytes) = (ptr::null_mut(), 0);
            check(dtCreateNavMeshData(&mut parameters, &mut data, &mut bytes), "dtCreateNavMeshData failed")?;
            Ok(Tile { data: Owned::new(data.cast(), dtFree)?, bytes, polygons: mesh.npolys })
        }
    }
}

pub(super) fn check(succeeded: bool, failure: &'static str) -> Result<(), &'static str> {
    if succeeded { Ok(()) } else { Err(failure) }
}
