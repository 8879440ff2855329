//! Writes a map, with its changes, back to a file. It goes by way of a [`Draft`], which holds the rows as plain values.

use alloc::vec;
use alloc::vec::Vec;

use super::{Map, SectorId, Tables};
use crate::BadInput;
use crate::format::*;
use crate::geometry::Vec2;

pub(crate) const EVERYWHERE: [Vec2; 2] = [Vec2::new(f32::MIN, f32::MIN), Vec2::new(f32::MAX, f32::MAX)];

impl Map<'_> {
    /// The bytes of a `.nav` file that holds the map as it now is, with its obstacles, areas and links baked in.
    ///
    /// The file is another map: its ids are new, and its changes cannot be removed. For a saved game, use
    /// [`LiveMaps::save`](crate::LiveMaps::save). Fails if it has no ground, the file would pass 2 GiB, or it is a world
    /// with a chunk that is not loaded.
    pub fn to_bytes(&self) -> Result<Vec<u8>, BadInput> {
        let tables = self.tables();
        if let Some(chunk) = tables.unloaded_in([[i32::MIN; 2], [i32::MAX; 2]]) {
            return Err(BadInput::NotLoaded(chunk));
        }
        let mut draft = self.draft();
        let source = if self.changes.count > 0 { Some(self.bake_id()) } else { tables.rows(Table::Source).next() };
        draft.more.push(table(Table::Source, source));
        if draft.sectors.is_empty() {
            return Err(BadInput::Empty("map"));
        }
        draft.into_file().ok_or(BadInput::OutOfRange("map's size"))
    }

    /// Whether it is the map with some [bake id](Self::bake_id), or was [written](Self::to_bytes) from that one.
    pub fn comes_from(&self, bake_id: u32) -> bool {
        self.bake_id() == bake_id || self.tables().rows(Table::Source).next() == Some(bake_id)
    }

    /// The map's walkable sectors and its portals as plain values, numbered afresh. `navbake` uses this too.
    #[doc(hidden)]
    pub fn draft(&self) -> Draft {
        let tables = self.tables();
        let mut draft = self.empty_draft();
        // A changed map may have unused rows among its names. They are empty.
        for name in (0..tables.count(Table::Names)).filter(|&name| !tables.name(name).is_empty()) {
            tables.draft_name(name, &mut draft.names);
        }
        let mut new_ids = vec![NONE; tables.sectors.len()];
        let pieces = tables.baked_sectors().flat_map(|baked| tables.pieces(baked, EVERYWHERE));
        for sector in pieces.filter(|&sector| !tables.is_covered(sector)) {
            new_ids[sector.index()] = draft.sectors.len() as u32;
            draft.sectors.push(tables.draft_sector(sector, &mut draft.names));
        }
        for id in self.portals().map(|portal| portal.id()) {
            let mut portal = match tables.leap_index(id) {
                None => PortalRow::of_border(BorderRow::read(&tables.borders[id.index()])),
                Some(_) => {
                    PortalRow::of_leap(tables.draft_leap(tables.leap(id), &mut draft.names), tables.step_off(id))
                }
            };
            portal.leap.sectors = portal.leap.sectors.map(|sector| new_ids[sector as usize]);
            draft.portals.push(portal);
        }
        draft
    }

    /// A draft with this map's settings and actions, and no ground.
    pub(crate) fn empty_draft(&self) -> Draft {
        let tables = self.tables();
        let actions = (0..tables.count(Table::Actions)).map(|action| tables.action(action).into());
        let more = vec![(Table::Recipe, tables.bytes(Table::Recipe).into())];
        let meta = MetaRow { landmark_unit: 0.0, ..self.meta };
        Draft { meta, names: NameList::new(actions.collect()), more, ..Draft::default() }
    }

    /// For `navbake`: the map's bake id, the settings that it stores, and a hash of the bake's other settings.
    #[doc(hidden)]
    pub fn provenance(&self) -> (u32, MetaRow, Option<u64>) {
        (self.identity().0, self.meta, self.tables().rows(Table::Recipe).next())
    }
}

impl Tables<'_> {
    pub(crate) fn draft_sector(&self, sector: SectorId, names: &mut NameList) -> DraftSector {
        let SectorRow { bounds, shape: offset, base, tile, zone, .. } = self.sector(sector);
        let TileRow { x, z, .. } = TileRow::read(&self.tiles[usize::from(tile)]);
        let mut shape = ShapeView::read_any(self.shapes, offset).unwrap_or_default().to_shape();
        // A piece that was cut from a sector shares that sector's whole grid of heights. Keep only the part under it.
        if let Surface::Patch(patch) = &mut shape.surface
            && ShapeView::is_inherited_at(self.shapes, offset)
        {
            *patch = patch.cropped(bounds.map(|corner| corner.map(i32::from)));
        }
        DraftSector { tile: [x, z], bounds, shape, base, zone: self.draft_zone(zone, names), cluster: None }
    }

    pub(crate) fn draft_leap(&self, leap: LeapRow, names: &mut NameList) -> LeapRow {
        let name = if leap.name == NONE { NONE } else { self.draft_name(leap.name, names) };
        LeapRow { name, zone: self.draft_zone(leap.zone, names), ..leap }
    }

    pub(crate) fn draft_name(&self, name: u32, names: &mut NameList) -> u32 {
        names.add_name(self.name(name), self.row(Table::Names, name))
    }

    fn draft_zone(&self, zone: u16, names: &mut NameList) -> u16 {
        let areas = self.areas_of_zone(zone).map(|area| self.draft_name(area, names)).collect();
        names.add_zone(areas)
    }
}
