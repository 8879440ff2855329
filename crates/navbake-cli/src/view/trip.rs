//! Answers two clicks: with a walk, or with what is in the way. Points come and go in the page's axes.

use std::error::Error;

use navbake::Question;
use navbake::internal::Standing;
use navcore::{Hint, Map, PathBuilder, PathError, PathIterator, Route, Search};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::crates::Crates;
use super::scene::{Axes, Scene};
use crate::values::Point;
use crate::why::advice_json;

/// A run, in agent heights a second.
const SPEED: f32 = 2.5;
/// The radius of curves, in agent radii.
const TURNING_RADII: f32 = 3.0;
/// Seconds between poses. The page blends between them.
const POSE_STEP: f32 = 1.0 / 30.0;
/// A walk that would need more poses than about this gets them further apart.
const MOST_POSES: f32 = 20_000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Trip {
    ends: [Point; 2],
    closed: Vec<String>,
    #[serde(default)]
    pub(super) crates: Vec<Point>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub(super) enum Answer<'m> {
    Reached {
        length: f32,
        legs: Vec<Leg<'m>>,
        step: f32,
        poses: Vec<Pose<'m>>,
    },
    Unreachable,
    /// For the start and the goal, what is wrong with it if it is not on the map.
    OffMap {
        ends: [Option<Stray>; 2],
    },
}

/// A click that is not on the map.
#[derive(Serialize)]
pub(super) struct Stray {
    text: &'static str,
    /// A seed that would put it there, in the game's axes.
    seed: Option<Point>,
    /// Whether a crate or a closed area is on it.
    covered: bool,
}

impl Stray {
    pub(super) fn of(standing: Standing) -> Option<Stray> {
        match standing {
            Standing::Baked(_) => None,
            Standing::Unreached(seed) => {
                Some(Stray { text: "is on ground that no seed reaches", seed: Some(seed), covered: false })
            }
            Standing::OutOfBounds(_) => Some(Stray { text: "is outside the bounds", seed: None, covered: false }),
            Standing::NoRoom(_) => Some(Stray { text: "is not where the agent can stand", seed: None, covered: false }),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Leg<'m> {
    motion: &'m str,
    points: Vec<Point>,
}

#[derive(Serialize)]
pub(super) struct Pose<'m> {
    position: Point,
    heading: Point,
    hint: &'m str,
}

#[derive(Serialize)]
pub(super) struct Obstacle {
    kind: &'static str,
    text: String,
    position: Point,
    /// As `navbake why --json` gives it, in the game's axes.
    advice: Option<Value>,
}

impl Trip {
    pub(super) fn walk<'m>(&self, scene: &Scene, map: &'m Map<'m>) -> Result<Answer<'m>, PathError> {
        let (filter, mut route) = (scene.filter(&self.closed)?, Route::new());
        let ends = self.ends.map(|end| scene.standing(end));
        let [from, to] = ends.map(|end| end.position());
        if let Err(error @ PathError::BadInput(_)) = map.locate(from).map(drop).and(map.locate(to)) {
            return Err(error);
        }
        if !matches!(ends, [Standing::Baked(_), Standing::Baked(_)]) {
            return Ok(Answer::OffMap { ends: ends.map(Stray::of) });
        }
        match Search::new().find(map, from, to, &filter, &mut route) {
            Ok(_) => play(scene.axes, map, route),
            Err(PathError::Unreachable) => Ok(Answer::Unreachable),
            Err(PathError::OffMap { point, .. }) => {
                let covered = |end: Point| {
                    (end == point).then_some(Stray { text: "is closed off or covered", seed: None, covered: true })
                };
                Ok(Answer::OffMap { ends: [from, to].map(covered) })
            }
            Err(other) => Err(other),
        }
    }

    /// This bakes, so it can take seconds.
    pub(super) fn obstacle(&self, scene: &Scene) -> Result<Option<Obstacle>, Box<dyn Error>> {
        let ends = self.ends.map(|end| scene.standing(end));
        let [from, to] = ends.map(|end| end.position());
        let filter = scene.filter(&self.closed)?;
        let has_way = |map: &Map<'_>| Search::new().is_reachable(map, from, to, &filter) == Ok(true);
        if matches!(ends, [Standing::Baked(_), Standing::Baked(_)]) && has_way(&scene.map) {
            let mut crates = Crates::new(scene, &[])?;
            for (count, &position) in (1..).zip(&self.crates) {
                crates.arrange(scene, &self.crates[..count])?;
                if !has_way(crates.map()) {
                    return Ok(Some(Obstacle {
                        kind: "crate",
                        text: "a crate is in the way".into(),
                        position,
                        advice: None,
                    }));
                }
            }
        }
        let question = self.closed.iter().fold(Question::new(from, to), Question::close);
        let found = navbake::why(&scene.level, &scene.settings, &scene.map, &question)?;
        Ok(found.map(|found| Obstacle {
            kind: found.kind().name(),
            text: found.to_string(),
            position: scene.axes.to_page(found.position()),
            advice: found.advice().map(advice_json),
        }))
    }
}

fn play<'m>(axes: Axes, map: &'m Map<'m>, mut route: Route) -> Result<Answer<'m>, PathError> {
    let (turning_radius, speed) = (TURNING_RADII * map.agent_radius(), SPEED * map.agent_height());
    let path = PathBuilder::new().turning_radius(turning_radius).build(map, &route)?;
    route.curve(map, turning_radius, None)?;
    let legs = route.legs(map)?;
    let length: f32 = legs.iter().map(navcore::Leg::length).sum();
    let legs: Vec<Leg<'_>> = legs
        .iter()
        .map(|leg| Leg { motion: leg.motion(), points: leg.points().iter().map(|&at| axes.to_page(at)).collect() })
        .collect();

    let step = POSE_STEP.max(length / speed / MOST_POSES);
    let mut unit = PathIterator::new(path, speed)?;
    let first = unit.pose();
    let poses = std::iter::once(first).chain(unit.every(step)?).map(|pose| Pose {
        position: axes.to_page(pose.position),
        heading: axes.up.to_y_up(pose.heading),
        hint: hint_name(map, pose.hint),
    });
    Ok(Answer::Reached { length, legs, step, poses: poses.collect() })
}

fn hint_name<'m>(map: &'m Map<'_>, hint: Hint) -> &'m str {
    match hint {
        Hint::Walk => "walk",
        Hint::Turn => "turn",
        Hint::Rise => "rise",
        Hint::Fall => "fall",
        Hint::Land => "land",
        Hint::Portal(id) => map.portal(id).map_or("portal", |portal| portal.action()),
        Hint::Custom(name) => name,
        _ => "wait",
    }
}
