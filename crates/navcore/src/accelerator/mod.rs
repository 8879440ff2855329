//! Spends memory on speed: most of a long route is read from a table, and only its end is searched for.

mod flow;

use alloc::vec::Vec;
use core::fmt;

use flow::{Entrances, Flow, Turn, crossing};

use crate::filter::Rules;
use crate::geometry::Vec2;
use crate::locate::SectorPoint;
use crate::map::{Link, MapId, Stamp};
use crate::route::Exit;
use crate::search::Lead;
use crate::{BadInput, Filter, Map, PathError, Route, Search, SectorId};

/// A flow field takes this many bytes for each portal, and the choice of one takes this many.
const BYTES_PER_FLOW: usize = 3;
const BYTES_TO_CHOOSE: usize = size_of::<Nearest>();
/// More hubs than one for so many sectors gain nothing.
const SECTORS_PER_HUB: usize = 8;
/// A field is followed only from this many times as far from its hub as the goal is. From nearer, the way to the hub may
/// be a poor way to the goal.
const FAR: f32 = 10.0;
/// The search takes over at this many times the distance from the goal to the hub.
const HANDOVER: f32 = 3.0;
/// A route may cost this fraction more than the field promises. More than that means that something is in the way.
const LEEWAY: f32 = 0.03;
/// The stored distance of a portal that does not lead to the hub.
const OUT_OF_REACH: u16 = u16::MAX;

/// Flow fields toward hubs all over a map, which make long queries several times as fast.
///
/// A query follows the field of the hub nearest its goal, and searches only the last part. Each step is checked against
/// the map and the filter as they are now. If the way is closed, cut or costly, or a cheaper one may have been added, the
/// query is an ordinary one. So it is never wrong, and never needs to be built again. Any number of threads can share it.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # use navcore::{Accelerator, Filter, Map, Route, Search};
/// let map = Map::open("baked/city.human.nav")?;
/// let accelerator = Accelerator::new(&map, 16 << 20)?;
/// let (mut search, mut route) = (Search::new(), Route::new());
/// accelerator.find(&mut search, &map, [2.0, 0.0, 3.0], [480.0, 0.0, 310.0], &Filter::new(), &mut route)?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Accelerator {
    map: MapId,
    fields: Vec<Field>,
    /// For each portal.
    nearest: Vec<Nearest>,
}

/// A flow as it is stored.
#[derive(Clone)]
struct Field {
    turns: Vec<Turn>,
    distances: Vec<u16>,
    /// The length that 1 stands for in `distances`.
    unit: f32,
}

/// The hub that a portal is nearest to.
#[derive(Clone, Copy)]
struct Nearest {
    field: u32,
    distance: f32,
}

impl Accelerator {
    /// Builds as many fields as fit in `most_bytes`, up to one for every 8 sectors. Each takes 3 bytes for a portal.
    ///
    /// Build it when the map is loaded. Fails if the map holds obstacles, links, areas, chunks or patches already.
    pub fn new(map: &Map<'_>, most_bytes: usize) -> Result<Self, BadInput> {
        if map.changes.count > 0 {
            return Err(BadInput::OutOfRange("number of changes to the map"));
        }
        let filter = Filter::new();
        let rules = filter.on(map)?;
        let portals = rules.tables.portal_count() as usize;
        let sectors = map.sectors().len();
        let affordable = (most_bytes / portals.max(1)).saturating_sub(BYTES_TO_CHOOSE) / BYTES_PER_FLOW;
        let hubs = affordable.min(sectors / SECTORS_PER_HUB);
        let mut nearest = alloc::vec![Nearest { field: 0, distance: f32::INFINITY }; portals * hubs.min(1)];
        let entrances = Entrances::new(&rules);
        let mut fields = Vec::with_capacity(hubs);
        for field in 0..hubs {
            // Sectors are in order of place, so evenly numbered ones are spread over the map.
            let hub = SectorId(((2 * field + 1) as u64 * sectors as u64 / (2 * hubs) as u64) as u32);
            let Some(link) = rules.tables.links(hub).next() else { continue };
            let flow = entrances.flow_to(hub, middle_of(&rules, link), portals);
            for (nearest, &distance) in nearest.iter_mut().zip(&flow.distances) {
                if distance < nearest.distance {
                    *nearest = Nearest { field: fields.len() as u32, distance };
                }
            }
            fields.push(Field::new(flow));
        }
        Ok(Self { map: map.identity(), fields, nearest })
    }

