//! Loads and unloads the chunks of one body's world.
//!
//! A portal between two chunks is in both their files, under one number. It is joined while both are loaded.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use super::ChangeError;
use super::edited_map::EditedMap;
use super::error::require;
use super::plane::{Bounds, Point};
use super::replace::{Replacement, inner_portals};
use crate::format::*;
use crate::map::validate::{is_amount, is_sound_leap};
use crate::map::{MapId, OUTSIDE, Tables};
use crate::{ChunkId, Map};

/// A row of the seams table that holds nothing.
const IDLE: [u32; 2] = [NONE; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Chunks {
    pub loaded: BTreeMap<ChunkId, Chunk>,
    /// For each portal's number, its row of the seams table. There its sectors are those that are loaded.
    pub rows: BTreeMap<u32, u32>,
    /// The rows of that table that hold nothing.
    idle_rows: Vec<u32>,
    /// The [copies](super::copies) of the patched chunks that are not loaded.
    pub copies: BTreeMap<ChunkId, Vec<u8>>,
    /// How many seams patches have made.
    pub patched_seams: u32,
    /// The chunks that are remembered although nothing has changed them, the oldest first, with their sizes.
    pub unchanged: VecDeque<(ChunkId, usize)>,
}

crate::saved!(Chunks { loaded, rows, idle_rows, copies, patched_seams, unchanged });

#[derive(Clone, Debug, Default)]
pub(super) struct Chunk {
    pub sectors: Vec<u32>,
    pub seams: Vec<SeamSide>,
    pub is_patched: bool,
}

crate::saved!(Chunk { sectors, seams, is_patched });

/// One chunk's side of a portal to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct SeamSide {
    /// In the seams table.
    pub row: u32,
    /// Which of the portal's two sectors is in this chunk.
    pub side: usize,
}

