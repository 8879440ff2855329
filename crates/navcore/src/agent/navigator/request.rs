//! Asks the planner for a unit's route, and acts on the answer.

use alloc::vec::Vec;

use super::{Activity, Follower, Navigator, Outcome};
use crate::agent::Blockage;
use crate::geometry::distance;
use crate::{BadInput, Filter, Location, Map, PathError, Planner, Route, Ticket};

/// A unit that only hopes for a better way asks at most this many seconds apart, unless its filter changes.
const REVIEW_SECONDS: f32 = 0.5;
/// After a new order it keeps to its old route for this many seconds, so that a prompt answer costs it no speed.
const GRACE_SECONDS: f32 = 0.1;
/// It keeps to it for longer if the goal has moved by less than this share of the distance there.
const DRIFT: f32 = 0.5;

/// How badly a unit needs a new route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    #[default]
    None,
    /// There may be a better way.
    Review,
    /// It has a new goal. A search that is under way is left to finish, or a goal that keeps moving would starve it.
    Next,
    /// Any search that is under way is of no use.
    Afresh,
}

/// Whether a unit has had a route that needs no more chunks, since it last arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum WholeRoute {
    #[default]
    NotYet,
    Found,
    /// It had one, and has since needed a chunk. That may have been a long way round, which unloads as the unit sets out on
    /// it and returns as the unit turns back. So from now on it takes the cheapest way, loaded or not.
    Lost,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Request {
    pub need: Need,
    ticket: Option<Ticket>,
    /// Whether the answer to the ticket is no longer wanted.
    is_abandoned: bool,
    /// The start and the goal that it last asked about.
    pub ends: [[f32; 3]; 2],
    /// The goal that the follower's route was found for, and the seconds since it was given another.
    pub followed_goal: [f32; 3],
    outdated_for: f32,
    /// Where its last route to the goal ended, if that was partial.
    pub partial_end: Option<[f32; 3]>,
    pub until_review: f32,
    whole_route: WholeRoute,
}

crate::saved!(Request {
    need,
    ticket,
    is_abandoned,
    ends,
    followed_goal,
    outdated_for,
    partial_end,
    until_review,
    whole_route
});
crate::saved!(
    enum WholeRoute {
        NotYet,
        Found,
        Lost,
    }
);
crate::saved!(
    enum Need {
        None,
        Review,
        Next,
        Afresh,
    }
);

impl Request {
    /// Stops wanting a route.
    pub(super) fn drop_wish(&mut self) {
        self.need = Need::None;
        self.is_abandoned = self.ticket.is_some();
    }

    fn is_pending(&self) -> bool {
        self.ticket.is_some()
    }
}

impl<F: Follower> Navigator<F> {
    /// Reacts to any change of the map or the filter, and asks for a route if it needs one.
    ///
    /// Calling this, running the planner, and then calling [`listen`](Self::listen) gets a route a frame sooner than
    /// [`update`](Self::update) does.
    #[inline]
    pub fn ask(&mut self, map: &Map<'_>, filter: &Filter, planner: &mut Planner, seconds: f32) -> Result<(), BadInput> {
        self.state.request.until_review -= seconds;
        if self.state.activity == Activity::Following && self.follower.has_finished() {
            self.finish_route();
        }
        self.watch(map, filter, seconds)?;
        self.keep_in_range(map);
        if self.state.request.need != Need::None || self.state.request.is_pending() {
            self.drop_outdated_route(map, seconds);
            self.make_request(filter, planner);
        }
        Ok(())
    }

    /// Takes the planner's answer, if it is ready.
    #[inline]
    pub fn listen(&mut self, map: &Map<'_>, filter: &Filter, planner: &mut Planner) -> Result<(), BadInput> {
        let request = &mut self.state.request;
        let Some(ticket) = request.ticket.filter(|_| !request.is_abandoned && request.need < Need::Afresh) else {
            return Ok(());
        };
        if planner.is_pending(ticket) {
            return Ok(());
        }
        request.ticket = None;
        match planner.take(ticket) {
            Some(Ok(route)) => self.set_off(map, filter, route),
            Some(Err(error)) => self.take_refusal(map, filter, error),
            // The planner drops an answer that waits too long.
            None => {
                request.need = Need::Next;
                Ok(())
            }
        }
    }

    /// Whether it is waiting for an answer from the planner, be it only for a better way.
    #[inline]
    pub fn is_asking(&self) -> bool {
        self.state.request.is_pending()
    }

    /// Takes back its request, for a unit that is leaving the game or going to another planner.
    pub fn withdraw(&mut self, planner: &mut Planner) {
        if let Some(ticket) = self.state.request.ticket.take() {
            planner.cancel(ticket);
        }
        self.state.request.is_abandoned = false;
    }

    /// A request that is under way stands, unless the unit is at its goal: a gate may have opened just ahead of it.
    fn finish_route(&mut self) {
        self.leave_route();
        if self.waypoint() == Some(self.state.request.followed_goal) {
            self.pass_waypoint();
        } else if self.state.outcome.is_known && !self.state.outcome.is_short() {
            self.state.order.detour.take_if(|waypoints| waypoints.is_empty());
            self.state.request.drop_wish();
            self.state.request.whole_route = WholeRoute::NotYet;
        }
    }

    fn drop_outdated_route(&mut self, map: &Map<'_>, seconds: f32) {
        let Some(goal) = self.end_of_leg().filter(|_| !self.state.outcome.is_known) else { return };
        let request = &mut self.state.request;
        request.outdated_for += seconds;
        let drift = DRIFT * distance(self.follower.next_stop(), goal) + map.meta.radius;
        if request.outdated_for > GRACE_SECONDS + seconds && distance(request.followed_goal, goal) > drift {
            self.leave_route();
        }
    }

