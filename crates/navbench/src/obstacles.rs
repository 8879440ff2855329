//! What it costs to add and remove an obstacle, against DetourTileCache.

use std::collections::VecDeque;

use navcore::{ChangeId, LiveMaps};

use crate::block::{self, Block};
use crate::recast::{self, Layout, Partitioner, SMALL_TILES, TileCache};
use crate::row::{Key, Row};
use crate::subject::Subject;
use crate::table::Column::{Ours, Recast, Setup, Speed};
use crate::table::Table;
use crate::{Result, timing};

pub(crate) const TABLES: &[Table] = &[Table {
    title: "Obstacles",
    columns: &[
        ("Add, µs", Ours("add_us")),
        ("Detour", Recast("add_us")),
        ("Its set-up", Setup("add_us")),
        ("Speed", Speed("add_us")),
        ("99th percentile, µs", Ours("add_p99_us")),
        ("Detour", Recast("add_p99_us")),
        ("Its set-up", Setup("add_p99_us")),
        ("Speed", Speed("add_p99_us")),
        ("Remove, µs", Ours("remove_us")),
        ("Detour", Recast("remove_us")),
        ("Its set-up", Setup("remove_us")),
        ("Speed", Speed("remove_us")),
    ],
}];

const PLACES: usize = 400;
pub(crate) const AT_ONCE: usize = 100;
/// The contenders take turns this many times, and each keeps its best of each figure.
const ROUNDS: usize = 3;

/// A map that takes obstacles. It can be searched once a call returns.
pub(crate) trait Carver {
    fn add(&mut self, obstacle: &Block) -> Result<()>;
    fn remove_oldest(&mut self) -> Result<()>;
}

struct Live {
    maps: LiveMaps,
    added: VecDeque<ChangeId>,
}

impl Carver for Live {
    fn add(&mut self, obstacle: &Block) -> Result<()> {
        self.added.push_back(self.maps.add_obstacle(&obstacle.volume())?);
        Ok(())
    }

    fn remove_oldest(&mut self) -> Result<()> {
        Ok(self.maps.remove(self.added.pop_front().ok_or("there is no obstacle to remove")?)?)
    }
}

pub(crate) fn measure(subject: &Subject, row: &mut Row) -> Result<()> {
    let crates = block::crates(&subject.seeded, PLACES)?;
    let mut live = Live { maps: LiveMaps::new([navcore::Map::from_bytes(&subject.file)?])?, added: VecDeque::new() };
    let mut caches = promising_caches(subject, &crates, row);
    for _ in 0..ROUNDS {
        for (key, time) in Times::of(&mut live, &crates)?.figures() {
            row.set_ours(key, row.ours(key).map_or(time, |best| best.min(time)));
        }
        for (setup, cache) in &mut caches {
            for (key, time) in Times::of(cache, &crates)?.figures() {
                row.offer_recast(key, *setup, time);
            }
        }
    }
    Ok(())
}

/// A cache for each size of tile that works and may be the best. If there is none, the row is given the reason.
fn promising_caches(subject: &Subject, crates: &[Block], row: &mut Row) -> Vec<(recast::Setup, TileCache)> {
    let mut caches = Vec::new();
    let mut best = f64::INFINITY;
    let mut refusal = None;
    for side in SMALL_TILES {
        match try_cache(subject, crates, side) {
            Ok((time, cache)) => {
                // DetourTileCache has no other partitioner.
                caches.push((recast::Setup { partitioner: Partitioner::Layers, layout: Layout::Tiles(side) }, cache));
                best = best.min(time);
                if time > timing::HOPELESS * best {
                    break;
                }
            }
            Err(error) => refusal = Some(error.to_string()),
        }
    }
    if caches.is_empty() {
        row.reason = refusal;
    }
    caches
}

/// A cache with tiles of one size, and its median time to add a box.
fn try_cache(subject: &Subject, crates: &[Block], side: i32) -> Result<(f64, TileCache)> {
    let mut cache = TileCache::new(&subject.triangles, subject.case, side, crates)?;
    let times = Times::of(&mut cache, crates)?;
    // The boxes that are cut short are the slowest, so while they are fewer than half they leave the median as it is.
    if 2 * cache.cut_short() >= crates.len() {
        return Err("most obstacles touch more tiles than DetourTileCache rebuilds".into());
    }
    Ok((timing::median(&times.adding), cache))
}

/// The time of each call, in microseconds.
#[derive(Default)]
struct Times {
    adding: Vec<f64>,
    removing: Vec<f64>,
}

impl Times {
    /// Adds the boxes a batch at a time, and removes each batch in the order added.
    fn of(carver: &mut dyn Carver, crates: &[Block]) -> Result<Self> {
        let mut times = Self::default();
        for batch in crates.chunks(AT_ONCE) {
            for obstacle in batch {
                times.adding.push(timing::once(|| carver.add(obstacle))?.1 * 1e3);
            }
            for _ in batch {
                times.removing.push(timing::once(|| carver.remove_oldest())?.1 * 1e3);
            }
        }
        Ok(times)
    }

    fn figures(&self) -> [(Key, f64); 3] {
        [
            ("add_us", timing::median(&self.adding)),
            ("add_p99_us", timing::percentile(&self.adding, 99)),
            ("remove_us", timing::median(&self.removing)),
        ]
    }
}
