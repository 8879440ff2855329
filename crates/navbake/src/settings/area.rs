//! An area as the designer gives it.

use crate::error::Refusal;
use crate::error::Shown;
use crate::{BakeError, Part};

/// No corner of a box is further from the origin, in game units, so that its sides stay exact.
const FURTHEST: f32 = 1e9;

/// A named part of the level, whose edges become edges of sectors. A [`navcore::Filter`] can close or re-cost it.
///
/// ```
/// use navbake::{Agent, Area, Settings};
/// let settings = Settings::new(Agent::new())
///     .area(Area::in_box("gate", [9.8, -0.5, 2.0], [10.2, 2.0, 4.0]).turn(30.0))
///     .area(Area::of_material("swamp", "mud").cost(4.0));
/// ```
#[derive(Clone, Debug)]
pub struct Area {
    pub(crate) name: String,
    pub(crate) extent: Extent,
    pub(crate) degrees: f32,
    pub(crate) cost: f32,
    pub(crate) data: u64,
    pub(crate) unwalkable: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Extent {
    Box([[f32; 3]; 2]),
    Parts(Label, String),
}

/// Which of a part's names is meant.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Label {
    Object,
    Group,
    Material,
}

impl Area {
    fn new(name: String, extent: Extent) -> Self {
        Self { name, extent, degrees: 0.0, cost: 1.0, data: 0, unwalkable: false }
    }

    /// The ground where the feet are inside a box, given in the game's axes and units. It may have no thickness.
    pub fn in_box(name: impl Into<String>, min: [f32; 3], max: [f32; 3]) -> Self {
        Self::new(name.into(), Extent::Box([min, max]))
    }

    /// The ground on the triangles of an [object](Part::object) of the level.
    pub fn of_object(name: impl Into<String>, object: impl Into<String>) -> Self {
        Self::new(name.into(), Extent::Parts(Label::Object, object.into()))
    }

    /// The ground on the triangles of a [group](Part::group) of the level.
    pub fn of_group(name: impl Into<String>, group: impl Into<String>) -> Self {
        Self::new(name.into(), Extent::Parts(Label::Group, group.into()))
    }

    /// The ground on the triangles that have a [material](Part::material).
    pub fn of_material(name: impl Into<String>, material: impl Into<String>) -> Self {
        Self::new(name.into(), Extent::Parts(Label::Material, material.into()))
    }

    /// Turns a box about its centre, by the right-hand rule about the up axis. Turning any other area fails the bake.
    #[must_use]
    pub fn turn(self, degrees: f32) -> Self {
        Self { degrees, ..self }
    }

    /// What it multiplies the cost of walking by: from 0 to 10⁹, and 1 by default.
    #[must_use]
    pub fn cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// A number for the game, which [`navcore::Area::data`] returns. Default 0.
    #[must_use]
    pub fn data(self, data: u64) -> Self {
        Self { data, ..self }
    }

    /// Leaves its ground out of the map, with all that is reached only through it.
    #[must_use]
    pub fn unwalkable(self, unwalkable: bool) -> Self {
        Self { unwalkable, ..self }
    }

    /// The middle of its box, if it is one.
    pub(crate) fn centre(&self) -> Option<[f32; 3]> {
        let Extent::Box([min, max]) = self.extent else { return None };
        Some([0, 1, 2].map(|axis| min[axis].midpoint(max[axis])))
    }

    pub(crate) fn fault(&self, cause: impl ToString) -> BakeError {
        BakeError::from(Refusal::Area { name: self.name.clone(), cause: cause.to_string() })
    }

    pub(crate) fn validate(&self) -> Result<(), BakeError> {
        BakeError::check_cost(self.cost).map_err(|error| self.fault(error))?;
        let cause = match self.extent {
            _ if !self.degrees.is_finite() => format!("it is turned by {}, which is not an angle", self.degrees),
            Extent::Parts(..) if self.degrees != 0.0 => "only a box can be turned".into(),
            Extent::Box(corners) if !corners.as_flattened().iter().all(|along| along.abs() <= FURTHEST) => {
                format!("its corners must be numbers from -{FURTHEST} to {FURTHEST}")
            }
            Extent::Box([min, max]) if (0..3).any(|axis| min[axis] > max[axis]) => {
                format!("min {} is beyond max {}\n  give the least corner first", Shown(min), Shown(max))
            }
            _ => return Ok(()),
        };
        Err(self.fault(cause))
    }
}

impl Label {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Group => "group",
            Self::Material => "material",
        }
    }

    /// The names of this kind that a part answers to. A `g` line is one name with spaces in it, or several.
    pub(crate) fn names(self, part: &Part) -> impl Iterator<Item = &str> {
        let (whole, list) = match self {
            Self::Object => (part.object(), None),
            Self::Group => (part.group(), part.group()),
            Self::Material => (part.material(), None),
        };
        whole.into_iter().chain(list.into_iter().flat_map(str::split_whitespace))
    }
}
