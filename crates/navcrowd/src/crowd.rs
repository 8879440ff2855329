//! Moves many units at once: each picks a velocity that avoids its neighbours, and then overlaps are pushed apart.

use alloc::vec::Vec;
use core::fmt;

use navcore::{BadInput, Filter, Map, PathError, Planner, PortalId};

use crate::disc::Disc;
use crate::grid::Grid;
use crate::member::{Member, State, Unit};
use crate::orca::{self, Limit};
use crate::turns::take_turns;
use crate::vector::Vector;

/// Units look this many seconds ahead, at this many neighbours.
const HORIZON: f32 = 1.0;
const NEIGHBOURS: usize = 8;
/// A longer update is made in steps of at most this many seconds, and at most this many of them.
const LONGEST_STEP: f32 = 0.05;
const MOST_STEPS: f32 = 200.0;
/// Overlaps are pushed apart this many times a step.
const PUSHES: usize = 6;
/// A unit is held up while it makes less than this share of its speed along its way.
const HEADWAY: f32 = 0.3;
/// After this many seconds held up, a unit stops avoiding others and takes its turn, the nearest to its goal first.
const PATIENCE: f32 = 0.5;
/// A unit that is held up bears this far to its right, so that two who meet head on pass.
const BEAR: f32 = 0.35;
/// Each priority makes a unit this many times as hard to turn aside, up to a limit.
const RANK_WEIGHT: f32 = 8.0;
/// A unit settles within a circle round its goal that is this many times the area of those who are there already.
const LOOSENESS: f32 = 1.5;
/// Or else after this many seconds held up against them, as where walls leave no room for a circle.
const RESIGNATION: f32 = 3.0;
const DEFAULT_BUDGET: u32 = 6000;

/// Stands for one unit of the [`Crowd`] that gave it, until that unit is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId {
    slot: usize,
    generation: u64,
}

/// Why a crowd refused a call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CrowdError {
    /// The unit has been removed.
    StaleId,
    /// A point is off the map, or a value is wrong.
    Path(PathError),
}

/// Units that walk a map together, and keep out of each other's way.
#[derive(Clone, Debug)]
pub struct Crowd {
    /// Each with the number of the unit that was last in it.
    slots: Vec<(u64, Option<Member>)>,
    free: Vec<usize>,
    added: u64,
    planner: Planner,
    budget: u32,
    obstacles: Vec<([f32; 3], [f32; 3], f32)>,
    /// The units on the ground and then the obstacles, and the slot of each such unit.
    discs: Vec<Disc>,
    walkers: Vec<usize>,
    grid: Grid,
    /// Pairs of discs that may touch in this step.
    contacts: Vec<[u32; 2]>,
}

impl Default for Crowd {
    fn default() -> Self {
        let (slots, free, obstacles, discs, walkers, contacts) = Default::default();
        Self {
            slots,
            free,
            added: 0,
            planner: Planner::new(),
            budget: DEFAULT_BUDGET,
            obstacles,
            discs,
            walkers,
            grid: Grid::default(),
            contacts,
        }
    }
}

impl Crowd {
    /// A crowd with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what the units' searches may take in each update, as for [`Planner::run`]. The default is 6,000.
    pub fn set_budget(&mut self, budget: u32) {
        self.budget = budget;
    }

    /// Adds a unit that stands at a point. Its radius and speed must be above zero.
    pub fn add(&mut self, map: &Map<'_>, position: [f32; 3], unit: Unit) -> Result<UnitId, CrowdError> {
        positive("radius", unit.radius)?;
        positive("speed", unit.speed)?;
        let member = Member::new(unit, map.locate(position)?, map.up());
        let slot = self.free.pop().unwrap_or(self.slots.len());
        self.added += 1;
        self.slots.resize(self.slots.len().max(slot + 1), (0, None));
        self.slots[slot] = (self.added, Some(member));
        Ok(UnitId { slot, generation: self.added })
    }

    /// Takes a unit out.
    pub fn remove(&mut self, id: UnitId) -> Result<(), CrowdError> {
        self.member(id)?.ticket.into_iter().for_each(|ticket| self.planner.cancel(ticket));
        self.slots[id.slot].1 = None;
        self.free.push(id.slot);
        Ok(())
    }

    /// A unit, to see where it is.
    pub fn member(&self, id: UnitId) -> Result<&Member, CrowdError> {
        self.slots
            .get(id.slot)
            .filter(|slot| slot.0 == id.generation)
            .and_then(|slot| slot.1.as_ref())
            .ok_or(CrowdError::StaleId)
    }

    /// A unit, to send it somewhere or hand it to a behaviour.
    pub fn member_mut(&mut self, id: UnitId) -> Result<&mut Member, CrowdError> {
        self.slots
            .get_mut(id.slot)
            .filter(|slot| slot.0 == id.generation)
            .and_then(|slot| slot.1.as_mut())
            .ok_or(CrowdError::StaleId)
    }

