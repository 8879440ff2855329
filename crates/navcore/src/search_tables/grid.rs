//! An even grid over the map, which lists the sectors in each cell. It finds the sector under a point in a few steps.

use alloc::vec::Vec;

use super::graph::{Graph, GraphSector, Lists};
use crate::geometry::{LocalPoint, Vec2, sqrt};

/// The grid has about this many cells for each sector, and at most that many along a side.
const CELLS_PER_SECTOR: f32 = 8.0;
const MOST_ACROSS: f32 = 4096.0;
/// With more entries than this for each sector, as where many storeys overlap, the cells are made larger.
const MOST_ENTRIES_PER_SECTOR: usize = 40;

#[derive(Clone, Debug)]
pub(super) struct Grid {
    low: Vec2,
    cells_per_unit: f32,
    columns: u32,
    rows: u32,
    /// The larger sectors of each cell come first, since a point is more likely to be in one of those.
    cells: Lists<u16>,
    boxes: Vec<SectorBox>,
}

crate::saved!(Grid { low, cells_per_unit, columns, rows, cells, boxes });

/// The points that may be level with a sector: x, z and height, with a fourth lane so that they compare at once.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
struct SectorBox {
    low: [f32; 4],
    /// The fourth is the sector's height if it is a flat box, and otherwise infinity.
    high: [f32; 4],
}

crate::saved!(SectorBox { low, high });

impl Grid {
    /// A point is level with ground that is within `level` of its height. The graph has at most 65,536 sectors.
    pub(super) fn new(graph: &Graph, level: f32) -> Self {
        let mut sectors: Vec<_> =
            (0..=u16::MAX).zip(&graph.sectors).filter_map(|(id, it)| Some((id, (*it)?))).collect();
        let area = |[low, high]: [Vec2; 2]| (high.x - low.x) * (high.z - low.z);
        sectors.sort_by(|a, b| area(b.1.bounds).total_cmp(&area(a.1.bounds)));
        let bounds = sectors.iter().map(|(_, sector)| sector.bounds);
        let [low, high] = bounds.reduce(|a, b| [a[0].least(b[0]), a[1].greatest(b[1])]).unwrap_or_default();
        let finest = MOST_ACROSS / (low.distance(high) + level);
        let cells_per_unit = sqrt(CELLS_PER_SECTOR * sectors.len() as f32 / area([low, high])).min(finest);
        let boxes = graph.sectors.iter().map(|sector| sector.map_or_else(SectorBox::default, |it| it.to_box(level)));
        let mut grid =
            Self { low, cells_per_unit, columns: 0, rows: 0, cells: Lists::default(), boxes: boxes.collect() };
        let entries = |grid: &Self| sectors.iter().map(|(_, it)| grid.cells_of(it.bounds).len()).sum::<usize>();
        while entries(&grid) > MOST_ENTRIES_PER_SECTOR * sectors.len() {
            grid.cells_per_unit /= 2.0;
        }
        [grid.columns, grid.rows] = grid.cell_at(high).map(|last| last + 1);
        let entries = sectors.iter().flat_map(|&(id, it)| grid.cells_of(it.bounds).map(move |cell| (cell, id)));
        grid.cells = Lists::new((grid.columns * grid.rows) as usize, entries);
        grid
    }

    #[inline(always)]
    fn cell_at(&self, at: Vec2) -> [u32; 2] {
        let offset = (at - self.low) * self.cells_per_unit;
        [offset.x as u32, offset.z as u32]
    }

    fn cells_of(&self, bounds: [Vec2; 2]) -> impl ExactSizeIterator<Item = u32> + Clone + use<> {
        let [[west, north], [east, south]] = bounds.map(|corner| self.cell_at(corner));
        let width = east + 1 - west;
        let columns = self.columns;
        (0..width * (south + 1 - north)).map(move |place| (north + place / width) * columns + west + place % width)
    }

    /// Offers `test` each sector whose box holds a point, with its height if it is a flat box, until it gives an answer.
    #[inline(always)]
    pub(super) fn find<T>(&self, point: LocalPoint, mut test: impl FnMut(u32, Option<f32>) -> Option<T>) -> Option<T> {
        let [column, row] = self.cell_at(point.at);
        if column >= self.columns || row >= self.rows {
            return None;
        }
        let lanes = [point.at.x, point.at.z, point.height, f32::MIN];
        for &sector in self.cells.get(row * self.columns + column) {
            let SectorBox { low, high } = &self.boxes[usize::from(sector)];
            let is_inside =
                (0..4).fold(true, |all, lane| all & (lanes[lane] >= low[lane]) & (lanes[lane] <= high[lane]));
            if is_inside && let Some(found) = test(sector.into(), (high[3] < f32::INFINITY).then_some(high[3])) {
                return Some(found);
            }
        }
        None
    }

    pub(super) fn byte_len(&self) -> usize {
        self.cells.byte_len() + size_of_val(&self.boxes[..])
    }
}

impl GraphSector {
    fn to_box(self, level: f32) -> SectorBox {
        let Self { bounds: [low, high], heights: [bottom, top], .. } = self;
        let flat_height = if self.is_flat_box { bottom } else { f32::INFINITY };
        SectorBox { low: [low.x, low.z, bottom - level, f32::MIN], high: [high.x, high.z, top + level, flat_height] }
    }
}
