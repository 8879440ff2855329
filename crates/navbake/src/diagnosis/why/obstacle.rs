//! What stands between two places.

use std::fmt;

use super::Advice;
use crate::error::Shown;

/// A reason that two places do not connect, from [`why`](crate::why). It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub(super) kind: ObstacleKind,
    pub(super) name: Option<String>,
    pub(super) position: [f32; 3],
    /// What was measured, and the agent's limit.
    pub(super) sizes: Option<[f32; 2]>,
    pub(super) later: Vec<Obstacle>,
    pub(super) advice: Option<Advice>,
}

/// A kind of [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// An edge that is higher than the agent's `step`.
    Step,
    /// A passage that is narrower than twice its `radius`. If it has no size, it is only too tight to get through.
    Narrow,
    /// A ceiling that is lower than its `height`.
    Ceiling,
    /// Ground that is steeper than its `slope`, in degrees.
    Slope,
    /// A ledge or fence that is higher than its `jump_height`.
    Ledge,
    /// A gap that is wider than its `jump_distance`.
    Gap,
    /// A fall that is deeper than its `drop`.
    Drop,
    /// An area or portal that is closed.
    Closed,
    /// An area that is unwalkable.
    Unwalkable,
    /// Walls or missing ground seal every way, even for a smaller agent that jumps further. The position is the nearest
    /// approach.
    Sealed,
    /// The start is on ground that no seed reaches. The position is the start.
    Unreached,
    /// The start or the goal, which is the position, is outside the bounds of the bake.
    OutOfBounds,
    /// The agent cannot stand at the goal: its floor is too narrow or steep, or there is none. The position is the goal.
    NoRoom,
    /// No obstacle could be confirmed. The position is the nearest approach.
    Unknown,
}

impl ObstacleKind {
    /// What `navbake why --json` calls it, such as `step`. This never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Narrow => "narrow",
            Self::Ceiling => "ceiling",
            Self::Slope => "slope",
            Self::Ledge => "ledge",
            Self::Gap => "gap",
            Self::Drop => "drop",
            Self::Closed => "closed",
            Self::Unwalkable => "unwalkable",
            Self::Sealed => "sealed",
            Self::Unreached => "unreached",
            Self::OutOfBounds => "out-of-bounds",
            Self::NoRoom => "no-room",
            Self::Unknown => "unknown",
        }
    }
}

impl Obstacle {
    pub(super) fn at(kind: ObstacleKind, position: [f32; 3]) -> Self {
        Self { kind, name: None, position, sizes: None, later: Vec::new(), advice: None }
    }

    /// What it is.
    pub fn kind(&self) -> ObstacleKind {
        self.kind
    }

    /// The name of the area or portal, if it is one that is closed or unwalkable.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Where it is, on the ground on the start's side, to within about the agent's width.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// Its height, width, depth or angle, if it has one. This is measured on the level's triangles.
    pub fn measured(&self) -> Option<f32> {
        self.sizes.map(|[measured, _]| measured)
    }

    /// The agent's limit for that.
    pub fn limit(&self) -> Option<f32> {
        self.sizes.map(|[_, limit]| limit)
    }

    /// The obstacles that come after it on the same way, in order. With none, its removal joins the two places.
    pub fn later(&self) -> &[Obstacle] {
        &self.later
    }

    /// A change of settings that gets past it and all the later ones, if one is known.
    pub fn advice(&self) -> Option<&Advice> {
        self.advice.as_ref()
    }

    fn describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |value: f32| (value * 100.0).round() / 100.0;
        let (at, [size, limit]) = (Shown(self.position.map(rounded)), self.sizes.unwrap_or_default().map(rounded));
        let name = self.name().unwrap_or_default();
        match self.kind {
            ObstacleKind::Step => write!(f, "step of {size} at {at}; the limit is {limit}"),
            ObstacleKind::Narrow if self.sizes.is_none() => write!(f, "the way is too tight for the agent at {at}"),
            ObstacleKind::Narrow => write!(f, "passage {size} wide at {at}; the agent is {limit} wide"),
            ObstacleKind::Ceiling => write!(f, "ceiling {size} high at {at}; the agent is {limit} tall"),
            ObstacleKind::Slope => write!(f, "slope of {size:.1} degrees at {at}; the limit is {limit}"),
            ObstacleKind::Ledge => write!(f, "ledge of {size} at {at}; the jump height is {limit}"),
            ObstacleKind::Gap => write!(f, "gap of {size} at {at}; the limit is {limit}"),
            ObstacleKind::Drop => write!(f, "drop of {size} at {at}; the limit is {limit}"),
            ObstacleKind::Closed => write!(f, "{name:?} is closed at {at}"),
            ObstacleKind::Unwalkable => write!(f, "unwalkable area {name:?} at {at}"),
            ObstacleKind::Sealed => write!(
                f,
                "walls, shut doors or missing ground seal every way, even for a smaller agent that jumps further; \
                 the agent gets no nearer than {at}"
            ),
            ObstacleKind::Unreached => write!(f, "the start, {at}, is on ground that no seed reaches"),
            ObstacleKind::OutOfBounds => write!(f, "{at} is outside the bounds of the bake"),
            ObstacleKind::NoRoom => {
                write!(f, "the agent cannot stand at the goal, {at}: the floor there is too small or steep, or missing")
            }
            ObstacleKind::Unknown => write!(f, "the reason is not known; the agent gets no nearer than {at}"),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.later.is_empty() {
            write!(f, "{} obstacles. First: ", 1 + self.later.len())?;
        }
        self.describe(f)?;
        self.later.iter().try_for_each(|next| write!(f, ". Then: {next}"))
    }
}
