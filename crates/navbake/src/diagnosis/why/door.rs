//! Names the closed area or portal that a route would pass through.

use navcore::format::WALK;
use navcore::{Map, Route};

use super::{Obstacle, ObstacleKind};

/// The first closed thing on a route that was found with everything open.
pub(super) fn closed_door(map: &Map<'_>, route: &Route, closed: &[String]) -> Option<Obstacle> {
    let door = |name: &str, position: [f32; 3]| {
        closed
            .iter()
            .any(|other| other == name)
            .then(|| Obstacle { name: Some(name.into()), ..Obstacle::at(ObstacleKind::Closed, position) })
    };
    let start =
        map.sector(route.sectors().next()?)?.named_areas().find_map(|area| door(area.name(), route.corners().next()?));
    let on_the_way = route.portals().zip(route.sectors().skip(1)).find_map(|(portal, beyond)| {
        let (portal, beyond) = (map.portal(portal)?, map.sector(beyond)?);
        portal
            .name()
            .into_iter()
            .chain(beyond.named_areas().map(|area| area.name()))
            .find_map(|name| door(name, portal.crossing(0.5)[0]))
    });
    // What is left is an area that only a jump passes through.
    let in_the_air = || {
        let is_shut_by =
            |name: &&String| navcore::Filter::new().close(map, name).is_ok_and(|filter| !route.is_valid(map, filter));
        let jump = route.portals().filter_map(|portal| map.portal(portal)).find(|portal| portal.action() != WALK)?;
        door(closed.iter().find(is_shut_by)?, jump.crossing(0.5)[0])
    };
    start.or(on_the_way).or_else(in_the_air)
}
