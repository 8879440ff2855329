//! Casts a ray along the ground.

use super::{open_from, start_of};
use crate::geometry::{Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::Tables;
use crate::{BadInput, Filter, Location, Map, SectorId};

/// Where a [ray along the ground](Map::cast_ray) ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast {
    end: Location,
    normal: Option<[f32; 3]>,
}

impl Cast {
    /// The ground at the target, or at the edge that stopped the ray.
    pub fn end(&self) -> Location {
        self.end
    }

    /// Whether an edge stopped it.
    pub fn is_blocked(&self) -> bool {
        self.normal.is_some()
    }

    /// If an edge stopped it: the level unit vector that points from that edge onto the ground.
    pub fn normal(&self) -> Option<[f32; 3]> {
        self.normal
    }
}

impl Map<'_> {
    /// Follows the ground in a straight line towards `to`, as seen from above, until an edge or closed ground stops it.
    ///
    /// The height of `to` is ignored, so the ray may end on another floor than `to` is on. It takes no jumps.
    /// From a place that an obstacle has since covered, it is blocked at once.
    /// Fails if `to` is not finite, or if `from` belongs to another map.
    pub fn cast_ray(&self, from: &Location, to: [f32; 3], filter: &Filter) -> Result<Cast, BadInput> {
        let rules = filter.on(self);
        let from = start_of(&rules, from)?;
        let to = self.target(from, to)?;
        let (end, inward) = match rules.tables.covered_at(from) {
            Some(covered) => {
                (from, (covered.waypoint.at - from.at).unit().or((from.at - to).unit()).or(Some(Vec2::ZERO)))
            }
            None => advance(&rules.tables, from, to, &open_from(&rules, from.sector)),
        };
        Ok(Cast { end: self.location(end), normal: inward.map(|inward| self.up().level(inward)) })
    }

    /// A checked target, drawn in to just beyond the map: a line to a far point would be followed coarsely.
    #[inline]
    pub(super) fn target(&self, from: SectorPoint, to: [f32; 3]) -> Result<Vec2, BadInput> {
        BadInput::check_place("target", to)?;
        let line = Span::new(from.at, self.frame.local(to).at);
        let size = Vec2::of(self.meta.bounds[1]) - Vec2::of(self.meta.bounds[0]);
        let longest = size.x + size.z + self.meta.cell;
        let is_short = line.vector().length_squared() <= longest * longest;
        Ok(if is_short { line.to } else { line.at(longest / line.from.distance(line.to)) })
    }
}

/// Walks straight towards `to`. Returns where that ends, and the normal of the edge that stopped it.
pub(super) fn advance(
    tables: &Tables<'_>,
    from: SectorPoint,
    to: Vec2,
    is_open: &dyn Fn(SectorId) -> bool,
) -> (SectorPoint, Option<Vec2>) {
    let line = Span::new(from.at, to);
    let reach = tables.reach(from.sector, line, is_open);
    let end = line.at(reach.t);
    let mut best = (reach.sector, tables.ground(reach.sector).nearest(end));
    // A line may end just over a border. Pulling it back would hold up a body that moves in tiny steps.
    if best.1 != end && reach.inward.is_none() {
        for (_, span, beyond) in tables.borders_of(reach.sector) {
            if span.nearest(end).distance(end) <= 2.0 * tables.slack(end) && is_open(beyond) {
                let near = tables.ground(beyond).nearest(end);
                if near.distance(end) < best.1.distance(end) {
                    best = (beyond, near);
                }
            }
        }
    }
    (SectorPoint::new(tables, best.0, best.1), reach.inward)
}
