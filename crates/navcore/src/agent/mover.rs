//! What all units that can be sent somewhere have in common.

use crate::BadInput;

/// How a mover or a behaviour is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is on its way, or is waiting for a route.
    Moving,
    /// It is where it should be.
    Arrived,
    /// There is no way there just now.
    Blocked,
}

crate::saved!(
    enum Status {
        Moving,
        Arrived,
        Blocked,
    }
);

/// Why a unit has no way to its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blockage {
    /// There is no ground near the goal, or an obstacle covers it.
    GoalOffMap,
    /// Nothing would lead there even with every door open and every obstacle gone.
    Disconnected,
    /// Its filter or an obstacle closes every way.
    Closed,
    /// It stands on ground that its filter closes. See [`Navigator::set_escaping`](crate::Navigator::set_escaping).
    OnClosedGround,
    /// Bodies that stand still close every way. Only a crowd knows of these.
    Bodies,
    /// Physics keeps its body from going on, and it has found no other way. It tries again now and then.
    Stuck,
    /// Its body has left the map, and has found no way back.
    OffMap,
}

impl Blockage {
    /// Whether a search would know nothing of it.
    pub(crate) fn is_unknown_to_the_map(self) -> bool {
        matches!(self, Self::Bodies | Self::Stuck | Self::OffMap)
    }
}

crate::saved!(
    enum Blockage {
        GoalOffMap,
        Disconnected,
        Closed,
        OnClosedGround,
        Bodies,
        Stuck,
        OffMap,
    }
);

/// Something that a behaviour can send to a place.
pub trait Mover {
    /// Where its feet are, or else where the jump or custom portal that it is in will leave them.
    fn next_stop(&self) -> [f32; 3];

    /// Sends it to a point. Sending it where it is already going changes nothing, so this is the *go to* behaviour.
    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput>;

    /// Makes it stand, once it is out of any jump or custom portal.
    fn stop(&mut self);
}
