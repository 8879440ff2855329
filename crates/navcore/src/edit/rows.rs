//! Writes the rows of all that a change has touched. Whatever is back as it was baked gets its baked row and stamp.

use alloc::vec::Vec;

use super::leaps::{Leap, Leaps, Origin, is_wide_enough};
use super::mesh::{Mesh, Source};
use super::plane::span_row;
use super::pool::{Run, Runs};
use crate::format::{BorderRow, NONE, Row, SectorRow, SlotRow, SpanRow, Table, write_piece};
use crate::geometry::{hull, mix};
use crate::map::{Link, Stamp, Store, Tables};
use crate::{PortalId, SectorId};

/// A shape counts its corners in a byte.
const MOST_CORNERS: usize = u8::MAX as usize;
/// The shape of a flat rectangle, which all such sectors share.
const FLAT_RECTANGLE: [u8; 2] = [0, 0];

#[derive(Clone, Default)]
pub(super) struct RowWriter {
    /// By sector id.
    sectors: Vec<WrittenSector>,
    /// The parts of the tables of links and shapes that are not from the file.
    link_runs: Runs,
    shape_runs: Runs,
    /// The offset of [`FLAT_RECTANGLE`].
    flat_shape: u32,
    scratch: Scratch,
}

crate::saved!(RowWriter { sectors, link_runs, shape_runs, flat_shape, .. });

#[derive(Clone, Copy, Default)]
struct WrittenSector {
    /// Its links in the file that the map was made from.
    original_links: Run,
    /// Its rows of the links table and bytes of the shapes table, unless they are those of the file.
    links: Run,
    shape: Run,
    /// The stamp that it has while it is a leaf.
    stamp: Stamp,
}

crate::saved!(WrittenSector { original_links, links, shape, stamp });

#[derive(Clone, Default)]
struct Scratch {
    portals: Vec<u32>,
    sectors: Vec<u32>,
    points: Vec<[i16; 2]>,
    corners: Vec<[i16; 2]>,
    links: Vec<Link>,
    bytes: Vec<u8>,
}

impl RowWriter {
    /// Gives the copy of a file the tables that only an edited map has.
    pub(super) fn new(store: &mut Store, file: &Tables<'_>) -> Self {
        let mut sectors = Vec::with_capacity(file.sectors.len());
        for sector in (0..file.sectors.len() as u32).map(SectorId) {
            let original_links = Run { start: file.sector(sector).first_link, length: file.links(sector).len() as u32 };
            let links_end = original_links.range().end as u32;
            let slot = SlotRow { links_end, baked: sector.0, first_piece: NONE, after: NONE, ..SlotRow::default() };
            store.set(Table::Slots, sector.0, slot);
            sectors.push(WrittenSector { original_links, ..WrittenSector::default() });
        }
        store.resize(Table::StepOffs, file.count(Table::Leaps) as usize * f32::BYTES);
        store.resize(Table::PortalStamps, file.portal_count() as usize * u32::BYTES);
        let flat_shape = file.shapes.len();
        store.set_bytes(Table::Shapes, flat_shape, &FLAT_RECTANGLE);
        Self {
            sectors,
            link_runs: Runs::after(file.links.len()),
            shape_runs: Runs::after(store.len(Table::Shapes)),
            flat_shape: flat_shape as u32,
            scratch: Scratch::default(),
        }
    }

    /// Writes the row and the shape of a baked sector that has just come from a chunk or a patch.
    pub(super) fn add_baked_sector(&mut self, store: &mut Store, id: u32, row: SectorRow, shape: &[u8], stamp: Stamp) {
        let mut written = WrittenSector { stamp, ..WrittenSector::default() };
        let mut offset = self.flat_shape;
        if shape != FLAT_RECTANGLE {
            written.shape = store_shape(store, &mut self.shape_runs, shape);
            offset = written.shape.start;
        }
        store.set(Table::Sectors, id, SectorRow { shape: offset, ..row });
        self.make_room(id as usize + 1);
        self.sectors[id as usize] = written;
    }

    /// Takes back the links and shapes of the pieces that are gone. This must precede writing any that has their ids.
    pub(super) fn reclaim(&mut self, mesh: &mut Mesh) {
        self.make_room(mesh.slot_count());
        for piece in mesh.drain_freed() {
            let WrittenSector { mut links, mut shape, .. } = core::mem::take(&mut self.sectors[piece as usize]);
            self.link_runs.release(&mut links);
            self.shape_runs.release(&mut shape);
        }
    }

