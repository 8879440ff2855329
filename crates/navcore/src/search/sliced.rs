//! A search that is spread over frames.

use super::{Method, Search, Task};
use crate::locate::SectorPoint;
use crate::map::Version;
use crate::{Filter, Map, PathError, Route, SectorId};

/// What it takes to begin a sliced search again, or to bring a new one to where it has got.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sliced {
    ends: [[f32; 3]; 2],
    version: Version,
    /// The filter's digest.
    filter: u64,
    /// Whether it searches even for a goal that is known to be out of reach, to see what can be reached.
    pub takes_any_goal: bool,
    has_begun_again: bool,
    /// The budget that it has used since it last began.
    spent: u32,
    /// Whether it has visited all that can be reached, and found no way.
    pub(super) is_exhausted: bool,
}

crate::saved!(Sliced { ends, version, filter, takes_any_goal, has_begun_again, spent, .. });

impl Sliced {
    pub(crate) fn goal(&self) -> [f32; 3] {
        self.ends[1]
    }
}

impl Search {
    /// Begins a search that [`resume`](Self::resume) carries on, in place of any other that was under way.
    pub fn begin(&mut self, map: &Map<'_>, from: [f32; 3], to: [f32; 3], filter: &Filter) -> Result<(), PathError> {
        self.begin_for(map, [from, to], filter, false)
    }

    pub(crate) fn begin_for(
        &mut self,
        map: &Map<'_>,
        [from, to]: [[f32; 3]; 2],
        filter: &Filter,
        takes_any_goal: bool,
    ) -> Result<(), PathError> {
        self.task = None;
        let version = map.changes.version;
        self.sliced =
            Sliced { ends: [from, to], version, filter: filter.digest(), takes_any_goal, ..Sliced::default() };
        self.set_task(&filter.on(map), from, to)
    }

    /// Carries on a search, taking 1 from `budget` for each sector that it searches, or for every four that it reads from
    /// the map's tables. Returns whether `route` is filled.
    ///
    /// However it is sliced, the answer is the one that [`find`](Self::find) gives. With no search under way, this is
    /// an error.
    ///
    /// If the map or the filter has changed since the last call, it begins again. The second time, it also goes on to the end whatever
    /// the budget, so that a map which changes every frame cannot keep it from ever answering.
    pub fn resume(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        budget: &mut u32,
        route: &mut Route,
    ) -> Result<bool, PathError> {
        route.clear();
        let rules = filter.on(map);
        let Sliced { ends: [from, to], version, has_begun_again, .. } = self.sliced;
        let digest = filter.digest();
        let is_outdated = self.sliced.filter != digest;
        self.sliced.filter = digest;
        let mut allowed = *budget;
        if (is_outdated || version != map.changes.version) && self.task.is_some_and(|task| task.map == map.identity()) {
            let version = map.changes.version;
            self.sliced = Sliced { version, has_begun_again: true, spent: 0, ..self.sliced };
            self.set_task(&rules, from, to)?;
            allowed = if has_begun_again { u32::MAX } else { allowed };
        }
        let mut left = allowed;
        let outcome = self.work(&rules, &mut left, route);
        self.sliced.spent = self.sliced.spent.saturating_add(allowed - left);
        *budget = budget.saturating_sub(allowed - left);
        outcome
    }

    /// The sectors that the search under way is between. The goal's is `NONE` if it is off the map.
    pub(crate) fn end_sectors(&self) -> Option<[SectorId; 2]> {
        self.task.map(|task| [task.start.sector, task.goal.sector])
    }

    /// If it has searched in vain: some sectors, with repeats, and whether they are all that its start leads to. If not,
    /// they are all that lead to its goal.
    pub(crate) fn exhausted(&self) -> Option<(impl Iterator<Item = SectorId>, bool)> {
        self.sliced.is_exhausted.then_some(())?;
        let is_forward = self.enclosure.has_met || self.enclosure.sectors.is_empty();
        let forward = self.a_star.sectors().filter(move |_| is_forward);
        Some((forward.chain(self.enclosure.sectors.iter().copied().filter(move |_| !is_forward)), is_forward))
    }

    /// Does again the work that `sliced` stands for, which is all that is saved of a search.
    pub(crate) fn replay(&mut self, map: &Map<'_>, filter: &Filter, route: &mut Route) -> Result<(), PathError> {
        let Sliced { ends: [from, to], version, mut spent, .. } = self.sliced;
        if self.sliced.filter != filter.digest() || version != map.changes.version {
            // It is about to begin again, and only needs to be under way.
            let nowhere = SectorPoint::default();
            self.task = Some(Task {
                map: map.identity(),
                start: nowhere,
                goal: nowhere,
                method: Method::LookUp,
                is_partial: false,
            });
            return Ok(());
        }
        let rules = filter.on(map);
        self.set_task(&rules, from, to)?;
        route.clear();
        // It ends early only if a cost function has changed its mind.
        if spent > 0 && self.work(&rules, &mut spent, route)? { self.set_task(&rules, from, to) } else { Ok(()) }
    }
}
