//! All the ground within a walking distance of a point, or within a cost.

use super::{Search, open_place};
use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::Tables;
use crate::search_tables::Cone;
use crate::{BadInput, Filter, Location, Map, PathError, SectorId};

/// A random point is drawn from boxes round the ground until one is on it. After so many misses it is the centre.
const MOST_DRAWS: usize = 1024;

/// Of a limited budget, the exact search has this share. If that is too little, a rough one has all of it.
const EXACT_SHARE: u32 = 4;

/// The ground within a walking distance of a point, from [`Search::surroundings`], or within a cost, from
/// [`Search::surroundings_by_cost`]. In the second case, each distance here is a cost.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings<'a> {
    map: &'a Map<'a>,
    /// The filter, if costs count.
    costs: Option<&'a Filter>,
    /// Sorted by sector.
    views: &'a [View],
    /// The first view of each sector, after the area of the boxes of it and all before it.
    areas: &'a [(f32, u32)],
    centre: SectorPoint,
    distance: f32,
}

/// What one way into a sector can see of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub sector: SectorId,
    /// What it costs to get into the sector.
    pub least: f32,
    pub cone: Cone,
    /// If the cone's apex is on a border: that border, and the sector on its cheaper side. A way may go along it.
    pub border: Option<(Span, SectorId)>,
}

impl Search {
    /// Finds all the open ground within a walking distance of a point.
    ///
    /// Distances are those of an [exact](Self::set_exact) search: the shortest, as seen from above, with portals' costs.
    /// What areas cost does not count.
    pub fn surroundings<'a>(
        &'a mut self,
        map: &'a Map<'_>,
        centre: [f32; 3],
        distance: f32,
        filter: &Filter,
    ) -> Result<Surroundings<'a>, PathError> {
        self.surroundings_within(map, centre, distance, filter, u32::MAX)
    }

    /// Finds all the ground that can be reached from a point for a cost, such as a turn's movement points.
    ///
    /// Costs are counted as [`Route::cost`](crate::Route::cost) does. Each is that of a real way, and may be a few
    /// hundredths more than the least.
    pub fn surroundings_by_cost<'a>(
        &'a mut self,
        map: &'a Map<'_>,
        centre: [f32; 3],
        cost: f32,
        filter: &'a Filter,
    ) -> Result<Surroundings<'a>, PathError> {
        BadInput::check_amount("cost", cost)?;
        let rules = filter.on(map);
        let centre = open_place(&rules, centre)?;
        self.task = None;
        self.a_star.begin(&rules, centre, None, cost.next_up());
        self.a_star.set_fine();
        self.a_star.run(&rules, &mut { u32::MAX });
        self.views.clear();
        self.views.extend(self.a_star.views(&rules));
        Ok(self.gather(Surroundings { map, costs: Some(filter), views: &[], areas: &[], centre, distance: cost }))
    }

    /// As [`surroundings`](Self::surroundings), for about a `budget` of sectors crossed. Past a part of that, distances are rough, and count
    /// costs. Past all of it, the [reach](Surroundings::reach) is less than was asked for.
    pub(crate) fn surroundings_within<'a>(
        &'a mut self,
        map: &'a Map<'_>,
        centre: [f32; 3],
        distance: f32,
        filter: &Filter,
        budget: u32,
    ) -> Result<Surroundings<'a>, PathError> {
        BadInput::check_amount("distance", distance)?;
        let rules = filter.on(map);
        let centre = open_place(&rules, centre)?;
        self.task = None;
        self.exact.begin(&rules, centre, None, distance.next_up());
        let mut distance = distance;
        self.views.clear();
        if self.exact.run(&rules, &mut (budget / EXACT_SHARE)) {
            self.views.extend(self.exact.views());
        } else {
            self.a_star.begin(&rules, centre, None, distance.next_up());
            if !self.a_star.run(&rules, &mut budget.max(1)) {
                distance = self.a_star.arrivals().last().map_or(0.0, |(.., cost)| cost);
            }
            self.views.extend(self.a_star.views(&rules));
        }
        Ok(self.gather(Surroundings { map, costs: None, views: &[], areas: &[], centre, distance }))
    }

    /// Gives some surroundings the views that have been found.
    fn gather<'a>(&'a mut self, empty: Surroundings<'a>) -> Surroundings<'a> {
        self.views.retain(|view| view.least <= empty.distance);
        self.views.sort_unstable_by_key(|view| view.sector);
        let around = Surroundings { views: &self.views, ..empty };
        let tables = around.map.tables();
        self.areas.clear();
        let mut total = 0.0;
        let mut first = 0;
        for views in around.by_sector() {
            let [low, high] = around.box_round(&tables, views);
            total += (high.x - low.x) * (high.z - low.z);
            self.areas.push((total, first));
            first += views.len() as u32;
        }
        Surroundings { areas: &self.areas, ..around }
    }
}

