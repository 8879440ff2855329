//! One unit's order, its request for a route, and its status. `Walker` and a crowd's `Member` are both built on this.
//!
//! `request` gets routes from the planner, `watch` reacts to changes of the map and the filter, `range` stops the unit
//! near a target, and `detour` takes it round bodies.

mod detour;
mod range;
mod request;
mod watch;

use alloc::vec::Vec;

use request::{Need, Request};
use watch::Watch;

use super::{Blockage, Mover, Status};
use crate::format::Saved;
use crate::{BadInput, ChunkId, Filter, Map, Planner, Route, Target};

/// The part of a unit that moves it. A [`Navigator`] tells it what to do.
///
/// One that is in a jump or a custom portal must finish that first, whatever it is told.
pub trait Follower {
    /// Where its feet are, or else where the jump or custom portal that it is in will leave them.
    fn next_stop(&self) -> [f32; 3];

    /// Sets out along a route that starts at its next stop.
    fn follow(&mut self, map: &Map<'_>, route: Route) -> Result<(), BadInput>;

    /// Walks straight to a point, to get out from under an obstacle, off closed ground or back onto the map.
    fn head_for(&mut self, map: &Map<'_>, point: [f32; 3]) -> Result<(), BadInput>;

    /// Leaves its route, and stands.
    fn stand(&mut self);

    /// Whether it has come to the end of what it was last told to do.
    fn has_finished(&self) -> bool;

    /// Whether the rest of its route is still open.
    fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool;

    /// How far short it stops, on a route that [ends at its goal](Route::ends_at_goal).
    fn stopping_distance(&self) -> f32 {
        0.0
    }
}

/// Gets one unit to its goal: it asks for routes, hands them to a [`Follower`], and says how the unit is getting on.
///
/// It plans again when the route is blocked or a better way may have opened, and leads the unit out from under an
/// obstacle. A game whose units move in a way of their own implements `Follower`, and calls [`update`](Self::update)
/// each frame before it moves them.
#[derive(Clone, Debug)]
pub struct Navigator<F> {
    follower: F,
    state: State,
}

#[derive(Clone, Debug, Default)]
struct State {
    order: Order,
    activity: Activity,
    outcome: Outcome,
    request: Request,
    watch: Watch,
}

/// What the game has asked for.
#[derive(Clone, Debug, Default)]
struct Order {
    goal: Option<[f32; 3]>,
    /// What the goal is the middle of, if it need only get in range.
    target: Option<Target>,
    /// Whether that stands for a goal that cannot be reached, but has ground within the unit's stopping distance.
    is_target_implied: bool,
    /// While it is going round bodies: the points that it must still go by, with the next one last.
    detour: Option<Vec<[f32; 3]>>,
    allows_partial: bool,
    stays_on_closed_ground: bool,
}

/// What the follower was last told to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Activity {
    #[default]
    Standing,
    Following,
    /// It is on its way to ground that a route can start from.
    Leaving,
    /// It stands on a chunk that is not loaded.
    Stranded,
}

/// What is known of the way to the goal.
#[derive(Clone, Debug, Default)]
struct Outcome {
    is_known: bool,
    blockage: Option<Blockage>,
    /// Where a partial route ends.
    nearest: Option<[f32; 3]>,
    chunks_ahead: Vec<ChunkId>,
}

crate::saved!(State { order, activity, outcome, request, watch });
crate::saved!(Order { goal, target, is_target_implied, detour, allows_partial, stays_on_closed_ground });
crate::saved!(Outcome { is_known, blockage, nearest, chunks_ahead });
crate::saved!(
    enum Activity {
        Standing,
        Following,
        Leaving,
        Stranded,
    }
);

impl Outcome {
    /// Whether the last search did not reach the goal, so that any change may help.
    fn is_short(&self) -> bool {
        self.blockage.is_some() || !self.chunks_ahead.is_empty()
    }
}

impl<F: Follower> Navigator<F> {
    /// The navigator of a unit that stands, and has no goal.
    pub fn new(follower: F) -> Self {
        Self { follower, state: State::default() }
    }

