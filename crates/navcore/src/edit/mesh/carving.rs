//! Carves volumes into the mesh, and undoes that.
//!
//! A cut leaves one piece outside each of a volume's lines, and last the piece inside them all. That is kept even if an
//! obstacle covers it, so the leaves of a tree always tile their baked sector.

use alloc::vec::Vec;

use super::{Mesh, Piece};
use crate::SectorId;
use crate::edit::footprint::THINNEST;
use crate::edit::names::Names;
use crate::edit::placed_volumes::{PlacedVolume, PlacedVolumes};
use crate::edit::plane::{Line, Point};
use crate::format::NONE;
use crate::map::Store;

/// A corner within this many ticks of a line was made by it.
const ON_LINE: f64 = 1e-4;

/// A mesh, with the volumes that cut it and the zones that its pieces hold.
pub(crate) struct Carver<'a> {
    pub mesh: &'a mut Mesh,
    pub volumes: &'a mut PlacedVolumes,
    pub names: &'a mut Names,
    pub store: &'a mut Store,
}

/// Scratch memory for cutting one leaf.
#[derive(Clone, Default)]
pub(super) struct Outlines {
    /// What has not yet been parted from the leaf.
    pub rest: Vec<Point>,
    /// The part of the leaf that is inside the volume.
    inside: Vec<Point>,
    spare: Vec<Point>,
}

