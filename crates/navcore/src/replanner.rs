//! When one unit asks a planner for a route. A `Walker` and a member of a crowd each have one of these.
//!
//! `navcrowd` shares it. It is not part of the public API: the crates are released together.

#![allow(missing_docs)]

use crate::{BadInput, Filter, PathError, Planner, Route, Ticket};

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
}

impl Replanner {
    #[inline]
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Moves to a stage, and gives up any request. Only [`ask`](Self::ask) leads to `Asked`.
    pub fn set_stage(&mut self, stage: Stage) {
        self.stage = stage;
        self.will_retry = false;
        self.abandoned = self.ticket.take().or(self.abandoned);
    }

    /// Has it ask again, unless it is waiting for an answer.
    pub fn retry(&mut self) {
        self.will_retry |= self.ticket.is_none();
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
        self.ticket = Some(planner.request(from, goal, filter));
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
        match answer {
            Ok(route) => Ok(Answer::Found(route)),
            Err(PathError::BadInput(cause)) => Err(cause),
            Err(_) => Ok(Answer::NoWay),
        }
    }
}
