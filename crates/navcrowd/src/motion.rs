//! Moves the units that are on the ground: each picks a velocity that avoids its neighbours, and then overlaps are
//! pushed apart.

use alloc::vec::Vec;

use navcore::geometry::Vec2;
use navcore::replanner::Stage;
use navcore::{BadInput, Filter, Map};

use crate::Member;
use crate::avoidance::{HORIZON, Neighbours};
use crate::disc::Disc;
use crate::grid::Grid;
use crate::orca::Limit;
use crate::settle::Groups;
use crate::turns::Turns;

/// Units heed this many neighbours.
const NEIGHBOURS: usize = 8;
/// Overlaps are pushed apart this many times a step.
const PUSHES: usize = 6;
/// An overlap of less than this share of a radius is left alone.
const TOUCH: f32 = 0.01;

/// Each priority makes a unit this many times as hard to turn aside.
const RANK_WEIGHT: f32 = 8.0;

/// One who stands is this hard to turn aside, beside one who walks.
const STANDING_WEIGHT: f32 = 0.25;

/// The scratch memory of a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Motion {
    /// The units on the ground and then the obstacles.
    discs: Vec<Disc>,
    /// For each disc that is a unit: its place among the members, where it started, and the velocity that it chose.
    walkers: Vec<usize>,
    starts: Vec<Vec2>,
    velocities: Vec<Vec2>,
    grid: Grid,
    /// The greatest speed of any disc.
    fastest: f32,
    /// One unit's neighbours, each with the gap to it, and the limits that they set.
    near: Vec<(f32, u32)>,
    limits: Vec<Limit>,
    /// Pairs of discs that may touch in this step.
    contacts: Vec<[u32; 2]>,
    /// The discs that have run out of patience, each after what decides its turn.
    leaders: Vec<(u8, u32, usize)>,
    turns: Turns,
}

/// What a step works on.
pub(crate) struct Step<'a> {
    pub map: &'a Map<'a>,
    pub filter: &'a Filter,
    pub members: &'a mut [Member],
    pub seconds: f32,
}

impl Motion {
    pub(crate) fn step(&mut self, step: &mut Step<'_>, obstacles: &[Disc], groups: &Groups) -> Result<(), BadInput> {
        self.gather(step, obstacles);
        for disc in 0..self.walkers.len() {
            self.take_turn(step, disc, groups);
        }
        self.leaders.sort_unstable();
        let leaders = self.leaders.drain(..).map(|(.., disc)| disc);
        self.turns.take(leaders, &self.discs, &self.contacts, step.seconds, &mut self.velocities);
        for disc in 0..self.walkers.len() {
            self.shift(step, disc, self.velocities[disc] * step.seconds)?;
        }
        for _ in 0..PUSHES {
            if !self.push_apart(step)? {
                break;
            }
        }
        for ((&walker, disc), &start) in self.walkers.iter().zip(&self.discs).zip(&self.starts) {
            step.members[walker].moved(disc.at - start, step.seconds);
        }
        Ok(())
    }

    fn gather(&mut self, step: &Step<'_>, obstacles: &[Disc]) {
        let mut reach = f32::MIN_POSITIVE;
        self.fastest = obstacles.iter().fold(0.0, |fastest, disc| disc.velocity.length().max(fastest));
        self.discs.clear();
        self.walkers.clear();
        self.velocities.clear();
        self.contacts.clear();
        for (index, member) in step.members.iter().enumerate().filter(|(_, member)| member.transit.is_none()) {
            let urgency = if member.is_walking || member.is_leaving { 1.0 } else { STANDING_WEIGHT };
            let weight = (0..member.unit.priority).fold(urgency, |weight, _| weight * RANK_WEIGHT);
            let feet = step.map.up().to_y_up(member.place.position());
            let radius = member.unit.radius;
            let is_solid = !member.headway.is_squeezing();
            self.discs.push(Disc { is_solid, ..Disc::new(feet, member.velocity, radius, weight) });
            self.walkers.push(index);
            self.fastest = self.fastest.max(member.unit.speed);
            reach = reach.max(2.0 * radius + member.unit.speed * HORIZON);
        }
        self.starts.clear();
        self.starts.extend(self.discs.iter().map(|disc| disc.at));
        self.discs.extend(obstacles);
        self.grid.fill(&self.discs, reach + obstacles.iter().fold(0.0, |widest, disc| disc.radius.max(widest)));
    }

