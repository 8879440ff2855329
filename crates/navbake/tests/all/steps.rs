//! What is a step, for bodies of all sizes, at any angle, and by both checkers.

use std::f32::consts::TAU;

use navbake::{Agent, MeshChecker, PlainChecker, Settings};
use navfixtures::{Builder, turn};

use crate::common::{Replay, level, map};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    pub slope: f32,
}

pub(crate) const CAT: Body = Body { radius: 0.12, height: 0.35, step: 0.1, slope: 45.0 };
pub(crate) const PERSON: Body = Body { radius: 0.3, height: 1.8, step: 0.4, slope: 45.0 };
pub(crate) const OGRE: Body = Body { radius: 1.1, height: 3.0, step: 0.4, slope: 45.0 };
pub(crate) const BODIES: [Body; 3] = [CAT, PERSON, OGRE];
const ANGLES: [f32; 3] = [0.0, 17.0, 128.0];
/// The plain rules are slow and have no grid, so one angle serves for them.
const PLAIN_ANGLE: f32 = ANGLES[1];

impl Body {
    pub(crate) fn agent(self) -> Agent {
        Agent::new().radius(self.radius).height(self.height).step(self.step).slope(self.slope).walking_only()
    }

    /// Everything reaches this far to each side of the X axis.
    pub(crate) fn half_width(self) -> f32 {
        3.1 * self.radius
    }

    /// A sheet through some points of X and Y.
    pub(crate) fn sheet(self, profile: &[[f32; 2]]) -> Builder {
        let half = self.half_width();
        profile.windows(2).fold(Builder::new(), |level, pair| {
            let ([x, y], [next_x, next_y]) = (pair[0], pair[1]);
            level.quad([[x, y, -half], [x, y, half], [next_x, next_y, half], [next_x, next_y, -half]])
        })
    }

