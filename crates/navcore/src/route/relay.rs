//! Lays an old line over the sectors that a map has now. A change beside a route cuts its sectors, but leaves it clear.

use alloc::vec;

use super::{Corner, Exit, Route, Stage, cross};
use crate::filter::Rules;
use crate::geometry::{LocalPoint, Span, Vec2};
use crate::locate::{AROUND_POINT, Neighbourhood, SectorPoint};
use crate::map::Tables;
use crate::{Map, SectorId};

impl Route {
    /// The same line through the sectors that the map has now, unless something is in its way.
    ///
    /// Of the corners' heights, only those of the start and the landings are read.
    pub(crate) fn relaid(&self, map: &Map<'_>) -> Option<Self> {
        let tables = map.tables();
        let first = *self.corners.first()?;
        let start = match self.corridor[0].is_fresh(&tables) {
            true => self.corridor[0].sector,
            false => map.find_again(&tables, first.point).filter(|start| !tables.is_covered(start.sector))?.sector,
        };
        let route = Route {
            corridor: vec![Stage::ending_at(start, first.point.at)],
            corners: vec![first],
            chunks_ahead: self.chunks_ahead.clone(),
            ..*self
        };
        let mut relay = Relay { map, tables, old: self, route };
        let mut is_clear = true;
        self.walks(|stage, walk, corner| is_clear = is_clear && relay.walk(stage, walk, corner).is_some());
        let mut route = relay.route;
        let goal = route.corners.last()?.point.at;
        route.corridor.last_mut()?.span = Span::new(goal, goal);
        route.stamp(&tables);
        is_clear.then_some(route)
    }

    /// Makes it start where a unit has got to since it was asked for.
    ///
    /// `None` if that is in none of its sectors, and has no straight walk to its start.
    pub(crate) fn restart_at(&mut self, rules: &Rules<'_>, start: SectorPoint) -> Option<()> {
        let tables = &rules.tables;
        let goal = SectorPoint::new(tables, self.corridor.last()?.sector, self.corners.last()?.point.at);
        let mut lead_in = vec![Stage::ending_at(start.sector, start.at)];
        if self.sectors().all(|sector| sector != start.sector) {
            let back = Span::new(start.at, self.corners[0].point.at);
            let is_open = |sector| rules.is_open(sector);
            tables.follow(start.sector, back, &is_open, &mut |link| cross(tables, &mut lead_in, link), &mut |_| ());
        }
        let place_of = |stage: &Stage| self.sectors().position(|sector| sector == stage.sector);
        let (joins_after, joins_at) = (0..).zip(&lead_in).find_map(|(count, stage)| Some((count, place_of(stage)?)))?;
        self.corridor.splice(..joins_at, lead_in.into_iter().take(joins_after));
        self.pull_taut(tables, start, goal, true);
        self.stamp(tables);
        Some(())
    }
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

    /// Adds the part of the line that was in one old stage, and the old corner that it ends at.
    fn walk(&mut self, stage: usize, walk: Span, corner: Option<usize>) -> Option<()> {
        let stage = self.old.corridor[stage];
        if stage.is_fresh(&self.tables) {
            self.enter(stage.sector, walk.from)?;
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
            return self.leap(stage, [self.old.corners[corner].point, self.old.corners.get(corner + 1)?.point]);
        }
        self.add_corner(walk.to, false);
        Some(())
    }

    /// Goes on into a sector that also holds the point which it has got to.
    fn enter(&mut self, sector: SectorId, at: Vec2) -> Option<()> {
        let reach = 2.0 * self.map.nearness(&self.tables, LocalPoint::new(at, 0.0));
        let mut around = Neighbourhood::<AROUND_POINT>::new(self.sector(), at);
        let mut visits = core::iter::from_fn(|| around.next(&self.tables, reach, &|_| true));
        let (visit, _) = visits.find(|&(_, found)| found == sector)?;
        around.links_to(visit, &mut |link| cross(&self.tables, &mut self.route.corridor, link));
        Some(())
    }

    fn leap(&mut self, stage: Stage, [take_off, landing]: [LocalPoint; 2]) -> Option<()> {
        let exit = if stage.is_fresh(&self.tables) {
            stage.exit?
        } else {
            let mut around = Neighbourhood::new(self.sector(), take_off.at);
            let found = self.map.find_leap(&mut around, [take_off, landing])?;
            around.links_to(found.visit, &mut |link| cross(&self.tables, &mut self.route.corridor, link));
            Exit { link: found.link, t: found.t }
        };
        self.add_corner(take_off.at, true);
        *self.route.corridor.last_mut()? = Stage { sector: self.sector(), exit: Some(exit), ..stage };
        self.route.corridor.push(Stage::ending_at(self.tables.leap(exit.link.portal()).enters(), landing.at));
        self.add_corner(landing.at, false);
        Some(())
    }

    fn add_corner(&mut self, at: Vec2, takes_off: bool) {
        let point = self.tables.lift(self.sector(), at);
        self.route.corners.push(Corner { point, stage: self.route.corridor.len() - 1, takes_off, on_border: false });
    }
}
