//! Turns the velocities that units have chosen into moves that are steady, bounded and on the ground.
//!
//! In a throng, the best velocity flips from one step to the next. So a crowded unit leans towards it, and keeps a gap
//! in time from those ahead, as in the collision-free speed model (Tordeux, Chraibi and Seyfried, 2016).

use navcore::geometry::Vec2;
use navcore::{BadInput, Filter, Location, Map};

use super::{Disc, Motion, Step, Stepper, contacts_of};
use crate::{Member, Profile};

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
/// A unit keeps at least this share of its distance from a body that stands.
const DEEPEST: f32 = 0.9;
/// A unit has met a wall if that takes more than this share of its stride.
const BRUSH: f32 = 0.1;
/// However it is pushed, a unit moves at most this many times as fast as it can walk.
const MOST_SHOVE: f32 = 1.4;
/// A unit may be pushed this many of its radii into costly ground, which is enough to let another pass.
const TRESPASS_RADII: f32 = 2.0;

impl Motion {
    /// Holds each velocity to what its unit can do, and smooths those of crowded units.
    pub(super) fn steady(&mut self, step: &mut Step<'_>) {
        let resolve = (step.seconds / RESOLVE).min(1.0);
        for (stepper, velocity) in self.steppers.iter().zip(&mut self.velocities) {
            let member = &mut step.members[stepper.member];
            let chosen = velocity.at_most(member.unit.speed);
            member.gait.intent = if stepper.is_crowded { toward(member.gait.intent, chosen, resolve) } else { chosen };
            if stepper.is_crowded && member.distance_left().is_some() && !member.is_driven() {
                // One that is slow to change its mind must slow down in time, or it would run on past its goal.
                let room = member.course().ahead.distance_to_stop() + member.unit.radius;
                member.gait.intent = member.gait.intent.at_most(room / RESOLVE);
            }
            *velocity = member.unit.handling.accelerate(member.gait.stride, member.gait.intent, step.seconds);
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
        for disc in 0..self.steppers.len() {
            let Stepper { member, start, .. } = self.steppers[disc];
            let by = self.velocities[disc] * seconds;
            let refused = self.shift(step, disc, by)?;
            step.members[member].jam.meets_wall = refused.length_squared() > BRUSH * BRUSH * by.length_squared();
            step.members[member].gait.stride = (self.discs[disc].at - start) * (1.0 / seconds);
        }
        for _ in 0..PUSHES {
            if !self.push_apart(step)? {
                break;
            }
        }
        let resign = (seconds / RESIGN).min(1.0);
        for (stepper, disc) in self.steppers.iter().zip(&self.discs) {
            let member = &mut step.members[stepper.member];
            member.moved(disc.at - stepper.start, seconds);
            if stepper.is_crowded {
                member.gait.intent =
                    toward(member.gait.intent, member.gait.velocity.at_most(member.unit.speed), resign);
            }
        }
        Ok(())
    }

    /// Moves a disc's unit, as far as the ground and its own speed let it. Returns what the ground has refused.
    fn shift(&mut self, step: &mut Step<'_>, disc: usize, by: Vec2) -> Result<Vec2, BadInput> {
        let Some(&Stepper { member, start, is_by_body, .. }) = self.steppers.get(disc) else { return Ok(by) };
        let Disc { at: from, height, .. } = self.discs[disc];
        if by == Vec2::ZERO || self.discs[disc].is_obstacle() {
            return Ok(by);
        }
        let member = &mut step.members[member];
        let Profile { map, filter, .. } = step.profiles[usize::from(member.unit.profile)];
        let furthest = MOST_SHOVE * member.unit.speed * step.seconds;
        let target = start + (from - start + by).at_most(furthest);
        let place = map.slide(&member.course().place, map.up().from_y_up(target.at_height(height)), filter)?;
        let place = keep_off_costly_ground(member, map, filter, place)?;
        let at = map.up().horizontal(place.position());
        // A slide along a wall can end further out than its target. The first move of a step is never refused for that.
        let is_in_reach = from == start || at.distance(start) <= (1.0 + TOUCH) * furthest;
        if is_in_reach && !(is_by_body && self.enters_body(disc, at)) {
            member.navigator.follower_mut().place = place;
            self.discs[disc].at = at;
        }
        Ok(target - self.discs[disc].at)
    }

    /// Whether a move would take a disc deep into a body that stands. Pushes alone could wedge it between two.
    fn enters_body(&self, disc: usize, to: Vec2) -> bool {
        let own = &self.discs[disc];
        contacts_of(&self.contacts, disc)
            .map(|other| &self.discs[other])
            .filter(|other| other.is_standing)
            .any(|body| to.distance(body.at) < own.at.distance(body.at).min(DEEPEST * (own.radius + body.radius)))
    }

    /// Whether a wall stands in the way of a push. To slide along it could take a unit further into a wedge.
    fn is_walled_in(&self, step: &Step<'_>, disc: usize, push: Vec2) -> Result<bool, BadInput> {
        let member = &step.members[self.steppers[disc].member];
        let Profile { map, filter, .. } = step.profiles[usize::from(member.unit.profile)];
        let to = map.up().from_y_up((self.discs[disc].at + push).at_height(self.discs[disc].height));
        Ok(member.is_going() && map.cast_ray(&member.course().place, to, filter)?.is_blocked())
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
                if its.is_standing && its.velocity == Vec2::ZERO && self.is_walled_in(step, one, away * overlap)? {
                    continue;
                }
                let refused = self.shift(step, other, away * (-overlap * (1.0 - own.share(&its))))?;
                // Whatever a wall keeps the other from giving, this one must.
                self.shift(step, one, away * (overlap * own.share(&its) - refused.dot(away).min(0.0)))?;
                any = true;
            }
        }
        Ok(any)
    }
}

/// Cuts short a move that would take a unit deep into ground that costs more than where it was, and is not on its route.
#[inline]
fn keep_off_costly_ground(
    member: &mut Member,
    map: &Map<'_>,
    filter: &Filter,
    to: Location,
) -> Result<Location, BadInput> {
    let from = member.course().place;
    if member.jam.verge.is_none() && to.sector() == from.sector() {
        return Ok(to);
    }
    let verge = member.jam.verge.take().unwrap_or(from);
    let cost = map.cost_at(&verge, filter)?;
    let is_meant = || {
        member.is_driven()
            || member.course().ahead.is_leaving
            || member.route().is_some_and(|route| route.sectors().any(|sector| sector == to.sector()))
    };
    if map.cost_at(&to, filter)? <= cost || is_meant() {
        return Ok(to);
    }
    let verge = map.slide_within_cost(&verge, to.position(), filter, cost)?;
    member.jam.verge = Some(verge);
    let [edge, inside] = [verge, to].map(|place| map.up().horizontal(place.position()));
    let allowed = edge + (inside - edge).at_most(TRESPASS_RADII * member.unit.radius);
    map.slide(&from, map.up().from_y_up(allowed.at_height(map.up().to_y_up(to.position())[1])), filter)
}

/// A share of the way from one velocity to another. It gets there in the end, so that a unit can come to rest.
fn toward(from: Vec2, to: Vec2, share: f32) -> Vec2 {
    const NEGLIGIBLE: f32 = 1e-12;
    let next = from + (to - from) * share;
    if next.length_squared() < NEGLIGIBLE { Vec2::ZERO } else { next }
}
