//! Tests a map against its level's expectations.

use navcore::{Filter, Leg, Map, PathError, Route, Search};

use super::error::{Cause, ManifestError};
use super::expectation::{Claim, Expectation};
use super::job::Pairing;
use super::place::Place;
use super::reading::Reading;
use crate::Question;
use crate::error::Shown;

/// More traps than this are counted, not listed, so that other failures stay in sight.
const MOST_TRAPS_SHOWN: usize = 20;

/// An `Err` says how an expectation is broken.
type Verdict<T = ()> = Result<T, String>;

pub(super) struct Trial<'a, 'm> {
    pub(super) pairing: Pairing<'m>,
    pub(super) reading: &'a mut Reading<'m>,
    pub(super) map: &'a Map<'a>,
}

impl Trial<'_, '_> {
    /// Fails with every expectation that is broken.
    pub(super) fn run(mut self) -> Result<(), ManifestError> {
        let Pairing { manifest, level, agent_name, .. } = self.pairing;
        let expectations = level.expectations.iter().filter(|entry| entry.get_ref().is_for(agent_name));
        let failures = expectations.filter_map(|entry| {
            let how = self.test(entry.get_ref()).err()?;
            let title = entry.get_ref().name.as_ref().map(|name| format!("{name:?}: ")).unwrap_or_default();
            let (level, agent) = (level.name.get_ref().clone(), agent_name.to_owned());
            Some(manifest.source.fault(Some(entry.span().start), Cause::Broken { level, agent, how: title + &how }))
        });
        failures.reduce(ManifestError::and).map_or(Ok(()), Err)
    }

    fn test(&mut self, expectation: &Expectation) -> Verdict {
        let (places, max_length, must_reach) = match expectation.claim()? {
            Claim::Reaches { ends, max_length } => (ends, max_length, true),
            Claim::NeverReaches { ends } => (ends, None, false),
            Claim::NoTraps => return self.no_traps(),
        };
        let (ends, closed) = ([self.point(places[0])?, self.point(places[1])?], &expectation.close);
        let [from, to] = [0, 1].map(|end| match places[end] {
            Place::Name(name) => format!("{name:?} at {}", Shown(ends[end])),
            Place::Point(point) => Shown(*point).to_string(),
        });
        let doors = if closed.is_empty() { String::new() } else { format!(" with {} closed", closed.join(", ")) };
        let mut route = self.route(ends, closed, max_length.is_some())?;
        if !must_reach && route.is_none() && self.map.locate(ends[1]).is_err() {
            let ground = self.ground_at(ends[1], &to)?;
            route = self.route([ends[0], ground], closed, false)?;
        }
        match (route, must_reach) {
            (None, false) => Ok(()),
            (None, true) => Err(format!("{from} does not reach {to}{doors}{}", self.obstacle(ends, closed))),
            (Some(route), false) => {
                Err(format!("{from} reaches {to}{doors}, but never should\n  {}", self.way(&route)))
            }
            (Some(route), true) => match (self.length(&route)?, max_length) {
                (length, Some(most)) if length > most => Err(format!(
                    "the way from {from} to {to}{doors} is {length:.2} long; max_length is {most}\n  {}",
                    self.way(&route)
                )),
                _ => Ok(()),
            },
        }
    }

    fn point(&mut self, place: &Place) -> Verdict<[f32; 3]> {
        if let Place::Point(point) = place {
            return Ok(*point);
        }
        let (level, _) = self.reading.get().map_err(|error| error.to_string())?;
        let settings = self.pairing.level.bare_settings(self.pairing.agent.agent());
        place.point(level, &settings).map_err(|error| error.to_string())
    }

    /// The level's ground at a goal that is off the map. With none there, a slip in the goal would pass for ever.
    ///
    /// Any of the manifest's agents may stand on it, since a place can be out of one agent's reach by being too small.
    fn ground_at(&mut self, goal: [f32; 3], shown: &str) -> Verdict<[f32; 3]> {
        let (level, _) = self.reading.get().map_err(|error| error.to_string())?;
        let mut pairings = std::iter::once(self.pairing).chain(self.pairing.manifest.pairings(self.pairing.level));
        let ground = pairings.find_map(|it| level.ground_at(goal, &it.level.bare_settings(it.agent.agent())));
        ground.ok_or_else(|| {
            let way_out = "put it on the ground that must stay out of reach";
            format!("the goal {shown} is not on ground that an agent can stand on, so it tests nothing\n  {way_out}")
        })
    }

