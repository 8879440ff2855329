//! The obstacles and areas that are in one body's map, and which of them are near each baked sector and jump.

use alloc::vec::Vec;

use super::footprint::Footprint;
use super::plane::{Bounds, Line};
use super::pool::Lists;
use super::volume::Solid;
use crate::Map;
use crate::format::NONE;

/// A volume's number is that of its handle.
#[derive(Clone, Debug, Default)]
pub(super) struct PlacedVolumes {
    volumes: Vec<PlacedVolume>,
    /// How many have ever been placed.
    placings: u64,
    /// By volume: the lines round its footprint.
    lines: Lists<Line>,
    /// By baked sector, and by whole jump: the volumes whose bounds meet it, in their order.
    by_sector: Lists<u32>,
    by_jump: Lists<u32>,
    new_lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlacedVolume {
    /// An area's row of the names table, or `NONE` for an obstacle.
    pub name: u32,
    /// One that was put in or moved later has a greater order. It is 0 for one that is not in the map.
    pub order: u64,
    pub footprint: Footprint,
}

/// The baked sectors and the whole jumps that a volume's bounds meet.
#[derive(Clone, Debug, Default)]
pub(super) struct Overlap {
    pub sectors: Vec<u32>,
    pub jumps: Vec<u32>,
}

impl PlacedVolumes {
    pub(super) fn reserve(&mut self, sectors: usize, leaps: usize) {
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
        let meets = |volume: &PlacedVolume| volume.order != 0 && volume.footprint.bounds.meets(bounds);
        let mut found: Vec<u32> = (0..self.volumes.len() as u32).filter(|&volume| meets(self.get(volume))).collect();
        found.sort_unstable_by_key(|&volume| self.get(volume).order);
        found
    }

    /// Gives a volume its footprint, and the last place in the order. It must then be [listed](Self::list).
    pub(super) fn place(&mut self, volume: u32, name: u32, solid: &Solid, map: &Map<'_>) {
        self.placings += 1;
        let footprint = Footprint::new(solid, name == NONE, map, &mut self.new_lines);
        self.lines.set(volume, &self.new_lines);
        self.volumes.resize(self.volumes.len().max(volume as usize + 1), PlacedVolume::default());
        self.volumes[volume as usize] = PlacedVolume { name, order: self.placings, footprint };
    }

    /// Takes out a volume that is in no list, and whose cuts are undone.
    pub(super) fn remove(&mut self, volume: u32) {
        self.lines.clear(volume);
        self.volumes[volume as usize].order = 0;
    }

    /// Puts a volume last in the lists of what it overlaps.
    pub(super) fn list(&mut self, volume: u32, overlap: &Overlap) {
        overlap.sectors.iter().for_each(|&sector| self.by_sector.push(sector, volume));
        overlap.jumps.iter().for_each(|&jump| self.by_jump.push(jump, volume));
    }

    pub(super) fn unlist(&mut self, volume: u32, overlap: &Overlap) {
        overlap.sectors.iter().for_each(|&sector| self.by_sector.remove(sector, volume));
        overlap.jumps.iter().for_each(|&jump| self.by_jump.remove(jump, volume));
    }

    pub(super) fn forget_sector(&mut self, baked: u32) {
        self.by_sector.clear(baked);
    }

    pub(super) fn forget_jump(&mut self, leap: u32) {
        self.by_jump.clear(leap);
    }
}
