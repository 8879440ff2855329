//! What a crowd tells the game of its units.

use navcore::PortalId;

/// Something that happened to a unit in an update. See [`Crowd::events`](crate::Crowd::events).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrowdEvent {
    /// It has come to its goal, or to rest among others who share that.
    Arrived,
    /// It has no way to its goal, and has gone as near as it will.
    Blocked,
    /// It has begun a jump, a drop or a custom portal.
    EnteredPortal(PortalId),
    /// It is out of one.
    LeftPortal(PortalId),
}
