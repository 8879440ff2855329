//! Moves a unit over the ground and along a route.
//!
//! A `path` plays a route out in time. `steering` advises a body that something else moves, and `body` answers that
//! body's other questions. `motor` works out its jumps.

mod body;
mod motor;
mod path;
mod steering;

pub use body::{Cast, Edge};
pub use motor::{Launch, Motor};
pub(crate) use path::BuilderSettings;
pub use path::{
    Approach, Crossing, CustomSegment, Event, Handling, Hint, Path, PathBuilder, PathIterator, Pose, Segment, Transit,
};
pub use steering::{Advice, Steer, Steering};
