//! One tile's checker and the sectors around it, both in that tile's coordinates.

use navcore::format::{TICKS_PER_CELL, TILE_TICKS};
use rapier3d::parry::glamx::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::flood::FloodTile;
use crate::network::Network;
use crate::sectors::TRIM;
use crate::{Agent, Body, Sweep};

/// What leaving the ground adds to a jump's cost, in agent heights.
const EFFORT: f32 = 0.5;
/// A jump is left out unless it saves this many agent heights of walking.
const WORTHWHILE: f32 = 1.5;

pub(super) struct Site<'s, 'a> {
    pub tile: &'s mut FloodTile<'a>,
    pub network: &'s Network,
    pub agent: &'s Agent,
    pub body: Body,
    corner: DVec2,
    /// The length of a tick.
    tick: f64,
}

/// A point of a sector, at its stored height.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub sector: usize,
    /// From the map's origin.
    pub ticks: DVec2,
    pub feet: Vec3,
}

impl<'s, 'a> Site<'s, 'a> {
    pub(super) fn new(tile: &'s mut FloodTile<'a>, network: &'s Network, agent: &'s Agent) -> Self {
        let (body, corner) = (*tile.tile.body(), (IVec2::from(tile.index) * TILE_TICKS).as_dvec2());
        Self { tile, network, agent, body, corner, tick: f64::from(body.cell) / f64::from(TICKS_PER_CELL) }
    }

    pub(super) fn in_ticks(&self, length: f32) -> f64 {
        f64::from(length) / self.tick
    }

    pub(super) fn spot(&self, sector: usize, ticks: DVec2) -> Spot {
        let at = ((ticks - self.corner) * self.tick).as_vec2();
        Spot { sector, ticks, feet: Vec3::new(at.x, self.network.sectors[sector].height(ticks), at.y) }
    }

    /// The place in a sector that stands for ground at `at`, near `height`. It is on whole ticks, as a file needs.
    pub(super) fn locate(&self, at: Vec2, height: f32) -> Option<Spot> {
        let (ticks, reach) = (self.corner + at.as_dvec2() / self.tick, f64::from((TRIM + 1.0) * TICKS_PER_CELL as f32));
        let (sector, near) = self.network.nearest(ticks, reach, height, self.body.height / 2.0)?;
        Some(self.spot(sector, near.round()))
    }

    pub(super) fn is_clear(&mut self, [from, to]: [Vec3; 2], radius: f32, [bottom, top]: [f32; 2]) -> bool {
        let [from, to] = [from, to].map(|feet| (feet + Vec3::Y * bottom).into());
        self.tile.checker().is_clear(&Sweep::new(from, to, radius, top - bottom))
    }

    /// What a jump costs, as a walking distance. It is always more than walking as far.
    pub(super) fn cost(&self, [from, to]: [Vec3; 2]) -> f32 {
        from.xz().distance(to.xz()) + (to.y - from.y).max(0.0) + EFFORT * self.body.height
    }

    /// Whether walking round is about as good as a jump.
    pub(super) fn is_needless(&self, from: Spot, to: Spot) -> bool {
        let limit = self.in_ticks(self.cost([from.feet, to.feet]) + WORTHWHILE * self.body.height);
        self.network.is_walk_within((from.sector, from.ticks), (to.sector, to.ticks), limit)
    }
}
