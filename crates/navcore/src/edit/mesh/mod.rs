//! The baked sectors of an edited map, the pieces that they are cut into, and the portals between those.
//!
//! Each baked sector has a tree of pieces. A volume cuts the leaves that it overlaps, and removing it merges them again
//! and cuts in whatever came later. So the pieces depend only on the volumes that are there, in their order.

mod borders;
mod carving;
mod cells;

use alloc::vec::Vec;

use super::plane::{Bounds, Line, Point};
use super::pool::{Lists, Slab, WorkList};
use crate::format::{BorderRow, NONE, Row, TILE_TICKS, Table, TileRow};
use crate::geometry::Vec2;
use crate::map::{Link, Tables};
use crate::{Map, SectorId};
pub(super) use borders::{BakedBorder, Portal, Source};
pub(super) use carving::Carver;

#[derive(Clone, Default)]
pub(super) struct Mesh {
    /// By sector id.
    pieces: Slab<Piece>,
    /// By piece. That of a baked sector is empty, since the tables have it.
    outlines: Lists<Point>,
    cuts: Slab<Cut>,
    /// By portal id.
    portals: Slab<Portal>,
    /// By the portal of their first part.
    baked_borders: Vec<BakedBorder>,
    /// By baked sector, for one that is cut: its baked borders, which cannot change until it is whole again.
    borders_when_whole: Lists<u32>,
    touched_sectors: WorkList,
    touched_portals: WorkList,
    /// The baked sectors whose pieces have changed since their leaps were last divided.
    recut: Vec<u32>,
    /// The pieces that have been removed since the rows were last written. Their ids may be in use again.
    freed: Vec<u32>,
    scratch: Scratch,
}

crate::saved!(Mesh { pieces, outlines, cuts, portals, baked_borders, borders_when_whole, .. });

#[derive(Clone, Default)]
struct Scratch {
    numbers: Vec<u32>,
    links: Vec<Link>,
    lines: Vec<Line>,
    outlines: carving::Outlines,
}

/// A baked sector, or a piece of one. Its number is its id. Numbers that may be absent are `NONE`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub baked_sector: u32,
    pub bounds: Bounds,
    pub zone: u16,
    /// These three are as in a [`SlotRow`](crate::format::SlotRow).
    pub cover: u32,
    pub first_piece: u32,
    pub after: u32,
    /// Whether it is in a tree.
    pub is_used: bool,
    /// The volume that has cut it, or [`HALVED`](cells::HALVED).
    cut_by: u32,
    /// The cut that parts it from the later pieces of its parent. The last has none.
    cut: u32,
    /// The head of the list of its borders, if it is a leaf.
    first_border: Option<Link>,
}

crate::saved!(Piece { baked_sector, bounds, zone, cover, first_piece, after, is_used, cut_by, cut, first_border });

/// A straight cut across a piece. Leaving its inside, it starts on the right.
#[derive(Clone, Copy, Debug)]
struct Cut {
    line: Line,
    ends: [Point; 2],
}

crate::saved!(Cut { line, ends });

impl Piece {
    fn new(baked_sector: u32, zone: u16) -> Self {
        Self {
            baked_sector,
            bounds: Bounds::default(),
            zone,
            cover: 0,
            first_piece: NONE,
            after: NONE,
            is_used: true,
            cut_by: NONE,
            cut: NONE,
            first_border: None,
        }
    }

    pub(super) fn is_leaf(&self) -> bool {
        self.is_used && self.first_piece == NONE
    }

    pub(super) fn is_covered(&self) -> bool {
        self.cover != 0
    }
}

/// The box round a sector of a file.
pub(super) fn sector_bounds(file: &Tables<'_>, sector: SectorId) -> Bounds {
    let row = file.sector(sector);
    let tile = TileRow::read(&file.tiles[usize::from(row.tile)]);
    let corner = Point::of_ticks([tile.x, tile.z].map(|index| i32::from(index) * TILE_TICKS));
    let [low, high] = row.bounds.map(|local| corner + Point::of_ticks(local.map(i32::from)));
    Bounds { low, high }
}

impl Mesh {
    /// The sectors and borders of a file, with the ids that they have there.
    pub(super) fn new(file: &Tables<'_>) -> Self {
        let piece = |id: SectorId| Piece { bounds: sector_bounds(file, id), ..Piece::new(id.0, file.sector(id).zone) };
        let pieces = (0..file.sectors.len() as u32).map(SectorId).map(piece).collect();
        let mut mesh = Self { pieces: Slab::new(pieces), ..Self::default() };
        for row in file.rows::<BorderRow>(Table::Borders) {
            mesh.add_baked_border(BakedBorder { row, is_original: true });
        }
        mesh
    }

