//! Cuts a sector into pieces, and joins them again.
//!
//! A cut leaves one piece outside each of a volume's lines, and last the piece inside them all. That is kept even if an
//! obstacle covers it, so the leaves of a tree always tile their baked sector.

use alloc::vec::Vec;

use super::footprint::THINNEST;
use super::layer::Layer;
use super::plane::{Bounds, Line, Point};
use super::pool::Run;
use crate::SectorId;
use crate::format::{NONE, Row, TILE_TICKS, TileRow};
use crate::map::{Link, Tables};

/// A corner within this many ticks of a line was made by it.
const ON_LINE: f64 = 1e-4;

/// A baked sector, or a piece of one. Its number is its id. Numbers that may be absent are `NONE`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub root: u32,
    /// Empty for a baked sector, whose outline is in the file.
    pub outline: Run,
    pub bounds: Bounds,
    pub zone: u16,
    /// As in its slot's row.
    pub cover: u32,
    pub first_piece: u32,
    pub after: u32,
    /// The change that has cut it.
    pub cut_by: u32,
    /// The cut that parts it from the later pieces of its parent. The last has none.
    pub chord: u32,
    /// The head of the list of its borders, if it is a leaf.
    pub first_border: Option<Link>,
    /// Its rows of the links table and bytes of the shapes table, unless they are baked.
    pub links: Run,
    pub shape: Run,
    pub stamp: u32,
    /// Whether it is in a tree.
    pub is_used: bool,
}

impl Piece {
    pub(super) fn baked(tables: &Tables<'_>, sector: SectorId) -> Self {
        let row = tables.sector(sector);
        let tile = TileRow::read(&tables.tiles[usize::from(row.tile)]);
        let corner = Point::of_ticks([tile.x, tile.z].map(|index| i32::from(index) * TILE_TICKS));
        let [low, high] = row.bounds.map(|local| corner + Point::of_ticks(local.map(i32::from)));
        Self { bounds: Bounds { low, high }, ..Self::new(sector.0, row.zone) }
    }

    fn new(root: u32, zone: u16) -> Self {
        Self {
            root,
            outline: Run::default(),
            bounds: Bounds::default(),
            zone,
            cover: 0,
            first_piece: NONE,
            after: NONE,
            cut_by: NONE,
            chord: NONE,
            first_border: None,
            links: Run::default(),
            shape: Run::default(),
            stamp: 0,
            is_used: true,
        }
    }

    pub(super) fn is_leaf(&self) -> bool {
        self.is_used && self.first_piece == NONE
    }
}

impl Layer {
    /// Cuts a volume into the leaves under a piece.
    pub(super) fn cut_under(&mut self, top: u32, change: u32) {
        let own = self.changes[change as usize];
        let root = self.pieces[top].root;
        let mut lines = core::mem::take(&mut self.scratch.lines);
        lines.clear();
        lines.extend(self.lines.get(own.lines));
        let ground = self.store.map().tables().ground(SectorId(root));
        if own.footprint.narrow(self.store.map(), &ground, &self.pieces[root].bounds, &mut lines) {
            let end = self.pieces[top].after;
            let mut next = top;
            while next != end {
                let piece = &self.pieces[next];
                let index = core::mem::replace(&mut next, piece.after);
                if piece.cover != 0 || !piece.bounds.meets(&own.footprint.bounds) {
                    continue;
                }
                match piece.first_piece {
                    NONE => self.cut(index, change, &lines),
                    first => next = first,
                }
            }
        }
        self.scratch.lines = lines;
    }

    /// Undoes a volume's cuts in a baked sector, whose list it must have left.
    pub(super) fn uncut_under(&mut self, root: u32, change: u32) {
        let own = self.changes[change as usize];
        let mut next = root;
        while next != NONE {
            let piece = self.pieces[next];
            let index = core::mem::replace(&mut next, piece.after);
            if piece.cut_by == change {
                self.uncut(index);
                self.cut_later(index, own.order);
            } else if piece.first_piece != NONE && piece.bounds.meets(&own.footprint.bounds) {
                next = piece.first_piece;
            }
        }
    }

    /// Cuts every volume that came after `order` into a piece.
    pub(super) fn cut_later(&mut self, piece: u32, order: u64) {
        let Piece { root, bounds, .. } = self.pieces[piece];
        let list = self.roots[root as usize].volumes;
        let first = self.numbers.get(list).partition_point(|&other| self.changes[other as usize].order < order);
        for place in first..list.length as usize {
            let later = self.numbers.get(list)[place];
            if self.changes[later as usize].footprint.bounds.meets(&bounds) {
                self.cut_under(piece, later);
            }
        }
    }

