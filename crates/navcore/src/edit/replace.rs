//! Takes baked sectors out and puts others in. Loading a chunk, unloading one and applying a patch are all this.
//!
//! A baked sector is made whole before its borders change, and the volumes on it are cut in again afterwards. So the
//! result does not depend on which came first.

use alloc::vec::Vec;

use super::ChangeError;
use super::edited_map::EditedMap;
use super::error::require;
use super::leaps::Origin;
use super::mesh::{BakedBorder, sector_bounds};
use super::names::Named;
use super::plane::{Bounds, ends_of};
use super::rows::stamp;
use crate::format::*;
use crate::geometry::mix;
use crate::map::Tables;
use crate::map::validate::is_sound_leap;
use crate::{Map, PortalId, SectorId};

/// A replacement that is under way.
#[derive(Default)]
pub(super) struct Replacement {
    /// The baked sectors that volumes must be cut into again.
    made_whole: Vec<u32>,
    /// The box round the leaps and sectors that have come or gone.
    bounds: Option<Bounds>,
    /// The links that must find their ground again.
    links: Vec<usize>,
}

/// What the rows of a chunk or a patch have become in a map.
pub(super) struct Imported {
    pub sectors: Vec<u32>,
    zones: Vec<u16>,
    names: Vec<u32>,
    actions: Vec<u16>,
}

impl Imported {
    /// A portal of its file, with the map's numbers. A sector that is elsewhere stays `NONE`.
    pub(super) fn translate(&self, portal: PortalRow) -> PortalRow {
        let LeapRow { sectors, action, zone, name, .. } = portal.leap;
        let leap = LeapRow {
            sectors: sectors.map(|sector| self.sectors.get(sector as usize).copied().unwrap_or(NONE)),
            action: self.actions.get(usize::from(action)).copied().unwrap_or(WALKED),
            zone: self.zones.get(usize::from(zone)).copied().unwrap_or(0),
            name: self.names.get(name as usize).copied().unwrap_or(NONE),
            ..portal.leap
        };
        PortalRow { leap, ..portal }
    }
}

impl Replacement {
    fn widen(&mut self, bounds: Bounds) {
        self.bounds = Some(self.bounds.map_or(bounds, |known| known.with(&bounds)));
    }
}

impl EditedMap {
    /// Whether the ground of a file can be put in. After this, nothing fails.
    pub(super) fn check_import(&self, file: &Map<'_>) -> Result<(), ChangeError> {
        let tables = file.tables();
        let body = |meta: MetaRow| MetaRow { bounds: Default::default(), landmark_unit: 0.0, ..meta };
        if body(file.meta) != body(self.store.map().meta) {
            return Err(ChangeError::OtherWorld);
        }
        for seam in tables.rows::<PortalRow>(Table::Seams) {
            let sound = seam.near_side().is_some_and(|side| (seam.leap.sectors[side] as usize) < tables.sectors.len())
                && (seam.border().is_some() || is_sound_leap(&tables, &seam.leap))
                && (0.0..1.0).contains(&seam.step_off);
            require(sound, "a seam")?;
        }
        if !self.index.has_room_for(tables.rows(Table::Tiles)) {
            return Err(ChangeError::Full("tiles"));
        }
        self.names.check_room(&self.store, &tables)?;
        (0..tables.count(Table::Names)).try_for_each(|name| self.names.check(&self.store, &named(&tables, name)))
    }

    /// Begins to replace ground within a box.
    pub(super) fn begin_replacing(&mut self, bounds: Option<Bounds>) -> Replacement {
        let links = bounds.map_or(Vec::new(), |bounds| self.lift_links_near(&bounds));
        bounds.into_iter().for_each(|bounds| self.touched.widen(bounds));
        Replacement { made_whole: Vec::new(), bounds, links }
    }

    /// The box round some baked sectors and those of a file.
    pub(super) fn bounds_of(&self, sectors: &[u32], file: Option<&Tables<'_>>) -> Option<Bounds> {
        let new = file.into_iter().flat_map(|file| file.baked_sectors().map(|sector| sector_bounds(file, sector)));
        sectors.iter().map(|&baked| self.mesh.piece(baked).bounds).chain(new).reduce(|all, one| all.with(&one))
    }

    /// Makes a baked sector a leaf until the replacement ends.
    fn make_whole(&mut self, baked: u32, replacement: &mut Replacement) {
        if !self.mesh.piece(baked).is_leaf() {
            self.carver().make_whole(baked);
            replacement.made_whole.push(baked);
        }
    }

    /// Takes out some baked sectors, which all differ, with their portals.
    pub(super) fn remove_baked_sectors(&mut self, sectors: &[u32], replacement: &mut Replacement) {
        let mut borders = Vec::new();
        for &baked in sectors {
            self.make_whole(baked, replacement);
            self.mesh.list_baked_borders(baked, &mut borders);
            for &border in &borders {
                for side in self.mesh.baked_border(border).row.sectors {
                    self.make_whole(side, replacement);
                }
            }
        }
        self.leap_editor().divide_touched();
        let mut tiles = Vec::new();
        for &baked in sectors {
            let SectorRow { tile, zone, .. } = self.store.get(Table::Sectors, baked);
            tiles.push(tile);
            self.mesh.remove_baked_sector(baked);
            while let Some(&leap) = self.leaps.at(baked).last() {
                self.leap_editor().remove(leap);
            }
            self.volumes.forget_sector(baked);
            self.names.release_zone(&mut self.store, zone);
        }
        replacement.made_whole.retain(|&baked| self.mesh.piece(baked).is_used);
        tiles.sort_unstable();
        tiles.dedup();
        for tile in tiles {
            self.index.update(&mut self.store, tile, |baked| self.mesh.piece(baked).is_used, &[]);
        }
    }

