//! A replay finds the ways that a body cannot take, and passes those just within its limits.
//!
//! Each map is baked from one level and replayed against another, so no test relies on a fault of the baker.

use navbake::{Agent, FaultKind, Replay, Settings, replay_paths};
use navfixtures::{Builder, turn};

use crate::common::{level, map};
use crate::steps::{BODIES, Body, OGRE, PERSON};

/// A level, its agent, and a seed on each side of what is in its middle.
struct Trial {
    baked: Builder,
    agent: Agent,
    seeds: [[f32; 3]; 2],
}

impl Trial {
    /// Replays the bake's paths against each of some levels, which is either sound or has the given kind of fault.
    #[track_caller]
    fn check(&self, levels: &[(Builder, Option<FaultKind>)]) {
        for degrees in [0.0, 33.0] {
            let [one, other] = self.seeds.map(|seed| turn(seed, degrees));
            let settings = Settings::new(self.agent.clone()).seed(one).seed(other);
            let map = map(&level(&self.baked.clone().turned(degrees)), &settings);
            assert!(map.route(one, other).is_ok());
            for (index, (shape, expected)) in levels.iter().enumerate() {
                let level = level(&shape.clone().turned(degrees));
                let replayed = replay_paths(&level, &settings, &map, &Replay::new().paths(60)).unwrap();
                let faults = replayed.faults();
                let is_right =
                    expected.map_or(faults.is_empty(), |kind| faults.iter().any(|fault| fault.kind() == kind));
                assert!(is_right, "level {index} at {degrees} degrees, for {:?}: {faults:?}", self.agent);
            }
        }
    }
}

const SOUND: Option<FaultKind> = None;
const BEYOND: Option<FaultKind> = Some(FaultKind::BeyondAbility);

/// A floor that ends at the origin, and one that starts at a distance and height.
fn floors(body: Body, [start, height]: [f32; 2]) -> Builder {
    let room = 8.0 * body.radius;
    body.sheet(&[[-room, 0.0], [0.0, 0.0]]).with(body.sheet(&[[start, height], [start + room, height]]))
}

fn seeds(body: Body, [start, height]: [f32; 2]) -> [[f32; 3]; 2] {
    [[-4.0 * body.radius, 0.0, 0.0], [start + 4.0 * body.radius, height, 0.0]]
}

#[test]
fn a_walk_over_a_rail_or_a_log_that_is_higher_than_a_step_is_found() {
    for body in BODIES {
        let flat = floors(body, [0.0; 2]);
        let mut levels = Vec::new();
        for (steps, expected) in [(0.97, SOUND), (1.2, BEYOND)] {
            let top = steps * body.step;
            let rail = body.sheet(&[[0.0, 0.9 * top], [0.0, top]]);
            let beam = body.bar([-0.2 * body.radius, 0.2 * body.radius], [0.9 * top, top]);
            levels.extend([rail, beam, body.log(top, 16)].map(|shape| (flat.clone().with(shape), expected)));
        }
        Trial { baked: flat, agent: body.agent(), seeds: seeds(body, [0.0; 2]) }.check(&levels);
    }
}

#[test]
fn a_walk_over_a_barred_gate_or_a_moulded_wall_is_found() {
    let body = Body { step: 0.25, ..OGRE };
    let flat = floors(body, [0.0; 2]);
    let wall = |plinth: f32| {
        flat.clone().with(body.bar([-plinth, plinth], [0.0, 0.2])).with(body.sheet(&[[0.0, 0.0], [0.0, 0.4]]))
    };
    let levels = [(flat.clone().with(body.gate(0.2)), BEYOND), (wall(0.1), BEYOND), (wall(0.35), SOUND)];
    Trial { baked: flat, agent: body.agent(), seeds: seeds(body, [0.0; 2]) }.check(&levels);
}