impl<'a> Surroundings<'a> {
    fn by_sector(&self) -> impl Iterator<Item = &'a [View]> + use<'a> {
        self.views.chunk_by(|a, b| a.sector == b.sector)
    }

    /// The walking distance that it covers.
    pub(crate) fn reach(&self) -> f32 {
        self.distance
    }

    /// Each sector that is at least partly within the distance, and how far its nearest point is.
    pub fn sectors(&self) -> impl Iterator<Item = (SectorId, f32)> + use<'a> {
        self.by_sector().map(|views| (views[0].sector, views.iter().map(|view| view.least).fold(f32::MAX, f32::min)))
    }

    /// How far it is to a place, if that is within the distance and on this map.
    pub fn distance_to(&self, place: &Location) -> Option<f32> {
        let place = self.map.place_of(&self.map.tables(), place).ok()?;
        let rest = &self.views[self.views.partition_point(|view| view.sector < place.sector)..];
        self.within(&rest[..rest.partition_point(|view| view.sector == place.sector)], place.at)
    }

    fn within(&self, views: &[View], at: Vec2) -> Option<f32> {
        views.iter().map(|view| self.measure(view, at)).reduce(f32::min).filter(|&length| length <= self.distance)
    }

    fn measure(&self, view: &View, at: Vec2) -> f32 {
        let Some(rules) = self.costs.map(|filter| filter.on(self.map)) else { return view.cone.cost_to(at, 1.0) };
        let walk = |sector, from: Vec2, to| {
            rules.priced([(sector, from), (sector, to)], None, from.distance(to) * rules.rate(sector))
        };
        let (corner, cost) = view.cone.corner_toward(at);
        let along_border = view.border.map_or(f32::INFINITY, |(span, cheaper)| {
            walk(cheaper, corner, span.nearest(at)) + walk(view.sector, span.nearest(at), at)
        });
        cost + along_border.min(walk(view.sector, corner, at))
    }

    /// A random place, evenly by area as seen from above. `seed` is the caller's random state, and is moved on.
    pub fn random_place(&self, seed: &mut u64) -> Location {
        let tables = self.map.tables();
        let total = self.areas.last().map_or(0.0, |&(total, _)| total);
        let draw = |_| {
            let share = total * random_fraction(seed);
            let &(_, first) = self.areas.get(self.areas.partition_point(|&(area, _)| area <= share))?;
            let views = self.views[first as usize..].chunk_by(|a, b| a.sector == b.sector).next()?;
            let [low, high] = self.box_round(&tables, views);
            let [x, z] = [0; 2].map(|_| random_fraction(seed));
            let at = Vec2::new(low.x + (high.x - low.x) * x, low.z + (high.z - low.z) * z);
            self.within(views, at).filter(|_| tables.ground(views[0].sector).contains(at))?;
            Some(SectorPoint::new(&tables, views[0].sector, at))
        };
        self.map.location((0..MOST_DRAWS).find_map(draw).unwrap_or(self.centre))
    }

    /// A box that holds all of one sector that is within the distance.
    fn box_round(&self, tables: &Tables<'_>, views: &[View]) -> [Vec2; 2] {
        let ground = tables.ground(views[0].sector);
        let rate = |view: &View| {
            let cheaper = view.border.map_or(view.sector, |(_, cheaper)| cheaper);
            self.costs.map_or(1.0, |filter| filter.on(self.map).rate(cheaper)).max(f32::EPSILON)
        };
        let boxes = views.iter().map(|view| {
            let reach = (self.distance - view.cone.cost) / rate(view);
            [-reach, reach].map(|offset| view.cone.apex + Vec2::new(offset, offset))
        });
        let whole = boxes.reduce(|[low, high], [from, to]| [low.least(from), high.greatest(to)]);
        whole.unwrap_or_default().map(|corner| ground.nearest_in_bounds(corner))
    }
}

/// From 0 to just under 1, by SplitMix64 (Steele, Lea and Flood, 2014).
pub(crate) fn random_fraction(seed: &mut u64) -> f32 {
    *seed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (*seed ^ (*seed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((bits ^ (bits >> 31)) >> 40) as f32 / (1 << 24) as f32
}
