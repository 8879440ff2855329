//! What is done with a map that has opened.

use navcore::{Filter, LiveMaps, Map, OffMeshLink, PathBuilder, PathIterator, Route, Search, Steering, Volume};
use navfixtures::{Random, keep};

/// Asks one of every kind of question. Any answer will do. Returns `Some` if it got as far as following a path.
pub fn question(map: &Map<'_>, random: &mut Random) -> Option<()> {
    if random.below(16) == 0 {
        _ = navbake::check_invariants(map);
    }
    let sectors: Vec<_> = map.sectors().collect();
    sectors.first()?;
    let [from, to] = [0; 2].map(|_| {
        let sector = sectors[random.below(sectors.len())];
        sector.nearest(sector.outline().nth(random.below(2)).unwrap_or_default())
    });
    map.portals().for_each(|portal| _ = (portal.crossing(0.3), portal.action(), portal.name(), portal.cost()));
    sectors.iter().for_each(|sector| _ = (sector.area(), sector.named_areas().count()));
    let mut search = Search::new();
    let mut route = Route::new();
    let mut filter = Filter::new();
    if random.below(2) == 0 {
        _ = filter.close(map, "gate");
    }
    _ = map.pick([from[0], from[1] + 9.0, from[2] - 5.0], [0.1, -1.0, 0.5]);
    _ = search.find_nearest(map, from, &[to, keep::ROOF], &filter, &mut route);
    _ = search.surroundings(map, from, 15.0, &filter).map(|around| around.random_place(&mut 1));
    let here = map.locate(from).ok()?;
    _ = (map.track(&here, to), map.slide(&here, to, &filter), map.cast_ray(&here, to, &filter));
    _ = map.nearest_edge(&here, 5.0, &filter);
    search.set_exact(random.below(3) == 0).set_partial(true).find(map, from, to, &filter, &mut route).ok()?;
    _ = (route.legs(map), route.is_valid(map, &filter));
    _ = Steering::new(route.clone())
        .map(|mut steering| route.corners().for_each(|corner| _ = steering.steer(map, corner)));
    let path =
        PathBuilder::new().turning_radius(random.below(3) as f32).build_facing(map, &route, [1.0, 0.0, 0.0]).ok()?;
    let mut unit = PathIterator::new(path, 3.0).ok()?;
    (0..40).for_each(|_| _ = (unit.advance(0.7), unit.is_valid(map, &filter)));
    Some(())
}

/// Makes one of every kind of change, asks again, and takes them out.
pub fn change(maps: &mut LiveMaps, random: &mut Random) -> Option<()> {
    let corners: Vec<_> = maps[0].sectors().flat_map(|sector| sector.outline()).collect();
    corners.first()?;
    let mut ids = Vec::new();
    for _ in 0..4 {
        let [at, other] = [0; 2].map(|_| corners[random.below(corners.len())]);
        ids.extend(maps.add_obstacle(&Volume::cylinder(at, random.between(0.0, 2.0), 2.0)));
        ids.extend(maps.add_area("fire", &Volume::cuboid(other, [1.0, 0.0, 2.0], [9.0, 4.0], 2.0), 3.0));
        ids.extend(maps.add_link(&OffMeshLink::new("ladder", "climb", at, other).cost(1.0).two_way(true)));
    }
    if maps[0].to_bytes().is_ok() {
        question(&maps[0], random);
    }
    ids.into_iter().try_for_each(|id| maps.remove(id)).unwrap();
    Some(())
}
