//! The geometry of one sector.

use super::Tables;
use crate::SectorId;
use crate::format::{Heights, Row, ShapeView, TICKS_PER_CELL, TILE_TICKS, TileRow};
use crate::geometry::{LocalPoint, Span, Vec2};
use crate::trusted::{Items, trusted};

/// A sector's outline and heights, in local coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    /// The tile's corner, in ticks.
    tile: [i32; 2],
    bounds: [[i16; 2]; 2],
    shape: ShapeView<'a>,
    base: f32,
    tick: f32,
}

impl<'a> Tables<'a> {
    /// A point of a sector, at the height of its ground. Most sectors are flat, and need nothing else decoded.
    #[inline(always)]
    pub(crate) fn lift(&self, sector: SectorId, point: Vec2) -> LocalPoint {
        let row = self.sector(sector);
        match ShapeView::is_flat_at(self.shapes, row.shape) {
            true => LocalPoint::new(point, row.base),
            false => self.lift_uneven(sector, point),
        }
    }

    #[inline(never)]
    fn lift_uneven(&self, sector: SectorId, point: Vec2) -> LocalPoint {
        self.ground(sector).lift(point)
    }

    #[inline(never)]
    pub(crate) fn ground(&self, sector: SectorId) -> Ground<'a> {
        self.ground_inlined(sector)
    }

    /// For the start of every query, where the call would be a twentieth of a short one.
    #[inline(always)]
    pub(crate) fn ground_inlined(&self, sector: SectorId) -> Ground<'a> {
        let row = self.sector(sector);
        let tile = TileRow::read(trusted(self.tiles.get(usize::from(row.tile))).as_slice());
        Ground {
            tile: [i32::from(tile.x) * TILE_TICKS, i32::from(tile.z) * TILE_TICKS],
            bounds: row.bounds,
            shape: ShapeView::read_any(self.shapes, row.shape).unwrap_or_default(),
            base: row.base,
            tick: self.tick,
        }
    }
}

impl<'a> Ground<'a> {
    #[inline]
    fn point_at(&self, [x, z]: [i16; 2]) -> Vec2 {
        Vec2::new((self.tile[0] + i32::from(x)) as f32 * self.tick, (self.tile[1] + i32::from(z)) as f32 * self.tick)
    }

    #[inline]
    pub(crate) fn corner_count(&self) -> usize {
        if self.shape.corners.is_empty() { 4 } else { self.shape.corners.len() }
    }

    #[inline]
    pub(crate) fn corner(&self, index: usize) -> Vec2 {
        self.point_at(self.local_corner(index))
    }

    #[inline]
    fn local_corner(&self, index: usize) -> [i16; 2] {
        let [low, high] = self.bounds;
        match self.shape.corners.get(index) {
            Some(corner) => Row::read(corner),
            None => [low, [high[0], low[1]], high, [low[0], high[1]]][index % 4],
        }
    }

    /// A corner in ticks from the map's origin.
    pub(crate) fn corner_ticks(&self, index: usize) -> [i32; 2] {
        let [x, z] = self.local_corner(index);
        [self.tile[0] + i32::from(x), self.tile[1] + i32::from(z)]
    }

    /// Its tile's corner, in ticks.
    pub(crate) fn tile(&self) -> [i32; 2] {
        self.tile
    }

    /// The height that its heights are measured from, and those heights unless it is flat.
    pub(crate) fn surface(&self) -> (f32, Option<Heights<'a>>) {
        (self.base, self.shape.heights().filter(|_| !self.shape.is_flat()))
    }

