//! Proves that a point is inside a solid, from the winding of the faces round it.
//!
//! A sealed room is a closed shell too, but its faces look in. So a point is in a solid only if a ray from it, upward
//! and in four level directions, leaves through more backs of faces than it has entered fronts. Any doubt keeps the
//! ground.

use navcore::Up;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Vec3;

use super::facet::Extent;
use crate::Level;

/// Hits within this share of the level's size of each other are at one place.
const SAME_PLACE: f32 = 1e-6;
/// In those lengths: rays start this far aside, off the round coordinates where triangles meet.
const ASIDE: Vec3 = Vec3::new(7.31, 4.57, 11.93);

/// Where a ray leaves a solid.
struct Exit {
    /// The distance to the first face that it meets.
    first: f32,
    /// Whether that is the back of a face.
    is_direct: bool,
    /// Whether it leaves where the level ends.
    is_outermost: bool,
}

/// If a game point is inside a solid: how far the next face is along +X. The ray that way is enough if the point
/// `adjoins` one that is inside.
pub(super) fn solid_ahead(level: &Level, point: [f32; 3], up: Up, adjoins: bool) -> Option<f32> {
    let [low, high] = level.bounds().map(Vec3::from);
    let grain = SAME_PLACE * (high - low).max(low.abs()).max(high.abs()).max_element();
    let from = Vec3::from(point) + ASIDE * grain;
    let cast = |way: Vec3| exit(level, from, up.from_y_up(way.into()).into(), grain);
    if adjoins {
        return cast(Vec3::X).map(|exit| exit.first);
    }
    let above = cast(Vec3::Y)?;
    let around = [cast(Vec3::X)?, cast(Vec3::NEG_X)?, cast(Vec3::Z)?, cast(Vec3::NEG_Z)?];
    // A box round a whole level is a sky box, however it is wound, if there are things in it.
    let is_sky_box = around.iter().all(|it| it.is_outermost) && around.iter().chain([&above]).any(|it| !it.is_direct);
    (!is_sky_box).then_some(around[0].first)
}

/// Follows a ray along an axis until it has left a solid that it started in.
fn exit(level: &Level, from: Vec3, way: Vec3, grain: f32) -> Option<Exit> {
    let [low, high] = level.bounds().map(Vec3::from);
    let longest = (low - from).dot(way).max((high - from).dot(way));
    let to = from + way * (longest + grain);
    let ray = Aabb::new(from.min(to), from.max(to));
    let line = Extent::around(from, to);
    let entering = |around: &Aabb| (around.mins - from).dot(way).min((around.maxs - from).dot(way));
    let mut runs: Vec<_> = level.clusters_near(&ray).map(|(run, around)| (entering(around), run)).collect();
    runs.sort_by(|a, b| b.0.total_cmp(&a.0));
    // The hits that are not yet counted, the nearest last.
    let mut hits: Vec<(f32, bool)> = Vec::new();
    let mut first = None;
    let mut depth = 0;
    while let Some((_, run)) = runs.pop() {
        let known = hits.len();
        for &index in run {
            let triangle = level.triangle(index as usize);
            if Extent::of_triangle(triangle).meets(&line) {
                hits.extend(hit(triangle, from, way));
            }
        }
        if hits.len() > known {
            hits.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        let unseen = runs.last().map_or(f32::INFINITY, |next| next.0);
        while let Some(&(distance, _)) = hits.last().filter(|nearest| nearest.0 + grain < unseen) {
            // A doubled face counts once, and a sheet with two sides not at all.
            let place = hits.split_off(hits.partition_point(|hit| hit.0 > distance + grain));
            depth += i32::from(place.iter().any(|hit| hit.1)) - i32::from(place.iter().any(|hit| !hit.1));
            let first = *first.get_or_insert(distance);
            if depth > 0 {
                return Some(Exit { first, is_direct: first == distance, is_outermost: distance >= longest - grain });
            }
        }
    }
    None
}

/// The distance at which a ray meets a triangle, and whether it meets its back.
fn hit(triangle: [[f32; 3]; 3], from: Vec3, way: Vec3) -> Option<(f32, bool)> {
    let [a, b, c] = triangle.map(|corner| Vec3::from(corner) - from);
    let ([a, b, c], way) = ([a, b, c].map(Vec3::as_dvec3), way.as_dvec3());
    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(way));
    let sum: f64 = weights.iter().sum();
    let distance = (a * weights[0] + b * weights[1] + c * weights[2]).dot(way) / sum;
    (weights.iter().all(|weight| weight * sum >= 0.0) && distance > 0.0).then_some((distance as f32, sum > 0.0))
}
