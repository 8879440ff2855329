//! What a level's stairs, doors and storeys say about its scale. It takes thousands of rays, so a bake does not ask.

use rapier3d::parry::math::Vec3;

use crate::diagnosis::gauge::Gauge;
use crate::error::{Shown, significant};
use crate::{Level, Settings};

/// At most this many faces of each kind are looked at.
const MOST_FACES: usize = 3000;
/// A face is upright, or level, if its unit normal is this near to being so.
const TILT: f32 = 0.05;
/// A flight of stairs has this many risers at least, which differ by at most this share.
const FEWEST_RISERS: usize = 4;
const UNEVEN: f32 = 0.1;
/// A tread is no deeper than this many risers are high.
const DEEPEST_TREAD: f32 = 5.0;
/// The usual riser, and the usual headroom under the lower doors and ceilings, in a person's heights.
const USUAL_RISER: f32 = 0.13;
const USUAL_HEADROOM: f32 = 1.2;
/// A level that is this many times the usual is too large. Games often build at twice life size.
const TOO_LARGE: f32 = 4.0;
/// Fewer faces than this that begin a flight, or are a ceiling, say nothing of scale: they may be terraces or a sky.
const FEWEST_SIGNS: usize = 5;

/// Signs that a level is some times too large for its agent, or that the agent cannot walk up its stairs.
pub fn proportion_hints(level: &Level, settings: &Settings) -> Vec<String> {
    let gauge = Gauge::new(level, settings.up);
    let height = settings.agent.height;
    let step = settings.agent.step;
    let upright = faces(level, gauge, |normal| normal.y.abs() < TILT);
    let mut flights = Vec::from_iter(upright.into_iter().filter_map(|face| flight_from(face, gauge)));
    flights.sort_by(|a, b| a.riser.total_cmp(&b.riser));
    let overhead = faces(level, gauge, |normal| normal.y < TILT - 1.0);
    let mut headrooms = Vec::from_iter(overhead.into_iter().filter_map(|face| headroom_under(face, gauge)));
    headrooms.sort_by(f32::total_cmp);

    let riser = flights.get(flights.len() / 2).map(|flight| flight.riser).filter(|_| flights.len() >= FEWEST_SIGNS);
    let headroom = headrooms.get(headrooms.len() / 4).copied().filter(|_| headrooms.len() >= FEWEST_SIGNS);
    let signs = [
        (riser, USUAL_RISER, "its stairs have risers of"),
        (headroom, USUAL_HEADROOM, "its doors and ceilings are mostly higher than"),
    ];
    let mut signs = signs.into_iter().filter_map(|(size, usual, words)| Some((size? / (usual * height), size?, words)));
    // Stairs are the surer sign. A sky box is a ceiling too.
    if let Some((times, size, words)) = signs.next().filter(|sign| sign.0 > TOO_LARGE) {
        let size = significant(size);
        return vec![format!(
            "the level looks about {times:.0} times too large: {words} {size}, and the agent is {height} tall; check the scale"
        )];
    }
    let too_high = flights.iter().find(|flight| flight.riser > step && flight.riser < 2.0 * step);
    Vec::from_iter(too_high.map(|flight| {
        let at = Shown(gauge.in_game(flight.foot));
        let riser = significant(flight.riser);
        format!("the stairs at {at} have risers of {riser}, but step is {step}, so the agent cannot walk up them; raise step, or check the scale")
    }))
}

/// With Y up.
#[derive(Clone, Copy)]
struct Face {
    corners: [Vec3; 3],
    normal: Vec3,
}

struct Flight {
    foot: Vec3,
    riser: f32,
}

/// Some of the faces of a kind, spread evenly through the level's list.
fn faces(level: &Level, gauge: Gauge<'_>, is_wanted: impl Fn(Vec3) -> bool) -> Vec<Face> {
    let face = |triangle: [[f32; 3]; 3]| {
        let corners @ [a, b, c] = triangle.map(|corner| gauge.upright(corner));
        Some(Face { corners, normal: (b - a).cross(c - a).try_normalize().filter(|&normal| is_wanted(normal))? })
    };
    let count = level.triangles().filter_map(face).count();
    level.triangles().filter_map(face).step_by(count.div_ceil(MOST_FACES).max(1)).collect()
}

/// The flight that goes up from a face, if that is a riser.
fn flight_from(Face { mut corners, normal }: Face, gauge: Gauge<'_>) -> Option<Flight> {
    corners.sort_by(|a, b| b.y.total_cmp(&a.y));
    let tall = corners[0].y - corners[2].y;
    let hair = tall / 100.0;
    let edge = Some(corners[0].midpoint(corners[1])).filter(|_| corners[0].y - corners[1].y < hair)?;
    let foot = gauge.floor(edge + normal * hair, -hair, tall + 2.0 * hair)?.point;
    let riser = edge.y - foot.y;
    let climb = |tread: Vec3, _| {
        let face = gauge.cast(tread + Vec3::Y * riser / 2.0, -normal, DEEPEST_TREAD * riser)?;
        let above = (face.point - normal * riser * UNEVEN).with_y(tread.y + riser);
        let next = gauge.floor(above, riser / 2.0, riser / 4.0)?;
        ((next.point.y - above.y).abs() <= UNEVEN * riser && next.normal.y > 1.0 - TILT).then_some(next.point)
    };
    (0..FEWEST_RISERS).try_fold(foot, climb).map(|_| Flight { foot, riser })
}

/// How far it is from a face down to a floor. What stands on the floor has none.
fn headroom_under(Face { corners: [a, b, c], .. }: Face, gauge: Gauge<'_>) -> Option<f32> {
    let middle = (a + b + c) / 3.0;
    let hair = a.distance(b) / 1000.0;
    let floor = gauge.floor(middle, hair, hair).filter(|touching| touching.normal.y > 0.0);
    let floor = floor.or_else(|| gauge.floor(middle, -hair, gauge.height_of_level()))?;
    Some(middle.y - floor.point.y).filter(|&room| room > 2.0 * hair && floor.normal.y > 0.5)
}
