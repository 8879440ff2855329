//! A tile's triangles, sorted into square bins.

use std::ops::Range;

use rapier3d::parry::math::{Vec2, Vec3};

use super::facet::{Extent, Facet, plan};
use super::packed::{Packed, Packer, Wanted};
use crate::checker::page::bits;

/// A triangle whose box spans more bins than this both ways is put only in those that it really meets.
const FEW_BINS: usize = 2;
/// A list of more triangles than this is quicker to search by height than to scan.
const LONG: usize = 64;
/// With a list of more than this, a tile of small triangles also gets finer bins.
const DENSE: usize = 512;
/// The most of those along a side, which bounds their memory to 8 MB.
const MOST_FINE_BINS: f32 = 1024.0;

/// A whole number that sorts as a height does, and faster.
#[inline]
fn in_order(height: f32) -> i32 {
    let size = height.abs().to_bits() as i32;
    if height < 0.0 { -size } else { size }
}

/// A square grid, seen from above. What lies outside it counts as being in the nearest square.
#[derive(Clone, Copy, Debug)]
struct Squares {
    start: f32,
    width: f32,
    per_unit: f32,
    side: usize,
}

impl Squares {
    fn new([start, end]: [f32; 2], width: f32) -> Self {
        Self { start, width, per_unit: 1.0 / width, side: ((end - start) / width) as usize + 1 }
    }

    fn count(&self) -> usize {
        self.side * self.side
    }

    #[inline]
    fn line(&self, along: f32) -> usize {
        usize::from(((along - self.start) * self.per_unit) as u16).min(self.side - 1)
    }

    #[inline]
    fn centre(&self, column: usize, row: usize) -> Vec2 {
        (Vec2::new(column as i32 as f32, row as i32 as f32) + 0.5) * self.width + self.start
    }

    /// The columns and rows of the squares that a box meets.
    #[inline]
    fn lines(&self, low: Vec2, high: Vec2) -> [Range<usize>; 2] {
        [self.line(low.x)..self.line(high.x) + 1, self.line(low.y)..self.line(high.y) + 1]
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
    /// Each member's box.
    boxes: Vec<Packed>,
    /// For each member of a long list: its least height, and the greatest that it or any before it reaches.
    heights: Vec<[f32; 2]>,
}

impl Lists {
    /// Of the facets that are `chosen`.
    fn new(facets: &[Facet], chosen: impl Fn(&Facet) -> bool, squares: Squares, reach: f32) -> Self {
        let mut pairs = Vec::with_capacity(8 * facets.len());
        let mut starts = vec![0; 2 * squares.count() + 2];
        for (index, facet) in (0..).zip(facets).filter(|(_, facet)| chosen(facet)) {
            let [columns, rows] = squares.lines(plan(facet.extent.low) - reach, plan(facet.extent.high) + reach);
            let is_in_all = columns.len().min(rows.len()) <= FEW_BINS;
            for row in rows {
                for column in columns.clone() {
                    if is_in_all || facet.covers(squares.centre(column, row), squares.width / 2.0 + reach) {
                        let list = 2 * (row * squares.side + column) + usize::from(facet.is_floor);
                        starts[list + 2] += 1;
                        pairs.push((list as u32, index));
                    }
                }
            }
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
        Self { squares, reach, starts, members, boxes: Vec::new(), heights: Vec::new() }
    }

    fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize)
    }

    fn sort_by_height(&mut self, facets: &[Facet]) {
        let mut keys = Vec::new();
        self.heights = vec![[0.0; 2]; self.members.len()];
        for range in self.ranges().filter(|range| range.len() > LONG).collect::<Vec<_>>() {
            let list = &mut self.members[range.clone()];
            keys.clear();
            keys.extend(
                list.iter()
                    .map(|&member| i64::from(in_order(facets[member as usize].extent.low.y)) << 32 | i64::from(member)),
            );
            keys.sort_unstable();
            list.iter_mut().zip(&keys).for_each(|(member, &key)| *member = key as u32);
            let mut top = f32::MIN;
            for (slot, &member) in self.heights[range].iter_mut().zip(&*list) {
                top = top.max(facets[member as usize].extent.high.y);
                *slot = [facets[member as usize].extent.low.y, top];
            }
        }
    }

    /// The part of `members` that may lie between two heights, for one list.
    #[inline]
    fn part(&self, list: usize, [bottom, top]: [f32; 2]) -> Range<usize> {
        let whole = self.starts[list] as usize..self.starts[list + 1] as usize;
        if whole.len() <= LONG || self.heights.is_empty() {
            return whole;
        }
        let heights = &self.heights[whole.clone()];
        let first = heights.partition_point(|it| it[1] < bottom);
        whole.start + first..whole.start + first + heights[first..].partition_point(|it| it[0] <= top)
    }

