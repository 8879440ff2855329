//! Says why two places do not connect.
//!
//! It bakes again with each of the agent's limits eased in turn. Where that opens a way, the obstacle is where the way
//! leaves the ground that was reachable, and its size is the value at which a small bake round it first lets the agent by.

mod inquiry;
mod limit;
mod obstacle;

use navcore::format::WALK;
use navcore::{Map, Route};

use inquiry::{Breach, Inquiry};
use limit::Limit;
pub use obstacle::{Obstacle, ObstacleKind};

use crate::{Agent, BakeError, Level, Settings};

/// A limit's range is halved this many times over the whole level, to find the way that needs it eased least.
const WIDE_HALVINGS: usize = 4;
/// And this many times round one obstacle, to measure it.
const CLOSE_HALVINGS: usize = 12;

/// What to ask [`why`]: two places, in the game's axes and units, and what to keep out of on the way.
///
/// ```
/// let question = navbake::Question::new([2.0, 0.0, 3.0], [8.0, 12.0, 3.0]).close("gate");
/// ```
#[derive(Clone, Debug)]
pub struct Question {
    ends: [[f32; 3]; 2],
    closed: Vec<String>,
}

impl Question {
    /// Why does no way lead from one place to another, with everything open?
    pub fn new(from: [f32; 3], to: [f32; 3]) -> Self {
        Self { ends: [from, to], closed: Vec::new() }
    }

    /// Keeps out of a named area or portal, and any others closed in the same way.
    #[must_use]
    pub fn close(mut self, name: impl Into<String>) -> Self {
        self.closed.push(name.into());
        self
    }
}

/// The most likely reason that no way leads between the places of a question, or `None` if one does.
///
/// `map` is the level as baked with `settings`. It bakes the level again 10 to 30 times. Where several obstacles are in
/// the way, it names the first.
///
/// # Errors
/// If the start has no ground that the agent can stand on, or a name to close is not in the map.
pub fn why(
    level: &Level,
    settings: &Settings,
    map: &Map<'_>,
    question: &Question,
) -> Result<Option<Obstacle>, BakeError> {
    let (ends, closed) = (question.ends, &question.closed);
    settings.check_up_axis(level)?;
    ends.into_iter().try_for_each(|end| BakeError::check_point("the place", end))?;
    let inquiry = Inquiry::new(level, settings, map, ends, closed)?;
    if inquiry.route(map, ends, true).is_some() {
        return Ok(None);
    }
    if let Some(obstacle) = inquiry.route(map, ends, false).and_then(|route| closed_door(map, &route, closed)) {
        return Ok(Some(obstacle));
    }
    let (own, agent) = (inquiry.own_map()?, &settings.agent);
    if let Some(obstacle) = inquiry.unwalkable_area() {
        return Ok(Some(obstacle));
    }
    let mut found = Vec::new();
    for limit in Limit::ALL {
        let eased = |value: f32| inquiry.way(limit.set(agent.clone(), value), ends, None);
        let Some((value, way)) = least_eased(limit.range(agent), WIDE_HALVINGS, eased) else { continue };
        let breach = inquiry.breach(&own, &way);
        found.push((limit, measure(&inquiry, limit, &breach, agent).unwrap_or(value), breach.position));
    }
    if found.is_empty() {
        let able = Limit::ALL.into_iter().fold(agent.clone(), |able, limit| {
            let able = limit.set(able, limit.range(agent)[1]);
            Agent { step: able.step.min(0.85 * able.height), ..able }
        });
        // No one limit opens the whole way, so look at the first obstacle on a way that all of them together open.
        if let Some(breach) = inquiry.way(able, ends, None).map(|way| inquiry.breach(&own, &way)) {
            let sized = |limit: Limit| Some((limit, measure(&inquiry, limit, &breach, agent)?, breach.position));
            found.extend(Limit::ALL.into_iter().filter_map(sized));
        }
    }
    // What is no wider than a crack is no gap: being able to jump at all got the agent past something else.
    found.retain(|&(limit, value, _)| limit != Limit::JumpDistance || value > agent.radius / 2.0);
    let likeliest = found.into_iter().min_by(|a, b| a.0.excess(agent, a.1).total_cmp(&b.0.excess(agent, b.1)));
    Ok(Some(match likeliest {
        Some((limit, value, position)) => {
            Obstacle { kind: limit.kind(), name: None, position, sizes: Some([value, limit.range(agent)[0]]) }
        }
        None => {
            Obstacle { kind: ObstacleKind::Sealed, name: None, position: inquiry.nearest_approach(&own), sizes: None }
        }
    }))
}

/// The first closed thing on a route that was found with everything open.
fn closed_door(map: &Map<'_>, route: &Route, closed: &[String]) -> Option<Obstacle> {
    let door = |name: &str, position: [f32; 3]| {
        closed.iter().any(|other| other == name).then(|| Obstacle {
            kind: ObstacleKind::Closed,
            name: Some(name.into()),
            position,
            sizes: None,
        })
    };
    let start =
        map.sector(route.sectors().next()?)?.named_areas().find_map(|area| door(area.name(), route.corners().next()?));
    let on_the_way = route.portals().zip(route.sectors().skip(1)).find_map(|(portal, beyond)| {
        let (portal, beyond) = (map.portal(portal)?, map.sector(beyond)?);
        portal
            .name()
            .into_iter()
            .chain(beyond.named_areas().map(|area| area.name()))
            .find_map(|name| door(name, portal.crossing(0.5)[0]))
    });
    // What is left is an area that only a jump passes through.
    let in_the_air = || {
        let is_shut_by =
            |name: &&String| navcore::Filter::new().close(map, name).is_ok_and(|filter| !route.is_valid(map, filter));
        let jump = route.portals().filter_map(|portal| map.portal(portal)).find(|portal| portal.action() != WALK)?;
        door(closed.iter().find(is_shut_by)?, jump.crossing(0.5)[0])
    };
    start.or(on_the_way).or_else(in_the_air)
}

/// The value nearest to the first of a range at which `attempt` succeeds, and what it gives there.
fn least_eased<T>(
    [mut fails, mut passes]: [f32; 2],
    halvings: usize,
    attempt: impl Fn(f32) -> Option<T>,
) -> Option<(f32, T)> {
    let mut outcome = (fails != passes).then(|| attempt(passes)).flatten()?;
    for _ in 0..halvings {
        let middle = (fails + passes) / 2.0;
        match attempt(middle) {
            Some(better) => (passes, outcome) = (middle, better),
            None => fails = middle,
        }
    }
    Some((passes, outcome))
}

/// The value of a limit that just lets the agent through a breach, if that limit is what stops it there.
fn measure(inquiry: &Inquiry<'_>, limit: Limit, breach: &Breach, agent: &Agent) -> Option<f32> {
    let eased = |value: f32| inquiry.way(limit.set(agent.clone(), value), breach.ends, Some(breach.bounds));
    let range = limit.range(agent);
    let (value, _) = eased(range[0]).is_none().then(|| least_eased(range, CLOSE_HALVINGS, eased)).flatten()?;
    // The baker passes what is a hair beyond a limit, and refuses a passage with no more than a hair to spare.
    let hair = agent.radius
        * match limit {
            Limit::Step => crate::checker::STEP_SLACK,
            Limit::JumpHeight | Limit::JumpDistance | Limit::Drop => crate::jumps::SLACK,
            Limit::Width => 0.03,
            Limit::Height | Limit::Slope => 0.0,
        };
    Some(value + hair)
}
