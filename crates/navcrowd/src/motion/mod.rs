//! Moves the units that are on the ground: each picks a velocity that avoids its neighbours, jams take turns, and then
//! all step.

mod avoidance;
mod disc;
mod grid;
mod orca;
mod stepping;
mod turns;

use alloc::vec::Vec;
use core::ops::Range;

use avoidance::{HORIZON, Neighbours};
pub(crate) use disc::Disc;
use grid::{Grid, Near};
use navcore::BadInput;
use navcore::geometry::Vec2;
use orca::Limit;
use turns::Turns;

use crate::member::Hindrance;
use crate::settle::settle_against;
use crate::{Member, MemberId, Profile};

/// Units heed this many neighbours.
const NEIGHBOURS: usize = 8;
/// A unit keeps its choice while the velocity that it wants changes by less than this share: 8 degrees.
const SAME_WISH: f32 = 0.14;
/// Units in a queue stand this many of their radii apart.
const QUEUE_RADII: f32 = 0.7;
/// A unit that has turned sideways takes this share of its radius.
const SIDLING: f32 = 0.7;

/// An obstacle is swift at this many times the speed of the fastest unit.
const SWIFT: f32 = 1.2;
/// A unit has arrived at a goal that a body stands on once the gap between them is under this many of its radii.
const BESIDE_RADII: f32 = 0.7;

/// Each priority makes a unit this many times as hard to turn aside.
const RANK_WEIGHT: f32 = 8.0;

/// One who stands is this hard to turn aside, beside one who walks.
const STANDING_WEIGHT: f32 = 0.25;

/// The scratch memory of a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Motion {
    /// The units on the ground and then the obstacles.
    discs: Vec<Disc>,
    /// For each disc that is a unit: what it is, and the velocity that it chose.
    steppers: Vec<Stepper>,
    velocities: Vec<Vec2>,
    grid: Grid,
    /// The greatest speed of any disc.
    fastest: f32,
    /// The discs of the units that are in a portal for one.
    riders: Range<usize>,
    /// The discs from this one on are obstacles that come too fast to be noticed as neighbours.
    first_swift: usize,
    /// One unit's neighbours, and the limits that they set.
    near: Near,
    limits: Vec<Limit>,
    /// Pairs of discs that may touch in this step.
    contacts: Vec<[u32; 2]>,
    /// The discs that have run out of patience, each after what decides its turn.
    leaders: Vec<(u8, u32, usize)>,
    turns: Turns,
}

/// A unit on the ground.
#[derive(Clone, Copy, Debug)]
struct Stepper {
    /// Its place among the members.
    member: usize,
    id: MemberId,
    start: Vec2,
    /// Whether it may touch another in this step.
    is_crowded: bool,
    /// Whether that may be a body that stands.
    is_by_body: bool,
}

/// What a step works on.
pub(crate) struct Step<'a> {
    pub profiles: &'a [Profile<'a>],
    pub members: &'a mut [Member],
    pub ids: &'a [MemberId],
    pub seconds: f32,
}

impl Motion {
    pub(crate) fn step(&mut self, step: &mut Step<'_>, obstacles: &[Disc]) -> Result<(), BadInput> {
        let seconds = step.seconds;
        self.gather(step, obstacles);
        for disc in 0..self.steppers.len() {
            self.take_turn(step, disc);
        }
        self.leaders.sort_unstable();
        let leaders = self.leaders.drain(..).map(|(.., disc)| disc);
        self.turns.take(leaders, &self.discs, &self.contacts, seconds, &mut self.velocities);
        self.steady(step);
        self.keep_gaps(seconds);
        self.walk(step)
    }

    /// Those near the unit that had a disc in the last step.
    pub(crate) fn neighbours(&self, disc: u32, id: MemberId) -> Vec<MemberId> {
        let mut near = Near::default();
        if self.steppers.get(disc as usize).is_some_and(|stepper| stepper.id == id) {
            self.grid.nearest(&self.discs, disc as usize, NEIGHBOURS, &mut near);
        }
        near.found.iter().filter_map(|&(_, other)| Some(self.steppers.get(other as usize)?.id)).collect()
    }