    /// Puts in the sectors of a file, each in the island that `island` gives it. They have no portals yet.
    pub(super) fn add_baked_sectors(&mut self, file: &Map<'_>, island: impl Fn(u32) -> u32) -> Imported {
        let tables = file.tables();
        let mut imported = self.take_names(&tables);
        self.rows.reclaim(&mut self.mesh);
        for (tile, row) in tables.rows::<TileRow>(Table::Tiles).enumerate() {
            let own_tile = self.index.row(&mut self.store, row);
            let first = imported.sectors.len();
            for sector in tables.places_of_tile(tile).map(SectorId) {
                let row = tables.sector(sector);
                let zone = self.names.hold_zone(imported.zones[usize::from(row.zone)]);
                let baked = self.mesh.add_baked_sector(sector_bounds(&tables, sector), zone);
                let shape = ShapeView::bytes_at(tables.shapes, row.shape);
                let stamp = stamp(mix(file.identity().0.into(), sector.0.into()));
                let row = SectorRow { tile: own_tile, zone, island: island(sector.0), ..row };
                self.rows.add_baked_sector(&mut self.store, baked, row, shape, stamp);
                imported.sectors.push(baked);
            }
            self.index.update(&mut self.store, own_tile, |_| true, &imported.sectors[first..]);
        }
        imported
    }

    /// The names that a file brings stay for good. Its zones are held until the replacement ends.
    fn take_names(&mut self, file: &Tables<'_>) -> Imported {
        let actions =
            (0..file.count(Table::Actions)).map(|row| self.names.action(&mut self.store, file.action(row)) as u16);
        let actions = actions.collect();
        let names: Vec<u32> =
            (0..file.count(Table::Names)).map(|row| self.names.keep(&mut self.store, &named(file, row))).collect();
        if names.iter().any(|&name| name >= self.store.map().changes.baked_names) {
            self.touched.note_names();
        }
        let zones = (0..=file.count(Table::Zones) as u16).map(|zone| {
            file.areas_of_zone(zone).fold(self.names.hold_zone(0), |zone, area| {
                let wider = self.names.hold_zone_with(&mut self.store, zone, names[area as usize]);
                wider.inspect(|_| self.names.release_zone(&mut self.store, zone)).unwrap_or(zone)
            })
        });
        Imported { sectors: Vec::with_capacity(file.sectors.len()), zones: zones.collect(), names, actions }
    }

    /// Puts in a whole border or leap between two baked sectors.
    pub(super) fn join(&mut self, portal: &PortalRow, replacement: &mut Replacement) {
        let PortalRow { leap, step_off, .. } = *portal;
        leap.sectors.into_iter().for_each(|baked| self.make_whole(baked, replacement));
        match portal.border() {
            // Only a damaged file has a border from a sector to itself.
            Some(row) if row.sectors[0] == row.sectors[1] => {}
            Some(row) => self.mesh.add_baked_border(BakedBorder { row, is_original: false }),
            None => {
                replacement.widen(Bounds::of(leap.spans.map(ends_of).as_flattened()));
                self.leap_editor().add(leap, step_off, Origin::Later);
            }
        }
    }

    /// Cuts the volumes in again, and anchors the links.
    pub(super) fn end_replacing(&mut self, imported: Option<&Imported>, mut replacement: Replacement) {
        self.reserve();
        if let Some((imported, bounds)) = imported.zip(replacement.bounds) {
            let near = self.volumes.meeting(&bounds);
            near.iter().for_each(|&volume| self.list_volume(volume));
            replacement.made_whole.extend(imported.sectors.iter().filter(|_| !near.is_empty()));
        }
        replacement.made_whole.into_iter().for_each(|baked| self.carver().cut_afresh(baked));
        replacement.links.into_iter().for_each(|link| self.anchor_link(link));
        imported
            .iter()
            .flat_map(|imported| &imported.zones)
            .for_each(|&zone| self.names.release_zone(&mut self.store, zone));
    }
}

/// The borders and leaps between the sectors of a file.
pub(super) fn inner_portals(file: &Tables<'_>) -> impl Iterator<Item = PortalRow> {
    (0..file.portal_count()).map(PortalId).map(|id| match file.borders.get(id.index()) {
        Some(row) => PortalRow::of_border(BorderRow::read(row)),
        None => PortalRow::of_leap(file.leap(id), file.step_off(id)),
    })
}

fn named<'a>(file: &Tables<'a>, name: u32) -> Named<'a> {
    let NameRow { action, cost, data, .. } = file.row(Table::Names, name);
    Named { name: file.name(name), action: (action != NONE).then(|| file.action(action)), cost, data }
}
