//! Shares work on tiles among the threads, and keeps only the latest checkers, so that memory stays flat.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::BakeError;
use crate::error::Refusal;
use crate::flood::{CheckedTile, Context, Entry, Footprint, TileIndex};

/// The most tiles in a bake, which is all that a file can list. With the default person that is 96 km² of ground.
pub(crate) const MOST_TILES: usize = 1 << 16;
/// The checkers that are kept while no thread has them. Others may be prepared again. All of a small level's fit.
const KEPT_CHECKERS: usize = 48;

pub(super) fn too_many() -> BakeError {
    Refusal::TooLarge { what: "tiles of 255 by 255 cells", limit: MOST_TILES as u64 }.into()
}

/// A panic in a step checker or a callback ends the bake by itself.
pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A tile that the bake has come to.
pub(super) struct Slot<'a> {
    pub tile: CheckedTile<'a>,
    pub footprint: Footprint,
    /// How much of the footprint is counted in [`Tiles::cells`].
    counted: usize,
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

    /// Whether the flood has been to a place of a tile. It says no of a tile that is lent.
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
        let mut slot = self.take(index)?;
        let answer = questions(&mut slot.tile);
        slot.tile.check_answers()?;
        self.put_back(slot);
        answer
    }

    /// How many tiles can be worked on at once.
    pub(super) fn threads(&self) -> usize {
        if self.context.settings.threads == 1 { 1 } else { rayon::current_num_threads() }
    }

    /// Does a job on each of some tiles, in parallel. The results are in the order of the tiles.
    ///
    /// Fails if the bake is cancelled, or a checker gave a bad answer on the way.
    pub(super) fn each<J: Sync, T: Send>(
        &mut self,
        stage: &'static str,
        jobs: &BTreeMap<TileIndex, J>,
        work: impl Fn(&mut CheckedTile<'a>, &J) -> Result<T, BakeError> + Sync,
    ) -> Result<Vec<T>, BakeError> {
        let threads = self.threads();
        let shared = Mutex::new(self);
        let work = |(&index, job): (&TileIndex, &J)| {
            let mut slot = lock(&shared).take(index)?;
            let result = work(&mut slot.tile, job);
            let result = slot.tile.check_answers().and(result);
            let mut tiles = lock(&shared);
            tiles.put_back(slot);
            tiles.report(stage).and(result)
        };
        if threads == 1 {
            return jobs.iter().map(work).collect();
        }
        // Gathering every result first makes the error the same on any number of threads.
        let results: Vec<_> = Vec::from_iter(jobs).into_par_iter().with_max_len(1).map(work).collect();
        results.into_iter().collect()
    }

    /// Lends a tile to one thread. Fails if the bake is cancelled, or has too many tiles.
    pub(super) fn take(&mut self, index: TileIndex) -> Result<Slot<'a>, BakeError> {
        self.context.settings.check_cancelled()?;
        if let Some(slot) = self.slots.remove(&index) {
            self.prepared.retain(|&other| other != index);
            return Ok(slot);
        }
        if self.slots.len() >= MOST_TILES {
            return Err(too_many());
        }
        if index.iter().any(|along| along.unsigned_abs() >= i16::MAX as u32) {
            return Err(Refusal::TooLarge { what: "tiles from the first seed", limit: i16::MAX as u64 }.into());
        }
        Ok(Slot { tile: CheckedTile::new(&self.context, index), footprint: Footprint::default(), counted: 0 })
    }

    pub(super) fn put_back(&mut self, mut slot: Slot<'a>) {
        let index = slot.tile.index;
        if slot.tile.is_prepared() {
            self.prepared.push_back(index);
        }
        self.cells += slot.footprint.cells() - slot.counted;
        slot.counted = slot.footprint.cells();
        self.slots.insert(index, slot);
        if self.prepared.len() > KEPT_CHECKERS
            && let Some(oldest) = self.prepared.pop_front().and_then(|index| self.slots.get_mut(&index))
        {
            oldest.tile.release();
        }
    }
}
