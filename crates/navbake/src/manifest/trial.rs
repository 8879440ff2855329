//! Tests a map against its level's expectations.

use navcore::{Filter, Leg, Location, Map, PathError, Route, Search};

use super::expectation::{Claim, Expectation};
use super::job::Pairing;
use super::place::Place;
use super::vacuity::Vacuity;
use crate::diagnosis::standing::Standing;
use crate::diagnosis::why::Inquiry;
use crate::error::Shown;
use crate::{Level, Question, Settings, Warning};

/// More traps than this are counted, not listed, so that other failures stay in sight.
const MOST_TRAPS_SHOWN: usize = 20;

/// What is wrong with one expectation.
pub(super) struct Remark {
    /// Where the expectation starts in the manifest's text.
    pub(super) offset: usize,
    /// Otherwise it holds, but may be testing nothing.
    pub(super) is_broken: bool,
    pub(super) words: Warning,
}

/// An `Err` says how an expectation is broken.
pub(super) type Verdict<T = ()> = Result<T, Warning>;

pub(super) struct Trial<'a> {
    pairing: Pairing<'a>,
    level: &'a Level,
    settings: &'a Settings,
    map: &'a Map<'a>,
    /// The failures share it, and so the work of explaining them.
    inquiry: Inquiry<'a>,
}

/// One end of an expectation.
pub(super) struct End<'e> {
    pub(super) place: &'e Place,
    pub(super) point: [f32; 3],
    pub(super) standing: Standing,
    pub(super) shown: String,
}

impl<'a> Trial<'a> {
    pub(super) fn new(pairing: Pairing<'a>, level: &'a Level, settings: &'a Settings, map: &'a Map<'a>) -> Self {
        Self { pairing, level, settings, map, inquiry: Inquiry::new(level, settings, map) }
    }

    pub(super) fn run(mut self) -> Vec<Remark> {
        let remarks = self.pairing.expectations().filter_map(|entry| {
            let outcome = self.test(entry.get_ref());
            let is_broken = outcome.is_err();
            let mut words = outcome.unwrap_or_else(Some)?;
            entry.get_ref().name.iter().for_each(|name| words.message.insert_str(0, &format!("{name:?}: ")));
            Some(Remark { offset: entry.span().start, is_broken, words })
        });
        remarks.collect()
    }

    /// An expectation that holds may still give a warning.
    fn test(&mut self, expectation: &Expectation) -> Verdict<Option<Warning>> {
        let (places, max_length, must_reach) = match expectation.claim().map_err(plain)? {
            Claim::Reaches { ends, max_length } => (ends, max_length, true),
            Claim::NeverReaches { ends } => (ends, None, false),
            Claim::NoTraps => return self.no_traps().map(|()| None),
        };
        let (from, to, closed) = (self.end(places[0])?, self.end(places[1])?, &expectation.close);
        let filter = self.closing(closed)?;
        let Standing::Baked(start) = from.standing else { return Err(self.cut_off(&from)) };
        let goal = match to.standing {
            Standing::Baked(goal) => Some(goal),
            // An agent that gets beside a place with no room on it has reached it, as far as a game can tell.
            Standing::NoRoom(_) if !must_reach && !self.anyone_stands_at(&to) => self.map.locate(to.point).ok(),
            _ => None,
        };
        let route = goal.map_or(Ok(None), |goal| self.route([start, goal], &filter, max_length.is_some()))?;
        let doors = if closed.is_empty() { String::new() } else { format!(" with {} closed", closed.join(", ")) };
        let (from_shown, to_shown) = (&from.shown, &to.shown);
        let vacuity =
            Vacuity { level: self.level, settings: self.settings, map: self.map, start, closed, filter: &filter };
        match (route, must_reach) {
            (None, true) => {
                let words = format!("{from_shown} does not reach {to_shown}{doors}");
                Err(self.explained(words, [from.point, to.point], closed))
            }
            (Some(route), false) => {
                let (way, at) = self.way(&route);
                Err(Warning::new(format!("{from_shown} reaches {to_shown}{doors}, but never should\n  {way}")).at(at))
            }
            (None, false) if !self.anyone_stands_at(&to) => Err(Warning::new(format!(
                "the goal {to_shown} is not on ground that an agent can stand on, so it tests nothing\n  \
                 put it on the ground that must stay out of reach"
            ))
            .at(to.point)),
            (None, false) => vacuity.of_never_reaches(&to),
            (Some(route), true) => match (self.length(&route)?, max_length) {
                (length, Some(most)) if length > most => {
                    let (way, at) = self.way(&route);
                    let trip = format!("the way from {from_shown} to {to_shown}{doors}");
                    Err(Warning::new(format!("{trip} is {length:.2} long; max_length is {most}\n  {way}")).at(at))
                }
                _ => vacuity.of_closing(&to),
            },
        }
    }

