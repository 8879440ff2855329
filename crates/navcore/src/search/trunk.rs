//! The ways that earlier searches have found to one goal. A later search ends as soon as it can do no better than join one.

use alloc::vec::Vec;

use super::stamped::Stamped;
use super::{Method, Search, Task};
use crate::Route;
use crate::filter::Rules;
use crate::geometry::Vec2;
use crate::map::Link;
use crate::route::Exit;

#[derive(Clone, Debug, Default)]
pub(crate) struct Trunk {
    pub steps: Vec<Step>,
    /// For each way through each portal: one more than its place in `steps`, or 0.
    places: Stamped<[u32; 2]>,
    /// How many of the steps `places` has. It is fewer just after loading.
    indexed: usize,
}

/// A portal on a known way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    exit: Exit,
    /// The next corner of that way, and the cost from there.
    corner: Vec2,
    rest: f32,
    /// One more than the place of the next step, which is an earlier one, or 0 in the goal's sector.
    next: u32,
}

crate::saved!(Step { exit, corner, rest, next });

pub(super) static JOINING: Method = Method { is_quick: true, begin: Search::begin_quick, run: Search::run_joining };

impl Trunk {
    pub(crate) fn clear(&mut self) {
        self.steps.clear();
        self.indexed = 0;
    }

    /// Steps that were loaded are trusted only as far as they are a way across this map.
    fn index(&mut self, rules: &Rules<'_>) {
        let tables = &rules.tables;
        if self.indexed == 0 {
            self.places.clear(tables.portal_count());
        }
        while let Some(&Step { exit, next, .. }) = self.steps.get(self.indexed) {
            if rules.map.portal(exit.link.portal()).is_none() || next as usize > self.indexed {
                self.steps.truncate(self.indexed);
                break;
            }
            self.indexed += 1;
            self.places.entry(exit.link.portal())[exit.link.side()] = self.indexed as u32;
        }
    }

    #[inline]
    fn place(&self, link: Link) -> u32 {
        self.places.get(link.portal()).map_or(0, |places| places[link.side()])
    }

    #[inline]
    fn step(&self, place: u32) -> Option<&Step> {
        self.steps.get((place as usize).wrapping_sub(1))
    }

    /// Adds the part of a route that comes before it joins. `known` is how many passages it has from there on.
    fn add(&mut self, rules: &Rules<'_>, route: &Route, known: usize) {
        let mut rest = 0.0;
        let mut corner = route.corners.len() - 1;
        let joined = route.corridor.len() - known;
        let mut next =
            route.corridor.get(joined).and_then(|passage| passage.exit).map_or(0, |exit| self.place(exit.link));
        for index in (0..joined).rev() {
            let Some(exit) = route.corridor[index].exit else { continue };
            while route.corners[corner - 1].passage > index {
                corner -= 1;
                let [from, to] = [corner, corner + 1].map(|corner| route.corners[corner]);
                let leap = route.corridor[from.passage].exit.filter(|_| from.takes_off);
                rest += leap.map_or_else(
                    || from.point.at.distance(to.point.at),
                    |exit| rules.leap_cost(&rules.tables.leap(exit.link.portal())),
                );
            }
            self.steps.push(Step { exit, corner: route.corners[corner].point.at, rest, next });
            next = self.steps.len() as u32;
        }
        self.index(rules);
    }
}

impl Search {
    /// Has the searches that begin from now on use a trunk, which the caller puts in before each turn.
    pub(crate) fn set_joining(&mut self, is_joining: bool) {
        self.method = is_joining.then_some(&JOINING);
    }

    fn run_joining(&mut self, rules: &Rules<'_>, task: &Task, budget: &mut u32, route: &mut Route) -> bool {
        self.trunk.index(rules);
        let trunk = &self.trunk;
        let rest =
            |link: Link, at: Vec2| trunk.step(trunk.place(link)).map(|step| at.distance(step.corner) + step.rest);
        if trunk.steps.is_empty() || task.goal.sector == crate::SectorId::NONE {
            if !self.run_quick(rules, task, budget, route) {
                return false;
            }
            if !route.is_empty() && !self.quick.has_met_costs {
                self.trunk.add(rules, route, 0);
            }
            return true;
        }
        if !self.quick.run_to(rules, budget, rest) {
            return false;
        }
        let Some((_, own)) = self.quick.found().filter(|_| !self.quick.has_met_costs) else { return true };
        let mut own = own.peekable();
        let joint = own.peek().and_then(|exit| trunk.step(trunk.place(exit.link)));
        self.chain.clear();
        self.chain.extend(core::iter::successors(joint, |step| trunk.step(step.next)).skip(1).map(|step| step.exit));
        let known = self.chain.len() + 1 + usize::from(joint.is_some());
        self.chain.reverse();
        self.chain.extend(own);
        route.build(rules, task.start, task.goal, &self.chain);
        self.trunk.add(rules, route, known);
        true
    }
}
