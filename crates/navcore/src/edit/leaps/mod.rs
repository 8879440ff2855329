//! Jumps, custom portals and added links among pieces.
//!
//! A leap is divided wherever the piece that it leaves, the piece that it enters or the volumes in its flight change.
//! It is worked out afresh whenever any of those is touched.

mod flight;
mod parts;

use alloc::vec::Vec;

use super::edited_map::Touched;
use super::mesh::Mesh;
use super::names::Names;
use super::placed_volumes::PlacedVolumes;
use super::plane::{Bounds, ends_of, span_row};
use super::pool::{Lists, Slab};
use crate::PortalId;
use crate::format::{BorderRow, LeapRow, NONE, Table};
use crate::map::{Store, Tables};
use parts::{Part, PartFinder};

/// A part narrower than this many ticks is dropped, since its ends could round to one point.
const NARROWEST: f64 = 1.5;

#[derive(Clone, Default)]
pub(super) struct Leaps {
    /// By row of the leaps table.
    leaps: Slab<Leap>,
    /// By baked sector: the whole leaps that leave or enter it.
    by_sector: Lists<u32>,
    /// How far a jump goes from its sector at most, in ticks.
    longest_jump: f64,
    /// The whole leaps that must be divided again.
    touched: Vec<u32>,
    /// Scratch memory.
    finder: PartFinder,
}

crate::saved!(Leaps { leaps, by_sector, longest_jump, .. });

/// One part of a leap. The first also stands for the whole, and stays when no part is open.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leap {
    /// As it was baked or added: between baked sectors.
    pub whole: LeapRow,
    pub step_off: f32,
    pub origin: Origin,
    pub portal: u32,
    /// `None` if it is closed.
    part: Option<Part>,
    next_part: Option<u32>,
}

crate::saved!(Leap { whole, step_off, origin, portal, part, next_part });

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    /// The file that the map was made from.
    Original,
    /// A chunk, a patch, or the division of another leap.
    Later,
    AddedLink,
}

crate::saved!(
    enum Origin {
        Original,
        Later,
        AddedLink,
    }
);

impl Leap {
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.whole.spans.map(ends_of).as_flattened())
    }

    pub(super) fn is_open(&self) -> bool {
        self.part.is_some()
    }

    /// The fractions of the whole's width that it is between, unless it is closed.
    pub(super) fn open_range(&self) -> Option<[f64; 2]> {
        self.part.map(|part| part.range)
    }

    /// Whether it is open, and starts in a piece.
    pub(super) fn leaves(&self, piece: u32) -> bool {
        self.part.is_some_and(|part| part.sectors[0] == piece)
    }

    /// Its row of the leaps table. While it is closed that joins baked sectors, which tell its islands.
    pub(super) fn row(&self) -> LeapRow {
        let Some(Part { range, sectors, zone }) = self.part else { return self.whole };
        LeapRow { spans: self.whole.spans.map(|span| span_row(ends_of(span), range)), sectors, zone, ..self.whole }
    }
}

impl Leaps {
    pub(super) fn reserve(&mut self, sectors: usize) {
        self.by_sector.reserve(sectors);
    }

    /// The rows of the leaps table, idle or not.
    pub(super) fn slot_count(&self) -> usize {
        self.leaps.slots().len()
    }

    pub(super) fn longest_jump(&self) -> f64 {
        self.longest_jump
    }

    pub(super) fn get(&self, leap: u32) -> &Leap {
        &self.leaps[leap]
    }

    /// The whole leaps that leave or enter a baked sector.
    pub(super) fn at(&self, baked: u32) -> &[u32] {
        self.by_sector.get(baked)
    }

    /// Those of them that are not added links.
    pub(super) fn baked_at(&self, baked: u32) -> impl Iterator<Item = u32> {
        self.at(baked).iter().copied().filter(|&leap| self.leaps[leap].origin != Origin::AddedLink)
    }

    /// The whole jumps and drops that leave a baked sector.
    pub(super) fn jumps_from(&self, baked: u32) -> impl Iterator<Item = u32> {
        let is_it = move |row: &LeapRow| row.name == NONE && row.sectors[0] == baked;
        self.at(baked).iter().copied().filter(move |&leap| is_it(&self.leaps[leap].whole))
    }

    /// The parts of a whole leap, beginning with itself.
    pub(super) fn parts_of(&self, leap: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(Some(leap), |&part| self.leaps[part].next_part)
    }

    /// Notes that a whole leap must be divided again.
    pub(super) fn touch(&mut self, leap: u32) {
        self.touched.push(leap);
    }
}

/// A map's leaps, with the other parts of it that change when they do.
pub(super) struct LeapEditor<'a> {
    pub leaps: &'a mut Leaps,
    pub mesh: &'a mut Mesh,
    pub volumes: &'a mut PlacedVolumes,
    pub names: &'a mut Names,
    pub store: &'a mut Store,
    pub touched: &'a mut Touched,
}

