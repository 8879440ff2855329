//! A custom portal that a game adds while it runs.

use crate::BadInput;
use crate::format::WALK;
use crate::geometry::distance;

/// A custom portal between two points, such as a ladder that has been put up, for
/// [`LiveMaps::add_link`](crate::LiveMaps::add_link). Its values are checked when it is added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OffMeshLink<'a> {
    pub(super) name: &'a str,
    pub(super) action: &'a str,
    pub(super) ends: [[f32; 3]; 2],
    pub(super) cost: f32,
    pub(super) two_way: bool,
    pub(super) data: u64,
}

impl<'a> OffMeshLink<'a> {
    /// A one-way link. A filter can close it by its `name`, or forbid its `action`, which cannot be `walk`.
    pub fn new(name: &'a str, action: &'a str, from: [f32; 3], to: [f32; 3]) -> Self {
        Self { name, action, ends: [from, to], cost: distance(from, to), two_way: false, data: 0 }
    }

    /// What crossing it costs, as a walking distance from 0 to 10⁹. The default is the distance between its ends.
    #[must_use]
    pub fn cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// Whether it also leads back.
    #[must_use]
    pub fn two_way(self, two_way: bool) -> Self {
        Self { two_way, ..self }
    }

    /// A number for the game, which [`Portal::data`](crate::Portal::data) returns. Default 0.
    #[must_use]
    pub fn data(self, data: u64) -> Self {
        Self { data, ..self }
    }

    pub(super) fn check(&self) -> Result<(), BadInput> {
        self.ends.iter().try_for_each(|&end| BadInput::check_place("link's end", end))?;
        BadInput::check_size("cost", self.cost)?;
        match self.action {
            "" => Err(BadInput::Empty("action")),
            WALK => Err(BadInput::OutOfRange("action")),
            _ => Ok(()),
        }
    }
}