    fn end<'e>(&self, place: &'e Place) -> Verdict<End<'e>> {
        let point = place.point(self.level, self.settings).map_err(plain)?;
        let shown = match place {
            Place::Name(name) => format!("{name:?} at {}", Shown(point)),
            Place::Point(_) => Shown(point).to_string(),
        };
        Ok(End { place, point, standing: Standing::of(point, self.level, self.settings, self.map), shown })
    }

    /// Any of the manifest's agents will do, since a place can be out of one agent's reach by being too small for it.
    fn anyone_stands_at(&self, end: &End<'_>) -> bool {
        let Pairing { manifest, level, .. } = self.pairing;
        let has_room = |standing: Standing| !matches!(standing, Standing::NoRoom(_));
        let mut others = manifest.pairings(level).map(|it| level.bare_settings(it.agent.agent()));
        has_room(end.standing)
            || others.any(|other| {
                other.agent.validate().is_ok()
                    && matches!(
                        Standing::of(end.point, self.level, &other, self.map),
                        Standing::Unreached(_) | Standing::OutOfBounds(_)
                    )
            })
    }

    fn closing(&self, closed: &[String]) -> Verdict<Filter> {
        let mut filter = Filter::new();
        // `max_length` is about the shortest way, whatever the ground costs.
        for area in self.map.areas() {
            filter.set_cost(self.map, area.name(), 1.0).map_err(plain)?;
        }
        for name in closed {
            filter.close(self.map, name).map_err(|error| plain(format!("cannot close a door: {error}")))?;
        }
        Ok(filter)
    }

    fn route(&self, ends: [Location; 2], filter: &Filter, is_exact: bool) -> Verdict<Option<Route>> {
        let ([from, to], mut route) = (ends.map(|end| end.position()), Route::new());
        match Search::new().set_exact(is_exact).find(self.map, from, to, filter, &mut route) {
            Ok(()) => Ok(Some(route)),
            Err(PathError::Unreachable | PathError::OffMap { .. }) => Ok(None),
            Err(error) => Err(plain(error)),
        }
    }

    /// Why a start was not baked. A change that breaks a level often parts it from the seed, and not just from the goal.
    fn cut_off(&mut self, start: &End<'_>) -> Warning {
        let words = format!("the start {} is off the map", Shown(start.point));
        match self.settings.seeds.first().filter(|_| !matches!(start.standing, Standing::NoRoom(_))) {
            Some(&seed) => self.explained(
                format!("{words}\n  the seed {} does not reach it", Shown(seed)),
                [seed, start.point],
                &[],
            ),
            None => plain(words + "\n  put it on open ground that a seed reaches, or make it a seed").at(start.point),
        }
    }

    /// Along the ground and the arcs, as `navbake path` measures it.
    fn length(&self, route: &Route) -> Verdict<f32> {
        Ok(route.legs(self.map).map_err(plain)?.iter().map(Leg::length).sum())
    }

    /// Where a route goes, and a place on it. A leak is most often a leap, so those are named.
    fn way(&self, route: &Route) -> (String, Option<[f32; 3]>) {
        let legs = route.legs(self.map).unwrap_or_default();
        let leaps: Vec<_> = legs.iter().filter(|leg| leg.portal().is_some()).collect();
        let names: Vec<_> = leaps.iter().map(|leg| format!("{} at {}", leg.motion(), Shown(leg.points()[0]))).collect();
        match (leaps.first(), route.corners().nth(route.corners().len() / 2)) {
            (Some(first), _) => (format!("it goes by {}", names.join(", ")), Some(first.points()[0])),
            (_, Some(corner)) if route.corners().len() > 2 => {
                (format!("it is a walk, by way of {}", Shown(corner)), Some(corner))
            }
            (_, end) => ("it is a straight walk".into(), end),
        }
    }

    /// Adds a line that says what is in the way.
    fn explained(&mut self, words: String, [from, to]: [[f32; 3]; 2], closed: &[String]) -> Warning {
        match self.inquiry.ask(&closed.iter().fold(Question::new(from, to), Question::close)) {
            Ok(Some(obstacle)) => Warning::new(format!("{words}\n  {obstacle}")).at(obstacle.position()),
            _ => Warning::new(words).at(to),
        }
    }

    fn no_traps(&self) -> Verdict {
        let traps = crate::traps(self.map, self.settings);
        let Some(largest) = traps.first() else { return Ok(()) };
        let mut lines = vec!["some ground can be entered but never left".to_owned()];
        let shown = traps.iter().take(MOST_TRAPS_SHOWN);
        lines.extend(shown.map(|trap| format!("a trap of area {:.1} at {}", trap.area(), Shown(trap.position()))));
        if traps.len() > MOST_TRAPS_SHOWN {
            lines.push(format!("and {} smaller traps", traps.len() - MOST_TRAPS_SHOWN));
        }
        lines.push("add a way out, cover it with an unwalkable area, or put a seed in it if it is meant".into());
        Err(Warning::new(lines.join("\n  ")).at(largest.position()))
    }
}

fn plain(words: impl ToString) -> Warning {
    Warning::new(words.to_string())
}
