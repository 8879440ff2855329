//! The crowd as a game sees it, and the order of a step: plan, look, then move.

mod draw;
mod first_saves;
mod saved;

use alloc::vec::Vec;

use navcore::{BadInput, Body, Filter, Map};

use crate::detours::Detours;
use crate::error::{check_positive, ground_at};
use crate::motion::{Disc, Motion, Step};
use crate::planning::{Planning, Queue};
use crate::roster::Roster;
use crate::seats::Seats;
use crate::settle;
use crate::standing::{Avoided, Standing};
use crate::{CrowdError, CrowdEvent, Member, MemberId, Profile, Unit};

/// A longer update is made in steps of at most this many seconds, and at most this many of them.
const LONGEST_STEP: f32 = 0.05;
const MOST_STEPS: f32 = 200.0;
/// Members are sorted by place this many seconds apart. Few change sector sooner.
const SORT_SECONDS: f32 = 1.0;

/// Units that walk a map together, and keep out of each other's way.
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    roster: Roster,
    planning: Planning,
    /// What to avoid in the next update, and then the same as discs.
    avoided: Vec<Avoided>,
    avoided_discs: Vec<Disc>,
    standing: Standing,
    detours: Detours,
    seats: Seats,
    events: Vec<(MemberId, CrowdEvent)>,
    motion: Motion,
    until_sort: f32,
}

impl Crowd {
    /// A crowd with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many sectors the units' searches may cross in each update, as for [`Planner::run`](navcore::Planner::run).
    ///
    /// All profiles share the budget. The default, `None`, always allows 15,000 sectors for each second of game time,
    /// so that a few orders are answered at once. To answer many orders evenly over a second, it spends up to 110
    /// sectors a second for each unit, or 110,000 if that is more. On a very large map, that limit makes them wait longer.
    ///
    /// Searches for a way round standing bodies, or for a shorter queue, have a fixed budget of their own.
    pub fn set_budget(&mut self, budget: Option<u32>) {
        self.planning.budget = budget;
    }

    /// Sets how many units may be in the custom portal of this name at once, both ways together. The default is 1.
    ///
    /// The rest wait at its ends. Fails if `map` has no custom portal of that name, or the capacity is zero.
    pub fn set_capacity(&mut self, map: &Map<'_>, name: &str, capacity: u32) -> Result<(), CrowdError> {
        if capacity == 0 {
            return Err(BadInput::OutOfRange("capacity").into());
        }
        Filter::new().close(map, name)?;
        if map.areas().any(|area| area.name() == name) {
            return Err(BadInput::OutOfRange("portal's name").into());
        }
        self.seats.capacities.insert(name.into(), capacity);
        Ok(())
    }

    /// The name of each portal that has been given a [capacity](Self::set_capacity), with that capacity.
    pub fn capacities(&self) -> impl Iterator<Item = (&str, u32)> {
        self.seats.capacities.iter().map(|(name, &capacity)| (name.as_str(), capacity))
    }

    /// Adds a unit that stands at a point of its map. Fails if that is off the map, or a value of `unit` is out of range.
    pub fn add(&mut self, map: &Map<'_>, position: [f32; 3], unit: Unit) -> Result<MemberId, CrowdError> {
        unit.check()?;
        Ok(self.roster.add(Member::new(unit, ground_at(map, position)?, map.up()))?)
    }

    /// Takes a unit out.
    pub fn remove(&mut self, id: MemberId) -> Result<(), CrowdError> {
        let mut member = self.roster.remove(id)?;
        Self::withdraw(&mut member, &mut self.planning);
        Ok(())
    }

    /// Gives a unit another [profile](Unit::profile), whose map this is, as when it changes sides. It plans again.
    ///
    /// A unit in a portal is put at the far side. Fails if that map has no ground there.
    pub fn set_profile(&mut self, id: MemberId, profile: u8, map: &Map<'_>) -> Result<(), CrowdError> {
        let place = self.roster.place(id)?;
        let member = &mut self.roster.members[place];
        let ground = ground_at(map, member.course().place.position())?;
        Self::withdraw(member, &mut self.planning);
        member.unit.profile = profile;
        member.put(ground);
        Ok(())
    }

    /// Takes back any request that a unit has made.
    fn withdraw(member: &mut Member, planning: &mut Planning) {
        if let Some(queue) = planning.queues.get_mut(usize::from(member.unit.profile)) {
            member.navigator.withdraw(&mut queue.planner);
        }
    }

    /// A unit, to see where it is.
    pub fn member(&self, id: MemberId) -> Result<&Member, CrowdError> {
        Ok(&self.roster.members[self.roster.place(id)?])
    }

    /// A unit, to send it somewhere or hand it to a behaviour.
    pub fn member_mut(&mut self, id: MemberId) -> Result<&mut Member, CrowdError> {
        let place = self.roster.place(id)?;
        Ok(&mut self.roster.members[place])
    }

