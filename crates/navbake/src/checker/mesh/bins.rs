//! A tile's triangles, sorted into square bins.

use rapier3d::parry::math::Vec2;

use super::facet::{Extent, Facet, plan};

/// A triangle whose box spans more bins than this is put only in those that it really meets.
const FEW_BINS: usize = 4;

/// A square grid, seen from above. What lies outside it counts as being in the nearest square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Squares {
    start: f32,
    pub width: f32,
    per_unit: f32,
    side: usize,
}

impl Squares {
    pub(super) fn new([start, end]: [f32; 2], width: f32) -> Self {
        Self { start, width, per_unit: 1.0 / width, side: ((end - start) / width) as usize + 1 }
    }

    pub(super) fn count(&self) -> usize {
        self.side * self.side
    }

    #[inline]
    fn line(&self, along: f32) -> usize {
        (((along - self.start) * self.per_unit) as u32 as usize).min(self.side - 1)
    }

    #[inline]
    pub(super) fn index(&self, at: Vec2) -> usize {
        self.line(at.y) * self.side + self.line(at.x)
    }

    pub(super) fn centre(&self, index: usize) -> Vec2 {
        (Vec2::new((index % self.side) as f32, (index / self.side) as f32) + 0.5) * self.width + self.start
    }

    /// Calls `visit` with each square that a box meets, and with how many there are.
    #[inline]
    fn each(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(usize, usize)) {
        let (columns, rows) = (self.line(low.x)..self.line(high.x) + 1, self.line(low.y)..self.line(high.y) + 1);
        let count = columns.len() * rows.len();
        for row in rows {
            columns.clone().for_each(|column| visit(row * self.side + column, count));
        }
    }
}

/// The floors and the other triangles that come within a fixed reach of each square.
pub(super) struct Bins {
    squares: Squares,
    reach: f32,
    /// Where each list starts in `members`: two lists for each square.
    starts: Vec<u32>,
    members: Vec<u32>,
    /// The triangles' boxes, packed close for scanning.
    extents: Vec<Extent>,
}

impl Bins {
    pub(super) fn new(facets: &[Facet], squares: Squares, reach: f32) -> Self {
        let mut pairs = Vec::with_capacity(2 * facets.len());
        let mut starts = vec![0; 2 * squares.count() + 2];
        for (index, facet) in (0..).zip(facets) {
            squares.each(plan(facet.extent.low) - reach, plan(facet.extent.high) + reach, |square, count| {
                if count <= FEW_BINS || facet.covers(squares.centre(square), squares.width / 2.0 + reach) {
                    let list = 2 * square + usize::from(facet.is_floor);
                    starts[list + 2] += 1;
                    pairs.push((list as u32, index));
                }
            });
        }
        for list in 1..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut members = vec![0; pairs.len()];
        for (list, index) in pairs {
            let next = &mut starts[list as usize + 1];
            members[*next as usize] = index;
            *next += 1;
        }
        Self { squares, reach, starts, members, extents: facets.iter().map(|facet| facet.extent).collect() }
    }

    #[inline]
    fn list(&self, square: usize, floors: bool) -> &[u32] {
        let list = 2 * square + usize::from(floors);
        &self.members[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// The floors, or else the other triangles, that may be within reach of a point.
    #[inline]
    pub(super) fn at(&self, at: Vec2, floors: bool) -> &[u32] {
        self.list(self.squares.index(at), floors)
    }

    /// Lists the floors, or else the other triangles, whose boxes meet a box. Some may come twice.
    #[inline]
    pub(super) fn gather(&self, extent: &Extent, floors: bool, found: &mut Vec<u32>) {
        // Each bin holds what is within reach of it, so the box's rim needs no bins of its own.
        let (low, high) = (plan(extent.low), plan(extent.high));
        let rim = ((high - low) / 2.0).min(Vec2::splat(self.reach));

        found.clear();
        self.squares.each(low + rim, (high - rim).max(low + rim), |square, _| {
            let list = self.list(square, floors);
            let mut end = found.len();
            found.resize(end + list.len(), 0);
            // Without a branch, since which boxes meet is hard to predict.
            for &index in list {
                found[end] = index;
                end += usize::from(self.extents[index as usize].meets(extent));
            }
            found.truncate(end);
        });
    }
}
