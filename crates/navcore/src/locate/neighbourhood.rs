//! Visits the sectors that portals lead to around a point, nearest first. Other floors are not among them.

use crate::SectorId;
use crate::geometry::{Span, Vec2};
use crate::map::{Link, Tables};

#[derive(Clone, Copy)]
struct Visit {
    sector: SectorId,
    /// The visit that led here, and the border between them.
    parent: usize,
    link: Link,
    /// From the centre to that border.
    distance: f32,
}

/// A search of at most `N` sectors, held on the stack.
pub(crate) struct Neighbourhood<const N: usize> {
    centre: Vec2,
    visits: [Visit; N],
    count: usize,
    /// The visits before this one have been handed out.
    done: usize,
    /// The distance of the nearest border that there was no room for.
    pub left_out: f32,
}

impl<const N: usize> Neighbourhood<N> {
    pub(crate) fn new(sector: SectorId, centre: Vec2) -> Self {
        Self {
            centre,
            visits: [Visit { sector, parent: 0, link: Link::default(), distance: 0.0 }; N],
            count: 1,
            done: 0,
            left_out: f32::INFINITY,
        }
    }

    /// The next open sector that is entered within `reach` of the centre, and the number of its visit.
    pub(crate) fn next(
        &mut self,
        tables: &Tables<'_>,
        reach: f32,
        is_open: &dyn Fn(SectorId) -> bool,
    ) -> Option<(usize, SectorId)> {
        if let Some(last) = self.done.checked_sub(1) {
            self.spread(tables, last, reach, is_open);
        }
        let nearest =
            (self.done..self.count).min_by(|&a, &b| self.visits[a].distance.total_cmp(&self.visits[b].distance));
        let nearest = nearest.filter(|&visit| self.visits[visit].distance <= reach)?;
        self.visits.swap(nearest, self.done);
        self.done += 1;
        Some((self.done - 1, self.visits[self.done - 1].sector))
    }

    fn spread(&mut self, tables: &Tables<'_>, parent: usize, reach: f32, is_open: &dyn Fn(SectorId) -> bool) {
        for (link, span, sector) in tables.borders_of(self.visits[parent].sector) {
            let distance = span.nearest(self.centre).distance(self.centre);
            if distance > reach || !is_open(sector) {
                continue;
            }
            let visit = Visit { sector, parent, link, distance };
            match self.visits[..self.count].iter().position(|known| known.sector == sector) {
                Some(known) if known >= self.done && distance < self.visits[known].distance => {
                    self.visits[known] = visit
                }
                Some(_) => {}
                None if self.count == N => self.left_out = self.left_out.min(distance),
                None => {
                    self.visits[self.count] = visit;
                    self.count += 1;
                }
            }
        }
    }

    /// The nearest place to `target` in the sectors within `reach`: its visit, its sector and its point.
    pub(crate) fn nearest(
        &mut self,
        tables: &Tables<'_>,
        target: Vec2,
        reach: f32,
        is_open: &dyn Fn(SectorId) -> bool,
    ) -> (usize, SectorId, Vec2) {
        let mut best = (0, self.visits[0].sector, self.centre);
        let mut least = f32::INFINITY;
        while least > 0.0
            && let Some((visit, sector)) = self.next(tables, reach, is_open)
        {
            let near = tables.ground(sector).nearest(target);
            if near.distance(target) < least {
                best = (visit, sector, near);
                least = near.distance(target);
            }
        }
        best
    }

    /// The borders that lead from the first sector to a visit, in order.
    pub(crate) fn links_to(&self, visit: usize, cross: &mut dyn FnMut(Link)) {
        if visit != 0 {
            self.links_to(self.visits[visit].parent, cross);
            cross(self.visits[visit].link);
        }
    }

    /// The nearest point to the centre of the border that a visit is entered by.
    pub(crate) fn entry(&self, tables: &Tables<'_>, visit: usize) -> Vec2 {
        let border = tables.border(self.visits[visit].link).filter(|_| visit != 0);
        border.map_or(self.centre, |(span, _)| span.nearest(self.centre))
    }

    /// Where to head from the centre to reach `target` by way of a visit: the furthest point of the way that is in sight.
    pub(crate) fn waypoint(
        &self,
        tables: &Tables<'_>,
        mut visit: usize,
        mut target: Vec2,
        is_open: &dyn Fn(SectorId) -> bool,
    ) -> Option<Vec2> {
        while tables.reach(self.visits[0].sector, Span::new(self.centre, target), is_open).inward.is_some() {
            let Visit { parent, link, .. } = self.visits[visit];
            let (span, _) = tables.border(link).filter(|_| visit != 0)?;
            visit = parent;
            target = span.at(span.best_t(self.centre, target));
        }
        Some(target)
    }
}
