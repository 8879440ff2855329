//! When one unit asks a planner for a route. A `Walker` and a member of a crowd each have one of these.
//!
//! `navcrowd` shares it. It is not part of the public API: the crates are released together.

#![allow(missing_docs)]

use alloc::vec::Vec;

use crate::map::Version;
use crate::saved::Saved;
use crate::{BadInput, ChunkId, Filter, Map, PathError, Planner, Route, Ticket};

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
    /// Whether it asks to go as near as it can.
    pub allows_partial: bool,
    reach: Reach,
}

/// How far its last answer takes it.
#[derive(Clone, Debug, Default, PartialEq)]
enum Reach {
    #[default]
    Goal,
    Nearest,
    /// As far as is loaded. The rest of the way needs these chunks.
    Edge(Vec<ChunkId>),
}

impl Saved for Reach {
    fn save(&self, out: &mut Vec<u8>) {
        match self {
            Self::Goal => out.push(0),
            Self::Nearest => out.push(1),
            Self::Edge(chunks) => {
                out.push(2);
                Vec::from_iter(chunks.iter().map(|chunk| chunk.square().map(u32::from))).save(out);
            }
        }
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        let chunk = |square: [u32; 2]| ChunkId::new(square.map(|along| along as u16));
        match u8::load(input)? {
            0 => Some(Self::Goal),
            1 => Some(Self::Nearest),
            2 => Some(Self::Edge(Vec::load(input)?.into_iter().map(chunk).collect())),
            _ => None,
        }
    }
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
    reach
});

impl Replanner {
    #[inline]
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Moves to a stage, and gives up any request. Only [`ask`](Self::ask) leads to `Asked`.
    pub fn set_stage(&mut self, stage: Stage) {
        self.stage = stage;
        // It goes on needing its chunks while it asks again.
        if stage != Stage::Ready && self.reach == Reach::Nearest {
            self.reach = Reach::Goal;
        }
        self.will_retry = false;
        self.abandoned = self.ticket.take().or(self.abandoned);
    }

    /// Makes it ready, with no wish to ask again until something else changes: for a unit that has arrived.
    pub fn rest(&mut self) {
        self.set_stage(Stage::Ready);
        self.may_do_better &= self.is_partial();
    }

    /// Whether its last search did not reach the goal, so that any change may help.
    #[inline]
    pub fn is_refused(&self) -> bool {
        self.stage == Stage::Failed || self.is_partial()
    }

    /// Whether its last route ends short of the goal.
    #[inline]
    pub fn is_partial(&self) -> bool {
        self.reach != Reach::Goal
    }

    /// The chunks that its last search was short of.
    #[inline]
    pub fn chunks_ahead(&self) -> &[ChunkId] {
        if let Reach::Edge(chunks) = &self.reach { chunks } else { &[] }
    }

    /// For a unit that has no goal now.
    pub fn forget_chunks(&mut self) {
        self.reach = Reach::Goal;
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
        self.reach = match &answer {
            Ok(route) if !route.chunks_ahead.is_empty() => Reach::Edge(route.chunks_ahead.clone()),
            Ok(route) if route.is_partial => Reach::Nearest,
            Err(PathError::NotLoaded(chunk)) => Reach::Edge(alloc::vec![*chunk]),
            _ => Reach::Goal,
        };
        match answer {
            Ok(route) => Ok(Answer::Found(route)),
            Err(PathError::BadInput(cause)) => Err(cause),
            Err(_) => Ok(Answer::NoWay),
        }
    }
}
