//! One body's map, with all that it takes to change it and to change it back.
//!
//! A change works on the volumes and the mesh, which note what it touches. The leaps there are then divided again, and
//! last the rows that queries read are written.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::added_links::AddedLink;
use super::chunks::Chunks;
use super::index::Index;
use super::leaps::{LeapEditor, Leaps};
use super::mesh::{Carver, Mesh};
use super::names::{Named, Names};
use super::placed_volumes::{Overlap, PlacedVolumes};
use super::plane::Bounds;
use super::rows::RowWriter;
use super::volume::Solid;
use crate::Map;
use crate::format::{NONE, SectorRow, Table};
use crate::map::{Shortcuts, Store, Version};

#[derive(Clone)]
pub(super) struct EditedMap {
    /// The tables that queries read.
    pub store: Store,
    pub names: Names,
    pub index: Index,
    pub volumes: PlacedVolumes,
    pub mesh: Mesh,
    pub leaps: Leaps,
    pub rows: RowWriter,
    pub chunks: Chunks,
    pub links: Vec<AddedLink>,
    /// The pairs of islands that patches have joined.
    pub joined_islands: BTreeSet<[u32; 2]>,
    pub touched: Touched,
    /// By handle: the row of the names table that an area or a link holds, or `NONE` for an obstacle.
    pub change_names: Vec<u32>,
    /// Whether its search tables are other than those of the map that it was made from.
    pub has_own_search_tables: bool,
    /// Scratch memory.
    overlap: Overlap,
}

/// What the change that is under way must tell queries.
#[derive(Clone, Debug, Default)]
pub(super) struct Touched {
    /// Whether a name or a custom portal has come or gone.
    has_names: bool,
    /// The box round all ground and leaps that have been opened, closed or given another cost.
    bounds: Option<Bounds>,
}

impl Touched {
    pub(super) fn widen(&mut self, bounds: Bounds) {
        self.bounds = Some(self.bounds.map_or(bounds, |known| known.with(&bounds)));
    }

    pub(super) fn note_names(&mut self) {
        self.has_names = true;
    }
}

impl EditedMap {
    pub(super) fn new(map: &Map<'_>) -> Self {
        let tables = map.tables();
        let mut store = Store::new(map);
        let mut names = Names::new(&store);
        for sector in tables.rows::<SectorRow>(Table::Sectors) {
            names.hold_zone(sector.zone);
        }
        let mut edited = Self {
            names,
            rows: RowWriter::new(&mut store, &tables),
            index: Index::new(&mut store),
            volumes: PlacedVolumes::default(),
            mesh: Mesh::new(&tables),
            leaps: Leaps::default(),
            chunks: Chunks::default(),
            links: Vec::new(),
            joined_islands: BTreeSet::new(),
            touched: Touched::default(),
            change_names: Vec::new(),
            has_own_search_tables: false,
            overlap: Overlap::default(),
            store,
        };
        edited.leap_editor().add_original_leaps(&tables);
        edited.rows.skip_touched(&mut edited.mesh);
        edited.touched.bounds = None;
        edited.reserve();
        edited
    }

    /// Makes room for all the baked ground, so that a volume can move to any of it without allocating.
    pub(super) fn reserve(&mut self) {
        self.mesh.reserve();
        self.leaps.reserve(self.mesh.slot_count());
        self.volumes.reserve(self.mesh.slot_count(), self.leaps.slot_count());
    }

