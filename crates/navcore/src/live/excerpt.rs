//! Names baked sectors by what they are, so that a patch that is made from one copy of a map fits any other.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::ChangeError;
use super::layer::Layer;
use super::leaps::Origin;
use super::plane::{Bounds, Point};
use super::pool::mix;
use crate::format::*;
use crate::{ChunkId, SectorId};

/// The least and greatest corner of a box, in ticks.
pub(super) type Window = [[i32; 2]; 2];

impl Layer {
    #[inline]
    pub(super) fn anchor(&self, root: u32) -> AnchorRow {
        let tables = self.store.map().tables();
        let row = tables.sector(SectorId(root));
        let Bounds { low, high } = self.pieces[root].bounds;
        let place = [low.rounded(), high.rounded()];
        let words = place.as_flattened().iter().map(|&along| along as u32).chain([row.base.to_bits()]);
        let (shape, rest) = ShapeView::bytes_at(tables.shapes, row.shape).as_chunks();
        let shape = shape.iter().map(|&bytes| u64::from_le_bytes(bytes)).chain(rest.iter().map(|&byte| byte.into()));
        let at = self.anchor_point(root);
        AnchorRow { at, key: words.map(u64::from).chain(shape).fold(0, mix) }
    }

    #[inline]
    fn anchor_point(&self, root: u32) -> [i32; 2] {
        let low = self.pieces[root].bounds.low.rounded();
        // A passage may start outside its tile, where the index would not find it.
        let tile = self.store.map().tables().ground(SectorId(root)).tile();
        [0, 1].map(|axis| low[axis].clamp(tile[axis], tile[axis] + TILE_TICKS - 1))
    }

    #[inline]
    pub(super) fn find_anchor(&self, anchor: AnchorRow) -> Option<u32> {
        let tables = self.store.map().tables().uncut();
        let at = tables.point_at(anchor.at);
        let is_it = |root: u32| self.anchor_point(root) == anchor.at && self.anchor(root) == anchor;
        tables.find_near(at, tables.slack(at), |root| is_it(root.0).then_some(root.0))
    }

    /// The baked sectors whose bounds meet a window. Fails if some of its ground is not loaded.
    #[inline]
    fn roots_in(&self, window: Window) -> Result<Vec<u32>, ChangeError> {
        self.store.map().tables().unloaded_in(window).map_or(Ok(()), |chunk| Err(ChangeError::NotLoaded(chunk)))?;
        let mut roots = Vec::new();
        self.find_roots(&Bounds::of(&window.map(Point::of_ticks)), &mut roots);
        Ok(roots)
    }

    /// A hash of the baked sectors that meet a window, and of the leaps that leave them.
    #[inline]
    pub(super) fn digest(&self, window: Window) -> Result<u64, ChangeError> {
        let of_root = |root: u32| {
            let leaving =
                self.baked_leaps(root).map(|leap| &self.leaps[leap].row).filter(|leap| leap.sectors[0] == root);
            let leaps = leaving.map(|leap| {
                let words = leap.spans.iter().flat_map(|span| span.start.into_iter().chain(span.offset.map(i32::from)));
                words.map(|word| u64::from(word as u32)).fold(leap.clearance.to_bits().into(), mix)
            });
            mix(self.anchor(root).key, leaps.fold(0, u64::wrapping_add))
        };
        Ok(self.roots_in(window)?.into_iter().map(of_root).fold(0, u64::wrapping_add))
    }

    #[inline]
    pub(super) fn baked_leaps(&self, root: u32) -> impl Iterator<Item = u32> {
        let leaps = self.numbers.get(self.roots[root as usize].leaps).iter().copied();
        leaps.filter(|&leap| self.leaps[leap].origin != Origin::Link)
    }

    /// The whole borders and baked leaps of some baked sectors, each once.
    #[inline]
    pub(super) fn portals_of(&self, roots: &[u32]) -> Vec<PortalRow> {
        let mut own = Vec::new();
        let mut borders = Vec::new();
        for &root in roots {
            self.whole_borders(root, &mut own);
            borders.extend(&own);
        }
        let mut leaps: Vec<u32> = roots.iter().flat_map(|&root| self.baked_leaps(root)).collect();
        for list in [&mut borders, &mut leaps] {
            list.sort_unstable();
            list.dedup();
        }
        let borders = borders.into_iter().map(|border| &self.borders[border as usize]);
        let leaps = leaps.into_iter().map(|leap| &self.leaps[leap]);
        let borders = borders.map(|border| PortalRow::of_border(border.row, border.landmarks));
        borders.chain(leaps.map(|leap| PortalRow::of_leap(leap.row, leap.step_off, leap.landmarks))).collect()
    }

    /// Fails if any of some baked sectors, which are in order, has a portal to a chunk that is not loaded.
    #[inline]
    pub(super) fn check_joined(&self, roots: &[u32]) -> Result<(), ChangeError> {
        let is_open = |seam: &PortalRow| {
            seam.far != NONE
                && seam.near_side().is_some_and(|side| roots.binary_search(&seam.leap.sectors[side]).is_ok())
        };
        let open = self.store.map().tables().rows(Table::Seams).find(is_open);
        open.map_or(Ok(()), |seam| Err(ChangeError::NotLoaded(ChunkId::new(seam.far_square))))
    }

    /// The baked ground that meets some windows.
    #[inline]
    pub(super) fn excerpt(&self, windows: &[Window]) -> Result<Excerpt, ChangeError> {
        let mut roots = windows.iter().map(|&window| self.roots_in(window)).collect::<Result<Vec<_>, _>>()?.concat();
        roots.sort_unstable();
        self.check_joined(&roots)?;
        let mut portals = self.portals_of(&roots);
        roots.extend(portals.iter().flat_map(|portal| portal.leap.sectors));
        roots.sort_unstable();
        roots.dedup();
        let mut sectors: Vec<_> = roots.into_iter().map(|root| (self.anchor(root), root)).collect();
        sectors.sort_by_key(|(AnchorRow { at: [x, z], key }, _)| (*z, *x, *key));
        let numbers: BTreeMap<u32, u32> = sectors.iter().map(|&(_, root)| root).zip(0..).collect();
        let tables = self.store.map().tables();
        let mut draft = self.store.map().empty_draft();
        draft.sectors =
            sectors.iter().map(|&(_, root)| tables.draft_sector(SectorId(root), &mut draft.names)).collect();
        portals.iter_mut().for_each(|portal| portal.leap.sectors = portal.leap.sectors.map(|root| numbers[&root]));
        portals.sort_by_key(|PortalRow { leap, .. }| {
            (leap.sectors, leap.action, leap.spans.map(|span| (span.start, span.offset)))
        });
        portals.iter_mut().for_each(|portal| portal.leap = tables.draft_leap(portal.leap, &mut draft.names));
        draft.portals = portals;
        Ok(Excerpt { draft, anchors: sectors.into_iter().map(|(anchor, _)| anchor).collect() })
    }
}
