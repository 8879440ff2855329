//! A tile's triangles, sorted into square bins.

use std::ops::Range;

use rapier3d::parry::math::Vec2;

use super::facet::{Extent, Facet, plan};

/// A triangle whose box spans more bins than this is put only in those that it really meets.
const FEW_BINS: usize = 4;
/// A list of more triangles than this is quicker to search by height than to scan.
const LONG: usize = 48;
/// With a list of more than this, a tile of small triangles also gets finer bins.
const DENSE: usize = 512;
/// The most of those along a side, which bounds their memory to 8 MB.
const MOST_FINE_BINS: f32 = 1024.0;

/// A whole number that sorts as a height does, and faster.
#[inline]
pub(super) fn in_order(height: f32) -> i32 {
    let size = height.abs().to_bits() as i32;
    if height < 0.0 { -size } else { size }
}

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

    #[inline]
    pub(super) fn centre(&self, index: usize) -> Vec2 {
        let (index, side) = (index as u32, self.side as u32);
        (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) * self.width + self.start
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

/// Lists of the floors and of the other triangles that come within a fixed reach of each square.
struct Lists {
    squares: Squares,
    reach: f32,
    /// Where each list starts in `members`: two lists for each square.
    starts: Vec<u32>,
    /// A long list is sorted from the lowest up, so that other storeys are passed over.
    members: Vec<u32>,
    /// For each member of a long list: its least height, and the greatest that it or any before it reaches.
    heights: Vec<[f32; 2]>,
}

impl Lists {
    /// Of the facets that are `chosen`.
    fn new(facets: &[Facet], chosen: impl Fn(&Facet) -> bool, squares: Squares, reach: f32) -> Self {
        let mut pairs = Vec::with_capacity(2 * facets.len());
        let mut starts = vec![0; 2 * squares.count() + 2];
        for (index, facet) in (0..).zip(facets).filter(|(_, facet)| chosen(facet)) {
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
        Self { squares, reach, starts, members, heights: Vec::new() }
    }

    fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize)
    }

    fn sort_by_height(&mut self, extents: &[Extent]) {
        let mut keys = Vec::new();
        self.heights = vec![[0.0; 2]; self.members.len()];
        for range in self.ranges().filter(|range| range.len() > LONG).collect::<Vec<_>>() {
            let list = &mut self.members[range.clone()];
            keys.clear();
            keys.extend(
                list.iter()
                    .map(|&member| i64::from(in_order(extents[member as usize].low.y)) << 32 | i64::from(member)),
            );
            keys.sort_unstable();
            list.iter_mut().zip(&keys).for_each(|(member, &key)| *member = key as u32);
            let mut top = f32::MIN;
            for (slot, &member) in self.heights[range].iter_mut().zip(&*list) {
                top = top.max(extents[member as usize].high.y);
                *slot = [extents[member as usize].low.y, top];
            }
        }
    }

    /// The members of a square's list that may lie between two heights.
    #[inline]
    fn list(&self, square: usize, floors: bool, [bottom, top]: [f32; 2]) -> &[u32] {
        let list = 2 * square + usize::from(floors);
        let range = self.starts[list] as usize..self.starts[list + 1] as usize;
        if range.len() <= LONG || self.heights.is_empty() {
            return &self.members[range];
        }
        let heights = &self.heights[range.clone()];
        let first = heights.partition_point(|it| it[1] < bottom);
        &self.members[range][first..][..heights[first..].iter().take_while(|it| it[0] <= top).count()]
    }

    #[inline]
    fn gather(&self, extent: &Extent, floors: bool, extents: &[Extent], found: &mut Vec<u32>) {
        // Each bin holds what is within reach of it, so the box's rim needs no bins of its own.
        let (low, high) = (plan(extent.low), plan(extent.high));
        let rim = ((high - low) / 2.0).min(Vec2::splat(self.reach));
        self.squares.each(low + rim, (high - rim).max(low + rim), |square, _| {
            let list = self.list(square, floors, [extent.low.y, extent.high.y]);
            let mut end = found.len();
            found.resize(end + list.len(), 0);
            // Without a branch, since which boxes meet is hard to predict.
            for &index in list {
                found[end] = index;
                end += usize::from(extents[index as usize].meets(extent));
            }
            found.truncate(end);
        });
    }
}

/// Finds a tile's triangles by place.
pub(super) struct Bins {
    all: Lists,
    /// Where triangles are far smaller than a bin: the small ones in fine bins, and the rest. These serve small boxes.
    by_size: Option<[Lists; 2]>,
    /// The triangles' boxes, packed close for scanning.
    extents: Vec<Extent>,
}

impl Bins {
    pub(super) fn new(facets: &[Facet], squares: Squares, reach: f32) -> Self {
        let extents: Vec<Extent> = facets.iter().map(|facet| facet.extent).collect();
        let mut all = Lists::new(facets, |_| true, squares, reach);
        let longest = all.ranges().map(|range| range.len()).max().unwrap_or(0);
        if longest > 4 * LONG {
            all.sort_by_height(&extents);
        }
        let parts = ((longest / LONG) as f32).sqrt().min(MOST_FINE_BINS / squares.side as f32).floor();
        let fine = Squares::new(
            [squares.start, squares.start + squares.width * squares.side as f32],
            squares.width / parts.max(1.0),
        );
        let is_small = |facet: &Facet| plan(facet.extent.high - facet.extent.low).max_element() <= 2.0 * fine.width;
        let is_dense =
            longest > DENSE && parts > 1.0 && facets.iter().filter(|it| is_small(it)).count() > facets.len() / 2;
        let by_size = is_dense
            .then(|| [Lists::new(facets, is_small, fine, 0.0), Lists::new(facets, |it| !is_small(it), squares, reach)]);
        Self { all, by_size, extents }
    }

    /// The floors, or else the other triangles, that may be within reach of a point between two heights.
    #[inline]
    pub(super) fn at(&self, at: Vec2, floors: bool, heights: [f32; 2]) -> &[u32] {
        self.all.list(self.all.squares.index(at), floors, heights)
    }

    /// Calls `visit` with each floor whose box meets a point between two heights.
    #[inline]
    pub(super) fn each_floor_at(&self, at: Vec2, heights: [f32; 2], mut visit: impl FnMut(u32)) {
        let column = Extent::column(at, 0.0, heights);
        for lists in self.lists_for(&column) {
            for &index in lists.list(lists.squares.index(at), true, heights) {
                if self.extents[index as usize].meets(&column) {
                    visit(index);
                }
            }
        }
    }

    /// Lists the floors, or else the other triangles, whose boxes meet a box. Some may come twice.
    #[inline]
    pub(super) fn gather(&self, extent: &Extent, floors: bool, found: &mut Vec<u32>) {
        found.clear();
        self.lists_for(extent).iter().for_each(|lists| lists.gather(extent, floors, &self.extents, found));
    }

    /// The lists that are quickest for a box. Together they hold every triangle.
    #[inline]
    fn lists_for(&self, extent: &Extent) -> &[Lists] {
        let is_small = || plan(extent.high - extent.low).max_element() <= 2.0 * self.all.reach;
        self.by_size.as_ref().filter(|_| is_small()).map_or(std::slice::from_ref(&self.all), |two| two)
    }
}
