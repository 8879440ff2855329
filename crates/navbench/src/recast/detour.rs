//! Queries through Detour.

use std::ptr;

use navfixtures::Point;
use recastnavigation_sys::*;

use super::mesh::{Linked, Mesh};
use super::owned::Owned;
use super::tile::{COSTLY_AREA, check};
use crate::block::COST;
use crate::router::{Router, Trip};

/// Half the box in which a point looks for ground, in the game's units. It is far smaller, and
/// so quicker, than RecastDemo's, and reaches as far sideways as navcore promises to.
const SNAP_REACH: Point = [0.5, 1.0, 0.5];
/// A search keeps up to this many nodes for a polygon, so a pool of this size never runs out.
/// A larger one would only take longer to clear.
const NODES_PER_POLYGON: usize = 4;
/// The largest pool that Detour allows.
const MAX_NODES: usize = 65_535;

pub(crate) struct Detour {
    // Fields drop in order, and each of these three points into the next.
    query: Owned<dtNavMeshQuery>,
    map: Linked,
    mesh: Mesh,
    filter: dtQueryFilter,
    corridor: Vec<dtPolyRef>,
    corners: Vec<Point>,
}

impl Detour {
    pub(crate) fn open(mut mesh: Mesh) -> Result<Self, &'static str> {
        let map = mesh.link()?;
        let nodes = (mesh.polygons() * NODES_PER_POLYGON).min(MAX_NODES);
        // SAFETY: the query is new and paired with its destructor, and the result keeps the map alive for longer.
        unsafe {
            let query = Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery)?;
            let status = dtNavMeshQuery_init(query.raw(), map.0.raw(), nodes as i32);
            check(is_whole(status), "Detour refused the node pool")?;
            let mut filter = dtQueryFilter::new();
            filter.m_areaCost[usize::from(COSTLY_AREA)] = COST;
            Ok(Self { query, map, mesh, filter, corridor: vec![0; nodes], corners: vec![[0.0; 3]; nodes] })
        }
    }

    /// All that the map holds: the tiles' bytes, and the two tables that `dtNavMesh::init` allocates.
    pub(crate) fn memory_bytes(&self) -> usize {
        // SAFETY: the map is initialised.
        let map = unsafe { &*self.raw() };
        let tiles = map.m_maxTiles as usize * size_of::<dtMeshTile>();
        let lookup = map.m_tileLutSize as usize * size_of::<*mut dtMeshTile>();
        size_of::<dtNavMesh>() + tiles + lookup + self.mesh.bytes()
    }

    pub(super) fn raw(&self) -> *mut dtNavMesh {
        self.map.0.raw()
    }

    pub(super) fn locate(&self, point: Point) -> Option<(dtPolyRef, Point)> {
        let (mut polygon, mut nearest) = (0, [0.0; 3]);
        // SAFETY: the query is initialised, and each point is three floats.
        let status = unsafe {
            dtNavMeshQuery_findNearestPoly(
                self.query.raw(),
                point.as_ptr(),
                SNAP_REACH.as_ptr(),
                &self.filter,
                &mut polygon,
                nearest.as_mut_ptr(),
            )
        };
        (is_whole(status) && polygon != 0).then_some((polygon, nearest))
    }
}

impl Router for Detour {
    fn ground_near(&self, point: Point) -> Option<Point> {
        self.locate(point).map(|(_, nearest)| nearest)
    }

    fn corners(&mut self, [from, to]: Trip) -> Option<&[Point]> {
        let ((first, from), (last, to)) = (self.locate(from)?, self.locate(to)?);
        let (query, from, to) = (self.query.raw(), from.as_ptr(), to.as_ptr());
        let (corridor, corridor_room) = (self.corridor.as_mut_ptr(), self.corridor.len() as i32);
        let (corners, corner_room) = (self.corners.as_mut_ptr().cast(), self.corners.len() as i32);
        let (mut polygons, mut count) = (0, 0);
        // SAFETY: each buffer is passed with its length, and the corners' flags and polygons are optional.
        let reached = unsafe {
            let (no_flags, no_polygons) = (ptr::null_mut(), ptr::null_mut());
            is_whole(dtNavMeshQuery_findPath(
                query,
                first,
                last,
                from,
                to,
                &self.filter,
                corridor,
                &mut polygons,
                corridor_room,
            )) && is_whole(dtNavMeshQuery_findStraightPath(
                query,
                from,
                to,
                corridor,
                polygons,
                corners,
                no_flags,
                no_polygons,
                &mut count,
                corner_room,
                0,
            ))
        };
        reached.then(|| &self.corners[..count as usize])
    }
}

/// Whether a call succeeded with nothing cut short.
pub(super) fn is_whole(status: dtStatus) -> bool {
    status & DT_SUCCESS != 0 && status & (DT_PARTIAL_RESULT | DT_BUFFER_TOO_SMALL) == 0
}