    /// Gives a disc its velocity and lists its contacts. A unit that can get no nearer to a shared goal settles.
    fn take_turn(&mut self, step: &mut Step<'_>, disc: usize, groups: &Groups) {
        let own = &self.discs[disc];
        let member = &mut step.members[self.walkers[disc]];
        member.until_choice -= step.seconds;
        if member.until_choice > 0.0 && member.headway.held_up == 0.0 && !member.is_at_turn(step.seconds) {
            return self.velocities.push(member.velocity);
        }
        let headway = member.headway;
        self.grid.nearest(&self.discs, disc, (step.map.agent_height() / 2.0, NEIGHBOURS), &mut self.near);
        if !own.is_solid && self.near.is_empty() {
            // Nobody is in its way, so it is the route that it cannot follow.
            member.halt(Stage::Needed);
        }
        self.near.retain(|&(_, other)| own.meets(&self.discs[other as usize]));
        let neighbours = Neighbours { discs: &self.discs, near: &self.near, fastest: self.fastest };
        let choice = neighbours.avoid(own, member, headway, step.seconds, &mut self.limits);
        member.until_choice = choice.holds_for;
        self.velocities.push(choice.velocity);
        let touching = &self.near[..choice.touching];
        self.contacts.extend(touching.iter().map(|&(_, other)| [disc as u32, other]));
        if headway.is_pushing() {
            self.leaders.push((u8::MAX - member.unit.priority, member.distance_left.to_bits(), disc));
        }
        if headway.held_up > 0.0 {
            let others = touching.iter().filter_map(|&(_, other)| self.walkers.get(other as usize).copied());
            groups.settle_against(step.members, self.walkers[disc], others);
        }
    }

    /// Moves a disc's unit, as far as the ground lets it.
    fn shift(&mut self, step: &mut Step<'_>, disc: usize, by: Vec2) -> Result<(), BadInput> {
        if let Some(&walker) = self.walkers.get(disc).filter(|_| by != Vec2::ZERO) {
            let disc = &mut self.discs[disc];
            let member = &mut step.members[walker];
            let up = step.map.up();
            let to = up.from_y_up((disc.at + by).at_height(disc.height));
            member.place = step.map.slide(&member.place, to, step.filter)?;
            disc.at = up.horizontal(member.place.position());
        }
        Ok(())
    }

    /// Returns whether any discs overlapped.
    fn push_apart(&mut self, step: &mut Step<'_>) -> Result<bool, BadInput> {
        let mut any = false;
        for contact in 0..self.contacts.len() {
            let [one, other] = self.contacts[contact].map(|disc| disc as usize);
            let own = self.discs[one];
            let its = self.discs[other];
            let overlap = own.radius + its.radius - own.at.distance(its.at);
            if overlap > TOUCH * own.radius {
                // Two on one point part in a direction that their numbers give.
                let by_number = || Vec2::new(1.0 + (one % 3) as f32, (other % 5) as f32 - 2.0).unit();
                let away = (own.at - its.at).unit().or_else(by_number).unwrap_or_default();
                self.shift(step, other, away * (-overlap * (1.0 - own.share(&its))))?;
                // Whatever a wall keeps the other from giving, this one must.
                let rest = own.radius + its.radius - own.at.distance(self.discs[other].at);
                self.shift(step, one, away * rest.max(0.0))?;
                any = true;
            }
        }
        Ok(any)
    }
}
