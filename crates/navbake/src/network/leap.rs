//! A portal whose two sides are apart.

use rapier3d::parry::glamx::IVec2;

/// A one-way portal. A point some share along the first span leads to that share of the second.
#[derive(Clone, Debug)]
pub(crate) struct Leap {
    /// In ticks from the map's origin.
    pub spans: [[IVec2; 2]; 2],
    pub sectors: [usize; 2],
    pub motion: Motion,
    /// As a walking distance.
    pub cost: f32,
    /// How far the top of the arc is above the higher end.
    pub clearance: f32,
    /// The share of the way that is level, before the arc begins.
    pub step_off: f32,
    /// The areas that the body flies through, rising. They are filled in once all leaps are found.
    pub areas: Vec<usize>,
}

/// How a leap is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Motion {
    Jump,
    Drop,
    /// A place in the settings' custom portals.
    Custom(usize),
}
