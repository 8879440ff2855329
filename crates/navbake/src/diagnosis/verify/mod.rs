//! Checks a finished map: by itself, and against the level that it was baked from.

mod body;
mod cliffs;
mod connections;
mod fault;
mod flights;
mod profile;
mod replay;
mod sectors;
mod solids;
mod track;
mod walks;

use navcore::{Map, Up};
use rapier3d::parry::glamx::{DVec3, Vec3};

pub use fault::{Fault, FaultKind};
pub use replay::{Replay, Replayed, replay_paths};

/// In agent radii: how far a stored corner may be from where it was meant to be.
const ROUNDING: f64 = 1.0 / 150.0;
/// Far from the origin, a point also loses this share of its greatest coordinate to `f32`.
const PRECISION: f64 = 2.0 * f32::EPSILON as f64;

/// Lists every way in which a map breaks the rules that searches rely on. A sound map gives none.
///
/// Sectors are convex, and no two overlap on one floor. Every portal lies on both its sectors, and each sector that it
/// leads out of lists it once. [`Map::connects`] agrees with the portals.
///
/// ```
/// use navbake::{Agent, Level, Replay, Settings};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let level = Level::from_triangles(&[[[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.0, 0.0, 0.0]]])?;
/// let settings = Settings::new(Agent::new()).seed([2.0, 0.0, 2.0]);
/// let baked = navbake::bake(&level, &settings)?;
/// let map = navcore::Map::from_bytes(baked.bytes())?;
/// assert_eq!(navbake::check_invariants(&map), []);
/// assert_eq!(navbake::replay_paths(&level, &settings, &map, &Replay::new().paths(20))?.faults(), []);
/// # Ok(()) }
/// ```
pub fn check_invariants(map: &Map<'_>) -> Vec<Fault> {
    let furthest = map.bounds().as_flattened().iter().fold(0.0, |most: f32, at| most.max(at.abs()));
    let rounding = ROUNDING * f64::from(map.agent_radius()) + PRECISION * f64::from(furthest);
    let mut faults = sectors::faults(map, rounding);
    faults.extend(connections::faults(map, rounding));
    faults
}

/// A point of the game, with Y up.
fn upright(up: Up, point: [f32; 3]) -> DVec3 {
    Vec3::from(up.to_y_up(point)).as_dvec3()
}

fn to_game(up: Up, point: DVec3) -> [f32; 3] {
    up.from_y_up(point.as_vec3().into())
}

/// The distance between two upright points, as seen from above.
fn apart(a: DVec3, b: DVec3) -> f64 {
    (a - b).with_y(0.0).length()
}

/// Cuts a convex outline down to where `depth`, which must be linear, is not negative.
fn clip(outline: &mut Vec<DVec3>, depth: impl Fn(DVec3) -> f64) {
    if outline.iter().all(|&corner| depth(corner) >= 0.0) {
        return;
    }
    let whole = std::mem::take(outline);
    navcore::geometry::clip(&whole, 0.0, |corner| -depth(corner), DVec3::lerp, |corner| outline.push(corner));
}
