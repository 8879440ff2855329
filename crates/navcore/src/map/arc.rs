//! The flight of the feet in a jump or a drop.

use alloc::vec::Vec;

use crate::format::{NONE, arc_height};
use crate::geometry::{LocalPoint, Span, sqrt};
use crate::{Map, PortalId};

/// Chords stay this many agent heights from the arc at most.
const ARC_TOLERANCE: f32 = 0.01;
const MOST_CHORDS: f32 = 256.0;

/// Game points along a leap between two local ones. A custom portal has only its ends.
pub(crate) fn leap_points(map: &Map<'_>, portal: PortalId, [from, to]: [LocalPoint; 2]) -> Vec<[f32; 3]> {
    let tables = map.tables();
    let leap = tables.leap(portal);
    let step_off = tables.step_off(portal);
    if leap.name != NONE {
        return [from, to].map(|end| map.frame.game(end)).into();
    }
    let height = |t: f32| arc_height([from.height, to.height], leap.clearance, t);
    // A parabola's distance from its chord falls with the square of the number of chords.
    let bulge = height(0.5) - (from.height + to.height) / 2.0;
    let chords = sqrt(bulge.abs() / (ARC_TOLERANCE * map.meta.height)).min(MOST_CHORDS) as u32 + 1;
    let whole = Span::new(from.at, to.at);
    let line = Span::new(whole.at(step_off), whole.to);
    let along = (0..chords).map(|n| n as f32 / chords as f32).map(|t| LocalPoint::new(line.at(t), height(t)));
    (step_off > 0.0).then_some(from).into_iter().chain(along).chain([to]).map(|point| map.frame.game(point)).collect()
}
