//! Merges the pieces that a window's sides have parted, so that a map does not crumble as it is rebaked.
//!
//! A piece is shared out among its neighbours across one side, if each of them stays convex.

use rapier3d::parry::glamx::IVec2;

use super::merged_sectors::{MergedSectors, Origin, Piece, between, outline, stretch_on};
use super::surface::merged;
use crate::flood::Window;
use crate::sectors::{Border, Sector, hull, nearest_between};

/// A corner within this many ticks of a straight side was made by rounding.
const ROUNDING: f64 = 0.75;

/// A side of the box round a piece: the low or the high `end` of an axis.
#[derive(Clone, Copy)]
struct Side {
    axis: usize,
    end: usize,
}

const SIDES: [Side; 4] =
    [Side { axis: 1, end: 0 }, Side { axis: 1, end: 1 }, Side { axis: 0, end: 0 }, Side { axis: 0, end: 1 }];

/// A piece across a side.
struct Neighbour {
    piece: usize,
    /// The least and greatest of its corners that are on the side's line.
    side: [IVec2; 2],
}

/// A neighbour that takes a slice of a piece.
struct Heir {
    piece: usize,
    /// Where its slice ends, along the side.
    until: i32,
    /// What it becomes.
    sector: Sector,
}

impl MergedSectors {
    /// Merges among the pieces that meet a window. A stored height may be out by `tolerance`.
    pub(super) fn merge(&mut self, window: Window, tolerance: f32) {
        let is_near =
            |piece: &Piece| piece.origin != Origin::Gone && window.meets(piece.sector.bounds().map(|at| at.as_dvec2()));
        let mut is_free: Vec<bool> = self.pieces.iter().map(is_near).collect();
        let mut pending: Vec<usize> = (0..self.pieces.len()).filter(|&piece| is_free[piece]).collect();
        // A plain merge of two is tried everywhere first, since it leaves the fewest long, thin pieces.
        for most_heirs in [1, usize::MAX] {
            let mut again = pending.clone();
            while let Some(piece) = again.pop() {
                let mut sides = SIDES.into_iter().filter(|_| is_free[piece]);
                let plan = sides.find_map(|side| {
                    let across = self.across(piece, side, &is_free).filter(|across| across.len() <= most_heirs)?;
                    Some((side.axis, self.heirs(piece, side, &across, tolerance)?))
                });
                let Some((axis, heirs)) = plan else { continue };
                self.share_out(piece, 1 - axis, &heirs);
                is_free[piece] = false;
                is_free.resize(self.pieces.len(), false);
                again.extend(heirs.iter().flat_map(|heir| self.neighbours(heir.piece).chain([heir.piece])));
            }
            pending.retain(|&piece| is_free[piece]);
        }
    }

    /// The neighbours across a side, in order along it, if there are some and all of them can be merged with the piece.
    fn across(&self, piece: usize, Side { axis, end }: Side, is_free: &[bool]) -> Option<Vec<Neighbour>> {
        let own = &self.pieces[piece];
        let at = own.sector.bounds()[end][axis];
        let on_side = own.borders.iter().filter(|&&border| self.borders[border].ends.iter().all(|end| end[axis] == at));
        let mut across = Vec::new();
        for other in on_side.map(|&border| self.beyond(piece, border)) {
            if !is_free[other] || !is_alike(own, &self.pieces[other]) {
                return None;
            }
            across.push(Neighbour { piece: other, side: stretch_on(&self.pieces[other].sector.corners, axis, at)? });
        }
        across.sort_by_key(|neighbour| neighbour.side[0][1 - axis]);
        // Each takes a slice that is as long as its own side, so together they must end where the piece does.
        let ends = [across.first()?.side[0], across.last()?.side[1]];
        (stretch_on(&own.sector.corners, axis, at)? == ends).then_some(across)
    }