    fn gather(&mut self, step: &mut Step<'_>, obstacles: &[Disc]) {
        let mut reach = f32::MIN_POSITIVE;
        let mut fastest_unit: f32 = 0.0;
        self.discs.clear();
        self.steppers.clear();
        self.velocities.clear();
        self.contacts.clear();
        for (index, member) in step.members.iter_mut().enumerate().filter(|(_, member)| member.is_on_ground()) {
            let map = step.profiles[usize::from(member.unit.profile)].map;
            let urgency = if member.is_going() { 1.0 } else { STANDING_WEIGHT };
            let weight = (0..member.unit.priority).fold(urgency, |weight, _| weight * RANK_WEIGHT);
            let weight = if member.is_rooted() { f32::INFINITY } else { weight };
            let radius = member.unit.radius * if member.jam.is_sidling { SIDLING } else { 1.0 };
            let disc =
                Disc::new(map.up().to_y_up(member.course().place.position()), member.gait.velocity, radius, weight);
            member.disc = self.discs.len() as u32;
            self.discs.push(Disc {
                is_solid: !member.jam.headway.is_squeezing(),
                storey: map.agent_height() / 2.0,
                way: if member.is_going() { member.course().ahead.way } else { Vec2::ZERO },
                is_going: member.is_going(),
                is_standing: member.is_rooted(),
                ..disc
            });
            self.steppers.push(Stepper {
                member: index,
                id: step.ids[index],
                start: disc.at,
                is_crowded: false,
                is_by_body: false,
            });
            fastest_unit = fastest_unit.max(member.unit.speed);
            reach = reach.max(2.0 * radius + member.unit.speed * HORIZON);
        }
        self.riders.start = self.discs.len();
        for member in step.members.iter().filter(|member| member.is_in_single_file()) {
            let feet = member.course().up.to_y_up(member.position());
            self.discs.push(Disc::obstacle(feet, member.gait.velocity, member.unit.radius, true));
        }
        self.riders.end = self.discs.len();
        let is_swift = |disc: &Disc| disc.velocity.length() > SWIFT * fastest_unit;
        self.discs.extend(obstacles.iter().filter(|disc| !is_swift(disc)));
        self.first_swift = self.discs.len();
        self.discs.extend(obstacles.iter().filter(|disc| is_swift(disc)));
        self.fastest = obstacles.iter().fold(fastest_unit, |fastest, disc| disc.velocity.length().max(fastest));
        self.grid.fill(&self.discs, reach + obstacles.iter().fold(0.0, |widest, disc| disc.radius.max(widest)));
    }

    /// Gives a disc its velocity and lists its contacts.
    fn take_turn(&mut self, step: &mut Step<'_>, disc: usize) {
        self.join_queue(step, disc);
        let own = &self.discs[disc];
        let stepper = &self.steppers[disc];
        let member = &mut step.members[stepper.member];
        let wanted = member.wanted(step.seconds);
        let headway = member.jam.headway;
        member.gait.free = member.unit.handling.accelerate(member.gait.free, wanted, step.seconds);
        member.choice.seconds_left -= step.seconds;
        member.jam.hindrance = Hindrance::None;
        let change = wanted - member.choice.wanted;
        let is_same_wish = change.length_squared() <= SAME_WISH * SAME_WISH * wanted.length_squared()
            && change.dot(wanted + member.choice.wanted).abs() <= 1e-3 * wanted.length_squared();
        if member.choice.seconds_left > 0.0 && headway.held_up == 0.0 && own.is_solid && is_same_wish {
            return self.velocities.push(member.choice.velocity);
        }
        self.grid.nearest(&self.discs, disc, NEIGHBOURS, &mut self.near);
        let near = &mut self.near.found;
        if near.first().is_none_or(|&(gap, _)| gap > own.radius) {
            member.jam.headway.come_clear();
        }
        if headway.is_stuck() && near.is_empty() {
            // Nobody is in its way, so it is the route that it cannot follow.
            member.start_again();
        }
        near.retain(|&(_, other)| own.meets(&self.discs[other as usize]));
        let Profile { map, filter, .. } = step.profiles[usize::from(member.unit.profile)];
        let place = member.course().place;
        let has_room = |by: Vec2| {
            let to = map.up().from_y_up((own.at + by).at_height(own.height));
            map.cast_ray(&place, to, filter).is_ok_and(|cast| !cast.is_blocked())
        };
        let swift = &self.discs[self.first_swift..];
        let neighbours = Neighbours { discs: &self.discs, near, swift, fastest: self.fastest, has_room: &has_room };
        notice_bodies(member, own, &neighbours);
        let lacks_room = member.jam.is_sidling || member.jam.meets_wall && headway.held_up > 0.0;
        member.jam.is_sidling = lacks_room && neighbours.is_head_on_with_one(own);
        let choice = neighbours.avoid(own, member, wanted, step.seconds, &mut self.limits);
        self.steppers[disc].is_crowded = choice.touching > 0;
        self.steppers[disc].is_by_body =
            near[..choice.touching].iter().any(|&(_, other)| self.discs[other as usize].is_standing);
        member.choice.seconds_left = choice.holds_for;
        member.choice.velocity = choice.velocity;
        member.choice.wanted = wanted;
        self.velocities.push(choice.velocity);
        self.contacts.extend(near[..choice.touching].iter().map(|&(_, other)| [disc as u32, other]));
        if headway.is_pushing() {
            self.leaders.push((u8::MAX - member.unit.priority, member.course().ahead.distance_left.to_bits(), disc));
        }
        if headway.held_up > 0.0 {
            self.meet(step, disc, choice.touching);
        }
    }