    /// Forgets what has been touched, since the tables already have it.
    pub(super) fn skip_touched(&mut self, mesh: &mut Mesh) {
        mesh.drain_touched(&mut self.scratch.portals, &mut self.scratch.sectors);
        self.scratch.portals.clear();
        self.scratch.sectors.clear();
    }

    /// Portals come first, since a sector links only to those that are open. Ids rise, so tables grow row by row.
    pub(super) fn write_touched(&mut self, store: &mut Store, mesh: &mut Mesh, leaps: &Leaps) {
        self.reclaim(mesh);
        let mut sectors = core::mem::take(&mut self.scratch.sectors);
        mesh.drain_touched(&mut self.scratch.portals, &mut sectors);
        self.scratch.portals.drain(..).for_each(|portal| write_portal(store, mesh, leaps, portal));
        sectors.drain(..).for_each(|sector| self.write_sector(store, mesh, leaps, sector));
        self.scratch.sectors = sectors;
    }

    fn make_room(&mut self, sectors: usize) {
        self.sectors.resize(self.sectors.len().max(sectors), WrittenSector::default());
    }

    fn write_sector(&mut self, store: &mut Store, mesh: &Mesh, leaps: &Leaps, id: u32) {
        let piece = mesh.piece(id);
        let is_idle = |slot: SlotRow| slot.stamp == Stamp::GONE.0 || slot.cover != 0;
        let was_idle = id < store.count::<SlotRow>(Table::Slots) && is_idle(store.get(Table::Slots, id));
        let row = if !piece.is_used {
            SectorRow { shape: self.flat_shape, ..SectorRow::default() }
        } else if id != piece.baked_sector && self.sectors[id as usize].shape.length == 0 {
            self.write_shape(store, mesh, id)
        } else {
            store.get(Table::Sectors, id)
        };
        self.list_links(store, mesh, leaps, id);
        let links = self.write_links(store, id);
        let stamp = if piece.is_leaf() { self.sectors[id as usize].stamp } else { Stamp::GONE };
        let slot = SlotRow {
            links_end: links.start + links.length,
            stamp: stamp.0,
            first_piece: piece.first_piece,
            after: piece.after,
            cover: piece.cover,
            baked: piece.baked_sector,
            baked_stamp: self.sectors.get(piece.baked_sector as usize).map_or(Stamp::GONE, |baked| baked.stamp).0,
        };
        store.set(Table::Sectors, id, SectorRow { first_link: links.start, ..row });
        store.set(Table::Slots, id, slot);
        let changes = store.changes();
        changes.idle_sectors = changes.idle_sectors + u32::from(is_idle(slot)) - u32::from(was_idle);
    }

    /// Rounds a new piece's outline, stamps it, and returns its row but for its links.
    fn write_shape(&mut self, store: &mut Store, mesh: &Mesh, id: u32) -> SectorRow {
        let piece = mesh.piece(id);
        let tables = store.map().tables();
        let baked_row = tables.sector(SectorId(piece.baked_sector));
        let tile = tables.ground(SectorId(piece.baked_sector)).tile();
        let local = |[x, z]: [i32; 2]| [x.wrapping_sub(tile[0]) as i16, z.wrapping_sub(tile[1]) as i16];
        let Scratch { points, corners, bytes, .. } = &mut self.scratch;
        points.clear();
        points.extend(mesh.outline(id).iter().map(|corner| local(corner.rounded())));
        // Rounding can turn a short side any way, and the side of a dent would shut out most of the piece.
        points.sort_unstable_by_key(|&[x, z]| (i64::from(x) << 16) + i64::from(z));
        hull(points, turns_left, corners);
        corners.truncate(MOST_CORNERS);
        bytes.clear();
        write_piece(corners, tables.shapes, baked_row.shape, bytes);

        let baked_stamp = self.sectors[piece.baked_sector as usize].stamp;
        let baked = u64::from(baked_stamp.0) << 32 | u64::from(piece.baked_sector);
        let kind = u64::from(piece.is_covered()) << 48 | u64::from(piece.zone) << 32;
        let words = corners.iter().map(|&[x, z]| u64::from(x as u16) << 16 | u64::from(z as u16));
        let written = &mut self.sectors[id as usize];
        written.stamp = stamp(words.fold(mix(baked, kind), mix));
        written.shape = store_shape(store, &mut self.shape_runs, bytes);
        let bounds = [local(piece.bounds.low.rounded()), local(piece.bounds.high.rounded())];
        SectorRow { bounds, shape: written.shape.start, zone: piece.zone, ..baked_row }
    }