    /// What moves the unit.
    pub fn follower(&self) -> &F {
        &self.follower
    }

    /// The same, to move it. After putting it somewhere else, call [`start_again`](Self::start_again).
    pub fn follower_mut(&mut self) -> &mut F {
        &mut self.follower
    }

    /// Sends it to a point, which may be another in every frame. Fails if the point is not finite.
    pub fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        BadInput::check_place("goal", goal)?;
        if self.target().is_some() && !self.state.order.is_target_implied {
            self.stop();
        }
        if self.goal() != Some(goal) {
            self.state.order.target = None;
            self.move_goal(goal);
        }
        Ok(self.status())
    }

    fn move_goal(&mut self, goal: [f32; 3]) {
        let keeps_detour = (self.waypoint().is_some() || self.blockage().is_some_and(Blockage::is_unknown_to_the_map))
            && self.is_near_its_goal(goal);
        self.state.order.goal = Some(goal);
        if !keeps_detour {
            self.state.order.detour = None;
            self.state.request.partial_end = None;
            self.ask_for_next_leg();
            if self.is_stranded() {
                self.state.watch.forget();
            }
        }
    }

    fn ask_for_next_leg(&mut self) {
        self.forget_outcome();
        self.state.request.need = self.state.request.need.max(Need::Next);
    }

    /// Takes its goal away. It stands once it is out of any jump or custom portal.
    pub fn stop(&mut self) {
        if self.state.order.goal.take().is_some() {
            self.state.order.target = None;
            self.state.order.detour = None;
            self.state.outcome = Outcome::default();
            self.state.request.need = Need::Afresh;
            self.leave_route();
        }
    }

    /// Whether it goes as near as it can to a goal that is unreachable or off the map. It is blocked once it is there.
    pub fn set_partial(&mut self, allows_partial: bool) {
        let has_changed = core::mem::replace(&mut self.state.order.allows_partial, allows_partial) != allows_partial;
        if has_changed && (!self.state.outcome.is_known || self.state.outcome.is_short()) {
            self.plan_again();
        }
    }

    /// Whether it walks off ground that closes under it, as it does by default. If not, it stays and is blocked.
    pub fn set_escaping(&mut self, escapes: bool) {
        if self.is_escaping() != escapes {
            self.state.order.stays_on_closed_ground = !escapes;
            self.state.watch.forget();
        }
    }

    /// Makes it leave its route and ask for another, as when it has been pushed off it.
    pub fn plan_again(&mut self) {
        self.forget_outcome();
        self.state.request.need = Need::Afresh;
        self.leave_route();
    }

    /// The same for a unit that has been put somewhere else, and may have to get back onto the ground first.
    pub fn start_again(&mut self) {
        self.state.order.detour = None;
        self.plan_again();
        self.state.watch.forget();
    }

    /// Counts it as at the end of its route, as when others already stand there. It keeps its goal.
    pub fn settle(&mut self) {
        if self.state.request.partial_end.is_some() && !self.state.outcome.is_short() {
            // A detour has brought it here, and the planner must say again why it gets no further.
            return self.go_by(Vec::new());
        }
        self.state.order.detour = None;
        self.leave_route();
        self.state.outcome.is_known = true;
        if !self.state.outcome.is_short() {
            self.state.request.drop_wish();
        }
    }

    /// Makes it stand and say that it is blocked, for a cause that the follower has found.
    ///
    /// It tries again after a change. If the cause is [bodies](Blockage::Bodies), call
    /// [`plan_round`](Self::plan_round) for that.
    pub fn give_up(&mut self, cause: Blockage) {
        self.end_with(Some(cause));
    }

    fn end_with(&mut self, blockage: Option<Blockage>) {
        self.leave_route();
        self.state.order.detour = None;
        self.state.outcome = Outcome { is_known: true, blockage, ..Outcome::default() };
        self.state.request.drop_wish();
    }

