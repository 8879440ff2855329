//! Halves a baked sector that has many small volumes in it, again and again, as a k-d tree does.
//!
//! Removing a volume means cutting in again all that came later under the piece that it cut. Without this, that would be
//! every crate in an open field. A *cell* is a baked sector or such a half, and has a list of the volumes that meet it. It
//! is halved for just as long as it is crowded, so the pieces still depend only on the volumes that are there.

use super::{Carver, Piece};
use crate::edit::plane::{Line, Point};
use crate::format::NONE;

/// A cell is crowded if it has more small volumes than this.
const MOST_IN_A_CELL: usize = 4;
/// A volume is small if the cell is this many times as long as it is. Halving would not part any others.
const SMALL: f64 = 1.5;
/// In place of a volume: what has cut a cell that is halved.
pub(super) const HALVED: u32 = NONE - 1;

impl Carver<'_> {
    /// Lists and cuts in a volume that comes after all those in a cell.
    pub(crate) fn add(&mut self, cell: u32, volume: u32) {
        self.volumes.list_in(cell, volume);
        if self.mesh.pieces[cell].cut_by == HALVED {
            self.halves_near(cell, volume).for_each(|half| self.add(half, volume));
        } else if self.is_crowded(cell) {
            self.cut_afresh(cell);
        } else {
            self.carve(cell, volume);
        }
    }

    /// Takes a volume out of a cell's list, and undoes its cuts.
    pub(crate) fn remove(&mut self, cell: u32, volume: u32) {
        self.volumes.unlist_in(cell, volume);
        if self.mesh.pieces[cell].cut_by != HALVED {
            self.undo(cell, volume);
        } else if self.is_crowded(cell) {
            self.halves_near(cell, volume).for_each(|half| self.remove(half, volume));
        } else {
            self.cut_afresh(cell);
        }
    }

    /// Cuts in all the volumes of a cell's list, in place of whatever was cut into it.
    pub(crate) fn cut_afresh(&mut self, cell: u32) {
        if !self.mesh.pieces[cell].is_leaf() {
            self.make_whole(cell);
        }
        if !self.is_crowded(cell) {
            return self.carve_later(cell, cell, 0);
        }
        for half in self.halve(cell) {
            for place in 0..self.volumes.near_sector(cell).len() {
                let volume = self.volumes.near_sector(cell)[place];
                if self.meets(half, volume) {
                    self.volumes.list_in(half, volume);
                }
            }
            self.cut_afresh(half);
        }
    }

    fn meets(&self, cell: u32, volume: u32) -> bool {
        self.mesh.pieces[cell].bounds.meets(&self.volumes.get(volume).footprint.bounds)
    }

    fn halves_near(&self, cell: u32, volume: u32) -> impl Iterator<Item = u32> + use<> {
        let first = self.mesh.pieces[cell].first_piece;
        [first, self.mesh.pieces[first].after]
            .map(|half| self.meets(half, volume).then_some(half))
            .into_iter()
            .flatten()
    }

    fn is_crowded(&self, cell: u32) -> bool {
        let near = self.volumes.near_sector(cell);
        let length = self.mesh.pieces[cell].bounds.longer_side();
        let is_small = |&&volume: &&u32| SMALL * self.volumes.get(volume).footprint.bounds.longer_side() <= length;
        near.len() > MOST_IN_A_CELL && near.iter().filter(is_small).nth(MOST_IN_A_CELL).is_some()
    }

    /// Cuts a leaf across the middle of its longer side.
    fn halve(&mut self, cell: u32) -> [u32; 2] {
        let parent = self.mesh.pieces[cell];
        let size = parent.bounds.high - parent.bounds.low;
        let normal = if size.x >= size.z { Point::new(1.0, 0.0) } else { Point::new(0.0, 1.0) };
        let [x, z] = parent.bounds.low.lerp(parent.bounds.high, 0.5).rounded();
        let line = Line { normal, offset: normal.dot(Point::of_ticks([x, z])) };

        let mut outlines = core::mem::take(&mut self.mesh.scratch.outlines);
        self.copy_outline(cell, &mut outlines.rest);
        let zone = self.names.hold_zone(parent.zone);
        let inner = self.begin_dividing(cell, HALVED, Piece::new(parent.baked_sector, zone));
        let outer = self.part_off(inner, parent.zone, &line, &mut outlines);
        self.mesh.pieces[cell].first_piece = outer;
        self.mesh.set_outline(inner, &outlines.rest);
        self.mesh.scratch.outlines = outlines;
        [outer, inner]
    }
}
