//! Puts the plain rules' questions to a game's own engine, and checks its answers.

use std::cell::OnceCell;

use rapier3d::parry::math::Vec3;

use super::flats::Flats;
use super::queries::Queries;
use super::rules::Rules;
use super::spheres;
use crate::error::Refusal;
use crate::error::Shown;
use crate::{BakeError, Collision, Footing, RayHit, StepChecker, Sweep, Tile, TileChecker};

/// A normal's length may be this far from 1, as it is when an engine packs its normals.
const NORMAL_SLACK: f32 = 0.05;
/// A distance may pass its range by this many radii, besides the rounding of the coordinates.
const DISTANCE_SLACK: f32 = 0.01;
/// Spheres reach at most this many radii beyond the cylinder that they cover.
const OVERSHOOT: f32 = 0.1;

/// A full [`StepChecker`], jumps included, made from the ray casts and sphere casts of a [`Collision`].
///
/// Pass it to [`bake_with`](crate::bake_with). It decides as [`PlainChecker`](crate::PlainChecker) does, so it too
/// can lose a door that has less than two cells to spare.
pub struct CollisionChecker<'a> {
    collision: &'a dyn Collision,
}

impl<'a> CollisionChecker<'a> {
    /// A checker that asks `collision`. One serves any number of agents.
    pub fn new(collision: &'a dyn Collision) -> Self {
        Self { collision }
    }
}

impl StepChecker for CollisionChecker<'_> {
    fn bounds(&self) -> [[f32; 3]; 2] {
        self.collision.bounds()
    }

    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a> {
        let [a, b] = self.bounds().map(|corner| tile.from_game(corner)[1]);
        let engine = Engine { collision: self.collision, tile: *tile, bad_hit: OnceCell::new() };
        let rules = Rules::new(engine, *tile.body(), [a.min(b), a.max(b)]);
        Box::new(Adapter { rules, flats: Flats::new(*tile.body()) })
    }
}

/// The engine as one tile sees it. After a bad answer it is asked no more, and the body fits nowhere.
struct Engine<'a> {
    collision: &'a dyn Collision,
    tile: Tile,
    /// The first bad hit, with the start, direction and length of its ray in the game's coordinates.
    bad_hit: OnceCell<(RayHit, [[f32; 3]; 2], f32)>,
}

impl Queries for Engine<'_> {
    fn cast_ray(&self, from: [f32; 3], way: [f32; 3], length: f32) -> Option<RayHit> {
        if self.bad_hit.get().is_some() {
            return None;
        }
        let (from, direction) = (self.tile.to_game(from), self.tile.up().from_y_up(way));
        let hit = self.collision.cast_ray(from, direction, length)?;
        if hit.distance == 0.0 {
            // Engines make up a normal for a ray that starts in a solid. That must not pass for a floor.
            return Some(RayHit::new(0.0, Vec3::X.into()));
        }
        let rounding = 4.0 * f32::EPSILON * (Vec3::from(from).abs().max_element() + length);
        let slack = DISTANCE_SLACK * self.tile.body().radius + rounding;
        let normal = Vec3::from(self.tile.up().to_y_up(hit.normal));
        if (-slack..=length + slack).contains(&hit.distance) && (normal.length() - 1.0).abs() <= NORMAL_SLACK {
            return Some(RayHit::new(hit.distance.max(0.0).min(length), normal.normalize().into()));
        }
        self.bad_hit.get_or_init(|| (hit, [from, direction], length));
        None
    }

    fn touches(&self, sweep: &Sweep) -> bool {
        if self.bad_hit.get().is_some() {
            return true;
        }
        let (body, to_game) = (self.tile.body(), |point: [f32; 3]| self.tile.to_game(point));
        let in_game = Sweep { from: to_game(sweep.from), to: to_game(sweep.to), ..*sweep };
        self.collision.cast_cylinder(&in_game).unwrap_or_else(|| {
            // The trunk starts a step above the ground, which its spheres must not reach.
            let overshoot = (OVERSHOOT * body.radius).min(body.step / 2.0);
            spheres::touch(sweep, overshoot, &|from, to, radius| {
                self.collision.cast_sphere(to_game(from), to_game(to), radius)
            })
        })
    }
}

struct Adapter<'a> {
    rules: Rules<Engine<'a>>,
    flats: Flats,
}

impl TileChecker for Adapter<'_> {
    fn stand(&mut self, near: [f32; 3]) -> Footing {
        self.flats.open_height(&self.rules, near).map_or_else(|| self.rules.stand(near), Footing::Open)
    }

    fn step(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.rules.step(from, to)
    }

    fn floors(&mut self, at: [f32; 2], heights: &mut Vec<f32>) {
        self.rules.floors(at, heights);
    }

    fn is_clear(&mut self, sweep: &Sweep) -> bool {
        self.rules.is_clear(sweep)
    }

    fn take_error(&mut self) -> Option<BakeError> {
        let &(RayHit { distance, normal }, [point, direction], length) = self.rules.queries().bad_hit.get()?;
        Some(BakeError::from(Refusal::Checker {
            point,
            answer: format!("a hit at distance {distance} with normal {}", Shown(normal)),
            rule: format!("this ray along {} must hit from 0 to {length} away, with a unit normal", Shown(direction)),
        }))
    }
}