    /// The memory that its tables take.
    pub fn byte_len(&self) -> usize {
        self.nearest.len() * (BYTES_TO_CHOOSE + self.fields.len() * BYTES_PER_FLOW)
    }

    /// As [`Search::find`], to which it passes an exact search. It serves the map that it was built for,
    /// however that has changed since. Another map is an error.
    pub fn find(
        &self,
        search: &mut Search,
        map: &Map<'_>,
        from: [f32; 3],
        to: [f32; 3],
        filter: &Filter,
        route: &mut Route,
    ) -> Result<(), PathError> {
        route.clear();
        map.check_owns("accelerator", self.map)?;
        let rules = filter.on(map)?;
        let lead = |ends: [SectorPoint; 2], chain: &mut Vec<Exit>| self.lead(&rules, ends, chain);
        if rules.is_never_cheaper() && search.find_led(&rules, [from, to], route, lead) {
            return Ok(());
        }
        search.find(map, from, to, filter, route)
    }

    /// Follows a field from the start until the goal is near, and lists the portals in `chain`.
    fn lead(&self, rules: &Rules<'_>, [start, goal]: [SectorPoint; 2], chain: &mut Vec<Exit>) -> Option<Lead> {
        let (field, spread) = self.field_for(rules, goal)?;
        let (first, distance) = field.first_link(rules, start)?;
        if distance < FAR * spread || rules.rate(start.sector) != 1.0 {
            return None;
        }
        let mut lead = None;
        let mut next = Some(first);
        // Changes can reorder a sector's links, and so could turn a field into a loop.
        while let Some(link) = next.filter(|_| chain.len() < field.turns.len()) {
            let Some((turn, left)) = field.step(rules, link) else { break };
            let (sector, [_, arrival], toll) = crossing(rules, link);
            if left < HANDOVER * spread || toll == f32::INFINITY || rules.rate(sector) != 1.0 {
                break;
            }
            chain.push(Exit { link, t: 0.5 });
            let place = SectorPoint { sector, at: arrival.at(0.5), height: 0.0 };
            lead = Some(Lead { place, limit: left + spread + LEEWAY * distance });
            next = turn.onward().and_then(|place| rules.tables.links(sector).nth(place));
        }
        lead
    }

    /// The field whose hub is nearest a goal, and how far that is.
    fn field_for(&self, rules: &Rules<'_>, goal: SectorPoint) -> Option<(&Field, f32)> {
        let through = |link: Link| {
            let nearest = self.nearest.get(link.portal().index()).filter(|_| is_baked(rules, link))?;
            Some((
                self.fields.get(nearest.field as usize)?,
                nearest.distance + middle_of(rules, link).distance(goal.at),
            ))
        };
        rules.tables.links(goal.sector).filter_map(through).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Field {
    fn new(Flow { turns, distances }: Flow) -> Self {
        let finite = distances.iter().copied().filter(|distance| distance.is_finite());
        let unit = finite.fold(1.0, f32::max) / f32::from(OUT_OF_REACH - 1);
        Self { turns, distances: distances.iter().map(|distance| (distance / unit) as u16).collect(), unit }
    }

    /// If the field leads along a link: the way on, and the distance to the hub.
    #[inline]
    fn step(&self, rules: &Rules<'_>, link: Link) -> Option<(Turn, f32)> {
        let turn = *self.turns.get(link.portal().index())?;
        let distance = *self.distances.get(link.portal().index())?;
        let leads = turn.side() == link.side() && distance != OUT_OF_REACH && is_baked(rules, link);
        leads.then_some((turn, f32::from(distance) * self.unit))
    }

    /// The best way out of the start's sector, and the distance to the hub that way.
    fn first_link(&self, rules: &Rules<'_>, start: SectorPoint) -> Option<(Link, f32)> {
        let through = |link: Link| Some((link, self.step(rules, link)?.1 + middle_of(rules, link).distance(start.at)));
        rules.tables.links(start.sector).filter_map(through).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Whether a portal is still the one that the fields know by its number.
#[inline]
fn is_baked(rules: &Rules<'_>, link: Link) -> bool {
    rules.map.changes.count == 0 || rules.tables.stamped_portal(link.portal()).stamp == Stamp::default()
}

fn middle_of(rules: &Rules<'_>, link: Link) -> Vec2 {
    let (_, [departure, _], _) = crossing(rules, link);
    departure.at(0.5)
}

impl fmt::Debug for Accelerator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Accelerator").field("hubs", &self.fields.len()).field("bytes", &self.byte_len()).finish()
    }
}
