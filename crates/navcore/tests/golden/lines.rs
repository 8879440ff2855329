//! Files of the first release have sectors of no width, which the baker no longer makes.

use navcore::{Advice, Filter, Map, Steering};

use crate::golden_file;

#[test]
fn rays_and_steered_bodies_pass_along_a_sector_of_no_width() {
    let (map, open) = (Map::from_bytes(golden_file("hall.nav")).unwrap(), Filter::new());
    let line = map.sectors().find(|sector| sector.outline().len() == 2).unwrap();
    let middle = |corners: Vec<[f32; 3]>| {
        [0, 1, 2].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f32>() / corners.len() as f32)
    };
    let goal = middle(line.outline().collect());
    let mut trips = 0;
    for start in map.sectors().map(|sector| middle(sector.outline().collect())) {
        let Ok(route) = map.route(start, goal) else { continue };
        if route.legs(&map).unwrap().len() > 1 {
            continue;
        }
        let mut body = map.locate(start).unwrap();
        let end = route.corners().fold(body, |from, corner| map.cast_ray(&from, corner, &open).unwrap().end());
        assert!((0..3).all(|axis| (end.position()[axis] - goal[axis]).abs() < 0.01), "a ray stops at {end:?}");
        let frames = (route.length() / 0.02) as u32 + 50;
        let mut steering = Steering::new(route).unwrap();
        let arrives = (0..frames).any(|_| {
            let steer = steering.steer(&map, body.position()).unwrap();
            let to = [0, 1, 2].map(|axis| body.position()[axis] + 0.04 * steer.direction()[axis]);
            body = map.slide(&body, to, &open).unwrap();
            steer.advice() == Advice::Arrived
        });
        assert!(arrives, "from {start:?}, the body sticks at {body:?}");
        trips += 1;
    }
    assert!(trips > 5, "only {trips} trips were made");
}