    /// How it is getting on. With no goal, it has arrived once it stands.
    #[inline]
    pub fn status(&self) -> Status {
        let State { order, activity, outcome, .. } = &self.state;
        let is_waiting = order.goal.is_some() && !outcome.is_known || !outcome.chunks_ahead.is_empty();
        let is_leaving =
            *activity == Activity::Leaving && !outcome.blockage.is_some_and(Blockage::is_unknown_to_the_map);
        if is_waiting || self.waypoint().is_some() || is_leaving || !self.follower.has_finished() {
            Status::Moving
        } else if outcome.blockage.is_some() {
            Status::Blocked
        } else {
            Status::Arrived
        }
    }

    /// Where it has been sent.
    pub fn goal(&self) -> Option<[f32; 3]> {
        self.state.order.goal
    }

    /// What [`set_partial`](Self::set_partial) was given.
    pub fn allows_partial(&self) -> bool {
        self.state.order.allows_partial
    }

    /// What [`set_escaping`](Self::set_escaping) was given.
    pub fn is_escaping(&self) -> bool {
        !self.state.order.stays_on_closed_ground
    }

    /// Why it has no way to its goal. It may still be on its way to the [nearest point](Self::set_partial).
    pub fn blockage(&self) -> Option<Blockage> {
        self.state.outcome.blockage
    }

    /// The chunks that it needs to go on, as [`Route::chunks_ahead`] gives them. It waits for them, and is not blocked.
    pub fn chunks_ahead(&self) -> &[ChunkId] {
        &self.state.outcome.chunks_ahead
    }

    /// Whether it has a goal, and does not yet know the way there.
    pub fn is_planning(&self) -> bool {
        self.state.order.goal.is_some() && !self.state.outcome.is_known
    }

    /// Whether it has come to the end of a route, whole or partial, and stands there.
    #[inline]
    pub fn is_at_end(&self) -> bool {
        let outcome = &self.state.outcome;
        outcome.is_known
            && self.waypoint().is_none()
            && (outcome.blockage.is_none() || outcome.nearest.is_some())
            && matches!(self.state.activity, Activity::Standing | Activity::Following)
            && self.follower.has_finished()
    }

    /// Whether the chunk that it stands on is not loaded. Nothing should move it then.
    #[inline]
    pub fn is_stranded(&self) -> bool {
        self.state.activity == Activity::Stranded
    }

    /// Does one frame's work, which is [`listen`](Self::listen) and then [`ask`](Self::ask). Give it the same planner
    /// each time. Fails if the time is negative, or the follower fails.
    pub fn update(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        seconds: f32,
    ) -> Result<(), BadInput> {
        BadInput::check_amount("time step", seconds)?;
        self.listen(map, filter, planner)?;
        self.ask(map, filter, planner, seconds)
    }

    /// Appends its state to some bytes, which only this version of the crate can load. The follower is not saved.
    pub fn save(&self, out: &mut Vec<u8>) {
        self.state.save(out);
    }

    /// Takes a saved state from the front of some bytes. `None` if they are not one.
    pub fn load(input: &mut &[u8], follower: F) -> Option<Self> {
        Some(Self { follower, state: State::load(input)? })
    }

    /// It goes on needing its chunks while it asks again, so that a streamer does not unload them.
    fn forget_outcome(&mut self) {
        let chunks_ahead = core::mem::take(&mut self.state.outcome.chunks_ahead);
        self.state.outcome = Outcome { chunks_ahead, ..Outcome::default() };
    }

    fn leave_route(&mut self) {
        if self.state.activity == Activity::Following {
            self.state.activity = Activity::Standing;
            self.follower.stand();
        }
    }
}

impl<F: Follower> Mover for Navigator<F> {
    fn next_stop(&self) -> [f32; 3] {
        self.follower.next_stop()
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        Self::go_to(self, goal)
    }

    fn stop(&mut self) {
        Self::stop(self);
    }
}