    fn make_request(&mut self, filter: &Filter, planner: &mut Planner) {
        let can_set_off = matches!(self.state.activity, Activity::Standing | Activity::Following);
        if self.state.request.is_abandoned || self.state.request.need == Need::Afresh || !can_set_off {
            self.withdraw(planner);
        }
        let end = self.end_of_leg();
        let request = &mut self.state.request;
        let Some(goal) = end.filter(|_| can_set_off) else {
            request.need = Need::None;
            return;
        };
        let feet = self.follower.next_stop();
        let is_due = request.need > Need::Review || request.need == Need::Review && request.until_review <= 0.0;
        let is_up_to_date = match request.ticket {
            Some(ticket) => planner.amend(ticket, feet, goal, filter),
            None if is_due => {
                let ask = if self.state.order.allows_partial { Planner::request_partial } else { Planner::request };
                request.ticket = Some(ask(planner, feet, goal, filter));
                request.until_review = REVIEW_SECONDS;
                true
            }
            None => false,
        };
        if let Some(ticket) = request.ticket.filter(|_| is_up_to_date) {
            request.need = Need::None;
            request.ends = [feet, goal];
            if request.whole_route == WholeRoute::Lost {
                planner.weigh_unloaded(ticket);
            }
            match self.waypoint() {
                Some(_) => planner.set_range(ticket, None, 0.0),
                None => planner.set_range(ticket, self.target(), self.follower.stopping_distance()),
            }
        }
    }

    /// Whether the answer in hand is for the goal that it has now.
    fn is_answer_current(&self) -> bool {
        self.end_of_leg() == Some(self.state.request.ends[1])
    }

    pub(super) fn set_off(&mut self, map: &Map<'_>, filter: &Filter, route: Route) -> Result<(), BadInput> {
        if route.is_partial() && self.waypoint().is_some() && self.is_answer_current() {
            self.go_by(Vec::new());
            return Ok(());
        }
        let Some(route) = self.bring_up_to_date(map, filter, route) else {
            self.plan_again();
            return Ok(());
        };
        self.state.request.whole_route = match (self.state.request.whole_route, route.chunks_ahead().is_empty()) {
            (WholeRoute::NotYet, true) => WholeRoute::Found,
            (WholeRoute::Found, false) => WholeRoute::Lost,
            (same, _) => same,
        };
        let is_cut_off = route.is_partial() && route.chunks_ahead().is_empty();
        let nearest = route.corners().last().filter(|_| is_cut_off);
        let last_nearest = self.state.outcome.nearest;
        if self.is_answer_current() {
            let blockage = is_cut_off.then(|| self.find_blockage(map, filter));
            self.state.outcome =
                Outcome { is_known: true, blockage, nearest, chunks_ahead: route.chunks_ahead().into() };
            if self.waypoint().is_none() {
                self.state.request.partial_end = route.corners().last().filter(|_| route.is_partial());
            }
            if route.ends_in_range {
                self.imply_target();
            }
        }
        let is_same_end = last_nearest.zip(nearest).is_some_and(|(old, new)| distance(old, new) <= map.meta.radius);
        if is_same_end && self.state.activity == Activity::Standing {
            // It has already come as near as it can.
            return Ok(());
        }
        self.state.watch.set_route(&route, &filter.on(map));
        self.state.request.followed_goal = self.state.request.ends[1];
        self.state.request.outdated_for = 0.0;
        self.state.activity = Activity::Following;
        self.follower.follow(map, route).inspect_err(|_| self.give_up(Blockage::Closed))
    }

    /// The unit may have moved since it asked, and the map or the filter may have changed since the planner ran.
    fn bring_up_to_date(&self, map: &Map<'_>, filter: &Filter, route: Route) -> Option<Route> {
        let mut route = route.relaid_if_stale(map).ok()?.unwrap_or(route);
        let feet = self.follower.next_stop();
        if distance(self.state.request.ends[0], feet) > map.meta.cell / 16.0 {
            route.restart_at(&filter.on(map), map.locate(feet).ok()?.local)?;
        }
        route.is_valid(map, filter).then_some(route)
    }

    fn take_refusal(&mut self, map: &Map<'_>, filter: &Filter, error: PathError) -> Result<(), BadInput> {
        self.leave_route();
        if self.waypoint().is_some() {
            self.go_by(Vec::new());
            return Ok(());
        }
        self.state.outcome = Outcome { is_known: true, ..Outcome::default() };
        match error {
            PathError::NotLoaded(chunk) => self.state.outcome.chunks_ahead.push(chunk),
            _ => self.state.outcome.blockage = Some(self.find_blockage(map, filter)),
        }
        if !self.is_answer_current() {
            self.forget_outcome();
        }
        if let PathError::BadInput(cause) = error { Err(cause) } else { Ok(()) }
    }

    fn find_blockage(&self, map: &Map<'_>, filter: &Filter) -> Blockage {
        let rules = filter.on(map);
        let feet = self.follower.next_stop();
        let mut goals = match self.target() {
            Some(target) => target.on(map).entries(&rules, map.frame.local(feet).at),
            None => Vec::from_iter(map.locate(self.state.request.ends[1]).ok().map(|goal| goal.local)),
        };
        goals.retain(|goal| !rules.tables.is_covered(goal.sector));
        let is_apart = |start: Location| !goals.iter().any(|goal| rules.tables.leads(start.sector(), goal.sector));
        if goals.is_empty() {
            Blockage::GoalOffMap
        } else if map.locate(feet).is_ok_and(is_apart) {
            Blockage::Disconnected
        } else if rules.way_out_of_closed(feet).is_some() {
            Blockage::OnClosedGround
        } else {
            Blockage::Closed
        }
    }
}
