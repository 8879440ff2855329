//! Turns the velocities that units have chosen into moves that are steady, bounded and on the ground.
//!
//! In a throng, the best velocity flips from one step to the next. So a crowded unit leans towards it, and keeps a gap
//! in time from those ahead, as in the collision-free speed model (Tordeux, Chraibi and Seyfried, 2016).

use navcore::BadInput;
use navcore::geometry::Vec2;

use super::{Motion, Step, Walker};
use crate::Profile;

/// A crowded unit takes about this many seconds to change its mind, and this many to give up a move that is stopped.
const RESOLVE: f32 = 0.3;
const RESIGN: f32 = 0.2;
/// It closes a gap in no less than this many seconds.
const TIME_GAP: f32 = 0.15;
/// Overlaps are pushed apart this many times a step.
const PUSHES: usize = 6;
/// Units give by this share of a radius, so that a throng does not rattle. An overlap must be this much more to count.
const GIVE: f32 = 0.045;
const TOUCH: f32 = 0.01;
/// However it is pushed, a unit moves at most this many times as fast as it can walk.
const MOST_SHOVE: f32 = 1.4;

impl Motion {
    /// Holds each velocity to what its unit can do, and smooths those of crowded units.
    pub(super) fn steady(&mut self, step: &mut Step<'_>) {
        let resolve = (step.seconds / RESOLVE).min(1.0);
        for (walker, velocity) in self.walkers.iter().zip(&mut self.velocities) {
            let member = &mut step.members[walker.member];
            let chosen = velocity.at_most(member.unit.speed);
            member.intent = if walker.is_crowded { toward(member.intent, chosen, resolve) } else { chosen };
            *velocity = member.unit.handling.accelerate(member.stride, member.intent, step.seconds);
        }
    }

    /// Keeps each unit from walking into one that it touches.
    pub(super) fn keep_gaps(&mut self, seconds: f32) {
        for [one, other] in self.contacts.iter().map(|pair| pair.map(|disc| disc as usize)) {
            let apart = self.discs[other].at - self.discs[one].at;
            let bearing = apart.unit().unwrap_or_default();
            let gap = (apart.length() - self.discs[one].radius - self.discs[other].radius).max(0.0);
            let receding = self.velocities.get(other).unwrap_or(&self.discs[other].velocity).dot(bearing).max(0.0);
            let excess = self.velocities[one].dot(bearing) - receding - gap / TIME_GAP.max(seconds);
            self.velocities[one] = self.velocities[one] - bearing * excess.max(0.0);
        }
    }

    /// Moves every unit, pushes overlaps apart, and tells each how it went.
    pub(super) fn walk(&mut self, step: &mut Step<'_>) -> Result<(), BadInput> {
        let seconds = step.seconds;
        for disc in 0..self.walkers.len() {
            let Walker { member, start, .. } = self.walkers[disc];
            self.shift(step, disc, self.velocities[disc] * seconds)?;
            step.members[member].stride = (self.discs[disc].at - start) * (1.0 / seconds);
        }
        for _ in 0..PUSHES {
            if !self.push_apart(step)? {
                break;
            }
        }
        let resign = (seconds / RESIGN).min(1.0);
        for (walker, disc) in self.walkers.iter().zip(&self.discs) {
            let member = &mut step.members[walker.member];
            member.moved(disc.at - walker.start, seconds);
            if walker.is_crowded {
                member.intent = toward(member.intent, member.velocity.at_most(member.unit.speed), resign);
            }
        }
        Ok(())
    }

    /// Moves a disc's unit, as far as the ground and its own speed let it. Returns what the ground has refused.
    fn shift(&mut self, step: &mut Step<'_>, disc: usize, by: Vec2) -> Result<Vec2, BadInput> {
        let Some(&Walker { member, start, .. }) = self.walkers.get(disc) else { return Ok(by) };
        let disc = &mut self.discs[disc];
        if by == Vec2::ZERO || disc.is_obstacle() {
            return Ok(by);
        }
        let member = &mut step.members[member];
        let Profile { map, filter, .. } = step.profiles[usize::from(member.unit.profile)];
        let furthest = MOST_SHOVE * member.unit.speed * step.seconds;
        let target = start + (disc.at - start + by).at_most(furthest);
        let place = map.slide(&member.place, map.up().from_y_up(target.at_height(disc.height)), filter)?;
        let at = map.up().horizontal(place.position());
        // A slide along a wall can end further out than its target. The first move of a step is never refused.
        if disc.at == start || at.distance(start) <= (1.0 + TOUCH) * furthest {
            member.place = place;
            disc.at = at;
        }
        Ok(target - disc.at)
    }

    /// Returns whether any discs overlapped.
    fn push_apart(&mut self, step: &mut Step<'_>) -> Result<bool, BadInput> {
        let mut any = false;
        for contact in 0..self.contacts.len() {
            let [one, other] = self.contacts[contact].map(|disc| disc as usize);
            let own = self.discs[one];
            let its = self.discs[other];
            let apart = own.radius + its.radius - GIVE * own.radius.min(its.radius);
            let overlap = apart - own.at.distance(its.at);
            if overlap > TOUCH * own.radius {
                // Two on one point part in a direction that their numbers give.
                let by_number = || Vec2::new(1.0 + (one % 3) as f32, (other % 5) as f32 - 2.0).unit();
                let away = (own.at - its.at).unit().or_else(by_number).unwrap_or_default();
                let refused = self.shift(step, other, away * (-overlap * (1.0 - own.share(&its))))?;
                // Whatever a wall keeps the other from giving, this one must.
                self.shift(step, one, away * (overlap * own.share(&its) - refused.dot(away).min(0.0)))?;
                any = true;
            }
        }
        Ok(any)
    }
}

/// A share of the way from one velocity to another. It gets there in the end, so that a unit can come to rest.
fn toward(from: Vec2, to: Vec2, share: f32) -> Vec2 {
    const NEGLIGIBLE: f32 = 1e-12;
    let next = from + (to - from) * share;
    if next.length_squared() < NEGLIGIBLE { Vec2::ZERO } else { next }
}