    /// Puts a sector's links in the scratch list: its borders, and then its leaps.
    fn list_links(&mut self, store: &Store, mesh: &Mesh, leaps: &Leaps, id: u32) {
        let piece = mesh.piece(id);
        let links = &mut self.scratch.links;
        links.clear();
        if !piece.is_leaf() {
            return;
        }
        let is_open = |link: &Link| store.get::<u32>(Table::PortalStamps, link.portal().0) != Stamp::GONE.0;
        links.extend(mesh.borders_of(id).filter(|link| piece.is_covered() || is_open(link)));
        links.sort_unstable();
        for &leap in leaps.at(piece.baked_sector) {
            let leaving = leaps.parts_of(leap).map(|part| leaps.get(part)).filter(|part| part.leaves(id));
            links.extend(leaving.map(|part| Link::new(PortalId(part.portal), 0)));
        }
    }

    /// Returns the run of the links table that holds the scratch list.
    fn write_links(&mut self, store: &mut Store, id: u32) -> Run {
        let links = &self.scratch.links;
        let written = &mut self.sectors[id as usize];
        let original = written.original_links.range().map(|row| Link(store.get(Table::Links, row as u32)));
        if original.len() == links.len() && original.eq(links.iter().copied()) {
            self.link_runs.release(&mut written.links);
            return written.original_links;
        }
        written.links = self.link_runs.exchange(written.links, links.len());
        (written.links.start..).zip(links).for_each(|(row, link)| store.set(Table::Links, row, link.0));
        written.links
    }
}

fn store_shape(store: &mut Store, runs: &mut Runs, shape: &[u8]) -> Run {
    let run = runs.exchange(Run::default(), shape.len());
    store.set_bytes(Table::Shapes, run.start as usize, shape);
    run
}

fn write_portal(store: &mut Store, mesh: &Mesh, leaps: &Leaps, id: u32) {
    let (row, stamp) = match mesh.portal(id).source {
        Source::Idle => (BorderRow::default(), Stamp::GONE),
        Source::Baked(_) | Source::Cut(_) => stamped_border(mesh, id),
        Source::Leap(leap) => {
            let stamp = write_leap(store, leaps.get(leap), leap);
            (BorderRow { sectors: [NONE, leap], ..BorderRow::default() }, stamp)
        }
    };
    let was_idle =
        id < store.count::<u32>(Table::PortalStamps) && Stamp(store.get(Table::PortalStamps, id)) == Stamp::GONE;
    let changes = store.changes();
    changes.idle_portals = changes.idle_portals + u32::from(stamp == Stamp::GONE) - u32::from(was_idle);
    store.set(Table::PortalStamps, id, stamp.0);
    store.set(Table::Borders, id, row);
}

fn stamped_border(mesh: &Mesh, id: u32) -> (BorderRow, Stamp) {
    let portal = mesh.portal(id);
    let ends = mesh.ends_of_source(portal.source);
    let row = BorderRow { span: span_row(ends, portal.part), sectors: portal.sectors };
    let is_covered = portal.sectors.iter().any(|&sector| mesh.piece(sector).is_covered());
    let is_as_in_file = || mesh.baked_border(id).is_original && mesh.baked_border(id).row == row;
    let stamp = if is_covered || !is_wide_enough((ends[1] - ends[0]).length(), portal.part) {
        Stamp::GONE
    } else if portal.source == Source::Baked(id) && is_as_in_file() {
        Stamp::default()
    } else {
        stamp(hash_of_side(hash_of_side(0, row.span, row.sectors[0]), row.span, row.sectors[1]))
    };
    (row, stamp)
}

/// Writes a row of the leaps table, and returns the stamp for its portal.
fn write_leap(store: &mut Store, leap: &Leap, index: u32) -> Stamp {
    let row = leap.row();
    store.set(Table::Leaps, index, row);
    store.set(Table::StepOffs, index, leap.step_off);
    if !leap.is_open() {
        return Stamp::GONE;
    }
    if leap.origin == Origin::Original && row == leap.whole {
        return Stamp::default();
    }
    let kind = mix(row.name.into(), u64::from(row.action) << 16 | u64::from(row.zone));
    stamp((0..2).fold(kind, |hash, side| hash_of_side(hash, row.spans[side], row.sectors[side])))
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
