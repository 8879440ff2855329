//! Says why two places do not connect.
//!
//! It bakes again with the agent's limits eased: the whole of a small level, or windows of a large one. Where that opens a
//! way, it measures the level with rays wherever the way leaves the real agent's ground. Then it tries out its advice.

mod advice;
mod attempts;
mod cliff;
mod door;
mod easing;
mod inquiry;
mod limit;
mod measure;
mod obstacle;
mod sides;
mod windows;

use navcore::Map;

pub use advice::Advice;
pub(crate) use inquiry::Inquiry;
pub use obstacle::{Obstacle, ObstacleKind};

use crate::{BakeError, Level, Settings};

/// What to ask [`why`]: two places, in the game's axes and units, and what to keep out of on the way.
///
/// ```
/// let question = navbake::Question::new([2.0, 0.0, 3.0], [8.0, 12.0, 3.0]).close("gate");
/// ```
#[derive(Clone, Debug)]
pub struct Question {
    ends: [[f32; 3]; 2],
    closed: Vec<String>,
}

impl Question {
    /// Why does no way lead from one place to another, with everything open?
    pub fn new(from: [f32; 3], to: [f32; 3]) -> Self {
        Self { ends: [from, to], closed: Vec::new() }
    }

    /// Keeps out of a named area or portal, and any others closed in the same way.
    #[must_use]
    pub fn close(mut self, name: impl Into<String>) -> Self {
        self.closed.push(name.into());
        self
    }
}

/// The reason that no way leads between the places of a question, or `None` if one does.
///
/// `map` is the level as baked with `settings`. Each place stands for the first floor of the level under it, baked or
/// not. A size is given only if it has been measured at the obstacle's position. A way with one obstacle is preferred. If
/// there is none, the first of several is returned, with the [rest](Obstacle::later) in order.
///
/// It bakes a small level again 3 to 5 times as a rule, and about 20 at worst. On a large one it bakes only windows, where the two sides come near.
///
/// # Errors
/// If the start has no ground that the agent can stand on, or a name to close is not in the map.
pub fn why(
    level: &Level,
    settings: &Settings,
    map: &Map<'_>,
    question: &Question,
) -> Result<Option<Obstacle>, BakeError> {
    Inquiry::new(level, settings, map).ask(question)
}
