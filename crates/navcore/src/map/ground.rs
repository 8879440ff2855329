//! The geometry of one sector.

use super::Tables;
use super::profile::{AxisWalk, Profile};
use crate::SectorId;
use crate::format::{Heights, Row, ShapeView, TICKS_PER_CELL, TILE_TICKS, TileRow};
use crate::geometry::{LocalPoint, Span, Vec2};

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
        if ShapeView::is_flat_at(self.shapes, row.shape) {
            return LocalPoint::new(point, row.base);
        }
        self.ground(sector).lift(point)
    }

    #[inline(always)]
    pub(crate) fn ground(&self, sector: SectorId) -> Ground<'a> {
        let row = self.sector(sector);
        let tile = TileRow::read(&self.tiles[usize::from(row.tile)]);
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

    /// Its least and greatest corner.
    pub(crate) fn bounds(&self) -> [Vec2; 2] {
        self.bounds.map(|corner| self.point_at(corner))
    }

    /// Whether it is level and fills its bounds.
    pub(crate) fn is_flat_box(&self) -> bool {
        self.shape.is_flat() && self.shape.corners.is_empty()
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
        let mut nearest = self.corner(0);
        let mut least_squared = f32::INFINITY;
        for side in self.sides() {
            let on_side = side.nearest(point);
            let squared = (on_side - point).length_squared();
            if squared < least_squared {
                least_squared = squared;
                nearest = on_side;
            }
        }
        nearest
    }

    /// The fraction of the way along `line` at which it leaves the sector grown by `slack`, and the inward
    /// normal of the side that it leaves by.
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

    /// No part of it is below the first or above the second.
    pub(crate) fn height_range(&self) -> [f32; 2] {
        if let (base, Some(Heights::Patch { quantum, wide, samples, .. })) = self.surface() {
            let sample = |bytes: &[u8]| bytes.iter().rev().fold(0, |sample, &byte| sample << 8 | u32::from(byte));
            let highest = samples.chunks(1 + usize::from(wide)).map(sample).max().unwrap_or(0);
            return [base, base + highest as f32 * quantum];
        }
        let heights = self.sides().map(|side| self.height(side.from));
        heights.fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(height), high.max(height)])
    }

    /// The area seen from above.
    pub(crate) fn area(self) -> f32 {
        let first = self.corner(0);
        self.sides().map(|side| (side.from - first).cross(side.to - first)).sum::<f32>() / 2.0
    }

    /// A point in cells from the tile's corner, as a shape's heights take it.
    #[inline]
    fn cells(&self, point: Vec2) -> [f32; 2] {
        let offset = point - self.point_at([0, 0]);
        let cell = self.tick * TICKS_PER_CELL as f32;
        [offset.x / cell, offset.z / cell]
    }

    #[inline]
    pub(crate) fn height(&self, point: Vec2) -> f32 {
        if self.shape.is_flat() { self.base } else { self.base + self.shape.height_at(self.cells(point)) }
    }

    #[inline]
    pub(crate) fn lift(&self, point: Vec2) -> LocalPoint {
        LocalPoint::new(point, self.height(point))
    }

    /// Calls `bend` with each fraction of the way along `walk`, in order, where the ground may change its slope.
    pub(crate) fn bends(&self, walk: Span, mut bend: impl FnMut(f32)) {
        if let Some(mut profile) = self.profile(walk) {
            profile.bends(|t, _| bend(t));
        }
    }

    /// The heights along a walk, unless the sector is a plane.
    #[inline(always)]
    pub(crate) fn profile(&self, walk: Span) -> Option<Profile<'a>> {
        let Heights::Patch { knots, quantum, wide, samples } = self.shape.heights()? else { return None };
        let from = self.cells(walk.from);
        let to = self.cells(walk.to);
        let x = AxisWalk::new(knots[0], from[0], to[0]);
        let z = AxisWalk::new(knots[1], from[1], to[1]);
        Some(Profile { x, z, samples, is_wide: wide, quantum, base: self.base })
    }
}
