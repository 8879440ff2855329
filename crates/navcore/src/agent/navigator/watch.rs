//! Notices the changes that matter to a unit: those under its feet, on its route, or where a better way could pass.

use super::request::Need;
use super::{Activity, Follower, Navigator, Outcome};
use crate::agent::Status;
use crate::filter::Rules;
use crate::geometry::Vec2;
use crate::map::Version;
use crate::{BadInput, Blockage, Filter, Map, Route};

/// A cost function can change its mind unseen, so a unit that has one looks again this many seconds apart. So does one
/// that is blocked and has been moved.
const CHECK_SECONDS: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    /// The map's version and the filter's digest when it last looked.
    seen: Option<(Version, u64)>,
    until_check: f32,
    /// The ends of its route, and what that costs. Any cheaper way lies within the ellipse that these give.
    ends: [Vec2; 2],
    cost: f32,
}

crate::saved!(Watch { seen, until_check, ends, cost });

impl Watch {
    /// Makes the next look take everything to have changed.
    pub(super) fn forget(&mut self) {
        self.seen = None;
    }

    pub(super) fn set_route(&mut self, route: &Route, rules: &Rules<'_>) {
        self.ends = [0, route.corners.len() - 1].map(|corner| route.corners[corner].point.at);
        self.cost = route.cost_from(rules, 0);
    }
}

impl<F: Follower> Navigator<F> {
    #[inline]
    pub(super) fn watch(&mut self, map: &Map<'_>, filter: &Filter, seconds: f32) -> Result<(), BadInput> {
        let now = (map.changes.version, filter.digest());
        let has_changed = match self.state.watch.seen.replace(now) {
            Some(seen) if seen == now => false,
            Some((version, digest)) if digest == now.1 => self.is_near_change(map, filter, version),
            _ => {
                self.state.request.until_review = 0.0;
                true
            }
        };
        let is_at_waypoint = self.state.activity == Activity::Leaving && self.follower.has_finished();
        if has_changed || is_at_waypoint {
            self.find_footing(map, filter)?;
            self.check_route(map, filter);
            self.hope_for_better();
        }
        let may_change_unseen = filter.has_cost_function() || self.state.outcome.blockage.is_some();
        self.state.watch.until_check -= seconds;
        if may_change_unseen && self.state.watch.until_check <= 0.0 {
            self.state.watch.until_check = CHECK_SECONDS;
            self.check_route(map, filter);
            let is_beyond_searching = self.blockage().is_some_and(Blockage::is_unknown_to_the_map);
            let has_moved = self.follower.next_stop() != self.state.request.ends[0];
            let is_stuck = self.state.activity == Activity::Standing && self.state.outcome.is_short();
            if is_stuck && !is_beyond_searching && (has_moved || filter.has_cost_function()) {
                self.hope_for_better();
            }
        }
        Ok(())
    }

    /// Whether anything that has changed since the map had some version could matter.
    fn is_near_change(&self, map: &Map<'_>, filter: &Filter, seen: Version) -> bool {
        let is_following = self.state.activity == Activity::Following;
        // With teleporters or cheap ground, a way may be longer than its cost, and so may leave the ellipse.
        let could_be_anywhere = is_following && filter.on(map).has_shortcuts();
        if could_be_anywhere || self.state.outcome.is_short() || self.is_planning() || self.is_stranded() {
            return true;
        }
        let feet = map.frame.local(self.follower.next_stop()).at;
        let Watch { ends: [start, goal], cost, .. } = self.state.watch;
        let margin = map.meta.height;
        map.changes.recent.any_since(seen, |[low, high]| {
            let distance = |point: Vec2| point.distance(point.greatest(low).least(high));
            distance(feet) <= margin || is_following && distance(start) + distance(goal) <= cost + margin
        })
    }

    fn check_route(&mut self, map: &Map<'_>, filter: &Filter) {
        if self.state.activity == Activity::Following && !self.follower.is_valid(map, filter) {
            self.plan_again();
        }
    }

    fn hope_for_better(&mut self) {
        let state = &mut self.state;
        // A way round bodies must no longer head for where the last search ended.
        state.request.partial_end = None;
        let is_short = state.outcome.is_short() && !state.outcome.blockage.is_some_and(Blockage::is_unknown_to_the_map);
        if state.activity == Activity::Following || is_short || !state.outcome.is_known {
            state.request.need = state.request.need.max(Need::Review);
        }
    }

    /// Sets the unit on its way back to ground that a route can start from, or notes that it is there.
    pub(crate) fn find_footing(&mut self, map: &Map<'_>, filter: &Filter) -> Result<(), BadInput> {
        let feet = self.follower.next_stop();
        let rules = filter.on(map);
        let mut waypoint = map.way_out(feet)?;
        if waypoint.is_none() && map.find_again(&rules.tables, map.frame.local(feet)).is_none() {
            let point = map.frame.local(feet);
            let off_replaced = map.way_off_replaced(point).filter(|_| map.unloaded_at(point.at).is_none());
            let ground = match off_replaced {
                Some(next) => Ok(if next == point { feet } else { map.frame.game(next) }),
                None => map.nearest_ground(feet).map(|ground| ground.position()),
            };
            match ground {
                Ok(ground) => waypoint = Some(ground).filter(|&ground| ground != feet),
                Err(BadInput::NotLoaded(_)) if self.status() == Status::Arrived => {
                    self.leave_route();
                    self.state.activity = Activity::Stranded;
                    return Ok(());
                }
                Err(BadInput::NotLoaded(chunk)) => {
                    self.begin(Activity::Stranded);
                    let chunks_ahead = self.goal().map(|_| chunk).into_iter().collect();
                    self.state.outcome = Outcome { chunks_ahead, ..Outcome::default() };
                    return Ok(());
                }
                Err(_) => {}
            }
        }
        if waypoint.is_none() && self.is_escaping() && rules.closes_anything() {
            waypoint = rules.way_out_of_closed(feet);
        }
        if let Some(waypoint) = waypoint {
            self.begin(Activity::Leaving);
            return self.follower.head_for(map, waypoint);
        }
        match self.state.activity {
            // It was already where it should be when its chunk went.
            Activity::Stranded if self.status() == Status::Arrived => self.state.activity = Activity::Standing,
            Activity::Leaving | Activity::Stranded => self.begin(Activity::Standing),
            Activity::Standing | Activity::Following => {}
        }
        Ok(())
    }

    /// Goes over to another activity, after which any route that it had is of no use.
    fn begin(&mut self, activity: Activity) {
        if core::mem::replace(&mut self.state.activity, activity) != activity {
            self.follower.stand();
            self.plan_again();
        }
    }
}