    /// Notes whether a unit that is going to a custom portal has come up to another that waits for it.
    #[inline]
    fn join_queue(&mut self, step: &mut Step<'_>, disc: usize) {
        let index = self.steppers[disc].member;
        let member = &step.members[index];
        let is_behind = member.course().ahead.queue.is_some() && {
            self.grid.nearest(&self.discs, disc, NEIGHBOURS, &mut self.near);
            let own = &self.discs[disc];
            let close = self.near.found.iter().filter(|&&(gap, _)| gap < QUEUE_RADII * own.radius);
            let in_front = close.filter(|&&(_, other)| own.faces(&self.discs[other as usize]));
            let mut others = in_front.filter_map(|&(_, other)| self.steppers.get(other as usize));
            others.any(|other| member.queues_behind(&step.members[other.member]))
        };
        step.members[index].jam.is_behind_another = is_behind;
    }

    /// Has a unit that is held up take note of the nearest few. One that can get no nearer to a shared goal settles.
    fn meet(&self, step: &mut Step<'_>, disc: usize, touching: usize) {
        let own = self.steppers[disc].member;
        let others = self.near.found[..touching].iter().map(|&(_, other)| other as usize);
        let in_front = others.clone().filter(|&other| self.discs[disc].faces(&self.discs[other]));
        let hindrance =
            in_front.map(|other| match self.steppers.get(other).map(|stepper| &step.members[stepper.member]) {
                Some(other) if other.is_going() && other.course().ahead.way != Vec2::ZERO => Hindrance::None,
                Some(other) if !other.is_rooted() => Hindrance::Bystander,
                None if !self.discs[other].is_standing => Hindrance::None,
                _ => Hindrance::Guard,
            });
        let hindrance = hindrance.max().unwrap_or(Hindrance::None);
        step.members[own].jam.hindrance = hindrance;
        // A queue for a portal is no deadlock.
        if others.clone().any(|other| self.riders.contains(&other)) {
            step.members[own].jam.headway.excuse();
        }
        let touching = others.filter_map(|other| Some(self.steppers.get(other)?.member));
        for other in touching.clone() {
            let news = step.members[other].jam.headway;
            step.members[own].jam.headway.hear_of(&news);
        }
        settle_against(step.members, own, touching, step.seconds);
    }
}

/// Notes whether a unit is heading into a body that stands still. If that is on its goal, it stops beside it.
fn notice_bodies(member: &mut Member, own: &Disc, neighbours: &Neighbours<'_>) {
    let ahead = member.course().ahead;
    if ahead.way == Vec2::ZERO {
        return;
    }
    member.jam.faces_body = false;
    for (gap, body) in neighbours.near.iter().map(|&(gap, other)| (gap, &neighbours.discs[other as usize])) {
        if !body.is_standing || body.velocity != Vec2::ZERO {
            continue;
        }
        let clearance = own.radius + body.radius;
        let is_covered = |end: [f32; 3]| body.at.distance(member.course().up.horizontal(end)) < clearance;
        let is_on_goal = ahead.distance_left < gap + 3.0 * clearance && member.navigator.end().is_some_and(is_covered);
        if is_on_goal && gap < BESIDE_RADII * own.radius {
            return member.navigator.settle();
        }
        let along = (body.at - own.at).dot(ahead.way).clamp(0.0, ahead.straight);
        let passing = (own.at + ahead.way * along).distance(body.at);
        member.jam.faces_body |= !is_on_goal && along > 0.0 && passing < clearance - BESIDE_RADII * own.radius;
    }
}

/// The discs that one may touch, given the pairs that may touch, sorted by the first.
fn contacts_of(contacts: &[[u32; 2]], disc: usize) -> impl Iterator<Item = usize> + Clone {
    let first = contacts.partition_point(|pair| (pair[0] as usize) < disc);
    contacts[first..].iter().take_while(move |pair| pair[0] as usize == disc).map(|pair| pair[1] as usize)
}
