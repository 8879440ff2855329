//! Portals that the designer places: lifts, ladders, teleporters and doors.

use navcore::format::TICKS_PER_CELL;
use rapier3d::parry::glamx::{IVec2, Vec3};

use super::{Leap, Motion, Network};
use crate::areas::Ticks;
use crate::flood::{Entry, Flood};
use crate::{BakeError, Settings};

/// What errors call the two ends.
const ENDS: [&str; 2] = ["its `from` end", "its `to` end"];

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
    ends: [[f32; 3]; 2],
    pub(crate) cost: f32,
    two_way: bool,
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
        BakeError::Entry { kind: "portal", name: self.name.clone(), cause: cause.to_string() }
    }

    pub(crate) fn validate(&self) -> Result<(), BakeError> {
        if self.action.is_empty() || self.action == "walk" {
            let hint = "use a word such as \"lift\" or \"door\"; to close ground that is walked on, use an area";
            return Err(self.fault(format!("its action cannot be {:?}\n  {hint}", self.action)));
        }
        let ends = (0..2).try_for_each(|end| BakeError::check_point(ENDS[end], self.ends[end]));
        ends.and(BakeError::check_cost(self.cost)).map_err(|error| self.fault(error))
    }

    /// Puts its name on an error about one of its ends.
    fn blame(&self, error: BakeError) -> BakeError {
        if matches!(error, BakeError::NoGround { .. }) { self.fault(error) } else { error }
    }
}

/// The ground that the flood found at the ends of each custom portal, and the tiles that it was found from.
pub(crate) struct PortalEnds(Vec<[([i32; 2], Entry); 2]>);

impl PortalEnds {
    /// Queues both ends of every portal. Pruning later removes the ground that no seed leads to.
    pub(crate) fn enter(flood: &mut Flood<'_>) -> Result<Self, BakeError> {
        let mut ends = Vec::new();
        for portal in &flood.settings.portals {
            let mut enter = |end: usize| {
                let (tile, entry) =
                    flood.ground_at(ENDS[end], portal.ends[end]).map_err(|error| portal.blame(error))?;
                flood.enter(tile, entry).map(|()| (tile, entry))
            };
            ends.push([enter(0)?, enter(1)?]);
        }
        Ok(Self(ends))
    }

    /// Adds a leap for each way through each portal, once the sectors are made.
    pub(crate) fn join(self, network: &mut Network, flood: &Flood<'_>) -> Result<(), BakeError> {
        for (number, (portal, grounds)) in flood.settings.portals.iter().zip(self.0).enumerate() {
            let place = |end: usize| {
                place(network, flood, ENDS[end], portal.ends[end], grounds[end]).map_err(|error| portal.blame(error))
            };
            let (from, to) = (place(0)?, place(1)?);
            for ends in std::iter::once([from, to]).chain(portal.two_way.then_some([to, from])) {
                network.leaps.push(Leap {
                    spans: ends.map(|(_, at)| [at; 2]),
                    sectors: ends.map(|(sector, _)| sector),
                    motion: Motion::Custom(number),
                    cost: portal.cost,
                    clearance: 0.0,
                    areas: Vec::new(),
                });
            }
        }
        Ok(())
    }
}

/// The point of a sector that is nearest to an end: the end itself, where the body can stand there.
fn place(
    network: &Network,
    flood: &Flood<'_>,
    what: &str,
    point: [f32; 3],
    ground: ([i32; 2], Entry),
) -> Result<(usize, IVec2), BakeError> {
    let body = &flood.body;
    let (asked, _) = Ticks { frame: flood.frame, cell: body.cell }.of(point);
    let reach = f64::from(body.snap() / body.cell * TICKS_PER_CELL as f32);
    let nearest = network.nearest(asked, reach, ground.1.height, body.climb);
    let (sector, at) = nearest.map_or_else(|| network.anchor(what, point, ground, body), Ok)?;
    Ok((sector, at.round().as_ivec2()))
}

/// A warning for each custom portal that starts on none of the sectors that `kept` marks.
pub(crate) fn unreached_portals(network: &Network, kept: &[bool], settings: &Settings) -> Vec<String> {
    let mut is_reached = vec![false; settings.portals.len()];
    for leap in &network.leaps {
        if let Motion::Custom(number) = leap.motion {
            is_reached[number] |= kept[leap.sectors[0]];
        }
    }
    let unreached = settings.portals.iter().zip(is_reached).filter(|(_, is_reached)| !is_reached);
    unreached.map(|(portal, _)| format!("portal {:?} is left out, since no seed leads to it", portal.name)).collect()
}
