//! Jumps, custom portals and added links among pieces.
//!
//! A leap is divided wherever the piece that it leaves, the piece that it enters or the volumes in its flight change.
//! It is worked out afresh whenever any of those is touched.

use alloc::vec::Vec;

use super::borders::{Portal, Source};
use super::flight::Flight;
use super::layer::Layer;
use super::plane::{Bounds, Point, ends_of, span_row};
use super::pool::Run;
use crate::format::{BorderRow, LandmarkRow, LeapRow, NONE, Table};
use crate::map::{Link, Tables};
use crate::{PortalId, SectorId};

/// A part narrower than this many ticks is dropped, since its ends could round to one point.
pub(super) const NARROWEST: f64 = 1.5;

/// A whole leap, or a later part of one. Its number is its row of the leaps table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leap {
    /// As it was baked or added: between baked sectors.
    pub row: LeapRow,
    pub step_off: f32,
    pub landmarks: LandmarkRow,
    pub origin: Origin,
    /// That of its first part, which it keeps even when it has none.
    pub portal: u32,
    /// The volumes whose bounds meet its flight.
    pub volumes: Run,
    /// The zone that the part in this row holds, if it is open.
    pub zone: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    /// The file that the map was made from.
    Original,
    /// A chunk, a patch, or the division of another leap.
    Later,
    Link,
}

/// A range of `t`, and the piece or the volume that is there.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    range: [f64; 2],
    owner: u32,
}

#[derive(Clone, Copy, Debug)]
struct Part {
    range: [f64; 2],
    sectors: [u32; 2],
    zone: u16,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// The leaves along each side, and the volumes in the flight.
    sides: [Vec<Stretch>; 2],
    volumes: Vec<Stretch>,
    pending: Vec<Stretch>,
    breaks: Vec<f64>,
    parts: Vec<Part>,
}

impl Leap {
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.row.spans.map(ends_of).as_flattened())
    }
}

impl Layer {
    pub(super) fn take_baked_leaps(&mut self, baked: &Tables<'_>) {
        for portal in (baked.borders.len() as u32..baked.portal_count()).map(PortalId) {
            let row = baked.leap(portal);
            let index =
                self.add_leap(row, baked.step_off(portal), super::landmarks::row(baked, portal), Origin::Original);
            self.leaps[index].zone = Some(self.names.hold_zone(row.zone));
            self.store.set(Table::Borders, portal.0, BorderRow { sectors: [NONE, index], ..BorderRow::default() });
        }
        self.touched.portals.clear();
    }

    /// It has no parts until it is touched.
    pub(super) fn add_leap(&mut self, row: LeapRow, step_off: f32, landmarks: LandmarkRow, origin: Origin) -> u32 {
        let volumes = Run::default();
        let index = self.add_part(Leap { row, step_off, landmarks, origin, portal: NONE, volumes, zone: None });
        self.names.hold_zone(row.zone);
        self.numbers.push(&mut self.roots[row.sectors[0] as usize].leaps, index);
        if row.sectors[1] != row.sectors[0] {
            self.numbers.push(&mut self.roots[row.sectors[1] as usize].leaps, index);
        }
        if row.name == NONE {
            let [take_off, landing] = row.spans.map(ends_of);
            let furthest = (0..2).map(|end| (landing[end] - take_off[end]).length()).fold(0.0, f64::max);
            self.longest_jump = self.longest_jump.max(furthest + NARROWEST);
        } else {
            self.store.push(Table::CustomLeaps, index);
            self.touched.has_names = true;
        }
        index
    }

    /// Takes out a whole leap, which must not be waiting to be divided.
    pub(super) fn remove_leap(&mut self, index: u32) {
        let row = self.leaps[index].row;
        for root in row.sectors {
            self.numbers.remove(&mut self.roots[root as usize].leaps, index);
        }
        if row.name != NONE {
            self.store.remove(Table::CustomLeaps, index);
            self.touched.has_names = true;
        }
        self.numbers.release(&mut self.leaps[index].volumes);
        let mut doomed = core::mem::take(&mut self.scratch.doomed);
        doomed.clear();
        doomed.extend(self.parts_of(index).map(|(_, part)| part));
        for &part in &doomed {
            self.close_part(part);
            self.remove_portal(self.leaps[part].portal);
            self.leaps.remove(part);
        }
        self.scratch.doomed = doomed;
        self.names.release_zone(&mut self.store, row.zone);
    }