    /// What the neighbours across a side become, if they can take the whole piece.
    fn heirs(&self, piece: usize, side: Side, across: &[Neighbour], tolerance: f32) -> Option<Vec<Heir>> {
        let own = &self.pieces[piece];
        let axis = side.axis;
        let at = own.sector.bounds()[side.end][axis];
        let whole = outline(&own.sector);
        // Most plans fail on their outlines, so every outline is tried before any heights, which cost far more.
        let mut plans = Vec::with_capacity(across.len());
        let mut from = i32::MIN;
        for (place, neighbour) in across.iter().enumerate() {
            let until = if place + 1 == across.len() { i32::MAX } else { neighbour.side[1][1 - axis] };
            let slice = between(&whole, 1 - axis, [from, until]);
            let rounded: Vec<IVec2> = slice.iter().map(|corner| corner.round().as_ivec2()).collect();
            let heir = &self.pieces[neighbour.piece].sector;
            let corners = union([&rounded, &heir.corners], axis, at, neighbour.side).filter(|_| slice.len() > 2)?;
            plans.push((neighbour.piece, until, slice, corners));
            from = until;
        }
        let with_heights = plans.into_iter().map(|(other, until, slice, corners)| {
            let slice = own.sector.part(&slice);
            let heir = &self.pieces[other].sector;
            // The newer heights count, so that errors cannot add up from one rebake to the next.
            let parts = if own.origin == Origin::New { [&slice, heir] } else { [heir, &slice] };
            Some(Heir { piece: other, until, sector: merged(parts, corners, axis, at, tolerance)? })
        });
        with_heights.collect()
    }

    fn share_out(&mut self, piece: usize, along: usize, heirs: &[Heir]) {
        let mut rest = Some(piece);
        for heir in heirs {
            let Some([Some(slice), after]) = rest.map(|rest| self.cut(rest, along, heir.until)) else { break };
            rest = after;
            self.absorb(heir, slice);
        }
    }

    fn absorb(&mut self, heir: &Heir, slice: usize) {
        let mut borders = self.take_borders(slice);
        borders.extend(self.take_borders(heir.piece));
        // Each is turned so that the heir is on its left, and then those that follow on are made one.
        let turned = borders.into_iter().map(|Border { ends: [from, to], sectors }| {
            match sectors.map(|own| if own == slice { heir.piece } else { own }) {
                [first, other] if first == heir.piece => Border { ends: [from, to], sectors: [first, other] },
                [other, second] => Border { ends: [to, from], sectors: [second, other] },
            }
        });
        let mut borders: Vec<Border> = turned.filter(|border| border.sectors[1] != heir.piece).collect();
        borders.sort_by_key(|Border { ends: [from, to], sectors }| {
            (sectors[1], from.as_dvec2().dot((to - from).signum().as_dvec2()) as i64)
        });
        borders.dedup_by(|next, last| {
            let goes_on = next.sectors == last.sectors && next.ends[0] == last.ends[1];
            last.ends[1] = if goes_on { next.ends[1] } else { last.ends[1] };
            goes_on
        });
        borders.into_iter().for_each(|border| self.add_border(border));
        let origin = std::mem::replace(&mut self.pieces[slice].origin, Origin::Gone);
        let own = &mut self.pieces[heir.piece];
        own.sector = heir.sector.clone();
        own.origin = if own.origin == Origin::New && origin == Origin::New { Origin::New } else { Origin::Altered };
    }
}

/// Whether two pieces are in one tile and one zone, and have width.
fn is_alike(a: &Piece, b: &Piece) -> bool {
    a.sector.tile == b.sector.tile && a.areas == b.areas && a.sector.corners.len().min(b.sector.corners.len()) > 2
}

/// The outline of two that share the whole of a `side` on a line, if it is convex.
fn union([a, b]: [&[IVec2]; 2], axis: usize, at: i32, side: [IVec2; 2]) -> Option<Vec<IVec2>> {
    if stretch_on(a, axis, at)? != side || side[0] == side[1] {
        return None;
    }
    let mut corners = hull([a, b].concat());
    for joint in side {
        let count = corners.len();
        let is_on = |[from, to]: [usize; 2]| {
            let side = [from, to].map(|corner| corners[corner % count].as_dvec2());
            nearest_between(side, joint.as_dvec2()).distance(joint.as_dvec2()) <= ROUNDING
        };
        match corners.iter().position(|&corner| corner == joint) {
            Some(corner) if count > 3 && is_on([corner + count - 1, corner + 1]) => _ = corners.remove(corner),
            Some(_) => {}
            None if (0..count).any(|corner| is_on([corner, corner + 1])) => {}
            None => return None,
        }
    }
    Some(corners).filter(|corners| corners.len() <= u8::MAX.into())
}