    /// The sides of the outline, each with the inside on its left.
    #[inline]
    pub(crate) fn sides(self) -> impl Iterator<Item = Span> + use<'a> {
        let mut from = self.corner(self.corner_count() - 1);
        (0..self.corner_count()).map(move |index| {
            let to = self.corner(index);
            Span::new(core::mem::replace(&mut from, to), to)
        })
    }

    /// The nearest point of the sector's bounds.
    #[inline]
    pub(crate) fn nearest_in_bounds(&self, point: Vec2) -> Vec2 {
        let low = self.point_at(self.bounds[0]);
        let high = self.point_at(self.bounds[1]);
        Vec2::new(point.x.max(low.x).min(high.x), point.z.max(low.z).min(high.z))
    }

    #[inline]
    pub(crate) fn bounds_meet(&self, [least, most]: [Vec2; 2]) -> bool {
        let low = self.point_at(self.bounds[0]);
        let high = self.point_at(self.bounds[1]);
        (most.x >= low.x) & (least.x <= high.x) & (most.z >= low.z) & (least.z <= high.z)
    }

    #[inline]
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        if !self.bounds_meet([point; 2]) {
            return false;
        }
        let Some(mut from) = self.shape.corners.last().map(|last| self.point_at(Row::read(last))) else { return true };
        self.shape.corners.iter().all(|corner| {
            let to = self.point_at(Row::read(corner));
            let from = core::mem::replace(&mut from, to);
            (to - from).cross(point - from) >= 0.0
        })
    }

    /// The nearest point of the sector: `point` itself if it is inside.
    pub(crate) fn nearest(&self, point: Vec2) -> Vec2 {
        if self.shape.corners.is_empty() || self.contains(point) {
            return self.nearest_in_bounds(point);
        }
        let mut best = (f32::INFINITY, self.corner(0));
        for side in self.sides() {
            let near = side.nearest(point);
            if (near - point).length_squared() < best.0 {
                best = ((near - point).length_squared(), near);
            }
        }
        best.1
    }

    /// The fraction of the way along `line` at which it leaves the sector grown by `slack`, and the side that it leaves by.
    #[inline]
    pub(crate) fn exit(&self, line: Span, slack: f32) -> (f32, Vec2) {
        let along = line.vector();
        let mut exit = (f32::INFINITY, Vec2::default());
        let mut limit = |point: Vec2, inward: Vec2| {
            let t = (inward.dot(line.from - point) + slack) / -inward.dot(along);
            if inward.dot(along) < 0.0 && t < exit.0 {
                exit = (t, inward);
            }
        };
        // The bounds close the ends of a sector that is a line, and blunt sharp corners.
        for (corner, sign) in self.bounds.into_iter().zip([1.0, -1.0]) {
            limit(self.point_at(corner), Vec2::new(sign, 0.0));
            limit(self.point_at(corner), Vec2::new(0.0, sign));
        }
        if !self.shape.corners.is_empty() {
            self.sides().for_each(|side| limit(side.from, side.vector().left().unit().unwrap_or_default()));
        }
        exit
    }

    /// The area seen from above.
    pub(crate) fn area(self) -> f32 {
        let first = self.corner(0);
        self.sides().map(|side| (side.from - first).cross(side.to - first)).sum::<f32>() / 2.0
    }

    #[inline]
    fn cells(&self, point: Vec2) -> [f32; 2] {
        let offset = point - self.point_at([0, 0]);
        let cell = self.tick * TICKS_PER_CELL as f32;
        [offset.x / cell, offset.z / cell]
    }

    #[inline]
    pub(crate) fn height(&self, point: Vec2) -> f32 {
        if self.shape.is_flat() { self.base } else { self.uneven_height(point) }
    }

    #[inline(never)]
    fn uneven_height(&self, point: Vec2) -> f32 {
        self.base + self.shape.height_at(self.cells(point))
    }

    #[inline]
    pub(crate) fn lift(&self, point: Vec2) -> LocalPoint {
        LocalPoint::new(point, self.height(point))
    }

    /// Calls `bend` with each fraction of the way along `walk`, in order, where the ground may change its slope.
    pub(crate) fn bends(&self, walk: Span, mut bend: impl FnMut(f32)) {
        let Some(Heights::Patch { knots, .. }) = self.shape.heights() else { return };
        let from = self.cells(walk.from);
        let to = self.cells(walk.to);
        // Of each axis: how many knots are behind the walk.
        let mut passed = [0; 2];
        let mut last = 0.0;
        loop {
            let next = [0, 1].map(|axis| next_knot(knots[axis], [from[axis], to[axis]], &mut passed[axis]));
            let t = next[0].min(next[1]);
            // Between knots the ground is a parabola along the walk, so its middle counts too.
            bend((last + t) / 2.0);
            if t == 1.0 {
                return;
            }
            bend(t);
            passed[usize::from(next[1] < next[0])] += 1;
            last = t;
        }
    }
}

/// The fraction of the way between two places on an axis at which a knot is next crossed, or 1.
#[inline(never)]
fn next_knot(knots: &[u8], [from, to]: [f32; 2], passed: &mut usize) -> f32 {
    while *passed < knots.len() {
        let knot = knots.item(if to > from { *passed } else { knots.len() - 1 - *passed });
        let t = (f32::from(*knot) - from) / (to - from);
        if t > 0.0 && t < 1.0 {
            return t;
        }
        *passed += 1;
    }
    1.0
}
