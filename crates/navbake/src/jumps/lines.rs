//! Lines of flight between a ledge and the sectors around it. These are geometry alone: none has been swept yet.

use navcore::format::TICKS_PER_CELL;
use rapier3d::parry::glamx::Vec2;

use super::site::{Foothold, Site};
use crate::sectors::height_tolerance;

/// A line meets a sector that it passes within this many ticks of, so that a thin one is met end on.
const GRAZE: f64 = TICKS_PER_CELL as f64 / 2.0;

/// Which end of a leap the ledge is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    TakeOff,
    /// The body jumps up to it from open floor.
    Landing,
}

/// The nearest take-off and landing along a line.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub ends: [Foothold; 2],
    /// From the take-off toward the landing.
    pub heading: Vec2,
    /// In ticks from the ledge: where the line enters and leaves the other sector.
    pub span: [f64; 2],
}

impl Line {
    /// The line from a launch to the first point of a sector that is at a height within the agent's ability.
    pub(super) fn toward(site: &Site<'_, '_>, launch: Foothold, way: Vec2, sector: usize, end: End) -> Option<Self> {
        let target = &site.network.sectors[sector];
        let along = way.as_dvec2();
        let reach = site.in_ticks(site.ability.reach);
        let far = launch.ticks + along * reach;
        if !site.network.meets(sector, [launch.ticks.min(far) - GRAZE, launch.ticks.max(far) + GRAZE]) {
            return None;
        }
        let [enters, leaves] = target.crossing(launch.ticks, along, GRAZE)?;
        // On ground that passes under the ledge, the body must at least be clear of the ledge.
        let first = if enters <= 0.0 { site.in_ticks(2.0 * site.body.clearance) } else { enters + GRAZE };
        let last = leaves.min(reach);
        if enters > reach || (enters <= 0.0 && first > last) || leaves <= 0.0 {
            return None;
        }
        let stride = site.in_ticks(site.body.radius);
        let mut distance = first.min(enters.midpoint(leaves).max(first - GRAZE));
        loop {
            let other = site.foothold(sector, target.nearest(launch.ticks + along * distance).round());
            let (ends, heading) = if end == End::TakeOff { ([launch, other], way) } else { ([other, launch], -way) };
            let rise = ends[1].feet.y - ends[0].feet.y;
            let is_up = end == End::TakeOff || rise > site.body.step;
            if is_up && site.ability.allows_rise(rise, height_tolerance(&site.body)) {
                return Some(Self { ends, heading, span: [enters, leaves] });
            }
            distance += stride;
            if distance > last || target.is_flat() {
                return None;
            }
        }
    }

    /// As seen from above, in ticks.
    pub(super) fn length(&self) -> f64 {
        self.ends[0].ticks.distance(self.ends[1].ticks)
    }

    /// Whether another line, from the next launch of the ledge, is the same leap.
    pub(super) fn is_like(&self, site: &Site<'_, '_>, next: &Self) -> bool {
        let body = site.body;
        let spacing = body.radius.max(body.cell);
        [0, 1].into_iter().all(|end| {
            let (own, other) = (self.ends[end], next.ends[end]);
            own.ticks.distance(other.ticks) <= site.in_ticks(3.0 * spacing)
                && (own.feet.y - other.feet.y).abs() <= body.step + spacing * body.gradient
        })
    }
}