    pub(super) fn carver(&mut self) -> Carver<'_> {
        let Self { mesh, volumes, names, store, .. } = self;
        Carver { mesh, volumes, names, store }
    }

    pub(super) fn leap_editor(&mut self) -> LeapEditor<'_> {
        let Self { leaps, mesh, volumes, names, store, touched, .. } = self;
        LeapEditor { leaps, mesh, volumes, names, store, touched }
    }

    /// The row of the names table that an area or a link holds, or `NONE` for an obstacle.
    pub(super) fn name_of(&self, handle: u32) -> u32 {
        self.change_names[handle as usize]
    }

    /// Counts a new obstacle, area or link, which has a name unless it is an obstacle.
    pub(super) fn open_handle(&mut self, handle: u32, named: Option<&Named<'_>>) {
        let name = named.map_or(NONE, |named| self.names.hold(&mut self.store, named));
        self.change_names.resize(self.change_names.len().max(handle as usize + 1), NONE);
        self.change_names[handle as usize] = name;
        self.store.changes().count += 1;
        self.touched.has_names |= name != NONE;
    }

    /// Forgets one whose volume or leaps are out, and whose rows are written.
    pub(super) fn close_handle(&mut self, handle: u32) {
        let name = self.name_of(handle);
        if name != NONE {
            self.names.release(&mut self.store, name);
            self.renew_shortcuts();
        }
        self.store.changes().count -= 1;
    }

    pub(super) fn put_volume(&mut self, volume: u32, solid: &Solid) {
        self.volumes.place(volume, self.name_of(volume), solid, self.store.map());
        let overlap = self.touch_overlap(volume);
        self.volumes.list_by_jumps(volume, &overlap);
        overlap.sectors.iter().for_each(|&sector| self.carver().add(sector, volume));
        self.overlap = overlap;
    }

    pub(super) fn take_volume(&mut self, volume: u32) {
        self.forget_volumes_in(&self.volumes.get(volume).footprint.bounds.grown(self.leaps.longest_jump()));
        let overlap = self.touch_overlap(volume);
        self.volumes.unlist_by_jumps(volume, &overlap);
        overlap.sectors.iter().for_each(|&sector| self.carver().remove(sector, volume));
        self.volumes.remove(volume);
        self.overlap = overlap;
    }

    /// Puts a volume in the lists of the baked sectors and jumps that have come since it did.
    pub(super) fn list_volume(&mut self, volume: u32) {
        let mut overlap = self.touch_overlap(volume);
        overlap.sectors.retain(|&sector| !self.volumes.near_sector(sector).contains(&volume));
        overlap.jumps.retain(|&jump| !self.volumes.near_jump(jump).contains(&volume));
        overlap.sectors.iter().for_each(|&sector| self.volumes.list_in(sector, volume));
        self.volumes.list_by_jumps(volume, &overlap);
        self.overlap = overlap;
    }

    /// Finds what a volume's bounds meet, and touches those jumps. The result is scratch memory, to be put back.
    fn touch_overlap(&mut self, volume: u32) -> Overlap {
        let bounds = self.volumes.get(volume).footprint.bounds;
        // A jump is found by the sector that it leaves, which may be well outside the volume.
        let within_a_jump = bounds.grown(self.leaps.longest_jump());
        self.touched.widen(within_a_jump);
        let mut overlap = core::mem::take(&mut self.overlap);
        self.mesh.find_baked_sectors(self.store.map(), &within_a_jump, &mut overlap.sectors);
        overlap.jumps.clear();
        for &sector in &overlap.sectors {
            overlap
                .jumps
                .extend(self.leaps.jumps_from(sector).filter(|&jump| self.leaps.get(jump).bounds().meets(&bounds)));
        }
        overlap.jumps.iter().for_each(|&jump| self.leaps.touch(jump));
        overlap.sectors.retain(|&sector| self.mesh.piece(sector).bounds.meets(&bounds));
        overlap
    }

    /// Ends a change: brings the tables up to date with all that it has touched.
    pub(super) fn commit(&mut self, version: Version) {
        self.leap_editor().divide_touched();
        self.rows.write_touched(&mut self.store, &mut self.mesh, &self.leaps);
        let Touched { has_names, bounds } = core::mem::take(&mut self.touched);
        let Bounds { low, high } = bounds.unwrap_or_default();
        let bounds = [low, high].map(|corner| corner.local(self.store.map().tick));
        let has_far_links = !self.store.map().memory.far_links.is_empty();
        let changes = self.store.changes();
        changes.has_far_links = has_far_links;
        changes.recent.add(changes.version, bounds);
        changes.version = version;
        if has_names {
            self.renew_shortcuts();
        }
    }

    fn renew_shortcuts(&mut self) {
        self.store.changes().shortcuts = Shortcuts::new(&self.store.map().tables());
    }
}
