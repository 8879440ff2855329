//! Takes baked sectors out and puts others in. Loading a chunk, unloading one and applying a patch are all this.
//!
//! A baked sector is made whole before its borders change, and the volumes on it are cut in again afterwards. So the
//! result does not depend on which came first.

use alloc::vec::Vec;

use super::borders::Border;
use super::error::require;
use super::layer::{Layer, Root};
use super::leaps::Origin;
use super::names::Named;
use super::pieces::Piece;
use super::plane::{Bounds, Point, ends_of};
use super::pool::{Run, mix};
use super::rows::stamp;
use super::{ChangeError, landmarks};
use crate::format::*;
use crate::map::Tables;
use crate::map::validate::is_sound_leap;
use crate::{Map, PortalId, SectorId};

/// A replacement that is under way.
#[derive(Default)]
pub(super) struct Replacement {
    /// The baked sectors that volumes must be cut into again.
    uncut: Vec<u32>,
    /// The box round the leaps and sectors that have come or gone.
    bounds: Option<Bounds>,
    /// The links that must find their ground again.
    links: Vec<usize>,
}

/// What the rows of a chunk or a patch have become in a map.
pub(super) struct Block {
    pub roots: Vec<u32>,
    zones: Vec<u16>,
    names: Vec<u32>,
    actions: Vec<u16>,
}

