//! What a designer's point stands for: the first floor of the level under it, baked or not.
//!
//! A map alone cannot tell. It has only the ground that was reached, so it takes a point upstairs for the floor below.

use navcore::{Location, Map};
use rapier3d::parry::math::Vec3;

use super::gauge::{Gauge, Hit};
use crate::flood::{CheckedTile, Context, DEEPEST, LEVEL};
use crate::sectors::TRIM;
use crate::{Body, Level, MeshChecker, Settings};

/// The floor is felt at places this many radii apart.
const STRIDE: f32 = 0.25;
/// A ray that leaves a face starts this many radii off it.
pub(super) const LIFT: f32 = 0.02;

/// How a point's floor serves an agent. Each has a point on that floor, in the game's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// It is on the map.
    Baked(Location),
    /// The agent could stand here, but it is not on the map.
    Unreached([f32; 3]),
    /// The same, because the bounds leave it out.
    OutOfBounds([f32; 3]),
    /// The agent cannot stand there, or there is no floor.
    NoRoom([f32; 3]),
}

impl Standing {
    /// `map` is the level as baked with `settings`.
    pub fn of(point: [f32; 3], level: &Level, settings: &Settings, map: &Map<'_>) -> Standing {
        if !point.iter().all(|coordinate| coordinate.is_finite()) {
            return Standing::NoRoom(point);
        }
        let (gauge, body) = (Gauge::new(level, settings.up), Body::new(settings));
        let Some(floor) = first_floor(gauge, &body, gauge.upright(point)) else {
            return match map.locate(point) {
                Ok(location) => Standing::Baked(location),
                Err(_) => {
                    ground_near(level, settings, point).map_or(Standing::NoRoom(point), |it| unbaked(it, settings))
                }
            };
        };
        let on_floor = gauge.in_game(floor.point);
        let is_joined = |near: [f32; 3]| is_walk(gauge, &body, floor.point, gauge.upright(near));
        let joined = |found: Result<Location, _>| found.ok().filter(|it| is_joined(it.position()));
        if let Some(location) = joined(map.locate(on_floor)) {
            return Standing::Baked(location);
        }
        if let Some(ground) = ground_near(level, settings, on_floor).filter(|&ground| is_joined(ground)) {
            // Sectors may keep further from a wall than a game snaps.
            let near = joined(map.locate_within(ground, (TRIM + 1.0) * body.cell));
            return match (unbaked(ground, settings), near) {
                (Standing::Unreached(_), Some(location)) => Standing::Baked(location),
                (unbaked, _) => unbaked,
            };
        }
        // A point in a post or a wall stands for the ground beside it.
        let is_level = |it: &Location| (gauge.upright(it.position()).y - floor.point.y).abs() <= body.step;
        map.locate(on_floor).ok().filter(is_level).map_or(Standing::NoRoom(on_floor), Standing::Baked)
    }

    /// The point on the floor.
    pub fn position(&self) -> [f32; 3] {
        match *self {
            Standing::Baked(location) => location.position(),
            Standing::Unreached(point) | Standing::OutOfBounds(point) | Standing::NoRoom(point) => point,
        }
    }
}

fn unbaked(ground: [f32; 3], settings: &Settings) -> Standing {
    let holds = |[min, max]: [[f32; 3]; 2]| (0..3).all(|axis| (min[axis]..=max[axis]).contains(&ground[axis]));
    if settings.bounds.is_none_or(holds) { Standing::Unreached(ground) } else { Standing::OutOfBounds(ground) }
}

/// The face under a point, unless the point has sunk a little into one above.
fn first_floor(gauge: Gauge<'_>, body: &Body, point: Vec3) -> Option<Hit> {
    let lift = LIFT * body.radius;
    let under = gauge.floor(point, lift, DEEPEST * body.height);
    let over = gauge.floor(point, body.step.max(LEVEL * body.height), 0.0).filter(|over| {
        let is_open = gauge.cast(over.point + Vec3::Y * lift, Vec3::Y, body.height / 2.0).is_none();
        let is_level = over.point.y - point.y <= LEVEL * body.height;
        under.is_none_or(|under| {
            let is_on_under = point.y - under.point.y < over.point.y - point.y;
            is_open && !is_on_under && (is_level || over.point.y - under.point.y < body.height)
        })
    });
    over.or(under)
}

/// Whether unbroken floor, with no wall on it, leads from one point to another that is near.
fn is_walk(gauge: Gauge<'_>, body: &Body, from: Vec3, to: Vec3) -> bool {
    let strides = ((to - from).with_y(0.0).length() / (STRIDE * body.radius)).ceil();
    let climb = body.step + STRIDE * body.radius * body.gradient;
    let mut last = from;
    let mut misses = 0;
    for stride in 1..=strides as u32 {
        let next = from.lerp(to, stride as f32 / strides).with_y(last.y);
        if !gauge.is_clear(last + Vec3::Y * climb, next + Vec3::Y * climb) {
            return false;
        }
        match gauge.floor(next, climb, climb) {
            Some(floor) if floor.degrees() > 1.0 || (floor.point.y - last.y).abs() <= body.step => {
                (last, misses) = (floor.point, 0);
            }
            // A crack is no edge.
            _ if (misses as f32) * STRIDE * body.radius < body.slot() => misses += 1,
            _ => return false,
        }
    }
    (last.y - to.y).abs() <= if misses == 0 { body.step.max(LEVEL * body.height) } else { LEVEL * body.height }
}

/// The place at a point, or a little below it, where the agent of `settings` can stand, whatever the bounds.
fn ground_near(level: &Level, settings: &Settings, point: [f32; 3]) -> Option<[f32; 3]> {
    let mut settings = settings.clone();
    (settings.seeds, settings.bounds) = (vec![point], None);
    settings.validate().ok()?;
    let checker = MeshChecker::within(&[level], [point; 2], settings.up);
    let context = Context::new(&checker, &settings).ok()?;
    let mut tile = CheckedTile::new(&context, context.tile_of(point)?);
    let entry = tile.nearest_ground(point).ok()??;
    Some(tile.tile.to_game(entry.position(context.body.cell)))
}
