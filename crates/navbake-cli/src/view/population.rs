//! A navcrowd crowd on one bake, whose units wander or share a goal. Points are in the game's axes.

use std::error::Error;
use std::sync::Arc;

use navcore::behaviour::{Mover, Status};
use navcore::{Filter, Map, Search};
use navcrowd::{Crowd, CrowdError, MemberId, Unit};

use super::crates::Crates;
use super::scatter::Scatter;
use super::scene::Scene;
use crate::values::Point;

/// A brisk walk, in agent heights a second.
const SPEED: f32 = 1.25;
/// Each unit needs a square of ground with sides of this many agent radii. At 2 they would all touch.
const ROOM_RADII: f64 = 3.0;
/// The longest walk to a wanderer's next place, in agent heights.
const STROLL_HEIGHTS: f32 = 15.0;
/// Choosing a place takes a search outside the crowd's budget, so only this many wanderers do in a step.
const MOST_CHOICES: usize = 64;
/// How many places a wanderer draws to find one with a way back.
const MOST_DRAWS: usize = 8;

pub(super) struct Population {
    pub(super) scene: Arc<Scene>,
    pub(super) crates: Crates,
    crowd: Crowd,
    /// Each with whether it last found nowhere to wander to.
    units: Vec<(MemberId, bool)>,
    is_wandering: bool,
    /// The first unit to be offered a choice of place in the next step.
    turn: usize,
    search: Search,
    seed: u64,
}

impl Population {
    /// Spreads units over the open ground, if there is room for them.
    pub(super) fn new(scene: Arc<Scene>, count: usize, closed: &[String]) -> Result<Population, Box<dyn Error>> {
        let scatter = Scatter::new(&scene, closed);
        let room = (scatter.area() / (ROOM_RADII * f64::from(scene.map.agent_radius())).powi(2)) as usize;
        if count > room {
            return Err(format!("the open ground has room for {room} units, not {count}").into());
        }
        Population::at(scene, (0..count).filter_map(|unit| scatter.place(unit, count)))
    }

    /// The same units on another bake. One whose ground has gone starts afresh.
    pub(super) fn moved_to(&self, scene: Arc<Scene>, closed: &[String]) -> Result<Population, Box<dyn Error>> {
        let (map, scatter) = (&scene.map, Scatter::new(&scene, closed));
        let mut places = Vec::new();
        for (unit, &(id, _)) in self.units.iter().enumerate() {
            let kept = map.locate_within(self.crowd.member(id)?.next_stop(), map.agent_height());
            let place = kept.ok().map(|kept| kept.position()).or_else(|| scatter.place(unit, self.units.len()));
            places.push(place.ok_or("the new bake has no open ground for the crowd")?);
        }
        Ok(Population { seed: self.seed, ..Population::at(scene, places)? })
    }

    fn at(scene: Arc<Scene>, places: impl IntoIterator<Item = Point>) -> Result<Population, Box<dyn Error>> {
        let (map, mut crowd, mut units) = (&scene.map, Crowd::new(), Vec::new());
        let kind = Unit::new(map.agent_radius(), SPEED * map.agent_height());
        for place in places {
            // A scattered place may be a little above or below rough ground.
            let ground = map.locate_within(place, map.agent_height())?;
            units.push((crowd.add(map, ground.position(), kind.clone())?, false));
        }
        Ok(Population {
            crates: Crates::new(&scene, &[])?,
            scene,
            crowd,
            units,
            is_wandering: true,
            turn: 0,
            search: Search::new(),
            seed: 0,
        })
    }

    /// Moves everyone on by some seconds: towards the goal, or wandering if there is none.
    pub(super) fn step(&mut self, goal: Option<Point>, filter: &Filter, seconds: f32) -> Result<(), CrowdError> {
        for (id, is_blocked) in &mut self.units {
            let member = self.crowd.member_mut(*id)?;
            if let Some(goal) = goal {
                member.go_to(goal)?;
                *is_blocked = false;
            } else if !self.is_wandering {
                member.stop();
                *is_blocked = false;
            }
        }
        self.is_wandering = goal.is_none();
        if self.is_wandering {
            self.choose_places(filter)?;
        }
        self.crowd.update(self.crates.map(), filter, seconds)
    }

    /// Each unit's feet, and how it is getting on. A wanderer never arrives.
    pub(super) fn units(&self) -> impl Iterator<Item = (Point, Status)> {
        self.units.iter().filter_map(|&(id, is_blocked)| {
            let member = self.crowd.member(id).ok()?;
            let status = if self.is_wandering { Status::Moving } else { member.status() };
            Some((member.position(), if is_blocked { Status::Blocked } else { status }))
        })
    }

    fn choose_places(&mut self, filter: &Filter) -> Result<(), CrowdError> {
        let mut choices = 0;
        for _ in 0..self.units.len() {
            if choices == MOST_CHOICES {
                break;
            }
            let (id, is_blocked) = &mut self.units[self.turn];
            let member = self.crowd.member_mut(*id)?;
            if member.status() != Status::Moving {
                choices += 1;
                let place = next_place(self.crates.map(), filter, member.next_stop(), &mut self.search, &mut self.seed);
                *is_blocked = place.is_none();
                match place {
                    Some(place) => _ = member.go_to(place)?,
                    None => member.stop(),
                }
            }
            self.turn = (self.turn + 1) % self.units.len();
        }
        Ok(())
    }
}

/// A random place nearby that has a way back. `Wander` would take any, and in time leave the whole crowd in traps.
fn next_place(map: &Map<'_>, filter: &Filter, from: Point, search: &mut Search, seed: &mut u64) -> Option<Point> {
    let here = map.locate(from).ok()?;
    let around = search.surroundings(map, from, STROLL_HEIGHTS * map.agent_height(), filter).ok()?;
    let mut places = (0..MOST_DRAWS).map(|_| around.random_place(seed));
    places.find(|place| map.connects(place, &here) == Ok(true)).map(|place| place.position())
}
