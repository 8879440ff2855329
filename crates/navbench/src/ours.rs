//! Our side, through the public API alone.

use navbake::{Agent, Baked, Level, Settings};
use navcore::behaviour::Status;
use navcore::{Filter, LiveMaps, Map, Motor, Route, Search};
use navcrowd::{Crowd, Unit};
use navfixtures::{Point, Triangle};

use crate::Result;
use crate::block::{Block, COST, Change, Effect};
use crate::case::{Body, Case};
use crate::crowd::{SPEED, Simulation};
use crate::router::{Router, Trip};

/// For a bake that is not timed.
pub(crate) const ALL_THREADS: usize = 0;
const DOOR: &str = "door";
const MUD: &str = "mud";

/// What a bake covers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// The ground that the seeds lead to on foot.
    Seeds,
    /// All the ground there is, as Recast does.
    Everywhere,
    /// From the seeds, with a jump of 1.3 by 3 and a drop of 5.
    Jumps,
}

/// From triangles in memory to finished bytes.
pub(crate) fn bake(triangles: &[Triangle], case: &Case, threads: usize, scope: Scope) -> Result<Baked> {
    Ok(navbake::bake(&Level::from_triangles(triangles)?, &settings(case, threads, scope))?)
}

/// A bake that is not timed, opened.
pub(crate) fn map(triangles: &[Triangle], case: &Case, scope: Scope) -> Result<Map<'static>> {
    Ok(Map::from_bytes(bake(triangles, case, ALL_THREADS, scope)?.bytes().to_vec())?)
}

/// The map from the seeds, with the jumps that a character controller can make and the default drop.
pub(crate) fn map_for(triangles: &[Triangle], case: &Case, motor: &Motor) -> Result<Map<'static>> {
    let settings = seeded(case, agent(case).jumping_with(motor));
    Ok(Map::from_bytes(navbake::bake(&Level::from_triangles(triangles)?, &settings)?.bytes().to_vec())?)
}

fn agent(case: &Case) -> Agent {
    let Body { radius, height, step, slope } = case.body;
    Agent::new().radius(radius).height(height).step(step).slope(slope)
}

fn seeded(case: &Case, agent: Agent) -> Settings {
    case.seeds.iter().fold(Settings::new(agent).cell(case.cell), |settings, &seed| settings.seed(seed))
}

pub(crate) fn settings(case: &Case, threads: usize, scope: Scope) -> Settings {
    let walker = agent(case).walking_only();
    let agent = if scope == Scope::Jumps { walker.jump_height(1.3).jump_distance(3.0).drop(5.0) } else { walker };
    seeded(case, agent).threads(threads).everywhere(scope == Scope::Everywhere)
}

/// Triangles that cover every sector.
pub(crate) fn ground(map: &Map<'_>) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for sector in map.sectors() {
        let outline: Vec<Point> = sector.outline().collect();
        triangles.extend(outline.windows(2).skip(1).map(|edge| [outline[0], edge[0], edge[1]]));
    }
    triangles
}

/// A map with a change, made as a running game would make it, with no further call to prepare for queries.
pub(crate) struct Changed {
    maps: LiveMaps,
    filter: Filter,
}

impl Changed {
    pub(crate) fn new(map: &Map<'_>, change: &Change) -> Result<Self> {
        let mut changed = Self { maps: LiveMaps::new([map])?, filter: Filter::new() };
        for block in &change.blocks {
            changed.add(block, change.effect)?;
        }
        Ok(changed)
    }

    pub(crate) fn add(&mut self, block: &Block, effect: Effect) -> Result<()> {
        match effect {
            Effect::Solid => _ = self.maps.add_obstacle(&block.volume())?,
            Effect::Costly => _ = self.maps.add_area(MUD, &block.volume(), COST)?,
            Effect::Closed => {
                self.maps.add_area(DOOR, &block.volume(), 1.0)?;
                self.filter.close(&self.maps[0], DOOR)?;
            }
        }
        Ok(())
    }

    /// How much ground lies in named areas, as seen from above.
    pub(crate) fn named_area(&self) -> f32 {
        let named = self.maps[0].sectors().filter(|sector| sector.named_areas().next().is_some());
        named.map(|sector| sector.area()).sum()
    }

    pub(crate) fn router(&self) -> Navcore<'_> {
        Navcore { filter: self.filter.clone(), ..Navcore::new(&self.maps[0]) }
    }
}

pub(crate) struct Navcore<'a> {
    map: &'a Map<'a>,
    search: Search,
    route: Route,
    filter: Filter,
    corners: Vec<Point>,
}

impl<'a> Navcore<'a> {
    pub(crate) fn new(map: &'a Map<'a>) -> Self {
        Self { map, search: Search::new(), route: Route::new(), filter: Filter::new(), corners: Vec::new() }
    }
}

impl Router for Navcore<'_> {
    fn ground_near(&self, point: Point) -> Option<Point> {
        self.map.locate(point).ok().map(|location| location.position())
    }

    fn corners(&mut self, [from, to]: Trip) -> Option<&[Point]> {
        let Self { map, search, filter, route, .. } = self;
        search.find(map, from, to, filter, route).ok()?;
        self.corners.clear();
        self.corners.extend(self.route.corners());
        Some(&self.corners)
    }
}

pub(crate) struct Navcrowd<'a> {
    map: &'a Map<'a>,
    crowd: Crowd,
    filter: Filter,
}

impl<'a> Navcrowd<'a> {
    /// A crowd with its default settings.
    pub(crate) fn new(map: &'a Map<'a>, trips: &[Trip]) -> Result<Self> {
        let mut crowd = Crowd::new();
        for &[from, to] in trips {
            let id = crowd.add(map, from, Unit::new(map.agent_radius(), SPEED))?;
            crowd.member_mut(id)?.go_to(to)?;
        }
        Ok(Self { map, crowd, filter: Filter::new() })
    }
}

impl Simulation for Navcrowd<'_> {
    fn update(&mut self, seconds: f32) -> Result<()> {
        Ok(self.crowd.update(self.map, &self.filter, seconds)?)
    }

    fn feet(&self) -> Vec<Point> {
        self.crowd.members().map(|(_, member)| member.position()).collect()
    }

    fn with_full_paths(&self) -> usize {
        self.crowd.members().filter(|(_, member)| !member.is_planning() && member.status() != Status::Blocked).count()
    }
}
