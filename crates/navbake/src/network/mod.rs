//! The sectors and portals of a bake in progress, which the later stages add to and cut.

mod fill;
mod leap;
mod ticks;

use std::collections::{BTreeMap, BTreeSet};

use navcore::format::{TICKS_PER_CELL, TILE_TICKS};
use rapier3d::parry::glamx::{DVec2, IVec2};

pub(crate) use leap::{Leap, Motion};
pub(crate) use ticks::Ticks;

use crate::error::Refusal;
use crate::flood::Entry;
use crate::sectors::{Border, Sector, nearest_between};
use crate::{BakeError, Body};

/// The sectors made so far, and the portals between them.
#[derive(Default)]
pub(crate) struct Network {
    pub sectors: Vec<Sector>,
    pub borders: Vec<Border>,
    /// For each sector, its places in `borders`.
    pub borders_of: Vec<Vec<usize>>,
    pub leaps: Vec<Leap>,
    /// For each sector, the areas that it is in, rising.
    pub areas_of: Vec<Vec<usize>>,
    /// The sectors that an area has cut from larger ones.
    pub offcuts: BTreeSet<usize>,
    /// For each sector, the box round it.
    boxes: Vec<Extent>,
    /// For each tile, its sectors.
    by_tile: BTreeMap<[i32; 2], Vec<usize>>,
}

/// The box round a sector.
struct Extent {
    /// The least and greatest corner, in ticks.
    bounds: [DVec2; 2],
    heights: [f32; 2],
}

impl Network {
    /// Removes the newest sectors and borders. No leap or older border may lead to them.
    pub(crate) fn take(&mut self, first_sector: usize, first_border: usize) -> (Vec<Sector>, Vec<Border>) {
        let (sectors, borders) = (self.sectors.split_off(first_sector), self.borders.split_off(first_border));
        // Every list is in the order of adding, so each thing that is taken accounts for one entry at its end.
        sectors.iter().for_each(|sector| _ = self.by_tile.get_mut(&sector.tile).and_then(Vec::pop));
        borders.iter().flat_map(|border| border.sectors).for_each(|sector| _ = self.borders_of[sector].pop());
        self.borders_of.truncate(first_sector);
        self.boxes.truncate(first_sector);
        self.areas_of.truncate(first_sector);
        (sectors, borders)
    }

    pub(crate) fn add_sector(&mut self, sector: Sector) -> usize {
        let bounds = sector.bounds().map(|corner| corner.as_dvec2());
        self.by_tile.entry(sector.tile).or_default().push(self.sectors.len());
        self.boxes.push(Extent { bounds, heights: sector.heights() });
        self.sectors.push(sector);
        self.borders_of.push(Vec::new());
        self.areas_of.push(Vec::new());
        self.sectors.len() - 1
    }

    pub(crate) fn add_border(&mut self, border: Border) {
        border.sectors.iter().for_each(|&sector| self.borders_of[sector].push(self.borders.len()));
        self.borders.push(border);
    }