    /// Makes units steer round something that the game moves, such as the player, in the next update only.
    pub fn avoid(&mut self, position: [f32; 3], velocity: [f32; 3], radius: f32) -> Result<(), CrowdError> {
        positive("radius", radius)?;
        if !position.iter().chain(&velocity).all(|along| along.is_finite()) {
            return Err(BadInput::NotFinite("obstacle").into());
        }
        self.obstacles.push((position, velocity, radius));
        Ok(())
    }

    /// Moves every unit on by a time in seconds, of at most 10.
    pub fn update(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32) -> Result<(), CrowdError> {
        if !(0.0..=MOST_STEPS * LONGEST_STEP).contains(&seconds) {
            return Err(BadInput::OutOfRange("time step").into());
        }
        let steps = if seconds > 0.0 { (seconds / LONGEST_STEP) as u32 + 1 } else { 0 };
        self.planner.run(map, self.budget);
        for _ in 0..steps {
            self.step(map, filter, seconds / steps as f32)?;
        }
        self.obstacles.clear();
        Ok(())
    }

    fn step(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32) -> Result<(), BadInput> {
        self.think(map, filter, seconds)?;
        self.gather(map);
        let velocities = self.choose(map, seconds);
        let starts: Vec<Vector> = self.discs.iter().map(|disc| disc.at).collect();
        for (index, velocity) in velocities.into_iter().enumerate() {
            self.shift(map, filter, index, velocity * seconds)?;
        }
        for _ in 0..PUSHES {
            if !self.push_apart(map, filter)? {
                break;
            }
        }
        for ((&slot, disc), start) in self.walkers.iter().zip(&self.discs).zip(starts) {
            let Some(member) = &mut self.slots[slot].1 else { continue };
            member.velocity = ((disc.at - start) * (1.0 / seconds)).at_most(member.unit.speed);
            let is_slow = member.way != Vector::ZERO && member.velocity.dot(member.way) < HEADWAY * member.unit.speed;
            member.held_up = if is_slow {
                member.held_up + seconds
            } else {
                (member.held_up.min(2.0 * PATIENCE) - seconds).max(0.0)
            };
        }
        Ok(())
    }

    fn think(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32) -> Result<(), BadInput> {
        let mut taken: Vec<PortalId> = self.slots.iter().filter_map(|slot| slot.1.as_ref()?.portal()).collect();
        // Custom portals are single file. A jump may be made anywhere along its edge.
        let mut may_enter = |portal: PortalId| {
            let is_free = !taken.contains(&portal) || map.portal(portal).is_some_and(|portal| portal.name().is_none());
            taken.push(portal);
            is_free
        };
        for member in self.slots.iter_mut().filter_map(|slot| slot.1.as_mut()) {
            member.cross(seconds);
            member.think(map, filter, &mut self.planner, seconds, &mut may_enter)?;
        }
        Ok(())
    }

    fn gather(&mut self, map: &Map<'_>) {
        let (up, mut reach) = (map.up(), f32::MIN_POSITIVE);
        let disc = |point: [f32; 3], velocity, radius, weight| Disc {
            at: Vector::of(point, up),
            height: up.to_y_up(point)[1],
            velocity,
            radius,
            weight,
        };
        self.discs.clear();
        self.walkers.clear();
        for (slot, member) in
            self.slots.iter().enumerate().filter_map(|(slot, (_, member))| Some((slot, member.as_ref()?)))
        {
            if member.crossing.is_none() {
                let Unit { radius, speed, priority } = member.unit;
                let rank = (0..priority.min(8)).fold(1.0, |weight, _| weight * RANK_WEIGHT);
                self.discs.push(disc(member.place.position(), member.velocity, radius, rank * urgency(member)));
                self.walkers.push(slot);
                reach = reach.max(2.0 * radius + speed * HORIZON);
            }
        }
        let widest = self.obstacles.iter().fold(0.0, |widest, obstacle| obstacle.2.max(widest));
        self.discs.extend(
            self.obstacles
                .iter()
                .map(|&(at, velocity, radius)| disc(at, Vector::of(velocity, up), radius, f32::INFINITY)),
        );
        self.grid.fill(&self.discs, reach + widest);
    }

