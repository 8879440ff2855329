//! Looks out from the ledges for ground that the flood has not been to, and that a leap may reach.
//!
//! It errs toward yes. The leaps themselves are made later, between sectors, and pruning drops what none leads to.

use rapier3d::parry::glamx::{Vec2, Vec3, Vec3Swizzles};

use super::approach::approaches;
use super::flight::Flight;
use super::ledges::Ledge;
use super::probes::is_barred;
use super::site::Site;
use super::survey::Survey;
use crate::BakeError;

/// Scouting sweeps a body of this many radii, so that it misses no opening that lies between two launches.
pub(super) const GIRTH: f32 = 0.7;
/// This many squares from a launch may be on its own ground.
const OWN_RIM: u32 = 1;
/// A turn of 45 degrees to the left.
const ASLANT: Vec2 = Vec2::splat(std::f32::consts::FRAC_1_SQRT_2);
/// From the ends of a ledge, lines fan out this many times to each side.
const FAN: usize = 8;
/// The cosine and sine of the angle between them, which is 9 degrees.
const FAN_TURN: Vec2 = Vec2::new(0.987_688_4, 0.156_434_46);

/// Looks straight out from each launch of a ledge, aslant to one side or the other, and all round from its ends.
pub(super) fn look_from(survey: &mut Survey, site: &mut Site<'_, '_>, ledge: &Ledge) -> Result<(), BakeError> {
    let near = site.sectors_near(ledge.ends(), ledge.heights());
    let mut look = |launch: usize, way: Vec2| look_along(survey, site, ledge.launches[launch].feet, way, &near);
    for launch in 0..ledge.launches.len() {
        look(launch, ledge.outward)?;
    }
    // The launches run to the left, as seen looking out. Lines that turn away from the ledge go first.
    let last = ledge.launches.len() - 1;
    let fans = [(0, -1.0), (last, 1.0), (0, 1.0), (last, -1.0)];
    for &(launch, sign) in &fans[..if last == 0 { 2 } else { 4 }] {
        let mut way = ledge.outward;
        for _ in 0..FAN {
            way = FAN_TURN.with_y(sign * FAN_TURN.y).rotate(way);
            look(launch, way)?;
        }
    }
    for launch in 0..ledge.launches.len() {
        look(launch, ASLANT.with_y(if launch % 2 == 0 { ASLANT.y } else { -ASLANT.y }).rotate(ledge.outward))?;
    }
    Ok(())
}

/// Tries the first place to stand on each new floor that a line passes over.
fn look_along(
    survey: &mut Survey,
    site: &mut Site<'_, '_>,
    from: Vec3,
    way: Vec2,
    near: &[usize],
) -> Result<(), BakeError> {
    let (body, ability) = (site.body, site.ability);
    let stride = survey.spacing();
    let is_level = |a: f32, b: f32| (a - b).abs() <= body.step + stride * body.gradient;
    let window = [from.y + ability.lowest - body.climb, from.y + ability.highest + body.climb];
    // The body can only have come down as far as the deepest hollow that it has passed over.
    let mut deepest = from.y;
    // The heights of the floors that have been tried, for as long as each goes on under the line.
    let mut tried: Vec<f32> = Vec::new();
    // The place to stand in the last square may be nearer than its middle.
    for count in 1..=(ability.reach / stride) as u32 + 1 {
        let at = from.xz() + way * (count as f32 * stride);
        let floors = survey.floors(site, at, window);
        let heights = || floors.clone().map(|floor| survey.height(floor));
        deepest = deepest.min(heights().filter(|&height| height <= from.y + body.step).fold(f32::MIN, f32::max));
        tried.retain_mut(|last| heights().find(|&it| is_level(it, *last)).map(|it| *last = it).is_some());
        for floor in floors {
            let height = survey.height(floor);
            let is_open = height >= deepest - body.step;
            if !is_open || tried.iter().any(|&last| is_level(last, height)) {
                continue;
            }
            if !survey.is_new(site, floor, near) {
                // What lies beyond ground that is no lower is seen better from there.
                if count > OWN_RIM && height >= from.y - body.step && survey.is_in_sector(floor) {
                    return Ok(());
                }
                continue;
            }
            // Most new floors are behind a wall, and so is all that lies beyond them.
            let is_no_lower = height >= from.y - body.step && !survey.is_reached(floor);
            if is_no_lower && is_barred(site, [from, Vec3::new(at.x, height, at.y)]) {
                return Ok(());
            }
            if survey.try_landing(site, floor, |site, to| can_leap(site, [from, to], way))? {
                tried.push(height);
            }
        }
    }
    Ok(())
}

/// Whether some arc is clear along a line, taking the ground at each end to go on level.
pub(super) fn can_leap(site: &mut Site<'_, '_>, [from, to]: [Vec3; 2], way: Vec2) -> bool {
    // The place where the body stands is a little off the line, and may be just out of reach.
    let to = (from.xz() + (to - from).xz().clamp_length_max(0.99 * site.ability.reach)).extend(to.y).xzy();
    let way = (to - from).xz().try_normalize().unwrap_or(way);
    !is_barred(site, [from, to])
        && approaches(site, [from, to], true).any(|approach| {
            let [start, end] = approach.aim(site, [from.xz(), to.xz()], way);
            let ends = [Vec3::new(start.x, from.y, start.y), Vec3::new(end.x, to.y, end.y)];
            Flight::find(site, ends, approach.how).is_some()
        })
}
