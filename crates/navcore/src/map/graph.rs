//! Copies a map for its search tables, and later tells which of its sectors and portals those tables know.

use alloc::vec::Vec;

use super::{LEVEL, Link, Map, MapId, PortalId, SectorId, Stamp, Tables};
use crate::format::{LeapRow, NONE, NameRow, Table};
use crate::geometry::distance;
use crate::search_tables::{Graph, GraphPortal, GraphSector, Source};
use crate::{BadInput, SearchTables, SearchTablesBuilder};

/// The tables count no leap as dearer than this many diagonals of the map.
const DEAREST_LEAP: f32 = 4.0;

impl Map<'_> {
    /// Begins to build search tables for the map as it now is. That copies its sectors and portals, and no more.
    pub fn search_tables_builder(&self) -> SearchTablesBuilder {
        let tables = self.tables();
        let diagonal = distance(self.meta.bounds[0], self.meta.bounds[1]) + self.meta.height;
        let dearest_leap = DEAREST_LEAP * diagonal;
        let ids = (0..tables.sectors.len() as u32).map(SectorId);
        let ground = ids.clone().filter(|&sector| tables.is_ground(sector));
        let exits = ground.flat_map(|sector| tables.links(sector).map(move |link| (sector, link)));
        let mut portals: Vec<_> = exits.filter_map(|exit| tables.graph_portal(exit, dearest_leap)).collect();
        portals.sort_by_key(|portal| portal.id);
        portals.dedup_by_key(|portal| portal.id);
        let stamp_of = |id| if tables.is_ground(id) { tables.stamped_sector(id).stamp } else { Stamp::GONE };
        let mut portal_stamps = alloc::vec![Stamp::GONE.0; tables.portal_count() as usize];
        for portal in &portals {
            portal_stamps[portal.id as usize] = tables.stamped_portal(PortalId(portal.id)).stamp.0;
        }
        let source = Source {
            bake_id: self.bake_id(),
            version: self.changes.version.0,
            sector_stamps: ids.clone().map(|id| stamp_of(id).0).collect(),
            portal_stamps,
            dearest_leap,
            level: LEVEL * self.meta.height,
        };
        let sectors = ids.map(|id| tables.is_ground(id).then(|| tables.graph_sector(id))).collect();
        SearchTablesBuilder::new(Graph { sectors, portals, agent_height: self.meta.height, diagonal }, source)
    }

    /// Gives it tables, in place of any that it had. Fails if they were built for another bake.
    pub fn set_search_tables(&mut self, tables: SearchTables) -> Result<(), BadInput> {
        self.check_owns("search tables", MapId(tables.0.source.bake_id))?;
        self.search_tables = Some(tables);
        Ok(())
    }

    /// The tables that its queries use, if it has any.
    pub fn search_tables(&self) -> Option<&SearchTables> {
        self.search_tables.as_ref()
    }
}

impl Tables<'_> {
    fn graph_sector(&self, id: SectorId) -> GraphSector {
        let ground = self.ground(id);
        let island = self.sector(id).island;
        GraphSector {
            bounds: ground.bounds(),
            heights: ground.height_range(),
            is_flat_box: ground.is_flat_box(),
            island,
        }
    }

    /// `None` for the second side of a border, and for a portal that leads back to its own sector.
    fn graph_portal(&self, (sector, link): (SectorId, Link), dearest_leap: f32) -> Option<GraphPortal> {
        let (spans, beyond, leap_cost) = match self.border(link) {
            Some((span, beyond)) => ([span; 2], beyond, None),
            None => {
                let leap = self.leap(link.portal());
                (self.spans_of(&leap), leap.enters(), Some(self.own_cost(&leap).min(dearest_leap)))
            }
        };
        let portal = GraphPortal { id: link.portal().0, sectors: [sector.0, beyond.0], spans, leap_cost };
        (link.side() == 0 && beyond != sector && self.is_ground(beyond)).then_some(portal)
    }

    /// What a leap costs with no filter.
    #[inline]
    pub(crate) fn own_cost(&self, leap: &LeapRow) -> f32 {
        if leap.name == NONE { leap.cost } else { self.row::<NameRow>(Table::Names, leap.name).cost }
    }

    /// Whether a sector is ground, and is just as it was when some tables were built.
    #[inline]
    pub(crate) fn has_same_sector(&self, source: &Source, sector: SectorId) -> bool {
        let stamp = self.stamped_sector(sector).stamp;
        stamp != Stamp::GONE && source.sector_stamps.get(sector.index()) == Some(&stamp.0)
    }

    /// The same for a portal.
    #[inline]
    pub(crate) fn has_same_portal(&self, source: &Source, portal: PortalId) -> bool {
        let stamp = self.stamped_portal(portal).stamp;
        stamp != Stamp::GONE && source.portal_stamps.get(portal.index()) == Some(&stamp.0)
    }

    /// The sector of some tables that a sector is, or has since been cut from.
    #[inline]
    pub(crate) fn known_as(&self, source: &Source, sector: SectorId) -> Option<u32> {
        if self.has_same_sector(source, sector) {
            return Some(sector.0);
        }
        let slot = self.slot(sector)?;
        (source.sector_stamps.get(slot.baked as usize) == Some(&slot.baked_stamp)).then_some(slot.baked)
    }
}
