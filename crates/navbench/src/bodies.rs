//! How many trips a real character controller completes, with the manual's driver.

#[path = "../../example-game/examples/character/driver.rs"]
mod driver;

use driver::{Body, SKIN};
use navcore::behaviour::Status;
use navcore::{Blockage, Character, Filter, Map, Motor, Planner};
use navcrowd::{Crowd, Unit};
use navfixtures::{Point, Random, Triangle};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;
use rayon::prelude::*;

use crate::case::Case;
use crate::router::Trip;
use crate::row::Row;
use crate::subject::Subject;
use crate::table::Column::Ours;
use crate::table::Table;
use crate::{Result, ours, trips};

pub(crate) const TABLES: &[Table] = &[Table {
    title: "Trips that a character controller completes",
    columns: &[
        ("Trips", Ours("trips")),
        ("Capsules", Ours("capsules")),
        ("Cylinders", Ours("cylinders")),
        ("Shoved capsules: arrived", Ours("shoved")),
        ("Blocked", Ours("shoved_blocked")),
        ("A shoved crowd: arrived", Ours("crowd")),
        ("Blocked", Ours("crowd_blocked")),
    ],
}];

const TRIPS: usize = 500;
/// So many bodies are shoved, alone and in a crowd.
const SHOVED: usize = 50;
const FRAME: f32 = 1.0 / 30.0;
/// In metres and seconds. They let a body jump about 1 up and 3 across.
const RUN_SPEED: f32 = 5.0;
const JUMP_SPEED: f32 = 5.4;
const GRAVITY: f32 = 9.81;
/// A shove takes a body this far in so many frames, and comes that many frames apart.
const SHOVE: f32 = 2.5;
const SHOVE_FRAMES: u32 = 8;
const SHOVE_PERIOD: u32 = 90;
/// Shoves stop after this many frames, since on a stair they can undo all that a body gains.
const SHOVING_FRAMES: u32 = 1800;
/// A trip may take this many times as long as its route does at a run, and so many seconds more.
const PATIENCE: f32 = 3.0;
const EXTRA_SECONDS: f32 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Arrived,
    Blocked(Option<Blockage>),
    /// It says that it has arrived and is elsewhere, or is still on its way.
    Wrong(Status),
}

/// A level as rapier has it, and its map.
struct Arena<'a> {
    case: &'a Case,
    map: Map<'static>,
    motor: Motor,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    bvh: Bvh,
}

pub(crate) fn measure(subject: &Subject, row: &mut Row) -> Result<()> {
    let arena = Arena::new(subject.case, &subject.triangles)?;
    let trips = trips::on(&arena.map, TRIPS)?;
    let [radius, half_height] =
        [subject.case.body.radius, subject.case.body.height / 2.0].map(|size| size - 2.0 * SKIN);
    let capsule = SharedShape::capsule_y(half_height - radius, radius);
    let cylinder = SharedShape::cylinder(half_height, radius);
    let count = |outcomes: &[Outcome]| outcomes.iter().filter(|&&outcome| outcome == Outcome::Arrived).count();
    let count_blocked = |outcomes: &[Outcome]| outcomes.iter().filter(|it| matches!(it, Outcome::Blocked(_))).count();

    row.set_ours("trips", TRIPS);
    row.set_ours("capsules", count(&arena.play_each("capsule", &trips, &capsule, false)?));
    row.set_ours("cylinders", count(&arena.play_each("cylinder", &trips, &cylinder, false)?));
    let lone = arena.play_each("shoved capsule", &trips[..SHOVED], &capsule, true)?;
    row.set_ours("shoved", count(&lone));
    row.set_ours("shoved_blocked", count_blocked(&lone));
    let crowd = arena.play_crowd(&trips[..SHOVED], &capsule)?;
    row.set_ours("crowd", count(&crowd));
    row.set_ours("crowd_blocked", count_blocked(&crowd));
    Ok(())
}

