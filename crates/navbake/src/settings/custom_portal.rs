//! A custom portal as the designer gives it.

use navcore::format::WALK;
use rapier3d::parry::glamx::Vec3;

use crate::error::Refusal;
use crate::{BakeError, BakeErrorKind};

/// What errors call the two ends.
pub(crate) const ENDS: [&str; 2] = ["its `from` end", "its `to` end"];

/// A named way between two points on the ground, at any distance. The bake carries on through it.
///
/// ```
/// use navbake::{Agent, CustomPortal, Settings};
/// let lift = CustomPortal::new("tower-lift", "lift", [5.0, 0.0, 3.0], [5.0, 12.0, 3.0]);
/// let settings = Settings::new(Agent::new()).portal(lift.cost(8.0).two_way(true));
/// ```
#[derive(Clone, Debug)]
pub struct CustomPortal {
    pub(crate) name: String,
    pub(crate) action: String,
    pub(crate) ends: [[f32; 3]; 2],
    pub(crate) cost: f32,
    pub(crate) two_way: bool,
    pub(crate) data: u64,
}

impl CustomPortal {
    /// A one-way portal between two points in the game's axes and units. The bake fails if either has no ground.
    ///
    /// `action` is what a route calls crossing it, and what a [`navcore::Filter`] can forbid. It cannot be `walk`.
    /// One whose action is `jump` or `drop` is forbidden along with those that the bake finds.
    pub fn new(name: impl Into<String>, action: impl Into<String>, from: [f32; 3], to: [f32; 3]) -> Self {
        let cost = Vec3::from(from).distance(to.into());
        Self { name: name.into(), action: action.into(), ends: [from, to], cost, two_way: false, data: 0 }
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

    /// A number for the game, which [`navcore::Portal::data`] returns. Default 0.
    #[must_use]
    pub fn data(self, data: u64) -> Self {
        Self { data, ..self }
    }

    pub(crate) fn fault(&self, cause: impl ToString) -> BakeError {
        BakeError::from(Refusal::Portal { name: self.name.clone(), cause: cause.to_string() })
    }

    pub(crate) fn validate(&self) -> Result<(), BakeError> {
        if self.action.is_empty() || self.action == WALK {
            let hint = "use a word such as \"lift\" or \"door\"; to close ground that is walked on, use an area";
            return Err(self.fault(format!("its action cannot be {:?}\n  {hint}", self.action)));
        }
        let ends = (0..2).try_for_each(|end| BakeError::check_point(ENDS[end], self.ends[end]));
        ends.and(BakeError::check_cost(self.cost)).map_err(|error| self.fault(error))
    }

    /// Puts its name on an error about one of its ends.
    pub(crate) fn blame(&self, error: BakeError) -> BakeError {
        if error.kind() == BakeErrorKind::NoGround { self.fault(error) } else { error }
    }
}
