//! Distances from the landmarks to the portals of a patch, and how far a patch makes them overstate.
//!
//! Over ground that the map had, they are the old distances. Over new ground they grow from those. Where a new way joins
//! two places whose distances differ by more than its length, that gain is taken off every estimate.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use super::layer::Layer;
use super::plane::{Bounds, Point, ends_of};
use crate::SectorId;
use crate::format::{LANDMARKS, NONE, PortalRow, TICKS_PER_CELL};
use crate::map::Tables;

/// Baked distances are only this many cells from true, so a smaller gain is no new way.
const NOISE_CELLS: f64 = 4.0;
/// A point is on an old sector if it is within this many ticks of it.
const ON_SECTOR: f64 = 2.0;

/// One end of a portal, in one of its sectors.
#[derive(Clone, Copy)]
struct End {
    portal: usize,
    end: usize,
    at: Point,
}

impl Layer {
    /// Fills in the landmarks of a patch's portals, while the map still has its old ground.
    #[inline]
    pub(super) fn carry_landmarks(&mut self, file: &Tables<'_>, portals: &mut [PortalRow], kept: &[Option<u32>]) {
        if !self.has_landmarks {
            return;
        }
        let mut ends_in = vec![Vec::new(); file.sectors.len()];
        let mut is_old = vec![[false; 2]; portals.len()];
        let mut roots = Vec::new();
        for (number, (portal, &kept)) in portals.iter_mut().zip(kept).enumerate() {
            let sides = portal.leap.spans.map(ends_of);
            let sectors = portal.leap.sectors;
            for end in 0..2 {
                // A row is for where a portal is left, and both sides of a border are there.
                let at = sides[1][end];
                let own = kept.filter(|_| sectors[1] == NONE || portal.border().is_some());
                let old = own.or_else(|| self.root_under(file, SectorId(sectors[1]), at, &mut roots));
                is_old[number][end] = old.is_some();
                portal.landmarks.ends[end] = old.map_or([i16::MAX; LANDMARKS], |root| self.distances(root, at));
                for side in (0..2).filter(|&side| sectors[side] != NONE) {
                    ends_in[sectors[side] as usize].push(End { portal: number, end, at: sides[side][end] });
                }
            }
        }
        spread(portals, &ends_in, &is_old, self.units_in_tick());
    }

    #[inline]
    fn units_in_tick(&self) -> f64 {
        f64::from(self.store.map().tick / self.store.map().meta.landmark_unit)
    }

    /// The baked sector that has the same ground as one of a file, at a point.
    #[inline]
    fn root_under(&self, file: &Tables<'_>, sector: SectorId, at: Point, roots: &mut Vec<u32>) -> Option<u32> {
        let map = self.store.map();
        let local = at.local(map.tick);
        let height = file.ground(sector).height(local);
        self.find_roots(&Bounds::of(&[at]).grown(ON_SECTOR), roots);
        roots.iter().copied().find(|&root| {
            let ground = map.tables().ground(SectorId(root));
            ground.nearest(local).distance(local) <= ON_SECTOR as f32 * map.tick
                && (ground.height(local) - height).abs() <= map.meta.step
        })
    }

    /// Works out again the most that crossing a baked sector gains on each landmark. A way crosses it only once.
    #[inline]
    pub(super) fn measure_gain(&mut self, root: u32) {
        if !self.has_landmarks {
            return;
        }
        let scale = self.units_in_tick();
        let mut ends = Vec::new();
        for PortalRow { leap, landmarks, .. } in self.portals_of(&[root]) {
            // A jump's row is for its landing, which is up to its cost further on.
            let cost = if leap.name == NONE { f64::from(leap.cost / self.store.map().tick) } else { 0.0 };
            let side = usize::from(leap.sectors[1] == root);
            let doubt = if side == 0 { cost } else { 0.0 };
            ends.extend(ends_of(leap.spans[side]).into_iter().zip(landmarks.ends).map(|(at, row)| (at, doubt, row)));
        }
        let mut gain = [0; LANDMARKS];
        for (place, &(at, doubt, row)) in ends.iter().enumerate() {
            for &(other_at, other_doubt, other) in &ends[..place] {
                let ticks = (at - other_at).length() + doubt + other_doubt + NOISE_CELLS * f64::from(TICKS_PER_CELL);
                let apart = (ticks * scale + 2.0) as i16;
                for n in 0..LANDMARKS {
                    gain[n] = row[n].saturating_sub(other[n]).saturating_abs().saturating_sub(apart).max(gain[n]);
                }
            }
        }
        let old = core::mem::replace(&mut self.roots[root as usize].gain, gain);
        self.count_short_cut(old, -1);
        self.count_short_cut(gain, 1);
    }
}

/// Lowers the distances of the ends that are not old, until none is more than a walk across a sector from another.
#[inline]
fn spread(portals: &mut [PortalRow], ends_in: &[Vec<End>], is_old: &[[bool; 2]], scale: f64) {
    let mut pending: VecDeque<usize> = (0..ends_in.len()).collect();
    let mut is_pending = vec![true; ends_in.len()];
    while let Some(sector) = pending.pop_front() {
        is_pending[sector] = false;
        for to in ends_in[sector].iter().filter(|end| !is_old[end.portal][end.end]) {
            let mut row = portals[to.portal].landmarks.ends[to.end];
            for from in &ends_in[sector] {
                let apart = ((to.at - from.at).length() * scale + 0.5) as i16;
                let known = portals[from.portal].landmarks.ends[from.end];
                row = core::array::from_fn(|n| row[n].min(known[n].saturating_add(apart)));
            }
            if core::mem::replace(&mut portals[to.portal].landmarks.ends[to.end], row) != row {
                let sectors = portals[to.portal].leap.sectors.into_iter().filter(|&next| next != NONE);
                pending.extend(
                    sectors.map(|next| next as usize).filter(|&next| !core::mem::replace(&mut is_pending[next], true)),
                );
            }
        }
    }
}