#[test]
fn a_walk_up_a_ribbed_cliff_is_found_though_stairs_as_steep_are_sound() {
    let top = [1.2, 1.8];
    let cliff = |count: u32| floors(PERSON, top).with(PERSON.ribs(count, top[1] / count as f32, top[0] / count as f32));
    let levels = [(cliff(6), SOUND), (cliff(12), SOUND), (cliff(30), BEYOND), (cliff(120), BEYOND)];
    Trial { baked: cliff(6), agent: PERSON.agent(), seeds: seeds(PERSON, top) }.check(&levels);
}

#[test]
fn ribs_and_long_steps_that_can_be_walked_are_sound() {
    let top = [2.0, 1.8];
    let ramp = floors(PERSON, top).with(PERSON.sheet(&[[0.0, 0.0], top]));
    let ribbed =
        |count: u32| floors(PERSON, top).with(PERSON.ribs(count, top[1] / count as f32, top[0] / count as f32));
    Trial { baked: ramp, agent: PERSON.agent(), seeds: seeds(PERSON, top) }
        .check(&[(ribbed(40), SOUND), (ribbed(200), SOUND)]);

    let (body, top) = (Body { slope: 5.0, ..PERSON }, [3.0, 0.39]);
    let kerb = floors(body, top).with(body.sheet(&[[0.0, 0.0], top]));
    Trial { baked: kerb.clone(), agent: body.agent(), seeds: seeds(body, top) }.check(&[(kerb, SOUND)]);
}

#[test]
fn a_jump_over_a_barrier_that_is_too_high_is_found_whether_or_not_it_has_air_in_it() {
    let with = |bars: &[[f32; 2]]| {
        bars.iter().fold(floors(PERSON, [0.0; 2]), |level, &heights| level.with(PERSON.bar([-0.03, 0.03], heights)))
    };
    // The agent's own arcs may be too low to clear anything higher than it can, so the map is an abler one's.
    let settings = |jump_height: f32| Settings::new(Agent::new().jump_height(jump_height)).seed([-1.2, 0.0, 0.0]);
    let map = map(&level(&with(&[[0.0, 1.0]])), &settings(1.0));
    let kinds = |bars: &[[f32; 2]]| {
        let replayed = replay_paths(&level(&with(bars)), &settings(0.95), &map, &Replay::new().paths(40)).unwrap();
        assert!(replayed.jumps() > 0);
        let mut kinds: Vec<_> = replayed.faults().iter().map(|fault| fault.kind()).collect();
        kinds.dedup();
        kinds
    };
    assert_eq!(kinds(&[[0.0, 0.95]]), []);
    assert_eq!(kinds(&[[0.9, 0.95], [3.4, 3.6]]), [], "a lintel above the head is no barrier");
    for barrier in [&[[0.0, 1.0]][..], &[[0.5, 0.55], [0.98, 1.0]], &[[0.99, 1.0]]] {
        assert_eq!(kinds(barrier), [FaultKind::BeyondAbility], "{barrier:?}");
    }
}

#[test]
fn a_leap_over_a_gap_that_is_too_wide_is_found() {
    let far = [1.8, 0.0];
    let widened = |width: f32| floors(PERSON, [width, 0.0]).moved([(far[0] - width) / 2.0, 0.0, 0.0]);
    let bottom = |depth: f32| widened(2.1).with(PERSON.sheet(&[[-1.0, -depth], [3.0, -depth]]));
    let levels = [(widened(1.8), SOUND), (widened(2.1), BEYOND), (bottom(1.0), BEYOND), (bottom(0.3), SOUND)];
    Trial { baked: widened(1.8), agent: Agent::new(), seeds: seeds(PERSON, far) }.check(&levels);
}

#[test]
fn a_drop_needs_no_jump_distance_but_cannot_pass_through_a_floor() {
    let foot = [0.0, -2.5];
    let cliff = floors(PERSON, foot).with(PERSON.sheet(&[[0.0, 0.0], foot]));
    let covered = cliff.clone().with(PERSON.sheet(&[[0.0, 0.0], [3.0, 0.0]]));
    let levels = [(cliff.clone(), SOUND), (covered, Some(FaultKind::Collision))];
    Trial { baked: cliff, agent: PERSON.agent().drop(3.0), seeds: seeds(PERSON, foot) }.check(&levels);
}
