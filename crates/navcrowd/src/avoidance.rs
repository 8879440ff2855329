//! Picks a velocity that keeps a unit clear of its neighbours. It changes nothing.

use alloc::vec::Vec;

use navcore::geometry::Vec2;

use crate::Member;
use crate::disc::Disc;
use crate::headway::Headway;
use crate::orca::{self, Limit};

/// Units look this many seconds ahead.
pub(crate) const HORIZON: f32 = 1.0;
/// A unit with room round it keeps a velocity for up to this many seconds.
const REACTION: f32 = 0.2;
/// A unit that is held up bears this far to its right, so that two who meet head on pass.
const BEAR: f32 = 0.35;

/// The discs round one unit.
pub(crate) struct Neighbours<'a> {
    pub discs: &'a [Disc],
    /// The gap to each, and its place in `discs`, nearest first.
    pub near: &'a [(f32, u32)],
    /// The greatest speed of any disc.
    pub fastest: f32,
}

pub(crate) struct Choice {
    pub velocity: Vec2,
    /// The seconds until it must choose again, which is before anything could touch it.
    pub holds_for: f32,
    /// How many of the nearest may touch it in this step.
    pub touching: usize,
}

impl Neighbours<'_> {
    /// `limits` is scratch memory.
    pub(crate) fn avoid(
        &self,
        own: &Disc,
        member: &Member,
        headway: Headway,
        seconds: f32,
        limits: &mut Vec<Limit>,
    ) -> Choice {
        let speed = member.unit.speed;
        let others = self.near.iter().map(|&(_, other)| &self.discs[other as usize]);
        let heeded = others.filter(|other| !headway.is_pushing() || other.is_obstacle());
        limits.clear();
        limits.extend(heeded.filter_map(|other| orca::limit(own, other, HORIZON)));
        let bearing = if headway.held_up > 0.0 && !self.near.is_empty() { BEAR } else { 0.0 };
        // One that stepped past a take-off or a narrow mouth could go to and fro across it for ever.
        let wanted = (member.way - member.way.left() * bearing) * speed.min(member.straight / seconds);
        let room = self.near.first().map_or(f32::INFINITY, |&(gap, _)| gap / (speed + self.fastest));
        // Both may move, and either may be pushed as far again.
        let reach = 3.0 * speed * seconds + own.radius / 2.0;
        Choice {
            velocity: orca::velocity(limits, wanted, speed),
            holds_for: if member.is_at_turn(seconds) { 0.0 } else { room.min(REACTION) },
            touching: self.near.iter().take_while(|(gap, _)| *gap < reach).count(),
        }
    }
}
