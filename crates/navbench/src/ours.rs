//! Our side, through the public API alone.

use navbake::{Agent, Baked, Level, Settings};
use navcore::behaviour::{Mover, Status};
use navcore::{Accelerator, Filter, Map, Route, Search};
use navcrowd::{Crowd, Unit};
use navfixtures::{Point, Triangle};

use crate::Result;
use crate::case::{Body, Case};
use crate::crowd::{SPEED, Simulation};
use crate::router::{Router, Trip};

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

/// From triangles in memory to finished bytes, for a body that walks from the seeds.
pub(crate) fn bake(triangles: &[Triangle], case: &Case, threads: usize) -> Result<Baked> {
    bake_scope(triangles, case, threads, Scope::Seeds)
}

pub(crate) fn bake_scope(triangles: &[Triangle], case: &Case, threads: usize, scope: Scope) -> Result<Baked> {
    Ok(navbake::bake(&Level::from_triangles(triangles)?, &settings(case, threads, scope))?)
}

pub(crate) fn settings(case: &Case, threads: usize, scope: Scope) -> Settings {
    let Body { radius, height, step, slope } = case.body;
    let walker = Agent::new().radius(radius).height(height).step(step).slope(slope).walking_only();
    let agent = if scope == Scope::Jumps { walker.jump_height(1.3).jump_distance(3.0).drop(5.0) } else { walker };
    let settings = Settings::new(agent).cell(case.cell).threads(threads).everywhere(scope == Scope::Everywhere);
    case.seeds.iter().fold(settings, |settings, &seed| settings.seed(seed))
}

pub(crate) struct Navcore<'a> {
    map: Map<'a>,
    search: Search,
    accelerator: Option<Accelerator>,
    route: Route,
    filter: Filter,
    corners: Vec<Point>,
}

impl<'a> Navcore<'a> {
    pub(crate) fn open(baked: &'a Baked) -> Result<Self> {
        let map = Map::from_bytes(baked.bytes())?;
        Ok(Self {
            map,
            search: Search::new(),
            accelerator: None,
            route: Route::new(),
            filter: Filter::new(),
            corners: Vec::new(),
        })
    }

    /// Returns the bytes that the accelerator takes.
    pub(crate) fn accelerate(&mut self, most_bytes: usize) -> Result<usize> {
        Ok(self.accelerator.insert(Accelerator::new(&self.map, most_bytes)?).byte_len())
    }

    /// Triangles that cover every sector.
    pub(crate) fn ground(&self) -> Vec<Triangle> {
        let mut triangles = Vec::new();
        for sector in self.map.sectors() {
            let outline: Vec<Point> = sector.outline().collect();
            triangles.extend(outline.windows(2).skip(1).map(|edge| [outline[0], edge[0], edge[1]]));
        }
        triangles
    }
}

impl Router for Navcore<'_> {
    fn ground_near(&self, point: Point) -> Option<Point> {
        self.map.locate(point).ok().map(|location| location.position())
    }

    fn corners(&mut self, [from, to]: Trip) -> Option<&[Point]> {
        let Self { map, search, filter, route, .. } = self;
        match &self.accelerator {
            Some(accelerator) => accelerator.find(search, map, from, to, filter, route).ok()?,
            None => search.find(map, from, to, filter, route).ok()?,
        }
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
