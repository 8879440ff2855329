//! The crowd as a game sees it, and the order of a step: plan, look, then move.

use alloc::vec::Vec;

use navcore::replanner::Stage;
use navcore::{BadInput, Filter, Map, Planner, PortalId};

use crate::disc::Disc;
use crate::error::{check_positive, ground_at};
use crate::motion::{Motion, Step};
use crate::roster::Roster;
use crate::settle::Groups;
use crate::unit::HIGHEST_PRIORITY;
use crate::{CrowdError, Member, MemberId, Unit};

/// A longer update is made in steps of at most this many seconds, and at most this many of them.
const LONGEST_STEP: f32 = 0.05;
const MOST_STEPS: f32 = 200.0;
/// By default each unit may search this many sectors a second: a route across a large, winding city.
const SECTORS_A_SECOND: f32 = 1500.0;
/// A small crowd searches as much as one of this many, so that a long route does not keep it waiting.
const LEAST_SEARCHERS: usize = 200;

/// Members are sorted by place this many seconds apart. Few change sector sooner.
const SORT_SECONDS: f32 = 1.0;

/// Units that walk a map together, and keep out of each other's way.
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    roster: Roster,
    planner: Planner,
    budget: Option<u32>,
    groups: Groups,
    /// The position, velocity and radius of each obstacle, and then the same as discs.
    obstacles: Vec<([f32; 3], [f32; 3], f32)>,
    obstacle_discs: Vec<Disc>,
    /// The single-file portals that a unit is in.
    taken: Vec<PortalId>,
    motion: Motion,
    until_sort: f32,
}

impl Crowd {
    /// A crowd with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many sectors the units' searches may cross in each update, as for [`Planner::run`].
    ///
    /// The default, `None`, is 1,500 a second for each unit, and at least 300,000 a second.
    pub fn set_budget(&mut self, budget: Option<u32>) {
        self.budget = budget;
    }

    /// Adds a unit that stands at a point. Fails if that is off the map, or a value of `unit` is out of range.
    pub fn add(&mut self, map: &Map<'_>, position: [f32; 3], unit: Unit) -> Result<MemberId, CrowdError> {
        check_positive("radius", unit.radius)?;
        check_positive("speed", unit.speed)?;
        if unit.priority > HIGHEST_PRIORITY {
            return Err(BadInput::OutOfRange("priority").into());
        }
        Ok(self.roster.add(Member::new(unit, ground_at(map, position)?, map.up())))
    }

    /// Takes a unit out.
    pub fn remove(&mut self, id: MemberId) -> Result<(), CrowdError> {
        let mut member = self.roster.remove(id)?;
        member.plan.set_stage(Stage::Ready);
        member.plan.tidy(&mut self.planner);
        self.groups.leave(&mut member);
        Ok(())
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

    /// Makes units steer round something that the game moves, such as the player, in the next update only.
    pub fn avoid(&mut self, position: [f32; 3], velocity: [f32; 3], radius: f32) -> Result<(), CrowdError> {
        check_positive("radius", radius)?;
        if !position.iter().chain(&velocity).all(|along| along.is_finite()) {
            return Err(BadInput::NotFinite("obstacle").into());
        }
        self.obstacles.push((position, velocity, radius));
        Ok(())
    }

    /// Moves every unit on by a time in seconds, of at most 10. Fails if `map` or `filter` is not the units' own.
    pub fn update(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32) -> Result<(), CrowdError> {
        if !(0.0..=MOST_STEPS * LONGEST_STEP).contains(&seconds) {
            return Err(BadInput::OutOfRange("time step").into());
        }
        let up = map.up();
        self.obstacle_discs.clear();
        for (at, velocity, radius) in self.obstacles.drain(..) {
            self.obstacle_discs.push(Disc::new(up.to_y_up(at), up.horizontal(velocity), radius, f32::INFINITY));
        }
        let steps = if seconds >= f32::MIN_POSITIVE { (seconds / LONGEST_STEP) as u32 + 1 } else { 0 };
        let searchers = self.roster.members.len().max(LEAST_SEARCHERS) as f32;
        let budget = self.budget.unwrap_or((SECTORS_A_SECOND * searchers * seconds) as u32 + 1);
        for _ in 0..steps {
            self.step(map, filter, seconds / steps as f32, budget.div_ceil(steps))?;
        }
        Ok(())
    }

    fn step(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32, budget: u32) -> Result<(), BadInput> {
        self.until_sort -= seconds;
        if self.until_sort <= 0.0 {
            self.roster.sort();
            self.until_sort = SORT_SECONDS;
        }
        let members = &mut self.roster.members[..];
        self.taken.clear();
        for member in &mut *members {
            self.groups.review(member);
            member.prepare(map, filter, &mut self.planner, seconds)?;
            self.taken.extend(member.single_file_portal());
        }
        self.planner.run(map, budget);
        for member in &mut *members {
            member.think(map, filter, &mut self.planner, &mut self.taken)?;
        }
        self.motion.step(&mut Step { map, filter, members, seconds }, &self.obstacle_discs, &self.groups)
    }
}
