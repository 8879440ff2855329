//! A unit's way through a jump, a drop or a custom portal.

use alloc::vec::Vec;

use navcore::format::TELEPORT;
use navcore::geometry::{between, distance};
use navcore::{Location, Map, PortalId};

#[derive(Clone, Debug)]
pub(crate) struct Transit {
    pub portal: PortalId,
    /// Custom portals take one unit at a time. A jump may be made anywhere along its edge.
    pub is_single_file: bool,
    pub feet: [f32; 3],
    pub landing: Location,
    /// The points that are left, last first.
    points: Vec<[f32; 3]>,
}

impl Transit {
    pub(crate) fn new(map: &Map<'_>, portal: PortalId, feet: [f32; 3], landing: [f32; 3]) -> Option<Self> {
        let leap = map.portal(portal)?;
        let [near, far] = leap.far_ends().map(|end| distance(end, landing));
        let mut points = if leap.action() == TELEPORT { Vec::new() } else { leap.crossing(near / (near + far)) };
        points.reverse();
        Some(Self { portal, is_single_file: leap.name().is_some(), feet, landing: map.locate(landing).ok()?, points })
    }

    /// Goes on by a distance, and returns whether it is through.
    pub(crate) fn advance(&mut self, mut reach: f32) -> bool {
        while let Some(&next) = self.points.last() {
            let apart = distance(self.feet, next);
            if apart > reach {
                self.feet = between(self.feet, next, reach / apart);
                return false;
            }
            self.feet = next;
            reach -= apart;
            self.points.pop();
        }
        true
    }
}