    fn add_part(&mut self, leap: Leap) -> u32 {
        let index = self.leaps.add(leap);
        let portal =
            Portal { source: Source::Leap(index), part: [0.0, 1.0], sectors: leap.row.sectors, next: [None; 2] };
        self.leaps[index].portal = self.add_portal(portal).0;
        index
    }

    fn close_part(&mut self, index: u32) {
        let Leap { portal, zone, .. } = self.leaps[index];
        if let Some(zone) = zone {
            self.names.release_zone(&mut self.store, zone);
            self.touched.sectors.push(self.portals[portal].sectors[0]);
        }
        self.leaps[index].zone = None;
        self.touched.portals.push(portal);
    }

    /// The portals of a whole leap, each with its row.
    pub(super) fn parts_of(&self, leap: u32) -> impl Iterator<Item = (u32, u32)> {
        let portals = core::iter::successors(Some(self.leaps[leap].portal), |&portal| {
            Some(self.portals[portal].next[0]?.portal().0)
        });
        portals.filter_map(
            |portal| if let Source::Leap(row) = self.portals[portal].source { Some((portal, row)) } else { None },
        )
    }

    pub(super) fn touch_leap(&mut self, leap: u32) {
        self.touched.leaps.push(leap);
    }

    /// Touches the leaps that may leave or enter a piece.
    pub(super) fn touch_leaps_of(&mut self, piece: u32) {
        let root = self.pieces[piece].root;
        let leaps = self.numbers.get(self.roots[root as usize].leaps);
        // The pieces of one change each touch the same leaps, so the list would grow with their number.
        if !self.touched.leaps.ends_with(leaps) {
            self.touched.leaps.extend(leaps);
        }
    }

    /// Gives a whole leap the parts that it now has.
    pub(super) fn divide_leap(&mut self, leap: u32) {
        let mut scratch = core::mem::take(&mut self.scratch.leap);
        self.find_parts(leap, &mut scratch);
        let whole = self.leaps[leap];
        let mut doomed = core::mem::take(&mut self.scratch.doomed);
        doomed.clear();
        doomed.extend(self.parts_of(leap).map(|(_, row)| row));
        doomed.iter().for_each(|&row| self.close_part(row));
        // Until it has a part, its row joins baked sectors, which tell its islands.
        self.portals[whole.portal] =
            Portal { source: Source::Leap(leap), part: [0.0, 1.0], sectors: whole.row.sectors, next: [None; 2] };
        let mut last = whole.portal;
        for (place, part) in scratch.parts.iter().enumerate() {
            let row = doomed
                .get(place)
                .copied()
                .unwrap_or_else(|| self.add_part(Leap { volumes: Run::default(), origin: Origin::Later, ..whole }));
            let portal = self.leaps[row].portal;
            self.leaps[row].zone = Some(part.zone);
            self.portals[last].next[0] = Some(Link::new(PortalId(portal), 0));
            self.portals[portal] =
                Portal { source: Source::Leap(row), part: part.range, sectors: part.sectors, next: [None; 2] };
            self.touched.sectors.push(part.sectors[0]);
            last = portal;
        }
        for &row in doomed.iter().skip(scratch.parts.len().max(1)) {
            self.remove_portal(self.leaps[row].portal);
            self.leaps.remove(row);
        }
        self.scratch.doomed = doomed;
        self.scratch.leap = scratch;
    }

