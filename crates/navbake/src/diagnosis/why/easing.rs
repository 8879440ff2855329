//! Looks for the least change to the agent that opens a way across one window, and for what is on that way.

use std::cmp::Ordering;

use navcore::Map;

use super::attempts::{Attempts, Cell};
use super::limit::Limit;
use super::measure::{Finding, Measure, Step};
use super::sides::{Breach, Side};
use super::windows::Window;
use crate::Agent;
use crate::diagnosis::gauge::Gauge;

/// All limits are first eased together by these shares of their ranges. Most obstacles are only just too much.
const SHARES: [f32; 2] = [0.1, 0.3];
/// Then each of these groups is eased all the way. A doorway may be both too narrow and too low.
const GROUPS: [&[Limit]; 6] = [
    &[Limit::Step],
    &[Limit::Width, Limit::Height],
    &[Limit::Slope],
    &[Limit::JumpHeight],
    &[Limit::JumpDistance],
    &[Limit::Drop],
];

pub(super) struct Easing<'e, 'a> {
    pub attempts: &'e mut Attempts<'a>,
    pub window: &'e Window,
    pub closed: &'e [String],
    pub near: &'e Side<'e>,
    /// All the real agent's ground in the window.
    pub ground: Option<&'e Map<'static>>,
    pub gauge: Gauge<'a>,
    pub agent: &'e Agent,
    /// Whether any agent has got across.
    pub has_seen_a_way: bool,
}

/// An agent that gets across, and what it passes that the real one cannot.
pub(super) struct Cure {
    pub eased: Agent,
    /// For each breach in order, the likeliest cause first. None is empty.
    pub causes: Vec<Vec<Finding>>,
}

impl Cure {
    /// The lesser of two is likelier to be what the designer meant: it has fewer obstacles, or else smaller ones.
    pub(super) fn rank(&self, agent: &Agent) -> (usize, f32) {
        let excesses = self.causes.iter().map(|causes| causes[0].limit.excess(agent, causes[0].size));
        (self.causes.len(), excesses.fold(0.0, f32::max))
    }
}

impl Easing<'_, '_> {
    /// The best way that is open to an agent which is a little abler in all things, or much abler in one.
    pub(super) fn nearest_miss(&mut self) -> Option<Cure> {
        let agent = self.agent;
        let slight = SHARES.into_iter().find_map(|share| self.try_agent(Limit::ease_all(agent, share)));
        let slight = slight.and_then(|cure| self.pare_down(cure));
        if slight.as_ref().is_some_and(|cure| cure.causes.len() == 1) {
            return slight;
        }
        let furthest = |eased, limit: &Limit| limit.set(eased, limit.range(agent)[1]);
        let cures = GROUPS.map(|limits| self.try_agent(limits.iter().fold(agent.clone(), furthest)));
        let mut cures = Vec::from_iter(cures.into_iter().flatten());
        cures.sort_by(|a, b| a.rank(agent).partial_cmp(&b.rank(agent)).unwrap_or(Ordering::Equal));
        cures.retain(|cure| slight.as_ref().is_none_or(|slight| cure.causes.len() < slight.causes.len()));
        cures.into_iter().take(2).find_map(|cure| self.pare_down(cure)).or(slight)
    }

    /// For an agent that is far abler in all things, and can also jump or drop as far as the goal's `rise`.
    pub(super) fn last_resort(&mut self, rise: f32) -> Option<Cure> {
        let ablest = Limit::ease_all(self.agent, 1.0);
        let limit = if rise > 0.0 { Limit::JumpHeight } else { Limit::Drop };
        let climbers = [self.agent, &ablest].map(|base| limit.to_pass(base.clone(), rise.abs() + self.agent.height));
        let [climber, ablest_climber] = climbers;
        let mut cures = Vec::new();
        for eased in [climber, ablest, ablest_climber] {
            let Some(cure) = self.try_agent(eased) else { continue };
            cures.push(cure.eased.clone());
            if let Some(cure) = self.pare_down(cure) {
                return Some(cure);
            }
        }
        // No few limits are to blame, but the advice is still true.
        let slight = SHARES.map(|share| Limit::ease_all(self.agent, share));
        let tried = slight.into_iter().chain(cures).filter(|_| self.has_seen_a_way);
        Vec::from_iter(tried).into_iter().find_map(|eased| self.try_with(eased, Cell::AsConfigured))
    }

    fn try_agent(&mut self, eased: Agent) -> Option<Cure> {
        self.try_with(eased, Cell::Unchanged)
    }

    fn try_with(&mut self, eased: Agent, cell: Cell) -> Option<Cure> {
        let way =
            (eased != *self.agent).then(|| self.attempts.way(&eased, cell, self.window, self.closed)).flatten()?;
        self.has_seen_a_way = true;
        let causes = self.causes(&way, &eased);
        Some(Cure { eased, causes })
    }

    /// Eases only the limits that were found to be in the way, and as little as will do. `None` if that opens no way, since
    /// what was found is then not the cause.
    fn pare_down(&mut self, cure: Cure) -> Option<Cure> {
        let agent = self.agent;
        let firsts = Vec::from_iter(cure.causes.iter().map(|causes| causes[0]));
        let to_pass = |findings: &[Finding]| {
            findings.iter().fold(agent.clone(), |eased, found| found.limit.to_pass(eased, found.size))
        };
        let as_far_as_it_was = |findings: &[Finding], also: &[Limit]| {
            let limits = findings.iter().map(|found| found.limit).chain(also.iter().copied());
            limits.fold(to_pass(findings), |eased, limit| limit.to_pass_as(eased, &cure.eased))
        };
        let candidates = [
            to_pass(&firsts),
            as_far_as_it_was(&firsts, &[]),
            as_far_as_it_was(&cure.causes.concat(), &[Limit::Width, Limit::Height]),
        ];
        candidates.into_iter().find_map(|eased| self.try_with(eased, Cell::AsConfigured))
    }

    fn causes(&self, way: &[Step], eased: &Agent) -> Vec<Vec<Finding>> {
        let agent = self.agent;
        let is_eased = |limit: Limit| limit.value(eased) != limit.value(agent);
        let of_breach = |breach: &Breach<'_>| {
            let measure = Measure::new(self.gauge, agent, eased, breach.steps);
            let mut findings = Vec::from_iter(Limit::ALL.into_iter().filter_map(|limit| measure.first(limit)));
            // A step that the agent could jump, or a thing that the eased one is no better at, is not what stops it.
            let is_leapt = |it: &Finding| it.limit == Limit::Step && it.size <= agent.jump_height.max(agent.drop);
            findings.sort_by_key(|it| (!is_eased(it.limit), is_leapt(it), it.order));
            if findings.is_empty() {
                // The body fits each place by the rays' measure, but has no room to spare for getting through.
                findings.push(Finding::too_tight(agent, breach.edge));
            }
            findings
        };
        self.near.breaches(way, self.ground, self.gauge, agent).iter().map(of_breach).collect()
    }
}