    fn cut(&mut self, leaf: u32, change: u32, lines: &[Line]) {
        let parent = self.pieces[leaf];
        let name = self.changes[change as usize].name;
        if parent.zone != 0 && self.store.map().tables().areas_of_zone(parent.zone).any(|area| area == name) {
            return;
        }
        let [mut rest, mut inside, mut spare] = core::mem::take(&mut self.scratch.outlines);
        self.outline(leaf, &mut rest);
        inside.clone_from(&rest);
        // Most leaves near a volume are wholly outside one of its lines, which is quicker to see than to clip.
        let is_deep = |outline: &[Point]| lines.iter().all(|line| line.range(outline)[0] < -THINNEST);
        if is_deep(&rest) {
            lines.iter().for_each(|line| line.trim(&mut inside, &mut spare));
            if is_deep(&inside) {
                let bounding = lines.iter().filter(|line| line.range(&inside)[1] >= -ON_LINE);
                self.divide(leaf, change, bounding, &mut rest, &mut spare);
            }
        }
        self.scratch.outlines = [rest, inside, spare];
    }

    /// Parts a piece from the outline `rest` of a leaf with each line, and gives what is left to the change.
    fn divide<'l>(
        &mut self,
        leaf: u32,
        change: u32,
        lines: impl Iterator<Item = &'l Line>,
        rest: &mut Vec<Point>,
        spare: &mut Vec<Point>,
    ) {
        let parent = self.pieces[leaf];
        self.list_borders(parent.root);
        let inner = self.add_inner(&parent, change);
        self.move_borders(leaf, inner);
        let mut last = None;
        for line in lines {
            if line.range(rest)[1] <= THINNEST {
                continue;
            }
            let zone = self.names.hold_zone(parent.zone);
            let outer = self.pieces.add(Piece { after: inner, ..Piece::new(parent.root, zone) });
            line.flipped().clip(rest, spare);
            self.set_outline(outer, spare);
            self.divide_borders([inner, outer], line, rest);
            line.trim(rest, spare);
            match last.replace(outer) {
                Some(before) => self.pieces[before].after = outer,
                None => self.pieces[leaf].first_piece = outer,
            }
        }
        self.set_outline(inner, rest);
        let piece = &mut self.pieces[leaf];
        piece.cut_by = change;
        if last.is_none() {
            piece.first_piece = inner;
        }
        self.touched.sectors.push(leaf);
        self.touch_leaps_of(leaf);
    }

    fn add_inner(&mut self, parent: &Piece, change: u32) -> u32 {
        let own = self.changes[change as usize];
        // Ground whose areas cannot be recorded is lost, since a filter could not close it.
        let area =
            (own.name != NONE).then(|| self.names.hold_zone_with(&mut self.store, parent.zone, own.name)).flatten();
        let cover = if area.is_some() { 0 } else { (own.order as u32) << 1 | 1 };
        let zone = area.unwrap_or_else(|| self.names.hold_zone(parent.zone));
        self.pieces.add(Piece { cover, after: parent.after, ..Piece::new(parent.root, zone) })
    }

    fn outline(&self, piece: u32, corners: &mut Vec<Point>) {
        corners.clear();
        corners.extend(self.outlines.get(self.pieces[piece].outline));
        if piece == self.pieces[piece].root {
            let ground = self.store.map().tables().ground(SectorId(piece));
            corners.extend((0..ground.corner_count()).map(|corner| Point::of_ticks(ground.corner_ticks(corner))));
        }
    }

    fn set_outline(&mut self, index: u32, corners: &[Point]) {
        let piece = &mut self.pieces[index];
        self.outlines.set(&mut piece.outline, corners);
        piece.bounds = Bounds::of(corners);
        self.touched.sectors.push(index);
    }

    /// Makes a piece a leaf again.
    pub(super) fn uncut(&mut self, top: u32) {
        let mut doomed = core::mem::take(&mut self.scratch.doomed);
        doomed.clear();
        let mut next = self.pieces[top].first_piece;
        while next != self.pieces[top].after {
            let piece = &mut self.pieces[next];
            piece.is_used = false;
            doomed.push(next);
            next = if piece.first_piece == NONE { piece.after } else { piece.first_piece };
        }
        self.join_borders(top, &doomed);
        doomed.iter().for_each(|&index| self.free_piece(index));
        self.touched.sectors.extend(doomed.iter().chain([&top]));
        self.scratch.doomed = doomed;
        self.pieces[top].first_piece = NONE;
        self.pieces[top].cut_by = NONE;
        self.touch_leaps_of(top);
    }

    pub(super) fn free_piece(&mut self, index: u32) {
        let piece = &mut self.pieces[index];
        piece.is_used = false;
        self.outlines.release(&mut piece.outline);
        self.link_runs.release(&mut piece.links);
        self.shape_runs.release(&mut piece.shape);
        self.names.release_zone(&mut self.store, piece.zone);
        if piece.chord != NONE {
            self.chords.remove(piece.chord);
        }
        self.pieces.remove(index);
    }
}