impl Carver<'_> {
    /// Cuts a volume into the leaves under a piece.
    pub(super) fn carve(&mut self, top: u32, volume: u32) {
        let footprint = self.volumes.get(volume).footprint;
        let baked = self.mesh.pieces[top].baked_sector;
        let mut lines = core::mem::take(&mut self.mesh.scratch.lines);
        lines.clear();
        lines.extend(self.volumes.lines(volume));
        let map = self.store.map();
        let ground = map.tables().ground(SectorId(baked));
        if footprint.narrow(map, &ground, &self.mesh.pieces[baked].bounds, &mut lines) {
            let end = self.mesh.pieces[top].after;
            let mut next = top;
            while next != end {
                let id = next;
                let piece = &self.mesh.pieces[id];
                next = piece.after;
                if piece.is_covered() || !piece.bounds.meets(&footprint.bounds) {
                    continue;
                }
                match piece.first_piece {
                    NONE => self.carve_leaf(id, volume, &lines),
                    first => next = first,
                }
            }
        }
        self.mesh.scratch.lines = lines;
    }

    /// Cuts every volume of a cell that came after `order` into one of its pieces.
    pub(super) fn carve_later(&mut self, cell: u32, piece: u32, order: u64) {
        let bounds = self.mesh.pieces[piece].bounds;
        for place in 0..self.volumes.near_sector(cell).len() {
            let volume = self.volumes.near_sector(cell)[place];
            if self.volumes.get(volume).order >= order && self.volumes.get(volume).footprint.bounds.meets(&bounds) {
                self.carve(piece, volume);
            }
        }
    }

    /// Undoes a volume's cuts in a cell, whose list it must have left.
    pub(super) fn undo(&mut self, cell: u32, volume: u32) {
        let PlacedVolume { order, footprint, .. } = *self.volumes.get(volume);
        let end = self.mesh.pieces[cell].after;
        let mut next = cell;
        while next != end {
            let id = next;
            let piece = &self.mesh.pieces[id];
            next = piece.after;
            if piece.cut_by == volume {
                self.make_whole(id);
                self.carve_later(cell, id, order);
            } else if piece.first_piece != NONE && piece.bounds.meets(&footprint.bounds) {
                next = piece.first_piece;
            }
        }
    }

    /// Makes a piece that is cut a leaf again.
    pub(crate) fn make_whole(&mut self, top: u32) {
        let mesh = &mut *self.mesh;
        let mut under = core::mem::take(&mut mesh.scratch.numbers);
        under.clear();
        let mut next = mesh.pieces[top].first_piece;
        while next != mesh.pieces[top].after {
            let piece = &mut mesh.pieces[next];
            piece.is_used = false;
            under.push(next);
            next = if piece.first_piece == NONE { piece.after } else { piece.first_piece };
        }
        mesh.merge_borders(top, &under);
        for &piece in &under {
            self.names.release_zone(self.store, mesh.pieces[piece].zone);
            self.volumes.forget_sector(piece);
            mesh.remove_piece(piece);
        }
        mesh.scratch.numbers = under;
        mesh.pieces[top].first_piece = NONE;
        mesh.pieces[top].cut_by = NONE;
        mesh.note_recut(top);
    }

    fn carve_leaf(&mut self, leaf: u32, volume: u32, lines: &[Line]) {
        let zone = self.mesh.pieces[leaf].zone;
        let name = self.volumes.get(volume).name;
        if zone != 0 && self.store.map().tables().areas_of_zone(zone).any(|area| area == name) {
            return;
        }
        let mut outlines = core::mem::take(&mut self.mesh.scratch.outlines);
        let Outlines { rest, inside, spare } = &mut outlines;
        self.copy_outline(leaf, rest);
        // Most leaves near a volume are wholly outside one of its lines, which is quicker to see than to clip.
        let is_deep = |outline: &[Point]| lines.iter().all(|line| line.range(outline)[0] < -THINNEST);
        if is_deep(rest) {
            inside.clone_from(rest);
            lines.iter().for_each(|line| line.trim(inside, spare));
            if is_deep(inside) {
                self.divide(leaf, volume, lines, &mut outlines);
            }
        }
        self.mesh.scratch.outlines = outlines;
    }

    pub(super) fn copy_outline(&self, piece: u32, corners: &mut Vec<Point>) {
        corners.clear();
        corners.extend(self.mesh.outline(piece));
        if piece == self.mesh.pieces[piece].baked_sector {
            let ground = self.store.map().tables().ground(SectorId(piece));
            corners.extend((0..ground.corner_count()).map(|corner| Point::of_ticks(ground.corner_ticks(corner))));
        }
    }

    /// Parts a piece from a leaf with each line that bounds the volume there, and gives what is left to the volume.
    fn divide(&mut self, leaf: u32, volume: u32, lines: &[Line], outlines: &mut Outlines) {
        let parent = self.mesh.pieces[leaf];
        let inner = self.inner_piece(&parent, volume);
        let inner = self.begin_dividing(leaf, volume, inner);
        let mut last_outer = None;
        for line in lines {
            if line.range(&outlines.inside)[1] < -ON_LINE || line.range(&outlines.rest)[1] <= THINNEST {
                continue;
            }
            let outer = self.part_off(inner, parent.zone, line, outlines);
            match last_outer.replace(outer) {
                Some(before) => self.mesh.pieces[before].after = outer,
                None => self.mesh.pieces[leaf].first_piece = outer,
            }
        }
        self.mesh.set_outline(inner, &outlines.rest);
    }

    /// Puts one piece under a leaf, with all its borders. Returns that piece.
    pub(super) fn begin_dividing(&mut self, leaf: u32, cut_by: u32, inner: Piece) -> u32 {
        let mesh = &mut *self.mesh;
        mesh.remember_borders(inner.baked_sector);
        let inner = mesh.pieces.add(Piece { after: mesh.pieces[leaf].after, ..inner });
        mesh.move_borders(leaf, inner);
        mesh.pieces[leaf].first_piece = inner;
        mesh.pieces[leaf].cut_by = cut_by;
        mesh.note_recut(leaf);
        inner
    }

    /// Parts what is outside a line from the rest of that piece. Returns the new piece, which comes just before it.
    pub(super) fn part_off(&mut self, inner: u32, zone: u16, line: &Line, outlines: &mut Outlines) -> u32 {
        let Outlines { rest, spare, .. } = outlines;
        let mesh = &mut *self.mesh;
        let piece = Piece::new(mesh.pieces[inner].baked_sector, self.names.hold_zone(zone));
        let outer = mesh.pieces.add(Piece { after: inner, ..piece });
        line.flipped().clip(rest, spare);
        mesh.set_outline(outer, spare);
        mesh.divide_borders([inner, outer], line);
        mesh.add_cut([inner, outer], line, rest);
        line.trim(rest, spare);
        outer
    }

    /// The piece that is inside a volume: covered by an obstacle, or in one more area than its parent.
    fn inner_piece(&mut self, parent: &Piece, volume: u32) -> Piece {
        let PlacedVolume { name, order, .. } = *self.volumes.get(volume);
        // Ground whose areas cannot be recorded is lost, since a filter could not close it.
        let area_zone = if name == NONE { None } else { self.names.hold_zone_with(self.store, parent.zone, name) };
        let cover = if area_zone.is_some() { 0 } else { (order as u32) << 1 | 1 };
        let zone = area_zone.unwrap_or_else(|| self.names.hold_zone(parent.zone));
        Piece { cover, ..Piece::new(parent.baked_sector, zone) }
    }
}