crate::saved!(SeamSide { row, side });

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
        } else {
            edited.find_islands();
        }
        Ok(edited)
    }

    /// Works out which clusters of the overview lead to which, so that a goal that none leads to is refused at once.
    fn find_islands(&mut self) {
        let tables = self.store.map().tables();
        let nodes = tables.rows::<NodeRow>(Table::Nodes).filter(|node| node.across != NONE);
        let gate =
            |node: NodeRow| LeapRow { sectors: [node.cluster, tables.node(node.across).cluster], ..LeapRow::default() };
        let islands = Islands::new(tables.count(Table::Clusters) as usize, &[], &Vec::from_iter(nodes.map(gate)));
        let new = [
            table(Table::ClusterIslands, islands.of_sector),
            table(Table::Islands, islands.rows),
            table(Table::Reaches, islands.reaches),
        ];
        for (table, bytes) in new {
            self.store.resize(table, bytes.len());
            self.store.set_bytes(table, 0, &bytes);
        }
    }

    /// Loads a chunk's file or, if the chunk has been patched, the copy that was made when it was unloaded.
    pub(super) fn load(&mut self, file: &Map<'_>) -> Result<ChunkId, ChangeError> {
        let id = self.check_world(file)?;
        match self.chunks.copies.get(&id).cloned() {
            Some(copy) => self.load_copy(&copy),
            None => self.put_in(id, file, false).map(|()| id),
        }
    }

    pub(super) fn load_copy(&mut self, copy: &[u8]) -> Result<ChunkId, ChangeError> {
        let copy = Map::from_bytes(copy).map_err(|_| ChangeError::Damaged("a patched chunk"))?;
        let id = self.check_world(&copy)?;
        self.put_in(id, &copy, true).map(|()| id)
    }

    fn put_in(&mut self, id: ChunkId, file: &Map<'_>, is_patched: bool) -> Result<(), ChangeError> {
        self.check_chunk(id, file, is_patched)?;
        self.chunks.copies.remove(&id);
        self.forget(id);
        let tables = file.tables();
        let mut replacement = self.begin_replacing(self.bounds_of_chunk(id, &[], Some(&tables)));
        // A streamed map's sectors hold their clusters in place of islands.
        let last = tables.count(Table::SectorClusters).saturating_sub(1);
        let imported = self.add_baked_sectors(file, |sector| tables.row(Table::SectorClusters, sector.min(last)));
        inner_portals(&tables).for_each(|portal| self.join(&imported.translate(portal), &mut replacement));
        let seams = seams_in(&tables).map(|seam| self.add_side(imported.translate(seam), &mut replacement)).collect();
        self.chunks.loaded.insert(id, Chunk { sectors: imported.sectors.clone(), seams, is_patched });
        if let Some(place) = self.store.map().tables().find_loaded(id).err().filter(|_| id != OUTSIDE) {
            self.store.insert(Table::Loaded, place, id.square());
            self.store.changes().unloaded -= 1;
        }
        if tables.is_generated() {
            self.stitch(id, &mut replacement);
        }
        self.end_replacing(Some(&imported), replacement);
        Ok(())
    }

    /// The box round a chunk's square and its sectors. A link may wait for any ground of the square.
    fn bounds_of_chunk(&self, id: ChunkId, sectors: &[u32], file: Option<&Tables<'_>>) -> Option<Bounds> {
        let square = self.store.map().tables().world().filter(|_| id != OUTSIDE).map(|world| {
            let corner = |by: f64| {
                let [x, z] = [0, 1].map(|axis| {
                    f64::from(world.first_tile[axis]) + (f64::from(id.square()[axis]) + by) * f64::from(world.side)
                });
                Point::new(x, z) * f64::from(TILE_TICKS)
            };
            Bounds { low: corner(0.0), high: corner(1.0) }
        });
        square.into_iter().chain(self.bounds_of(sectors, file)).reduce(|all, one| all.with(&one))
    }

    /// Gives a seam a row, which holds its zone.
    pub(super) fn add_seam(&mut self, seam: PortalRow) -> u32 {
        let row = self.chunks.idle_rows.pop().unwrap_or(self.store.count::<PortalRow>(Table::Seams));
        self.names.hold_zone(seam.leap.zone);
        self.store.set(Table::Seams, row, seam);
        self.chunks.rows.extend((seam.far != NONE).then_some((seam.far, row)));
        row
    }

    pub(super) fn remove_seam(&mut self, row: u32) {
        let seam: PortalRow = self.store.get(Table::Seams, row);
        self.chunks.idle_rows.push(row);
        self.chunks.rows.remove(&seam.far);
        self.names.release_zone(&mut self.store, seam.leap.zone);
        self.store.set(Table::Seams, row, PortalRow::of_border(BorderRow { sectors: IDLE, ..BorderRow::default() }));
    }

    /// Each seam of a chunk that is loaded, with its side of it. The far square is that of the other side.
    pub(super) fn seams_of(&self, chunk: &Chunk) -> impl Iterator<Item = (PortalRow, usize)> {
        chunk.seams.iter().map(|&SeamSide { row, side }| {
            let mut seam: PortalRow = self.store.get(Table::Seams, row);
            if seam.near_side().is_none() {
                seam.far_square = self.chunk_of(seam.leap.sectors[1 - side]).square();
            }
            (seam, side)
        })
    }

    /// Notes one side of a portal between chunks, and joins it if the other is there.
    fn add_side(&mut self, mut seam: PortalRow, replacement: &mut Replacement) -> SeamSide {
        let side = seam.near_side().unwrap_or(0);
        let Some(&row) = self.chunks.rows.get(&seam.far) else {
            return SeamSide { row: self.add_seam(seam), side };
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

    /// The id of a chunk of this world that is not loaded.
    fn check_world(&self, file: &Map<'_>) -> Result<ChunkId, ChangeError> {
        let id = file.chunk_id().ok_or(ChangeError::NotAChunk)?;
        let world = |map: &Map<'_>| {
            let tables = map.tables();
            (tables.world().map(|world| WorldRow { square: [0; 2], ..world }), tables.rows::<u32>(Table::Grid).next())
        };
        if world(file) != world(self.store.map()) {
            return Err(ChangeError::OtherWorld);
        }
        if self.chunks.loaded.contains_key(&id) { Err(ChangeError::AlreadyLoaded(id)) } else { Ok(id) }
    }

    fn check_chunk(&self, id: ChunkId, file: &Map<'_>, is_patched: bool) -> Result<(), ChangeError> {
        let tables = file.tables();
        let own = self.store.map().tables();
        self.check_import(file)?;
        let is_within = |row: u32, table: Table| !own.has_overview() || row < own.count(table);
        let is_in_square = |tile: TileRow| {
            own.world().and_then(|world| world.square_of([tile.x, tile.z].map(i32::from))) == Some(id.square())
        };
        let is_in_place = own.changes.unloaded > 0 && id != OUTSIDE && tables.rows(Table::Tiles).all(is_in_square);
        let sound = (is_in_place || is_patched && id == OUTSIDE)
            && (tables.sectors.is_empty() || tables.count(Table::SectorClusters) > 0)
            && tables.rows(Table::SectorClusters).all(|cluster| is_within(cluster, Table::Clusters));
        require(sound, "the chunk")?;
        let fits = |seam: PortalRow| {
            if let Some(heights) = seam.opening_heights() {
                return own.is_generated()
                    && seam.near_side() == Some(0)
                    && heights.iter().all(|it| is_amount(it.abs()));
            }
            let known = self.chunks.rows.get(&seam.far).map(|&row| own.row::<PortalRow>(Table::Seams, row));
            known.is_none_or(|known| known.near_side().is_some() && known.near_side() != seam.near_side())
                && seam.nodes.iter().all(|&node| node == NONE || is_within(node, Table::Nodes))
        };
        let mut numbers: Vec<u32> = seams_in(&tables).map(|seam| seam.far).filter(|&far| far != NONE).collect();
        numbers.sort();
        let is_here = |stub: StubRow| (stub.sector as usize) < tables.sectors.len();
        let sound = numbers.is_sorted_by(|a, b| a < b)
            && tables.rows::<PortalRow>(Table::Seams).all(|seam| seam.near_side() == Some(0))
            && tables.rows::<StubRow>(Table::Stubs).all(is_here)
            && tables.rows::<RimRow>(Table::Rims).all(|rim| is_here(rim.side))
            && unpack_sides(tables.bytes(Table::Sides)).all(is_here)
            && seams_in(&tables).all(fits);
        require(sound, "a seam")
    }

    pub(super) fn unload(&mut self, id: ChunkId) -> Result<(), ChangeError> {
        let place = self.store.map().tables().find_loaded(id).map_err(|_| ChangeError::NotLoaded(id))?;
        let chunk = self.chunks.loaded.get(&id).ok_or(ChangeError::NotLoaded(id))?.clone();
        if chunk.is_patched {
            let copy = self.copy_of_chunk(id, &chunk).ok_or(ChangeError::Full("ground in one chunk"))?;
            self.chunks.copies.insert(id, copy);
        }
        self.remember(id, &chunk);
        self.chunks.loaded.remove(&id);
        let mut replacement = self.begin_replacing(self.bounds_of_chunk(id, &chunk.sectors, None));
        self.remove_baked_sectors(&chunk.sectors, &mut replacement);
        for SeamSide { row, side } in chunk.seams {
            let mut seam: PortalRow = self.store.get(Table::Seams, row);
            seam.leap.sectors[side] = NONE;
            if seam.leap.sectors == IDLE {
                self.remove_seam(row);
            } else {
                self.store.set(Table::Seams, row, PortalRow { far_square: id.square(), ..seam });
            }
        }
        self.store.delete::<[u16; 2]>(Table::Loaded, place);
        self.store.changes().unloaded += 1;
        self.end_replacing(None, replacement);
        Ok(())
    }
}

/// A chunk's side of each portal to another chunk.
fn seams_in(chunk: &Tables<'_>) -> impl Iterator<Item = PortalRow> {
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
