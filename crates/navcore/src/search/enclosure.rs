//! Floods back from the goal while a search goes forward, so that a goal which is shut in is refused at the cost of its
//! own side.

use alloc::vec::Vec;

use super::Search;
use super::stamped::Stamped;
use crate::filter::Rules;
use crate::format::LeapRow;
use crate::geometry::{LocalPoint, Vec2};
use crate::map::Link;
use crate::{PortalId, SectorId};

/// The flood has a turn each time that the search has crossed this many sectors, and then crosses this many itself.
/// One of its own costs about a tenth of one of the search's.
pub(super) const SEARCH_TURN: u32 = 64;
const FLOOD_TURN: usize = 24;
/// No jump is longer than the widest gap, two radii and this many agent heights.
const RUN_UP: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub(super) struct Enclosure {
    /// The open sectors that lead to the goal. It is empty until its first turn.
    pub sectors: Vec<SectorId>,
    /// By sector.
    marks: Stamped<()>,
    /// How many of the sectors have had their borders looked at, and the leaps into them.
    walked: usize,
    leapt: usize,
    /// Whether it can show nothing, as when it has come to the search's ground.
    pub has_met: bool,
}

impl Enclosure {
    fn has(&self, sector: SectorId) -> bool {
        self.marks.get(PortalId(sector.0)).is_some()
    }

    fn add(&mut self, rules: &Rules<'_>, sector: SectorId) {
        if !self.has(sector) && rules.is_open(sector) {
            self.marks.set(PortalId(sector.0), ());
            self.sectors.push(sector);
        }
    }

    /// Adds the sectors that leap into the newest ones. Leaps are listed only where they leave, so it looks all round.
    fn add_take_offs(&mut self, rules: &Rules<'_>) {
        let Rules { map, tables, .. } = rules;
        let newest = core::mem::replace(&mut self.leapt, self.sectors.len())..self.sectors.len();
        let offer = |own: &mut Self, leap: LeapRow| {
            if own.has(leap.enters()) && rules.leap_cost(&leap) < f32::INFINITY {
                own.add(rules, leap.leaves());
            }
        };
        tables
            .custom_leaps()
            .filter(|(_, leap)| tables.is_ground(leap.leaves()))
            .for_each(|(_, leap)| offer(self, leap));
        let Some(reach) = map.longest_jump() else { return };
        let corners =
            self.sectors[newest].iter().flat_map(|&sector| tables.ground(sector).sides()).map(|side| [side.from; 2]);
        let Some([low, high]) = corners.reduce(|[low, high], [at, _]| [low.least(at), high.greatest(at)]) else {
            return;
        };
        tables.find_in_box([low - Vec2::new(reach, reach), high + Vec2::new(reach, reach)], |sector| {
            let leaps = tables.links(sector).filter(|&link| tables.border(link).is_none());
            leaps.for_each(|link: Link| offer(self, tables.leap(link.portal())));
            None::<()>
        });
    }
}

impl crate::Map<'_> {
    /// As seen from above, unless the body only walks.
    fn longest_jump(&self) -> Option<f32> {
        let meta = &self.meta;
        let can_leap = meta.jump_height + meta.jump_distance + meta.drop > 0.0;
        can_leap.then_some(meta.jump_distance + 2.0 * meta.radius + RUN_UP * meta.height + meta.cell)
    }
}

impl Enclosure {
    /// Takes one turn, or less if it comes to a border that the search `has_reached`. Returns whether it has all
    /// the loaded ground that leads to the goal.
    fn spread(&mut self, rules: &Rules<'_>, goal: SectorId, has_reached: impl Fn(PortalId) -> bool) -> bool {
        let tables = &rules.tables;
        if self.sectors.is_empty() {
            self.marks.clear(tables.sectors.len() as u32);
            self.walked = 0;
            self.leapt = 0;
            self.add(rules, goal);
        }
        for _ in 0..FLOOD_TURN {
            if self.walked == self.sectors.len() {
                self.add_take_offs(rules);
            }
            let Some(&sector) = self.sectors.get(self.walked) else { return true };
            self.walked += 1;
            let mut has_met = false;
            for (link, _, beyond) in tables.borders_of(sector) {
                has_met |= has_reached(link.portal()) && rules.is_open(beyond);
                self.add(rules, beyond);
            }
            if has_met {
                self.has_met = true;
                break;
            }
        }
        false
    }

    /// Whether a way from a chunk that is not loaded may lead into it.
    fn is_open_to_unloaded(&self, rules: &Rules<'_>) -> bool {
        let Rules { map, tables, .. } = rules;
        if tables.changes.unloaded == 0 {
            return false;
        }
        let has_link =
            |&(end, _): &(LocalPoint, f32)| map.find_again(tables, end).is_some_and(|it| self.has(it.sector));
        // A generated chunk does not know of the leaps that land in it.
        let jump = map.longest_jump().filter(|_| tables.is_generated());
        let is_in_reach = |&sector: &SectorId| {
            let [low, high] = tables.ground(sector).bounds();
            let window = |reach: f32| [tables.ticks_round(low, reach)[0], tables.ticks_round(high, reach)[1]];
            jump.and_then(|reach| tables.unloaded_in(window(reach))).is_some()
        };
        let mut stretches = tables.open_seams().flat_map(|(seam, side)| tables.stretches(seam, side));
        stretches.any(|stretch| self.has(stretch.sector))
            || map.memory.far_links.values().any(|link| link.ends.iter().any(has_link))
            || self.sectors.iter().any(is_in_reach)
    }
}

impl Search {
    /// Gives the flood a turn. Returns whether it has shown that there is no way, whatever is loaded.
    pub(crate) fn encloses(&mut self, rules: &Rules<'_>, [start, goal]: [SectorId; 2]) -> bool {
        let flood = &mut self.enclosure;
        if !flood.spread(rules, goal, |portal| self.a_star.has_reached(portal)) {
            return false;
        }
        flood.has_met = flood.has(start) || flood.is_open_to_unloaded(rules);
        !flood.has_met
    }

    /// Whether nothing that is not loaded can lead to a goal, which A* has not found.
    pub(super) fn is_shut_in(&mut self, rules: &Rules<'_>, goal: SectorId) -> bool {
        if goal == SectorId::NONE {
            return false;
        }
        let flood = &mut self.enclosure;
        while !flood.spread(rules, goal, |_| false) {}
        !flood.is_open_to_unloaded(rules)
    }
}
