//! Looks out from the ledges for ground that the flood has not been to, and that a leap may reach.
//!
//! It errs toward yes. The leaps themselves are made later, between sectors, and pruning drops what none leads to.

use rapier3d::parry::glamx::{Vec2, Vec3, Vec3Swizzles};

use super::approach::approaches;
use super::fans::{Fans, Sight};
use super::flight::Flight;
use super::ledges::Ledge;
use super::probes::{is_barred, is_walled};
use super::site::Site;
use super::survey::Survey;
use crate::BakeError;

/// Scouting sweeps a body of this many radii, so that it misses no opening that lies between two launches.
pub(super) const GIRTH: f32 = 0.7;
/// This many squares from a launch may be on its own ground.
const OWN_RIM: u32 = 1;
/// The most head start, in steps. More would flood much ground that no jump reaches.
const MOST_HEAD_START: f32 = 0.5;
/// A turn of 45 degrees to the left.
const ASLANT: Vec2 = Vec2::splat(std::f32::consts::FRAC_1_SQRT_2);

/// How much higher than a sector's launches a jump may start, from a kerb or a bump that is beside or behind them.
pub(super) fn head_start(site: &Site<'_, '_>, sector: usize) -> f32 {
    let [lowest, highest] = site.network.heights(sector);
    let around = site.network.neighbours(sector).map(|other| site.network.heights(other)[1]);
    let rise = around.fold(highest, f32::max) - lowest;
    if site.ability.can_jump { rise.min(MOST_HEAD_START * site.body.step) } else { 0.0 }
}

/// Looks straight out from each launch of a ledge, all round from its ends, and aslant to one side or the other.
pub(super) fn look_from(
    survey: &mut Survey,
    site: &mut Site<'_, '_>,
    fans: &mut Fans,
    ledge: &Ledge,
) -> Result<(), BakeError> {
    let near = site.sectors_near(ledge.ends(), ledge.heights());
    let mut look = |from: Vec3, way: Vec2| look_along(survey, site, from, way, &near);
    for launch in &ledge.launches {
        look(launch.feet, ledge.outward)?;
    }
    let last = ledge.launches[1..].last();
    for end in ledge.launches.first().into_iter().chain(last) {
        fans.spread(end.feet, ledge.outward, |way| look(end.feet, way))?;
    }
    for (number, launch) in ledge.launches.iter().enumerate().take(ledge.launches.len() - 1).skip(1) {
        let side = if number % 2 == 0 { 1.0 } else { -1.0 };
        look(launch.feet, ASLANT.with_y(side * ASLANT.y).rotate(ledge.outward))?;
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
) -> Result<Sight, BakeError> {
    let (body, ability) = (site.body, site.ability);
    let stride = survey.spacing();
    let is_level = |a: f32, b: f32| (a - b).abs() <= body.step + stride * body.gradient;
    let window = [from.y + ability.lowest - body.climb, from.y + ability.highest + body.climb];
    // The body can only have come down as far as the deepest hollow that it has passed over.
    let mut deepest = from.y;
    // The body cannot have come down at all before this distance.
    let mut edge = 0.0;
    let mut is_edge_open = false;
    // The heights of the floors that have been tried, for as long as each goes on under the line.
    let mut tried: Vec<f32> = Vec::new();
    let mut sight = Sight::NothingNew;
    // The place to stand in the last square may be nearer than its middle.
    for count in 1..(ability.reach / stride) as u32 + 2 {
        let distance = count as f32 * stride;
        let at = from.xz() + way * distance;
        let floors = survey.floors(site, at, window);
        let heights = || floors.clone().map(|floor| survey.height(floor));
        if deepest >= from.y - body.step {
            edge = distance - stride / 2.0;
        }
        deepest = deepest.min(heights().rfind(|&height| height <= from.y + body.step).unwrap_or(f32::MIN));
        if !tried.is_empty() {
            tried.retain_mut(|last| heights().find(|&it| is_level(it, *last)).map(|it| *last = it).is_some());
        }
        for floor in floors {
            let height = survey.height(floor);
            if height < deepest - body.step || tried.iter().any(|&last| is_level(last, height)) {
                continue;
            }
            let is_lower = height < from.y - body.step;
            if !survey.is_new(site, floor, near) {
                // What lies beyond ground that is no lower is seen better from there.
                if count > OWN_RIM && !is_lower && survey.is_in_sector(floor) {
                    return Ok(sight);
                }
                continue;
            }
            sight = Sight::NewFloor;
            // Most new floors are behind a wall, and so is all that lies beyond them.
            let is_known_open = survey.is_reached(floor) || is_lower && is_edge_open;
            if !is_known_open {
                let level = if is_lower { edge } else { distance - body.radius };
                if is_walled(site, from, way * level.max(0.0)) {
                    return Ok(sight);
                }
                is_edge_open = is_lower;
            }
            if survey.try_landing(site, floor, from, |site, to| can_leap(site, [from, to], way))? {
                tried.push(height);
            }
        }
    }
    Ok(sight)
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
