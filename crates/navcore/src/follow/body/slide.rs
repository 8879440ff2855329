//! Moves a body along the ground, and along the edges that it meets.

use super::ray::advance;
use super::{open_from, start_of};
use crate::geometry::{Span, Vec2, fraction};
use crate::locate::{Neighbourhood, SectorPoint};
use crate::map::Tables;
use crate::{BadInput, Filter, Location, Map, SectorId};

/// How far a body at an edge looks ahead, in cells: enough to see past a step one cell deep when it pushes at 45°.
const LOOK_CELLS: f32 = 4.0;
/// It goes round a corner that is within this many cells. A wall that is any longer stops it.
const JAG_CELLS: f32 = 1.5;
/// Nor does it turn more than 120° from the ground ahead. A corner behind it is the end of the wall, not a step in it.
const JAG_COSINE: f32 = -0.5;
/// But it turns any way for a corner within this many cells, which is the width of the mouth of a thin sector.
const NICK_CELLS: f32 = 0.125;
/// The most sectors looked at for one stride.
const NEIGHBOURHOOD: usize = 32;
/// The most straight parts in one stride: up a step, along its top, and on.
const MOST_TURNS: usize = 3;
/// A move along an edge is made in strides of a cell, or in this many longer ones.
const MOST_STRIDES: u32 = 64;

impl Map<'_> {
    /// Moves from `from` towards `to`, as seen from above, sliding along any edge or closed ground in the way.
    ///
    /// The result is on the sectors, on the floor that a walk leads to, and no further off than `to` is. Steps in a
    /// wall that are about a cell deep do not stop it. From a place that an obstacle has since covered, the move is along
    /// the [way out](Self::way_out) instead. Fails as [`cast_ray`](Self::cast_ray) does.
    pub fn slide(&self, from: &Location, to: [f32; 3], filter: &Filter) -> Result<Location, BadInput> {
        self.slide_within_cost(from, to, filter, f32::INFINITY)
    }

    /// As [`slide`](Self::slide), but ground that [costs](Self::cost_at) more than `most_cost` is a wall too.
    #[inline]
    pub fn slide_within_cost(
        &self,
        from: &Location,
        to: [f32; 3],
        filter: &Filter,
        most_cost: f32,
    ) -> Result<Location, BadInput> {
        let rules = filter.on(self);
        let from = start_of(&rules, from)?;
        let to = self.target(from, to)?;
        if let Some(covered) = rules.tables.covered_at(from) {
            let way = Span::new(from.at, covered.waypoint.at);
            let t = fraction(from.at.distance(to), way.from.distance(way.to));
            let exit = covered.exit.filter(|exit| t == 1.0 && exit.at == way.to || exit.at == way.from);
            return Ok(self.location(exit.unwrap_or_else(|| advance(&rules.tables, from, way.at(t), &|_| true).0)));
        }
        let ground = rules.tables.ground(from.sector);
        if ground.contains(to) {
            return Ok(self.location(SectorPoint { at: to, height: ground.height(to), ..from }));
        }
        let is_open = open_from(&rules, from.sector);
        let may_enter = |sector| is_open(sector) && rules.rate(sector) <= most_cost;
        let slider = Slider { tables: &rules.tables, is_open: &may_enter, cell: self.meta.cell };
        Ok(self.location(slider.slide(from, to)))
    }

    /// What a unit of distance costs at a place: 1 on plain ground, and infinity on closed ground. A cost function does not
    /// count. Fails if the place is of another map.
    pub fn cost_at(&self, place: &Location, filter: &Filter) -> Result<f32, BadInput> {
        let rules = filter.on(self);
        Ok(rules.rate(self.place_of(&rules.tables, place)?.sector))
    }
}

struct Slider<'a> {
    tables: &'a Tables<'a>,
    is_open: &'a dyn Fn(SectorId) -> bool,
    cell: f32,
}

impl Slider<'_> {
    fn slide(&self, from: SectorPoint, to: Vec2) -> SectorPoint {
        let (mut here, edge) = advance(self.tables, from, to, self.is_open);
        let Some(way) = edge.and((to - from.at).unit()) else { return here };
        let rest = (to - here.at).dot(way);
        let strides = ((rest / self.cell) as u32).min(MOST_STRIDES - 1) + 1;
        for _ in 0..strides {
            let before = here;
            here = self.stride(here, way, rest / strides as f32);
            if here == before {
                break;
            }
        }
        here
    }

    fn stride(&self, from: SectorPoint, way: Vec2, length: f32) -> SectorPoint {
        let (mut here, edge) = advance(self.tables, from, from.at + way * length, self.is_open);
        let mut rest = edge.map_or(0.0, |_| length - from.at.distance(here.at));
        for _ in 0..MOST_TURNS {
            if rest <= 0.0 {
                break;
            }
            let looks = [rest.max(LOOK_CELLS * self.cell), rest];
            let Some((to, left)) = looks.into_iter().find_map(|look| self.along_edge(here, way, rest, look)) else {
                break;
            };
            here = advance(self.tables, here, to, self.is_open).0;
            rest = left;
        }
        here
    }

    /// The end of a move of at most `length`, towards the ground that is nearest to the point `look` ahead.
    /// If it ends at a corner, some of the length is left.
    fn along_edge(&self, here: SectorPoint, way: Vec2, length: f32, look: f32) -> Option<(Vec2, f32)> {
        let mut around = Neighbourhood::<NEIGHBOURHOOD>::new(here.sector, here.at);
        let (visit, _, best) = around.nearest(self.tables, here.at + way * look, look, self.is_open);
        let aim = around.waypoint(self.tables, visit, best, self.is_open)?;
        let heading = (aim - here.at).unit()?;
        let distance = here.at.distance(aim);
        // Along a straight wall both fractions are the cosine. The first keeps up speed in a corner, the second round a step.
        let t = heading.dot(way).max(here.at.distance(best) / look).min(1.0);
        let end = Span::new(here.at, aim).at(t * length / distance);
        let is_ahead = heading.dot(best - here.at) >= JAG_COSINE * here.at.distance(best);
        let is_jag = distance <= if is_ahead { JAG_CELLS } else { NICK_CELLS } * self.cell;
        (aim == best || is_jag).then_some((end, length - distance / t))
    }
}
