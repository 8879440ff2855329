//! Picks a velocity that keeps a unit clear of its neighbours. It changes nothing.

use alloc::vec::Vec;

use navcore::geometry::Vec2;

use super::Disc;
use super::orca::{self, Limit};
use crate::Member;

/// Units look this many seconds ahead.
pub(super) const HORIZON: f32 = 1.0;
/// They look this far for something swift, which they cannot outrun and so must sidestep.
const SWIFT_HORIZON: f32 = 2.5;
/// A unit with room round it keeps a velocity for up to this many seconds.
const REACTION: f32 = 0.2;
/// Among units that it touches, it looks only this far, or it could not move at all.
const CLOSE_HORIZON: f32 = 0.4;
const LEAST_HORIZON: f32 = 0.1;
/// A shorter step than this many seconds counts as many neighbours as touching, so that the frame rate matters little.
const LEAST_STEP: f32 = 1.0 / 30.0;
/// A unit that is held up bears this far to its right, so that two who meet head on pass.
const BEAR: f32 = 0.25;
/// One that meets a stream of others bears this far, so that lanes form before a jam can.
const BEAR_FROM_STREAM: f32 = 1.1;
/// A stream is this many of its neighbours, whose ways have at most this cosine with its own: 120 degrees.
const STREAM: usize = 2;
const ONCOMING: f32 = -0.5;

/// The discs round one unit.
pub(super) struct Neighbours<'a> {
    pub discs: &'a [Disc],
    /// The gap to each, and its place in `discs`, nearest first.
    pub near: &'a [(f32, u32)],
    /// The obstacles that must be watched from afar.
    pub swift: &'a [Disc],
    /// The greatest speed of any disc.
    pub fastest: f32,
    /// Whether the ground lets the unit make a straight move.
    pub has_room: &'a dyn Fn(Vec2) -> bool,
}

pub(super) struct Choice {
    pub velocity: Vec2,
    /// The seconds until it must choose again, which is before anything could touch it.
    pub holds_for: f32,
    /// How many of the nearest may touch it in this step.
    pub touching: usize,
}

impl Neighbours<'_> {
    /// Whether a unit has one other close by, and that one is going the other way.
    pub(super) fn is_head_on_with_one(&self, own: &Disc) -> bool {
        let mut close = self.near.iter().take_while(|(gap, _)| *gap < own.radius);
        close.next().is_some_and(|&(_, other)| self.discs[other as usize].way.dot(own.way) < ONCOMING)
            && close.next().is_none()
    }

    /// The side on which to let something swift go by, if the unit is in its lane and can leave that on one side only.
    fn side_with_room(&self, own: &Disc, swift: &Disc) -> Option<f32> {
        let left = swift.way.left() * -1.0;
        let offset = own.at - swift.at;
        let radii = own.radius + swift.radius;
        let sight = radii + SWIFT_HORIZON * (swift.velocity - own.velocity).length();
        if offset.dot(left).abs() >= radii || !(0.0..sight).contains(&offset.dot(swift.way)) {
            return None;
        }
        let [on_left, on_right] = [radii, -radii].map(|aside| (self.has_room)(left * (aside - offset.dot(left))));
        (on_left != on_right).then_some(if on_left { 1.0 } else { -1.0 })
    }

    /// `limits` is scratch memory.
    pub(super) fn avoid(
        &self,
        own: &Disc,
        member: &Member,
        wanted: Vec2,
        seconds: f32,
        limits: &mut Vec<Limit>,
    ) -> Choice {
        let speed = member.unit.speed;
        let headway = member.jam.headway;
        let others = self.near.iter().map(|&(_, other)| &self.discs[other as usize]);
        // Both may move, and either may be pushed as far again.
        let reach = 3.0 * speed * seconds.max(LEAST_STEP) + own.radius / 2.0;
        let touching = self.near.iter().take_while(|(gap, _)| *gap < reach).count();

        // Two who stand need not avoid each other. If they did, a push would go on drifting through a group at rest.
        let is_heeded =
            |other: &&Disc| other.is_obstacle() || !headway.is_pushing() && (own.is_going || other.is_going);
        let heeded = others.clone().filter(is_heeded);
        let horizon = |other: &Disc| match other.is_obstacle() {
            // A body that stands beyond its next turn is not in its way.
            true if other.is_standing => (member.course().ahead.straight / speed).clamp(LEAST_HORIZON, HORIZON),
            false if touching > 0 => CLOSE_HORIZON,
            _ => HORIZON,
        };
        limits.clear();
        limits.extend(heeded.filter_map(|other| orca::limit(own, other, horizon(other), None)));
        let is_level = |other: &&Disc| (other.height - own.height).abs() < own.storey && !own.is_obstacle();
        limits.extend(
            self.swift
                .iter()
                .filter(is_level)
                .filter_map(|other| orca::limit(own, other, SWIFT_HORIZON, self.side_with_room(own, other))),
        );

        let is_oncoming = |other: &&Disc| {
            other.way.dot(own.way) < ONCOMING && (other.at - own.at).dot(own.way) > 0.0 && other.weight >= own.weight
        };
        let bearing = match others.clone().filter(is_oncoming).count() {
            STREAM.. => BEAR_FROM_STREAM,
            _ if headway.held_up > 0.0 && others.clone().any(|other| !other.is_standing) => BEAR,
            _ => 0.0,
        };
        let velocity = orca::velocity(limits, wanted - wanted.left() * bearing, speed);
        let room = self.near.first().map_or(f32::INFINITY, |&(gap, _)| gap / (speed + self.fastest));
        Choice { velocity, holds_for: room.min(REACTION), touching }
    }
}
