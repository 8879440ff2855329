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
    pub volumes: &'a PlacedVolumes,
    pub names: &'a mut Names,
    pub store: &'a mut Store,
}

/// Scratch memory for cutting one leaf.
#[derive(Clone, Default)]
pub(super) struct Outlines {
    /// What has not yet been parted from the leaf.
    rest: Vec<Point>,
    /// The part of the leaf that is inside the volume.
    inside: Vec<Point>,
    spare: Vec<Point>,
}

impl Carver<'_> {
    /// Cuts a volume into the leaves under a piece.
    pub(crate) fn carve(&mut self, top: u32, volume: u32) {
        let footprint = &self.volumes.get(volume).footprint;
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

    /// Cuts in all the volumes that are near a baked sector, which must be whole.
    pub(crate) fn carve_all(&mut self, baked: u32) {
        self.carve_later(baked, 0);
    }

    /// Cuts every volume that came after `order` into a piece.
    fn carve_later(&mut self, piece: u32, order: u64) {
        let Piece { baked_sector, bounds, .. } = self.mesh.pieces[piece];
        let near = self.volumes.near_sector(baked_sector);
        let first = near.partition_point(|&volume| self.volumes.get(volume).order < order);
        for &volume in &near[first..] {
            if self.volumes.get(volume).footprint.bounds.meets(&bounds) {
                self.carve(piece, volume);
            }
        }
    }

    /// Undoes a volume's cuts in a baked sector, whose list it must have left.
    pub(crate) fn undo(&mut self, baked: u32, volume: u32) {
        let PlacedVolume { order, footprint, .. } = self.volumes.get(volume);
        let mut next = baked;
        while next != NONE {
            let id = next;
            let piece = &self.mesh.pieces[id];
            next = piece.after;
            if piece.cut_by == volume {
                self.make_whole(id);
                self.carve_later(id, *order);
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

    fn copy_outline(&self, piece: u32, corners: &mut Vec<Point>) {
        corners.clear();
        corners.extend(self.mesh.outline(piece));
        if piece == self.mesh.pieces[piece].baked_sector {
            let ground = self.store.map().tables().ground(SectorId(piece));
            corners.extend((0..ground.corner_count()).map(|corner| Point::of_ticks(ground.corner_ticks(corner))));
        }
    }

    /// Parts a piece from a leaf with each line that bounds the volume there, and gives what is left to the volume.
    fn divide(&mut self, leaf: u32, volume: u32, lines: &[Line], outlines: &mut Outlines) {
        let Outlines { rest, inside, spare } = outlines;
        let parent = self.mesh.pieces[leaf];
        self.mesh.remember_borders(parent.baked_sector);
        let inner = self.add_inner(&parent, volume);
        let mesh = &mut *self.mesh;
        mesh.move_borders(leaf, inner);
        mesh.pieces[leaf].first_piece = inner;
        mesh.pieces[leaf].cut_by = volume;
        let mut last_outer = None;
        for line in lines {
            if line.range(inside)[1] < -ON_LINE || line.range(rest)[1] <= THINNEST {
                continue;
            }
            let zone = self.names.hold_zone(parent.zone);
            let outer = mesh.pieces.add(Piece { after: inner, ..Piece::new(parent.baked_sector, zone) });
            line.flipped().clip(rest, spare);
            mesh.set_outline(outer, spare);
            mesh.divide_borders([inner, outer], line);
            mesh.add_cut([inner, outer], line, rest);
            line.trim(rest, spare);
            match last_outer.replace(outer) {
                Some(before) => mesh.pieces[before].after = outer,
                None => mesh.pieces[leaf].first_piece = outer,
            }
        }
        mesh.set_outline(inner, rest);
        mesh.note_recut(leaf);
    }

    /// Adds the piece that is inside a volume: covered by an obstacle, or in one more area than its parent.
    fn add_inner(&mut self, parent: &Piece, volume: u32) -> u32 {
        let PlacedVolume { name, order, .. } = *self.volumes.get(volume);
        // Ground whose areas cannot be recorded is lost, since a filter could not close it.
        let area_zone = if name == NONE { None } else { self.names.hold_zone_with(self.store, parent.zone, name) };
        let cover = if area_zone.is_some() { 0 } else { (order as u32) << 1 | 1 };
        let zone = area_zone.unwrap_or_else(|| self.names.hold_zone(parent.zone));
        self.mesh.pieces.add(Piece { cover, after: parent.after, ..Piece::new(parent.baked_sector, zone) })
    }
}