impl Block {
    /// A portal of its file, with the map's numbers. A sector that is elsewhere stays `NONE`.
    pub(super) fn translate(&self, portal: PortalRow) -> PortalRow {
        let LeapRow { sectors, action, zone, name, .. } = portal.leap;
        let leap = LeapRow {
            sectors: sectors.map(|sector| self.roots.get(sector as usize).copied().unwrap_or(NONE)),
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

impl Layer {
    /// Whether the ground of a file can be put in. After this, nothing fails.
    pub(super) fn check_block(&self, file: &Map<'_>) -> Result<(), ChangeError> {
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
        if !self.index.has_room_for(&self.store, tables.rows(Table::Tiles)) {
            return Err(ChangeError::Full("tiles"));
        }
        self.names.check_room(&self.store, &tables)?;
        (0..tables.count(Table::Names)).try_for_each(|name| self.names.check(&self.store, &named(&tables, name)))
    }

    /// Begins to replace ground within a box.
    pub(super) fn begin_replacing(&mut self, bounds: Option<Bounds>) -> Replacement {
        let map = self.store.map();
        let per_unit = 1.0 / f64::from(map.tick);
        let is_near = |end: &[f32; 3]| {
            let at = map.frame.local(*end).at;
            let end = Bounds::of(&[Point::new(at.x.into(), at.z.into()) * per_unit]);
            bounds.is_some_and(|bounds| bounds.meets(&end.grown(f64::from(map.snap + map.meta.cell) * per_unit)))
        };
        let links: Vec<_> = (0..self.links.len()).filter(|&link| self.links[link].ends.iter().any(is_near)).collect();
        links.iter().for_each(|&link| self.lift_link(link));
        Replacement { uncut: Vec::new(), bounds, links }
    }

    /// The box round some baked sectors and those of a file.
    pub(super) fn bounds_of(&self, roots: &[u32], file: Option<&Tables<'_>>) -> Option<Bounds> {
        let new =
            file.into_iter().flat_map(|file| file.baked_sectors().map(|sector| Piece::baked(file, sector).bounds));
        roots.iter().map(|&root| self.pieces[root].bounds).chain(new).reduce(|all, one| all.with(&one))
    }

    /// Makes a baked sector a leaf until the replacement ends.
    fn make_whole(&mut self, root: u32, replacement: &mut Replacement) {
        if !self.pieces[root].is_leaf() {
            self.uncut(root);
            replacement.uncut.push(root);
        }
    }

    /// Takes out some baked sectors, which all differ, with their portals.
    pub(super) fn remove_roots(&mut self, roots: &[u32], replacement: &mut Replacement) {
        let mut borders = Vec::new();
        for &root in roots {
            self.make_whole(root, replacement);
            self.whole_borders(root, &mut borders);
            for side in borders.iter().flat_map(|&border| self.borders[border as usize].row.sectors).collect::<Vec<_>>()
            {
                self.make_whole(side, replacement);
            }
        }
        self.divide_touched_leaps();
        let mut tiles = Vec::new();
        for &root in roots {
            while let Some(link) = self.pieces[root].first_border {
                self.touched.sectors.push(self.beyond(link));
                self.detach(link);
                self.detach(link.reversed());
                self.remove_portal(link.portal().0);
            }
            while let Some(&leap) = self.numbers.get(self.roots[root as usize].leaps).last() {
                self.remove_leap(leap);
            }
            let Root { mut volumes, mut borders, gain, .. } = core::mem::take(&mut self.roots[root as usize]);
            self.numbers.release(&mut volumes);
            self.numbers.release(&mut borders);
            self.count_short_cut(gain, -1);
            tiles.push(self.store.get::<SectorRow>(Table::Sectors, root).tile);
            self.free_piece(root);
            self.touched.sectors.push(root);
        }
        replacement.uncut.retain(|&root| self.pieces[root].is_used);
        tiles.sort_unstable();
        tiles.dedup();
        tiles
            .into_iter()
            .for_each(|tile| self.index.update(&mut self.store, tile, |root| self.pieces[root].is_used, &[]));
    }

    /// Puts in the sectors of a file, each in the island that `island` gives it. They have no portals yet.
    pub(super) fn add_roots(&mut self, file: &Map<'_>, island: impl Fn(u32) -> u32) -> Block {
        let tables = file.tables();
        let mut block = self.take_names(&tables);
        for (tile, row) in tables.rows::<TileRow>(Table::Tiles).enumerate() {
            let own_tile = self.index.row(&mut self.store, row);
            let first = block.roots.len();
            for sector in tables.places_of_tile(tile).map(SectorId) {
                let row = tables.sector(sector);
                let zone = self.names.hold_zone(block.zones[usize::from(row.zone)]);
                // Every flat rectangle shares the first shape.
                let bytes = Some(ShapeView::bytes_at(tables.shapes, row.shape)).filter(|&bytes| bytes != [0, 0]);
                let shape = self.shape_runs.exchange(Run::default(), bytes.map_or(0, <[u8]>::len));
                self.store.set_bytes(Table::Shapes, shape.start as usize, bytes.unwrap_or_default());
                let stamp = stamp(mix(file.identity().0.into(), sector.0.into())).0;
                let root = self.pieces.add(Piece { zone, shape, stamp, ..Piece::baked(&tables, sector) });
                self.pieces[root].root = root;
                self.roots.resize(self.roots.len().max(root as usize + 1), Root::default());
                let shape = if bytes.is_some() { shape.start } else { self.flat_shape };
                let row = SectorRow { shape, tile: own_tile, zone, island: island(sector.0), ..row };
                self.store.set(Table::Sectors, root, row);
                self.touched.sectors.push(root);
                block.roots.push(root);
            }
            self.index.update(&mut self.store, own_tile, |_| true, &block.roots[first..]);
        }
        block
    }

    /// The names that a file brings stay for good. Its zones are held until the replacement ends.
    fn take_names(&mut self, file: &Tables<'_>) -> Block {
        let actions =
            (0..file.count(Table::Actions)).map(|row| self.names.action(&mut self.store, file.action(row)) as u16);
        let actions = actions.collect();
        let names: Vec<u32> =
            (0..file.count(Table::Names)).map(|row| self.names.keep(&mut self.store, &named(file, row))).collect();
        self.touched.has_names |= names.iter().any(|&name| name >= self.store.map().changes.baked_names);
        let zones = (0..=file.count(Table::Zones) as u16).map(|zone| {
            file.areas_of_zone(zone).fold(self.names.hold_zone(0), |zone, area| {
                let wider = self.names.hold_zone_with(&mut self.store, zone, names[area as usize]);
                wider.inspect(|_| self.names.release_zone(&mut self.store, zone)).unwrap_or(zone)
            })
        });
        Block { roots: Vec::with_capacity(file.sectors.len()), zones: zones.collect(), names, actions }
    }

    /// Puts in a whole border or leap between two baked sectors.
    pub(super) fn join(&mut self, portal: &PortalRow, replacement: &mut Replacement) {
        let PortalRow { leap, step_off, landmarks, .. } = *portal;
        leap.sectors.into_iter().for_each(|root| self.make_whole(root, replacement));
        match portal.border() {
            // Only a damaged file has a border from a sector to itself.
            Some(row) if row.sectors[0] == row.sectors[1] => {}
            Some(row) => _ = self.add_border(Border { row, landmarks, is_original: false }),
            None => {
                replacement.widen(Bounds::of(leap.spans.map(ends_of).as_flattened()));
                let leap = self.add_leap(leap, step_off, landmarks, Origin::Later);
                self.touch_leap(leap);
            }
        }
    }

    /// Cuts the volumes in again, and anchors the links.
    pub(super) fn end_replacing(&mut self, block: Option<&Block>, mut replacement: Replacement) {
        self.scratch.waves.root = None;
        if let Some((block, bounds)) = block.zip(replacement.bounds) {
            let is_near = |&change: &u32| {
                let change = &self.changes[change as usize];
                change.is_placed && change.footprint.bounds.meets(&bounds)
            };
            let mut near: Vec<u32> = (0..self.changes.len() as u32).filter(is_near).collect();
            near.sort_unstable_by_key(|&change| self.changes[change as usize].order);
            near.iter().for_each(|&change| self.list_volume(change));
            replacement.uncut.extend(block.roots.iter().filter(|_| !near.is_empty()));
        }
        replacement.uncut.into_iter().for_each(|root| self.cut_later(root, 0));
        replacement.links.into_iter().for_each(|link| self.anchor_link(link));
        block.iter().flat_map(|block| &block.zones).for_each(|&zone| self.names.release_zone(&mut self.store, zone));
    }
}

/// The borders and leaps between the sectors of a file.
pub(super) fn inner_portals(file: &Tables<'_>) -> impl Iterator<Item = PortalRow> {
    (0..file.portal_count()).map(PortalId).map(|id| match file.borders.get(id.index()) {
        Some(row) => PortalRow::of_border(BorderRow::read(row), landmarks::row(file, id)),
        None => PortalRow::of_leap(file.leap(id), file.step_off(id), landmarks::row(file, id)),
    })
}

fn named<'a>(file: &Tables<'a>, name: u32) -> Named<'a> {
    let NameRow { action, cost, data, .. } = file.row(Table::Names, name);
    Named { name: file.name(name), action: (action != NONE).then(|| file.action(action)), cost, data }
}