    /// Lists the open parts of a whole leap, each holding its zone.
    fn find_parts(&mut self, leap: u32, scratch: &mut Scratch) {
        let row = self.leaps[leap].row;
        let spans = row.spans.map(ends_of);
        for (side, span) in spans.into_iter().enumerate() {
            self.leaves_along(row.sectors[side], span, &mut scratch.pending, &mut scratch.sides[side]);
        }
        self.volumes_in_flight(leap, &mut scratch.volumes);
        let Scratch { sides, volumes, breaks, parts, .. } = scratch;
        breaks.clear();
        breaks.extend(sides.iter().flatten().chain(&*volumes).flat_map(|stretch| stretch.range));
        breaks.sort_unstable_by(f64::total_cmp);
        breaks.dedup();
        parts.clear();
        for pair in breaks.windows(2) {
            let holds = |stretch: &&Stretch| stretch.range[0] <= pair[0] && pair[1] <= stretch.range[1];
            let [Some(from), Some(to)] = sides.each_ref().map(|side| side.iter().find(holds)) else { continue };
            let sectors = [from.owner, to.owner];
            if sectors.iter().any(|&sector| self.pieces[sector].cover != 0) {
                continue;
            }
            let Some(zone) = self.hold_zone_of(row.zone, volumes.iter().filter(holds)) else { continue };
            match parts.last_mut() {
                Some(last) if last.range[1] == pair[0] && last.sectors == sectors && last.zone == zone => {
                    last.range[1] = pair[1];
                    self.names.release_zone(&mut self.store, zone);
                }
                _ => parts.push(Part { range: [pair[0], pair[1]], sectors, zone }),
            }
        }
        let width = spans.iter().map(|&[from, to]| (to - from).length()).fold(0.0, f64::max);
        parts.retain(|part| {
            let is_kept = is_wide_enough(width, part.range);
            if !is_kept {
                self.names.release_zone(&mut self.store, part.zone);
            }
            is_kept
        });
    }

    /// The zone of a flight through some volumes. `None` if one of them is an obstacle.
    fn hold_zone_of<'s>(&mut self, baked: u16, volumes: impl Iterator<Item = &'s Stretch>) -> Option<u16> {
        let mut zone = self.names.hold_zone(baked);
        for volume in volumes {
            let name = self.changes[volume.owner as usize].name;
            let wider = (name != NONE).then(|| self.names.hold_zone_with(&mut self.store, zone, name)).flatten();
            self.names.release_zone(&mut self.store, zone);
            zone = wider?;
        }
        Some(zone)
    }

    /// Divides a span among the leaves of a baked sector, by the cuts that made them.
    fn leaves_along(&self, root: u32, span: [Point; 2], pending: &mut Vec<Stretch>, leaves: &mut Vec<Stretch>) {
        leaves.clear();
        pending.push(Stretch { range: [0.0, 1.0], owner: root });
        while let Some(stretch) = pending.pop() {
            let mut owner = self.pieces[stretch.owner].first_piece;
            if owner == NONE {
                leaves.push(stretch);
                continue;
            }
            let mut rest = Some(stretch.range);
            while let Some(range) = rest {
                let piece = &self.pieces[owner];
                let [inside, outside] = match piece.chord {
                    NONE => [None, Some(range)],
                    chord => self.chords[chord].line.divide(span, range),
                };
                pending.extend(outside.map(|range| Stretch { range, owner }));
                rest = inside;
                owner = piece.after;
            }
        }
    }

    fn volumes_in_flight(&mut self, leap: u32, stretches: &mut Vec<Stretch>) {
        let Leap { row, step_off, volumes, .. } = self.leaps[leap];
        stretches.clear();
        if volumes.length == 0 {
            return;
        }
        let tables = self.store.map().tables();
        let flight = Flight {
            spans: row.spans.map(ends_of),
            grounds: row.sectors.map(|sector| tables.ground(SectorId(sector))),
            clearance: row.clearance,
            step_off,
            tick: tables.tick,
            height: self.store.map().meta.height,
            step: self.store.map().meta.step,
        };
        for &owner in self.numbers.get(volumes) {
            let change = &self.changes[owner as usize];
            let meet = |range: [f64; 2]| stretches.push(Stretch { range, owner });
            flight.meets(&change.footprint, self.lines.get(change.lines), &mut self.scratch.outlines, meet);
        }
    }

    /// The row of one part of a leap.
    pub(super) fn leap_row(&self, index: u32) -> LeapRow {
        let Leap { row, portal, zone, .. } = self.leaps[index];
        let Portal { part, sectors, .. } = self.portals[portal];
        LeapRow {
            spans: row.spans.map(|span| span_row(ends_of(span), part)),
            sectors,
            zone: zone.unwrap_or(row.zone),
            ..row
        }
    }
}

/// Whether a part of a portal that is `width` ticks wide is worth having. A hairline keeps all its parts, since it may
/// be the only way.
pub(super) fn is_wide_enough(width: f64, [start, end]: [f64; 2]) -> bool {
    const HAIRLINE: f64 = 4.0 * NARROWEST;
    width < HAIRLINE || width * (end - start) >= NARROWEST
}