    /// Each walker's velocity. It also lists the contacts, and settles those who can get no nearer to a shared goal.
    fn choose(&mut self, map: &Map<'_>, seconds: f32) -> Vec<Vector> {
        let (mut near, mut limits, mut velocities, mut settled) =
            (Vec::new(), Vec::<Limit>::new(), Vec::with_capacity(self.walkers.len()), Vec::new());
        self.contacts.clear();
        let member_of = |disc: usize| self.slots[*self.walkers.get(disc)?].1.as_ref();
        for (index, member) in (0..self.walkers.len()).filter_map(|index| Some((index, member_of(index)?))) {
            let (own, speed) = (&self.discs[index], member.unit.speed);
            self.grid.nearest(&self.discs, index, (map.agent_height() / 2.0, NEIGHBOURS), &mut near);
            let touching = near.iter().take_while(|(gap, _)| *gap < 3.0 * speed * seconds + own.radius / 2.0);
            self.contacts.extend(touching.clone().map(|&(_, other)| [index as u32, other]));
            let has_arrived = |other: &&Member| other.state == State::Standing && other.goal == member.goal;
            if member.held_up > 0.0
                && touching.clone().any(|&(_, other)| member_of(other as usize).as_ref().is_some_and(has_arrived))
            {
                let taken: f32 = (0..self.walkers.len())
                    .filter_map(member_of)
                    .filter(has_arrived)
                    .map(|other| other.unit.radius * other.unit.radius)
                    .sum();
                let apart = (member.distance_left - 2.0 * own.radius).max(0.0);
                if apart * apart <= LOOSENESS * taken || member.held_up > RESIGNATION {
                    settled.push(self.walkers[index]);
                }
            }
            let is_pushing = member.held_up > PATIENCE;
            let heeded = near
                .iter()
                .map(|&(_, other)| &self.discs[other as usize])
                .filter(|other| !is_pushing || other.weight == f32::INFINITY);
            limits.clear();
            limits.extend(heeded.filter_map(|other| orca::limit(own, other, HORIZON)));
            let bearing = if member.held_up > 0.0 && !near.is_empty() { BEAR } else { 0.0 };
            let wanted = (member.way - member.way.left() * bearing) * speed.min(member.distance_left / seconds);
            velocities.push(orca::velocity(&limits, wanted, speed));
        }
        let order = |disc: &usize| {
            member_of(*disc).map(|member| (u8::MAX - member.unit.priority, member.distance_left.to_bits(), *disc))
        };
        let mut leaders: Vec<usize> = (0..self.walkers.len())
            .filter(|&disc| member_of(disc).is_some_and(|member| member.held_up > PATIENCE))
            .collect();
        leaders.sort_unstable_by_key(order);
        take_turns(&leaders, &self.discs, &self.contacts, seconds, &mut velocities);
        settled
            .into_iter()
            .for_each(|slot| self.slots[slot].1.iter_mut().for_each(|member| member.set_state(State::Standing)));
        velocities
    }

    /// Moves a disc's unit, as far as the ground lets it.
    fn shift(&mut self, map: &Map<'_>, filter: &Filter, index: usize, by: Vector) -> Result<(), BadInput> {
        let member = self.walkers.get(index).and_then(|&slot| self.slots[slot].1.as_mut());
        if let Some(member) = member.filter(|_| by != Vector::ZERO) {
            let disc = &mut self.discs[index];
            member.place = map.slide(&member.place, (disc.at + by).at_height(disc.height, map.up()), filter)?;
            disc.at = Vector::of(member.place.position(), map.up());
        }
        Ok(())
    }

    /// Returns whether any discs overlapped.
    fn push_apart(&mut self, map: &Map<'_>, filter: &Filter) -> Result<bool, BadInput> {
        /// An overlap of less than this share of a radius is left alone.
        const TOUCH: f32 = 0.01;
        let mut any = false;
        for contact in 0..self.contacts.len() {
            let [one, other] = self.contacts[contact].map(|disc| disc as usize);
            let (own, its) = (self.discs[one], self.discs[other]);
            let overlap = own.radius + its.radius - (own.at - its.at).length();
            if overlap > TOUCH * own.radius {
                // Two on one point part in a direction that their numbers give.
                let away = (own.at - its.at)
                    .unit()
                    .or(Vector(1.0 + (one % 3) as f32, (other % 5) as f32 - 2.0).unit())
                    .unwrap_or_default();
                self.shift(map, filter, other, away * (-overlap * (1.0 - own.share(&its))))?;
                // Whatever a wall keeps the other from giving, this one must.
                let rest = own.radius + its.radius - (own.at - self.discs[other].at).length();
                self.shift(map, filter, one, away * rest.max(0.0))?;
                any = true;
            }
        }
        Ok(any)
    }
}

/// One who stands gives way to one who walks.
fn urgency(member: &Member) -> f32 {
    if member.state == State::Walking { 1.0 } else { 0.25 }
}

fn positive(what: &'static str, value: f32) -> Result<(), BadInput> {
    /// The squares of greater values would not be finite.
    const GREATEST: f32 = 1e12;
    if value > 0.0 && value < GREATEST { Ok(()) } else { Err(BadInput::OutOfRange(what)) }
}

impl From<PathError> for CrowdError {
    fn from(error: PathError) -> Self {
        Self::Path(error)
    }
}

impl From<BadInput> for CrowdError {
    fn from(cause: BadInput) -> Self {
        Self::Path(cause.into())
    }
}

impl fmt::Display for CrowdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleId => f.write_str("the unit is no longer in the crowd"),
            Self::Path(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for CrowdError {}
