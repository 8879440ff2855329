//! A search that is spread over frames.

use super::{Search, Task};
use crate::filter::Rules;
use crate::locate::SectorPoint;
use crate::map::Version;
use crate::{Filter, Map, PathError, Route, SectorId};

/// What it takes to begin a sliced search again, or to bring a new one to where it has got.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sliced {
    ends: [[f32; 3]; 2],
    version: Version,
    /// Whether it searches even for a goal that is known to be out of reach, to see what can be reached.
    pub takes_any_goal: bool,
    /// Whether it must begin again, though the map is the same.
    pub is_outdated: bool,
    has_begun_again: bool,
    /// The budget that it has used since it last began.
    spent: u32,
    /// Its start, once it has visited all that can be reached from there and found no way.
    pub(super) exhausted_from: Option<SectorId>,
}

crate::saved!(Sliced { ends, version, takes_any_goal, is_outdated, has_begun_again, spent, .. });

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
        self.sliced = Sliced { ends: [from, to], version: map.changes.version, takes_any_goal, ..Sliced::default() };
        self.set_task(&filter.on(map)?, from, to)
    }

    /// Carries on a search, taking 1 from `budget` for each sector that it crosses. Returns whether `route` is filled.
    ///
    /// However it is sliced, the answer is the one that [`find`](Self::find) gives. If the filter changes on the way,
    /// check the route with [`Route::is_valid`]. With no search under way, this is an error.
    ///
    /// If the map has changed since the last call, it begins again. The second time, it also goes on to the end whatever
    /// the budget, so that a map which changes every frame cannot keep it from ever answering.
    pub fn resume(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        budget: &mut u32,
        route: &mut Route,
    ) -> Result<bool, PathError> {
        route.clear();
        let rules = filter.on(map)?;
        let Sliced { ends: [from, to], version, is_outdated, has_begun_again, .. } = self.sliced;
        let mut allowed = *budget;
        if (is_outdated || version != map.changes.version) && self.task.is_some_and(|task| task.map == map.identity()) {
            let version = map.changes.version;
            self.sliced = Sliced { version, is_outdated: false, has_begun_again: true, spent: 0, ..self.sliced };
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
    pub(crate) fn exhausted(&self, rules: &Rules<'_>) -> Option<(impl Iterator<Item = SectorId>, bool)> {
        let start = self.sliced.exhausted_from?;
        let is_forward = self.enclosure.has_met || self.enclosure.sectors.is_empty();
        let forward = self.quick.sectors(rules).chain([start]).filter(move |_| is_forward);
        Some((forward.chain(self.enclosure.sectors.iter().copied().filter(move |_| !is_forward)), is_forward))
    }

    /// Does again the work that `sliced` stands for, which is all that is saved of a search.
    pub(crate) fn replay(&mut self, map: &Map<'_>, filter: &Filter, route: &mut Route) -> Result<(), PathError> {
        let Sliced { ends: [from, to], version, is_outdated, mut spent, .. } = self.sliced;
        if is_outdated || version != map.changes.version {
            // It is about to begin again, and only needs to be under way.
            let nowhere = SectorPoint::default();
            self.task =
                Some(Task { map: map.identity(), start: nowhere, goal: nowhere, method: None, is_partial: false });
            return Ok(());
        }
        let rules = filter.on(map)?;
        self.set_task(&rules, from, to)?;
        // It ends early only if a cost function has changed its mind.
        if spent > 0 && self.work(&rules, &mut spent, route)? { self.set_task(&rules, from, to) } else { Ok(()) }
    }
}
