//! Puts a link in one body's map, and takes it out.

use alloc::vec::Vec;

use super::edited_map::EditedMap;
use super::leaps::Origin;
use super::plane::{Bounds, Point};
use crate::format::{LeapRow, NONE, NameRow, SectorRow, SpanRow, Table};
use crate::geometry::LocalPoint;
use crate::locate::SectorPoint;
use crate::map::FarLink;

/// A link as it was given, and what it is in one map.
#[derive(Clone, Copy, Debug)]
pub(super) struct AddedLink {
    pub handle: u32,
    pub ends: [[f32; 3]; 2],
    pub two_way: bool,
    /// Its row of the leaps table each way, or `NONE`.
    leaps: [u32; 2],
    /// The ground that each end was last found on.
    anchors: [Option<LocalPoint>; 2],
}

crate::saved!(AddedLink { handle, ends, two_way, leaps, anchors });

impl EditedMap {
    pub(super) fn put_link(&mut self, handle: u32, ends: [[f32; 3]; 2], two_way: bool) {
        self.links.push(AddedLink { handle, ends, two_way, leaps: [NONE; 2], anchors: [None; 2] });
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
        let places = ends.map(|end| self.store.map().baked_place(end));
        for (anchor, place) in self.links[link].anchors.iter_mut().zip(places) {
            *anchor = place.map(|place| place.point()).or(*anchor);
        }
        let [Some(from), Some(to)] = places else { return self.leave_open(link, row, places) };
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

    /// Lets a search know of a link whose ends are on the ground, or may be once their chunks are loaded.
    fn leave_open(&mut self, link: usize, row: LeapRow, places: [Option<SectorPoint>; 2]) {
        let map = self.store.map();
        let AddedLink { handle, ends, two_way, anchors, .. } = self.links[link];
        let given = ends.map(|end| map.frame.local(end));
        if (0..2).all(|end| places[end].is_some() || map.unloaded_at(given[end].at).is_some()) {
            let ends = [0, 1].map(|end| anchors[end].map_or((given[end], map.snap), |anchor| (anchor, 0.0)));
            self.store.memory().far_links.insert(handle, FarLink { row, ends, two_way });
        }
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
        self.store.memory().far_links.remove(&self.links[link].handle);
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
