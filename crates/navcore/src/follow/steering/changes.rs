//! Keeps a steered body on its route while the map changes.

use super::{Advice, Steer, Steering};
use crate::geometry::LocalPoint;
use crate::locate::SectorPoint;
use crate::route::{Corner, next_turn};
use crate::{Map, Route};

pub(super) enum Footing {
    OnRoute,
    /// An obstacle has landed on the body, which should do this to get out.
    Covered(Steer),
    Lost,
}

impl Steering {
    /// Makes the route one of the map as it now is.
    #[inline]
    pub(super) fn catch_up(&mut self, map: &Map<'_>, position: [f32; 3]) -> Footing {
        if self.route.version == map.changes.version { Footing::OnRoute } else { self.follow_change(map, position) }
    }

    #[cold]
    fn follow_change(&mut self, map: &Map<'_>, position: [f32; 3]) -> Footing {
        let tables = map.tables();
        let Some(mut here) = map.find_again(&tables, self.here.point()) else { return Footing::Lost };
        if tables.is_covered(here.sector) {
            if let Ok(Some(waypoint)) = map.way_out(position) {
                return Footing::Covered(self.towards(map, position, waypoint));
            }
            let Ok(outside) = map.locate(position) else { return Footing::Lost };
            here = outside.local;
        }
        self.here = here;
        if !self.route.is_fresh(&tables, 0) {
            let Some(mut route) = self.relaid(map) else { return Footing::Lost };
            route.is_curved = false;
            if route.keep_margin(map, route.margin).is_err() {
                return Footing::Lost;
            }
            self.route = route;
            self.begin_walk(0, self.route.corners[0].point);
            self.here = here;
        }
        self.route.version = map.changes.version;
        Footing::OnRoute
    }

    fn towards(&self, map: &Map<'_>, position: [f32; 3], waypoint: [f32; 3]) -> Steer {
        let [from, to] = [position, waypoint].map(|point| map.frame.local(point));
        let straight = from.at.distance(to.at);
        let rest = to.distance(self.route.corners[self.last_corner].point) + self.beyond;
        let direction = map.up().level((to.at - from.at).unit().unwrap_or_default());
        Steer { advice: Advice::Walk, direction, straight, distance_left: straight + rest }
    }

    /// The taut line from the body to the goal, laid on the map as it now is. What is behind it does not count.
    pub(super) fn relaid(&self, map: &Map<'_>) -> Option<Route> {
        let tables = map.tables();
        let corridor = self.route.corridor[self.stage..].to_vec();
        let start = match corridor[0].is_fresh(&tables) {
            true => {
                SectorPoint::new(&tables, corridor[0].sector, tables.ground(corridor[0].sector).nearest(self.here.at))
            }
            false => self.here,
        };
        let mut corners = alloc::vec![Corner { point: start.point(), stage: 0, takes_off: false, on_border: false }];
        let walk = &corridor[..=self.walk[1] - self.stage];
        let mut last = corners[0];
        while let Some((turn, border)) = next_turn(last.point.at, &walk[last.stage..], tables.slack(last.point.at)) {
            // Laying it gives a turn its height.
            let point = LocalPoint::new(turn, start.height);
            last = Corner { point, stage: last.stage + border + 1, takes_off: false, on_border: true };
            corners.push(last);
        }
        let later = self.route.corners[self.last_corner..].iter();
        corners.extend(later.map(|corner| Corner { stage: corner.stage - self.stage, ..*corner }));
        Route { corridor, corners, chunks_ahead: self.route.chunks_ahead.clone(), ..self.route }.relaid(map)
    }
}
