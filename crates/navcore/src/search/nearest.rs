//! The nearest of many goals.

use super::estimate::Estimate;
use super::{Search, Task, open_place};
use crate::filter::Rules;
use crate::locate::SectorPoint;
use crate::{Filter, Map, PathError, Route, SectorId};

impl Search {
    /// Finds the way to whichever goal costs least to reach, and returns that goal's place in the list.
    ///
    /// Goals that are off the map or unreachable are passed over. If all are, the error is
    /// [`Unreachable`](PathError::Unreachable). So are those that need a chunk to be loaded, but then the error says so.
    pub fn find_nearest(
        &mut self,
        map: &Map<'_>,
        from: [f32; 3],
        goals: &[[f32; 3]],
        filter: &Filter,
        route: &mut Route,
    ) -> Result<usize, PathError> {
        route.clear();
        let rules = filter.on(map);
        let start = open_place(&rules, from)?;
        self.goals.clear();
        let mut refusal = PathError::Unreachable;
        for (index, &goal) in goals.iter().enumerate() {
            match open_place(&rules, goal) {
                Ok(goal) if rules.tables.leads(start.sector, goal.sector) => {
                    self.goals.push((Estimate::new(&rules, goal.at, true).from(start.at), index, goal));
                }
                Err(error @ PathError::BadInput(_)) => return Err(error),
                Err(error @ PathError::NotLoaded(_)) => refusal = error,
                _ => {}
            }
        }
        let (index, goal) = self.cheapest_goal(&rules, start, refusal, &mut { u32::MAX })?;
        self.start_task(
            &rules,
            Task { map: map.identity(), start, goal, method: self.first_method(), is_partial: false },
        );
        self.work(&rules, &mut { u32::MAX }, route).map(|_| index)
    }

    /// The one of `self.goals` that costs least to reach, with its number. `refusal` is the error if there is none.
    pub(super) fn cheapest_goal(
        &mut self,
        rules: &Rules<'_>,
        start: SectorPoint,
        mut refusal: PathError,
        budget: &mut u32,
    ) -> Result<(usize, SectorPoint), PathError> {
        self.shortest.clear();
        // The likeliest goes first, since the best cost so far cuts every later search short, or spares it.
        let mut best = (f32::INFINITY, None);
        while let Some(next) = (0..self.goals.len()).min_by(|&a, &b| self.goals[a].0.total_cmp(&self.goals[b].0)) {
            let (_, index, goal) = self.goals.swap_remove(next);
            match self.cost_between(rules, [start, goal], best.0, budget) {
                Some(cost) => best = (cost, Some((index, goal))),
                None if best.1.is_none() => {
                    self.look_beyond(rules, goal);
                    refusal = self.ahead.first().map_or(refusal, |&chunk| PathError::NotLoaded(chunk));
                    let is_visited = |sector: SectorId| self.a_star.sectors().any(|other| other == sector);
                    // A goal that it has not visited may still lie beyond ground that is not loaded.
                    let is_settled = rules.map.changes.unloaded == 0 || refusal != PathError::Unreachable;
                    self.goals.retain(|(_, _, goal)| !is_settled || is_visited(goal.sector));
                }
                None => {}
            }
            self.goals.retain(|&(least, ..)| least < best.0);
        }
        best.1.ok_or(refusal)
    }
}
