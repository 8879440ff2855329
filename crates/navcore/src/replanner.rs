//! When one unit asks a planner for a route. A `Walker` and a member of a crowd each have one of these.
//!
//! `navcrowd` shares it. It is not part of the public API: the crates are released together.

#![allow(missing_docs)]

use crate::map::Version;
use crate::{BadInput, Filter, Map, PathError, Planner, Route, Ticket};

/// While the map keeps changing, a unit that need not stop asks again at most this many seconds apart.
const REVIEW_SECONDS: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stage {
    /// It has a route, or needs none.
    #[default]
    Ready,
    Needed,
    Asked,
    /// There was no way. It stays so while it asks again, until it has a route.
    Failed,
}

/// How a route or a path stands, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Validity {
    Fresh,
    /// It can be followed, but the map has changed in a sector that it crosses, so there may be a better way.
    Stale,
    Blocked,
}

pub enum Answer {
    Pending,
    Found(Route),
    NoWay,
}

#[derive(Clone, Debug, Default)]
pub struct Replanner {
    stage: Stage,
    ticket: Option<Ticket>,
    /// A request whose answer is no longer wanted.
    abandoned: Option<Ticket>,
    /// Whether to ask again without leaving its stage.
    will_retry: bool,
    /// The map as it last saw it.
    version: Version,
    /// Whether a change may have given it a better way, or one where there was none.
    may_do_better: bool,
    /// The seconds until it may ask for that reason.
    until_review: f32,
    /// Whether it asks to go as near as it can, and whether its last route does only that.
    pub allows_partial: bool,
    pub is_partial: bool,
}

crate::saved!(
    enum Stage {
        Ready,
        Needed,
        Asked,
        Failed,
    }
);
crate::saved!(Replanner {
    stage,
    ticket,
    abandoned,
    will_retry,
    version,
    may_do_better,
    until_review,
    allows_partial,
    is_partial
});

impl Replanner {
    #[inline]
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Moves to a stage, and gives up any request. Only [`ask`](Self::ask) leads to `Asked`.
    pub fn set_stage(&mut self, stage: Stage) {
        self.stage = stage;
        self.is_partial &= stage == Stage::Ready;
        self.will_retry = false;
        self.abandoned = self.ticket.take().or(self.abandoned);
    }

    /// Makes it ready, with no wish to ask again until something else changes: for a unit that has arrived.
    pub fn rest(&mut self) {
        self.set_stage(Stage::Ready);
        self.may_do_better &= self.is_partial;
    }

    /// Whether its last search did not reach the goal, so that any change may help.
    #[inline]
    pub fn is_refused(&self) -> bool {
        self.stage == Stage::Failed || self.is_partial
    }

    /// Has it ask again, unless it is waiting for an answer.
    pub fn retry(&mut self) {
        self.will_retry |= self.ticket.is_none();
    }

    /// Lets some seconds pass. Returns whether the map has changed, in which case the unit must [`review`](Self::review).
    #[inline]
    pub fn watch(&mut self, map: &Map<'_>, seconds: f32) -> bool {
        self.until_review -= seconds;
        if self.may_do_better && self.until_review <= 0.0 {
            self.retry();
        }
        core::mem::replace(&mut self.version, map.changes.version) != map.changes.version
    }

    /// Makes the next [`watch`](Self::watch) say that the map has changed.
    pub fn forget_map(&mut self) {
        self.version = Version(u64::MAX);
    }

    /// Takes note of how the unit's way stands after a change. Returns whether the unit must stop.
    pub fn review(&mut self, validity: Validity) -> bool {
        self.may_do_better |= validity == Validity::Stale || self.is_refused() || self.ticket.is_some();
        validity == Validity::Blocked
    }

    /// Takes back the request that it has given up, if there is one.
    #[inline]
    pub fn tidy(&mut self, planner: &mut Planner) {
        if let Some(ticket) = self.abandoned.take() {
            planner.cancel(ticket);
        }
    }

    /// Whether it would make a request now.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.stage == Stage::Needed || self.will_retry
    }

    pub fn ask(&mut self, planner: &mut Planner, from: [f32; 3], goal: [f32; 3], filter: &Filter) {
        self.set_stage(if self.stage == Stage::Needed { Stage::Asked } else { self.stage });
        self.tidy(planner);
        self.may_do_better = false;
        self.until_review = REVIEW_SECONDS;
        let request = if self.allows_partial { Planner::request_partial } else { Planner::request };
        self.ticket = Some(request(planner, from, goal, filter));
    }

    /// Takes the answer to its request. Fails if the request was wrong.
    #[inline]
    pub fn answer(&mut self, planner: &mut Planner) -> Result<Answer, BadInput> {
        let Some(ticket) = self.ticket else { return Ok(Answer::Pending) };
        let Some(answer) = planner.take(ticket) else {
            // The planner drops an answer that waits too long.
            if !planner.is_pending(ticket) {
                self.set_stage(Stage::Needed);
            }
            return Ok(Answer::Pending);
        };
        self.ticket = None;
        self.set_stage(if answer.is_ok() { Stage::Ready } else { Stage::Failed });
        self.is_partial = answer.as_ref().is_ok_and(Route::is_partial);
        match answer {
            Ok(route) => Ok(Answer::Found(route)),
            Err(PathError::BadInput(cause)) => Err(cause),
            Err(_) => Ok(Answer::NoWay),
        }
    }
}
