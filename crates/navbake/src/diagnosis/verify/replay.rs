//! Moves a body along seeded paths, and tests it against the level.
//!
//! The body's underside is a cone, which clears any step and slope that the agent may take. So a fault is a real one,
//! though something low may go unnoticed.

use std::collections::HashSet;

use navcore::{Filter, Leg, Location, Map, Route, Search};
use rapier3d::parry::glamx::DVec3;
use rayon::prelude::*;

use super::solids::{Probe, Solids};
use super::{Fault, FaultKind, apart, to_game, upright};
use crate::diagnosis::middle;
use crate::{Agent, BakeError, Level, Settings};

/// In radii: how deep the body may be in a wall.
const WALL_TOLERANCE: f64 = 0.1;
/// In agent heights. Stored heights are good to 1/22, and the lines of a leg stray a little further.
const HEIGHT_TOLERANCE: f64 = 1.0 / 12.0;
/// In radii: the cylinders that make the cone. The narrower one is, the lower it reaches.
const CONE_RADII: [f64; 3] = [1.0, 0.5, 0.3];
/// In radii. It is less than the narrowest cylinder's width, so no wall slips between two samples.
const SAMPLE_SPACING: f64 = 1.0 / 3.0;
/// In radii: how near the ground must be to the feet, sideways.
const FOOT: f64 = 0.5;
/// In radii. Nearer than this to its take-off or landing, a body in flight may still brush the ground.
const LIFT_OFF: f64 = 2.0;
/// How far the feet may peak above the agent's jump height: this length, or this share of its height if that is more.
const APEX_MARGIN: (f64, f64) = (0.5, 0.28);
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
/// its radius into a wall, and a twelfth of its height off the ground. What is low
/// enough to pass for a step on a slope is not noticed.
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
    solids: Solids<'a>,
    agent: &'a Agent,
    /// These must touch nothing.
    cone: [Probe; 3],
    /// In flight, nor must this.
    shins: Probe,
    /// Unless in flight, this must touch something.
    foot: Probe,
}

impl<'a> Judge<'a> {
    fn new(level: &'a Level, agent: &'a Agent, map: &'a Map<'a>) -> Self {
        let [radius, height, step, slope] = [agent.radius, agent.height, agent.step, agent.slope].map(f64::from);
        let slack = HEIGHT_TOLERANCE * height;
        let solid = |radii: f64, bottom: f64| Probe {
            radius: (radii - WALL_TOLERANCE) * radius,
            heights: [bottom + slack, height - slack],
        };
        Self {
            map,
            sectors: map.sectors().collect(),
            solids: Solids::new(level, map.up()),
            agent,
            cone: CONE_RADII.map(|radii| solid(radii, step + radii * radius * slope.to_radians().tan())),
            shins: solid(FOOT, 0.0),
            foot: Probe { radius: (FOOT + WALL_TOLERANCE) * radius, heights: [-step - slack, step + slack] },
        }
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
            let sector = if tries < GOAL_TRIES { dice.below(self.sectors.len()) } else { start.sector().index() };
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
        let (kind, feet) = if leg.portal().is_some() { self.flight(&points) } else { self.walk(&points) }?;
        Some(Fault::new(kind, to_game(self.map.up(), feet)).on_portal(leg.portal()))
    }

    fn walk(&self, points: &[DVec3]) -> Option<(FaultKind, DVec3)> {
        self.samples(points).find_map(|feet| {
            let collision = self.collides(feet).then_some((FaultKind::Collision, feet));
            collision.or_else(|| (!self.solids.touch(feet, self.foot)).then_some((FaultKind::NoGround, feet)))
        })
    }

    fn flight(&self, points: &[DVec3]) -> Option<(FaultKind, DVec3)> {
        let ends = [*points.first()?, *points.last()?];
        if !self.is_able(ends, points) {
            return Some((FaultKind::BeyondAbility, ends[0]));
        }
        if let Some(&end) = ends.iter().find(|&&end| !self.solids.touch(end, self.foot)) {
            return Some((FaultKind::NoGround, end));
        }
        let is_aloft =
            |feet: DVec3| ends.iter().all(|end| end.distance(feet) > LIFT_OFF * f64::from(self.agent.radius));
        let hits = |&feet: &DVec3| self.collides(feet) || is_aloft(feet) && self.solids.touch(feet, self.shins);
        self.samples(points).find(hits).map(|feet| (FaultKind::Collision, feet))
    }

    fn is_able(&self, [from, to]: [DVec3; 2], points: &[DVec3]) -> bool {
        let Agent { height, step, jump_height, drop, .. } = *self.agent;
        let [height, highest, deepest, reach] =
            [height, jump_height.max(step), drop.max(step), self.agent.jump_reach()].map(f64::from);
        let (slack, apex) = (HEIGHT_TOLERANCE * height, highest + APEX_MARGIN.0.max(APEX_MARGIN.1 * height));
        reach > 0.0
            && apart(from, to) <= reach + slack
            && (-deepest - slack..=highest + slack).contains(&(to.y - from.y))
            && points.iter().all(|point| point.y - from.y <= apex)
    }

    fn collides(&self, feet: DVec3) -> bool {
        self.cone.iter().any(|&probe| self.solids.touch(feet, probe))
    }

    fn samples(&self, points: &[DVec3]) -> impl Iterator<Item = DVec3> {
        let spacing = SAMPLE_SPACING * f64::from(self.agent.radius);
        let lines = points.windows(2).flat_map(move |line| {
            let count = (line[0].distance(line[1]) / spacing).ceil() as usize;
            (0..count).map(move |sample| line[0].lerp(line[1], sample as f64 / count as f64))
        });
        lines.chain(points.last().copied())
    }
}