    /// Every unit, in the order added. A new one may take the place of one that was removed.
    pub fn members(&self) -> impl Iterator<Item = (MemberId, &Member)> {
        self.roster.iter()
    }

    /// The units that one had to heed in the last update: up to 8 on its own floor, nearest first.
    pub fn neighbours(&self, id: MemberId) -> Result<impl Iterator<Item = MemberId>, CrowdError> {
        let near = self.motion.neighbours(self.member(id)?.disc, id);
        Ok(near.into_iter().filter(|&other| self.roster.place(other).is_ok()))
    }

    /// What happened in the last update. Each unit's events are in order.
    pub fn events(&self) -> impl Iterator<Item = (MemberId, CrowdEvent)> {
        self.events.iter().copied()
    }

    /// Makes units steer round something that the game moves, such as the player, in the next update only.
    ///
    /// Once it has been given in the same place for a second, they plan round it, as they do round a member that holds.
    pub fn avoid(&mut self, position: [f32; 3], velocity: [f32; 3], radius: f32) -> Result<(), CrowdError> {
        check_positive("radius", radius)?;
        if !position.iter().chain(&velocity).all(|along| along.is_finite()) {
            return Err(BadInput::NotFinite("obstacle").into());
        }
        self.avoided.push(Avoided { position, velocity, radius });
        Ok(())
    }

    /// Moves every unit on by a time in seconds, of at most 10. Fails if `map` is not the units' own.
    pub fn update(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32) -> Result<(), CrowdError> {
        self.update_with(&[Profile::new(map, filter)], seconds)
    }

    /// As [`update`](Self::update), for units that differ in their map, their filter or how they cross portals.
    ///
    /// All avoid each other. Also fails if a unit's profile is not in the list, or the maps' up axes differ.
    pub fn update_with(&mut self, profiles: &[Profile<'_>], seconds: f32) -> Result<(), CrowdError> {
        if !(0.0..=MOST_STEPS * LONGEST_STEP).contains(&seconds) {
            return Err(BadInput::OutOfRange("time step").into());
        }
        self.roster.members.iter().try_for_each(|member| member.check_profile(profiles))?;
        let up = profiles.first().ok_or(BadInput::Empty("list of profiles"))?.map.up();
        if profiles.iter().any(|profile| profile.map.up() != up) {
            return Err(BadInput::OtherUp.into());
        }
        self.events.clear();
        self.avoided_discs.clear();
        self.standing.begin_update();
        for thing in self.avoided.drain(..) {
            let is_standing = self.standing.watch(thing, seconds);
            self.avoided_discs.push(Disc::obstacle(
                up.to_y_up(thing.position),
                up.horizontal(thing.velocity),
                thing.radius,
                is_standing,
            ));
        }
        if seconds < f32::MIN_POSITIVE {
            return Ok(());
        }
        self.planning.queues.resize_with(profiles.len().max(self.planning.queues.len()), Queue::default);
        let steps = (seconds / LONGEST_STEP) as u32 + 1;
        for step in 1..=steps {
            self.step(profiles, steps, seconds / steps as f32)?;
            for (member, &id) in self.roster.members.iter_mut().zip(&self.roster.ids) {
                member.end_step(step, steps);
                if step == steps {
                    member.advise(profiles[usize::from(member.unit.profile)].map, seconds);
                }
                member.report(|event| self.events.push((id, event)));
            }
        }
        Ok(())
    }

    /// Makes one of an update's `steps`.
    fn step(&mut self, profiles: &[Profile<'_>], steps: u32, seconds: f32) -> Result<(), BadInput> {
        self.until_sort -= seconds;
        if self.until_sort <= 0.0 {
            self.roster.sort();
            self.until_sort = SORT_SECONDS;
        }
        let members = &mut self.roster.members[..];
        self.seats.taken.clear();
        let rooted =
            members.iter().filter(|member| member.is_rooted() && member.is_on_ground() && !member.is_planning());
        self.standing
            .set_members(rooted.map(|member| Body { position: member.position(), clearance: member.unit.radius }));
        self.detours.step(members, profiles, (&self.standing, &self.seats), seconds)?;
        for index in 0..members.len() {
            settle::review(members, index, seconds);
            let member = &mut members[index];
            let profile = usize::from(member.unit.profile);
            member.prepare(&profiles[profile], &mut self.planning.queues[profile].planner, seconds)?;
            self.seats.taken.extend(member.seat());
        }
        self.planning.run(profiles, members.len(), steps, seconds);
        for member in &mut *members {
            let profile = usize::from(member.unit.profile);
            member.think(
                &profiles[profile],
                &mut self.planning.queues[profile].planner,
                (&mut self.seats, &self.standing),
                seconds,
            )?;
        }
        let step = &mut Step { profiles, members, ids: &self.roster.ids, seconds };
        self.motion.step(step, &self.avoided_discs)
    }
}
