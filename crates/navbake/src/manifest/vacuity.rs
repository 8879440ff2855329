//! Finds an expectation that holds only because it tests nothing.
//!
//! That is a failure where nobody could have meant it, and otherwise a warning.

use navcore::{Filter, Location, Map, Search};
use rapier3d::parry::math::Vec3;

use super::place::Place;
use super::trial::{End, Verdict};
use crate::diagnosis::doors::is_afloat;
use crate::diagnosis::gauge::Gauge;
use crate::diagnosis::standing::Standing;
use crate::error::Shown;
use crate::{Body, Level, Settings, Warning};

/// The ground beside a prop is tried at this many places along each side.
const PLACES_ALONG: u8 = 5;

pub(super) struct Vacuity<'a> {
    pub(super) level: &'a Level,
    pub(super) settings: &'a Settings,
    pub(super) map: &'a Map<'a>,
    pub(super) start: Location,
    pub(super) closed: &'a [String],
    pub(super) filter: &'a Filter,
}

impl Vacuity<'_> {
    /// For a goal that is not reached.
    pub(super) fn of_never_reaches(&self, goal: &End<'_>) -> Verdict<Option<Warning>> {
        if let Some(name) = self.closed_at(&self.start) {
            let words = format!("the start is inside {name:?}, which is closed, so it tests nothing");
            return Err(Warning::new(words + "\n  start outside what is closed").at(self.start.position()));
        }
        let shown = &goal.shown;
        let doubt = match goal.standing {
            Standing::OutOfBounds(_) => {
                Some(format!("the goal {shown} is outside the bounds, so nothing can reach it"))
            }
            Standing::Baked(at) if self.closed_at(&at).is_some() => {
                Some(format!("the goal {shown} is inside what is closed, so nothing can reach it"))
            }
            _ => self.beside_prop(goal).map(|at| {
                format!(
                    "the agent cannot get onto {shown}, but walks right up to it at {}; to keep it away, give a point \
                     on the floor",
                    Shown(at)
                )
            }),
        };
        Ok(self.of_closing(goal)?.or(doubt.map(|words| Warning::new(words).at(goal.point))))
    }

    /// An area with no ground does something only if a leap passes through it.
    pub(super) fn of_closing(&self, goal: &End<'_>) -> Verdict<Option<Warning>> {
        let closed = self.settings.areas.iter().filter(|area| self.closed.contains(&area.name));
        let has_ground = |name: &str| self.map.sectors().any(|sector| sector.named_areas().any(|it| it.name() == name));
        let mut doubt = None;
        for area in closed.filter(|area| !has_ground(&area.name) && !self.is_flown_through(&area.name, goal)) {
            let words = format!("closing {:?} tests nothing, since it touches no ground", area.name);
            if is_afloat(area, self.level, self.settings) {
                return Err(Warning::new(words + "\n  extend its box below the floor").at(area.centre()));
            }
            doubt.get_or_insert(Warning::new(words + " that the agent reaches").at(area.centre()));
        }
        Ok(doubt)
    }

    fn is_flown_through(&self, name: &str, goal: &End<'_>) -> bool {
        let Standing::Baked(goal) = goal.standing else { return false };
        let open = self.map.route(self.start.position(), goal.position());
        open.is_ok_and(|route| {
            Filter::new().close(self.map, name).is_ok_and(|filter| !route.is_valid(self.map, filter))
        })
    }

    fn closed_at(&self, place: &Location) -> Option<&str> {
        let mut names = self.map.sector(place.sector())?.named_areas().map(|area| area.name());
        names.find(|name| self.closed.iter().any(|closed| closed == name))
    }

    /// If the goal names something that is no taller than the agent: ground that it reaches within arm's length of it.
    fn beside_prop(&self, goal: &End<'_>) -> Option<[f32; 3]> {
        let Place::Name(name) = goal.place else { return None };
        let (gauge, body) = (Gauge::new(self.level, self.settings.up), Body::new(self.settings));
        let [a, b] = self.level.objects_named(name).next()?.bounds.map(|corner| gauge.upright(corner));
        let (low, high) = (a.min(b), a.max(b));
        let shares = || (0..PLACES_ALONG).map(|place| f32::from(place) / f32::from(PLACES_ALONG - 1));
        let round = shares().flat_map(|share| [[share, 0.0], [share, 1.0], [0.0, share], [1.0, share]]);
        round.map(|[x, z]| low + (high - low) * Vec3::new(x, 0.0, z)).find_map(|foot| {
            let near = self.map.locate_within(gauge.in_game(foot), body.snap() + body.radius).ok()?.position();
            let (feet, knees) = (gauge.upright(near), Vec3::Y * body.step);
            let is_low = gauge.upright(goal.point).y - feet.y <= body.height && (foot.y - feet.y).abs() <= body.step;
            let is_in_sight = gauge.is_clear(feet + knees, feet.lerp(foot, 0.9) + knees);
            let is_reached = || Search::new().is_reachable(self.map, self.start.position(), near, self.filter);
            (is_low && is_in_sight && is_reached() == Ok(true)).then_some(near)
        })
    }
}
