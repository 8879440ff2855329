//! A search for only the end of a way, whose beginning is known.

use alloc::vec::Vec;

use super::{Search, open_place};
use crate::Route;
use crate::filter::Rules;
use crate::locate::SectorPoint;
use crate::route::Exit;

/// Where the known part of a way ends, and the most that the rest may cost.
pub(crate) struct Lead {
    pub place: SectorPoint,
    pub limit: f32,
}

impl Search {
    /// Fills the route if `lead` knows how it begins, and the rest is found on plain ground. It lists portals in order.
    #[inline]
    pub(crate) fn find_led(
        &mut self,
        rules: &Rules<'_>,
        [from, to]: [[f32; 3]; 2],
        route: &mut Route,
        lead: impl FnOnce([SectorPoint; 2], &mut Vec<Exit>) -> Option<Lead>,
    ) -> bool {
        let (None, Ok(start), Ok(goal)) = (self.method, open_place(rules, from), open_place(rules, to)) else {
            return false;
        };
        self.chain.clear();
        let Some(Lead { place, limit }) = lead([start, goal], &mut self.chain) else { return false };
        if self.cost_between(rules, place, goal, limit).is_none() || self.quick.has_met_costs {
            return false;
        }
        let known = self.chain.len();
        self.chain.extend(self.quick.found().into_iter().flat_map(|(_, rest)| rest));
        self.chain[known..].reverse();
        // Where the goal is short of the hub, the search turns back along the known part.
        let (before, after) = self.chain.split_at(known);
        let pairs = before.iter().rev().zip(after);
        let doubled = pairs.take_while(|(out, back)| out.link.reversed() == back.link).count();
        self.chain.drain(known - doubled..known + doubled);
        self.chain.reverse();
        route.build(rules, start, goal, &self.chain);
        true
    }
}
