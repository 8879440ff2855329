//! Groups the sectors of each chunk into clusters: ground of one zone that is joined on foot.

use std::collections::{BTreeMap, BTreeSet};

use navcore::ChunkId;
use navcore::format::{ClusterRow, Draft, DraftSector, TICKS_PER_CELL};

use crate::sectors::Sector;

/// A box that any other widens.
pub(super) const NOWHERE: [[f32; 3]; 2] = [[f32::MAX; 3], [f32::MIN; 3]];

pub(super) struct Clusters {
    pub of_sector: Vec<u32>,
    /// In the order of their chunks. Their nodes are not filled in.
    pub rows: Vec<ClusterRow>,
}

/// Disjoint sets of sectors.
struct Sets(Vec<u32>);

impl Sets {
    fn find(&mut self, mut sector: u32) -> u32 {
        while self.0[sector as usize] != sector {
            self.0[sector as usize] = self.0[self.0[sector as usize] as usize];
            sector = self.0[sector as usize];
        }
        sector
    }

    fn join(&mut self, pair: [u32; 2]) {
        let [a, b] = pair.map(|sector| self.find(sector));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

impl Clusters {
    /// `chunks` has that of each sector.
    pub(super) fn new(whole: &Draft, chunks: &[ChunkId]) -> Self {
        let kind = |sector: u32| (chunks[sector as usize], whole.sectors[sector as usize].zone);
        let is_alike = |&[a, b]: &[u32; 2]| kind(a) == kind(b);
        let sectors = 0..whole.sectors.len() as u32;
        let mut sets = Sets(sectors.clone().collect());
        let borders = whole.portals.iter().filter_map(|portal| Some(portal.border()?.sectors));
        borders.filter(is_alike).for_each(|pair| sets.join(pair));
        dead_ends(whole, &mut sets).into_iter().filter(is_alike).for_each(|pair| sets.join(pair));

        let mut firsts: Vec<u32> = sectors.clone().filter(|&sector| sets.find(sector) == sector).collect();
        firsts.sort_by_key(|&first| chunks[first as usize]);
        let numbers: BTreeMap<u32, u32> = firsts.iter().copied().zip(0..).collect();
        let of_sector: Vec<u32> = sectors.map(|sector| numbers[&sets.find(sector)]).collect();
        let row =
            |(chunk, zone): (ChunkId, u16)| ClusterRow { square: chunk.square(), zone, first_node: 0, bounds: NOWHERE };
        let mut rows: Vec<ClusterRow> = firsts.into_iter().map(kind).map(row).collect();
        for (sector, &cluster) in whole.sectors.iter().zip(&of_sector) {
            widen(&mut rows[cluster as usize].bounds, bounds(sector, whole.meta.cell));
        }
        Self { of_sector, rows }
    }
}

/// Each set that has portals to and from only one other, such as the top of a crate, with that other. No way passes through it.
fn dead_ends(whole: &Draft, sets: &mut Sets) -> Vec<[u32; 2]> {
    let mut ways = BTreeSet::new();
    for portal in &whole.portals {
        let [from, to] = portal.leap.sectors.map(|sector| sets.find(sector));
        ways.extend([[from, to]].into_iter().chain(portal.border().map(|_| [to, from])).filter(|_| from != to));
    }
    let mut pairs: Vec<[u32; 2]> = ways.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let dead_ends = pairs.chunk_by(|a, b| a[0] == b[0]).filter(|own| own.len() == 1).map(|own| own[0]);
    dead_ends.filter(|&[a, b]| ways.contains(&[a, b]) && ways.contains(&[b, a])).collect()
}

fn bounds(sector: &DraftSector, cell: f32) -> [[f32; 3]; 2] {
    let sector = Sector::of_draft(sector);
    let corners = sector.bounds().map(|corner| corner.as_vec2() * (cell / TICKS_PER_CELL as f32));
    let heights = sector.heights();
    [0, 1].map(|end| [corners[end].x, heights[end], corners[end].y])
}

pub(super) fn widen([low, high]: &mut [[f32; 3]; 2], [least, most]: [[f32; 3]; 2]) {
    for axis in 0..3 {
        low[axis] = low[axis].min(least[axis]);
        high[axis] = high[axis].max(most[axis]);
    }
}