    pub(super) fn reserve(&mut self) {
        self.borders_when_whole.reserve(self.slot_count());
    }

    /// One more than the greatest id that a sector has had.
    pub(super) fn slot_count(&self) -> usize {
        self.pieces.slots().len()
    }

    #[inline]
    pub(super) fn piece(&self, id: u32) -> &Piece {
        &self.pieces[id]
    }

    /// Empty for a baked sector.
    pub(super) fn outline(&self, piece: u32) -> &[Point] {
        self.outlines.get(piece)
    }

    /// The line that parts a piece, which is outside it, from the later pieces of its parent. The last has none.
    pub(super) fn parting_line(&self, piece: u32) -> Option<&Line> {
        self.cuts.get(self.pieces[piece].cut).map(|cut| &cut.line)
    }

    /// Puts the baked sectors whose bounds meet a box in `found`.
    pub(super) fn find_baked_sectors(&self, map: &Map<'_>, bounds: &Bounds, found: &mut Vec<u32>) {
        /// Keeps a vast volume within what the index can count.
        const FURTHEST: f64 = i32::MAX as f64 / 2.0;
        found.clear();
        let world = Bounds::default().grown(FURTHEST);
        if !bounds.meets(&world) {
            return;
        }
        let tables = map.tables().uncut();
        let Bounds { low, high } = bounds.within(&world);
        let [low, high] = [low, high].map(|corner| corner.local(tables.tick));
        let slack = tables.slack(low).max(tables.slack(high));
        let near = [low - Vec2::new(slack, slack), high + Vec2::new(slack, slack)];
        tables.find_in_box(near, |sector| {
            if self.pieces[sector.0].bounds.meets(bounds) {
                found.push(sector.0);
            }
            None::<()>
        });
    }

    /// Returns its id. It has no borders yet.
    pub(super) fn add_baked_sector(&mut self, bounds: Bounds, zone: u16) -> u32 {
        let id = self.pieces.add(Piece { bounds, ..Piece::new(NONE, zone) });
        self.pieces[id].baked_sector = id;
        self.touch_sector(id);
        id
    }

    /// Takes out one that is whole, with its borders. The caller must release its zone.
    pub(super) fn remove_baked_sector(&mut self, id: u32) {
        self.remove_borders(id);
        self.borders_when_whole.clear(id);
        self.remove_piece(id);
    }

    fn remove_piece(&mut self, id: u32) {
        let piece = &mut self.pieces[id];
        piece.is_used = false;
        if piece.cut != NONE {
            self.cuts.remove(piece.cut);
        }
        self.outlines.clear(id);
        self.pieces.remove(id);
        self.freed.push(id);
        self.touch_sector(id);
    }

    fn set_outline(&mut self, piece: u32, corners: &[Point]) {
        self.outlines.set(piece, corners);
        self.pieces[piece].bounds = Bounds::of(corners);
        self.touch_sector(piece);
    }

    /// Notes that a piece has been cut, or made whole.
    fn note_recut(&mut self, piece: u32) {
        self.touch_sector(piece);
        let baked = self.pieces[piece].baked_sector;
        if self.recut.last() != Some(&baked) {
            self.recut.push(baked);
        }
    }

    /// Notes that its row must be written.
    pub(super) fn touch_sector(&mut self, sector: u32) {
        self.touched_sectors.add(sector);
    }

    pub(super) fn touch_portal(&mut self, portal: u32) {
        self.touched_portals.add(portal);
    }

    pub(super) fn drain_recut(&mut self) -> impl Iterator<Item = u32> {
        self.recut.drain(..)
    }

    pub(super) fn drain_freed(&mut self) -> impl Iterator<Item = u32> {
        self.freed.drain(..)
    }

    /// Lists, in rising order, the portals and the sectors whose rows must be written, and forgets them.
    pub(super) fn drain_touched(&mut self, portals: &mut Vec<u32>, sectors: &mut Vec<u32>) {
        self.touched_portals.drain_into(portals);
        for &portal in &*portals {
            if let Portal { source: Source::Baked(_) | Source::Cut(_), sectors, .. } = self.portals[portal] {
                sectors.into_iter().for_each(|sector| self.touched_sectors.add(sector));
            }
        }
        self.touched_sectors.drain_into(sectors);
    }
}
