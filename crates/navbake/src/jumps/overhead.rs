//! Looks up from open floor for ground to jump onto, such as a table or a balcony. No ledge faces such ground.

use rapier3d::parry::glamx::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::scout::can_leap;
use super::site::Site;
use super::survey::Survey;
use crate::BakeError;
use crate::angle;

/// Floors are looked for at places this many radii apart. A top that the body stands on covers at least one.
const SPACING: f32 = 1.4;
/// Those places are ruled out in blocks of this many a side, where no take-off nearby is high enough.
const BLOCK: u32 = 6;
/// Take-offs are looked for in this many directions.
const DIRECTIONS: u32 = 8;

/// Adds the new ground over a sector to a survey.
pub(super) fn look_up(survey: &mut Survey, site: &mut Site<'_, '_>, sector: usize) -> Result<(), BakeError> {
    let (body, network) = (site.body, site.network);
    let own = &network.sectors[sector];
    let [low, high] = own.bounds().map(|corner| corner.as_dvec2());
    let [lowest, highest] = network.heights(sector);
    let reach = site.in_ticks(site.ability.reach);
    let take_offs: Vec<usize> =
        network.in_box([low - reach, high + reach], [lowest, highest + body.same_floor()]).collect();
    // The highest landing over a rectangle.
    let jump = site.ability.highest;
    let ceiling_over = |[least, most]: [DVec2; 2]| {
        let in_reach = take_offs.iter().filter(|&&other| network.meets(other, [least - reach, most + reach]));
        in_reach.map(|&other| network.heights(other)[1]).fold(highest, f32::max) + jump
    };
    let ceiling = ceiling_over([low, high]);
    if ceiling < lowest + body.height || !site.ability.can_jump {
        return Ok(());
    }
    let near = site.sectors_near([low, high], [lowest, ceiling]);
    let spacing = site.in_ticks((SPACING * body.radius).max(body.cell));
    let counts = ((high - low) / spacing).ceil().max(DVec2::ONE).as_uvec2();
    let place = |sample: UVec2| low + (high - low) * (sample.as_dvec2() + 0.5) / counts.as_dvec2();
    for first in samples(UVec2::ZERO, counts, BLOCK) {
        site.tile.context.settings.check_cancelled()?;
        let end = (first + BLOCK).min(counts);
        let ceiling = ceiling_over([place(first), place(end - 1)]);
        if ceiling < lowest + body.height {
            continue;
        }
        for ticks in samples(first, end, 1).map(place) {
            let at = site.local(ticks);
            let window = [own.height(ticks).max(lowest) + body.height, ceiling];
            if window[0] > ceiling || !site.is_scouted(ticks) || site.floors(at, window).is_empty() {
                continue;
            }
            for floor in survey.floors(site, at, window) {
                if survey.is_new(site, floor, &near) && !survey.is_reached(floor) {
                    land_near(survey, site, Vec3::new(at.x, survey.height(floor), at.y), &near)?;
                }
            }
        }
    }
    Ok(())
}

/// Every `stride`th column and row from `first` up to `end`.
fn samples(first: UVec2, end: UVec2, stride: u32) -> impl Iterator<Item = UVec2> {
    let along = move |axis: usize| (first[axis]..end[axis]).step_by(stride as usize);
    along(1).flat_map(move |row| along(0).map(move |column| UVec2::new(column, row)))
}

/// Tries a floor at a place, and then beside it, since the place may be too near the floor's edge to stand on.
fn land_near(survey: &mut Survey, site: &mut Site<'_, '_>, to: Vec3, near: &[usize]) -> Result<(), BakeError> {
    let reach = site.in_ticks(site.ability.reach);
    let ticks = site.ticks(to.xz());
    let is_high_enough = |&sector: &usize| {
        let [low, high] = site.network.heights(sector);
        high + site.ability.highest >= to.y && low < to.y
    };
    let is_in_reach = |&sector: &usize| {
        site.network.meets(sector, [ticks - reach, ticks + reach])
            && site.network.sectors[sector].nearest(ticks).distance(ticks) <= reach
    };
    let take_offs: Vec<usize> = near.iter().copied().filter(is_high_enough).filter(is_in_reach).collect();
    if take_offs.is_empty() {
        return Ok(());
    }
    for aside in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let window = [to.y - site.body.climb, to.y + site.body.climb];
        for floor in survey.floors(site, to.xz() + aside * survey.spacing(), window) {
            if survey.is_new(site, floor, near)
                && survey.try_landing(site, floor, to, |site, to| can_jump_up(site, to, &take_offs))?
            {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Whether the body can get up to a place from one of some sectors, by way of the air beside it.
fn can_jump_up(site: &mut Site<'_, '_>, to: Vec3, sectors: &[usize]) -> bool {
    let (body, ability) = (site.body, site.ability);
    (0..DIRECTIONS).any(|direction| {
        let way = angle::direction(std::f32::consts::TAU * direction as f32 / DIRECTIONS as f32);
        let distances = (2..=(ability.reach / body.radius) as u32).map(|radii| radii as f32 * body.radius);
        for ticks in distances.map(|distance| site.ticks(to.xz() + way * distance)).collect::<Vec<_>>() {
            let rim = site.in_ticks(body.radius / 2.0);
            let is_under = |&&sector: &&usize| {
                site.network.is_near(sector, ticks, rim, to.y - ability.highest / 2.0, ability.highest / 2.0)
            };
            let Some(&sector) = sectors.iter().find(is_under) else { continue };
            let from = site.walk_toward(sector, ticks).feet;
            if site.is_clear([from; 2], site.girth, [body.height / 2.0, to.y - from.y + body.height]) {
                return can_leap(site, [from, to], -way);
            }
        }
        false
    })
}
