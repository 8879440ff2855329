//! Tells A* how far the goal is: by the map's tables where they hold, and otherwise as the crow flies.

use super::a_star::Crossing;
use super::additions::Additions;
use super::estimate::Estimate;
use super::look_up::SHORT_SPACINGS;
use crate::filter::Rules;
use crate::format::Table;
use crate::geometry::{Vec2, greater, lesser, sqrt};
use crate::locate::SectorPoint;
use crate::map::Link;
use crate::search_tables::{Contents, Goal, Place, Scratch};
use crate::{PortalId, SectorId};

/// On a trip that is at most this many times the straight line, the tables would tell little that is worth reading them.
const NEARLY_STRAIGHT: f32 = 1.05;
/// Where ground may be costly, a way is not pulled taut afterwards. So the tables' error shows on trips of up to this many
/// of their spacings.
const SHORT_AMONG_AREAS: f32 = 8.0;
/// Landmarks tell less than the true distance. With this heuristic weight, a search is three times as quick as with the
/// usual one, and its route is 1 to 3% longer.
const LANDMARK_HASTE: f32 = 0.15;

#[derive(Clone, Debug, Default)]
pub(super) struct Guide {
    pub estimate: Estimate,
    source: Source,
    goal: Goal,
    /// Half the spacing of the tables' points.
    leeway: f32,
}

#[derive(Clone, Copy, Debug, Default)]
enum Source {
    #[default]
    CrowFlight,
    /// With the most that [`Additions`] may save.
    Labels { gain: f32 },
    /// With a border of the goal's sector, and how far its middle is from the goal plus the most that additions may save.
    Landmarks { portal: PortalId, slack: f32 },
}

/// A point to head for, and the least distance from there to the goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heading {
    pub toward: Vec2,
    rest: f32,
}

impl Guide {
    /// Gets ready for one trip.
    pub(super) fn aim(
        &mut self,
        rules: &Rules<'_>,
        ends: [SectorPoint; 2],
        additions: &mut Additions,
        scratch: &mut Scratch,
    ) {
        self.estimate = Estimate::new(rules, ends[1].at, true);
        let known = rules.map.search_tables.as_ref().filter(|_| ends[1].sector != SectorId::NONE);
        let source = known.and_then(|known| match known.0.labels {
            Some(_) => self.aim_labels(rules, &known.0, ends, additions, scratch),
            None => aim_landmarks(rules, &known.0, ends, additions),
        });
        self.source = source.unwrap_or_default();
        if matches!(self.source, Source::Landmarks { .. }) {
            self.estimate.haste = LANDMARK_HASTE;
        }
    }

    /// Makes every guess 0, for a search that has no goal.
    pub(super) fn aim_nowhere(&mut self) {
        self.estimate = Estimate::default();
        self.source = Source::CrowFlight;
    }

    fn aim_labels(
        &mut self,
        rules: &Rules<'_>,
        known: &Contents,
        ends: [SectorPoint; 2],
        additions: &mut Additions,
        scratch: &mut Scratch,
    ) -> Option<Source> {
        let labels = known.labels.as_ref()?;
        let place =
            |end: SectorPoint| Some(Place { sector: rules.tables.known_as(&known.source, end.sector)?, at: end.at });
        let places = [place(ends[0])?, place(ends[1])?];
        let distance = labels.distance(places, scratch);
        // The way that is found may be longer than that by any amount, and so may pass additions that are further off.
        let gain = additions.gain(rules, ends, distance, f32::INFINITY);
        let has_areas = !rules.tables.bytes(Table::Names).is_empty();
        let is_short = distance < if has_areas { SHORT_AMONG_AREAS } else { SHORT_SPACINGS } * labels.spacing;
        let is_nearly_straight = (1.0..NEARLY_STRAIGHT).contains(&(distance / ends[0].at.distance(ends[1].at)));
        if is_short || is_nearly_straight || distance == f32::INFINITY || gain >= distance {
            return None;
        }
        labels.aim(places[1], &mut self.goal);
        self.leeway = labels.spacing / 2.0;
        Some(Source::Labels { gain })
    }

    /// Where a way should head that has its last corner at a point, and goes on through a portal.
    #[inline(always)]
    pub(super) fn heading(&mut self, rules: &Rules<'_>, corner: Vec2, crossing: &Crossing) -> Heading {
        match (self.source, &rules.map.search_tables) {
            (Source::CrowFlight, _) | (_, None) => Heading { toward: self.estimate.goal, rest: 0.0 },
            (_, Some(known)) => self.heading_by_tables(rules, &known.0, corner, crossing),
        }
    }

    fn heading_by_tables(&mut self, rules: &Rules<'_>, known: &Contents, corner: Vec2, crossing: &Crossing) -> Heading {
        let straight = Heading { toward: self.estimate.goal, rest: 0.0 };
        let portal = crossing.link.portal();
        match (self.source, &known.labels, &known.landmarks) {
            (Source::Labels { gain }, Some(labels), _) => {
                let known_as = |sector: SectorId| rules.tables.known_as(&known.source, sector);
                let Some(beyond) = known_as(crossing.beyond) else { return straight };
                let left = known_as(crossing.leaves).filter(|&left| left != beyond && crossing.leap_cost.is_none());
                let on_portal = left.and_then(|left| labels.exit_into([left, beyond], corner, &mut self.goal));
                let (toward, rest) =
                    on_portal.unwrap_or_else(|| labels.exit_toward(beyond, crossing.exit.at(0.5), &mut self.goal));
                // Ground from which the tables know no way is tried last. It is never ruled out.
                Heading { toward, rest: lesser(rest, known.source.dearest_leap) - gain }
            }
            (Source::Landmarks { portal: last, slack }, _, Some(landmarks)) => {
                let border = rules.tables.border(Link(2 * portal.0));
                let Some((span, _)) = border.filter(|_| rules.tables.has_same_portal(&known.source, portal)) else {
                    return straight;
                };
                let bound = landmarks.bound([portal.0, last.0]).unwrap_or(0.0) - slack - span.vector().length() / 2.0;
                Heading { rest: greater(bound - span.at(0.5).distance(straight.toward), 0.0), ..straight }
            }
            _ => straight,
        }
    }

    /// What is left to pay from a point, at a guess.
    #[inline(always)]
    pub(super) fn cost_from(&self, at: Vec2, heading: Heading) -> f32 {
        let direct = self.estimate.from(at);
        if heading.rest == 0.0 {
            return direct;
        }
        // A way may pass beside the point that it heads for, between that and the next.
        let walk = sqrt(greater((heading.toward - at).length_squared() - self.leeway * self.leeway, 0.0));
        greater((walk + heading.rest) * self.estimate.rate, direct)
    }
}

fn aim_landmarks(
    rules: &Rules<'_>,
    known: &Contents,
    ends: [SectorPoint; 2],
    additions: &mut Additions,
) -> Option<Source> {
    let tables = &rules.tables;
    known.landmarks.as_ref()?;
    let mut borders = tables.borders_of(ends[1].sector);
    let (link, span, _) = borders.find(|(link, ..)| tables.has_same_portal(&known.source, link.portal()))?;
    let distance = ends[0].at.distance(ends[1].at);
    let gain = additions.gain(rules, ends, distance, f32::INFINITY);
    let slack = span.at(0.5).distance(ends[1].at) + gain;
    (gain <= distance).then(|| Source::Landmarks { portal: link.portal(), slack })
}
