//! Shares work on tiles among the threads, and keeps only the latest checkers, so that memory stays flat.

use std::collections::{BTreeMap, VecDeque};

use rayon::prelude::*;

use crate::BakeError;
use crate::error::Refusal;
use crate::flood::{CheckedTile, Context, Entry, Footprint, TileIndex};

/// The most tiles in a bake, which is all that a file can list. With the default person that is 96 km² of ground.
pub(crate) const MOST_TILES: usize = 1 << 16;
/// The checkers that are kept between batches, where they may be prepared again. All of a small level's fit.
const KEPT_CHECKERS: usize = 48;
/// The tiles between two reports of progress. It is the same on any number of threads, as is all that is kept.
const BATCH: usize = 128;

pub(super) fn too_many() -> BakeError {
    Refusal::TooLarge { what: "tiles of 255 by 255 cells", limit: MOST_TILES as u64 }.into()
}

/// A tile that the bake has come to.
struct Slot<'a> {
    tile: CheckedTile<'a>,
    footprint: Footprint,
}

pub(super) struct Tiles<'a> {
    context: Context<'a>,
    slots: BTreeMap<TileIndex, Slot<'a>>,
    /// The tiles whose checkers are prepared and may be dropped, from the least recently used.
    prepared: VecDeque<TileIndex>,
    /// Roughly, the ground flooded so far, in cells.
    cells: usize,
}

impl<'a> Tiles<'a> {
    pub(super) fn new(context: Context<'a>) -> Self {
        Self { context, slots: BTreeMap::new(), prepared: VecDeque::new(), cells: 0 }
    }

    /// Whether the flood has been to a place of a tile.
    pub(super) fn holds(&self, index: TileIndex, entry: &Entry) -> bool {
        let climb = self.context.body.climb;
        self.slots.get(&index).is_some_and(|slot| slot.footprint.holds(entry.cells, entry.height, climb))
    }

    /// Says how far the bake has come. Fails if it is cancelled.
    pub(super) fn report(&self, stage: &'static str) -> Result<(), BakeError> {
        let Context { settings, body, .. } = self.context;
        settings.report(stage, self.cells as f64 * f64::from(body.cell).powi(2));
        settings.check_cancelled()
    }

    /// Puts some questions to one tile.
    pub(super) fn ask<T>(
        &mut self,
        index: TileIndex,
        questions: impl FnOnce(&mut CheckedTile<'a>) -> Result<T, BakeError>,
    ) -> Result<T, BakeError> {
        self.context.settings.check_cancelled()?;
        let mut slot = self.take(index)?;
        let answer = questions(&mut slot.tile);
        slot.tile.check_answers()?;
        self.put_back(slot);
        answer
    }

    /// Does a job on each of some tiles, in parallel. The results are in the order of the tiles.
    ///
    /// Fails if the bake is cancelled, or a checker gave a bad answer on the way.
    pub(super) fn each<J: Sync, T: Send>(
        &mut self,
        stage: &'static str,
        jobs: &BTreeMap<TileIndex, J>,
        work: impl Fn(&mut CheckedTile<'a>, &mut Footprint, &J) -> Result<T, BakeError> + Sync,
    ) -> Result<Vec<T>, BakeError> {
        let settings = self.context.settings;
        let threads = if settings.threads == 1 { 1 } else { rayon::current_num_threads() };
        let jobs: Vec<(&TileIndex, &J)> = jobs.iter().collect();
        let mut results = Vec::with_capacity(jobs.len());
        for batch in jobs.chunks(BATCH) {
            let mut slots: Vec<_> = batch
                .iter()
                .map(|&(&index, job)| Ok((self.take(index)?, Some(job))))
                .collect::<Result<_, BakeError>>()?;
            if slots.len() < threads {
                self.add_neighbours(&mut slots, threads);
            }
            let work = |(slot, job): &mut (Slot<'a>, Option<&J>)| {
                let Some(job) = job else {
                    slot.tile.checker();
                    return None;
                };
                let result = settings.check_cancelled().and_then(|()| work(&mut slot.tile, &mut slot.footprint, job));
                Some(slot.tile.check_answers().and(result))
            };
            // Gathering every result first makes the error the same on any number of threads.
            let done: Vec<_> = match threads {
                1 => slots.iter_mut().filter_map(work).collect(),
                _ => slots.par_iter_mut().with_max_len(1).filter_map(work).collect(),
            };
            for (slot, job) in slots {
                match job {
                    Some(_) => self.put_back(slot),
                    None => _ = self.slots.insert(slot.tile.index, slot),
                }
            }
            for result in done {
                results.push(result?);
            }
            self.report(stage)?;
        }
        Ok(results)
    }

    /// Gives idle threads the tiles round a batch to prepare, since the flood is likely to go there next.
    fn add_neighbours<J>(&mut self, slots: &mut Vec<(Slot<'a>, Option<J>)>, threads: usize) {
        let [first, last] = self.context.tile_range();
        let around = |[x, z]: TileIndex| [[x + 1, z], [x, z + 1], [x - 1, z], [x, z - 1]];
        let near: Vec<TileIndex> = slots.iter().flat_map(|(slot, _)| around(slot.tile.index)).collect();
        let has_room = self.slots.len() < KEPT_CHECKERS;
        for index in near.into_iter().filter(|_| has_room) {
            let is_new = !self.slots.contains_key(&index) && slots.iter().all(|(slot, _)| slot.tile.index != index);
            let is_in_level = (0..2).all(|axis| (first[axis]..=last[axis]).contains(&index[axis]));
            if is_new && is_in_level && slots.len() < 2 * threads {
                slots.push((
                    Slot { tile: CheckedTile::new(&self.context, index), footprint: Footprint::default() },
                    None,
                ));
            }
        }
    }

    fn take(&mut self, index: TileIndex) -> Result<Slot<'a>, BakeError> {
        if let Some(slot) = self.slots.remove(&index) {
            self.prepared.retain(|&other| other != index);
            self.cells -= slot.footprint.cells();
            return Ok(slot);
        }
        if self.slots.len() >= MOST_TILES {
            return Err(too_many());
        }
        if index.iter().any(|along| along.unsigned_abs() >= i16::MAX as u32) {
            return Err(Refusal::TooLarge { what: "tiles from the first seed", limit: i16::MAX as u64 }.into());
        }
        Ok(Slot { tile: CheckedTile::new(&self.context, index), footprint: Footprint::default() })
    }

    fn put_back(&mut self, slot: Slot<'a>) {
        let index = slot.tile.index;
        if slot.tile.is_prepared() {
            self.prepared.push_back(index);
        }
        self.cells += slot.footprint.cells();
        self.slots.insert(index, slot);
        if self.prepared.len() > KEPT_CHECKERS
            && let Some(oldest) = self.prepared.pop_front().and_then(|index| self.slots.get_mut(&index))
        {
            oldest.tile.release();
        }
    }
}
