//! A region: the ground of one tile that some entries lead to, as a plain value.
//!
//! It is made from the checker of that tile alone, so it depends only on the geometry within the tile's margin.

use std::sync::atomic::{AtomicBool, Ordering};

use navcore::format::TILE_TICKS;

use crate::BakeError;
use crate::checker::Helper;
use crate::flood::{CheckedTile, Entry, Flood, Footprint};
use crate::network::Network;
use crate::portals::{match_openings, passages};
use crate::sectors::{self, Border, Narrows, Opening, Pieces, Sector};

/// Where a region's flood starts.
#[derive(Default)]
pub(crate) struct Starts {
    pub entries: Vec<Entry>,
    /// Whether it also starts on every floor of the tile.
    pub is_everywhere: bool,
}

impl Starts {
    /// Whether one of them may be on ground that is not yet flooded.
    fn has_any_but(&self, earlier: &Footprint, climb: f32) -> bool {
        self.is_everywhere || self.entries.iter().any(|entry| !earlier.holds(entry.cells, entry.height, climb))
    }
}

/// Its sectors are numbered from 0.
pub(crate) struct Region {
    pub sectors: Vec<Sector>,
    pub borders: Vec<Border>,
    /// The stretches of its sectors that lie open along the tile's seams.
    pub openings: Vec<Opening>,
    /// Its narrow ground that reaches a seam. That gets its passages once the tiles around are known.
    pub narrows: Narrows,
    /// Where the flood goes on, in the tiles around.
    pub exits: Vec<Entry>,
}

impl Region {
    /// Floods a tile, but for the ground of `earlier` regions. Also returns where this one has been.
    pub(crate) fn bake(
        tile: &mut CheckedTile<'_>,
        starts: &Starts,
        earlier: &Footprint,
    ) -> Result<(Self, Footprint), BakeError> {
        let (index, frame) = (tile.index, tile.tile);
        let helpers = if frame.is_parallel && starts.has_any_but(earlier, frame.body().climb) {
            helpers(tile)
        } else {
            Vec::new()
        };
        let mut flood = Flood::new(tile, earlier);
        with_helpers(helpers, || {
            starts.entries.iter().try_for_each(|entry| flood.spread(entry))?;
            if starts.is_everywhere { flood.spread_everywhere() } else { Ok(()) }
        })?;
        let (pieces, footprint) = sectors::collapse(&mut flood, index, &frame);
        let exits = flood.exits;
        if tile.is_prepared() {
            tile.checker().forget_pages();
        }
        Ok((Self::join(tile, pieces, exits)?, footprint))
    }

    /// Joins the sectors to each other, as far as one tile can.
    fn join(tile: &mut CheckedTile<'_>, mut pieces: Pieces, exits: Vec<Entry>) -> Result<Self, BakeError> {
        let body = tile.context.body;
        sectors::widen(&mut pieces, tile);
        let mut network = Network::default();
        pieces.sectors.into_iter().for_each(|sector| _ = network.add_sector(sector));
        let (openings, inner) = pieces.openings.into_iter().partition(is_on_seam);
        for border in match_openings(inner, &network.sectors, body.same_floor()) {
            network.add_border(border);
        }
        let mut narrows = Narrows::default();
        for graph in passages::components(&pieces.narrows, body.climb) {
            if graph.meets_seam() {
                graph.add_to(&mut narrows);
            } else {
                passages::thread(&mut network, graph, &body, &mut |_, [from, to]| Ok(tile.checker().step(from, to)))?;
            }
        }
        Ok(Self { sectors: network.sectors, borders: network.borders, openings, narrows, exits })
    }
}

/// One for each of the other threads.
fn helpers(tile: &mut CheckedTile<'_>) -> Vec<Helper> {
    (1..rayon::current_num_threads()).map_while(|_| tile.checker().helper()).collect()
}

/// Does a job, while any threads that are idle run the helpers.
fn with_helpers<T>(helpers: Vec<Helper>, job: impl FnOnce() -> T) -> T {
    if helpers.is_empty() {
        return job();
    }
    let is_done = &AtomicBool::new(false);
    rayon::in_place_scope(|scope| {
        for mut helper in helpers {
            scope.spawn(move |_| while !is_done.load(Ordering::Relaxed) && helper() {});
        }
        let result = job();
        is_done.store(true, Ordering::Relaxed);
        result
    })
}

fn is_on_seam(&Opening { ends: [from, to], .. }: &Opening) -> bool {
    (0..2).any(|axis| from[axis] == to[axis] && from[axis] % TILE_TICKS == 0)
}
