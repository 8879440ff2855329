//! Loads and unloads the chunks of one body's world.
//!
//! A portal between two chunks is in both their files, under one number. It is joined while both are loaded.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::ChangeError;
use super::edited_map::EditedMap;
use super::error::require;
use super::pool::Slab;
use super::replace::{Replacement, inner_portals};
use crate::format::*;
use crate::map::validate::{is_amount, is_sound_leap};
use crate::map::{MapId, Store, Tables};
use crate::{ChunkId, Map};

/// A row of the seams table that holds nothing.
const IDLE: [u32; 2] = [NONE; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Chunks {
    loaded: BTreeMap<ChunkId, Chunk>,
    /// For each portal's number, its row of the seams table. There its sectors are those that are loaded.
    rows: BTreeMap<u32, u32>,
    slots: Slab<()>,
}

#[derive(Clone, Debug)]
struct Chunk {
    sectors: Vec<u32>,
    seams: Vec<SeamSide>,
}

/// One chunk's side of a portal to another.
#[derive(Clone, Copy, Debug)]
struct SeamSide {
    /// In the seams table.
    row: u32,
    /// Which of the portal's two sectors is in this chunk.
    side: usize,
}

impl Chunks {
    pub(super) fn add_seam(&mut self, store: &mut Store, seam: PortalRow) -> u32 {
        let row = self.slots.add(());
        store.set(Table::Seams, row, seam);
        row
    }

    pub(super) fn remove_seam(&mut self, store: &mut Store, row: u32) {
        self.slots.remove(row);
        store.set(Table::Seams, row, PortalRow::of_border(BorderRow { sectors: IDLE, ..BorderRow::default() }));
    }
}

impl EditedMap {
    /// A whole map, an overview, or a world with one chunk loaded.
    pub(super) fn of(map: &Map<'_>) -> Result<Self, ChangeError> {
        let tables = map.tables();
        let Some(world) = tables.world() else {
            let is_plain = [Table::Seams, Table::Clusters].iter().all(|&table| tables.bytes(table).is_empty());
            require(is_plain, "the world")?;
            return Ok(Self::new(map));
        };
        let is_chunk = !tables.has_overview() || !tables.sectors.is_empty();
        let mut edited = if is_chunk {
            Self::new(&map.without_ground())
        } else {
            require(is_sound_overview(&tables), "the overview")?;
            Self::new(map)
        };
        require(world.side > 0 && world.bounds.as_flattened().iter().all(|at| is_amount(at.abs())), "the world")?;
        edited.store.set_identity(MapId(world.id));
        *edited.store.bounds() = world.bounds;
        edited.store.changes().unloaded = world.chunks;
        edited.store.changes().count += 1;
        if is_chunk {
            edited.load(map)?;
        }
        Ok(edited)
    }

    pub(super) fn load(&mut self, file: &Map<'_>) -> Result<ChunkId, ChangeError> {
        let (id, place) = self.check_chunk(file)?;
        let tables = file.tables();
        let mut replacement = self.begin_replacing(self.bounds_of(&[], Some(&tables)));
        // A streamed map has no islands, and its sectors hold their clusters instead.
        let last = tables.count(Table::SectorClusters).saturating_sub(1);
        let imported = self.add_baked_sectors(file, |sector| tables.row(Table::SectorClusters, sector.min(last)));
        inner_portals(&tables).for_each(|portal| self.join(&imported.translate(portal), &mut replacement));
        let seams = seams_of(&tables).map(|seam| self.add_side(imported.translate(seam), &mut replacement)).collect();
        self.store.insert(Table::Loaded, place, LoadedRow { square: id.square(), is_patched: 0 });
        self.store.changes().unloaded -= 1;
        self.end_replacing(Some(&imported), replacement);
        self.chunks.loaded.insert(id, Chunk { sectors: imported.sectors, seams });
        Ok(id)
    }

    /// Notes one side of a portal between chunks, and joins it if the other is there.
    fn add_side(&mut self, mut seam: PortalRow, replacement: &mut Replacement) -> SeamSide {
        let side = seam.near_side().unwrap_or(0);
        let Some(&row) = self.chunks.rows.get(&seam.far) else {
            self.names.hold_zone(seam.leap.zone);
            let row = self.chunks.add_seam(&mut self.store, seam);
            self.chunks.rows.insert(seam.far, row);
            return SeamSide { row, side };
        };
        let known: PortalRow = self.store.get(Table::Seams, row);
        if side == 0 {
            seam.leap.sectors[1] = known.leap.sectors[1];
            self.names.hold_zone(seam.leap.zone);
            self.names.release_zone(&mut self.store, known.leap.zone);
        } else {
            seam = PortalRow {
                leap: LeapRow { sectors: [known.leap.sectors[0], seam.leap.sectors[1]], ..known.leap },
                ..known
            };
        }
        self.join(&seam, replacement);
        self.store.set(Table::Seams, row, seam);
        SeamSide { row, side }
    }

    /// A chunk's id, and the place that it will take among those that are loaded.
    fn check_chunk(&self, file: &Map<'_>) -> Result<(ChunkId, usize), ChangeError> {
        let tables = file.tables();
        let own = self.store.map().tables();
        let id = file.chunk_id().ok_or(ChangeError::NotAChunk)?;
        let world = |tables: &Tables<'_>| tables.world().map(|world| WorldRow { square: [0; 2], ..world });
        if world(&tables) != world(&own) {
            return Err(ChangeError::OtherWorld);
        }
        let place = own.find_loaded(id).err().ok_or(ChangeError::AlreadyLoaded(id))?;
        self.check_import(file)?;
        let is_within = |row: u32, table: Table| !own.has_overview() || row < own.count(table);
        let is_in_square = |tile: TileRow| {
            own.world().and_then(|world| world.square_of([tile.x, tile.z].map(i32::from))) == Some(id.square())
        };
        let sound = own.changes.unloaded > 0
            && tables.rows(Table::Tiles).all(is_in_square)
            && (tables.sectors.is_empty() || tables.count(Table::SectorClusters) > 0)
            && tables.rows(Table::SectorClusters).all(|cluster| is_within(cluster, Table::Clusters));
        require(sound, "the chunk")?;
        let fits = |seam: PortalRow| {
            let known = self.chunks.rows.get(&seam.far).map(|&row| own.row::<PortalRow>(Table::Seams, row));
            known.is_none_or(|known| known.near_side().is_some() && known.near_side() != seam.near_side())
                && seam.nodes.iter().all(|&node| is_within(node, Table::Nodes))
        };
        let mut numbers: Vec<u32> = seams_of(&tables).map(|seam| seam.far).collect();
        numbers.sort();
        let is_here = |stub: StubRow| (stub.sector as usize) < tables.sectors.len();
        let sound = numbers.is_sorted_by(|a, b| a < b)
            && tables.rows::<PortalRow>(Table::Seams).all(|seam| seam.near_side() == Some(0))
            && tables.rows::<StubRow>(Table::Stubs).all(is_here)
            && tables.rows::<RimRow>(Table::Rims).all(|rim| is_here(rim.side))
            && unpack_sides(tables.bytes(Table::Sides)).all(is_here)
            && seams_of(&tables).all(fits);
        require(sound, "a seam")?;
        Ok((id, place))
    }

    /// Returns whether it has gone, which it does not if it is patched.
    pub(super) fn unload(&mut self, id: ChunkId) -> Result<bool, ChangeError> {
        let tables = self.store.map().tables();
        let place = tables.find_loaded(id).map_err(|_| ChangeError::NotLoaded(id))?;
        if tables.is_patched(id) {
            return Ok(false);
        }
        let Chunk { sectors, seams } = self.chunks.loaded.remove(&id).ok_or(ChangeError::NotLoaded(id))?;
        let mut replacement = self.begin_replacing(self.bounds_of(&sectors, None));
        self.remove_baked_sectors(&sectors, &mut replacement);
        for SeamSide { row, side } in seams {
            let mut seam: PortalRow = self.store.get(Table::Seams, row);
            seam.leap.sectors[side] = NONE;
            seam.far_square = id.square();
            self.store.set(Table::Seams, row, seam);
            if seam.leap.sectors == IDLE {
                self.chunks.rows.remove(&seam.far);
                self.chunks.remove_seam(&mut self.store, row);
                self.names.release_zone(&mut self.store, seam.leap.zone);
            }
        }
        self.store.delete::<LoadedRow>(Table::Loaded, place);
        self.store.changes().unloaded += 1;
        self.end_replacing(None, replacement);
        Ok(true)
    }

    /// Keeps the chunk that a baked sector is in from being unloaded, since its file no longer describes it.
    pub(super) fn pin(&mut self, baked: u32) {
        let tables = self.store.map().tables();
        let tile: TileRow = tables.row(Table::Tiles, tables.sector(crate::SectorId(baked)).tile.into());
        if let Some(square) = tables.world().and_then(|world| world.square_of([tile.x, tile.z].map(i32::from)))
            && let Ok(place) = tables.find_loaded(ChunkId::new(square))
        {
            self.store.set(Table::Loaded, place as u32, LoadedRow { square, is_patched: 1 });
        }
    }
}

/// A chunk's side of each portal to another chunk.
fn seams_of(chunk: &Tables<'_>) -> impl Iterator<Item = PortalRow> {
    let rims = chunk.rows(Table::Rims).map(RimRow::seam);
    let stubs = chunk.rows(Table::Stubs).map(StubRow::seam);
    let sides = unpack_sides(chunk.bytes(Table::Sides)).map(seam_of_side);
    chunk.rows(Table::Seams).chain(rims).chain(stubs).chain(sides)
}

/// Whether a search of an overview can take its rows on trust.
fn is_sound_overview(tables: &Tables<'_>) -> bool {
    let [clusters, nodes, edges] = [Table::Clusters, Table::Nodes, Table::Edges].map(|table| tables.count(table));
    let cluster_rows = tables.rows::<ClusterRow>(Table::Clusters);
    let node_rows = tables.rows::<NodeRow>(Table::Nodes);
    let is_sound = |node: NodeRow| {
        let NodeRow { action, zone, name, cost, .. } = node;
        let leap = LeapRow { action, zone, name, cost, ..LeapRow::default() };
        node.cluster < clusters
            && node.first_edge <= edges
            && (node.across == NONE || node.across < nodes)
            && (action == WALKED || is_sound_leap(tables, &leap))
    };
    let has_sound_edges = |node: u32| {
        let first = tables.cluster(tables.node(node).cluster).first_node;
        tables
            .edges_of(node)
            .all(|edge| first.saturating_add(tables.row::<EdgeRow>(Table::Edges, edge).to.into()) < nodes)
    };
    tables.bytes(Table::Seams).is_empty()
        && cluster_rows.clone().is_sorted_by_key(|row| ChunkId::new(row.square))
        && cluster_rows.into_iter().all(|row| u32::from(row.zone) <= tables.count(Table::Zones))
        && node_rows.clone().is_sorted_by_key(|row| row.first_edge)
        && node_rows.into_iter().all(is_sound)
        && (0..nodes).all(has_sound_edges)
        && tables.rows::<u32>(Table::NamedNodes).all(|node| node < nodes && tables.node(node).across != NONE)
}
