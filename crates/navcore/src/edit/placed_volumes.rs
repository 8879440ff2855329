//! The obstacles and areas that are in one body's map, and which of them are near each baked sector and jump.

use alloc::vec::Vec;

use super::footprint::Footprint;
use super::plane::{Bounds, Line};
use super::pool::Lists;
use super::volume::Solid;
use crate::Map;
use crate::format::{NONE, TILE_TICKS};
use crate::geometry::mix;

/// The lists that volumes are put in by place.
const BUCKETS: u32 = 1024;
/// The list after those, for the volumes that meet more than a few tiles.
const VAST: u32 = BUCKETS;
const FEW_TILES: u32 = 9;

/// A volume's number is that of its handle.
#[derive(Clone, Debug, Default)]
pub(super) struct PlacedVolumes {
    volumes: Vec<PlacedVolume>,
    /// How many have ever been placed.
    placings: u64,
    /// By volume: the lines round its footprint.
    lines: Lists<Line>,
    /// By baked sector or half of one, and by whole jump: the volumes whose bounds meet it, in their order.
    by_sector: Lists<u32>,
    by_jump: Lists<u32>,
    /// By a hash of each tile that they meet. This finds the volumes for ground that has yet to be loaded.
    by_place: Lists<u32>,
    new_lines: Vec<Line>,
}

crate::saved!(PlacedVolumes { volumes, placings, lines, by_sector, by_jump, by_place, .. });

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlacedVolume {
    /// An area's row of the names table, or `NONE` for an obstacle.
    pub name: u32,
    /// One that was put in or moved later has a greater order. It is 0 for one that is not in the map.
    pub order: u64,
    pub footprint: Footprint,
}

crate::saved!(PlacedVolume { name, order, footprint });

/// The baked sectors and the whole jumps that a volume's bounds meet.
#[derive(Clone, Debug, Default)]
pub(super) struct Overlap {
    pub sectors: Vec<u32>,
    pub jumps: Vec<u32>,
}

impl PlacedVolumes {
    pub(super) fn reserve(&mut self, sectors: usize, leaps: usize) {
        self.by_place.reserve(VAST as usize + 1);
        self.by_sector.reserve(sectors);
        self.by_jump.reserve(leaps);
    }

    pub(super) fn get(&self, volume: u32) -> &PlacedVolume {
        &self.volumes[volume as usize]
    }

    pub(super) fn lines(&self, volume: u32) -> &[Line] {
        self.lines.get(volume)
    }

    pub(super) fn near_sector(&self, baked: u32) -> &[u32] {
        self.by_sector.get(baked)
    }

    pub(super) fn near_jump(&self, leap: u32) -> &[u32] {
        self.by_jump.get(leap)
    }

    /// Those whose bounds meet a box, in their order.
    pub(super) fn meeting(&self, bounds: &Bounds) -> Vec<u32> {
        let tiles = Tiles::under(bounds);
        let mut found: Vec<u32> = if tiles.count > BUCKETS.into() {
            (0..self.volumes.len() as u32).filter(|&volume| self.get(volume).order != 0).collect()
        } else {
            let buckets = (0..tiles.count).map(|number| tiles.bucket(number)).chain([VAST]);
            buckets.flat_map(|bucket| self.by_place.get(bucket)).copied().collect()
        };
        found.retain(|&volume| self.get(volume).footprint.bounds.meets(bounds));
        found.sort_unstable_by_key(|&volume| self.get(volume).order);
        found.dedup();
        found
    }

    /// Gives a volume its footprint, and the last place in the order. It must then be listed by its sectors and jumps.
    pub(super) fn place(&mut self, volume: u32, name: u32, solid: &Solid, map: &Map<'_>) {
        self.placings += 1;
        let footprint = Footprint::new(solid, name == NONE, map, &mut self.new_lines);
        self.lines.set(volume, &self.new_lines);
        self.volumes.resize(self.volumes.len().max(volume as usize + 1), PlacedVolume::default());
        self.volumes[volume as usize] = PlacedVolume { name, order: self.placings, footprint };
        own_buckets(&footprint.bounds).for_each(|bucket| self.by_place.push(bucket, volume));
    }

    /// Takes out a volume that is in no list, and whose cuts are undone.
    pub(super) fn remove(&mut self, volume: u32) {
        own_buckets(&self.get(volume).footprint.bounds).for_each(|bucket| self.by_place.remove(bucket, volume));
        self.lines.clear(volume);
        self.volumes[volume as usize].order = 0;
    }

    /// Puts a volume last in the list of a [cell](super::mesh).
    pub(super) fn list_in(&mut self, cell: u32, volume: u32) {
        self.by_sector.push(cell, volume);
    }

    pub(super) fn unlist_in(&mut self, cell: u32, volume: u32) {
        self.by_sector.remove(cell, volume);
    }

    pub(super) fn list_by_jumps(&mut self, volume: u32, overlap: &Overlap) {
        overlap.jumps.iter().for_each(|&jump| self.by_jump.push(jump, volume));
    }

    pub(super) fn unlist_by_jumps(&mut self, volume: u32, overlap: &Overlap) {
        overlap.jumps.iter().for_each(|&jump| self.by_jump.remove(jump, volume));
    }

    pub(super) fn forget_sector(&mut self, baked: u32) {
        self.by_sector.clear(baked);
    }

    pub(super) fn forget_jump(&mut self, leap: u32) {
        self.by_jump.clear(leap);
    }
}

/// The tiles that a box meets.
#[derive(Clone, Copy)]
struct Tiles {
    first: [i32; 2],
    width: u64,
    count: u64,
}

impl Tiles {
    fn under(bounds: &Bounds) -> Self {
        let [first, last] =
            [bounds.low, bounds.high].map(|corner| corner.rounded().map(|ticks| ticks.div_euclid(TILE_TICKS)));
        let [width, depth] = [0, 1].map(|axis| (last[axis] - first[axis] + 1).max(0) as u64);
        Self { first, width, count: width * depth }
    }

    /// Tiles are numbered row by row.
    fn bucket(self, number: u64) -> u32 {
        let x = self.first[0] + (number % self.width) as i32;
        let z = self.first[1] + (number / self.width) as i32;
        (mix(mix(0, x as u64), z as u64) >> 32) as u32 % BUCKETS
    }
}

fn own_buckets(bounds: &Bounds) -> impl Iterator<Item = u32> + use<> {
    let tiles = Tiles::under(bounds);
    let is_vast = tiles.count > FEW_TILES.into();
    (0..if is_vast { 1 } else { tiles.count }).map(move |number| if is_vast { VAST } else { tiles.bucket(number) })
}
