//! Floods tile after tile on all the threads, with the same result on any number.
//!
//! A tile is flooded in rounds, and its exits in one round are entries of its neighbours in the next. There is no
//! barrier between rounds. A tile starts one as soon as no unfinished work could still lead into it in time for that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use super::tiles::{Slot, Tiles, lock};
use crate::BakeError;
use crate::flood::{Entry, TileIndex};
use crate::region::{Region, Starts};

/// A round, and a tile that is flooded in it. Results are used in the order of these.
type Turn = (u32, TileIndex);

/// What a turn starts from.
#[derive(Default)]
struct Waiting {
    starts: Starts,
    /// The exits that lead into it, by the tile that they come from.
    arrivals: BTreeMap<TileIndex, Vec<Entry>>,
}

struct Rounds<'t, 'a> {
    tiles: &'t mut Tiles<'a>,
    waiting: BTreeMap<Turn, Waiting>,
    /// Those that wait, and those that are being flooded.
    unfinished: BTreeSet<Turn>,
    regions: BTreeMap<Turn, Region>,
    /// The earliest turn that has failed. No later one is started.
    failure: Option<(Turn, BakeError)>,
    /// How many more threads could be flooding a tile.
    spare_threads: usize,
}

/// A turn that a thread has taken.
struct Job<'a> {
    turn: Turn,
    slot: Slot<'a>,
    starts: Starts,
}

/// Floods all the ground that some starts lead to on foot.
pub(super) fn flood(tiles: &mut Tiles<'_>, starts: BTreeMap<TileIndex, Starts>) -> Result<Vec<Region>, BakeError> {
    let threads = tiles.threads();
    let first_round = |(tile, starts)| ((0, tile), Waiting { starts, ..Waiting::default() });
    let waiting: BTreeMap<Turn, Waiting> = starts.into_iter().map(first_round).collect();
    let unfinished = waiting.keys().copied().collect();
    let rounds = Rounds { tiles, waiting, unfinished, regions: BTreeMap::new(), failure: None, spare_threads: threads };
    let rounds = Mutex::new(rounds);
    if threads == 1 {
        let mut rounds = lock(&rounds);
        while let Some(mut job) = rounds.take_ready() {
            let outcome = job.run();
            rounds.finish(job, outcome);
        }
    } else {
        rayon::scope(|scope| start_ready(&rounds, scope));
    }
    let Rounds { regions, failure, .. } = rounds.into_inner().unwrap_or_else(PoisonError::into_inner);
    failure.map_or(Ok(regions.into_values().collect()), |(_, error)| Err(error))
}

fn start_ready<'scope, 'a: 'scope>(rounds: &'scope Mutex<Rounds<'_, 'a>>, scope: &rayon::Scope<'scope>) {
    let mut locked = lock(rounds);
    while let Some(mut job) = locked.take_ready() {
        scope.spawn(move |scope| {
            let outcome = job.run();
            lock(rounds).finish(job, outcome);
            start_ready(rounds, scope);
        });
    }
}

impl Job<'_> {
    fn run(&mut self) -> Result<Region, BakeError> {
        let Slot { tile, footprint, .. } = &mut self.slot;
        let outcome = Region::bake(tile, &self.starts, footprint);
        let (region, more) = tile.check_answers().and(outcome)?;
        footprint.add(more);
        Ok(region)
    }
}

impl<'a> Rounds<'_, 'a> {
    /// The flood passes at most one tile in each round, so only a turn that near can add to this one's entries.
    fn is_ready(&self, (round, [x, z]): Turn) -> bool {
        let first_round = self.unfinished.first().map_or(round, |&(first, _)| first);
        (first_round..round).all(|earlier| {
            let reach = (round - earlier) as i32;
            let mut near = self.unfinished.range((earlier, [x - reach, i32::MIN])..=(earlier, [x + reach, i32::MAX]));
            near.all(|(_, other)| (other[1] - z).abs() > reach)
        })
    }

    /// The earliest turn that can start, if a thread is free for it.
    fn take_ready(&mut self) -> Option<Job<'a>> {
        let is_wanted = |turn: &Turn| self.spare_threads > 0 && self.failure.as_ref().is_none_or(|it| *turn < it.0);
        let turn = self.waiting.keys().copied().take_while(is_wanted).find(|&turn| self.is_ready(turn))?;
        let Waiting { mut starts, arrivals } = self.waiting.remove(&turn)?;
        starts.entries.extend(arrivals.into_values().flatten());
        let slot = self.tiles.take(turn.1).map_err(|error| self.fail(turn, error)).ok()?;
        self.spare_threads -= 1;
        Some(Job { turn, slot, starts })
    }

    fn finish(&mut self, Job { turn, slot, .. }: Job<'a>, outcome: Result<Region, BakeError>) {
        self.tiles.put_back(slot);
        self.spare_threads += 1;
        self.unfinished.remove(&turn);
        let mut region = match outcome.and_then(|region| self.tiles.report("flooding").map(|()| region)) {
            Ok(region) => region,
            Err(error) => return self.fail(turn, error),
        };
        let (round, from) = turn;
        for (tile, entry) in std::mem::take(&mut region.exits).into_iter().flat_map(|exit| exit.owners(from)) {
            if tile != from && !self.tiles.holds(tile, &entry) {
                self.waiting.entry((round + 1, tile)).or_default().arrivals.entry(from).or_default().push(entry);
                self.unfinished.insert((round + 1, tile));
            }
        }
        self.regions.insert(turn, region);
    }

    fn fail(&mut self, turn: Turn, error: BakeError) {
        if self.failure.as_ref().is_none_or(|(earliest, _)| turn < *earliest) {
            self.failure = Some((turn, error));
        }
    }
}