impl<'a> Arena<'a> {
    fn new(case: &'a Case, triangles: &[Triangle]) -> Result<Self> {
        let motor = Motor::new(RUN_SPEED, JUMP_SPEED, GRAVITY)?;
        let corners = triangles.as_flattened().iter().map(|&corner| Vector::from(corner)).collect();
        let faces = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
        let level = ColliderBuilder::trimesh(corners, faces)?.build();
        let bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &[level.compute_aabb()]);
        let mut colliders = ColliderSet::new();
        colliders.insert(level);
        Ok(Self {
            case,
            map: ours::map_for(triangles, case, &motor)?,
            motor,
            bodies: RigidBodySet::new(),
            colliders,
            bvh,
        })
    }

    /// A body that starts a little above the map, since its heights are not exact.
    fn spawn(&self, shape: &SharedShape, at: Point) -> Body {
        Body {
            shape: shape.clone(),
            feet: Vector::from(at) + Vector::Y * self.case.body.height / 16.0,
            is_grounded: false,
        }
    }

    fn advance(&self, body: &mut Body, velocity: Point) {
        let Self { bodies, colliders, bvh, .. } = self;
        let world =
            QueryPipeline { dispatcher: &DefaultQueryDispatcher, bvh, bodies, colliders, filter: QueryFilter::new() };
        body.advance(&world, velocity, [self.case.body.height, self.case.body.step], FRAME);
    }

    fn frames_for(&self, [from, to]: Trip) -> Result<u32> {
        Ok(((PATIENCE * self.map.route(from, to)?.length() / RUN_SPEED + EXTRA_SECONDS) / FRAME) as u32)
    }

    /// Each failure goes to standard error.
    fn judge(&self, what: &str, trip: Trip, body: &Body, status: Status, blockage: Option<Blockage>) -> Outcome {
        let is_there = body.feet.distance(trip[1].into()) <= self.case.body.height;
        let outcome = match status {
            Status::Arrived if is_there => return Outcome::Arrived,
            Status::Blocked => Outcome::Blocked(blockage),
            _ => Outcome::Wrong(status),
        };
        eprintln!("{}: a {what} on {trip:.2?} ends {outcome:?} at {:.2}", self.case.name, body.feet);
        outcome
    }

    fn play_each(&self, what: &str, trips: &[Trip], shape: &SharedShape, is_shoved: bool) -> Result<Vec<Outcome>> {
        let play =
            |(number, &trip)| self.play(what, trip, shape, is_shoved.then_some(number)).map_err(|it| it.to_string());
        Ok(trips.par_iter().enumerate().map(play).collect::<std::result::Result<_, _>>()?)
    }

    fn play(&self, what: &str, trip: Trip, shape: &SharedShape, shoves: Option<usize>) -> Result<Outcome> {
        let filter = Filter::new();
        let mut planner = Planner::new();
        let mut body = self.spawn(shape, trip[0]);
        let mut character = Character::new(&self.map, body.feet.into(), self.motor)?;
        character.go_to(trip[1])?;
        for frame in 0..self.frames_for(trip)? {
            planner.run(&self.map, u32::MAX);
            let velocity =
                character.update(&self.map, &filter, &mut planner, body.feet.into(), body.is_grounded, FRAME)?;
            if character.status() != Status::Moving {
                break;
            }
            self.advance(&mut body, shoves.map_or(velocity, |seed| shoved(velocity, seed, frame)));
        }
        Ok(self.judge(what, trip, &body, character.status(), character.blockage()))
    }

    /// A member leaves the crowd once it has arrived or is blocked.
    fn play_crowd(&self, trips: &[Trip], shape: &SharedShape) -> Result<Vec<Outcome>> {
        let mut crowd = Crowd::new();
        let mut players = Vec::new();
        let mut frames = 0;
        for (number, &trip) in trips.iter().enumerate() {
            let id = crowd.add(&self.map, trip[0], Unit::new(self.case.body.radius, RUN_SPEED))?;
            crowd.member_mut(id)?.go_to(trip[1])?;
            players.push((id, number, self.spawn(shape, trip[0])));
            frames = self.frames_for(trip)?.max(frames);
        }
        let mut outcomes = Vec::new();
        for frame in 0..=frames {
            for (id, number, mut body) in std::mem::take(&mut players) {
                let member = crowd.member_mut(id)?;
                let velocity = member.control(&self.map, &self.motor, body.feet.into(), body.is_grounded, FRAME)?;
                if member.status() == Status::Moving && frame < frames {
                    self.advance(&mut body, shoved(velocity, number, frame));
                    players.push((id, number, body));
                } else {
                    outcomes.push(self.judge(
                        "shoved member",
                        trips[number],
                        &body,
                        member.status(),
                        member.blockage(),
                    ));
                    crowd.remove(id)?;
                }
            }
            crowd.update(&self.map, &Filter::new(), FRAME)?;
        }
        Ok(outcomes)
    }
}

/// The velocity of a body in a frame. A shove takes the place of the level part of its own.
fn shoved(velocity: Point, seed: usize, frame: u32) -> Point {
    let angle = Random::new((seed as u64) << 32 | u64::from(frame / SHOVE_PERIOD)).between(0.0, std::f32::consts::TAU);
    let speed = SHOVE / SHOVE_FRAMES as f32 / FRAME;
    let is_on = frame < SHOVING_FRAMES && frame % SHOVE_PERIOD >= SHOVE_PERIOD - SHOVE_FRAMES;
    if is_on { [speed * angle.cos(), velocity[1], speed * angle.sin()] } else { velocity }
}