    /// The sectors that a walk leads to from a sector.
    pub(crate) fn neighbours(&self, sector: usize) -> impl Iterator<Item = usize> + '_ {
        self.borders_of[sector].iter().map(move |&border| self.borders[border].sectors.iter().sum::<usize>() - sector)
    }

    /// Whether a walk of about `limit` ticks or less already joins two points.
    ///
    /// It keeps out of the areas that neither point is in, since a game may close them.
    pub(crate) fn is_walk_within(&self, from: (usize, DVec2), to: (usize, DVec2), limit: f64) -> bool {
        let (mut open, mut seen) = (vec![(0.0, from.0, from.1)], Vec::new());
        while let Some(next) = (0..open.len()).min_by(|&a, &b| f64::total_cmp(&open[a].0, &open[b].0)) {
            let (length, sector, at) = open.swap_remove(next);
            if sector == to.0 {
                return true;
            }
            let is_shared = |area: &usize| [from.0, to.0].iter().any(|&end| self.areas_of[end].contains(area));
            if seen.contains(&sector) || !self.areas_of[sector].iter().all(is_shared) {
                continue;
            }
            seen.push(sector);
            for border in self.borders_of[sector].iter().map(|&border| &self.borders[border]) {
                let near = nearest_between(border.ends.map(|end| end.as_dvec2()), at);
                let length = length + at.distance(near);
                if length + near.distance(to.1) <= limit {
                    open.push((length, border.sectors[0] + border.sectors[1] - sector, near));
                }
            }
        }
        false
    }

    /// The sector and point that stand for the ground that the flood found at a game point.
    pub(crate) fn anchor(
        &self,
        what: &str,
        point: [f32; 3],
        (tile, entry): ([i32; 2], Entry),
        body: &Body,
    ) -> Result<(usize, DVec2), BakeError> {
        let at = (IVec2::from(tile) * TILE_TICKS + IVec2::from(entry.cells) * TICKS_PER_CELL).as_dvec2();
        let reach = f64::from(body.snap() / body.cell * TICKS_PER_CELL as f32);
        self.nearest(at, reach, entry.height, body.height / 2.0).ok_or_else(|| {
            let hint =
                "the agent has no room to walk there, or an area makes it unwalkable; move it to open ground".into();
            BakeError::from(Refusal::NoGround { what: what.into(), point, hint })
        })
    }

    /// The sectors whose bounds are within `reach` ticks of a point, on any floor.
    pub(crate) fn near(&self, at: DVec2, reach: f64) -> impl Iterator<Item = usize> + '_ {
        self.meeting([at - reach, at + reach])
    }

    /// The sectors whose bounds meet a rectangle, on any floor.
    pub(crate) fn meeting(&self, [least, most]: [DVec2; 2]) -> impl Iterator<Item = usize> + '_ {
        // A passage may stand a cell outside its tile.
        let spare = f64::from(TICKS_PER_CELL);
        let [first, last] = [least - spare, most + spare].map(|at| (at / f64::from(TILE_TICKS)).floor().as_ivec2());
        let tiles =
            (first.y..=last.y).flat_map(move |z| (first.x..=last.x).filter_map(move |x| self.by_tile.get(&[x, z])));
        tiles.flatten().copied().filter(move |&sector| self.meets(sector, [least, most]))
    }

    /// The sectors whose boxes meet a rectangle between two heights.
    pub(crate) fn in_box(&self, bounds: [DVec2; 2], [bottom, top]: [f32; 2]) -> impl Iterator<Item = usize> + '_ {
        self.meeting(bounds).filter(move |&sector| self.heights(sector)[0] <= top && self.heights(sector)[1] >= bottom)
    }

    /// Whether a sector's bounds meet a rectangle.
    pub(crate) fn meets(&self, sector: usize, [least, most]: [DVec2; 2]) -> bool {
        let [low, high] = self.boxes[sector].bounds;
        most.cmpge(low).all() && least.cmple(high).all()
    }

    /// The least and greatest height of a sector.
    pub(crate) fn heights(&self, sector: usize) -> [f32; 2] {
        self.boxes[sector].heights
    }

    /// Whether a sector comes within `reach` ticks of `at`, and is there within `rise` of `height`.
    pub(crate) fn is_near(&self, sector: usize, at: DVec2, reach: f64, height: f32, rise: f32) -> bool {
        let [lowest, highest] = self.heights(sector);
        self.meets(sector, [at - reach, at + reach]) && (lowest - rise..=highest + rise).contains(&height) && {
            let near = self.sectors[sector].nearest(at);
            near.distance_squared(at) <= reach * reach && (self.sectors[sector].height(near) - height).abs() <= rise
        }
    }

    /// The sectors that come within `reach` ticks of `at` and `rise` of `height`, each with its nearest point.
    pub(crate) fn within(&self, at: DVec2, reach: f64, height: f32, rise: f32) -> impl Iterator<Item = (usize, DVec2)> {
        let points = self.near(at, reach).map(move |sector| (sector, self.sectors[sector].nearest(at)));
        points.filter(move |&(sector, near)| {
            near.distance(at) <= reach && (self.sectors[sector].height(near) - height).abs() <= rise
        })
    }

    /// The nearest of what is [`within`](Self::within) reach.
    pub(crate) fn nearest(&self, at: DVec2, reach: f64, height: f32, rise: f32) -> Option<(usize, DVec2)> {
        self.within(at, reach, height, rise)
            .min_by(|a, b| a.1.distance_squared(at).total_cmp(&b.1.distance_squared(at)))
    }
}
