//! Lays an old line over the sectors that a map has now. A change beside a route cuts its sectors, but leaves it clear.

use alloc::vec;

use super::IsOpen;
use crate::geometry::{LocalPoint, Span, Vec2};
use crate::locate::Neighbourhood;
use crate::map::{Stamp, Tables};
use crate::route::{Corner, Exit, Passage, cross};
use crate::{Map, PortalId, Route, SectorId};

/// The most sectors that are looked at round one point.
const FAN: usize = 24;

/// Whether a straight walk is on ground that `is_open` accepts.
pub(super) fn is_clear(map: &Map<'_>, [from, to]: [LocalPoint; 2], is_open: &IsOpen<'_>) -> bool {
    let tables = map.tables();
    let start = map.find_again(&tables, from).filter(|start| !tables.is_covered(start.sector));
    start.is_some_and(|start| {
        let reach = tables.reach(start.sector, Span::new(start.at, to.at), is_open);
        let short_by = (1.0 - reach.t) * start.at.distance(to.at);
        short_by <= map.nearness(&tables, to) && is_open(reach.sector)
    })
}

/// The leap that takes off at one point and lands at another.
pub(super) fn leap_between(map: &Map<'_>, ends: [LocalPoint; 2]) -> Option<PortalId> {
    let tables = map.tables();
    let start = map.find_again(&tables, ends[0])?;
    let mut around = Neighbourhood::new(start.sector, start.at);
    find_leap(map, &tables, &mut around, ends).map(|(_, exit)| exit.link.portal())
}

/// The same among the sectors round the take-off, with the visit to the one that it leaves.
fn find_leap(
    map: &Map<'_>,
    tables: &Tables<'_>,
    around: &mut Neighbourhood<FAN>,
    ends: [LocalPoint; 2],
) -> Option<(usize, Exit)> {
    let reach = 2.0 * map.nearness(tables, ends[0]);
    core::iter::from_fn(|| around.next(tables, reach, &|_| true)).find_map(|(visit, sector)| {
        tables.links(sector).filter(|&link| tables.border(link).is_none()).find_map(|link| {
            let leap = tables.leap(link.portal());
            let spans = leap.spans.map(|span| tables.span(span));
            let longer = usize::from(spans[1].vector().length_squared() > spans[0].vector().length_squared());
            let t = spans[longer].nearest_t(ends[longer].at);
            let joins_them = (0..2).all(|end| spans[end].at(t).distance(ends[end].at) <= reach);
            let is_same_floor =
                (tables.ground(leap.enters()).height(ends[1].at) - ends[1].height).abs() <= map.same_floor();
            (joins_them && is_same_floor).then_some((visit, Exit { link, t }))
        })
    })
}

/// A route with the corners of an old one. Of their heights, only those of the start and the landings are read.
pub(super) fn relay(old: &Route, map: &Map<'_>) -> Option<Route> {
    let tables = map.tables();
    let first = *old.corners.first()?;
    let start = match old.corridor[0].is_fresh(&tables) {
        true => old.corridor[0].sector,
        false => map.find_again(&tables, first.point).filter(|start| !tables.is_covered(start.sector))?.sector,
    };
    let route = Route {
        corridor: vec![ending_at(start, first.point.at)],
        corners: vec![first],
        chunks_ahead: old.chunks_ahead.clone(),
        ..*old
    };
    let mut relay = Relay { map, tables, old, route };
    let mut is_clear = true;
    old.walks(|passage, walk, corner| is_clear = is_clear && relay.walk(passage, walk, corner).is_some());
    let mut route = relay.route;
    let goal = route.corners.last()?.point.at;
    route.corridor.last_mut()?.span = Span::new(goal, goal);
    route.stamp(&tables);
    is_clear.then_some(route)
}

fn ending_at(sector: SectorId, at: Vec2) -> Passage {
    Passage { sector, exit: None, span: Span::new(at, at), landing: None, stamp: Stamp::default() }
}

struct Relay<'a> {
    map: &'a Map<'a>,
    tables: Tables<'a>,
    old: &'a Route,
    route: Route,
}

impl Relay<'_> {
    /// The sector that the new route has got to.
    fn sector(&self) -> SectorId {
        self.route.corridor[self.route.corridor.len() - 1].sector
    }

    /// Adds the part of the line that was in one old passage, and the old corner that it ends at.
    fn walk(&mut self, passage: usize, walk: Span, corner: Option<usize>) -> Option<()> {
        let passage = self.old.corridor[passage];
        if passage.is_fresh(&self.tables) {
            self.enter(passage.sector, walk.from)?;
        } else {
            let sector = self.sector();
            let Self { tables, route, .. } = self;
            let reach = tables.follow(
                sector,
                walk,
                &|_| true,
                &mut |link| cross(tables, &mut route.corridor, link),
                &mut |_| (),
            );
            if reach.inward.is_some() {
                return None;
            }
        }
        let Some(corner) = corner else { return Some(()) };
        if self.old.corners[corner].takes_off {
            return self.leap(passage, [self.old.corners[corner].point, self.old.corners.get(corner + 1)?.point]);
        }
        self.add_corner(walk.to, false);
        Some(())
    }

    /// Goes on into a sector that also holds the point which it has got to.
    fn enter(&mut self, sector: SectorId, at: Vec2) -> Option<()> {
        let reach = 2.0 * self.map.nearness(&self.tables, LocalPoint::new(at, 0.0));
        let mut around = Neighbourhood::<FAN>::new(self.sector(), at);
        let mut visits = core::iter::from_fn(|| around.next(&self.tables, reach, &|_| true));
        let (visit, _) = visits.find(|&(_, found)| found == sector)?;
        around.links_to(visit, &mut |link| cross(&self.tables, &mut self.route.corridor, link));
        Some(())
    }

    fn leap(&mut self, passage: Passage, [take_off, landing]: [LocalPoint; 2]) -> Option<()> {
        let exit = if passage.is_fresh(&self.tables) {
            passage.exit?
        } else {
            let mut around = Neighbourhood::new(self.sector(), take_off.at);
            let (visit, exit) = find_leap(self.map, &self.tables, &mut around, [take_off, landing])?;
            around.links_to(visit, &mut |link| cross(&self.tables, &mut self.route.corridor, link));
            exit
        };
        self.add_corner(take_off.at, true);
        *self.route.corridor.last_mut()? = Passage { sector: self.sector(), exit: Some(exit), ..passage };
        self.route.corridor.push(ending_at(self.tables.leap(exit.link.portal()).enters(), landing.at));
        self.add_corner(landing.at, false);
        Some(())
    }

    fn add_corner(&mut self, at: Vec2, takes_off: bool) {
        let point = self.tables.lift(self.sector(), at);
        self.route.corners.push(Corner { point, passage: self.route.corridor.len() - 1, takes_off, on_border: false });
    }
}
