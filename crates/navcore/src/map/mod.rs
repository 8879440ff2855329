//! A baked map, read in place.

mod arc;
mod changes;
#[cfg(feature = "std")]
mod file;
mod graph;
mod ground;
mod ids;
mod index;
mod memory;
mod parts;
mod profile;
mod recent;
mod seams;
mod shortcuts;
mod store;
mod tables;
pub(crate) mod validate;
mod world;
mod write;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use arc::leap_points;
pub(crate) use changes::{Changes, Stamp, Stamped, Version};
pub(crate) use ground::Ground;
pub(crate) use ids::{Link, MapId};
pub use ids::{PortalId, SectorId};
pub(crate) use memory::{
    Destination, Entrance, FarLink, Memory, Outline, Region, RememberedChunk, RememberedLeap, ReplacedSector, Way,
};
pub use parts::{Area, Portal, Sector};
pub(crate) use seams::SeamStretch;
pub(crate) use shortcuts::Shortcuts;
pub(crate) use store::Store;
pub(crate) use tables::Tables;
pub(crate) use world::OUTSIDE;
pub(crate) use write::EVERYWHERE;

use crate::format::{Frame, Layout, MetaRow, TICKS_PER_CELL, Table, read_layout};
use crate::{BadInput, OpenError, SearchTables, Up};

/// The walkable ground of one level for one agent: convex sectors, joined by portals.
///
/// No query changes a map, and any number of threads can share one. To cut obstacles in, see
/// [`LiveMaps`](crate::LiveMaps).
///
/// `'a` is the life of borrowed bytes: a map that owns
/// its bytes is a `Map<'static>`.
pub struct Map<'a> {
    bytes: Bytes<'a>,
    layout: Layout,
    pub(crate) changes: Changes,
    pub(crate) meta: MetaRow,
    pub(crate) frame: Frame,
    /// The length of a tick, in game units.
    pub(crate) tick: f32,
    /// How far sideways a point may be from the ground that it stands for.
    pub(crate) snap: f32,
    /// How far above that ground it may be.
    pub(crate) snap_depth: f32,
    pub(crate) search_tables: Option<SearchTables>,
    pub(crate) memory: Memory,
}

enum Bytes<'a> {
    File(Box<dyn AsRef<[u8]> + Send + Sync + 'a>),
    /// The same tables with room to grow, which a [`Store`] writes to.
    Live(Vec<u8>),
}

impl Bytes<'_> {
    #[inline]
    fn get(&self) -> &[u8] {
        match self {
            Self::File(file) => (**file).as_ref(),
            Self::Live(bytes) => bytes,
        }
    }
}

/// Ground within this many agent heights of a point is level with it: stored heights are about that coarse on stairs.
pub(crate) const LEVEL: f32 = 0.125;
/// The least default snap distance, in game units. It grows with the body, for games that count centimetres.
const LEAST_SNAP: f32 = 0.5;

impl<'a> Map<'a> {
    /// Opens the bytes of a `.nav` file in place, at any alignment, after checking all of them.
    ///
    /// Anything that holds bytes will do: a slice, a `Vec`, an `Arc<[u8]>`, or a mapping of your own. Fails if they are
    /// not a `.nav` file, are damaged, or need a later version of this crate.
    ///
    /// It builds the map's [`SearchTables`], unless the file is a chunk or an overview.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Result<Self, OpenError> {
        let mut map = Self::from_bytes_without_search_tables(bytes)?;
        if map.tables().world().is_none() {
            map.search_tables = Some(map.search_tables_builder().finish());
        }
        Ok(map)
    }

    /// As [`from_bytes`](Self::from_bytes), but far quicker and with no memory besides the file. Queries are slower until
    /// it is [given tables](Self::set_search_tables).
    pub fn from_bytes_without_search_tables(bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Result<Self, OpenError> {
        let map = Self::map_or_patch(Box::new(bytes))?;
        if map.layout.tables[Table::Patch as usize].is_empty() { Ok(map) } else { Err(OpenError::Patch) }
    }

    pub(crate) fn map_or_patch(bytes: Box<dyn AsRef<[u8]> + Send + Sync + 'a>) -> Result<Self, OpenError> {
        let file = (*bytes).as_ref();
        let layout = read_layout(file)?;
        let (meta, frame) = validate::meta(file, &layout)?;
        let snap = LEAST_SNAP.max(meta.height / 4.0).max(meta.radius);
        let count = |table: Table| (layout.bytes(file, table).len() / table.stride()) as u32;
        let changes = Changes { baked_names: count(Table::Names), ..Changes::default() };
        let mut map = Self {
            bytes: Bytes::File(bytes),
            layout,
            changes,
            meta,
            frame,
            tick: meta.cell / TICKS_PER_CELL as f32,
            snap,
            snap_depth: meta.height,
            search_tables: None,
            memory: Memory::default(),
        };
        validate::rows(&map.tables())?;
        map.changes.shortcuts = Shortcuts::new(&map.tables());
        Ok(map)
    }

    /// Sets how far sideways, in game units, a point may be from the ground and still be on the map.
    ///
    /// The default is the greatest of 0.5, the agent's radius and a quarter of its height. Fails if the distance is
    /// negative or not finite.
    pub fn set_snap(&mut self, distance: f32) -> Result<(), BadInput> {
        BadInput::check_amount("snap distance", distance)?;
        self.snap = distance;
        Ok(())
    }

    /// Sets how far below a point, in game units, the ground that it stands for may be.
    ///
    /// The default is the agent's height, so a point may be anywhere from its feet to its head. An eighth of a height
    /// is always allowed, since stored heights are that coarse. Fails if the depth is negative or not finite.
    pub fn set_snap_depth(&mut self, depth: f32) -> Result<(), BadInput> {
        BadInput::check_amount("snap depth", depth)?;
        self.snap_depth = depth.max(LEVEL * self.meta.height);
        Ok(())
    }

    /// The axis that points up in the game that this map was baked for.
    pub fn up(&self) -> Up {
        self.frame.up
    }

    /// The radius of the agent that this map was baked for. Sectors already keep that far from walls.
    pub fn agent_radius(&self) -> f32 {
        self.meta.radius
    }

    /// The height of the agent that this map was baked for.
    pub fn agent_height(&self) -> f32 {
        self.meta.height
    }

    /// A number that tells this bake from others. Changes made while the game runs do not affect it.
    #[inline]
    pub fn bake_id(&self) -> u32 {
        self.identity().0
    }

    /// The size of the file, or of the tables in memory if the map can change.
    pub fn byte_len(&self) -> usize {
        self.bytes.get().len()
    }

    /// The least and greatest coordinates of the walkable ground, as it was baked.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let [a, b] = self.meta.bounds.map(|corner| self.frame.to_game(corner));
        [core::array::from_fn(|axis| a[axis].min(b[axis])), core::array::from_fn(|axis| a[axis].max(b[axis]))]
    }

    /// Whether it is one of some [`LiveMaps`](crate::LiveMaps), and not a file.
    pub(crate) fn is_editable(&self) -> bool {
        matches!(self.bytes, Bytes::Live(_))
    }

    pub(crate) fn identity(&self) -> MapId {
        MapId(self.layout.checksum)
    }

    pub(crate) fn check_owns(&self, what: &'static str, identity: MapId) -> Result<(), BadInput> {
        if identity == self.identity() { Ok(()) } else { Err(BadInput::OtherMap(what)) }
    }
}

impl fmt::Debug for Map<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map").field("sectors", &self.sectors().len()).field("bytes", &self.byte_len()).finish()
    }
}
