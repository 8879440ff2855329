//! All the ground within a walking distance of a point.

use super::exact::Node;
use super::{Search, open_place};
use crate::geometry::Vec2;
use crate::locate::SectorPoint;
use crate::map::Tables;
use crate::{BadInput, Filter, Location, Map, PathError, SectorId};

/// A random point is drawn from boxes round the ground until one is on it. After so many misses it is the centre.
const MOST_DRAWS: usize = 1024;

/// Of a limited budget, the exact search has this share. If that is too little, a rough one has all of it.
const EXACT_SHARE: u32 = 4;

/// The ground within a walking distance of a point, from [`Search::surroundings`].
///
/// Distances are those of an [exact](Search::set_exact) search: the shortest, as seen from above, with portals' costs.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings<'a> {
    map: &'a Map<'a>,
    /// Sorted by sector.
    nodes: &'a [Node],
    /// The first node of each sector, after the area of the boxes of it and all before it.
    areas: &'a [(f32, u32)],
    centre: SectorPoint,
    distance: f32,
}

impl Search {
    /// Finds all the open ground within a walking distance of a point.
    pub fn surroundings<'a>(
        &'a mut self,
        map: &'a Map<'_>,
        centre: [f32; 3],
        distance: f32,
        filter: &Filter,
    ) -> Result<Surroundings<'a>, PathError> {
        self.surroundings_within(map, centre, distance, filter, u32::MAX)
    }

    /// The same for about a `budget` of sectors crossed. Past a part of that, distances are rough, and may be a tenth too
    /// long. Past all of it, the [reach](Surroundings::reach) is less than was asked for.
    pub(crate) fn surroundings_within<'a>(
        &'a mut self,
        map: &'a Map<'_>,
        centre: [f32; 3],
        distance: f32,
        filter: &Filter,
        budget: u32,
    ) -> Result<Surroundings<'a>, PathError> {
        BadInput::check_amount("distance", distance)?;
        let rules = filter.on(map)?;
        let centre = open_place(&rules, centre)?;
        self.task = None;
        self.exact.begin(&rules, centre, None, distance.next_up());
        let mut distance = distance;
        if !self.exact.run(&rules, &mut (budget / EXACT_SHARE)) {
            self.exact.begin(&rules, centre, None, distance.next_up());
            distance = distance.min(self.exact.run_roughly(&rules, budget));
            self.exact.nodes.retain(|node| node.length <= distance);
        }
        self.exact.nodes.sort_unstable_by_key(|node| node.sector);
        let around = Surroundings { map, nodes: &self.exact.nodes, areas: &[], centre, distance };
        self.areas.clear();
        let mut total = 0.0;
        let mut first = 0;
        for nodes in around.by_sector() {
            let [low, high] = around.box_round(&rules.tables, nodes);
            total += (high.x - low.x) * (high.z - low.z);
            self.areas.push((total, first));
            first += nodes.len() as u32;
        }
        Ok(Surroundings { areas: &self.areas, ..around })
    }
}

impl<'a> Surroundings<'a> {
    fn by_sector(&self) -> impl Iterator<Item = &'a [Node]> + use<'a> {
        self.nodes.chunk_by(|a, b| a.sector == b.sector)
    }

    /// The walking distance that it covers.
    pub(crate) fn reach(&self) -> f32 {
        self.distance
    }

    /// Each sector that is at least partly within the distance, and how far its nearest point is.
    pub fn sectors(&self) -> impl Iterator<Item = (SectorId, f32)> + use<'a> {
        self.by_sector().map(|nodes| (nodes[0].sector, nodes.iter().map(Node::least_length).fold(f32::MAX, f32::min)))
    }

    /// How far it is to a place, if that is within the distance and on this map.
    pub fn distance_to(&self, place: &Location) -> Option<f32> {
        let place = self.map.place_of(&self.map.tables(), place).ok()?;
        let rest = &self.nodes[self.nodes.partition_point(|node| node.sector < place.sector)..];
        self.within(&rest[..rest.partition_point(|node| node.sector == place.sector)], place.at)
    }

    fn within(&self, nodes: &[Node], at: Vec2) -> Option<f32> {
        nodes.iter().map(|node| node.length_to(at)).reduce(f32::min).filter(|&length| length <= self.distance)
    }

    /// A random place, evenly by area as seen from above. `seed` is the caller's random state, and is moved on.
    pub fn random_place(&self, seed: &mut u64) -> Location {
        let tables = self.map.tables();
        let total = self.areas.last().map_or(0.0, |&(total, _)| total);
        let draw = |_| {
            let share = total * random_fraction(seed);
            let &(_, first) = self.areas.get(self.areas.partition_point(|&(area, _)| area <= share))?;
            let nodes = self.nodes[first as usize..].chunk_by(|a, b| a.sector == b.sector).next()?;
            let [low, high] = self.box_round(&tables, nodes);
            let [x, z] = [0; 2].map(|_| random_fraction(seed));
            let at = Vec2::new(low.x + (high.x - low.x) * x, low.z + (high.z - low.z) * z);
            self.within(nodes, at).filter(|_| tables.ground(nodes[0].sector).contains(at))?;
            Some(SectorPoint::new(&tables, nodes[0].sector, at))
        };
        self.map.location((0..MOST_DRAWS).find_map(draw).unwrap_or(self.centre))
    }

    /// A box that holds all of one sector that is within the distance.
    fn box_round(&self, tables: &Tables<'_>, nodes: &[Node]) -> [Vec2; 2] {
        let ground = tables.ground(nodes[0].sector);
        [-1.0, 1.0].map(|sign: f32| {
            let furthest = |along: fn(&Node) -> f32| {
                sign * nodes
                    .iter()
                    .map(|node| sign * along(node) + self.distance - node.length)
                    .fold(f32::MIN, f32::max)
            };
            ground.nearest_in_bounds(Vec2::new(furthest(|node| node.root.x), furthest(|node| node.root.z)))
        })
    }
}

/// From 0 to just under 1, by SplitMix64 (Steele, Lea and Flood, 2014).
pub(crate) fn random_fraction(seed: &mut u64) -> f32 {
    *seed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (*seed ^ (*seed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((bits ^ (bits >> 31)) >> 40) as f32 / (1 << 24) as f32
}
