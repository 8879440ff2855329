//! Puts a link in one body's map, and takes it out.

use super::layer::Layer;
use super::leaps::Origin;
use super::plane::Point;
use crate::format::{LANDMARKS, LandmarkRow, LeapRow, NONE, NameRow, PortalRow, SectorRow, SpanRow, Table};
use crate::locate::SectorPoint;

/// A link as it was given, and what it is in one map.
#[derive(Clone, Copy, Debug)]
pub(super) struct AddedLink {
    pub change: u32,
    pub ends: [[f32; 3]; 2],
    two_way: bool,
    /// Its row of the leaps table each way, or `NONE`.
    leaps: [u32; 2],
    /// Its row of the seams table while it leads to a chunk that is not loaded, or `NONE`.
    seam: u32,
    /// A way uses it at most once, and so gains no more on a landmark's bound than its two ends differ by.
    gain: [i16; LANDMARKS],
}

impl Layer {
    pub(super) fn put_link(&mut self, change: u32, ends: [[f32; 3]; 2], two_way: bool) {
        self.links.push(AddedLink { change, ends, two_way, leaps: [NONE; 2], seam: NONE, gain: [0; LANDMARKS] });
        self.anchor_link(self.links.len() - 1);
    }

    pub(super) fn take_link(&mut self, change: u32) {
        if let Some(link) = self.links.iter().position(|link| link.change == change) {
            self.lift_link(link);
            self.links.swap_remove(link);
        }
    }

    /// Gives a link its leaps, if there is baked ground at both its ends.
    pub(super) fn anchor_link(&mut self, link: usize) {
        let AddedLink { change, ends, two_way, .. } = self.links[link];
        let name = self.changes[change as usize].name;
        let NameRow { action, cost, .. } = self.store.get(Table::Names, name);
        let row = LeapRow { action: action as u16, name, cost, ..LeapRow::default() };
        let (from, to) = match ends.map(|end| self.store.map().baked_place(end)) {
            [Some(from), Some(to)] => (from, to),
            [Some(from), None] => return self.leave_open(link, row, from, ends[1]),
            [None, Some(from)] if two_way => return self.leave_open(link, row, from, ends[0]),
            _ => return,
        };
        let mut ends = [from, to].map(|end| {
            let span = self.point_span(end);
            (end.sector.0, span, self.distances(end.sector.0, Point::of_ticks(span.start)))
        });
        let [near, far] = ends.map(|(.., distances)| distances);
        let gain = core::array::from_fn(|n| near[n].saturating_sub(far[n]).saturating_abs());
        for way in 0..1 + usize::from(two_way) {
            let sectors = ends.map(|(sector, ..)| sector);
            let spans = ends.map(|(_, span, _)| span);
            let row = LeapRow { spans, sectors, ..row };
            let [_, (.., distances)] = ends;
            let leap = self.add_leap(row, 0.0, LandmarkRow { ends: [distances; 2] }, Origin::Link);
            self.touch_leap(leap);
            self.links[link].leaps[way] = leap;
            self.store.push(Table::Joins, self.islands_of(sectors));
            ends.reverse();
        }
        self.links[link].gain = gain;
        self.count_short_cut(gain, 1);
    }

    /// Lets a search know that a link leads to a chunk that is not loaded, if it does.
    fn leave_open(&mut self, link: usize, row: LeapRow, from: SectorPoint, to: [f32; 3]) {
        let map = self.store.map();
        let Some(chunk) = map.unloaded_at(map.frame.local(to).at) else { return };
        let leap = LeapRow { spans: [self.point_span(from); 2], sectors: [from.sector.0, NONE], ..row };
        let seam = PortalRow { leap, far: NONE, far_square: chunk.square(), nodes: [NONE; 2], ..PortalRow::default() };
        self.links[link].seam = self.chunks.add_seam(&mut self.store, seam);
    }

    /// Takes away a link's leaps.
    pub(super) fn lift_link(&mut self, link: usize) {
        match core::mem::replace(&mut self.links[link].seam, NONE) {
            NONE => {}
            seam => self.chunks.remove_seam(&mut self.store, seam),
        }
        let gain = core::mem::take(&mut self.links[link].gain);
        self.count_short_cut(gain, -1);
        for leap in core::mem::replace(&mut self.links[link].leaps, [NONE; 2]).into_iter().filter(|&leap| leap != NONE)
        {
            self.store.remove(Table::Joins, self.islands_of(self.leaps[leap].row.sectors));
            self.remove_leap(leap);
        }
    }

    pub(super) fn islands_of(&self, roots: [u32; 2]) -> [u32; 2] {
        roots.map(|root| self.store.get::<SectorRow>(Table::Sectors, root).island)
    }

    fn point_span(&self, place: SectorPoint) -> SpanRow {
        let ticks = Point::new(place.at.x.into(), place.at.z.into()) * (1.0 / f64::from(self.store.map().tick));
        SpanRow { start: ticks.rounded(), offset: [0; 2] }
    }
}
