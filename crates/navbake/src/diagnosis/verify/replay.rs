//! Moves a body along seeded paths, and tests it against the level.

use std::collections::HashSet;

use navcore::{Filter, Leg, Location, Map, Route, Search};
use rayon::prelude::*;

use super::body::Body;
use super::solids::Solids;
use super::{Fault, FaultKind, flights, to_game, upright, walks};
use crate::diagnosis::middle;
use crate::{Agent, BakeError, Level, Settings};

/// The goals that are tried for one start, before it settles for its own sector.
const GOAL_TRIES: usize = 32;

/// Enough to cross most sectors of a level that is built by hand.
const DEFAULT_PATHS: usize = 1000;

/// Which paths [`replay_paths`] tests.
#[derive(Clone, Debug)]
pub struct Replay {
    paths: usize,
    random_seed: u64,
}

impl Default for Replay {
    fn default() -> Self {
        Self { paths: DEFAULT_PATHS, random_seed: 0 }
    }
}

impl Replay {
    /// The paths that `navbake verify` tests.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many to test. Default 1,000.
    #[must_use]
    pub fn paths(self, paths: usize) -> Self {
        Self { paths, ..self }
    }

    /// Chooses their ends: the same number gives the same paths on the same map. Default 0.
    #[must_use]
    pub fn random_seed(self, random_seed: u64) -> Self {
        Self { random_seed, ..self }
    }
}

/// What [`replay_paths`] did and found.
#[derive(Clone, Debug)]
pub struct Replayed {
    paths: usize,
    jumps: usize,
    faults: Vec<Fault>,
}

impl Replayed {
    const NOTHING: Self = Self { paths: 0, jumps: 0, faults: Vec::new() };

    /// The number of paths that were replayed.
    pub fn paths(&self) -> usize {
        self.paths
    }

    /// The number of jumps and drops in them.
    pub fn jumps(&self) -> usize {
        self.jumps
    }

    /// The first fault of each leg. Those of one kind at much the same place are given once.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }
}

/// Finds paths between random places on a map, and tests their walks, jumps and drops against a level.
///
/// Of the settings, only the agent and the up axis count. Custom portals are taken on trust. The body may be a tenth of
/// its radius into a wall, and a twelfth of its height off the ground. Steps, barriers and gaps are measured on the
/// level itself, along the line of each path.
///
/// Fails if the agent is out of range, or the level was imported for another up axis.
/// [`check_invariants`](crate::check_invariants) has an example.
pub fn replay_paths(level: &Level, settings: &Settings, map: &Map<'_>, replay: &Replay) -> Result<Replayed, BakeError> {
    let agent = &settings.agent;
    settings.check_up_axis(level)?;
    agent.validate()?;
    if (map.agent_radius(), map.agent_height(), map.up()) != (agent.radius, agent.height, settings.up) {
        return Ok(Replayed { faults: vec![Fault::new(FaultKind::OtherAgent, map.bounds()[0])], ..Replayed::NOTHING });
    }
    let judge = Judge::new(level, agent, map);
    let each = (0..replay.paths).into_par_iter().map_init(Search::new, |search, path| {
        judge.path(search, &mut Dice(Dice(replay.random_seed).roll().wrapping_add(path as u64)))
    });
    let mut all = each.reduce(
        || Replayed::NOTHING,
        |mut all, one| {
            all.faults.extend(one.faults);
            Replayed { paths: all.paths + one.paths, jumps: all.jumps + one.jumps, faults: all.faults }
        },
    );
    let mut seen = HashSet::new();
    all.faults
        .retain(|fault| seen.insert((fault.kind(), fault.position().map(|at| (at / agent.height).round() as i64))));
    Ok(all)
}

/// SplitMix64, by Steele, Lea and Flood.
struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, count: usize) -> usize {
        (self.roll() % count.max(1) as u64) as usize
    }
}

struct Judge<'a> {
    map: &'a Map<'a>,
    sectors: Vec<navcore::Sector<'a>>,
    body: Body<'a>,
}

impl<'a> Judge<'a> {
    fn new(level: &'a Level, agent: &'a Agent, map: &'a Map<'a>) -> Self {
        Self { map, sectors: map.sectors().collect(), body: Body::new(Solids::new(level, map.up()), agent) }
    }

    /// A place between the middle of a sector and one of its corners.
    fn place(&self, sector: usize, dice: &mut Dice) -> Option<Location> {
        let sector = self.sectors[sector];
        let corner = sector.outline().nth(dice.below(sector.outline().len()))?;
        let [from, to] = [middle(sector), corner].map(|point| upright(self.map.up(), point));
        let share = dice.roll() as f64 / u64::MAX as f64;
        self.map.locate(sector.nearest(to_game(self.map.up(), from.lerp(to, share)))).ok()
    }

    /// Two places that the map says connect.
    fn trip(&self, dice: &mut Dice) -> Option<[[f32; 3]; 2]> {
        let start = self.place(dice.below(self.sectors.len()), dice)?;
        let goal = (0..=GOAL_TRIES).find_map(|tries| {
            let sector = if tries < GOAL_TRIES {
                dice.below(self.sectors.len())
            } else {
                self.sectors.partition_point(|sector| sector.id() < start.sector())
            };
            self.place(sector, dice).filter(|goal| self.map.connects(&start, goal).unwrap_or(false))
        })?;
        Some([start.position(), goal.position()])
    }

    fn path(&self, search: &mut Search, dice: &mut Dice) -> Replayed {
        let Some([from, to]) = self.trip(dice) else { return Replayed::NOTHING };
        let mut route = Route::new();
        let found = search.find(self.map, from, to, &Filter::new(), &mut route);
        let Ok(mut legs) = found.and_then(|()| route.legs(self.map)) else {
            return Replayed { faults: vec![Fault::new(FaultKind::WrongConnection, from)], ..Replayed::NOTHING };
        };
        legs.retain(|leg| leg.portal().and_then(|portal| self.map.portal(portal)?.name()).is_none());
        Replayed {
            paths: 1,
            jumps: legs.iter().filter_map(Leg::portal).count(),
            faults: legs.iter().filter_map(|leg| self.leg(leg)).collect(),
        }
    }

    fn leg(&self, leg: &Leg<'_>) -> Option<Fault> {
        let points: Vec<_> = leg.points().iter().map(|&point| upright(self.map.up(), point)).collect();
        let (kind, feet) = if leg.portal().is_some() {
            flights::fault(&self.body, &points)
        } else {
            walks::fault(&self.body, &points)
        }?;
        Some(Fault::new(kind, to_game(self.map.up(), feet)).on_portal(leg.portal()))
    }
}
