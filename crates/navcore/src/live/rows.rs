//! Writes the rows of all that a change has touched. Whatever is back as it was baked gets its baked row and stamp.

use super::borders::{Border, Portal, Source};
use super::landmarks;
use super::layer::Layer;
use super::leaps::{Origin, is_wide_enough};
use super::plane::span_row;
use super::pool::{Run, mix};
use crate::format::{BorderRow, LandmarkRow, NONE, Row, SectorRow, SlotRow, SpanRow, Table, write_piece};
use crate::geometry::hull;
use crate::map::{Bargains, Link, Stamp, Version};
use crate::{PortalId, SectorId};

/// A shape counts its corners in a byte.
const MOST_CORNERS: usize = u8::MAX as usize;

impl Layer {
    pub(super) fn write_rows(&mut self, version: Version) {
        self.divide_touched_leaps();
        self.drain(|layer| &mut layer.touched.portals, Self::write_portal);
        self.drain(|layer| &mut layer.touched.sectors, Self::write_sector);
        self.store.changes().version = version;
        if core::mem::take(&mut self.touched.has_names) {
            self.store.changes().bargains = Bargains::new(&self.store.map().tables());
        }
    }

    pub(super) fn divide_touched_leaps(&mut self) {
        self.drain(|layer| &mut layer.touched.leaps, Self::divide_leap);
    }

    /// Does a job once for each number in a list, in order, so that a table grows by one row at a time.
    fn drain(&mut self, list: impl Fn(&mut Self) -> &mut alloc::vec::Vec<u32>, job: impl Fn(&mut Self, u32)) {
        let mut numbers = core::mem::take(list(self));
        // Most are listed several times, and marking them is quicker than sorting them all.
        let is_listed = &mut self.scratch.is_listed;
        is_listed.resize(is_listed.len().max(numbers.iter().max().map_or(0, |&most| most as usize + 1)), false);
        numbers.retain(|&number| !core::mem::replace(&mut is_listed[number as usize], true));
        numbers.iter().for_each(|&number| is_listed[number as usize] = false);
        numbers.sort_unstable();
        numbers.drain(..).for_each(|number| job(self, number));
        *list(self) = numbers;
    }

    fn write_portal(&mut self, index: u32) {
        let portal = self.portals[index];
        let (row, whole, stamp) = match portal.source {
            Source::Idle => (BorderRow::default(), LandmarkRow::default(), Stamp::GONE),
            Source::Leap(leap) => (
                BorderRow { sectors: [NONE, leap], ..BorderRow::default() },
                self.leaps[leap].landmarks,
                self.write_leap(leap),
            ),
            Source::Border(_) | Source::Chord(_) => {
                self.touched.sectors.extend(portal.sectors);
                self.border(index, &portal)
            }
        };
        let was_idle = self.store.len(Table::PortalStamps) > index as usize * u32::BYTES
            && self.store.get::<u32>(Table::PortalStamps, index) == Stamp::GONE.0;
        let changes = self.store.changes();
        changes.idle_portals = changes.idle_portals + u32::from(stamp == Stamp::GONE) - u32::from(was_idle);
        self.store.set(Table::PortalStamps, index, stamp.0);
        self.store.set(Table::Borders, index, row);
        if self.has_landmarks {
            self.store.set(Table::Landmarks, index, landmarks::part(whole, portal.part));
        }
    }

    /// A border's row, the landmarks of its source, and its stamp.
    fn border(&self, index: u32, portal: &Portal) -> (BorderRow, LandmarkRow, Stamp) {
        let ends = self.ends_of_source(portal.source);
        let row = BorderRow { span: span_row(ends, portal.part), sectors: portal.sectors };
        let is_as_first = |border: &Border| border.is_original && border.row == row;
        let whole = match portal.source {
            Source::Border(border) => self.borders[border as usize].landmarks,
            Source::Chord(chord) => self.chords[chord].landmarks,
            Source::Idle | Source::Leap(_) => LandmarkRow::default(),
        };
        let is_covered = portal.sectors.iter().any(|&sector| self.pieces[sector].cover != 0);
        let stamp = if is_covered || !is_wide_enough((ends[1] - ends[0]).length(), portal.part) {
            Stamp::GONE
        } else if portal.source == Source::Border(index) && is_as_first(&self.borders[index as usize]) {
            Stamp::default()
        } else {
            stamp(hash_of_side(hash_of_side(0, row.span, row.sectors[0]), row.span, row.sectors[1]))
        };
        (row, whole, stamp)
    }

    fn write_leap(&mut self, index: u32) -> Stamp {
        let row = self.leap_row(index);
        self.store.set(Table::Leaps, index, row);
        self.store.set(Table::StepOffs, index, self.leaps[index].step_off);
        if self.leaps[index].zone.is_none() {
            return Stamp::GONE;
        }
        if self.leaps[index].origin == Origin::Original && row == self.leaps[index].row {
            return Stamp::default();
        }
        let kind = mix(row.name.into(), u64::from(row.action) << 16 | u64::from(row.zone));
        stamp((0..2).fold(kind, |hash, side| hash_of_side(hash, row.spans[side], row.sectors[side])))
    }

