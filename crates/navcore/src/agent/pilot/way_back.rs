//! Leads a body that has left the map back onto it. The map knows nothing of where it is, so it tries the nearest ground
//! first, and then other ground.

use alloc::vec::Vec;

use super::stall::Remedy;
use super::{Pilot, Piloted};
use crate::geometry::{LocalPoint, Vec2};
use crate::{Blockage, Location, Map, Navigator};

/// It looks for ground within this many agent heights, and tries so many places, which are at least that many apart.
const REACH_HEIGHTS: f32 = 8.0;
const MOST_AIMS: usize = 6;
const APART_HEIGHTS: f32 = 1.0;
/// Ground that is higher than a step counts as further off by this many times its rise.
const CLIMB_COST: f32 = 4.0;
/// It tries each place for this many seconds more than it takes to run there.
const PATIENCE_SECONDS: f32 = 3.0;

#[derive(Clone, Debug, Default)]
pub(super) struct WayBack {
    /// The places that it has tried. It is heading for the last while it has time left.
    aims: Vec<LocalPoint>,
    seconds_left: f32,
    is_exhausted: bool,
}

crate::saved!(WayBack { aims, seconds_left, is_exhausted });

impl WayBack {
    pub(super) fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// The likeliest place that it has not tried, for a body that can jump so high.
    fn next_aim(&self, map: &Map<'_>, feet: LocalPoint, peak: f32) -> Option<LocalPoint> {
        let tables = map.tables();
        let reach = REACH_HEIGHTS * map.meta.height;
        let mut best = (reach, None);
        tables.find_near(feet.at, reach, |sector| {
            let ground = tables.ground(sector);
            let corners = (0..ground.corner_count()).map(|corner| ground.corner(corner));
            for point in corners.chain([ground.nearest(feet.at)]).map(|at| ground.lift(at)) {
                let rise = point.height - feet.height;
                let level = point.at.distance(feet.at);
                // It may walk up a slope that the map lacks.
                let is_in_reach = rise <= peak + map.meta.step + level;
                let cost = point.distance(feet) + CLIMB_COST * (rise - map.meta.step).max(0.0);
                let is_new = || self.aims.iter().all(|aim| aim.distance(point) > APART_HEIGHTS * map.meta.height);
                if cost < best.0 && is_in_reach && !tables.is_covered(sector) && is_new() {
                    best = (cost, Some(point));
                }
            }
            None::<()>
        });
        best.1.filter(|_| self.aims.len() < MOST_AIMS)
    }
}

impl Pilot {
    pub(super) fn sense_way_back<F: Piloted>(&mut self, navigator: &mut Navigator<F>, map: &Map<'_>, seconds: f32) {
        let is_held_up = self.is_held_up();
        let way_back = self.phase.way_back.get_or_insert_default();
        let feet = map.frame.local(self.feet);
        way_back.seconds_left -= seconds;
        way_back.is_exhausted |= feet.height < map.meta.bounds[0][1] - REACH_HEIGHTS * map.meta.height;
        if is_held_up && way_back.seconds_left <= 0.0 && !way_back.is_exhausted {
            let aim = way_back.next_aim(map, feet, self.motor.peak());
            way_back.aims.extend(aim);
            way_back.is_exhausted = aim.is_none();
            way_back.seconds_left =
                aim.map_or(0.0, |aim| PATIENCE_SECONDS + aim.distance(feet) / self.motor.run_speed());
        }
        if way_back.is_exhausted && navigator.blockage() != Some(Blockage::OffMap) {
            navigator.give_up(Blockage::OffMap);
        }
    }

    /// The level velocity of a body that is off the map, and was last on it at `place`.
    pub(super) fn head_back(&mut self, map: &Map<'_>, place: &Location, seconds: f32) -> Vec2 {
        let feet = map.frame.local(self.feet);
        let is_held_up = self.is_held_up();
        let toward = |aim: Vec2, speed: f32| ((aim - feet.at) * (1.0 / seconds)).at_most(speed);
        let Some(way_back) = self.phase.way_back.as_mut().filter(|way_back| !way_back.is_exhausted) else {
            return Vec2::ZERO;
        };
        let Some(&aim) = way_back.aims.last() else {
            // It is in the air. It makes for where it was while it may still reach that, and then for the nearest ground below.
            let is_in_reach = place.local.height - feet.height <= map.meta.step;
            let aim = if is_in_reach { Some(place.local.point()) } else { way_back.next_aim(map, feet, 0.0) };
            let aim = aim.filter(|aim| aim.height - feet.height <= map.meta.step);
            return aim.map_or(Vec2::ZERO, |aim| toward(aim.at, self.motor.run_speed()));
        };
        let way = (aim.at - feet.at).unit().unwrap_or_default();
        let walk = way * self.motor.run_speed();
        match is_held_up.then(|| self.stall.remedy(map, way)).flatten() {
            Some(Remedy::Hop(_)) => self.jump(self.motor.speed_to_rise(self.motor.peak())),
            Some(Remedy::GiveUp) => way_back.seconds_left = 0.0,
            None => {}
        }
        self.stall.veer(map, None, walk)
    }
}
