//! What a search that failed has shown, so that others like it need not be made.
//!
//! It has visited all that its start leads to. So from any of those sectors, no way leads to any other. Or it has
//! flooded all that leads to its goal, and the same holds of the rest of the map.

use alloc::vec::Vec;

use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::{MapId, Version};
use crate::{ChunkId, Filter, Map, PathError, SectorId};

/// The nearest point is this many slacks inside its sector, so that it is not found again on the far side of a door.
const INSIDE_SLACKS: f32 = 4.0;

/// What a refusal holds for. With a cost function there is no fingerprint, and it holds for nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Terms {
    map: MapId,
    version: Version,
    fingerprint: Option<u64>,
}

#[derive(Clone, Debug)]
pub(super) struct Refusal {
    pub terms: Terms,
    /// A bit for each sector.
    reached: Vec<u64>,
    /// Beyond the loaded ground there may be a way to one goal and none to another, so it may hold for only this one.
    only_goal: Option<[f32; 3]>,
    /// The chunk that the answer for that goal depends on.
    needed: Option<ChunkId>,
    /// The last goal that it was asked about, and the answer.
    nearest: Option<[[f32; 3]; 2]>,
}

crate::saved!(Terms { map, version, fingerprint });
crate::saved!(Refusal { terms, reached, only_goal, needed, nearest });

impl Terms {
    pub(super) fn new(map: &Map<'_>, filter: &Filter) -> Self {
        Self {
            map: map.identity(),
            version: map.changes.version,
            fingerprint: (!filter.has_cost_function()).then(|| filter.digest()),
        }
    }
}

impl Refusal {
    /// As [`Search::exhausted`](crate::Search::exhausted) gives them.
    pub(super) fn new(
        map: &Map<'_>,
        filter: &Filter,
        (goal, error): ([f32; 3], &PathError),
        (sectors, is_forward): (impl Iterator<Item = SectorId>, bool),
    ) -> Self {
        let mut reached = alloc::vec![0_u64; map.tables().sectors.len().div_ceil(64)];
        sectors.for_each(|sector| reached[sector.index() / 64] |= 1 << (sector.0 % 64));
        reached.iter_mut().filter(|_| !is_forward).for_each(|word| *word = !*word);
        let needed = if let PathError::NotLoaded(chunk) = *error { Some(chunk) } else { None };
        let only_goal = (map.changes.unloaded > 0).then_some(goal);
        Self { terms: Terms::new(map, filter), reached, only_goal, needed, nearest: None }
    }

    pub(super) fn error(&self) -> PathError {
        self.needed.map_or(PathError::Unreachable, PathError::NotLoaded)
    }

    fn has(&self, sector: SectorId) -> bool {
        self.reached.get(sector.index() / 64).is_some_and(|word| word >> (sector.0 % 64) & 1 != 0)
    }

    pub(super) fn refuses(&self, terms: Terms, point: [f32; 3], [start, goal]: [SectorId; 2]) -> bool {
        self.only_goal.is_none_or(|only| only == point)
            && self.terms == terms
            && terms.fingerprint.is_some()
            && self.has(start)
            && !self.has(goal)
    }

    /// The point of its sectors that is nearest to a goal.
    pub(super) fn nearest(&mut self, map: &Map<'_>, goal: [f32; 3]) -> Option<[f32; 3]> {
        if self.nearest.is_none_or(|[asked, _]| asked != goal) {
            let tables = map.tables();
            let target = map.frame.local(goal);
            let sectors = (0..tables.sectors.len() as u32)
                .map(SectorId)
                .filter(|&sector| self.has(sector) && tables.is_ground(sector));
            let places =
                sectors.map(|sector| SectorPoint::new(&tables, sector, tables.ground(sector).nearest(target.at)));
            let distances = places.map(|place| (place.point().distance(target), place));
            let (_, best) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let ground = tables.ground(best.sector);
            let middle =
                ground.sides().fold(Vec2::ZERO, |sum, side| sum + side.from) * (1.0 / ground.corner_count() as f32);
            let inside =
                Span::new(best.at, middle).at(INSIDE_SLACKS * tables.slack(best.at) / best.at.distance(middle));
            self.nearest = Some([goal, map.frame.game(ground.lift(inside))]);
        }
        self.nearest.map(|[_, nearest]| nearest)
    }
}
