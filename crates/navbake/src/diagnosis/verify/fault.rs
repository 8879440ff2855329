//! What a check of a map can find.

use std::fmt;

use navcore::{PortalId, SectorId};

/// Something that is wrong with a map, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    kind: FaultKind,
    position: [f32; 3],
    sector: Option<SectorId>,
    portal: Option<PortalId>,
}

/// The rule that a [`Fault`] breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// A sector's outline has a dent, crosses itself or is inside out.
    NotConvex,
    /// Two sectors cover the same ground, less than half the agent's height apart.
    Overlap,
    /// A portal does not lie on one of the sectors that it joins.
    StrayPortal,
    /// A sector does not list a portal that leads out of it exactly once.
    BrokenLink,
    /// [`Map::connects`](navcore::Map::connects), or a search, disagrees with the portals.
    WrongConnection,
    /// The body passes through the level.
    Collision,
    /// The body walks, takes off or lands where the level has no ground.
    NoGround,
    /// A jump or a drop is too high, too deep or too long for the agent, or a walk climbs a face that is no step.
    BeyondAbility,
    /// The map was baked for another radius, height or up axis than the settings give. No path is replayed.
    OtherAgent,
    /// The body's rim rests on a face that is too steep to walk on and too high to be a step.
    TooSteep,
}

impl FaultKind {
    /// What `navbake verify --json` calls it, such as `no-ground`. This never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotConvex => "not-convex",
            Self::Overlap => "overlap",
            Self::StrayPortal => "stray-portal",
            Self::BrokenLink => "broken-link",
            Self::WrongConnection => "wrong-connection",
            Self::Collision => "collision",
            Self::NoGround => "no-ground",
            Self::BeyondAbility => "beyond-ability",
            Self::OtherAgent => "other-agent",
            Self::TooSteep => "too-steep",
        }
    }
}

impl Fault {
    pub(super) fn new(kind: FaultKind, position: [f32; 3]) -> Self {
        Self { kind, position, sector: None, portal: None }
    }

    pub(super) fn in_sector(self, sector: SectorId) -> Self {
        Self { sector: Some(sector), ..self }
    }

    pub(super) fn on_portal(self, portal: Option<PortalId>) -> Self {
        Self { portal, ..self }
    }

    /// The rule that is broken.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// Where it is, in the game's axes and units.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// The sector that breaks an invariant.
    pub fn sector(&self) -> Option<SectorId> {
        self.sector
    }

    /// The portal, jump or drop that is at fault, if one is.
    pub fn portal(&self) -> Option<PortalId> {
        self.portal
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.kind {
            FaultKind::NotConvex => "a sector is not convex",
            FaultKind::Overlap => "two sectors overlap",
            FaultKind::StrayPortal => "a portal is off its sector",
            FaultKind::BrokenLink => "a sector and its portal disagree",
            FaultKind::WrongConnection => "what the map says connects disagrees with its portals",
            FaultKind::Collision => "a path passes through the level",
            FaultKind::NoGround => "a path has no ground under it",
            FaultKind::BeyondAbility => "a climb, jump or drop is beyond the agent",
            FaultKind::TooSteep => "a path puts the body's rim on ground that is too steep for it",
            FaultKind::OtherAgent => return f.write_str("the map was baked for another radius, height or up axis"),
        };
        let [x, y, z] = self.position;
        write!(f, "{cause} at ({x:.2}, {y:.2}, {z:.2})")?;
        self.sector.iter().try_for_each(|sector| write!(f, ", in sector {}", sector.index()))?;
        self.portal.iter().try_for_each(|portal| write!(f, ", on portal {}", portal.index()))
    }
}
