//! Copies out part of a map for a rebake, and identifies its sectors in a way that holds in every copy of the map.
//!
//! A sector's id depends on the order in which chunks and patches arrived, so a patch cannot use it. It uses an anchor
//! instead, which is the sector's position and a hash of its shape.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::ChangeError;
use super::edited_map::EditedMap;
use super::plane::{Bounds, Point};
use crate::format::*;
use crate::geometry::mix;
use crate::{ChunkId, SectorId};

/// The least and greatest corner of a box seen from above, in ticks: the fixed-point coordinates of a file.
pub(super) type Window = [[i32; 2]; 2];

impl EditedMap {
    pub(super) fn anchor(&self, baked: u32) -> AnchorRow {
        let tables = self.store.map().tables();
        let row = tables.sector(SectorId(baked));
        let Bounds { low, high } = self.mesh.piece(baked).bounds;
        let corners = [low.rounded(), high.rounded()];
        let bounds_hash = corners.as_flattened().iter().map(|&ticks| u64::from(ticks as u32)).fold(0, mix);
        let row_hash = mix(bounds_hash, row.base.to_bits().into());
        let key = mix_bytes(row_hash, ShapeView::bytes_at(tables.shapes, row.shape));
        AnchorRow { at: self.anchor_point(baked), key }
    }

    fn anchor_point(&self, baked: u32) -> [i32; 2] {
        let low = self.mesh.piece(baked).bounds.low.rounded();
        // A sector in a narrow passage may start just outside its tile, where the spatial index would not find it.
        let tile = self.store.map().tables().ground(SectorId(baked)).tile();
        [0, 1].map(|axis| low[axis].clamp(tile[axis], tile[axis] + TILE_TICKS - 1))
    }

    pub(super) fn find_anchor(&self, anchor: AnchorRow) -> Option<u32> {
        let tables = self.store.map().tables().uncut();
        let at = tables.point_at(anchor.at);
        let is_match = |baked: u32| self.anchor_point(baked) == anchor.at && self.anchor(baked) == anchor;
        tables.find_near(at, tables.slack(at), |baked| is_match(baked.0).then_some(baked.0))
    }

    /// The baked sectors whose bounds meet a window. Fails if some of its ground is not loaded.
    fn baked_sectors_in(&self, window: Window) -> Result<Vec<u32>, ChangeError> {
        if let Some(chunk) = self.store.map().tables().unloaded_in(window) {
            return Err(ChangeError::NotLoaded(chunk));
        }
        let mut sectors = Vec::new();
        self.mesh.find_baked_sectors(self.store.map(), &Bounds::of(&window.map(Point::of_ticks)), &mut sectors);
        Ok(sectors)
    }

    /// A hash of the baked sectors that meet a window, and of the leaps that leave them.
    ///
    /// Their hashes are added together, so that the order of their ids does not matter.
    pub(super) fn digest(&self, window: Window) -> Result<u64, ChangeError> {
        let hash_sector = |baked: u32| {
            let leaps = self.leaps.baked_at(baked).map(|leap| &self.leaps.get(leap).whole);
            let leaving = leaps.filter(|leap| leap.sectors[0] == baked);
            mix(self.anchor(baked).key, leaving.map(hash_leap).fold(0, u64::wrapping_add))
        };
        Ok(self.baked_sectors_in(window)?.into_iter().map(hash_sector).fold(0, u64::wrapping_add))
    }

    /// The portals of some baked sectors, each once, as they were before any obstacle cut them.
    pub(super) fn portals_of(&self, sectors: &[u32]) -> Vec<PortalRow> {
        let mut sector_borders = Vec::new();
        let mut borders = Vec::new();
        for &baked in sectors {
            self.mesh.list_baked_borders(baked, &mut sector_borders);
            borders.extend(&sector_borders);
        }
        let mut leaps: Vec<u32> = sectors.iter().flat_map(|&baked| self.leaps.baked_at(baked)).collect();
        for list in [&mut borders, &mut leaps] {
            list.sort_unstable();
            list.dedup();
        }
        let borders = borders.into_iter().map(|border| self.mesh.baked_border(border));
        let leaps = leaps.into_iter().map(|leap| self.leaps.get(leap));
        let borders = borders.map(|border| PortalRow::of_border(border.row));
        borders.chain(leaps.map(|leap| PortalRow::of_leap(leap.whole, leap.step_off))).collect()
    }

    /// Fails if any of these baked sectors has a portal to a chunk that is not loaded. They must be sorted.
    pub(super) fn check_joined(&self, sectors: &[u32]) -> Result<(), ChangeError> {
        let tables = self.store.map().tables();
        let open = tables.open_seams().find(|&(seam, side)| sectors.binary_search(&seam.leap.sectors[side]).is_ok());
        open.map_or(Ok(()), |(seam, _)| Err(ChangeError::NotLoaded(ChunkId::new(seam.far_square))))
    }

    /// A copy of the baked sectors that meet some windows, with their portals and the sectors that those lead to.
    pub(super) fn excerpt(&self, windows: &[Window]) -> Result<Excerpt, ChangeError> {
        let mut sectors = Vec::new();
        for &window in windows {
            sectors.extend(self.baked_sectors_in(window)?);
        }
        sectors.sort_unstable();
        self.check_joined(&sectors)?;

        let mut portals = self.portals_of(&sectors);
        sectors.extend(portals.iter().flat_map(|portal| portal.leap.sectors));
        sectors.sort_unstable();
        sectors.dedup();

        // Sectors and portals are numbered by position, so that every copy of the map gives the same excerpt.
        let mut anchored: Vec<_> = sectors.into_iter().map(|baked| (self.anchor(baked), baked)).collect();
        anchored.sort_by_key(|(AnchorRow { at: [x, z], key }, _)| (*z, *x, *key));
        let new_ids: BTreeMap<u32, u32> = anchored.iter().map(|&(_, baked)| baked).zip(0..).collect();
        for portal in &mut portals {
            portal.leap.sectors = portal.leap.sectors.map(|baked| new_ids[&baked]);
        }
        portals.sort_by_key(|PortalRow { leap, .. }| {
            (leap.sectors, leap.action, leap.spans.map(|span| (span.start, span.offset)))
        });

        let tables = self.store.map().tables();
        let mut draft = self.store.map().empty_draft();
        for &(_, baked) in &anchored {
            draft.sectors.push(tables.draft_sector(SectorId(baked), &mut draft.names));
        }
        for portal in &mut portals {
            portal.leap = tables.draft_leap(portal.leap, &mut draft.names);
        }
        draft.portals = portals;
        Ok(Excerpt { draft, anchors: anchored.into_iter().map(|(anchor, _)| anchor).collect() })
    }
}

/// Mixes bytes into a hash: eight at a time, and then the rest singly.
fn mix_bytes(hash: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().map(|&word| u64::from_le_bytes(word)).fold(hash, mix);
    rest.iter().map(|&byte| u64::from(byte)).fold(hash, mix)
}

/// A hash of where a leap starts and lands, and of how high it flies.
fn hash_leap(leap: &LeapRow) -> u64 {
    let coordinates = leap.spans.iter().flat_map(|span| span.start.into_iter().chain(span.offset.map(i32::from)));
    coordinates.map(|ticks| u64::from(ticks as u32)).fold(leap.clearance.to_bits().into(), mix)
}