    /// A goal off the map is not reached, since only what is reached is baked. A start off the map tests nothing.
    fn route(&mut self, [from, to]: [[f32; 3]; 2], closed: &[String], is_exact: bool) -> Verdict<Option<Route>> {
        let (mut filter, mut route) = (Filter::new(), Route::new());
        for name in closed {
            filter.close(self.map, name).map_err(|error| format!("cannot close a door: {error}"))?;
        }
        match Search::new().set_exact(is_exact).find(self.map, from, to, &filter, &mut route) {
            Ok(()) => Ok(Some(route)),
            Err(PathError::OffMap { point, .. }) if point == from => {
                Err(format!("the start {} is off the map\n  {}", Shown(from), self.cut_off(from)))
            }
            Err(PathError::Unreachable | PathError::OffMap { .. }) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    /// Why a start was not baked. A change that breaks a level often parts it from the seed, and not just from the goal.
    fn cut_off(&mut self, start: [f32; 3]) -> String {
        let seed = self.reading.get().ok().and_then(|(level, _)| {
            let settings = self.pairing.settings(level).ok()?;
            level.ground_at(start, &settings).and(settings.seeds.first().copied())
        });
        match seed {
            Some(seed) => format!("the seed {} does not reach it{}", Shown(seed), self.obstacle([seed, start], &[])),
            None => "put it on open ground that a seed reaches, or make it a seed".into(),
        }
    }

    /// Along the ground and the arcs, as `navbake path` measures it.
    fn length(&self, route: &Route) -> Verdict<f32> {
        let legs = route.legs(self.map).map_err(|error| error.to_string())?;
        Ok(legs.iter().map(Leg::length).sum())
    }

    /// Where a route goes. A leak is most often a leap, so those are named.
    fn way(&self, route: &Route) -> String {
        let legs = route.legs(self.map).unwrap_or_default();
        let leaps = legs.iter().filter(|leg| leg.portal().is_some());
        let leaps: Vec<_> = leaps.map(|leg| format!("{} at {}", leg.motion(), Shown(leg.points()[0]))).collect();
        match route.corners().nth(route.corners().len() / 2) {
            _ if !leaps.is_empty() => format!("it goes by {}", leaps.join(", ")),
            Some(corner) if route.corners().len() > 2 => format!("it is a walk, by way of {}", Shown(corner)),
            _ => "it is a straight walk".into(),
        }
    }

    /// A further line that says what is in the way, if that can be found.
    fn obstacle(&mut self, ends: [[f32; 3]; 2], closed: &[String]) -> String {
        let question = closed.iter().fold(Question::new(ends[0], ends[1]), Question::close);
        let found = self.reading.get().ok().and_then(|(level, _)| {
            crate::why(level, &self.pairing.settings(level).ok()?, self.map, &question).ok().flatten()
        });
        found.map(|obstacle| format!("\n  {obstacle}")).unwrap_or_default()
    }

    fn no_traps(&mut self) -> Verdict {
        let Pairing { level, agent, .. } = self.pairing;
        let mut settings = level.bare_settings(agent.agent());
        for seed in &level.seeds {
            settings = settings.seed(self.point(seed.get_ref())?);
        }
        let traps = crate::traps(self.map, &settings);
        if traps.is_empty() {
            return Ok(());
        }
        let mut lines = vec!["some ground can be entered but never left".to_owned()];
        let shown = traps.iter().take(MOST_TRAPS_SHOWN);
        lines.extend(shown.map(|trap| format!("a trap of area {:.1} at {}", trap.area(), Shown(trap.position()))));
        if traps.len() > MOST_TRAPS_SHOWN {
            lines.push(format!("and {} smaller traps", traps.len() - MOST_TRAPS_SHOWN));
        }
        lines.push("add a way out, cover it with an unwalkable area, or put a seed in it if it is meant".into());
        Err(lines.join("\n  "))
    }
}