impl LeapEditor<'_> {
    /// Takes in the leaps of the file that the map is made from. They are whole and open, as its tables already say.
    pub(super) fn add_original_leaps(&mut self, file: &Tables<'_>) {
        for portal in (file.borders.len() as u32..file.portal_count()).map(PortalId) {
            let row = file.leap(portal);
            let leap = self.add_closed(row, file.step_off(portal), Origin::Original);
            let zone = self.names.hold_zone(row.zone);
            self.leaps.leaps[leap].part = Some(Part { range: [0.0, 1.0], sectors: row.sectors, zone });
            self.store.set(Table::Borders, portal.0, BorderRow { sectors: [NONE, leap], ..BorderRow::default() });
        }
    }

    /// Adds a whole leap between baked sectors, and returns its row. It opens when the touched leaps are next divided.
    pub(super) fn add(&mut self, whole: LeapRow, step_off: f32, origin: Origin) -> u32 {
        let leap = self.add_closed(whole, step_off, origin);
        self.leaps.touch(leap);
        leap
    }

    fn add_closed(&mut self, whole: LeapRow, step_off: f32, origin: Origin) -> u32 {
        let leap = self.add_part(whole, step_off, origin);
        self.touched.widen(self.leaps.get(leap).bounds());
        self.names.hold_zone(whole.zone);
        let [from, to] = whole.sectors;
        self.leaps.by_sector.push(from, leap);
        if to != from {
            self.leaps.by_sector.push(to, leap);
        }
        if whole.name == NONE {
            let [take_off, landing] = whole.spans.map(ends_of);
            let furthest = (0..2).map(|end| (landing[end] - take_off[end]).length()).fold(0.0, f64::max);
            self.leaps.longest_jump = self.leaps.longest_jump.max(furthest + NARROWEST);
        } else {
            self.store.push(Table::CustomLeaps, leap);
            self.touched.note_names();
        }
        leap
    }

    /// Takes out a whole leap, which must not be waiting to be divided.
    pub(super) fn remove(&mut self, leap: u32) {
        let whole = self.leaps.get(leap).whole;
        self.touched.widen(self.leaps.get(leap).bounds());
        for sector in whole.sectors {
            self.leaps.by_sector.remove(sector, leap);
        }
        if whole.name != NONE {
            self.store.remove(Table::CustomLeaps, leap);
            self.touched.note_names();
        }
        self.volumes.forget_jump(leap);
        self.close_parts(leap);
        self.remove_parts(Some(leap));
        self.names.release_zone(self.store, whole.zone);
    }

    /// Divides the leaps that have been touched, and those of the baked sectors whose pieces have changed.
    pub(super) fn divide_touched(&mut self) {
        let mut touched = core::mem::take(&mut self.leaps.touched);
        for baked in self.mesh.drain_recut() {
            touched.extend(self.leaps.at(baked));
        }
        touched.sort_unstable();
        touched.dedup();
        touched.drain(..).for_each(|leap| self.divide(leap));
        self.leaps.touched = touched;
    }

    /// Gives a whole leap the parts that it now has, in the rows of its old parts as far as those go.
    fn divide(&mut self, leap: u32) {
        let mut finder = core::mem::take(&mut self.leaps.finder);
        let parts = finder.open_parts(self, leap);
        self.close_parts(leap);
        let Leap { whole, step_off, .. } = *self.leaps.get(leap);
        let mut row = leap;
        for (place, &part) in parts.iter().enumerate() {
            if place > 0 {
                let next =
                    self.leaps.get(row).next_part.unwrap_or_else(|| self.add_part(whole, step_off, Origin::Later));
                self.leaps.leaps[row].next_part = Some(next);
                row = next;
            }
            self.leaps.leaps[row].part = Some(part);
            self.mesh.touch_sector(part.sectors[0]);
        }
        let surplus = self.leaps.leaps[row].next_part.take();
        self.remove_parts(surplus);
        self.leaps.finder = finder;
    }

    fn add_part(&mut self, whole: LeapRow, step_off: f32, origin: Origin) -> u32 {
        let row = self.leaps.leaps.add(Leap { whole, step_off, origin, portal: NONE, part: None, next_part: None });
        self.leaps.leaps[row].portal = self.mesh.add_leap_portal(row);
        row
    }

    fn close_parts(&mut self, leap: u32) {
        let mut next = Some(leap);
        while let Some(row) = next {
            let leap = &mut self.leaps.leaps[row];
            if let Some(part) = leap.part.take() {
                self.names.release_zone(self.store, part.zone);
                self.mesh.touch_sector(part.sectors[0]);
            }
            self.mesh.touch_portal(leap.portal);
            next = leap.next_part;
        }
    }

    /// Takes out a closed part, and those that follow it.
    fn remove_parts(&mut self, mut next: Option<u32>) {
        while let Some(row) = next {
            let Leap { portal, next_part, .. } = *self.leaps.get(row);
            self.mesh.remove_portal(portal);
            self.leaps.leaps.remove(row);
            next = next_part;
        }
    }
}

/// Whether a part of a portal that is `width` ticks wide is worth having. A hairline keeps all its parts, since it may
/// be the only way.
pub(super) fn is_wide_enough(width: f64, [start, end]: [f64; 2]) -> bool {
    const HAIRLINE: f64 = 4.0 * NARROWEST;
    width < HAIRLINE || width * (end - start) >= NARROWEST
}