    fn write_sector(&mut self, index: u32) {
        let piece = self.pieces[index];
        let is_baked = index == piece.root;
        let is_known = (index as usize) < self.store.len(Table::Slots) / SlotRow::BYTES;
        let was_idle = is_known && {
            let slot: SlotRow = self.store.get(Table::Slots, index);
            slot.stamp == Stamp::GONE.0 || slot.cover != 0
        };
        let mut row = match piece.is_used {
            true if !is_baked && piece.shape.length == 0 => self.write_shape(index),
            true => self.store.get(Table::Sectors, index),
            false => SectorRow { shape: self.flat_shape, ..SectorRow::default() },
        };
        let links = self.write_links(index);
        row.first_link = links.start;
        let stamp = if piece.is_leaf() { self.pieces[index].stamp } else { Stamp::GONE.0 };
        let slot = SlotRow {
            links_end: links.start + links.length,
            stamp,
            first_piece: piece.first_piece,
            after: piece.after,
            cover: piece.cover,
        };
        self.store.set(Table::Sectors, index, row);
        self.store.set(Table::Slots, index, slot);
        let changes = self.store.changes();
        changes.idle_sectors =
            changes.idle_sectors + u32::from(!piece.is_leaf() || piece.cover != 0) - u32::from(was_idle);
    }

    /// Rounds a new piece's outline, stamps it, and returns its row but for its links.
    fn write_shape(&mut self, index: u32) -> SectorRow {
        let root = self.pieces[index].root;
        let whole = u64::from(self.pieces[root].stamp) << 32 | u64::from(root);
        let piece = &mut self.pieces[index];
        let tables = self.store.map().tables();
        let baked = tables.sector(SectorId(root));
        let tile = tables.ground(SectorId(piece.root)).tile();
        let local = |[x, z]: [i32; 2]| [x.wrapping_sub(tile[0]) as i16, z.wrapping_sub(tile[1]) as i16];
        let [points, corners] = &mut self.scratch.corners;
        points.clear();
        points.extend(self.outlines.get(piece.outline).iter().map(|corner| local(corner.rounded())));
        // Rounding can turn a short side any way, and the side of a dent would shut out most of the piece.
        points.sort_unstable_by_key(|&[x, z]| (i64::from(x) << 16) + i64::from(z));
        hull(points, turns_left, corners);
        corners.truncate(MOST_CORNERS);
        let bounds = [local(piece.bounds.low.rounded()), local(piece.bounds.high.rounded())];
        let words = corners.iter().map(|&[x, z]| u64::from(x as u16) << 16 | u64::from(z as u16));
        piece.stamp =
            stamp(words.fold(mix(whole, u64::from(piece.cover != 0) << 48 | u64::from(piece.zone) << 32), mix)).0;

        let bytes = &mut self.scratch.bytes;
        bytes.clear();
        write_piece(corners, tables.shapes, baked.shape, bytes);
        piece.shape = self.shape_runs.exchange(Run::default(), bytes.len());
        self.store.set_bytes(Table::Shapes, piece.shape.start as usize, bytes);
        SectorRow { bounds, shape: piece.shape.start, zone: piece.zone, ..baked }
    }

    /// Returns the run of a sector's links: its borders, and then its leaps.
    fn write_links(&mut self, index: u32) -> Run {
        let piece = self.pieces[index];
        let mut links = core::mem::take(&mut self.scratch.links);
        links.clear();
        if piece.is_leaf() {
            let is_open = |portal: u32| self.store.get::<u32>(Table::PortalStamps, portal) != Stamp::GONE.0;
            for link in self.borders_of(index) {
                if piece.cover != 0 || is_open(link.portal().0) {
                    links.push(link);
                }
            }
            links.sort_unstable();
            for &leap in self.numbers.get(self.roots[piece.root as usize].leaps) {
                let leaving = self
                    .parts_of(leap)
                    .filter(|&(portal, _)| self.portals[portal].sectors[0] == index && is_open(portal));
                links.extend(leaving.map(|(portal, _)| Link::new(PortalId(portal), 0)));
            }
        }
        let first = if index == piece.root { self.roots[index as usize].first_links } else { Run::default() };
        let first_links = first.range().map(|row| Link(self.store.get(Table::Links, row as u32)));
        let is_as_baked = first_links.len() == links.len() && first_links.eq(links.iter().copied());
        let mut run = self.link_runs.exchange(piece.links, if is_as_baked { 0 } else { links.len() });
        self.pieces[index].links = run;
        if is_as_baked {
            run = first;
        } else {
            (run.start..).zip(&links).for_each(|(row, link)| self.store.set(Table::Links, row, link.0));
        }
        self.scratch.links = links;
        run
    }
}

fn turns_left(a: [i16; 2], b: [i16; 2], c: [i16; 2]) -> bool {
    let [a, b, c] = [a, b, c].map(|corner| corner.map(i64::from));
    (b[0] - a[0]) * (c[1] - b[1]) > (b[1] - a[1]) * (c[0] - b[0])
}

fn hash_of_side(hash: u64, SpanRow { start, offset }: SpanRow, sector: u32) -> u64 {
    let start = u64::from(start[0] as u32) << 32 | u64::from(start[1] as u32);
    mix(mix(hash, start), u64::from(sector) << 32 | u64::from(offset[0] as u16) << 16 | u64::from(offset[1] as u16))
}

/// Neither that of something baked, nor [`Stamp::GONE`].
pub(super) fn stamp(hash: u64) -> Stamp {
    Stamp(((mix(hash, 0) >> 32) as u32).clamp(1, Stamp::GONE.0 - 1))
}
