//! What an agent carries over a reload. The new map has a new crowd, which knows nothing of the old one.

use bevy_math::Vec3;
use navcore::PortalId;
use navcore::behaviour::{Mover, Status};
use navcrowd::{CrowdEvent, Member};

use crate::orders::Order;
use crate::roster::Enlisted;

/// An agent as it was on the old map.
#[derive(Clone)]
pub(crate) struct Resumption {
    order: Order,
    goal: Option<[f32; 3]>,
    known: Option<Outcome>,
    /// The portal that it was in, and the far end of that.
    crossing: Option<(PortalId, Vec3)>,
}

/// That an agent has arrived at a goal, or has no way there.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) goal: [f32; 3],
    pub(crate) status: Status,
}

impl Resumption {
    pub(crate) fn new(it: &Enlisted, member: &Member) -> Self {
        let status = member.status();
        let outcome = member.goal().filter(|_| status != Status::Moving).map(|goal| Outcome { goal, status });
        Self {
            order: it.order.clone(),
            goal: member.goal(),
            known: outcome.or(it.known),
            crossing: member.portal().map(|portal| (portal, member.next_stop().into())),
        }
    }

    /// An agent that was in a portal is put at its far end.
    pub(crate) fn landing(&self) -> Option<Vec3> {
        self.crossing.map(|(_, landing)| landing)
    }

    pub(crate) fn exit_event(&self) -> Option<CrowdEvent> {
        self.crossing.map(|(portal, _)| CrowdEvent::LeftPortal(portal))
    }

    pub(crate) fn resume(self, it: &mut Enlisted, member: &mut Member) {
        it.order = self.order;
        it.known = self.known;
        if let Some(goal) = self.goal {
            // The old member took this goal, so the new one does too.
            let _ = member.go_to(goal);
        }
    }
}

impl Enlisted {
    /// Whether an event only says again what the game heard before a reload.
    pub(crate) fn has_heard(&mut self, event: CrowdEvent) -> bool {
        let status = match event {
            CrowdEvent::Arrived => Status::Arrived,
            CrowdEvent::Blocked => Status::Blocked,
            _ => return false,
        };
        self.known.take().is_some_and(|known| known.status == status)
    }
}
