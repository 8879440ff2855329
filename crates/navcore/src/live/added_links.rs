//! Puts a link in one body's map, and takes it out.

use super::layer::Layer;
use super::link::OffMeshLink;
use super::plane::Point;
use crate::SectorId;
use crate::format::{LANDMARKS, LandmarkRow, LeapRow, NONE, NameRow, Row, SpanRow, Table};
use crate::locate::SectorPoint;

impl Layer<'_> {
    /// The baked ground at a link's ends, whatever covers it now. The error is an end that has none.
    pub(super) fn anchors(&self, link: &OffMeshLink<'_>) -> Result<[SectorPoint; 2], [f32; 3]> {
        let [from, to] = link.ends.map(|end| self.baked.locate(end).map(|found| found.local).map_err(|_| end));
        Ok([from?, to?])
    }

    pub(super) fn put_link(&mut self, change: u32, link: &OffMeshLink<'_>) {
        let Ok(mut ends) = self.anchors(link) else { return };
        let name = self.changes[change as usize].name;
        let action = self.store.get::<NameRow>(Table::Names, name).action as u16;
        let per_unit = 1.0 / f64::from(self.baked.tick);
        for way in 0..1 + usize::from(link.two_way) {
            let starts = ends.map(|end| (Point::new(end.at.x.into(), end.at.z.into()) * per_unit).rounded());
            let spans = starts.map(|start| SpanRow { start, offset: [0; 2] });
            let sectors = ends.map(|end| end.sector.0);
            let row = LeapRow { spans, sectors, action, zone: 0, name, cost: link.cost, clearance: 0.0 };
            let landmarks = LandmarkRow { ends: [self.distances(&row, 1); 2] };
            let leap = self.add_leap(row, 0.0, landmarks);
            self.touch_leap(leap);
            self.changes[change as usize].leaps[way] = leap;
            self.store.set(Table::AddedLeaps, (self.store.len(Table::AddedLeaps) / u32::BYTES) as u32, leap);
            ends.reverse();
        }
        self.count_short_cut(change, 1);
    }

    pub(super) fn take_link(&mut self, change: u32) {
        self.count_short_cut(change, -1);
        for leap in self.changes[change as usize].leaps.into_iter().filter(|&leap| leap != NONE) {
            self.remove_leap(leap);
            let last = (self.store.len(Table::AddedLeaps) / u32::BYTES) as u32 - 1;
            let place =
                (0..last).find(|&place| self.store.get::<u32>(Table::AddedLeaps, place) == leap).unwrap_or(last);
            self.store.set(Table::AddedLeaps, place, self.store.get::<u32>(Table::AddedLeaps, last));
            self.store.resize(Table::AddedLeaps, last as usize * u32::BYTES);
        }
    }

    /// From the landmarks to one end of a link.
    fn distances(&mut self, link: &LeapRow, end: usize) -> [i16; LANDMARKS] {
        let leaps = self.numbers.get(self.roots[link.sectors[end] as usize].leaps);
        self.scratch.waves.distances(
            &self.baked,
            SectorId(link.sectors[end]),
            leaps,
            Point::of_ticks(link.spans[end].start),
        )
    }

    /// A way uses a link at most once, and so gains no more on a landmark's bound than its two ends differ by.
    fn count_short_cut(&mut self, change: u32, sign: i64) {
        let Some(link) = self.leaps.get(self.changes[change as usize].leaps[0]).map(|leap| leap.row) else { return };
        let [from, to] = [0, 1].map(|end| self.distances(&link, end));
        for n in 0..LANDMARKS {
            self.short_cuts[n] += sign * (i64::from(from[n]) - i64::from(to[n])).abs();
        }
        self.store.changes().short_cuts = self.short_cuts.map(|sum| sum.min(i16::MAX.into()) as i16);
    }
}
