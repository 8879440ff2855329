//! A guard patrols the courtyard, chases a thief, searches where the thief was last seen, and gives up.

use navcore::behaviour::{Context, Follow, Hunt, Patrol, Status, Walker, Waypoint};
use navcore::{PathBuilder, Planner};

use crate::Result;
use crate::world::{FRAME, World};

const ROUND: [[f32; 3]; 2] = [[-14.0, 0.0, -5.0], [-3.0, 0.0, -5.0]];
/// The thief slips in by the gate as far as the first, and on being seen makes for the second.
const LOOT: [f32; 3] = [-10.0, 0.0, -3.0];
const HIDEOUT: [f32; 3] = [-21.0, 4.0, 25.0];
const LANE: [f32; 3] = [-10.0, 0.0, 18.0];
/// In metres: how far the guard sees, and how far round the last sighting the search goes.
const SIGHT: f32 = 7.0;
const SEARCHED: f32 = 6.0;
/// The sectors that all searches may cross in one frame.
const BUDGET: u32 = 200;

/// The guard's mind is the game's own code. Each state holds one behaviour.
enum Mind {
    Patrolling,
    Chasing(Follow, [f32; 3]),
    Searching(Hunt),
}

pub(super) fn play(world: &mut World) -> Result<()> {
    let mut planner = Planner::new();
    let mut patrol = Patrol::new(ROUND.map(|point| Waypoint::new(point).wait(1.0)))?;
    let map = &world.maps[0];
    let mut guard = Walker::new(map, ROUND[0], 1.5, PathBuilder::new().turning_radius(0.6))?;
    let mut thief = Walker::new(map, LANE, 4.0, PathBuilder::new())?;
    let mut mind = Mind::Patrolling;
    thief.go_to(LOOT)?;
    world.say("the guard patrols");
    loop {
        // A thief who is being watched stays in sight for longer.
        let range = if matches!(mind, Mind::Chasing(..)) { 1.5 * SIGHT } else { SIGHT };
        let sighting = sighting(world, [guard.path().pose().position, thief.path().pose().position], range)?;
        let map = &world.maps[0];
        let context = &mut Context::new(map, &world.filter, &mut world.search, FRAME)?;
        match (&mut mind, sighting) {
            (Mind::Patrolling, None) => _ = patrol.update(&mut guard, context)?,
            (Mind::Chasing(follow, last_seen), Some(seen)) => {
                *last_seen = seen;
                follow.update(&mut guard, context, seen)?;
            }
            (_, Some(seen)) => {
                world.say("the guard gives chase");
                guard.set_speed(3.0)?;
                thief.go_to(HIDEOUT)?;
                mind = Mind::Chasing(Follow::new(1.0)?, seen);
            }
            (&mut Mind::Chasing(_, last_seen), None) => {
                world.say("the guard loses sight of the thief, and searches");
                mind = Mind::Searching(Hunt::new(last_seen, SEARCHED, SIGHT / 2.0)?);
            }
            (Mind::Searching(hunt), None) => {
                if hunt.update(&mut guard, context)? != Status::Moving {
                    world.say("the guard gives up");
                    return Ok(());
                }
            }
        }
        planner.run(map, BUDGET);
        guard.update(map, &world.filter, &mut planner, FRAME)?;
        thief.update(map, &world.filter, &mut planner, FRAME)?;
        world.tick()?;
    }
}

/// Where the thief is, if that is near the guard with only open ground between.
fn sighting(world: &World, [guard, thief]: [[f32; 3]; 2], range: f32) -> Result<Option<[f32; 3]>> {
    let is_near = (guard[0] - thief[0]).hypot(guard[2] - thief[2]) <= range;
    let is_seen = is_near && !world.maps[0].cast_ray(&world.maps[0].locate(guard)?, thief, &world.filter)?.is_blocked();
    Ok(is_seen.then_some(thief))
}