    pub(crate) fn bar(self, [left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Builder {
        Builder::new().block([left, bottom, -self.half_width()], [right, top, self.half_width()])
    }

    /// A log that lies across X = 0.
    pub(crate) fn log(self, diameter: f32, sides: u32) -> Builder {
        let corner = |side: u32| (TAU * side as f32 / sides as f32).sin_cos();
        let corners = (0..=sides).map(corner).map(|(sin, cos)| [sin * diameter / 2.0, (1.0 + cos) * diameter / 2.0]);
        self.sheet(&corners.collect::<Vec<_>>())
    }

    /// Four bars across X = 0, each less than a step above the last and a little narrower.
    pub(crate) fn gate(self, width: f32) -> Builder {
        (0..4).fold(Builder::new(), |gate, bar| {
            let half = width / 2.0 * (1.0 - 0.2 * bar as f32);
            let top = 0.8 * self.step * (bar + 1) as f32;
            gate.with(self.bar([-half, half], [top - 0.1 * self.step, top]))
        })
    }

    /// Risers and ledges that go up from the origin.
    pub(crate) fn ribs(self, count: u32, riser: f32, ledge: f32) -> Builder {
        let rib = |n: u32| [[n as f32 * ledge, n as f32 * riser], [n as f32 * ledge, (n + 1) as f32 * riser]];
        let mut profile: Vec<_> = (0..count).flat_map(rib).collect();
        profile.push([count as f32 * ledge, count as f32 * riser]);
        self.sheet(&profile)
    }
}

/// Puts a shape between a floor that ends at the origin and one that starts at `top`, and tries to walk over it.
#[track_caller]
fn assert_crosses(expected: bool, body: Body, shape: Builder, [end, top]: [f32; 2], what: &str) {
    let room = 6.0 * body.radius;
    let floors = body.sheet(&[[-room, 0.0], [0.0, 0.0]]).with(body.sheet(&[[end, top], [end + room, top]]));
    let whole = floors.with(shape);
    for degrees in ANGLES {
        let level = level(&whole.clone().turned(degrees));
        let aside = 0.13 * body.radius;
        let [from, to] = [[-0.7 * room, 0.0, aside], [end + 0.7 * room, top, aside]].map(|point| turn(point, degrees));
        let settings = Settings::new(body.agent()).seed(from).seed(to).threads(1);
        let context = format!("{what}, at {degrees} degrees, for {body:?}");
        assert_eq!(map(&level, &settings).route(from, to).is_ok(), expected, "a bake of {context}");
        if degrees != PLAIN_ANGLE {
            continue;
        }
        let plain = PlainChecker::new(&level);
        let mut oracle = Replay::new(&plain, &settings);
        assert_eq!([oracle.walks(from, to), oracle.walks(to, from)], [expected; 2], "the plain rules on {context}");
    }
}

#[test]
fn a_steep_face_is_a_step_however_long_it_is_unless_it_is_too_high() {
    for body in BODIES {
        for (slope, steps_long) in [(20.0, 0.5), (20.0, 1.6), (10.0, 4.0), (5.0, 7.5)] {
            for (share, crosses) in [(0.75, true), (0.97, true), (1.1, false)] {
                let (body, top) = (Body { slope, ..body }, [steps_long * body.step, share * body.step]);
                assert_crosses(crosses, body, body.sheet(&[[0.0, 0.0], top]), top, &format!("a face up to {top:?}"));
            }
        }
    }
}

#[test]
fn a_ridge_or_a_ditch_with_steep_sides_is_crossed_if_it_is_within_a_step() {
    let body = Body { slope: 10.0, ..PERSON };
    for (height, crosses) in [(0.3, true), (-0.3, true), (0.5, false), (-0.5, false)] {
        let shape = body.sheet(&[[0.0, 0.0], [1.2, height], [2.4, 0.0]]);
        assert_crosses(crosses, body, shape, [2.4, 0.0], &format!("a ridge of {height}"));
    }
}

#[test]
fn the_feet_follow_a_long_step_and_keep_their_radius_from_its_sides() {
    let body = Body { slope: 5.0, ..PERSON };
    let kerb = body.sheet(&[[-2.0, 0.0], [0.0, 0.0], [3.0, 0.3], [5.0, 0.3]]);
    let on_a_floor = kerb.clone().with(body.sheet(&[[0.0, 0.0], [5.0, 0.0]]));
    for level in [level(&kerb), level(&on_a_floor)] {
        let settings = Settings::new(body.agent());
        let (mesh, plain) = (MeshChecker::new(&level), PlainChecker::new(&level));
        for mut checker in [Replay::new(&mesh, &settings), Replay::new(&plain, &settings)] {
            for x in [0.1, 0.7, 1.5, 2.2, 2.9] {
                let (feet, _) = checker.stand([x, 0.1, 0.2]).unwrap();
                assert!((feet[1] - x / 10.0).abs() < 0.001, "{feet:?}");
                let at_the_side = checker.stand([x, 0.1, body.half_width() - 0.9 * body.radius]);
                assert!(at_the_side.is_none(), "{at_the_side:?}");
            }
        }
    }
}

#[test]
fn the_body_keeps_its_radius_from_the_foot_of_a_cliff_however_it_leans() {
    for body in BODIES {
        let room = 6.0 * body.radius;
        for gradient in [1.04, 1.6, 3.0] {
            let top = [body.height / gradient, body.height];
            let low = top.map(|along| along * 0.3 * body.step / body.height);
            let cliffs = [
                ("joined to the floor", body.sheet(&[[-room, 0.0], [0.0, 0.0], top])),
                (
                    "sunk in the floor",
                    body.sheet(&[[room, 0.0], [-room, 0.0]]).with(body.sheet(&[top.map(|it| -it), top])),
                ),
                ("on a kerb", body.sheet(&[[-room, 0.0], [0.0, 0.0], [0.0, low[1]], [top[0], top[1] + low[1]]])),
                ("under a wall", body.sheet(&[[-room, 0.0], [0.0, 0.0], low, [low[0], body.height]])),
            ];
            for (kind, cliff) in cliffs {
                let level = level(&cliff.turned(PLAIN_ANGLE));
                let settings = Settings::new(body.agent());
                let (mesh, plain) = (MeshChecker::new(&level), PlainChecker::new(&level));
                for mut checker in [Replay::new(&mesh, &settings), Replay::new(&plain, &settings)] {
                    let stands = [1.15, 0.95]
                        .map(|radii| checker.stand(turn([-radii * body.radius, 0.0, 0.0], PLAIN_ANGLE)).is_some());
                    assert_eq!(stands, [true, false], "a cliff of {gradient} {kind}, for {body:?}");
                }
            }
        }
    }
}

#[test]
fn a_cliff_that_stairs_cover_is_not_in_the_way() {
    for body in BODIES {
        let (going, riser) = (0.7 * body.step, 0.8 * body.step);
        if going < body.radius / 2.0 {
            continue;
        }
        let top = [6.0 * going, 6.0 * riser];
        for back in [0.0, 0.5 * going, 2.5 * going] {
            let floor = body.sheet(&[[0.0, 0.0], [top[0], 0.0]]);
            let underside = body.sheet(&[[back, 0.0], [top[0], top[1] - back * riser / going]]);
            let stairs = body.ribs(6, riser, going).with(floor).with(underside);
            assert_crosses(true, body, stairs, top, &format!("stairs with an underside {back} back"));
        }
    }
}

#[test]
fn ribs_are_judged_by_their_overall_slope_and_height() {
    for body in BODIES {
        for radii in [0.05, 0.12, 0.2] {
            let ledge = radii * body.radius;
            for (gradient, steps_high, crosses) in
                [(0.9, 3.0, true), (1.2, 3.0, false), (1.7, 1.6, false), (1.7, 0.95, true)]
            {
                let riser = gradient * ledge;
                let count = (steps_high * body.step / riser + if crosses { 0.0 } else { 0.99 }) as u32;
                let top = [count as f32 * ledge, count as f32 * riser];
                let what = format!("{count} ribs of {riser} by {ledge}");
                assert_crosses(crosses, body, body.ribs(count, riser, ledge), top, &what);
            }
        }
    }
}

#[test]
fn steep_stairs_are_climbed_only_if_their_treads_are_a_quarter_of_the_radius_deep() {
    for body in BODIES {
        for (radii, gradient, crosses) in [(0.05, 5.0, false), (0.2, 1.3, false), (0.3, 1.3, true), (0.6, 1.3, true)] {
            let going = radii * body.radius;
            let riser = (gradient * going).min(0.95 * body.step);
            let count = (3.0 * body.step / riser) as u32;
            let top = [count as f32 * going, count as f32 * riser];
            let boards = |nosing: f32| {
                (0..count).fold(Builder::new(), |stairs, n| {
                    let (front, height) = (n as f32 * going, (n + 1) as f32 * riser);
                    stairs.with(body.bar([front, front + going + nosing], [height - riser / 8.0, height]))
                })
            };
            let kinds = [
                ("closed", body.ribs(count, riser, going)),
                ("open", boards(0.0)),
                ("nosed", boards(0.3 * body.radius)),
            ];
            for (kind, stairs) in kinds {
                assert_crosses(crosses, body, stairs, top, &format!("{kind} stairs with a going of {going}"));
            }
        }
    }
}

#[test]
fn slabs_that_are_stacked_into_a_cliff_are_ledges_however_far_in_they_reach() {
    for body in BODIES {
        let ledge = 0.1 * body.radius;
        let riser = 2.0 * ledge;
        let count = (3.0 * body.step / riser) as u32;
        let top = [count as f32 * ledge, count as f32 * riser];
        let slab =
            |n: u32| body.bar([n as f32 * ledge, top[0] + body.radius], [n as f32 * riser, (n + 1) as f32 * riser]);
        assert_crosses(false, body, (0..count).map(slab).fold(Builder::new(), Builder::with), top, "stacked slabs");
    }
}

#[test]
fn a_ladder_is_not_stairs() {
    let rung =
        |n: u32| PERSON.bar([0.12 * n as f32, 0.12 * n as f32 + 0.03], [0.3 * n as f32 + 0.27, 0.3 * n as f32 + 0.3]);
    let ladder = (0..5).map(rung).fold(Builder::new(), Builder::with);
    assert_crosses(false, PERSON, ladder, [0.6, 1.8], "a ladder");
}

#[test]
fn treads_of_tiny_triangles_or_of_slats_are_treads() {
    let half = PERSON.half_width();
    let (mut tiled, mut slatted) = (Builder::new(), Builder::new());
    for stair in 0..4 {
        let (front, height) = (0.2 * stair as f32, 0.3 * (stair + 1) as f32);
        let worn = |x: f32, z: f32| height + 0.002 * (40.0 * x + 23.0 * z).sin();
        tiled = tiled.terrain([front, -half], [front + 0.2, half], 0.03, worn);
        for slat in 0..4 {
            let left = front + 0.05 * slat as f32;
            slatted = slatted.with(PERSON.bar([left, left + 0.04], [height - 0.02, height]));
        }
    }
    assert_crosses(true, PERSON, tiled, [0.8, 1.2], "tiled treads");
    assert_crosses(true, PERSON, slatted, [0.8, 1.2], "slatted treads");
}

#[test]
fn a_tight_spiral_stair_is_climbed() {
    let stair = Builder::new().floor([-3.0; 2], [3.0; 2], 0.0).spiral([0.0; 3], [0.05, 1.2], 3.6, 270.0, 12);
    let level = level(&stair.floor([0.0, 0.05], [2.0, 2.0], 3.6).turned(11.0));
    let [from, to] = [[2.0, 0.0, 2.0], [1.0, 3.6, 1.0]].map(|point| turn(point, 11.0));
    assert!(map(&level, &Settings::new(PERSON.agent()).seed(from)).route(from, to).is_ok());
}

#[test]
fn a_gate_is_not_climbed_by_its_bars() {
    for body in BODIES {
        for radii in [0.1, 0.2, 0.7] {
            assert_crosses(
                false,
                body,
                body.gate(radii * body.radius),
                [0.0; 2],
                &format!("a gate {radii} radii thick"),
            );
        }
    }
}

#[test]
fn a_moulding_does_not_make_a_thin_wall_a_step() {
    for body in BODIES {
        for (radii, crosses) in [(0.1, false), (0.2, false), (0.4, true)] {
            let depth = radii * body.radius;
            let wall = body.sheet(&[[0.0, 0.0], [0.0, 1.6 * body.step]]);
            let shape = wall.with(body.bar([-depth, depth], [0.0, 0.85 * body.step]));
            assert_crosses(crosses, body, shape, [0.0; 2], &format!("a wall on a plinth {depth} deep"));
        }
    }
}

#[test]
fn a_log_is_crossed_only_if_it_is_lower_than_a_step() {
    for body in BODIES {
        for sides in [6, 10, 16, 40] {
            for (steps, crosses) in [(0.5, true), (0.97, true), (1.06, false), (1.25, false)] {
                let what = format!("a log of {sides} sides, {steps} steps high");
                assert_crosses(crosses, body, body.log(steps * body.step, sides), [0.0; 2], &what);
            }
        }
    }
}

#[test]
fn a_full_step_may_lead_onto_a_ramp_or_down_onto_one() {
    let up = PERSON.sheet(&[[0.0, 0.0], [0.0, 0.39], [1.5, 1.39]]);
    let down = PERSON.sheet(&[[0.0, 0.0], [1.5, 1.0], [1.5, 1.39]]);
    assert_crosses(true, PERSON, up, [1.5, 1.39], "a step and then a ramp");
    assert_crosses(true, PERSON, down, [1.5, 1.39], "a ramp and then a step");
}
