//! Asks the checker about the ground beside a sector, off the grid. Places are in ticks from the map's origin.

use std::f64::consts::SQRT_2;

use rapier3d::parry::glamx::DVec2;

use super::CELL;
use crate::sectors::{Sector, height_tolerance};
use crate::{Body, Footing, TileChecker};

/// In ticks: the furthest that room is looked for. The staircase of nodes is a cell deep, and a wall may bend.
const FURTHEST: f64 = 1.6 * CELL;
/// That is halved this many times, which measures the room to a twentieth of a cell.
const HALVINGS: u32 = 5;

pub(super) struct Prober<'a> {
    pub checker: &'a mut dyn TileChecker,
    pub body: &'a Body,
}

/// Where the body stands, in the tile's coordinates.
#[derive(Clone, Copy)]
struct Stand {
    feet: [f32; 3],
    /// Whether a step to another open place nearby needs no test.
    is_open: bool,
}

impl Prober<'_> {
    /// How many ticks the body can be moved one way from a place. It is less than a radius.
    pub(super) fn room(&mut self, sector: &Sector, at: DVec2, way: DVec2) -> f64 {
        let mut clear = 0.0;
        let mut blocked = FURTHEST.min(f64::from(self.body.radius / self.body.cell) * CELL);
        for _ in 0..HALVINGS {
            let middle = blocked.midpoint(clear);
            match self.stand(sector, at + way * middle) {
                Some(_) => clear = middle,
                None => blocked = middle,
            }
        }
        clear
    }

    /// Whether the body walks straight between two places. It is stood at most a cell's diagonal apart, which is as
    /// far as [`Body::clearance`] covers.
    pub(super) fn walks(&mut self, sector: &Sector, from: DVec2, to: DVec2) -> bool {
        let strides = (from.distance(to) / (SQRT_2 * CELL)).ceil();
        let Some(mut last) = self.stand(sector, from) else { return false };
        for stride in 1..=strides as u32 {
            let Some(next) = self.stand(sector, from.lerp(to, f64::from(stride) / strides)) else { return false };
            if !(last.is_open && next.is_open || self.checker.step(last.feet, next.feet)) {
                return false;
            }
            last = next;
        }
        true
    }

    /// Where the body stands at a place, if that is at the height which a sector would give there.
    fn stand(&mut self, sector: &Sector, at: DVec2) -> Option<Stand> {
        let place = ((at - sector.tile_corner().as_dvec2()) / CELL).as_vec2() * self.body.cell;
        let stored = sector.height(at);
        let footing = self.checker.stand([place.x, stored, place.y]);
        let (Footing::Open(height) | Footing::Ground(height)) = footing else { return None };
        let stand = Stand { feet: [place.x, height, place.y], is_open: matches!(footing, Footing::Open(_)) };
        ((height - stored).abs() <= height_tolerance(self.body)).then_some(stand)
    }
}
