//! Puts a link in one body's map, and takes it out.

use alloc::vec::Vec;

use super::OffMeshLink;
use super::edited_map::EditedMap;
use super::leaps::Origin;
use super::plane::{Bounds, Point};
use crate::format::{LeapRow, NONE, NameRow, PortalRow, SectorRow, SpanRow, Table};
use crate::locate::SectorPoint;

/// A link as it was given, and what it is in one map.
#[derive(Clone, Copy, Debug)]
pub(super) struct AddedLink {
    handle: u32,
    ends: [[f32; 3]; 2],
    two_way: bool,
    /// Its row of the leaps table each way, or `NONE`.
    leaps: [u32; 2],
    /// Its row of the seams table while it leads to a chunk that is not loaded, or `NONE`.
    seam: u32,
}

impl EditedMap {
    pub(super) fn put_link(&mut self, handle: u32, link: &OffMeshLink<'_>) {
        let OffMeshLink { ends, two_way, .. } = *link;
        self.links.push(AddedLink { handle, ends, two_way, leaps: [NONE; 2], seam: NONE });
        self.anchor_link(self.links.len() - 1);
    }

    pub(super) fn take_link(&mut self, handle: u32) {
        if let Some(link) = self.links.iter().position(|link| link.handle == handle) {
            self.lift_link(link);
            self.links.swap_remove(link);
        }
    }

    /// Gives a link its leaps, if there is baked ground at both its ends.
    pub(super) fn anchor_link(&mut self, link: usize) {
        let AddedLink { handle, ends, two_way, .. } = self.links[link];
        let name = self.name_of(handle);
        let NameRow { action, cost, .. } = self.store.get(Table::Names, name);
        let row = LeapRow { action: action as u16, name, cost, ..LeapRow::default() };
        let (from, to) = match ends.map(|end| self.store.map().baked_place(end)) {
            [Some(from), Some(to)] => (from, to),
            [Some(from), None] => return self.leave_open(link, row, from, ends[1]),
            [None, Some(from)] if two_way => return self.leave_open(link, row, from, ends[0]),
            _ => return,
        };
        let mut ends = [from, to];
        for way in 0..1 + usize::from(two_way) {
            let sectors = ends.map(|end| end.sector.0);
            let spans = ends.map(|end| self.point_span(end));
            let leap = self.leap_editor().add(LeapRow { spans, sectors, ..row }, 0.0, Origin::AddedLink);
            self.links[link].leaps[way] = leap;
            self.store.push(Table::Joins, self.islands_of(sectors));
            ends.reverse();
        }
    }

    /// Lets a search know that a link leads to a chunk that is not loaded, if it does.
    fn leave_open(&mut self, link: usize, row: LeapRow, from: SectorPoint, to: [f32; 3]) {
        let map = self.store.map();
        let Some(chunk) = map.unloaded_at(map.frame.local(to).at) else { return };
        let leap = LeapRow { spans: [self.point_span(from); 2], sectors: [from.sector.0, NONE], ..row };
        let seam = PortalRow { leap, far: NONE, far_square: chunk.square(), nodes: [NONE; 2], ..PortalRow::default() };
        self.links[link].seam = self.chunks.add_seam(&mut self.store, seam);
    }

    /// Takes away the leaps of the links that may end on ground within a box, and returns those links.
    pub(super) fn lift_links_near(&mut self, bounds: &Bounds) -> Vec<usize> {
        let map = self.store.map();
        let per_unit = 1.0 / f64::from(map.tick);
        let reach = f64::from(map.snap + map.meta.cell) * per_unit;
        let is_near = |end: &[f32; 3]| {
            let at = map.frame.local(*end).at;
            bounds.meets(&Bounds::of(&[Point::new(at.x.into(), at.z.into()) * per_unit]).grown(reach))
        };
        let links: Vec<_> = (0..self.links.len()).filter(|&link| self.links[link].ends.iter().any(is_near)).collect();
        links.iter().for_each(|&link| self.lift_link(link));
        links
    }

    /// Takes away a link's leaps.
    fn lift_link(&mut self, link: usize) {
        match core::mem::replace(&mut self.links[link].seam, NONE) {
            NONE => {}
            seam => self.chunks.remove_seam(&mut self.store, seam),
        }
        let leaps = core::mem::replace(&mut self.links[link].leaps, [NONE; 2]);
        for leap in leaps.into_iter().filter(|&leap| leap != NONE) {
            self.store.remove(Table::Joins, self.islands_of(self.leaps.get(leap).whole.sectors));
            self.leap_editor().remove(leap);
        }
    }

    pub(super) fn islands_of(&self, sectors: [u32; 2]) -> [u32; 2] {
        sectors.map(|baked| self.store.get::<SectorRow>(Table::Sectors, baked).island)
    }

    fn point_span(&self, place: SectorPoint) -> SpanRow {
        let ticks = Point::new(place.at.x.into(), place.at.z.into()) * (1.0 / f64::from(self.store.map().tick));
        SpanRow { start: ticks.rounded(), offset: [0; 2] }
    }
}
