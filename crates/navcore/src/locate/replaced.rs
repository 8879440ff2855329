//! The way back to the map from ground that a patch has taken away.
//!
//! The nearest ground may be beyond a wall, or on the floor below. So the way is found by walking over the sectors as they
//! were before the patch, to the nearest place that is still ground.

use alloc::vec;
use alloc::vec::Vec;

use super::SectorPoint;
use crate::Map;
use crate::geometry::{LocalPoint, Vec2};
use crate::map::{Outline, ReplacedSector, Tables};
use crate::search_tables::Heap;

/// New ground counts as being in an old sector if it is within this many agent radii of it. Ground beyond a wall is two off.
const BESIDE_RADII: f32 = 0.5;
/// How often a point is moved to and fro between an old and a new sector, to find one that is in both.
const PROJECTIONS: usize = 4;

/// The best known way to an old sector.
#[derive(Clone, Copy)]
struct Visit {
    at: Vec2,
    distance: f32,
    /// The first corner on the way, if it has one.
    corner: Option<Vec2>,
}

impl Map<'_> {
    /// Where to walk from a point that is not on the map, in a straight line, to get back onto it. It may have to ask again
    /// from there. It is the point itself if no ground that it was joined to is left.
    ///
    /// `None` if no recent patch has taken that point's ground.
    pub(crate) fn way_off_replaced(&self, point: LocalPoint) -> Option<LocalPoint> {
        let tables = self.tables();
        let nearness = self.nearness(&tables, point);
        let holds = |old: &ReplacedSector| {
            old.outline.is_level_with(point.height, self.same_floor())
                && old.outline.nearest(point.at).distance(point.at) <= 2.0 * nearness
        };
        let mut patches = self.memory.replaced.iter().rev();
        let (sectors, start) = patches.find_map(|sectors| Some((sectors, sectors.iter().position(holds)?)))?;

        let mut visits: Vec<Option<Visit>> = vec![None; sectors.len()];
        visits[start] = Some(Visit { at: point.at, distance: 0.0, corner: None });
        let mut open = Heap::default();
        open.push(0.0, start as u32);
        let mut least = f32::INFINITY;
        let mut waypoint = point;
        while let Some(number) = open.pop_below(least) {
            let (old, visit) = (sectors.get(number as usize)?, visits[number as usize]?);
            if let Some(exit) = self.ground_left_in(&tables, &old.outline, visit.at)
                && visit.distance + visit.at.distance(exit.at) < least
            {
                least = visit.distance + visit.at.distance(exit.at);
                let corner = visit.corner.filter(|corner| corner.distance(exit.at) > nearness);
                waypoint = corner.map_or(exit.point(), |corner| LocalPoint::new(corner, point.height));
            }
            for &(span, beyond) in &old.borders {
                let at = span.at(span.nearest_t(visit.at));
                let distance = visit.distance + visit.at.distance(at);
                let corner = visit.corner.or(Some(at).filter(|_| distance > 2.0 * nearness));
                let known = visits.get_mut(beyond as usize)?;
                if known.is_none_or(|known| distance < known.distance) {
                    *known = Some(Visit { at, distance, corner });
                    open.push(distance, beyond);
                }
            }
        }
        Some(waypoint)
    }

    /// The ground that is now in an old outline, and is nearest to a point of it.
    fn ground_left_in(&self, tables: &Tables<'_>, outline: &Outline, from: Vec2) -> Option<SectorPoint> {
        let beside = BESIDE_RADII * self.meta.radius;
        let [low, high] = outline.bounds().map(|[x, _, z]| Vec2::new(x, z));
        let mut nearest: Option<SectorPoint> = None;
        tables.find_in_box([low - Vec2::new(beside, beside), high + Vec2::new(beside, beside)], |sector| {
            let ground = tables.ground(sector);
            let mut tries =
                core::iter::successors(Some(ground.nearest(from)), |&at| Some(ground.nearest(outline.nearest(at))));
            let at = tries.by_ref().take(PROJECTIONS).find(|&at| outline.nearest(at).distance(at) <= beside)?;
            let place = SectorPoint::new(tables, sector, at);
            let is_nearer = nearest.is_none_or(|known| at.distance(from) < known.at.distance(from));
            if is_nearer && outline.is_level_with(place.height, self.same_floor()) {
                nearest = Some(place);
            }
            None::<()>
        });
        nearest
    }
}
