//! One tile's checker and the sectors around it, both in that tile's coordinates.

use navcore::format::{TICKS_PER_CELL, TILE_TICKS};
use rapier3d::parry::glamx::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::ability::Ability;
use crate::flood::CheckedTile;
use crate::network::Network;
use crate::{Body, Sweep};

/// What leaving the ground adds to a jump's cost, in agent heights.
const EFFORT: f32 = 0.5;
/// A jump is left out unless it saves this many agent heights of walking.
const WORTHWHILE: f32 = 1.5;
/// A run-up or a landing is followed through at most this many sectors.
const MOST_HOPS: usize = 6;

pub(super) struct Site<'s, 'a> {
    pub tile: &'s mut CheckedTile<'a>,
    pub network: &'s Network,
    pub ability: Ability,
    pub body: Body,
    /// The radius that arcs are swept with.
    pub girth: f32,
    corner: DVec2,
    /// The length of a tick.
    tick: f64,
    floors: Vec<f32>,
}

/// A point of a sector, at its stored height.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Foothold {
    pub sector: usize,
    /// From the map's origin.
    pub ticks: DVec2,
    pub feet: Vec3,
}

impl<'s, 'a> Site<'s, 'a> {
    pub(super) fn new(tile: &'s mut CheckedTile<'a>, network: &'s Network, girth: f32) -> Self {
        let body = *tile.tile.body();
        let agent = &tile.context.settings.agent;
        let corner = (IVec2::from(tile.index) * TILE_TICKS).as_dvec2();
        let tick = f64::from(body.cell) / f64::from(TICKS_PER_CELL);
        Self { tile, network, ability: Ability::new(agent, &body), body, girth, corner, tick, floors: Vec::new() }
    }

    /// Whether leaps are looked for from a place, which is in ticks from the map's origin.
    pub(super) fn is_scouted(&self, ticks: DVec2) -> bool {
        self.tile.context.scouted.is_none_or(|window| window.holds(ticks))
    }

    pub(super) fn in_ticks(&self, length: f32) -> f64 {
        f64::from(length) / self.tick
    }

    /// A place of the tile, in ticks from the map's origin.
    pub(super) fn ticks(&self, at: Vec2) -> DVec2 {
        self.corner + at.as_dvec2() / self.tick
    }

    /// A place in ticks from the map's origin, in the tile's coordinates.
    pub(super) fn local(&self, ticks: DVec2) -> Vec2 {
        ((ticks - self.corner) * self.tick).as_vec2()
    }

    pub(super) fn foothold(&self, sector: usize, ticks: DVec2) -> Foothold {
        let at = self.local(ticks);
        Foothold { sector, ticks, feet: Vec3::new(at.x, self.network.sectors[sector].height(ticks), at.y) }
    }

    /// The nearest place to `ticks` that a short walk from a sector leads to. It is on whole ticks, as a file needs.
    pub(super) fn walk_toward(&self, sector: usize, ticks: DVec2) -> Foothold {
        let nearest = |sector: usize| (sector, self.network.sectors[sector].nearest(ticks));
        let distance = |(_, at): &(usize, DVec2)| at.distance_squared(ticks);
        let mut best = nearest(sector);
        for _ in 0..MOST_HOPS {
            if best.1 == ticks {
                break;
            }
            match self.network.neighbours(best.0).map(nearest).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                Some(next) if distance(&next) < distance(&best) => best = next,
                _ => break,
            }
        }
        self.foothold(best.0, best.1.round())
    }

    /// The sectors that may be within a flight of a stretch, to or from heights between `low` and `high`.
    pub(super) fn sectors_near(&self, [from, to]: [DVec2; 2], [low, high]: [f32; 2]) -> Vec<usize> {
        let reach = self.in_ticks(self.ability.reach);
        let depth = self.ability.highest.max(-self.ability.lowest) + self.body.step;
        let heights = [low - depth, high + self.ability.highest + self.body.step];
        self.network.in_box([from.min(to) - reach, from.max(to) + reach], heights).collect()
    }

    /// The heights of the floors at a place, between two heights.
    pub(super) fn floors(&mut self, at: Vec2, window: [f32; 2]) -> &[f32] {
        self.tile.floors(at.into(), window, &mut self.floors);
        &self.floors
    }

    /// The true height of the ground at some feet. A stored height is near enough to walk by, but not to hold a limit to.
    pub(super) fn ground(&mut self, feet: Vec3) -> f32 {
        self.nearest_floor(feet).unwrap_or(feet.y)
    }

    /// The floor at a place that is nearest to its height, if the feet could move from the one to the other.
    pub(super) fn nearest_floor(&mut self, at: Vec3) -> Option<f32> {
        let body = self.body;
        let most = body.step.max(body.gradient * body.radius / 2.0);
        let near = self.floors(at.xz(), [at.y - most, at.y + most]).iter().copied();
        near.min_by(|a, b| (a - at.y).abs().total_cmp(&(b - at.y).abs()))
    }

    /// Whether a cylinder, between two heights above the feet, touches nothing as they move.
    pub(super) fn is_clear(&mut self, [from, to]: [Vec3; 2], radius: f32, [bottom, top]: [f32; 2]) -> bool {
        let [from, to] = [from, to].map(|feet| (feet + Vec3::Y * bottom).into());
        self.tile.checker().is_clear(&Sweep::new(from, to, radius, top - bottom))
    }

    /// What a jump costs, as a walking distance. It is always more than walking as far.
    pub(super) fn cost(&self, [from, to]: [Vec3; 2]) -> f32 {
        from.xz().distance(to.xz()) + (to.y - from.y).max(0.0) + EFFORT * self.body.height
    }

    /// Whether walking round is about as good as a jump.
    pub(super) fn is_needless(&self, [from, to]: [Foothold; 2]) -> bool {
        let limit = self.in_ticks(self.cost([from.feet, to.feet]) + WORTHWHILE * self.body.height);
        self.network.is_walk_within((from.sector, from.ticks), (to.sector, to.ticks), limit)
    }
}