    #[inline(always)]
    fn any(&self, extent: &Extent, wanted: Wanted, floors: bool, test: &mut impl FnMut(u32) -> bool) -> bool {
        // Each bin holds what is within reach of it, so the box's rim needs no bins of its own.
        let (low, high) = (plan(extent.low), plan(extent.high));
        let rim = ((high - low) / 2.0).min(Vec2::splat(self.reach));
        let first = low + rim;
        let [columns, rows] = self.squares.lines(first, (high - rim).max(first));
        for row in rows {
            for column in columns.clone() {
                let list = 2 * (row * self.squares.side + column) + usize::from(floors);
                let part = self.part(list, [extent.low.y, extent.high.y]);
                let in_a_word = u64::BITS as usize;
                for (boxes, members) in
                    self.boxes[part.clone()].chunks(in_a_word).zip(self.members[part].chunks(in_a_word))
                {
                    // Without a branch, since which boxes meet is hard to predict.
                    let met = boxes.iter().rev().fold(0, |met, &other| met << 1 | u64::from(wanted.meets(other)));
                    if bits(met).any(|place| test(members[place])) {
                        return true;
                    }
                }
            }
        }
        false
    }
}

/// Finds a tile's triangles by place. It may also give some that are only close, and give one more than once.
pub(super) struct Bins {
    all: Lists,
    /// Where triangles are far smaller than a bin: the small ones in fine bins, and the rest. These serve small boxes.
    by_size: Option<[Lists; 2]>,
    packer: Packer,
}

impl Bins {
    /// The bins are `width` wide, and cover a `range` along X and Z. Each also holds what is within `reach` of it.
    pub(super) fn new(facets: &[Facet], range: [f32; 2], width: f32, reach: f32) -> Self {
        let squares = Squares::new(range, width);
        let mut all = Lists::new(facets, |_| true, squares, reach);
        let longest = all.ranges().map(|range| range.len()).max().unwrap_or(0);
        if longest > 4 * LONG {
            all.sort_by_height(facets);
        }
        let parts = ((longest / LONG) as f32).sqrt().min(MOST_FINE_BINS / squares.side as f32).floor();
        let fine = Squares::new([range[0], range[0] + width * squares.side as f32], width / parts.max(1.0));
        let is_small = |facet: &Facet| plan(facet.extent.high - facet.extent.low).max_element() <= 2.0 * fine.width;
        let is_dense =
            longest > DENSE && parts > 1.0 && facets.iter().filter(|it| is_small(it)).count() > facets.len() / 2;
        let mut by_size = is_dense
            .then(|| [Lists::new(facets, is_small, fine, 0.0), Lists::new(facets, |it| !is_small(it), squares, reach)]);

        let heights = facets.iter().map(|facet| [facet.extent.low.y, facet.extent.high.y]);
        let [bottom, top] = heights.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let packer =
            Packer::new(Extent::around(Vec3::new(range[0], bottom, range[0]), Vec3::new(range[1], top, range[1])));
        let boxes: Vec<Packed> = facets.iter().map(|facet| packer.packed(&facet.extent)).collect();
        for lists in by_size.iter_mut().flatten().chain([&mut all]) {
            lists.boxes = lists.members.iter().map(|&member| boxes[member as usize]).collect();
        }
        Self { all, by_size, packer }
    }

    /// Whether a test holds for one of the floors, or else of the other triangles, whose boxes meet a box.
    #[inline(always)]
    pub(super) fn any(&self, extent: &Extent, floors: bool, mut test: impl FnMut(u32) -> bool) -> bool {
        let wanted = self.packer.wanted(extent);
        let is_small = || plan(extent.high - extent.low).max_element() <= 2.0 * self.all.reach;
        let lists = self.by_size.as_ref().filter(|_| is_small()).map_or(std::slice::from_ref(&self.all), |two| two);
        lists.iter().any(|lists| lists.any(extent, wanted, floors, &mut test))
    }

    #[inline(always)]
    pub(super) fn each(&self, extent: &Extent, floors: bool, mut visit: impl FnMut(u32)) {
        self.any(extent, floors, |index| {
            visit(index);
            false
        });
    }

    pub(super) fn gather(&self, extent: &Extent, floors: bool, found: &mut Vec<u32>) {
        found.clear();
        self.each(extent, floors, |index| found.push(index));
    }
}
