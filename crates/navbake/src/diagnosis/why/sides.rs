//! The real agent's ground, and which of it lies on each side of what is in the way.

use navcore::{Location, Map, SectorId};
use rapier3d::parry::math::Vec3;

use super::measure::{STRIDE, Step};
use crate::Agent;
use crate::diagnosis::gauge::Gauge;
use crate::diagnosis::reached;

/// A way is measured from half this many radii before it leaves the real ground, to twice as many after.
const ROOM: f32 = 5.0;

/// Some of a map's sectors.
pub(super) struct Side<'a> {
    pub map: &'a Map<'a>,
    /// By each sector's index.
    pub has_sector: Vec<bool>,
}

/// A part of an eased agent's way that the real one cannot follow.
pub(super) struct Breach<'w> {
    /// With a little of the way before it, and all of any leap. A long one is cut short.
    pub steps: &'w [Step],
    /// The last place that the real agent gets to.
    pub edge: Vec3,
}

impl<'a> Side<'a> {
    /// All that a sector leads to.
    pub(super) fn from(map: &'a Map<'a>, start: SectorId) -> Self {
        Self { map, has_sector: reached(map, [start]) }
    }

    /// The ground at a Y-up point, if it is on this side.
    pub(super) fn place(&self, at: Vec3, gauge: Gauge<'_>, agent: &Agent) -> Option<Location> {
        ground_at(self.map, at, gauge, agent).filter(|near| self.has_sector[near.sector().index()])
    }

    /// Each place where a way leaves the real agent's ground for good, starting from this side. `ground` has all of that.
    pub(super) fn breaches<'w>(
        &self,
        way: &'w [Step],
        ground: Option<&Map<'_>>,
        gauge: Gauge<'_>,
        agent: &Agent,
    ) -> Vec<Breach<'w>> {
        let room = (ROOM / STRIDE) as usize;
        let mut breaches = Vec::new();
        let mut later_side = None;
        let mut first = 0;
        loop {
            let side = later_side.as_ref().unwrap_or(self);
            let is_reached = |step: &Step| step.is_on_foot && side.place(step.at, gauge, agent).is_some();
            let last = first + way[first..].iter().rposition(is_reached).unwrap_or(0);
            if last + 1 >= way.len() && !breaches.is_empty() {
                return breaches;
            }
            let before = way[first..last].iter().rev().take(room / 2).take_while(|step| step.is_on_foot).count();
            let after = way[last..].iter().enumerate().filter(|(_, step)| step.is_on_foot).nth(2 * room);
            let steps = &way[last - before..after.map_or(way.len(), |(count, _)| last + count)];
            breaches.push(Breach { steps, edge: way[last].at });

            let Some(ground) = ground else { return breaches };
            let mut onward = (last + 1..way.len()).filter(|&next| way[next].is_on_foot);
            let Some((next, place)) =
                onward.find_map(|next| Some((next, ground_at(ground, way[next].at, gauge, agent)?)))
            else {
                return breaches;
            };
            later_side = Some(Side::from(ground, place.sector()));
            first = next;
        }
    }
}

/// An eased agent walks nearer to walls, so ground a little aside counts.
pub(super) fn ground_at(map: &Map<'_>, at: Vec3, gauge: Gauge<'_>, agent: &Agent) -> Option<Location> {
    let near = map.locate_within(gauge.in_game(at), agent.radius).ok()?;
    ((gauge.upright(near.position()).y - at.y).abs() <= agent.step).then_some(near)
}
