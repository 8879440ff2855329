//! Floods the level from the seeds, tile by tile.
//!
//! Tiles work in rounds, and pass each other entries only between rounds, in a fixed order. The result is therefore
//! the same on any number of threads.

mod grid;
mod seeds;
mod tile;

use std::collections::BTreeMap;

use navcore::format::{Frame, TILE_CELLS};
use rayon::prelude::*;

pub(crate) use grid::{Grid, Node, Way, flag};
pub(crate) use tile::{Entry, FloodTile};

use crate::error::Refusal;
use crate::{BakeError, Body, Settings, StepChecker, Tile};

/// The most tiles in a bake. With the default person that is 48 km² of ground.
pub(crate) const MOST_TILES: usize = 1 << 15;
/// The most nodes in a bake, which take about 6 GB. With the default person that is 11 km² of uneven ground.
const MOST_NODES: usize = 500_000_000;

/// The ground reached so far. Its coordinates are the map's: Y is up, and the origin is a corner of a tile.
pub(crate) struct Flood<'a> {
    checker: &'a dyn StepChecker,
    pub settings: &'a Settings,
    pub body: Body,
    pub frame: Frame,
    pub tiles: Vec<FloodTile<'a>>,
    /// Each tile's place in `tiles`.
    places: BTreeMap<[i32; 2], usize>,
    /// The tiles that have entries waiting.
    waiting: Vec<usize>,
    nodes: usize,
    plains: usize,
}

impl<'a> Flood<'a> {
    pub(crate) fn new(checker: &'a dyn StepChecker, settings: &'a Settings) -> Result<Self, BakeError> {
        let bounds = checker.bounds();
        bounds.iter().try_for_each(|&corner| BakeError::check_point("the level's corner", corner))?;
        let body = Body::new(settings);
        let frame = seeds::frame(bounds, settings, body.cell);
        let (tiles, places, waiting) = (Vec::new(), BTreeMap::new(), Vec::new());
        Ok(Self { checker, settings, body, frame, tiles, places, waiting, nodes: 0, plains: 0 })
    }

    /// The length of a tile's side.
    pub(crate) fn tile_size(&self) -> f32 {
        TILE_CELLS as f32 * self.body.cell
    }

    /// The place in `tiles` of a tile, which is added if it is new.
    pub(crate) fn place(&mut self, index: [i32; 2]) -> Result<usize, BakeError> {
        if let Some(&place) = self.places.get(&index) {
            return Ok(place);
        }
        if self.tiles.len() == MOST_TILES {
            return Err(Refusal::TooLarge { what: "tiles of 255 by 255 cells", limit: MOST_TILES as u64 }.into());
        }
        if index.iter().any(|along| along.unsigned_abs() >= i16::MAX as u32) {
            return Err(Refusal::TooLarge { what: "tiles from the first seed", limit: i16::MAX as u64 }.into());
        }
        let tile = Tile::new(self.frame, index, self.body, self.body.snap().max(self.settings.agent.jump_reach()));
        self.places.insert(index, self.tiles.len());
        self.tiles.push(FloodTile::new(index, tile, self.checker, self.settings));
        Ok(self.tiles.len() - 1)
    }

    /// Queues a place that was found from the tile `from`, for each tile that it lies in and that has not had it.
    pub(crate) fn enter(&mut self, from: [i32; 2], entry: Entry) -> Result<(), BakeError> {
        for (shift, entry) in entry.owners() {
            let place = self.place([from[0] + shift[0], from[1] + shift[1]])?;
            let tile = &mut self.tiles[place];
            if !tile.holds(entry.cells, entry.height) {
                if tile.arriving.is_empty() {
                    self.waiting.push(place);
                }
                tile.arriving.push(entry);
            }
        }
        Ok(())
    }

    /// Floods all the ground that the queued entries lead to on foot. Returns whether there were any.
    pub(crate) fn spread(&mut self) -> Result<bool, BakeError> {
        let any = !self.waiting.is_empty();
        while !self.waiting.is_empty() {
            let mut round = std::mem::take(&mut self.waiting);
            round.sort_unstable();
            let growth = self.on_tiles(&round, |tile| {
                let before = (tile.node_count, tile.plains.len());
                tile.spread().map(|()| (tile.node_count - before.0, tile.plains.len() - before.1))
            })?;
            for (place, growth) in round.into_iter().zip(growth) {
                let (nodes, plains) = growth?;
                (self.nodes, self.plains) = (self.nodes + nodes, self.plains + plains);
                for entry in std::mem::take(&mut self.tiles[place].leaving) {
                    self.enter(self.tiles[place].index, entry)?;
                }
            }
            if self.nodes > MOST_NODES || self.plains > 4 * MOST_TILES {
                return Err(Refusal::TooLarge { what: "nodes", limit: MOST_NODES as u64 }.into());
            }
            self.settings.report("flooding", self.area());
        }
        Ok(any)
    }

    /// Fails if a checker gave a bad answer that no stage has reported yet.
    pub(crate) fn check_answers(&mut self) -> Result<(), BakeError> {
        self.tiles.iter_mut().try_for_each(FloodTile::check_answers)
    }

    /// Roughly, the ground flooded so far.
    pub(crate) fn area(&self) -> f64 {
        (self.nodes + self.plains * (TILE_CELLS * TILE_CELLS) as usize) as f64 * f64::from(self.body.cell).powi(2)
    }

    /// Runs `work` in parallel on each tile whose place is a key of `jobs`. The results are in the keys' order.
    pub(crate) fn on_tiles_with<J: Sync, T: Send>(
        &mut self,
        jobs: &BTreeMap<usize, J>,
        work: impl Fn(&mut FloodTile<'a>, &J) -> T + Sync,
    ) -> Result<Vec<T>, BakeError> {
        let by_index: BTreeMap<_, _> = jobs.iter().map(|(&place, job)| (self.tiles[place].index, job)).collect();
        self.on_tiles(&jobs.keys().copied().collect::<Vec<_>>(), |tile| work(tile, by_index[&tile.index]))
    }

    /// Runs `work` on some tiles in parallel. `places` must rise, and the results are in its order.
    ///
    /// Fails if the bake is cancelled, or a checker gave a bad answer on the way.
    pub(crate) fn on_tiles<T: Send>(
        &mut self,
        places: &[usize],
        work: impl Fn(&mut FloodTile<'a>) -> T + Sync,
    ) -> Result<Vec<T>, BakeError> {
        let (mut rest, mut next) = (self.tiles.iter_mut(), 0);
        let chosen = places.iter().filter_map(|&place| rest.nth(place - std::mem::replace(&mut next, place + 1)));
        let work = |tile: &mut FloodTile<'a>| {
            tile.settings.check_cancelled()?;
            let result = work(tile);
            tile.check_answers().map(|()| result)
        };
        if self.settings.threads == 1 {
            return chosen.map(work).collect();
        }
        // Gathering every result first makes the error the same on any number of threads.
        let results: Vec<_> = chosen.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(work).collect();
        results.into_iter().collect()
    }
}
