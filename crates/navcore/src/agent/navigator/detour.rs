//! Sends a unit to its goal by another way than the planner would, as round bodies that stand in its path.

use alloc::vec::Vec;

use super::{Follower, Navigator};
use crate::geometry::distance;
use crate::search::Trip;
use crate::{BadInput, Blockage, Body, Filter, Map, PathError, PortalId, Route, Search};

/// A goal that moves by less than this share of the distance to it is much the same goal.
const NEAR_GOAL: f32 = 0.2;

impl<F: Follower> Navigator<F> {
    /// Gives it waypoints that lead round some bodies and through none of some barred portals, in place of any that it had.
    /// Returns false, and changes nothing, if those close every way.
    ///
    /// A goal that a body stands on is reached beside it. This allocates, and takes its work from `budget` as
    /// [`Search::resume`] does, but always finishes. Fails if a body is not finite.
    pub fn plan_round(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        (bodies, barred): (&[Body], &[PortalId]),
        search: &mut Search,
        budget: &mut u32,
    ) -> Result<bool, BadInput> {
        let partial_end = self.state.request.partial_end;
        let Some(to) = partial_end.or(self.goal()) else { return Ok(true) };
        let trip = Trip {
            from: self.follower.next_stop(),
            to,
            target: self.target().filter(|_| partial_end.is_none()),
            barred,
        };
        let detour = match search.find_round(&filter.on(map), trip, bodies, budget) {
            Ok(Some(detour)) => detour,
            Ok(None) => return Ok(false),
            Err(PathError::BadInput(cause)) => return Err(cause),
            // It is not bodies that are in its way, and the planner will say what is.
            Err(_) => Default::default(),
        };
        self.go_by(detour.waypoints);
        detour.first_leg.map_or(Ok(()), |route| self.take_route(map, filter, route))?;
        Ok(true)
    }

    /// Asks for a route to the first of some points, or with none to its goal.
    pub(super) fn go_by(&mut self, mut waypoints: Vec<[f32; 3]>) {
        waypoints.reverse();
        self.state.order.detour = (!waypoints.is_empty()).then_some(waypoints);
        self.ask_for_next_leg();
    }

    /// Whether it is going round bodies, or is blocked by them. Call [`plan_round`](Self::plan_round) now and then while it
    /// is, and as it nears the end of each route, so that it need not stop there.
    #[inline]
    pub fn is_detouring(&self) -> bool {
        self.state.order.detour.is_some() || self.blockage() == Some(Blockage::Bodies)
    }

    /// Whether it must go by some point before it heads for its goal.
    #[inline]
    pub fn has_waypoints(&self) -> bool {
        !self.waypoints().is_empty()
    }

    #[inline]
    pub(super) fn waypoint(&self) -> Option<[f32; 3]> {
        self.waypoints().last().copied()
    }

    #[inline]
    fn waypoints(&self) -> &[[f32; 3]] {
        self.state.order.detour.as_deref().unwrap_or_default()
    }

    pub(super) fn pass_waypoint(&mut self) {
        if self.state.order.detour.as_mut().and_then(Vec::pop).is_some() {
            self.ask_for_next_leg();
        }
    }

    /// The length of the straight lines from where its route was meant to end, by any waypoints, to its goal.
    #[inline]
    pub fn distance_beyond(&self) -> f32 {
        let goal = self.goal().filter(|_| self.target().is_none());
        let points = self.waypoints().iter().rev().copied().chain(goal);
        points.fold((self.state.request.followed_goal, 0.0), |(from, length), to| (to, length + distance(from, to))).1
    }

    /// The point that it must get to or beside: its goal, or the end of a partial route. `None` if it need only get in range.
    pub fn end(&self) -> Option<[f32; 3]> {
        self.state.request.partial_end.or(self.goal().filter(|_| self.target().is_none()))
    }

    /// Whether a point is so near its goal, for the distance that is left, that the way there is much the same.
    pub fn is_near_its_goal(&self, point: [f32; 3]) -> bool {
        self.goal().is_some_and(|goal| distance(goal, point) <= NEAR_GOAL * distance(self.follower.next_stop(), point))
    }

    /// Gives it another route from where it is to where its own ends, until it next has cause to plan.
    pub fn take_route(&mut self, map: &Map<'_>, filter: &Filter, mut route: Route) -> Result<(), BadInput> {
        let Some(end) = self.end_of_leg().filter(|_| !route.is_empty()) else { return Ok(()) };
        route.is_partial = self.state.request.partial_end.is_some() && self.waypoint().is_none();
        route.ends_in_range = self.target().is_some();
        route.chunks_ahead.clone_from(&self.state.outcome.chunks_ahead);
        self.state.request.drop_wish();
        self.state.request.ends = [self.follower.next_stop(), end];
        self.set_off(map, filter, route)
    }

    /// Where its next route must lead.
    pub(super) fn end_of_leg(&self) -> Option<[f32; 3]> {
        self.waypoint().or(self.goal())
    }
}
