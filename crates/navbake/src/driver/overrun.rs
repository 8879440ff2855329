//! Refuses a bake that would pass the limit on tiles, in a small share of the time that flooding them would take.
//!
//! It walks a single line of nodes from tile to tile. Wherever a line gets, the flood would too, so no bake that fits
//! is refused.

use std::collections::{BTreeSet, VecDeque};

use navcore::format::TILE_CELLS;

use super::tiles::{MOST_TILES, too_many};
use crate::BakeError;
use crate::flood::{CheckedTile, Context, Entry, TileIndex, Way};

/// Progress is reported after this many tiles.
const TILES_BETWEEN_REPORTS: usize = 1024;

pub(super) fn check(context: &Context<'_>, seeds: &[(TileIndex, Entry)]) -> Result<(), BakeError> {
    if context.tile_count() <= MOST_TILES as f64 {
        return Ok(());
    }
    let mut seen: BTreeSet<TileIndex> = seeds.iter().map(|&(index, _)| index).collect();
    let mut queue = VecDeque::from_iter(seeds.iter().copied());
    let mut count = 0;
    while let Some((index, start)) = queue.pop_front() {
        let mut tile = CheckedTile::new(context, index);
        for [x, z] in Way::ALL.map(Way::offset) {
            let next = [index[0] + x, index[1] + z];
            if !seen.contains(&next)
                && let Some(exit) = walk_to_seam(&mut tile, start, [x, z])?
            {
                seen.insert(next);
                queue.extend(exit.owners(index).filter(|&(owner, _)| owner == next));
            }
        }
        if seen.len() > MOST_TILES {
            return Err(too_many());
        }
        count += 1;
        if count % TILES_BETWEEN_REPORTS == 0 {
            context.settings.report("measuring the level", count as f64 * f64::from(context.tile_size()).powi(2));
            context.settings.check_cancelled()?;
        }
    }
    Ok(())
}

fn walk_to_seam(tile: &mut CheckedTile<'_>, mut at: Entry, way: [i32; 2]) -> Result<Option<Entry>, BakeError> {
    let is_inside =
        |at: &Entry| (0..2).all(|axis| way[axis] == 0 || (0..=TILE_CELLS).contains(&(at.cells[axis] + way[axis])));
    while is_inside(&at) {
        let Some(next) = tile.walk(&at, way)? else { return Ok(None) };
        at = next;
    }
    Ok(Some(at))
}
