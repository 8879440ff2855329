//! Moves the units that are on the ground: each picks a velocity that avoids its neighbours, jams take turns, and then
//! all step.

mod avoidance;
mod disc;
mod grid;
mod orca;
mod stepping;
mod turns;

use alloc::vec::Vec;

use avoidance::{HORIZON, Neighbours};
pub(crate) use disc::Disc;
use grid::{Grid, Near};
use navcore::BadInput;
use navcore::geometry::Vec2;
use orca::Limit;
use turns::Turns;

use crate::member::Hindrance;
use crate::settle::Groups;
use crate::{Member, MemberId, Profile};

/// Units heed this many neighbours.
const NEIGHBOURS: usize = 8;
/// A unit keeps its choice while the velocity that it wants changes by less than this share: 8 degrees.
const SAME_WISH: f32 = 0.14;
/// Another is in front of a unit if the cosine of its bearing is at least this: 60 degrees.
const IN_FRONT: f32 = 0.5;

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
    walkers: Vec<Walker>,
    velocities: Vec<Vec2>,
    grid: Grid,
    /// The greatest speed of any disc.
    fastest: f32,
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
struct Walker {
    /// Its place among the members.
    member: usize,
    id: MemberId,
    start: Vec2,
    /// Whether it may touch another in this step.
    is_crowded: bool,
}

/// What a step works on.
pub(crate) struct Step<'a> {
    pub profiles: &'a [Profile<'a>],
    pub members: &'a mut [Member],
    pub ids: &'a [MemberId],
    pub seconds: f32,
}

impl Motion {
    pub(crate) fn step(&mut self, step: &mut Step<'_>, obstacles: &[Disc], groups: &Groups) -> Result<(), BadInput> {
        let seconds = step.seconds;
        self.gather(step, obstacles);
        for disc in 0..self.walkers.len() {
            self.take_turn(step, disc, groups);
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
        if self.walkers.get(disc as usize).is_some_and(|walker| walker.id == id) {
            self.grid.nearest(&self.discs, disc as usize, NEIGHBOURS, &mut near);
        }
        near.found.iter().filter_map(|&(_, other)| Some(self.walkers.get(other as usize)?.id)).collect()
    }

    fn gather(&mut self, step: &mut Step<'_>, obstacles: &[Disc]) {
        let mut reach = f32::MIN_POSITIVE;
        self.fastest = obstacles.iter().fold(0.0, |fastest, disc| disc.velocity.length().max(fastest));
        self.discs.clear();
        self.walkers.clear();
        self.velocities.clear();
        self.contacts.clear();
        for (index, member) in step.members.iter_mut().enumerate().filter(|(_, member)| member.is_on_ground()) {
            let map = step.profiles[usize::from(member.unit.profile)].map;
            let urgency = if member.is_going() { 1.0 } else { STANDING_WEIGHT };
            let weight = (0..member.unit.priority).fold(urgency, |weight, _| weight * RANK_WEIGHT);
            let weight = if member.is_rooted() { f32::INFINITY } else { weight };
            let radius = member.unit.radius;
            let disc = Disc::new(map.up().to_y_up(member.place.position()), member.velocity, radius, weight);
            member.disc = self.discs.len() as u32;
            self.discs.push(Disc {
                is_solid: !member.headway.is_squeezing(),
                storey: map.agent_height() / 2.0,
                way: if member.is_going() { member.way } else { Vec2::ZERO },
                is_going: member.is_going(),
                ..disc
            });
            self.walkers.push(Walker { member: index, id: step.ids[index], start: disc.at, is_crowded: false });
            self.fastest = self.fastest.max(member.unit.speed);
            reach = reach.max(2.0 * radius + member.unit.speed * HORIZON);
        }
        self.discs.extend(obstacles);
        self.grid.fill(&self.discs, reach + obstacles.iter().fold(0.0, |widest, disc| disc.radius.max(widest)));
    }

    /// Gives a disc its velocity and lists its contacts.
    fn take_turn(&mut self, step: &mut Step<'_>, disc: usize, groups: &Groups) {
        let own = &self.discs[disc];
        let walker = &self.walkers[disc];
        let member = &mut step.members[walker.member];
        let wanted = member.wanted(step.seconds);
        let headway = member.headway;
        member.free = member.unit.handling.accelerate(member.free, wanted, step.seconds);
        member.until_choice -= step.seconds;
        member.hindrance = Hindrance::None;
        let change = wanted - member.chosen_for;
        let is_same_wish = change.length_squared() <= SAME_WISH * SAME_WISH * wanted.length_squared()
            && change.dot(wanted + member.chosen_for).abs() <= 1e-3 * wanted.length_squared();
        if member.until_choice > 0.0 && headway.held_up == 0.0 && own.is_solid && is_same_wish {
            return self.velocities.push(member.chosen);
        }
        self.grid.nearest(&self.discs, disc, NEIGHBOURS, &mut self.near);
        let near = &mut self.near.found;
        if near.first().is_none_or(|&(gap, _)| gap > own.radius) {
            member.headway.come_clear();
        }
        if headway.is_stuck() && near.is_empty() {
            // Nobody is in its way, so it is the route that it cannot follow.
            member.start_again();
        }
        near.retain(|&(_, other)| own.meets(&self.discs[other as usize]));
        let neighbours = Neighbours { discs: &self.discs, near, fastest: self.fastest };
        let choice = neighbours.avoid(own, member, wanted, step.seconds, &mut self.limits);
        self.walkers[disc].is_crowded = choice.touching > 0;
        member.until_choice = choice.holds_for;
        member.chosen = choice.velocity;
        member.chosen_for = wanted;
        self.velocities.push(choice.velocity);
        self.contacts.extend(near[..choice.touching].iter().map(|&(_, other)| [disc as u32, other]));
        if headway.is_pushing() {
            self.leaders.push((u8::MAX - member.unit.priority, member.distance_left.to_bits(), disc));
        }
        if headway.held_up > 0.0 {
            self.meet(step, disc, choice.touching, groups);
        }
    }

    /// Has a unit that is held up take note of the nearest few. One that can get no nearer to a shared goal settles.
    fn meet(&self, step: &mut Step<'_>, disc: usize, touching: usize, groups: &Groups) {
        let own = self.walkers[disc].member;
        let others = self.near.found[..touching].iter().map(|&(_, other)| other as usize);
        let way = step.members[own].way;
        let in_front = others.clone().filter(|&other| {
            (self.discs[other].at - self.discs[disc].at).unit().is_some_and(|bearing| bearing.dot(way) >= IN_FRONT)
        });
        let hindrance =
            in_front.map(|other| match self.walkers.get(other).map(|walker| &step.members[walker.member]) {
                Some(other) if other.is_going() && other.way != Vec2::ZERO => Hindrance::None,
                Some(other) if !other.is_rooted() => Hindrance::Bystander,
                _ => Hindrance::Guard,
            });
        let hindrance = hindrance.max().unwrap_or(Hindrance::None);
        step.members[own].hindrance = hindrance;
        if hindrance == Hindrance::Guard {
            step.members[own].headway.excuse();
        }
        groups.settle_against(step.members, own, others.filter_map(|other| Some(self.walkers.get(other)?.member)));
    }
}
